// Random motions of random shapes, judged again by sampling every pair densely. It is compiled
// once for each dimension.
#include "engine/common/random.h"
#include "form.h"
#include "support/check.h"
#include "tool/import/open.h"
#include "tool/referee/generic/overlap.h"
#include "tool/referee/referee.h"
#include "tool/support/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BODIES = DIMENSIONS == 2 ? 1200 : 200,
    FEW_BODIES = 7,
    STEPS = 12,
    SAMPLES = DIMENSIONS == 2 ? 1500 : 500,
};

typedef struct Play {
    Random random;
    Scenario *scenario;
    Model model;
    State before[MOST_BODIES], states[MOST_BODIES];
    Frame frame;
    double width;
} Play;

static Play play;

static double pick(double low, double high) {
    return random_between(&play.random, low, high);
}

#if DIMENSIONS == 2

static const double ball_room = 0.6; // m across, for each body

static void add_shape(Text *text, uint32_t i, double x, double y, double radius) {
    if (i == 0) {
        text_printf(text, "\"segment\", \"a\": [-1, 0], \"b\": [%g, %g]", x, y);
    } else if (i % 4 == 0) {
        text_printf(text, "\"circle\", \"radius\": %g, \"center\": [%g, 0]", y, radius);
    } else if (i % 4 == 1) {
        text_printf(text, "\"box\", \"size\": [%g, %g], \"radius\": %g", x, y, radius);
    } else if (i % 4 == 2) {
        text_printf(text, "\"capsule\", \"a\": [0, 0], \"b\": [%g, 0], \"radius\": %g", x, y / 2);
    } else {
        text_printf(text,
                    "\"polygon\", \"vertices\": [[0, %g], [%g, 0], [-0.2, 0]], \"radius\": %g", y,
                    x, radius);
    }
}

static void turn_by(State *state, double pace, double most) {
    state->angle += pace * pick(-most, most);
}

static DSpin turn_between(const State *from, const State *to) {
    return to->angle - from->angle;
}

static const State upright = {.angle = 0};

#else

static const double ball_room = 0.45;

static void add_shape(Text *text, uint32_t i, double x, double y, double radius) {
    if (i == 0) {
        text_printf(text,
                    "\"mesh\", \"vertices\": [[-1, 0, 0], [%g, %g, -1], [0, 0, 1]], \"triangles\": "
                    "[[0, 1, 2]]",
                    x, y);
    } else if (i % 4 == 0) {
        text_printf(text, "\"sphere\", \"radius\": %g, \"center\": [%g, 0, 0]", y, radius);
    } else if (i % 4 == 1) {
        text_printf(text, "\"box\", \"size\": [%g, %g, 0.5], \"radius\": %g", x, y, radius);
    } else if (i % 4 == 2) {
        text_printf(text, "\"capsule\", \"a\": [0, 0, 0], \"b\": [%g, 0, 0.1], \"radius\": %g", x,
                    y / 2);
    } else {
        text_printf(text,
                    "\"hull\", \"vertices\": [[0, %g, 0], [%g, 0, 0], [-0.2, 0, 0.3], [0, 0, "
                    "-0.3]], \"radius\": %g",
                    y, x, radius);
    }
}

static void turn_by(State *state, double pace, double most) {
    const double x = pick(-most, most), y = pick(-most, most), z = pick(-most, most);
    state->rotation = quat_turned(state->rotation, dvec_scale(pace / 2, (DVec){x, y, z}));
}

static DSpin turn_between(const State *from, const State *to) {
    return quat_turn_between(from->rotation, to->rotation);
}

static const State upright = {.rotation.w = 1};

#endif

