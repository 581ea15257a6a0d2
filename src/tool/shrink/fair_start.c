#include "tool/shrink/fair_start.h"

#include "engine/common/sort.h"
#include "tool/run/lint.h"

enum {
    RUN_UP = 5, // steps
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
                    starts_out_of_range(candidate, &out, error) &&
                    (!out || starts_out_of_range(best, &was_out, error));
    *fair = !strained && (!out || was_out);
    return ok;
}
