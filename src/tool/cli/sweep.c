#include "tool/batch/sweep.h"
#include "engine/common/clock.h"
#include "tool/cli/command.h"
#include "tool/cli/many.h"
#include "tool/import/open.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_ALIGNED_ROWS = 2000, // an aligned table shows nothing until its last row
};

static const Option option_vary = {
    .name = "vary",
    .kind = OPTION_TEXT,
    .value = "KEY=VALUES",
    .help =
        "a key of --set, or method, with a list (30,60) or range (1..8, 10..100:4, 1..1000:4:log)",
    .repeatable = true,
};
static const Option option_shard = {
    .name = "shard",
    .kind = OPTION_TEXT,
    .value = "I/N",
    .help = "make only runs I, I+N, I+2N and so on, for `physim merge` to join",
};
static const Option option_restart = {
    .name = "restart",
    .help = "replace the file of -o instead of going on from its rows",
};

// All that a Sweep points to.
typedef struct Plan {
    ScenarioSource *source;
    Grid grid;
    Trials trials;
    Sweep sweep;
} Plan;

// Shard 0 is shard N, so that I may count from 0 or from 1.
static bool read_shard(const char *text, Sweep *sweep, Error *error) {
    const char *slash = strchr(text, '/');
    double shard;
    uint64_t shards;
    if (!slash || number_scan(text, slash, &shard) != slash ||
        !number_parse_count(slash + 1, GRID_MOST_POINTS, &shards) || shards == 0 || shard < 0 ||
        shard > (double)shards || shard != (uint32_t)shard) {
        return error_set(error, ERROR_INPUT, "--shard takes I/N, with I from 1 to N, not \"%s\"",
                         text);
    }
    sweep->shards = (uint32_t)shards;
    sweep->shard = shard > 0 ? (uint32_t)shard : sweep->shards;
    return true;
}

static bool add_own_method(const Plan *plan, const Arguments *arguments, Text *axis, Error *error) {
    Scenario *scenario;
    char name[METHOD_TEXT_SIZE];
    const Trial trial = {.overrides = cli_overrides(arguments)};
    if (!trial_scenario(&trial, plan->source, NULL, &scenario, error)) {
        return false;
    }
    text_add(axis, method_name(&scenario->method, name));
    scenario_destroy(scenario);
    return true;
}

// Every sweep has an axis of methods: that of --vary, or else one of --methods, which comes first.
static bool plan_methods(const Arguments *arguments, Plan *plan, Error *error) {
    if (!cli_grid(arguments, &option_vary, &plan->grid, error)) {
        return false;
    }
    const Axis *methods = grid_find(&plan->grid, "method");
    bool ok = true;
    if (methods) {
        for (uint32_t i = 0; ok && i < methods->spans.count; i++) {
            const char *name = methods->spans.at[i].literal;
            ok = name ? cli_add_trial(arguments, name, &plan->trials, error)
                      : error_set(error, ERROR_INPUT, "--vary method takes names, not a range");
        }
        return ok;
    }
    Text axis = {0};
    ok = cli_trials(arguments, NULL, &plan->trials, error);
    for (uint32_t i = 0; ok && i < plan->trials.list.count; i++) {
        const char *name = plan->trials.list.at[i].name;
        text_printf(&axis, "%s%s", i == 0 ? "method=" : ",", name ? name : "");
        ok = name || add_own_method(plan, arguments, &axis, error);
    }
    ok = ok && text_check(&axis, error) && grid_add_first(&plan->grid, axis.at, error);
    text_free(&axis);
    return ok;
}

static bool make_plan(const Arguments *arguments, Plan *plan, Error *error) {
    Sweep *sweep = &plan->sweep;
    if (!read_shard(argument_text(arguments, &option_shard, "1/1"), sweep, error) ||
        !scenario_source_open(arguments->operands[0], &plan->source, error) ||
        !plan_methods(arguments, plan, error)) {
        return false;
    }
    sweep->source = plan->source;
    sweep->grid = &plan->grid;
    sweep->trials = plan->trials.list.at;
    sweep->jobs = cli_timed_jobs(arguments);
    Text warnings = {0};
    const bool ok = sweep_check(sweep, &warnings, error);
    for (size_t i = 0; ok && i < warnings.length; i += strlen(warnings.at + i) + 1) {
        cli_warn("%s", warnings.at + i);
    }
    text_free(&warnings);
    return ok;
}

