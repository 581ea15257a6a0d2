// Reading a balloon's mesh, which may repeat vertices and wind each triangle either way.
#include "geometry/lattice_shell.h"

#include "geometry/wrap.h"

#include <stdlib.h>

typedef struct Vertex {
    DVec point; // in steps of a fine grid, so that copies which differ by rounding are equal
    uint32_t index;
} Vertex;

// A triangle's side, numbered three to a triangle by the corner that it starts at.
typedef struct HalfEdge {
    uint64_t ends;
    uint32_t number;
} HalfEdge;

typedef struct Shell {
    Draft *draft;
    ARRAY(Vertex) vertices;
    IndexArray first_copies, places; // by vertex
    ARRAY(HalfEdge) sides;
    IndexArray twins; // by side
    IndexArray reached;
    ARRAY(int8_t) windings; // by triangle: 1 to keep, −1 to turn over, or 0 until it is reached
} Shell;

static int by_point(const void *left, const void *right) {
    const Vertex *a = left;
    const Vertex *b = right;
    ORDER_BY(a->point.x, b->point.x)
    ORDER_BY(a->point.y, b->point.y)
    ORDER_BY(a->point.z, b->point.z)
    ORDER_BY(a->index, b->index)
    return 0;
}

static int by_ends(const void *left, const void *right) {
    const HalfEdge *a = left;
    const HalfEdge *b = right;
    ORDER_BY(a->ends, b->ends)
    ORDER_BY(a->number, b->number)
    return 0;
}

static const char *mesh_problem(const Physim3SoftDef *def) {
    if (!def->triangles || def->triangle_count == 0) {
        return "the balloon has no triangles";
    }
    for (size_t i = 0; i < 3 * (size_t)def->triangle_count; i++) {
        if (def->triangles[i] >= def->vertex_count) {
            return "a triangle refers to a vertex that the balloon does not have";
        }
    }
    return draft_vertices_problem(def, 4);
}

static bool find_copies(Shell *shell, const Physim3SoftDef *def) {
    const uint32_t count = def->vertex_count;
    if (!DRAFT_RESIZE(shell->draft, shell->vertices, count) ||
        !DRAFT_RESIZE(shell->draft, shell->first_copies, count) ||
        !DRAFT_RESIZE(shell->draft, shell->places, count)) {
        return false;
    }
    Vertex *vertices = shell->vertices.at;
    double size = 0;
    for (uint32_t i = 0; i < count; i++) {
        size = dmax(size, dvec_distance(def->vertices[0], def->vertices[i]));
    }
    const double step = dmax(0x1p-28 * size, 1e-30);
    for (uint32_t i = 0; i < count; i++) {
        const DVec at = dvec_over(dvec_sub(def->vertices[i], def->vertices[0]), step);
        vertices[i] = (Vertex){{floor(at.x + 0.5), floor(at.y + 0.5), floor(at.z + 0.5)}, i};
        shell->places.at[i] = NONE;
    }
    qsort(vertices, count, sizeof *vertices, by_point);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        first = dvec_is_zero(dvec_sub(vertices[i].point, vertices[first].point)) ? first : i;
        shell->first_copies.at[vertices[i].index] = vertices[first].index;
    }
    return true;
}

// Leaves out the triangles that have a corner twice, and the vertices that no triangle has.
static bool copy_mesh(Shell *shell, const Physim3SoftDef *def) {
    Draft *draft = shell->draft;
    Lattice *lattice = draft->lattice;
    uint32_t *places = shell->places.at;
    bool fits = true;
    for (size_t i = 0; fits && i < def->triangle_count; i++) {
        const uint32_t a = shell->first_copies.at[def->triangles[3 * i]];
        const uint32_t b = shell->first_copies.at[def->triangles[3 * i + 1]];
        const uint32_t c = shell->first_copies.at[def->triangles[3 * i + 2]];
        if (a != b && b != c && c != a) {
            places[a] = places[b] = places[c] = 0;
            fits = DRAFT_PUSH(draft, lattice->facets, (Facet){{a, b, c}});
        }
    }
    for (uint32_t i = 0; fits && i < def->vertex_count; i++) {
        if (places[i] != NONE) {
            places[i] = lattice->points.count;
            fits = draft_add_point(draft, def->vertices[i]);
        }
    }
    for (uint32_t i = 0; fits && i < 3 * lattice->facets.count; i++) {
        uint32_t *corner = &lattice->facets.at[i / 3].corner[i % 3];
        *corner = places[*corner];
    }
    return fits;
}

