// Soft bodies against answers that are known in closed form.
#include "soft/measures.h"

// The a of y = a·cosh(x/a), for a rope of this length between level pins.
static double catenary_scale(double length, double span) {
    double low = span / 100;
    double high = 100 * span;
    for (int i = 0; i < 60; i++) {
        const double a = (low + high) / 2;
        *(2 * a * sinh(span / (2 * a)) > length ? &low : &high) = a;
    }
    return low;
}

static void check_catenary(double half_span, double spacing, double damping, int steps) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    const DVec bend[] = {planar(-half_span, 0), planar(half_span, 0)};
    const DVec vertices[] = {bend[0], planar(0, -half_span), bend[1]};
    PhysimSoftDef def = physim_soft_def(PHYSIM_SOFT_ROPE);
    def.vertices = vertices;
    def.vertex_count = 3;
    def.pinned = bend;
    def.pinned_count = 2;
    def.spacing = spacing;
    def.damping = damping;
    const Soft rope = stage_soft(world, def);
    stage_steps(world, steps);
    const double a = catenary_scale(2 * sqrt(2) * half_span, 2 * half_span);
    const double sag = a * (cosh(half_span / a) - 1);
    for (size_t i = 0; i < rope.count; i++) {
        const DVec place = place_of(world, rope.particles[i]);
        assert_near(place.y, a * (cosh(place.x / a) - 1) - sag, 0.01 * sag);
    }
    physim_world_destroy(world);
}

TEST(a_rope_hangs_as_a_catenary) {
    check_catenary(2, 0.25, 0, 400);
    check_catenary(20, 0.5, 0.5, 500);
}

// A mass m on a spring of ω sinks by g/ω², and swings through twice that.
TEST(a_link_is_the_spring_that_it_is_given) {
    for (int hz = 1; hz <= 16; hz *= 4) {
        PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 10);
        const DVec ends[] = {planar(0, 0), planar(0, -1)};
        PhysimSoftDef def = physim_soft_def(PHYSIM_SOFT_ROPE);
        def.vertices = def.pinned = ends;
        def.vertex_count = 2;
        def.pinned_count = 1;
        def.spacing = 1;
        def.hz = hz;
        const Soft rope = stage_soft(world, def);
        for (int step = 0; step < 30; step++) {
            assert_ok(physim_world_step(world, 1.0 / (60 * hz)));
        }
        const double sag = 10 / pow(2 * TRIG_PI * hz, 2);
        assert_near(place_of(world, rope.particles[1]).y, -1 - 2 * sag, 0.01 * sag);
        physim_world_destroy(world);
    }
}

TEST(a_balloon_keeps_its_volume_under_a_load) {
    for (int load = 1; load <= 100; load *= 10) {
        PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
        stage_floor(world);
        const Soft balloon = stage_soft(world, soft_def_at(PHYSIM_SOFT_BALLOON, 0, 0.52));
        const PhysimBodyId slab = stage_weight(world, planar(0, 1.14), load, stage_box(3, 0.2));
        for (int step = 0; step < 40; step++) {
            stage_steps(world, 1);
            assert_near(volume_of(world, &balloon), 1, 0.01);
        }
        assert_between(place_of(world, slab).y, 0.5, 1.15);
        physim_world_destroy(world);
    }
}

TEST(a_jelly_and_the_ball_that_hits_it_keep_their_momentum) {
    const PhysimPreset presets[] = {PHYSIM_PRESET_CLAMP, PHYSIM_PRESET_TOI, PHYSIM_PRESET_GUARDED};
    for (size_t i = 0; i < 2 * COUNT_OF(presets); i++) {
        const double speed = i % 2 ? 200 : 5;
        PhysimWorld *world = stage_world(presets[i / 2], 0);
        PhysimSoftDef def = soft_def_at(PHYSIM_SOFT_JELLY, 0, 0);
        def.friction = 0;
        const Soft jelly = stage_soft(world, def);
        stage_throw(world, stage_weight(world, planar(-0.8, 0.3), 0.2, stage_circle(0.1)), speed,
                    0);
        const Totals first = totals_of(world, 0);
        stage_steps(world, 12);
        const Totals last = totals_of(world, 0);
        assert_between(soft_momentum(world, &jelly).x, 0.1 * speed, 0.4 * speed);
        assert_near(dvec_distance(last.momentum, first.momentum), 0, 1e-4 * first.momentum.x);
        assert_near(dspin_size(dspin_sub(last.angular_momentum, first.angular_momentum)), 0,
                    0.01 * dspin_size(first.angular_momentum));
        assert_between(last.energy, 0, first.energy);
        physim_world_destroy(world);
    }
}

TEST(a_spinning_jelly_keeps_its_spin) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const Soft jelly = stage_soft(world, soft_def_at(PHYSIM_SOFT_JELLY, 0, 0));
    for (size_t i = 0; i < jelly.count; i++) {
        const DVec place = place_of(world, jelly.particles[i]);
        stage_throw(world, jelly.particles[i], 3 - 10 * place.y, 10 * place.x);
    }
    const Totals first = totals_of(world, 0);
    stage_steps(world, 120);
    const Totals last = totals_of(world, 0);
    assert_near(dspin_size(last.angular_momentum) / dspin_size(first.angular_momentum), 1, 1e-3);
    assert_between(last.energy / first.energy, 0.998, 1.0001);
    physim_world_destroy(world);
}

