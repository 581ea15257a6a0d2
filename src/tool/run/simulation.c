#include "tool/run/simulation.h"

#include "engine/common/clock.h"
#include "tool/run/build.h"
#include "tool/run/describe.h"

bool simulation_create(const Scenario *scenario, Machine machine, Simulation *simulation,
                       Error *error) {
    *simulation = (Simulation){.scenario = scenario};
    const uint32_t count = scenario->bodies.count;
    if (!ARRAY_RESIZE(&default_allocator, simulation->bodies, count) ||
        !ARRAY_RESIZE(&default_allocator, simulation->states, count) ||
        !ARRAY_RESERVE(&default_allocator, simulation->changed, count) ||
        !ARRAY_RESIZE(&default_allocator, simulation->joints, scenario->joints.count)) {
        return error_no_memory(error);
    }
    if (!build_world(simulation, machine, error)) {
        return false;
    }
    simulation_stand_at(simulation, 0);
    return true;
}

void simulation_free(Simulation *simulation) {
    if (simulation->world) {
        physim_world_destroy(simulation->world);
    }
    ARRAY_FREE(&default_allocator, simulation->bodies);
    ARRAY_FREE(&default_allocator, simulation->joints);
    ARRAY_FREE(&default_allocator, simulation->states);
    ARRAY_FREE(&default_allocator, simulation->changed);
    ARRAY_FREE(&default_allocator, simulation->waypoints);
    *simulation = (Simulation){0};
}

void simulation_stand_at(Simulation *simulation, uint32_t step) {
    const Scenario *scenario = simulation->scenario;
    const uint32_t count = scenario->bodies.count;
    for (uint32_t i = 0; i < count; i++) {
        physim_body_state(simulation->world, simulation->bodies.at[i], &simulation->states.at[i]);
        simulation->changed.at[i] = i;
    }
    simulation->next_event = 0;
    while (simulation->next_event < scenario->events.count &&
           scenario->events.at[simulation->next_event].step < step) {
        simulation->next_event++;
    }
    simulation->step_seconds = 0;
    simulation->stepped_at = clock_seconds();
    simulation->frame = (Frame){.step = step,
                                .body_count = count,
                                .states = simulation->states.at,
                                .changed = simulation->changed.at,
                                .changed_count = count};
}

static bool apply_events(Simulation *simulation, Error *error) {
    const Scenario *scenario = simulation->scenario;
    for (; simulation->next_event < scenario->events.count; simulation->next_event++) {
        const ScenarioEvent *event = &scenario->events.at[simulation->next_event];
        if (event->step != simulation->frame.step) {
            break;
        }
        const PhysimStatus status = apply_event(simulation, event);
        if (status != PHYSIM_OK) {
            return engine_error(simulation, status, error, "an event at step %u", event->step);
        }
    }
    return true;
}

static bool step_error(const Simulation *simulation, PhysimStatus status, Error *error) {
    const Scenario *scenario = simulation->scenario;
    const uint32_t step = simulation->frame.step + 1;
    if (status != PHYSIM_NOT_FINITE) {
        return engine_error(simulation, status, error, "step %u", step);
    }
    char name[DESCRIPTION_SIZE];
    describe_body(scenario, physim_world_failed_body(simulation->world).index, name);
    return error_set(error, ERROR_RUN, "%s: step %u: the state of %s is not finite", scenario->name,
                     step, name);
}

// A body that is read twice is the same the second time, so none is listed twice.
static inline void read_body(Simulation *simulation, PhysimBodyId body) {
    PhysimBodyState now;
    physim_body_state(simulation->world, body, &now);
    PhysimBodyState *kept = &simulation->states.at[body.index];
    if (field_that_differs(&now, kept, 0) != FIELD_COUNT) {
        *kept = now;
        simulation->changed.at[simulation->frame.changed_count++] = body.index;
    }
}

static void read_states(Simulation *simulation, uint32_t first_event) {
    simulation->frame.changed_count = (uint32_t)physim_world_read_moved(
        simulation->world, simulation->states.at, simulation->changed.at);
    // An event can change a body that the step then leaves alone, such as a static one.
    for (uint32_t i = first_event; i < simulation->next_event; i++) {
        const ScenarioEvent *event = &simulation->scenario->events.at[i];
        if (event->target == EVENT_BODY) {
            read_body(simulation, simulation->bodies.at[event->index]);
        }
    }
}

static bool read_waypoints(Simulation *simulation) {
    size_t count = 0;
    const PhysimWaypoint *waypoints = physim_world_waypoints(simulation->world, &count);
    if (!ARRAY_RESIZE(&default_allocator, simulation->waypoints, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        simulation->waypoints.at[i] =
            (FrameWaypoint){waypoints[i].body.index, waypoints[i].fraction, waypoints[i].state};
    }
    simulation->frame.waypoints = simulation->waypoints.at;
    simulation->frame.waypoint_count = simulation->waypoints.count;
    return true;
}

bool simulation_step(Simulation *simulation, Error *error) {
    const uint32_t first_event = simulation->next_event;
    if (!apply_events(simulation, error)) {
        return false;
    }
    const double dt = 1 / simulation->scenario->hz;
    const double start = clock_seconds();
    const PhysimStatus status = physim_world_step(simulation->world, dt);
    simulation->stepped_at = clock_seconds();
    simulation->step_seconds = simulation->stepped_at - start;
    if (status != PHYSIM_OK) {
        simulation->diverged = status == PHYSIM_NOT_FINITE;
        return step_error(simulation, status, error);
    }
    simulation->frame.step++;
    read_states(simulation, first_event);
    return read_waypoints(simulation) || error_no_memory(error);
}

bool simulation_save(const Simulation *simulation, Bytes *bytes, Error *error) {
    const uint32_t start = bytes->count;
    size_t size = 0;
    PhysimStatus status = physim_world_save(simulation->world, NULL, 0, &size);
    if (status == PHYSIM_OK) {
        if (!ARRAY_RESIZE(&default_allocator, *bytes, start + size)) {
            return error_no_memory(error);
        }
        status = physim_world_save(simulation->world, bytes->at + start, size, &size);
    }
    return status == PHYSIM_OK ||
           engine_error(simulation, status, error, "saving step %u", simulation->frame.step);
}

bool simulation_load(Simulation *simulation, const void *bytes, size_t size, uint32_t step,
                     Error *error) {
    const PhysimStatus status = physim_world_load(simulation->world, bytes, size);
    if (status != PHYSIM_OK) {
        return engine_error(simulation, status, error, "restoring step %u", step);
    }
    simulation_stand_at(simulation, step);
    return true;
}
