#include "tool/scenario/expression.h"

#include "engine/common/random.h"
#include "tool/scenario/words.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_VARIABLES = 1000, // in one object
    LONGEST_VARIABLE = 60,
};

uint64_t stream_branch(uint64_t stream, uint64_t branch) {
    Random parent = {stream};
    Random child = {random_next(&parent) ^ branch};
    return random_next(&child);
}

double draw_between(const Scope *scope, double low, double high) {
    Reader *reader = scope->reader;
    Random random = {stream_branch(scope->stream, word_hash(reader->draw_key) + reader->draws++)};
    return random_between(&random, low, high);
}

bool push_variable(Reader *reader, const char *name, double value) {
    return READER_PUSH(reader, reader->variables, (Variable){.name = name, .value = value});
}

bool is_variable_name(const char *name) {
    const size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return length > 0 && length <= LONGEST_VARIABLE && name[length] == '\0' &&
           (name[0] < '0' || name[0] > '9');
}

bool declare_variables(Reader *reader, const cJSON *object) {
    if (object && !cJSON_IsObject(object)) {
        return unexpected(reader, object, "an object of names and values");
    }
    const uint32_t first = reader->variables.count;
    const uint32_t mistakes = reader->mistake_count;
    JSON_EACH(member, object) {
        const uint32_t count = reader->variables.count - first;
        if (!within_limit(reader, object, count + 1, MOST_VARIABLES, "parameters") ||
            !spend(reader, member, 10 + count)) {
            return false;
        }
        const Variable *twin = find_variable(reader, first, member->string, strlen(member->string));
        if (!is_variable_name(member->string)) {
            mistake(reader, member,
                    "a parameter's name is up to %d letters, digits and _, with no digit first",
                    LONGEST_VARIABLE);
        } else if (twin && strcmp(twin->name, member->string) == 0) {
            mistake(reader, member, "duplicate key \"%s\"", member->string);
        } else {
            READER_PUSH(reader, reader->variables,
                        (Variable){.name = member->string, .definition = member});
        }
    }
    return reader->mistake_count == mistakes && !reader->stopped;
}

typedef int Compare(const char *a, const char *b, size_t length);

static Variable *search(Reader *reader, uint32_t first, uint32_t end, const char *name,
                        size_t length, Compare *compare) {
    reader->work += end - first;
    for (uint32_t i = end; i-- > first;) {
        Variable *variable = &reader->variables.at[i];
        if (compare(variable->name, name, length) == 0 && variable->name[length] == '\0') {
            return variable;
        }
    }
    return NULL;
}

// The innermost that is spelt the same; failing that, the innermost in another letter case.
static Variable *look_up(Reader *reader, uint32_t first, uint32_t parameter_count, const char *name,
                         size_t length) {
    Compare *const comparisons[] = {strncmp, strncasecmp};
    Variable *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(comparisons); i++) {
        found = search(reader, first, reader->variables.count, name, length, comparisons[i]);
        found = found ? found : search(reader, 0, parameter_count, name, length, comparisons[i]);
    }
    return found;
}

Variable *find_variable(Reader *reader, uint32_t first, const char *name, size_t length) {
    return look_up(reader, first, 0, name, length);
}

// One that fails is left as NaN, so that those that use it fail with no further message.
static bool settle(const Scope *scope, Variable *variable) {
    Reader *reader = scope->reader;
    if (variable->in_progress) {
        return mistake(reader, variable->definition, "\"%s\" refers to itself", variable->name);
    }
    if (variable->definition) {
        const char *key = reader->draw_key;
        const uint32_t draws = reader->draws;
        start_draws(reader, variable->name);
        variable->in_progress = true;
        if (!evaluate(scope, variable->definition, &variable->value)) {
            variable->value = NAN;
        }
        variable->in_progress = false;
        variable->definition = NULL;
        reader->draw_key = key;
        reader->draws = draws;
    }
    return !isnan(variable->value);
}

bool settle_variables(const Scope *scope, uint32_t first) {
    Reader *reader = scope->reader;
    Scope own = *scope; // so that a variable and a key of one name do not draw the same numbers
    own.stream = stream_branch(scope->stream, word_hash("let"));
    bool settled = true;
    for (uint32_t i = first; i < reader->variables.count; i++) {
        settled &= settle(&own, &reader->variables.at[i]);
    }
    return settled;
}

static bool unknown_variable(const Scope *scope, const cJSON *node, const char *name,
                             size_t length) {
    Reader *reader = scope->reader;
    char typed[LONGEST_VARIABLE + 1];
    snprintf(typed, sizeof typed, "%.*s", length < sizeof typed ? (int)length : LONGEST_VARIABLE,
             name);
    Spelling spelling = {.word = typed};
    for (uint32_t i = 0; i < reader->variables.count; i++) {
        if (i < reader->parameter_count || i >= scope->first_variable) {
            spelling_offer(&spelling, reader->variables.at[i].name);
        }
    }
    if (reader->parameter_count == 0 && reader->variables.count == scope->first_variable) {
        return unexpected(reader, node, "a number");
    }
    char hint[HINT_SIZE];
    return mistake(reader, node, "unknown parameter \"%s\"%s", typed,
                   spelling_hint(spelling.nearest, hint));
}

bool variable_value(const Scope *scope, const cJSON *node, const char *name, size_t length,
                    double *value) {
    static const struct {
        const char *name;
        double value;
    } constants[] = {{"pi", TRIG_PI}, {"true", 1}, {"false", 0}};
    Reader *reader = scope->reader;
    Variable *variable =
        look_up(reader, scope->first_variable, reader->parameter_count, name, length);
    if (variable) {
        const bool settled = settle(scope, variable);
        *value = variable->value;
        return settled;
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (length == strlen(constants[i].name) &&
            strncasecmp(name, constants[i].name, length) == 0) {
            *value = constants[i].value;
            return true;
        }
    }
    return unknown_variable(scope, node, name, length);
}
