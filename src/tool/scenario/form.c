// Reading an object by its form: matching keys to fields, and what is unknown, doubled or missing.
#include "tool/scenario/forms.h"
#include "tool/scenario/words.h"
#include "tool/support/text.h"

#include <stdio.h>
#include <string.h>

typedef struct FormReading {
    const Scope *scope;
    const Form *form;
    uint32_t dimensions;
    int type;
    void *draft;
    uint64_t seen, given; // a bit for each field
} FormReading;

const FormField *form_find(const Form *form, uint32_t dimensions, int type, const char *name) {
    const int initial = name[0] | ('a' - 'A'); // in lower case; "$" has that bit already
    for (const FormField *field = form->fields; field < form->fields + form->count; field++) {
        if (field->name[0] == initial && field_applies(field, dimensions, type) &&
            words_match(name, field->name)) {
            return field;
        }
    }
    return NULL;
}

// The field's own key if it belongs directly to `parent`, which is NULL for the top; else NULL.
static const char *key_under(const FormField *parent, const FormField *field) {
    const char *dot = strchr(field->name, '.');
    if (!parent) {
        return dot ? NULL : field->name;
    }
    return dot && strncmp(field->name, parent->name, (size_t)(dot - field->name)) == 0 ? dot + 1
                                                                                       : NULL;
}

// As `linear_velocity` does with `velocity`.
static bool ends_with(const char *typed, const char *key) {
    const size_t length = strlen(key);
    return length > 3 && strlen(typed) > length && words_match(typed + strlen(typed) - length, key);
}

// With no key that is spelt alike, it lists them all.
static void unknown_key(const FormReading *r, const FormField *parent, const cJSON *member,
                        bool of_another_type) {
    const Form *form = r->form;
    Spelling spelling = {.word = member->string};
    const char *ending = NULL;
    Text known = {0};
    for (const FormField *field = form->fields; field < form->fields + form->count; field++) {
        const char *key = key_under(parent, field);
        if (key && field->required && !of_another_type && form == &event_form) {
            spelling_offer(&spelling, key); // a slip in its target would make it a world event
        }
        if (key && field_applies(field, r->dimensions, r->type)) {
            spelling_offer(&spelling, key);
            ending = ends_with(member->string, key) ? key : ending;
            text_printf(&known, "%s%s", known.length > 0 ? ", " : "; the keys are ", key);
        }
    }
    for (size_t i = 0; form->is_entry && !parent && i < entry_form.count; i++) {
        spelling_offer(&spelling, entry_form.fields[i].name);
    }
    spelling.nearest =
        ending && (!spelling.nearest || spelling.distance > 2) ? ending : spelling.nearest;
    char hint[HINT_SIZE];
    const char *help =
        spelling.nearest ? spelling_hint(spelling.nearest, hint) : text_string(&known);
    if (of_another_type) {
        mistake(r->scope->reader, member, "unknown key \"%.60s\" for a %s %s%s", member->string,
                form_types(form, r->dimensions)[r->type], form->noun, help);
    } else {
        mistake(r->scope->reader, member, "unknown key \"%.60s\"%s", member->string, help);
    }
    text_free(&known);
}

// Whether the key would be right in the other dimension: for the type of the same name there or,
// if no type has it here, for any.
static bool is_of_other_dimension(const FormReading *r, const char *name) {
    const Form *form = r->form;
    const uint32_t other = other_dimensions(r->scope->reader);
    if (!form_find(form, r->dimensions, ANY_TYPE, name)) {
        return form_find(form, other, ANY_TYPE, name);
    }
    const int type =
        form->types3 ? words_find(form_types(form, r->dimensions)[r->type], form_types(form, other))
                     : r->type;
    return type >= 0 && form_find(form, other, type, name);
}

static void refuse_key(const FormReading *r, const FormField *parent, const cJSON *member,
                       const char *name) {
    const bool misplaced = form_find(r->form, r->dimensions, r->type, name);
    if (!misplaced && is_of_other_dimension(r, name)) {
        char what[128];
        snprintf(what, sizeof what, "here the key \"%.60s\"", member->string);
        wrong_dimension(r->scope->reader, member, what, NULL);
    } else {
        unknown_key(r, parent, member,
                    !misplaced && form_find(r->form, r->dimensions, ANY_TYPE, name));
    }
}

