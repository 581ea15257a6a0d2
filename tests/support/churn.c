#include "support/churn.h"

#include "engine/common/float_mode.h"
#include "support/churn_forms.h"

enum {
    OPENING_CHANGES = 60, // before the first step, to fill the room
    JAM_SOLVES = 100000,  // in a step, which random joints that fight each other can cost `guarded`
};

PhysimMethod churn_method(uint32_t index) {
    static const PhysimPreset variants[] = {PHYSIM_PRESET_PREDICTIVE, PHYSIM_PRESET_SPECULATIVE,
                                            PHYSIM_PRESET_TOI, PHYSIM_PRESET_CLAMP};
    const uint32_t combinations = CHURN_METHODS - COUNT_OF(variants);
    PhysimMethod method = physim_method(index < combinations ? PHYSIM_PRESET_GUARDED
                                                             : variants[index - combinations]);
    if (index < combinations) {
        method.solver = (PhysimSolver)(index % 3);
        method.limits = (PhysimLimits)(index / 3 % 2);
        method.ccd = (PhysimCcd)(index / 6);
    } else {
        method.ccd_substeps = 4;
    }
    method.sleep_speed = 0.5; // so that much sleeps and wakes in a short run
    method.sleep_time = 0.05;
    return method;
}

static bool one_in(Churn *churn, uint32_t count) {
    return random_below(&churn->random, count) == 0;
}

// On a grid, so that it is the same in any rounding mode.
static double any_number(Churn *churn, int most) {
    return ((int)random_below(&churn->random, 128 * (uint32_t)most) - 64 * most) / 64.0;
}

static DVec any_point(Churn *churn, int most) {
    const double x = any_number(churn, most);
    const DVec point = planar(x, any_number(churn, most));
    return DIMENSIONS == 3 ? with_depth(point, any_number(churn, most) / 4) : point;
}

#define ANY(churn, list) (&(churn)->list[random_below(&(churn)->random, COUNT_OF((churn)->list))])

static PhysimShapeDef any_shape(Churn *churn) {
    PhysimShapeDef def =
        physim_shape_def((PhysimShapeType)random_below(&churn->random, SHAPE_TYPES));
    def.radius = def.type == BALL || def.type == CAPSULE ? 0.25 : 0;
    def.center = one_in(churn, 3) ? any_point(churn, 1) : (DVec){0};
    def.extent = def.b = with_depth(planar(0.75, 0.25), 0.5);
    give_outline(&def);
    def.one_sided = one_in(churn, 2);
    def.sensor = one_in(churn, 8);
    def.restitution = one_in(churn, 4) ? 0.5 : 0;
    def.filter.group = one_in(churn, 4) ? -1 : 0;
    def.one_way.y = one_in(churn, 6);
    def.surface_speed = some_spin(one_in(churn, 6));
    def.rolling_resistance = one_in(churn, 6) ? 0.125 : 0;
    return def;
}

static PhysimStatus add_shape(Churn *churn, PhysimWorld *world, PhysimBodyId body) {
    const PhysimShapeDef def = any_shape(churn);
    return physim_shape_create(world, body, &def, ANY(churn, shapes));
}

static PhysimStatus add_room(PhysimWorld *world) {
    PhysimBodyDef def = physim_body_def();
    def.type = PHYSIM_BODY_STATIC;
    const PhysimShapeDef walls = room_walls();
    PhysimBodyId room;
    const PhysimStatus status = physim_body_create(world, &def, &room);
    return status == PHYSIM_OK ? physim_shape_create(world, room, &walls, NULL) : status;
}

static PhysimStatus replace_body(Churn *churn, PhysimWorld *world, PhysimBodyId *body) {
    PhysimBodyDef def = physim_body_def();
    def.type =
        one_in(churn, 4) ? (PhysimBodyType)random_below(&churn->random, 2) : PHYSIM_BODY_DYNAMIC;
    def.state.position = any_point(churn, 3);
    ATTITUDE_OF(def.state) = some_attitude(any_number(churn, 3));
    def.state.velocity = any_point(churn, one_in(churn, 2) ? 0 : 2);
    def.bullet = one_in(churn, 3);
    def.welding = one_in(churn, 3);
    def.fixed_rotation = one_in(churn, 8);
    def.awake = !one_in(churn, 3);
    def.enabled = !one_in(churn, 12);
    physim_body_destroy(world, *body);
    const PhysimStatus status = physim_body_create(world, &def, body);
    return status == PHYSIM_OK ? add_shape(churn, world, *body) : status;
}

