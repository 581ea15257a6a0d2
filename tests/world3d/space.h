// Short ways to build a 3D world in a test, beside those of stage.h.
#pragma once

#include "engine/common/vec3.h"
#include "support/stage.h"

#include <string.h>

#define assert_vec(value, x_, y_, z_, tolerance)                                                   \
    assert_near(vec3_distance(value, (PhysimVec3){x_, y_, z_}), 0, tolerance)

#define assert_refused(world, call, words)                                                         \
    do {                                                                                           \
        assert_int_equal(call, PHYSIM_INVALID);                                                    \
        assert_non_null(strstr(physim3_world_error(world), words));                                \
    } while (0)

#define FOR_EACH_PRESET(preset)                                                                    \
    for (PhysimPreset preset = 0; (preset) <= PHYSIM_PRESET_GUARDED; (preset)++)

static inline Physim3ShapeDef space_box(double x, double y, double z) {
    Physim3ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_BOX);
    def.extent = (PhysimVec3){x, y, z};
    return def;
}

// A unit cube about the origin, facing out.
static inline Physim3ShapeDef space_mesh_cube(void) {
    static const PhysimVec3 corners[] = {{-0.5, -0.5, -0.5}, {0.5, -0.5, -0.5}, {-0.5, 0.5, -0.5},
                                         {0.5, 0.5, -0.5},   {-0.5, -0.5, 0.5}, {0.5, -0.5, 0.5},
                                         {-0.5, 0.5, 0.5},   {0.5, 0.5, 0.5}};
    static const uint32_t quads[] = {2, 3, 1, 0, 5, 7, 6, 4, 1, 5, 4, 0,
                                     6, 7, 3, 2, 4, 6, 2, 0, 3, 7, 5, 1};
    Physim3ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_MESH);
    def.vertices = corners;
    def.vertex_count = 8;
    def.quads = quads;
    def.quad_count = 6;
    return def;
}

static inline PhysimShapeId first_shape(const Physim3World *world, PhysimBodyId body) {
    PhysimShapeId shape = {0};
    assert_int_equal(physim3_body_shapes(world, body, &shape, 1), 1);
    return shape;
}
