// Runs random closed rooms, and fails if the referee finds a fault in any.
#include "engine/common/clock.h"
#include "room.h"
#include "tool/import/open.h"
#include "tool/referee/survey.h"
#include "tool/run/run.h"
#include "tool/support/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char usage[] =
    "usage: property_rooms [--count N] [--seed FIRST] [--crowd N] [--method METHOD] [--verbose]\n"
    "                      [--independence] [--mechanics] [--soft] [--dimensions 2|3]\n"
    "       property_rooms --write SEED [--crowd N] [--mechanics] [--soft] [--dimensions 2|3]\n";

static const double energy_share = 0.01;

// The referee's figures come first, by their own numbers. One that is no fault has no name.
typedef enum Fault {
    FAULT_ESCAPE = METRIC_COUNT,
    FAULT_BROKE_DOWN,
    FAULT_DEPENDENCE, // on a distant island, the threads or the instruction set
    FAULT_COUNT,
} Fault;

static const char *fault_name(Fault fault) {
    static const char *const others[] = {"escapes", "broke down", "dependence"};
    if (fault >= FAULT_ESCAPE) {
        return others[fault - FAULT_ESCAPE];
    }
    return room_forbids((Metric)fault) || (Metric)fault == METRIC_ENERGY_GAIN ? metric_names[fault]
                                                                              : NULL;
}

enum {
    SEEDS_SHOWN = 10,
};

typedef struct Options {
    uint64_t count, seed, dimensions;
    uint64_t crowd; // more loose bodies in each room, or UINT64_MAX for what its seed draws
    const char *method;
    bool verbose, write, independence;
    Extras extras;
} Options;

typedef struct Trial {
    Room room;
    Text text;
    Scenario *scenario;
    Survey survey;
    double energy; // that the bodies have at the start, above the room's lowest corner
    double faults[FAULT_COUNT];
    uint64_t motion; // a hash of all states of the room's own bodies
} Trial;

typedef struct Tally {
    uint64_t rooms[FAULT_COUNT], seeds[FAULT_COUNT][SEEDS_SHOWN];
    uint64_t failed, slowest_seed;
    double lost_time, body_time, slowest;
} Tally;

static PhysimVec3 center_of(const Trial *trial, uint32_t body, BodyState either) {
    const Physim3BodyState state = state_in_space(trial->scenario->dimensions, &either);
    return vec3_add(state.position,
                    quat_rotate(state.rotation, trial->survey.bodies.at[body].center));
}

static double first_energy(const Trial *trial) {
    double energy = 0;
    for (uint32_t i = 0; i < trial->survey.bodies.count; i++) {
        const SurveyedBody *body = &trial->survey.bodies.at[i];
        const PhysimVec3 center = center_of(trial, i, scenario_first_state(trial->scenario, i));
        energy += body->kinetic_energy +
                  body->mass * trial->room.gravity * (center.y - trial->room.floor);
    }
    return energy;
}

static bool prepare(Trial *trial, uint64_t seed, const Options *options, bool with_pile,
                    Error *error) {
    room_generate(&trial->room, (uint32_t)options->dimensions, seed,
                  options->crowd == UINT64_MAX ? room_crowd(seed) : (uint32_t)options->crowd,
                  options->extras);
    if (with_pile) {
        room_add_distant_pile(&trial->room);
    }
    room_write(&trial->room, seed, 0, &trial->text);
    if (!text_check(&trial->text, error) ||
        !scenario_from_text("room", trial->text.at, &(ScenarioOverrides){.method = options->method},
                            &trial->scenario, error)) {
        return false;
    }
    if (!survey_take(trial->scenario, &trial->survey)) {
        return error_no_memory(error);
    }
    trial->energy = first_energy(trial);
    return true;
}

static void discard(Trial *trial) {
    survey_free(&trial->survey);
    scenario_destroy(trial->scenario);
    text_free(&trial->text);
    room_free(&trial->room);
}

