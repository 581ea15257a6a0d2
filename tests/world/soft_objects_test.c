// Making, changing and destroying soft bodies, and what they report.
#include "world/soft_stage.h"

#include <string.h>

static void assert_refused(const PhysimWorld *world, PhysimStatus status, const char *words) {
    assert_int_equal(status, PHYSIM_INVALID);
    assert_non_null(strstr(physim_world_error(world), words));
}

static bool is_awake(const PhysimWorld *world, const Soft *soft) {
    return physim_body_flag(world, soft->particles[soft->count - 1], PHYSIM_BODY_AWAKE);
}

static void settle(PhysimWorld *world) {
    for (int step = 0; step < 600 && physim_world_count(world, PHYSIM_COUNT_AWAKE) > 0; step++) {
        stage_steps(world, 1);
    }
    assert_int_equal(physim_world_count(world, PHYSIM_COUNT_AWAKE), 0);
}

TEST(particles_are_placed_weighed_and_pinned) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 10);
    const PhysimBodyState frame = {planar(3, 4), some_attitude(1), planar(2, 0), some_spin(0)};
    PhysimSoftDef def = soft_def_at(PHYSIM_SOFT_ROPE, 3, 4);
    ATTITUDE_OF(def) = ATTITUDE_OF(frame);
    def.velocity = frame.velocity;
    def.mass = 8;
    def.pinned = (DVec[]){planar(-1.1, 5)};
    def.pinned_count = 1;
    const Soft rope = stage_soft(world, def);
    assert_int_equal(rope.count, 5);
    for (int i = 0; i < 5; i++) {
        PhysimBodyDef body = physim_body_def();
        assert_ok(physim_body_describe(world, rope.particles[i], &body));
        assert_int_equal(body.type, i == 0 ? PHYSIM_BODY_STATIC : PHYSIM_BODY_DYNAMIC);
        assert_near(body.mass.mass, i % 4 ? 2 : 1, 1e-12);
        assert_near(body.state.velocity.x, i == 0 ? 0 : 2, 0);
        assert_near(dvec_distance(body.state.position,
                                  physim_point_to_world(&frame, planar(i * 0.5 - 1, 0))),
                    0, 1e-12);
    }
    PhysimFacet facets[2];
    assert_int_equal(physim_soft_facets(world, rope.id, NULL, 0), 4);
    assert_int_equal(physim_soft_facets(world, rope.id, facets, 2), 2);
    assert_memory_equal(&facets[1], &((PhysimFacet){2, {1, 2}}), sizeof *facets);
    physim_world_destroy(world);
}

TEST(a_bad_definition_is_refused_in_words) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 10);
    PhysimSoftDef def = soft_def_at(PHYSIM_SOFT_JELLY, 0, 0);
    const struct {
        double *field;
        const char *words;
    } numbers[] = {{&def.mass, "mass"},           {&def.spacing, "spacing"},
                   {&def.radius, "radius"},       {&def.hz, "hz"},
                   {&def.damping, "damping"},     {&def.pressure_hz, "pressure_hz"},
                   {&def.friction, "friction"},   {&def.restitution, "restitution"},
                   {&def.position.x, "position"}, {&def.velocity.y, "velocity"}};
    const double bad[] = {NAN, INFINITY, -1e30};
    for (size_t i = 0; i < COUNT_OF(numbers) * COUNT_OF(bad); i++) {
        double *field = numbers[i / COUNT_OF(bad)].field;
        const double sound = *field;
        *field = bad[i % COUNT_OF(bad)];
        assert_refused(world, physim_soft_create(world, &def, NULL),
                       numbers[i / COUNT_OF(bad)].words);
        *field = sound;
    }
    def.pinned_count = 1;
    assert_refused(world, physim_soft_create(world, &def, NULL), "pinned");
    assert_refused(world, physim_soft_create(world, NULL, NULL), "NULL");
    assert_int_equal(physim_world_bodies(world, NULL, 0) + physim_world_soft_bodies(world, NULL, 0),
                     0);
    physim_world_destroy(world);
}

TEST(a_particle_takes_no_shape_and_does_not_turn) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
    const PhysimBodyId particle = stage_soft(world, soft_def_at(SHEET, 0, 0)).particles[0];
    const PhysimBodyState before = stage_state(world, particle);
    const PhysimShapeDef ball = stage_circle(1);
    assert_refused(world, physim_shape_create(world, particle, &ball, NULL), "cannot have shapes");
    assert_refused(world, physim_body_set_flag(world, particle, PHYSIM_BODY_FIXED_ROTATION, false),
                   "cannot turn");
    assert_refused(world, physim_body_set_mass(world, particle, NULL, NULL, NULL),
                   "must have a mass");
    assert_ok(physim_body_teleport(world, particle, before.position, some_attitude(1)));
    assert_ok(physim_body_set_type(world, particle, PHYSIM_BODY_KINEMATIC));
    assert_ok(physim_body_set_velocity(world, particle, (DVec){0}, some_spin(3)));
    stage_steps(world, 2);
    const PhysimBodyState after = stage_state(world, particle);
    assert_memory_equal(&ATTITUDE_OF(after), &ATTITUDE_OF(before), sizeof ATTITUDE_OF(after));
    physim_world_destroy(world);
}

