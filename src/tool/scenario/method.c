#include "tool/scenario/method.h"

#include "engine/common/memory.h"
#include "tool/scenario/words.h"
#include "tool/support/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const preset_names[PRESET_COUNT + 1] = {
    "lite", "discrete", "predictive", "speculative", "toi", "clamp", "guarded",
};

static const char *const solver_names[] = {"baumgarte", "ngs", "soft", NULL};
static const char *const limits_names[] = {"discrete", "predictive", NULL};
static const char *const ccd_names[] = {"none", "toi", "clamp", "speculative", "guarded", NULL};
static const char *const welding_names[] = {"off", "tagged", "all", NULL};
static const char *const switch_names[] = {"false", "true", "0", "1", "off", "on", NULL};

enum {
    BAUMGARTE = 1 << PHYSIM_SOLVER_BAUMGARTE,
    NGS = 1 << PHYSIM_SOLVER_NGS,
    SOFT = 1 << PHYSIM_SOLVER_SOFT,
    TOI = 1 << PHYSIM_CCD_TOI,
    CLAMP = 1 << PHYSIM_CCD_CLAMP,
    SPECULATIVE = 1 << PHYSIM_CCD_SPECULATIVE,
    GUARDED = 1 << PHYSIM_CCD_GUARDED,
};

#define SETTING(member, setting_kind, ...)                                                         \
    {                                                                                              \
        .name = #member, .kind = SETTING_##setting_kind, .offset = offsetof(PhysimMethod, member), \
        .help = __VA_ARGS__                                                                        \
    }

// Golden files are named in this order, so a new setting goes at the end.
const MethodSetting method_settings[METHOD_SETTING_COUNT] = {
    SETTING(solver, CHOICE, "how contacts and joints are solved", .choices = solver_names),
    SETTING(limits, CHOICE, "when a joint's limit starts to act", .choices = limits_names),
    SETTING(ccd, CHOICE, "the kind of continuous collision", .choices = ccd_names),
    SETTING(welding, CHOICE, "which bodies' speculative contacts are welded",
            .choices = welding_names, .ccds = SPECULATIVE),
    SETTING(velocity_iterations, COUNT, "passes of the velocity solver", .low = 1, .high = 1000,
            .solvers = BAUMGARTE | NGS),
    SETTING(position_iterations, COUNT, "passes of the position solver", .high = 1000,
            .solvers = NGS),
    SETTING(substeps, COUNT, "sub-steps that share one collision pass", .low = 1, .high = 1000,
            .solvers = SOFT),
    SETTING(ccd_substeps, COUNT,
            "impacts a step: for each contact under toi, each body under clamp", .high = 1000,
            .ccds = TOI | CLAMP),
    SETTING(block_solver, SWITCH, "solve a manifold's two points together", .solvers = NGS),
    SETTING(warm_start, SWITCH, "start from the last step's impulses"),
    SETTING(skin, NUMBER, "m around polygons and segments", .high = 1),
    SETTING(contact_margin, NUMBER, "m of gap within which a contact exists", .high = 10),
    SETTING(ccd_threshold, NUMBER, "the share of its inner radius that makes a body fast",
            .high = 100, .ccds = TOI | CLAMP | SPECULATIVE | GUARDED),
    SETTING(max_speed, NUMBER, "a cap in m/s; 0 is none", .high = 1e12),
    SETTING(max_rotation, NUMBER, "a cap in rad a step; 0 is none", .high = 1e12),
    SETTING(slop, NUMBER, "m of overlap that is left alone", .high = 1, .solvers = BAUMGARTE | NGS),
    SETTING(correction, NUMBER, "the share of the overlap removed a pass", .high = 1,
            .solvers = BAUMGARTE | NGS),
    SETTING(contact_hz, NUMBER, "the stiffness of contacts", .low = 1e-3, .high = 1e6,
            .solvers = SOFT),
    SETTING(contact_damping, NUMBER, "the damping ratio of contacts", .high = 1e6, .solvers = SOFT),
    SETTING(joint_hz, NUMBER, "the stiffness of joints", .low = 1e-3, .high = 1e6, .solvers = SOFT),
    SETTING(joint_damping, NUMBER, "the damping ratio of joints", .high = 1e6, .solvers = SOFT),
    SETTING(push_speed, NUMBER, "m/s, the fastest that overlap is pushed out", .high = 1e6,
            .solvers = SOFT),
    SETTING(sleep_speed, NUMBER, "m/s below which a body is at rest", .high = 1e6),
    SETTING(sleep_time, NUMBER, "s at rest before an island sleeps", .high = 1e6),
};

