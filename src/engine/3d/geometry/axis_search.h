// The parts of the search for a facing's best axis.
#pragma once

#include "geometry/facing.h"

static inline float facing_radii(const Facing *facing) {
    return facing->side[SIDE_A]->radius + facing->side[SIDE_B]->radius;
}

// How much of a tie is only the rounding of a huge hull.
static inline float facing_noise(const Facing *facing) {
    return 0x1p-21F * facing->side[facing->larger]->core_extent;
}

static inline Axis facing_vertex_over_face(const Facing *facing, Side owner, uint32_t face,
                                           Plane plane, uint32_t vertex) {
    const Vec point = facing_vertex(facing, side_opposite(owner), vertex);
    return (Axis){.separation =
                      (vec_dot(plane.normal, point) - plane.offset) - facing_radii(facing),
                  .normal = plane.normal,
                  .owner = owner,
                  .on_face = true,
                  .kind = {owner == SIDE_A ? FEATURE_FACE : FEATURE_VERTEX,
                           owner == SIDE_B ? FEATURE_FACE : FEATURE_VERTEX},
                  .feature = face,
                  .opposite = vertex,
                  .point = point};
}

// Moves the axis's point across the axis only.
static inline void axis_move_point(Axis *axis, Vec to) {
    axis->point = vec_add_scaled(to, vec_dot(axis->normal, vec_sub(axis->point, to)), axis->normal);
}

// False if the best of the faces and pairs of edges is surely all that is needed.
static inline bool may_be_farther(const Facing *facing, const Axis *best, float margin) {
    return best->separation <= margin && best->separation + facing_radii(facing) >=
                                             -(2 * facing_tie(facing) + facing_noise(facing));
}

// Takes the points of one hull's frame to the other's.
typedef struct View {
    Basis basis;
    Vec center;
} View;

static inline Vec view_point(const View *view, Vec point) {
    return vec_add(basis_rotate(&view->basis, point), view->center);
}

// Where two segments come nearest, as shares of their lengths.
typedef struct Shares {
    float first, second;
} Shares;

Shares segments_nearest(const Vec first[2], const Vec second[2]);

// Of a core that is a segment or a point.
static inline void segment_ends(const Facing *facing, Side side, Vec ends[2]) {
    if (facing->huge && side == facing->larger) {
        facing_edge(facing, side, 0, ends);
    } else {
        ends[0] = facing_vertex(facing, side, 0);
        ends[1] = facing_vertex(facing, side, 1); // a point's second lane repeats its first
    }
}

// The axis from an edge to a segment or a point. Its features are numbered as a segment's are.
Axis lines_axis(const Facing *facing, Side owner, const Vec own[2], const Vec other[2]);

// For a flat owner and a segment or a point, neither of them huge. False if the cores may touch.
bool try_flat_and_segment(const Facing *facing, Side owner, float margin, Axis *axis);

// For a smaller hull that is a point or a segment, and a larger that is one too.
Axis segments_axis(const Facing *facing);

// For a smaller hull that is a point, and a larger that is a box.
Axis point_box_axis(const Facing *facing);

// For a larger hull that is a box. False unless the other is far from its edges.
bool try_middle_of_face(const Facing *facing, Axis *axis);

// For two boxes, neither of them huge.
Axis boxes_axis(const Facing *facing, float margin);

// A hull's part in the search among pairs of edges: points of the other core, in its own frame.
typedef struct Witnesses {
    Vec points[2];
} Witnesses;

// Replaces `best` if the normal to an edge of each hull is better by `tie`. The larger hull's
// witnesses come first.
void try_edge_pairs(const Facing *facing, const Witnesses witnesses[2], float tie, Axis *best);

// The axis of two edges, out of the larger hull and roughly along `toward`. True if the edges'
// lines are nearest within both edges.
bool edge_pair_axis(const Facing *facing, uint32_t larger_edge, uint32_t smaller_edge, Vec toward,
                    Axis *axis);

// Replaces `best` if the cores are apart, and their distance is greater by `tie`. Else it only
// moves its point to where they are near.
void try_nearest_points(const Facing *facing, float tie, float margin, Axis *best);
