// What happened in the last step: see physim/results.h.
#pragma once

#include "physim/3d/body.h"
#include "physim/results.h"

PHYSIM_API size_t physim3_world_read_moved(const Physim3World *world, Physim3BodyState *states,
                                           uint32_t *indices);

PHYSIM_API uint64_t physim3_world_hash(const Physim3World *world);

// Between two of them a body turns steadily about one axis, and by a quarter turn at most.
typedef struct Physim3Waypoint {
    PhysimBodyId body;
    double fraction;
    Physim3BodyState state;
} Physim3Waypoint;

PHYSIM_API const Physim3Waypoint *physim3_world_waypoints(const Physim3World *world, size_t *count);

typedef struct Physim3Event {
    PhysimEventType type;
    PhysimBodyId body_a, body_b;
    PHYSIM_NAMELESS union {
        PhysimShapeId shape_a;
        PhysimJointId joint;
    };
    PhysimShapeId shape_b;
    PhysimVec3 point, normal;
    double size;
} Physim3Event;

PHYSIM_API const Physim3Event *physim3_world_events(const Physim3World *world, size_t *count);

typedef struct Physim3Contact {
    PhysimBodyId body_a, body_b;
    PhysimShapeId shape_a, shape_b;
    PhysimVec3 normal;
    uint32_t point_count; // 1 to 4
    PhysimVec3 points[4];
    double separations[4];
    double impulse;
    double forces[4];
    PhysimVec3 friction; // the force on b across the normal
} Physim3Contact;

PHYSIM_API size_t physim3_body_contacts(Physim3World *world, PhysimBodyId body,
                                        Physim3Contact *contacts, size_t capacity);

PHYSIM_API uint64_t physim3_world_count(const Physim3World *world, PhysimCounter counter);
PHYSIM_API double physim3_world_phase_seconds(const Physim3World *world, PhysimPhase phase);
