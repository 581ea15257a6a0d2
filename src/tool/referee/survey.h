// What the referee's geometry can tell of a scenario at step 0, in either dimension.
#pragma once

#include "tool/scenario/scenario.h"

// The heights are against gravity, in J/kg; with no solid shape they are ∞ and −∞.
typedef struct SurveyedBody {
    double mass; // 0 unless it is dynamic
    double size; // twice the distance from its centre of mass to its farthest point
    double arm;  // the speed of its outline for each rad/s of its spin
    double lowest, highest;
    double kinetic_energy;
    PhysimVec3 center; // of mass, in its own frame
} SurveyedBody;

// Of two bodies that should be solid to each other. `a` is dynamic.
typedef struct SurveyedOverlap {
    uint32_t a, b;
    double depth;
} SurveyedOverlap;

// Zeroed, it is empty.
typedef struct Survey {
    ARRAY(SurveyedBody) bodies;
    ARRAY(SurveyedOverlap) overlaps;
    bool cut_short; // too many shapes were near each other to look at them all
} Survey;

// False for want of memory. It must be freed either way.
bool survey_take(const Scenario *scenario, Survey *survey);
void survey_free(Survey *survey);
