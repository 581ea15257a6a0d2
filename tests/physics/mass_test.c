// Mass, and the momentum that it carries, against known answers.
#include "support/oracle.h"
#include "support/stage.h"

static PhysimMass mass_of(const PhysimWorld *world, PhysimBodyId body) {
    PhysimMass mass;
    assert_ok(physim_body_mass(world, body, &mass));
    return mass;
}

#define assert_mass(world, body, kilograms, moment, at_x, at_y)                                    \
    (assert_near(mass_of(world, body).mass, kilograms, 1e-9),                                      \
     assert_near(mass_of(world, body).inertia, moment, 1e-9),                                      \
     assert_near(dvec_distance(mass_of(world, body).center, (DVec){at_x, at_y}), 0, 1e-9))

static PhysimBodyId body_of(PhysimWorld *world, PhysimShapeDef shape) {
    return stage_body(world, PHYSIM_BODY_DYNAMIC, 5, 5, shape);
}

// Under `toi`, whose skin must add nothing.
TEST(round_shapes_have_their_exact_mass) {
    const double pi = TRIG_PI;
    PhysimWorld *world = stage_world(PHYSIM_PRESET_TOI, 0);
    PhysimShapeDef shape = stage_circle(2);
    shape.density = 3;
    shape.center = (DVec){1000, -7};
    PhysimBodyId body = body_of(world, shape);
    assert_mass(world, body, 12 * pi, 24 * pi, 1000, -7);

    // A 4 by 2 box, and two half discs whose centroids lie 4/3π beyond its ends.
    shape = physim_shape_def(PHYSIM_SHAPE_CAPSULE);
    shape.b = (DVec){0, 4};
    shape.radius = 1;
    body = body_of(world, shape);
    assert_mass(world, body, 8 + pi, 40.0 / 3 + pi * (0.5 + 4 + 16 / (3 * pi)), 0, 2);

    // Two crossed 4 by 2 boxes less the square that they share, and four quarter discs.
    shape = stage_box(2, 2);
    shape.radius = 1;
    shape.angle = 0.7;
    body = body_of(world, shape);
    assert_mass(world, body, 12 + pi, 80.0 / 3 - 8.0 / 3 + pi * (0.5 + 2 + 16 / (3 * pi)), 0, 0);
    physim_world_destroy(world);
}

// An L of three unit squares: each has 1/6 about its own centre, and they lie 4/3 about the
// whole's.
TEST(a_compound_a_concave_polygon_and_a_mesh_agree) {
    const DVec outline[] = {{0, 0}, {0, 2}, {1, 2}, {1, 1}, {2, 1}, {2, 0}};
    const uint32_t triangles[] = {0, 1, 2, 0, 3, 2, 0, 3, 4, 0, 4, 5};
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    PhysimShapeDef shape = stage_box(2, 1);
    shape.center = (DVec){1, 0.5};
    PhysimBodyId bodies[3] = {body_of(world, shape)};
    shape = stage_box(1, 1);
    shape.center = (DVec){0.5, 1.5};
    shape.sensor = true;
    assert_ok(physim_shape_create(world, bodies[0], &shape, NULL));
    shape = physim_shape_def(PHYSIM_SHAPE_POLYGON);
    shape.vertices = outline;
    shape.vertex_count = COUNT_OF(outline);
    bodies[1] = body_of(world, shape);
    shape.type = PHYSIM_SHAPE_MESH;
    shape.triangles = triangles;
    shape.triangle_count = COUNT_OF(triangles) / 3;
    bodies[2] = body_of(world, shape);
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        assert_mass(world, bodies[i], 3, 0.5 + 4.0 / 3, 5.0 / 6, 5.0 / 6);
    }
    shape.type = PHYSIM_SHAPE_CHAIN;
    const PhysimBodyId wire = body_of(world, shape);
    assert_mass(world, wire, 1, 0, 0, 0);
    const PhysimBodyId lift = stage_body(world, PHYSIM_BODY_KINEMATIC, 0, 0, stage_box(1, 1));
    assert_mass(world, lift, 0, 0, 0, 0);
    physim_world_destroy(world);
}

