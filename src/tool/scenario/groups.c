// Groups of bodies, soft bodies and joints, and their uses.
#include "tool/scenario/entries.h"
#include "tool/scenario/expression.h"
#include "tool/scenario/forms.h"
#include "tool/scenario/words.h"

#include <string.h>
#include <strings.h>

enum {
    MOST_GROUPS = 10000,
    MOST_NESTING = 16,
};

static Group *find_group(Reader *reader, const cJSON *name) {
    if (!cJSON_IsString(name)) {
        unexpected(reader, name, "the name of a group");
        return NULL;
    }
    const uint32_t index = names_find(&reader->group_names, name->valuestring);
    if (index != SCENARIO_NONE) {
        return &reader->groups.at[index];
    }
    Spelling spelling = {.word = name->valuestring};
    for (uint32_t i = 0; i < reader->groups.count && spend(reader, name, 100); i++) {
        if (strcasecmp(reader->groups.at[i].node->string, name->valuestring) == 0) {
            return &reader->groups.at[i];
        }
        spelling_offer(&spelling, reader->groups.at[i].node->string);
    }
    char hint[HINT_SIZE];
    mistake(reader, name, "unknown group \"%.60s\"%s", name->valuestring,
            spelling_hint(spelling.nearest, hint));
    return NULL;
}

static void measure(Reader *reader, Group *group, uint32_t depth);

static double least_entries(Reader *reader, const cJSON *list, uint32_t depth) {
    double entries = 0;
    JSON_EACH(entry, cJSON_IsArray(list) ? list : NULL) {
        const cJSON *name = json_member(entry, "use");
        Group *inner = name ? find_group(reader, name) : NULL;
        if (inner && inner->in_progress) {
            mistake(reader, name, "the group \"%.60s\" uses itself", inner->node->string);
            reader->stopped = true;
        } else if (inner && !inner->measured &&
                   within_limit(reader, name, depth + 1, MOST_NESTING, "levels of groups")) {
            measure(reader, inner, depth + 1);
        }
        if (!json_member(entry, "if") && !json_member(entry, "repeat")) {
            entries += inner ? dmax(inner->least_entries, 1) : 1;
        }
    }
    return entries;
}

// Finds circles, and the size of groups that multiply each other, before anything is made.
static void measure(Reader *reader, Group *group, uint32_t depth) {
    group->in_progress = true;
    group->least_entries = least_entries(reader, group->bodies, depth);
    group->least_entries += least_entries(reader, group->soft_bodies, depth);
    group->in_progress = false;
    group->measured = true;
}

void read_groups(const Scope *scope, const cJSON *groups) {
    Reader *reader = scope->reader;
    if (groups && !cJSON_IsObject(groups)) {
        unexpected(reader, groups, "an object of named groups");
        return;
    }
    JSON_EACH(node, groups) {
        Group group = {.node = node};
        form_read(scope, &group_form, 0, node, &group);
        const uint32_t index = reader->groups.count;
        if (names_find(&reader->group_names, node->string) != SCENARIO_NONE) {
            mistake(reader, node, "duplicate key \"%.60s\"", node->string);
        } else if (!within_limit(reader, groups, index + 1, MOST_GROUPS, "groups") ||
                   !READER_PUSH(reader, reader->groups, group) ||
                   !allocated(reader, names_add(&reader->group_names, node->string, index))) {
            return;
        }
    }
    for (uint32_t i = 0; i < reader->groups.count; i++) {
        if (!reader->groups.at[i].measured) {
            measure(reader, &reader->groups.at[i], 1);
        }
    }
}

static bool unknown_parameter(Reader *reader, const Group *group, const cJSON *argument) {
    Spelling spelling = {.word = argument->string};
    JSON_EACH(parameter, group->parameters) {
        spelling_offer(&spelling, parameter->string);
    }
    char hint[HINT_SIZE];
    return mistake(reader, argument, "the group \"%.60s\" has no parameter \"%.60s\"%s",
                   group->node->string, argument->string, spelling_hint(spelling.nearest, hint));
}

// Leaves the group's parameters on the stack, from `inner->first_variable` on. The arguments are
// worked out first, so that they see the caller's variables and not the group's.
static bool bind_parameters(const Scope *caller, const Group *group, const cJSON *with,
                            Scope *inner) {
    Reader *reader = caller->reader;
    const uint32_t first_argument = reader->variables.count;
    if (!declare_variables(reader, with)) {
        return false;
    }
    inner->first_variable = reader->variables.count;
    reader->variables.count = first_argument;
    for (uint32_t i = first_argument; i < inner->first_variable; i++) {
        Variable *argument = &reader->variables.at[i];
        start_draws(reader, argument->name);
        if (!evaluate(caller, argument->definition, &argument->value)) {
            return false;
        }
    }
    reader->variables.count = inner->first_variable;
    if (!declare_variables(reader, group->parameters)) {
        return false;
    }
    for (uint32_t i = first_argument; i < inner->first_variable; i++) {
        const Variable *argument = &reader->variables.at[i];
        Variable *parameter =
            find_variable(reader, inner->first_variable, argument->name, strlen(argument->name));
        if (!parameter) {
            return unknown_parameter(reader, group, argument->definition);
        }
        *parameter = (Variable){.name = parameter->name, .value = argument->value};
    }
    return settle_variables(inner, inner->first_variable);
}

static const GroupUse *record_use(const Scope *scope, const Group *group, const UseDraft *draft) {
    Reader *reader = scope->reader;
    Arena *arena = &reader->scratch;
    const char *outer = scope->use ? scope->use->prefix : "";
    const char *name = group->node->string;
    const GroupUse use = {
        .prefix = draft->name ? arena_format(arena, "%s/", draft->name)
                  : scope->copy.number == SCENARIO_NONE
                      ? arena_format(arena, "%s%.200s/", outer, name)
                      : arena_format(arena, "%s%.200s%u/", outer, name, scope->copy.number),
        .outer = scope->use,
        .first_body = reader->scenario->bodies.count,
        .first_joint = reader->scenario->joints.count,
        .placement = use_place(scope->use, copy_place(&scope->copy, draft->placement)),
    };
    const GroupUse *kept = use.prefix ? arena_copy(arena, &use, sizeof use) : NULL;
    return allocated(reader, kept) && spend(reader, group->node, 200 + strlen(outer)) ? kept : NULL;
}

void use_group(const Scope *scope, const cJSON *entry) {
    Reader *reader = scope->reader;
    const uint32_t variables = reader->variables.count;
    UseDraft draft = {.placement.turn = NO_TURN};
    const bool sound = form_read(scope, &use_form, 0, entry, &draft);
    const Group *group = find_group(reader, json_member(entry, "use"));
    Scope inner = *scope;
    inner.fills_names = true;
    inner.use = sound && group ? record_use(scope, group, &draft) : NULL;
    if (inner.use &&
        within_limit(reader, entry, scope->copies * group->least_entries, SCENARIO_MAX_BODIES,
                     "bodies") &&
        within_limit(reader, entry, reader->nesting + 1, MOST_NESTING, "levels of groups") &&
        bind_parameters(scope, group, draft.with, &inner)) {
        reader->nesting++;
        read_bodies(&inner, group->bodies);
        read_soft_bodies(&inner, group->soft_bodies);
        read_joints(&inner, group->joints);
        reader->nesting--;
    } else {
        reader->incomplete = true;
    }
    reader->variables.count = variables;
}