static bool can_continue(const char *path, TableFormat format) {
    struct stat status;
    return (format == TABLE_CSV || format == TABLE_JSON_LINES) && strcmp(path, "-") != 0 &&
           strncmp(path, "/dev/std", 8) != 0 &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

static void print_tally(const SweepTally *tally, double seconds) {
    const uint64_t *statuses = tally->statuses;
    const uint64_t unfinished = statuses[TRIAL_REFUSED] + statuses[TRIAL_ERROR];
    if (unfinished > 0) {
        cli_warn("%" PRIu64 " of the runs did not finish; the first is %s", unfinished,
                 tally->first_error.message);
    }
    if (seconds >= 1) {
        terminal_note(COLOUR_BOLD, "done",
                      "%" PRIu64 " runs passed (%" PRIu64 " of them faulty) and %" PRIu64
                      " failed in %s s, with %s s in steps "
                      "and %s s in the referee",
                      statuses[TRIAL_PASSED], tally->faulty, statuses[TRIAL_FAILED],
                      BRIEF(seconds, 3), BRIEF(tally->step_ms / 1000, 3),
                      BRIEF(tally->referee_ms / 1000, 3));
    }
}

static bool carry_out(const Arguments *arguments, const Sweep *sweep, Error *error) {
    const bool watched = !argument_given(arguments, &option_output) && terminal_is(stdout) &&
                         sweep_rows(sweep) <= MOST_ALIGNED_ROWS;
    TableFormat format;
    const char *path;
    if (!cli_table_format(arguments, watched ? TABLE_TEXT : TABLE_CSV, &format, error) ||
        !cli_output_path(arguments, &path, error)) {
        return false;
    }
    const double start = clock_seconds();
    SweepWriter writer = sweep_writer(sweep, format);
    SweepTally tally = {0};
    bool ok;
    if (can_continue(path, format)) {
        ok = sweep_continue(sweep, &writer, path, argument_given(arguments, &option_restart),
                            &tally, error);
    } else {
        Output output;
        ok = output_open(&output, path, error);
        writer.stream = output.stream;
        ok = cli_close_output(&output, ok && sweep_write(sweep, 0, &writer, path, &tally, error),
                              error);
    }
    if (ok) {
        print_tally(&tally, clock_seconds() - start);
    }
    table_free(&writer.table);
    return ok;
}

static bool sweep(const Arguments *arguments, bool *passed, Error *error) {
    *passed = true; // an expectation's outcome is data here
    Plan plan = {0};
    const bool ok = make_plan(arguments, &plan, error) && carry_out(arguments, &plan.sweep, error);
    cli_trials_free(&plan.trials);
    grid_free(&plan.grid);
    scenario_source_destroy(plan.source);
    return ok;
}

const Command command_sweep = {
    .name = "sweep",
    .operands = "SCENARIO",
    .fewest = 1,
    .most = 1,
    .summary = "run every combination of some values, as a table",
    .about = "Makes the runs in parallel and writes a row for each, in a fixed order with the last "
             "--vary changing fastest. A run that cannot finish is a row too.\n"
             "The rows are CSV, or an aligned table if they are few and go to a terminal. With -o "
             "FILE.csv or FILE.jsonl, the same command goes on from the rows that the file already "
             "has. `physim report FILE` draws them.",
    .examples =
        "physim sweep scenarios/drawer.json --methods discrete,predictive --vary hz=30,60,120\n"
        "physim sweep scenarios/drawer.json --vary drawer.velocity.x=1..100:9:log -o speeds.csv",
    .options = (const Option *const[]){&option_vary, METHODS_OPTIONS, ENGINE_OPTIONS,
                                       &option_reference, &option_repeat, &option_no_referee,
                                       &option_no_expect_implied, &option_shard, &option_restart,
                                       TABLE_OPTIONS, &option_jobs, MACHINE_OPTIONS, NULL},
    .run = sweep,
};
