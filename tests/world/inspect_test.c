// Listing a world and reading it back, and the user's own numbers.
#include "engine/common/memory.h"
#include "geometry/hull.h"
#include "support/stage.h"

static PhysimJointId pin(PhysimWorld *world, PhysimBodyId a, PhysimBodyId b) {
    PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_REVOLUTE);
    def.a = a;
    def.b = b;
    PhysimJointId joint;
    assert_ok(physim_joint_create(world, &def, &joint));
    return joint;
}

TEST(lists_are_in_order_of_index_and_stop_at_the_capacity) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimShapeDef ball = stage_circle(1);
    PhysimBodyId bodies[4];
    PhysimShapeId shapes[4];
    PhysimJointId joints[4];
    for (int i = 0; i < 4; i++) {
        bodies[i] = stage_body(world, PHYSIM_BODY_DYNAMIC, i, 0, ball);
        joints[i] = pin(world, i > 0 ? bodies[0] : (PhysimBodyId){0}, bodies[i]);
    }
    assert_ok(physim_body_destroy(world, bodies[1]));
    assert_ok(physim_shape_create(world, bodies[3], &ball, &shapes[0]));
    joints[1] = pin(world, bodies[3], bodies[0]);
    PhysimJointDef gear = physim_joint_def(PHYSIM_JOINT_GEAR);
    gear.joint_a = joints[0];
    gear.joint_b = joints[2];
    assert_ok(physim_joint_create(world, &gear, NULL));
    shapes[1] = (PhysimShapeId){3, 1};
    bodies[1] = bodies[2];
    bodies[2] = bodies[3];

    assert_int_equal(physim_world_bodies(world, NULL, 0), 3);
    assert_int_equal(physim_world_shapes(world, NULL, 0), 4);
    assert_int_equal(physim_world_joints(world, NULL, 0), 5);
    assert_int_equal(physim_body_shapes(world, bodies[2], NULL, 0), 2);
    assert_int_equal(physim_body_joints(world, bodies[0], NULL, 0), 4);
    for (size_t room = 0; room <= 6; room++) {
        PhysimBodyId some_bodies[7] = {0};
        PhysimShapeId some_shapes[7] = {0};
        PhysimJointId some_joints[7] = {0};
        size_t count = physim_world_bodies(world, some_bodies, room);
        assert_int_equal(count, room < 3 ? room : 3);
        assert_memory_equal(some_bodies, bodies, count * sizeof *bodies);
        count = physim_body_shapes(world, bodies[2], some_shapes, room);
        assert_int_equal(count, room < 2 ? room : 2);
        assert_memory_equal(some_shapes, shapes, count * sizeof *shapes);
        count = physim_body_joints(world, bodies[0], some_joints, room);
        assert_int_equal(count, room < 4 ? room : 4);
        assert_memory_equal(some_joints, joints, count * sizeof *joints);
        assert_int_equal(some_bodies[room].generation + some_shapes[room].generation +
                             some_joints[room].generation,
                         0);
    }
    assert_true(physim_same_body(physim_shape_body(world, shapes[0]), bodies[2]));
    const PhysimBodyId gone = {1, 1};
    assert_int_equal(
        physim_body_shapes(world, gone, NULL, 0) + physim_body_joints(world, gone, NULL, 0), 0);
    assert_int_equal(physim_shape_body(world, (PhysimShapeId){1, 1}).generation, 0);
    physim_world_destroy(world);
}

static size_t pieces_of(PhysimShapeDef shape, PhysimPiece pieces[8]) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_TOI, 0); // whose skin is no part of a piece
    stage_body(world, PHYSIM_BODY_DYNAMIC, 30, 40, shape);
    const size_t count = physim_shape_pieces(world, (PhysimShapeId){0, 1}, pieces, 8);
    assert_int_equal(physim_shape_pieces(world, (PhysimShapeId){0, 1}, NULL, 0), count);
    physim_world_destroy(world);
    return count;
}

