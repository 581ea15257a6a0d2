// The events of soft bodies. A surface has no shape, so a particle near the place stands for it.
#pragma once

#include "world/world.h"

// What a step found of a pair.
typedef struct Sighting {
    SoftPair pair;
    DVec point, normal; // the second from the other to the soft body
    double speed;       // at which they were closing
    bool begins;        // it is enough to begin a contact, and not only to keep one
    uint32_t rank;      // breaks ties: the least wins
} Sighting;

bool soft_pairs_contain(const SoftPairArray *known, SoftPair pair);

// Makes the world's `sightings` the pairs that are known, and reports those that begin and end.
void replace_known_soft(PhysimWorld *world, SoftPairArray *known, PhysimEventType begin,
                        PhysimEventType end);

void report_soft_contacts(PhysimWorld *world);
void report_soft_hits(PhysimWorld *world);
void update_soft_sensors(PhysimWorld *world);

// Forgets the pairs of a shape, or of a soft body marked with OTHER_FACET, that is being destroyed.
void forget_soft_pairs(Scene *scene, uint32_t party);
