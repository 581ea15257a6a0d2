// A run's findings in words. Each function fills `text` and returns it; names from the scenario
// stand in it unescaped.
#pragma once

#include "tool/run/result.h"

enum {
    DESCRIPTION_SIZE = 512,
    FAILURE_SIZE = 2 * DESCRIPTION_SIZE + 16,
};

// Its name, or "body 3" or "joint 3 (door to frame)".
const char *describe_body(const Scenario *scenario, uint32_t body, char text[DESCRIPTION_SIZE]);
const char *describe_joint(const Scenario *scenario, uint32_t joint, char text[DESCRIPTION_SIZE]);
// As describe_body(), but for a particle it names the soft body.
const char *describe_whole(const Scenario *scenario, uint32_t body, char text[DESCRIPTION_SIZE]);

// As in "3 bodies", or "1 body, 2 soft bodies of 40 particles".
const char *describe_contents(const Scenario *scenario, char text[DESCRIPTION_SIZE]);

// As in "ball went through wall at (1.5, 0)".
const char *describe_incident(const Scenario *scenario, const Incident *incident,
                              char text[DESCRIPTION_SIZE]);

// What is expected, as in "drawer: x from 0.495 to 0.505 at step 30".
const char *describe_expectation(const Scenario *scenario, const Expectation *expectation,
                                 char text[DESCRIPTION_SIZE]);

// What was found, as in "x is 0.83 at step 30", or why it was skipped. Empty for a pass.
const char *describe_outcome(const Scenario *scenario, const Expectation *expectation,
                             const Outcome *outcome, char text[DESCRIPTION_SIZE]);

// Both, of the expectation with that index, as in "expected tunneling at most 0, but it is 2".
const char *describe_failure(const Scenario *scenario, const RunResult *result, uint32_t index,
                             char text[FAILURE_SIZE]);
