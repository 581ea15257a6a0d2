// The referee's figures for short traces. The text of a scenario has ' for ", and the rows of a
// trace end with ;.
#pragma once

#include "tool/referee/referee.h"

// The first of the last step that had any.
extern Incident last_incident;

// Goes on with a new referee, from what the old one saved.
void hand_over(const Scenario *scenario, const Frame *frame, Referee **referee);

// At 10 Hz and with no gravity, unless the keys begin with 'hz'.
Scenario *scenario_of(uint32_t steps, const char *keys);
double figure(Metric metric, uint32_t steps, const char *keys, const char *rows);
// The same, by a referee that is saved and resumed after every step.
double resumed_figure(Metric metric, uint32_t steps, const char *keys, const char *rows);
// The sum of all counts.
double faults_in(uint32_t steps, const char *keys, const char *rows);

#define assert_figure(metric, expected, ...)                                                       \
    assert_near(figure(METRIC_##metric, __VA_ARGS__), expected, 1e-7)
