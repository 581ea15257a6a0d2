// What happened in the last step. Arrays belong to the world, and last until its next step, rewind
// or load. So bodies may be changed or destroyed while going through the events.
#pragma once

#include "physim/body.h"

// For each body whose state the step may have changed, those that fell asleep included, stores the
// state at `states[id.index]` and appends the index to `indices`. Returns how many there are. Both
// arrays need room for every index in use; either may be NULL.
PHYSIM_API size_t physim_world_read_moved(const PhysimWorld *world, PhysimBodyState *states,
                                          uint32_t *indices);

// Of the states of all bodies, in order of index. It is the hash that `physim run` gives for a
// step, and is the same on every machine.
PHYSIM_API uint64_t physim_world_hash(const PhysimWorld *world);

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
    // `guarded` gave up some accuracy at body_b, which is at point, since it cost too much. size is
    // the error that it measured there, in metres.
    PHYSIM_EVENT_INEXACT,
    // An impact faster than the world's hit_speed, whether or not the shapes were touching already;
    // point, normal; size is the closing speed. Two shapes may have several in a step.
    PHYSIM_EVENT_HIT,
    // `joint` broke. point is b's anchor, and normal the direction of the force on b. size is that
    // force or, if only break_torque was passed, the size of the torque. The fixed world is a
    // zeroed body_a.
    PHYSIM_EVENT_JOINT_BREAK,
} PhysimEventType;

typedef struct PhysimEvent {
    PhysimEventType type;
    PhysimBodyId body_a, body_b;
    PHYSIM_NAMELESS union {
        PhysimShapeId shape_a;
        PhysimJointId joint; // of PHYSIM_EVENT_JOINT_BREAK
    };
    PhysimShapeId shape_b;
    PhysimVec2 point;
    PhysimVec2 normal; // from a to b
    double size;
} PhysimEvent;

// In order of type, then of shapes or joints; snags, lost times and inexact results, of which a
// body has at most one each in a step, are in order of body_b. A program gets only the types that
// were in the headers that it was built with.
PHYSIM_API const PhysimEvent *physim_world_events(const PhysimWorld *world, size_t *count);

// Where a convex piece of one body is within the method's contact_margin of another's.
typedef struct PhysimContact {
    PhysimBodyId body_a, body_b; // a is the body that was asked about
    PhysimShapeId shape_a, shape_b;
    PhysimVec2 normal;    // from a to b
    uint32_t point_count; // 1 or 2
    PhysimVec2 points[2];
    double separations[2]; // negative in overlap
    double impulse;        // N·s along the normal over the last step, with its impacts
    // In N, at the end of that step: at each point along the normal, and on b along the normal
    // turned a quarter counter-clockwise. Pieces that met within the step have none yet.
    double forces[2], friction;
} PhysimContact;

// Writes up to `capacity` of a body's contacts as it stands now, and returns how many. With
// `contacts` NULL it returns how many there are, and for an unknown id 0. A sleeping body keeps the
// impulses and forces that it fell asleep with. The order depends only on the world's state. If
// memory runs out it returns 0, and the next step returns PHYSIM_NO_MEMORY.
PHYSIM_API size_t physim_body_contacts(PhysimWorld *world, PhysimBodyId body,
                                       PhysimContact *contacts, size_t capacity);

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
