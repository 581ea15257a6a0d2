// What the files of this layer need of soft bodies when something changes between steps.
#pragma once

#include "world/world.h"

enum {
    MOST_FACETS = (1 << 28) - 1, // of all soft bodies, since a step packs two into a key
};

#define UNKNOWN_SOFT "no soft body has that id"

// NONE for an id that names nothing.
uint32_t soft_index(const Scene *scene, PhysimSoftId id);

uint32_t soft_with_facet(const Scene *scene, uint32_t facet);

// As facet_bodies(), where the soft body is not known.
uint32_t corner_bodies(const Scene *scene, uint32_t facet, uint32_t bodies[FACET_CORNERS]);

// Wakes the bodies and the soft bodies that are within the contact margin of this one.
void wake_nearby(Scene *scene, uint32_t body);

// Wakes it, and starts its wait for sleep again.
void stir_soft(Scene *scene, uint32_t soft);

// Ends the touches of a body's pieces, or of a particle's facets, and wakes both parties to each.
void end_soft_touches(Scene *scene, uint32_t body);

// Likewise of a run of facets, counted over all.
void end_facet_touches(Scene *scene, SoftRun facets);

// Leaves an ordinary body, and a gap in its soft body.
void release_particle(Scene *scene, uint32_t body);
