// What happened in the last step. Arrays belong to the world, and last until it next changes.
#pragma once

#include "physim/body.h"

// For each body whose state the step may have changed, those that fell asleep included, stores the
// state at `states[id.index]` and appends the index to `indices`. Returns how many there are. Both
// arrays need room for every index in use; either may be NULL.
PHYSIM_API size_t physim_world_read_moved(const PhysimWorld *world, PhysimBodyState *states,
                                          uint32_t *indices);

// A place where a body was turned aside inside the step.
typedef struct PhysimWaypoint {
    PhysimBodyId body;
    double fraction;       // of the step, strictly between 0 and 1
    PhysimBodyState state; // with the velocity that it left with
} PhysimWaypoint;

// In order of time, then of body. A body's fractions are at least 2^-20 apart.
PHYSIM_API const PhysimWaypoint *physim_world_waypoints(const PhysimWorld *world, size_t *count);

typedef enum PhysimEventType {
    PHYSIM_EVENT_CONTACT_BEGIN, // point, normal; size is the closing speed
    PHYSIM_EVENT_CONTACT_END,
    PHYSIM_EVENT_SENSOR_BEGIN, // a is the sensor
    PHYSIM_EVENT_SENSOR_END,
    PHYSIM_EVENT_SENSOR_MISSED, // b's path crossed the sensor a, and no overlap was reported
    PHYSIM_EVENT_SNAG,          // a seam of a pushed b; point, normal; size is the speed it changed
    PHYSIM_EVENT_LOST_TIME,     // body_b was stopped early at point; size is in seconds
} PhysimEventType;

typedef struct PhysimEvent {
    PhysimEventType type;
    PhysimBodyId body_a, body_b;
    PhysimShapeId shape_a, shape_b;
    PhysimVec2 point;
    PhysimVec2 normal; // from a to b
    double size;
} PhysimEvent;

// In order of type, then of shapes; snags and lost times, of which a body has at most one each in a
// step, are in order of body_b.
PHYSIM_API const PhysimEvent *physim_world_events(const PhysimWorld *world, size_t *count);

// None depends on the machine, the threads or the instruction set.
typedef enum PhysimCounter {
    PHYSIM_COUNT_AWAKE,      // bodies, now
    PHYSIM_COUNT_CONTACTS,   // pairs of pieces in contact, now
    PHYSIM_COUNT_CCD_ACTIVE, // bodies that were fast enough to be swept
    PHYSIM_COUNT_SOLVES,     // work: passes over a contact or a joint
    PHYSIM_COUNT_MANIFOLDS,  // work: contact manifolds made
    PHYSIM_COUNT_CASTS,      // work: sweeps of one piece against another
    PHYSIM_COUNT_SUBSTEPS,   // work: sub-steps, of the world or of a part of it
} PhysimCounter;

PHYSIM_API uint64_t physim_world_count(const PhysimWorld *world, PhysimCounter counter);

typedef enum PhysimPhase {
    PHYSIM_PHASE_BROAD,
    PHYSIM_PHASE_NARROW,
    PHYSIM_PHASE_SOLVE,
    PHYSIM_PHASE_CCD,
    PHYSIM_PHASE_COMMIT, // new poses, sensors and sleep
} PhysimPhase;

// Wall time, summed over every step so far. Zero unless the world was made with `profile`.
PHYSIM_API double physim_world_phase_seconds(const PhysimWorld *world, PhysimPhase phase);
