// Where a body is, and how it moves within a step.
#pragma once

#include "math/twist.h"

typedef struct BodyPose {
    DVec center; // of mass
    DRot rotation;
} BodyPose;

// Its centre of mass goes in a straight line while it turns at a steady rate about one axis. Time
// is counted in steps.
typedef struct BodySweep {
    double start;
    DVec center; // at `start`
    DRot rotation;
    DVec shift; // in a whole step
    DSpin turn;
} BodySweep;

static inline BodySweep sweep_of(BodyPose pose, double start, Twist shift) {
    return (BodySweep){start, pose.center, pose.rotation, shift.linear, shift.angular};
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
    return (BodyPose){sweep_center(sweep, time), sweep_rotation(sweep, time)};
}

// The same motion, described from another time.
static inline BodySweep sweep_from(const BodySweep *sweep, double time) {
    return sweep_of(sweep_pose(sweep, time), time, twist_of(sweep->shift, sweep->turn));
}

// The steady turn that takes a pose to where a sweep ends the step. Whole turns are lost, unless
// the sweep is the whole step.
static inline DSpin turn_to_end(const BodyPose *pose, const BodySweep *sweep) {
    return sweep->start == 0 ? sweep->turn
                             : quat_turn_between(pose->rotation, sweep_rotation(sweep, 1));
}
