// Axes of boxes, whose faces and edges run only three ways. Lane i of a quad is for axis i.
#include "geometry/axis_search.h"

// In the facing's frame. Lane 3 is of no use.
typedef struct PlacedBox {
    QuadVec axes;
    Quad half;
    Quad center; // along its own axes
} PlacedBox;

static inline PlacedBox placed_box(const Facing *facing, bool larger) {
    const QuadPlane *planes =
        convex_planes(facing->side[larger ? facing->larger : side_opposite(facing->larger)]);
    if (!larger) {
        return (PlacedBox){planes->normal, planes->offset, quad_of(0)};
    }
    const QuadVec axes = quads_rotate(&facing->basis, planes->normal);
    return (PlacedBox){axes, planes->offset, quads_along(axes, facing->center)};
}

static inline Quad rotated_once(Quad a) {
    return __builtin_shufflevector(a, a, 1, 2, 0, 1);
}

static inline Quad rotated_twice(Quad a) {
    return __builtin_shufflevector(a, a, 2, 0, 1, 2);
}

static inline Quad three_lanes(Quad a) {
    return __builtin_shufflevector(a, a, 0, 1, 2, 0);
}

static inline uint32_t highest_lane(Quad a) {
    return lowest_bit(quad_bits(a == quad_greatest(three_lanes(a))) | 4U);
}

bool try_middle_of_face(const Facing *facing, Axis *axis) {
    const PlacedBox box = placed_box(facing, true);
    const Quad heights = quad_abs(box.center) - box.half;
    const uint32_t lane = highest_lane(heights);
    const float extent = facing->side[side_opposite(facing->larger)]->core_extent;
    const float room = extent + maxf(extent - heights[lane], 0) + facing_noise(facing);
    if (((quad_bits(heights < -room) | 1U << lane) & 7) != 7) {
        return false;
    }
    *axis = facing_face_axis(facing, facing->larger, box.center[lane] > 0 ? lane + 3 : lane);
    axis->well_inside = true;
    // The opposite face's gap is at most the height of the other's centre over it.
    return axis->separation + facing_radii(facing) >= -(fabsf(box.center[lane]) + box.half[lane]);
}

// The vertex of a box that has the least of direction·vertex.
static inline uint32_t lowest_corner(const PlacedBox *box, Vec direction) {
    return quad_bits(quads_along(box->axes, direction) < 0) & 7;
}

static inline Vec nearest_in_box(const PlacedBox *box, Vec point) {
    const Quad along = quads_along(box->axes, point);
    const Quad at = quad_min(quad_max(along, box->center - box->half), box->center + box->half);
    const Quad x = at * box->axes.x;
    const Quad y = at * box->axes.y;
    const Quad z = at * box->axes.z;
    return (Vec){x[0] + x[1] + x[2], y[0] + y[1] + y[2], z[0] + z[1] + z[2]};
}

// True if two points are found that are no farther apart than a face's gap. Going to and fro
// between the boxes finds them at once if the deepest vertex is over the face or the boxes are
// square.
static bool is_distance(const Facing *facing, const PlacedBox *own, const PlacedBox *other,
                        float tie, Axis *axis) {
    const float gap = maxf(axis->separation + facing_radii(facing), 0) + tie;
    const Vec on_own = nearest_in_box(own, axis->point);
    const Vec on_other = nearest_in_box(other, on_own);
    const Vec between = vec_sub(on_other, on_own);
    if (vec_dot(between, between) > gap * gap) {
        return false;
    }
    axis_move_point(axis, on_other);
    return true;
}

typedef struct Crossing {
    float gap;
    uint32_t smaller_axis, larger_axis;
} Crossing;

