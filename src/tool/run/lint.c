#include "tool/run/lint.h"

#include "engine/common/sort.h"
#include "tool/referee/generic/box_tree.h"
#include "tool/referee/generic/overlap.h"
#include "tool/run/describe.h"
#include "tool/scenario/storage.h"

#include <stdio.h>

enum {
    SHOWN_EACH = 5,
    MOST_OVERLAP_WORK = 50000000, // so that ten thousand bodies on one spot are no long wait
    MOST_OVERLAPS = 100000,
    JOINTED_MASS_RATIO = 100,
    MASS_RATIO = 1000,
    PIXEL_BODY_SIZE = 15, // m
    PIXEL_GRAVITY = 100,
};

typedef enum Suspicion {
    SUSPECT_UNITS,
    SUSPECT_DEGREES,
    SUSPECT_OVERLAP,
    SUSPECT_LIMIT,
    SUSPECT_ANCHORS,
    SUSPECT_MASS,
    SUSPECT_BOUNCE,
    SUSPECT_THRESHOLD,
    SUSPICION_COUNT,
} Suspicion;

typedef struct Lint {
    const Scenario *scenario;
    Scenario *warned; // the same, or NULL if only `strained` is wanted
    KeyArray *strained;
    const char *path;
    Model model;
    uint32_t counts[SUSPICION_COUNT];
    bool failed;
} Lint;

#define BODY(lint, body) describe_body((lint)->scenario, body, (char[DESCRIPTION_SIZE]){0})

__attribute__((format(printf, 4, 5))) static void suspect(Lint *lint, Suspicion kind, uint32_t line,
                                                          const char *format, ...) {
    if (++lint->counts[kind] > SHOWN_EACH || !lint->warned) {
        return;
    }
    char cause[4 * DESCRIPTION_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    lint->failed |= !(line > 0 ? scenario_warn(lint->warned, "%s:%u: %s", lint->path, line, cause)
                               : scenario_warn(lint->warned, "%s: %s", lint->path, cause));
}

static void note_strain(Lint *lint, uint32_t a, uint32_t b) {
    lint->failed |=
        lint->strained && !ARRAY_PUSH(&default_allocator, *lint->strained, key_of(a, b));
}

static void check_units(Lint *lint) {
    const Scenario *scenario = lint->scenario;
    uint32_t moving = 0, large = 0;
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        const Solid *solid = &lint->model.solids.at[i];
        double size = 0;
        for (uint32_t k = 0; k < solid->piece_count; k++) {
            const ModelPiece *piece = &lint->model.pieces.at[solid->first_piece + k];
            size = dmax(size, 2 * (piece->arm + piece->radius));
        }
        moving += solid->mass.mass > 0 && size > 0;
        large += solid->mass.mass > 0 && size > PIXEL_BODY_SIZE;
    }
    if (2 * large > moving) {
        suspect(lint, SUSPECT_UNITS, 0,
                "most dynamic bodies are over %d m across: are these pixels? Lengths are in metres",
                PIXEL_BODY_SIZE);
    }
    if (dvec_length(vec3_in_plane(scenario->gravity)) > PIXEL_GRAVITY) {
        suspect(lint, SUSPECT_UNITS, 0,
                "gravity is %g m/s^2: are these pixels? Lengths are in metres",
                dvec_length(vec3_in_plane(scenario->gravity)));
    }
    if (scenario->gravity.y > 0 && scenario->gravity.x == 0) {
        suspect(lint, SUSPECT_UNITS, 0, "gravity pulls upward: y points up here, not down");
    }
}

// A round number of radians well beyond a whole turn is rarely meant.
static bool check_degrees(Lint *lint, uint32_t line, const char *what, uint32_t index,
                          double angle) {
    const bool suspicious = fabs(angle) >= 10 && 2 * angle == floor(2 * angle);
    if (suspicious) {
        suspect(lint, SUSPECT_DEGREES, line,
                "%s %u is %g: are these degrees? Angles are in radians: write \"radians(%g)\"",
                what, index, angle, angle);
    }
    return suspicious;
}

static void check_bodies(Lint *lint) {
    const Scenario *scenario = lint->scenario;
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        const ScenarioBody *body = &scenario->bodies.at[i];
        check_degrees(lint, body->line, "the angle of body", i, body->def.state.angle);
        for (uint32_t k = 0; k < body->shape_count; k++) {
            const PhysimShapeDef *def = &scenario->shapes.at[body->first_shape + k].def;
            check_degrees(lint, body->line, "the angle of a box of body", i, def->angle);
            if (def->restitution > 1) {
                suspect(lint, SUSPECT_BOUNCE, body->line,
                        "%s has a restitution of %g, so it gains energy with each bounce",
                        BODY(lint, i), def->restitution);
            }
        }
    }
}

