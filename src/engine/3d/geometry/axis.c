// The search for the best axis, which most often ends with the faces.
#include "geometry/axis_search.h"

typedef struct FaceGap {
    float gap;
    uint32_t face;
    uint32_t vertex; // the other's deepest
    Vec witness;     // where that is, in the owner's frame
} FaceGap;

static inline Quad heights_over(const QuadPlane *planes, QuadVec point) {
    return quads_dot(planes->normal, point) - planes->offset;
}

// Any point of the other core bounds the gap of every face. So the face with the highest bound is
// measured, its deepest vertex lowers the bounds, and few faces are ever measured. It stops at any
// gap above `enough`, and does not look for one that is not above `least`.
static FaceGap best_face(const Convex *own, const Convex *other, const View *view, Vec start,
                         float least, float enough) {
    FaceGap best = {.gap = -INFINITY, .witness = start};
    if (own->face_count == 0) {
        return best;
    }
    const QuadPlane *planes = convex_planes(own);
    const uint32_t quads = (own->face_count + 3U) / 4;
    Quad bounds[HULL_MAX_FACES / 4];
    QuadVec point = quads_of(start);
    bounds[0] = heights_over(&planes[0], point);
    QuadBest highest = quad_best_of(bounds[0]);
    for (uint32_t i = 1; i < quads; i++) {
        bounds[i] = heights_over(&planes[i], point);
        quad_best_add(&highest, bounds[i], i);
    }
    while (quad_greatest(highest.value) > maxf(best.gap, least)) {
        const uint32_t face = quad_best_index(highest);
        const Vec normal = convex_normal(own, face);
        const uint32_t vertex = convex_lowest_vertex(other, basis_unrotate(&view->basis, normal));
        const Vec witness = view_point(view, convex_vertex(other, vertex));
        // It must round as the bounds do, or the same face would be measured again.
        const float gap = vec_dot(normal, witness) - convex_offset(own, face);
        if (gap > best.gap) {
            best = (FaceGap){gap, face, vertex, witness};
        }
        if (!(gap <= enough)) {
            break;
        }
        point = quads_of(witness);
        highest = quad_best_of(quad_of(-INFINITY));
        for (uint32_t i = 0; i < quads; i++) {
            bounds[i] = quad_min(bounds[i], heights_over(&planes[i], point));
            quad_best_add(&highest, bounds[i], i);
        }
    }
    return best;
}

// True if the deepest vertex surely lies over the face, which makes a gap the distance.
static bool is_over_face(const Convex *own, const FaceGap *found) {
    const HullFace loop = convex_face(own, found->face);
    const Vec normal = convex_normal(own, found->face);
    Vec from = vec_sub(convex_vertex(own, loop.corners[loop.count - 1].vertex), found->witness);
    bool over = true;
    for (uint32_t i = 0; i < loop.count; i++) {
        const Vec to = vec_sub(convex_vertex(own, loop.corners[i].vertex), found->witness);
        const Vec side = vec_sub(to, from);
        over &= vec_dot(normal, vec_cross(from, side)) >=
                0x1p-21F * own->core_extent * vec_taxicab(side);
        from = to;
    }
    return over;
}

static Axis face_axis(const Facing *facing, Side owner, const FaceGap *found) {
    return facing_vertex_over_face(facing, owner, found->face,
                                   facing_plane(facing, owner, found->face), found->vertex);
}

static Axis general_axis(const Facing *facing, float margin) {
    const Side sides[2] = {facing->larger, side_opposite(facing->larger)};
    const Convex *hulls[2] = {facing->side[sides[0]], facing->side[sides[1]]};
    const View views[2] = {
        {basis_inverse(&facing->basis), vec_neg(basis_unrotate(&facing->basis, facing->center))},
        {facing->basis, facing->center}};
    const float tie = facing_tie(facing);
    const float noise = facing_noise(facing);
    const float enough = margin + facing_radii(facing) + 2 * noise;
    FaceGap faces[2];
    faces[0] = best_face(hulls[0], hulls[1], &views[0], views[0].center, -INFINITY, enough);
    if (faces[0].gap > enough || (faces[0].gap >= -tie && is_over_face(hulls[0], &faces[0]))) {
        return face_axis(facing, sides[0], &faces[0]);
    }
    // A tie goes to the larger hull, whose face is the better guide to the surface.
    const float to_beat = faces[0].gap + (tie + noise);
    faces[1] = best_face(hulls[1], hulls[0], &views[1], views[1].center, to_beat, enough);
    const int owner = faces[1].gap > to_beat;
    const float gap = faces[owner].gap;
    if (!(gap > -INFINITY)) { // a pose that is not a number
        return (Axis){.separation = INFINITY, .normal = {0, 1, 0}};
    }
    Axis best = face_axis(facing, sides[owner], &faces[owner]);
    if (best.separation > margin ||
        (owner == 1 && gap >= -tie && is_over_face(hulls[1], &faces[1]))) {
        return best;
    }
    if (gap <= tie && hulls[1]->count > 1) {
        const Witnesses witnesses[2] = {{{faces[0].witness, views[0].center}},
                                        {{faces[1].witness, views[1].center}}};
        try_edge_pairs(facing, witnesses, tie, &best);
    }
    if (may_be_farther(facing, &best, margin)) {
        try_nearest_points(facing, tie, margin, &best);
    }
    return best;
}

Axis facing_axis(const Facing *facing, float margin) {
    const Convex *larger = facing->side[facing->larger];
    const Convex *smaller = facing->side[side_opposite(facing->larger)];
    if (larger->count <= 2 && smaller->count <= 2) {
        return segments_axis(facing);
    }
    Axis axis;
    if ((larger->kind == CORE_FLAT && smaller->count <= 2) ||
        (smaller->kind == CORE_FLAT && larger->count == 2)) {
        const Side flat =
            larger->kind == CORE_FLAT ? facing->larger : side_opposite(facing->larger);
        if (!facing->huge && try_flat_and_segment(facing, flat, margin, &axis)) {
            return axis;
        }
    } else if (larger->kind == CORE_BOX) {
        if (smaller->count == 1) {
            return point_box_axis(facing);
        }
        // Only a box that is much the larger is likely to have the other in the middle of a face.
        if (larger->core_extent > 2 * smaller->core_extent && try_middle_of_face(facing, &axis)) {
            return axis;
        }
        if (smaller->kind == CORE_BOX && !facing->huge) {
            return boxes_axis(facing, margin);
        }
    }
    return general_axis(facing, margin);
}
