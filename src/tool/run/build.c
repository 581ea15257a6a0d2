#include "tool/run/build.h"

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
    const char *cause = built->world && status != PHYSIM_NO_MEMORY
                            ? physim_world_error(built->world)
                            : physim_status_text(status);
    return error_set(error, status == PHYSIM_NO_MEMORY ? ERROR_RUN : ERROR_INPUT, "%s: %s: %s",
                     built->scenario->name, place, cause);
}

typedef ARRAY(const PhysimShapeDef *) ShapeDefs;

static bool build_shapes(ScenarioWorld *built, uint32_t index, ShapeDefs *defs, Error *error) {
    const Scenario *scenario = built->scenario;
    const ScenarioBody *body = &scenario->bodies.at[index];
    defs->count = 0;
    for (uint32_t i = 0; i < body->shape_count; i++) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
        if (!ARRAY_PUSH(&default_allocator, *defs,
                        &scenario->shapes.at[body->first_shape + i].def)) {
            return error_no_memory(error);
        }
    }
    size_t added = 0;
    const PhysimStatus status = physim_shapes_create(built->world, built->bodies.at[index],
                                                     defs->at, defs->count, NULL, &added);
    char name[LABEL_SIZE];
    return status == PHYSIM_OK || engine_error(built, status, error, "%s, shape %zu",
                                               label("body", index, body->name, name), added);
}

static bool build_body(ScenarioWorld *built, uint32_t index, ShapeDefs *defs, Error *error) {
    const Scenario *scenario = built->scenario;
    const ScenarioBody *body = &scenario->bodies.at[index];
    PhysimWorld *world = built->world;
    PhysimBodyId *id = &built->bodies.at[index];
    char name[LABEL_SIZE];

    PhysimStatus status = physim_body_create(world, &body->def, id);
    if (status == PHYSIM_OK && !build_shapes(built, index, defs, error)) {
        return false;
    }
    // The shapes have moved the centre of mass, and with it the velocity of a body that spins.
    const PhysimBodyState *start = &body->def.state;
    if (status == PHYSIM_OK && start->angular_velocity != 0) {
        status = physim_body_set_velocity(world, *id, start->velocity, start->angular_velocity);
    }
    return status == PHYSIM_OK ||
           engine_error(built, status, error, "%s", label("body", index, body->name, name));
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
        PhysimJointDef def = joint->def;
        def.a = body_or_world(built, joint->a);
        def.b = body_or_world(built, joint->b);
        if (gears) {
            def.joint_a = built->joints.at[joint->joint_a];
            def.joint_b = built->joints.at[joint->joint_b];
        }
        const PhysimStatus status = physim_joint_create(built->world, &def, &built->joints.at[i]);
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

bool build_world(const Scenario *scenario, Machine machine, ScenarioWorld *built, Error *error) {
    *built = (ScenarioWorld){.scenario = scenario};
    if (!ARRAY_RESIZE(&default_allocator, built->bodies, scenario->bodies.count) ||
        !ARRAY_RESIZE(&default_allocator, built->joints, scenario->joints.count)) {
        return error_no_memory(error);
    }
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
    const PhysimStatus status = physim_world_create(&def, &built->world);
    if (status != PHYSIM_OK) {
        return engine_error(built, status, error, "making the world");
    }
    ShapeDefs defs = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < scenario->bodies.count; i++) {
        ok = build_body(built, i, &defs, error);
    }
    ARRAY_FREE(&default_allocator, defs);
    // A gear may stand before the joints that it couples.
    return ok && build_joints(built, false, error) && build_joints(built, true, error);
}

void scenario_world_free(ScenarioWorld *built) {
    if (built->world) {
        physim_world_destroy(built->world);
    }
    ARRAY_FREE(&default_allocator, built->bodies);
    ARRAY_FREE(&default_allocator, built->joints);
    *built = (ScenarioWorld){0};
}

// Makes the call if the event asks for it and nothing has failed.
#define WHEN(wanted, call) status = (status == PHYSIM_OK && (wanted)) ? (call) : status

static PhysimStatus apply_to_body(const ScenarioWorld *built, const ScenarioEvent *e) {
    PhysimWorld *world = built->world;
    const PhysimBodyId body = built->bodies.at[e->index];
    PhysimBodyState state = {0};
    PhysimStatus status = physim_body_state(world, body, &state);
    state = event_set_state(e, built->scenario->hz, state);
    WHEN(e->has_position || e->has_angle,
         physim_body_teleport(world, body, state.position, state.angle));
    WHEN(e->has_velocity || e->has_angular_velocity || e->has_move_to,
         physim_body_set_velocity(world, body, state.velocity, state.angular_velocity));
    WHEN(e->has_impulse,
         physim_body_apply_impulse(world, body, vec3_in_plane(e->impulse),
                                   e->has_point ? &(PhysimVec2){e->point.x, e->point.y} : NULL));
    WHEN(e->has_angular_impulse,
         physim_body_apply_angular_impulse(world, body, e->angular_impulse.z));
    WHEN(e->has_force, physim_body_set_force(world, body, vec3_in_plane(e->force)));
    WHEN(e->has_torque, physim_body_set_torque(world, body, e->torque.z));
    WHEN(e->has_bullet, physim_body_set_flag(world, body, PHYSIM_BODY_BULLET, e->bullet));
    WHEN(e->has_welding, physim_body_set_flag(world, body, PHYSIM_BODY_WELDING, e->welding));
    WHEN(e->has_enabled, physim_body_set_flag(world, body, PHYSIM_BODY_ENABLED, e->enabled));
    return status;
}

static PhysimStatus apply_to_joint(PhysimWorld *world, PhysimJointId joint,
                                   const ScenarioEvent *e) {
    PhysimStatus status = PHYSIM_OK;
    WHEN(e->has_motor_speed, physim_joint_set_motor_speed(world, joint, e->motor_speed));
    WHEN(e->has_limits, physim_joint_set_limits(world, joint, e->lower, e->upper));
    WHEN(e->has_enabled, physim_joint_set_enabled(world, joint, e->enabled));
    return status;
}

static PhysimStatus apply_to_world(PhysimWorld *world, const ScenarioEvent *e) {
    const Explosion *blast = &e->explosion;
    PhysimStatus status = PHYSIM_OK;
    WHEN(e->has_gravity, physim_world_set_gravity(world, vec3_in_plane(e->gravity)));
    WHEN(e->has_explosion, physim_world_explode(world, vec3_in_plane(blast->center), blast->radius,
                                                blast->impulse, UINT32_MAX));
    return status;
}

PhysimStatus apply_event(const ScenarioWorld *built, const ScenarioEvent *event) {
    if (event->target == EVENT_BODY) {
        return apply_to_body(built, event);
    }
    return event->target == EVENT_JOINT
               ? apply_to_joint(built->world, built->joints.at[event->index], event)
               : apply_to_world(built->world, event);
}
