// What the files that change bodies between steps share.
#pragma once

#include "world/world.h"

#define UNKNOWN_BODY_TYPE "unknown body type"
#define UNKNOWN_AXES "fixed_rotation has a bit that names no axis"
#define PARTICLE_TURNS "a particle cannot turn"
#define BAD_DAMPING "damping must be finite and not negative"

// These set `*index` to the body that is to change, or say why it cannot. `problem` may be NULL.
PhysimStatus admit_body_unless(PhysimWorld *world, PhysimBodyId body, const char *problem,
                               uint32_t *index);
PhysimStatus admit_body(PhysimWorld *world, PhysimBodyId body, bool usable, uint32_t *index);

// For a sound definition, once there is room for one more body.
uint32_t add_body(Scene *scene, const PhysimBodyDef *def);
void destroy_body(Scene *scene, uint32_t body);

// Wakes it, and starts its wait for sleep again. A particle's soft body wakes too.
void stir_body(Scene *scene, uint32_t body);

// For a body that no longer moves, and is not going to sleep with an island.
void leave_awake(Scene *scene, uint32_t body);

void update_damping(Scene *scene, uint32_t body);

// Only a dynamic body heeds its `fixed_rotation`, and a particle of any type.
static inline FixedRotation locks_in_force(const Scene *scene, uint32_t body) {
    const Body *record = &scene->bodies.at[body];
    return body_is_dynamic(record) || record->particle ? scene->profiles.at[body].fixed_rotation
                                                       : 0;
}

void fix_rotation(Scene *scene, uint32_t body, FixedRotation locks);

// NULL, or static text that says what is wrong with the parts that are given.
const char *mass_problem(const double *mass, const DTensor *inertia, const DVec *center);

// Moves the centre of mass, and leaves every point of the body its place and velocity.
void assume_mass(Scene *scene, uint32_t body, PhysimMass mass);

// Measures its pieces and its joints' anchors from its centre.
void measure_body(Scene *scene, uint32_t body);

// For a body whose overrides of mass have changed.
void reweigh(Scene *scene, uint32_t body);
