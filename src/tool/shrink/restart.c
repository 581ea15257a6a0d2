// Starting from the state of a later step. A scenario cannot hold the solver's memory of contacts,
// so the run from there is close to the first, and not the same.
#include "engine/common/trig.h"
#include "tool/scenario/joint_pose.h"
#include "tool/shrink/later_events.h"
#include "tool/shrink/soft_start.h"

#include <math.h>

// The latest first: close together before the fault, and again near step 0.
static bool list_starts(const Reduction *reduction, const Best *best, IndexArray *items,
                        Error *error) {
    (void)reduction;
    if (fault_keeps_value(&best->fault) || best->candidate.sighting.step == 0) {
        return true;
    }
    uint32_t latest = best->candidate.sighting.step - 1;
    if (!limit_start_to_rest_shapes(best, &latest, error)) {
        return false;
    }
    const uint32_t end = latest + 1;
    bool ok = true;
    for (uint32_t back = 1; ok && 2 * back < end; back += 1 + back / 3) {
        ok = ARRAY_PUSH(&default_allocator, *items, end - back);
    }
    for (uint32_t step = end / 2; ok && step > 0; step -= 1 + step / 3) {
        ok = ARRAY_PUSH(&default_allocator, *items, step);
    }
    return ok || error_no_memory(error);
}

typedef struct Restart {
    uint32_t step;
    Scenario *scenario;
    bool shifted;
} Restart;

static Physim3BodyState state_of(const RunStep *step, uint32_t body) {
    return body == SCENARIO_NONE ? scenario_first_state(step->scenario, body).space
                                 : step->frame.states3[body];
}

// A 3D joint's turn counts from step 0, so a hinge's reference takes up its angle, with whole
// turns.
static void follow_hinges(const RunStep *step, Scenario *later) {
    for (uint32_t i = 0; i < later->joints.count; i++) {
        const ScenarioJoint *joint = &step->scenario->joints.at[i];
        if (joint->def3.type == PHYSIM_JOINT_REVOLUTE) {
            const Physim3BodyState a = state_of(step, joint->a), b = state_of(step, joint->b);
            const JointPose pose = joint_pose(step->scenario, joint, &a, &b);
            double *reference = &later->joints.at[i].def3.reference_angle;
            const double turns =
                (pose.rate / later->hz - *reference - pose.coordinate) / (2 * TRIG_PI);
            *reference = -pose.coordinate - 2 * TRIG_PI * round(turns);
        }
    }
}

static bool take_states(void *context, const RunStep *step) {
    Restart *restart = context;
    Scenario *scenario = restart->scenario;
    // A trace does not tell of sleep, so there a body is awake once it has moved.
    for (uint32_t i = 0; step->frame.step > 0 && i < step->frame.changed_count; i++) {
        DEF_OF(scenario, &scenario->bodies.at[step->frame.changed[i]], awake) = true;
    }
    if (scenario->dimensions == 3 && step->frame.step > 0) {
        follow_hinges(step, scenario);
    }
    if (step->frame.step < restart->step) {
        return true;
    }
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        ScenarioBody *body = &scenario->bodies.at[i];
        if (scenario->dimensions == 3) {
            body->def3.state = step->frame.states3[i];
        } else {
            body->def.state = step->frame.states[i];
        }
        if (step->simulation && body->def.type == PHYSIM_BODY_DYNAMIC) {
            DEF_OF(scenario, body, awake) = simulation_is_awake(step->simulation, i);
        }
    }
    soft_bodies_start_from(step, scenario);
    restart->shifted = events_start_from(step, scenario);
    return false;
}

static bool apply_start(const Reduction *reduction, const Best *best, Items items,
                        Scenario **scenario, Error *error) {
    (void)reduction;
    if (!candidate_read(&best->candidate, NULL, scenario, error)) {
        return false;
    }
    Restart restart = {items.at[0], *scenario, false};
    if (!best_run(best, (StepVisitor){take_states, &restart, NULL}, error)) {
        return false;
    }
    if (!restart.shifted) {
        return error_no_memory(error);
    }
    Expectation *expectation = (*scenario)->expectations.at;
    expectation->first_step -=
        expectation->first_step < restart.step ? expectation->first_step : restart.step;
    expectation->last_step -= restart.step;
    (*scenario)->steps -= restart.step;
    return true;
}

const Reduction start_later = {"starting later", SCHEDULE_SINGLY, GAIN_ANY, .list = list_starts,
                               .apply = apply_start};
