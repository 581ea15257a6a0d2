// What the types of shape of one dimension mean to a scene.
#pragma once

#include "world/world.h"

// For the defaults that a user's definition is read over.
#define ANY_SHAPE_TYPE ((PhysimShapeType)0)

// Balls and capsules, which get no skin.
bool is_round(PhysimShapeType type);

bool is_terrain(PhysimShapeType type);
bool is_one_sided(const PhysimShapeDef *def);

// The traits of a shape's pieces that depend on whether its body is static.
uint32_t mobility_traits(PhysimShapeType type, uint32_t pieces, bool is_static);

// Keeps what its pieces will not tell of a definition, and gives it all back.
void keep_geometry(Shape *shape, const PhysimShapeDef *def);
void describe_geometry(const Scene *scene, const Shape *shape, PhysimShapeDef *def);

// They come by falling index, unless memory ran out before a body's new pieces were put in order.
static inline bool can_list_pieces(const Scene *scene, PhysimShapeId shape) {
    return shape_index(scene, shape) != NONE && scene->work.failure != PHYSIM_NO_MEMORY;
}
