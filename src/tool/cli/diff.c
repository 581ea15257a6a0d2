#include "tool/cli/command.h"
#include "tool/cli/common.h"
#include "tool/import/open.h"
#include "tool/run/difference.h"
#include "tool/run/fields.h"
#include "tool/support/escape.h"
#include "tool/support/json.h"
#include "tool/support/number.h"
#include "tool/support/terminal.h"
#include "tool/support/utf8.h"

#include <math.h>
#include <string.h>

static const Option option_tolerance = {
    .name = "tolerance",
    .kind = OPTION_NUMBER,
    .value = "AMOUNT",
    .high = INFINITY,
    .help = "let numbers differ by this much, and compare neither hashes nor waypoints",
};
static const Option option_scenario = {
    .name = "scenario",
    .kind = OPTION_FILE,
    .value = "FILE",
    .help = "the scenario of two traces: it names bodies, fills in those that a trace leaves out "
            "and unwraps angles",
};

static const char *const kind_names[] = {
    [DIFFERENCE_VALUE] = "value", [DIFFERENCE_HASH] = "hash",         [DIFFERENCE_STEP] = "step",
    [DIFFERENCE_BODY] = "body",   [DIFFERENCE_WAYPOINT] = "waypoint",
};

static void add_side(Json *json, const Difference *difference, int side) {
    const char *key = side == 0 ? "a" : "b";
    if (difference->kind == DIFFERENCE_HASH) {
        json_hash(json, key, difference->hashes[side]);
        return;
    }
    char hex[NUMBER_SIZE];
    snprintf(hex, sizeof hex, "%.13a", difference->values[side]);
    json_number(json, key, difference->values[side]);
    json_string(json, side == 0 ? "a_hex" : "b_hex", hex);
    json_hash(json, side == 0 ? "a_bits" : "b_bits", bits_of(difference->values[side]));
}

static void print_json(const Difference *difference) {
    Json json = json_start(stdout, 1);
    json_object(&json, NULL);
    json_integer(&json, "format", 1);
    json_bool(&json, "same", difference->kind == DIFFERENCE_NONE);
    if (difference->kind == DIFFERENCE_NONE) {
        json_integer(&json, "first_step", difference->first_step);
        json_integer(&json, "last_step", difference->last_step);
        json_number(&json, "largest", difference->largest);
    } else {
        json_string(&json, "kind", kind_names[difference->kind]);
        json_number(&json, "step", difference->step);
    }
    if (difference->body != SCENARIO_NONE) {
        json_integer(&json, "body", difference->body);
        json_string(&json, "name", difference->body_name.length ? difference->body_name.at : NULL);
        json_integer(&json, "bodies", difference->bodies);
    }
    if (*difference->field) {
        json_string(&json, "field", difference->field);
        add_side(&json, difference, 0);
        add_side(&json, difference, 1);
    } else if (difference->kind != DIFFERENCE_NONE) {
        json_string(&json, "only_in", difference->side == 0 ? "a" : "b");
    }
    json_end(&json);
}

static void add_place(Text *text, const Difference *difference, bool indexed) {
    if (isnan(difference->step)) {
        text_add(text, "first difference: the whole run");
    } else {
        text_printf(text, "first difference: step %s", NUMBER(difference->step));
    }
    const bool named = difference->body_name.length > 0;
    if (difference->body != SCENARIO_NONE && (indexed || !named)) {
        text_printf(text, ", body %u%s", difference->body, named ? " (" : "");
    } else if (named) {
        text_add(text, ", body ");
    }
    escape_add(text, ESCAPE_TERMINAL, text_string(&difference->body_name));
    text_add(text, named && indexed ? ")" : "");
    text_add(text, *difference->field ? ", " : "");
    escape_add(text, ESCAPE_TERMINAL, difference->field);
    text_add_char(text, '\n');
}

