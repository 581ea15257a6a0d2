#include "tool/shrink/edit.h"

#include "tool/scenario/storage.h"
#include "tool/shrink/lattices.h"
#include "tool/support/json.h"
#include "tool/support/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double negligible = 0.05;

typedef enum Mark {
    MARK_KEEP,
    MARK_OMIT,
    MARK_ROUND,
} Mark;

typedef struct Edit {
    const Best *best;
    uint8_t *marks; // a Mark for each value
    int digits;
} Edit;

double edit_rounded(double value, int digits) {
    if (digits == 0) {
        return fabs(value) < negligible ? 0 : value;
    }
    const double rounded = number_round(value, digits);
    return rounded == round(rounded) ? round(value) + 0.0 : rounded; // never −0
}

// NOLINTNEXTLINE(misc-no-recursion): a document's depth is limited.
static void print_value(const Edit *edit, const cJSON *node, Json *json) {
    const Mark mark = edit->marks[value_number(node)];
    if (mark == MARK_OMIT) {
        return;
    }
    if (cJSON_IsObject(node) || cJSON_IsArray(node)) {
        (cJSON_IsObject(node) ? json_object : json_array)(json, node->string);
        JSON_EACH(member, node) {
            print_value(edit, member, json);
        }
        json_end(json);
    } else if (cJSON_IsNumber(node)) {
        const double value = node->valuedouble;
        json_number(json, node->string,
                    mark == MARK_ROUND ? edit_rounded(value, edit->digits) : value);
    } else if (cJSON_IsBool(node)) {
        json_bool(json, node->string, cJSON_IsTrue(node));
    } else {
        json_string(json, node->string, cJSON_GetStringValue(node));
    }
}

// The entries of a list of bodies or joints. A particle's is that of its soft body.
typedef struct NamedList {
    const NameTable *names;
    IndexArray numbers;
} NamedList;

static bool list_entries(const cJSON *list, NamedList *named) {
    JSON_EACH(entry, list) {
        if (!ARRAY_PUSH(&default_allocator, named->numbers, value_number(entry))) {
            return false;
        }
    }
    return true;
}

static bool list_particles(const Scenario *scenario, const cJSON *soft_bodies, NamedList *bodies) {
    const ScenarioSoft *soft = scenario->soft_bodies.at;
    JSON_EACH(entry, soft_bodies) {
        while (bodies->numbers.count < soft_end(soft)) {
            if (!ARRAY_PUSH(&default_allocator, bodies->numbers, value_number(entry))) {
                return false;
            }
        }
        soft++;
    }
    return true;
}

static bool is_entry_omitted(const Edit *edit, const NamedList *list, uint32_t index) {
    return index < list->numbers.count && edit->marks[list->numbers.at[index]] == MARK_OMIT;
}

static bool is_omitted(const Edit *edit, const NamedList *list, const cJSON *reference) {
    const char *name = cJSON_GetStringValue(reference);
    return name && is_entry_omitted(edit, list, names_find(list->names, name));
}

// A side of a touch may also be a whole soft body, as NAME or NAME/*.
static bool is_side_omitted(const Edit *edit, const NamedList *bodies, const cJSON *side) {
    const Scenario *scenario = edit->best->candidate.scenario;
    char name[SCENARIO_MAX_NAME + 1];
    const int length =
        snprintf(name, sizeof name, "%s", cJSON_IsString(side) ? side->valuestring : "");
    if (length > 2 && length < (int)sizeof name && strcmp(name + length - 2, "/*") == 0) {
        name[length - 2] = '\0';
    }
    const uint32_t soft = scenario_find_soft(scenario, name);
    return is_omitted(edit, bodies, side) ||
           (soft != SCENARIO_NONE &&
            is_entry_omitted(edit, bodies, scenario->soft_bodies.at[soft].first_particle));
}

static void omit_orphans(Edit *edit, const cJSON *entries, const NamedList *bodies,
                         const NamedList *joints) {
    static const char *const body_keys[] = {"a", "b", "body"};
    static const char *const joint_keys[] = {"joint_a", "joint_b", "joint"};
    JSON_EACH(entry, entries) {
        bool orphan = false;
        for (size_t i = 0; i < COUNT_OF(body_keys); i++) {
            orphan |= is_omitted(edit, bodies, json_member(entry, body_keys[i])) ||
                      is_omitted(edit, joints, json_member(entry, joint_keys[i]));
        }
        JSON_EACH(body, json_member(json_member(entry, "when"), "touch")) {
            orphan |= is_side_omitted(edit, bodies, body);
        }
        if (orphan) {
            edit->marks[value_number(entry)] = MARK_OMIT;
        }
    }
}

static bool omit_dependents(Edit *edit) {
    const cJSON *root = edit->best->document.root;
    const Scenario *scenario = edit->best->candidate.scenario;
    const ScenarioStorage *storage = scenario->storage;
    NamedList bodies = {.names = &storage->body_names}, joints = {.names = &storage->joint_names};
    const bool listed = list_entries(json_member(root, "bodies"), &bodies) &&
                        list_particles(scenario, json_member(root, "soft_bodies"), &bodies) &&
                        list_entries(json_member(root, "joints"), &joints);
    // Twice, because a gear may stand before the joints that it couples.
    omit_orphans(edit, json_member(root, "joints"), &bodies, &joints);
    omit_orphans(edit, json_member(root, "joints"), &bodies, &joints);
    omit_orphans(edit, json_member(root, "events"), &bodies, &joints);
    ARRAY_FREE(&default_allocator, bodies.numbers);
    ARRAY_FREE(&default_allocator, joints.numbers);
    return listed;
}

static bool read_edited(const Edit *edit, Scenario **scenario, Error *error) {
    Candidate edited = {0};
    FILE *stream = text_open_stream(&edited.text);
    if (stream) {
        Json json = json_start(stream, 0);
        print_value(edit, edit->best->document.root, &json);
    }
    const bool read = text_close_stream(&edited.text, stream, error) &&
                      candidate_read(&edited, NULL, scenario, error);
    candidate_free(&edited);
    if (read && !keeps_lattices(edit->best->candidate.scenario, *scenario)) {
        return error_set(error, ERROR_INPUT, "its particles are numbered afresh");
    }
    // The reader warns of what it ignores or replaces, such as a mass that was rounded to 0.
    return read && ((*scenario)->warnings.count <= edit->best->candidate.scenario->warnings.count ||
                    error_set(error, ERROR_INPUT, "%s", (*scenario)->warnings.at[0]));
}

static bool apply_marks(const Reduction *reduction, const Best *best, Items items, Mark mark,
                        Scenario **scenario, Error *error) {
    Edit edit = {best, calloc(best->document.lines.count, 1), reduction->digits};
    if (!edit.marks) {
        return error_no_memory(error);
    }
    for (uint32_t i = 0; i < items.count; i++) {
        edit.marks[items.at[i]] = (uint8_t)mark;
    }
    const bool ok =
        omit_dependents(&edit) ? read_edited(&edit, scenario, error) : error_no_memory(error);
    free(edit.marks);
    return ok;
}

bool edit_omit(const Reduction *reduction, const Best *best, Items items, Scenario **scenario,
               Error *error) {
    return apply_marks(reduction, best, items, MARK_OMIT, scenario, error);
}

bool edit_round(const Reduction *reduction, const Best *best, Items items, Scenario **scenario,
                Error *error) {
    return apply_marks(reduction, best, items, MARK_ROUND, scenario, error);
}
