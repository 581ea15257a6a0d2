#include "tool/scenario/changes.h"

#include "tool/scenario/expression.h"
#include "tool/scenario/forms.h"
#include "tool/scenario/words.h"

#include <stdlib.h>
#include <string.h>

static const Form *const named_forms[] = {&body_form, &shape_form, &joint_form, &soft_form, NULL};

static cJSON *new_node(Reader *reader, int number, int type) {
    cJSON *node =
        arena_copy(&reader->scratch, &(cJSON){.type = type, .valueint = number}, sizeof(cJSON));
    allocated(reader, node);
    return node;
}

static char *copy_part(Reader *reader, const char *text, size_t length) {
    char *copy = arena_copy(&reader->scratch, text, length + 1);
    if (allocated(reader, copy) && copy) {
        copy[length] = '\0';
    }
    return copy;
}

static cJSON *copy_tree(Reader *reader, int number, const cJSON *from) {
    cJSON *node = new_node(reader, number, from->type);
    if (!node) {
        return NULL;
    }
    node->valuedouble = from->valuedouble;
    node->string = from->string ? copy_part(reader, from->string, strlen(from->string)) : NULL;
    if (from->valuestring) {
        node->valuestring = copy_part(reader, from->valuestring, strlen(from->valuestring));
    }
    cJSON **link = &node->child;
    for (from = from->child; from && !reader->stopped; from = from->next) {
        *link = copy_tree(reader, number, from);
        link = *link ? &(*link)->next : link;
    }
    return node;
}

static cJSON *text_node(Reader *reader, int number, const char *text, size_t length) {
    const bool is_null = length == 4 && strncmp(text, "null", length) == 0;
    cJSON *node = new_node(reader, number, is_null ? cJSON_NULL : cJSON_String);
    if (node && !is_null) {
        node->valuestring = copy_part(reader, text, length);
    }
    return node;
}

// The first that is outside parentheses, or NULL.
static const char *find_comma(const char *text) {
    for (int depth = 0; *text != '\0'; text++) {
        depth += (*text == '(') - (*text == ')');
        if (*text == ',' && depth == 0) {
            return text;
        }
    }
    return NULL;
}

// JSON if it starts like it; `1,2` is a list; anything else is a string, which can be a number too.
static const cJSON *parse_value(Reader *reader, int number, const char *text, bool is_prose) {
    const size_t length = strlen(text);
    cJSON *whole = text_node(reader, number, text, length);
    if (!whole || is_prose) {
        return whole;
    }
    if (*text == '[' || *text == '{' || *text == '"') {
        Document document;
        Error error;
        if (!document_parse("its value", text, length, &document, &error)) {
            mistake(reader, whole, "%s", error.message);
            allocated(reader, error.kind != ERROR_RUN);
            return whole;
        }
        const cJSON *tree = copy_tree(reader, number, document.root);
        document_free(&document);
        return tree;
    }
    cJSON *list = find_comma(text) ? new_node(reader, number, cJSON_Array) : NULL;
    cJSON **link = list ? &list->child : NULL;
    while (link && text) {
        const char *comma = find_comma(text);
        *link = text_node(reader, number, text, comma ? (size_t)(comma - text) : strlen(text));
        link = *link ? &(*link)->next : NULL;
        text = comma ? comma + 1 : NULL;
    }
    return list ? list : whole;
}

// Cuts a last ".x", ".y", ".z", ".lower" or ".upper" off.
static int cut_component(char *key) {
    static const char *const components[] = {"x", "y", "z", "lower", "upper", NULL};
    char *dot = strrchr(key, '.');
    const int found = dot ? words_find(dot + 1, components) : -1;
    if (found >= 0) {
        *dot = '\0';
    }
    return found < 0 ? -1 : found % 3;
}

// Names may hold dots too, so the split is at the first dot that a known key follows.
static void split_key(Reader *reader, Change *change) {
    char *path = copy_part(reader, change->key, strlen(change->key));
    if (!path) {
        return;
    }
    change->component = cut_component(path);
    change->field = path;
    for (char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.')) {
        for (size_t i = 0; named_forms[i]; i++) {
            if (form_find(named_forms[i], ANY_DIMENSIONS, ANY_TYPE, dot + 1)) {
                *dot = '\0';
                change->target = path;
                change->field = dot + 1;
                return;
            }
        }
    }
}

void changes_parse(Reader *reader, const ScenarioOverrides *overrides) {
    for (size_t i = 0; i < overrides->set_count && !reader->stopped; i++) {
        const char *text = overrides->sets[i];
        const size_t length = strcspn(text, "=");
        const int number = -1 - (int)i;
        if (!READER_PUSH(reader, reader->changes, (Change){.text = text})) {
            return;
        }
        Change *change = &reader->changes.at[i];
        change->key = copy_part(reader, text, length);
        if (!change->key) {
            return;
        }
        const bool is_prose =
            words_match(change->key, "name") || words_match(change->key, "description");
        change->value =
            parse_value(reader, number, text + length + (text[length] == '='), is_prose);
        split_key(reader, change);
        if (change->value && (length == 0 || text[length] != '=')) {
            mistake(reader, change->value, "expected KEY=VALUE");
        }
    }
    reader->stopped |= reader->mistake_count > 0;
}