static void check_moves(Lint *lint) {
    for (uint32_t i = 0; i < lint->scenario->events.count; i++) {
        const ScenarioEvent *event = &lint->scenario->events.at[i];
        check_degrees(lint, 0, "the angle of a move_to of body", event->index,
                      event->move_to.angle);
    }
}

// Whether anything but the start and gravity sets bodies moving.
static bool is_driven(const Scenario *scenario) {
    bool driven = scenario->events.count > 0;
    for (uint32_t i = 0; i < scenario->joints.count; i++) {
        const PhysimJointDef *def = &scenario->joints.at[i].def;
        driven |= def->has_motor || def->has_spring || def->type == PHYSIM_JOINT_MOTOR;
    }
    for (uint32_t i = 0; i < scenario->shapes.count; i++) {
        driven |= scenario->shapes.at[i].def.surface_speed != 0;
    }
    return driven;
}

// The two greatest speeds at the start, and a fall from the highest point to the lowest.
static double fastest_impact(const Lint *lint) {
    const Scenario *scenario = lint->scenario;
    double speeds[2] = {0, 0}, high = -INFINITY, low = INFINITY; // the last two in J/kg
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        const PhysimBodyState state = scenario->bodies.at[i].def.state;
        const Solid *solid = &lint->model.solids.at[i];
        const DVec up = dvec_unrotate(trig_cos_sin(state.angle),
                                      dvec_scale(-1, vec3_in_plane(scenario->gravity)));
        const double level =
            -dvec_dot(vec3_in_plane(scenario->gravity), state_to_world(state, solid->mass.center));
        double reach = 0;
        for (uint32_t k = 0; k < solid->piece_count; k++) {
            const ModelPiece *piece = &lint->model.pieces.at[solid->first_piece + k];
            const double middle = level + dvec_dot(up, piece->box_center);
            const double half = fabs(up.x) * piece->box_half.x + fabs(up.y) * piece->box_half.y;
            high = piece->dynamic ? dmax(high, middle + half) : high;
            low = dmin(low, middle - half);
            reach = dmax(reach, piece->arm);
        }
        const double speed = dvec_length(state.velocity) + fabs(state.angular_velocity) * reach;
        speeds[1] = dmax(speeds[1], dmin(speeds[0], speed));
        speeds[0] = dmax(speeds[0], speed);
    }
    const double closing = speeds[0] + speeds[1];
    return sqrt(closing * closing + 2 * dmax(high - low, 0));
}

static void check_threshold(Lint *lint) {
    const Scenario *scenario = lint->scenario;
    const double speed = fastest_impact(lint);
    if (speed == 0 || speed > scenario->restitution_threshold || is_driven(scenario)) {
        return;
    }
    for (uint32_t i = 0; i < scenario->shapes.count; i++) {
        const ScenarioShape *shape = &scenario->shapes.at[i];
        if (shape->def.restitution > 0 && !shape->def.sensor) {
            suspect(lint, SUSPECT_THRESHOLD, scenario->bodies.at[shape->body].line,
                    "%s has a restitution of %g, but will stop dead: nothing meets faster than "
                    "about %.3g m/s, and only impacts above restitution_threshold, %g m/s, bounce",
                    BODY(lint, shape->body), shape->def.restitution, speed,
                    scenario->restitution_threshold);
            return;
        }
    }
}

static double mass_of(const Lint *lint, uint32_t body) {
    return body == SCENARIO_NONE ? 0 : lint->model.solids.at[body].mass.mass;
}

static void check_mass_ratio(Lint *lint, uint32_t line, uint32_t a, uint32_t b, double most,
                             const char *relation) {
    const uint32_t heavy = mass_of(lint, a) > mass_of(lint, b) ? a : b;
    const uint32_t light = heavy == a ? b : a;
    if (mass_of(lint, light) > 0 && mass_of(lint, heavy) > most * mass_of(lint, light)) {
        suspect(lint, SUSPECT_MASS, line, "extreme mass ratio: %s is %.3g times as heavy as %s, %s",
                BODY(lint, heavy), mass_of(lint, heavy) / mass_of(lint, light), BODY(lint, light),
                relation);
    }
}

static void check_masses(Lint *lint) {
    uint32_t light = SCENARIO_NONE, heavy = SCENARIO_NONE;
    for (uint32_t i = 0; i < lint->scenario->bodies.count; i++) {
        const double mass = mass_of(lint, i);
        light = mass > 0 && (light == SCENARIO_NONE || mass < mass_of(lint, light)) ? i : light;
        heavy = mass > mass_of(lint, heavy) ? i : heavy;
    }
    if (heavy != SCENARIO_NONE && lint->counts[SUSPECT_MASS] == 0) {
        check_mass_ratio(lint, lint->scenario->bodies.at[heavy].line, heavy, light, MASS_RATIO,
                         "and could crush it");
    }
}