// turn[i] is the smaller box's axis i along each of the larger's, and `offset` the larger's centre
// along the smaller's axes. Gaps are lessened by what rounding could have added.
static Crossing best_crossing(const PlacedBox *larger, const PlacedBox *smaller, const Quad turn[3],
                              Quad offset, float noise) {
    Quad gaps[3];
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        const Quad size = quad_abs(turn[i]);
        const Quad reach = smaller->half[j] * quad_abs(turn[k]) +
                           smaller->half[k] * quad_abs(turn[j]) +
                           rotated_once(larger->half) * rotated_twice(size) +
                           rotated_twice(larger->half) * rotated_once(size);
        const Quad apart = quad_abs(offset[k] * turn[j] - offset[j] * turn[k]);
        gaps[i] = three_lanes((apart - reach - noise) /
                              quad_sqrt(turn[j] * turn[j] + turn[k] * turn[k] + 1e-20F));
    }
    const Quad bests = -quad_least_of_each((Quad[]){-gaps[0], -gaps[1], -gaps[2], -gaps[0]});
    const uint32_t axis = highest_lane(bests);
    return (Crossing){bests[axis], axis, highest_lane(gaps[axis])};
}

// True if the axis is the line between the edges' nearest points.
static bool try_crossing(const Facing *facing, const PlacedBox boxes[2], Crossing crossing,
                         Axis *best) {
    const Vec first = quads_lane(&boxes[0].axes, crossing.larger_axis);
    const Vec second = quads_lane(&boxes[1].axes, crossing.smaller_axis);
    const Vec across = vec_cross(first, vec_add_scaled(second, -vec_dot(first, second), first));
    const Vec normal = vec_dot(across, facing->center) > 0 ? vec_neg(across) : across;
    const uint32_t own = lowest_corner(&boxes[0], vec_neg(normal));
    const uint32_t other = lowest_corner(&boxes[1], normal);
    return edge_pair_axis(
        facing,
        convex_edge_between(facing->side[facing->larger], own, own ^ 1U << crossing.larger_axis),
        convex_edge_between(facing->side[side_opposite(facing->larger)], other,
                            other ^ 1U << crossing.smaller_axis),
        normal, best);
}

Axis boxes_axis(const Facing *facing, float margin) {
    const PlacedBox boxes[2] = {placed_box(facing, true), placed_box(facing, false)};
    const Quad offset = quads_along(boxes[1].axes, facing->center);
    Quad turn[3];
    Quad gaps[2] = {quad_abs(boxes[0].center) - boxes[0].half, quad_abs(offset) - boxes[1].half};
    for (uint32_t i = 0; i < 3; i++) {
        turn[i] = quads_along(boxes[0].axes, quads_lane(&boxes[1].axes, i));
        gaps[0] -= boxes[1].half[i] * quad_abs(turn[i]);
        gaps[1] -=
            boxes[0].half[i] * quad_abs(quads_along(boxes[1].axes, quads_lane(&boxes[0].axes, i)));
    }
    const float tie = facing_tie(facing);
    const float noise = facing_noise(facing);
    const float bests[2] = {quad_greatest(three_lanes(gaps[0])),
                            quad_greatest(three_lanes(gaps[1]))};
    const int which = bests[1] > bests[0] + (tie + noise);
    const Side owner = which ? side_opposite(facing->larger) : facing->larger;
    const uint32_t lane = highest_lane(gaps[which]);
    const bool back = which ? offset[lane] < 0 : boxes[0].center[lane] > 0;
    const float sign = back ? -1 : 1;
    const Plane plane = {vec_scale(sign, quads_lane(&boxes[which].axes, lane)),
                         boxes[which].half[lane] + sign * boxes[which].center[lane]};
    Axis best = facing_vertex_over_face(facing, owner, back ? lane + 3 : lane, plane,
                                        lowest_corner(&boxes[1 - which], plane.normal));
    if (best.separation > margin) {
        return best;
    }
    const Crossing crossing = best_crossing(&boxes[0], &boxes[1], turn, offset, 2 * noise);
    const bool crossed = crossing.gap > bests[which] + tie;
    const bool exact = crossed && try_crossing(facing, boxes, crossing, &best);
    if (!exact && may_be_farther(facing, &best, margin) &&
        (crossed || !is_distance(facing, &boxes[which], &boxes[1 - which], tie, &best))) {
        try_nearest_points(facing, tie, margin, &best);
    }
    return best;
}
