#include "tool/run/lint.h"

#include "engine/common/sort.h"
#include "engine/common/vec3.h"
#include "tool/referee/survey.h"
#include "tool/run/describe.h"
#include "tool/scenario/placement.h"
#include "tool/scenario/storage.h"
#include "tool/scenario/wide.h"

#include <stdio.h>

enum {
    SHOWN_EACH = 5,
    MOST_PAIRS = 50000000, // of surfaces, or of pins and particles, that are looked at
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
    SUSPECT_SURFACES,
    SUSPECT_PINS,
    SUSPICION_COUNT,
} Suspicion;

typedef struct Lint {
    const Scenario *scenario;
    Scenario *warned; // the same, or NULL if only `strained` is wanted
    KeyArray *strained;
    const char *path;
    Survey survey;
    uint32_t counts[SUSPICION_COUNT];
    bool failed;
} Lint;

#define BODY(lint, body) describe_body((lint)->scenario, body, (char[DESCRIPTION_SIZE]){0})
#define WHOLE(lint, body) describe_whole((lint)->scenario, body, (char[DESCRIPTION_SIZE]){0})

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
    for (uint32_t i = 0; i < scenario_rigid_count(scenario); i++) {
        const SurveyedBody *body = &lint->survey.bodies.at[i];
        moving += body->mass > 0 && body->size > 0;
        large += body->mass > 0 && body->size > PIXEL_BODY_SIZE;
    }
    if (2 * large > moving) {
        suspect(lint, SUSPECT_UNITS, 0,
                "most dynamic bodies are over %d m across: are these pixels? Lengths are in metres",
                PIXEL_BODY_SIZE);
    }
    if (vec3_length(scenario->gravity) > PIXEL_GRAVITY) {
        suspect(lint, SUSPECT_UNITS, 0,
                "gravity is %g m/s^2: are these pixels? Lengths are in metres",
                vec3_length(scenario->gravity));
    }
    if (scenario->gravity.y > 0 && scenario->gravity.x == 0 && scenario->gravity.z == 0) {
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

static void check_restitution(Lint *lint, uint32_t line, const char *name, double restitution) {
    if (restitution > 1) {
        suspect(lint, SUSPECT_BOUNCE, line,
                "%.200s has a restitution of %g, so it gains energy with each bounce", name,
                restitution);
    }
}

static void check_bodies(Lint *lint) {
    const Scenario *scenario = lint->scenario;
    for (uint32_t i = 0; i < scenario_rigid_count(scenario); i++) {
        const ScenarioBody *body = &scenario->bodies.at[i];
        const bool flat = scenario->dimensions == 2; // a rotation does not keep its angle
        if (flat) {
            check_degrees(lint, body->line, "the angle of body", i, body->def.state.angle);
        }
        for (uint32_t k = 0; k < body->shape_count; k++) {
            const ScenarioShape *shape = &scenario->shapes.at[body->first_shape + k];
            if (flat) {
                check_degrees(lint, body->line, "the angle of a box of body", i, shape->def.angle);
            }
            check_restitution(lint, body->line, BODY(lint, i),
                              DEF_OF(scenario, shape, restitution));
        }
    }
}

// A pin that is given in the world's frame by mistake still finds a particle, but a far one.
static void check_pins(Lint *lint, const ScenarioSoft *soft, uint32_t *work) {
    const WideSoft wide = soft_widen(lint->scenario, soft);
    const Placement frame = soft_placement(&wide);
    for (uint32_t i = 0; i < wide.def.pinned_count && *work < MOST_PAIRS; i++) {
        const PhysimVec3 pin = placement_to_world(&frame, wide.pins ? vec2_in_space(wide.pins[i])
                                                                    : wide.def.pinned[i]);
        double gap = INFINITY;
        for (uint32_t k = soft->first_particle; k < soft_end(soft); k++, ++*work) {
            if (lint->scenario->bodies.at[k].def.type == PHYSIM_BODY_STATIC) {
                gap = dmin(gap, vec3_distance(pin, scenario_pose(lint->scenario, k).position));
            }
        }
        if (gap > wide.def.spacing + wide.def.radius) {
            suspect(
                lint, SUSPECT_PINS, soft->line,
                "pin %u of %.200s is %.3g m from the nearest particle: pins are in its own frame",
                i, soft->name, gap);
        }
    }
}

static void check_soft_bodies(Lint *lint) {
    const Scenario *scenario = lint->scenario;
    uint32_t work = 0;
    for (uint32_t i = 0; i < scenario->soft_bodies.count; i++) {
        const ScenarioSoft *soft = &scenario->soft_bodies.at[i];
        check_degrees(lint, soft->line, "the angle of soft body", i,
                      soft_widen(scenario, soft).angle);
        check_restitution(lint, soft->line, soft->name, DEF_OF(scenario, soft, restitution));
        check_pins(lint, soft, &work);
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
    bool driven = scenario->events.count > 0 || scenario->soft_bodies.count > 0;
    for (uint32_t i = 0; i < scenario->joints.count; i++) {
        const ScenarioJoint *joint = &scenario->joints.at[i];
        driven |= DEF_OF(scenario, joint, has_motor) || DEF_OF(scenario, joint, has_spring) ||
                  joint->def.type == PHYSIM_JOINT_MOTOR;
    }
    for (uint32_t i = 0; i < scenario->shapes.count; i++) {
        const ScenarioShape *shape = &scenario->shapes.at[i];
        driven |= scenario->dimensions == 3 ? !vec3_is_zero(shape->def3.surface_speed)
                                            : shape->def.surface_speed != 0;
    }
    return driven;
}

static Physim3BodyState first_state(const Scenario *scenario, uint32_t body) {
    const BodyState state = scenario_first_state(scenario, body);
    return state_in_space(scenario->dimensions, &state);
}

// The two greatest speeds at the start, and a fall from the highest point to the lowest.
static double fastest_impact(const Lint *lint) {
    const Scenario *scenario = lint->scenario;
    double speeds[2] = {0, 0}, high = -INFINITY, low = INFINITY; // the last two in J/kg
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        const Physim3BodyState state = first_state(scenario, i);
        const SurveyedBody *body = &lint->survey.bodies.at[i];
        high = body->mass > 0 ? dmax(high, body->highest) : high;
        low = dmin(low, body->lowest);
        const double speed =
            vec3_length(state.velocity) + vec3_length(state.angular_velocity) * body->arm;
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
        const double restitution = DEF_OF(scenario, shape, restitution);
        if (restitution > 0 && !DEF_OF(scenario, shape, sensor)) {
            suspect(lint, SUSPECT_THRESHOLD, scenario->bodies.at[shape->body].line,
                    "%s has a restitution of %g, but will stop dead: nothing meets faster than "
                    "about %.3g m/s, and only impacts above restitution_threshold, %g m/s, bounce",
                    BODY(lint, shape->body), restitution, speed, scenario->restitution_threshold);
            return;
        }
    }
}

// A particle stands for its soft body, whose links spread a load.
static double mass_of(const Lint *lint, uint32_t body) {
    const ScenarioSoft *soft = scenario_soft_of(lint->scenario, body);
    const double own = body == SCENARIO_NONE ? 0 : lint->survey.bodies.at[body].mass;
    return soft && own > 0 ? DEF_OF(lint->scenario, soft, mass) : own;
}

static void check_mass_ratio(Lint *lint, uint32_t line, uint32_t a, uint32_t b, double most,
                             const char *relation) {
    const uint32_t heavy = mass_of(lint, a) > mass_of(lint, b) ? a : b;
    const uint32_t light = heavy == a ? b : a;
    if (mass_of(lint, light) > 0 && mass_of(lint, heavy) > most * mass_of(lint, light)) {
        suspect(lint, SUSPECT_MASS, line, "extreme mass ratio: %s is %.3g times as heavy as %s, %s",
                WHOLE(lint, heavy), mass_of(lint, heavy) / mass_of(lint, light), WHOLE(lint, light),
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

static double anchors_apart(const Scenario *scenario, const ScenarioJoint *joint) {
    const WideJoint wide = joint_widen(scenario, joint);
    const Placement a = scenario_pose(scenario, joint->a), b = scenario_pose(scenario, joint->b);
    return vec3_distance(placement_to_world(&a, wide.def.anchor_a),
                         placement_to_world(&b, wide.def.anchor_b));
}

static void check_joint(Lint *lint, uint32_t index) {
    const Scenario *scenario = lint->scenario;
    const ScenarioJoint *joint = &scenario->joints.at[index];
    const double lower = DEF_OF(scenario, joint, lower), upper = DEF_OF(scenario, joint, upper);
    const bool turns =
        joint->def.type == PHYSIM_JOINT_REVOLUTE || joint->def.type == PHYSIM_JOINT_SPHERICAL;
    if (turns && !check_degrees(lint, joint->line, "the upper limit of joint", index, upper)) {
        check_degrees(lint, joint->line, "the lower limit of joint", index, lower);
    }
    if (turns || joint->def.type == PHYSIM_JOINT_WELD) {
        check_degrees(lint, joint->line, "the spring target of joint", index,
                      DEF_OF(scenario, joint, spring_target));
        const double gap = anchors_apart(scenario, joint);
        if (gap > scenario->tolerances.depth) {
            note_strain(lint, joint->a, joint->b);
            suspect(lint, SUSPECT_ANCHORS, joint->line,
                    "joint %u starts with its anchors %.3g m apart, and will snap them together",
                    index, gap);
        }
    }
    const bool limited = DEF_OF(scenario, joint, has_limits);
    const double start = limited ? scenario_joint_start(scenario, joint) : 0;
    const double slack =
        turns ? scenario->tolerances.limit_angular : scenario->tolerances.limit_linear;
    if (limited && (start < lower - slack || start > upper + slack)) {
        note_strain(lint, joint->a, joint->b);
        suspect(lint, SUSPECT_LIMIT, joint->line,
                "joint %u starts at %.4g, outside its limits [%g, %g]", index, start, lower, upper);
    }
    check_mass_ratio(lint, joint->line, joint->a, joint->b, JOINTED_MASS_RATIO,
                     "and the joint between them may stretch");
}

// The same for all particles of a soft body.
static uint64_t pair_of_wholes(const Scenario *scenario, const SurveyedOverlap *overlap) {
    const ScenarioSoft *a = scenario_soft_of(scenario, overlap->a);
    const ScenarioSoft *b = scenario_soft_of(scenario, overlap->b);
    return unordered_key(a ? a->first_particle : overlap->a, b ? b->first_particle : overlap->b);
}

// Leaves each pair of wholes in `pairs`, in order, and in `deepest` its deepest overlap.
static bool merge_overlaps(const Lint *lint, KeyArray *pairs, IndexArray *deepest) {
    const SurveyedOverlap *overlaps = lint->survey.overlaps.at;
    const uint32_t count = lint->survey.overlaps.count;
    KeyArray spare = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = ARRAY_PUSH(&default_allocator, *pairs, pair_of_wholes(lint->scenario, &overlaps[i]));
    }
    ok = ok && sort_unique_keys(&default_allocator, pairs, &spare);
    ARRAY_FREE(&default_allocator, spare);
    for (uint32_t i = 0; ok && i < pairs->count; i++) {
        ok = ARRAY_PUSH(&default_allocator, *deepest, SCENARIO_NONE);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t *best =
            &deepest->at[keys_lower_bound(pairs, pair_of_wholes(lint->scenario, &overlaps[i]))];
        *best = *best == SCENARIO_NONE || overlaps[i].depth > overlaps[*best].depth ? i : *best;
    }
    return ok;
}

static void check_overlaps(Lint *lint) {
    KeyArray pairs = {0};
    IndexArray deepest = {0};
    lint->failed |= !merge_overlaps(lint, &pairs, &deepest);
    for (uint32_t i = 0; !lint->failed && i < lint->survey.overlaps.count; i++) {
        const SurveyedOverlap *overlap = &lint->survey.overlaps.at[i];
        note_strain(lint, overlap->a, overlap->b);
        if (deepest.at[keys_lower_bound(&pairs, pair_of_wholes(lint->scenario, overlap))] == i) {
            suspect(lint, SUSPECT_OVERLAP, lint->scenario->bodies.at[overlap->a].line,
                    "%s and %s start overlapped by %.3g m", WHOLE(lint, overlap->a),
                    WHOLE(lint, overlap->b), overlap->depth);
        }
    }
    ARRAY_FREE(&default_allocator, pairs);
    ARRAY_FREE(&default_allocator, deepest);
    if (lint->survey.cut_short) {
        suspect(lint, SUSPECT_UNITS, 0,
                "too many shapes are near each other to check them all for overlap");
    }
}

static bool is_solid_surface(const Physim3ShapeDef *def) {
    return (def->type == PHYSIM3_SHAPE_MESH || def->type == PHYSIM3_SHAPE_HEIGHTFIELD) &&
           !def->sensor;
}

// One warning for each dynamic body that has a surface which only its shape lets through another.
static void check_surfaces(Lint *lint) {
    const Scenario *scenario = lint->scenario;
    const ScenarioShape *shapes = scenario->shapes.at;
    IndexArray surfaces = {0};
    for (uint32_t i = 0; scenario->dimensions == 3 && i < scenario->shapes.count; i++) {
        lint->failed |=
            is_solid_surface(&shapes[i].def3) && !ARRAY_PUSH(&default_allocator, surfaces, i);
    }
    uint32_t warned = SCENARIO_NONE, work = 0;
    for (uint32_t i = 0; i < surfaces.count && work < MOST_PAIRS; i++) {
        const ScenarioShape *own = &shapes[surfaces.at[i]];
        const ScenarioBody *body = &scenario->bodies.at[own->body];
        for (uint32_t k = 0;
             body->def.type == PHYSIM_BODY_DYNAMIC && own->body != warned && k < surfaces.count;
             k++, work++) {
            const ScenarioShape *other = &shapes[surfaces.at[k]];
            if (other->body != own->body && filters_agree(own->def3.filter, other->def3.filter)) {
                warned = own->body;
                suspect(lint, SUSPECT_SURFACES, body->line,
                        "%s and %s could meet, but two surfaces (meshes or heightfields) pass "
                        "through each other; make one of hulls or other solids",
                        BODY(lint, own->body), BODY(lint, other->body));
            }
        }
    }
    ARRAY_FREE(&default_allocator, surfaces);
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
        [SUSPECT_SURFACES] = "surfaces that can pass through others",
        [SUSPECT_PINS] = "pins that are far from any particle",
    };
    Lint lint = {.scenario = scenario, .warned = scenario, .path = path};
    lint.failed = !survey_take(scenario, &lint.survey);
    if (!lint.failed) {
        check_units(&lint);
        check_bodies(&lint);
        check_soft_bodies(&lint);
        check_moves(&lint);
        for (uint32_t i = 0; i < scenario->joints.count; i++) {
            check_joint(&lint, i);
        }
        check_masses(&lint);
        check_threshold(&lint);
        check_surfaces(&lint);
        check_overlaps(&lint);
    }
    for (Suspicion kind = 0; kind < SUSPICION_COUNT; kind++) {
        if (lint.counts[kind] > SHOWN_EACH) {
            lint.failed |= !scenario_warn(scenario, "%s: %u more %s are not shown", path,
                                          lint.counts[kind] - SHOWN_EACH, plurals[kind]);
        }
    }
    survey_free(&lint.survey);
    return !lint.failed || error_no_memory(error);
}

bool lint_strained_pairs(const Scenario *scenario, KeyArray *pairs, Error *error) {
    Lint lint = {.scenario = scenario, .strained = pairs};
    lint.failed = !survey_take(scenario, &lint.survey);
    if (!lint.failed) {
        for (uint32_t i = 0; i < scenario->joints.count; i++) {
            check_joint(&lint, i);
        }
        check_overlaps(&lint);
    }
    survey_free(&lint.survey);
    return !lint.failed || error_no_memory(error);
}
