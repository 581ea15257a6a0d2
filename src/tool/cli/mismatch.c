#include "tool/cli/mismatch.h"

#include "engine/2d/math/dvec.h"
#include "tool/run/golden_store.h"
#include "tool/run/record.h"
#include "tool/support/escape.h"
#include "tool/support/number.h"

#include <string.h>

const Option option_artifacts = {
    .name = "artifacts",
    .kind = OPTION_FOLDER,
    .value = "DIR",
    .help = "for each mismatch, keep the trace, the step log and the snapshot before the first "
            "bad step",
};
const Option option_metric_tolerance = {
    .name = "tolerance",
    .kind = OPTION_NUMBER,
    .value = "SHARE",
    .high = INFINITY,
    .help = "compare the metrics instead of the hashes, whatever the physics revision, and let "
            "each change by this share (0.05 is 5 %)",
};

// The least that a share is taken of, so that a figure near zero has room to change.
static double metric_scale(const Scenario *scenario, Metric metric) {
    switch (metric) {
    case METRIC_MAX_LIMIT_LINEAR:
        return scenario->tolerances.limit_linear;
    case METRIC_MAX_LIMIT_ANGULAR:
        return scenario->tolerances.limit_angular;
    case METRIC_MAX_PENETRATION:
    case METRIC_MAX_JOINT_ERROR:
        return scenario->tolerances.depth;
    case METRIC_LOST_TIME:
        return 1 / scenario->hz;
    default:
        return 1;
    }
}

// Lists those that changed by more than the share. One that either side lacks is not compared.
static bool same_metrics(const Comparison *comparison, double share, Text *details) {
    bool same = true;
    for (int i = 0; i < METRIC_COUNT; i++) {
        const double then = comparison->then->metrics.values[i];
        const double now = comparison->now->metrics.values[i];
        const double scale = dmax(fabs(then), metric_scale(comparison->scenario, (Metric)i));
        if (fabs(now - then) > share * scale) {
            text_printf(details, "%s was %s, now %s\n", metric_names[i], NUMBER(then), NUMBER(now));
            same = false;
        }
    }
    return same;
}

static void classify_loosely(const Comparison *comparison, Finding *finding) {
    const double share = argument_number(comparison->arguments, &option_metric_tolerance, 0);
    if (isnan(comparison->then->metrics.values[METRIC_TUNNELING])) {
        finding->status = STATUS_METRICS_CHANGED;
        text_add(&finding->message, "the golden file has no metrics to compare");
    } else if (!same_metrics(comparison, share, &finding->details)) {
        finding->status = STATUS_METRICS_CHANGED;
        text_add(&finding->message, "the metrics changed by more than the tolerance");
    }
}

static void add_first_step(Finding *finding) {
    if (finding->step == NO_STEP) {
        text_add(&finding->message, "; every step's hash is the same");
    } else {
        text_printf(&finding->message, "; the result differs from step %u", finding->step);
    }
}

static void classify_exactly(const Comparison *comparison, Finding *finding) {
    const Golden *then = comparison->then;
    const Golden *now = comparison->now;
    const bool metrics_hold = same_metrics(comparison, 0, &finding->details);
    const bool hashes_hold = finding->step == NO_STEP && then->hash == now->hash;
    // A new revision leaves most methods as they were, and their files then still hold.
    if (then->physics != now->physics && !(hashes_hold && metrics_hold)) {
        finding->status = STATUS_PHYSICS_CHANGED;
        text_printf(&finding->message, "the physics revision changed from %u to %u", then->physics,
                    now->physics);
        add_first_step(finding);
        text_add(&finding->details, metrics_hold ? "The metrics are the same.\n" : "");
    } else if (finding->step != NO_STEP) {
        finding->status = STATUS_FAULT;
        text_printf(&finding->message,
                    "the same inputs gave another result, from step %u: a determinism fault",
                    finding->step);
    } else if (then->hash != now->hash) {
        finding->status = STATUS_FAULT;
        text_add(&finding->message, "the golden file's hash does not follow from its steps'");
    } else if (!metrics_hold) {
        finding->status = STATUS_METRICS_CHANGED;
        text_add(&finding->message, "the metrics changed");
        add_first_step(finding);
    }
}

void mismatch_classify(const Comparison *comparison, Finding *finding) {
    const Golden *then = comparison->then;
    const Golden *now = comparison->now;
    finding->step = golden_first_difference(then, now);
    Text changes = {0};
    if (then->scenario != now->scenario) {
        finding->status = STATUS_SCENARIO_CHANGED;
        if (then->hashes.count != now->hashes.count) {
            text_printf(&changes, "steps %u, now %u", then->hashes.count - 1,
                        now->hashes.count - 1);
        }
        golden_inputs_compare(&then->inputs, comparison->scenario, &changes);
        text_add(&finding->message, "the scenario changed");
        if (changes.length > 0) {
            text_printf(&finding->message, " (%s)", changes.at);
        }
        add_first_step(finding);
        same_metrics(comparison, 0, &finding->details);
    } else if (!golden_same_method(then, now, &changes)) {
        finding->status = STATUS_METHOD_CHANGED;
        text_printf(&finding->message, "the method changed (%s)", text_string(&changes));
        add_first_step(finding);
        same_metrics(comparison, 0, &finding->details);
    } else if (argument_given(comparison->arguments, &option_metric_tolerance)) {
        classify_loosely(comparison, finding);
    } else {
        classify_exactly(comparison, finding);
    }
    finding->message.failed |= changes.failed;
    text_free(&changes);
}

