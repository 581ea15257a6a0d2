#include "tool/cli/single.h"

#include "engine/common/clock.h"
#include "tool/cli/common.h"
#include "tool/run/record.h"
#include "tool/run/summary.h"
#include "tool/support/path.h"

#include <string.h>

const Option option_log = {
    .name = "log",
    .kind = OPTION_FILE,
    .value = "FILE",
    .help = "write a row a step: CSV for .csv, otherwise JSON Lines; - is standard output",
};
const Option option_trace = {
    .name = "trace",
    .kind = OPTION_FILE,
    .value = "FILE",
    .help = "write every body's state at every step, as CSV",
};
const Option option_save = {
    .name = "save",
    .kind = OPTION_FILE,
    .value = "FILE",
    .help = "write a snapshot of the last step",
};
const Option option_save_at = {
    .name = "save-at",
    .kind = OPTION_COUNT,
    .value = "STEP",
    .high = UINT32_MAX,
    .help = "take the snapshot at this step instead",
};
const Option option_resume = {
    .name = "resume",
    .kind = OPTION_FILE,
    .value = "FILE",
    .help = "go on from a snapshot of the same scenario and method",
};

typedef struct Single {
    const Arguments *arguments;
    Scenario *scenario;
    RunOptions options;
    Summary summary;
    Recorder recorder;
    Output snapshot, page;
    Progress progress;
    RunResult result;
} Single;

static bool is_standard(const char *path) {
    return path && strcmp(path, "-") == 0;
}

// Devices such as /dev/null take any number of writers.
static bool collide(const char *written, const char *other) {
    return written && other && strncmp(written, "/dev/", 5) != 0 &&
           (strcmp(written, other) == 0 || path_same_file(written, other));
}

// No file may be written twice, or over an input. A snapshot may replace the one resumed from.
static bool check_paths(const Single *single, Error *error) {
    const Arguments *arguments = single->arguments;
    const Option *const writers[] = {&option_log, &option_trace, &option_save, &option_output,
                                     NULL};
    const char *const inputs[] = {arguments->operands[0], single->options.trace,
                                  single->options.reference, single->options.resume};
    for (size_t i = 0; writers[i]; i++) {
        const char *path = argument_text(arguments, writers[i], NULL);
        for (size_t k = 0; k < i; k++) {
            if (collide(path, argument_text(arguments, writers[k], NULL))) {
                return error_set(error, ERROR_INPUT, "--%s and --%s both write to %s",
                                 writers[k]->name, writers[i]->name, path);
            }
        }
        for (size_t k = 0; k < COUNT_OF(inputs) - (writers[i] == &option_save); k++) {
            if (!is_standard(path) && collide(path, inputs[k])) {
                return error_set(error, ERROR_INPUT, "--%s would replace the input %s",
                                 writers[i]->name, path);
            }
        }
    }
    size_t readers = 0;
    for (size_t k = 0; k < COUNT_OF(inputs); k++) {
        readers += is_standard(inputs[k]);
    }
    return readers < 2 || error_set(error, ERROR_INPUT, "only one input can be standard input");
}

static bool read_options(Single *single, const char *trace, Error *error) {
    const Arguments *arguments = single->arguments;
    RunOptions *options = &single->options;
    if (!cli_run_options(arguments, options, error)) {
        return false;
    }
    options->trace = trace;
    options->resume = argument_text(arguments, &option_resume, NULL);
    options->keep_hashes = argument_given(arguments, &option_save);
    if (argument_given(arguments, &option_engine) && !argument_given(arguments, &option_method)) {
        return error_set(error, ERROR_INPUT, "--engine only defines one; choose it with --method");
    }
    if (options->engine && options->keep_hashes) {
        return error_set(error, ERROR_INPUT, "only physim's own engine can save a run");
    }
    if (argument_given(arguments, &option_save_at) && !options->keep_hashes) {
        return error_set(error, ERROR_INPUT, "--save-at needs --save FILE");
    }
    return check_paths(single, error);
}

// They are opened before the run, so that a bad path does not waste it.
static bool open_outputs(Single *single, Error *error) {
    const Arguments *arguments = single->arguments;
    const char *snapshot = argument_text(arguments, &option_save, NULL);
    const char *page = argument_text(arguments, &option_output, NULL);
    return recorder_open(&single->recorder, argument_text(arguments, &option_log, NULL),
                         argument_text(arguments, &option_trace, NULL), error) &&
           (!snapshot || output_open(&single->snapshot, snapshot, error)) &&
           (!page || output_open(&single->page, page, error));
}

