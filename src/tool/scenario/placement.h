// Rigid motions of either dimension, for laying a scenario out.
#pragma once

#include "engine/common/vec3.h"
#include "tool/scenario/scenario.h"

// A 2D scenario has only angles, which count whole turns, and a 3D one only rotations.
typedef struct Turn {
    double angle;
    PhysimQuat rotation;
} Turn;

#define NO_TURN ((Turn){0, {0, 0, 0, 1}})

// A pose, and a motion that goes with it.
typedef struct Placement {
    PhysimVec3 position, velocity, spin;
    Turn turn;
} Placement;

// About an axis of unit length, which in 2D is z.
Turn turn_about(uint32_t dimensions, PhysimVec3 axis, double angle);
// First `inner`, then `outer`.
Turn turn_combine(Turn outer, Turn inner);
Turn turn_inverse(Turn turn);
bool turn_is_none(Turn turn);
PhysimVec3 turn_vector(Turn turn, PhysimVec3 vector);

// A body's pose at step 0; for SCENARIO_NONE, that of the fixed world.
Placement scenario_pose(const Scenario *scenario, uint32_t body);
PhysimVec3 placement_to_world(const Placement *frame, PhysimVec3 local);
PhysimVec3 placement_to_local(const Placement *frame, PhysimVec3 world);

// A file cannot hold −0, so nothing that is worked out for one may.
static inline PhysimVec3 vec3_plain(PhysimVec3 a) {
    return vec3_add(a, (PhysimVec3){0});
}

static inline PhysimQuat quat_plain(PhysimQuat q) {
    return quat_of(vec3_plain(quat_vector(q)), q.w + 0.0);
}

static inline bool vec3_same(PhysimVec3 a, PhysimVec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool quat_same(PhysimQuat a, PhysimQuat b) {
    return vec3_same(quat_vector(a), quat_vector(b)) && a.w == b.w;
}

#define XYZ(vector) (vector).x, (vector).y, (vector).z
