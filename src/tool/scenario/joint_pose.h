// How the bodies of a 3D joint stand to each other.
#pragma once

#include "tool/scenario/scenario.h"

typedef struct JointPose {
    // The angle, twist, translation or length. An angle comes within a half turn of what it is
    // with no whole turns.
    double coordinate;
    double swing;    // between the two bodies' axes; for a wheel, between their axles
    double rate;     // rad/s, at which b turns against a about the axis
    PhysimVec3 axis; // a's, in the world
    bool turns;      // the coordinate is an angle
} JointPose;

// Given the states of its bodies. Only what its type has means anything.
JointPose joint_pose(const Scenario *scenario, const ScenarioJoint *joint,
                     const Physim3BodyState *a, const Physim3BodyState *b);
