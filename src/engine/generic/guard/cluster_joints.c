// A cluster's joints, from the same rows as the solver's.
#include "guard/cluster.h"

#include "guard/joint_turning.h"
#include "guard/policy.h"
#include "joints/rows.h"

#include <string.h>

// A joint's rows after its ends have moved: one set, or a half each for a gear.
typedef struct RowSets {
    JointRows of[2];
} RowSets;

static const Row *row_in(const JointRows *rows, uint32_t index) {
    return index < MOST_RIGID_ROWS ? &rows->rigid[index] : &rows->free[index - MOST_RIGID_ROWS];
}

static WideFrame wide_frame(const JointFrame *frame) {
    WideFrame wide;
    memcpy(&wide, frame, sizeof wide);
    return wide;
}

static void evaluate(const ClusterJoint *joint, const Twist *velocities, double time,
                     RowSets *sets) {
    for (uint32_t half = 0; half < (joint->kind == JOINT_GEAR ? 2U : 1U); half++) {
        Move moves[2];
        for (Side side = SIDE_A; side <= SIDE_B; side++) {
            const Twist shift = velocities
                                    ? twist_scale(time, velocities[joint->member[2 * half + side]])
                                    : (Twist){0};
            moves[side] = move_by(motion_from(packed_from(shift)));
        }
        const WideFrame frame = wide_frame(&joint->frames[half]);
        if (joint->kind == JOINT_GEAR) {
            sets->of[half].rigid[0] =
                gear_half_row(joint->geared[half], &frame, moves[0], moves[1]);
        } else {
            joint_rows(joint->kind, joint->parts, &frame, moves[0], moves[1], &sets->of[half]);
        }
    }
}

static double gap_of(const ClusterJoint *joint, const RowSets *sets, const RowMeaning *meaning) {
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a gear fills both sets.
    const double coordinate = (double)row_in(&sets->of[0], meaning->joint.row)->error +
                              (joint->kind == JOINT_GEAR ? sets->of[1].rigid[0].error : 0);
    return meaning->joint.sign * (coordinate - meaning->joint.origin);
}

static void set_ends(const ClusterJoint *joint, const RowSets *sets, const RowMeaning *meaning,
                     Constraint *row) {
    row->end_count = 0;
    for (uint32_t end = 0; end < (joint->kind == JOINT_GEAR ? 4U : 2U); end++) {
        const Row *source = row_in(&sets->of[end / 2], meaning->joint.row);
        const Motion part = end % 2 == SIDE_A ? source->a : source->b;
        if (joint->member[end] != FIXED_MEMBER) {
            constraint_add_end(row, joint->member[end],
                               twist_scale(meaning->joint.sign, twist_from(motion_lane(part, 0))));
        }
    }
}

// How far a joint's row may be from zero and still be whole.
static double joint_tolerance(const Cluster *cluster) {
    return 0.1 * touching_gap(cluster->scene, cluster->thinnest);
}

static void add_row(Cluster *cluster, const RowSets *sets, RowMeaning meaning) {
    ClusterJoint *joint = &cluster->joints.at[cluster->joints.count - 1];
    meaning.joint.index = cluster->joints.count - 1;
    meaning.gap = gap_of(joint, sets, &meaning);
    meaning.touching = meaning.role != ROW_LIMIT || meaning.gap <= joint_tolerance(cluster);
    Constraint *row = SCENE_PUSH(cluster->scene, cluster->meanings, meaning)
                          ? problem_add_row(&cluster->problem)
                          : NULL;
    if (row) {
        set_ends(joint, sets, &meaning, row);
        joint->row_count++;
    }
}

static RowMeaning meaning_of(RowRole role, float *force, uint32_t row, double sign, double origin) {
    return (RowMeaning){
        .role = role, .force = force, .joint = {.row = row, .sign = sign, .origin = origin}};
}

static void add_springs(Cluster *cluster, Joint *joint, const ClusterJoint *own,
                        const RowSets *sets) {
    const WideFrame frame = wide_frame(&own->frames[0]);
    for (uint32_t row = 0; row < MOST_FREE_ROWS && frame.spring_hz > 0; row++) {
        const uint32_t spring = spring_on(joint->kind, row);
        if (spring != NONE) {
            RowMeaning meaning = meaning_of(ROW_SPRING, &joint->force[FORCE_SPRING + spring],
                                            MOST_RIGID_ROWS + row, 1, spring_rest(&frame, row));
            meaning.joint.mass = spring_mass(joint->kind, &frame, spring, 0);
            add_row(cluster, sets, meaning);
        }
    }
}

static void add_motor(Cluster *cluster, Joint *joint, const JointFrame *frame,
                      const RowSets *sets) {
    cluster->motors++;
    if (motor_row(joint->kind) == NONE) {
        return;
    }
    RowMeaning motor = meaning_of(ROW_MOTOR, &joint->force[FORCE_MOTOR],
                                  MOST_RIGID_ROWS + motor_row(joint->kind), 1, 0);
    motor.joint.speed = joint->kind == JOINT_MOTOR
                            ? frame->correction * frame->target / cluster->scene->step.exact_dt
                            : frame->motor_speed;
    motor.joint.strength = frame->motor_max;
    add_row(cluster, sets, motor);
}

static void add_limits(Cluster *cluster, Joint *joint, const JointFrame *frame,
                       const RowSets *sets) {
    for (uint32_t row = 0; row < LIMITED_ROWS; row++) {
        if (frame->lower[row] > -NO_LIMIT) {
            add_row(cluster, sets,
                    meaning_of(ROW_LIMIT, &joint->force[FORCE_LOWER + row], MOST_RIGID_ROWS + row,
                               1, frame->lower[row]));
        }
        if (frame->upper[row] < NO_LIMIT) {
            add_row(cluster, sets,
                    meaning_of(ROW_LIMIT, &joint->force[FORCE_UPPER + row], MOST_RIGID_ROWS + row,
                               -1, frame->upper[row]));
        }
    }
}

