// The schema is made from the tables that the reader uses. After changing those, write it again:
//     build/tests/scenario_schema --print > schema/scenario.schema.json
#include "support/check.h"
#include "tool/scenario/forms.h"
#include "tool/support/input.h"

#include <stdlib.h>
#include <string.h>

#define REF(name) "{\"$ref\": \"#/definitions/" name "\"}"
#define LIST(items) "{\"type\": \"array\", \"items\": " items "}"
#define TUPLE(count, items)                                                                        \
    "{\"type\": \"array\", \"minItems\": " #count ", \"maxItems\": " #count ", \"items\": " items  \
    "}"
#define EITHER(a, b) "{\"anyOf\": [" a ", " b "]}"
#define PARTS(keys)                                                                                \
    "{\"type\": \"object\", \"required\": [" keys "], \"additionalProperties\": " REF("number") "}"
#define XY "\"x\", \"y\""
#define NUMBER_OR_NULL "{\"type\": [\"number\", \"string\", \"null\"]}"

// A definition that differs in 3D has a second, whose name ends in 3. Here @ stands for that end.
static const char *const plain_definitions[][3] = {
    {"anything", "{}"},
    {"text", "{\"type\": \"string\"}"},
    {"format", "{\"const\": 1}"},
    {"dimensions@", "{\"const\": 2}", "{\"const\": 3}"},
    {"number", "{\"type\": [\"number\", \"string\"]}"},
    {"whole", "{\"type\": [\"integer\", \"string\"], \"minimum\": 0}"},
    {"switch", "{\"type\": [\"boolean\", \"string\"]}"},
    {"vector@", EITHER(TUPLE(2, REF("number")), PARTS(XY)),
     EITHER(TUPLE(3, REF("number")), PARTS(XY ", \"z\""))},
    {"limits", TUPLE(2, REF("number"))},
    {"range", TUPLE(2, NUMBER_OR_NULL)},
    {"parts@", EITHER(REF("range"), PARTS(XY)), EITHER(TUPLE(3, NUMBER_OR_NULL), REF("vector3"))},
    {"axes@", REF("switch"),
     EITHER(REF("switch"), TUPLE(3, EITHER(REF("switch"), "{\"enum\": [0, 1]}")))},
    {"factors", EITHER(REF("number"), REF("vector3"))},
    {"axis_and_angle",
     "{\"type\": \"object\", \"required\": [\"axis\", \"angle\"], \"properties\": {\"axis\": " REF(
         "vector3") ", \"angle\": " REF("number") "}, \"additionalProperties\": false}"},
    {"rotation",
     EITHER(TUPLE(4, REF("number")) ", " REF("axis_and_angle"), PARTS(XY ", \"z\", \"w\""))},
    {"inertia", EITHER(REF("vector3"), TUPLE(3, REF("vector3")))},
    {"spacing", EITHER(TUPLE(2, REF("number")), PARTS("\"x\", \"z\""))},
    {"touch", TUPLE(2, REF("whole"))},
    {"steps", EITHER("{\"enum\": [\"all\", \"any\"]}, " REF("whole"), REF("range"))},
    {"variables", "{\"type\": \"object\", \"additionalProperties\": {\"type\": [\"number\", "
                  "\"string\", \"boolean\"]}}"},
    {"repeats@",
     EITHER(REF("whole") ", " REF("repeat@"), LIST(EITHER(REF("whole"), REF("repeat@"))))},
    {"groups@", "{\"type\": \"object\", \"additionalProperties\": " REF("group@") "}"},
    {"bodies@", LIST(EITHER(REF("body@"), REF("use@")))},
    {"soft_bodies@", LIST(EITHER(REF("soft_body@"), REF("use@")))},
    {"shapes@", LIST(REF("shape@"))},
    {"joints@", LIST(REF("joint@"))},
    {"events@", LIST(REF("event@"))},
    {"expectations@", LIST(REF("expectation@"))},
    {"vertices@", LIST(EITHER(REF("vector@"), REF("value@")))},
    {"heights@", LIST(EITHER(REF("number"), REF("value@")))},
    {"rows", LIST(EITHER(REF("heights3"), REF("value3")))},
    {"triangles@", LIST(EITHER(TUPLE(3, REF("whole")), REF("value@")))},
    {"quads", LIST(EITHER(TUPLE(4, REF("whole")), REF("value3")))},
};

enum {
    MOST_TEXT = 512
};

