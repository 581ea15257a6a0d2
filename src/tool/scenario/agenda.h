// Which of a scenario's events happen when. Whoever follows a run has an agenda of its own: the
// engine's caller, the referee and the reader of a trace.
#pragma once

#include "tool/scenario/scenario.h"

// A triggered event that acts on the state of `step`, since its touch began on the way there.
typedef struct Firing {
    uint32_t step, event;
} Firing;

// A joint that broke on the way to `step`.
typedef struct JointBreak {
    uint32_t step, joint;
    PhysimVec3 place;     // of its anchor on b
    double force, torque; // the sizes of its reaction in that step
} JointBreak;

// What has happened since step 0 that neither the scenario nor the states show. Each list is in
// order of step; firings then of event.
typedef struct History {
    ARRAY(Firing) firings;
    ARRAY(JointBreak) breaks;
} History;

// The steps at which the parts of a body's velocity are stopped; SCENARIO_NONE for never.
typedef struct Arrival {
    uint32_t body;
    uint32_t steps[6]; // linear along each axis, and then angular
} Arrival;

// The event that stops the parts that arrive at a step, or false if none does.
bool arrival_stop(const Arrival *arrival, uint32_t step, ScenarioEvent *event);

typedef struct Agenda {
    const Scenario *scenario;
    KeyArray once; // the step and index of each event that has just one; ascending
    IndexArray repeating;
    ARRAY(Arrival) arrivals; // for each body that a `move_to` names; ascending
    ARRAY(bool) disabled;    // for each body, after the events that have been given

    uint32_t next_step; // one after the last whose events have been listed
    IndexArray due;     // the events of that last one
    uint32_t next_once, next_firing, next_arrival, next_due, next_body;
} Agenda;

// It stands before step 0. False when memory runs out; free it in either case.
bool agenda_create(const Scenario *scenario, Agenda *agenda);
void agenda_free(Agenda *agenda);

// Gives the next event that acts before the state of step `end`, or false if there is none.
// It is a plain one, with the step at which it happens, no `every` or `when`, and one target. The
// stop at the end of a `move_to` comes as an event that sets velocities, ahead of its step's
// others. `history` must reach step end − 1. If it is NULL, as for a trace, nothing is triggered.
bool agenda_next(Agenda *agenda, const History *history, uint32_t end, ScenarioEvent *event);

// Starts again, and passes over the events that act before the state of `step`.
void agenda_seek(Agenda *agenda, const History *history, uint32_t step);

bool scenario_has_triggers(const Scenario *scenario);
