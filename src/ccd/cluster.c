#include "ccd/cluster.h"

#include "joints/rows.h"

#include <string.h>

// A joint this near its limit, in metres or radians, is on it.
static const double on_limit = 5e-4;

// The give of a contact with a kinematic body, as a share of its inverse mass. It is too little to
// notice, and far more than any other row has. So a crushed body stays out of static shapes.
static const double kinematic_give = 1e-5;

void cluster_clear(Cluster *cluster) {
    system_set_effort(&cluster->system, 8, 1e-4);
    cluster->member_count = 1;
    cluster->joint_count = cluster->system.row_count = 0;
    cluster->members[FIXED_MEMBER] = (Member){.body = GROUND};
    cluster->system.inverse_mass[FIXED_MEMBER] = cluster->system.inverse_inertia[FIXED_MEMBER] = 0;
}

uint32_t cluster_find(const Cluster *cluster, uint32_t body) {
    for (uint32_t member = 0; member < cluster->member_count; member++) {
        if (cluster->members[member].body == body) {
            return member;
        }
    }
    return NONE;
}

uint32_t cluster_add_member(Cluster *cluster, const Scene *scene, uint32_t body, BodyPose pose) {
    const uint32_t member = cluster->member_count++;
    cluster->members[member] = (Member){body, pose, false};
    cluster->system.inverse_mass[member] = scene->bodies.at[body].inverse_mass;
    cluster->system.inverse_inertia[member] = scene->bodies.at[body].inverse_inertia;
    return member;
}

static SystemRow *add_row(Cluster *cluster, const RowMeaning *meaning) {
    const uint32_t index = cluster->system.row_count++;
    SystemRow *row = &cluster->system.rows[index];
    cluster->meanings[index] = *meaning;
    row->end_count = row->normal_rows = 0;
    row->inverse_mass = row->impulse = row->least_give = 0;
    row->active = false;
    return row;
}

static void add_end(Cluster *cluster, SystemRow *row, uint32_t member, Twist jacobian) {
    if (member != FIXED_MEMBER) {
        row_add_end(&cluster->system, row, member, jacobian);
    }
}

static SystemRow *add_point_row(Cluster *cluster, const RowMeaning *meaning,
                                const uint32_t member[2], DVec direction) {
    SystemRow *row = add_row(cluster, meaning);
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const DVec arm =
            dvec_sub(meaning->contact.point, cluster->members[member[side]].pose.center);
        const Twist jacobian = {direction.x, direction.y, dvec_cross(arm, direction)};
        add_end(cluster, row, member[side], twist_scale(side == SIDE_A ? -1 : 1, jacobian));
    }
    return row;
}

static bool is_kinematic(const Scene *scene, uint32_t piece) {
    return scene->bodies.at[scene->pieces.at[piece].body].type == PHYSIM_BODY_KINEMATIC;
}

void cluster_add_contact(Cluster *cluster, const Scene *scene, const uint32_t piece[2],
                         const uint32_t member[2], const Manifold *manifold, float touching_gap) {
    const Placement *a = &scene->placements.at[piece[SIDE_A]];
    const Placement *b = &scene->placements.at[piece[SIDE_B]];
    const DVec normal = dvec_from(manifold->normal);
    RowMeaning meaning = {
        .role = ROLE_CONTACT,
        .contact = {.restitution = mixed_restitution(a, b),
                    .deep = deep_overlap(&piece_hull(scene, piece[SIDE_A])->convex,
                                         &piece_hull(scene, piece[SIDE_B])->convex),
                    .piece = {piece[SIDE_A], piece[SIDE_B]}}};
    for (uint32_t i = manifold->count; i-- > 0;) { // the deeper last, for friction to share
        meaning.gap = manifold->points[i].separation;
        meaning.touching = meaning.gap <= touching_gap;
        meaning.contact.point =
            dvec_add_scaled(manifold_point(manifold, i), meaning.gap / 2, normal);
        SystemRow *row = add_point_row(cluster, &meaning, member, normal);
        row->least_give = is_kinematic(scene, piece[SIDE_A]) || is_kinematic(scene, piece[SIDE_B])
                              ? kinematic_give * row->inverse_mass
                              : 0;
    }
    if (mixed_friction(a, b) > 0) {
        meaning.role = ROLE_FRICTION;
        SystemRow *row = add_point_row(cluster, &meaning, member, dvec_left(normal));
        row->friction = mixed_friction(a, b);
        row->normal_rows = manifold->count;
    }
}

// A joint's rows after its ends have moved: one set, or a half each for a gear.
typedef struct RowSets {
    JointRows of[2];
} RowSets;

static const Row *row_in(const JointRows *rows, uint32_t index) {
    return index < MOST_RIGID_ROWS ? &rows->rigid[index] : &rows->free[index - MOST_RIGID_ROWS];
}

static void evaluate(const ClusterJoint *joint, const Twist *velocities, double time,
                     RowSets *sets) {
    for (uint32_t half = 0; half < (joint->kind == JOINT_GEAR ? 2U : 1U); half++) {
        Motion shifts[2];
        for (Side side = SIDE_A; side <= SIDE_B; side++) {
            const Twist shift = velocities
                                    ? twist_scale(time, velocities[joint->member[2 * half + side]])
                                    : (Twist){0};
            shifts[side] = (Motion){(float)shift.x, (float)shift.y, (float)shift.angle};
        }
        WideFrame frame;
        memcpy(&frame, &joint->frames[half], sizeof frame);
        if (joint->kind == JOINT_GEAR) {
            sets->of[half].rigid[0] =
                gear_half_row(joint->geared[half], &frame, shifts[0], shifts[1]);
        } else {
            joint_rows(joint->kind, &frame, shifts[0], shifts[1], &sets->of[half]);
        }
    }
}

