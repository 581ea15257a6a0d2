// Gives a contact that was found afresh the forces of the solver's record.
#pragma once

#include "geometry/manifold.h"
#include "scene/scene.h"

// Each force goes to the nearest point. The record's points are taken along with the smaller of its
// dynamic bodies.
static inline void add_forces(const Scene *scene, Physim3Contact *contact, const Contact *record,
                              const Manifold *manifold) {
    const Body *a = &scene->bodies.at[record->body[SIDE_A]];
    const Body *b = &scene->bodies.at[record->body[SIDE_B]];
    const Side side =
        body_is_dynamic(a) && (!body_is_dynamic(b) || a->extent < b->extent) ? SIDE_A : SIDE_B;
    for (uint32_t from = 0; from < CONTACT_POINTS; from++) {
        const DVec point =
            dvec_add((side == SIDE_A ? a : b)->center, dvec_from(contact_arm(record, from, side)));
        uint32_t nearest = 0;
        for (uint32_t i = 1; i < manifold->count; i++) {
            if (dvec_distance(point, contact->points[i]) <
                dvec_distance(point, contact->points[nearest])) {
                nearest = i;
            }
        }
        contact->forces[nearest] += record->normal_force[from];
    }
    const bool asked_about_a =
        physim_same_body(contact->body_a, body_id(scene, record->body[SIDE_A]));
    contact->friction = dvec_scale(asked_about_a ? 1 : -1, dvec_from(record->friction_force));
}
