// Gives a contact that was found afresh the forces of the solver's record.
#pragma once

#include "geometry/manifold.h"
#include "scene/scene.h"

static inline void add_forces(const Scene *scene, PhysimContact *contact, const Contact *record,
                              const Manifold *manifold) {
    (void)scene;
    const uint32_t swapped = manifold->points[0].id == record->ids[1];
    for (uint32_t i = 0; i < 2; i++) {
        contact->forces[i < manifold->count ? i : 0] += record->normal_force[i ^ swapped];
    }
    contact->friction = record->tangent_force;
}