// The second jelly must not feel its neighbours in the lists come and go.
TEST(slots_are_used_again_and_the_others_are_left_as_they_were) {
    PhysimBodyState ends[2];
    for (int churned = 0; churned < 2; churned++) {
        PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 10);
        stage_floor(world);
        const Soft first = stage_soft(world, soft_def_at(PHYSIM_SOFT_BALLOON, -4, 0.53));
        const Soft second = stage_soft(world, soft_def_at(PHYSIM_SOFT_JELLY, 0, 0.53));
        stage_steps(world, 6);
        if (churned) {
            assert_ok(physim_soft_destroy(world, first.id));
            assert_int_equal(physim_world_bodies(world, NULL, 0), 1 + second.count);
            stage_steps(world, 1);
            const Soft third = stage_soft(world, soft_def_at(SHEET, 4, 0.03));
            PhysimSoftId listed[3];
            assert_int_equal(physim_world_soft_bodies(world, listed, 3), 2);
            assert_true(listed[0].index == first.id.index &&
                        listed[0].generation == third.id.generation);
            assert_int_equal(physim_soft_destroy(world, first.id), PHYSIM_UNKNOWN_ID);
            assert_int_equal(physim_soft_particles(world, first.id, NULL, 0), 0);
        }
        stage_steps(world, 6 - churned);
        ends[churned] = stage_state(world, second.particles[1]);
        physim_world_destroy(world);
    }
    assert_memory_equal(&ends[0], &ends[1], sizeof *ends);
}

TEST(any_change_to_it_or_near_it_wakes_a_soft_body) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
    PhysimSoftDef def = soft_def_at(PHYSIM_SOFT_ROPE, 0, 0);
    def.pinned = def.vertices;
    def.pinned_count = 1;
    Soft rope = stage_soft(world, def);
    const PhysimBodyId wall = stage_body(world, PHYSIM_BODY_STATIC, 0, 9, stage_box(1, 1));
    for (int change = 0; change < 7; change++) {
        assert_ok(physim_body_teleport(world, wall, planar(0, 9), some_attitude(0)));
        settle(world);
        assert_ok(physim_body_teleport(world, wall, planar(0, 5), some_attitude(0)));
        assert_false(is_awake(world, &rope));
        assert_ok(
            change == 0
                ? physim_body_teleport(world, rope.particles[0], planar(-1, 0), some_attitude(0))
            : change == 1 ? physim_body_teleport(world, wall, planar(0, 0.53), some_attitude(0))
            : change == 2 ? physim_body_set_type(world, rope.particles[0], PHYSIM_BODY_DYNAMIC)
            : change == 3
                ? physim_body_apply_impulse(world, rope.particles[1], planar(0, 1e-9), NULL)
            : change == 6
                ? physim_body_destroy(world, rope.particles[0])
                : physim_body_set_flag(world, rope.particles[0], PHYSIM_BODY_ENABLED, change == 5));
        assert_true(is_awake(world, &rope));
    }
    assert_int_equal(physim_soft_particles(world, rope.id, rope.particles, 5), 5);
    assert_int_equal(rope.particles[0].generation, 0);
    physim_world_destroy(world);
}

TEST(a_landing_is_one_contact_and_one_hit_and_its_end_is_told) {
    for (int destroy_soft = 0; destroy_soft < 2; destroy_soft++) {
        PhysimWorld *world = stage_game_world(NULL, 10);
        const PhysimBodyId floor = stage_floor(world);
        PhysimSoftDef def = soft_def_at(SHEET, 0, 0.1);
        def.velocity.y = -3;
        const Soft sheet = stage_soft(world, def);
        PhysimEvent begin = {0};
        PhysimEvent hit = {0};
        int begins = 0;
        int hits = 0;
        for (int step = 0; step < 10; step++) {
            stage_steps(world, 1);
            begins += stage_events(world, PHYSIM_EVENT_CONTACT_BEGIN, &begin);
            hits += stage_events(world, PHYSIM_EVENT_HIT, &hit);
        }
        assert_int_equal(begins, 1);
        assert_int_equal(hits, 1);
        assert_true(physim_same_body(begin.body_a, floor) && soft_has(&sheet, begin.body_b));
        assert_near(hit.size, 3.3, 0.3);
        assert_near(hit.normal.y, 1, 1e-3);

        settle(world);
        PhysimContact contacts[MOST_PARTICLES];
        const size_t count = physim_body_contacts(world, floor, contacts, MOST_PARTICLES);
        double impulse = 0;
        for (size_t i = 0; i < count; i++) {
            assert_true(soft_has(&sheet, contacts[i].body_b) && contacts[i].normal.y > 0.99);
            impulse += contacts[i].impulse;
        }
        assert_near(impulse, 10 * STAGE_DT, 0.01);

        assert_ok(destroy_soft ? physim_soft_destroy(world, sheet.id)
                               : physim_shape_destroy(world, begin.shape_a));
        assert_int_equal(physim_body_contacts(world, floor, NULL, 0), 0);
        assert_int_equal(is_awake(world, &sheet), !destroy_soft);
        stage_steps(world, 1);
        PhysimEvent end;
        assert_int_equal(stage_events(world, PHYSIM_EVENT_CONTACT_END, &end), 1);
        assert_true(physim_same_body(end.body_b, begin.body_b));
        physim_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(particles_are_placed_weighed_and_pinned),
        cmocka_unit_test(a_bad_definition_is_refused_in_words),
        cmocka_unit_test(a_particle_takes_no_shape_and_does_not_turn),
        cmocka_unit_test(slots_are_used_again_and_the_others_are_left_as_they_were),
        cmocka_unit_test(any_change_to_it_or_near_it_wakes_a_soft_body),
        cmocka_unit_test(a_landing_is_one_contact_and_one_hit_and_its_end_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