static double get(const PhysimMethod *method, const MethodSetting *setting) {
    const void *at = (const char *)method + setting->offset;
    return setting->kind == SETTING_NUMBER   ? *(const double *)at
           : setting->kind == SETTING_SWITCH ? *(const bool *)at
                                             : *(const uint32_t *)at;
}

static void put(PhysimMethod *method, const MethodSetting *setting, double value) {
    void *at = (char *)method + setting->offset;
    if (setting->kind == SETTING_NUMBER) {
        *(double *)at = value + 0.0;
    } else if (setting->kind == SETTING_SWITCH) {
        *(bool *)at = value != 0;
    } else {
        *(uint32_t *)at = (uint32_t)value;
    }
}

Method method_of_preset(PhysimPreset preset) {
    return (Method){.preset = preset, .settings = physim_method(preset)};
}

Method method_default(void) {
    return method_of_preset(PHYSIM_PRESET_GUARDED);
}

const MethodSetting *method_find_setting(const char *name) {
    for (size_t i = 0; i < METHOD_SETTING_COUNT; i++) {
        if (words_match(name, method_settings[i].name)) {
            return &method_settings[i];
        }
    }
    return NULL;
}

static bool parse_value(const MethodSetting *setting, const char *text, double *value) {
    if (setting->kind == SETTING_CHOICE || setting->kind == SETTING_SWITCH) {
        const int found = words_find(text, setting->choices ? setting->choices : switch_names);
        *value = setting->choices ? found : found % 2;
        return found >= 0;
    }
    return number_parse(text, value) && *value >= setting->low && *value <= setting->high &&
           (setting->kind == SETTING_NUMBER || *value == floor(*value));
}

bool method_set(Method *method, const char *key, const char *value, Error *error) {
    const MethodSetting *setting = method_find_setting(key);
    if (!setting) {
        Spelling spelling = {.word = key};
        spelling_offer(&spelling, "preset");
        for (size_t i = 0; i < METHOD_SETTING_COUNT; i++) {
            spelling_offer(&spelling, method_settings[i].name);
        }
        char hint[HINT_SIZE];
        return error_set(error, ERROR_INPUT, "unknown method setting \"%.100s\"%s", key,
                         spelling_hint(spelling.nearest, hint));
    }
    double number;
    if (!parse_value(setting, value, &number)) {
        char values[METHOD_TEXT_SIZE];
        return error_set(error, ERROR_INPUT, "%s: expected %s, found \"%.100s\"", setting->name,
                         method_setting_values(setting, values), value);
    }
    put(&method->settings, setting, number);
    method->given |= UINT64_C(1) << (setting - method_settings);
    return true;
}

static bool parse_preset(const char *name, Method *method, Error *error) {
    const int preset = words_find(name, preset_names);
    if (preset < 0) {
        char list[METHOD_TEXT_SIZE];
        char hint[HINT_SIZE];
        return error_set(error, ERROR_INPUT, "unknown method \"%.100s\": expected %s%s", name,
                         words_list(preset_names, UINT32_MAX, list, sizeof list),
                         spelling_hint(spelling_nearest(name, preset_names), hint));
    }
    *method = method_of_preset((PhysimPreset)preset);
    return true;
}

