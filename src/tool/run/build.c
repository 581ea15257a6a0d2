#include "tool/run/build.h"

#include "engine/common/vec3.h"
#include "tool/scenario/agenda.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    LABEL_SIZE = 256
};

static const char *label(const char *kind, uint32_t index, const char *name,
                         char text[LABEL_SIZE]) {
    snprintf(text, LABEL_SIZE, "%s %u", kind, index);
    return name ? name : text;
}

bool engine_error(const ScenarioWorld *built, PhysimStatus status, Error *error, const char *format,
                  ...) {
    char place[2 * LABEL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const char *cause = (built->world || built->world3) && status != PHYSIM_NO_MEMORY
                            ? WORLD_ASK(built, world_error)
                            : physim_status_text(status);
    return error_set(error, status == PHYSIM_NO_MEMORY ? ERROR_RUN : ERROR_INPUT, "%s: %s: %s",
                     built->scenario->name, place, cause);
}

static PhysimStatus set_velocity(const ScenarioWorld *built, PhysimBodyId body,
                                 const BodyState *state) {
    return built->world3 ? physim3_body_set_velocity(built->world3, body, state->space.velocity,
                                                     state->space.angular_velocity)
                         : physim_body_set_velocity(built->world, body, state->plane.velocity,
                                                    state->plane.angular_velocity);
}

// Only that of the world's dimension is used.
typedef struct ShapeDefs {
    ARRAY(const PhysimShapeDef *) plane;
    ARRAY(const Physim3ShapeDef *) space;
} ShapeDefs;

static bool build_shapes(ScenarioWorld *built, uint32_t index, ShapeDefs *defs, Error *error) {
    const Scenario *scenario = built->scenario;
    const ScenarioBody *body = &scenario->bodies.at[index];
    const PhysimBodyId id = built->bodies.at[index];
    defs->plane.count = defs->space.count = 0;
    for (uint32_t i = 0; i < body->shape_count; i++) {
        const ScenarioShape *shape = &scenario->shapes.at[body->first_shape + i];
        // NOLINTBEGIN(bugprone-sizeof-expression): the items are pointers.
        if (!(built->world3 ? ARRAY_PUSH(&default_allocator, defs->space, &shape->def3)
                            : ARRAY_PUSH(&default_allocator, defs->plane, &shape->def))) {
            return error_no_memory(error);
        }
        // NOLINTEND(bugprone-sizeof-expression)
    }
    size_t added = 0;
    const PhysimStatus status = built->world3
                                    ? physim3_shapes_create(built->world3, id, defs->space.at,
                                                            body->shape_count, NULL, &added)
                                    : physim_shapes_create(built->world, id, defs->plane.at,
                                                           body->shape_count, NULL, &added);
    char name[LABEL_SIZE];
    return status == PHYSIM_OK || engine_error(built, status, error, "%s, shape %zu",
                                               label("body", index, body->name, name), added);
}

static bool build_body(ScenarioWorld *built, uint32_t index, ShapeDefs *defs, Error *error) {
    const Scenario *scenario = built->scenario;
    const ScenarioBody *body = &scenario->bodies.at[index];
    PhysimBodyId *id = &built->bodies.at[index];
    char name[LABEL_SIZE];

    PhysimStatus status = built->world3 ? physim3_body_create(built->world3, &body->def3, id)
                                        : physim_body_create(built->world, &body->def, id);
    if (status == PHYSIM_OK && !build_shapes(built, index, defs, error)) {
        return false;
    }
    // The shapes have moved the centre of mass, and with it the velocity of a body that spins.
    const BodyState start = scenario_first_state(scenario, index);
    if (status == PHYSIM_OK && (built->world3 ? !vec3_is_zero(start.space.angular_velocity)
                                              : start.plane.angular_velocity != 0)) {
        status = set_velocity(built, *id, &start);
    }
    return status == PHYSIM_OK ||
           engine_error(built, status, error, "%s", label("body", index, body->name, name));
}

static bool build_soft_body(ScenarioWorld *built, uint32_t index, Error *error) {
    const ScenarioSoft *soft = &built->scenario->soft_bodies.at[index];
    PhysimSoftId *id = &built->soft_bodies.at[index];
    const PhysimStatus status = built->world3 ? physim3_soft_create(built->world3, &soft->def3, id)
                                              : physim_soft_create(built->world, &soft->def, id);
    if (status != PHYSIM_OK) {
        return engine_error(built, status, error, "%s", soft->name);
    }
    WORLD_CALL(built, soft_particles, *id, built->bodies.at + soft->first_particle,
               soft->particle_count);
    return WORLD_CALL(built, soft_particles, *id, NULL, 0) == soft->particle_count ||
           error_set(error, ERROR_INPUT, "%s: %s: its particles have changed since it was read",
                     built->scenario->name, soft->name);
}

static PhysimBodyId body_or_world(const ScenarioWorld *built, uint32_t body) {
    return body == SCENARIO_NONE ? (PhysimBodyId){0} : built->bodies.at[body];
}

static bool build_joints(ScenarioWorld *built, bool gears, Error *error) {
    const Scenario *scenario = built->scenario;
    for (uint32_t i = 0; i < scenario->joints.count; i++) {
        const ScenarioJoint *joint = &scenario->joints.at[i];
        if ((joint->def.type == PHYSIM_JOINT_GEAR) != gears) {
            continue;
        }
        ScenarioJoint linked = *joint;
        DEF_OF(scenario, &linked, a) = body_or_world(built, joint->a);
        DEF_OF(scenario, &linked, b) = body_or_world(built, joint->b);
        if (gears) {
            DEF_OF(scenario, &linked, joint_a) = built->joints.at[joint->joint_a];
            DEF_OF(scenario, &linked, joint_b) = built->joints.at[joint->joint_b];
        }
        PhysimJointId *id = &built->joints.at[i];
        const PhysimStatus status = built->world3
                                        ? physim3_joint_create(built->world3, &linked.def3, id)
                                        : physim_joint_create(built->world, &linked.def, id);
        if (status != PHYSIM_OK) {
            char name[LABEL_SIZE];
            return engine_error(built, status, error, "%s", label("joint", i, joint->name, name));
        }
    }
    return true;
}

bool scenario_needs_touches(const Scenario *scenario) {
    for (uint32_t i = 0; i < scenario->expectations.count; i++) {
        if (scenario->expectations.at[i].kind == EXPECT_TOUCH) {
            return true;
        }
    }
    return scenario_has_triggers(scenario);
}

static PhysimStatus create_world(ScenarioWorld *built, Machine machine) {
    const Scenario *scenario = built->scenario;
    PhysimWorldDef def = machine.base ? *machine.base : physim_world_def();
    def.contact_events |= scenario_needs_touches(scenario);
    def.threads = machine.threads > 0 ? machine.threads : 1;
    def.simd = machine.simd;
    def.profile = machine.profile;
    def.allocator = machine.allocator;
    def.sleep = scenario->sleep;
    def.gravity = vec3_in_plane(scenario->gravity);
    def.restitution_threshold = scenario->restitution_threshold;
    def.method = &scenario->method.settings;
    if (scenario->dimensions == 2) {
        return physim_world_create(&def, &built->world);
    }
    const Physim3WorldDef def3 = {.size = sizeof def3,
                                  .threads = def.threads,
                                  .simd = def.simd,
                                  .sleep = def.sleep,
                                  .contact_events = def.contact_events,
                                  .destroy_events = def.destroy_events,
                                  .profile = def.profile,
                                  .gravity = scenario->gravity,
                                  .restitution_threshold = def.restitution_threshold,
                                  .hit_speed = def.hit_speed,
                                  .method = def.method,
                                  .allocator = def.allocator};
    return physim3_world_create(&def3, &built->world3);
}

bool build_world(const Scenario *scenario, Machine machine, ScenarioWorld *built, Error *error) {
    *built = (ScenarioWorld){.scenario = scenario};
    if (!ARRAY_RESIZE(&default_allocator, built->bodies, scenario->bodies.count) ||
        !ARRAY_RESIZE(&default_allocator, built->soft_bodies, scenario->soft_bodies.count) ||
        !ARRAY_RESIZE(&default_allocator, built->joints, scenario->joints.count)) {
        return error_no_memory(error);
    }
    const PhysimStatus status = create_world(built, machine);
    if (status != PHYSIM_OK) {
        return engine_error(built, status, error, "making the world");
    }
    ShapeDefs defs = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < scenario_rigid_count(scenario); i++) {
        ok = build_body(built, i, &defs, error);
    }
    ARRAY_FREE(&default_allocator, defs.plane);
    ARRAY_FREE(&default_allocator, defs.space);
    for (uint32_t i = 0; ok && i < scenario->soft_bodies.count; i++) {
        ok = build_soft_body(built, i, error);
    }
    // A gear may stand before the joints that it couples.
    return ok && build_joints(built, false, error) && build_joints(built, true, error);
}

