#include "tool/run/build.h"

#include "tool/run/describe.h"

#include <stdarg.h>
#include <stdio.h>

bool engine_error(const Simulation *simulation, PhysimStatus status, Error *error,
                  const char *format, ...) {
    char place[2 * DESCRIPTION_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const char *cause = simulation->world && status != PHYSIM_NO_MEMORY
                            ? physim_world_error(simulation->world)
                            : physim_status_text(status);
    return error_set(error, status == PHYSIM_NO_MEMORY ? ERROR_RUN : ERROR_INPUT, "%s: %s: %s",
                     simulation->scenario->name, place, cause);
}

typedef ARRAY(const PhysimShapeDef *) ShapeDefs;

static bool build_shapes(Simulation *simulation, uint32_t index, ShapeDefs *defs, Error *error) {
    const Scenario *scenario = simulation->scenario;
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
    const PhysimStatus status = physim_shapes_create(
        simulation->world, simulation->bodies.at[index], defs->at, defs->count, NULL, &added);
    char name[DESCRIPTION_SIZE];
    return status == PHYSIM_OK || engine_error(simulation, status, error, "%s, shape %zu",
                                               describe_body(scenario, index, name), added);
}

static bool build_body(Simulation *simulation, uint32_t index, ShapeDefs *defs, Error *error) {
    const Scenario *scenario = simulation->scenario;
    const ScenarioBody *body = &scenario->bodies.at[index];
    PhysimWorld *world = simulation->world;
    PhysimBodyId *id = &simulation->bodies.at[index];
    char name[DESCRIPTION_SIZE];

    PhysimStatus status = physim_body_create(world, &body->def, id);
    if (status == PHYSIM_OK && !build_shapes(simulation, index, defs, error)) {
        return false;
    }
    // The shapes have moved the centre of mass, and with it the velocity of a body that spins.
    const PhysimBodyState *start = &body->def.state;
    if (status == PHYSIM_OK && start->angular_velocity != 0) {
        status = physim_body_set_velocity(world, *id, start->velocity, start->angular_velocity);
    }
    return status == PHYSIM_OK ||
           engine_error(simulation, status, error, "%s", describe_body(scenario, index, name));
}

static PhysimBodyId body_or_world(const Simulation *simulation, uint32_t body) {
    return body == SCENARIO_NONE ? (PhysimBodyId){0} : simulation->bodies.at[body];
}

static bool build_joints(Simulation *simulation, bool gears, Error *error) {
    const Scenario *scenario = simulation->scenario;
    for (uint32_t i = 0; i < scenario->joints.count; i++) {
        const ScenarioJoint *joint = &scenario->joints.at[i];
        if ((joint->def.type == PHYSIM_JOINT_GEAR) != gears) {
            continue;
        }
        PhysimJointDef def = joint->def;
        def.a = body_or_world(simulation, joint->a);
        def.b = body_or_world(simulation, joint->b);
        if (gears) {
            def.joint_a = simulation->joints.at[joint->joint_a];
            def.joint_b = simulation->joints.at[joint->joint_b];
        }
        const PhysimStatus status =
            physim_joint_create(simulation->world, &def, &simulation->joints.at[i]);
        if (status != PHYSIM_OK) {
            char name[DESCRIPTION_SIZE];
            return engine_error(simulation, status, error, "%s", describe_joint(scenario, i, name));
        }
    }
    return true;
}

bool build_world(Simulation *simulation, Machine machine, Error *error) {
    const Scenario *scenario = simulation->scenario;
    PhysimWorldDef def = physim_world_def();
    def.threads = machine.threads > 0 ? machine.threads : 1;
    def.simd = machine.simd;
    def.profile = machine.profile;
    def.allocator = machine.allocator;
    def.sleep = scenario->sleep;
    def.gravity = scenario->gravity;
    def.restitution_threshold = scenario->restitution_threshold;
    def.method = &scenario->method.settings;
    const PhysimStatus status = physim_world_create(&def, &simulation->world);
    if (status != PHYSIM_OK) {
        return engine_error(simulation, status, error, "making the world");
    }
    ShapeDefs defs = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < scenario->bodies.count; i++) {
        ok = build_body(simulation, i, &defs, error);
    }
    ARRAY_FREE(&default_allocator, defs);
    // A gear may stand before the joints that it couples.
    return ok && build_joints(simulation, false, error) && build_joints(simulation, true, error);
}

// Makes the call if the event asks for it and nothing has failed.
#define WHEN(wanted, call) status = (status == PHYSIM_OK && (wanted)) ? (call) : status

static PhysimStatus apply_to_state(PhysimWorld *world, PhysimBodyId body, const ScenarioEvent *e) {
    PhysimBodyState now;
    PhysimStatus status = physim_body_state(world, body, &now);
    WHEN(e->has_position || e->has_angle,
         physim_body_teleport(world, body, e->has_position ? e->position : now.position,
                              e->has_angle ? e->angle : now.angle));
    WHEN(e->has_velocity || e->has_angular_velocity,
         physim_body_set_velocity(world, body, e->has_velocity ? e->velocity : now.velocity,
                                  e->has_angular_velocity ? e->angular_velocity
                                                          : now.angular_velocity));
    return status;
}

static PhysimStatus apply_to_body(PhysimWorld *world, PhysimBodyId body, const ScenarioEvent *e) {
    PhysimStatus status = apply_to_state(world, body, e);
    WHEN(e->has_impulse,
         physim_body_apply_impulse(world, body, e->impulse, e->has_point ? &e->point : NULL));
    WHEN(e->has_angular_impulse,
         physim_body_apply_angular_impulse(world, body, e->angular_impulse));
    WHEN(e->has_force, physim_body_set_force(world, body, e->force));
    WHEN(e->has_torque, physim_body_set_torque(world, body, e->torque));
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

PhysimStatus apply_event(const Simulation *simulation, const ScenarioEvent *event) {
    switch (event->target) {
    case EVENT_BODY:
        return apply_to_body(simulation->world, simulation->bodies.at[event->index], event);
    case EVENT_JOINT:
        return apply_to_joint(simulation->world, simulation->joints.at[event->index], event);
    case EVENT_WORLD:
    case EVENT_ALL_BODIES:
        break;
    }
    return event->has_gravity ? physim_world_set_gravity(simulation->world, event->gravity)
                              : PHYSIM_OK;
}
