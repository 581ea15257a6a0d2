#include "tool/run/simulation.h"

#include "engine/common/clock.h"
#include "tool/run/describe.h"

static void read_reports(Simulation *simulation) {
    simulation->events = built_events(&simulation->built);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        simulation->counts[i] = WORLD_CALL(&simulation->built, world_count, (PhysimCounter)i);
    }
}

// For a world that is new or has been restored.
static void read_everything(Simulation *simulation) {
    const ScenarioWorld *built = &simulation->built;
    const uint32_t count = built->bodies.count;
    for (uint32_t i = 0; i < count; i++) {
        BodyState state;
        built_state(built, built->bodies.at[i], &state);
        pack_state(built->scenario->dimensions, simulation->states.at, i, &state);
        simulation->changed.at[i] = i;
    }
    read_reports(simulation);
    simulation->step_seconds = 0;
    simulation->stepped_at = clock_seconds();
    simulation->frame = (Frame){.step = simulation->playback.step,
                                .dimensions = built->scenario->dimensions,
                                .body_count = count,
                                .numbers = simulation->states.at,
                                .changed = simulation->changed.at,
                                .changed_count = count,
                                .history = &simulation->playback.history};
}

bool simulation_create(const Scenario *scenario, Machine machine, Simulation *simulation,
                       Error *error) {
    *simulation = (Simulation){0};
    const uint32_t count = scenario->bodies.count;
    if (!ARRAY_RESIZE(&default_allocator, simulation->states,
                      (size_t)count * state_length(scenario->dimensions)) ||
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
    world_checkpoint_free(&simulation->mark.world);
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
    describe_body(scenario, WORLD_ASK(&simulation->built, world_failed_body).index, name);
    return error_set(error, ERROR_RUN, "%s: step %u: the state of %s is not finite", scenario->name,
                     step, name);
}

// A body that is read twice is the same the second time, so none is listed twice.
static inline void read_body(Simulation *simulation, PhysimBodyId body) {
    const uint32_t dimensions = simulation->frame.dimensions;
    BodyState now;
    built_state(&simulation->built, body, &now);
    if (states_compare(dimensions, now, frame_state(&simulation->frame, body.index), 0).field) {
        pack_state(dimensions, simulation->states.at, body.index, &now);
        simulation->changed.at[simulation->frame.changed_count++] = body.index;
    }
}

static void read_states(Simulation *simulation) {
    void *states = simulation->states.at;
    simulation->frame.changed_count =
        (uint32_t)WORLD_CALL(&simulation->built, world_read_moved, states, simulation->changed.at);
    // An event can change a body that the step then leaves alone, such as a static one.
    const IndexArray *targets = &simulation->playback.targets;
    for (uint32_t i = 0; i < targets->count; i++) {
        read_body(simulation, simulation->built.bodies.at[targets->at[i]]);
    }
}

static bool read_waypoints(Simulation *simulation) {
    size_t count = 0;
    const ScenarioWorld *built = &simulation->built;
    const PhysimWaypoint *plane =
        built->world3 ? NULL : physim_world_waypoints(built->world, &count);
    const Physim3Waypoint *space =
        built->world3 ? physim3_world_waypoints(built->world3, &count) : NULL;
    if (!ARRAY_RESIZE(&default_allocator, simulation->waypoints, count)) {
        return false;
    }
    for (size_t i = 0; plane && i < count; i++) {
        simulation->waypoints.at[i] =
            (FrameWaypoint){plane[i].body.index, plane[i].fraction, .state = plane[i].state};
    }
    for (size_t i = 0; space && i < count; i++) {
        simulation->waypoints.at[i] =
            (FrameWaypoint){space[i].body.index, space[i].fraction, .state3 = space[i].state};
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
    status = WORLD_CALL(built, world_step, dt);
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
    return WORLD_CALL(&simulation->built, body_flag, simulation->built.bodies.at[body],
                      PHYSIM_BODY_AWAKE);
}

bool simulation_is_broken(const Simulation *simulation, uint32_t joint) {
    return WORLD_CALL(&simulation->built, joint_is_broken, simulation->built.joints.at[joint]);
}

ReactionSize simulation_reaction(const Simulation *simulation, uint32_t joint) {
    return built_reaction(&simulation->built, simulation->built.joints.at[joint]);
}

double simulation_coordinate(const Simulation *simulation, uint32_t joint) {
    double coordinate = 0;
    WORLD_CALL(&simulation->built, joint_coordinate, simulation->built.joints.at[joint],
               &coordinate);
    return coordinate;
}

PhysimSimd simulation_simd(const Simulation *simulation) {
    return WORLD_ASK(&simulation->built, world_simd);
}

double simulation_phase_seconds(const Simulation *simulation, PhysimPhase phase) {
    return WORLD_CALL(&simulation->built, world_phase_seconds, phase);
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
    return finish_saving(simulation, built_checkpoint(&simulation->built, &mark->world),
                         &mark->playback, error);
}

bool simulation_rewind(Simulation *simulation, Error *error) {
    const SimulationMark *mark = &simulation->mark;
    return finish_restoring(simulation, built_rewind(&simulation->built, &mark->world),
                            (ByteSpan){mark->playback.at, mark->playback.count}, mark->step, error);
}

bool simulation_save(const Simulation *simulation, Bytes *engine, Bytes *playback, Error *error) {
    const uint32_t start = engine->count;
    size_t size = 0;
    PhysimStatus status = WORLD_CALL(&simulation->built, world_save, NULL, 0, &size);
    if (status == PHYSIM_OK) {
        if (!ARRAY_RESIZE(&default_allocator, *engine, start + size)) {
            return error_no_memory(error);
        }
        status = WORLD_CALL(&simulation->built, world_save, engine->at + start, size, &size);
    }
    return finish_saving(simulation, status, playback, error);
}

bool simulation_load(Simulation *simulation, ByteSpan engine, ByteSpan playback, uint32_t step,
                     Error *error) {
    return finish_restoring(simulation,
                            WORLD_CALL(&simulation->built, world_load, engine.at, engine.size),
                            playback, step, error);
}
