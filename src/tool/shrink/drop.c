// Dropping whole bodies, rigid or soft, and joints, shapes, pins and events.
#include "engine/2d/math/dvec.h"
#include "engine/common/sort.h"
#include "engine/common/vec3.h"
#include "tool/scenario/faces.h"
#include "tool/shrink/edit.h"

#include <stdlib.h>

typedef struct Neighbour {
    double reach;       // no part of it is farther from its origin
    double gap;         // the least over the run, between its reach and the first culprit's
    uint32_t body, end; // a soft body has the particles from the one to before the other
    uint32_t number;
} Neighbour;

typedef struct Approach {
    uint32_t culprit, last_step;
    ARRAY(Neighbour) neighbours; // every body
} Approach;

static double solid_reach(const Physim3ShapeDef *def) {
    double reach = 0;
    for (uint32_t i = 0, count = shape_point_count(def); i < count; i++) {
        reach = dmax(reach, vec3_length(shape_point(def, i)));
    }
    return reach + shape_rounding(def);
}

static double flat_reach(const PhysimShapeDef *def) {
    double reach = dmax(dvec_length(def->a), dvec_length(def->b));
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        reach = dmax(reach, dvec_length(def->vertices[i]));
    }
    for (uint32_t i = 0; i < def->height_count; i++) {
        reach = dmax(reach, dvec_length((DVec){i * def->spacing, def->heights[i]}));
    }
    return reach + dvec_length(def->center) + dvec_length(def->extent) / 2 + def->radius;
}

static PhysimVec3 position_of(const Frame *frame, uint32_t body) {
    return frame->dimensions == 3 ? frame->states3[body].position
                                  : vec2_in_space(frame->states[body].position);
}

static bool note_gaps(void *context, const RunStep *step) {
    Approach *approach = context;
    const PhysimVec3 culprit = position_of(&step->frame, approach->culprit);
    for (uint32_t i = 0; i < approach->neighbours.count; i++) {
        Neighbour *neighbour = &approach->neighbours.at[i];
        for (uint32_t body = neighbour->body; body < neighbour->end; body++) {
            const double distance = vec3_distance(position_of(&step->frame, body), culprit);
            neighbour->gap = dmin(neighbour->gap, distance - neighbour->reach);
        }
    }
    return step->frame.step < approach->last_step;
}

static int farthest_first(const void *left, const void *right) {
    const Neighbour *a = left, *b = right;
    ORDER_BY(b->gap, a->gap)
    ORDER_BY(b->body, a->body)
    return 0;
}

static bool list_neighbours(const Best *best, Approach *approach, Error *error) {
    const Scenario *scenario = best->candidate.scenario;
    JSON_EACH(entry, json_member(best->document.root, "bodies")) {
        const uint32_t index = approach->neighbours.count;
        Neighbour neighbour = {0, INFINITY, index, index + 1, value_number(entry)};
        const ScenarioBody *body = &scenario->bodies.at[neighbour.body];
        for (uint32_t i = 0; i < body->shape_count; i++) {
            const ScenarioShape *shape = &scenario->shapes.at[body->first_shape + i];
            neighbour.reach =
                dmax(neighbour.reach, scenario->dimensions == 3 ? solid_reach(&shape->def3)
                                                                : flat_reach(&shape->def));
        }
        if (!ARRAY_PUSH(&default_allocator, approach->neighbours, neighbour)) {
            return error_no_memory(error);
        }
    }
    const ScenarioSoft *soft = scenario->soft_bodies.at;
    JSON_EACH(entry, json_member(best->document.root, "soft_bodies")) {
        const Neighbour neighbour = {
            DEF_OF(scenario, soft, spacing) + DEF_OF(scenario, soft, radius), INFINITY,
            soft->first_particle, soft_end(soft), value_number(entry)};
        if (!ARRAY_PUSH(&default_allocator, approach->neighbours, neighbour)) {
            return error_no_memory(error);
        }
        soft++;
    }
    return approach->culprit == SCENARIO_NONE ||
           best_run(best, (StepVisitor){note_gaps, approach, NULL}, error);
}

// Those that never came near the fault are the likeliest to have no part in it.
static bool list_bodies(const Reduction *reduction, const Best *best, IndexArray *items,
                        Error *error) {
    (void)reduction;
    const Culprits culprits = candidate_culprits(&best->candidate);
    Approach approach = {culprits.bodies[0], best->candidate.sighting.step, {{0}}};
    bool ok = list_neighbours(best, &approach, error);
    if (approach.neighbours.count > 1) {
        qsort(approach.neighbours.at, approach.neighbours.count, sizeof(Neighbour), farthest_first);
    }
    for (uint32_t i = 0; ok && i < approach.neighbours.count; i++) {
        const Neighbour *neighbour = &approach.neighbours.at[i];
        ok = culprits_have(culprits, best->candidate.scenario, neighbour->body) ||
             ARRAY_PUSH(&default_allocator, *items, neighbour->number) || error_no_memory(error);
    }
    ARRAY_FREE(&default_allocator, approach.neighbours);
    return ok;
}

static bool list_entries(const cJSON *list, uint32_t except, IndexArray *items, Error *error) {
    uint32_t index = 0;
    JSON_EACH(entry, list) {
        if (index++ != except && !ARRAY_PUSH(&default_allocator, *items, value_number(entry))) {
            return error_no_memory(error);
        }
    }
    return true;
}

static bool list_joints(const Reduction *reduction, const Best *best, IndexArray *items,
                        Error *error) {
    (void)reduction;
    return list_entries(json_member(best->document.root, "joints"),
                        candidate_culprits(&best->candidate).joint, items, error);
}

static bool list_events(const Reduction *reduction, const Best *best, IndexArray *items,
                        Error *error) {
    (void)reduction;
    return list_entries(json_member(best->document.root, "events"), SCENARIO_NONE, items, error);
}

// A body's only shape stays, so that it can be seen in a replay.
static bool list_shapes(const Reduction *reduction, const Best *best, IndexArray *items,
                        Error *error) {
    (void)reduction;
    JSON_EACH(body, json_member(best->document.root, "bodies")) {
        const cJSON *shapes = json_member(body, "shapes");
        const cJSON *first = json_first(shapes);
        if (first && first->next && !list_entries(shapes, SCENARIO_NONE, items, error)) {
            return false;
        }
    }
    return true;
}

static bool list_pins(const Reduction *reduction, const Best *best, IndexArray *items,
                      Error *error) {
    (void)reduction;
    JSON_EACH(soft, json_member(best->document.root, "soft_bodies")) {
        if (!list_entries(json_member(soft, "pinned"), SCENARIO_NONE, items, error)) {
            return false;
        }
    }
    return true;
}

const Reduction drop_bodies = {"dropping bodies", SCHEDULE_RANKED, GAIN_SMALLER, 0,
                               list_bodies,       edit_omit};
const Reduction drop_joints = {"dropping joints", SCHEDULE_HALVES, GAIN_SMALLER, 0,
                               list_joints,       edit_omit};
const Reduction drop_shapes = {"dropping shapes", SCHEDULE_HALVES, GAIN_SMALLER, 0,
                               list_shapes,       edit_omit};
const Reduction drop_pins = {"dropping pins", SCHEDULE_HALVES, GAIN_SMALLER, 0,
                             list_pins,       edit_omit};
const Reduction drop_events = {"dropping events", SCHEDULE_HALVES, GAIN_SMALLER, 0,
                               list_events,       edit_omit};