// A "+" before a digit belongs to a number, as in 1e+3.
static size_t part_length(const char *text) {
    size_t length = 0;
    while (text[length] != '\0' &&
           (text[length] != '+' || (text[length + 1] >= '0' && text[length + 1] <= '9'))) {
        length++;
    }
    return length;
}

bool method_parse(const char *text, Method *result, Error *error) {
    Method method = method_default();
    for (const char *at = text;; at++) {
        const size_t length = part_length(at);
        char part[METHOD_TEXT_SIZE];
        if (length >= sizeof part) {
            return error_set(error, ERROR_INPUT, "the method \"%.40s...\" is too long", text);
        }
        snprintf(part, sizeof part, "%.*s", (int)length, at);
        char *equals = strchr(part, '=');
        if (!equals && at > text) {
            return error_set(error, ERROR_INPUT,
                             "in the method \"%.200s\": expected KEY=VALUE after each +", text);
        }
        if (equals) {
            *equals = '\0';
        }
        if (!(equals ? method_set(&method, part, equals + 1, error)
                     : parse_preset(part, &method, error))) {
            return false;
        }
        at += length;
        if (*at == '\0') {
            *result = method;
            return true;
        }
    }
}

bool method_setting_applies(const Method *method, const MethodSetting *setting) {
    return (setting->solvers == 0 || (setting->solvers >> method->settings.solver & 1)) &&
           (setting->ccds == 0 || (setting->ccds >> method->settings.ccd & 1));
}

bool method_setting_changed(const Method *method, const MethodSetting *setting) {
    const PhysimMethod preset = physim_method(method->preset);
    return get(&method->settings, setting) != get(&preset, setting);
}

const char *method_value(const Method *method, const MethodSetting *setting,
                         char text[METHOD_TEXT_SIZE]) {
    const double value = get(&method->settings, setting);
    char number[NUMBER_SIZE];
    snprintf(text, METHOD_TEXT_SIZE, "%s",
             setting->kind == SETTING_CHOICE   ? setting->choices[(size_t)value]
             : setting->kind == SETTING_SWITCH ? switch_names[(size_t)value]
                                               : number_format(value, number));
    return text;
}

const char *method_name(const Method *method, char text[METHOD_TEXT_SIZE]) {
    snprintf(text, METHOD_TEXT_SIZE, "%s", preset_names[method->preset]);
    for (size_t i = 0; i < METHOD_SETTING_COUNT; i++) {
        const MethodSetting *setting = &method_settings[i];
        if (method_setting_applies(method, setting) && method_setting_changed(method, setting)) {
            char value[METHOD_TEXT_SIZE];
            const size_t used = strlen(text);
            snprintf(text + used, METHOD_TEXT_SIZE - used, "+%s=%.32s", setting->name,
                     method_value(method, setting, value));
        }
    }
    return text;
}

const char *method_setting_values(const MethodSetting *setting, char text[METHOD_TEXT_SIZE]) {
    if (setting->kind == SETTING_CHOICE || setting->kind == SETTING_SWITCH) {
        return setting->choices ? words_list(setting->choices, UINT32_MAX, text, METHOD_TEXT_SIZE)
                                : words_list(switch_names, 3, text, METHOD_TEXT_SIZE);
    }
    snprintf(text, METHOD_TEXT_SIZE, "a %snumber from %g to %g",
             setting->kind == SETTING_COUNT ? "whole " : "", setting->low, setting->high);
    return text;
}

const char *method_setting_scope(const MethodSetting *setting, char text[METHOD_TEXT_SIZE]) {
    char list[METHOD_TEXT_SIZE / 2];
    snprintf(text, METHOD_TEXT_SIZE, "%s%s",
             setting->solvers ? "solver "
             : setting->ccds  ? "ccd "
                              : "",
             setting->solvers ? words_list(solver_names, setting->solvers, list, sizeof list)
                              : words_list(ccd_names, setting->ccds, list, sizeof list));
    return text;
}
