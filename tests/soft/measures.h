// What the tests of soft bodies measure, in either dimension.
#pragma once

#include "soft/forms.h"
#include "world/soft_stage.h"

static inline DVec place_of(const PhysimWorld *world, PhysimBodyId body) {
    return stage_state(world, body).position;
}

static inline double mass_of(const PhysimWorld *world, PhysimBodyId body) {
    PhysimMass mass;
    assert_ok(physim_body_mass(world, body, &mass));
    return mass.mass;
}

// A dynamic body that does not turn.
static inline PhysimBodyId stage_weight(PhysimWorld *world, DVec position, double mass,
                                        PhysimShapeDef shape) {
    PhysimBodyDef def = physim_body_def();
    def.state.position = position;
    def.has_mass = true;
    def.mass.mass = mass;
    def.fixed_rotation = DIMENSIONS == 2 ? 1 : 7;
    PhysimBodyId body;
    assert_ok(physim_body_create(world, &def, &body));
    assert_ok(physim_shape_create(world, body, &shape, NULL));
    return body;
}

// Of all bodies as point masses, under gravity that points down.
typedef struct Totals {
    double energy;
    DVec momentum;
    DSpin angular_momentum;
} Totals;

static inline Totals totals_of(const PhysimWorld *world, double gravity) {
    PhysimBodyId bodies[2 * MOST_PARTICLES];
    Totals totals = {0};
    for (size_t i = physim_world_bodies(world, bodies, COUNT_OF(bodies)); i-- > 0;) {
        const PhysimBodyState state = stage_state(world, bodies[i]);
        const double mass = mass_of(world, bodies[i]);
        const DVec momentum = dvec_scale(mass, state.velocity);
        totals.energy += dvec_dot(momentum, state.velocity) / 2 + mass * gravity * state.position.y;
        totals.momentum = dvec_add(totals.momentum, momentum);
        totals.angular_momentum =
            dspin_add(totals.angular_momentum, dvec_cross(state.position, momentum));
    }
    return totals;
}

static inline double volume_of(const PhysimWorld *world, const Soft *soft) {
    PhysimFacet facets[2 * MOST_PARTICLES];
    double measure = 0;
    for (size_t i = physim_soft_facets(world, soft->id, facets, COUNT_OF(facets)); i-- > 0;) {
        Vec corners[DIMENSIONS];
        for (int k = 0; k < DIMENSIONS; k++) {
            corners[k] = vec_from(dvec_sub(place_of(world, soft->particles[facets[i].corners[k]]),
                                           place_of(world, soft->particles[0])));
        }
        measure += cell_measure(corners);
    }
    return measure / measures_per_volume;
}

static inline Box bounds_of(const PhysimWorld *world, const Soft *soft) {
    Box box = EMPTY_BOX;
    for (size_t i = 0; i < soft->count; i++) {
        box = box_union(box, box_at(place_of(world, soft->particles[i]), box_of_radius(0)));
    }
    return box;
}

// A level rope or cloth that is pinned at its ends or corners, or a box pinned at its foot.
static inline PhysimSoftDef pinned_def(PhysimSoftType type) {
    static DVec pins[4];
    PhysimSoftDef def = soft_def_at(type, 0, type == SHEET || type == PHYSIM_SOFT_ROPE ? 0 : -0.5);
    for (int i = 0; i < 4; i++) {
        pins[i] = with_depth(planar(i & 1 ? 1 : -1, -1), i & 2 ? 1 : -1);
    }
    def.pinned = pins;
    def.pinned_count = 4;
    return def;
}