// Pins b's origin where it is. The arithmetic must not depend on the caller's rounding.
static void pin_in_place(const PhysimWorld *world, PhysimJointDef *def) {
    STANDARD_FLOAT_MODE;
    PhysimBodyState a = physim_body_def().state;
    PhysimBodyState b = a;
    physim_body_state(world, def->a, &a);
    physim_body_state(world, def->b, &b);
    def->anchor_a = def->linear_offset = physim_point_to_local(&a, b.position);
    match_angles(def, &a, &b);
}

static PhysimStatus replace_joint(Churn *churn, PhysimWorld *world, PhysimBodyId body) {
    PhysimJointDef def = physim_joint_def(
        (PhysimJointType)(random_below(&churn->random, JOINT_TYPES + 2) % JOINT_TYPES));
    def.a = one_in(churn, 3) ? (PhysimBodyId){0} : *ANY(churn, bodies);
    def.b = body;
    pin_in_place(world, &def);
    def.anchor_b.y = def.type == PHYSIM_JOINT_DISTANCE;
    def.length = def.spring_hz = def.motor_max = def.upper = 1;
    def.ground_a = def.ground_b = planar(0, 9);
    def.joint_a = *ANY(churn, joints);
    def.joint_b = *ANY(churn, joints);
    def.collide = one_in(churn, 2);
    def.has_limits = def.type <= PHYSIM_JOINT_DISTANCE && one_in(churn, 2);
    def.has_spring = def.type <= PHYSIM_JOINT_WELD && one_in(churn, 3);
    def.has_motor = def.type <= PHYSIM_JOINT_WHEEL && one_in(churn, 3);
    def.slack = def.type == PHYSIM_JOINT_PULLEY && one_in(churn, 2);
    def.break_force = one_in(churn, 3) ? 8 : 0;
    PhysimJointId *joint = ANY(churn, joints);
    physim_joint_destroy(world, *joint);
    return physim_joint_create(world, &def, joint);
}

static PhysimStatus change_settings(Churn *churn, PhysimWorld *world, PhysimBodyId body) {
    const DVec point = any_point(churn, 1);
    const double size = 1 + point.x;
    const DTensor inertia = some_inertia(size);
    const bool mostly = !one_in(churn, 3);
    switch (random_below(&churn->random, 8)) {
    case 0:
        return physim_body_set_mass(world, body, mostly ? &size : NULL,
                                    point.y > 0.5 ? &inertia : NULL, point.y < 0 ? &point : NULL);
    case 1:
        return physim_body_set_damping(world, body, size, mostly);
    case 2:
        return physim_body_set_gravity_scale(world, body, point.x + mostly);
    case 3:
        return physim_body_set_flag(world, body, PHYSIM_BODY_FIXED_ROTATION, !mostly);
    case 4:
        return physim_body_set_flag(world, body, PHYSIM_BODY_CAN_SLEEP, mostly);
    default:
        return physim_body_set_type(world, body,
                                    mostly ? PHYSIM_BODY_DYNAMIC : (PhysimBodyType)(point.x > 0));
    }
}

// Acts on what it finds, so that a wrong answer changes the run.
static PhysimStatus query_and_push(Churn *churn, PhysimWorld *world, PhysimBodyId body) {
    const PhysimShapeDef shape = any_shape(churn);
    const DVec point = any_point(churn, 4);
    PhysimQuery query = physim_query();
    query.except = body;
    query.sensors = one_in(churn, 2);
    PhysimShapeId shapes[2];
    PhysimHit hits[3];
    size_t count = 0;
    PhysimStatus status = PHYSIM_OK;
    switch (random_below(&churn->random, 4)) {
    case 0:
        status = physim_world_overlap_shape(world, &shape, point, some_attitude(1), &query, shapes,
                                            2, &count);
        return count > 0 ? physim_body_apply_torque(world, physim_shape_body(world, shapes[0]),
                                                    some_spin(1))
                         : status;
    case 1:
        status = physim_world_overlap_box(world, with_depth(planar(-2, -4), -1), point, &query,
                                          shapes, 2, &count);
        return count > 0 ? physim_shape_set_user(world, shapes[count - 1], churn->calls) : status;
    case 2:
        status =
            physim_world_cast_ray_all(world, point, planar(-point.x, -4), &query, hits, 3, &count);
        return count > 0
                   ? physim_body_apply_force(world, hits[count / 2].body, point, &hits[0].point)
                   : status;
    default:
        return physim_world_explode(world, point, 2, 0.5, UINT32_MAX);
    }
}

