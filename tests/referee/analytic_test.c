// Exact motions, sampled with no waypoints, must have no fault at any size, rate or precision. The
// same motions with one law bent must have its fault. So must they in a plane of a 3D world.
#include "engine/common/vec3.h"
#include "support/check.h"
#include "support/figures.h"
#include "support/twin.h"
#include "tool/import/open.h"
#include "tool/referee/referee.h"
#include "tool/support/text.h"

#include <stdlib.h>
#include <string.h>

// In a scenario's text ' stands for ", and L is the unit of length.
#define FLOOR                                                                                      \
    "{'type': 'static', 'shapes': [{'type': 'box', 'size': ['400*L', 'L'], 'center': [0, "         \
    "'-0.5*L']}]}"
#define BALL(more) "'mass': 1, 'shapes': [{'type': 'circle', 'radius': '0.1*L', " more "}]"
#define ELASTIC BALL("'friction': 0, 'restitution': 1")

enum {
    MOST_BODIES = 3,
    SECONDS = 4,
};

static const double gravity = 10, radius = 0.1, pi = 3.14159265358979323846;

// At a time, with a unit of length of 1. `bend` is 0 for the true motion.
typedef void Motion(double time, double bend, PhysimBodyState *states);

typedef struct Case {
    const char *keys;
    Motion *motion;
    Metric bent; // the fault that bending it makes
} Case;

static void throw(double t, double bend, PhysimBodyState *states) {
    const double spin = 7 * (1 + bend * t);
    states[0] = (PhysimBodyState){.position = {3 * t, 20 * t - gravity * t * t / 2},
                                  .angle = (7 + spin) / 2 * t,
                                  .velocity = {3, 20 - gravity * t},
                                  .angular_velocity = spin};
}

// From a height of 1.25, until it is slower than the threshold.
static PhysimBodyState hop(double t, double restitution) {
    double speed = 5;
    for (t += speed / gravity; speed > 0 && t >= 2 * speed / gravity;) {
        t -= 2 * speed / gravity;
        speed = speed > 1 ? speed * restitution : 0;
    }
    t = speed > 0 ? t : 0;
    return (PhysimBodyState){.position = {0, radius + speed * t - gravity * t * t / 2},
                             .velocity = {0, speed - gravity * t}};
}

static void bounce_for_ever(double t, double bend, PhysimBodyState *states) {
    states[1] = hop(t, 1 - bend / 2);
}

static void bounce_to_rest(double t, double bend, PhysimBodyState *states) {
    states[1] = hop(t, 0.6 + bend);
}

static PhysimBodyState circle(double arm, double angle, double spin) {
    return (PhysimBodyState){.position = {arm * cos(angle), arm * sin(angle)},
                             .velocity = {-arm * spin * sin(angle), arm * spin * cos(angle)}};
}

static void whirl(double t, double bend, PhysimBodyState *states) {
    states[0] = circle(1, 6 * t * (1 - bend * t / 8), 6 * (1 - bend * t / 4));
}

static void tumble(double t, double bend, PhysimBodyState *states) {
    for (int i = 0; i < 2; i++) {
        states[i] = circle(0.5 * (1 + bend * t), 9 * t + i * pi, 9);
        states[i].position.y -= gravity * t * t / 2;
        states[i].velocity.y -= gravity * t;
        states[i].angle = 9 * t;
        states[i].angular_velocity = 9;
    }
}

static void oscillate(double t, double bend, PhysimBodyState *states) {
    const double swing = 0.5 * exp(-bend * t);
    const double phase = 2 * pi * t;
    states[0] =
        (PhysimBodyState){.position = {1 + swing * cos(phase), 0},
                          .velocity = {-swing * (2 * pi * sin(phase) + bend * cos(phase)), 0}};
}

// They meet after 0.505 s, with their centres on a line at 30°.
static void glance(double t, double bend, PhysimBodyState *states) {
    const PhysimVec2 normal = {cos(pi / 6), sin(pi / 6)};
    const double after = fmax(t - 0.505, 0);
    const double given = after > 0 ? 4 * normal.x : 0;
    const double taken = given * (1 - bend);
    states[0] =
        (PhysimBodyState){.position = {4 * (t - 0.505) - (2 * radius + after * given) * normal.x,
                                       -(2 * radius + after * given) * normal.y},
                          .velocity = {4 - given * normal.x, -given * normal.y}};
    states[1] = (PhysimBodyState){.position = {after * taken * normal.x, after * taken * normal.y},
                                  .velocity = {taken * normal.x, taken * normal.y}};
}

