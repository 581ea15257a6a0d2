#include "tool/scenario/wide.h"

// The members of a 2D definition: those that are the SAME in 3D, VECTORs, and those that have MOVED
// to another place in the wide form.
// clang-format off
#define BODY_MEMBERS(SAME, VECTOR, MOVED) \
    SAME(type) SAME(linear_damping) SAME(angular_damping) SAME(gravity_scale) SAME(bullet) \
    SAME(welding) SAME(awake) SAME(can_sleep) SAME(enabled) SAME(has_mass) SAME(has_inertia) \
    SAME(has_center) SAME(mass.mass) \
    VECTOR(state.position) VECTOR(state.velocity) VECTOR(mass.center) \
    MOVED(state.angle, angle) MOVED(state.angular_velocity, def.state.angular_velocity.z) \
    MOVED(mass.inertia, def.mass.inertia.z.z)

#define SHAPE_MEMBERS(SAME, VECTOR, MOVED) \
    SAME(radius) SAME(heights) SAME(triangles) SAME(vertex_count) SAME(triangle_count) \
    SAME(one_sided) SAME(sensor) SAME(density) SAME(friction) SAME(restitution) SAME(filter) \
    SAME(rolling_resistance) \
    VECTOR(center) VECTOR(extent) VECTOR(a) VECTOR(b) VECTOR(one_way) \
    MOVED(angle, angle) MOVED(loop, loop) MOVED(vertices, points) MOVED(spacing, def.spacing_x) \
    MOVED(height_count, def.columns) MOVED(surface_speed, def.surface_speed.x)

#define SOFT_MEMBERS(SAME, VECTOR, MOVED) \
    SAME(vertex_count) SAME(pinned_count) SAME(mass) SAME(spacing) SAME(radius) SAME(hz) \
    SAME(damping) SAME(pressure_hz) SAME(friction) SAME(restitution) SAME(filter) \
    SAME(self_collide) VECTOR(position) VECTOR(velocity) \
    MOVED(angle, angle) MOVED(vertices, points) MOVED(pinned, pins)

#define JOINT_MEMBERS(SAME, VECTOR, MOVED) \
    SAME(reference_angle) SAME(length) SAME(collide) SAME(has_limits) SAME(has_spring) \
    SAME(has_motor) SAME(lower) SAME(upper) SAME(spring_hz) SAME(spring_damping) \
    SAME(spring_target) SAME(motor_speed) SAME(motor_max) SAME(max_force) SAME(max_torque) \
    SAME(correction) SAME(ratio) SAME(break_force) SAME(break_torque) SAME(slack) \
    VECTOR(anchor_a) VECTOR(anchor_b) VECTOR(axis) VECTOR(linear_offset) VECTOR(ground_a) \
    VECTOR(ground_b) MOVED(angular_offset, angular_offset)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are the names of members.
#define WIDEN_SAME(member) wide.def.member = flat->member;
#define WIDEN_VECTOR(member) wide.def.member = vec2_in_space(flat->member);
#define WIDEN_MOVED(member, place) wide.place = flat->member;
#define FLATTEN_SAME(member) flat->member = wide.def.member;
#define FLATTEN_VECTOR(member) flat->member = vec3_in_plane(wide.def.member);
#define FLATTEN_MOVED(member, place) flat->member = wide.place;
// NOLINTEND(bugprone-macro-parentheses)

WideBody wide_body_default(void) {
    return (WideBody){.def = physim3_body_def()};
}

WideShape wide_shape_default(int type) {
    return (WideShape){.def = physim3_shape_def(PHYSIM3_SHAPE_SPHERE), .type = type};
}

WideSoft wide_soft_default(PhysimSoftType type) {
    return (WideSoft){.def = physim3_soft_def(type)};
}

