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
#define XY                                                                                         \
    "{\"type\": \"object\", \"required\": [\"x\", \"y\"], \"additionalProperties\": " REF(         \
        "number") "}"

static const char *const plain_definitions[][2] = {
    {"anything", "{}"},
    {"text", "{\"type\": \"string\"}"},
    {"format", "{\"const\": 1}"},
    {"number", "{\"type\": [\"number\", \"string\"]}"},
    {"whole", "{\"type\": [\"integer\", \"string\"], \"minimum\": 0}"},
    {"switch", "{\"type\": [\"boolean\", \"string\"]}"},
    {"vector", EITHER(TUPLE(2, REF("number")), XY)},
    {"limits", TUPLE(2, REF("number"))},
    {"range", TUPLE(2, "{\"type\": [\"number\", \"string\", \"null\"]}")},
    {"parts", EITHER(REF("range"), XY)},
    {"touch", TUPLE(2, REF("whole"))},
    {"steps", EITHER("{\"enum\": [\"all\", \"any\"]}, " REF("whole"), REF("range"))},
    {"variables", "{\"type\": \"object\", \"additionalProperties\": {\"type\": [\"number\", "
                  "\"string\", \"boolean\"]}}"},
    {"repeats", EITHER(REF("whole") ", " REF("repeat"), LIST(EITHER(REF("whole"), REF("repeat"))))},
    {"groups", "{\"type\": \"object\", \"additionalProperties\": " REF("group") "}"},
    {"bodies", LIST(EITHER(REF("body"), REF("use")))},
    {"shapes", LIST(REF("shape"))},
    {"joints", LIST(REF("joint"))},
    {"events", LIST(REF("event"))},
    {"expectations", LIST(REF("expectation"))},
    {"vertices", LIST(EITHER(REF("vector"), REF("value")))},
    {"heights", LIST(EITHER(REF("number"), REF("value")))},
    {"triangles", LIST(EITHER(TUPLE(3, REF("whole")), REF("value")))},
};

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

static void write_object(Json *json, const Form *form, int type, const FormField *parent);

static void write_property(Json *json, const Form *form, int type, const FormField *field) {
    static const char *const definitions[FIELD_NODE + 1] = {
        [FIELD_SWITCH] = "switch", [FIELD_VECTOR] = "vector",   [FIELD_LIMITS] = "limits",
        [FIELD_RANGE] = "range",   [FIELD_TEXT] = "text",       [FIELD_TEMPLATE] = "text",
        [FIELD_NAME] = "text",     [FIELD_REFERENCE] = "whole", [FIELD_PARTS] = "parts",
        [FIELD_COLOR] = "text",    [FIELD_JSON] = "anything",   [FIELD_TOUCH] = "touch",
    };
    json_object(json, field_parent(field) ? strchr(field->name, '.') + 1 : field->name);
    json_string(json, "description", field->help);
    if (field->kind == FIELD_NUMBER || field->kind == FIELD_WHOLE) {
        write_number(json, field->kind == FIELD_WHOLE, domains[field->domain].low,
                     domains[field->domain].high);
    } else if (field->kind == FIELD_CHOICE && field->choices == form->types) {
        json_string(json, "const", form->types[type]);
    } else if (field->kind == FIELD_CHOICE) {
        write_words(json, "enum", field->choices);
    } else if (field->kind == FIELD_OBJECT) {
        write_object(json, form, type, field);
    } else {
        char target[64];
        snprintf(target, sizeof target, "#/definitions/%s",
                 field->schema ? field->schema : definitions[field->kind]);
        json_string(json, "$ref", target);
    }
    json_end(json);
}

static void write_object(Json *json, const Form *form, int type, const FormField *parent) {
    const char *required[8] = {0};
    size_t required_count = 0;
    json_string(json, "type", "object");
    json_object(json, "properties");
    for (const FormField *field = form->fields; field < form->fields + form->count; field++) {
        if (field_applies(field, 2, type) && field_parent(field) == parent) {
            write_property(json, form, type, field);
            required[required_count] = !field->required ? NULL
                                       : parent         ? strchr(field->name, '.') + 1
                                                        : field->name;
            required_count += field->required;
        }
    }
    for (size_t i = 0; form->is_entry && !parent && i < entry_form.count; i++) {
        write_property(json, &entry_form, 0, &entry_form.fields[i]);
    }
    json_end(json);
    if (required_count > 0) {
        write_words(json, "required", required);
    }
    json_bool(json, "additionalProperties", false);
}

static void write_form(Json *json, const Form *form) {
    json_object(json, form->noun);
    json->open_depth = form->types ? 6 : 4; // a line for each property
    if (form->types) {
        json_array(json, "anyOf");
        for (int type = 0; form->types[type]; type++) {
            json_object(json, NULL);
            write_object(json, form, type, NULL);
            json_end(json);
        }
        json_end(json);
    } else {
        write_object(json, form, 0, NULL);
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
    const Form *const forms[] = {&body_form,        &shape_form, &joint_form, &event_form,
                                 &expectation_form, &group_form, &use_form,   &repeat_form,
                                 &value_form,       NULL};
    Json json = json_start(stream, 2);
    json_object(&json, NULL);
    json_string(&json, "$schema", "http://json-schema.org/draft-07/schema#");
    json_string(&json, "title", "A physim scenario, format 1");
    write_object(&json, &scenario_form, 0, NULL);
    json_object(&json, "definitions");
    for (size_t i = 0; i < COUNT_OF(plain_definitions); i++) {
        json_raw(&json, plain_definitions[i][0], plain_definitions[i][1]);
    }
    write_method(&json);
    for (size_t i = 0; forms[i]; i++) {
        write_form(&json, forms[i]);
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
