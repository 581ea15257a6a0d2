// How the two bodies of a joint are turned against each other, in space. Seen from a, b has turned
// since step 0 by a rotation q. That is a twist about the pivot u, and a swing of the pivot:
//     twist = 2·atan2(u·q_xyz, q_w)     swing = the angle from u to q·u
#pragma once

#include "tool/referee/generic/joint_end.h"

// What a joint's rotations are measured from.
typedef struct Datum {
    DRot undo;          // a's rotation in b's frame, at step 0
    DVec pivot;         // in a's frame
    bool twist_matters; // now, or after some event
} Datum;

static inline Datum joint_datum(const Scenario *scenario, const ScenarioJoint *joint) {
    const JointDef *def = &joint->def3;
    return (Datum){quat_mul(quat_inverse(scenario_first_state(scenario, joint->b).space.rotation),
                            scenario_first_state(scenario, joint->a).space.rotation),
                   dvec_unit(def->type == PHYSIM_JOINT_WHEEL ? def->axle : def->axis),
                   def->has_limits || def->has_spring || scenario->events.count > 0};
}

static inline bool joint_has_cone(const JointDef *def) {
    return def->type == PHYSIM_JOINT_SPHERICAL && def->has_cone;
}

// Of the angles that differ by whole turns, it takes the nearest to `near`.
Bearing joint_bearing(const JointDef *def, const Datum *datum, const Anchor *a, const Anchor *b,
                      double near);

// Follows its angle along its bodies' paths, of which the world's is NULL. The answer is near
// enough to the angle at their end to settle its whole turns.
double joint_angle_after(const JointDef *def, const Datum *datum, const Path *a, const Path *b,
                         double angle);

// In the world: the axis about which its angle grows, given its bodies' rotations.
static inline DSpin joint_pivot(const Datum *datum, DRot a, DRot b) {
    return dvec_unit(dvec_add(dvec_rotate(a, datum->pivot),
                              dvec_rotate(b, dvec_rotate(datum->undo, datum->pivot))));
}
