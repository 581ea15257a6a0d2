#include "geometry/facing.h"

// Past this extent, in metres, a float no longer places a hull's faces to a few micrometres.
static const float huge_extent = 32;

// An axis must win by this share of the smaller hull's size, within bounds, to replace the one
// before it. That keeps the choice steady while faces are flush.
static float tie_tolerance(const Convex *a, const Convex *b) {
    return minf(0.002F * minf(a->core_extent + a->radius, b->core_extent + b->radius), 1e-4F);
}

static void place_huge(Convex *out, const PlacedHull *hull, const PlacedHull *frame) {
    const CosSin own = drot_from(hull->rotation);
    const CosSin view = drot_from(frame->rotation);
    const DVec offset = dvec_sub(hull->center, frame->center);
    const DVec *exact = hull->hull->exact;
    for (uint32_t slot = 0; slot < HULL_MAX_VERTICES; slot++) {
        const uint32_t i = slot < out->count ? slot : 0;
        const DVec vertex = dvec_add(offset, dvec_rotate(own, exact[i]));
        const DVec edge = dvec_sub(exact[convex_next(out, i)], exact[i]);
        const DVec normal = dvec_unit(dvec_right(dvec_rotate(own, edge)));
        const Vec seen_vertex = vec_from(dvec_unrotate(view, vertex));
        const Vec seen_normal = vec_from(dvec_unrotate(view, normal));
        out->x.at[slot] = seen_vertex.x;
        out->y.at[slot] = seen_vertex.y;
        out->normal_x.at[slot] = seen_normal.x;
        out->normal_y.at[slot] = seen_normal.y;
        out->offset.at[slot] = (float)dvec_dot(normal, vertex);
    }
}

static void place(Convex *out, const PlacedHull *hull, const PlacedHull *frame) {
    const Convex *in = &hull->hull->convex;
    out->count = in->count;
    out->radius = in->radius;
    out->core_extent = in->core_extent;
    out->inner_radius = in->inner_radius;
    if (in->core_extent > huge_extent) {
        place_huge(out, hull, frame);
        return;
    }
    const Rot q = rot_between(frame->rotation, hull->rotation);
    const Vec p = vec_unrotate(frame->rotation, vec_from(dvec_sub(hull->center, frame->center)));
    for (uint32_t i = 0; i == 0 || 4 * i < in->count; i++) {
        const Quad normal_x = q.c * in->normal_x.quad[i] - q.s * in->normal_y.quad[i];
        const Quad normal_y = q.s * in->normal_x.quad[i] + q.c * in->normal_y.quad[i];
        out->x.quad[i] = q.c * in->x.quad[i] - q.s * in->y.quad[i] + p.x;
        out->y.quad[i] = q.s * in->x.quad[i] + q.c * in->y.quad[i] + p.y;
        out->normal_x.quad[i] = normal_x;
        out->normal_y.quad[i] = normal_y;
        out->offset.quad[i] = in->offset.quad[i] + (normal_x * p.x + normal_y * p.y);
    }
}

void facing_init(Facing *facing, const PlacedHull *a, const PlacedHull *b) {
    const bool a_is_smaller = a->hull->convex.core_extent < b->hull->convex.core_extent;
    const PlacedHull *smaller = a_is_smaller ? a : b;
    facing->origin = smaller->center;
    facing->rotation = smaller->rotation;
    facing->side[SIDE_A] = a_is_smaller ? &a->hull->convex : &facing->larger;
    facing->side[SIDE_B] = a_is_smaller ? &facing->larger : &b->hull->convex;
    place(&facing->larger, a_is_smaller ? b : a, smaller);
}

// How far the other core lies beyond each of four faces.
static inline Quad face_gaps(const Convex *owner, uint32_t quad, const Convex *other) {
    const Quad normal_x = owner->normal_x.quad[quad];
    const Quad normal_y = owner->normal_y.quad[quad];
    Quad least = normal_x * other->x.at[0] + normal_y * other->y.at[0];
    for (uint32_t i = 1; i < 4; i++) {
        least = quad_min(least, normal_x * other->x.at[i] + normal_y * other->y.at[i]);
    }
    for (uint32_t i = 4; i < other->count; i++) {
        least = quad_min(least, normal_x * other->x.at[i] + normal_y * other->y.at[i]);
    }
    return least - owner->offset.quad[quad];
}

typedef struct FaceGap {
    float gap;
    uint32_t face;
} FaceGap;

