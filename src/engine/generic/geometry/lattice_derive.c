// What follows from a lattice's cells or facets: its links, its skin and its shares of mass.
#include "geometry/lattice_draft.h"
#include "geometry/measure.h"

#include <string.h>

// Of the mean. A particle that is much lighter than its neighbours passes on their pull slowly.
static const double least_share = 0.2;

static bool add_edges(Draft *draft, KeyArray *edges, const uint32_t *corner, uint32_t count) {
    bool fits = true;
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t k = 0; fits && k < i; k++) {
            fits = DRAFT_PUSH(draft, *edges, unordered_key(corner[i], corner[k]));
        }
    }
    return fits;
}

bool draft_sort(Draft *draft, KeyArray *keys) {
    KeyArray spare = {0};
    const bool sorted = sort_unique_keys(draft->allocator, keys, &spare);
    ARRAY_FREE(draft->allocator, spare);
    return draft_allocated(draft, sorted);
}

bool draft_edges(Draft *draft, KeyArray *edges) {
    const Lattice *lattice = draft->lattice;
    bool fits = true;
    edges->count = 0;
    for (uint32_t i = 0; fits && i < lattice->cells.count; i++) {
        fits = add_edges(draft, edges, lattice->cells.at[i].corner, CELL_CORNERS);
    }
    for (uint32_t i = 0; fits && lattice->cells.count == 0 && i < lattice->facets.count; i++) {
        fits = add_edges(draft, edges, lattice->facets.at[i].corner, FACET_CORNERS);
    }
    return fits && draft_sort(draft, edges);
}

bool draft_link_edges(Draft *draft, bool tether) {
    Lattice *lattice = draft->lattice;
    KeyArray edges = {0};
    const bool fits =
        draft_edges(draft, &edges) && DRAFT_RESIZE(draft, lattice->links, edges.count);
    for (uint32_t i = 0; fits && i < edges.count; i++) {
        lattice->links.at[i] = (LatticeLink){{key_high(edges.at[i]), key_low(edges.at[i])}, tether};
    }
    ARRAY_FREE(draft->allocator, edges);
    return fits;
}

// Its corners in order, and then a bit for its winding.
static uint64_t side_key(Facet side) {
    _Static_assert(PHYSIM_MAX_PARTICLES <= 1 << 21, "three places and a bit must fit a key");
    uint64_t key = 0;
    for (uint32_t i = 0; i < FACET_CORNERS; i++) {
        uint32_t rank = 0;
        for (uint32_t k = 0; k < FACET_CORNERS; k++) {
            rank += side.corner[k] > side.corner[i];
            key ^= k > i && side.corner[k] < side.corner[i];
        }
        key |= (uint64_t)side.corner[i] << (1 + 21 * rank);
    }
    return key;
}

bool draft_skin_cells(Draft *draft) {
    Lattice *lattice = draft->lattice;
    const uint32_t count = CELL_CORNERS * lattice->cells.count;
    KeyArray sides = {0};
    bool fits = DRAFT_RESIZE(draft, sides, count);
    for (uint32_t i = 0; fits && i < count; i++) {
        sides.at[i] = side_key(cell_side(lattice->cells.at[i / CELL_CORNERS], i % CELL_CORNERS));
    }
    fits = fits && draft_sort(draft, &sides);
    for (uint32_t i = 0; fits && i < count; i++) {
        const Facet side = cell_side(lattice->cells.at[i / CELL_CORNERS], i % CELL_CORNERS);
        fits = keys_contain(&sides, side_key(side) ^ 1) || DRAFT_PUSH(draft, lattice->facets, side);
    }
    ARRAY_FREE(draft->allocator, sides);
    return fits;
}

static void credit(Lattice *lattice, const uint32_t *corner, uint32_t count, double size) {
    for (uint32_t k = 0; k < count; k++) {
        lattice->shares.at[corner[k]] += size;
    }
}

static void share_by_size(Lattice *lattice) {
    memset(lattice->shares.at, 0, lattice->shares.count * sizeof *lattice->shares.at);
    for (uint32_t i = 0; i < lattice->cells.count; i++) {
        const LatticeCell cell = lattice->cells.at[i];
        credit(lattice, cell.corner, CELL_CORNERS, lattice_cell_volume(lattice, cell));
    }
    for (uint32_t i = 0; lattice->cells.count == 0 && i < lattice->facets.count; i++) {
        const Facet facet = lattice->facets.at[i];
        const uint32_t count = facet_corner_count(facet);
        DVec corners[FACET_CORNERS];
        gather_points(lattice->points.at, facet.corner, count, corners);
        credit(lattice, facet.corner, count,
               count == 2 ? dvec_distance(corners[0], corners[1])
                          : dvec_length(side_area(corners)));
    }
}

// Raises the least to a share of the mean, and then makes them add up to one.
static void even_shares(double *shares, uint32_t count) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += shares[i];
    }
    const double least = least_share * total / count;
    total = 0;
    for (uint32_t i = 0; i < count; i++) {
        shares[i] = dmax(shares[i], least);
        total += shares[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        shares[i] /= total;
    }
}

bool draft_share_mass(Draft *draft) {
    Lattice *lattice = draft->lattice;
    if (lattice->shares.count == 0) {
        if (!DRAFT_RESIZE(draft, lattice->shares, lattice->points.count)) {
            return false;
        }
        share_by_size(lattice);
    }
    even_shares(lattice->shares.at, lattice->shares.count);
    return true;
}
