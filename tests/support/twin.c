#include "twin.h"

#include "check.h"
#include "engine/common/vec3.h"
#include "tool/referee/generic/model.h"

static PhysimQuat about_z(double angle) {
    return quat_from_turn((PhysimVec3){0, 0, angle});
}

static PhysimVec3 tilted(PhysimQuat tilt, PhysimVec2 vector) {
    return quat_rotate(tilt, vec2_in_space(vector));
}

static Physim3BodyState state_of(PhysimQuat tilt, const PhysimBodyState *flat) {
    return (Physim3BodyState){tilted(tilt, flat->position), quat_mul(tilt, about_z(flat->angle)),
                              tilted(tilt, flat->velocity),
                              quat_rotate(tilt, (PhysimVec3){0, 0, flat->angular_velocity})};
}

static Physim3BodyDef body_of(PhysimQuat tilt, const PhysimBodyDef *flat, PhysimMass mass) {
    const uint32_t locks = tilt.w == 1 ? PHYSIM_AXIS_X | PHYSIM_AXIS_Y : 0;
    Physim3BodyDef def = physim3_body_def();
    def.type = flat->type;
    def.state = state_of(tilt, &flat->state);
    def.linear_damping = flat->linear_damping;
    def.angular_damping = flat->angular_damping;
    def.gravity_scale = flat->gravity_scale;
    def.fixed_rotation = mass.inertia > 0 ? locks : PHYSIM_ALL_AXES;
    def.can_sleep = flat->can_sleep;
    def.enabled = flat->enabled;
    def.has_mass = def.has_inertia = def.has_center = true;
    def.mass = (Physim3Mass){mass.mass, mat3_scale(mass.inertia, mat3_from_quat(QUAT_IDENTITY)),
                             vec2_in_space(mass.center)};
    return def;
}

static Physim3ShapeDef shape_of(const PhysimShapeDef *flat) {
    Physim3ShapeDef def = physim3_shape_def(flat->type == PHYSIM_SHAPE_BOX ? PHYSIM3_SHAPE_BOX
                                                                           : PHYSIM3_SHAPE_SPHERE);
    def.center = vec2_in_space(flat->center);
    def.extent = (PhysimVec3){flat->extent.x, flat->extent.y, dmax(flat->extent.x, flat->extent.y)};
    def.rotation = about_z(flat->angle);
    def.radius = flat->radius;
    def.sensor = flat->sensor;
    def.filter = flat->filter;
    def.friction = flat->friction;
    def.restitution = flat->restitution;
    def.rolling_resistance = flat->rolling_resistance;
    def.one_way = vec2_in_space(flat->one_way);
    def.surface_speed.x = flat->surface_speed;
    return def;
}

static Physim3JointDef joint_of(PhysimQuat tilt, const Scenario *flat, const ScenarioJoint *joint) {
    const PhysimJointDef *from = &joint->def;
    const PhysimQuat own = joint->a == SCENARIO_NONE ? tilt : QUAT_IDENTITY;
    Physim3JointDef def = physim3_joint_def(from->type);
    def.anchor_a = tilted(own, from->anchor_a);
    def.anchor_b = vec2_in_space(from->anchor_b);
    def.axle = quat_rotate(own, def.axle);
    def.axis = from->type == PHYSIM_JOINT_REVOLUTE ? def.axle : tilted(own, from->axis);
    def.reference_angle = from->reference_angle + scenario_first_state(flat, joint->a).plane.angle -
                          scenario_first_state(flat, joint->b).plane.angle;
    def.ground_a = tilted(tilt, from->ground_a);
    def.ground_b = tilted(tilt, from->ground_b);
#define SAME(member) def.member = from->member
    SAME(length), SAME(ratio), SAME(correction), SAME(collide), SAME(slack);
    SAME(has_limits), SAME(lower), SAME(upper), SAME(break_force), SAME(break_torque);
    SAME(has_spring), SAME(spring_hz), SAME(spring_damping), SAME(spring_target);
    SAME(has_motor), SAME(motor_speed), SAME(motor_max);
#undef SAME
    return def;
}

bool twin_create(const Scenario *flat, PhysimQuat tilt, Twin *twin) {
    const PhysimAllocator *heap = &default_allocator;
    *twin = (Twin){.scenario = *flat, .tilt = tilt};
    Scenario *scenario = &twin->scenario;
    scenario->dimensions = 3;
    scenario->gravity = quat_rotate(tilt, flat->gravity);
    scenario->bodies.raw = scenario->shapes.raw = scenario->joints.raw = (RawArray){0};
    Model model = {0};
    assert_true(model_build(&model, flat));
    for (uint32_t i = 0; i < flat->bodies.count; i++) {
        ScenarioBody body = flat->bodies.at[i];
        body.def3 = body_of(tilt, &flat->bodies.at[i].def, model.solids.at[i].mass);
        assert_true(ARRAY_PUSH(heap, scenario->bodies, body));
    }
    model_free(&model);
    bool plain = flat->events.count == 0;
    for (uint32_t i = 0; i < flat->shapes.count; i++) {
        ScenarioShape shape = flat->shapes.at[i];
        plain &= shape.def.type == PHYSIM_SHAPE_BOX || shape.def.type == PHYSIM_SHAPE_CIRCLE;
        shape.def3 = shape_of(&flat->shapes.at[i].def);
        assert_true(ARRAY_PUSH(heap, scenario->shapes, shape));
    }
    for (uint32_t i = 0; i < flat->joints.count; i++) {
        ScenarioJoint joint = flat->joints.at[i];
        joint.def3 = joint_of(tilt, flat, &flat->joints.at[i]);
        assert_true(ARRAY_PUSH(heap, scenario->joints, joint));
    }
    return plain;
}

void twin_destroy(Twin *twin) {
    ARRAY_FREE(&default_allocator, twin->scenario.bodies);
    ARRAY_FREE(&default_allocator, twin->scenario.shapes);
    ARRAY_FREE(&default_allocator, twin->scenario.joints);
    ARRAY_FREE(&default_allocator, twin->states);
    ARRAY_FREE(&default_allocator, twin->waypoints);
}

const Frame *twin_frame(Twin *twin, const Frame *flat) {
    assert_true(ARRAY_RESIZE(&default_allocator, twin->states, flat->body_count));
    assert_true(ARRAY_RESIZE(&default_allocator, twin->waypoints, flat->waypoint_count));
    for (uint32_t i = 0; i < flat->body_count; i++) {
        twin->states.at[i] = state_of(twin->tilt, &flat->states[i]);
    }
    for (uint32_t i = 0; i < flat->waypoint_count; i++) {
        twin->waypoints.at[i] = flat->waypoints[i];
        twin->waypoints.at[i].state3 = state_of(twin->tilt, &flat->waypoints[i].state);
    }
    twin->frame = *flat;
    twin->frame.dimensions = 3;
    twin->frame.states3 = twin->states.at;
    twin->frame.waypoints = twin->waypoints.at;
    return &twin->frame;
}