WideJoint wide_joint_default(uint32_t dimensions, PhysimJointType type) {
    WideJoint wide = {.def = physim3_joint_def(type)};
    if (dimensions == 2) {
        wide.def.axis = vec2_in_space(physim_joint_def(type).axis);
    }
    return wide;
}

WideBody body_widen(const Scenario *scenario, const ScenarioBody *body) {
    if (scenario->dimensions == 3) {
        return (WideBody){.def = body->def3};
    }
    const PhysimBodyDef *flat = &body->def;
    WideBody wide = wide_body_default();
    BODY_MEMBERS(WIDEN_SAME, WIDEN_VECTOR, WIDEN_MOVED)
    wide.def.fixed_rotation = flat->fixed_rotation ? PHYSIM_ALL_AXES : 0;
    return wide;
}

WideShape shape_widen(const Scenario *scenario, const ScenarioShape *shape) {
    if (scenario->dimensions == 3) {
        return (WideShape){.def = shape->def3, .type = (int)shape->def3.type};
    }
    const PhysimShapeDef *flat = &shape->def;
    WideShape wide = wide_shape_default((int)flat->type);
    SHAPE_MEMBERS(WIDEN_SAME, WIDEN_VECTOR, WIDEN_MOVED)
    wide.def.rows = 1;
    return wide;
}

WideSoft soft_widen(const Scenario *scenario, const ScenarioSoft *soft) {
    if (scenario->dimensions == 3) {
        return (WideSoft){.def = soft->def3};
    }
    const PhysimSoftDef *flat = &soft->def;
    WideSoft wide = wide_soft_default(flat->type);
    SOFT_MEMBERS(WIDEN_SAME, WIDEN_VECTOR, WIDEN_MOVED)
    return wide;
}

WideJoint joint_widen(const Scenario *scenario, const ScenarioJoint *joint) {
    if (scenario->dimensions == 3) {
        return (WideJoint){.def = joint->def3};
    }
    const PhysimJointDef *flat = &joint->def;
    WideJoint wide = wide_joint_default(2, flat->type);
    JOINT_MEMBERS(WIDEN_SAME, WIDEN_VECTOR, WIDEN_MOVED)
    return wide;
}

void body_define(const Scenario *scenario, ScenarioBody *body, WideBody wide) {
    if (scenario->dimensions == 3) {
        body->def3 = wide.def;
        return;
    }
    PhysimBodyDef *flat = &body->def;
    *flat = physim_body_def();
    BODY_MEMBERS(FLATTEN_SAME, FLATTEN_VECTOR, FLATTEN_MOVED)
    flat->fixed_rotation = wide.def.fixed_rotation != 0;
}

void shape_define(const Scenario *scenario, ScenarioShape *shape, WideShape wide) {
    if (scenario->dimensions == 3) {
        shape->def3 = wide.def;
        shape->def3.type = (Physim3ShapeType)wide.type;
        return;
    }
    PhysimShapeDef *flat = &shape->def;
    *flat = physim_shape_def((PhysimShapeType)wide.type);
    SHAPE_MEMBERS(FLATTEN_SAME, FLATTEN_VECTOR, FLATTEN_MOVED)
}

void soft_define(const Scenario *scenario, ScenarioSoft *soft, WideSoft wide) {
    if (scenario->dimensions == 3) {
        soft->def3 = wide.def;
        return;
    }
    PhysimSoftDef *flat = &soft->def;
    *flat = physim_soft_def(wide.def.type);
    SOFT_MEMBERS(FLATTEN_SAME, FLATTEN_VECTOR, FLATTEN_MOVED)
}

void joint_define(const Scenario *scenario, ScenarioJoint *joint, WideJoint wide) {
    if (scenario->dimensions == 3) {
        joint->def3 = wide.def;
        return;
    }
    PhysimJointDef *flat = &joint->def;
    *flat = physim_joint_def(wide.def.type);
    JOINT_MEMBERS(FLATTEN_SAME, FLATTEN_VECTOR, FLATTEN_MOVED)
}
