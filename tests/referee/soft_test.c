// Short traces of soft bodies whose figures are known.
#include "engine/common/random.h"
#include "engine/common/trig.h"
#include "engine/common/vec3.h"
#include "support/check.h"
#include "support/figures.h"
#include "tool/support/text.h"

#define assert_both(metric, expected, ...)                                                         \
    do {                                                                                           \
        assert_near(resumed_figure(METRIC_##metric, __VA_ARGS__), expected, 1e-7);                 \
        assert_figure(metric, expected, __VA_ARGS__);                                              \
    } while (false)

// The end of a row of a body that has not turned, and has stopped.
#define STILL ",0,0,0,0;"
#define STILL3 ",0,0,0,1,0,0,0,0,0,0;"

#define SCENE(bodies, soft) "'bodies': [" bodies "], 'soft_bodies': [" soft "]"
#define SCENE3(bodies, soft) "'dimensions': 3, " SCENE(bodies, soft)

// Three particles of which the outer two are 1 m from the origin.
#define NET(keys)                                                                                  \
    "{'name': 'net', 'type': 'rope', 'spacing': 1, 'vertices': [[-1, 0], [1, 0]]" keys "}"
#define NET3(keys)                                                                                 \
    "{'name': 'net', 'type': 'rope', 'spacing': 1, 'vertices': [[-1, 0, 0], [1, 0, 0]]" keys "}"
#define PELLET(place, keys)                                                                        \
    "{'position': [" place "], 'mass': 1, 'shapes': [{'type': 'circle', 'radius': 0.05" keys "}]}"
#define PELLET3(place) "{'position': [" place "], 'shapes': [{'type': 'sphere', 'radius': 0.05}]}"
#define FIXED(shape) "{'type': 'static', 'shapes': [{" shape "}]}"
#define SQUARE(type)                                                                               \
    "{'type': '" type "', 'spacing': 1, 'vertices': [[-1, -1], [1, -1], [1, 1], [-1, 1]]}"
#define CLOTH(keys) "{'type': 'cloth', 'spacing': 1, 'size': [2, 2]" keys "}"
#define NET_AT(step, y) step ",net/0,-1," y STILL step ",net/1,0," y STILL step ",net/2,1," y STILL
#define SHOT_AT_NET SCENE(PELLET("0.4, 1", ""), NET(""))

// The figure for one step in which a 3D scene's last soft body moves as one.
static double tunneling_after_shift(const char *keys, PhysimVec3 shift) {
    Scenario *scenario = scenario_of(1, keys);
    Text rows = {0};
    for (uint32_t i = scenario->soft_bodies.at[scenario->soft_bodies.count - 1].first_particle;
         i < scenario->bodies.count; i++) {
        const PhysimVec3 to = vec3_add(scenario->bodies.at[i].def3.state.position, shift);
        text_printf(&rows, "1,%u,%.17g,%.17g,%.17g" STILL3, i, to.x, to.y, to.z);
    }
    const double count = figure(METRIC_TUNNELING, 1, keys, rows.at);
    text_free(&rows);
    scenario_destroy(scenario);
    return count;
}

TEST(a_pellet_between_two_particles_counts_whichever_moves) {
    assert_both(TUNNELING, 1, 1, SHOT_AT_NET, "1,0,0.4,-29" STILL);
    assert_int_equal(last_incident.body_a, 0);
    assert_int_equal(last_incident.body_b, 2);
    assert_near(last_incident.size, 300, 1e-6);
    assert_near(last_incident.place.x, 0.4, 1e-9);
    assert_near(last_incident.place.y, 0, 1e-9);
    assert_both(TUNNELING, 1, 1, SHOT_AT_NET, NET_AT("1", "5"));
    assert_both(TUNNELING, 1, 1, SHOT_AT_NET, "1,0,-0.4,-1" STILL);
    assert_both(TUNNELING, 1, 1, SCENE(PELLET("0.4, 1", ""), NET(", 'radius': 0")),
                "1,0,0.4,-1e6" STILL);
}

TEST(a_slow_crossing_counts_once_it_is_clear) {
    assert_both(TUNNELING, 0, 2, SHOT_AT_NET, "1,0,0.4,0.01" STILL "2,0,0.4,-0.03" STILL);
    assert_both(TUNNELING, 1, 3, SHOT_AT_NET,
                "1,0,0.4,0" STILL "2,0,0.4,-0.03" STILL "3,0,0.4,-0.04" STILL);
    assert_both(TUNNELING, 0, 3, SHOT_AT_NET,
                "1,0,0.4,-0.03" STILL "2,0,0.7,-0.03" STILL "3,0,0.7,1" STILL);
}

TEST(a_pellet_may_go_round_the_end_or_be_carried_along) {
    assert_both(TUNNELING, 0, 1, SHOT_AT_NET, "1,0,1.8,-1" STILL);
    assert_both(TUNNELING, 0, 1, SHOT_AT_NET, "0.5,0,1.2,0" STILL "1,0,0.4,-1" STILL);
    assert_both(TUNNELING, 0, 1, SHOT_AT_NET, "1,0,0.4,-4.93" STILL NET_AT("1", "-5"));
    assert_both(TUNNELING, 1, 1, SHOT_AT_NET, "1,0,0.4,-5.07" STILL NET_AT("1", "-5"));
    // The net waits for too long before it follows.
    assert_both(TUNNELING, 1, 1, SHOT_AT_NET,
                NET_AT("0.5", "0") "1,0,0.4,-4.93" STILL NET_AT("1", "-5"));
}

TEST(a_rope_may_wrap_round_a_peg) {
    const char *keys = SCENE(FIXED("'type': 'circle', 'radius': 0.2, 'center': [0, -0.22]"),
                             "{'type': 'rope', 'spacing': 0.5, 'vertices': [[-1, 0], [1, 0]]}");
#define DRAPED "1,1,-0.4,-0.6" STILL "1,2,-0.4,0" STILL "1,4,0.4,0" STILL "1,5,0.4,-0.6" STILL
    assert_both(TUNNELING, 0, 2, keys, DRAPED "2,1,0.1,-1.2" STILL "2,5,-0.1,-1.2" STILL);
    // A particle that is pulled over it cuts the curve.
    assert_both(TUNNELING, 0, 2, keys, DRAPED "2,2,-0.3,-0.1" STILL "2,3,0.25,-0.15" STILL);
    assert_true(figure(METRIC_TUNNELING, 2, keys, DRAPED "2,3,0,-2" STILL) > 0);
}

TEST(in_and_out_of_a_closed_surface_is_no_retreat) {
    const char *const scenes[] = {SCENE(PELLET("0.4, 2", ""), SQUARE("balloon")),
                                  SCENE(PELLET("0.4, 2", ""), SQUARE("jelly"))};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        assert_both(TUNNELING, 1, 1, scenes[i], "1,0,0.4,0.3" STILL);
        assert_between(figure(METRIC_TUNNELING, 1, scenes[i], "1,0,0.4,-9" STILL), 1, 2);
        assert_between(figure(METRIC_TUNNELING, 1, scenes[i], "1,0,0.4,1.1" STILL), 0, 0);
    }
    assert_both(TUNNELING, 1, 1, SCENE(PELLET("2, 2", ""), SQUARE("balloon")), "1,0,0.5,0.5" STILL);
    // Two layers so close that it is never clear between them.
    assert_both(TUNNELING, 1, 1,
                SCENE(PELLET("0.3, 1", ""), "{'type': 'rope', 'spacing': 2, 'vertices': "
                                            "[[0, 0], [1, 0.02], [0, 0.04]]}"),
                "1,0,0.3,-1" STILL);
}

TEST(a_surface_counts_through_a_thin_wall_and_a_short_one) {
#define WALL(keys) FIXED("'type': 'chain', 'vertices': [[9, -1], [-5, -1]]" keys)
    assert_both(TUNNELING, 3, 1, SCENE(WALL(""), NET("")), NET_AT("1", "-2"));
    assert_both(TUNNELING, 3, 1, SCENE(WALL(""), NET(", 'radius': 0")), NET_AT("1", "-2"));
    assert_both(TUNNELING, 0, 1, SCENE(WALL(""), NET("")), NET_AT("1", "-0.98"));
    assert_both(TUNNELING, 3, 1, SCENE(WALL(", 'one_sided': true"), NET("")), NET_AT("1", "-2"));
    assert_both(TUNNELING, 0, 1,
                SCENE(FIXED("'type': 'chain', 'one_sided': true, 'vertices': [[2, 1], [-1.5, 1]]"),
                      NET("")),
                NET_AT("1", "2"));
    assert_both(TUNNELING, 1, 1,
                SCENE(FIXED("'type': 'segment', 'a': [0.3, -1], 'b': [0.5, -1]"), NET("")),
                NET_AT("1", "-2"));
}

TEST(a_turning_body_is_followed_along_its_arc) {
    const char *keys = SCENE("{'position': [0.4, 0.5], 'center': [0, 0], 'shapes': [{'type': "
                             "'circle', 'radius': 0.05, 'center': [0.7, 0]}]}",
                             NET(""));
    assert_both(TUNNELING, 0, 1, keys, "1,0,0.4,0.5,3,0,0,0");
    assert_between(figure(METRIC_TUNNELING, 1, keys, "1,0,0.4,0.5,-3.28,0,0,0"), 1, 2);
}

TEST(a_particle_counts_through_another_surface_or_its_own) {
    const char *two = SCENE("", NET("") ", {'name': 'tail', 'type': 'rope', 'spacing': 1, "
                                        "'vertices': [[0.4, 0.5], [0.4, 1.5]]}");
    assert_both(TUNNELING, 1, 1, two, "1,tail/0,0.4,-0.04" STILL);
    assert_both(TUNNELING, 0, 1, two, "1,tail/0,0.4,0.04" STILL);
#define HOOK(keys)                                                                                 \
    SCENE("",                                                                                      \
          "{'type': 'rope', 'spacing': 3, 'vertices': [[-1, 0], [1, 0], [1, 1], [0, 1]]" keys "}")
    assert_both(TUNNELING, 1, 1, HOOK(", 'self_collide': true"), "1,3,0,-0.5" STILL);
    assert_both(TUNNELING, 0, 1, HOOK(""), "1,3,0,-0.5" STILL);
}

TEST(only_what_may_collide_counts) {
    const char *through = "1,0,0.4,-1" STILL;
    assert_both(TUNNELING, 0, 1, SCENE(PELLET("0.4, 1", ", 'sensor': true"), NET("")), through);
    assert_both(TUNNELING, 0, 1, SCENE(PELLET("0.4, 1", ", 'mask': 1"), NET(", 'category': 2")),
                through);
    assert_both(TUNNELING, 0, 1, SCENE(PELLET("0.4, 1", ", 'group': -1"), NET(", 'group': -1")),
                through);
#define EVENT(body, keys) ", 'events': [{'step': 0, 'body': '" body "', " keys "}]"
    assert_both(TUNNELING, 0, 1, SHOT_AT_NET EVENT("net/2", "'enabled': false"), through);
    assert_both(TUNNELING, 1, 1, SHOT_AT_NET EVENT("net/0", "'enabled': false"), through);
    assert_both(TUNNELING, 0, 1, SCENE(WALL(""), NET("")) EVENT("net/1", "'enabled': false"),
                "1,net/0,-1,-2" STILL);
#define TIED(particle, keys)                                                                       \
    ", 'joints': [{'type': 'distance', 'a': 0, 'b': '" particle "'" keys "}]"
    assert_both(TUNNELING, 0, 1, SHOT_AT_NET TIED("net/2", ""), through);
    assert_both(TUNNELING, 1, 1, SHOT_AT_NET TIED("net/2", ", 'collide': true"), through);
    assert_both(TUNNELING, 1, 1, SHOT_AT_NET TIED("net/0", ""), through);
}

TEST(what_is_put_into_a_surface_is_excused_until_it_parts) {
    const char *inside = SCENE(PELLET("0.4, 0.01", ""), NET(""));
    assert_both(TUNNELING, 0, 2, inside, "1,0,0.4,0.02" STILL "2,0,0.4,-1" STILL);
    assert_both(MAX_PENETRATION, 0, 2, inside, "1,0,0.4,0.02" STILL "2,0,0.4,-1" STILL);
    assert_both(TUNNELING, 1, 2, inside, "1,0,0.4,0.1" STILL "2,0,0.4,-1" STILL);
#define MOVED(y) SHOT_AT_NET ", 'events': [{'step': 0, 'body': 0, 'position': [0.4, " y "]}]"
    assert_both(TUNNELING, 0, 1, MOVED("-1"), "1,0,0.4,-1" STILL);
    assert_both(TUNNELING, 0, 1, MOVED("0.01"), "1,0,0.4,-1" STILL);
    assert_both(TUNNELING, 1, 1, MOVED("0.07"), "1,0,0.4,-1" STILL);
    assert_both(TUNNELING, 0, 1, SHOT_AT_NET EVENT("net/2", "'position': [1, 5]"),
                "1,net/2,1,5" STILL);
}

TEST(overlap_with_a_facet_is_measured) {
    assert_both(MAX_PENETRATION, 0.01, 1, SHOT_AT_NET, "1,0,0.4,0.06" STILL);
    assert_both(DEEP_OVERLAPS, 0, 5, SHOT_AT_NET, "1,0,0.4,0.06" STILL);
    assert_both(DEEP_OVERLAPS, 1, 5, SHOT_AT_NET, "1,0,0.4,0.04" STILL);
    assert_both(DEEP_OVERLAPS, 0, 5, SHOT_AT_NET, "1,0,0.4,0.04" STILL "2,0,0.4,1" STILL);
    assert_both(MAX_PENETRATION, 0.03, 1, SCENE3(PELLET3("0.3, 1, 0.6"), CLOTH("")),
                "1,0,0.3,0.04,0.6" STILL3);
    // Nothing could part a pin from the wall that it is in.
    assert_both(MAX_PENETRATION, 0, 1,
                SCENE(FIXED("'type': 'box', 'size': [2, 2], 'center': [-2, 0]"),
                      NET(", 'pinned': [[-1, 0]]")),
                "1,net/2,1,-0.1" STILL);
}

TEST(a_cloth_has_no_cracks_and_has_a_rim) {
    const char *keys = SCENE3(PELLET3("0, 1, 0"), CLOTH(""));
    // Through a triangle, both kinds of diagonal, an edge and a particle.
    const char *const rows[] = {"1,0,0.6,-1,1.2" STILL3, "1,0,1,-1,1" STILL3, "1,0,1,-1,-1" STILL3,
                                "1,0,0.8,-1,0" STILL3, "1,0,0,-29,0" STILL3};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_both(TUNNELING, 1, 1, keys, rows[i]);
    }
    assert_both(TUNNELING, 0, 1, keys, "1,0,2.4,-1,1" STILL3);
    assert_both(TUNNELING, 0, 1, keys, "1,0,0.3,0.07,0.6" STILL3);
}

