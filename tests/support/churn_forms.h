// The shapes and joints that a churn makes, in each dimension.
#pragma once

#include "support/forms.h"

#if DIMENSIONS == 2

static inline void give_outline(PhysimShapeDef *def) {
    static const DVec outline[] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {0, 0}, {-0.5, 0.5}};
    static const uint32_t triangles[] = {0, 1, 3, 1, 2, 3, 0, 3, 4};
    static const double heights[] = {0, 0.25, 0, 0};
    def->vertices = outline;
    def->vertex_count = COUNT_OF(outline);
    def->triangles = triangles;
    def->triangle_count = COUNT_OF(triangles) / 3;
    def->heights = heights;
    def->height_count = COUNT_OF(heights);
    def->spacing = 0.5;
}

static inline PhysimShapeDef room_walls(void) {
    static const DVec corners[] = {{-5, -4}, {0, -4}, {5, -4}, {5, 5}, {-5, 5}};
    PhysimShapeDef walls = physim_shape_def(PHYSIM_SHAPE_CHAIN);
    walls.vertices = corners;
    walls.vertex_count = COUNT_OF(corners);
    walls.loop = true;
    return walls;
}

static inline void match_angles(PhysimJointDef *def, const PhysimBodyState *a,
                                const PhysimBodyState *b) {
    def->reference_angle = def->angular_offset = b->angle - a->angle;
}

static inline uint64_t mix_outline(uint64_t hash, const PhysimWorld *world, PhysimShapeId shape) {
    PhysimPiece piece = {0};
    physim_shape_pieces(world, shape, &piece, 1);
    return MIX(hash, piece.vertices);
}

#else

static inline void give_outline(Physim3ShapeDef *def) {
    static const DVec pyramid[] = {{-0.5, -0.25, -0.5},
                                   {0.5, -0.25, -0.5},
                                   {0.5, -0.25, 0.5},
                                   {-0.5, -0.25, 0.5},
                                   {0.125, 0.5, 0}};
    static const uint32_t triangles[] = {1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4};
    static const uint32_t base[] = {0, 1, 2, 3};
    static const double heights[] = {0, 0.25, 0, 0, 0, 0};
    def->radius = def->type == PHYSIM3_SHAPE_CYLINDER ? 0.25 : def->radius;
    def->sides = 6;
    def->vertices = pyramid;
    def->vertex_count = COUNT_OF(pyramid);
    def->triangles = triangles;
    def->triangle_count = COUNT_OF(triangles) / 3;
    def->quads = base;
    def->quad_count = 1;
    def->heights = heights;
    def->rows = 2;
    def->columns = 3;
    def->spacing_x = def->spacing_z = 0.5;
}

static inline Physim3ShapeDef room_walls(void) {
    static const DVec corners[] = {{-5, -4, -2}, {5, -4, -2}, {-5, 5, -2}, {5, 5, -2},
                                   {-5, -4, 2},  {5, -4, 2},  {-5, 5, 2},  {5, 5, 2}};
    static const uint32_t sides[] = {0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1,
                                     2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3};
    Physim3ShapeDef walls = physim3_shape_def(PHYSIM3_SHAPE_MESH);
    walls.vertices = corners;
    walls.vertex_count = COUNT_OF(corners);
    walls.quads = sides;
    walls.quad_count = COUNT_OF(sides) / 4;
    return walls;
}

static inline void match_angles(Physim3JointDef *def, const Physim3BodyState *a,
                                const Physim3BodyState *b) {
    def->angular_offset = quat_mul(quat_inverse(a->rotation), b->rotation);
    def->has_cone = def->type == PHYSIM_JOINT_SPHERICAL && b->position.x > 0;
    def->cone = 0.5;
}

static inline uint64_t mix_outline(uint64_t hash, const Physim3World *world, PhysimShapeId shape) {
    Physim3Triangle triangle = {0};
    physim3_shape_triangles(world, shape, &triangle, 1);
    return MIX(hash, triangle);
}

#endif
