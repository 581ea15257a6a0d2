#include "tool/run/simulation.h"

#include "engine/common/clock.h"
#include "tool/run/describe.h"

static void read_reports(Simulation *simulation) {
    const PhysimWorld *world = simulation->built.world;
    simulation->events = physim_world_events(world, &simulation->event_count);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        simulation->counts[i] = physim_world_count(world, (PhysimCounter)i);
    }
}

// For a world that is new or has been restored.
static void read_everything(Simulation *simulation) {
    const ScenarioWorld *built = &simulation->built;
    const uint32_t count = built->bodies.count;
    for (uint32_t i = 0; i < count; i++) {
        physim_body_state(built->world, built->bodies.at[i], &simulation->states.at[i]);
        simulation->changed.at[i] = i;
    }
    read_reports(simulation);
    simulation->step_seconds = 0;
    simulation->stepped_at = clock_seconds();
    simulation->frame = (Frame){.step = simulation->playback.step,
                                .dimensions = 2,
                                .body_count = count,
                                .states = simulation->states.at,
                                .changed = simulation->changed.at,
                                .changed_count = count,
                                .history = &simulation->playback.history};
}

bool simulation_create(const Scenario *scenario, Machine machine, Simulation *simulation,
                       Error *error) {
    *simulation = (Simulation){0};
    const uint32_t count = scenario->bodies.count;
    if (!ARRAY_RESIZE(&default_allocator, simulation->states, count) ||
        !ARRAY_RESERVE(&default_allocator, simulation->changed, count) ||
        !playback_create(scenario, &simulation->playback)) {
        return error_no_memory(error);
    }
    if (!build_world(scenario, machine, &simulation->built, error)) {
        return false;
    }
    read_everything(simulation);
    return true;
}

void simulation_free(Simulation *simulation) {
    if (simulation->mark.world) {
        physim_checkpoint_destroy(simulation->mark.world);
    }
    ARRAY_FREE(&default_allocator, simulation->mark.playback);
    scenario_world_free(&simulation->built);
    playback_free(&simulation->playback);
    ARRAY_FREE(&default_allocator, simulation->states);
    ARRAY_FREE(&default_allocator, simulation->changed);
    ARRAY_FREE(&default_allocator, simulation->waypoints);
    *simulation = (Simulation){0};
}

static bool step_error(const Simulation *simulation, PhysimStatus status, Error *error) {
    const Scenario *scenario = simulation->built.scenario;
    const uint32_t step = simulation->frame.step + 1;
    if (status != PHYSIM_NOT_FINITE) {
        return engine_error(&simulation->built, status, error, "step %u", step);
    }
    char name[DESCRIPTION_SIZE];
    describe_body(scenario, physim_world_failed_body(simulation->built.world).index, name);
    return error_set(error, ERROR_RUN, "%s: step %u: the state of %s is not finite", scenario->name,
                     step, name);
}

// A body that is read twice is the same the second time, so none is listed twice.
static inline void read_body(Simulation *simulation, PhysimBodyId body) {
    PhysimBodyState now;
    physim_body_state(simulation->built.world, body, &now);
    PhysimBodyState *kept = &simulation->states.at[body.index];
    if (field_that_differs(&now, kept, 0) != FIELD_COUNT) {
        *kept = now;
        simulation->changed.at[simulation->frame.changed_count++] = body.index;
    }
}

static void read_states(Simulation *simulation) {
    simulation->frame.changed_count = (uint32_t)physim_world_read_moved(
        simulation->built.world, simulation->states.at, simulation->changed.at);
    // An event can change a body that the step then leaves alone, such as a static one.
    const IndexArray *targets = &simulation->playback.targets;
    for (uint32_t i = 0; i < targets->count; i++) {
        read_body(simulation, simulation->built.bodies.at[targets->at[i]]);
    }
}