TEST(a_cloth_counts_through_a_mesh_and_a_pole) {
    const char *mesh = SCENE3(FIXED("'type': 'mesh', 'triangles': [[0, 1, 2]], 'vertices': "
                                    "[[0.2, -1, 0.5], [0.3, -1, 0.5], [0.2, -1, 0.7]]"),
                              CLOTH(""));
    assert_near(tunneling_after_shift(mesh, (PhysimVec3){0, -2, 0}), 1, 0);
    assert_near(tunneling_after_shift(mesh, (PhysimVec3){0, -0.98, 0}), 0, 0);
    const char *const poles[] = {
        SCENE3(FIXED("'type': 'capsule', 'a': [2, -1, 0.4], 'b': [2, 9, 0.4], 'radius': 0.01"),
               CLOTH("")),
        SCENE3(FIXED("'type': 'box', 'size': [0.02, 10, 0.02], 'center': [2, 4, 0.4]"), CLOTH(""))};
    for (size_t i = 0; i < COUNT_OF(poles); i++) {
        assert_near(tunneling_after_shift(poles[i], (PhysimVec3){4, 0, 0}), 1, 0);
        assert_near(tunneling_after_shift(poles[i], (PhysimVec3){0.97, 0, 0}), 0, 0);
        assert_near(tunneling_after_shift(poles[i], (PhysimVec3){4, -4.8, 0}), 0, 0);
    }
}

