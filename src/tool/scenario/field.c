#include "tool/scenario/field.h"

#include "tool/scenario/expression.h"
#include "tool/scenario/words.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

const Interval domains[DOMAIN_COUNT] = {
    [DOMAIN_ANY] = {-SCENARIO_MAX_MAGNITUDE, SCENARIO_MAX_MAGNITUDE},
    [DOMAIN_NOT_NEGATIVE] = {0, SCENARIO_MAX_MAGNITUDE},
    [DOMAIN_SIZE] = {SCENARIO_MIN_SIZE, SCENARIO_MAX_MAGNITUDE},
    [DOMAIN_SHARE] = {0, 1},
    [DOMAIN_FORCE] = {-1e15, 1e15},
    [DOMAIN_MAX_FORCE] = {0, SCENARIO_MAX_FORCE},
    [DOMAIN_STRENGTH] = {SCENARIO_MIN_SIZE, SCENARIO_MAX_FORCE},
    [DOMAIN_FINITE] = {-DBL_MAX, DBL_MAX},
    [DOMAIN_HZ] = {SCENARIO_MIN_HZ, SCENARIO_MAX_HZ},
    [DOMAIN_STEP] = {0, SCENARIO_MAX_STEPS},
    [DOMAIN_DURATION] = {1, SCENARIO_MAX_STEPS},
    [DOMAIN_UNSIGNED] = {0, UINT32_MAX},
    [DOMAIN_SIGNED] = {INT32_MIN, INT32_MAX},
    [DOMAIN_MOMENT] = {-SCENARIO_MAX_FORCE, SCENARIO_MAX_FORCE},
    [DOMAIN_SIDES] = {3, SCENARIO_MAX_SIDES},
    [DOMAIN_CONE] = {0, TRIG_PI},
};

const size_t field_sizes[FIELD_NODE + 1] = {
    [FIELD_NUMBER] = sizeof(double),       [FIELD_WHOLE] = sizeof(uint32_t),
    [FIELD_SWITCH] = sizeof(bool),         [FIELD_VECTOR] = sizeof(PhysimVec3),
    [FIELD_LIMITS] = sizeof(Interval),     [FIELD_RANGE] = sizeof(Interval),
    [FIELD_CHOICE] = sizeof(int),          [FIELD_TEXT] = sizeof(char *),
    [FIELD_TEMPLATE] = sizeof(char *),     [FIELD_NAME] = sizeof(char *),
    [FIELD_REFERENCE] = sizeof(Reference), [FIELD_TOUCH] = 2 * sizeof(Reference),
    [FIELD_PARTS] = sizeof(PhysimVec3),    [FIELD_COLOR] = sizeof(char *),
    [FIELD_JSON] = sizeof(char *),         [FIELD_FACTORS] = sizeof(PhysimVec3),
    [FIELD_ROTATION] = sizeof(PhysimQuat), [FIELD_INERTIA] = sizeof(PhysimMat3),
    [FIELD_AXES] = sizeof(uint32_t),       [FIELD_SPACING] = 2 * sizeof(double),
};

const FormField *field_parent(const FormField *field) {
    if (!strchr(field->name, '.')) {
        return NULL;
    }
    while (field->kind != FIELD_OBJECT) {
        field--;
    }
    return field;
}

static bool read_in(const Scope *scope, const cJSON *node, Domain domain, bool whole,
                    double *result) {
    const Interval *within = &domains[domain];
    double value;
    if (cJSON_IsBool(node)) {
        return unexpected(scope->reader, node, whole ? "a whole number" : "a number");
    }
    if (!evaluate(scope, node, &value)) {
        return false;
    }
    if (value < within->low || value > within->high || (whole && value != floor(value))) {
        return mistake(scope->reader, node, "expected a %snumber from %.10g to %.10g, found %.15g",
                       whole             ? "whole "
                       : within->low > 0 ? "positive "
                                         : "",
                       within->low, within->high, value);
    }
    *result = value + 0.0; // no −0
    return true;
}

bool read_number(const Scope *scope, const cJSON *node, Domain domain, double *value) {
    return read_in(scope, node, domain, false, value);
}

bool read_whole(const Scope *scope, const cJSON *node, Domain domain, uint32_t *value) {
    double number = 0;
    if (!read_in(scope, node, domain, true, &number)) {
        return false;
    }
    *value = (uint32_t)(int64_t)number;
    return true;
}

bool read_switch(const Scope *scope, const cJSON *node, bool *result) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    const bool is_text = cJSON_IsString(node);
    const int word = is_text ? words_find(node->valuestring, words) : -1;
    if (word >= 0 && !(scope->fills_names && word > 1)) { // there it may be a parameter
        *result = word % 2;
        return true;
    }
    const bool is_bit = is_text ? strspn(node->valuestring, "01.") == strlen(node->valuestring)
                                : node->valuedouble == 0 || node->valuedouble == 1;
    if (!(cJSON_IsBool(node) || (is_text && scope->fills_names) ||
          (is_bit && (is_text || cJSON_IsNumber(node))))) {
        return unexpected(scope->reader, node, "true or false");
    }
    double value;
    if (!evaluate(scope, node, &value)) {
        return false;
    }
    *result = value != 0;
    return true;
}

