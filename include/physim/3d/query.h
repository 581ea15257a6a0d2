// Asking what lies along a path, or in a place: see physim/query.h. A surface has no inside.
#pragma once

#include "physim/3d/shape.h"
#include "physim/query.h"

typedef struct Physim3Hit {
    bool found;
    PhysimBodyId body;
    PhysimShapeId shape;
    double fraction;
    PhysimVec3 point, normal;
} Physim3Hit;

PHYSIM_API PhysimStatus physim3_world_cast_ray(Physim3World *world, PhysimVec3 origin,
                                               PhysimVec3 translation, uint32_t mask,
                                               Physim3Hit *hit);
PHYSIM_API PhysimStatus physim3_world_cast_shape(Physim3World *world, const Physim3ShapeDef *shape,
                                                 PhysimVec3 position, PhysimQuat rotation,
                                                 PhysimVec3 translation, Physim3Hit *hit);

PHYSIM_API PhysimStatus physim3_world_cast_ray_all(Physim3World *world, PhysimVec3 origin,
                                                   PhysimVec3 translation, const PhysimQuery *query,
                                                   Physim3Hit *hits, size_t capacity,
                                                   size_t *count);
PHYSIM_API PhysimStatus physim3_world_cast_shape_all(Physim3World *world,
                                                     const Physim3ShapeDef *shape,
                                                     PhysimVec3 position, PhysimQuat rotation,
                                                     PhysimVec3 translation,
                                                     const PhysimQuery *query, Physim3Hit *hits,
                                                     size_t capacity, size_t *count);

PHYSIM_API PhysimStatus physim3_world_overlap_point(Physim3World *world, PhysimVec3 point,
                                                    const PhysimQuery *query, PhysimShapeId *shapes,
                                                    size_t capacity, size_t *count);
PHYSIM_API PhysimStatus physim3_world_overlap_box(Physim3World *world, PhysimVec3 lower,
                                                  PhysimVec3 upper, const PhysimQuery *query,
                                                  PhysimShapeId *shapes, size_t capacity,
                                                  size_t *count);
PHYSIM_API PhysimStatus physim3_world_overlap_shape(Physim3World *world,
                                                    const Physim3ShapeDef *shape,
                                                    PhysimVec3 position, PhysimQuat rotation,
                                                    const PhysimQuery *query, PhysimShapeId *shapes,
                                                    size_t capacity, size_t *count);