const cJSON *changes_take(Reader *reader, const char *key) {
    const cJSON *value = NULL;
    for (uint32_t i = 0; i < reader->changes.count; i++) {
        Change *change = &reader->changes.at[i];
        if (!change->used && words_match(change->key, key)) {
            change->used = true;
            value = change->value;
        }
    }
    return value;
}

void changes_apply_parameters(Reader *reader) {
    for (uint32_t i = 0; i < reader->changes.count; i++) {
        Change *change = &reader->changes.at[i];
        Variable *parameter = find_variable(reader, 0, change->key, strlen(change->key));
        if (parameter) {
            parameter->definition = change->value;
            change->used = true;
        }
    }
}

static void restore_default(const FormField *field, const void *defaults, void *draft) {
    memcpy(field_in(draft, field->offset), (const char *)defaults + field->offset,
           field_sizes[field->kind]);
    if (field->flag != 0) {
        *(bool *)field_in(draft, field->flag) = false;
    }
}

static void set_component(const Scope *scope, const FormField *field, const Change *change,
                          void *draft) {
    const bool is_vector = field->kind == FIELD_VECTOR || field->kind == FIELD_FACTORS;
    if (!is_vector && field->kind != FIELD_LIMITS) {
        mistake(scope->reader, change->value, "\"%s\" has no parts%s", field->name,
                field->only == 3 ? " that can be set alone" : "");
    } else if (change->component == 2 && !is_vector) {
        mistake(scope->reader, change->value, "limits have a \"lower\" and an \"upper\" end");
    } else if (change->component == 2 && reader_dimensions(scope->reader) == 2) {
        wrong_dimension(scope->reader, change->value, "\"z\"", NULL);
    } else if (field->kind == FIELD_LIMITS && !*(bool *)field_in(draft, field->flag)) {
        mistake(scope->reader, change->value, "the joint has no limits: set both ends at once");
    } else {
        start_draws(scope->reader, field->name);
        read_number(scope, change->value, field->domain,
                    field_in(draft, field->offset + (size_t)change->component * sizeof(double)));
        if (field->flag != 0) {
            *(bool *)field_in(draft, field->flag) = true;
        }
    }
}

static void set_field(const Scope *scope, const Form *form, int type, const FormField *field,
                      const Change *change, const void *defaults, void *draft) {
    const FormField *parent = field_parent(field);
    if (field->kind == FIELD_NAME || (field->kind == FIELD_CHOICE && field->required) ||
        (field->kind == FIELD_NODE && form != &shape_form && form != &soft_form)) {
        mistake(scope->reader, change->value, "\"%s\" can only be changed in the file",
                field->name);
    } else if (parent && parent->flag != 0 && !*(bool *)field_in(draft, parent->flag)) {
        mistake(scope->reader, change->value,
                "the joint has no %s: set the whole of it, as a JSON object", parent->name);
    } else if (change->component >= 0) {
        set_component(scope, field, change, draft);
    } else if (cJSON_IsNull(change->value) && field->required) {
        mistake(scope->reader, change->value, "\"%s\" cannot be left out", field->name);
    } else if (field->kind == FIELD_OBJECT || cJSON_IsNull(change->value)) {
        const FormField *end = form->fields + form->count;
        restore_default(field, defaults, draft);
        for (const FormField *member = field + 1; member < end && field_parent(member) == field;
             member++) {
            restore_default(member, defaults, draft);
        }
        if (!cJSON_IsNull(change->value)) {
            form_read_object(scope, form, type, field, change->value, draft);
        }
    } else {
        field_read(scope, field, change->value, draft);
    }
}

void changes_apply_top(const Scope *scope) {
    Reader *reader = scope->reader;
    for (uint32_t i = 0; i < reader->changes.count; i++) {
        Change *change = &reader->changes.at[i];
        const FormField *field = change->used || change->target
                                     ? NULL
                                     : form_find(&scenario_form, ANY_DIMENSIONS, 0, change->field);
        if (field) {
            change->used = true;
            set_field(scope, &scenario_form, 0, field, change, &scenario_defaults,
                      reader->scenario);
        }
    }
}

static bool is_named(const char *pattern, const char *name) {
    return strcmp(pattern, "*") == 0 || (name && pattern_matches(pattern, name));
}

static bool is_index(const char *text, uint32_t index) {
    char *end = NULL;
    return *text >= '0' && *text <= '9' && strtoull(text, &end, 10) == index && *end == '\0';
}

// A shape answers to its own name, and to its body's for the keys that a body does not have.
static bool addresses(const Reader *reader, const Change *change, const Target *target) {
    const char *pattern = change->target;
    if (!target->body) {
        return is_named(pattern, target->name) ||
               (target->body_index != SCENARIO_NONE && is_index(pattern, target->body_index));
    }
    if (strcmp(pattern, "*") != 0 && is_named(pattern, target->name)) {
        return true;
    }
    return (is_named(pattern, target->body->name) || is_index(pattern, target->body_index)) &&
           !form_find(&body_form, reader_dimensions(reader), 0, change->field);
}

