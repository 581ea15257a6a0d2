#include "tool/cli/command.h"
#include "tool/cli/common.h"
#include "tool/import/open.h"
#include "tool/run/describe.h"
#include "tool/run/lint.h"
#include "tool/support/escape.h"
#include "tool/support/input.h"
#include "tool/support/json.h"
#include "tool/support/path.h"
#include "tool/support/terminal.h"

static const Option option_strict = {"strict", .kind = OPTION_FLAG,
                                     .help = "exit with status 1 if there are warnings"};

typedef struct Validation {
    ScenarioOverrides overrides;
    Json *json; // NULL for text
    uint32_t invalid, doubtful;
} Validation;

static void json_texts(Json *json, const char *key, TextList list) {
    json_array(json, key);
    for (uint32_t i = 0; i < list.count; i++) {
        json_string(json, NULL, list.at[i]);
    }
    json_end(json);
}

static void print_file(Validation *v, const char *path, const Scenario *scenario,
                       TextList mistakes) {
    const TextList warnings = scenario ? scenario->warnings : (TextList){0};
    v->invalid += mistakes.count > 0;
    v->doubtful += warnings.count > 0;
    if (v->json) {
        json_object(v->json, NULL);
        json_string(v->json, "path", path);
        json_bool(v->json, "valid", mistakes.count == 0);
        json_texts(v->json, "errors", mistakes);
        json_texts(v->json, "warnings", warnings);
        json_end(v->json);
        return;
    }
    fflush(stdout); // keeps the two streams in order
    for (uint32_t i = 0; i < mistakes.count; i++) {
        terminal_note(COLOUR_RED, "error", "%s", mistakes.at[i]);
    }
    if (scenario) {
        cli_print_warnings(scenario);
    }
    escape_print(stdout, ESCAPE_TERMINAL, input_name(path));
    if (mistakes.count > 0 || !scenario) {
        printf(": %u mistake%s", mistakes.count, mistakes.count == 1 ? "" : "s");
    } else {
        const uint32_t joints = scenario->joints.count;
        printf(": ok, %s, %u joint%s", describe_contents(scenario, (char[DESCRIPTION_SIZE]){0}),
               joints, joints == 1 ? "" : "s");
    }
    if (warnings.count > 0) {
        printf(", %u warning%s", warnings.count, warnings.count == 1 ? "" : "s");
    }
    putchar('\n');
}

// Bad input is a finding. Only what stops the checking itself is a failure.
static bool validate_file(Validation *v, const char *path, Error *error) {
    ScenarioSource *source;
    Scenario *scenario = NULL;
    TextList mistakes = {0};
    bool checked = scenario_source_open(path, &source, error) &&
                   scenario_check(source, &v->overrides, &scenario, &mistakes, error);
    scenario_source_destroy(source);
    checked = checked && (mistakes.count > 0 || lint_scenario(scenario, input_name(path), error));
    if (checked) {
        print_file(v, path, scenario, mistakes);
    } else if (error->kind == ERROR_INPUT) {
        print_file(v, path, NULL, (TextList){.at = (const char *[]){error->message}, .count = 1});
    }
    ARRAY_FREE(&default_allocator, mistakes);
    scenario_destroy(scenario);
    return checked || error->kind == ERROR_INPUT;
}

static bool validate(const Arguments *arguments, bool *passed, Error *error) {
    FoundFiles files = {0};
    Json json = json_start(stdout, 4);
    Validation v = {.overrides = cli_overrides(arguments)};
    bool going = path_find_scenarios(arguments->operands, arguments->operand_count, &files, error);
    if (going && argument_given(arguments, &option_json)) {
        v.json = &json;
        json_object(&json, NULL);
        json_integer(&json, "format", 1);
        json_array(&json, "files");
    }
    for (uint32_t i = 0; going && i < files.count; i++) {
        going = validate_file(&v, files.at[i].path, error);
    }
    if (v.json) {
        json_end(&json);
        json_end(&json);
    }
    found_files_free(&files);
    *passed = v.doubtful == 0 || !argument_given(arguments, &option_strict);
    return going && (v.invalid == 0 || error_set(error, ERROR_INPUT, "%s", ""));
}

const Command command_validate = {
    .name = "validate",
    .operands = "PATH...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "list the mistakes in scenarios, without running them",
    .about =
        "Checks files, or every scenario in a folder, and lists all of their mistakes at once. "
        "Any mistake gives exit status 2.\n"
        "It also warns of likely ones: pixels for metres, degrees for radians, bodies that "
        "start overlapped, joints that start apart or outside their limits, extreme mass "
        "ratios, pins that miss their soft body, and bouncy bodies that are too slow to bounce.",
    .examples = "physim validate scenarios\nphysim validate --strict --json level.json",
    .options = (const Option *const[]){SCENARIO_OPTIONS, &option_strict, &option_json, NULL},
    .run = validate,
};
