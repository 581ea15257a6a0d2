// Ray and shape casts. They ignore sensors and disabled bodies, and find the first hit.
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

// Hits the shapes whose category shares a bit with `mask`.
PHYSIM_API PhysimStatus physim_world_cast_ray(PhysimWorld *world, PhysimVec2 origin,
                                              PhysimVec2 translation, uint32_t mask,
                                              PhysimHit *hit);

// Slides a shape of any type, without turning it. Its filter chooses what it hits.
PHYSIM_API PhysimStatus physim_world_cast_shape(PhysimWorld *world, const PhysimShapeDef *shape,
                                                PhysimVec2 position, double angle,
                                                PhysimVec2 translation, PhysimHit *hit);
