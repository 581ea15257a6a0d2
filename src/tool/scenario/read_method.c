// The method: the file's, then one from outside in its place, then single settings.
#include "tool/scenario/changes.h"
#include "tool/scenario/expression.h"
#include "tool/scenario/words.h"
#include "tool/support/number.h"

static void set_from_node(const Scope *scope, const char *key, const cJSON *node, Method *method) {
    const MethodSetting *setting = method_find_setting(key);
    const char *value = cJSON_GetStringValue(node);
    char number[NUMBER_SIZE];
    Error error;
    if (cJSON_IsBool(node)) {
        value = cJSON_IsTrue(node) ? "true" : "false";
    } else if (setting && setting->kind == SETTING_CHOICE && !value) {
        char values[METHOD_TEXT_SIZE];
        unexpected(scope->reader, node, method_setting_values(setting, values));
        return;
    } else if (setting && setting->kind != SETTING_CHOICE &&
               !(value && method_set(method, key, value, &error))) {
        double result;
        start_draws(scope->reader, setting->name);
        if (!evaluate(scope, node, &result)) {
            return;
        }
        value = number_format(result, number);
    }
    if (!method_set(method, key, value ? value : "", &error)) {
        mistake(scope->reader, node, "%s", error.message);
    }
}

static void read_settings(const Scope *scope, const cJSON *object, Method *method) {
    const cJSON *preset = json_member(object, "preset");
    int choice = (int)method_default().preset;
    if (preset) {
        read_choice(scope->reader, preset, preset_names, &choice);
    }
    *method = method_of_preset((PhysimPreset)choice);
    JSON_EACH(member, object) {
        const MethodSetting *setting = method_find_setting(member->string);
        if (member == preset || cJSON_IsNull(member)) {
            continue;
        }
        if (words_match(member->string, "preset") ||
            (setting && (method->given >> (setting - method_settings) & 1))) {
            mistake(scope->reader, member, "duplicate key \"%s\"", member->string);
        } else {
            set_from_node(scope, member->string, member, method);
        }
    }
}

static void read_whole_method(const Scope *scope, const cJSON *node, Method *method) {
    Error error;
    if (cJSON_IsObject(node)) {
        read_settings(scope, node, method);
    } else if (node && !cJSON_IsString(node)) {
        unexpected(scope->reader, node, "a preset's name or an object of settings");
    } else if (node && !method_parse(node->valuestring, method, &error)) {
        mistake(scope->reader, node, "%s", error.message);
    }
}

static void warn_of_idle_settings(Reader *reader, const Method *method) {
    for (size_t i = 0; method->given >> i != 0; i++) {
        const MethodSetting *setting = &method_settings[i];
        char scope[METHOD_TEXT_SIZE];
        if ((method->given >> i & 1) && !method_setting_applies(method, setting)) {
            allocated(reader,
                      scenario_warn(reader->scenario, "%s: \"%s\" has no effect here: it needs %s",
                                    reader->document->path, setting->name,
                                    method_setting_scope(setting, scope)));
        }
    }
}

void read_method(const Scope *scope, const Method *outside) {
    Reader *reader = scope->reader;
    Method *method = &reader->scenario->method;
    read_whole_method(scope, json_member(reader->document->root, "method"), method);
    if (outside) {
        *method = *outside;
    }
    read_whole_method(scope, changes_take(reader, "method"), method);
    read_whole_method(scope, changes_take(reader, "preset"), method);
    for (uint32_t i = 0; i < reader->changes.count; i++) {
        Change *change = &reader->changes.at[i];
        if (!change->used && method_find_setting(change->key)) {
            change->used = true;
            set_from_node(scope, change->key, change->value, method);
        }
    }
    warn_of_idle_settings(reader, method);
}
