#include "tool/shrink/shrink.h"
#include "tool/cli/command.h"
#include "tool/cli/common.h"
#include "tool/scenario/write.h"
#include "tool/support/escape.h"
#include "tool/support/interrupt.h"
#include "tool/support/output.h"

#include <string.h>

enum {
    USUAL_TRIES = 20000
};

static const Option option_keep = {
    .name = "keep",
    .kind = OPTION_CHOICE,
    .value = "FIGURE",
    .help = "keep this figure, and not the first failed expectation or incident",
    .choices = metric_names,
};
static const Option option_control = {
    .name = "control",
    .kind = OPTION_TEXT,
    .value = "METHOD",
    .help = "a method or engine that must go on passing, or none (default: guarded, if it passes)",
    .choices = preset_names,
};
static const Option option_tries = {
    .name = "tries",
    .kind = OPTION_COUNT,
    .value = "N",
    .low = 1,
    .high = UINT32_MAX,
    .help = "stop after trying this many smaller scenarios (default: 20000)",
};

static bool read_control(const Arguments *arguments, ShrinkOptions *options, Error *error) {
    const char *name = argument_text(arguments, &option_control, NULL);
    if (!name || strcmp(name, "none") == 0) {
        options->control_choice = name ? CONTROL_NONE : CONTROL_AUTO;
        return true;
    }
    Contender contender;
    if (!cli_contender(arguments, name, &contender, error)) {
        return false;
    }
    options->control_choice = CONTROL_GIVEN;
    options->control = (Runner){name, contender.method, 0, options->tested.options};
    options->control.options.engine = contender.engine;
    return true;
}

static bool read_options(const Arguments *arguments, ShrinkOptions *options, Error *error) {
    *options = (ShrinkOptions){
        .keep = (Metric)argument_count(arguments, &option_keep, METRIC_COUNT),
        .jobs = cli_jobs(arguments),
        .most_tries = argument_count(arguments, &option_tries, USUAL_TRIES),
    };
    if (!cli_run_options(arguments, &options->tested.options, error) ||
        !read_control(arguments, options, error)) {
        return false;
    }
    if (options->tested.options.engine) {
        options->tested.name = argument_text(arguments, &option_method, NULL);
    }
    return !argument_given(arguments, &option_engine) ||
           argument_given(arguments, &option_method) || options->control.options.engine ||
           error_set(error, ERROR_INPUT, "--engine only defines one; choose it with --method");
}

static void add_command(const Arguments *arguments, const Runner *tested, const char *path,
                        Text *command) {
    escape_add(command, ESCAPE_SHELL, arguments->program);
    text_add(command, *path == '-' ? " run ./" : " run ");
    escape_add(command, ESCAPE_SHELL, path);
    if (tested->options.engine) {
        text_printf(command, " --method %s --engine %s=", tested->name, tested->name);
        escape_add(command, ESCAPE_SHELL, tested->options.engine);
    }
}

static bool save_and_print(const Arguments *arguments, const Runner *tested, const Shrunk *shrunk,
                           Output *output, Error *error) {
    FILE *terminal = output->stream == stdout ? stderr : stdout;
    Text command = {0};
    if (output->target) {
        add_command(arguments, tested, output->path, &command);
    }
    scenario_write(shrunk->scenario, output->stream);
    const bool saved = output_commit(output, error) && text_check(&command, error);
    if (saved && argument_given(arguments, &option_json)) {
        shrunk_print_json(shrunk, terminal);
    } else if (saved) {
        shrunk_print(shrunk, command.at, terminal);
    }
    text_free(&command);
    return saved && output_flush(stdout, "-", error);
}

static bool shrink(const Arguments *arguments, bool *passed, Error *error) {
    *passed = true;
    const char *path = arguments->operands[0];
    const char *output_path = argument_text(arguments, &option_output, "-");
    ShrinkOptions options;
    Scenario *scenario = NULL;
    Output output = {0};
    Shrunk shrunk = {0};
    bool ok = read_options(arguments, &options, error) &&
              scenario_may_save(path, output_path, error) &&
              cli_open_scenario(arguments, path, &scenario, error) &&
              output_open(&output, output_path, error);
    interrupt_defer();
    ok = ok && shrink_scenario(scenario, &options, &shrunk, error) &&
         save_and_print(arguments, &options.tested, &shrunk, &output, error);
    if (!ok && interrupt_pending()) {
        cli_print_error(error);
    }
    output_discard(&output);
    scenario_destroy(shrunk.scenario);
    scenario_destroy(scenario);
    interrupt_resume();
    return ok;
}

const Command command_shrink = {
    .name = "shrink",
    .operands = "SCENARIO",
    .fewest = 1,
    .most = 1,
    .summary = "cut a failing scenario down to a small one that fails the same way",
    .about = "Starts the scenario just before its fault, drops the bodies, joints, shapes and "
             "events that the fault does not need, and rounds the numbers. It writes a scenario "
             "with one expectation, which fails. The answer is the same each time, with any number "
             "of jobs. On Ctrl-C it writes the smallest so far.\n"
             "A scenario with nothing wrong is bad input, with exit status 2.",
    .examples = "physim shrink scenarios/pinball.json --method discrete -o small.json\n"
                "physim shrink scenarios/drawer.json --method clamp --keep limit_violations",
    .options = (const Option *const[]){&option_keep, &option_control, &option_tries,
                                       SCENARIO_OPTIONS, ENGINE_OPTIONS, &option_output,
                                       &option_json, &option_jobs, MACHINE_OPTIONS, NULL},
    .run = shrink,
};