static void check_joint(Lint *lint, uint32_t index) {
    const Scenario *scenario = lint->scenario;
    const ScenarioJoint *joint = &scenario->joints.at[index];
    const PhysimJointDef *def = &joint->def;
    const bool turns = def->type == PHYSIM_JOINT_REVOLUTE;
    if (turns && !check_degrees(lint, joint->line, "the upper limit of joint", index, def->upper)) {
        check_degrees(lint, joint->line, "the lower limit of joint", index, def->lower);
    }
    if (turns || def->type == PHYSIM_JOINT_WELD) {
        check_degrees(lint, joint->line, "the spring target of joint", index, def->spring_target);
        const double gap =
            dvec_distance(state_to_world(scenario_start(scenario, joint->a), def->anchor_a),
                          state_to_world(scenario_start(scenario, joint->b), def->anchor_b));
        if (gap > scenario->tolerances.depth) {
            note_strain(lint, joint->a, joint->b);
            suspect(lint, SUSPECT_ANCHORS, joint->line,
                    "joint %u starts with its anchors %.3g m apart, and will snap them together",
                    index, gap);
        }
    }
    const double start = scenario_joint_start(scenario, joint);
    const double slack =
        turns ? scenario->tolerances.limit_angular : scenario->tolerances.limit_linear;
    if (def->has_limits && (start < def->lower - slack || start > def->upper + slack)) {
        note_strain(lint, joint->a, joint->b);
        suspect(lint, SUSPECT_LIMIT, joint->line,
                "joint %u starts at %.4g, outside its limits [%g, %g]", index, start, def->lower,
                def->upper);
    }
    check_mass_ratio(lint, joint->line, joint->a, joint->b, JOINTED_MASS_RATIO,
                     "and the joint between them may stretch");
}

typedef struct Search {
    ARRAY(Pose) poses;
    ARRAY(Box) boxes;
    KeyArray linked, spare;     // pairs of bodies that a joint keeps from colliding, sorted
    IndexArray found, partners; // partners[b] is one more than the last body found to overlap b
    BoxTree tree;
    uint64_t work;
} Search;

static uint64_t pair_key(uint32_t a, uint32_t b) {
    return a < b ? key_of(a, b) : key_of(b, a);
}

// Boxes are relative to the first body, which keeps single precision fine far from the origin.
static bool prepare_search(const Lint *lint, Search *s) {
    const Scenario *scenario = lint->scenario;
    const PhysimAllocator *heap = &default_allocator;
    bool ready = true;
    for (uint32_t i = 0; ready && i < scenario->bodies.count; i++) {
        const PhysimBodyState state = scenario->bodies.at[i].def.state;
        const Pose pose = {state_to_world(state, lint->model.solids.at[i].mass.center),
                           trig_cos_sin(state.angle), state.angle};
        ready = ARRAY_PUSH(heap, s->poses, pose) && ARRAY_PUSH(heap, s->partners, 0);
    }
    for (uint32_t i = 0; ready && s->poses.at && i < lint->model.pieces.count; i++) {
        const ModelPiece *piece = &lint->model.pieces.at[i];
        const Pose *pose = &s->poses.at[piece->body];
        const DVec at = dvec_sub(pose_point(pose, piece->box_center), s->poses.at[0].center);
        const double cosine = fabs(pose->turn.c), sine = fabs(pose->turn.s);
        const DVec half = {cosine * piece->box_half.x + sine * piece->box_half.y + piece->radius,
                           sine * piece->box_half.x + cosine * piece->box_half.y + piece->radius};
        ready = ARRAY_PUSH(heap, s->boxes,
                           (Box){(float)(at.x - half.x), (float)(at.y - half.y),
                                 (float)(at.x + half.x), (float)(at.y + half.y)});
    }
    for (uint32_t i = 0; ready && i < scenario->joints.count; i++) {
        const ScenarioJoint *joint = &scenario->joints.at[i];
        ready = joint->def.collide || ARRAY_PUSH(heap, s->linked, pair_key(joint->a, joint->b));
    }
    return ready && sort_unique_keys(heap, &s->linked, &s->spare) &&
           box_tree_build(&s->tree, s->boxes.at, s->boxes.count);
}

static bool lets_through(const Lint *lint, const ModelPiece *piece) {
    return piece->one_sided || dvec_length(lint->scenario->shapes.at[piece->shape].def.one_way) > 0;
}

