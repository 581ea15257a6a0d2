// What one step makes. The next step starts it afresh.
#pragma once

#include "engine/common/memory.h"
#include "physim/results.h"
#include "scene/parts.h"

enum {
    COUNTERS = PHYSIM_COUNT_SUBSTEPS + 1,
};

// A corner in a body's path through the step.
typedef struct Waypoint {
    uint32_t body;
    uint32_t order; // of recording, among the body's own
    double time;
    BodyPose pose;
    PackedTwist velocity;
    DSpin turn; // of the sweep that it leaves on, since poses in space hide whole turns
} Waypoint;

typedef ARRAY(Waypoint) WaypointArray;

typedef ARRAY(PhysimEvent) EventArray;

// An impact at one point.
typedef struct Blow {
    uint32_t piece[2];
    double time;   // as a share of the step, or SOLVER_TIME
    float speed;   // at which they were closing
    float impulse; // along the normal; 0 if their contact has it on record
    DVec point, normal;
} Blow;

// The solver does not say when in the step a contact was struck.
#define SOLVER_TIME (-1.0)

typedef ARRAY(Blow) BlowArray;

typedef struct StepOutput {
    float dt;
    double exact_dt;
    ARRAY(PackedTwist) end_velocities; // by body
    WaypointArray waypoints;           // by body, then by time
    EventArray events;
    BlowArray blows;
    ARRAY(SoftBlow) soft_blows;
    uint64_t counts[COUNTERS];
    float largest_motion; // of any core vertex as solved, or infinity if a state is not finite
} StepOutput;
