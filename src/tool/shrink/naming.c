#include "tool/shrink/naming.h"

#include "tool/scenario/storage.h"
#include "tool/scenario/words.h"

#include <string.h>

enum {
    MOST_RENAMINGS = 4, // to escape patterns, some of which nothing escapes
};

static bool add_pattern(TextList *patterns, const char *written) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
    return !written || strcmp(written, "*") == 0 ||
           ARRAY_PUSH(&default_allocator, *patterns, written);
}

static bool add_sides(TextList *patterns, const ScenarioTouch *touch) {
    return add_pattern(patterns, touch->sides[0].written) &&
           add_pattern(patterns, touch->sides[1].written);
}

// Those that are written as they were given, and so could take in a new name.
static bool list_patterns(const Scenario *scenario, TextList *patterns) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < scenario->events.count; i++) {
        ok = !scenario->events.at[i].when || add_sides(patterns, scenario->events.at[i].when);
    }
    for (uint32_t i = 0; ok && i < scenario->expectations.count; i++) {
        const Expectation *expectation = &scenario->expectations.at[i];
        ok = add_pattern(patterns, expectation->subject) &&
             add_pattern(patterns, expectation->other);
    }
    return ok;
}

static bool matches_any(const TextList *patterns, const char *name) {
    bool matches = false;
    for (uint32_t i = 0; !matches && i < patterns->count; i++) {
        matches = pattern_matches(patterns->at[i], name);
    }
    return matches;
}

static const char *new_name(ScenarioStorage *storage, const NameTable *taken,
                            const TextList *patterns, const char *noun, uint32_t index) {
    Arena *arena = &storage->arena;
    const char *name = arena_format(arena, "%s%u", noun, index);
    for (int i = 0; name && (names_find(taken, name) != SCENARIO_NONE ||
                             names_find(&storage->soft_names, name) != SCENARIO_NONE ||
                             (i < MOST_RENAMINGS && matches_any(patterns, name)));
         i++) {
        name = arena_format(arena, "_%s_", name);
    }
    return name;
}

bool name_everything(Scenario *scenario, Error *error) {
    ScenarioStorage *storage = scenario->storage;
    TextList patterns = {0};
    bool ok = list_patterns(scenario, &patterns);
    for (uint32_t i = 0; ok && i < scenario->bodies.count; i++) {
        const char **name = &scenario->bodies.at[i].name;
        *name = *name ? *name : new_name(storage, &storage->body_names, &patterns, "body", i);
        ok = *name;
    }
    patterns.count = 0;
    for (uint32_t i = 0; ok && i < scenario->joints.count; i++) {
        const char **name = &scenario->joints.at[i].name;
        *name = *name ? *name : new_name(storage, &storage->joint_names, &patterns, "joint", i);
        ok = *name;
    }
    ARRAY_FREE(&default_allocator, patterns);
    return ok || error_no_memory(error);
}