// Friction stops it after a second.
static void slide(double t, double bend, PhysimBodyState *states) {
    const double moving = fmin(t, 1);
    states[1] = (PhysimBodyState){
        .position = {6 * moving - 3 * moving * moving + (t > 2 ? bend : 0), radius},
        .velocity = {6 - 6 * moving, 0}};
}

// Between walls that leave it 0.05 of room, several times in a step.
static void rattle(double t, double bend, PhysimBodyState *states) {
    const double speed = 7 * (1 + bend * t);
    const double along = fmod((7 + speed) / 2 * t, 0.1);
    states[1] = (PhysimBodyState){.position = {0, radius + fmin(along, 0.1 - along)},
                                  .velocity = {0, along < 0.05 ? speed : -speed}};
}

// A lift rises from under it at 2, and strikes it after 0.505 s.
static void bat(double t, double bend, PhysimBodyState *states) {
    const double speed = t > 0.505 ? 4 * (1 + bend) : 0;
    states[0] = (PhysimBodyState){.position = {0, 2 * t}, .velocity = {0, 2}};
    states[1] = (PhysimBodyState){.position = {0, 1.01 + radius + speed * (t - 0.505)},
                                  .velocity = {0, speed}};
}

static const Case cases[] = {
    {"'bodies': [{" ELASTIC "}]", throw, METRIC_MOMENTUM_ERRORS},
    {"'bodies': [" FLOOR ", {" ELASTIC "}]", bounce_for_ever, METRIC_ENERGY_LEAKS},
    {"'bodies': [" FLOOR ", {" BALL("'restitution': 0.6") "}]", bounce_to_rest,
     METRIC_BOUNCE_ERRORS},
    {"'bodies': [{'gravity_scale': 0, " ELASTIC "}], 'joints': [{'type': 'distance', 'b': 0, "
     "'limits': [0, 'L'], 'length': 'L'}]",
     whirl, METRIC_ENERGY_LEAKS},
    {"'bodies': [{'position': ['0.5*L', 0], " ELASTIC "}, {'position': ['-0.5*L', 0], " ELASTIC
     "}], 'joints': [{'type': 'weld', 'a': 0, 'b': 1, 'anchor': [0, 0]}]",
     tumble, METRIC_JOINT_GAPS},
    {"'bodies': [{'gravity_scale': 0, " ELASTIC "}], 'joints': [{'type': 'distance', 'b': 0, "
     "'length': 'L', 'spring': {'hz': 1}}]",
     oscillate, METRIC_ENERGY_LEAKS},
    {"'bodies': [{'gravity_scale': 0, " ELASTIC "}, {'gravity_scale': 0, " ELASTIC "}]", glance,
     METRIC_MOMENTUM_ERRORS},
    {"'bodies': [" FLOOR ", {'shapes': [{'type': 'box', 'size': ['L', '0.2*L']}]}]", slide,
     METRIC_JUMPS},
    {"'bodies': [" FLOOR ", {'gravity_scale': 0, " ELASTIC "}, {'type': 'static', 'shapes': "
     "[{'type': 'box', 'size': ['L', 'L'], 'center': [0, '0.75*L']}]}]",
     rattle, METRIC_ENERGY_SPIKES},
    {"'bodies': [{'type': 'kinematic', 'shapes': [{'type': 'box', 'size': ['L', 'L'], 'center': "
     "[0, '-0.5*L']}]}, {'gravity_scale': 0, " ELASTIC "}]",
     bat, METRIC_ENERGY_SPIKES},
};

typedef struct Setting {
    double unit, hz, bend;
    bool single;            // the states are rounded to single precision
    const PhysimQuat *tilt; // of the plane in a 3D world, or NULL for a 2D one
} Setting;

static const PhysimQuat level = {0, 0, 0, 1}, oblique = {0.2, -0.4, 0.4, 0.8};

