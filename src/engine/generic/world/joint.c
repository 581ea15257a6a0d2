// Making and destroying joints.
#include "world/joint.h"

#include "joints/frame.h"
#include "scene/sleep.h"
#include "world/joint_forms.h"

uint32_t joint_index(const Scene *scene, PhysimJointId id) {
    const bool known = id.index < scene->joints.count && scene->joints.at[id.index].alive &&
                       scene->joints.at[id.index].generation == id.generation;
    return known ? id.index : NONE;
}

static JointKind kind_of(const PhysimJointDef *def) {
    static const JointKind kinds[] = {
        [PHYSIM_JOINT_REVOLUTE] = JOINT_REVOLUTE,  [PHYSIM_JOINT_PRISMATIC] = JOINT_PRISMATIC,
        [PHYSIM_JOINT_WHEEL] = JOINT_WHEEL,        [PHYSIM_JOINT_DISTANCE] = JOINT_ROD,
        [PHYSIM_JOINT_WELD] = JOINT_WELD,          [PHYSIM_JOINT_MOTOR] = JOINT_MOTOR,
        [PHYSIM_JOINT_PULLEY] = JOINT_PULLEY,      [PHYSIM_JOINT_GEAR] = JOINT_GEAR,
        [PHYSIM_JOINT_SPHERICAL] = JOINT_SPHERICAL};
    if (def->type == PHYSIM_JOINT_DISTANCE && (def->has_limits || def->has_spring)) {
        return JOINT_ROPE;
    }
    return def->type == PHYSIM_JOINT_WELD && def->has_spring ? JOINT_SOFT_WELD : kinds[def->type];
}

static bool has_usable_numbers(const PhysimJointDef *def) {
    const DVec vectors[] = {def->anchor_a, def->anchor_b, def->axis,
                            def->ground_a, def->ground_b, def->linear_offset};
    const double numbers[] = {def->ratio, def->reference_angle, def->motor_speed,
                              def->spring_target};
    const double sizes[] = {def->length,     def->spring_hz,   def->spring_damping,
                            def->correction, def->break_force, def->break_torque};
    bool usable = def->motor_max >= 0 && def->max_force >= 0 && def->max_torque >= 0 &&
                  def->correction <= 1 && attitude_is_usable(def->angular_offset);
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        usable = usable && dvec_is_usable(vectors[i]) &&
                 is_usable(numbers[i % COUNT_OF(numbers)]) &&
                 is_usable_size(sizes[i % COUNT_OF(sizes)]);
    }
    return usable;
}

static const char *joint_problem(const PhysimJointDef *def) {
    if ((uint32_t)def->type > PHYSIM_JOINT_SPHERICAL) {
        return "unknown joint type";
    }
    if (!has_usable_numbers(def)) {
        return "a number of the joint is not finite, or is out of range";
    }
    const char *problem = joint_form_problem(def);
    if (problem) {
        return problem;
    }
    const JointKind kind = kind_of(def);
    if ((def->has_limits && !takes_limits(kind)) || (def->has_motor && !takes_motor(kind)) ||
        (def->has_spring && !takes_limits(kind) && kind != JOINT_SOFT_WELD)) {
        return "that type of joint does not take those limits, that spring or that motor";
    }
    if (def->slack && kind != JOINT_PULLEY) {
        return "only a pulley can be slack";
    }
    if (def->has_limits && !(def->lower <= def->upper)) {
        return "the lower limit is above the upper";
    }
    if (joint_slides(kind) && !(dvec_length(def->axis) > 0)) {
        return "the axis has no length";
    }
    return kind == JOINT_PULLEY && !(def->ratio > 0) ? "a pulley's ratio must be above zero" : NULL;
}

