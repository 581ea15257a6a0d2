// Reading bodies, shapes and joints back as definitions.
#include "world/world.h"

#include <string.h>

// Copies all that the user's struct has room for, and leaves it its `size`.
static PhysimStatus write_sized(void *given, const void *whole, size_t whole_size) {
    uint32_t size = 0;
    if (given) {
        memcpy(&size, given, sizeof size);
    }
    if (size < whole_size) { // no release before these calls had a smaller one
        return PHYSIM_INVALID;
    }
    memcpy(given, whole, whole_size);
    memcpy(given, &size, sizeof size);
    return PHYSIM_OK;
}

PhysimStatus physim_body_describe(const PhysimWorld *world, PhysimBodyId body, PhysimBodyDef *def) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    const uint32_t index = body_index(scene, body);
    if (index == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    const Body *record = &scene->bodies.at[index];
    const BodyProfile *profile = &scene->profiles.at[index];
    PhysimBodyDef own = physim_body_def();
    own.type = record->type;
    own.state = body_state(scene, index);
    own.linear_damping = profile->linear_damping;
    own.angular_damping = profile->angular_damping;
    own.gravity_scale = record->gravity_scale;
    own.fixed_rotation = profile->fixed_rotation;
    own.bullet = record->bullet;
    own.welding = record->welding;
    own.awake = record->awake;
    own.can_sleep = record->can_sleep;
    own.enabled = record->enabled;
    own.has_mass = profile->has_mass;
    own.has_inertia = profile->has_inertia;
    own.has_center = profile->has_center;
    own.mass = profile->given;
    return write_sized(def, &own, sizeof own);
}

static void describe_geometry(const PhysimPiece *piece, PhysimShapeDef *def) {
    const DVec *corner = piece->vertices;
    if (def->type == PHYSIM_SHAPE_CIRCLE) {
        def->center = corner[0];
    } else if (def->type == PHYSIM_SHAPE_CAPSULE || def->type == PHYSIM_SHAPE_SEGMENT) {
        def->a = corner[0];
        def->b = corner[piece->count - 1];
    } else if (def->type == PHYSIM_SHAPE_BOX) {
        const DVec width = dvec_sub(corner[1], corner[0]);
        def->center = dvec_lerp(corner[0], corner[2], 0.5);
        def->extent = (DVec){dvec_length(width), dvec_distance(corner[1], corner[2])};
        def->angle = trig_atan2(width.y, width.x);
    }
}

PhysimStatus physim_shape_describe(const PhysimWorld *world, PhysimShapeId shape,
                                   PhysimShapeDef *def) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    if (shape_index(scene, shape) == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    const Shape *record = &scene->shapes.at[shape.index];
    PhysimShapeDef own = physim_shape_def(record->type);
    own.radius = record->radius;
    own.loop = record->loop;
    own.density = record->density;
    own.friction = record->friction;
    own.restitution = record->restitution;
    own.one_way = record->one_way;
    own.surface_speed = record->surface_speed;
    own.rolling_resistance = record->rolling_resistance;
    if (record->first_piece != NONE) {
        const PhysimPiece piece = public_piece(scene, record->first_piece);
        describe_geometry(&piece, &own);
        own.filter = scene->pieces.at[record->first_piece].filter;
        own.sensor = piece_has(scene, record->first_piece, PIECE_SENSOR);
        own.one_sided = piece_has(scene, record->first_piece, PIECE_ONE_SIDED);
    }
    return write_sized(def, &own, sizeof own);
}

static PhysimJointType type_of(JointKind kind) {
    static const PhysimJointType types[JOINT_KINDS] = {
        [JOINT_REVOLUTE] = PHYSIM_JOINT_REVOLUTE, [JOINT_PRISMATIC] = PHYSIM_JOINT_PRISMATIC,
        [JOINT_WHEEL] = PHYSIM_JOINT_WHEEL,       [JOINT_ROD] = PHYSIM_JOINT_DISTANCE,
        [JOINT_ROPE] = PHYSIM_JOINT_DISTANCE,     [JOINT_WELD] = PHYSIM_JOINT_WELD,
        [JOINT_SOFT_WELD] = PHYSIM_JOINT_WELD,    [JOINT_MOTOR] = PHYSIM_JOINT_MOTOR,
        [JOINT_PULLEY] = PHYSIM_JOINT_PULLEY,     [JOINT_GEAR] = PHYSIM_JOINT_GEAR};
    return types[kind];
}

static void describe_ends(const Scene *scene, const Joint *joint, PhysimJointDef *def) {
    if (joint->kind == JOINT_GEAR) {
        def->joint_a = joint_id(scene, joint->geared[SIDE_A]);
        def->joint_b = joint_id(scene, joint->geared[SIDE_B]);
        return;
    }
    if (joint->body[SIDE_A] != GROUND) {
        def->a = body_id(scene, joint->body[SIDE_A]);
    }
    def->b = body_id(scene, joint->body[SIDE_B]);
    def->anchor_a = joint->anchor[SIDE_A];
    def->anchor_b = joint->anchor[SIDE_B];
}

// Motor joints and pulleys use these fields of a Joint for their own ends: see joint_from().
static void describe_parts(const Joint *joint, PhysimJointDef *def) {
    def->axis = dvec_from(joint->axis);
    def->reference_angle = joint->reference_angle;
    def->length = joint->length;
    def->has_limits = joint->has_limits;
    def->lower = joint->lower;
    def->upper = joint->upper;
    def->has_spring = joint->has_spring;
    def->spring_hz = joint->spring_hz;
    def->spring_damping = joint->spring_damping;
    def->spring_target = joint->target;
    def->has_motor = joint->has_motor;
    def->motor_speed = joint->motor_speed;
    def->motor_max = joint->motor_max;
}

PhysimStatus physim_joint_describe(const PhysimWorld *world, PhysimJointId joint,
                                   PhysimJointDef *def) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    if (joint_index(scene, joint) == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    const Joint *record = &scene->joints.at[joint.index];
    PhysimJointDef own = physim_joint_def(type_of(record->kind));
    describe_ends(scene, record, &own);
    own.collide = record->collide;
    own.break_force = record->break_force;
    own.break_torque = record->break_torque;
    if (record->kind == JOINT_MOTOR) {
        own.linear_offset = record->correction > 0 ? record->anchor[SIDE_A] : own.linear_offset;
        own.angular_offset = record->reference_angle;
        own.max_force = record->max_force;
        own.max_torque = record->motor_max;
        own.correction = record->correction;
    } else if (record->kind == JOINT_PULLEY || record->kind == JOINT_GEAR) {
        own.ground_a = record->ground[SIDE_A];
        own.ground_b = record->ground[SIDE_B];
        own.ratio = record->ratio;
        own.slack = record->slack;
    } else {
        describe_parts(record, &own);
    }
    return write_sized(def, &own, sizeof own);
}

bool physim_joint_is_enabled(const PhysimWorld *world, PhysimJointId joint) {
    const uint32_t index = joint_index(&world->scene, joint);
    return index != NONE && world->scene.joints.at[index].enabled;
}

PhysimVec2 physim_world_gravity(const PhysimWorld *world) {
    return world->scene.settings.gravity;
}
