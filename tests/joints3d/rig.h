// Worlds of a few jointed bodies, made at random.
#pragma once

#include "engine/common/random.h"
#include "engine/common/vec3.h"
#include "physim/physim3d.h"
#include "support/check.h"

#define assert_done(call) assert_int_equal(call, PHYSIM_OK)

static inline PhysimVec3 any_direction(Random *random) {
    PhysimVec3 a;
    do {
        a.x = random_between(random, -1, 1);
        a.y = random_between(random, -1, 1);
        a.z = random_between(random, -1, 1);
    } while (vec3_length(a) > 1 || vec3_length(a) < 0.1);
    return vec3_unit(a);
}

static inline PhysimQuat any_rotation(Random *random) {
    const double angle = random_between(random, 0, 2 * TRIG_PI);
    return physim3_rotation(any_direction(random), angle);
}

static inline Physim3World *rig_world(PhysimPreset preset, PhysimVec3 gravity, PhysimSimd simd) {
    const PhysimMethod method = physim_method(preset);
    Physim3WorldDef def = physim3_world_def();
    def.method = &method;
    def.gravity = gravity;
    def.sleep = false;
    def.simd = simd;
    Physim3World *world = NULL;
    physim3_world_create(&def, &world);
    return world;
}

// It collides with nothing.
static inline PhysimBodyId rig_box(Physim3World *world, Physim3BodyState state, PhysimVec3 extent,
                                   double mass) {
    Physim3BodyDef def = physim3_body_def();
    def.state = state;
    Physim3ShapeDef shape = physim3_shape_def(PHYSIM3_SHAPE_BOX);
    shape.extent = extent;
    shape.density = mass / (extent.x * extent.y * extent.z);
    shape.filter.mask = 0;
    PhysimBodyId body;
    assert_done(physim3_body_create(world, &def, &body));
    assert_done(physim3_shape_create(world, body, &shape, NULL));
    return body;
}

// That of the fixed world for a zeroed id.
static inline Physim3BodyState rig_state(const Physim3World *world, PhysimBodyId body) {
    Physim3BodyState state = {.rotation = QUAT_IDENTITY};
    if (body.generation != 0) {
        assert_done(physim3_body_state(world, body, &state));
    }
    return state;
}

// With its anchor and its axis given in the world.
static inline Physim3JointDef rig_joint(const Physim3World *world, PhysimJointType type,
                                        PhysimBodyId a, PhysimBodyId b, PhysimVec3 anchor,
                                        PhysimVec3 axis) {
    const Physim3BodyState states[2] = {rig_state(world, a), rig_state(world, b)};
    Physim3JointDef def = physim3_joint_def(type);
    def.a = a;
    def.b = b;
    def.anchor_a = physim3_point_to_local(&states[0], anchor);
    def.anchor_b = physim3_point_to_local(&states[1], anchor);
    def.axis = physim3_vector_to_local(&states[0], axis);
    return def;
}

static inline PhysimJointId rig_join(Physim3World *world, const Physim3JointDef *def) {
    PhysimJointId joint;
    assert_done(physim3_joint_create(world, def, &joint));
    return joint;
}

static inline double rig_coordinate(const Physim3World *world, PhysimJointId joint) {
    double coordinate;
    assert_done(physim3_joint_coordinate(world, joint, &coordinate));
    return coordinate;
}

// From anchor a to anchor b.
static inline PhysimVec3 rig_gap(const Physim3World *world, const Physim3JointDef *def) {
    const Physim3BodyState a = rig_state(world, def->a);
    const Physim3BodyState b = rig_state(world, def->b);
    return vec3_sub(physim3_point_to_world(&b, def->anchor_b),
                    physim3_point_to_world(&a, def->anchor_a));
}

// About its centre of mass.
static inline PhysimVec3 rig_spin_momentum(const Physim3World *world, PhysimBodyId body) {
    const Physim3BodyState state = rig_state(world, body);
    Physim3Mass mass;
    assert_done(physim3_body_mass(world, body, &mass));
    return mat3_times(mat3_rotated(state.rotation, mass.inertia), state.angular_velocity);
}

static inline double rig_kinetic_energy(const Physim3World *world, PhysimBodyId body) {
    const Physim3BodyState state = rig_state(world, body);
    Physim3Mass mass;
    if (physim3_body_mass(world, body, &mass) != PHYSIM_OK) {
        return 0;
    }
    return (mass.mass * vec3_dot(state.velocity, state.velocity) +
            vec3_dot(state.angular_velocity, rig_spin_momentum(world, body))) /
           2;
}
