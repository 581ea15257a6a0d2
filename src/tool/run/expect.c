#include "tool/run/expect.h"

#include "engine/2d/math/dvec.h"
#include "engine/common/sort.h"
#include "engine/common/vec3.h"
#include "physim/results.h"

#include <stdlib.h>

Tally tally_start(const Expectation *expectation) {
    return (Tally){.outcome = {expectation->any_step ? GRADE_FAILED : GRADE_PASSED,
                               .body = SCENARIO_NONE, .value = expectation->any_step ? NAN : 0}};
}

bool checker_create(const Scenario *scenario, Checker *checker, Error *error) {
    *checker = (Checker){.scenario = scenario};
    if (!ARRAY_RESIZE(&default_allocator, checker->tallies, scenario->expectations.count) ||
        !agenda_create(scenario, &checker->agenda)) {
        return error_no_memory(error);
    }
    for (uint32_t i = 0; i < checker->tallies.count; i++) {
        checker->tallies.at[i] = tally_start(&scenario->expectations.at[i]);
        checker->counts_overlaps |= scenario->expectations.at[i].kind == EXPECT_SENSOR;
    }
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        const ScenarioEvent *event = &scenario->events.at[i];
        checker->has_triggers |= event->when != NULL;
        checker->triggers_enable |=
            event->when && event->target != EVENT_JOINT && event->has_enabled;
    }
    return true;
}

void checker_free(Checker *checker) {
    ARRAY_FREE(&default_allocator, checker->tallies);
    agenda_free(&checker->agenda);
    ARRAY_FREE(&default_allocator, checker->begins);
    ARRAY_FREE(&default_allocator, checker->ends);
}

// What one step, or one total, shows of an expectation.
typedef struct Finding {
    const Expectation *expectation;
    uint32_t step;
    Outcome miss; // the first value that is out of range, or for "any" step the furthest
    bool tested, missed, unknown;
} Finding;

static double distance_outside(const Expectation *expectation, const Outcome *seen) {
    const Bound *bound = &expectation->bounds[seen->bound];
    return isnan(seen->value) ? INFINITY
                              : dmax(bound->low - seen->value, seen->value - bound->high);
}

// Tests a value against one bound. NaN stands for a value that this run cannot tell.
static void test(Finding *finding, uint32_t bound, uint32_t body, double value) {
    const Expectation *expectation = finding->expectation;
    const Outcome seen = {GRADE_FAILED, bound, finding->step, body, value};
    finding->tested = true;
    finding->unknown |= isnan(value);
    if ((value < expectation->bounds[bound].low || value > expectation->bounds[bound].high) &&
        (!finding->missed ||
         (expectation->any_step &&
          distance_outside(expectation, &seen) > distance_outside(expectation, &finding->miss)))) {
        finding->miss = seen;
        finding->missed = true;
    }
}

static void add_finding(Tally *tally, const Finding *finding) {
    const Expectation *expectation = finding->expectation;
    if (!expectation->any_step) {
        tally->incomplete |= finding->unknown;
        tally->outcome = finding->missed ? finding->miss : tally->outcome;
    } else if (finding->missed) {
        if (distance_outside(expectation, &finding->miss) <
            distance_outside(expectation, &tally->outcome)) {
            tally->outcome = finding->miss;
        }
    } else if (finding->unknown) {
        tally->incomplete = true;
    } else if (finding->tested) {
        tally->outcome = (Outcome){GRADE_PASSED, .step = finding->step, .body = SCENARIO_NONE};
    }
}

// No later step can change its grade.
static bool is_settled(const Tally *tally, const Expectation *expectation) {
    return tally->outcome.grade == (expectation->any_step ? GRADE_PASSED : GRADE_FAILED);
}

// These two give NaN for what is not of a body's state.
static double plane_quantity(const double *own, const double *base, Quantity quantity) {
    if (quantity < QUANTITY_SPEED) {
        return own[quantity] - base[quantity];
    }
    const StateField x = quantity == QUANTITY_SPEED ? FIELD_VX : FIELD_X;
    return quantity == QUANTITY_AWAKE
               ? NAN
               : dvec_length((DVec){own[x] - base[x], own[x + 1] - base[x + 1]});
}

