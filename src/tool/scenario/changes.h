// Applying KEY=VALUE settings from outside the file.
#pragma once

#include "tool/scenario/field.h"

// How one body, shape, soft body or joint can be addressed.
typedef struct Target {
    const char *name;
    const ScenarioBody *body; // a shape's
    uint32_t body_index;      // its own, or its body's; SCENARIO_NONE for the rest
} Target;

void changes_parse(Reader *reader, const ScenarioOverrides *overrides);

// The value of the last unused change with that key, or NULL. Marks them all as used.
const cJSON *changes_take(Reader *reader, const char *key);

void changes_apply_parameters(Reader *reader);
void changes_apply_top(const Scope *scope);
// `defaults` is a draft with nothing read into it.
void changes_apply(const Scope *scope, const Form *form, int type, Target target,
                   const void *defaults, void *draft);

void changes_report_unused(Reader *reader);