void scenario_world_free(ScenarioWorld *built) {
    if (built->world || built->world3) {
        WORLD_ASK(built, world_destroy);
    }
    ARRAY_FREE(&default_allocator, built->bodies);
    ARRAY_FREE(&default_allocator, built->soft_bodies);
    ARRAY_FREE(&default_allocator, built->joints);
    *built = (ScenarioWorld){0};
}

// Makes the call if the event asks for it and nothing has failed.
#define WHEN(wanted, call) status = (status == PHYSIM_OK && (wanted)) ? (call) : status

static PhysimStatus move_in_plane(PhysimWorld *world, PhysimBodyId body, const ScenarioEvent *e,
                                  double hz) {
    const PhysimVec2 point = vec3_in_plane(e->point);
    PhysimBodyState state = {0};
    PhysimStatus status = physim_body_state(world, body, &state);
    state = event_set_state(e, hz, state);
    WHEN(e->has_position || e->has_angle,
         physim_body_teleport(world, body, state.position, state.angle));
    WHEN(e->has_velocity || e->has_angular_velocity || e->has_move_to,
         physim_body_set_velocity(world, body, state.velocity, state.angular_velocity));
    WHEN(e->has_impulse, physim_body_apply_impulse(world, body, vec3_in_plane(e->impulse),
                                                   e->has_point ? &point : NULL));
    WHEN(e->has_angular_impulse,
         physim_body_apply_angular_impulse(world, body, e->angular_impulse.z));
    WHEN(e->has_force, physim_body_set_force(world, body, vec3_in_plane(e->force)));
    WHEN(e->has_torque, physim_body_set_torque(world, body, e->torque.z));
    return status;
}

