#include "tool/shrink/soft_start.h"

#include "tool/scenario/wide.h"

// Of its spacing: how far a particle may be from its place, or stray from it in a step.
static const double unnoticed = 1e-4;

// Since step 0.
typedef struct Drift {
    PhysimVec3 shift, velocity;
} Drift;

static Drift drift_of(const RunStep *step, uint32_t particle) {
    const BodyState own = frame_state(&step->frame, particle);
    const Physim3BodyState state = state_in_space(step->frame.dimensions, &own);
    return (Drift){vec3_sub(state.position, scenario_pose(step->scenario, particle).position),
                   state.velocity};
}

// Its first particle that is not pinned, if it has one.
static uint32_t first_free(const Scenario *scenario, const ScenarioSoft *soft) {
    uint32_t particle = soft->first_particle;
    while (particle + 1 < soft_end(soft) && particle_mass(scenario, particle) == 0) {
        particle++;
    }
    return particle;
}

static bool moves_as_one(const RunStep *step, const ScenarioSoft *soft) {
    const Scenario *scenario = step->scenario;
    const double most = unnoticed * DEF_OF(scenario, soft, spacing);
    const Drift whole = drift_of(step, first_free(scenario, soft));
    bool as_one = true;
    for (uint32_t i = soft->first_particle; as_one && i < soft_end(soft); i++) {
        const Drift own = drift_of(step, i);
        as_one = vec3_distance(own.shift, whole.shift) <= most &&
                 (particle_mass(scenario, i) == 0 ||
                  vec3_distance(own.velocity, whole.velocity) <= most * scenario->hz);
    }
    return as_one;
}

static bool note_rest_shapes(void *context, const RunStep *step) {
    uint32_t *last = context;
    for (uint32_t i = 0; step->frame.step > 0 && i < step->scenario->soft_bodies.count; i++) {
        if (!moves_as_one(step, &step->scenario->soft_bodies.at[i])) {
            *last = step->frame.step - 1;
            break;
        }
    }
    return step->frame.step < *last;
}

// No key starts a particle with such a flag.
static bool flags_particles(const Scenario *scenario, const ScenarioEvent *event) {
    return (event->has_enabled || event->has_bullet || event->has_welding) &&
           (event->target == EVENT_ALL_BODIES ||
            (event->target == EVENT_BODY && scenario_soft_of(scenario, event->index)));
}

bool limit_start_to_rest_shapes(const Best *best, uint32_t *step, Error *error) {
    const Scenario *scenario = best->candidate.scenario;
    if (scenario->soft_bodies.count == 0) {
        return true;
    }
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        const ScenarioEvent *event = &scenario->events.at[i];
        if (flags_particles(scenario, event) && event->step < *step) { // a trigger's is 0
            *step = event->step;
        }
    }
    return *step == 0 || best_run(best, (StepVisitor){note_rest_shapes, step, NULL}, error);
}

void soft_bodies_start_from(const RunStep *step, Scenario *later) {
    for (uint32_t i = 0; i < later->soft_bodies.count; i++) {
        ScenarioSoft *soft = &later->soft_bodies.at[i];
        const Drift drift = drift_of(step, first_free(step->scenario, soft));
        WideSoft wide = soft_widen(later, soft);
        wide.def.position = vec3_add(wide.def.position, drift.shift);
        wide.def.velocity = vec3_plain(drift.velocity);
        soft_define(later, soft, wide);
    }
}
