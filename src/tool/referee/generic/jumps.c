// Jumps. A body that is turned aside at most once in a step of length h moves by
//     |Δx − h·(v₀ + v₁)/2| ≤ h·|v₁ − v₀|/2
// for its velocities v₀ and v₁ before and after, under any integrator; and its angle likewise. What
// exceeds that is its stray. Among several impacts it may also have moved, unseen, at up to twice
// the greatest speed in its group.
#include "tool/referee/generic/state.h"

// Whether it turns so little that its outline cannot meet another twice.
static bool keeps_its_outline(const Referee *referee, uint32_t body) {
    return referee->changes.at[body].top_spin * referee->model.solids.at[body].arm <=
           referee->scenario->tolerances.ghost_speed;
}

bool meets_once_at_most(const Referee *referee, uint32_t body) {
    const Company *company = &referee->companies.at[body];
    if (company->contacts == 0) {
        return referee->bodies.at[body].live_joints == 0;
    }
    return is_in_lone_pair(referee, body) && keeps_its_outline(referee, body) &&
           keeps_its_outline(referee, referee->model.pieces.at[company->other].body);
}

// The greatest speed that it could have had between its states.
static double hidden_speed(const Referee *referee, const Group *group, uint32_t body) {
    const bool is_free =
        referee->model.solids.at[body].mass.mass == 0 || meets_once_at_most(referee, body);
    if (is_free && !referee->motions.at[body].has_waypoints) {
        return 0;
    }
    // Between a kinematic body and a wall there is no bound.
    return group->carried ? INFINITY : 2 * group->pace;
}

bool jumps_judge(const Referee *referee, const Group *group, RefereeWorker *worker) {
    const Scenario *scenario = referee->scenario;
    bool jumped = false;
    for (uint32_t body = group->first; body != SCENARIO_NONE; body = next_member(referee, body)) {
        const BodyChange *change = &referee->changes.at[body];
        const double swing = change->stray_turn * referee->model.solids.at[body].reach;
        const double stray = dmax(change->stray, swing);
        if (stray <= scenario->tolerances.jump ||
            stray <= scenario->tolerances.jump +
                         (change->gain + hidden_speed(referee, group, body)) / scenario->hz) {
            continue;
        }
        const bool linear = change->stray >= swing;
        worker_report(worker, body_incident(referee, INCIDENT_JUMP, body,
                                            linear ? change->stray : change->stray_turn,
                                            linear ? "m" : "rad"));
        jumped = true;
    }
    return jumped;
}
