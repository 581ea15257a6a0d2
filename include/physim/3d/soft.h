// Soft bodies: see physim/soft.h.
//
// A balloon is the closed surface of its vertices and triangles, and keeps its volume. A jelly
// fills the convex hull of its vertices. A cloth is a sheet about its origin, across x and z.
#pragma once

#include "physim/3d/types.h"
#include "physim/soft.h"

typedef struct Physim3SoftDef {
    uint32_t size;
    PhysimSoftType type;
    PhysimVec3 position;
    PhysimQuat rotation;
    PhysimVec3 velocity;
    const PhysimVec3 *vertices;
    const PhysimVec3 *pinned;
    const uint32_t *triangles; // of a balloon: three indices each, in either winding
    uint32_t vertex_count, pinned_count, triangle_count;
    double extent_x, extent_z; // of a cloth: full lengths
    double mass, spacing, radius;
    double hz, damping, pressure_hz;
    double friction, restitution;
    PhysimFilter filter;
    bool self_collide;
} Physim3SoftDef;

static inline Physim3SoftDef physim3_soft_def(PhysimSoftType type) {
    const PhysimSoftDef flat = physim_soft_def(type);
    Physim3SoftDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.type = type;
    def.rotation.w = 1;
    def.mass = flat.mass;
    def.spacing = flat.spacing;
    def.radius = flat.radius;
    def.friction = flat.friction;
    def.filter = flat.filter;
    return def;
}

PHYSIM_API PhysimStatus physim3_soft_create(Physim3World *world, const Physim3SoftDef *def,
                                            PhysimSoftId *soft);
PHYSIM_API PhysimStatus physim3_soft_destroy(Physim3World *world, PhysimSoftId soft);

PHYSIM_API size_t physim3_world_soft_bodies(const Physim3World *world, PhysimSoftId *soft,
                                            size_t capacity);
// A cloth's are row after row, and a row runs along x.
PHYSIM_API size_t physim3_soft_particles(const Physim3World *world, PhysimSoftId soft,
                                         PhysimBodyId *particles, size_t capacity);
PHYSIM_API size_t physim3_soft_facets(const Physim3World *world, PhysimSoftId soft,
                                      PhysimFacet *facets, size_t capacity);
