#include "joints/frame.h"

// From A's basis to B's.
static DRot bearing(const Joint *joint, DRot a, DRot b) {
    return quat_mul(quat_inverse(quat_mul(a, joint->basis[SIDE_A])),
                    quat_mul(b, joint->basis[SIDE_B]));
}

// Of the angles that differ from this one by whole periods, the nearest to another.
static double nearest_to(double angle, double period, double other) {
    return angle + period * floor((other - angle) / period + 0.5);
}

static double twist_near(DRot r, double near) {
    return nearest_to(2 * trig_atan2(r.x, r.w), 2 * TRIG_PI, near);
}

// Whether turns of this size can have changed a twist by half a turn. (r.w, r.x) moves by half of
// them at most, and would have to go a quarter of the way round zero.
static bool may_have_wound(DRot r, const DSpin turns[2]) {
    const double moved = (dvec_taxicab(turns[SIDE_A]) + dvec_taxicab(turns[SIDE_B])) / 2;
    return moved * moved >= r.w * r.w + r.x * r.x;
}

// The twist of bodies that have come to `to` from `from` by these turns. A quaternion tells angles
// apart up to two whole turns, and the turns tell the rest.
static double twist_after(const Joint *joint, const DRot from[2], const DRot to[2],
                          const DSpin turns[2]) {
    const DRot first = bearing(joint, from[SIDE_A], from[SIDE_B]);
    const DRot last = bearing(joint, to[SIDE_A], to[SIDE_B]);
    const DVec a = quat_rotate(quat_mul(to[SIDE_A], joint->basis[SIDE_A]), (DVec){1, 0, 0});
    const DVec b = quat_rotate(quat_mul(to[SIDE_B], joint->basis[SIDE_B]), (DVec){1, 0, 0});
    const double rough = dvec_dot(dvec_add(a, b), dvec_sub(turns[SIDE_B], turns[SIDE_A])) /
                         dmax(1 + dvec_dot(a, b), 0.5);
    const double change =
        2 * trig_atan2(first.w * last.x - first.x * last.w, first.w * last.w + first.x * last.x);
    return twist_near(last,
                      twist_near(first, joint->twist) + nearest_to(change, 4 * TRIG_PI, rough));
}

double joint_angle(const Scene *scene, const Joint *joint, const BodyPose poses[2]) {
    const DRot to[2] = {poses[SIDE_A].rotation, poses[SIDE_B].rotation};
    const DSpin turns[2] = {poses[SIDE_A].turned, poses[SIDE_B].turned};
    const DRot r = bearing(joint, to[SIDE_A], to[SIDE_B]);
    if (!may_have_wound(r, turns)) {
        return twist_near(r, joint->twist) - joint->reference_angle;
    }
    const DRot from[2] = {scene->bodies.at[joint->body[SIDE_A]].rotation,
                          scene->bodies.at[joint->body[SIDE_B]].rotation};
    return twist_after(joint, from, to, turns) - joint->reference_angle;
}

double joint_swing(const Joint *joint, const BodyPose poses[2]) {
    const DRot r = bearing(joint, poses[SIDE_A].rotation, poses[SIDE_B].rotation);
    return 2 * trig_atan2(sqrt(r.y * r.y + r.z * r.z), sqrt(r.w * r.w + r.x * r.x));
}

static void follow_twist(const Scene *scene, Joint *joint) {
    DRot to[2];
    DSpin turns[2];
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        to[side] = scene->bodies.at[joint->body[side]].rotation;
        turns[side] = dspin_from(packed_angular(scene->shifts.at[joint->body[side]]));
    }
    const DRot r = bearing(joint, to[SIDE_A], to[SIDE_B]);
    if (!may_have_wound(r, turns)) {
        joint->twist = twist_near(r, joint->twist);
        return;
    }
    const DRot from[2] = {quat_turned(to[SIDE_A], dvec_neg(turns[SIDE_A])),
                          quat_turned(to[SIDE_B], dvec_neg(turns[SIDE_B]))};
    joint->twist = twist_after(joint, from, to, turns);
}

