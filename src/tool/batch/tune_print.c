#include "tool/batch/tune.h"

#include "tool/batch/figures.h"
#include "tool/batch/tune_attempt.h"
#include "tool/support/escape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    TUNE_FORMAT = 1,
    LONGEST_FLAGS = 48, // bytes, in a table for people
};

static const char *next_flag(const Text *flags, const char *flag) {
    flag = flag ? flag + strlen(flag) + 1 : flags->at;
    return flag && flag < flags->at + flags->length ? flag : NULL;
}

static void add_option(Text *command, const char *name, const char *value) {
    text_printf(command, " %s ", name);
    escape_add(command, ESCAPE_SHELL, value);
}

// The options of `physim run` that give it.
static void add_options(const Tuning *tuning, const Tuned *tuned, Text *command) {
    char name[METHOD_TEXT_SIZE];
    const ScenarioOverrides overrides = tuned_trial(tuning, tuned, name).overrides;
    add_option(command, "--method", overrides.method);
    add_option(command, "--hz", NUMBER(overrides.hz));
    if (overrides.has_steps) {
        add_option(command, "--steps", NUMBER(overrides.steps));
    }
    for (size_t i = 0; i < overrides.set_count; i++) {
        add_option(command, "--set", overrides.sets[i]);
    }
    for (const char *flag = NULL; (flag = next_flag(&tuned->flags, flag));) {
        add_option(command, "--set", flag);
    }
}

static Text command_of(const Tuning *tuning, const Tuned *tuned) {
    Text command = {0};
    text_add(&command, "physim run ");
    escape_add(&command, ESCAPE_SHELL, tuning->path);
    add_options(tuning, tuned, &command);
    return command;
}

static void put_flags(TableRow row, const Tuned *tuned, bool for_people) {
    Text list = {0};
    size_t unlisted = 0;
    for (const char *flag = NULL; (flag = next_flag(&tuned->flags, flag));) {
        if (for_people && list.length > LONGEST_FLAGS) {
            unlisted++;
        } else {
            text_printf(&list, "%s%s", list.length > 0 ? " " : "", flag);
        }
    }
    if (unlisted > 0) {
        text_printf(&list, " and %zu more", unlisted);
    }
    put_text(row, "flags", list.at);
    row.table->failed |= list.failed;
    text_free(&list);
}

static void put_tuned(TableRow row, const Tuning *tuning, const Tuned *results, size_t rank,
                      bool for_people) {
    const Tuned *tuned = &results[rank];
    char name[METHOD_TEXT_SIZE];
    put_number(row, "rank", (double)rank + 1);
    put_text(row, "method", method_name(&tuned->method, name));
    put_number(row, "hz", tuned->hz);
    put_flags(row, tuned, for_people);
    put_number(row, "work", tuned->work);
    put_time(row, for_people ? "× cheapest" : "relative_work", tuned->work / results[0].work);
    put_time(row, for_people ? "step ms" : "step_ms", tuned->step_ms);
    if (!for_people) {
        Text command = command_of(tuning, tuned);
        put_text(row, "command", command.at);
        row.table->failed |= command.failed;
        text_free(&command);
    }
}

// As the key of a scenario file.
static void write_method(const Method *method, Json *json, const char *key) {
    json_object(json, key);
    json_string(json, "preset", preset_names[method->preset]);
    for (const MethodSetting *setting = method_settings;
         setting < method_settings + METHOD_SETTING_COUNT; setting++) {
        if (method_setting_changed(method, setting) && method_setting_applies(method, setting)) {
            char value[METHOD_TEXT_SIZE];
            (setting->kind == SETTING_CHOICE ? json_string : json_raw)(
                json, setting->name, method_value(method, setting, value));
        }
    }
    json_end(json);
}

