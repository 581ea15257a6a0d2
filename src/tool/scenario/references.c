// From the names and indices in a file to bodies and joints.
#include "tool/scenario/reader.h"
#include "tool/scenario/words.h"
#include "tool/support/number.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_SUGGESTED = 20000 // names that are searched for a near one
};

typedef struct Directory {
    const char *noun, *plural;
    const NameTable *names;
    uint32_t first, count; // an index counts from `first`
    bool incomplete;
} Directory;

static Directory bodies_of(const Reader *reader, const GroupUse *use) {
    return (Directory){"body",
                       "bodies",
                       &reader->scenario->storage->body_names,
                       use ? use->first_body : 0,
                       reader->scenario->bodies.count,
                       reader->incomplete};
}

static Directory joints_of(const Reader *reader, const GroupUse *use) {
    return (Directory){"joint",
                       "joints",
                       &reader->scenario->storage->joint_names,
                       use ? use->first_joint : 0,
                       reader->scenario->joints.count,
                       reader->incomplete || reader->incomplete_joints};
}

// Digits in quotes are an index too, unless something has them as its name.
static bool as_index(const Reference *reference, double *index) {
    const char *name = reference->name;
    if (!name) {
        *index = reference->index;
        return true;
    }
    return number_parse(name, index) && *index >= 0 && *index == floor(*index);
}

static uint32_t look_up(const Directory *directory, const GroupUse *use,
                        const Reference *reference) {
    uint32_t found = SCENARIO_NONE;
    for (; reference->name && use && found == SCENARIO_NONE; use = use->outer) {
        char name[2 * SCENARIO_MAX_NAME + 2];
        snprintf(name, sizeof name, "%s%s", use->prefix, reference->name);
        found = names_find(directory->names, name);
    }
    if (reference->name && found == SCENARIO_NONE) {
        found = names_find(directory->names, reference->name);
    }
    double index;
    if (found == SCENARIO_NONE && as_index(reference, &index) &&
        directory->first + index < directory->count) {
        found = directory->first + (uint32_t)index;
    }
    return found;
}

// By the first `length` bytes of its name. A body of the whole name hides it from further out.
static const ScenarioSoft *look_up_soft(const Scenario *scenario, const GroupUse *use,
                                        const char *name, size_t length) {
    for (;; use = use->outer) {
        const char *prefix = use ? use->prefix : "";
        char full[2 * SCENARIO_MAX_NAME + 2];
        snprintf(full, sizeof full, "%s%s", prefix, name);
        if (scenario_find_body(scenario, full) != SCENARIO_NONE) {
            return NULL;
        }
        snprintf(full, sizeof full, "%s%.*s", prefix, (int)length, name);
        const uint32_t found = scenario_find_soft(scenario, full);
        if (found != SCENARIO_NONE) {
            const ScenarioSoft *soft = &scenario->soft_bodies.at[found];
            return soft->particle_count > 0 ? soft : NULL;
        }
        if (!use) {
            return NULL;
        }
    }
}

SoftReference find_soft_body(const Reader *reader, const GroupUse *use,
                             const Reference *reference) {
    const char *name = reference->name;
    if (!name || reader->scenario->soft_bodies.count == 0) {
        return (SoftReference){0};
    }
    const size_t length = strlen(name);
    const bool each = length > 2 && strcmp(name + length - 2, "/*") == 0;
    return (SoftReference){look_up_soft(reader->scenario, use, name, each ? length - 2 : length),
                           each};
}

// For NAME, or NAME/ and anything, where one body is wanted.
static bool report_no_particle(Reader *reader, const GroupUse *use, const Reference *reference) {
    const char *name = reference->name, *slash = strrchr(name, '/');
    size_t length = strlen(name);
    const ScenarioSoft *soft = look_up_soft(reader->scenario, use, name, length);
    if (!soft && slash) {
        length = (size_t)(slash - name);
        soft = look_up_soft(reader->scenario, use, name, length);
    }
    if (soft) {
        const int shown = length < 100 ? (int)length : 100;
        mistake(reader, reference->node,
                "expected one particle of that soft body, from \"%.*s/0\" to \"%.*s/%u\", found "
                "\"%.100s\"",
                shown, name, shown, name, soft->particle_count - 1, name);
    }
    return soft;
}

static void offer_names(Spelling *spelling, const NameTable *names, const GroupUse *use) {
    const size_t skip = use ? strlen(use->prefix) : 0;
    for (size_t i = 0; i < names->capacity && i < MOST_SUGGESTED; i++) {
        const char *name = names->slots[i].name;
        if (name) {
            spelling_offer(spelling,
                           use && strncmp(name, use->prefix, skip) == 0 ? name + skip : name);
        }
    }
}

static void report_missing(Reader *reader, const Directory *directory, const GroupUse *use,
                           const Reference *reference) {
    double index;
    if (as_index(reference, &index)) {
        mistake(reader, reference->node,
                "there is no %s %.0f: indices start at 0, and the %s number %u", directory->noun,
                index, directory->plural, directory->count - directory->first);
        return;
    }
    const ScenarioStorage *storage = reader->scenario->storage;
    const bool of_body = directory->names == &storage->body_names;
    if (of_body && report_no_particle(reader, use, reference)) {
        return;
    }
    Spelling spelling = {.word = reference->name};
    if (reader->mistake_count < 20) {
        offer_names(&spelling, of_body ? &storage->soft_names : &(NameTable){0}, use);
        offer_names(&spelling, directory->names, use);
    }
    char hint[HINT_SIZE];
    mistake(reader, reference->node, "no %s is named \"%.100s\"%s", directory->noun,
            reference->name,
            words_match(reference->name, "world") ? "; for the fixed world, leave \"a\" out"
                                                  : spelling_hint(spelling.nearest, hint));
}

static uint32_t resolve(Reader *reader, Directory directory, const GroupUse *use,
                        const Reference *reference) {
    if (!reference->node) {
        return SCENARIO_NONE;
    }
    const uint32_t found = look_up(&directory, use, reference);
    if (found == SCENARIO_NONE && !directory.incomplete && !reader->stopped) {
        report_missing(reader, &directory, use, reference);
    }
    return found;
}

uint32_t find_body(const Reader *reader, const GroupUse *use, const Reference *reference) {
    const Directory directory = bodies_of(reader, use);
    return look_up(&directory, use, reference);
}

uint32_t resolve_body(Reader *reader, const GroupUse *use, const Reference *reference) {
    return resolve(reader, bodies_of(reader, use), use, reference);
}

uint32_t resolve_joint(Reader *reader, const GroupUse *use, const Reference *reference) {
    return resolve(reader, joints_of(reader, use), use, reference);
}

void register_name(Reader *reader, NameTable *table, const cJSON *entry, const char *name,
                   uint32_t index) {
    if (!name) {
        return;
    }
    const uint32_t twin = names_find(table, name);
    if (twin == SCENARIO_NONE) {
        allocated(reader, names_add(table, name, index));
        return;
    }
    const Scenario *scenario = reader->scenario;
    const bool of_body = table == &scenario->storage->body_names;
    const uint32_t line = of_body ? scenario->bodies.at[twin].line : scenario->joints.at[twin].line;
    mistake(reader, node_of(entry, "name"),
            "duplicate name \"%.100s\": %s %u, on line %u, has it too%s", name,
            of_body ? "body" : "joint", twin, line,
            reader->nesting > 0 ? "; give each use of the group a name of its own" : "");
}