static Joint joint_from(const PhysimJointDef *def) {
    Joint joint = {.kind = kind_of(def),
                   .has_limits = def->has_limits || def->type == PHYSIM_JOINT_PULLEY,
                   .has_spring = def->has_spring,
                   .has_motor = def->has_motor,
                   .enabled = true,
                   .reference_angle = def->reference_angle,
                   .lower = def->lower,
                   .upper = def->upper,
                   .motor_speed = (float)def->motor_speed,
                   .motor_max = bounded_strength(def->motor_max),
                   .axis = vec_from(dvec_unit(def->axis)),
                   .ratio = (float)def->ratio,
                   .max_force = bounded_strength(def->max_force),
                   .target = def->spring_target,
                   .length = def->length,
                   .spring_hz = (float)def->spring_hz,
                   .spring_damping = (float)def->spring_damping,
                   .correction = (float)def->correction,
                   .anchor = {def->anchor_a, def->anchor_b},
                   .ground = {def->ground_a, def->ground_b},
                   .alive = true,
                   .collide = def->collide,
                   .slack = def->slack,
                   .break_force = def->break_force,
                   .break_torque = def->break_torque};
    // A motor joint is a bounded pin and a motor that steers the angle. As a friction joint, it
    // acts at its anchors.
    if (joint.kind == JOINT_MOTOR && def->correction > 0) {
        joint.anchor[SIDE_A] = def->linear_offset;
        joint.anchor[SIDE_B] = (DVec){0};
    }
    if (joint.kind == JOINT_MOTOR) {
        aim_joint(&joint, def->angular_offset);
        joint.has_motor = true;
        joint.motor_max = bounded_strength(def->max_torque);
        joint.motor_speed = 0;
        joint.target = 0;
    }
    return joint;
}

static PhysimStatus find_gear_bodies(PhysimWorld *world, const PhysimJointDef *def, Joint *gear) {
    const Scene *scene = &world->scene;
    const PhysimJointId ids[2] = {def->joint_a, def->joint_b};
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        gear->geared[side] = joint_index(scene, ids[side]);
        if (gear->geared[side] == NONE) {
            return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_JOINT);
        }
        const Joint *joint = &scene->joints.at[gear->geared[side]];
        if (joint->kind != JOINT_REVOLUTE && joint->kind != JOINT_PRISMATIC) {
            return refuse(world, PHYSIM_INVALID, "a gear links revolute and prismatic joints only");
        }
        gear->body[side] = gear_body(scene, joint);
    }
    return gear->geared[SIDE_A] == gear->geared[SIDE_B]
               ? refuse(world, PHYSIM_INVALID, "a gear cannot link a joint to itself")
               : PHYSIM_OK;
}

static PhysimStatus find_bodies(PhysimWorld *world, const PhysimJointDef *def, Joint *joint) {
    if (joint->kind == JOINT_GEAR) {
        return find_gear_bodies(world, def, joint);
    }
    joint->body[SIDE_A] = def->a.generation == 0 ? GROUND : body_index(&world->scene, def->a);
    joint->body[SIDE_B] = body_index(&world->scene, def->b);
    if (joint->body[SIDE_A] == NONE || joint->body[SIDE_B] == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_BODY);
    }
    return joint->body[SIDE_A] == joint->body[SIDE_B]
               ? refuse(world, PHYSIM_INVALID, "a joint cannot link a body to itself")
               : PHYSIM_OK;
}

// A gear may have the same body on both sides, and is then in its list once.
static uint32_t listed_sides(const Joint *joint) {
    return joint->body[SIDE_A] == joint->body[SIDE_B] ? 1 : 2;
}

// Where a joint stands, or would stand, in a body's list. That is by falling index, so that it is
// the same after a snapshot, and a destroyed body frees the same slots in the same order.
static uint32_t *link_at(Scene *scene, uint32_t body, uint32_t index) {
    uint32_t *link = &scene->profiles.at[body].first_joint;
    while (*link != NONE && *link > index) {
        link = &scene->joints.at[*link].next[scene->joints.at[*link].body[SIDE_A] != body];
    }
    return link;
}

void link_joint(Scene *scene, uint32_t index) {
    Joint *joint = &scene->joints.at[index];
    for (uint32_t side = 0; side < listed_sides(joint); side++) {
        BodyProfile *profile = &scene->profiles.at[joint->body[side]];
        joint->arm[side] = dvec_sub(joint->anchor[side], profile->mass.center);
        uint32_t *link = link_at(scene, joint->body[side], index);
        joint->next[side] = *link;
        *link = index;
        profile->joint_count++;
        scene->bodies.at[joint->body[side]].jointed = true;
    }
}

void stir_bodies(Scene *scene, const Joint *joint) {
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        wake_body(scene, joint->body[side]);
        scene->bodies.at[joint->body[side]].rest_time = 0;
    }
}

// For a joint that has come or gone, and with it perhaps its bodies' leave to collide.
static void note_joint_changed(Scene *scene, const Joint *joint) {
    const uint32_t owner = joint_owner(scene, joint);
    scene->settings.awake_stale = true;
    if (scene->settings.stepped && !joint->collide && owner != NONE) {
        SCENE_PUSH(scene, scene->purged, owner);
    }
    // Before the first step, a joint between sleepers leaves them asleep.
    if (scene->settings.stepped || scene->bodies.at[joint->body[SIDE_A]].awake ||
        scene->bodies.at[joint->body[SIDE_B]].awake) {
        stir_bodies(scene, joint);
    }
}

