#include "tool/run/contender.h"

#include "tool/scenario/method.h"

#include <string.h>

// An engine's name stands in lists and in the names of golden files.
static const char name_letters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";

static bool check_engine(const char *definition, Error *error) {
    const size_t length = strspn(definition, name_letters);
    if (length == 0 || definition[length] != '=' || definition[length + 1] == '\0') {
        return error_set(error, ERROR_INPUT,
                         "--engine takes NAME=COMMAND, with a name of letters, digits, dots, "
                         "dashes and underscores, not \"%s\"",
                         definition);
    }
    for (int i = 0; i < PRESET_COUNT; i++) {
        if (strlen(preset_names[i]) == length && memcmp(definition, preset_names[i], length) == 0) {
            return error_set(error, ERROR_INPUT, "--engine: %s is a preset; choose another name",
                             preset_names[i]);
        }
    }
    return true;
}

const char *engine_command(EngineList engines, const char *name) {
    size_t count = engines.count;
    const size_t length = name ? strlen(name) : 0;
    while (length > 0 && count-- > 0) {
        if (strcspn(engines.at[count], "=") == length &&
            memcmp(engines.at[count], name, length) == 0) {
            return engines.at[count] + length + 1;
        }
    }
    return NULL;
}

bool contender_find(EngineList engines, const char *name, Contender *contender, Error *error) {
    for (size_t i = 0; i < engines.count; i++) {
        if (!check_engine(engines.at[i], error)) {
            return false;
        }
    }
    const char *command = engine_command(engines, name);
    *contender = (Contender){name, command ? NULL : name, command};
    Method method;
    return !contender->method || method_parse(name, &method, error);
}