TEST(pieces_cover_a_polygon_and_follow_a_chain) {
    const DVec corners[] = {{0, 0}, {0, 3}, {1, 3}, {1, 1}, {4, 1}, {4, 0}};
    PhysimShapeDef shape = physim_shape_def(PHYSIM_SHAPE_POLYGON);
    shape.vertices = corners;
    shape.vertex_count = COUNT_OF(corners);
    shape.radius = 0.1;
    shape.loop = true;
    PhysimPiece pieces[8];
    double area = 0;
    DVec moment = {0, 0};
    for (size_t i = pieces_of(shape, pieces); i-- > 0;) {
        const AreaMoments part = hull_moments(pieces[i].vertices, pieces[i].count, 0);
        area += part.area;
        moment = dvec_add_scaled(moment, part.area, part.centroid);
        assert_near(pieces[i].radius, 0.1, 0);
    }
    assert_near(area, 6, 1e-12);
    assert_near(dvec_distance(moment, (DVec){9, 6}), 0, 1e-12);
    shape.type = PHYSIM_SHAPE_CHAIN;
    assert_int_equal(pieces_of(shape, pieces), 6);
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(pieces[i].count, 2);
        assert_near(dvec_distance(pieces[i].vertices[0], corners[i]), 0, 1e-12);
        assert_near(dvec_distance(pieces[i].vertices[1], corners[(i + 1) % 6]), 0, 1e-12);
    }
}

// A different shape and joint for each body, with no setting at its default.
static void add_link(PhysimWorld *world, uint32_t i) {
    static const PhysimShapeType types[] = {PHYSIM_SHAPE_CIRCLE, PHYSIM_SHAPE_BOX,
                                            PHYSIM_SHAPE_CAPSULE};
    PhysimBodyDef body = physim_body_def();
    body.state = (PhysimBodyState){{2.0 * i, 3}, 0.1, {0, 1}, 0};
    body.linear_damping = 0.25;
    body.angular_damping = 0.5;
    body.gravity_scale = 0.75;
    body.fixed_rotation = i == 3;
    body.has_mass = i % 2;
    body.mass.mass = 2;
    PhysimShapeDef shape = physim_shape_def(types[i % 3]);
    shape.center = shape.a = (DVec){0.2, 0.1};
    shape.extent = shape.b = (DVec){0.7, 0.3};
    shape.angle = 2;
    shape.radius = shape.friction = shape.restitution = 0.25;
    shape.density = 3;
    shape.filter = (PhysimFilter){.category = 2, .mask = i == 5 ? 2 : 3, .group = -1};
    PhysimJointDef joint = physim_joint_def((PhysimJointType)i);
    assert_ok(physim_body_create(world, &body, &joint.b));
    assert_ok(physim_shape_create(world, joint.b, &shape, NULL));
    joint.a = i % 2 ? (PhysimBodyId){i, 1} : (PhysimBodyId){0};
    joint.anchor_a = joint.linear_offset = (DVec){i % 2 ? 2 : 2.0 * i, i % 2 ? 0 : 3};
    joint.anchor_b.y = 0.125;
    joint.axis = (DVec){0, 1};
    joint.ground_a = joint.ground_b = (DVec){11, 9};
    joint.joint_a = (PhysimJointId){0, 1};
    joint.joint_b = (PhysimJointId){1, 1};
    joint.has_limits = i <= PHYSIM_JOINT_DISTANCE;
    joint.has_spring = i <= PHYSIM_JOINT_WELD;
    joint.has_motor = i <= PHYSIM_JOINT_WHEEL;
    joint.lower = -0.25;
    joint.upper = joint.spring_target = joint.spring_damping = joint.correction = 0.5;
    joint.reference_angle = joint.angular_offset = 0.125;
    joint.spring_hz = joint.motor_speed = joint.motor_max = joint.ratio = 2;
    joint.max_force = joint.max_torque = 3;
    assert_ok(physim_joint_create(world, &joint, NULL));
}

