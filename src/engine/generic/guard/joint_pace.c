// How fast a cluster's joints change, which bounds the length of its intervals.
#include "guard/cluster.h"
#include "guard/joint_turning.h"

// The length over which the direction of a rod or a rope turns; 0 for other joints. A slack rope
// can only pull at its full length.
static double tether_length(const ClusterJoint *joint) {
    const JointFrame *frame = &joint->frames[0];
    if (joint->kind == JOINT_PULLEY) {
        return dmin(vec_length(frame->rope_a), vec_length(frame->rope_b));
    }
    if (joint->kind == JOINT_ROPE && frame->spring_hz == 0 && frame->lower[0] == -NO_LIMIT) {
        return frame->upper[0];
    }
    return joint->kind == JOINT_ROD || joint->kind == JOINT_ROPE ? vec_length(frame->gap) : 0;
}

// The rate at which a tether of this length turns, whose end has this velocity.
static double swing_rate(const Cluster *cluster, Vec along, double length, DVec velocity) {
    return dspin_size(dvec_cross(dvec_unit(dvec_from(along)), velocity)) /
           dmax(length, cluster->thinnest);
}

static DVec anchor_velocity(Twist velocity, Vec arm) {
    return dvec_add(twist_linear(velocity), dspin_cross(twist_angular(velocity), dvec_from(arm)));
}

double cluster_joint_spin(const Cluster *cluster, const Twist *velocities) {
    double fastest = 0;
    for (uint32_t index = 0; index < cluster->joints.count; index++) {
        const ClusterJoint *joint = &cluster->joints.at[index];
        const JointFrame *frame = &joint->frames[0];
        const Twist a = velocities[joint->member[SIDE_A]];
        const Twist b = velocities[joint->member[SIDE_B]];
        if (joint->kind == JOINT_GEAR) {
            continue;
        }
        if (joint_slides(joint->kind) || vec_dot(frame->arm_a, frame->arm_a) > 0) {
            fastest = dmax(dspin_size(twist_angular(a)), fastest);
        }
        if (vec_dot(frame->arm_b, frame->arm_b) > 0) {
            fastest = dmax(dspin_size(twist_angular(b)), fastest);
        }
        fastest =
            dmax(angle_rows_spin(joint->kind, frame, twist_angular(a), twist_angular(b)), fastest);
        const DVec at_a = anchor_velocity(a, frame->arm_a);
        const DVec at_b = anchor_velocity(b, frame->arm_b);
        const double length = tether_length(joint);
        if (joint->kind == JOINT_PULLEY) {
            fastest =
                dmax(swing_rate(cluster, frame->rope_a, vec_length(frame->rope_a), at_a), fastest);
            fastest =
                dmax(swing_rate(cluster, frame->rope_b, vec_length(frame->rope_b), at_b), fastest);
        } else if (length > 0) {
            fastest = dmax(swing_rate(cluster, frame->gap, length, dvec_sub(at_b, at_a)), fastest);
        }
    }
    return fastest;
}

// A force F on an arm r resists turning with a stiffness F·r, and one along a tether of length L
// resists swinging with F/L. A link has such a joint at each end.
double cluster_tension(const Cluster *cluster, double time) {
    double highest = 0;
    for (uint32_t index = 0; index < cluster->joints.count; index++) {
        const ClusterJoint *joint = &cluster->joints.at[index];
        const JointFrame *frame = &joint->frames[0];
        const double length = tether_length(joint);
        if (joint->kind != JOINT_REVOLUTE && joint->kind != JOINT_SPHERICAL && length == 0) {
            continue;
        }
        double squares = 0;
        for (uint32_t i = joint->first_row; i < joint->first_row + joint->row_count; i++) {
            const double impulse = cluster->problem.rows.at[i].impulse;
            const RowMeaning *meaning = &cluster->meanings.at[i];
            squares += (meaning->role == ROW_RIGID && meaning->joint.row < DIMENSIONS) || length > 0
                           ? impulse * impulse
                           : 0;
        }
        const Weight a = cluster->problem.weights.at[joint->member[SIDE_A]];
        const Weight b = cluster->problem.weights.at[joint->member[SIDE_B]];
        const double turning =
            dmax(turning_on_arm(a.angular, frame->arm_a), turning_on_arm(b.angular, frame->arm_b));
        const double swinging =
            length > 0 ? (a.linear + b.linear) / dmax(length, cluster->thinnest) : 0;
        highest = dmax(2 * sqrt(squares) / time * (turning + swinging), highest);
    }
    return highest;
}
