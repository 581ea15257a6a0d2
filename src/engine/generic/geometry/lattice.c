#include "geometry/lattice_draft.h"
#include "geometry/measure.h"
#include "geometry/shape_pieces.h"

// Beyond these a float could not hold the square of a link's length, or the volume of a cell.
static const double least_link = 1e-9;
static const double least_cell = 1e-30;
static const double greatest_cell = 1e30;

// Of a regular cell's volume. Rounding would turn a flatter one inside out.
static const double least_fatness = 1e-6;

const char *draft_vertices_problem(const PhysimSoftDef *def, uint32_t least) {
    if (!def->vertices || def->vertex_count < least) {
        return "the soft body has too few vertices";
    }
    PhysimShapeDef shape = {.vertices = def->vertices, .vertex_count = def->vertex_count};
    return shape_vertices_problem(&shape, least);
}

static bool draft_rope(Draft *draft, const PhysimSoftDef *def) {
    PointArray vertices = {0};
    const bool made = draft_unless(draft, draft_vertices_problem(def, 2)) &&
                      draft_weld_line(draft, def, false, &vertices) &&
                      draft_unless(draft, vertices.count < 2 ? "the rope has no length" : NULL) &&
                      draft_line(draft, &vertices, false);
    ARRAY_FREE(draft->allocator, vertices);
    return made;
}

static bool draft_by_type(Draft *draft, const PhysimSoftDef *def) {
    switch (def->type) {
    case PHYSIM_SOFT_ROPE:
        return draft_rope(draft, def);
    case PHYSIM_SOFT_BALLOON:
        return draft_balloon(draft, def);
    case PHYSIM_SOFT_JELLY:
        return draft_jelly(draft, def) && draft_link_edges(draft, false) &&
               draft_skin_cells(draft) && draft_order_facets(draft);
    case PHYSIM_SOFT_CLOTH:
        return draft_cloth(draft, def);
    }
    return draft_unless(draft, "unknown soft body type");
}

static const char *sizes_problem(const Lattice *lattice) {
    for (uint32_t i = 0; i < lattice->links.count; i++) {
        const uint32_t *end = lattice->links.at[i].end;
        if (!(dvec_distance(lattice->points.at[end[0]], lattice->points.at[end[1]]) >=
              least_link)) {
            return "the soft body is too small: two of its particles are within a nanometre";
        }
    }
    for (uint32_t i = 0; i < lattice->cells.count; i++) {
        DVec corners[CELL_CORNERS];
        gather_points(lattice->points.at, lattice->cells.at[i].corner, CELL_CORNERS, corners);
        double longest = 0;
        for (uint32_t k = 1; k < CELL_CORNERS; k++) {
            longest = dmax(longest, dvec_distance(corners[0], corners[k]));
        }
        const double volume = simplex_volume(corners);
        if (!(volume >= dmax(least_cell, least_fatness * regular_volume(longest * longest)))) {
            return "a part of the jelly is too thin";
        }
        if (volume > greatest_cell) {
            return "the jelly is too large";
        }
    }
    return NULL;
}

PhysimStatus lattice_make(const PhysimAllocator *allocator, const PhysimSoftDef *def,
                          Lattice *lattice, const char **problem) {
    *lattice = (Lattice){0};
    Draft draft = {.allocator = allocator, .lattice = lattice, .spacing = def->spacing};
    if (!(def->spacing > 0 && is_usable(def->spacing))) {
        draft_unless(&draft, "the spacing must be finite and above zero");
    } else if (draft_by_type(&draft, def) && draft_unless(&draft, sizes_problem(lattice))) {
        draft_share_mass(&draft);
    }
    *problem = draft.problem;
    return draft.status;
}

void lattice_free(const PhysimAllocator *allocator, Lattice *lattice) {
    ARRAY_FREE(allocator, lattice->points);
    ARRAY_FREE(allocator, lattice->shares);
    ARRAY_FREE(allocator, lattice->links);
    ARRAY_FREE(allocator, lattice->cells);
    ARRAY_FREE(allocator, lattice->facets);
}

double facet_cone_volume(const DVec *points, Facet facet, DVec apex) {
    DVec corners[FACET_CORNERS];
    gather_points(points, facet.corner, FACET_CORNERS, corners);
    return dvec_dot(side_area(corners), dvec_sub(corners[0], apex)) / DIMENSIONS;
}

double lattice_enclosed_volume(const Lattice *lattice) {
    double volume = 0;
    for (uint32_t i = 0; i < lattice->facets.count; i++) {
        volume +=
            facet_cone_volume(lattice->points.at, lattice->facets.at[i], lattice->points.at[0]);
    }
    return volume;
}

double lattice_cell_volume(const Lattice *lattice, LatticeCell cell) {
    DVec corners[CELL_CORNERS];
    gather_points(lattice->points.at, cell.corner, CELL_CORNERS, corners);
    return simplex_volume(corners);
}