static void add_values(Text *text, const Record records[2], const Difference *difference) {
    const int widths[2] = {(int)utf8_width(records[0].name), (int)utf8_width(records[1].name)};
    for (int side = 0; side < 2; side++) {
        char hash[HASH_TEXT_SIZE];
        text_add(text, "  ");
        escape_add(text, ESCAPE_TERMINAL, records[side].name);
        text_printf(text, "  %*s", widths[!side] > widths[side] ? widths[!side] - widths[side] : 0,
                    "");
        if (difference->kind == DIFFERENCE_HASH) {
            text_add(text, hash_text(difference->hashes[side], hash));
        } else {
            add_exact_value(text, difference->values[side]);
        }
        text_add_char(text, '\n');
    }
    if (difference->kind == DIFFERENCE_HASH) {
        text_add(text, "Traces of the two runs (--trace) would show the body and the field.\n");
    } else {
        text_printf(text, "They are %s apart.",
                    BRIEF(fabs(difference->values[0] - difference->values[1]), 3));
        if (difference->bodies > 1) {
            text_printf(text, " In all, %u bodies differ in this step.", difference->bodies);
        }
        text_add_char(text, '\n');
    }
}

static bool print_text(const Record records[2], const DiffOptions *options,
                       const Difference *difference, Error *error) {
    Text text = {0};
    if (difference->kind == DIFFERENCE_NONE) {
        text_printf(&text, "the same over steps %u to %u", difference->first_step,
                    difference->last_step);
        if (options->loose) {
            text_printf(&text, ", to within %s", BRIEF(difference->largest, 3));
        }
        text_add_char(&text, '\n');
    } else {
        add_place(&text, difference, options->scenario != NULL);
        if (*difference->field) {
            add_values(&text, records, difference);
        } else {
            text_printf(&text, "  this %s is only in ", kind_names[difference->kind]);
            escape_add(&text, ESCAPE_TERMINAL, records[difference->side].name);
            text_add_char(&text, '\n');
        }
    }
    const bool ok = text_check(&text, error);
    fputs(ok ? text.at : "", stdout);
    text_free(&text);
    return ok;
}

static void print_notes(const Difference *difference) {
    fflush(stdout);
    if (difference->first_step > 0) {
        terminal_note(COLOUR_BOLD, "note", "they have no step in common before step %u",
                      difference->first_step);
    }
    for (const char *line = text_string(&difference->notes); *line;) {
        const int length = (int)strcspn(line, "\n");
        terminal_note(COLOUR_BOLD, "note", "%.*s", length, line);
        line += length + 1;
    }
}

static bool diff(const Arguments *arguments, bool *passed, Error *error) {
    const char *const *paths = arguments->operands;
    if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0) {
        return error_set(error, ERROR_INPUT, "only one input can be standard input");
    }
    const char *scenario_path = argument_text(arguments, &option_scenario, NULL);
    const ScenarioOverrides overrides = cli_overrides(arguments);
    Scenario *scenario = NULL;
    Record records[2] = {0};
    bool ok = (!scenario_path || scenario_open(scenario_path, &overrides, &scenario, error)) &&
              record_open(paths[0], &records[0], error) &&
              record_open(paths[1], &records[1], error);
    const DiffOptions options = {argument_given(arguments, &option_tolerance),
                                 argument_number(arguments, &option_tolerance, 0), scenario};
    Difference difference = {0};
    ok = ok && diff_records(records, &options, &difference, error);
    if (ok && argument_given(arguments, &option_json)) {
        print_json(&difference);
    } else if (ok) {
        ok = print_text(records, &options, &difference, error);
    }
    if (ok) {
        print_notes(&difference);
    }
    *passed = difference.kind == DIFFERENCE_NONE;
    difference_free(&difference);
    record_close(&records[0]);
    record_close(&records[1]);
    scenario_destroy(scenario);
    return ok;
}

const Command command_diff = {
    .name = "diff",
    .operands = "A B",
    .fewest = 2,
    .most = 2,
    .summary = "find the first difference between two traces, step logs or golden files",
    .about = "Compares two traces from any engine, or any two step logs or golden files, timing "
             "aside. It prints the first step that differs and, for traces, the body, the field "
             "and both values in decimal and hexadecimal, and then exits with 1.",
    .examples = "physim diff good.csv bad.csv --scenario scenarios/drawer.json\n"
                "physim diff ours.csv theirs.csv --tolerance 0.001",
    .options = (const Option *const[]){&option_tolerance, &option_scenario, &option_set,
                                       &option_steps, &option_hz, &option_json, NULL},
    .run = diff,
};
