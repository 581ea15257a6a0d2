// Explosions, against integrals over the outline.
#include "engine/common/memory.h"
#include "math/dvec.h"
#include "support/stage.h"

// What a blast of 1 N·s/m at the origin gives a body that stands at (x, y).
typedef struct Gain {
    DVec linear;
    double angular;
} Gain;

static Gain blast_on(const PhysimShapeDef *shapes, size_t count, double x, double y,
                     double radius) {
    const DVec far = {3e4, -2e4};
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, far.x + x, far.y + y, *shapes);
    for (size_t i = 1; i < count; i++) {
        assert_ok(physim_shape_create(world, body, &shapes[i], NULL));
    }
    assert_ok(physim_world_explode(world, far, radius, 1, UINT32_MAX));
    PhysimMass mass;
    assert_ok(physim_body_mass(world, body, &mass));
    const PhysimBodyState state = stage_state(world, body);
    physim_world_destroy(world);
    return (Gain){dvec_scale(mass.mass, state.velocity), mass.inertia * state.angular_velocity};
}

static Gain blast(PhysimShapeDef shape, double x, double y, double radius) {
    return blast_on(&shape, 1, x, y, radius);
}

// ∫ (1 − √(d² + t²) / radius) dt, from 0 to `half`.
static double on_half_face(double d, double half, double radius) {
    return half - (half * hypot(d, half) + (d > 0 ? d * d * asinh(half / d) : 0)) / (2 * radius);
}

TEST(a_face_takes_the_integral_at_any_size_and_distance) {
    const double distances[] = {0, 0.01, 0.5, 2, 4.5};
    for (int power = -1; power <= 2; power++) {
        const double size = pow(10, power);
        for (size_t i = 0; i < COUNT_OF(distances); i++) {
            const double d = distances[i];
            const Gain gain = blast(stage_box(size, size), -(d + 0.5) * size, 0, 5 * size);
            assert_near(gain.linear.x / size, -2 * on_half_face(d, 0.5, 5), 1e-4);
            assert_near(gain.linear.y / size, 0, 1e-9);
            assert_near(gain.angular / (size * size), 0, 1e-9);
        }
    }
}

TEST(a_round_shape_shows_its_width) {
    const Gain ball = blast(stage_circle(0.5), 3, 4, 1e9);
    assert_near(ball.linear.x, 0.6, 1e-6);
    assert_near(ball.linear.y, 0.8, 1e-6);
    assert_near(ball.angular, 0, 1e-9);
    PhysimShapeDef rounded = stage_box(1, 2);
    rounded.radius = 0.25;
    assert_near(blast(rounded, 3, 0, 1e9).linear.x, 2.5, 1e-6);
    // From afar its near side is on average πr/4 before its centre.
    assert_near(blast(stage_circle(0.5), 500, 0, 1000).linear.x, 0.5 + TRIG_PI / 8000, 1e-6);
}

TEST(it_fades_to_nothing_at_the_radius) {
    assert_between(blast(stage_box(1, 1), 5.499, 0, 5).linear.x, 1e-6, 1e-4);
    assert_near(blast(stage_box(1, 1), 5.501, 0, 5).linear.x, 0, 0);
}

TEST(a_blast_under_the_end_of_a_plank_turns_it) {
    const Gain gain = blast(stage_box(100, 0.2), -47, 0.1, 2);
    assert_near(gain.linear.x, 0, 1e-9);
    assert_near(gain.linear.y, 2, 1e-6);
    assert_near(gain.angular, 2 * 47, 1e-4);
}

TEST(from_inside_it_fades_towards_the_middle) {
    const PhysimShapeDef shapes[] = {stage_box(1, 1), stage_circle(0.5)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_near(blast(shapes[i], 0.5001, 0, 1e9).linear.x, 1, 1e-6);
        assert_near(blast(shapes[i], 0.4999, 0, 1e9).linear.x, 1, 1e-3);
        assert_near(blast(shapes[i], 0.25, 0, 1e9).linear.x, 0.5, 1e-6);
        assert_near(dvec_length(blast(shapes[i], 0, 0, 1e9).linear), 0, 1e-9);
    }
}

TEST(only_the_outline_of_a_body_counts) {
    PhysimShapeDef parts[] = {stage_box(1, 1), stage_box(1, 1), stage_box(1, 1), stage_circle(0.2)};
    parts[2].center.x = 1; // behind two that coincide, with a circle inside them
    assert_near(blast_on(parts, COUNT_OF(parts), 3, 0, 9).linear.x, 2 * on_half_face(2.5, 0.5, 9),
                1e-4);

    const DVec cup[] = {{0, -2}, {3, -2}, {3, 2}, {0, 2}, {0, 1}, {2, 1}, {2, -1}, {0, -1}};
    PhysimShapeDef concave = physim_shape_def(PHYSIM_SHAPE_POLYGON);
    concave.vertices = cup;
    concave.vertex_count = COUNT_OF(cup);
    assert_near(blast(concave, 1000, 0, 1e9).linear.x, 4, 0.05);
    assert_near(blast(concave, -1000, 0, 1e9).linear.x, -4, 0.05);
    const Gain within = blast(concave, -1, 0, 1e9);
    assert_between(within.linear.x, 1.5, 2.5);
    assert_near(within.linear.y, 0, 0.25);
}

TEST(it_wakes_what_it_reaches_and_passes_over_the_rest) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    PhysimShapeDef masked = stage_box(1, 1);
    masked.filter.category = 2;
    PhysimShapeDef sensor = stage_box(1, 1);
    sensor.sensor = true;
    const PhysimBodyId spared[] = {stage_body(world, PHYSIM_BODY_KINEMATIC, 2, 0, stage_box(1, 1)),
                                   stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 2, masked),
                                   stage_body(world, PHYSIM_BODY_DYNAMIC, 0, -2, sensor),
                                   stage_body(world, PHYSIM_BODY_DYNAMIC, 5, 5, stage_box(1, 1))};
    const PhysimBodyId pulled = stage_body(world, PHYSIM_BODY_DYNAMIC, 4, 0, stage_box(1, 1));
    stage_steps(world, 90);
    assert_false(physim_body_flag(world, pulled, PHYSIM_BODY_AWAKE));
    assert_int_equal(physim_world_explode(world, (DVec){0, 0}, 0, 1, 1), PHYSIM_INVALID);
    assert_int_equal(physim_world_explode(world, (DVec){0, 0}, 1, NAN, 1), PHYSIM_INVALID);
    assert_ok(physim_world_explode(world, (DVec){0, 0}, 5, -3, 1));
    assert_true(physim_body_flag(world, pulled, PHYSIM_BODY_AWAKE));
    assert_near(stage_state(world, pulled).velocity.x, -6 * on_half_face(3.5, 0.5, 5), 1e-4);
    for (size_t i = 0; i < COUNT_OF(spared); i++) {
        assert_false(physim_body_flag(world, spared[i], PHYSIM_BODY_AWAKE));
    }
    physim_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_takes_the_integral_at_any_size_and_distance),
        cmocka_unit_test(a_round_shape_shows_its_width),
        cmocka_unit_test(it_fades_to_nothing_at_the_radius),
        cmocka_unit_test(a_blast_under_the_end_of_a_plank_turns_it),
        cmocka_unit_test(from_inside_it_fades_towards_the_middle),
        cmocka_unit_test(only_the_outline_of_a_body_counts),
        cmocka_unit_test(it_wakes_what_it_reaches_and_passes_over_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
