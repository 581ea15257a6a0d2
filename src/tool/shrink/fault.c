#include "tool/shrink/fault.h"

#include "tool/scenario/agenda.h"
#include "tool/scenario/storage.h"
#include "tool/shrink/fair_start.h"
#include "tool/support/interrupt.h"

#include <math.h>

enum {
    FINER_RATE = 16, // of the second control, as a multiple of the scenario's
};

// Shares of how far out of range the original's value was.
static const double least_miss = 0.5;  // that a candidate's must be, with a control
static const double most_change = 0.1; // by which it may differ from that value, without one

Metric figure_of_incident(IncidentKind kind) {
    switch (kind) {
    case INCIDENT_TUNNELING:
        return METRIC_TUNNELING;
    case INCIDENT_GHOST:
        return METRIC_GHOSTS;
    case INCIDENT_LIMIT_VIOLATION:
        return METRIC_LIMIT_VIOLATIONS;
    case INCIDENT_SNAG:
        return METRIC_SNAGS;
    case INCIDENT_MISSED_SENSOR:
        return METRIC_MISSED_SENSORS;
    case INCIDENT_LOST_TIME:
        return METRIC_LOST_TIME;
    case INCIDENT_ENERGY_SPIKE:
        return METRIC_ENERGY_SPIKES;
    case INCIDENT_ENERGY_LEAK:
        return METRIC_ENERGY_LEAKS;
    case INCIDENT_MOMENTUM_ERROR:
        return METRIC_MOMENTUM_ERRORS;
    case INCIDENT_BOUNCE_ERROR:
        return METRIC_BOUNCE_ERRORS;
    case INCIDENT_JOINT_GAP:
        return METRIC_JOINT_GAPS;
    case INCIDENT_DEEP_OVERLAP:
        return METRIC_DEEP_OVERLAPS;
    case INCIDENT_JUMP:
        return METRIC_JUMPS;
    default:
        return METRIC_COUNT;
    }
}

bool figure_has_incidents(Metric metric) {
    bool has = false;
    for (IncidentKind kind = 0; kind < INCIDENT_KIND_COUNT; kind++) {
        has |= figure_of_incident(kind) == metric;
    }
    return has;
}

typedef struct FigureWatch {
    const Expectation *expectation;
    const Culprits *culprits;
    Metrics totals;
    Sighting *sighting;
} FigureWatch;

static bool is_theirs(const Scenario *scenario, const Incident *incident,
                      const Culprits *culprits) {
    if (incident->joint != SCENARIO_NONE) {
        return incident->joint == culprits->joint;
    }
    return culprits_have(*culprits, scenario, incident->body_a) &&
           (incident->body_b == SCENARIO_NONE ||
            culprits_have(*culprits, scenario, incident->body_b));
}

static bool watch_figure(void *context, const RunStep *step) {
    FigureWatch *watch = context;
    Sighting *sighting = watch->sighting;
    const Metric metric = watch->expectation->metric;
    metrics_accumulate(&watch->totals, &step->verdict.metrics);
    const double total = watch->totals.values[metric];
    const bool too_high = total > watch->expectation->bounds[0].high;
    sighting->outcome = (Outcome){.grade = too_high       ? GRADE_FAILED
                                           : isnan(total) ? GRADE_SKIPPED
                                                          : GRADE_PASSED,
                                  .step = step->frame.step,
                                  .body = SCENARIO_NONE,
                                  .value = total};
    for (uint32_t i = 0; too_high && i < step->verdict.incident_count; i++) {
        const Incident *incident = &step->verdict.incidents[i];
        if (figure_of_incident(incident->kind) == metric &&
            (!watch->culprits || is_theirs(step->scenario, incident, watch->culprits))) {
            sighting->has_incident = true;
            sighting->incident = *incident;
            break;
        }
    }
    sighting->seen = too_high && (sighting->has_incident || !watch->culprits);
    return !sighting->seen;
}

static bool watch_run(const Scenario *scenario, RunOptions options, Watch watch, Sighting *sighting,
                      RunResult *result, Error *error) {
    const Expectation *expectation = scenario->expectations.at;
    FigureWatch figure = {expectation, watch.culprits, metrics_unknown(), sighting};
    Progress progress;
    const StepVisitor visitor = {watch.figure ? watch_figure : NULL, &figure,
                                 watch.shows_progress ? &progress : NULL};
    options.no_referee = expectation->kind != EXPECT_METRIC;
    *sighting = (Sighting){.outcome = {GRADE_SKIPPED, .value = NAN}};
    *result = (RunResult){0};
    if (watch.figure && options.engine && scenario_has_triggers(scenario)) {
        return true; // a trace does not say when they fired, so its figures prove nothing
    }
    const bool ran = run_while(scenario, &options, visitor, result, error);
    if (!watch.figure && (ran || result->diverged) && !interrupt_pending()) {
        sighting->outcome = result->outcomes.at[0];
        sighting->seen = sighting->outcome.grade == GRADE_FAILED;
    }
    sighting->step = expectation->any_step ? scenario->steps : sighting->outcome.step;
    return ran || sighting->seen;
}