void cluster_add_joint(Cluster *cluster, Joint *joint, const uint32_t member[4],
                       const BodyPose poses[4]) {
    Scene *scene = cluster->scene;
    if (!SCENE_RESIZE(scene, cluster->joints, cluster->joints.count + 1)) {
        return;
    }
    ClusterJoint *own = &cluster->joints.at[cluster->joints.count - 1];
    own->index = (uint32_t)(joint - scene->joints.at);
    own->kind = joint->kind;
    own->parts = joint_parts(joint);
    own->winding = joint_winding(joint, poses);
    own->first_row = cluster->meanings.count;
    own->row_count = 0;
    memcpy(own->member, member, joint_end_count(joint) * sizeof *member);
    for (uint32_t half = 0; half < 2 && joint->kind == JOINT_GEAR; half++) {
        own->geared[half] = scene->joints.at[joint->geared[half]].kind;
        own->frames[half] = gear_frame(scene, joint, half, poses);
    }
    if (joint->kind != JOINT_GEAR) {
        own->frames[0] = joint_frame(scene, joint, poses);
    }
    RowSets sets;
    evaluate(own, NULL, 0, &sets);
    for (uint32_t i = 0; i < rigid_row_count(joint->kind); i++) {
        RowMeaning meaning = meaning_of(ROW_RIGID, &joint->force[FORCE_RIGID + i], i, 1, 0);
        if (joint->kind == JOINT_MOTOR) {
            meaning.role = ROW_MOTOR;
            meaning.joint.speed =
                -joint->correction * gap_of(own, &sets, &meaning) / scene->step.exact_dt;
            meaning.joint.strength = motor_row_strength(joint, i);
        } else if (solved_kind(joint) == JOINT_SLACK_PULLEY) {
            meaning = meaning_of(ROW_LIMIT, meaning.force, i, -1, 0);
        }
        add_row(cluster, &sets, meaning);
    }
    if (joint->kind == JOINT_GEAR) {
        return;
    }
    add_springs(cluster, joint, own, &sets);
    if (joint->has_motor) {
        add_motor(cluster, joint, &own->frames[0], &sets);
    }
    add_limits(cluster, joint, &own->frames[0], &sets);
}

void cluster_hold_motor(Cluster *cluster, uint32_t index, const Twist *velocities) {
    Constraint *row = &cluster->problem.rows.at[index];
    const double most = cluster->meanings.at[index].joint.strength * cluster->coasting_time;
    constraint_set(row, constraint_rate(row, velocities), -most, most);
    row->active = most * row->inverse_mass * cluster->coasting_time > most_joint_turn;
}

double cluster_bend_joints(Cluster *cluster, const Twist *velocities, double time) {
    double largest = 0;
    for (uint32_t index = 0; index < cluster->joints.count; index++) {
        const ClusterJoint *joint = &cluster->joints.at[index];
        RowSets sets;
        evaluate(joint, velocities, time, &sets);
        for (uint32_t i = joint->first_row; i < joint->first_row + joint->row_count; i++) {
            RowMeaning *meaning = &cluster->meanings.at[i];
            const Constraint *row = &cluster->problem.rows.at[i];
            const double gap = gap_of(joint, &sets, meaning);
            const double curvature = gap - meaning->gap - time * constraint_rate(row, velocities);
            if (meaning->role != ROW_MOTOR &&
                (meaning->role != ROW_LIMIT || row->impulse > 0 || gap < 0)) {
                largest = dmax(fabs(curvature - meaning->curvature), largest);
            }
            meaning->curvature = curvature;
        }
    }
    cluster->problem.work += 8 * cluster->joints.count;
    return largest;
}

void cluster_move_joints(Cluster *cluster, const Twist *velocities, double time) {
    for (uint32_t index = 0; index < cluster->joints.count; index++) {
        const ClusterJoint *joint = &cluster->joints.at[index];
        RowSets sets;
        evaluate(joint, velocities, time, &sets);
        for (uint32_t i = joint->first_row; i < joint->first_row + joint->row_count; i++) {
            set_ends(joint, &sets, &cluster->meanings.at[i], &cluster->problem.rows.at[i]);
        }
        problem_changed(&cluster->problem);
    }
}

// Of the rows' blows or of their impulses, along the Jacobians that they have after a time.
static Twist sum_reaction(const Cluster *cluster, const ClusterJoint *joint, const Twist *path,
                          double time) {
    const bool gear = joint->kind == JOINT_GEAR;
    Motion sum = MOTION_ZERO;
    RowSets sets;
    evaluate(joint, path, time, &sets);
    for (uint32_t i = joint->first_row; i < joint->first_row + joint->row_count; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        const uint32_t row = meaning->joint.row;
        sum =
            add_reaction(sum, row_in(&sets.of[gear], row),
                         gear ? joint_turns(joint->geared[1]) : row_is_angle(joint->kind, row),
                         (float)(meaning->joint.sign * (path ? meaning->impulse : meaning->blow)));
    }
    return twist_from(motion_lane(sum, 0));
}

JointImpulses cluster_joint_impulses(const Cluster *cluster, const ClusterJoint *joint,
                                     const Twist *path, double time) {
    bool struck = false;
    for (uint32_t i = joint->first_row; i < joint->first_row + joint->row_count; i++) {
        struck |= cluster->meanings.at[i].blow != 0;
    }
    const Twist none = {0};
    return (JointImpulses){struck ? sum_reaction(cluster, joint, NULL, 0) : none,
                           path ? sum_reaction(cluster, joint, path, time / 2) : none};
}