static void check_pair(Lint *lint, Search *s, const ModelPiece *a, const ModelPiece *b) {
    const ScenarioBody *bodies = lint->scenario->bodies.at;
    if ((b->dynamic && b->body < a->body) || s->partners.at[b->body] == a->body + 1 ||
        !pieces_may_collide(a, b) || !bodies[a->body].def.enabled || !bodies[b->body].def.enabled ||
        lets_through(lint, a) || lets_through(lint, b) ||
        keys_contain(&s->linked, pair_key(a->body, b->body))) {
        return;
    }
    const double depth =
        overlap_measure(a, &s->poses.at[a->body], b, &s->poses.at[b->body], 0).depth;
    if (depth >
        dmin(lint->scenario->tolerances.depth, dmax(a->inner_radius, b->inner_radius) / 2) + 1e-9) {
        s->partners.at[b->body] = a->body + 1;
        s->work += MOST_OVERLAP_WORK / MOST_OVERLAPS;
        note_strain(lint, a->body, b->body);
        suspect(lint, SUSPECT_OVERLAP, bodies[a->body].line, "%s and %s start overlapped by %.3g m",
                BODY(lint, a->body), BODY(lint, b->body), depth);
    }
}

static void check_overlaps(Lint *lint) {
    const ModelPiece *pieces = lint->model.pieces.at;
    Search s = {0};
    lint->failed |= lint->model.pieces.count > 0 && !prepare_search(lint, &s);
    for (uint32_t i = 0; !lint->failed && i < s.boxes.count && s.work < MOST_OVERLAP_WORK; i++) {
        if (pieces[i].dynamic) {
            lint->failed |= !box_tree_search(&s.tree, &s.boxes.at[i], &s.found, &s.work);
            for (uint32_t k = 0; !lint->failed && k < s.found.count; k++, s.work += 3) {
                check_pair(lint, &s, &pieces[i], &pieces[s.found.at[k]]);
            }
        }
    }
    if (s.work >= MOST_OVERLAP_WORK) {
        suspect(lint, SUSPECT_UNITS, 0,
                "too many shapes are near each other to check them all for overlap");
    }
    ARRAY_FREE(&default_allocator, s.poses);
    ARRAY_FREE(&default_allocator, s.boxes);
    ARRAY_FREE(&default_allocator, s.linked);
    ARRAY_FREE(&default_allocator, s.spare);
    ARRAY_FREE(&default_allocator, s.found);
    ARRAY_FREE(&default_allocator, s.partners);
    box_tree_free(&s.tree);
}

bool lint_scenario(Scenario *scenario, const char *path, Error *error) {
    static const char *const plurals[SUSPICION_COUNT] = {
        [SUSPECT_UNITS] = "doubts about the whole scene",
        [SUSPECT_DEGREES] = "angles that look like degrees",
        [SUSPECT_OVERLAP] = "pairs of bodies that start overlapped",
        [SUSPECT_LIMIT] = "joints that start outside their limits",
        [SUSPECT_ANCHORS] = "joints that start apart",
        [SUSPECT_MASS] = "extreme mass ratios",
        [SUSPECT_BOUNCE] = "shapes with a restitution above 1",
        [SUSPECT_THRESHOLD] = "bodies that are too slow to bounce",
    };
    Lint lint = {.scenario = scenario, .warned = scenario, .path = path};
    lint.failed = !model_build(&lint.model, scenario);
    if (!lint.failed) {
        check_units(&lint);
        check_bodies(&lint);
        check_moves(&lint);
        for (uint32_t i = 0; i < scenario->joints.count; i++) {
            check_joint(&lint, i);
        }
        check_masses(&lint);
        check_threshold(&lint);
        check_overlaps(&lint);
    }
    for (Suspicion kind = 0; kind < SUSPICION_COUNT; kind++) {
        if (lint.counts[kind] > SHOWN_EACH) {
            lint.failed |= !scenario_warn(scenario, "%s: %u more %s are not shown", path,
                                          lint.counts[kind] - SHOWN_EACH, plurals[kind]);
        }
    }
    model_free(&lint.model);
    return !lint.failed || error_no_memory(error);
}

bool lint_strained_pairs(const Scenario *scenario, KeyArray *pairs, Error *error) {
    Lint lint = {.scenario = scenario, .strained = pairs};
    lint.failed = !model_build(&lint.model, scenario);
    if (!lint.failed) {
        for (uint32_t i = 0; i < scenario->joints.count; i++) {
            check_joint(&lint, i);
        }
        check_overlaps(&lint);
    }
    model_free(&lint.model);
    return !lint.failed || error_no_memory(error);
}
