#include "tool/cli/many.h"

#include "tool/support/path.h"

#include <string.h>

const Option option_format = {
    .name = "format",
    .kind = OPTION_CHOICE,
    .value = "FORMAT",
    .help = "the table's format, whatever the extension",
    .choices = (const char *const[]){[TABLE_TEXT] = "text",
                                     [TABLE_MARKDOWN] = "markdown",
                                     [TABLE_CSV] = "csv",
                                     [TABLE_JSON] = "json",
                                     [TABLE_JSON_LINES] = "jsonl",
                                     NULL},
};

const Option option_repeat = {
    .name = "repeat",
    .kind = OPTION_COUNT,
    .value = "N",
    .help = "time each run N more times, one at a time, for a median and a spread",
    .low = 1,
    .high = 100000,
};

bool cli_add_trial(const Arguments *arguments, const char *name, Trials *trials, Error *error) {
    Contender contender;
    Trial trial = {.name = name,
                   .overrides = cli_overrides(arguments),
                   .repeat = argument_count(arguments, &option_repeat, 0)};
    if (!cli_contender(arguments, name, &contender, error) ||
        !cli_run_options(arguments, &trial.options, error)) {
        return false;
    }
    if (trial.options.reference && strcmp(trial.options.reference, "-") == 0) {
        return error_set(error, ERROR_INPUT,
                         "--reference is read for every run, so it must be a file");
    }
    trial.overrides.method = contender.method;
    trial.options.engine = contender.engine;
    return ARRAY_PUSH(&default_allocator, trials->list, trial) || error_no_memory(error);
}

bool cli_trials(const Arguments *arguments, const char *otherwise, Trials *trials, Error *error) {
    *trials = (Trials){0};
    bool ok = cli_contenders(arguments, otherwise, &trials->contenders, error);
    for (size_t i = 0; ok && i < trials->contenders.count; i++) {
        ok = cli_add_trial(arguments, trials->contenders.at[i].name, trials, error);
    }
    return ok;
}

void cli_trials_free(Trials *trials) {
    ARRAY_FREE(&default_allocator, trials->list);
    cli_contenders_free(&trials->contenders);
}

uint32_t cli_timed_jobs(const Arguments *arguments) {
    return argument_given(arguments, &option_repeat) ? 1 : cli_jobs(arguments);
}

bool cli_grid(const Arguments *arguments, const Option *option, Grid *grid, Error *error) {
    static const struct {
        const char *key;
        const Option *option;
    } fixed[] = {{"hz", &option_hz},
                 {"steps", &option_steps},
                 {"method", &option_method},
                 {"method", &option_methods}};
    size_t count;
    const char *const *definitions = argument_list(arguments, option, &count);
    for (size_t i = 0; i < count; i++) {
        Error cause;
        if (!grid_add(grid, definitions[i], &cause)) {
            return error_set(error, cause.kind, "--%s %s", option->name, cause.message);
        }
    }
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        if (grid_find(grid, fixed[i].key) && argument_given(arguments, fixed[i].option)) {
            return error_set(error, ERROR_INPUT, "--%s and --%s %s cannot both be given",
                             fixed[i].option->name, option->name, fixed[i].key);
        }
    }
    return true;
}

bool cli_table_format(const Arguments *arguments, TableFormat otherwise, TableFormat *format,
                      Error *error) {
    const char *path = argument_text(arguments, &option_output, "-");
    const bool json = argument_given(arguments, &option_json);
    *format = (TableFormat)argument_count(arguments, &option_format, json ? TABLE_JSON : otherwise);
    if (json && *format != TABLE_JSON) {
        return error_set(error, ERROR_INPUT, "--json and --format disagree");
    }
    if (argument_given(arguments, &option_format) || !*path_extension(path)) {
        return true;
    }
    return table_format_of(path, format, error) &&
           (!json || *format == TABLE_JSON ||
            error_set(error, ERROR_INPUT, "--json and the extension of %s disagree", path));
}

bool cli_output_path(const Arguments *arguments, const char **path, Error *error) {
    *path = argument_text(arguments, &option_output, "-");
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (path_same_file(*path, arguments->operands[i])) {
            return error_set(error, ERROR_INPUT, "%s is an input, and would be overwritten", *path);
        }
    }
    return true;
}

bool cli_open_table(const Arguments *arguments, TableFormat otherwise, TableFormat *format,
                    Output *output, Error *error) {
    const char *path;
    return cli_table_format(arguments, otherwise, format, error) &&
           cli_output_path(arguments, &path, error) && output_open(output, path, error);
}

bool cli_close_output(Output *output, bool ok, Error *error) {
    if (!ok) {
        output_discard(output);
    }
    return ok && output_commit(output, error);
}