static bool hash_motion(void *context, const RunStep *step, __attribute__((unused)) Error *error) {
    Trial *trial = context;
    const size_t size = state_length(trial->room.dimensions) * sizeof(double);
    trial->motion =
        XXH3_64bits_withSeed(step->frame.numbers, trial->room.body_count * size, trial->motion);
    const uint32_t rigid = scenario_rigid_count(trial->scenario);
    trial->motion = XXH3_64bits_withSeed((const char *)step->frame.numbers + rigid * size,
                                         (step->frame.body_count - rigid) * size, trial->motion);
    return true;
}

// A centre of mass may sink into a wall by no more than the referee lets pieces overlap.
static bool watch_for_escape(void *context, const RunStep *step,
                             __attribute__((unused)) Error *error) {
    Trial *trial = context;
    for (uint32_t i = 0; i < step->frame.changed_count; i++) {
        const uint32_t body = step->frame.changed[i];
        const PhysimVec3 center = center_of(trial, body, frame_state(&step->frame, body));
        trial->faults[FAULT_ESCAPE] +=
            room_clearance(&trial->room, center) < -trial->scenario->tolerances.depth;
    }
    return true;
}

static void judge(Trial *trial, uint64_t seed) {
    const RunObserver observers[] = {{watch_for_escape, trial}, {hash_motion, trial}};
    RunResult result = {0};
    Error error = {0};
    if (!run_scenario(trial->scenario, &(RunOptions){.observers = observers, .observer_count = 2},
                      &result, &error)) {
        printf("seed %" PRIu64 ": %s\n", seed, error.message);
        trial->faults[FAULT_BROKE_DOWN] = 1;
    }
    const double *values = result.metrics.values;
    const double gain = values[METRIC_ENERGY_GAIN] / trial->energy;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        trial->faults[metric] = room_forbids(metric) ? values[metric] : 0;
    }
    trial->faults[METRIC_ENERGY_GAIN] = gain > energy_share ? gain : 0;
    run_result_free(&result);
}

// Runs the room again beside a distant pile, on more threads and with scalar kernels.
static void judge_independence(Trial *trial, uint64_t seed, const Options *options) {
    Trial again = {0};
    const RunObserver observer = {hash_motion, &again};
    const RunOptions run = {.threads = 3,
                            .simd = PHYSIM_SIMD_SCALAR,
                            .no_referee = true,
                            .observers = &observer,
                            .observer_count = 1};
    RunResult result = {0};
    Error error = {0};
    const bool ran = prepare(&again, seed, options, true, &error) &&
                     run_scenario(again.scenario, &run, &result, &error);
    if (!ran) {
        printf("seed %" PRIu64 " with a distant pile: %s\n", seed, error.message);
    }
    trial->faults[FAULT_DEPENDENCE] = !ran || again.motion != trial->motion;
    run_result_free(&result);
    discard(&again);
}

static void record(Tally *tally, const Trial *trial, uint64_t seed, bool verbose) {
    const Room *room = &trial->room;
    bool failed = false;
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        const char *name = fault_name(fault);
        if (!name || !(trial->faults[fault] > 0)) {
            continue;
        }
        if (tally->rooms[fault] < SEEDS_SHOWN) {
            tally->seeds[fault][tally->rooms[fault]] = seed;
        }
        tally->rooms[fault]++;
        failed = true;
        if (verbose) {
            printf("seed %" PRIu64 ": %s %.3g (%u bodies, %u soft, %u joints, %.0f m/s, %u Hz%s)\n",
                   seed, name, trial->faults[fault], room->body_count,
                   trial->scenario->soft_bodies.count, room->joint_count, room->speed, room->hz,
                   room->driven ? ", driven" : "");
        }
    }
    tally->failed += failed;
    tally->lost_time += dmax(trial->faults[METRIC_LOST_TIME], 0);
    for (uint32_t i = 0; i < trial->survey.bodies.count; i++) {
        tally->body_time += trial->survey.bodies.at[i].mass > 0 ? 1.0 * room->steps / room->hz : 0;
    }
}