static bool read_waypoints(Simulation *simulation) {
    size_t count = 0;
    const PhysimWaypoint *waypoints = physim_world_waypoints(simulation->built.world, &count);
    if (!ARRAY_RESIZE(&default_allocator, simulation->waypoints, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        simulation->waypoints.at[i] =
            (FrameWaypoint){waypoints[i].body.index, waypoints[i].fraction, {waypoints[i].state}};
    }
    simulation->frame.waypoints = simulation->waypoints.at;
    simulation->frame.waypoint_count = simulation->waypoints.count;
    return true;
}

bool simulation_step(Simulation *simulation, Error *error) {
    const ScenarioWorld *built = &simulation->built;
    PhysimStatus status = playback_before_step(&simulation->playback, built);
    if (status != PHYSIM_OK) {
        return engine_error(built, status, error, "an event at step %u", simulation->frame.step);
    }
    const double dt = 1 / built->scenario->hz;
    const double start = clock_seconds();
    status = physim_world_step(built->world, dt);
    simulation->stepped_at = clock_seconds();
    simulation->step_seconds = simulation->stepped_at - start;
    if (status != PHYSIM_OK) {
        simulation->diverged = status == PHYSIM_NOT_FINITE;
        return step_error(simulation, status, error);
    }
    simulation->frame.step++;
    read_states(simulation);
    read_reports(simulation);
    return (read_waypoints(simulation) && playback_after_step(&simulation->playback, built)) ||
           error_no_memory(error);
}

bool simulation_is_awake(const Simulation *simulation, uint32_t body) {
    return physim_body_flag(simulation->built.world, simulation->built.bodies.at[body],
                            PHYSIM_BODY_AWAKE);
}

bool simulation_is_broken(const Simulation *simulation, uint32_t joint) {
    return physim_joint_is_broken(simulation->built.world, simulation->built.joints.at[joint]);
}

PhysimReaction simulation_reaction(const Simulation *simulation, uint32_t joint) {
    PhysimReaction reaction = {0};
    physim_joint_reaction(simulation->built.world, simulation->built.joints.at[joint], &reaction);
    return reaction;
}

PhysimSimd simulation_simd(const Simulation *simulation) {
    return physim_world_simd(simulation->built.world);
}

double simulation_phase_seconds(const Simulation *simulation, PhysimPhase phase) {
    return physim_world_phase_seconds(simulation->built.world, phase);
}

static bool finish_saving(const Simulation *simulation, PhysimStatus status, Bytes *playback,
                          Error *error) {
    if (status != PHYSIM_OK) {
        return engine_error(&simulation->built, status, error, "saving step %u",
                            simulation->frame.step);
    }
    return playback_save(&simulation->playback, playback) || error_no_memory(error);
}

// `status` is of restoring the world, which the playback then follows.
static bool finish_restoring(Simulation *simulation, PhysimStatus status, ByteSpan playback,
                             uint32_t step, Error *error) {
    if (status != PHYSIM_OK) {
        return engine_error(&simulation->built, status, error, "restoring step %u", step);
    }
    status = playback_load(&simulation->playback, step, playback.at, playback.size);
    if (status == PHYSIM_BAD_SNAPSHOT) {
        return error_set(error, ERROR_INPUT,
                         "%s: restoring step %u: the record of its events is damaged",
                         simulation->built.scenario->name, step);
    }
    read_everything(simulation);
    return status == PHYSIM_OK || error_no_memory(error);
}

bool simulation_mark(Simulation *simulation, Error *error) {
    SimulationMark *mark = &simulation->mark;
    mark->step = simulation->frame.step;
    mark->playback.count = 0;
    return finish_saving(simulation, physim_world_checkpoint(simulation->built.world, &mark->world),
                         &mark->playback, error);
}

bool simulation_rewind(Simulation *simulation, Error *error) {
    const SimulationMark *mark = &simulation->mark;
    return finish_restoring(simulation, physim_world_rewind(simulation->built.world, mark->world),
                            (ByteSpan){mark->playback.at, mark->playback.count}, mark->step, error);
}

bool simulation_save(const Simulation *simulation, Bytes *engine, Bytes *playback, Error *error) {
    const uint32_t start = engine->count;
    size_t size = 0;
    PhysimStatus status = physim_world_save(simulation->built.world, NULL, 0, &size);
    if (status == PHYSIM_OK) {
        if (!ARRAY_RESIZE(&default_allocator, *engine, start + size)) {
            return error_no_memory(error);
        }
        status = physim_world_save(simulation->built.world, engine->at + start, size, &size);
    }
    return finish_saving(simulation, status, playback, error);
}

bool simulation_load(Simulation *simulation, ByteSpan engine, ByteSpan playback, uint32_t step,
                     Error *error) {
    return finish_restoring(simulation,
                            physim_world_load(simulation->built.world, engine.at, engine.size),
                            playback, step, error);
}
