#include "tool/run/run.h"

#include "engine/common/clock.h"
#include "tool/run/engine.h"
#include "tool/run/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t body_index(PhysimBodyId body) {
    return body.generation == 0 ? SCENARIO_NONE : body.index;
}

static Incident incident_of(const Physim3Event *event, uint32_t step) {
    Incident incident = {.step = step,
                         .body_a = body_index(event->body_b),
                         .body_b = body_index(event->body_a),
                         .joint = SCENARIO_NONE,
                         .place = event->point,
                         .size = event->size};
    if (event->type == PHYSIM_EVENT_SNAG) {
        incident.kind = INCIDENT_SNAG;
        incident.unit = "m/s";
    } else if (event->type == PHYSIM_EVENT_SENSOR_MISSED) {
        incident.kind = INCIDENT_MISSED_SENSOR;
        incident.unit = "";
    } else {
        const bool lost = event->type == PHYSIM_EVENT_LOST_TIME;
        incident.kind = lost ? INCIDENT_LOST_TIME : INCIDENT_INEXACT;
        incident.body_b = SCENARIO_NONE;
        incident.unit = lost ? "s" : "m";
    }
    return incident;
}

// Adds to the referee's verdict the three figures that need the engine's own word.
static bool add_engine_figures(Run *run, Verdict *verdict) {
    double *figures = verdict->metrics.values;
    figures[METRIC_SNAGS] = figures[METRIC_MISSED_SENSORS] = figures[METRIC_LOST_TIME] = 0;
    const WorldEvents *events = &run->simulation.events;
    size_t count = events->count; // they are in order of type
    while (count > 0 && world_event(events, count - 1).type > PHYSIM_EVENT_INEXACT) {
        count--;
    }
    size_t first = count;
    while (first > 0 && world_event(events, first - 1).type >= PHYSIM_EVENT_SENSOR_MISSED) {
        first--;
    }
    if (first == count) {
        return true;
    }
    if (!ARRAY_RESIZE(&default_allocator, run->incidents,
                      verdict->incident_count + count - first)) {
        return false;
    }
    Incident *next = run->incidents.at;
    for (uint32_t i = 0; i < verdict->incident_count; i++) {
        *next++ = verdict->incidents[i];
    }
    for (size_t i = first; i < count; i++, next++) {
        const Physim3Event event = world_event(events, i);
        *next = incident_of(&event, run->latest.frame.step);
        figures[METRIC_SNAGS] += next->kind == INCIDENT_SNAG;
        figures[METRIC_MISSED_SENSORS] += next->kind == INCIDENT_MISSED_SENSOR;
        figures[METRIC_LOST_TIME] += next->kind == INCIDENT_LOST_TIME ? next->size : 0;
    }
    verdict->incidents = run->incidents.at;
    verdict->incident_count = run->incidents.count;
    return true;
}

static bool keep_incidents(Run *run, const Verdict *verdict) {
    run->result.incident_count += verdict->incident_count;
    for (uint32_t i = 0; i < verdict->incident_count; i++) {
        const Incident *incident = &verdict->incidents[i];
        if (run->kept[incident->kind] < KEPT_INCIDENTS) {
            if (!ARRAY_PUSH(&default_allocator, run->result.incidents, *incident)) {
                return false;
            }
            run->kept[incident->kind]++;
        }
    }
    return true;
}

static bool judge(Run *run, Error *error) {
    Verdict *verdict = &run->latest.verdict;
    if (!referee_step(run->referee, &run->latest.frame, verdict, error)) {
        return false;
    }
    if (run->latest.simulation) {
        if (!add_engine_figures(run, verdict)) {
            return error_no_memory(error);
        }
        for (Metric i = 0; i < METRIC_COUNT; i++) {
            if (metric_needs_engine(i)) {
                run->result.metrics.values[i] += verdict->metrics.values[i];
            }
        }
    }
    return keep_incidents(run, verdict) || error_no_memory(error);
}

static void read_counts(Run *run) {
    memcpy(run->latest.counts, run->simulation.counts, sizeof run->latest.counts);
}

