#include "tool/shrink/fair_start.h"

#include "engine/common/sort.h"
#include "tool/run/lint.h"
#include "tool/shrink/lattices.h"

enum {
    RUN_UP = 5,         // steps
    MOST_PROBES = 4000, // particles, over all the soft bodies
};

// Of the culprits' pairs, or of all if there are none.
static bool count_strained_pairs(const Scenario *scenario, Culprits culprits, uint32_t *count,
                                 Error *error) {
    KeyArray pairs = {0};
    const bool ok = lint_strained_pairs(scenario, &pairs, error);
    const int named = (culprits.bodies[0] != SCENARIO_NONE) + (culprits.bodies[1] != SCENARIO_NONE);
    *count = 0;
    for (uint32_t i = 0; i < pairs.count; i++) {
        const int theirs = culprits_have(culprits, scenario, key_high(pairs.at[i])) +
                           culprits_have(culprits, scenario, key_low(pairs.at[i]));
        *count += theirs >= named;
    }
    ARRAY_FREE(&default_allocator, pairs);
    return ok;
}

// A crowd is always strained somewhere, so a later start may take it as it is, apart from the
// culprits. It must leave a run-up, from which the few bodies that matter can later start cleanly.
static bool adds_strain(const Candidate *best, const Candidate *candidate, bool lenient, bool *adds,
                        Error *error) {
    const Culprits everything = {{SCENARIO_NONE, SCENARIO_NONE}, SCENARIO_NONE};
    const bool as_it_is =
        candidate->start > best->start && (lenient || candidate->sighting.step >= RUN_UP);
    // A later start keeps every body, and so every index.
    const Culprits culprits = as_it_is ? candidate_culprits(candidate) : everything;
    uint32_t now = 0, before = 0;
    const bool ok = count_strained_pairs(candidate->scenario, culprits, &now, error) &&
                    (now == 0 || count_strained_pairs(best->scenario, culprits, &before, error));
    *adds = now > before;
    return ok;
}

// Lint tests only a soft body's particles, and those of a coarse one may lie all round a shape. So
// it is given finer ones.
static bool has_sunk_soft_body(const Candidate *candidate, bool *has, Error *error) {
    Scenario *scenario = NULL;
    Candidate finer = {0};
    KeyArray pairs = {0};
    bool ok = candidate_read(candidate, NULL, &scenario, error);
    if (ok) {
        const uint32_t growth = 1u << scenario->dimensions;
        for (uint32_t count = scenario->bodies.count - scenario_rigid_count(scenario);
             count <= MOST_PROBES / growth; count *= growth) {
            for (uint32_t i = 0; i < scenario->soft_bodies.count; i++) {
                DEF_OF(scenario, &scenario->soft_bodies.at[i], spacing) /= 2;
            }
        }
        ok = make_lattices(scenario, &finer, error) &&
             lint_strained_pairs(finer.scenario, &pairs, error);
    }
    *has = false;
    for (uint32_t i = 0; ok && i < pairs.count; i++) {
        *has |= scenario_soft_of(finer.scenario, key_high(pairs.at[i])) ||
                scenario_soft_of(finer.scenario, key_low(pairs.at[i]));
    }
    ARRAY_FREE(&default_allocator, pairs);
    candidate_free(&finer);
    scenario_destroy(scenario);
    return ok || error->kind == ERROR_INPUT; // the spacing may be too fine to be read
}

static bool sinks_soft_body(const Candidate *best, const Candidate *candidate, bool *sinks,
                            Error *error) {
    bool now = false, before = false;
    const bool ok = candidate->scenario->soft_bodies.count == 0 ||
                    (has_sunk_soft_body(candidate, &now, error) &&
                     (!now || has_sunk_soft_body(best, &before, error)));
    *sinks = now && !before;
    return ok;
}

// Whether the state at step 0 is out of range already, on the same side as at the fault.
static bool starts_out_of_range(const Candidate *candidate, bool *out, Error *error) {
    Expectation at_start = *candidate_expectation(candidate);
    *out = false;
    if (expectation_sums(&at_start) || at_start.any_step) {
        return true;
    }
    Scenario start = *candidate->scenario;
    start.steps = at_start.first_step = at_start.last_step = 0;
    start.expectations.at = &at_start;
    RunResult result;
    const bool ok = run_scenario(&start, &(RunOptions){.no_referee = true}, &result, error);
    if (ok && result.outcomes.at[0].grade == GRADE_FAILED) {
        *out = (outcome_miss(&at_start, result.outcomes.at) > 0) ==
               (outcome_miss(&at_start, &candidate->sighting.outcome) > 0);
    }
    run_result_free(&result);
    return ok || error->kind == ERROR_INPUT;
}

bool starts_fairly(const Candidate *best, const Candidate *candidate, bool lenient, bool *fair,
                   Error *error) {
    bool strained = false, out = false, was_out = false;
    const bool ok = adds_strain(best, candidate, lenient, &strained, error) &&
                    (strained || sinks_soft_body(best, candidate, &strained, error)) &&
                    starts_out_of_range(candidate, &out, error) &&
                    (!out || starts_out_of_range(best, &was_out, error));
    *fair = !strained && (!out || was_out);
    return ok;
}
