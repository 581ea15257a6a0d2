#include "tool/run/golden_inputs.h"

#include "tool/run/describe.h"
#include "tool/support/number.h"

#include <string.h>

enum {
    MOST_STRETCHES = 32,
    DIGITS = 4,
    MOST_NAMED = 4, // of each list
    // Its line is left out while the list is empty, so that earlier releases can read the file.
    SOFT_INPUT = INPUT_SETTING_COUNT + LIST_SOFT_BODIES,
};

static const char no_entries[] = "0:";

static const char *const input_names[INPUT_COUNT] = {
    "hz",     "gravity", "sleep",      "restitution_threshold", "tolerances", "bodies", "shapes",
    "joints", "events",  "soft_bodies"};

static uint32_t stretch_of(uint32_t length) {
    return length <= MOST_STRETCHES ? 1 : (length - 1) / MOST_STRETCHES + 1;
}

static uint32_t stretch_end(uint32_t first, uint32_t length) {
    return length - first < stretch_of(length) ? length : first + stretch_of(length);
}

static void outline_list(const Scenario *scenario, ScenarioList list, char text[INPUT_TEXT_SIZE]) {
    const uint32_t length = scenario_list_length(scenario, list);
    text += snprintf(text, INPUT_TEXT_SIZE, "%u:", length);
    for (uint32_t first = 0; first < length; first = stretch_end(first, length)) {
        const uint64_t hash =
            scenario_list_fingerprint(scenario, list, first, stretch_end(first, length));
        text += snprintf(text, DIGITS + 1, "%04x", (unsigned)(hash & 0xffff));
    }
}

static void outline_tolerances(const ScenarioTolerances *t, char text[INPUT_TEXT_SIZE]) {
    const double optional[] = {OPTIONAL_TOLERANCES(*t)};
    int used =
        snprintf(text, INPUT_TEXT_SIZE, "[%s,%s,%s,%s,%s", NUMBER(t->depth), NUMBER(t->ghost_speed),
                 NUMBER(t->ghost_distance), NUMBER(t->limit_linear), NUMBER(t->limit_angular));
    for (size_t i = 0; i < COUNT_OF(optional) && optional_tolerances_are_set(t); i++) {
        used += snprintf(text + used, INPUT_TEXT_SIZE - (size_t)used, ",%s", NUMBER(optional[i]));
    }
    snprintf(text + used, INPUT_TEXT_SIZE - (size_t)used, "]");
}

GoldenInputs golden_inputs_of(const Scenario *scenario) {
    GoldenInputs inputs = {.known = true};
    char(*text)[INPUT_TEXT_SIZE] = inputs.texts;
    snprintf(*text++, sizeof *text, "%s", NUMBER(scenario->hz));
    const bool has_z = scenario->dimensions == 3;
    snprintf(*text++, sizeof *text, "[%s,%s%s%s]", NUMBER(scenario->gravity.x + 0.0),
             NUMBER(scenario->gravity.y + 0.0), has_z ? "," : "",
             has_z ? NUMBER(scenario->gravity.z + 0.0) : "");
    snprintf(*text++, sizeof *text, "%s", scenario->sleep ? "true" : "false");
    snprintf(*text++, sizeof *text, "%s", NUMBER(scenario->restitution_threshold + 0.0));
    outline_tolerances(&scenario->tolerances, *text++);
    for (ScenarioList list = 0; list < LIST_COUNT; list++) {
        outline_list(scenario, list, *text++);
    }
    return inputs;
}

void golden_inputs_write(const GoldenInputs *inputs, FILE *stream) {
    for (int i = 0; i < INPUT_COUNT; i++) {
        if (*inputs->texts[i] && !(i == SOFT_INPUT && strcmp(inputs->texts[i], no_entries) == 0)) {
            fprintf(stream, "input %s %s\n", input_names[i], inputs->texts[i]);
        }
    }
}

bool golden_inputs_set(GoldenInputs *inputs, const char *name, const char *text, Error *error) {
    for (int i = 0; i < INPUT_COUNT; i++) {
        if (strcmp(name, input_names[i]) == 0) {
            inputs->known = true;
            snprintf(inputs->texts[i], INPUT_TEXT_SIZE, "%s", text);
            return true;
        }
    }
    return error_set(error, ERROR_INPUT, "unknown input \"%s\"", name);
}

static Text *next_change(Text *changes) {
    text_add(changes, changes->length > 0 ? "; " : "");
    return changes;
}

static void name_entry(const Scenario *scenario, ScenarioList list, uint32_t index, Text *changes) {
    char name[DESCRIPTION_SIZE];
    if (list == LIST_BODIES) {
        text_add(changes, scenario->bodies.at[index].name ? "body " : "");
        text_add(changes, describe_body(scenario, index, name));
    } else if (list == LIST_SHAPES) {
        text_printf(changes, "a shape of %s",
                    describe_body(scenario, scenario->shapes.at[index].body, name));
    } else if (list == LIST_JOINTS) {
        text_add(changes, scenario->joints.at[index].name ? "joint " : "");
        text_add(changes, describe_joint(scenario, index, name));
    } else if (list == LIST_SOFT_BODIES) {
        text_printf(changes, "soft body %s", scenario->soft_bodies.at[index].name);
    } else {
        text_printf(changes, "an event of step %u", scenario->events.at[index].step);
    }
}

static void compare_list(const Scenario *scenario, ScenarioList list, const char *was,
                         const char *is, Text *changes) {
    const char *plural = input_names[INPUT_SETTING_COUNT + list];
    const uint32_t length = scenario_list_length(scenario, list);
    size_t at = strcspn(is, ":") + 1;
    if (strlen(was) != strlen(is) || strncmp(was, is, at) != 0) {
        text_printf(next_change(changes), "%.*s %s, now %u", (int)strcspn(was, ":"), was, plural,
                    length);
        return;
    }
    uint32_t named = 0;
    for (uint32_t first = 0; first < length; first = stretch_end(first, length), at += DIGITS) {
        if (memcmp(was + at, is + at, DIGITS) == 0) {
            continue;
        }
        if (named++ == MOST_NAMED) {
            text_printf(next_change(changes), "more %s", plural);
            return;
        }
        const uint32_t last = stretch_end(first, length) - 1;
        if (first == last) {
            name_entry(scenario, list, first, next_change(changes));
        } else {
            text_printf(next_change(changes), "among %s %u to %u", plural, first, last);
        }
    }
}

void golden_inputs_compare(const GoldenInputs *then, const Scenario *now, Text *changes) {
    const GoldenInputs inputs = golden_inputs_of(now);
    for (int i = 0; i < INPUT_COUNT; i++) {
        const char *was = then->texts[i], *is = inputs.texts[i];
        was = !*was && i == SOFT_INPUT && then->known ? no_entries : was;
        if (!*was || strcmp(was, is) == 0) {
            continue;
        }
        if (i < INPUT_SETTING_COUNT) {
            text_printf(next_change(changes), "%s %s, now %s", input_names[i], was, is);
        } else {
            compare_list(now, (ScenarioList)(i - INPUT_SETTING_COUNT), was, is, changes);
        }
    }
}