// Each has its centre of mass at its origin, though the shape may lie off it.
static void begin_play(uint64_t seed, uint32_t count) {
    Text text = {0};
    play.random.state = seed;
    play.width = ball_room * pow(count, 1.0 / DIMENSIONS);
    text_printf(&text, "{\"dimensions\": %d, \"sleep\": false, \"bodies\": [", DIMENSIONS);
    for (uint32_t i = 0; i < count; i++) {
        const double x = pick(0.02, 0.6);
        const double y = pick(0.02, 0.3);
        const double radius = pick(0, 1) < 0.5 ? 0 : pick(0.01, 0.1);
        text_printf(&text,
                    "%s{\"gravity_scale\": 0, \"center\": [0, 0%s], \"shapes\": [{\"type\": ",
                    i ? "," : "", DIMENSIONS == 3 ? ", 0" : "");
        add_shape(&text, i, x, y, radius);
        text_add(&text, "}]}");
        play.states[i] = upright;
        if (i % 3) {
            turn_by(&play.states[i], 1, 3);
        }
        double *const parts[] = {PARTS_OF(play.states[i].position)};
        for (int axis = 0; axis < DIMENSIONS; axis++) {
            *parts[axis] = pick(0, play.width);
        }
    }
    text_add(&text, "]}");
    Error error = {0};
    assert_true(scenario_from_text("play", text.at, NULL, &play.scenario, &error));
    assert_true(model_build(&play.model, play.scenario));
    text_free(&text);
    play.frame = (Frame){.body_count = count, .dimensions = DIMENSIONS, .OWN(states) = play.states};
}

static void end_play(void) {
    model_free(&play.model);
    scenario_destroy(play.scenario);
}

// Bodies stand, creep or jump. Their velocities stay zero, so that free flight is to stand.
static void move_on(void) {
    memcpy(play.before, play.states, sizeof play.states);
    play.frame.step++;
    for (uint32_t i = 0; i < play.frame.body_count; i++) {
        const double pace = (double[]){0, 0.002, 0.05, 0.3, 1}[random_below(&play.random, 5)];
        State *state = &play.states[i];
        double *const parts[] = {PARTS_OF(state->position)};
        for (int axis = 0; axis < DIMENSIONS; axis++) {
            *parts[axis] = dclamp(*parts[axis] + pace * pick(-1, 1), 0, play.width);
        }
        turn_by(state, pace, 5);
    }
}

static Pose pose_at(uint32_t body, double time) {
    const State *from = &play.before[body];
    const State *to = &play.states[body];
    if (time == 1) {
        return (Pose){to->position, state_turn(to), state_angle(to)};
    }
    const DSpin angle = dspin_add(state_angle(from), dspin_scale(time, turn_between(from, to)));
    return (Pose){dvec_lerp(from->position, to->position, time),
                  turn_at(state_turn(from), state_angle(from), angle), angle};
}

static double farthest(const ModelPiece *piece, const Pose *pose, DVec direction) {
    double most = -INFINITY;
    for (uint32_t i = 0; i < piece->count; i++) {
        most = dmax(most, dvec_dot(direction, pose_point(pose, piece->corners[i].point)));
    }
    return most + piece->radius;
}

TEST(the_depth_is_the_least_overlap_in_any_direction) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        begin_play(seed, FEW_BODIES);
        for (uint32_t pair = 0; pair < FEW_BODIES * FEW_BODIES; pair++) {
            const ModelPiece *a = &play.model.pieces.at[pair / FEW_BODIES];
            const ModelPiece *b = &play.model.pieces.at[pair % FEW_BODIES];
            const Pose pose_a = pose_at(a->body, 1);
            Pose pose_b = pose_at(b->body, 1);
            pose_b.center.x += a == b; // two capsules in one line, among others
            const Overlap found = overlap_measure(a, &pose_a, b, &pose_b, INFINITY);
            for (int i = 0; i <= 360; i++) {
                State turned = upright;
                turn_by(&turned, i / 360.0, 4);
                const DVec n = dvec_rotate(state_turn(&turned), found.normal);
                const double overlap = farthest(a, &pose_a, n) + farthest(b, &pose_b, dvec_neg(n));
                assert_between(overlap - found.depth, -1e-9, i ? INFINITY : 1e-9);
            }
        }
        end_play();
    }
}

typedef struct Watch {
    bool deep, excused;
    DVec entry;
} Watch;

typedef struct Sighting {
    bool crossed;
    double penetration, nearest;
} Sighting;

