// Small worlds for the tests of collision. All of a stage can be turned, so that no plane in it
// lies along an axis.
#pragma once

#include "engine/common/vec3.h"
#include "support/check.h"

typedef struct Stage {
    Physim3World *world;
    PhysimQuat turn;
} Stage;

static const PhysimPreset sweeping_presets[] = {PHYSIM_PRESET_PREDICTIVE, PHYSIM_PRESET_TOI,
                                                PHYSIM_PRESET_CLAMP, PHYSIM_PRESET_GUARDED};

#define FOR_EACH_METHOD(method)                                                                    \
    for (size_t preset = 0; preset < sizeof sweeping_presets / sizeof *sweeping_presets; preset++) \
        for (PhysimMethod method = physim_method(sweeping_presets[preset]), *once = &(method);     \
             once; once = NULL)

static inline Stage stage_of(const PhysimMethod *method, double gravity, double turn) {
    Stage stage = {.turn = physim3_rotation((PhysimVec3){1, 2, 3}, turn)};
    Physim3WorldDef def = physim3_world_def();
    def.method = method;
    def.sleep = false;
    def.gravity = quat_rotate(stage.turn, (PhysimVec3){0, -gravity, 0});
    assert_int_equal(physim3_world_create(&def, &stage.world), PHYSIM_OK);
    return stage;
}

static inline Physim3BodyDef moving_from(PhysimVec3 position, PhysimVec3 velocity) {
    Physim3BodyDef def = physim3_body_def();
    def.state.position = position;
    def.state.velocity = velocity;
    return def;
}

static inline Physim3BodyDef fixed_at(PhysimVec3 position) {
    Physim3BodyDef def = moving_from(position, (PhysimVec3){0});
    def.type = PHYSIM_BODY_STATIC;
    return def;
}

static inline PhysimBodyId stage_add(const Stage *stage, Physim3BodyDef def,
                                     Physim3ShapeDef shape) {
    const Physim3BodyState given = def.state;
    def.state = (Physim3BodyState){
        quat_rotate(stage->turn, given.position), quat_mul(stage->turn, given.rotation),
        quat_rotate(stage->turn, given.velocity), quat_rotate(stage->turn, given.angular_velocity)};
    PhysimBodyId body;
    assert_int_equal(physim3_body_create(stage->world, &def, &body), PHYSIM_OK);
    assert_int_equal(physim3_shape_create(stage->world, body, &shape, NULL), PHYSIM_OK);
    return body;
}

static inline void stage_run(const Stage *stage, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_int_equal(physim3_world_step(stage->world, 1.0 / 60), PHYSIM_OK);
    }
}

// As if the stage were not turned.
static inline Physim3BodyState stage_state(const Stage *stage, PhysimBodyId body) {
    Physim3BodyState state;
    assert_int_equal(physim3_body_state(stage->world, body, &state), PHYSIM_OK);
    return (Physim3BodyState){quat_unrotate(stage->turn, state.position),
                              quat_mul(quat_inverse(stage->turn), state.rotation),
                              quat_unrotate(stage->turn, state.velocity),
                              quat_unrotate(stage->turn, state.angular_velocity)};
}

static inline Physim3ShapeDef ball_of(double radius) {
    Physim3ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_SPHERE);
    def.radius = radius;
    return def;
}

static inline Physim3ShapeDef box_of(double x, double y, double z) {
    Physim3ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_BOX);
    def.extent = (PhysimVec3){x, y, z};
    return def;
}

// Level, facing up, and of two triangles.
static inline Physim3ShapeDef sheet(void) {
    static const PhysimVec3 vertices[] = {{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    Physim3ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_MESH);
    def.vertices = vertices;
    def.vertex_count = 4;
    def.triangles = triangles;
    def.triangle_count = 2;
    return def;
}
