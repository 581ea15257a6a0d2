// The referee measures what went wrong in a run, from the scenario and the bodies' states alone.
// docs/referee.md defines its figures. Its tolerances are the scenario's.
#pragma once

#include "engine/common/pool.h"
#include "tool/scenario/scenario.h"
#include "tool/trace/frame.h"

typedef struct Referee Referee;

// A figure that is not known, and is reported as null, is NaN. The referee leaves it so for the
// three that need the engine's own word, which whoever runs the engine fills in.
typedef struct Metrics {
    double values[METRIC_COUNT];
} Metrics;

// Snapshots store them by number, so new ones go last.
typedef enum IncidentKind {
    INCIDENT_TUNNELING,       // a, the smaller, went through b; size is their relative speed
    INCIDENT_GHOST,           // size is a's distance from free flight, in `unit`
    INCIDENT_LIMIT_VIOLATION, // size is the excess, in `unit`
    INCIDENT_SNAG,            // this one and the next three come from the engine's events
    INCIDENT_MISSED_SENSOR,
    INCIDENT_LOST_TIME,
    INCIDENT_INEXACT,
    INCIDENT_ENERGY_SPIKE, // of the group whose most changed body is a; so are the next two
    INCIDENT_ENERGY_LEAK,
    INCIDENT_MOMENTUM_ERROR,
    INCIDENT_BOUNCE_ERROR, // size is how far off the speed was at which a and b parted
    INCIDENT_JOINT_GAP,
    INCIDENT_DEEP_OVERLAP, // a is the smaller
    INCIDENT_JUMP,
    INCIDENT_KIND_COUNT,
} IncidentKind;

extern const char *const incident_names[INCIDENT_KIND_COUNT];

typedef struct Incident {
    uint32_t step;
    IncidentKind kind;
    uint32_t body_a, body_b, joint; // SCENARIO_NONE for those that it does not involve
    PhysimVec3 place;               // z is 0 in 2D
    double size;
    const char *unit; // of `size`; static text such as "m", "rad" or "m/s"
} Incident;

// What happened on the way to one step.
typedef struct Verdict {
    Metrics metrics;           // of this step alone
    double energy;             // kinetic plus gravitational, in J
    const Incident *incidents; // by kind, then bodies or joint; they last until the next step
    uint32_t incident_count;
} Verdict;

// The scenario must outlive the referee, unchanged. The pool may be NULL, and changes no figure.
bool referee_create(const Scenario *scenario, Pool *pool, Referee **referee, Error *error);
// Accepts NULL.
void referee_destroy(Referee *referee);

// Takes every frame in turn from step 0, with finite states. It applies the scenario's events.
bool referee_step(Referee *referee, const Frame *frame, Verdict *verdict, Error *error);

// Over all the steps so far.
Metrics referee_totals(const Referee *referee);
// Of the last step alone.
Metrics referee_latest(const Referee *referee);

// What the referee remembers from step to step, its totals included, as portable bytes with a
// version of their own. The caller frees them with free().
bool referee_save(Referee *referee, uint8_t **bytes, size_t *size, Error *error);
// In place of the frames up to and including `frame`, which is the last one taken before the save,
// for a new referee of the same scenario. It goes on to the same figures.
bool referee_resume(Referee *referee, const Frame *frame, const uint8_t *bytes, size_t size,
                    Error *error);

// Adds a step's figures to totals: counts and times are summed, the rest keep their greatest. A
// figure that is NaN on one side takes the other's value.
void metrics_accumulate(Metrics *totals, const Metrics *step);

// The angle, translation or length of a 2D joint that has one, given the states of all bodies.
double joint_coordinate(const Scenario *scenario, uint32_t joint, const PhysimBodyState *states);