// It slides at g·(sin θ − μ·cos θ), or not at all.
TEST(a_jelly_holds_or_slides_as_coulomb_says) {
    for (int holds = 0; holds < 2; holds++) {
        PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
        PhysimSoftDef def = soft_def_at(PHYSIM_SOFT_JELLY, 0, 0.52);
        const double friction = holds ? 0.44 : 0.3;
        def.friction = friction * friction / stage_box(1, 1).friction;
        stage_floor(world);
        const Soft jelly = stage_soft(world, def);
        assert_ok(physim_world_set_gravity(world, planar(4, -10)));
        stage_steps(world, 60);
        assert_near(bounds_of(world, &jelly).lower.x + 0.5, holds ? 0 : 0.5, 0.01);
        physim_world_destroy(world);
    }
}

static void check_no_gain(PhysimWorld *world, int steps) {
    const double first = totals_of(world, 10).energy;
    for (int step = 0; step < steps; step++) {
        stage_steps(world, 1);
        assert_between(totals_of(world, 10).energy, -INFINITY, first + 1e-3 * fabs(first));
    }
    physim_world_destroy(world);
}

TEST(nothing_that_is_dropped_gains_energy) {
    for (PhysimSoftType type = 0; type <= LAST_SOFT_TYPE; type++) {
        for (int hz = 0; hz <= 20; hz += 20) {
            PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
            PhysimSoftDef def = soft_def_at(type, 0, 0.9);
            def.hz = hz;
            def.restitution = 1;
            def.velocity = planar(2, -8);
            stage_floor(world);
            stage_body(world, PHYSIM_BODY_STATIC, 0.3, 0, stage_circle(0.2));
            stage_soft(world, def);
            check_no_gain(world, 30);
        }
    }
}

TEST(a_heavy_weight_on_a_rope_does_not_creep) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    const DVec ends[] = {planar(0, 0), planar(0, -2)};
    PhysimSoftDef def = physim_soft_def(PHYSIM_SOFT_ROPE);
    def.vertices = def.pinned = ends;
    def.vertex_count = 2;
    def.pinned_count = 1;
    const Soft rope = stage_soft(world, def);
    PhysimJointDef joint =
        physim_joint_def((PhysimJointType)(DIMENSIONS == 2 ? 0 : JOINT_TYPES - 1));
    joint.a = rope.particles[rope.count - 1];
    joint.b = stage_weight(world, ends[1], 100, stage_circle(0.1));
    assert_ok(physim_joint_create(world, &joint, NULL));
    for (int step = 0; step < 120; step++) {
        stage_steps(world, 1);
        assert_between(place_of(world, joint.b).y, -2.04, -1.9999);
    }
    physim_world_destroy(world);
}

TEST(a_jelly_that_is_turned_inside_out_springs_back_gently) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
    const Soft jelly = stage_soft(world, soft_def_at(PHYSIM_SOFT_JELLY, 0, 0));
    const PhysimBodyState corner = stage_state(world, jelly.particles[0]);
    assert_ok(physim_body_teleport(world, jelly.particles[0], dvec_scale(-0.3, corner.position),
                                   ATTITUDE_OF(corner)));
    assert_between(volume_of(world, &jelly), 0, 0.95);
    for (int step = 0; step < 90; step++) {
        stage_steps(world, 1);
        assert_between(totals_of(world, 0).energy, 0, 1);
    }
    assert_near(volume_of(world, &jelly), 1, 0.01);
    physim_world_destroy(world);
}

TEST(a_ball_sleeps_on_a_jelly_and_wakes_with_it) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    stage_floor(world);
    const Soft jelly = stage_soft(world, soft_def_at(PHYSIM_SOFT_JELLY, 0, 0.52));
    const PhysimBodyId ball = stage_weight(world, planar(0.1, 1.25), 1, stage_circle(0.2));
    stage_steps(world, 60);
    assert_int_equal(physim_world_count(world, PHYSIM_COUNT_AWAKE), 0);
    assert_near(place_of(world, ball).y, 1.24, 0.002);
    stage_throw(world, stage_weight(world, planar(-3, 0.6), 0.1, stage_circle(0.05)), 200, 0);
    stage_steps(world, 1);
    assert_true(physim_body_flag(world, ball, PHYSIM_BODY_AWAKE));
    assert_between(soft_momentum(world, &jelly).x, 5, 40);
    physim_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rope_hangs_as_a_catenary),
        cmocka_unit_test(a_link_is_the_spring_that_it_is_given),
        cmocka_unit_test(a_balloon_keeps_its_volume_under_a_load),
        cmocka_unit_test(a_jelly_and_the_ball_that_hits_it_keep_their_momentum),
        cmocka_unit_test(a_spinning_jelly_keeps_its_spin),
        cmocka_unit_test(a_jelly_holds_or_slides_as_coulomb_says),
        cmocka_unit_test(nothing_that_is_dropped_gains_energy),
        cmocka_unit_test(a_heavy_weight_on_a_rope_does_not_creep),
        cmocka_unit_test(a_jelly_that_is_turned_inside_out_springs_back_gently),
        cmocka_unit_test(a_ball_sleeps_on_a_jelly_and_wakes_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
