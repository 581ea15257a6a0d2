// What each method lets through a surface.
#include "soft/measures.h"

static const PhysimPreset sweeping[] = {PHYSIM_PRESET_SPECULATIVE, PHYSIM_PRESET_TOI,
                                        PHYSIM_PRESET_CLAMP, PHYSIM_PRESET_GUARDED};

// Between particles that are half a metre apart.
static DVec between_particles(double y) {
    return with_depth(planar(0.25, y), 0.125);
}

// The top of the soft body is at y = 0. Returns how low the pellet gets.
static double shoot(const PhysimMethod *method, PhysimSoftDef def, PhysimShapeDef shape,
                    double speed, double mass) {
    PhysimWorld *world = stage_world_with(method, 0);
    stage_soft(world, def);
    const PhysimBodyId pellet = stage_weight(world, between_particles(speed / 150), mass, shape);
    stage_throw(world, pellet, 0, -speed);
    double lowest = INFINITY;
    for (int step = 0; step < 3; step++) {
        stage_steps(world, 1);
        lowest = dmin(lowest, place_of(world, pellet).y);
    }
    physim_world_destroy(world);
    return lowest;
}

TEST(a_pellet_is_stopped_only_by_methods_that_sweep) {
    const PhysimSoftType types[] = {SHEET, PHYSIM_SOFT_BALLOON, PHYSIM_SOFT_JELLY};
    for (size_t i = 0; i < COUNT_OF(types) * COUNT_OF(sweeping); i++) {
        const PhysimSoftDef def = pinned_def(types[i % COUNT_OF(types)]);
        PhysimMethod method = physim_method(sweeping[i / COUNT_OF(types)]);
        const PhysimShapeDef shape = i % 2 ? stage_box(0.02, 0.02) : stage_circle(0.01);
        assert_between(shoot(&method, def, shape, 300, 0.005), -0.5, 2);
        if (method.ccd == PHYSIM_CCD_CLAMP || method.ccd == PHYSIM_CCD_TOI) {
            method.ccd_substeps = 0;
        } else {
            method.ccd = PHYSIM_CCD_NONE;
        }
        assert_near(shoot(&method, def, shape, 300, 0.005), -13, 1e-3);
    }
}

TEST(neither_speed_nor_mass_nor_thinness_gets_one_through) {
    const PhysimMethod method = physim_method(PHYSIM_PRESET_GUARDED);
    PhysimSoftDef def = pinned_def(SHEET);
    assert_between(shoot(&method, def, stage_circle(0.01), 30000, 0.005), -2, INFINITY);
    assert_between(shoot(&method, def, stage_circle(0.01), 300, 5), -2, INFINITY);
    def.radius = 0;
    assert_between(shoot(&method, def, stage_circle(0.001), 300, 0.005), -0.5, INFINITY);
}

TEST(a_pellet_that_just_misses_is_not_touched) {
    for (size_t i = 0; i < 2 * COUNT_OF(sweeping); i++) {
        const bool misses = i % 2;
        PhysimWorld *world = stage_world(sweeping[i / 2], 0);
        const Soft sheet = stage_soft(world, soft_def_at(SHEET, 0, 0));
        const DVec start = planar(1.03 + (misses ? 0.003 : -0.003), 2);
        stage_throw(world, stage_weight(world, start, 0.01, stage_circle(0.01)), 0, -300);
        stage_steps(world, 1);
        assert_true(misses == (soft_momentum(world, &sheet).y > -1e-4));
        physim_world_destroy(world);
    }
}

TEST(a_wall_shields_what_is_behind_it) {
    for (size_t i = 0; i < COUNT_OF(sweeping); i++) {
        PhysimWorld *world = stage_world(sweeping[i], 0);
        const Soft sheet = stage_soft(world, soft_def_at(SHEET, 0, 0));
        stage_body(world, PHYSIM_BODY_STATIC, 0, 1, stage_box(2, 0.05));
        stage_throw(world, stage_weight(world, between_particles(2), 1, stage_circle(0.05)), 0,
                    -300);
        stage_steps(world, 2);
        assert_near(soft_momentum(world, &sheet).y, 0, 1e-4);
        physim_world_destroy(world);
    }
}

// The solver cannot foresee that: the pellet starts away from the surface.
TEST(a_ricochet_is_stopped_within_its_step) {
    for (size_t i = 1; i < COUNT_OF(sweeping); i++) {
        PhysimMethod method = physim_method(sweeping[i]);
        method.ccd_substeps = 4;
        PhysimWorld *world = stage_world_with(&method, 0);
        PhysimShapeDef wall = stage_box(2, 0.05);
        wall.restitution = 1;
        const Soft sheet = stage_soft(world, pinned_def(SHEET));
        stage_body(world, PHYSIM_BODY_STATIC, 0, 1, wall);
        const PhysimBodyId pellet =
            stage_weight(world, between_particles(0.5), 1, stage_circle(0.05));
        stage_throw(world, pellet, 0, 300);
        stage_steps(world, 1);
        assert_between(place_of(world, pellet).y, bounds_of(world, &sheet).lower.y, 1);
        assert_between(bounds_of(world, &sheet).lower.y, -1.5, 0.001);
        physim_world_destroy(world);
    }
}

TEST(a_fast_surface_takes_a_ball_along) {
    for (size_t i = 0; i < COUNT_OF(sweeping); i++) {
        PhysimWorld *world = stage_world(sweeping[i], 0);
        PhysimSoftDef def = soft_def_at(SHEET, 0, 0);
        def.velocity.y = 300;
        stage_soft(world, def);
        const PhysimBodyId ball =
            stage_weight(world, between_particles(2), 0.001, stage_circle(0.01));
        stage_steps(world, 1);
        assert_between(stage_state(world, ball).velocity.y, 280, 600);
        physim_world_destroy(world);
    }
}

TEST(a_fast_soft_body_stops_at_a_thin_wall_and_at_another) {
    for (PhysimSoftType type = 0; type <= LAST_SOFT_TYPE; type++) {
        for (int soft_wall = 0; soft_wall < 2; soft_wall++) {
            PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
            PhysimSoftDef wall = pinned_def(SHEET);
            wall.spacing = 2;
            if (soft_wall) {
                stage_soft(world, wall);
            } else {
                stage_body(world, PHYSIM_BODY_STATIC, 0, 0, stage_box(50, 0.01));
            }
            PhysimSoftDef def = soft_def_at(type, 0, 2);
            def.velocity.y = -300;
            def.spacing = soft_wall ? 1 : 0.5;
            const Soft soft = stage_soft(world, def);
            stage_steps(world, 1);
            const Box bounds = bounds_of(world, &soft);
            assert_between(soft_wall ? bounds.upper.y : bounds.lower.y, 0, INFINITY);
            physim_world_destroy(world);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pellet_is_stopped_only_by_methods_that_sweep),
        cmocka_unit_test(neither_speed_nor_mass_nor_thinness_gets_one_through),
        cmocka_unit_test(a_pellet_that_just_misses_is_not_touched),
        cmocka_unit_test(a_wall_shields_what_is_behind_it),
        cmocka_unit_test(a_ricochet_is_stopped_within_its_step),
        cmocka_unit_test(a_fast_surface_takes_a_ball_along),
        cmocka_unit_test(a_fast_soft_body_stops_at_a_thin_wall_and_at_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