static double error_of(const ClusterJoint *joint, const RowSets *sets, uint32_t row) {
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a gear fills both sets.
    return (double)row_in(&sets->of[0], row)->error +
           (joint->kind == JOINT_GEAR ? sets->of[1].rigid[0].error : 0);
}

// Its C is sign·(coordinate − origin).
static RowMeaning *add_joint_row(Cluster *cluster, const RowSets *sets, Role role, uint32_t index,
                                 double sign, double origin) {
    const ClusterJoint *joint = &cluster->joints[cluster->joint_count - 1];
    const double gap = sign * (error_of(joint, sets, index) - origin);
    SystemRow *row = add_row(
        cluster,
        &(RowMeaning){.role = role,
                      .touching = role != ROLE_LIMIT || gap <= on_limit,
                      .gap = gap,
                      .joint = {.index = cluster->joint_count - 1, .row = index, .sign = sign}});
    for (uint32_t end = 0; end < (joint->kind == JOINT_GEAR ? 4U : 2U); end++) {
        const Row *source = row_in(&sets->of[end / 2], index);
        const Motion part = end % 2 == SIDE_A ? source->a : source->b;
        add_end(cluster, row, joint->member[end],
                twist_scale(sign, (Twist){part.x, part.y, part.angle}));
    }
    return &cluster->meanings[cluster->system.row_count - 1];
}

static void add_motor(RowMeaning *meaning, double speed, double strength) {
    meaning->joint.speed = speed;
    meaning->joint.strength = strength;
}

static void add_free_rows(Cluster *cluster, const Scene *scene, const Joint *joint,
                          const RowSets *sets) {
    const JointFrame *frame = &cluster->joints[cluster->joint_count - 1].frames[0];
    const uint32_t coordinate = MOST_RIGID_ROWS;
    if (joint->has_spring && frame->spring_hz > 0) {
        add_joint_row(cluster, sets, ROLE_SPRING, coordinate, 1, frame->target);
    }
    if (joint->has_motor) {
        const double steering = frame->correction * frame->target / scene->exact_dt;
        add_motor(
            add_joint_row(cluster, sets, ROLE_MOTOR, coordinate + motor_row(joint->kind), 1, 0),
            joint->kind == JOINT_MOTOR ? steering : frame->motor_speed, frame->motor_max);
    }
    if (frame->lower > -NO_LIMIT) {
        add_joint_row(cluster, sets, ROLE_LIMIT, coordinate, 1, frame->lower);
    }
    if (frame->upper < NO_LIMIT) {
        add_joint_row(cluster, sets, ROLE_LIMIT, coordinate, -1, frame->upper);
    }
}

void cluster_add_joint(Cluster *cluster, const Scene *scene, const Joint *joint,
                       const uint32_t member[4], const BodyPose poses[4]) {
    ClusterJoint *own = &cluster->joints[cluster->joint_count++];
    own->index = (uint32_t)(joint - scene->joints.at);
    own->kind = joint->kind;
    memcpy(own->member, member, joint_end_count(joint) * sizeof *member);
    for (uint32_t half = 0; half < 2 && joint->kind == JOINT_GEAR; half++) {
        own->geared[half] = scene->joints.at[joint->geared[half]].kind;
        own->frames[half] = gear_frame(scene, joint, half, poses);
    }
    if (joint->kind != JOINT_GEAR) {
        own->frames[0] = joint_frame(joint, poses);
    }
    RowSets sets;
    evaluate(own, NULL, 0, &sets);
    for (uint32_t i = 0; i < rigid_row_count(joint->kind); i++) {
        const bool bounded = joint->kind == JOINT_MOTOR;
        RowMeaning *meaning =
            add_joint_row(cluster, &sets, bounded ? ROLE_MOTOR : ROLE_RIGID, i, 1, 0);
        if (bounded) {
            add_motor(meaning, -joint->correction * meaning->gap / scene->exact_dt,
                      joint->max_force);
        }
    }
    if (joint->kind != JOINT_GEAR) {
        add_free_rows(cluster, scene, joint, &sets);
    }
}

double cluster_curvatures(const Cluster *cluster, const Twist *velocities, double time,
                          double *curvatures) {
    double largest = 0;
    RowSets before;
    RowSets after;
    uint32_t evaluated = NONE;
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const RowMeaning *meaning = &cluster->meanings[i];
        curvatures[i] = 0;
        if (meaning->role != ROLE_RIGID && meaning->role != ROLE_LIMIT) {
            continue;
        }
        const ClusterJoint *joint = &cluster->joints[meaning->joint.index];
        if (evaluated != meaning->joint.index) {
            evaluated = meaning->joint.index;
            evaluate(joint, NULL, 0, &before);
            evaluate(joint, velocities, time, &after);
        }
        const double change = meaning->joint.sign * (error_of(joint, &after, meaning->joint.row) -
                                                     error_of(joint, &before, meaning->joint.row));
        curvatures[i] = change - time * system_rate(&cluster->system.rows[i], velocities);
        if (meaning->role == ROLE_RIGID || meaning->gap + dmin(change, 0) <= on_limit) {
            largest = dmax(largest, fabs(curvatures[i]));
        }
    }
    return largest;
}