static uint32_t next_side(uint32_t side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

static uint32_t side_start(const Shell *shell, uint32_t side) {
    return shell->draft->lattice->facets.at[side / 3].corner[side % 3];
}

static bool pair_sides(Shell *shell) {
    Draft *draft = shell->draft;
    const uint32_t count = 3 * draft->lattice->facets.count;
    if (!draft_unless(draft, count == 0 ? "the balloon's triangles have no area" : NULL) ||
        !DRAFT_RESIZE(draft, shell->sides, count) || !DRAFT_RESIZE(draft, shell->twins, count)) {
        return false;
    }
    HalfEdge *sides = shell->sides.at;
    for (uint32_t i = 0; i < count; i++) {
        sides[i] =
            (HalfEdge){unordered_key(side_start(shell, i), side_start(shell, next_side(i))), i};
    }
    qsort(sides, count, sizeof *sides, by_ends);
    for (uint32_t i = 0; i < count; i += 2) {
        if (i + 1 == count || sides[i + 1].ends != sides[i].ends) {
            return draft_unless(draft, "the balloon is not closed: an edge has only one triangle");
        }
        if (i + 2 < count && sides[i + 2].ends == sides[i].ends) {
            return draft_unless(draft, "an edge of the balloon has more than two triangles");
        }
        shell->twins.at[sides[i].number] = sides[i + 1].number;
        shell->twins.at[sides[i + 1].number] = sides[i].number;
    }
    return true;
}

// Spreads the first triangle's winding to all.
static bool agree_windings(Shell *shell) {
    Draft *draft = shell->draft;
    const uint32_t count = draft->lattice->facets.count;
    if (!DRAFT_RESIZE(draft, shell->windings, count) ||
        !DRAFT_RESIZE(draft, shell->reached, count)) {
        return false;
    }
    int8_t *windings = shell->windings.at;
    for (uint32_t i = 0; i < count; i++) {
        windings[i] = (int8_t)(i == 0);
    }
    uint32_t reached = 1;
    shell->reached.at[0] = 0;
    for (uint32_t i = 0; i < 3 * reached; i++) {
        const uint32_t side = 3 * shell->reached.at[i / 3] + i % 3;
        const uint32_t twin = shell->twins.at[side];
        const bool against = side_start(shell, side) == side_start(shell, twin);
        const int8_t winding = (int8_t)(against ? -windings[side / 3] : windings[side / 3]);
        if (windings[twin / 3] == 0) {
            windings[twin / 3] = winding;
            shell->reached.at[reached++] = twin / 3;
        } else if (windings[twin / 3] != winding) {
            return draft_unless(draft, "the balloon's surface has no inside and outside");
        }
    }
    return draft_unless(draft, reached < count ? "the balloon is more than one surface" : NULL);
}

// Whether the triangles about each point are one fan. It uses up `twins`.
static bool is_unpinched(Shell *shell) {
    uint32_t *twins = shell->twins.at;
    uint32_t fans = 0;
    // Each corner is marked in the first bit that no side's number has.
    const uint32_t seen = 1U << 31;
    for (uint32_t first = 0; first < shell->twins.count; first++) {
        fans += !(twins[first] & seen);
        const uint32_t hub = side_start(shell, first);
        for (uint32_t corner = first, leaving = first; !(twins[corner] & seen);) {
            const uint32_t entered = twins[leaving] & ~seen;
            twins[corner] |= seen;
            corner = side_start(shell, entered) == hub ? entered : next_side(entered);
            leaving = corner == entered ? next_side(next_side(entered)) : corner;
        }
    }
    return fans == shell->draft->lattice->points.count;
}

static bool wind_outward(Shell *shell) {
    Lattice *lattice = shell->draft->lattice;
    double volume = 0;
    double unsigned_volume = 0;
    for (uint32_t i = 0; i < lattice->facets.count; i++) {
        const double cone =
            facet_cone_volume(lattice->points.at, lattice->facets.at[i], lattice->points.at[0]);
        volume += shell->windings.at[i] * cone;
        unsigned_volume += fabs(cone);
    }
    for (uint32_t i = 0; i < lattice->facets.count; i++) {
        const uint32_t *corner = lattice->facets.at[i].corner;
        if (shell->windings.at[i] * volume < 0) {
            lattice->facets.at[i] = (Facet){{corner[0], corner[2], corner[1]}};
        }
    }
    const bool full = fabs(volume) > LEAST_FULLNESS * unsigned_volume &&
                      points_fullness(lattice->points.at, lattice->points.count) > LEAST_FULLNESS;
    return draft_unless(shell->draft, full ? NULL : "the balloon has no volume");
}

bool draft_shell(Draft *draft, const Physim3SoftDef *def) {
    Shell shell = {.draft = draft};
    const bool made =
        draft_admits(draft, def->triangle_count / 2.0) && draft_unless(draft, mesh_problem(def)) &&
        find_copies(&shell, def) && copy_mesh(&shell, def) && pair_sides(&shell) &&
        agree_windings(&shell) &&
        draft_unless(draft,
                     is_unpinched(&shell) ? NULL : "the balloon touches itself at a vertex") &&
        wind_outward(&shell);
    RawArray *arrays[] = {&shell.vertices.raw, &shell.first_copies.raw, &shell.places.raw,
                          &shell.sides.raw,    &shell.twins.raw,        &shell.reached.raw,
                          &shell.windings.raw};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        raw_array_free(draft->allocator, arrays[i]);
    }
    return made;
}