TEST(a_rope_in_space_is_solid_to_a_pellet_and_to_a_rope) {
    const char *keys = SCENE3(PELLET3("0.4, 1, 0"), NET3(""));
    assert_both(TUNNELING, 1, 1, keys, "1,0,0.4,-29,0" STILL3);
    assert_both(TUNNELING, 1, 2, keys, "1,0,0.4,-0.01,0.015" STILL3 "2,0,0.4,-1,0.015" STILL3);
    assert_both(TUNNELING, 0, 1, keys, "1,0,0.4,-1,0.14" STILL3);
    assert_both(TUNNELING, 0, 2, keys, "1,0,0.4,0.01,0" STILL3 "2,0,0.4,1,0" STILL3);
    const char *across = SCENE3("", NET3("") ", {'type': 'rope', 'spacing': 1, 'vertices': "
                                             "[[0.4, 1, -0.3], [0.4, 1, 0.7]]}");
    assert_near(tunneling_after_shift(across, (PhysimVec3){0, -2, 0}), 1, 0);
    assert_near(tunneling_after_shift(across, (PhysimVec3){0, -0.96, 0}), 0, 0);
    assert_near(tunneling_after_shift(across, (PhysimVec3){0, -2, 0.8}), 0, 0);
    const char *in_one_plane = SCENE3("", NET3("") ", "
                                                   "{'type': 'rope', 'spacing': 1, 'vertices': "
                                                   "[[0.2, 1, 0], [0.7, 1, 0]]}");
    assert_true(tunneling_after_shift(in_one_plane, (PhysimVec3){0, -2, 0}) > 0);
}