bool read_choice(Reader *reader, const cJSON *node, const char *const *choices, int *choice) {
    const int found = cJSON_IsString(node) ? words_find(node->valuestring, choices) : -1;
    if (found >= 0) {
        *choice = found;
        return true;
    }
    char list[PLACE_SIZE / 2];
    words_list(choices, UINT32_MAX, list, sizeof list);
    if (!cJSON_IsString(node)) {
        return unexpected(reader, node, list);
    }
    char hint[HINT_SIZE];
    return mistake(reader, node, "expected %s, found \"%.60s\"%s", list, node->valuestring,
                   spelling_hint(spelling_nearest(node->valuestring, choices), hint));
}

static bool read_text(const Scope *scope, FieldKind kind, const cJSON *node, const char **result) {
    Reader *reader = scope->reader;
    if (!cJSON_IsString(node)) {
        return unexpected(reader, node, "text in quotes");
    }
    const char *text = node->valuestring;
    char filled[SCENARIO_MAX_NAME + 1];
    const bool has_braces = scope->fills_names && strpbrk(text, "{}");
    if (kind == FIELD_NAME || (kind == FIELD_TEMPLATE && has_braces)) {
        if (!fill_name(scope, node, filled)) {
            return false;
        }
        text = filled;
    }
    if (!spend(reader, node, strlen(text))) {
        return false;
    }
    Arena *arena = &reader->scenario->storage->arena;
    const char *prefix = kind == FIELD_NAME && scope->use ? scope->use->prefix : "";
    if (kind == FIELD_NAME && *text == '\0') {
        *result = NULL;
        return true;
    }
    if (kind == FIELD_NAME && !has_braces && scope->copy.number != SCENARIO_NONE) {
        *result = arena_format(arena, "%s%s%u", prefix, text, scope->copy.number);
    } else {
        *result = *prefix ? arena_format(arena, "%s%s", prefix, text) : arena_text(arena, text);
    }
    return allocated(reader, *result) &&
           (kind != FIELD_NAME || within_limit(reader, node, (double)strlen(*result),
                                               SCENARIO_MAX_NAME, "bytes of name"));
}

static bool read_reference(const Scope *scope, const cJSON *node, Reference *result) {
    Reference reference = {.node = node, .name = cJSON_GetStringValue(node)};
    if (cJSON_IsNumber(node)) {
        if (!read_whole(scope, node, DOMAIN_UNSIGNED, &reference.index)) {
            return false;
        }
    } else if (!reference.name) {
        return unexpected(scope->reader, node, "a name or an index");
    } else if (scope->fills_names || strlen(reference.name) > SCENARIO_MAX_NAME) {
        char filled[SCENARIO_MAX_NAME + 1];
        if (!fill_name(scope, node, filled)) {
            return false;
        }
        reference.name = arena_text(&scope->reader->scratch, filled);
        if (!allocated(scope->reader, reference.name)) {
            return false;
        }
    }
    *result = reference;
    return true;
}

static bool read_touch(const Scope *scope, const cJSON *node, Reference sides[2]) {
    if (!cJSON_IsArray(node) || cJSON_GetArraySize(node) != 2) {
        return unexpected(scope->reader, node, "two bodies, as in [\"ball\", \"cup\"]");
    }
    const bool has_first = read_reference(scope, node->child, &sides[0]);
    return read_reference(scope, node->child->next, &sides[1]) && has_first;
}

static bool read_value(const Scope *scope, const FormField *field, const cJSON *node, void *value) {
    switch (field->kind) {
    case FIELD_NUMBER:
        return read_number(scope, node, field->domain, value);
    case FIELD_WHOLE:
        return read_whole(scope, node, field->domain, value);
    case FIELD_SWITCH:
        return read_switch(scope, node, value);
    case FIELD_VECTOR:
    case FIELD_PARTS:
    case FIELD_FACTORS:
    case FIELD_ROTATION:
    case FIELD_INERTIA:
    case FIELD_AXES:
    case FIELD_SPACING:
    case FIELD_LIMITS:
    case FIELD_RANGE:
        return read_tuple(scope, field, node, value);
    case FIELD_CHOICE:
        return read_choice(scope->reader, node, field->choices, value);
    case FIELD_TEXT:
    case FIELD_TEMPLATE:
    case FIELD_NAME:
        return read_text(scope, field->kind, node, value);
    case FIELD_REFERENCE:
        return read_reference(scope, node, value);
    case FIELD_TOUCH:
        return read_touch(scope, node, value);
    case FIELD_COLOR:
        return read_text(scope, FIELD_TEMPLATE, node, value) &&
               check_color(scope->reader, node, *(const char **)value);
    case FIELD_JSON:
        return read_json(scope->reader, node, value);
    case FIELD_OBJECT:
        return cJSON_IsObject(node) || unexpected(scope->reader, node, "an object");
    case FIELD_NODE:
        if (field->offset != 0) {
            *(const cJSON **)value = node;
        }
        return true;
    }
    return false;
}

bool field_read(const Scope *scope, const FormField *field, const cJSON *node, void *draft) {
    start_draws(scope->reader, field->name);
    if (!read_value(scope, field, node, field_in(draft, field->offset))) {
        return false;
    }
    if (field->flag != 0) {
        *(bool *)field_in(draft, field->flag) = true;
    }
    return true;
}