static PhysimWorld *copy_by_description(const PhysimWorld *world) {
    PhysimWorld *copy = stage_world(PHYSIM_PRESET_CLAMP, -physim_world_gravity(world).y);
    for (uint32_t i = 0; i < physim_world_bodies(world, NULL, 0); i++) {
        PhysimBodyDef body = physim_body_def();
        PhysimShapeDef shape = physim_shape_def(PHYSIM_SHAPE_MESH);
        PhysimBodyId id;
        assert_ok(physim_body_describe(world, (PhysimBodyId){i, 1}, &body));
        assert_ok(physim_shape_describe(world, (PhysimShapeId){i, 1}, &shape));
        assert_ok(physim_body_create(copy, &body, &id));
        assert_ok(physim_shape_create(copy, id, &shape, NULL));
    }
    for (uint32_t i = 0; i < physim_world_joints(world, NULL, 0); i++) {
        PhysimJointDef joint = physim_joint_def(PHYSIM_JOINT_WELD);
        assert_ok(physim_joint_describe(world, (PhysimJointId){i, 1}, &joint));
        assert_int_equal(joint.type, i);
        assert_ok(physim_joint_create(copy, &joint, NULL));
    }
    return copy;
}

TEST(a_world_built_from_descriptions_moves_as_the_first_does) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 9);
    stage_floor(world);
    for (uint32_t i = 0; i <= PHYSIM_JOINT_GEAR; i++) {
        add_link(world, i);
    }
    PhysimWorld *copy = copy_by_description(world);
    stage_steps(world, 90);
    stage_steps(copy, 90);
    for (PhysimBodyId body = {1, 1}; body.index <= 8; body.index++) {
        const PhysimBodyState states[2] = {stage_state(world, body), stage_state(copy, body)};
        assert_near(dvec_distance(states[0].position, states[1].position), 0, 1e-4);
        assert_near(states[0].angle, states[1].angle, 1e-4);
    }
    PhysimBodyDef unsized = {0};
    assert_int_equal(physim_body_describe(world, (PhysimBodyId){0, 1}, &unsized), PHYSIM_INVALID);
    assert_int_equal(physim_body_describe(world, (PhysimBodyId){0, 2}, &unsized),
                     PHYSIM_UNKNOWN_ID);
    physim_world_destroy(world);
    physim_world_destroy(copy);
}

static void set_users(PhysimWorld *world, PhysimBodyId body, PhysimJointId joint, uint64_t user) {
    assert_ok(physim_body_set_user(world, body, user));
    assert_ok(physim_shape_set_user(world, (PhysimShapeId){0, body.generation}, user));
    assert_ok(physim_joint_set_user(world, joint, user));
}

static void check_users(const PhysimWorld *world, PhysimBodyId body, PhysimJointId joint,
                        uint64_t user) {
    assert_int_equal(physim_body_user(world, body), user);
    assert_int_equal(physim_shape_user(world, (PhysimShapeId){0, body.generation}), user);
    assert_int_equal(physim_joint_user(world, joint), user);
}

TEST(user_values_wake_nothing_are_restored_and_are_not_inherited) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(1));
    const PhysimJointId joint = pin(world, (PhysimBodyId){0}, body);
    stage_steps(world, 60);
    set_users(world, body, joint, UINT64_MAX - 1);
    assert_false(physim_body_flag(world, body, PHYSIM_BODY_AWAKE));
    PhysimCheckpoint *checkpoint = NULL;
    uint8_t bytes[4096];
    size_t size = 0;
    assert_ok(physim_world_checkpoint(world, &checkpoint));
    assert_ok(physim_world_save(world, bytes, sizeof bytes, &size));
    set_users(world, body, joint, 7);
    assert_ok(physim_world_rewind(world, checkpoint));
    check_users(world, body, joint, UINT64_MAX - 1);
    assert_true(physim_joint_is_enabled(world, joint));

    assert_ok(physim_body_destroy(world, body));
    const PhysimBodyId heir = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(1));
    check_users(world, heir, pin(world, (PhysimBodyId){0}, heir), 0);
    check_users(world, body, joint, 0);
    assert_false(physim_joint_is_enabled(world, joint));
    assert_int_equal(physim_body_set_user(world, body, 1), PHYSIM_UNKNOWN_ID);
    assert_ok(physim_world_load(world, bytes, size));
    check_users(world, body, joint, UINT64_MAX - 1);
    physim_checkpoint_destroy(checkpoint);
    physim_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_are_in_order_of_index_and_stop_at_the_capacity),
        cmocka_unit_test(pieces_cover_a_polygon_and_follow_a_chain),
        cmocka_unit_test(a_world_built_from_descriptions_moves_as_the_first_does),
        cmocka_unit_test(user_values_wake_nothing_are_restored_and_are_not_inherited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
