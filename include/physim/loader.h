// Loading a scenario file into a world. This is a library of its own, physim_loader, which reads
// files and needs cJSON; the engine does neither.
#pragma once

#include "physim/physim.h"
#include "physim/physim3d.h"

// A world that was built from a scenario, with the scenario's names and the events still to come.
typedef struct PhysimScenario PhysimScenario;

typedef struct PhysimScenarioDef {
    uint32_t size;
    const char *path;  // the file to read or, with `bytes`, what messages call it
    const void *bytes; // the file's contents, if you have read them
    size_t byte_count;
    const char *method;      // as --method takes it; NULL is the scenario's
    const char *const *sets; // each KEY=VALUE, as --set takes it
    size_t set_count;
    // Threads, events to report and so on; NULL is the defaults. The scenario replaces its method,
    // gravity, sleep and restitution_threshold. Its allocator serves the world, not the reader.
    // It is the same for a 3D scenario.
    const PhysimWorldDef *world;
    uint32_t dimensions; // 2 or 3 refuses a file of the other kind; 0 takes both
} PhysimScenarioDef;

static inline PhysimScenarioDef physim_scenario_def(const char *path) {
    PhysimScenarioDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.path = path;
    return def;
}

// On failure `*scenario` is NULL, and `message`, which may be NULL, gets up to `capacity` bytes of
// UTF-8 that name the place and the cause. A file that is missing or wrong is PHYSIM_INVALID.
PHYSIM_API PhysimStatus physim_scenario_create(const PhysimScenarioDef *def,
                                               PhysimScenario **scenario, char *message,
                                               size_t capacity);
// Its world goes with it. Accepts NULL.
PHYSIM_API void physim_scenario_destroy(PhysimScenario *scenario);

// 2 or 3, as its file says.
PHYSIM_API uint32_t physim_scenario_dimensions(const PhysimScenario *scenario);
// Use it as any other, and add to it or take from it, but do not destroy it. The one for the other
// dimension gives NULL.
PHYSIM_API PhysimWorld *physim_scenario_world(const PhysimScenario *scenario);
PHYSIM_API Physim3World *physim_scenario_world3(const PhysimScenario *scenario);

// A zeroed id if nothing has that name. Of shapes that share a name, the first.
PHYSIM_API PhysimBodyId physim_scenario_body(const PhysimScenario *scenario, const char *name);
PHYSIM_API PhysimShapeId physim_scenario_shape(const PhysimScenario *scenario, const char *name);
PHYSIM_API PhysimJointId physim_scenario_joint(const PhysimScenario *scenario, const char *name);
// Its particles are the bodies NAME/0, NAME/1 and so on.
PHYSIM_API PhysimSoftId physim_scenario_soft(const PhysimScenario *scenario, const char *name);

// The bodies whose names fit a pattern in which * is any text, as a list of inspect.h.
PHYSIM_API size_t physim_scenario_bodies(const PhysimScenario *scenario, const char *pattern,
                                         PhysimBodyId *bodies, size_t capacity);

// What the file says of a thing. Each is NULL if it says nothing, and lasts as long as the
// scenario.
typedef struct PhysimLabel {
    const char *name;
    const char *color; // a CSS colour
    const char *user;  // JSON
} PhysimLabel;

// They still answer for what has been destroyed, so that an event can be named.
PHYSIM_API PhysimLabel physim_scenario_body_label(const PhysimScenario *scenario,
                                                  PhysimBodyId body);
PHYSIM_API PhysimLabel physim_scenario_shape_label(const PhysimScenario *scenario,
                                                   PhysimShapeId shape);
PHYSIM_API PhysimLabel physim_scenario_joint_label(const PhysimScenario *scenario,
                                                   PhysimJointId joint);
PHYSIM_API PhysimLabel physim_scenario_soft_label(const PhysimScenario *scenario,
                                                  PhysimSoftId soft);

// Plays the events that are due, but for those whose target is gone, and steps the world by
// physim_scenario_dt(). It goes on past the scenario's `steps`. To play no events, step the world.
PHYSIM_API PhysimStatus physim_scenario_step(PhysimScenario *scenario);
PHYSIM_API double physim_scenario_dt(const PhysimScenario *scenario);
PHYSIM_API uint32_t physim_scenario_steps_taken(const PhysimScenario *scenario);

// A hash of the states of all bodies that the world has now, in order of index. While those are the
// scenario's, it is the one that `physim run --log` gives for the step.
PHYSIM_API PhysimStatus physim_scenario_hash(const PhysimScenario *scenario, uint64_t *hash);

// As in snapshot.h, but for the world together with the progress of the events. They are refused,
// as PHYSIM_BAD_SNAPSHOT, by a scenario with other bodies, soft bodies, joints or events.
typedef struct PhysimScenarioCheckpoint PhysimScenarioCheckpoint;

PHYSIM_API PhysimStatus physim_scenario_checkpoint(PhysimScenario *scenario,
                                                   PhysimScenarioCheckpoint **checkpoint);
PHYSIM_API PhysimStatus physim_scenario_rewind(PhysimScenario *scenario,
                                               const PhysimScenarioCheckpoint *checkpoint);
PHYSIM_API void physim_scenario_checkpoint_destroy(PhysimScenarioCheckpoint *checkpoint);
PHYSIM_API PhysimStatus physim_scenario_save(PhysimScenario *scenario, void *buffer,
                                             size_t capacity, size_t *size);
PHYSIM_API PhysimStatus physim_scenario_load(PhysimScenario *scenario, const void *buffer,
                                             size_t size);