#define IN(dimensions, text) in_dimensions(dimensions, text, (char[MOST_TEXT]){0})

static const char *in_dimensions(uint32_t dimensions, const char *text, char filled[MOST_TEXT]) {
    assert_true(strlen(text) < MOST_TEXT);
    for (size_t length = 0; *text != '\0'; text++) {
        if (*text != '@') {
            filled[length++] = *text;
        } else if (dimensions == 3) {
            filled[length++] = '3';
        }
    }
    return filled;
}

static void write_reference(Json *json, uint32_t dimensions, const char *name) {
    const size_t length = strlen(name);
    bool differs = false;
    for (size_t i = 0; i < COUNT_OF(plain_definitions); i++) {
        differs |= strncmp(plain_definitions[i][0], name, length) == 0 &&
                   plain_definitions[i][0][length] == '@';
    }
    char target[64];
    snprintf(target, sizeof target, "#/definitions/%s%s", name,
             differs && dimensions == 3 ? "3" : "");
    json_string(json, "$ref", target);
}

static void write_words(Json *json, const char *key, const char *const *words) {
    json_array(json, key);
    for (; *words; words++) {
        json_string(json, NULL, *words);
    }
    json_end(json);
}

// A string may be an expression.
static void write_number(Json *json, bool whole, double low, double high) {
    write_words(json, "type", (const char *[]){whole ? "integer" : "number", "string", NULL});
    if (high < 1e300) {
        json_number(json, "minimum", low);
        json_number(json, "maximum", high);
    }
}

static void write_object(Json *json, const Form *form, uint32_t dimensions, int type,
                         const FormField *parent);

static void write_property(Json *json, const Form *form, uint32_t dimensions, int type,
                           const FormField *field) {
    static const char *const definitions[FIELD_NODE + 1] = {
        [FIELD_SWITCH] = "switch",   [FIELD_VECTOR] = "vector",     [FIELD_LIMITS] = "limits",
        [FIELD_RANGE] = "range",     [FIELD_TEXT] = "text",         [FIELD_TEMPLATE] = "text",
        [FIELD_NAME] = "text",       [FIELD_REFERENCE] = "whole",   [FIELD_PARTS] = "parts",
        [FIELD_COLOR] = "text",      [FIELD_JSON] = "anything",     [FIELD_TOUCH] = "touch",
        [FIELD_FACTORS] = "factors", [FIELD_ROTATION] = "rotation", [FIELD_INERTIA] = "inertia",
        [FIELD_AXES] = "axes",       [FIELD_SPACING] = "spacing",
    };
    json_object(json, field_parent(field) ? strchr(field->name, '.') + 1 : field->name);
    json_string(json, "description", field->help);
    if (field->kind == FIELD_NUMBER || field->kind == FIELD_WHOLE) {
        write_number(json, field->kind == FIELD_WHOLE, domains[field->domain].low,
                     domains[field->domain].high);
    } else if (field->kind == FIELD_CHOICE && field->choices == form_types(form, dimensions)) {
        json_string(json, "const", form_types(form, dimensions)[type]);
    } else if (field->kind == FIELD_CHOICE) {
        write_words(json, "enum", field->choices);
    } else if (field->kind == FIELD_OBJECT) {
        write_object(json, form, dimensions, type, field);
    } else {
        write_reference(json, dimensions, field->schema ? field->schema : definitions[field->kind]);
    }
    json_end(json);
}

static void write_object(Json *json, const Form *form, uint32_t dimensions, int type,
                         const FormField *parent) {
    const char *required[8] = {0};
    size_t required_count = 0;
    json_string(json, "type", "object");
    json_object(json, "properties");
    for (const FormField *field = form->fields; field < form->fields + form->count; field++) {
        if (field_applies(field, dimensions, type) && field_parent(field) == parent) {
            write_property(json, form, dimensions, type, field);
            required[required_count] = !field->required ? NULL
                                       : parent         ? strchr(field->name, '.') + 1
                                                        : field->name;
            required_count += field->required;
        }
    }
    for (size_t i = 0; form->is_entry && !parent && i < entry_form.count; i++) {
        write_property(json, &entry_form, dimensions, 0, &entry_form.fields[i]);
    }
    json_end(json);
    if (required_count > 0) {
        write_words(json, "required", required);
    }
    if (form == &scenario_form && !parent) {
        json_raw(json, "anyOf",
                 "[{\"required\": [\"bodies\"]}, {\"required\": [\"soft_bodies\"]}]");
    }
    json_bool(json, "additionalProperties", false);
}

