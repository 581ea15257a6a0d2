// Putting keys back to their defaults, and rounding numbers.
#include "tool/scenario/forms.h"
#include "tool/shrink/edit.h"

#include <string.h>

// These say what is being asked of the engine: without its `bullet` flag a body tunnels for a
// reason that is no news. The lists have reductions of their own.
static const char *const kept_keys[] = {"format", "dimensions", "name",   "hz",          "steps",
                                        "method", "tolerances", "expect", "bodies",      "shapes",
                                        "joints", "events",     "type",   "bullet",      "welding",
                                        "step",   "body",       "joint",  "soft_bodies", NULL};
static const char *const exact_keys[] = {"hz", "method", "tolerances", "expect", NULL};

static bool is_among(const char *key, const char *const *keys) {
    for (; key && *keys; keys++) {
        if (strcmp(key, *keys) == 0) {
            return true;
        }
    }
    return false;
}

// `form` is NULL if the entry has no key that it must have.
static bool add_optional_keys(const cJSON *entry, const Form *form, uint32_t dimensions,
                              IndexArray *items) {
    int type = 0;
    const char *type_name = cJSON_GetStringValue(json_member(entry, "type"));
    while (form && type_name && strcmp(form_types(form, dimensions)[type], type_name) != 0) {
        type++;
    }
    JSON_EACH(member, entry) {
        const FormField *field = form ? form_find(form, dimensions, type, member->string) : NULL;
        if (!is_among(member->string, kept_keys) && !(field && field->required) &&
            !ARRAY_PUSH(&default_allocator, *items, value_number(member))) {
            return false;
        }
    }
    return true;
}

static bool list_keys(const Reduction *reduction, const Best *best, IndexArray *items,
                      Error *error) {
    (void)reduction;
    const cJSON *root = best->document.root;
    const uint32_t dimensions = best->candidate.scenario->dimensions;
    bool ok = add_optional_keys(root, NULL, dimensions, items);
    JSON_EACH(body, json_member(root, "bodies")) {
        ok = ok && add_optional_keys(body, NULL, dimensions, items);
        JSON_EACH(shape, json_member(body, "shapes")) {
            ok = ok && add_optional_keys(shape, &shape_form, dimensions, items);
        }
    }
    JSON_EACH(soft, json_member(root, "soft_bodies")) {
        ok = ok && add_optional_keys(soft, &soft_form, dimensions, items);
    }
    JSON_EACH(joint, json_member(root, "joints")) {
        ok = ok && add_optional_keys(joint, &joint_form, dimensions, items);
    }
    JSON_EACH(event, json_member(root, "events")) {
        ok = ok && add_optional_keys(event, NULL, dimensions, items);
    }
    return ok || error_no_memory(error);
}

// NOLINTNEXTLINE(misc-no-recursion): a document's depth is limited.
static bool add_numbers(const cJSON *node, int digits, IndexArray *items) {
    if (cJSON_IsNumber(node)) {
        return edit_rounded(node->valuedouble, digits) == node->valuedouble ||
               ARRAY_PUSH(&default_allocator, *items, value_number(node));
    }
    JSON_EACH(member, node) {
        if (!add_numbers(member, digits, items)) {
            return false;
        }
    }
    return true;
}

static bool list_numbers(const Reduction *reduction, const Best *best, IndexArray *items,
                         Error *error) {
    // The referee checks a figure in any scene, but an expectation was meant for one like its own.
    if (reduction->digits == 1 && !best->fault.figure) {
        return true;
    }
    JSON_EACH(member, best->document.root) {
        if (!is_among(member->string, exact_keys) &&
            !add_numbers(member, reduction->digits, items)) {
            return error_no_memory(error);
        }
    }
    return true;
}

const Reduction drop_keys = {
    "restoring defaults", SCHEDULE_HALVES, GAIN_NEATER, 0, list_keys, edit_omit};

#define ROUNDING(digits)                                                                           \
    { "rounding numbers", SCHEDULE_HALVES, GAIN_NEATER, digits, list_numbers, edit_round }
// The finest come first: they nearly always work, at one try for all the numbers.
const Reduction roundings[ROUNDING_COUNT] = {ROUNDING(9), ROUNDING(6), ROUNDING(4), ROUNDING(3),
                                             ROUNDING(2), ROUNDING(1), ROUNDING(0)};