static bool stdout_is_taken(const Single *single) {
    return single->recorder.log.stream == stdout || single->recorder.trace.stream == stdout ||
           single->snapshot.stream == stdout;
}

static bool show_progress(void *context, const RunStep *step, Error *error) {
    (void)error;
    progress_update(context, step->frame.step);
    return true;
}

static bool save_on_the_way(Single *single, Run *run, Error *error) {
    const uint32_t first = run_latest(run)->frame.step;
    const uint32_t last = single->scenario->steps;
    const uint32_t step = argument_count(single->arguments, &option_save_at, last);
    if (step < first || step > last) {
        return error_set(error, ERROR_INPUT, "--save-at %u: the run goes from step %u to %u", step,
                         first, last);
    }
    return run_to(run, step, error) && run_save(run, single->snapshot.stream, error) &&
           output_commit(&single->snapshot, error);
}

static bool perform(Single *single, Error *error) {
    single->progress = progress_start("steps", 0, single->scenario->steps);
    single->progress.enabled &= !stdout_is_taken(single);
    const RunObserver observers[] = {summary_observer(&single->summary),
                                     recorder_observer(&single->recorder),
                                     {show_progress, &single->progress}};
    RunOptions options = single->options;
    options.observers = observers;
    options.observer_count = COUNT_OF(observers);
    Run *run = NULL;
    const bool ok = run_create(single->scenario, &options, &run, error) &&
                    (!single->snapshot.stream || save_on_the_way(single, run, error)) &&
                    run_to(run, UINT32_MAX, error);
    run_finish(run, &single->result);
    progress_clear(&single->progress);
    // The steps before a state overflowed are what its cause is found from.
    return (ok || single->result.diverged) && recorder_commit(&single->recorder, error) && ok;
}

static bool print_summary(Single *single, FILE *stream, Error *error) {
    const uint32_t saved_by = single->result.resumed_physics;
    if (saved_by != 0 && saved_by != physim_physics_revision()) {
        cli_warn(
            "%s: the physics has changed: it was saved under revision %u, and went on under %u",
            single->options.resume, saved_by, physim_physics_revision());
    }
    if (!single->result.built_in && scenario_has_triggers(single->scenario)) {
        cli_warn("%s: a trace does not say when a \"when\" event fired, so what one did may read "
                 "as a fault, and expectations on figures are skipped",
                 single->scenario->name);
    }
    Output *page = &single->page;
    if (argument_given(single->arguments, &option_json) ||
        (page->stream && path_has_extension(page->path, ".json"))) {
        summary_print_json(&single->summary, &single->result, stream);
    } else if (!summary_print(&single->summary, &single->result, stream, error)) {
        return false;
    }
    return output_commit(page, error);
}

static bool run_and_print(Single *single, const char *trace, Error *error) {
    const Arguments *arguments = single->arguments;
    const double start = clock_seconds();
    if (!read_options(single, trace, error) ||
        !cli_open_scenario(arguments, arguments->operands[0], &single->scenario, error)) {
        return false;
    }
    const double reading_ms = 1000 * (clock_seconds() - start);
    single->summary = (Summary){
        .scenario = single->scenario,
        .engine = single->options.engine ? argument_text(arguments, &option_method, NULL) : NULL,
        .trace = trace,
    };
    if (!open_outputs(single, error)) {
        return false;
    }
    FILE *terminal = stdout_is_taken(single) ? stderr : stdout;
    if (!perform(single, error)) {
        return false;
    }
    single->result.timing.load_ms += reading_ms;
    return print_summary(single, single->page.stream ? single->page.stream : terminal, error);
}

bool cli_single_run(const Arguments *arguments, const char *trace, bool *passed, Error *error) {
    Single single = {.arguments = arguments};
    const bool ok = run_and_print(&single, trace, error);
    *passed =
        single.result.grades[GRADE_FAILED] == 0 || argument_given(arguments, &option_no_expect);
    run_result_free(&single.result);
    recorder_free(&single.recorder);
    output_discard(&single.snapshot);
    output_discard(&single.page);
    scenario_destroy(single.scenario);
    return ok;
}