static inline FaceGap best_face(const Convex *owner, const Convex *other) {
    if (owner->count == 1) {
        return (FaceGap){-INFINITY, 0};
    }
    const Quad low = face_gaps(owner, 0, other);
    const Quad high = owner->count > 4 ? face_gaps(owner, 1, other) : low;
    const float gap = quad_greatest(quad_max(low, high));
    const uint32_t best = quad_bits(low == gap) | quad_bits(high == gap) << 4;
    return (FaceGap){gap, best ? lowest_bit(best) : 0};
}

// The axis through the closest two vertices.
static Axis corner_axis(const Convex *a, const Convex *b) {
    Axis axis = {.owner = SIDE_A, .normal = {0, 1}};
    float nearest = INFINITY;
    for (uint32_t quad = 0; 4 * quad < a->count; quad++) {
        for (uint32_t j = 0; j < b->count; j++) {
            const Quad dx = b->x.at[j] - a->x.quad[quad];
            const Quad dy = b->y.at[j] - a->y.quad[quad];
            const Quad squares = dx * dx + dy * dy;
            const float least = quad_least(squares);
            const bool closer = least < nearest;
            const uint32_t lane = lowest_bit(quad_bits(squares == least) | 8U);
            axis.feature = closer ? 4 * quad + lane : axis.feature;
            axis.opposite = closer ? j : axis.opposite;
            nearest = minf(least, nearest);
        }
    }
    if (nearest > 1e-16F) {
        const Vec between =
            vec_sub(convex_vertex(b, axis.opposite), convex_vertex(a, axis.feature));
        axis.normal = vec_scale(1 / sqrtf(nearest), between);
    }
    axis.separation = convex_lowest(b, axis.normal) + convex_lowest(a, vec_neg(axis.normal)) -
                      (a->radius + b->radius);
    return axis;
}

// True if the vertex that is nearest to the face lies over it, which makes the gap the distance.
static bool gap_is_distance(const Convex *owner, const Convex *other, uint32_t face, float tie) {
    const Vec normal = convex_normal(owner, face);
    const Vec tangent = vec_left(normal);
    const float low = vec_dot(tangent, convex_vertex(owner, face));
    const float high = vec_dot(tangent, convex_vertex(owner, convex_next(owner, face)));
    const float lowest = convex_lowest(other, normal) + tie;
    uint32_t over = 0;
    for (uint32_t quad = 0; 4 * quad < other->count; quad++) {
        const Quad height = normal.x * other->x.quad[quad] + normal.y * other->y.quad[quad];
        const Quad along = tangent.x * other->x.quad[quad] + tangent.y * other->y.quad[quad];
        over |= quad_bits((height <= lowest) & (along >= low) & (along <= high));
    }
    return over != 0;
}

Axis facing_axis(const Facing *facing, float margin) {
    const Convex *a = facing->side[SIDE_A];
    const Convex *b = facing->side[SIDE_B];
    if (a->count == 1 && b->count == 1) {
        return corner_axis(a, b);
    }
    const FaceGap faces[2] = {best_face(a, b), best_face(b, a)};
    const float tie = tie_tolerance(a, b);
    // A tie goes to the larger hull, whose face is the better guide to the surface.
    const Side larger = a == &facing->larger ? SIDE_A : SIDE_B;
    const Side smaller = side_opposite(larger);
    const Side owner = faces[smaller].gap > faces[larger].gap + tie ? smaller : larger;
    const FaceGap best = faces[owner];
    const Axis axis = {.separation = best.gap - (a->radius + b->radius),
                       .normal = convex_normal(facing->side[owner], best.face),
                       .owner = owner,
                       .on_face = true,
                       .feature = best.face};
    if (axis.separation > margin || best.gap < -tie ||
        gap_is_distance(facing->side[owner], facing->side[side_opposite(owner)], best.face, tie)) {
        return axis;
    }
    const Axis corner = corner_axis(a, b);
    return corner.separation > axis.separation + tie ? corner : axis;
}

Axis facing_face_axis(const Facing *facing, Side owner, uint32_t face) {
    const Convex *own = facing->side[owner];
    const Convex *other = facing->side[side_opposite(owner)];
    const Vec normal = convex_normal(own, face);
    const float gap = convex_lowest(other, normal) - own->offset.at[face];
    return (Axis){.separation = gap - (own->radius + other->radius),
                  .normal = normal,
                  .owner = owner,
                  .on_face = true,
                  .feature = face};
}

float hull_separation(const PlacedHull *a, const PlacedHull *b, float margin) {
    Facing facing;
    facing_init(&facing, a, b);
    return facing_axis(&facing, margin).separation;
}
