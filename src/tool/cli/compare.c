#include "tool/batch/compare.h"
#include "tool/cli/command.h"
#include "tool/cli/many.h"

static const Option option_totals = {
    .name = "totals", .help = "print only each method's totals over all the scenarios"};

static bool compare(const Arguments *arguments, bool *passed, Error *error) {
    *passed = true; // an expectation's outcome is data here
    Trials trials;
    FoundFiles files = {0};
    Comparison comparison = {.jobs = cli_timed_jobs(arguments)};
    Output output = {0};
    TableFormat format;
    bool ok = cli_trials(arguments, ALL_PRESETS, &trials, error) &&
              path_find_scenarios(arguments->operands, arguments->operand_count, &files, error) &&
              cli_open_table(arguments, TABLE_TEXT, &format, &output, error);
    if (ok) {
        const bool only_totals = argument_given(arguments, &option_totals);
        comparison.trials = trials.list.at;
        comparison.trial_count = trials.list.count;
        comparison.name_scenarios = files.count > 1 || !table_is_for_people(format);
        ok = comparison_run(&comparison, &files, error) &&
             comparison_print(&comparison, !only_totals, only_totals || files.count > 1, format,
                              output.stream, error);
    }
    ok = cli_close_output(&output, ok, error) &&
         (comparison.unreadable == 0 ||
          error_set(error, ERROR_INPUT, "%u of the %u scenarios could not be read",
                    comparison.unreadable, files.count));
    comparison_free(&comparison);
    found_files_free(&files);
    cli_trials_free(&trials);
    return ok;
}

const Command command_compare = {
    .name = "compare",
    .operands = "PATH...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "put methods side by side: quality, time and hash",
    .about = "Runs each scenario under each method, or under every preset if none is named, and "
             "prints a row for each run. Over several scenarios it adds each method's totals. A "
             "failed expectation is data, and does not set the exit status.",
    .examples =
        "physim compare scenarios/drawer.json --methods discrete,discrete+limits=predictive\n"
        "physim compare scenarios --totals -o methods.md",
    .options =
        (const Option *const[]){METHODS_OPTIONS, ENGINE_OPTIONS, &option_totals, &option_reference,
                                &option_repeat, &option_no_referee, &option_no_expect_implied,
                                TABLE_OPTIONS, &option_jobs, MACHINE_OPTIONS, NULL},
    .run = compare,
};
