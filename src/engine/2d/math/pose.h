// Where a body is, and how it moves within a step.
#pragma once

#include "math/twist.h"

typedef struct BodyPose {
    DVec center;
    double angle;
    CosSin rotation;
} BodyPose;

// A body's motion: its centre of mass goes in a straight line while it turns at a steady rate.
// Time is counted in steps.
typedef struct BodySweep {
    double start;
    DVec center; // at `start`
    double angle;
    CosSin rotation;
    DVec shift; // in a whole step
    double turn;
} BodySweep;

static inline DVec sweep_center(const BodySweep *sweep, double time) {
    return dvec_add_scaled(sweep->center, time - sweep->start, sweep->shift);
}

static inline double sweep_angle(const BodySweep *sweep, double time) {
    return sweep->angle + (time - sweep->start) * sweep->turn;
}

static inline CosSin sweep_rotation(const BodySweep *sweep, double time) {
    return sweep->turn == 0 || time == sweep->start ? sweep->rotation
                                                    : trig_cos_sin(sweep_angle(sweep, time));
}

// The same motion, described from another time.
static inline BodySweep sweep_from(const BodySweep *sweep, double time) {
    return (BodySweep){time,
                       sweep_center(sweep, time),
                       sweep_angle(sweep, time),
                       sweep_rotation(sweep, time),
                       sweep->shift,
                       sweep->turn};
}

static inline BodySweep sweep_of(BodyPose pose, double start, Twist shift) {
    return (BodySweep){start,         pose.center,        pose.angle,
                       pose.rotation, {shift.x, shift.y}, shift.angle};
}

static inline BodyPose sweep_pose(const BodySweep *sweep, double time) {
    return (BodyPose){sweep_center(sweep, time), sweep_angle(sweep, time),
                      sweep_rotation(sweep, time)};
}

// The steady turn that takes a pose to where a sweep ends the step.
static inline DSpin turn_to_end(const BodyPose *pose, const BodySweep *sweep) {
    return sweep_angle(sweep, 1) - pose->angle;
}
