// Where a body is, in either dimension.
#pragma once

#include "engine/common/vec3.h"
#include "tool/scenario/body_state.h"

typedef struct Pose {
    PhysimVec3 position;
    double angle;        // in 2D
    PhysimQuat rotation; // in 3D; in 2D it is zeroed
} Pose;

// A pose is stored as the first numbers of a state: so many.
static inline uint32_t pose_length(uint32_t dimensions) {
    return dimensions == 3 ? 7 : 3;
}

static inline Pose pose_from(uint32_t dimensions, const double *at) {
    return dimensions == 3 ? (Pose){{at[0], at[1], at[2]}, .rotation = {at[3], at[4], at[5], at[6]}}
                           : (Pose){{at[0], at[1], 0}, .angle = at[2]};
}

static inline PhysimMat3 pose_turn(Pose pose) {
    if (quat_dot(pose.rotation, pose.rotation) > 0) {
        return mat3_from_quat(pose.rotation);
    }
    const CosSin turn = trig_cos_sin(pose.angle);
    return (PhysimMat3){{turn.c, -turn.s, 0}, {turn.s, turn.c, 0}, {0, 0, 1}};
}

static inline PhysimVec3 pose_apply(Pose pose, PhysimVec3 point) {
    return vec3_add(pose.position, mat3_times(pose_turn(pose), point));
}

static inline double pose_angle_between(Pose a, Pose b) {
    return fabs(a.angle - b.angle) + vec3_length(quat_turn_between(a.rotation, b.rotation));
}