static Scenario *scenario_of_case(const Case *known, Setting setting) {
    Text text = {0};
    Scenario *scenario = NULL;
    Error error = {0};
    text_printf(&text,
                "{'parameters': {'L': %g}, 'hz': %g, 'steps': %g, 'gravity': [0, '-10*L'], "
                "'restitution_threshold': 'L', 'sleep': false, %s}",
                setting.unit, setting.hz, SECONDS * setting.hz, known->keys);
    for (char *at = text.at; (at = strchr(at, '\'')); at++) {
        *at = '"';
    }
    scenario_from_text("test", text.at, NULL, &scenario, &error);
    assert_string_equal(error.message, "");
    text_free(&text);
    return scenario;
}

static void sample(const Case *known, Setting setting, uint32_t step, PhysimBodyState *states) {
    memset(states, 0, MOST_BODIES * sizeof *states);
    known->motion(step / setting.hz, setting.bend, states);
    for (PhysimBodyState *state = states; state < states + MOST_BODIES; state++) {
        double *const lengths[] = {&state->position.x, &state->position.y, &state->velocity.x,
                                   &state->velocity.y};
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            const double value = *lengths[i] * setting.unit;
            const volatile float rounded = (float)value; // or GCC 12's vectoriser skips it
            *lengths[i] = setting.single ? rounded : value;
        }
    }
}

static Metrics judge(const Case *known, Setting setting, bool resuming) {
    Scenario *scenario = scenario_of_case(known, setting);
    Referee *referee = NULL;
    Error error = {0};
    PhysimBodyState states[MOST_BODIES];
    Frame frame = {.body_count = scenario->bodies.count, .states = states};
    Twin twin;
    assert_true(twin_create(scenario, setting.tilt ? *setting.tilt : level, &twin));
    const Scenario *judged = setting.tilt ? &twin.scenario : scenario;
    assert_true(referee_create(judged, NULL, &referee, &error));
    for (; frame.step <= scenario->steps; frame.step++) {
        Verdict verdict;
        sample(known, setting, frame.step, states);
        const Frame *shown = setting.tilt ? twin_frame(&twin, &frame) : &frame;
        assert_true(referee_step(referee, shown, &verdict, &error));
        if (resuming) {
            hand_over(judged, shown, &referee);
        }
    }
    const Metrics totals = referee_totals(referee);
    referee_destroy(referee);
    twin_destroy(&twin);
    scenario_destroy(scenario);
    return totals;
}

TEST(exact_motions_have_no_fault) {
    static const double units[] = {0.1, 1, 10, 100}, rates[] = {30, 60, 144, 1000};
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(units) * COUNT_OF(rates) * 4; i++) {
        const size_t index = i / 64;
        const Setting setting = {units[i % 4], rates[i / 4 % 4], 0, i / 16 % 2,
                                 i / 32 % 2 ? &oblique : NULL};
        const Metrics found = judge(&cases[index], setting, false);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            if (metric_is_fault(metric) && found.values[metric] != 0) {
                fail_msg("case %zu in %dD, unit %g, %g Hz: %s is %g", index, setting.tilt ? 3 : 2,
                         setting.unit, setting.hz, metric_names[metric], found.values[metric]);
            }
        }
    }
}

TEST(a_bent_law_is_caught_alike_in_both_dimensions_and_if_resumed) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Setting setting = {.unit = 1, .hz = 60, .bend = 0.25};
        const Metrics whole = judge(&cases[i], setting, false);
        const Metrics resumed = judge(&cases[i], setting, true);
        if (!(whole.values[cases[i].bent] > 0)) {
            fail_msg("case %zu has no %s", i, metric_names[cases[i].bent]);
        }
        assert_memory_equal(&whole, &resumed, sizeof whole);
        for (int k = 0; k < 2; k++) {
            Setting lifted = setting;
            lifted.tilt = k ? &oblique : &level;
            const Metrics twin = judge(&cases[i], lifted, k);
            for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
                if (metric_is_fault(metric) && twin.values[metric] != whole.values[metric]) {
                    fail_msg("case %zu: %s is %g in 2D, and %g in 3D", i, metric_names[metric],
                             whole.values[metric], twin.values[metric]);
                }
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_motions_have_no_fault),
        cmocka_unit_test(a_bent_law_is_caught_alike_in_both_dimensions_and_if_resumed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
