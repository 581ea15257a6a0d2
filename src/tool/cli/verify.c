#include "tool/verify/verify.h"
#include "tool/cli/command.h"
#include "tool/cli/common.h"
#include "tool/support/escape.h"

#include <math.h>
#include <string.h>

static const Option option_artifacts = {
    .name = "artifacts",
    .kind = OPTION_FOLDER,
    .value = "DIR",
    .help = "for each mismatch, keep the trace, the step log and the snapshot before the first "
            "bad step",
};
static const Option option_metric_tolerance = {
    .name = "tolerance",
    .kind = OPTION_NUMBER,
    .value = "SHARE",
    .high = INFINITY,
    .help = "compare the metrics instead of the hashes, whatever the physics revision, and let "
            "each change by this share (0.05 is 5 %)",
};
static const Option option_golden = {
    .name = "golden",
    .kind = OPTION_FOLDER,
    .value = "DIR",
    .help = "the folder of golden files (default golden)",
};
static const Option option_update = {
    .name = "update",
    .help = "write the golden files instead of checking them",
};
static const Option option_prune = {
    .name = "prune",
    .help = "with --update, delete golden files whose scenario is gone",
};
static const Option option_expect = {
    .name = "expect",
    .help = "also fail when a scenario's expectation does",
};
static const Option option_expect_off = {
    .name = "no-expect",
    .help = "only count the expectations that fail, which is the default",
};

static bool check_usage(const Arguments *arguments, bool update, Error *error) {
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (strcmp(arguments->operands[i], "-") == 0) {
            return error_set(error, ERROR_INPUT,
                             "standard input has no path to name a golden file by");
        }
    }
    if (argument_given(arguments, &option_prune) && !update) {
        return error_set(error, ERROR_INPUT, "--prune needs --update");
    }
    const bool no_referee = argument_given(arguments, &option_no_referee);
    if (argument_given(arguments, &option_expect) &&
        (no_referee || argument_given(arguments, &option_expect_off))) {
        return error_set(error, ERROR_INPUT, "--expect cannot go with --%s",
                         no_referee ? option_no_referee.name : option_expect_off.name);
    }
    return !argument_given(arguments, &option_metric_tolerance) || !(update || no_referee) ||
           error_set(error, ERROR_INPUT, "--tolerance cannot go with --%s",
                     update ? option_update.name : option_no_referee.name);
}

// Repeats those of the options that were given. The list ends with NULL.
static Text repeat_options(const Arguments *arguments, const Option *const *options) {
    Text words = {0};
    for (; *options; options++) {
        size_t count = 0;
        const char *const *values = argument_list(arguments, *options, &count);
        for (size_t i = 0; i < count; i++) {
            text_printf(&words, " --%s ", (*options)->name);
            escape_add(&words, ESCAPE_SHELL, values[i]);
        }
    }
    return words;
}

static bool repeat_words(const Arguments *arguments, CommandWords *words, Error *error) {
    static const Option *const scenario[] = {&option_set, &option_steps, &option_hz, NULL};
    static const Option *const engine[] = {ENGINE_OPTIONS, NULL};
    static const Option *const machine[] = {MACHINE_OPTIONS, NULL};
    text_add_char(&words->program, ' ');
    escape_add(&words->program, ESCAPE_SHELL, arguments->program);
    words->scenario = repeat_options(arguments, scenario);
    words->engine = repeat_options(arguments, engine);
    words->machine = repeat_options(arguments, machine);
    return text_check(&words->program, error) && text_check(&words->scenario, error) &&
           text_check(&words->engine, error) && text_check(&words->machine, error);
}

static bool verify(const Arguments *arguments, bool *passed, Error *error) {
    VerifyOptions options = {
        .paths = arguments->operands,
        .path_count = arguments->operand_count,
        .golden = argument_text(arguments, &option_golden, "golden"),
        .engines = cli_engines(arguments),
        .overrides = cli_overrides(arguments),
        .update = argument_given(arguments, &option_update),
        .prune = argument_given(arguments, &option_prune),
        .expect = argument_given(arguments, &option_expect),
        .loose = argument_given(arguments, &option_metric_tolerance),
        .tolerance = argument_number(arguments, &option_metric_tolerance, 0),
        .artifacts = argument_text(arguments, &option_artifacts, NULL),
        .checks = cli_check_options(arguments),
    };
    Contenders contenders = {0};
    bool ok = check_usage(arguments, options.update, error) &&
              cli_run_options(arguments, &options.run, error) &&
              cli_contenders(arguments, NULL, &contenders, error) &&
              repeat_words(arguments, &options.words, error);
    options.contenders = contenders.at;
    options.contender_count = contenders.count;
    ok = ok && verify_goldens(&options, passed, error);
    text_free(&options.words.program);
    text_free(&options.words.scenario);
    text_free(&options.words.engine);
    text_free(&options.words.machine);
    cli_contenders_free(&contenders);
    return ok;
}

const Command command_verify = {
    .name = "verify",
    .operands = "PATH...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "compare runs with their golden files, or write those",
    .about =
        "Runs scenarios, given as files or folders, and compares the hash of every step and "
        "the metrics with their golden files. On a mismatch it says what changed and from "
        "which step. It exits with 1 then, and also for a missing golden file or, under a "
        "folder, an orphaned one. A failed expectation is only counted, unless --expect is given.\n"
        "With no method named, it checks the scenario's own and every other that has a golden "
        "file.",
    .examples = "physim verify scenarios --update\n"
                "physim verify scenarios --expect --junit verify.xml --artifacts failures\n"
                "physim verify scenarios --tolerance 0.05",
    .options = (const Option *const[]){&option_golden, &option_update, &option_prune,
                                       &option_expect, &option_metric_tolerance, &option_junit,
                                       &option_artifacts, SCENARIO_OPTIONS, &option_methods,
                                       ENGINE_OPTIONS, MACHINE_OPTIONS, &option_jobs, &option_json,
                                       &option_no_referee, &option_expect_off, NULL},
    .run = verify,
};