static bool keep_breaks(RunResult *result, const History *history) {
    while (history && result->breaks.count < history->breaks.count) {
        const JointBreak next = history->breaks.at[result->breaks.count];
        if (!ARRAY_PUSH(&default_allocator, result->breaks, next)) {
            return false;
        }
    }
    return true;
}

// Shows the latest step to all that only watch it.
static bool announce(Run *run, Error *error) {
    const RunStep *step = &run->latest;
    run->result.steps = step->frame.step;
    if (!keep_breaks(&run->result, step->frame.history) || !checker_step(&run->checker, step)) {
        return error_no_memory(error);
    }
    if (run->options.reference &&
        !reference_run_measure(&run->reference_run, &step->frame, error)) {
        return false;
    }
    for (size_t i = 0; i < run->options.observer_count; i++) {
        const RunObserver *observer = &run->options.observers[i];
        if (!observer->observe(observer->context, step, error)) {
            return false;
        }
    }
    return true;
}

// Hashes, judges and announces the latest frame. The time of hashing counts from `start`.
static bool take_frame(Run *run, double start, Error *error) {
    RunStep *step = &run->latest;
    RunTiming *timing = &run->result.timing;
    step->hash = hasher_step(run->hasher, &step->frame);
    hasher_extend(run->hasher, step->hash);
    const double hashed = clock_seconds();
    timing->hash_ms += 1000 * (hashed - start);
    if (run->options.keep_hashes &&
        !ARRAY_PUSH(&default_allocator, run->result.hashes, step->hash)) {
        return error_no_memory(error);
    }
    if (run->referee) {
        if (!judge(run, error)) {
            return false;
        }
        timing->referee_ms += 1000 * (clock_seconds() - hashed);
    }
    return announce(run, error);
}

static bool take_trace_frame(Run *run, Error *error) {
    return trace_next(run->trace, &run->latest.frame, error) == TRACE_FRAME &&
           take_frame(run, clock_seconds(), error);
}

// Reading the states out of the engine is counted as hashing, which cannot do without it.
static bool take_engine_step(Run *run, Error *error) {
    if (!simulation_step(&run->simulation, error)) {
        return false;
    }
    run->latest.frame = run->simulation.frame;
    run->latest.step_seconds = run->simulation.step_seconds;
    run->result.timing.step_ms += 1000 * run->simulation.step_seconds;
    read_counts(run);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        run->result.counts[i] += run->latest.counts[i];
    }
    return take_frame(run, run->simulation.stepped_at, error);
}

static Machine machine_of(const RunOptions *options) {
    return (Machine){options->threads > 0 ? options->threads : 1, options->simd, options->profile,
                     options->allocator, NULL};
}

static bool open_motion(Run *run, Error *error) {
    const RunOptions *options = &run->options;
    RunResult *result = &run->result;
    if (options->trace) {
        return trace_open(options->trace, run->scenario, &run->trace, error);
    }
    if (options->engine) {
        return trace_open_stream(run->engine_trace, "the engine's trace", run->scenario,
                                 &run->trace, error);
    }
    if (!simulation_create(run->scenario, machine_of(options), &run->simulation, error)) {
        return false;
    }
    run->latest.simulation = &run->simulation;
    run->latest.frame = run->simulation.frame;
    run->latest.step_seconds = 0;
    result->built_in = true;
    result->threads = machine_of(options).threads;
    result->simd = simulation_simd(&run->simulation);
    result->timing.step_ms = 0;
    for (Metric i = 0; i < METRIC_COUNT && !options->no_referee; i++) {
        if (metric_needs_engine(i)) {
            result->metrics.values[i] = 0;
        }
    }
    return true;
}

static bool open_judges(Run *run, Error *error) {
    const Scenario *scenario = run->scenario;
    const RunOptions *options = &run->options;
    run->hasher = hasher_create(scenario->bodies.count);
    if (!run->hasher) {
        return error_no_memory(error);
    }
    if (!options->no_referee && options->threads > 1) {
        run->pool = pool_create(&default_allocator, options->threads);
        if (!run->pool) {
            return error_set(error, ERROR_RUN, "cannot start %u threads", options->threads);
        }
    }
    return (options->no_referee || referee_create(scenario, run->pool, &run->referee, error)) &&
           checker_create(scenario, &run->checker, error) &&
           (!options->reference ||
            reference_run_create(options->reference, scenario, machine_of(options),
                                 &run->reference_run, error)) &&
           (ARRAY_RESIZE(&default_allocator, run->result.outcomes, scenario->expectations.count) ||
            error_no_memory(error));
}

