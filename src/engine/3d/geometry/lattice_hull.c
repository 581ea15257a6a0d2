// The lattice of a jelly that fills a hull. It starts as a cone from the middle to each triangle.
#include "geometry/lattice_draft.h"
#include "geometry/wrap.h"

// Of the hull's width. A vertex that stands out of an edge or a face by less was meant to be on it.
static const double rounding_share = 5e-4;

// A thinner hull's two sides could not be told from one plane.
static const double least_fullness = 1e-4;

static bool is_full(Draft *draft, const DVec *points, uint32_t count) {
    const bool full = count >= 4 && points_fullness(points, count) > least_fullness;
    return draft_unless(draft,
                        full ? NULL : "the jelly is flat: its vertices all lie in one plane");
}

// The vertices that are true corners, and that do not all but repeat another.
static bool find_corners(Draft *draft, const PhysimSoftDef *def, PointArray *corners) {
    double length = 0;
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        length = dmax(length, dvec_distance(def->vertices[0], def->vertices[i]));
    }
    const double width = length * points_fullness(def->vertices, def->vertex_count);
    const double near = WELDING_SHARE * dmin(draft->spacing, width);
    WrapTriangles skin = {0};
    OutlineStore store = {0};
    bool fits = draft_allocated(
        draft, wrap_points(draft->allocator, def->vertices, def->vertex_count, &skin) &&
                   wrap_faces(draft->allocator, def->vertices, def->vertex_count, &skin,
                              rounding_share * width, &store));
    for (uint32_t i = 0; fits && i < store.vertices.count; i++) {
        bool repeats = false;
        for (uint32_t k = 0; k < corners->count; k++) {
            repeats |= dvec_distance(corners->at[k], store.vertices.at[i]) <= near;
        }
        fits = repeats || DRAFT_PUSH(draft, *corners, store.vertices.at[i]);
    }
    ARRAY_FREE(draft->allocator, skin);
    outline_store_free(draft->allocator, &store);
    return fits;
}

static bool fill_hull(Draft *draft, const PointArray *corners) {
    WrapTriangles skin = {0};
    bool fits =
        draft_allocated(draft, wrap_points(draft->allocator, corners->at, corners->count, &skin));
    DVec sum = {0};
    for (uint32_t i = 0; fits && i < corners->count; i++) {
        sum = dvec_add(sum, corners->at[i]);
        fits = draft_add_point(draft, corners->at[i]);
    }
    for (uint32_t i = 0; fits && i < skin.count; i++) {
        const uint32_t *corner = skin.at[i].vertices;
        fits = DRAFT_PUSH(draft, draft->lattice->cells,
                          (LatticeCell){{corners->count, corner[0], corner[1], corner[2]}});
    }
    ARRAY_FREE(draft->allocator, skin);
    return fits && draft_add_point(draft, dvec_over(sum, corners->count)) && draft_refine(draft, 1);
}

bool draft_jelly(Draft *draft, const PhysimSoftDef *def) {
    PointArray corners = {0};
    DVec corner;
    DVec edges[DIMENSIONS];
    const bool made = draft_unless(draft, draft_vertices_problem(def, 4)) &&
                      is_full(draft, def->vertices, def->vertex_count) &&
                      find_corners(draft, def, &corners) &&
                      is_full(draft, corners.at, corners.count) &&
                      (points_form_block(corners.at, corners.count, &corner, edges)
                           ? draft_block(draft, corner, edges)
                           : fill_hull(draft, &corners));
    ARRAY_FREE(draft->allocator, corners);
    return made;
}