void follow_twists(Scene *scene) {
    for (uint32_t i = 0; i < scene->awake.count && scene->joints.count > 0; i++) {
        const uint32_t body = scene->awake.at[i];
        if (!scene->bodies.at[body].jointed) {
            continue;
        }
        FOR_EACH_JOINT (scene, body, index) {
            Joint *joint = &scene->joints.at[index];
            if (joint_turns(joint->kind) &&
                (joint->body[SIDE_B] == body || !scene->bodies.at[joint->body[SIDE_B]].awake)) {
                follow_twist(scene, joint);
            }
        }
    }
}

static PhysimMat3 inverse_inertia_in(const Body *body, DRot basis) {
    return mat3_rotated(quat_inverse(quat_mul(body->rotation, basis)),
                        mat3_from_tensor(body->inverse_inertia));
}

// Factors the inverse inertia that the joint has at rest: see rows_of_turn(). What is left about x
// is a hinge's. An axis that nothing can turn about has no mass, and so no spring.
static void weigh_turns(const Scene *scene, const Joint *joint, JointFrame *frame) {
    const DRot untwist = quat_from_turn((DVec){-joint->target, 0, 0});
    const PhysimMat3 k =
        mat3_add(inverse_inertia_in(&scene->bodies.at[joint->body[SIDE_A]], joint->basis[SIDE_A]),
                 inverse_inertia_in(&scene->bodies.at[joint->body[SIDE_B]],
                                    quat_mul(joint->basis[SIDE_B], untwist)));
    const double least = 4e-7 * (k.x.x + k.y.y + k.z.z);
    const double mass_z = k.z.z > least ? 1 / k.z.z : 0;
    const double yz = k.y.z * mass_z;
    const double xz = k.x.z * mass_z;
    const double pivot_y = k.y.y - yz * k.y.z;
    const double mass_y = pivot_y > least ? 1 / pivot_y : 0;
    const double xy = (k.x.y - xz * k.y.z) * mass_y;
    const double pivot_x = k.x.x - xz * k.x.z - xy * xy * pivot_y;
    frame->turn_mass[0] = (float)mass_z;
    frame->turn_mass[1] = (float)mass_y;
    frame->turn_mass[2] = (float)(pivot_x > least ? 1 / pivot_x : 0);
    frame->turn_mix[0] = (float)-yz;
    frame->turn_mix[1] = (float)-xy;
    frame->turn_mix[2] = (float)(xy * yz - xz);
}

void frame_angles(const Scene *scene, const Joint *joint, const BodyPose poses[2], double origin,
                  JointFrame *frame) {
    const DRot a = quat_mul(poses[SIDE_A].rotation, joint->basis[SIDE_A]);
    DRot b = quat_mul(poses[SIDE_B].rotation, joint->basis[SIDE_B]);
    if (joint_turns(joint->kind)) {
        const DRot r = quat_mul(quat_inverse(a), b);
        const double size = sqrt(r.w * r.w + r.x * r.x);
        b = size > 0 ? quat_mul(b, (DRot){-r.x / size, 0, 0, r.w / size}) : b;
    }
    frame->basis_a = rot_from(a);
    frame->basis_b = rot_from(b);
    frame->across = joint_slides(joint->kind)
                        ? vec_rotate(rot_from(poses[SIDE_A].rotation),
                                     vec_from(vec3_across(dvec_from(joint->axis))))
                        : (Vec){0};
    frame->lower[1] = -NO_LIMIT;
    frame->upper[1] = joint->has_cone ? (float)joint->cone : NO_LIMIT;
    const bool sprung =
        joint->has_spring && (joint_turns(joint->kind) || springs_all_round(joint->kind));
    const CosSin rest = sprung ? trig_cos_sin((joint->target - origin) / 2) : (CosSin){1, 0};
    frame->rest_cos = (float)rest.c;
    frame->rest_sin = (float)rest.s;
    frame->unused[0] = frame->unused[1] = 0;
    for (int i = 0; i < TURNS; i++) {
        frame->turn_mass[i] = frame->turn_mix[i] = 0;
    }
    if (sprung) {
        weigh_turns(scene, joint, frame);
    }
}
