#include "tool/shrink/shrink.h"

#include "tool/scenario/storage.h"
#include "tool/shrink/pin.h"
#include "tool/shrink/search.h"
#include "tool/support/interrupt.h"
#include "tool/support/number.h"

enum {
    FEW_BODIES = 4, // with more than these left, the search turns lenient
};

// Until none of them works.
static bool drop_parts(Search *search, Error *error) {
    static const Reduction *const reductions[] = {&start_later, &drop_bodies, &coarsen_lattices,
                                                  &drop_joints, &drop_events, &schedule_triggers,
                                                  &drop_shapes, &drop_pins,   &drop_points};
    size_t idle = 0;
    for (size_t i = 0; idle < COUNT_OF(reductions); i = (i + 1) % COUNT_OF(reductions)) {
        const uint32_t successes = search->successes;
        if (!search_reduce(search, reductions[i], error)) {
            return false;
        }
        idle = search->successes == successes ? idle + 1 : 0;
    }
    return true;
}

static bool simplify(Search *search, Error *error) {
    bool ok = search_reduce(search, &drop_keys, error);
    for (size_t i = 0; ok && i < ROUNDING_COUNT; i++) {
        ok = search_reduce(search, &roundings[i], error);
    }
    return ok;
}

static bool minimise(Search *search, Error *error) {
    Best *best = &search->best;
    for (;;) {
        if (!drop_parts(search, error)) {
            return false;
        }
        if (!best->fault.lenient && candidate_body_count(&best->candidate) > FEW_BODIES) {
            best->fault.lenient = true;
            continue;
        }
        const uint32_t successes = search->successes;
        if (!simplify(search, error)) {
            return false;
        }
        if (search->successes == successes) {
            return true;
        }
    }
}

static SceneSize size_of(const Scenario *scenario) {
    SceneSize size = {.particles = scenario->bodies.count - scenario_rigid_count(scenario),
                      .steps = scenario->steps};
    for (ScenarioList list = 0; list < LIST_COUNT; list++) {
        size.entries[list] = scenario_list_length(scenario, list);
    }
    return size;
}

static void describe(const Best *best, Shrunk *shrunk) {
    const Scenario *scenario = best->candidate.scenario;
    const Sighting *sighting = &best->candidate.sighting;
    const Fault *fault = &best->fault;
    char first[METHOD_TEXT_SIZE], second[DESCRIPTION_SIZE];
    snprintf(shrunk->method, sizeof shrunk->method, "%s",
             fault->tested.name ? fault->tested.name : method_name(&scenario->method, first));
    if (fault->has_control && fault->control.hz > 0) {
        snprintf(shrunk->control, sizeof shrunk->control, "%s at %s Hz", fault->control.name,
                 NUMBER(fault->control.hz));
    } else if (fault->has_control) {
        snprintf(shrunk->control, sizeof shrunk->control, "%s", fault->control.name);
    }
    if (sighting->has_incident) {
        snprintf(shrunk->fault, sizeof shrunk->fault, "%s in step %u",
                 describe_incident(scenario, &sighting->incident, second), sighting->step);
    } else {
        Outcome outcome = sighting->outcome;
        describe_failure(scenario, &(RunResult){.outcomes.at = &outcome}, 0, shrunk->fault);
    }
}

// Ends the run at the fault, and says in the file what it is.
static bool conclude(Search *search, Shrunk *shrunk, Error *error) {
    Candidate *best = &search->best.candidate;
    Scenario *scenario = best->scenario;
    end_run_at(scenario, best->sighting.step);
    describe(&search->best, shrunk);
    scenario->description = arena_format(
        &scenario->storage->arena, "Shrunk from %s, starting at its step %u. Under %s, %s.%s%s%s",
        scenario->name, best->start, shrunk->method, shrunk->fault,
        *shrunk->control ? " It passes under " : "", shrunk->control, *shrunk->control ? "." : "");
    if (!scenario->description) {
        return error_no_memory(error);
    }
    shrunk->after = size_of(scenario);
    shrunk->start = best->start;
    shrunk->tries = search->tries;
    shrunk->ending = search->ending;
    shrunk->keeps_value = fault_keeps_value(&search->best.fault);
    shrunk->scenario = scenario;
    best->scenario = NULL;
    return true;
}

bool shrink_scenario(const Scenario *scenario, const ShrinkOptions *options, Shrunk *shrunk,
                     Error *error) {
    *shrunk = (Shrunk){.before = size_of(scenario)};
    Search search = {.jobs = options->jobs, .most_tries = options->most_tries};
    Candidate first = {0};
    bool ok = pin_fault(scenario, options, &first, error) &&
              (fault_define(&first, options, &search.best.fault, error) || interrupt_pending()) &&
              search_adopt(&search, &first, error);
    search.progress = progress_start("tries", 0, options->most_tries);
    ok = ok && minimise(&search, error) && conclude(&search, shrunk, error);
    candidate_free(&first);
    search_free(&search);
    return ok;
}
