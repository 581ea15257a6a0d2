#include "tool/referee/3d/bearing.h"

enum {
    MOST_STRIDES = 64, // on one interval
};

static const double longest_stride = 1.5; // rad, of the two bodies together

static DRot turn_since_start(const Datum *datum, DRot a, DRot b) {
    return quat_mul(quat_mul(quat_inverse(a), b), datum->undo);
}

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
    const DRot turn = turn_since_start(datum, a->turn, b->turn);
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

static double follow_interval(const Datum *datum, const Pose from[2], const Pose to[2],
                              double angle) {
    const DSpin turns[] = {dspin_sub(to[0].angle, from[0].angle),
                           dspin_sub(to[1].angle, from[1].angle)};
    const double length = dspin_size(turns[0]) + dspin_size(turns[1]);
    const int strides = 1 + (int)dmin(length / longest_stride, MOST_STRIDES);
    const DSpin stride = spin_divided(dspin_sub(turns[1], turns[0]), strides);
    for (int i = 1; i <= strides; i++) {
        const DRot a = pose_between(&from[0], &to[0], 1.0 * i / strides).turn;
        const DRot b = pose_between(&from[1], &to[1], 1.0 * i / strides).turn;
        angle = twist_near(turn_since_start(datum, a, b), datum->pivot, 0,
                           angle + dspin_dot(stride, joint_pivot(datum, a, b)));
    }
    return angle;
}

double joint_angle_after(const JointDef *def, const Datum *datum, const Path *a, const Path *b,
                         double angle) {
    static const Path fixed = {.start.turn.w = 1, .end.turn.w = 1};
    const Path *const paths[] = {a ? a : &fixed, b ? b : &fixed};
    const bool hinged = def->type == PHYSIM_JOINT_REVOLUTE;
    if (!(hinged || (def->type == PHYSIM_JOINT_SPHERICAL && datum->twist_matters)) ||
        (paths[0]->waypoint_count + paths[1]->waypoint_count == 0 &&
         dvec_taxicab(path_turn(paths[0])) + dvec_taxicab(path_turn(paths[1])) < longest_stride)) {
        return angle;
    }
    const double reference = hinged ? def->reference_angle : 0;
    Pose from[] = {paths[0]->start, paths[1]->start};
    uint32_t next[] = {1, 1};
    angle += reference;
    for (double time = 0; time < 1;) {
        time = dmin(path_knot(paths[0], next[0]).time, path_knot(paths[1], next[1]).time);
        const Pose to[] = {path_pose_at(paths[0], &next[0], time),
                           path_pose_at(paths[1], &next[1], time)};
        angle = follow_interval(datum, from, to, angle);
        from[0] = to[0];
        from[1] = to[1];
    }
    return angle - reference;
}
