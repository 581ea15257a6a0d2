// Telling the name of a method from that of an outside engine.
#pragma once

#include "tool/support/error.h"

#include <stddef.h>

// A method as --method names it: one of physim's, or an engine that --engine defined.
typedef struct Contender {
    const char *name;   // as it was written; NULL for the scenario's own method
    const char *method; // for ScenarioOverrides; NULL for an engine
    const char *engine; // for RunOptions: the command, or NULL
} Contender;

// Each is NAME=COMMAND. Of two with one name, the later wins.
typedef struct EngineList {
    const char *const *at;
    size_t count;
} EngineList;

// NULL if there is none of that name, which may be NULL too.
const char *engine_command(EngineList engines, const char *name);

// Fails on a bad definition, and on a name that is neither a method nor an engine. `name` may be
// NULL.
bool contender_find(EngineList engines, const char *name, Contender *contender, Error *error);
