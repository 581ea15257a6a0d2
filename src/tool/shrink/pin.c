#include "tool/shrink/pin.h"

#include "tool/scenario/write.h"
#include "tool/shrink/fault.h"
#include "tool/shrink/naming.h"
#include "tool/support/interrupt.h"
#include "tool/support/number.h"

#include <math.h>

// An expectation of the scenario's, or a new bound on a figure.
typedef struct Choice {
    uint32_t expectation; // or SCENARIO_NONE
    Outcome outcome;
    Metric metric;
    double most;
} Choice;

typedef struct Survey {
    bool whole; // the run must go to its end
    Metric first;
} Survey;

// Stopping a body early is how several methods avoid worse, so any other incident comes before it.
static bool note_first_incident(void *context, const RunStep *step) {
    Survey *survey = context;
    for (uint32_t i = 0; i < step->verdict.incident_count && survey->first == METRIC_COUNT; i++) {
        const Metric metric = figure_of_incident(step->verdict.incidents[i].kind);
        survey->first = metric == METRIC_LOST_TIME ? METRIC_COUNT : metric;
    }
    return survey->whole || survey->first == METRIC_COUNT;
}

static bool choose_expectation(const Scenario *scenario, const RunResult *result, Metric keep,
                               Choice *choice) {
    uint32_t index = 0;
    for (uint32_t i = 0; i < result->outcomes.count; i++) {
        const Expectation *expectation = &scenario->expectations.at[i];
        if (result->outcomes.at[i].grade == GRADE_FAILED &&
            (keep == METRIC_COUNT ||
             (expectation->kind == EXPECT_METRIC && expectation->metric == keep))) {
            *choice = (Choice){.expectation = index, .outcome = result->outcomes.at[i]};
            return true;
        }
        index += !expectation->cut_off; // those are not written
    }
    return false;
}

static bool no_such_fault(const Scenario *scenario, Metric metric, double value, Error *error) {
    return error_set(error, ERROR_INPUT, "%s: nothing to shrink: %s %s", scenario->name,
                     isnan(value) ? "this run cannot tell" : "the run has no",
                     metric_names[metric]);
}

static bool choose_figure(const Scenario *scenario, const RunResult *result, Metric keep,
                          Metric first, Choice *choice, Error *error) {
    if (keep != METRIC_COUNT) {
        const double value = result->metrics.values[keep];
        choice->most = number_round(value / 2, 1);
        return value > 0 || no_such_fault(scenario, keep, value, error);
    }
    const bool lost_time = result->metrics.values[METRIC_LOST_TIME] > 0;
    choice->metric = first == METRIC_COUNT && lost_time ? METRIC_LOST_TIME : first;
    return choice->metric != METRIC_COUNT ||
           error_set(error, ERROR_INPUT,
                     "%s: nothing to shrink: no expectation fails, and there is no incident",
                     scenario->name);
}

static bool choose(const Scenario *scenario, const ShrinkOptions *options, Choice *choice,
                   Error *error) {
    const Metric keep = options->keep;
    *choice = (Choice){.expectation = SCENARIO_NONE, .metric = keep};
    if (keep != METRIC_COUNT && figure_has_incidents(keep)) {
        return true;
    }
    Survey survey = {scenario->expectations.count > 0 || keep != METRIC_COUNT, METRIC_COUNT};
    Progress progress;
    RunResult result;
    bool ok = run_while(scenario, &options->tested.options,
                        (StepVisitor){note_first_incident, &survey, &progress}, &result, error);
    // What went wrong before a state overflowed is what its cause is found from.
    if (ok || (result.diverged && !interrupt_pending())) {
        Error unsaid;
        ok = choose_expectation(scenario, &result, keep, choice) ||
             choose_figure(scenario, &result, keep, survey.first, choice, ok ? error : &unsaid);
    }
    run_result_free(&result);
    return ok;
}

// Leaves one expectation, with only the bound that was broken and the body that broke it; but of
// one that any step may meet, no part fails alone. It may point into the choice.
static bool narrow(Scenario *scenario, const Choice *choice, Error *error) {
    Expectation pinned = {.kind = EXPECT_METRIC,
                          .bounds = {{QUANTITY_VALUE, -INFINITY, choice->most}},
                          .last_step = scenario->steps,
                          .metric = choice->metric};
    if (choice->expectation != SCENARIO_NONE) {
        pinned = scenario->expectations.at[choice->expectation];
    }
    if (!pinned.any_step) {
        pinned.bounds[0] = pinned.bounds[choice->outcome.bound];
        pinned.bound_count = 1;
    }
    if (!pinned.any_step && pinned.kind == EXPECT_BODY && !pinned.as_whole) {
        pinned.subject = scenario->bodies.at[choice->outcome.body].name;
        pinned.bodies = &choice->outcome.body;
        pinned.body_count = 1;
    }
    scenario->steps = pinned.last_step;
    scenario->expectations.count = 0;
    scenario->description = NULL;
    return ARRAY_PUSH(&default_allocator, scenario->expectations, pinned) || error_no_memory(error);
}

static bool see_it_fail(const Scenario *original, const ShrinkOptions *options, Metric metric,
                        Candidate *candidate, Error *error) {
    const Watch watch = {.figure = metric != METRIC_COUNT, .shows_progress = true};
    if (!fault_watch(candidate->scenario, &options->tested.options, watch, &candidate->sighting,
                     error)) {
        return false;
    }
    if (candidate->sighting.seen) {
        return true;
    }
    if (metric != METRIC_COUNT &&
        (options->keep == metric || isnan(candidate->sighting.outcome.value))) {
        return no_such_fault(original, metric, candidate->sighting.outcome.value, error);
    }
    return error_set(error, ERROR_RUN,
                     "%s: the fault did not happen again in a second run, so it cannot be shrunk",
                     original->name);
}

bool pin_fault(const Scenario *scenario, const ShrinkOptions *options, Candidate *candidate,
               Error *error) {
    Choice choice;
    Scenario *copy = NULL;
    const bool pinned = choose(scenario, options, &choice, error) &&
                        scenario_write_text(scenario, &candidate->text, error) &&
                        candidate_read(candidate, NULL, &copy, error) &&
                        name_everything(copy, error) && narrow(copy, &choice, error) &&
                        candidate_set(candidate, copy, error);
    scenario_destroy(copy);
    if (!pinned) {
        return false;
    }
    const Expectation *expectation = candidate_expectation(candidate);
    const bool too_high =
        choice.expectation == SCENARIO_NONE || choice.outcome.value > expectation->bounds[0].high;
    const bool figure = expectation->kind == EXPECT_METRIC && too_high;
    return see_it_fail(scenario, options, figure ? expectation->metric : METRIC_COUNT, candidate,
                       error);
}
