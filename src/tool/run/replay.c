#include "tool/run/replay.h"

#include "engine/common/random.h"
#include "engine/common/state_hash.h"
#include "tool/run/hash.h"

enum {
    MOST_STEPS_AHEAD = 8,
};

static uint64_t add_numbers(uint64_t digest, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] += 0.0; // the sign of a zero is no part of a result
    }
    return hash_bytes(numbers, count * sizeof *numbers, digest);
}

static uint64_t digest_reports(const Simulation *simulation) {
    double counts[COUNTER_COUNT];
    for (int i = 0; i < COUNTER_COUNT; i++) {
        counts[i] = (double)simulation->counts[i];
    }
    uint64_t digest = add_numbers(0, counts, COUNTER_COUNT);
    for (uint32_t i = 0; i < simulation->frame.waypoint_count; i++) {
        const FrameWaypoint *waypoint = &simulation->frame.waypoints[i];
        const uint32_t dimensions = simulation->frame.dimensions;
        BodyState state = waypoint->either;
        make_canonical(state.numbers, state_length(dimensions), dimensions);
        digest = add_numbers(digest, (double[]){waypoint->body, waypoint->fraction}, 2);
        digest = add_numbers(digest, state.numbers, state_length(dimensions));
    }
    for (size_t i = 0; i < simulation->events.count; i++) {
        const Physim3Event e = world_event(&simulation->events, i);
        double numbers[] = {e.type,     e.body_b.index, e.shape_a.index, e.shape_b.index,
                            e.point.x,  e.point.y,      e.point.z,       e.normal.x,
                            e.normal.y, e.normal.z,     e.size};
        digest = add_numbers(digest, numbers, COUNT_OF(numbers));
    }
    return digest;
}

// A simulation, hashed as it goes.
typedef struct Player {
    Simulation simulation;
    const Scenario *scenario;
    Hasher *hasher;
} Player;

static bool player_create(const Scenario *scenario, Machine machine, Player *player, Error *error) {
    *player = (Player){.scenario = scenario, .hasher = hasher_create(scenario->bodies.count)};
    return (player->hasher || error_no_memory(error)) &&
           simulation_create(scenario, machine, &player->simulation, error);
}

static void player_free(Player *player) {
    simulation_free(&player->simulation);
    hasher_destroy(player->hasher);
}

static StepRecord player_record(Player *player) {
    return (StepRecord){hasher_step(player->hasher, &player->simulation.frame),
                        digest_reports(&player->simulation)};
}

bool baseline_create(const Scenario *scenario, Machine machine, Baseline *baseline, Error *error) {
    *baseline = (Baseline){.scenario = scenario, .machine = machine};
    Player player;
    bool ok = player_create(scenario, machine, &player, error) &&
              (ARRAY_RESIZE(&default_allocator, baseline->steps, (size_t)scenario->steps + 1) ||
               error_no_memory(error));
    for (uint32_t step = 0; ok && step <= scenario->steps; step++) {
        baseline->steps.at[step] = player_record(&player);
        hasher_extend(player.hasher, baseline->steps.at[step].hash);
        baseline->hash = hasher_total(player.hasher);
        ok = step == scenario->steps || simulation_step(&player.simulation, error);
    }
    player_free(&player);
    return ok;
}

void baseline_free(Baseline *baseline) {
    ARRAY_FREE(&default_allocator, baseline->steps);
}

static bool move_to_new_world(Simulation *simulation, const Scenario *scenario, Machine machine,
                              Error *error) {
    const uint32_t step = simulation->frame.step;
    Bytes engine = {0}, playback = {0};
    bool ok = simulation_save(simulation, &engine, &playback, error);
    simulation_free(simulation);
    ok = ok && simulation_create(scenario, machine, simulation, error) &&
         simulation_load(simulation, (ByteSpan){engine.at, engine.count},
                         (ByteSpan){playback.at, playback.count}, step, error);
    ARRAY_FREE(&default_allocator, engine);
    ARRAY_FREE(&default_allocator, playback);
    return ok;
}

static bool roll_back(Simulation *simulation, const Scenario *scenario, uint32_t steps_ahead,
                      Error *error) {
    bool ok = simulation_mark(simulation, error);
    for (uint32_t i = 0; ok && i < steps_ahead && simulation->frame.step < scenario->steps; i++) {
        ok = simulation_step(simulation, error);
    }
    return ok && simulation_rewind(simulation, error);
}

static bool restore(Player *player, const Replay *replay, Random *random, Divergence *so_far,
                    Error *error) {
    so_far->restore_step = player->simulation.frame.step;
    if (so_far->restore == RESTORE_SNAPSHOT) {
        so_far->restore = RESTORE_ROLLBACK;
        return roll_back(&player->simulation, player->scenario,
                         1 + random_below(random, MOST_STEPS_AHEAD), error);
    }
    so_far->restore = RESTORE_SNAPSHOT;
    so_far->machine = replay->machines[random_below(random, replay->machine_count)];
    return move_to_new_world(&player->simulation, player->scenario, so_far->machine, error);
}

// The baseline kept only hashes, so it runs again as far as the step.
static bool find_field(const Baseline *baseline, const Frame *frame, Divergence *divergence,
                       Error *error) {
    Simulation again;
    bool ok = simulation_create(baseline->scenario, baseline->machine, &again, error);
    while (ok && again.frame.step < frame->step) {
        ok = simulation_step(&again, error);
    }
    for (uint32_t body = 0; ok && body < frame->body_count; body++) {
        const StateDifference difference = states_compare(
            frame->dimensions, frame_state(&again.frame, body), frame_state(frame, body), 0);
        if (difference.field) {
            divergence->body = body;
            divergence->field = difference.field;
            divergence->expected = difference.values[0];
            divergence->found = difference.values[1];
            break;
        }
    }
    simulation_free(&again);
    return ok;
}

static bool play(Player *player, const Baseline *baseline, const Replay *replay,
                 Divergence *divergence, Error *error) {
    const uint32_t last = baseline->scenario->steps;
    Random random = {replay->seed};
    uint32_t restores_left = replay->restores;
    for (uint32_t step = 0;; step++) {
        const StepRecord expected = baseline->steps.at[step];
        const StepRecord found = player_record(player);
        if (found.hash != expected.hash || found.reports != expected.reports) {
            divergence->step = step;
            divergence->reports_only = found.hash == expected.hash;
            return divergence->reports_only ||
                   find_field(baseline, &player->simulation.frame, divergence, error);
        }
        if (step == last) {
            return true;
        }
        // Selection sampling: every set of steps of the wanted size is as likely as any other.
        if (random_below(&random, last - step) < restores_left) {
            restores_left--;
            if (!restore(player, replay, &random, divergence, error)) {
                return false;
            }
            hasher_step(player->hasher, &player->simulation.frame);
        }
        if (!simulation_step(&player->simulation, error)) {
            return false;
        }
    }
}

bool replay_run(const Baseline *baseline, const Replay *replay, Divergence *divergence,
                Error *error) {
    *divergence = (Divergence){.step = NO_STEP, .machine = replay->machine, .body = SCENARIO_NONE};
    Player player;
    const bool ok = player_create(baseline->scenario, replay->machine, &player, error) &&
                    play(&player, baseline, replay, divergence, error);
    player_free(&player);
    return ok;
}