TEST(inertia_scales_with_a_given_mass) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    PhysimBodyDef def = physim_body_def();
    def.has_mass = true;
    def.mass.mass = 24;
    PhysimBodyId body;
    const PhysimShapeDef shape = stage_box(1, 3);
    assert_ok(physim_body_create(world, &def, &body));
    assert_ok(physim_shape_create(world, body, &shape, NULL));
    assert_mass(world, body, 24, 20, 0, 0);
    physim_world_destroy(world);
}

TEST(a_new_shape_leaves_every_point_moving_as_it_was) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimBodyId body = body_of(world, stage_box(1, 1));
    assert_ok(physim_body_teleport(world, body, (DVec){3, 4}, TRIG_PI / 2));
    assert_ok(physim_body_set_velocity(world, body, (DVec){1, 0}, 2));
    PhysimShapeDef shape = stage_box(1, 1);
    shape.center.x = 3;
    PhysimShapeId added;
    assert_ok(physim_shape_create(world, body, &shape, &added));
    assert_mass(world, body, 2, 1.0 / 3 + 4.5, 1.5, 0);
    assert_near(stage_state(world, body).velocity.x, 1 - 2 * 1.5, 1e-6);
    assert_near(stage_state(world, body).position.y, 4, 0);
    assert_ok(physim_shape_destroy(world, added));
    assert_mass(world, body, 1, 1.0 / 6, 0, 0);
    assert_near(stage_state(world, body).velocity.x, 1, 1e-6);
    physim_world_destroy(world);
}

enum {
    CROWD = 12,
};

typedef struct Totals {
    DVec momentum;
    double angular_momentum, energy;
} Totals;

static Totals totals_of(const PhysimWorld *world, const PhysimBodyId bodies[CROWD]) {
    Totals sum = {0};
    for (int i = 0; i < CROWD; i++) {
        const PhysimBodyState state = stage_state(world, bodies[i]);
        const PhysimMass mass = mass_of(world, bodies[i]);
        const DVec momentum = dvec_scale(mass.mass, state.velocity);
        const double spin = mass.inertia * state.angular_velocity;
        sum.momentum = dvec_add(sum.momentum, momentum);
        sum.angular_momentum += spin + dvec_cross(state.position, momentum);
        sum.energy += (dvec_dot(momentum, state.velocity) + spin * state.angular_velocity) / 2;
    }
    return sum;
}

// A ring of bodies, two of them jointed, falls inward with a swirl.
TEST(a_pile_up_keeps_momentum_and_loses_energy) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 0);
        PhysimBodyId bodies[CROWD];
        for (int i = 0; i < CROWD; i++) {
            const CosSin q = trig_cos_sin(2 * TRIG_PI * i / CROWD);
            PhysimShapeDef shape = i % 2 ? stage_circle(0.5) : stage_box(1, 0.6);
            shape.density = 1 + i % 5;
            shape.restitution = i % 3 ? 0 : 0.5;
            bodies[i] = stage_body(world, PHYSIM_BODY_DYNAMIC, 3 * q.c, 3 * q.s, shape);
            stage_throw(world, bodies[i], 1 - 3 * q.c - q.s, q.c - 3 * q.s);
        }
        PhysimJointDef rod = physim_joint_def(PHYSIM_JOINT_DISTANCE);
        rod.a = bodies[0];
        rod.b = bodies[2];
        rod.length = 3;
        assert_ok(physim_joint_create(world, &rod, NULL));
        const Totals before = totals_of(world, bodies);
        stage_steps(world, 120);
        const Totals after = totals_of(world, bodies);
        assert_near(dvec_distance(after.momentum, before.momentum), 0, 1e-3);
        assert_near(after.angular_momentum / before.angular_momentum, 1, 0.02);
        assert_between(after.energy / before.energy, 0.1, 0.8);
        physim_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_shapes_have_their_exact_mass),
        cmocka_unit_test(a_compound_a_concave_polygon_and_a_mesh_agree),
        cmocka_unit_test(inertia_scales_with_a_given_mass),
        cmocka_unit_test(a_new_shape_leaves_every_point_moving_as_it_was),
        cmocka_unit_test(a_pile_up_keeps_momentum_and_loses_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