TEST(a_rope_in_space_goes_through_itself_only_if_its_middle_does) {
    const char *keys =
        SCENE3("", "{'type': 'rope', 'spacing': 3, 'self_collide': true, 'vertices': "
                   "[[-1, 0, 0], [1, 0, 0], [0, 0.5, -1], [0, 0.5, 1]]}");
    assert_both(TUNNELING, 1, 1, keys, "1,2,0,-0.5,-1" STILL3 "1,3,0,-0.5,1" STILL3);
    assert_both(TUNNELING, 0, 1, keys, "1,2,0,0.04,-1" STILL3 "1,3,0,0.04,1" STILL3);
    assert_both(TUNNELING, 0, 2, keys, "1,3,0,0.5,-0.005" STILL3 "2,3,0,-0.5,-0.005" STILL3);
}

// A balloon that stays a star about the origin, however its particles move along their rays.
TEST(whatever_gets_out_of_a_writhing_balloon_counts) {
    const char *keys = SCENE3(PELLET3("0, 0, 0"),
                              "{'type': 'balloon', 'spacing': 0.8, 'vertices': [[1, 0, 0], [0, 1, "
                              "0], [-1, 0, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]], 'triangles': "
                              "[[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4], [1, 0, 5], [2, 1, 5], "
                              "[3, 2, 5], [0, 3, 5]]}");
    Scenario *scenario = scenario_of(1, keys);
    Random random = {1};
    for (int trial = 0; trial < 100; trial++) {
        const bool leaves = trial % 2;
        Text rows = {0};
        for (int knot = 0; knot < 2; knot++) {
            for (uint32_t i = 1; i < scenario->bodies.count; i++) {
                const double time = (double)i / scenario->bodies.count;
                const PhysimVec3 to = vec3_scale(random_between(&random, 0.7, 3),
                                                 scenario->bodies.at[i].def3.state.position);
                text_printf(&rows, "%g,%u,%g,%g,%g" STILL3, knot ? 1 : time, i, to.x, to.y, to.z);
            }
        }
        const CosSin turn = trig_cos_sin(random_between(&random, -3, 3));
        const PhysimVec3 way =
            vec3_unit((PhysimVec3){turn.c, turn.s, random_between(&random, -2, 2)});
        const PhysimVec3 to = vec3_scale(leaves ? 10 : 0.3, way);
        text_printf(&rows, "1,0,%g,%g,%g" STILL3, to.x, to.y, to.z);
        assert_int_equal(figure(METRIC_TUNNELING, 1, keys, rows.at) > 0, leaves);
        text_free(&rows);
    }
    scenario_destroy(scenario);
}