static RunResult empty_result(void) {
    return (RunResult){.metrics = metrics_unknown(),
                       .reference_rms = NAN,
                       .reference_max = NAN,
                       .timing.step_ms = NAN};
}

bool run_create(const Scenario *scenario, const RunOptions *options, Run **created, Error *error) {
    Run *run = *created = malloc(sizeof *run);
    if (!run) {
        return error_no_memory(error);
    }
    *run = (Run){.scenario = scenario,
                 .options = *options,
                 .latest = {.scenario = scenario,
                            .verdict = {.metrics = metrics_unknown(), .energy = NAN},
                            .step_seconds = NAN},
                 .result = empty_result()};
    if (options->resume && (options->engine || options->trace)) {
        return error_set(error, ERROR_INPUT, "only physim's own engine can resume a run");
    }
    if (options->engine && !engine_run(options->engine, options->engine_limits, scenario,
                                       &run->engine_trace, &run->result, error)) {
        return false;
    }
    const double start = clock_seconds();
    if (!open_motion(run, error) || !open_judges(run, error) ||
        (options->resume && !run_restore(run, error))) {
        return false;
    }
    const double loaded = clock_seconds();
    run->result.timing.load_ms = 1000 * (loaded - start);
    if (run->trace) {
        return take_trace_frame(run, error);
    }
    if (options->resume) {
        return announce(run, error);
    }
    read_counts(run);
    return take_frame(run, loaded, error);
}

bool run_to(Run *run, uint32_t step, Error *error) {
    while (run->latest.frame.step < step && run->latest.frame.step < run->scenario->steps) {
        if (!(run->trace ? take_trace_frame(run, error) : take_engine_step(run, error))) {
            return false;
        }
    }
    return true;
}

const RunStep *run_latest(const Run *run) {
    return &run->latest;
}

// Each part may be missing, after a failure to make the run.
static void conclude(Run *run) {
    RunResult *result = &run->result;
    result->diverged = run->simulation.diverged;
    if (run->hasher) {
        result->hash = hasher_total(run->hasher);
    }
    if (run->referee) {
        const Metrics totals = referee_totals(run->referee);
        metrics_accumulate(&result->metrics, &totals);
        result->approximate = run->trace && !trace_has_waypoints(run->trace);
    }
    if (run->options.reference) {
        result->reference_rms = reference_rms(&run->reference_run.distance);
        result->reference_max = run->reference_run.distance.largest;
    }
    for (int i = 0; i < PHASE_COUNT && run->latest.simulation; i++) {
        result->timing.phase_ms[i] =
            1000 * simulation_phase_seconds(&run->simulation, (PhysimPhase)i);
    }
    checker_finish(&run->checker, result);
}

void run_finish(Run *run, RunResult *result) {
    if (result) {
        *result = empty_result();
    }
    if (!run) {
        return;
    }
    if (result) {
        conclude(run);
        *result = run->result;
    } else {
        run_result_free(&run->result);
    }
    ARRAY_FREE(&default_allocator, run->incidents);
    reference_run_free(&run->reference_run);
    checker_free(&run->checker);
    referee_destroy(run->referee);
    pool_destroy(run->pool);
    hasher_destroy(run->hasher);
    trace_close(run->trace);
    if (run->engine_trace) {
        fclose(run->engine_trace);
    }
    simulation_free(&run->simulation);
    free(run);
}

bool run_scenario(const Scenario *scenario, const RunOptions *options, RunResult *result,
                  Error *error) {
    Run *run = NULL;
    const bool ok = run_create(scenario, options, &run, error) && run_to(run, UINT32_MAX, error);
    run_finish(run, result);
    return ok;
}
