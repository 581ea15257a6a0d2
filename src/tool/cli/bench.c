#include "tool/batch/baseline.h"
#include "tool/cli/command.h"
#include "tool/cli/many.h"
#include "tool/import/open.h"
#include "tool/support/path.h"

#include <math.h>
#include <string.h>

static const Option option_warmup = {
    .name = "warmup",
    .kind = OPTION_COUNT,
    .value = "N",
    .high = 100000,
    .help = "runs to make first and not count (default: 1)",
};
static const Option option_counted = {
    .name = "repeat",
    .kind = OPTION_COUNT,
    .value = "N",
    .low = 1,
    .high = 100000,
    .help = "runs to count (default: 5, or up to 100 short ones)",
};
static const Option option_baseline = {
    .name = "baseline",
    .kind = OPTION_FILE,
    .value = "FILE",
    .help = "compare with a file that `bench -o FILE.json` saved, and exit with 1 on a slowdown",
};
static const Option option_threshold = {
    .name = "threshold",
    .kind = OPTION_NUMBER,
    .value = "PERCENT",
    .high = 1e6,
    .help = "the least slowdown that counts (default: 10)",
};

typedef struct Session {
    const Arguments *arguments;
    Trials trials;
    FoundFiles files;
    BenchBaseline baseline;
    Benches benches;
    Progress progress;
} Session;

static bool measure_file(Session *session, const FoundFile *file, Error *error) {
    const BenchPlan plan = {argument_count(session->arguments, &option_warmup, 1),
                            argument_count(session->arguments, &option_counted, 0)};
    ScenarioSource *source = NULL;
    bool ok = scenario_source_open(file->path, &source, error);
    for (uint32_t i = 0; ok && i < session->trials.list.count; i++) {
        const Trial *trial = &session->trials.list.at[i];
        Scenario *scenario;
        Bench bench;
        ok = trial_scenario(trial, source, NULL, &scenario, error);
        if (ok && i == 0 && scenario->warnings.count > 0) {
            progress_clear(&session->progress);
            cli_print_warnings(scenario);
        }
        ok = ok && bench_measure(trial, scenario, plan, &bench, error);
        bench.file = file->relative;
        ok = ok &&
             (ARRAY_PUSH(&default_allocator, session->benches, bench) || error_no_memory(error));
        progress_update(&session->progress, session->benches.count);
        scenario_destroy(scenario);
    }
    scenario_source_destroy(source);
    return ok;
}

// A baseline that knows none of them would pass whatever happened, so that is an error.
static bool judge(Session *session, const char *path, bool *passed, Error *error) {
    const double threshold = argument_number(session->arguments, &option_threshold, 10) / 100;
    bool any = false;
    for (uint32_t i = 0; i < session->benches.count; i++) {
        Bench *bench = &session->benches.at[i];
        const Bench *before =
            bench_baseline_find(&session->baseline, bench, session->trials.list.count == 1);
        if (!before) {
            cli_warn("%s under %s is not in the baseline", bench->file, bench->method);
            continue;
        }
        any = true;
        bench_baseline_judge(before, threshold, bench);
        if (bench_difference(before, bench)) {
            cli_warn("%s under %s: %s has changed since the baseline", bench->file, bench->method,
                     bench_difference(before, bench));
        }
        if (isnan(bench->step_ms.median)) {
            return error_set(error, ERROR_INPUT,
                             "%s under %s: the engine reported no step_ms to compare", bench->file,
                             bench->method);
        }
        if (bench->verdict == BENCH_INCONCLUSIVE) {
            cli_warn("%s under %s is inconclusive: it changed by %s %%, and the noise is %s %%; "
                     "raise --repeat, or use a quieter machine",
                     bench->file, bench->method, BRIEF(100 * bench->change, 3),
                     BRIEF(100 * bench->noise, 3));
        } else if (bench->verdict == BENCH_SLOWER) {
            *passed = false;
            terminal_note(COLOUR_RED, "slower", "%s under %s, by %s %%", bench->file, bench->method,
                          BRIEF(100 * bench->change, 3));
        }
    }
    return any || error_set(error, ERROR_INPUT, "%s holds none of these benchmarks", path);
}

static bool measure(Session *session, bool *passed, Error *error) {
    const char *baseline = argument_text(session->arguments, &option_baseline, NULL);
    bool ok = !baseline || bench_baseline_read(baseline, &session->baseline, error);
    session->progress = progress_start("benchmarks", 0,
                                       (uint64_t)session->files.count * session->trials.list.count);
    for (uint32_t i = 0; ok && i < session->files.count; i++) {
        ok = measure_file(session, &session->files.at[i], error);
    }
    progress_clear(&session->progress);
    return ok && (!baseline || judge(session, baseline, passed, error));
}

static bool bench(const Arguments *arguments, bool *passed, Error *error) {
    Session session = {.arguments = arguments};
    Output output = {0};
    TableFormat format;
    const bool saved = strcmp(argument_text(arguments, &option_output, "-"), "-") != 0;
    bool ok =
        cli_trials(arguments, NULL, &session.trials, error) &&
        path_find_scenarios(arguments->operands, arguments->operand_count, &session.files, error) &&
        cli_open_table(arguments, saved ? TABLE_JSON : TABLE_TEXT, &format, &output, error) &&
        measure(&session, passed, error) &&
        bench_print(session.benches.at, session.benches.count, format, output.stream, error);
    const bool to_file = output.draft != NULL;
    ok = cli_close_output(&output, ok, error) &&
         (!to_file || bench_print(session.benches.at, session.benches.count,
                                  argument_given(arguments, &option_json) ? TABLE_JSON : TABLE_TEXT,
                                  stdout, error));
    ARRAY_FREE(&default_allocator, session.benches);
    bench_baseline_free(&session.baseline);
    found_files_free(&session.files);
    cli_trials_free(&session.trials);
    return ok;
}

const Command command_bench = {
    .name = "bench",
    .operands = "PATH...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "time scenarios carefully, against a saved baseline",
    .about =
        "Runs each scenario several times, one at a time and without the referee. It prints "
        "the median time in steps and its spread, the slowest steps, the time by phase, the "
        "world's peak memory and the hash.\n"
        "Against a baseline, a slowdown counts when it is beyond both the threshold and the "
        "noise of the two measurements. Noise above the threshold makes the rest inconclusive.",
    .examples = "physim bench scenarios/drawer.json -o baseline.json\n"
                "physim bench scenarios/drawer.json --baseline baseline.json --threshold 5",
    .options =
        (const Option *const[]){METHODS_OPTIONS, ENGINE_OPTIONS, &option_warmup, &option_counted,
                                &option_baseline, &option_threshold, &option_no_referee,
                                &option_no_expect_implied, TABLE_OPTIONS, MACHINE_OPTIONS, NULL},
    .run = bench,
};
