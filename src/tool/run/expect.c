#include "tool/run/expect.h"

#include "engine/2d/math/dvec.h"
#include "engine/common/sort.h"
#include "physim/results.h"

#include <stdlib.h>

bool checker_create(const Scenario *scenario, Checker *checker, Error *error) {
    *checker = (Checker){.scenario = scenario};
    if (!ARRAY_RESIZE(&default_allocator, checker->tallies, scenario->expectations.count) ||
        !ARRAY_RESIZE(&default_allocator, checker->disabled, scenario->bodies.count)) {
        return error_no_memory(error);
    }
    for (uint32_t i = 0; i < checker->tallies.count; i++) {
        checker->tallies.at[i] = (Tally){.outcome = {GRADE_PASSED, .body = SCENARIO_NONE}};
        checker->counts_overlaps |= scenario->expectations.at[i].kind == EXPECT_SENSOR;
    }
    for (uint32_t i = 0; i < checker->disabled.count; i++) {
        checker->disabled.at[i] = !scenario->bodies.at[i].def.enabled;
    }
    return true;
}

void checker_free(Checker *checker) {
    ARRAY_FREE(&default_allocator, checker->tallies);
    ARRAY_FREE(&default_allocator, checker->disabled);
    ARRAY_FREE(&default_allocator, checker->begins);
    ARRAY_FREE(&default_allocator, checker->ends);
}

// Tests a value against one bound. NaN stands for a value that this run cannot tell.
static void test(Tally *tally, const Expectation *expectation, Outcome seen) {
    const Bound *bound = &expectation->bounds[seen.bound];
    if (isnan(seen.value)) {
        tally->incomplete = true;
    } else if (tally->outcome.grade != GRADE_FAILED &&
               (seen.value < bound->low || seen.value > bound->high)) {
        tally->outcome = seen;
        tally->outcome.grade = GRADE_FAILED;
    }
}

static double state_quantity(const PhysimBodyState *own, const PhysimBodyState *base,
                             Quantity quantity) {
    const PhysimBodyState state = state_difference(own, base);
    return quantity < QUANTITY_SPEED       ? field_value(&state, (StateField)quantity)
           : quantity == QUANTITY_SPEED    ? dvec_length(state.velocity)
           : quantity == QUANTITY_DISTANCE ? dvec_length(state.position)
                                           : NAN;
}

static void check_body(Tally *tally, const Expectation *expectation, const RunStep *step,
                       uint32_t body, const PhysimBodyId *ids) {
    static const PhysimBodyState at_rest;
    const PhysimBodyState *states = step->frame.states;
    const PhysimBodyState *base =
        expectation->relative_to == SCENARIO_NONE ? &at_rest : &states[expectation->relative_to];
    for (uint32_t bound = 0; bound < expectation->bound_count; bound++) {
        const Quantity quantity = expectation->bounds[bound].quantity;
        const double value = quantity == QUANTITY_AWAKE && step->world
                                 ? physim_body_flag(step->world, ids[body], PHYSIM_BODY_AWAKE)
                                 : state_quantity(&states[body], base, quantity);
        test(tally, expectation,
             (Outcome){.bound = bound, .step = step->frame.step, .body = body, .value = value});
    }
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

// A body with several shapes may be there more than once.
static bool list_overlaps(const PhysimWorld *world, PhysimEventType type, KeyArray *overlaps) {
    size_t count = 0;
    const PhysimEvent *events = physim_world_events(world, &count);
    overlaps->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (events[i].type == type &&
            !ARRAY_PUSH(&default_allocator, *overlaps,
                        key_of(events[i].shape_a.index, events[i].body_b.index))) {
            return false;
        }
    }
    if (overlaps->count > 1) {
        qsort(overlaps->at, overlaps->count, sizeof *overlaps->at, compare_keys);
    }
    return true;
}

static uint32_t count_between(const KeyArray *keys, uint64_t first, uint64_t end) {
    return keys_lower_bound(keys, end) - keys_lower_bound(keys, first);
}

static uint64_t count_overlaps(const KeyArray *overlaps, const Expectation *expectation) {
    uint64_t count = 0;
    for (uint32_t i = 0; overlaps->count > 0 && i < expectation->shape_count; i++) {
        const uint32_t shape = expectation->shapes[i];
        const uint32_t with_any = count_between(overlaps, key_of(shape, 0), key_of(shape + 1, 0));
        count += expectation->body_count == 0 ? with_any : 0;
        if (with_any < expectation->body_count) { // either list may be long
            const uint64_t *keys = overlaps->at + keys_lower_bound(overlaps, key_of(shape, 0));
            for (uint32_t k = 0; k < with_any; k++) {
                count += expectation_has_body(expectation, key_low(keys[k]));
            }
            continue;
        }
        for (uint32_t k = 0; k < expectation->body_count; k++) {
            const uint64_t key = key_of(shape, expectation->bodies[k]);
            count += count_between(overlaps, key, key + 1);
        }
    }
    return count;
}

