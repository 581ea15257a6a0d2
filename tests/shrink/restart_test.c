// Where no contact is remembered, a later start must go on as the first run did.
#include "support/check.h"
#include "support/scenarios.h"
#include "tool/shrink/reduction.h"

enum {
    STEPS = 40,
    MOST_BODIES = 12,
};

static const char timed[] =
    "{'steps': 40, 'method': 'discrete', 'sleep': false, 'bodies': ["
    "{'name': 'pushed', 'mass': 1, 'inertia': 1}, {'name': 'kicked', 'mass': 2},"
    "{'name': 'lift', 'type': 'kinematic'}, {'name': 'off', 'mass': 1, 'enabled': false},"
    "{'name': 'lamp', 'mass': 1}, {'name': 'freed', 'mass': 1},"
    "{'name': 'fan', 'mass': 1, 'inertia': 1}],"
    "'joints': [{'type': 'weld', 'name': 'cable', 'b': 'lamp', 'break_force': 50},"
    "{'type': 'weld', 'name': 'latch', 'b': 'freed'},"
    "{'type': 'revolute', 'name': 'axle', 'b': 'fan', 'motor': {'max_torque': 5}}],"
    "'events': [{'step': 2, 'body': 'pushed', 'force': [3, 0], 'torque': 1},"
    "{'step': 17, 'body': 'pushed', 'force': [0, 0]},"
    "{'step': 3, 'every': 7, 'body': 'kicked', 'impulse': [1, 0]},"
    "{'step': 1, 'every': 19, 'body': 'lift', 'move_to': {'position': [1, 2], 'angle': 1, 'steps': "
    "9}},"
    "{'step': 12, 'body': 'lift', 'move_to': {'position': [-1, 0], 'steps': 4}},"
    "{'step': 9, 'body': 'off', 'enabled': true}, {'step': 11, 'gravity': [1, -3]},"
    "{'step': 5, 'body': 'lamp', 'force': [0, -100]}, {'step': 8, 'body': 'lamp', 'force': [0, 0]},"
    "{'step': 14, 'joint': 'latch', 'enabled': false}, {'step': 6, 'joint': 'axle', 'motor_speed': "
    "2},"
    "{'step': 25, 'body': '*', 'velocity': [null, 1]}],"
    "'expect': [{'body': 'pushed', 'step': [10, 40], 'x': [0, 9]}]}";

static const char triggered[] =
    "{'steps': 40, 'method': 'discrete', 'gravity': [0, 0], 'bodies': ["
    "{'name': 'ball', 'velocity': [6, 0], 'shapes': [{'type': 'circle', 'radius': 0.1}]},"
    "{'name': 'gate', 'type': 'static', 'shapes': ["
    "{'type': 'circle', 'center': [1, 0], 'radius': 0.2, 'sensor': true},"
    "{'type': 'circle', 'center': [3, 0], 'radius': 0.2, 'sensor': true}]},"
    "{'name': 'bell', 'position': [0, 9], 'mass': 1}],"
    "'events': [{'when': {'touch': ['ball', 'gate']}, 'body': 'bell', 'impulse': [1, 0]}],"
    "'expect': [{'body': 'bell', 'vx': [0, 0]}]}";

typedef struct Ending {
    PhysimBodyState states[MOST_BODIES];
} Ending;

static bool keep_states(void *context, const RunStep *step) {
    for (uint32_t i = 0; i < step->frame.body_count; i++) {
        ((Ending *)context)->states[i] = step->frame.states[i];
    }
    return true;
}

static Ending ending_of(const Best *best) {
    Ending ending = {0};
    assert_true(best_run(best, (StepVisitor){keep_states, &ending, NULL}, &(Error){0}));
    return ending;
}

static Best best_of(Scenario *scenario) {
    Best best = {.candidate.sighting.step = STEPS};
    assert_true(candidate_set(&best.candidate, scenario, &(Error){0}));
    scenario_destroy(scenario);
    return best;
}

// The caller frees the candidate.
static Best check_same_ending(const Best *best, const Reduction *reduction, uint32_t item) {
    Scenario *scenario = NULL;
    assert_true(reduction->apply(reduction, best, (Items){&item, 1}, &scenario, &(Error){0}));
    const Best reduced = best_of(scenario);
    const Ending expected = ending_of(best), found = ending_of(&reduced);
    for (uint32_t i = 0; i < MOST_BODIES; i++) {
        for (StateField field = 0; field < FIELD_COUNT; field++) {
            assert_near(((BodyState){.plane = found.states[i]}).numbers[field],
                        ((BodyState){.plane = expected.states[i]}).numbers[field], 1e-3);
        }
    }
    return reduced;
}

TEST(every_later_start_ends_in_the_same_state) {
    Best best = best_of(LOAD(timed));
    for (uint32_t start = 1; start < STEPS; start++) {
        Best later = check_same_ending(&best, &start_later, start);
        const Expectation *expectation = candidate_expectation(&later.candidate);
        assert_int_equal(later.candidate.scenario->steps, STEPS - start);
        assert_int_equal(expectation->first_step, start < 10 ? 10 - start : 0);
        assert_int_equal(expectation->last_step, STEPS - start);
        candidate_free(&later.candidate);
    }
    candidate_free(&best.candidate);
}

TEST(a_trigger_is_kept_or_given_its_steps) {
    Best best = best_of(LOAD(triggered));
    assert_near(ending_of(&best).states[2].velocity.x, 2, 1e-6);
    Best later = check_same_ending(&best, &start_later, 20); // between the two sensors
    assert_non_null(later.candidate.scenario->events.at[0].when);
    Best timetabled = check_same_ending(&best, &schedule_triggers, 0);
    assert_int_equal(timetabled.candidate.scenario->events.count, 2);
    assert_null(timetabled.candidate.scenario->events.at[0].when);
    candidate_free(&timetabled.candidate);
    candidate_free(&later.candidate);
    candidate_free(&best.candidate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_later_start_ends_in_the_same_state),
        cmocka_unit_test(a_trigger_is_kept_or_given_its_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
