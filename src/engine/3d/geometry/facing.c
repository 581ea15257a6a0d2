#include "geometry/axis_search.h"

// Past this extent, in metres, a float no longer places a hull's faces to a few micrometres.
static const float huge_extent = 32;

// A float's rotation is not quite of unit length, which would stretch a huge hull.
static void place_huge(Facing *facing, const PlacedHull *larger, const PlacedHull *smaller) {
    const DRot view = quat_inverse(quat_unit(drot_from(smaller->rotation)));
    facing->exact_rotation = quat_mul(view, quat_unit(drot_from(larger->rotation)));
    facing->exact_center = dvec_rotate(view, dvec_sub(larger->center, smaller->center));
    facing->basis = basis_of(rot_from(facing->exact_rotation));
    facing->center = vec_from(facing->exact_center);
}

void facing_init(Facing *facing, const PlacedHull *a, const PlacedHull *b) {
    const bool a_is_smaller = a->hull->convex.core_extent < b->hull->convex.core_extent;
    const PlacedHull *smaller = a_is_smaller ? a : b;
    const PlacedHull *larger = a_is_smaller ? b : a;
    facing->side[SIDE_A] = &a->hull->convex;
    facing->side[SIDE_B] = &b->hull->convex;
    facing->origin = smaller->center;
    facing->rotation = smaller->rotation;
    facing->larger = a_is_smaller ? SIDE_B : SIDE_A;
    facing->huge = larger->hull->convex.core_extent > huge_extent;
    if (facing->huge) {
        place_huge(facing, larger, smaller);
        return;
    }
    facing->basis = basis_of(rot_between(smaller->rotation, larger->rotation));
    facing->center =
        vec_unrotate(smaller->rotation, vec_from(dvec_sub(larger->center, smaller->center)));
}

DVec facing_exact_vertex(const Facing *facing, uint32_t vertex) {
    const DVec own = convex_exact(facing->side[facing->larger])[vertex];
    return dvec_add(facing->exact_center, dvec_rotate(facing->exact_rotation, own));
}

Plane facing_huge_plane(const Facing *facing, uint32_t face) {
    const Convex *convex = facing->side[facing->larger];
    const DVec own = convex_exact_normal(convex, face);
    const HullFace loop = convex_face(convex, face);
    double offset = -INFINITY;
    for (uint32_t i = 0; i < loop.count; i++) {
        offset = dmax(dvec_dot(own, convex_exact(convex)[loop.corners[i].vertex]), offset);
    }
    const DVec normal = dvec_rotate(facing->exact_rotation, own);
    return (Plane){vec_from(normal), (float)(offset + dvec_dot(normal, facing->exact_center))};
}

void facing_edge(const Facing *facing, Side side, uint32_t edge, Vec ends[2]) {
    const uint16_t *vertices = convex_edges(facing->side[side])[edge].vertices;
    if (!facing->huge || side != facing->larger) {
        ends[0] = facing_vertex(facing, side, vertices[0]);
        ends[1] = facing_vertex(facing, side, vertices[1]);
        return;
    }
    const DVec from = facing_exact_vertex(facing, vertices[0]);
    const DVec span = dvec_sub(facing_exact_vertex(facing, vertices[1]), from);
    const double length = dvec_length(span);
    const double nearest = dclamp(-dvec_dot(from, span) / (length * length), 0, 1);
    const double distance = dvec_length(dvec_add_scaled(from, nearest, span));
    const double reach =
        (2 * facing->side[side_opposite(side)]->core_extent + distance + 1e-3) / length;
    ends[0] = vec_from(dvec_add_scaled(from, dmax(nearest - reach, 0), span));
    ends[1] = vec_from(dvec_add_scaled(from, dmin(nearest + reach, 1), span));
}

uint32_t facing_lowest_vertex(const Facing *facing, Side side, Vec direction) {
    return convex_lowest_vertex(facing->side[side], facing_unturned(facing, side, direction));
}

Axis facing_face_axis(const Facing *facing, Side owner, uint32_t face) {
    const Plane plane = facing_plane(facing, owner, face);
    const uint32_t vertex = facing_lowest_vertex(facing, side_opposite(owner), plane.normal);
    return facing_vertex_over_face(facing, owner, face, plane, vertex);
}

float hull_separation(const PlacedHull *a, const PlacedHull *b, float margin) {
    Facing facing;
    facing_init(&facing, a, b);
    return facing_axis(&facing, margin).separation;
}

float hull_separation_along(const PlacedHull *a, const PlacedHull *b, Vec normal) {
    const Convex *first = &a->hull->convex;
    const Convex *second = &b->hull->convex;
    const float rounding = 0x1p-20F * (first->core_extent + second->core_extent);
    return vec_dot(normal, vec_from(dvec_sub(b->center, a->center))) +
           convex_lowest(first, vec_unrotate(a->rotation, vec_neg(normal))) +
           convex_lowest(second, vec_unrotate(b->rotation, normal)) -
           (first->radius + second->radius + rounding);
}
