#include "world/breaks.h"

#include "joints/frame.h"
#include "world/joint.h"

// The solver keeps a gear's as it acts on body B of its second joint.
static PhysimReaction reaction_of(const Scene *scene, const Joint *joint) {
    const bool on_a = joint->kind == JOINT_GEAR &&
                      joint->body[SIDE_B] != scene->joints.at[joint->geared[1]].body[SIDE_B];
    const Twist mean = twist_scale(on_a ? -1 : 1, twist_from(joint->reaction));
    return (PhysimReaction){twist_linear(mean), twist_angular(mean)};
}

PhysimStatus physim_joint_reaction(const PhysimWorld *world, PhysimJointId joint,
                                   PhysimReaction *reaction) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    const uint32_t index = joint_index(scene, joint);
    if (index == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    const Joint *record = &scene->joints.at[index];
    const bool acts = joint_is_on(scene, record) && joint_owner(scene, record) != NONE;
    *reaction = acts || record->broken ? reaction_of(scene, record) : (PhysimReaction){0};
    return PHYSIM_OK;
}

bool physim_joint_is_broken(const PhysimWorld *world, PhysimJointId joint) {
    const uint32_t index = joint_index(&world->scene, joint);
    return index != NONE && world->scene.joints.at[index].broken;
}

static DVec anchor_on_b(const Scene *scene, const Joint *joint) {
    const Body *body = &scene->bodies.at[joint->body[SIDE_B]];
    const Joint *held = joint->kind == JOINT_GEAR ? &scene->joints.at[joint->geared[1]] : joint;
    const DVec arm = held->arm[held->body[SIDE_B] == joint->body[SIDE_B]];
    return dvec_add(body->center, dvec_rotate(body->rotation, arm));
}

static void break_if_overloaded(Scene *scene, uint32_t index) {
    Joint *joint = &scene->joints.at[index];
    const PhysimReaction reaction = reaction_of(scene, joint);
    const double force = dvec_length(reaction.force);
    const bool torn = joint->break_force > 0 && force > joint->break_force;
    if (!torn && !(joint->break_torque > 0 && dspin_size(reaction.torque) > joint->break_torque)) {
        return;
    }
    const uint32_t a = joint->body[SIDE_A];
    SCENE_PUSH(scene, scene->step.events,
               (PhysimEvent){.type = PHYSIM_EVENT_JOINT_BREAK,
                             .body_a = a == GROUND ? (PhysimBodyId){0} : body_id(scene, a),
                             .body_b = body_id(scene, joint->body[SIDE_B]),
                             .joint = joint_id(scene, index),
                             .point = anchor_on_b(scene, joint),
                             .normal = force > 0 ? dvec_unit(reaction.force) : (DVec){0},
                             .size = torn ? force : dspin_size(reaction.torque)});
    const PackedTwist last = joint->reaction;
    switch_joint(scene, joint, false);
    joint->reaction = last;
    joint->broken = scene->settings.just_broke = true;
}

void break_joints(Scene *scene) {
    follow_twists(scene);
    for (uint32_t i = 0; scene->settings.just_broke && i < scene->joints.count; i++) {
        if (scene->joints.at[i].broken) {
            scene->joints.at[i].reaction = PACKED_ZERO;
        }
    }
    scene->settings.just_broke = false;
    for (uint32_t i = 0; scene->settings.has_breakable && i < scene->active_joints.count; i++) {
        break_if_overloaded(scene, scene->active_joints.at[i]);
    }
}
