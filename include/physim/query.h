// Asking what lies along a path, or in a place. No query sees a disabled body or changes a result.
#pragma once

#include "physim/shape.h"

typedef struct PhysimHit {
    bool found;
    PhysimBodyId body;
    PhysimShapeId shape;
    double fraction; // of the translation; 0 where the cast starts in overlap
    PhysimVec2 point;
    PhysimVec2 normal; // out of the shape that was hit
} PhysimHit;

// These two find the first hit, and pass over sensors.

// Hits the shapes whose category shares a bit with `mask`.
PHYSIM_API PhysimStatus physim_world_cast_ray(PhysimWorld *world, PhysimVec2 origin,
                                              PhysimVec2 translation, uint32_t mask,
                                              PhysimHit *hit);

// Slides a shape of any type, without turning it. Its filter chooses what it hits.
PHYSIM_API PhysimStatus physim_world_cast_shape(PhysimWorld *world, const PhysimShapeDef *shape,
                                                PhysimVec2 position, double angle,
                                                PhysimVec2 translation, PhysimHit *hit);

// Which shapes the queries below see. NULL stands for these defaults.
typedef struct PhysimQuery {
    uint32_t size;
    uint32_t mask;       // those whose category shares a bit with it
    PhysimBodyId except; // none of this body's, such as the one that asks
    bool solids, sensors;
} PhysimQuery;

static inline PhysimQuery physim_query(void) {
    PhysimQuery query = PHYSIM_ZEROED;
    query.size = sizeof query;
    query.mask = UINT32_MAX;
    query.solids = true;
    return query;
}

// Each of the rest writes up to `capacity` results, and sets `*count` to how many it wrote. If the
// array is NULL, `*count` is how many there are. A shape that asks must also pass its own filter.

// One hit for each shape, nearest first. With a capacity of 1 the search ends at the first.
PHYSIM_API PhysimStatus physim_world_cast_ray_all(PhysimWorld *world, PhysimVec2 origin,
                                                  PhysimVec2 translation, const PhysimQuery *query,
                                                  PhysimHit *hits, size_t capacity, size_t *count);
PHYSIM_API PhysimStatus physim_world_cast_shape_all(PhysimWorld *world, const PhysimShapeDef *shape,
                                                    PhysimVec2 position, double angle,
                                                    PhysimVec2 translation,
                                                    const PhysimQuery *query, PhysimHit *hits,
                                                    size_t capacity, size_t *count);

// The shapes that really overlap or touch it, in order of index. Chains and segments are lines,
// with no inside.
PHYSIM_API PhysimStatus physim_world_overlap_point(PhysimWorld *world, PhysimVec2 point,
                                                   const PhysimQuery *query, PhysimShapeId *shapes,
                                                   size_t capacity, size_t *count);
PHYSIM_API PhysimStatus physim_world_overlap_box(PhysimWorld *world, PhysimVec2 lower,
                                                 PhysimVec2 upper, const PhysimQuery *query,
                                                 PhysimShapeId *shapes, size_t capacity,
                                                 size_t *count);
PHYSIM_API PhysimStatus physim_world_overlap_shape(PhysimWorld *world, const PhysimShapeDef *shape,
                                                   PhysimVec2 position, double angle,
                                                   const PhysimQuery *query, PhysimShapeId *shapes,
                                                   size_t capacity, size_t *count);