static double space_quantity(const Physim3BodyState *own, const Physim3BodyState *base,
                             Quantity quantity) {
    if (quantity == QUANTITY_TILT) {
        const PhysimVec3 up = {0, 1, 0};
        return vec3_angle(quat_rotate(own->rotation, up), quat_rotate(base->rotation, up));
    }
    const PhysimVec3 at = vec3_sub(own->position, base->position);
    const PhysimVec3 v = vec3_sub(own->velocity, base->velocity);
    const PhysimVec3 w = vec3_sub(own->angular_velocity, base->angular_velocity);
    const double values[QUANTITY_COUNT] = {
        [FIELD_X] = at.x,      [FIELD_Y] = at.y,
        [QUANTITY_Z] = at.z,   [QUANTITY_DISTANCE] = vec3_length(at),
        [FIELD_VX] = v.x,      [FIELD_VY] = v.y,
        [QUANTITY_VZ] = v.z,   [QUANTITY_SPEED] = vec3_length(v),
        [QUANTITY_WX] = w.x,   [QUANTITY_WY] = w.y,
        [QUANTITY_WZ] = w.z,   [QUANTITY_SPIN] = vec3_length(w),
        [QUANTITY_AWAKE] = NAN};
    return values[quantity];
}

static void check_body(Finding *finding, const RunStep *step, uint32_t body,
                       const BodyState *base) {
    const Expectation *expectation = finding->expectation;
    const Frame *frame = &step->frame;
    for (uint32_t bound = 0; bound < expectation->bound_count; bound++) {
        const Quantity quantity = expectation->bounds[bound].quantity;
        test(finding, bound, body,
             quantity == QUANTITY_AWAKE && step->simulation
                 ? simulation_is_awake(step->simulation, body)
             : frame->dimensions == 3
                 ? space_quantity(&frame->states3[body], &base->space, quantity)
                 : plane_quantity(frame->numbers + (size_t)body * FIELD_COUNT, base->numbers,
                                  quantity));
    }
}

// A soft body's state is that of the centre of mass of the particles that are not pinned, or of all
// if none moves. It is awake if any of them is.
static void check_whole(Finding *finding, const RunStep *step, const BodyState *base) {
    const Expectation *expectation = finding->expectation;
    const Scenario *scenario = step->scenario;
    const ScenarioSoft *soft = scenario_soft_of(scenario, expectation->bodies[0]);
    const double mass = soft_moving_mass(scenario, soft);
    Physim3BodyState centre = {.rotation = QUAT_IDENTITY};
    bool awake = false;
    for (uint32_t i = soft->first_particle; i < soft_end(soft); i++) {
        const double share =
            mass > 0 ? particle_mass(scenario, i) / mass : 1.0 / soft->particle_count;
        const BodyState own = step_state(step, i);
        const Physim3BodyState state = state_in_space(scenario->dimensions, &own);
        centre.position = vec3_add_scaled(centre.position, share, state.position);
        centre.velocity = vec3_add_scaled(centre.velocity, share, state.velocity);
        awake = awake || (step->simulation && simulation_is_awake(step->simulation, i));
    }
    const Physim3BodyState origin = state_in_space(scenario->dimensions, base);
    for (uint32_t bound = 0; bound < expectation->bound_count; bound++) {
        const Quantity quantity = expectation->bounds[bound].quantity;
        test(finding, bound, SCENARIO_NONE,
             quantity == QUANTITY_AWAKE && step->simulation
                 ? awake
                 : space_quantity(&centre, &origin, quantity));
    }
}

static void check_bodies(const Checker *checker, Finding *finding, const RunStep *step) {
    const Expectation *expectation = finding->expectation;
    if (expectation->only_enabled && checker->triggers_enable && !step->simulation) {
        finding->unknown = true;
        return;
    }
    const BodyState base = step_state(step, expectation->relative_to);
    if (expectation->as_whole) {
        check_whole(finding, step, &base);
        return;
    }
    for (uint32_t i = 0; i < expectation->body_count; i++) {
        const uint32_t body = expectation->bodies[i];
        if (!expectation->only_enabled || !checker->agenda.disabled.at[body]) {
            check_body(finding, step, body, &base);
        }
    }
}

static double joint_quantity(const Tally *tally, const RunStep *step, uint32_t joint,
                             Quantity quantity) {
    if (quantity == QUANTITY_COORDINATE) {
        return step->scenario->dimensions == 3
                   ? tally->gauge.pose.coordinate
                   : joint_coordinate(step->scenario, joint, step->frame.states);
    }
    if (quantity == QUANTITY_SWING) {
        return tally->gauge.pose.swing;
    }
    if (!step->simulation) {
        return NAN;
    }
    if (quantity == QUANTITY_BROKEN) {
        return simulation_is_broken(step->simulation, joint);
    }
    const ReactionSize reaction = simulation_reaction(step->simulation, joint);
    return quantity == QUANTITY_FORCE ? reaction.force : reaction.torque;
}