// A pellet of 1 kg at 10 m/s, which reaches a rope of 1 kg in the first step.
#define THROW(keys)                                                                                \
    SCENE("{'position': [0.4, 1.07], 'velocity': [0, -10], 'mass': 1, 'shapes': [{'type': "        \
          "'circle', 'radius': 0.05}]}",                                                           \
          NET(keys))
#define MOVING(step, y, speed)                                                                     \
    step ",net/0,-1," y ",0,0," speed ",0;" step ",net/1,0," y ",0,0," speed ",0;" step            \
         ",net/2,1," y ",0,0," speed ",0;"

TEST(a_surface_explains_a_deflection_and_takes_its_momentum) {
    assert_near(faults_in(1, THROW(""), "1,0,0.4,0.07,0,0,-5,0;" MOVING("1", "0", "-5")), 0, 0);
    assert_both(MOMENTUM_ERRORS, 1, 1, THROW(""), "1,0,0.4,0.07,0,0,-5,0;" MOVING("1", "0", "-3"));
    assert_near(faults_in(1, THROW(", 'pinned': [[-1, 0]]"), "1,0,0.4,0.07" STILL), 0, 0);
    assert_both(GHOSTS, 1, 1, THROW(", 'position': [0, -0.1]"), "1,0,0.4,0.07" STILL);
    // Particles pull on each other, but not on nothing.
    assert_near(faults_in(1, SCENE("", NET(", 'velocity': [5, 0]")),
                          "1,0,-0.45,0,0,5.5,0,0;1,1,0.5,0,0,5,0,0;1,2,1.45,0,0,4.5,0,0"),
                0, 0);
    assert_both(MOMENTUM_ERRORS, 1, 1, SCENE("", NET("")), MOVING("1", "0.1", "1"));
}