static PhysimStatus change_body(Churn *churn, PhysimWorld *world, PhysimBodyId body) {
    const DVec point = any_point(churn, 3);
    const bool mostly = !one_in(churn, 3);
    switch (random_below(&churn->random, 16)) {
    case 0:
        return physim_body_teleport(world, body, point, some_attitude(point.x));
    case 1:
        return physim_body_set_velocity(world, body, dvec_scale(mostly ? 16 : 0, point),
                                        some_spin(mostly));
    case 2:
        return physim_body_apply_impulse(world, body, planar(0, 0.25), &point);
    case 3:
        return physim_body_set_force(world, body, mostly ? (DVec){0} : point);
    case 4:
        return physim_body_set_flag(world, body, PHYSIM_BODY_ENABLED, mostly);
    case 5:
        return physim_body_set_flag(world, body, PHYSIM_BODY_BULLET, mostly);
    case 6:
        return add_shape(churn, world, body);
    case 7:
        return physim_body_destroy(world, body);
    case 8:
        return mostly ? physim_body_apply_force(world, body, point, &point)
                      : physim_body_set_velocity_to_reach(world, body, point, some_attitude(0), 2);
    case 9:
        physim_joint_set_user(world, *ANY(churn, joints), churn->calls);
        return physim_body_set_user(world, body, churn->calls);
    case 10:
    case 11:
        return query_and_push(churn, world, body);
    default:
        return change_settings(churn, world, body);
    }
}

static PhysimStatus change_shape(Churn *churn, PhysimWorld *world, PhysimShapeId shape) {
    const DVec point = any_point(churn, 1);
    switch (random_below(&churn->random, 8)) {
    case 0:
        return physim_shape_set_filter(world, shape, (PhysimFilter){1, 1, point.x > 0 ? -1 : 0});
    case 1:
        return physim_shape_set_friction(world, shape, point.x + 1);
    case 2:
        return physim_shape_set_restitution(world, shape, point.x);
    case 3:
        return physim_shape_set_surface_speed(world, shape, some_spin(point.x));
    case 4:
        return physim_shape_set_rolling_resistance(world, shape, point.x);
    case 5:
        return physim_shape_set_one_way(world, shape, point.x > 0 ? point : (DVec){0});
    default:
        return physim_shape_destroy(world, shape);
    }
}

static PhysimStatus change_joint(Churn *churn, PhysimWorld *world, PhysimJointId joint) {
    const DVec point = any_point(churn, 2);
    const double size = point.x + 2;
    switch (random_below(&churn->random, 8)) {
    case 0:
        return physim_joint_set_limits(world, joint, 0, size);
    case 1:
        return physim_joint_set_motor_speed(world, joint, point.y);
    case 2:
        return physim_joint_set_motor(world, joint, point.y, size);
    case 3:
        return physim_joint_set_spring(world, joint, size, 0.5, point.y);
    case 4:
        return physim_joint_set_length(world, joint, size);
    case 5:
        return physim_joint_set_anchors(world, joint, point, planar(0, 0.25));
    case 6:
        return physim_joint_set_target(world, joint, point, some_attitude(size));
    default:
        return physim_joint_set_break(world, joint, 4 * size, size);
    }
}