static void print_tally(const Tally *tally, uint64_t count, Fault kinds) {
    for (Fault fault = 0; fault < kinds; fault++) {
        const char *name = fault_name(fault);
        if (!name) {
            continue;
        }
        printf("%-24s %6" PRIu64 " rooms%s", name, tally->rooms[fault],
               tally->rooms[fault] ? ", seeds" : "");
        for (uint64_t i = 0; i < tally->rooms[fault] && i < SEEDS_SHOWN; i++) {
            printf(" %" PRIu64, tally->seeds[fault][i]);
        }
        putchar('\n');
    }
    printf("%.3g %% of all motion was lost; the slowest room was seed %" PRIu64 ", at %.0f ms\n",
           100 * tally->lost_time / tally->body_time, tally->slowest_seed, 1000 * tally->slowest);
    printf("%" PRIu64 " of %" PRIu64 " rooms failed\n", tally->failed, count);
}

static bool read_options(Options *options, int count, char **arguments) {
    bool ok = true;
    for (int i = 1; ok && i < count; i++) {
        const char *name = arguments[i];
        if (strcmp(name, "--verbose") == 0) {
            options->verbose = true;
        } else if (strcmp(name, "--independence") == 0) {
            options->independence = true;
        } else if (strcmp(name, "--mechanics") == 0) {
            options->extras.mechanics = true;
        } else if (strcmp(name, "--soft") == 0) {
            options->extras.soft = true;
        } else if (++i == count) {
            ok = false;
        } else if (strcmp(name, "--method") == 0) {
            options->method = arguments[i];
        } else if (strcmp(name, "--dimensions") == 0) {
            ok = number_parse_count(arguments[i], 3, &options->dimensions) &&
                 options->dimensions >= 2;
        } else if (strcmp(name, "--crowd") == 0) {
            ok = number_parse_count(arguments[i], ROOM_MOST_CROWD, &options->crowd);
        } else if (strcmp(name, "--count") == 0) {
            ok =
                number_parse_count(arguments[i], UINT32_MAX, &options->count) && options->count > 0;
        } else {
            options->write |= strcmp(name, "--write") == 0;
            ok = (strcmp(name, "--write") == 0 || strcmp(name, "--seed") == 0) &&
                 number_parse_count(arguments[i], UINT64_C(1) << 53, &options->seed);
        }
    }
    return ok;
}

int main(int count, char **arguments) {
    Options options = {.count = 300, .seed = 1, .dimensions = 2, .crowd = UINT64_MAX};
    if (!read_options(&options, count, arguments)) {
        fputs(usage, stderr);
        return ERROR_INPUT;
    }
    Tally tally = {0};
    for (uint64_t seed = options.seed; seed < options.seed + options.count; seed++) {
        Trial trial = {0};
        Error error = {0};
        if (!prepare(&trial, seed, &options, false, &error)) {
            fprintf(stderr, "seed %" PRIu64 ": %s\n", seed, error.message);
            discard(&trial);
            return (int)error.kind;
        }
        if (options.write) {
            text_cut(&trial.text, 0);
            room_write(&trial.room, seed, energy_share * trial.energy, &trial.text);
            fputs(text_string(&trial.text), stdout);
            discard(&trial);
            return EXIT_SUCCESS;
        }
        const double start = clock_seconds();
        judge(&trial, seed);
        if (clock_seconds() - start > tally.slowest) {
            tally.slowest = clock_seconds() - start;
            tally.slowest_seed = seed;
        }
        if (options.independence) {
            judge_independence(&trial, seed, &options);
        }
        record(&tally, &trial, seed, options.verbose);
        discard(&trial);
        fflush(stdout);
    }
    print_tally(&tally, options.count, options.independence ? FAULT_COUNT : FAULT_DEPENDENCE);
    return tally.failed > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
