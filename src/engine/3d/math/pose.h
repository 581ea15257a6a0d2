// Where a body is, and how it moves within a step.
#pragma once

#include "math/twist.h"

typedef struct BodyPose {
    DVec center; // of mass
    DRot rotation;
    DSpin turned; // the sum of its turns since the step began, which tells the whole ones
} BodyPose;

// Its centre of mass goes in a straight line while it turns at a steady rate about one axis. Time
// is counted in steps.
typedef struct BodySweep {
    double start;
    DVec center; // at `start`
    DRot rotation;
    DSpin turned;
    DVec shift; // in a whole step
    DSpin turn;
} BodySweep;

static inline BodySweep sweep_of(BodyPose pose, double start, Twist shift) {
    return (BodySweep){start, pose.center, pose.rotation, pose.turned, shift.linear, shift.angular};
}

static inline DVec sweep_center(const BodySweep *sweep, double time) {
    return dvec_add_scaled(sweep->center, time - sweep->start, sweep->shift);
}

static inline DRot sweep_rotation(const BodySweep *sweep, double time) {
    return vec3_is_zero(sweep->turn) || time == sweep->start
               ? sweep->rotation
               : quat_turned(sweep->rotation, vec3_scale(time - sweep->start, sweep->turn));
}

static inline BodyPose sweep_pose(const BodySweep *sweep, double time) {
    return (BodyPose){sweep_center(sweep, time), sweep_rotation(sweep, time),
                      vec3_add_scaled(sweep->turned, time - sweep->start, sweep->turn)};
}

// The same motion, described from another time.
static inline BodySweep sweep_from(const BodySweep *sweep, double time) {
    return sweep_of(sweep_pose(sweep, time), time, twist_of(sweep->shift, sweep->turn));
}

// The steady turn that takes a pose to where a sweep ends the step.
static inline DSpin turn_to_end(const BodyPose *pose, const BodySweep *sweep) {
    if (sweep->start == 0) {
        return sweep->turn;
    }
    const BodyPose end = sweep_pose(sweep, 1);
    return quat_turn_near(quat_mul(end.rotation, quat_inverse(pose->rotation)),
                          vec3_sub(end.turned, pose->turned));
}
