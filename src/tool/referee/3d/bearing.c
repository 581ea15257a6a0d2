#include "tool/referee/3d/bearing.h"

static double size_of(DRot turn) {
    return 2 * trig_atan2(dvec_length(quat_vector(turn)), fabs(turn.w));
}

static double swing_of(DRot turn, DVec pivot) {
    return angle_between(pivot, dvec_rotate(turn, pivot));
}

static double twist_near(DRot turn, DVec pivot, double reference, double near) {
    const double sine = dvec_dot(quat_vector(turn), pivot);
    const double angle = 2 * trig_atan2(turn.w < 0 ? -sine : sine, fabs(turn.w)) - reference;
    return angle + 2 * TRIG_PI * floor((near - angle) / (2 * TRIG_PI) + 0.5);
}

Bearing joint_bearing(const JointDef *def, const Datum *datum, const Anchor *a, const Anchor *b,
                      double near) {
    const DRot turn = quat_mul(quat_mul(quat_inverse(a->turn), b->turn), datum->undo);
    Bearing bearing = {.beyond_cone = -INFINITY};
    switch (def->type) {
    case PHYSIM_JOINT_REVOLUTE:
        bearing.angle = twist_near(turn, datum->pivot, def->reference_angle, near);
        bearing.bend = swing_of(turn, datum->pivot);
        bearing.strain = bearing.angle - def->spring_target;
        break;
    case PHYSIM_JOINT_SPHERICAL:
        bearing.angle = datum->twist_matters ? twist_near(turn, datum->pivot, 0, near) : 0;
        if (def->has_cone || def->has_spring) {
            const double swing = swing_of(turn, datum->pivot);
            const double twist = bearing.angle - def->spring_target;
            bearing.beyond_cone = def->has_cone ? swing - def->cone : -INFINITY;
            bearing.strain = sqrt(swing * swing + twist * twist);
        }
        break;
    case PHYSIM_JOINT_WHEEL:
        bearing.bend = swing_of(turn, datum->pivot);
        break;
    case PHYSIM_JOINT_PRISMATIC:
        bearing.bend = size_of(turn);
        break;
    case PHYSIM_JOINT_WELD:
        bearing.bend = def->has_spring ? 0 : size_of(turn);
        bearing.strain = def->has_spring ? size_of(turn) + fabs(def->spring_target) : 0;
        break;
    default:
        break;
    }
    return bearing;
}