// A pattern passes over the joints that lack the motor, spring or limits that it is about.
static bool lacks_part(const FormField *field, const Change *change, void *draft) {
    const FormField *part =
        field->kind == FIELD_LIMITS && change->component >= 0 ? field : field_parent(field);
    return part && strchr(change->target, '*') && !*(bool *)field_in(draft, part->flag);
}

void changes_apply(const Scope *scope, const Form *form, int type, Target target,
                   const void *defaults, void *draft) {
    Reader *reader = scope->reader;
    for (uint32_t i = 0; i < reader->changes.count; i++) {
        Change *change = &reader->changes.at[i];
        if (!change->target || change->failed || !addresses(reader, change, &target)) {
            continue;
        }
        change->found_target = true;
        const FormField *field = form_find(form, reader_dimensions(reader), type, change->field);
        if (field && !lacks_part(field, change, draft) &&
            !((form == &joint_form || form == &soft_form) && field->kind == FIELD_CHOICE &&
              *change->target == '*')) {
            const uint32_t mistakes = reader->mistake_count;
            set_field(scope, form, type, field, change, defaults, draft);
            change->used = true;
            change->failed = reader->mistake_count > mistakes;
        }
    }
}

static void consider_fields(Spelling *spelling, const Form *form) {
    for (size_t i = 0; i < form->count; i++) {
        spelling_offer(spelling, form->fields[i].name);
    }
}

static void report_unknown_key(Reader *reader, const Change *change) {
    const char *dot = strchr(change->key, '.');
    Spelling spelling = {.word = dot ? dot + 1 : change->key};
    for (size_t i = 0; named_forms[i]; i++) {
        const FormField *field = form_find(named_forms[i], ANY_DIMENSIONS, ANY_TYPE, change->field);
        if (field) {
            mistake(reader, change->value, "say which %s it is for, as in NAME.%s or *.%s",
                    named_forms[i]->noun, field->name, field->name);
            return;
        }
        if (dot) {
            consider_fields(&spelling, named_forms[i]);
        }
    }
    consider_fields(&spelling, &scenario_form);
    for (uint32_t i = 0; !dot && i < reader->parameter_count; i++) {
        spelling_offer(&spelling, reader->variables.at[i].name);
    }
    for (size_t i = 0; !dot && i < METHOD_SETTING_COUNT; i++) {
        spelling_offer(&spelling, method_settings[i].name);
    }
    char hint[HINT_SIZE];
    mistake(reader, change->value, "unknown key \"%.100s\"%s", spelling.word,
            spelling_hint(spelling.nearest, hint));
}

// The soft body of the first particle that a name or a pattern fits, or NULL.
static const ScenarioSoft *soft_body_fitting(const Scenario *scenario, const char *pattern) {
    for (uint32_t i = scenario_rigid_count(scenario); i < scenario->bodies.count; i++) {
        if (pattern_matches(pattern, scenario->bodies.at[i].name) || is_index(pattern, i)) {
            return scenario_soft_of(scenario, i);
        }
    }
    return NULL;
}

static void report_unknown_target(Reader *reader, const Change *change) {
    const Scenario *scenario = reader->scenario;
    const ScenarioSoft *soft = soft_body_fitting(scenario, change->target);
    if (soft) {
        mistake(reader, change->value,
                "a particle has no keys of its own: set those of its soft body, \"%.100s\", or "
                "give it an event",
                soft->name);
        return;
    }
    const NameTable *tables[] = {&scenario->storage->body_names, &scenario->storage->joint_names,
                                 &scenario->storage->soft_names, NULL};
    Spelling spelling = {.word = change->target};
    for (size_t t = 0; tables[t]; t++) {
        for (size_t i = 0; i < tables[t]->capacity; i++) {
            if (tables[t]->slots[i].name) {
                spelling_offer(&spelling, tables[t]->slots[i].name);
            }
        }
    }
    char hint[HINT_SIZE];
    mistake(reader, change->value, "no body, %sshape or joint is named \"%.100s\"%s",
            scenario->soft_bodies.count > 0 ? "soft body, " : "", change->target,
            spelling_hint(spelling.nearest, hint));
}

static bool is_key_of(uint32_t dimensions, const char *key) {
    for (size_t i = 0; named_forms[i]; i++) {
        if (form_find(named_forms[i], dimensions, ANY_TYPE, key)) {
            return true;
        }
    }
    return false;
}

void changes_report_unused(Reader *reader) {
    for (uint32_t i = 0; i < reader->changes.count && !reader->stopped; i++) {
        const Change *change = &reader->changes.at[i];
        if (change->used) {
            continue;
        }
        if (!change->target) {
            report_unknown_key(reader, change);
        } else if (!is_key_of(reader_dimensions(reader), change->field)) {
            wrong_dimension(reader, change->value, "this key", NULL);
        } else if (change->found_target) {
            mistake(reader, change->value, "nothing that \"%.100s\" names has the key \"%s\"",
                    change->target, change->field);
        } else {
            report_unknown_target(reader, change);
        }
    }
}
