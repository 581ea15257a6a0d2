#include "geometry/manifold.h"

// A point of the other hull's core, in coordinates along and above the owner's face.
typedef struct FacePoint {
    float along, height;
    uint32_t own_vertex, other_vertex;
} FacePoint;

static inline ManifoldPoint finish_point(const Facing *facing, const Axis *axis, FacePoint point,
                                         float face_height) {
    const float own_radius = facing->side[axis->owner]->radius;
    const float other_radius = facing->side[side_opposite(axis->owner)]->radius;
    const bool owned_by_a = axis->owner == SIDE_A;
    const float height = owned_by_a ? face_height + own_radius : point.height - other_radius;
    const Vec local =
        vec_add_scaled(vec_scale(height, axis->normal), point.along, vec_left(axis->normal));
    const uint32_t id = owned_by_a ? point.own_vertex << 4 | point.other_vertex
                                   : point.other_vertex << 4 | point.own_vertex;
    return (ManifoldPoint){vec_rotate(facing->rotation, local),
                           (point.height - face_height) - (own_radius + other_radius), (uint8_t)id};
}

static inline FacePoint face_point(const Convex *other, uint32_t vertex, const Axis *axis,
                                   uint32_t own_vertex) {
    const Vec p = convex_vertex(other, vertex);
    return (FacePoint){vec_cross(axis->normal, p), vec_dot(axis->normal, p), own_vertex, vertex};
}

// The lane with the least of direction·(x, y).
static inline uint32_t lowest_lane(const PerVertex *x, const PerVertex *y, uint32_t count,
                                   Vec direction) {
    const Quad low = direction.x * x->quad[0] + direction.y * y->quad[0];
    const Quad high = count > 4 ? direction.x * x->quad[1] + direction.y * y->quad[1] : low;
    const float least = quad_least(quad_min(low, high));
    const uint32_t lanes = quad_bits(low == least) | quad_bits(high == least) << 4;
    return lanes ? lowest_bit(lanes) : 0;
}

static inline void begin_manifold(Manifold *manifold, const Facing *facing, const Axis *axis) {
    manifold->origin = facing->origin;
    manifold->normal = axis_world_normal(facing, axis);
    manifold->count = 0;
}

static void single_point(Manifold *manifold, const Facing *facing, const Axis *axis,
                         uint32_t other_vertex) {
    const Convex *own = facing->side[axis->owner];
    const Convex *other = facing->side[side_opposite(axis->owner)];
    const FacePoint point = face_point(other, other_vertex, axis, axis->feature);
    const float face_height = axis->on_face
                                  ? own->offset.at[axis->feature]
                                  : vec_dot(axis->normal, convex_vertex(own, axis->feature));
    begin_manifold(manifold, facing, axis);
    manifold->count = 1;
    manifold->points[0] = finish_point(facing, axis, point, face_height);
}

// Cuts the other hull's edge off at the ends of the owner's face. False if none of it is left.
static inline bool clip_edge(const Convex *own, const Convex *other, const Axis *axis,
                             FacePoint ends[2]) {
    const uint32_t first = axis->feature;
    const uint32_t second = convex_next(own, first);
    const float low = vec_cross(axis->normal, convex_vertex(own, first));
    const float high = vec_cross(axis->normal, convex_vertex(own, second));
    const uint32_t edge =
        lowest_lane(&other->normal_x, &other->normal_y, other->count, axis->normal);
    ends[0] = face_point(other, convex_next(other, edge), axis, first);
    ends[1] = face_point(other, edge, axis, second);
    if (ends[1].along < low || ends[0].along > high) {
        return false;
    }
    // The edge's plane is exact however long it is, but no use once it stands nearly on end.
    const Vec edge_normal = convex_normal(other, edge);
    const float tilt = vec_dot(edge_normal, axis->normal);
    const float slope = -vec_cross(axis->normal, edge_normal) / minf(tilt, -1e-6F);
    const float lowest = minf(ends[0].height, ends[1].height);
    const float intercept =
        tilt < -0.25F ? other->offset.at[edge] / tilt : ends[0].height - slope * ends[0].along;
    for (int i = 0; i < 2; i++) {
        const float along = clampf(ends[i].along, low, high);
        const float height = maxf(intercept + slope * along, lowest);
        ends[i].height = along == ends[i].along ? ends[i].height : height;
        ends[i].along = along;
    }
    return true;
}

void manifold_on_axis(Manifold *manifold, const Facing *facing, const Axis *axis, float margin) {
    if (!axis->on_face) {
        single_point(manifold, facing, axis, axis->opposite);
        return;
    }
    const Convex *own = facing->side[axis->owner];
    const Convex *other = facing->side[side_opposite(axis->owner)];
    begin_manifold(manifold, facing, axis);
    FacePoint ends[2];
    if (!clip_edge(own, other, axis, ends)) {
        return;
    }
    const float face_height = own->offset.at[axis->feature];
    const uint32_t deeper = ends[1].height < ends[0].height;
    manifold->points[deeper] = finish_point(facing, axis, ends[0], face_height);
    manifold->points[1 - deeper] = finish_point(facing, axis, ends[1], face_height);
    const uint32_t distinct = ends[1].along - ends[0].along > 1e-3F * other->inner_radius + 1e-6F;
    manifold->count = (manifold->points[0].separation <= margin) +
                      (distinct & (manifold->points[1].separation <= margin));
}

void manifold_make(Manifold *manifold, const Facing *facing, const Axis *best, float margin) {
    const Convex *other = facing->side[side_opposite(best->owner)];
    if (best->on_face && other->count == 1) {
        single_point(manifold, facing, best, 0);
        return;
    }
    manifold_on_axis(manifold, facing, best, margin);
    // Where two corners meet, the deepest point may lie just past the end of the face.
    if (manifold->count == 0 || manifold->points[0].separation > best->separation + 5e-4F) {
        single_point(manifold, facing, best,
                     lowest_lane(&other->x, &other->y, other->count, best->normal));
    }
}
