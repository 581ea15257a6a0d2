#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sched_getaffinity
#include "tool/cli/common.h"

#include "tool/import/open.h"
#include "tool/support/terminal.h"
#include "tool/support/text.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

EngineList cli_engines(const Arguments *arguments) {
    EngineList engines;
    engines.at = argument_list(arguments, &option_engine, &engines.count);
    return engines;
}

bool cli_contender(const Arguments *arguments, const char *name, Contender *contender,
                   Error *error) {
    return contender_find(cli_engines(arguments), name, contender, error);
}

// Each name is followed by a comma.
static void list_names(const Arguments *arguments, const char *otherwise, Text *names) {
    const Option *const naming[] = {&option_methods, &option_method, NULL};
    size_t count = 0;
    for (size_t k = 0; naming[k]; k++) {
        const char *const *lists = argument_list(arguments, naming[k], &count);
        for (size_t i = 0; i < count; i++) {
            text_printf(names, "%s,", lists[i]);
        }
    }
    if (names->length > 0) {
        return;
    }
    text_printf(names, "%s%s", otherwise ? otherwise : "", otherwise ? "," : "");
    const char *const *engines = argument_list(arguments, &option_engine, &count);
    for (size_t i = 0; i < count; i++) {
        text_printf(names, "%.*s,", (int)strcspn(engines[i], "="), engines[i]);
    }
}

static bool is_listed(const Contenders *contenders, const char *name) {
    for (size_t i = 0; i < contenders->count; i++) {
        if (contenders->at[i].name && strcmp(contenders->at[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool cli_contenders(const Arguments *arguments, const char *otherwise, Contenders *contenders,
                    Error *error) {
    Text names = {0};
    list_names(arguments, otherwise, &names);
    *contenders = (Contenders){.at = calloc(names.length + 1, sizeof(Contender)), .text = names.at};
    if (names.failed || !contenders->at) {
        return error_no_memory(error);
    }
    const bool named =
        argument_given(arguments, &option_methods) || argument_given(arguments, &option_method);
    if (!named && !otherwise &&
        !cli_contender(arguments, NULL, &contenders->at[contenders->count++], error)) {
        return false;
    }
    char *rest = names.at;
    for (char *name = NULL; rest && (name = strtok_r(rest, ", ", &rest));) {
        if (!is_listed(contenders, name) &&
            !cli_contender(arguments, name, &contenders->at[contenders->count++], error)) {
            return false;
        }
    }
    return contenders->count > 0 || error_set(error, ERROR_INPUT, "--methods names no method");
}

void cli_contenders_free(Contenders *contenders) {
    free(contenders->at);
    free(contenders->text);
    *contenders = (Contenders){0};
}

ScenarioOverrides cli_overrides(const Arguments *arguments) {
    const char *method = argument_text(arguments, &option_method, NULL);
    ScenarioOverrides overrides = {
        .method = engine_command(cli_engines(arguments), method) ? NULL : method,
        .hz = argument_number(arguments, &option_hz, 0),
        .has_steps = argument_given(arguments, &option_steps),
        .steps = argument_count(arguments, &option_steps, 0),
    };
    overrides.sets = argument_list(arguments, &option_set, &overrides.set_count);
    return overrides;
}

bool cli_run_options(const Arguments *arguments, RunOptions *options, Error *error) {
    const char *method = argument_text(arguments, &option_method, NULL);
    *options = (RunOptions){
        .threads = argument_count(arguments, &option_threads, 1),
        .simd = (PhysimSimd)argument_count(arguments, &option_simd, PHYSIM_SIMD_AUTO),
        .no_referee = argument_given(arguments, &option_no_referee),
        .reference = argument_text(arguments, &option_reference, NULL),
        .engine = engine_command(cli_engines(arguments), method),
        .engine_limits = {argument_number(arguments, &option_engine_timeout, 0),
                          argument_number(arguments, &option_engine_disk, 0)},
    };
    Contender unused;
    return cli_contender(arguments, NULL, &unused, error) && cli_check_simd(options->simd, error);
}

bool cli_check_simd(PhysimSimd simd, Error *error) {
    return simd == PHYSIM_SIMD_AUTO || physim_simd_available(simd) ||
           error_set(error, ERROR_INPUT, "--simd: this machine lacks %s", simd_names[simd]);
}

uint32_t cli_jobs(const Arguments *arguments) {
    cpu_set_t allowed;
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    const uint32_t processors = known ? (uint32_t)CPU_COUNT(&allowed) : 1;
    const uint32_t room = processors / argument_count(arguments, &option_threads, 1);
    return argument_count(arguments, &option_jobs, room > 0 ? room : 1);
}

CheckOptions cli_check_options(const Arguments *arguments) {
    return (CheckOptions){.jobs = cli_jobs(arguments),
                          .json = argument_given(arguments, &option_json),
                          .junit = argument_text(arguments, &option_junit, NULL),
                          .print_warnings = cli_print_warnings};
}

bool cli_open_scenario(const Arguments *arguments, const char *path, Scenario **scenario,
                       Error *error) {
    const ScenarioOverrides overrides = cli_overrides(arguments);
    if (!scenario_open(path, &overrides, scenario, error)) {
        return false;
    }
    cli_print_warnings(*scenario);
    return true;
}

void cli_print_warnings(const Scenario *scenario) {
    for (uint32_t i = 0; i < scenario->warnings.count; i++) {
        cli_warn("%s", scenario->warnings.at[i]);
    }
}

void cli_warn(const char *format, ...) {
    char message[sizeof((Error *)NULL)->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    terminal_note(COLOUR_YELLOW, "warning", "%s", message);
}

void cli_print_error(const Error *error) {
    terminal_note(COLOUR_RED, "error", "%s", error->message);
}
