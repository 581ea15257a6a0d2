#include "guard/joint_turning.h"

// A limit's Jacobian turns faster than the bodies do near a swing of half a turn, as the compass
// does near a pole. A body that only spins about a hinge leaves the rows as they are, but a steady
// turn of several radians answers to a push in quite another direction.
double angle_rows_spin(JointKind kind, const JointFrame *frame, DSpin a, DSpin b) {
    const bool limited =
        frame->upper[0] < NO_LIMIT || frame->lower[0] > -NO_LIMIT || frame->upper[1] < NO_LIMIT;
    if (kind == JOINT_SPHERICAL && limited) {
        const Rot r = rot_between(frame->basis_a, frame->basis_b);
        const double from_pole = dmax(sqrtf(r.w * r.w + r.x * r.x), 0.01);
        return dmax(dspin_size(a), dspin_size(dspin_sub(b, a)) / from_pole);
    }
    if (springs_all_round(kind) && frame->spring_hz > 0) {
        return dmax(dspin_size(a), dspin_size(b));
    }
    const bool has_angles =
        joint_turns(kind) || joint_slides(kind) || kind == JOINT_WELD || kind == JOINT_MOTOR;
    return has_angles ? dmax(dspin_size(a), dspin_size(b) / 2) : 0;
}

// The mean of the two ways in which it can swing.
double turning_on_arm(DTensor inverse_inertia, Vec arm) {
    const DVec along = dvec_unit(dvec_from(arm));
    const double trace = inverse_inertia.x.x + inverse_inertia.y.y + inverse_inertia.z.z;
    return dmax(trace - dvec_dot(along, mat3_times(inverse_inertia, along)), 0) / 2 *
           vec_length(arm);
}

// The rows' bounds make a box. Of those that fit in the ball of its strength, this one holds the
// force that the joint last gave, and shares out what is left over.
double motor_row_strength(const Joint *joint, uint32_t row) {
    const float *force = &joint->force[FORCE_RIGID + row / 3 * 3];
    const double most = row < 3 ? joint->max_force : joint->motor_max;
    const DVec last = dspin_capped((DVec){force[0], force[1], force[2]}, most);
    const double own = row % 3 == 0 ? last.x : (row % 3 == 1 ? last.y : last.z);
    return sqrt(own * own + dmax(most * most - dvec_dot(last, last), 0) / 3);
}