bool fault_watch(const Scenario *scenario, const RunOptions *options, Watch watch,
                 Sighting *sighting, Error *error) {
    RunResult result;
    const bool ran = watch_run(scenario, *options, watch, sighting, &result, error);
    run_result_free(&result);
    return ran;
}

// The same, but a scenario that the engine refuses, or cannot finish, has neither passed nor
// failed.
static bool watch_if_able(const Scenario *scenario, const RunOptions *options, Watch watch,
                          Sighting *sighting, Error *error) {
    RunResult result;
    const bool ran = watch_run(scenario, *options, watch, sighting, &result, error);
    const bool unable = !ran && !interrupt_pending() &&
                        (result.diverged || error->kind == ERROR_INPUT || options->engine);
    run_result_free(&result);
    if (!ran) {
        *sighting = (Sighting){.outcome.grade = GRADE_SKIPPED};
    }
    return ran || unable;
}

// An expectation on states must hold for all its steps, so that a body which merely leaves its
// range a step later under the control is not taken to pass.
static bool control_passes(const Fault *fault, const Candidate *candidate, Watch watch,
                           bool *passes, Error *error) {
    Scenario *scenario;
    if (!candidate_read(candidate, &fault->control, &scenario, error)) {
        return false;
    }
    if (fault->figure) {
        end_run_at(scenario, candidate->sighting.step);
    }
    Sighting sighting;
    const bool ok = watch_if_able(scenario, &fault->control.options, watch, &sighting, error);
    *passes = sighting.outcome.grade == GRADE_PASSED;
    scenario_destroy(scenario);
    return ok;
}

static bool try_control(Fault *fault, const Candidate *first, Runner control, Error *error) {
    fault->control = control;
    return control_passes(fault, first, (Watch){.figure = fault->figure, .shows_progress = true},
                          &fault->has_control, error);
}

// The referee says what is right of a figure, so there a control is only a bonus, and one is tried.
static bool find_control(Fault *fault, const Candidate *first, Error *error) {
    const Scenario *scenario = first->scenario;
    const PhysimPreset best = method_default().preset;
    Runner control = {preset_names[best], preset_names[best], 0, fault->tested.options};
    control.options.engine = NULL;
    bool ok = try_control(fault, first, control, error);
    if (fault->figure) {
        return ok;
    }
    Runner finer = control;
    finer.hz = FINER_RATE * scenario->hz;
    if (ok && !fault->has_control && finer.hz <= SCENARIO_MAX_HZ &&
        scenario->steps <= SCENARIO_MAX_STEPS / FINER_RATE) {
        ok = try_control(fault, first, finer, error);
    }
    for (PhysimPreset preset = best; ok && !fault->has_control && preset > 0;) {
        control.name = control.method = preset_names[--preset];
        ok = try_control(fault, first, control, error);
    }
    return ok;
}

bool fault_define(const Candidate *first, const ShrinkOptions *options, Fault *fault,
                  Error *error) {
    const Expectation *expectation = candidate_expectation(first);
    const double high = expectation->bounds[0].high;
    *fault = (Fault){
        .tested = options->tested,
        .figure = expectation->kind == EXPECT_METRIC && first->sighting.outcome.value > high,
        .same_culprits = first->sighting.has_incident && high == 0,
        .first = first->sighting.outcome,
    };
    if (options->control_choice != CONTROL_GIVEN) {
        return options->control_choice == CONTROL_NONE || find_control(fault, first, error);
    }
    return try_control(fault, first, options->control, error) &&
           (fault->has_control ||
            error_set(error, ERROR_INPUT,
                      "%s: the control, %s, does not meet the expectation either",
                      first->scenario->name, options->control.name));
}

static bool misses_alike(const Fault *fault, const Candidate *candidate) {
    const Expectation *expectation = candidate_expectation(candidate);
    const Outcome *found = &candidate->sighting.outcome;
    if (fault->figure || found->bound != fault->first.bound) {
        return fault->figure;
    }
    const double share =
        outcome_miss(expectation, found) / outcome_miss(expectation, &fault->first);
    if (fault_keeps_value(fault)) {
        return fabs(share - 1) <= most_change && found->step == fault->first.step;
    }
    // Over several steps, the first value out of range says nothing of how wrong the run is.
    return expectation->first_step < expectation->last_step ? share > 0 : share >= least_miss;
}

bool fault_test(const Fault *fault, const Candidate *best, Candidate *candidate, Error *error) {
    const Culprits culprits =
        culprits_in(candidate_culprits(best), best->scenario, candidate->scenario);
    const Watch watch = {fault->figure, fault->same_culprits && !fault->lenient ? &culprits : NULL,
                         false};
    bool *seen = &candidate->sighting.seen;
    if (!watch_if_able(candidate->scenario, &fault->tested.options, watch, &candidate->sighting,
                       error)) {
        return false;
    }
    *seen = *seen && misses_alike(fault, candidate);
    if (*seen && !starts_fairly(best, candidate, fault->lenient, seen, error)) {
        return false;
    }
    return !*seen || !fault->has_control ||
           control_passes(fault, candidate, (Watch){.figure = fault->figure}, seen, error);
}