void switch_joint(Scene *scene, Joint *joint, bool enabled) {
    joint->enabled = enabled;
    joint->reaction = PACKED_ZERO;
    for (int i = 0; i < JOINT_FORCES; i++) {
        joint->force[i] = 0;
    }
    note_joint_changed(scene, joint);
}

PhysimStatus physim_joint_create(PhysimWorld *world, const PhysimJointDef *def,
                                 PhysimJointId *joint) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    PhysimJointDef own = physim_joint_def(PHYSIM_JOINT_REVOLUTE);
    const char *problem = read_sized(&own, sizeof own, def) ? joint_problem(&own) : UNREADABLE_DEF;
    if (problem) {
        return refuse(world, PHYSIM_INVALID, problem);
    }
    Joint record = joint_from(&own);
    const PhysimStatus status = find_bodies(world, &own, &record);
    const uint32_t index = NEXT_SLOT(scene, scene->joints, scene->free_joints);
    if (status != PHYSIM_OK || scene->work.failure == PHYSIM_NO_MEMORY) {
        return status != PHYSIM_OK ? status : world_outcome(world);
    }
    if (index >= PHYSIM_MAX_JOINTS) {
        return refuse(world, PHYSIM_TOO_LARGE, "too many joints");
    }
    const bool unused = TAKE_SLOT(scene->joints, scene->free_joints);
    record.generation = unused ? 1 : scene->joints.at[index].generation + 1;
    Joint *made = &scene->joints.at[index];
    *made = record;
    orient_joint(scene, &own, made);
    link_joint(scene, index);
    if (made->kind == JOINT_PULLEY || made->kind == JOINT_GEAR) {
        made->length = joint_position_now(scene, made);
    }
    scene->settings.has_breakable |= joint_is_breakable(made);
    note_joint_changed(scene, made);
    if (joint) {
        *joint = joint_id(scene, index);
    }
    return world_outcome(world);
}

void unlink_joint(Scene *scene, uint32_t index) {
    const Joint *joint = &scene->joints.at[index];
    for (uint32_t side = 0; side < listed_sides(joint); side++) {
        const uint32_t body = joint->body[side];
        *link_at(scene, body, index) = joint->next[side];
        scene->bodies.at[body].jointed = --scene->profiles.at[body].joint_count > 0;
    }
}

static void remove_joint(Scene *scene, uint32_t index) {
    Joint *joint = &scene->joints.at[index];
    note_joint_changed(scene, joint);
    unlink_joint(scene, index);
    joint->alive = false;
    SCENE_PUSH(scene, scene->free_joints, index);
}

// The lowest, so that the order of a body's list of joints affects nothing.
static uint32_t first_gear_on(const Scene *scene, uint32_t index) {
    uint32_t first = NONE;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const uint32_t body = scene->joints.at[index].body[side];
        FOR_EACH_JOINT (scene, body, other) {
            const Joint *gear = &scene->joints.at[other];
            if (gear->kind == JOINT_GEAR && other < first &&
                (gear->geared[SIDE_A] == index || gear->geared[SIDE_B] == index)) {
                first = other;
            }
        }
    }
    return first;
}

void destroy_joint(Scene *scene, uint32_t joint) {
    for (uint32_t gear = first_gear_on(scene, joint); gear != NONE;
         gear = first_gear_on(scene, joint)) {
        remove_joint(scene, gear);
    }
    remove_joint(scene, joint);
}

PhysimStatus physim_joint_destroy(PhysimWorld *world, PhysimJointId joint) {
    STANDARD_FLOAT_MODE;
    const uint32_t index = joint_index(&world->scene, joint);
    if (index == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_JOINT);
    }
    if (world->scene.work.failure != PHYSIM_NO_MEMORY) {
        destroy_joint(&world->scene, index);
    }
    return world_outcome(world);
}

PhysimStatus physim_joint_coordinate(const PhysimWorld *world, PhysimJointId joint,
                                     double *coordinate) {
    STANDARD_FLOAT_MODE;
    const uint32_t index = joint_index(&world->scene, joint);
    if (index == NONE || !takes_limits(world->scene.joints.at[index].kind)) {
        return index == NONE ? PHYSIM_UNKNOWN_ID : PHYSIM_INVALID;
    }
    *coordinate = joint_position_now(&world->scene, &world->scene.joints.at[index]);
    return PHYSIM_OK;
}