static void check_required(const FormReading *r, const FormField *parent, const cJSON *object) {
    for (size_t i = 0; i < r->form->count; i++) {
        const FormField *field = &r->form->fields[i];
        if (field->required && !(r->given >> i & 1) &&
            field_applies(field, r->dimensions, r->type) && key_under(parent, field)) {
            mistake(r->scope->reader, object, "missing key \"%s\" (%s)", key_under(parent, field),
                    field->help);
        }
    }
}

static void read_members(FormReading *r, const FormField *parent, const cJSON *object) {
    Reader *reader = r->scope->reader;
    JSON_EACH(member, object) {
        if (!spend(reader, member, 10)) {
            return;
        }
        const char *name = member->string;
        char path[64];
        if (parent) {
            snprintf(path, sizeof path, "%s.%s", parent->name, name);
            name = path;
        }
        const FormField *field = form_find(r->form, r->dimensions, r->type, name);
        if (!field || !key_under(parent, field)) {
            if (!r->form->is_open &&
                !(r->form->is_entry && form_find(&entry_form, ANY_DIMENSIONS, 0, name))) {
                refuse_key(r, parent, member, name);
            }
            continue;
        }
        const uint64_t bit = UINT64_C(1) << (field - r->form->fields);
        if (r->seen & bit) {
            mistake(reader, member, "duplicate key \"%s\"", member->string);
        } else if (!cJSON_IsNull(member)) {
            r->given |= bit;
            if (field->only == 2 && field->kind == FIELD_NUMBER && member->child &&
                is_of_other_dimension(r, name)) {
                wrong_dimension(reader, member, "a value of several parts", "a number");
            } else if (field_read(r->scope, field, member, r->draft) &&
                       field->kind == FIELD_OBJECT) {
                read_members(r, field, member);
            }
        }
        r->seen |= bit;
    }
    check_required(r, parent, object);
}

bool form_read(const Scope *scope, const Form *form, int type, const cJSON *object, void *draft) {
    Reader *reader = scope->reader;
    if (!cJSON_IsObject(object)) {
        return unexpected(reader, object, "an object");
    }
    const uint32_t mistakes = reader->mistake_count;
    read_members(&(FormReading){scope, form, reader_dimensions(scope->reader), type, draft, 0, 0},
                 NULL, object);
    return reader->mistake_count == mistakes && !reader->stopped;
}

bool form_read_type(Reader *reader, const Form *form, const cJSON *object, int *type) {
    if (!cJSON_IsObject(object)) {
        return unexpected(reader, object, "an object");
    }
    const cJSON *node = json_member(object, "type");
    const char *const *types = form_types(form, reader_dimensions(reader));
    if (cJSON_IsString(node) && words_find(node->valuestring, types) < 0 &&
        words_find(node->valuestring, form_types(form, other_dimensions(reader))) >= 0) {
        char what[128], list[PLACE_SIZE / 2];
        snprintf(what, sizeof what, "\"%.60s\"", node->valuestring);
        return wrong_dimension(reader, node, what,
                               words_list(types, UINT32_MAX, list, sizeof list));
    }
    if (node) {
        return read_choice(reader, node, types, type);
    }
    JSON_EACH(member, object) {
        if (!form_find(form, ANY_DIMENSIONS, ANY_TYPE, member->string) &&
            spelling_nearest(member->string, (const char *[]){"type", NULL})) {
            return mistake(reader, member, "unknown key \"%s\"; did you mean \"type\"?",
                           member->string);
        }
    }
    char list[PLACE_SIZE / 2];
    return mistake(reader, object, "missing key \"type\" (%s)",
                   words_list(types, UINT32_MAX, list, sizeof list));
}

void form_read_object(const Scope *scope, const Form *form, int type, const FormField *field,
                      const cJSON *object, void *draft) {
    if (field_read(scope, field, object, draft)) {
        read_members(
            &(FormReading){scope, form, reader_dimensions(scope->reader), type, draft, 0, 0}, field,
            object);
    }
}
