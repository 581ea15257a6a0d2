// Dividing a balloon's triangles until no edge is longer than the spacing. If they are much alike,
// each is tiled with small copies of itself. Otherwise edges are halved, the longest first, which
// at worst halves a triangle's least angle (Rosenberg and Stenger).
#include "geometry/lattice_shell.h"
#include "geometry/measure.h"

static const double triangle_of_unit_edges = 0.4330127018922193; // its area

// Halving makes up to about this many times as many triangles as the area needs.
static const double halving_waste = 3;

typedef struct Divider {
    Draft *draft;
    KeyArray edges;
    IndexArray firsts; // by edge: the first of the points along it, from its lesser end; or NONE
    ARRAY(Facet) whole;
    IndexArray rows;
} Divider;

static double edge_length(const Lattice *lattice, uint32_t a, uint32_t b) {
    return dvec_distance(lattice->points.at[a], lattice->points.at[b]);
}

static double longest_side(const Lattice *lattice, Facet facet) {
    const uint32_t *corner = facet.corner;
    return dmax(edge_length(lattice, corner[0], corner[1]),
                dmax(edge_length(lattice, corner[1], corner[2]),
                     edge_length(lattice, corner[2], corner[0])));
}

// Cuts into `parts` each edge that is longer than `least`, and sets the facets aside in `whole`.
static bool cut_edges(Divider *divider, uint32_t parts, double least) {
    Draft *draft = divider->draft;
    Lattice *lattice = draft->lattice;
    bool fits = draft_edges(draft, &divider->edges) &&
                DRAFT_RESIZE(draft, divider->firsts, divider->edges.count);
    for (uint32_t i = 0; fits && i < divider->edges.count; i++) {
        const DVec from = lattice->points.at[key_high(divider->edges.at[i])];
        const DVec to = lattice->points.at[key_low(divider->edges.at[i])];
        const bool cut = dvec_distance(from, to) > least;
        divider->firsts.at[i] = cut ? lattice->points.count : NONE;
        for (uint32_t k = 1; fits && cut && k < parts; k++) {
            fits = draft_add_point(draft, dvec_lerp(from, to, (double)k / parts));
        }
    }
    const RawArray spare = divider->whole.raw;
    divider->whole.raw = lattice->facets.raw;
    lattice->facets.raw = spare;
    lattice->facets.count = 0;
    return fits;
}

// NONE if no such edge was cut.
static uint32_t first_along(const Divider *divider, uint32_t a, uint32_t b) {
    const uint64_t key = unordered_key(a, b);
    const uint32_t edge = keys_lower_bound(&divider->edges, key);
    return edge < divider->edges.count && divider->edges.at[edge] == key ? divider->firsts.at[edge]
                                                                         : NONE;
}

static uint32_t point_along(const Divider *divider, uint32_t a, uint32_t b, uint32_t steps,
                            uint32_t parts) {
    return steps == parts ? b : first_along(divider, a, b) + (a < b ? steps : parts - steps) - 1;
}

// Row by row from its first corner.
static bool tile_facet(Divider *divider, const uint32_t corner[3], uint32_t parts) {
    Draft *draft = divider->draft;
    Lattice *lattice = draft->lattice;
    bool fits = true;
    divider->rows.at[0] = corner[0];
    for (uint32_t row = 1; fits && row <= parts; row++) {
        const uint32_t *above = divider->rows.at + (row % 2 ? 0 : parts + 1);
        uint32_t *here = divider->rows.at + (row % 2 ? parts + 1 : 0);
        here[0] = point_along(divider, corner[0], corner[1], row, parts);
        here[row] = point_along(divider, corner[0], corner[2], row, parts);
        const DVec from = lattice->points.at[here[0]];
        const DVec to = lattice->points.at[here[row]];
        for (uint32_t k = 1; fits && k < row; k++) {
            here[k] = row < parts ? lattice->points.count
                                  : point_along(divider, corner[1], corner[2], k, parts);
            fits = row == parts || draft_add_point(draft, dvec_lerp(from, to, (double)k / row));
        }
        for (uint32_t k = 0; fits && k < row; k++) {
            fits = DRAFT_PUSH(draft, lattice->facets, (Facet){{above[k], here[k], here[k + 1]}}) &&
                   (k == 0 ||
                    DRAFT_PUSH(draft, lattice->facets, (Facet){{above[k - 1], here[k], above[k]}}));
        }
    }
    return fits;
}