static Sighting sample_pair(const ModelPiece *a, const ModelPiece *b, Watch *watch,
                            Pose (*poses)[FEW_BODIES]) {
    const double larger = dmax(a->inner_radius, b->inner_radius);
    const double smaller = dmin(a->inner_radius, b->inner_radius);
    const double deep = dmax((smaller > 0 ? smaller : larger) / 2, dmin(0.02, larger / 2));
    Sighting sighting = {.nearest = INFINITY};
    for (int i = 0; i <= SAMPLES; i++) {
        const Pose *pose_a = &poses[i][a->body], *pose_b = &poses[i][b->body];
        const Overlap now = overlap_measure(a, pose_a, b, pose_b, INFINITY);
        const DVec normal = a->count == 1 ? now.normal : dvec_unrotate(pose_a->turn, now.normal);
        watch->excused =
            play.frame.step == 1 && i == 0 ? now.depth > deep : watch->excused && now.depth > 0;
        const bool is_deep = now.depth > deep && !watch->excused;
        sighting.crossed |= watch->deep && !is_deep && dvec_dot(watch->entry, normal) < 0.5;
        watch->entry = watch->deep ? watch->entry : normal;
        watch->deep = is_deep;
        sighting.penetration = watch->excused ? 0 : now.depth;
        const double deepest =
            dmax(now.depth, dmax(overlap_measure(a, &poses[0][a->body], b, pose_b, 1).depth,
                                 overlap_measure(a, pose_a, b, &poses[0][b->body], 1).depth));
        sighting.nearest = dmin(sighting.nearest, -deepest);
    }
    return sighting;
}

static Metrics sample_step(Watch watches[FEW_BODIES][FEW_BODIES]) {
    static Pose poses[SAMPLES + 1][FEW_BODIES];
    for (uint32_t i = 0; i < (SAMPLES + 1) * FEW_BODIES; i++) {
        const uint32_t sample = i / FEW_BODIES;
        poses[sample][i % FEW_BODIES] = pose_at(i % FEW_BODIES, 1.0 * sample / SAMPLES);
    }
    Metrics metrics = {0};
    bool near[FEW_BODIES] = {0};
    for (uint32_t i = 0; i < FEW_BODIES; i++) {
        for (uint32_t k = i + 1; k < FEW_BODIES; k++) {
            const ModelPiece *a = &play.model.pieces.at[i], *b = &play.model.pieces.at[k];
            const Sighting seen = a->extent >= b->extent ? sample_pair(a, b, &watches[i][k], poses)
                                                         : sample_pair(b, a, &watches[i][k], poses);
            metrics.values[METRIC_TUNNELING] += seen.crossed;
            metrics.values[METRIC_MAX_PENETRATION] =
                dmax(seen.penetration, metrics.values[METRIC_MAX_PENETRATION]);
            near[i] |= seen.nearest < 0.025;
            near[k] |= seen.nearest < 0.025;
        }
        metrics.values[METRIC_GHOSTS] +=
            !near[i] && dvec_distance(play.before[i].position, play.states[i].position) > 0.025;
    }
    return metrics;
}

TEST(figures_agree_with_dense_sampling) {
    Metrics totals = {0};
    double disagreements = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        Watch watches[FEW_BODIES][FEW_BODIES] = {0};
        Referee *referee = NULL;
        Error error = {0};
        Verdict verdict;
        begin_play(seed, FEW_BODIES);
        assert_true(referee_create(play.scenario, NULL, &referee, &error));
        assert_true(referee_step(referee, &play.frame, &verdict, &error));
        while (play.frame.step < STEPS) {
            move_on();
            assert_true(referee_step(referee, &play.frame, &verdict, &error));
            const Metrics sampled = sample_step(watches);
            const double *found = verdict.metrics.values;
            assert_near(found[METRIC_MAX_PENETRATION], sampled.values[METRIC_MAX_PENETRATION],
                        DIMENSIONS == 2 ? 1e-12 : 1e-9);
            disagreements += fabs(found[METRIC_TUNNELING] - sampled.values[METRIC_TUNNELING]) +
                             fabs(found[METRIC_GHOSTS] - sampled.values[METRIC_GHOSTS]);
            metrics_accumulate(&totals, &sampled);
        }
        referee_destroy(referee);
        end_play();
    }
    assert_between(totals.values[METRIC_TUNNELING], 50, 1000);
    assert_between(totals.values[METRIC_GHOSTS], 50, 1000);
    assert_near(disagreements, 0, 0);
}