static void write_form(Json *json, const Form *form, uint32_t dimensions) {
    char name[64];
    snprintf(name, sizeof name, "%s%s", form->noun, IN(dimensions, "@"));
    for (char *space = strchr(name, ' '); space; space = strchr(space, ' ')) {
        *space = '_';
    }
    json->open_depth = 2;
    json_object(json, name);
    json->open_depth = form_types(form, dimensions) ? 6 : 4; // a line for each property
    if (form_types(form, dimensions)) {
        json_array(json, "anyOf");
        for (int type = 0; form_types(form, dimensions)[type]; type++) {
            json_object(json, NULL);
            write_object(json, form, dimensions, type, NULL);
            json_end(json);
        }
        json_end(json);
    } else {
        write_object(json, form, dimensions, 0, NULL);
    }
    json_end(json);
}

static void write_method(Json *json) {
    json->open_depth = 6;
    json_object(json, "method");
    json_array(json, "anyOf");
    json_object(json, NULL);
    write_words(json, "enum", preset_names);
    json_end(json);
    json_raw(json, NULL, "{\"type\": \"string\", \"pattern\": \"=\"}");
    json_object(json, NULL);
    json_string(json, "type", "object");
    json_bool(json, "additionalProperties", false);
    json_object(json, "properties");
    json_object(json, "preset");
    write_words(json, "enum", preset_names);
    json_end(json);
    for (const MethodSetting *s = method_settings; s < method_settings + METHOD_SETTING_COUNT;
         s++) {
        json_object(json, s->name);
        json_string(json, "description", s->help);
        if (s->kind == SETTING_CHOICE) {
            write_words(json, "enum", s->choices);
        } else if (s->kind == SETTING_SWITCH) {
            json_string(json, "$ref", "#/definitions/switch");
        } else {
            write_number(json, s->kind == SETTING_COUNT, s->low, s->high);
        }
        json_end(json);
    }
    for (int level = 0; level < 4; level++) {
        json_end(json);
    }
}

static void write_schema(FILE *stream) {
    const Form *const forms[] = {&body_form,   &shape_form,       &soft_form,     &joint_form,
                                 &event_form,  &expectation_form, &group_form,    &use_form,
                                 &repeat_form, &value_form,       &scenario_form, NULL};
    Json json = json_start(stream, 2);
    json_object(&json, NULL);
    json_string(&json, "$schema", "http://json-schema.org/draft-07/schema#");
    json_string(&json, "title", "A physim scenario, format 1");
    json_string(&json, "type", "object");
    json_raw(&json, "properties", "{\"dimensions\": {\"enum\": [2, 3]}}");
    json_raw(&json, "if",
             "{\"required\": [\"dimensions\"], \"properties\": {\"dimensions\": " REF(
                 "dimensions3") "}}");
    json_raw(&json, "then", REF("scenario3"));
    json_raw(&json, "else", REF("scenario"));
    json_object(&json, "definitions");
    for (size_t i = 0; i < COUNT_OF(plain_definitions); i++) {
        const char *const *definition = plain_definitions[i];
        json_raw(&json, IN(2, definition[0]), IN(2, definition[1]));
        if (strchr(definition[0], '@')) {
            json_raw(&json, IN(3, definition[0]),
                     IN(3, definition[2] ? definition[2] : definition[1]));
        }
    }
    write_method(&json);
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        for (size_t i = 0; forms[i]; i++) {
            write_form(&json, forms[i], dimensions);
        }
    }
    json_end(&json);
    json_end(&json);
}

TEST(the_shipped_schema_is_current) {
    char *current;
    size_t size;
    FILE *stream = open_memstream(&current, &size);
    assert_non_null(stream);
    write_schema(stream);
    assert_int_equal(fclose(stream), 0);
    Text shipped = {0};
    Error error;
    assert_true(input_read_text("schema/scenario.schema.json", 1 << 20, &shipped, &error));
    const char *expected = current;
    for (const char *at = shipped.at; *at != '\0'; at++) {
        assert_true(*at == '\r' || *at == *expected++);
    }
    assert_int_equal(*expected, '\0');
    text_free(&shipped);
    free(current);
}

int main(int count, char **words) {
    if (count == 2 && strcmp(words[1], "--print") == 0) {
        write_schema(stdout);
        return 0;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_shipped_schema_is_current)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
