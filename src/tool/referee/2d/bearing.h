// How the two bodies of a joint are turned against each other, in the plane.
#pragma once

#include "tool/referee/generic/joint_end.h"

// What a joint's rotations are measured from.
typedef struct Datum {
    double reference;
} Datum;

static inline Datum joint_datum(const Scenario *scenario, const ScenarioJoint *joint) {
    (void)scenario;
    return (Datum){joint->def.reference_angle};
}

static inline Bearing joint_bearing(const JointDef *def, const Datum *datum, const Anchor *a,
                                    const Anchor *b, double near) {
    (void)near;
    const double angle = b->angle - a->angle - datum->reference;
    const bool holds =
        def->type == PHYSIM_JOINT_PRISMATIC || (def->type == PHYSIM_JOINT_WELD && !def->has_spring);
    return (Bearing){angle, holds ? fabs(angle) : 0, angle - def->spring_target, -INFINITY};
}

static inline double joint_angle_after(const JointDef *def, const Datum *datum, const Path *a,
                                       const Path *b, double angle) {
    (void)def, (void)datum, (void)a, (void)b;
    return angle;
}

static inline DSpin joint_pivot(const Datum *datum, DRot a, DRot b) {
    (void)datum, (void)a, (void)b;
    return 1;
}

static inline bool joint_has_cone(const JointDef *def) {
    (void)def;
    return false;
}
