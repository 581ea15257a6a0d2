#include "tool/shrink/lattices.h"

#include "tool/scenario/storage.h"
#include "tool/scenario/wide.h"
#include "tool/shrink/reduction.h"

#include <string.h>

bool make_lattices(const Scenario *scenario, Candidate *made, Error *error) {
    Scenario bare = *scenario;
    bare.joints.count = bare.events.count = bare.expectations.count = 0;
    return candidate_set(made, &bare, error);
}

typedef struct Succession {
    Scenario *scenario;
    const Scenario *made;
    IndexArray heirs; // for each of the scenario's bodies: one of `made`, once it is referred to
} Succession;

// Returns the way from the heir to the particle, which is nothing for any other body.
static PhysimVec3 find_heir(Succession *succession, uint32_t body) {
    const Scenario *scenario = succession->scenario, *made = succession->made;
    if (!scenario_soft_of(scenario, body)) {
        return (PhysimVec3){0};
    }
    const ScenarioSoft *soft = &made->soft_bodies.at[scenario->bodies.at[body].soft];
    const PhysimVec3 place = scenario_pose(scenario, body).position;
    uint32_t *heir = &succession->heirs.at[body];
    double least = *heir == SCENARIO_NONE ? INFINITY : 0;
    for (uint32_t i = soft->first_particle; least > 0 && i < soft_end(soft); i++) {
        const double distance = vec3_distance(scenario_pose(made, i).position, place);
        *heir = distance < least ? i : *heir;
        least = dmin(distance, least);
    }
    return vec3_sub(place, scenario_pose(made, *heir).position);
}

static void find_heirs_of_touch(Succession *succession, const ScenarioTouch *touch) {
    for (const TouchSide *side = touch->sides; side < touch->sides + 2; side++) {
        if (side->count == 1 && !side->of_shapes) {
            find_heir(succession, side->members[0]);
        }
    }
}

// Anchors stay where they were in the world, so that no joint starts strained.
static void find_heirs(Succession *succession) {
    Scenario *scenario = succession->scenario;
    for (uint32_t i = 0; i < scenario->joints.count; i++) {
        ScenarioJoint *joint = &scenario->joints.at[i];
        WideJoint wide = joint_widen(scenario, joint);
        wide.def.anchor_a = vec3_add(wide.def.anchor_a, find_heir(succession, joint->a));
        wide.def.anchor_b = vec3_add(wide.def.anchor_b, find_heir(succession, joint->b));
        joint_define(scenario, joint, wide);
    }
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        const ScenarioEvent *event = &scenario->events.at[i];
        find_heir(succession, event->target == EVENT_BODY ? event->index : SCENARIO_NONE);
        if (event->when) {
            find_heirs_of_touch(succession, event->when);
        }
    }
    const Expectation *expectation = scenario->expectations.at;
    find_heir(succession, expectation->body_count == 1 ? expectation->bodies[0] : SCENARIO_NONE);
    find_heir(succession, expectation->relative_to);
    find_heirs_of_touch(succession, &expectation->touch);
}

// The writer refers to a body by its name, so each old particle takes its heir's name and place.
static bool pass_references(Scenario *scenario, const Scenario *made, Error *error) {
    Succession succession = {scenario, made, {{0}}};
    bool ok = ARRAY_RESIZE(&default_allocator, succession.heirs, scenario->bodies.count);
    if (ok) {
        memset(succession.heirs.at, 0xff, scenario->bodies.count * sizeof(uint32_t));
        find_heirs(&succession);
    }
    for (uint32_t i = 0; ok && i < scenario->bodies.count; i++) {
        if (succession.heirs.at[i] != SCENARIO_NONE) {
            ScenarioBody *particle = &scenario->bodies.at[i];
            *particle = made->bodies.at[succession.heirs.at[i]];
            particle->name = arena_format(&scenario->storage->arena, "%s", particle->name);
            particle->annotation = scenario->soft_bodies.at[particle->soft].annotation;
            ok = particle->name;
        }
    }
    ARRAY_FREE(&default_allocator, succession.heirs);
    return ok || error_no_memory(error);
}

bool follow_new_lattices(Scenario *scenario, Error *error) {
    Candidate made = {0};
    const bool ok =
        make_lattices(scenario, &made, error) && pass_references(scenario, made.scenario, error);
    candidate_free(&made);
    return ok;
}

bool keeps_lattices(const Scenario *before, const Scenario *edited) {
    bool keeps = true;
    for (uint32_t i = 0; keeps && i < edited->soft_bodies.count; i++) {
        const ScenarioSoft *soft = &edited->soft_bodies.at[i];
        const uint32_t old = scenario_find_soft(before, soft->name);
        keeps = old != SCENARIO_NONE &&
                before->soft_bodies.at[old].particle_count == soft->particle_count;
    }
    return keeps;
}

static bool list_soft_bodies(const Reduction *reduction, const Best *best, IndexArray *items,
                             Error *error) {
    (void)reduction;
    for (uint32_t i = 0; i < best->candidate.scenario->soft_bodies.count; i++) {
        if (!ARRAY_PUSH(&default_allocator, *items, i)) {
            return error_no_memory(error);
        }
    }
    return true;
}

static bool double_spacings(const Reduction *reduction, const Best *best, Items items,
                            Scenario **scenario, Error *error) {
    (void)reduction;
    if (!candidate_read(&best->candidate, NULL, scenario, error)) {
        return false;
    }
    ScenarioSoft *softs = (*scenario)->soft_bodies.at;
    for (uint32_t i = 0; i < items.count; i++) {
        DEF_OF(*scenario, &softs[items.at[i]], spacing) *= 2;
    }
    Candidate made = {0};
    const bool ok = make_lattices(*scenario, &made, error);
    bool fewer = false;
    for (uint32_t i = 0; ok && i < items.count; i++) {
        ScenarioSoft *soft = &softs[items.at[i]];
        if (made.scenario->soft_bodies.at[items.at[i]].particle_count < soft->particle_count) {
            fewer = true;
        } else {
            DEF_OF(*scenario, soft, spacing) /= 2;
        }
    }
    candidate_free(&made);
    return ok && (fewer ? follow_new_lattices(*scenario, error)
                        : error_set(error, ERROR_INPUT, "it has no fewer particles"));
}

const Reduction coarsen_lattices = {"dropping particles", SCHEDULE_HALVES, GAIN_ANY,
                                    .list = list_soft_bodies, .apply = double_spacings};