typedef enum Artifact {
    ARTIFACT_TRACE,
    ARTIFACT_LOG,
    ARTIFACT_SNAPSHOT,
    ARTIFACT_COUNT,
} Artifact;

// Runs it again, so that runs that pass pay nothing for artifacts.
static bool keep_artifacts(const Comparison *comparison, const Text *paths, Finding *finding,
                           Error *error) {
    const bool saves = paths[ARTIFACT_SNAPSHOT].length > 0;
    Recorder recorder = {0};
    Output snapshot = {0};
    const RunObserver observer = recorder_observer(&recorder);
    RunOptions options = *comparison->options;
    options.observers = &observer;
    options.observer_count = 1;
    Run *run = NULL;
    const bool ok =
        output_make_folders(paths[ARTIFACT_TRACE].at, error) &&
        recorder_open(&recorder, paths[ARTIFACT_LOG].at, paths[ARTIFACT_TRACE].at, error) &&
        run_create(comparison->scenario, &options, &run, error) &&
        (!saves ||
         (output_open(&snapshot, paths[ARTIFACT_SNAPSHOT].at, error) &&
          run_to(run, finding->step - 1, error) && run_save(run, snapshot.stream, error))) &&
        run_to(run, UINT32_MAX, error) && output_commit(&snapshot, error) &&
        recorder_commit(&recorder, error);
    RunResult result;
    run_finish(run, &result);
    if (ok && result.hash != comparison->now->hash) {
        text_add(&finding->details, "A second run, made for the artifacts, gave yet another "
                                    "result: the fault comes and goes.\n");
    }
    run_result_free(&result);
    output_discard(&snapshot);
    recorder_free(&recorder);
    return ok;
}

static void add_word(Text *line, const char *word) {
    text_add_char(line, ' ');
    escape_add(line, ESCAPE_SHELL, word);
}

static void add_option(Text *line, const char *name, const char *value) {
    text_printf(line, " --%s", name);
    add_word(line, value);
}

// Repeats those of the options that `verify` was given. The list ends with NULL.
static void repeat_options(Text *line, const Arguments *arguments, const Option *const *options) {
    for (; *options; options++) {
        size_t count = 0;
        const char *const *values = argument_list(arguments, *options, &count);
        for (size_t i = 0; i < count; i++) {
            add_option(line, (*options)->name, values[i]);
        }
    }
}

static const Option *const scenario_options[] = {&option_set, &option_steps, &option_hz, NULL};

static void start_command(Text *line, const Comparison *comparison, const char *name) {
    text_add_char(line, ' ');
    add_word(line, comparison->arguments->program);
    add_word(line, name);
}

static void add_run_command(const Comparison *comparison, Finding *finding, bool this_machine) {
    static const Option *const engine[] = {ENGINE_OPTIONS, NULL};
    static const Option *const machine[] = {MACHINE_OPTIONS, NULL};
    Text *line = &finding->details;
    start_command(line, comparison, "run");
    add_word(line, finding->path);
    add_option(line, "method", text_string(&finding->method));
    repeat_options(line, comparison->arguments, scenario_options);
    if (comparison->options->engine) {
        repeat_options(line, comparison->arguments, engine);
    } else if (this_machine) {
        repeat_options(line, comparison->arguments, machine);
    }
    text_add(line, " --no-expect");
}

static void add_commands(const Comparison *comparison, const Text *artifacts, Finding *finding) {
    Text *details = &finding->details;
    const bool kept = artifacts[ARTIFACT_TRACE].length > 0;
    if (artifacts[ARTIFACT_SNAPSHOT].length > 0) {
        text_printf(details, "To start just before step %u:\n", finding->step);
        add_run_command(comparison, finding, true);
        add_option(details, "resume", artifacts[ARTIFACT_SNAPSHOT].at);
        text_add_char(details, '\n');
    }
    text_add(details, "To find the body and field, run this where the golden file still holds:\n");
    add_run_command(comparison, finding, false);
    text_add(details, " --trace good.csv\nand then this here:\n");
    if (!kept) {
        add_run_command(comparison, finding, true);
        text_add(details, " --trace bad.csv\n");
    }
    start_command(details, comparison, "diff");
    add_word(details, "good.csv");
    add_word(details, kept ? artifacts[ARTIFACT_TRACE].at : "bad.csv");
    add_option(details, "scenario", finding->path);
    repeat_options(details, comparison->arguments, scenario_options);
    text_add_char(details, '\n');
}

bool mismatch_investigate(const Comparison *comparison, Finding *finding, Error *error) {
    static const char *const extensions[ARTIFACT_COUNT] = {".csv", ".jsonl", ".snapshot"};
    const char *folder = argument_text(comparison->arguments, &option_artifacts, NULL);
    const bool can_save = !comparison->options->engine && finding->step > 0;
    Text paths[ARTIFACT_COUNT] = {0};
    bool ok = true;
    for (int i = 0; folder && i < (can_save ? ARTIFACT_COUNT : ARTIFACT_SNAPSHOT); i++) {
        golden_path(&paths[i], folder, comparison->key, text_string(&finding->method),
                    extensions[i]);
        ok = ok && text_check(&paths[i], error);
    }
    ok = ok && (!folder || keep_artifacts(comparison, paths, finding, error));
    if (ok) {
        add_commands(comparison, paths, finding);
    }
    for (int i = 0; i < ARTIFACT_COUNT; i++) {
        text_free(&paths[i]);
    }
    return ok;
}
