// What a mismatch leaves to find its cause with: files, and the commands that read them.
#include "tool/run/golden_store.h"
#include "tool/run/record.h"
#include "tool/support/escape.h"
#include "tool/verify/mismatch.h"

typedef enum Artifact {
    ARTIFACT_TRACE,
    ARTIFACT_LOG,
    ARTIFACT_SNAPSHOT,
    ARTIFACT_COUNT,
} Artifact;

// Runs it again, so that runs that pass pay nothing for artifacts.
static bool keep_artifacts(const GoldenComparison *comparison, const Text *paths, Finding *finding,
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

static void start_command(Text *line, const GoldenComparison *comparison, const char *name) {
    text_add_char(line, ' ');
    text_add(line, text_string(&comparison->verify->words.program));
    add_word(line, name);
}

static void add_run_command(const GoldenComparison *comparison, Finding *finding,
                            bool this_machine) {
    Text *line = &finding->details;
    start_command(line, comparison, "run");
    add_word(line, finding->path);
    add_option(line, "method", text_string(&finding->method));
    text_add(line, text_string(&comparison->verify->words.scenario));
    if (comparison->options->engine) {
        text_add(line, text_string(&comparison->verify->words.engine));
    } else if (this_machine) {
        text_add(line, text_string(&comparison->verify->words.machine));
    }
    text_add(line, " --no-expect");
}

static void add_commands(const GoldenComparison *comparison, const Text *artifacts,
                         Finding *finding) {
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
    text_add(details, text_string(&comparison->verify->words.scenario));
    text_add_char(details, '\n');
}

bool mismatch_investigate(const GoldenComparison *comparison, Finding *finding, Error *error) {
    static const char *const extensions[ARTIFACT_COUNT] = {".csv", ".jsonl", ".snapshot"};
    const char *folder = comparison->verify->artifacts;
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
