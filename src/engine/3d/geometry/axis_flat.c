// The axis from a triangle or a quad to a sphere or a capsule. Lane i of a quad is for edge i.
#include "geometry/axis_search.h"

typedef struct Rim {
    QuadVec from, along; // a triangle's last lane has no length
} Rim;

static Rim rim_of(const Facing *facing, Side side) {
    QuadVec p = convex_vertices(facing->side[side])[0];
    if (side == facing->larger) {
        p = quads_add(quads_rotate(&facing->basis, p), quads_of(facing->center));
    }
    const QuadVec next = {__builtin_shufflevector(p.x, p.x, 1, 2, 3, 0),
                          __builtin_shufflevector(p.y, p.y, 1, 2, 3, 0),
                          __builtin_shufflevector(p.z, p.z, 1, 2, 3, 0)};
    return (Rim){p, quads_sub(next, p)};
}

static bool is_within(const Rim *rim, Vec front, Vec point) {
    const QuadVec offset = quads_sub(quads_of(point), rim->from);
    return quad_bits(quads_along(quads_cross(rim->along, offset), front) < 0) == 0;
}

static inline Quad to_share(Quad value) {
    return quad_min(quad_max(value, quad_of(0)), quad_of(1));
}

// For each edge, the square of its distance from the segment.
static Quad square_distances(const Rim *rim, const Vec ends[2]) {
    const QuadVec u = rim->along;
    const QuadVec v = quads_of(vec_sub(ends[1], ends[0]));
    const QuadVec between = quads_sub(quads_of(ends[0]), rim->from);
    const QuadVec across = quads_cross(u, v);
    const Quad tiny = quad_of(1e-30F);
    const Quad uv = quads_dot(u, v);
    const Quad guess = to_share(quads_dot(quads_cross(between, u), across) /
                                quad_max(quads_dot(across, across), tiny));
    const Quad own =
        to_share((quads_dot(u, between) + guess * uv) / quad_max(quads_dot(u, u), tiny));
    const Quad other =
        to_share((own * uv - quads_dot(v, between)) / quad_max(quads_dot(v, v), tiny));
    const QuadVec gap = quads_sub(quads_add(between, quads_scale(other, v)), quads_scale(own, u));
    return quads_dot(gap, gap);
}

static Axis nearest_edge_axis(const Facing *facing, Side owner, const Rim *rim, const Vec ends[2]) {
    const uint32_t count = facing->side[owner]->count;
    const Quad squares = square_distances(rim, ends);
    const QuadMask real = (QuadMask){0, 1, 2, 3} < (int32_t)count;
    const uint32_t edge =
        quad_best_index(quad_best_of(quad_select(real, -squares, quad_of(-INFINITY))));
    const uint32_t next = next_index(edge, count);
    const Vec own[2] = {quads_lane(&rim->from, edge), quads_lane(&rim->from, next)};
    Axis axis = lines_axis(facing, owner, own, ends);
    axis.feature = axis.feature ? next : edge;
    return axis;
}

// Where two edges are all but equally near, the wrong one's axis does not hold for the whole rim.
static bool is_supporting(const Facing *facing, const Rim *rim, const Axis *axis, float tie) {
    const float level =
        vec_dot(axis->normal, axis->point) - (axis->separation + facing_radii(facing));
    return quad_greatest(quads_along(rim->from, axis->normal)) <= level + tie / 8;
}

bool try_flat_and_segment(const Facing *facing, Side owner, float margin, Axis *axis) {
    Vec ends[2];
    segment_ends(facing, side_opposite(owner), ends);
    const Plane front = facing_plane(facing, owner, 0);
    const float heights[2] = {vec_dot(front.normal, ends[0]) - front.offset,
                              vec_dot(front.normal, ends[1]) - front.offset};
    const bool behind = heights[0] + heights[1] < 0;
    const uint32_t deeper = behind ? heights[1] > heights[0] : heights[1] < heights[0];
    const float gap = behind ? -heights[deeper] : heights[deeper];
    const Plane plane = behind ? (Plane){vec_neg(front.normal), -front.offset} : front;
    *axis = facing_vertex_over_face(facing, owner, behind, plane, deeper);
    if (axis->separation > margin) {
        return true;
    }
    const Rim rim = rim_of(facing, owner);
    const float share = gap < 0 ? heights[0] / (heights[0] - heights[1]) : (float)deeper;
    if (is_within(&rim, front.normal, vec_add_scaled(ends[0], share, vec_sub(ends[1], ends[0])))) {
        axis->well_inside = gap >= 0 && is_within(&rim, front.normal, ends[1 - deeper]);
        return gap >= 0;
    }
    const float tie = facing_tie(facing);
    const Axis nearest = nearest_edge_axis(facing, owner, &rim, ends);
    if (nearest.separation <= axis->separation + tie) {
        axis_move_point(axis, nearest.point);
        return true;
    }
    *axis = nearest;
    return nearest.separation + facing_radii(facing) > tie &&
           is_supporting(facing, &rim, axis, tie);
}
