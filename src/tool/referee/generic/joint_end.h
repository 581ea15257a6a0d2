// What each dimension's bearing.h takes and gives.
#pragma once

#include "tool/referee/generic/path.h"

// One end of a joint.
typedef struct Anchor {
    DVec point;
    DRot turn;
    DSpin angle;
} Anchor;

// All are in rad.
typedef struct Bearing {
    double angle;       // the turn or the twist, with its whole turns
    double bend;        // in the ways in which the joint should not turn
    double strain;      // from where its spring pulls, if that turns it
    double beyond_cone; // below 0 inside it, and −∞ if there is none
} Bearing;

static inline bool joint_is_angular(const JointDef *def) {
    return def->type == PHYSIM_JOINT_REVOLUTE || def->type == PHYSIM_JOINT_WELD ||
           def->type == PHYSIM_JOINT_SPHERICAL;
}
