// The lattices of soft bodies that are drawn as outlines.
#include "geometry/lattice_draft.h"
#include "geometry/outline.h"

// Leaves a sound outline, counter-clockwise from the same first vertex.
static bool read_outline(Draft *draft, const PhysimSoftDef *def, PointArray *outline) {
    if (!draft_unless(draft, draft_vertices_problem(def, 3)) ||
        !draft_weld_line(draft, def, true, outline) ||
        !draft_unless(draft, outline_check(outline->at, outline->count))) {
        return false;
    }
    DVec *at = outline->at;
    double twice_area = 0;
    for (uint32_t i = 2; i < outline->count; i++) {
        twice_area += dvec_cross(dvec_sub(at[i - 1], at[0]), dvec_sub(at[i], at[0]));
    }
    for (uint32_t i = 1, j = outline->count - 1; twice_area < 0 && i < j; i++, j--) {
        const DVec held = at[i];
        at[i] = at[j];
        at[j] = held;
    }
    return true;
}

bool draft_balloon(Draft *draft, const PhysimSoftDef *def) {
    PointArray outline = {0};
    const bool made = read_outline(draft, def, &outline) && draft_line(draft, &outline, true);
    ARRAY_FREE(draft->allocator, outline);
    return made;
}

bool draft_cloth(Draft *draft, const PhysimSoftDef *def) {
    (void)def;
    return draft_unless(draft, "a cloth needs three dimensions");
}

// Makes points of the vertices that are corners, and cells of them.
static bool triangulate(Draft *draft, const PointArray *outline) {
    IndexArray corners = {0};
    IndexArray places = {0};
    bool fits = draft_allocated(draft, outline_triangulate(draft->allocator, outline->at,
                                                           outline->count, &corners)) &&
                DRAFT_RESIZE(draft, places, outline->count) &&
                DRAFT_RESIZE(draft, draft->lattice->cells, corners.count / 3);
    for (uint32_t i = 0; i < places.count; i++) {
        places.at[i] = NONE;
    }
    for (uint32_t i = 0; fits && i < corners.count; i++) {
        places.at[corners.at[i]] = 0;
    }
    for (uint32_t i = 0; fits && i < places.count; i++) {
        if (places.at[i] != NONE) {
            places.at[i] = draft->lattice->points.count;
            fits = draft_add_point(draft, outline->at[i]);
        }
    }
    for (uint32_t i = 0; fits && i < corners.count; i++) {
        draft->lattice->cells.at[i / 3].corner[i % 3] = places.at[corners.at[i]];
    }
    ARRAY_FREE(draft->allocator, corners);
    ARRAY_FREE(draft->allocator, places);
    return fits;
}

bool draft_jelly(Draft *draft, const PhysimSoftDef *def) {
    const Lattice *lattice = draft->lattice;
    PointArray outline = {0};
    DVec corner;
    DVec edges[DIMENSIONS];
    const bool made = read_outline(draft, def, &outline) && triangulate(draft, &outline) &&
                      (points_form_block(lattice->points.at, lattice->points.count, &corner, edges)
                           ? draft_block(draft, corner, edges)
                           : draft_refine(draft, 0));
    ARRAY_FREE(draft->allocator, outline);
    return made;
}
