// Two hulls in one frame, and the axis that separates them best.
//
// The frame is the smaller hull's. Features are chosen in single precision; those of a huge hull
// are then placed in double. So the answer is accurate whatever the sizes, and however far the pair
// is from the origin.
//
// For a unit axis n out of A, with core vertices a and b and radii rA and rB, the separation is
//     s(n) = min n·b − max n·a − (rA + rB)
// The signed distance is the greatest s over both hulls' face normals, the normals to an edge of
// each, and the line between their nearest points (the separating axis theorem).
#pragma once

#include "geometry/hull.h"

typedef struct Facing {
    const Convex *side[2]; // each in its own frame: read them through the functions below
    DVec origin;
    Rot rotation;
    Side larger;
    bool huge;           // the larger hull is too large for floats
    Basis basis;         // of the larger hull, in the facing's frame
    Vec center;          // likewise
    DRot exact_rotation; // the same two, if it is huge
    DVec exact_center;
} Facing;

void facing_init(Facing *facing, const PlacedHull *a, const PlacedHull *b);

// A direction of a hull's own frame in the facing's, and the reverse.
static inline Vec facing_turned(const Facing *facing, Side side, Vec direction) {
    return side == facing->larger ? basis_rotate(&facing->basis, direction) : direction;
}

static inline Vec facing_unturned(const Facing *facing, Side side, Vec direction) {
    return side == facing->larger ? basis_unrotate(&facing->basis, direction) : direction;
}

// Of a huge hull.
DVec facing_exact_vertex(const Facing *facing, uint32_t vertex);

static inline Vec facing_vertex(const Facing *facing, Side side, uint32_t vertex) {
    const Vec own = convex_vertex(facing->side[side], vertex);
    if (side != facing->larger) {
        return own;
    }
    return facing->huge ? vec_from(facing_exact_vertex(facing, vertex))
                        : vec_add(basis_rotate(&facing->basis, own), facing->center);
}

// normal·p = offset
typedef struct Plane {
    Vec normal;
    float offset;
} Plane;

Plane facing_huge_plane(const Facing *facing, uint32_t face);

static inline Plane facing_plane(const Facing *facing, Side side, uint32_t face) {
    const Convex *convex = facing->side[side];
    const Plane own = {convex_normal(convex, face), convex_offset(convex, face)};
    if (side != facing->larger) {
        return own;
    }
    if (facing->huge) {
        return facing_huge_plane(facing, face);
    }
    const Vec normal = basis_rotate(&facing->basis, own.normal);
    return (Plane){normal, own.offset + vec_dot(normal, facing->center)};
}

// One with the least of direction·vertex.
uint32_t facing_lowest_vertex(const Facing *facing, Side side, Vec direction);

// Of a huge hull's edge, only the part that is near the other hull.
void facing_edge(const Facing *facing, Side side, uint32_t edge, Vec ends[2]);

// An axis must win by this share of the smaller hull's size, within bounds, to replace the one
// before it. That keeps the choice steady while faces are flush.
static inline float facing_tie(const Facing *facing) {
    const Convex *a = facing->side[SIDE_A];
    const Convex *b = facing->side[SIDE_B];
    return minf(0.002F * minf(a->core_extent + a->radius, b->core_extent + b->radius), 1e-4F);
}

typedef enum FeatureKind {
    FEATURE_VERTEX,
    FEATURE_EDGE,
    FEATURE_FACE,
} FeatureKind;

typedef struct Axis {
    float separation; // between the surfaces; negative in overlap
    Vec normal;       // out of `owner`, in the facing's frame
    Side owner;
    bool on_face;      // the owner's feature is a face, and the other's its deepest vertex
    bool well_inside;  // the other hull is known to lie wholly over that face
    uint8_t kind[2];   // the FeatureKind of each side's feature
    uint32_t feature;  // the owner's face, edge or vertex
    uint32_t opposite; // the other hull's edge or vertex
    Vec point;         // the other core's nearest or deepest, in the facing's frame
} Axis;

// The signed distance, to within a fraction of a millimetre and never over. Beyond `margin` it may
// stop at any lower bound that is also beyond it.
Axis facing_axis(const Facing *facing, float margin);

// From A to B.
static inline Vec axis_world_normal(const Facing *facing, const Axis *axis) {
    return vec_scale(axis->owner == SIDE_A ? 1 : -1, vec_rotate(facing->rotation, axis->normal));
}

// The separation along one of the owner's faces.
Axis facing_face_axis(const Facing *facing, Side owner, uint32_t face);

// As facing_axis(), for those who need only the number.
float hull_separation(const PlacedHull *a, const PlacedHull *b, float margin);

// A cheap lower bound: the separation along a unit direction of the world, from A to B. The last
// step's axis will often show that a pair is still beyond its margin.
float hull_separation_along(const PlacedHull *a, const PlacedHull *b, Vec normal);