// A reaction is a mean over a step, so step 0 has none: it neither breaks a rule nor meets one.
static void check_joint(const Tally *tally, Finding *finding, const RunStep *step) {
    const Expectation *expectation = finding->expectation;
    bool whole = true;
    for (uint32_t bound = 0; bound < expectation->bound_count; bound++) {
        const Quantity quantity = expectation->bounds[bound].quantity;
        if (finding->step > 0 || (quantity != QUANTITY_FORCE && quantity != QUANTITY_TORQUE)) {
            test(finding, bound, SCENARIO_NONE,
                 joint_quantity(tally, step, expectation->joint, quantity));
        } else {
            whole = false;
        }
    }
    finding->tested = whole;
    finding->missed &= whole || !expectation->any_step;
    finding->unknown |= !whole && expectation->last_step == 0;
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

// A body with several shapes may be there more than once.
static bool list_overlaps(const Simulation *simulation, PhysimEventType type, KeyArray *overlaps) {
    overlaps->count = 0;
    for (size_t i = 0; i < simulation->events.count; i++) {
        const Physim3Event event = world_event(&simulation->events, i);
        if (event.type == type && !ARRAY_PUSH(&default_allocator, *overlaps,
                                              key_of(event.shape_a.index, event.body_b.index))) {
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

static void test_counts(Finding *finding, uint64_t begins, uint64_t ends) {
    for (uint32_t bound = 0; bound < finding->expectation->bound_count; bound++) {
        const bool of_begins = finding->expectation->bounds[bound].quantity == QUANTITY_BEGINS;
        test(finding, bound, SCENARIO_NONE, (double)(of_begins ? begins : ends));
    }
}

static void count(const Checker *checker, Tally *tally, Finding *finding, const RunStep *step) {
    const Expectation *expectation = finding->expectation;
    const bool of_touch = expectation->kind == EXPECT_TOUCH;
    if (!step->simulation || (of_touch && !step->simulation->playback.follows_touches)) {
        finding->unknown = true;
        return;
    }
    if (finding->step == checker->first_step) {
        return; // nothing has led up to it in this run
    }
    const Touches *touches = &step->simulation->playback.touches;
    const uint64_t begins = of_touch ? touches_begun(touches, step->scenario, &expectation->touch)
                                     : count_overlaps(&checker->begins, expectation);
    const uint64_t ends = of_touch ? touches_ended(touches, step->scenario, &expectation->touch)
                                   : count_overlaps(&checker->ends, expectation);
    tally->begins += begins;
    tally->ends += ends;
    if (expectation->any_step) {
        test_counts(finding, begins, ends);
    }
}

static void check(Checker *checker, uint32_t index, const RunStep *step) {
    Tally *tally = &checker->tallies.at[index];
    Finding finding = {&checker->scenario->expectations.at[index], .step = step->frame.step};
    switch (finding.expectation->kind) {
    case EXPECT_BODY:
        check_bodies(checker, &finding, step);
        break;
    case EXPECT_JOINT:
        check_joint(tally, &finding, step);
        break;
    case EXPECT_SENSOR:
    case EXPECT_TOUCH:
        count(checker, tally, &finding, step);
        break;
    case EXPECT_METRIC:
        finding.unknown = checker->has_triggers && !step->simulation;
        break;
    }
    add_finding(tally, &finding);
}

bool checker_step(Checker *checker, const RunStep *step) {
    const uint32_t now = step->frame.step;
    for (ScenarioEvent event; agenda_next(&checker->agenda, step->frame.history, now, &event);) {
    }
    if (step->simulation && checker->counts_overlaps &&
        !(list_overlaps(step->simulation, PHYSIM_EVENT_SENSOR_BEGIN, &checker->begins) &&
          list_overlaps(step->simulation, PHYSIM_EVENT_SENSOR_END, &checker->ends))) {
        return false;
    }
    for (uint32_t i = 0; i < checker->tallies.count; i++) {
        const Expectation *expectation = &checker->scenario->expectations.at[i];
        if (expectation->kind == EXPECT_JOINT && checker->scenario->dimensions == 3) {
            joint_gauge_step(&checker->tallies.at[i].gauge, expectation->joint, step);
        }
        if (!expectation->cut_off && expectation->first_step <= now &&
            now <= expectation->last_step && !is_settled(&checker->tallies.at[i], expectation)) {
            check(checker, i, step);
        }
    }
    return true;
}

static Outcome grade(Tally tally, const Expectation *expectation, const RunResult *result,
                     uint32_t planned_steps) {
    const bool whole_run = expectation->kind == EXPECT_METRIC;
    Finding total = {expectation, .step = whole_run ? planned_steps : expectation->last_step};
    tally.incomplete |=
        expectation->cut_off || result->steps < total.step || isnan(tally.outcome.value);
    if (!tally.incomplete && expectation_sums(expectation)) {
        if (whole_run) {
            test(&total, 0, SCENARIO_NONE, result->metrics.values[expectation->metric]);
        } else {
            test_counts(&total, tally.begins, tally.ends);
        }
        add_finding(&tally, &total);
    }
    if (tally.incomplete && !is_settled(&tally, expectation)) {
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