static bool tile_all(Divider *divider, uint32_t parts) {
    bool fits = DRAFT_RESIZE(divider->draft, divider->rows, 2 * ((size_t)parts + 1)) &&
                cut_edges(divider, parts, -1);
    for (uint32_t i = 0; fits && i < divider->whole.count; i++) {
        fits = tile_facet(divider, divider->whole.at[i].corner, parts);
    }
    return fits;
}

// Splits it at each of its edges that was cut, the longest first.
static bool halve_facet(Divider *divider, Facet facet) {
    Lattice *lattice = divider->draft->lattice;
    Facet pending[4] = {facet};
    for (uint32_t count = 1; count > 0;) {
        const Facet part = pending[--count];
        Facet halves[2];
        double longest = 0;
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t from = part.corner[k];
            const uint32_t to = part.corner[(k + 1) % 3];
            const uint32_t tip = part.corner[(k + 2) % 3];
            const uint32_t middle = first_along(divider, from, to);
            if (middle != NONE && edge_length(lattice, from, to) > longest) {
                longest = edge_length(lattice, from, to);
                halves[0] = (Facet){{from, middle, tip}};
                halves[1] = (Facet){{middle, to, tip}};
            }
        }
        if (longest > 0) {
            pending[count++] = halves[0];
            pending[count++] = halves[1];
        } else if (!DRAFT_PUSH(divider->draft, lattice->facets, part)) {
            return false;
        }
    }
    return true;
}

static bool halve_long_edges(Divider *divider) {
    const Lattice *lattice = divider->draft->lattice;
    const double most = divider->draft->spacing * LENGTH_ALLOWANCE;
    for (bool fits = true; fits;) {
        double longest = 0;
        for (uint32_t i = 0; i < lattice->facets.count; i++) {
            longest = dmax(longest, longest_side(lattice, lattice->facets.at[i]));
        }
        if (longest <= most) {
            return true;
        }
        fits = cut_edges(divider, 2, dmax(most, 0.75 * longest));
        for (uint32_t i = 0; fits && i < divider->whole.count; i++) {
            fits = halve_facet(divider, divider->whole.at[i]);
        }
    }
    return false;
}

static bool divide(Divider *divider) {
    Draft *draft = divider->draft;
    const Lattice *lattice = draft->lattice;
    double most_parts = 1;
    double fewest = 0; // triangles, however they were cut
    for (uint32_t i = 0; i < lattice->facets.count; i++) {
        DVec corners[3];
        gather_points(lattice->points.at, lattice->facets.at[i].corner, 3, corners);
        const double parts =
            parts_within(longest_side(lattice, lattice->facets.at[i]), draft->spacing);
        const double area = dvec_length(side_area(corners)) / draft->spacing / draft->spacing;
        most_parts = dmax(most_parts, parts);
        fewest += dmax(parts, area / triangle_of_unit_edges);
    }
    // A closed surface has about half as many vertices as triangles.
    const double tiles = most_parts * most_parts * lattice->facets.count;
    if (tiles <= halving_waste * fewest) {
        return draft_admits(draft, tiles / 2) && tile_all(divider, (uint32_t)most_parts);
    }
    return draft_admits(draft, halving_waste * fewest / 2) && halve_long_edges(divider);
}

bool draft_balloon(Draft *draft, const PhysimSoftDef *def) {
    Divider divider = {.draft = draft};
    const bool made = draft_shell(draft, def) && divide(&divider) &&
                      draft_link_edges(draft, true) && draft_order_facets(draft);
    ARRAY_FREE(draft->allocator, divider.edges);
    ARRAY_FREE(draft->allocator, divider.firsts);
    ARRAY_FREE(draft->allocator, divider.whole);
    ARRAY_FREE(draft->allocator, divider.rows);
    return made;
}
