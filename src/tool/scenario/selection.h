// From a name, an index or a pattern to the bodies or shapes that it stands for. Each reports one
// that stands for nothing. What they return lasts as long as the scenario.
#pragma once

#include "tool/scenario/reader.h"

typedef struct Selection {
    const uint32_t *at; // ascending
    uint32_t count;
    bool is_all;               // "*", which is every dynamic body
    const ScenarioSoft *whole; // if it is the bare name of a soft body, whose particles these are
} Selection;

// `except` is a body that a pattern passes over and a name may not be, or SCENARIO_NONE.
Selection select_bodies(Reader *reader, const Reference *reference, uint32_t except);
// A sensor answers to its own name and to its body's.
Selection select_sensors(Reader *reader, const Reference *reference);
ScenarioTouch select_touch(Reader *reader, const Reference sides[2]);

// As it was written; NULL if it was left out.
const char *reference_text(Reader *reader, const Reference *reference);
// Warns if the body is a particle.
void doubt_touch_of_particle(Reader *reader, const cJSON *node, uint32_t body);