static void write_best(const Tuning *tuning, const Tuned *best, const char *command, Json *json) {
    char name[METHOD_TEXT_SIZE];
    json_object(json, "best");
    json_string(json, "method", tuned_trial(tuning, best, name).overrides.method);
    write_method(&best->method, json, "settings");
    json_number(json, "hz", best->hz);
    json_array(json, "set");
    for (const char *flag = NULL; (flag = next_flag(&best->flags, flag));) {
        json_string(json, NULL, flag);
    }
    json_end(json);
    json_number(json, "work", best->work);
    json_string(json, "command", command);
    json_end(json);
}

static uint64_t runs_of(const Tuning *tuning, const Tuned *results) {
    uint64_t runs = 0;
    for (size_t i = 0; i < tuning->trial_count; i++) {
        runs += results[i].runs;
    }
    return runs;
}

static bool print_json(const Tuning *tuning, const Tuned *results, const Table *table,
                       const char *command, FILE *stream, Error *error) {
    Json json = json_start(stream, 2);
    json_object(&json, NULL);
    json_integer(&json, "format", TUNE_FORMAT);
    json_number(&json, "cases", (double)grid_size(tuning->cases));
    json_number(&json, "runs", (double)runs_of(tuning, results));
    if (results->holds) {
        write_best(tuning, results, command, &json);
    } else {
        json_null(&json, "best");
    }
    if (!table_json(table, &json, "rows", error)) {
        return false;
    }
    json_array(&json, "failures");
    for (size_t i = table_rows(table); i < tuning->trial_count; i++) {
        char name[METHOD_TEXT_SIZE];
        json_object(&json, NULL);
        json_string(&json, "method", method_name(&results[i].method, name));
        json_number(&json, "hz", results[i].hz);
        json_string(&json, "message", results[i].failure.message);
        json_end(&json);
    }
    json_end(&json);
    json_end(&json);
    return true;
}

static bool print_for_people(const Tuning *tuning, const Tuned *results, const Table *table,
                             const char *command, TableFormat format, FILE *stream, Error *error) {
    const uint64_t cases = grid_size(tuning->cases);
    fputs(results->holds ? "The cheapest that holds" : "Nothing that was tried holds", stream);
    if (cases > 1) {
        fprintf(stream, " in all %" PRIu64 " cases", cases);
    }
    fprintf(stream, ", after %" PRIu64 " runs%s\n", runs_of(tuning, results),
            results->holds ? ":" : ".");
    if (results->holds) {
        fprintf(stream,
                "\n    %s\n\nIts method, for a scenario file:\n\n    \"method\": ", command);
        Json json = json_start(stream, 0);
        write_method(&results->method, &json, NULL);
        fputc('\n', stream);
        if (!table_print(table, format, stream, error)) {
            return false;
        }
    }
    for (size_t i = table_rows(table); i < tuning->trial_count; i++) {
        char name[METHOD_TEXT_SIZE];
        fprintf(stream, "%s- %s fails even at %s Hz: ", i == table_rows(table) ? "\n" : "",
                method_name(&results[i].method, name), NUMBER(results[i].hz));
        escape_print(stream, format == TABLE_TEXT ? ESCAPE_TERMINAL : ESCAPE_MARKDOWN,
                     results[i].failure.message);
        fputc('\n', stream);
    }
    return true;
}

bool tune_print(const Tuning *tuning, const Tuned *results, TableFormat format, FILE *stream,
                Error *error) {
    const bool for_people = table_is_for_people(format);
    Table table = {0};
    put_tuned((TableRow){&table, true}, tuning, results, 0, for_people);
    for (size_t i = 0; i < tuning->trial_count && results[i].holds; i++) {
        put_tuned((TableRow){&table, false}, tuning, results, i, for_people);
    }
    Text command = command_of(tuning, results);
    bool ok = text_check(&command, error) && table_check(&table, error);
    if (ok && for_people) {
        ok = print_for_people(tuning, results, &table, command.at, format, stream, error);
    } else if (ok) {
        ok = format == TABLE_JSON ? print_json(tuning, results, &table, command.at, stream, error)
                                  : table_print(&table, format, stream, error);
    }
    text_free(&command);
    table_free(&table);
    return ok;
}
