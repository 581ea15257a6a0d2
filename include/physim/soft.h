// Soft bodies: particles held together by links, with a solid surface that moves with them.
//
// A particle is a body with mass and no shape, and all that takes a body's id takes a particle's.
// It cannot be given shapes, and does not turn. One that is destroyed or disabled takes its links
// and its part of the surface with it, and so lets a balloon's pressure out.
#pragma once

#include "physim/shape.h"

// As the ids in physim/types.h.
typedef struct PhysimSoftId {
    uint32_t index, generation;
} PhysimSoftId;

typedef enum PhysimSoftType {
    PHYSIM_SOFT_ROPE,    // vertices: a line that bends freely
    PHYSIM_SOFT_BALLOON, // vertices, pressure_hz: a closed skin that keeps its area
    PHYSIM_SOFT_JELLY,   // vertices: a polygon that springs back to its shape
    PHYSIM_SOFT_CLOTH,   // only in 3D
} PhysimSoftType;

enum {
    PHYSIM_MAX_PARTICLES = 1 << 20, // of one soft body
};

typedef struct PhysimSoftDef {
    uint32_t size;
    PhysimSoftType type;
    PhysimVec2 position;
    double angle;
    PhysimVec2 velocity;
    const PhysimVec2 *vertices; // in its own frame; the arrays are copied
    const PhysimVec2 *pinned;   // likewise: the particle nearest each is a static body
    uint32_t vertex_count, pinned_count;
    double mass;        // of the whole
    double spacing;     // the most between neighbouring particles
    double radius;      // thickens the surface on each side
    double hz, damping; // of a link, as of a joint's spring; 0 Hz is rigid
    double pressure_hz; // likewise of a balloon's area, which has the same damping
    double friction, restitution;
    PhysimFilter filter;
    bool self_collide;
} PhysimSoftDef;

static inline PhysimSoftDef physim_soft_def(PhysimSoftType type) {
    const PhysimShapeDef shape = physim_shape_def(PHYSIM_SHAPE_CIRCLE);
    PhysimSoftDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.type = type;
    def.mass = 1;
    def.spacing = 0.25;
    def.radius = 0.02;
    def.friction = shape.friction;
    def.filter = shape.filter;
    return def;
}

// `soft` may be NULL.
PHYSIM_API PhysimStatus physim_soft_create(PhysimWorld *world, const PhysimSoftDef *def,
                                           PhysimSoftId *soft);
// Its particles go with it.
PHYSIM_API PhysimStatus physim_soft_destroy(PhysimWorld *world, PhysimSoftId soft);

// Each of the next three writes up to `capacity` items, and returns how many it wrote. With the
// array NULL it returns how many there are, and for an unknown id 0.

PHYSIM_API size_t physim_world_soft_bodies(const PhysimWorld *world, PhysimSoftId *soft,
                                           size_t capacity);

// In order of creation, which for a rope is from its first vertex. A destroyed one is zeroed.
PHYSIM_API size_t physim_soft_particles(const PhysimWorld *world, PhysimSoftId soft,
                                        PhysimBodyId *particles, size_t capacity);

// A part of a surface: an edge, or in 3D a triangle unless it is a rope's. Those of a closed
// surface run counter-clockwise, seen from outside in 3D.
typedef struct PhysimFacet {
    uint32_t corner_count;
    uint32_t corners[3]; // places in the list of particles
} PhysimFacet;

// As it was made, whatever has become of its particles.
PHYSIM_API size_t physim_soft_facets(const PhysimWorld *world, PhysimSoftId soft,
                                     PhysimFacet *facets, size_t capacity);
