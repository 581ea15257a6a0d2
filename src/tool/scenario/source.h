// A scenario file, parsed once, from which any number of scenarios are made.
// import/open.h opens one by its path.
#pragma once

#include "tool/scenario/document.h"
#include "tool/scenario/scenario.h"

// Never changes, so threads may share it.
typedef struct ScenarioSource ScenarioSource;

// Changes from outside the file. Zeroed, it changes nothing.
typedef struct ScenarioOverrides {
    const char *method;      // replaces the file's, as method_parse() reads it
    const char *const *sets; // each KEY=VALUE; of two with one key, the later wins
    size_t set_count;
    double hz; // if not 0; the same as a last "hz=N"
    bool has_steps;
    uint32_t steps; // the same as a last "steps=N": it counts steps of the final rate
} ScenarioOverrides;

// A KEY of `sets` is one of these, tried in this order:
//   a parameter of the file    rows=40
//   a top-level key            hz=120  steps=30  gravity=0,-1  method=toi  tolerances.depth=0.001
//   a method setting           limits=discrete (applied after any change of method)
//   a key of named things      ball.bullet=true  *.friction=0  hinge.motor.speed=2  3.velocity.x=9
// `overrides` may be NULL. The scenario does not depend on the source, which may be destroyed.
bool scenario_create(const ScenarioSource *source, const ScenarioOverrides *overrides,
                     Scenario **scenario, Error *error);

// Lists every mistake, where scenario_create() gives the first. It fails only when memory runs out.
// With any mistakes, `*scenario` is good for nothing but to hold their text and its warnings.
// The caller frees the list.
bool scenario_check(const ScenarioSource *source, const ScenarioOverrides *overrides,
                    Scenario **scenario, TextList *mistakes, Error *error);

// Whether it has a list of bodies or of soft bodies, as each scenario must and no other format
// does.
bool document_is_scenario(const Document *document);

// Takes over the document, even if it fails. Every scenario made from it repeats the warnings.
bool scenario_source_create(Document *document, TextList warnings, ScenarioSource **source,
                            Error *error);
// Accepts NULL.
void scenario_source_destroy(ScenarioSource *source);