static PhysimStatus change_anything(Churn *churn, PhysimWorld *world) {
    PhysimBodyId *body = ANY(churn, bodies);
    const PhysimJointId joint = *ANY(churn, joints);
    const PhysimShapeDef shape = any_shape(churn);
    const DVec point = any_point(churn, 4);
    PhysimHit hit;
    switch (random_below(&churn->random, churn->calls < OPENING_CHANGES ? 4 : 16)) {
    case 0:
    case 1:
    case 2:
        return replace_body(churn, world, body);
    case 3:
        return replace_joint(churn, world, *body);
    case 4:
    case 8:
        return change_shape(churn, world, *ANY(churn, shapes));
    case 5:
        return physim_joint_set_enabled(world, joint, point.x > -2);
    case 6:
    case 9:
        return change_joint(churn, world, joint);
    case 7: {
        const PhysimStatus status =
            physim_world_cast_shape(world, &shape, point, some_attitude(1), planar(1, -9), &hit);
        return hit.found
                   ? physim_body_apply_angular_impulse(world, hit.body, some_spin(hit.fraction))
                   : status;
    }
    default:
        return change_body(churn, world, *body);
    }
}

bool churn_is_changing(Churn *churn) {
    return churn->jammed || churn->calls < OPENING_CHANGES || one_in(churn, 2);
}

PhysimStatus churn_advance(Churn *churn, PhysimWorld *world) {
    const PhysimStatus status = physim_world_step(world, 1.0 / 64);
    churn->jammed = physim_world_count(world, PHYSIM_COUNT_SOLVES) > JAM_SOLVES;
    return status;
}

PhysimStatus churn_change(Churn *churn, PhysimWorld *world) {
    for (uint32_t i = 0; churn->jammed && i < CHURN_JOINTS; i++) {
        physim_joint_destroy(world, churn->joints[i]);
    }
    churn->jammed = false;
    const PhysimStatus status =
        churn->calls++ == 0 ? add_room(world) : change_anything(churn, world);
    return status == PHYSIM_UNKNOWN_ID || status == PHYSIM_INVALID ? PHYSIM_OK : status;
}

PhysimStatus churn_step(Churn *churn, PhysimWorld *world) {
    PhysimStatus status = PHYSIM_OK;
    while (status == PHYSIM_OK && churn_is_changing(churn)) {
        status = churn_change(churn, world);
    }
    return status == PHYSIM_OK ? churn_advance(churn, world) : status;
}

// What can be read back of a body's settings, its first shapes and its first joints.
static uint64_t mix_settings(uint64_t hash, const PhysimWorld *world, PhysimBodyId body) {
    PhysimBodyDef def = physim_body_def();
    PhysimShapeId shapes[2] = {0};
    PhysimJointId joints[2] = {0};
    physim_body_describe(world, body, &def);
    physim_body_shapes(world, body, shapes, COUNT_OF(shapes));
    physim_body_joints(world, body, joints, COUNT_OF(joints));
    const uint64_t users[] = {physim_body_user(world, body), physim_shape_user(world, shapes[0]),
                              physim_joint_user(world, joints[0])};
    PhysimReaction reaction = {0};
    physim_joint_reaction(world, joints[0], &reaction);
    MIX(hash, reaction);
    MIX(hash, def.type);
    MIX(hash, def.linear_damping);
    MIX(hash, def.mass);
    MIX(hash, shapes);
    MIX(hash, joints);
    hash = mix_outline(hash, world, shapes[0]);
    return MIX(hash, users);
}

uint64_t churn_digest(const Churn *churn, const PhysimWorld *world) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < CHURN_BODIES; i++) {
        PhysimBodyState state = {0};
        physim_body_state(world, churn->bodies[i], &state);
        const bool awake = physim_body_flag(world, churn->bodies[i], PHYSIM_BODY_AWAKE);
        MIX(hash, churn->bodies[i]);
        MIX(hash, state);
        MIX(hash, awake);
        hash = mix_settings(hash, world, churn->bodies[i]);
    }
    size_t count = 0;
    const PhysimWaypoint *waypoints = physim_world_waypoints(world, &count);
    for (size_t i = 0; i < count; i++) {
        MIX(hash, waypoints[i]);
    }
    const PhysimEvent *events = physim_world_events(world, &count);
    for (size_t i = 0; i < count; i++) {
        MIX(hash, events[i].type);
        MIX(hash, events[i].shape_a);
        MIX(hash, events[i].shape_b);
        MIX(hash, events[i].point);
        MIX(hash, events[i].size);
    }
    for (PhysimCounter counter = 0; counter <= PHYSIM_COUNT_SUBSTEPS; counter++) {
        const uint64_t value = physim_world_count(world, counter);
        MIX(hash, value);
    }
    return hash;
}