static PhysimStatus move_in_space(Physim3World *world, PhysimBodyId body, const ScenarioEvent *e,
                                  double hz) {
    Physim3BodyState state = {0};
    PhysimStatus status = physim3_body_state(world, body, &state);
    state = event_set_state3(e, hz, state);
    WHEN(e->has_position || e->has_angle,
         physim3_body_teleport(world, body, state.position, state.rotation));
    WHEN(e->has_velocity || e->has_angular_velocity || e->has_move_to,
         physim3_body_set_velocity(world, body, state.velocity, state.angular_velocity));
    WHEN(e->has_impulse,
         physim3_body_apply_impulse(world, body, e->impulse, e->has_point ? &e->point : NULL));
    WHEN(e->has_angular_impulse,
         physim3_body_apply_angular_impulse(world, body, e->angular_impulse));
    WHEN(e->has_force, physim3_body_set_force(world, body, e->force));
    WHEN(e->has_torque, physim3_body_set_torque(world, body, e->torque));
    return status;
}

static PhysimStatus apply_to_body(const ScenarioWorld *built, const ScenarioEvent *e) {
    const PhysimBodyId body = built->bodies.at[e->index];
    const double hz = built->scenario->hz;
    PhysimStatus status = built->world3 ? move_in_space(built->world3, body, e, hz)
                                        : move_in_plane(built->world, body, e, hz);
    WHEN(e->has_bullet, WORLD_CALL(built, body_set_flag, body, PHYSIM_BODY_BULLET, e->bullet));
    WHEN(e->has_welding, WORLD_CALL(built, body_set_flag, body, PHYSIM_BODY_WELDING, e->welding));
    WHEN(e->has_enabled, WORLD_CALL(built, body_set_flag, body, PHYSIM_BODY_ENABLED, e->enabled));
    return status;
}

static PhysimStatus apply_to_joint(const ScenarioWorld *built, const ScenarioEvent *e) {
    const PhysimJointId joint = built->joints.at[e->index];
    PhysimStatus status = PHYSIM_OK;
    WHEN(e->has_motor_speed, WORLD_CALL(built, joint_set_motor_speed, joint, e->motor_speed));
    WHEN(e->has_limits, WORLD_CALL(built, joint_set_limits, joint, e->lower, e->upper));
    WHEN(e->has_enabled, WORLD_CALL(built, joint_set_enabled, joint, e->enabled));
    return status;
}

static PhysimStatus apply_to_world(const ScenarioWorld *built, const ScenarioEvent *e) {
    const Explosion *blast = &e->explosion;
    PhysimStatus status = PHYSIM_OK;
    WHEN(e->has_gravity, built->world3
                             ? physim3_world_set_gravity(built->world3, e->gravity)
                             : physim_world_set_gravity(built->world, vec3_in_plane(e->gravity)));
    WHEN(e->has_explosion, built->world3
                               ? physim3_world_explode(built->world3, blast->center, blast->radius,
                                                       blast->impulse, UINT32_MAX)
                               : physim_world_explode(built->world, vec3_in_plane(blast->center),
                                                      blast->radius, blast->impulse, UINT32_MAX));
    return status;
}

PhysimStatus apply_event(const ScenarioWorld *built, const ScenarioEvent *event) {
    return event->target == EVENT_BODY    ? apply_to_body(built, event)
           : event->target == EVENT_JOINT ? apply_to_joint(built, event)
                                          : apply_to_world(built, event);
}
