// Methods as users write them: `toi`, or `discrete+limits=predictive`. One table of settings drives
// parsing, range checks, help and printing.
#pragma once

#include "physim/method.h"
#include "tool/support/error.h"

typedef struct Method {
    PhysimPreset preset;
    PhysimMethod settings;
    uint64_t given; // bit i: the user set method_settings[i]
} Method;

typedef enum SettingKind {
    SETTING_CHOICE, // printed as a word: a string in JSON
    SETTING_SWITCH, // printed as true or false
    SETTING_COUNT,
    SETTING_NUMBER,
} SettingKind;

typedef struct MethodSetting {
    const char *name;
    size_t offset; // in PhysimMethod
    const char *help;
    const char *const *choices; // ends with NULL
    double low, high;
    SettingKind kind;
    uint8_t solvers, ccds; // where it has an effect, a bit for each; 0 is everywhere
} MethodSetting;

enum {
    PRESET_COUNT = PHYSIM_PRESET_GUARDED + 1,
    METHOD_SETTING_COUNT = 24,
    METHOD_TEXT_SIZE = 1024, // holds the longest name, value or description
};

extern const char *const preset_names[PRESET_COUNT + 1]; // ends with NULL
extern const MethodSetting method_settings[METHOD_SETTING_COUNT];

Method method_of_preset(PhysimPreset preset);
Method method_default(void);

// Reads `preset`, `preset+key=value+...` or, for the default preset, `key=value+...`.
bool method_parse(const char *text, Method *method, Error *error);
bool method_set(Method *method, const char *key, const char *value, Error *error);

// Ignores letter case. NULL if there is none.
const MethodSetting *method_find_setting(const char *name);
bool method_setting_applies(const Method *method, const MethodSetting *setting);
// Whether the preset's own value has been replaced by another.
bool method_setting_changed(const Method *method, const MethodSetting *setting);

// Each of these fills `text` and returns it.

// The value, in a form that method_set() reads back exactly.
const char *method_value(const Method *method, const MethodSetting *setting,
                         char text[METHOD_TEXT_SIZE]);
// The preset and the changes that have an effect, in the table's order, so that every way to write
// those changes gives one name. method_parse() reads it back, and it is safe in a file's name.
const char *method_name(const Method *method, char text[METHOD_TEXT_SIZE]);
// What it may be, as in "a whole number from 1 to 1000".
const char *method_setting_values(const MethodSetting *setting, char text[METHOD_TEXT_SIZE]);
// Where it has an effect, as in "solver baumgarte or ngs"; empty for everywhere.
const char *method_setting_scope(const MethodSetting *setting, char text[METHOD_TEXT_SIZE]);