TEST(a_soft_body_gives_back_no_more_than_has_vanished) {
    const char *keys = THROW(", 'pinned': [[-1, 0], [1, 0]], 'hz': 5");
#define CAUGHT "1,0,0.4,0.07" STILL
    assert_both(ENERGY_SPIKES, 0, 4, keys, CAUGHT "4,0,0.4,1.07,0,0,10,0");
    assert_both(ENERGY_SPIKES, 1, 4, keys, CAUGHT "4,0,0.4,1.17,0,0,11,0");
    assert_both(ENERGY_LEAKS, 0, 4, keys, CAUGHT);
    // What the pellet has taken away is not there to be given again.
#define THROWN_BACK(speed) CAUGHT "2,0,0.4,1,0,0," speed ",0;3,0,0.4,2,0,0," speed ",0;"
    assert_both(ENERGY_SPIKES, 1, 3, keys, THROWN_BACK("10") "3,net/1,0,-0.3,0,0,-3,0");
    assert_both(ENERGY_SPIKES, 0, 3, keys, THROWN_BACK("9") "3,net/1,0,-0.3,0,0,-3,0");
    // A teleport may stretch it by any amount.
#define SLACK SCENE("", NET(", 'pinned': [[-1, 0]], 'hz': 5"))
    assert_both(ENERGY_SPIKES, 1, 2, SLACK, "2,net/2,0.9,0,0,-1,0,0");
    assert_both(ENERGY_SPIKES, 0, 2, SLACK EVENT("net/2", "'position': [2, 0]"),
                "1,net/2,2,0" STILL "2,net/2,1.9,0,0,-1,0,0");
}

TEST(soft_bodies_that_have_met_share_what_has_vanished) {
#define PAIR(y)                                                                                    \
    SCENE("", "{'type': 'rope', 'spacing': 1, 'velocity': [0, -10], 'vertices': [[-1, " y          \
              "], [1, " y "]], 'pinned': [[-1, " y "]]}, " NET(", 'pinned': [[-1, 0]]"))
    assert_both(ENERGY_SPIKES, 0, 3, PAIR("1"),
                "1,1,0,1" STILL "1,2,1,1" STILL "3,net/2,1,-0.3,0,0,-3,0");
    assert_both(ENERGY_SPIKES, 1, 3, PAIR("5"),
                "1,1,0,5" STILL "1,2,1,5" STILL "3,net/2,1,-0.3,0,0,-3,0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pellet_between_two_particles_counts_whichever_moves),
        cmocka_unit_test(a_slow_crossing_counts_once_it_is_clear),
        cmocka_unit_test(a_pellet_may_go_round_the_end_or_be_carried_along),
        cmocka_unit_test(a_rope_may_wrap_round_a_peg),
        cmocka_unit_test(in_and_out_of_a_closed_surface_is_no_retreat),
        cmocka_unit_test(a_surface_counts_through_a_thin_wall_and_a_short_one),
        cmocka_unit_test(a_turning_body_is_followed_along_its_arc),
        cmocka_unit_test(a_particle_counts_through_another_surface_or_its_own),
        cmocka_unit_test(only_what_may_collide_counts),
        cmocka_unit_test(what_is_put_into_a_surface_is_excused_until_it_parts),
        cmocka_unit_test(overlap_with_a_facet_is_measured),
        cmocka_unit_test(a_cloth_has_no_cracks_and_has_a_rim),
        cmocka_unit_test(a_cloth_counts_through_a_mesh_and_a_pole),
        cmocka_unit_test(a_rope_in_space_is_solid_to_a_pellet_and_to_a_rope),
        cmocka_unit_test(a_rope_in_space_goes_through_itself_only_if_its_middle_does),
        cmocka_unit_test(whatever_gets_out_of_a_writhing_balloon_counts),
        cmocka_unit_test(a_surface_explains_a_deflection_and_takes_its_momentum),
        cmocka_unit_test(a_soft_body_gives_back_no_more_than_has_vanished),
        cmocka_unit_test(soft_bodies_that_have_met_share_what_has_vanished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