// A bit for each pair of bodies of which one went through the other.
static uint64_t crossings_of(Referee *referee, const Frame *frame) {
    Verdict verdict;
    Error error = {0};
    assert_true(referee_step(referee, frame, &verdict, &error));
    uint64_t pairs = 0;
    for (const Incident *at = verdict.incidents;
         at && at < verdict.incidents + verdict.incident_count; at++) {
        if (at->kind == INCIDENT_TUNNELING) {
            pairs |= UINT64_C(1) << (at->body_a * FEW_BODIES + at->body_b);
        }
    }
    return pairs;
}

TEST(a_step_through_waypoints_crosses_what_as_many_steps_do) {
    int crossings = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        Referee *stepwise = NULL, *whole = NULL;
        FrameWaypoint waypoints[STEPS * FEW_BODIES];
        Error error = {0};
        begin_play(seed, FEW_BODIES);
        play.width *= 2;
        assert_true(referee_create(play.scenario, NULL, &stepwise, &error));
        assert_true(referee_create(play.scenario, NULL, &whole, &error));
        Frame frame = play.frame;
        uint64_t expected = crossings_of(stepwise, &frame) | crossings_of(whole, &frame);
        while (play.frame.step < STEPS) {
            move_on();
            expected |= crossings_of(stepwise, &play.frame);
            for (uint32_t i = 0; i < FEW_BODIES && play.frame.step < STEPS; i++) {
                waypoints[frame.waypoint_count++] =
                    (FrameWaypoint){.body = i,
                                    .fraction = 1.0 * play.frame.step / STEPS,
                                    .OWN(state) = play.states[i]};
            }
        }
        frame.step = 1;
        frame.waypoints = waypoints;
        assert_int_equal(crossings_of(whole, &frame), expected);
        crossings += __builtin_popcountll(expected);
        referee_destroy(stepwise);
        referee_destroy(whole);
        end_play();
    }
    assert_true(crossings > 200);
}

static void assert_same_verdict(const Verdict *a, const Verdict *b) {
    assert_memory_equal(&a->metrics, &b->metrics, sizeof a->metrics);
    assert_int_equal(a->incident_count, b->incident_count);
    for (uint32_t i = 0; i < a->incident_count; i++) {
        assert_int_equal(a->incidents[i].body_a, b->incidents[i].body_a);
        assert_near(a->incidents[i].place.x, b->incidents[i].place.x, 0);
    }
}

// A resumed referee carries no bounds and has a fresh tree, so this checks those too.
TEST(threads_and_resuming_change_nothing) {
    Pool *pool = pool_create(&default_allocator, 3);
    Referee *plain = NULL;
    Error error = {0};
    Verdict expected, found;
    begin_play(1, MOST_BODIES);
    assert_true(referee_create(play.scenario, NULL, &plain, &error));
    assert_true(referee_step(plain, &play.frame, &expected, &error));
    while (play.frame.step < STEPS) {
        Referee *resumed = NULL;
        uint8_t *bytes = NULL;
        size_t size = 0;
        assert_true(referee_save(plain, &bytes, &size, &error));
        assert_true(referee_create(play.scenario, pool, &resumed, &error));
        assert_false(referee_resume(resumed, &play.frame, bytes, size - 1, &error));
        assert_true(referee_resume(resumed, &play.frame, bytes, size, &error));
        move_on();
        assert_true(referee_step(plain, &play.frame, &expected, &error));
        assert_true(referee_step(resumed, &play.frame, &found, &error));
        assert_true(expected.incident_count > MOST_BODIES / 12);
        assert_same_verdict(&expected, &found);
        expected.metrics = referee_totals(plain);
        found.metrics = referee_totals(resumed);
        assert_same_verdict(&expected, &found);
        referee_destroy(resumed);
        free(bytes);
    }
    referee_destroy(plain);
    pool_destroy(pool);
    end_play();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_depth_is_the_least_overlap_in_any_direction),
        cmocka_unit_test(figures_agree_with_dense_sampling),
        cmocka_unit_test(a_step_through_waypoints_crosses_what_as_many_steps_do),
        cmocka_unit_test(threads_and_resuming_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
