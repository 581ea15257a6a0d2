#include "tool/shrink/candidate.h"

#include "tool/import/open.h"
#include "tool/scenario/storage.h"
#include "tool/scenario/write.h"
#include "tool/support/interrupt.h"

void candidate_free(Candidate *candidate) {
    text_free(&candidate->text);
    scenario_destroy(candidate->scenario);
    *candidate = (Candidate){0};
}

bool candidate_read(const Candidate *candidate, const Runner *runner, Scenario **scenario,
                    Error *error) {
    const ScenarioOverrides overrides = {.method = runner ? runner->method : NULL,
                                         .hz = runner ? runner->hz : 0};
    return scenario_from_text("the shrunk scenario", candidate->text.at, &overrides, scenario,
                              error);
}

bool candidate_set(Candidate *candidate, const Scenario *scenario, Error *error) {
    Candidate next = {.start = candidate->start, .sighting = candidate->sighting};
    if (!scenario_write_text(scenario, &next.text, error) ||
        !candidate_read(&next, NULL, &next.scenario, error)) {
        candidate_free(&next);
        return false;
    }
    candidate_free(candidate);
    *candidate = next;
    return true;
}

double outcome_miss(const Expectation *expectation, const Outcome *outcome) {
    const Bound *bound = &expectation->bounds[outcome->bound];
    return outcome->value - (outcome->value > bound->high ? bound->high : bound->low);
}

void end_run_at(Scenario *scenario, uint32_t step) {
    Expectation *expectation = scenario->expectations.at;
    scenario->steps = expectation->last_step = step;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        if (scenario->events.at[i].step < step) { // a trigger's is 0
            scenario->events.at[kept++] = scenario->events.at[i];
        }
    }
    scenario->events.count = kept;
}

Culprits candidate_culprits(const Candidate *candidate) {
    const Scenario *scenario = candidate->scenario;
    const Expectation *expectation = candidate_expectation(candidate);
    Culprits culprits = {{SCENARIO_NONE, expectation->relative_to}, expectation->joint};
    if (candidate->sighting.has_incident) {
        const Incident *incident = &candidate->sighting.incident;
        culprits = (Culprits){{incident->body_a, incident->body_b}, incident->joint};
    }
    if (expectation->body_count == 1 || expectation->as_whole) {
        culprits.bodies[0] = expectation->bodies[0];
    }
    if (expectation->shape_count == 1) {
        culprits.bodies[1] = scenario->shapes.at[expectation->shapes[0]].body;
    }
    for (size_t i = 0; expectation->kind == EXPECT_TOUCH && i < COUNT_OF(culprits.bodies); i++) {
        const TouchSide *side = &expectation->touch.sides[i];
        if (side->count == 1) {
            culprits.bodies[i] =
                side->of_shapes ? scenario->shapes.at[side->members[0]].body : side->members[0];
        }
    }
    if (culprits.joint != SCENARIO_NONE) {
        culprits.bodies[0] = scenario->joints.at[culprits.joint].b;
        culprits.bodies[1] = scenario->joints.at[culprits.joint].a;
    }
    if (culprits.bodies[0] == SCENARIO_NONE) {
        return (Culprits){{culprits.bodies[1], SCENARIO_NONE}, culprits.joint};
    }
    return culprits;
}

// The first particle, for any of a soft body's.
static uint32_t whole_of(const Scenario *scenario, uint32_t body) {
    const ScenarioSoft *soft = scenario_soft_of(scenario, body);
    return soft ? soft->first_particle : body;
}

bool culprits_have(Culprits culprits, const Scenario *scenario, uint32_t body) {
    const uint32_t whole = whole_of(scenario, body);
    return body != SCENARIO_NONE && (whole == whole_of(scenario, culprits.bodies[0]) ||
                                     whole == whole_of(scenario, culprits.bodies[1]));
}

Culprits culprits_in(Culprits culprits, const Scenario *own, const Scenario *other) {
    for (size_t i = 0; i < COUNT_OF(culprits.bodies); i++) {
        if (culprits.bodies[i] != SCENARIO_NONE) {
            culprits.bodies[i] =
                scenario_find_body(other, own->bodies.at[whole_of(own, culprits.bodies[i])].name);
        }
    }
    if (culprits.joint != SCENARIO_NONE) {
        culprits.joint =
            names_find(&other->storage->joint_names, own->joints.at[culprits.joint].name);
    }
    return culprits;
}

bool run_while(const Scenario *scenario, const RunOptions *options, StepVisitor visitor,
               RunResult *result, Error *error) {
    if (visitor.progress) {
        *visitor.progress = progress_start("steps", 0, scenario->steps);
    }
    Run *run = NULL;
    bool ok = run_create(scenario, options, &run, error);
    while (ok && !interrupt_pending()) {
        const RunStep *latest = run_latest(run);
        const uint32_t step = latest->frame.step;
        if ((visitor.visit && !visitor.visit(visitor.context, latest)) || step == scenario->steps) {
            break;
        }
        if (visitor.progress) {
            progress_update(visitor.progress, step);
        }
        ok = run_to(run, step + 1, error);
    }
    run_finish(run, result);
    if (visitor.progress) {
        progress_clear(visitor.progress);
    }
    return interrupt_pending()
               ? error_set(error, ERROR_RUN, "interrupted before the fault was found")
               : ok;
}
