// Times saving and restoring a world against stepping it, half-way through each scenario given.
#include "engine/2d/math/dvec.h"
#include "engine/common/clock.h"
#include "tool/import/open.h"
#include "tool/run/simulation.h"
#include "tool/support/number.h"
#include "tool/support/table.h"

enum {
    ROUNDS = 20,
};

typedef enum Action {
    ACTION_CHECKPOINT,
    ACTION_SAVE,
    ACTION_STEP,
    ACTION_REWIND,
    ACTION_LOAD,
    ACTION_COUNT,
} Action;

static const char *const headings[ACTION_COUNT] = {"checkpoint µs", "save µs", "step µs",
                                                   "rewind µs", "load µs"};

typedef struct Subject {
    Simulation simulation;
    PhysimCheckpoint *checkpoint;
    Bytes snapshot, playback;
} Subject;

static PhysimStatus act(Subject *subject, Action action) {
    PhysimWorld *world = subject->simulation.built.world;
    size_t size = subject->snapshot.count;
    switch (action) {
    case ACTION_CHECKPOINT:
        return physim_world_checkpoint(world, &subject->checkpoint);
    case ACTION_SAVE:
        return physim_world_save(world, subject->snapshot.at, size, &size);
    case ACTION_STEP:
        return physim_world_step(world, 1 / subject->simulation.built.scenario->hz);
    case ACTION_REWIND:
        return physim_world_rewind(world, subject->checkpoint);
    default:
        return physim_world_load(world, subject->snapshot.at, size);
    }
}

// Loading makes a new world, whose first step is slower, so it has rounds of its own at the end.
static bool add_times(Subject *subject, Table *table, Error *error) {
    double best[ACTION_COUNT] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
    for (int turn = 0; turn < ROUNDS * ACTION_COUNT; turn++) {
        const Action action =
            turn < ROUNDS * ACTION_LOAD ? (Action)(turn % ACTION_LOAD) : ACTION_LOAD;
        const double start = clock_seconds();
        const PhysimStatus status = act(subject, action);
        best[action] = dmin(best[action], clock_seconds() - start);
        if (status != PHYSIM_OK) {
            return engine_error(&subject->simulation.built, status, error, "%s", headings[action]);
        }
    }
    for (int i = 0; i < ACTION_COUNT; i++) {
        table_number(table, number_round(1e6 * best[i], 3));
    }
    const double rollback = best[ACTION_CHECKPOINT] + best[ACTION_REWIND];
    table_number(table, number_round(rollback / best[ACTION_STEP], 2));
    return true;
}

static bool add_row(const char *path, Table *table, Error *error) {
    Scenario *scenario = NULL;
    Subject subject = {0};
    bool ok = scenario_open(path, NULL, &scenario, error) &&
              simulation_create(scenario, (Machine){0}, &subject.simulation, error);
    while (ok && subject.simulation.frame.step < scenario->steps / 2) {
        ok = simulation_step(&subject.simulation, error);
    }
    ok = ok && simulation_save(&subject.simulation, &subject.snapshot, &subject.playback, error);
    if (ok) {
        table_text(table, scenario->name);
        table_number(table, scenario->bodies.count);
        ok = add_times(&subject, table, error);
    }
    if (subject.checkpoint) {
        physim_checkpoint_destroy(subject.checkpoint);
    }
    ARRAY_FREE(&default_allocator, subject.snapshot);
    ARRAY_FREE(&default_allocator, subject.playback);
    simulation_free(&subject.simulation);
    scenario_destroy(scenario);
    return ok;
}

int main(int count, char **words) {
    Table table = {0};
    table_column(&table, "scene");
    table_column(&table, "bodies");
    for (int i = 0; i < ACTION_COUNT; i++) {
        table_column(&table, headings[i]);
    }
    table_column(&table, "checkpoint and rewind, in steps");
    Error error;
    bool ok = count > 1 || error_set(&error, ERROR_INPUT, "usage: bench_rollback SCENARIO...");
    for (int i = 1; ok && i < count; i++) {
        ok = add_row(words[i], &table, &error);
    }
    ok = ok && table_print(&table, TABLE_MARKDOWN, stdout, &error);
    table_free(&table);
    if (!ok) {
        terminal_note(COLOUR_RED, "error", "%s", error.message);
    }
    return ok ? 0 : (int)error.kind;
}
