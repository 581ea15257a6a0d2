#include "joints/frame.h"

#include <float.h>

// From A's basis to B's.
static DRot bearing(const Joint *joint, DRot a, DRot b) {
    return quat_mul(quat_inverse(quat_mul(a, joint->basis[SIDE_A])),
                    quat_mul(b, joint->basis[SIDE_B]));
}

static double twist_near(DRot r, double near) {
    const double twist = 2 * trig_atan2(r.x, r.w);
    return twist + 2 * TRIG_PI * floor((near - twist) / (2 * TRIG_PI) + 0.5);
}

// About what the bodies' turns add to a twist, if its axis has kept its direction.
static double rough_winding(const Joint *joint, const BodyPose poses[2]) {
    DVec axes[2];
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        axes[side] =
            quat_rotate(quat_mul(poses[side].rotation, joint->basis[side]), (DVec){1, 0, 0});
    }
    return dvec_dot(dvec_add(axes[SIDE_A], axes[SIDE_B]),
                    dvec_sub(poses[SIDE_B].turned, poses[SIDE_A].turned)) /
           dmax(1 + dvec_dot(axes[SIDE_A], axes[SIDE_B]), 2 * POLAR_UPRIGHT);
}

static bool have_turned_far(const BodyPose poses[2]) {
    return dvec_taxicab(poses[SIDE_A].turned) + dvec_taxicab(poses[SIDE_B].turned) > 1;
}

// A pose gives it but for whole turns.
static double twist_at(const Joint *joint, const BodyPose poses[2]) {
    const DRot r = bearing(joint, poses[SIDE_A].rotation, poses[SIDE_B].rotation);
    if (joint->has_limits && joint->upper - joint->lower < 2 * TRIG_PI &&
        r.w * r.w + r.x * r.x < POLAR_UPRIGHT) {
        return twist_near(r, (joint->lower + joint->upper) / 2 + joint->reference_angle);
    }
    const bool guessed = joint->winding == 0 && have_turned_far(poses);
    return twist_near(r, joint->twist + (guessed ? rough_winding(joint, poses) : joint->winding));
}

double joint_angle(const Joint *joint, const BodyPose poses[2]) {
    return twist_at(joint, poses) - joint->reference_angle;
}

float joint_winding(const Joint *joint, const BodyPose poses[2]) {
    if (!joint_turns(joint->kind) || (joint->winding == 0 && !have_turned_far(poses))) {
        return 0;
    }
    const float winding = (float)(twist_at(joint, poses) - joint->twist);
    return winding != 0 ? winding : FLT_MIN;
}

double joint_swing(const Joint *joint, const BodyPose poses[2]) {
    const DRot r = bearing(joint, poses[SIDE_A].rotation, poses[SIDE_B].rotation);
    return 2 * trig_atan2(sqrt(r.y * r.y + r.z * r.z), sqrt(r.w * r.w + r.x * r.x));
}

static Spin turn_of(const Scene *scene, uint32_t body) {
    return packed_angular(scene->shifts.at[body]);
}

// (r.w, r.x) moves by half of the bodies' turns at most, and its direction is half of the twist.
static void find_twist(const Scene *scene, Joint *joint, bool shifted) {
    BodyPose poses[2];
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        poses[side] = body_pose(&scene->bodies.at[joint->body[side]]);
        poses[side].turned = shifted ? dspin_from(turn_of(scene, joint->body[side])) : (DSpin){0};
    }
    const DRot r = bearing(joint, poses[SIDE_A].rotation, poses[SIDE_B].rotation);
    joint->twist = twist_at(joint, poses);
    joint->winding = 0;
    joint->leeway = (float)(0.9 * sqrt(r.w * r.w + r.x * r.x));
}

static void follow_twist(const Scene *scene, Joint *joint) {
    if (joint_turns(joint->kind)) {
        joint->leeway -= vec_taxicab(turn_of(scene, joint->body[SIDE_A])) +
                         vec_taxicab(turn_of(scene, joint->body[SIDE_B]));
        if (joint->leeway < 0 || joint->winding != 0) {
            find_twist(scene, joint, true);
        }
    }
}

void follow_twists(Scene *scene) {
    const Body *bodies = scene->bodies.at;
    // Where every joint is active, their list is far quicker to walk than the bodies' are.
    const bool all = scene->active_joints.count + scene->free_joints.count == scene->joints.count;
    for (uint32_t i = 0; all && i < scene->active_joints.count; i++) {
        follow_twist(scene, &scene->joints.at[scene->active_joints.at[i]]);
    }
    for (uint32_t i = 0; !all && i < scene->awake.count; i++) {
        const uint32_t body = scene->awake.at[i];
        if (!bodies[body].jointed) {
            continue;
        }
        FOR_EACH_JOINT (scene, body, index) {
            Joint *joint = &scene->joints.at[index];
            if (joint->body[SIDE_B] == body || !bodies[joint->body[SIDE_B]].awake) {
                follow_twist(scene, joint);
            }
        }
    }
}

void refresh_twists(Scene *scene, uint32_t body) {
    FOR_EACH_JOINT (scene, body, index) {
        if (joint_turns(scene->joints.at[index].kind)) {
            find_twist(scene, &scene->joints.at[index], false);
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

void frame_angles(const Scene *scene, const Joint *joint, const BodyPose poses[2],
                  JointFrame *frame) {
    const DRot a = quat_mul(poses[SIDE_A].rotation, joint->basis[SIDE_A]);
    const DRot b = quat_mul(poses[SIDE_B].rotation, joint->basis[SIDE_B]);
    const DRot r = quat_mul(quat_inverse(a), b);
    frame->start_cos = (float)r.w;
    frame->start_sin = (float)r.x;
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
    const CosSin rest = sprung ? trig_cos_sin(joint->target / 2) : (CosSin){1, 0};
    frame->rest_cos = (float)rest.c;
    frame->rest_sin = (float)rest.s;
    for (int i = 0; i < TURNS; i++) {
        frame->turn_mass[i] = frame->turn_mix[i] = 0;
    }
    if (sprung) {
        weigh_turns(scene, joint, frame);
    }
}
