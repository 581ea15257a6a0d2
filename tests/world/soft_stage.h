// Short ways to make soft bodies in a test of either dimension.
#pragma once

#include "support/forms.h"
#include "support/stage.h"

enum {
    MOST_PARTICLES = 256,
};

typedef struct Soft {
    PhysimSoftId id;
    size_t count;
    PhysimBodyId particles[MOST_PARTICLES];
} Soft;

// A rope, or in 3D a cloth, that is 2 m wide and level. A balloon or a jelly is a box of 1 m.
static inline PhysimSoftDef soft_def_at(PhysimSoftType type, double x, double y) {
    static const DVec line[] = {{.x = -1}, {.x = 1}};
    PhysimSoftDef def = physim_soft_def(type);
#if DIMENSIONS == 2
    static const DVec box[] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
#else
    static const DVec box[] = {{-0.5, -0.5, -0.5}, {0.5, -0.5, -0.5}, {-0.5, 0.5, -0.5},
                               {0.5, 0.5, -0.5},   {-0.5, -0.5, 0.5}, {0.5, -0.5, 0.5},
                               {-0.5, 0.5, 0.5},   {0.5, 0.5, 0.5}};
    static const uint32_t triangles[] = {0, 1, 2, 1, 3, 2, 4, 5, 6, 5, 6, 7, 0, 1, 4, 1, 5, 4,
                                         2, 3, 6, 3, 6, 7, 0, 2, 4, 2, 6, 4, 1, 3, 5, 3, 5, 7};
    def.triangles = triangles;
    def.triangle_count = 12;
    def.extent_x = def.extent_z = 2;
#endif
    def.vertices = type == PHYSIM_SOFT_ROPE ? line : box;
    def.vertex_count = type == PHYSIM_SOFT_ROPE ? 2 : COUNT_OF(box);
    def.position = planar(x, y);
    def.spacing = 0.5;
    return def;
}

#define SHEET (DIMENSIONS == 2 ? PHYSIM_SOFT_ROPE : PHYSIM_SOFT_CLOTH)
#define LAST_SOFT_TYPE (DIMENSIONS == 2 ? PHYSIM_SOFT_JELLY : PHYSIM_SOFT_CLOTH)

static inline Soft stage_soft(PhysimWorld *world, PhysimSoftDef def) {
    Soft soft;
    assert_ok(physim_soft_create(world, &def, &soft.id));
    soft.count = physim_soft_particles(world, soft.id, soft.particles, MOST_PARTICLES);
    return soft;
}

static inline bool soft_has(const Soft *soft, PhysimBodyId body) {
    bool found = false;
    for (size_t i = 0; i < soft->count; i++) {
        found |= physim_same_body(soft->particles[i], body);
    }
    return found;
}

static inline DVec soft_momentum(const PhysimWorld *world, const Soft *soft) {
    DVec sum = {0};
    for (size_t i = 0; i < soft->count; i++) {
        PhysimMass mass;
        assert_ok(physim_body_mass(world, soft->particles[i], &mass));
        sum = dvec_add_scaled(sum, mass.mass, stage_state(world, soft->particles[i]).velocity);
    }
    return sum;
}