// For the kinds of expectation that are about no one body. `values` is by quantity.
static void test_all(Tally *tally, const Expectation *expectation, uint32_t step,
                     const double values[QUANTITY_COUNT]) {
    for (uint32_t bound = 0; bound < expectation->bound_count; bound++) {
        const double value = values[expectation->bounds[bound].quantity];
        test(tally, expectation,
             (Outcome){.bound = bound, .step = step, .body = SCENARIO_NONE, .value = value});
    }
}

static void check(Checker *checker, uint32_t index, const RunStep *step, const PhysimBodyId *ids) {
    const Expectation *expectation = &checker->scenario->expectations.at[index];
    Tally *tally = &checker->tallies.at[index];
    switch (expectation->kind) {
    case EXPECT_BODY:
        for (uint32_t i = 0; i < expectation->body_count; i++) {
            const uint32_t body = expectation->bodies[i];
            if (!expectation->only_enabled || !checker->disabled.at[body]) {
                check_body(tally, expectation, step, body, ids);
            }
        }
        break;
    case EXPECT_JOINT: {
        const double values[QUANTITY_COUNT] = {
            [QUANTITY_COORDINATE] =
                joint_coordinate(checker->scenario, expectation->joint, step->frame.states)};
        test_all(tally, expectation, step->frame.step, values);
        break;
    }
    case EXPECT_SENSOR:
        if (!step->world) {
            tally->incomplete = true;
        } else if (step->frame.step > checker->first_step) {
            tally->begins += count_overlaps(&checker->begins, expectation);
            tally->ends += count_overlaps(&checker->ends, expectation);
        }
        break;
    case EXPECT_TOUCH:
        tally->incomplete = true;
        break;
    case EXPECT_METRIC:
        break;
    }
}

// An event comes after its step is reported, so only those of earlier steps have happened.
static void follow_events(Checker *checker, uint32_t step) {
    const Scenario *scenario = checker->scenario;
    for (; checker->next_event < scenario->events.count; checker->next_event++) {
        const ScenarioEvent *event = &scenario->events.at[checker->next_event];
        if (event->step >= step) {
            break;
        }
        if (event->target == EVENT_BODY && event->has_enabled) {
            checker->disabled.at[event->index] = !event->enabled;
        }
    }
}

bool checker_step(Checker *checker, const RunStep *step, const PhysimBodyId *bodies) {
    const uint32_t now = step->frame.step;
    follow_events(checker, now);
    if (step->world && checker->counts_overlaps &&
        !(list_overlaps(step->world, PHYSIM_EVENT_SENSOR_BEGIN, &checker->begins) &&
          list_overlaps(step->world, PHYSIM_EVENT_SENSOR_END, &checker->ends))) {
        return false;
    }
    for (uint32_t i = 0; i < checker->tallies.count; i++) {
        const Expectation *expectation = &checker->scenario->expectations.at[i];
        if (!expectation->cut_off && expectation->first_step <= now &&
            now <= expectation->last_step && checker->tallies.at[i].outcome.grade != GRADE_FAILED) {
            check(checker, i, step, bodies);
        }
    }
    return true;
}

static Outcome grade(Tally tally, const Expectation *expectation, const RunResult *result,
                     uint32_t planned_steps) {
    const bool whole_run = expectation->kind == EXPECT_METRIC;
    const uint32_t last = whole_run ? planned_steps : expectation->last_step;
    tally.incomplete |= expectation->cut_off || result->steps < last;
    if (!tally.incomplete && (whole_run || expectation->kind == EXPECT_SENSOR)) {
        const double values[QUANTITY_COUNT] = {
            [QUANTITY_BEGINS] = (double)tally.begins,
            [QUANTITY_ENDS] = (double)tally.ends,
            [QUANTITY_VALUE] = whole_run ? result->metrics.values[expectation->metric] : 0,
        };
        test_all(&tally, expectation, last, values);
    }
    if (tally.incomplete && tally.outcome.grade != GRADE_FAILED) {
        tally.outcome.grade = GRADE_SKIPPED;
    }
    return tally.outcome;
}

void checker_finish(const Checker *checker, RunResult *result) {
    const Scenario *scenario = checker->scenario;
    for (uint32_t i = 0; i < result->outcomes.count; i++) {
        result->outcomes.at[i] =
            grade(checker->tallies.at[i], &scenario->expectations.at[i], result, scenario->steps);
        result->grades[result->outcomes.at[i].grade]++;
    }
}
