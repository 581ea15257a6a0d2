#include "tool/scenario/storage.h"

#include "engine/2d/math/dvec.h"
#include "engine/common/vec3.h"
#include "tool/scenario/joint_pose.h"

#include <stdlib.h>

const char *const quantity_names[QUANTITY_COUNT] = {[QUANTITY_SPEED] = "speed",
                                                    [QUANTITY_DISTANCE] = "distance",
                                                    [QUANTITY_AWAKE] = "awake",
                                                    [QUANTITY_COORDINATE] = "coordinate",
                                                    [QUANTITY_BEGINS] = "begins",
                                                    [QUANTITY_ENDS] = "ends",
                                                    [QUANTITY_VALUE] = "value",
                                                    [QUANTITY_FORCE] = "force",
                                                    [QUANTITY_TORQUE] = "torque",
                                                    [QUANTITY_BROKEN] = "broken",
                                                    [QUANTITY_Z] = "z",
                                                    [QUANTITY_VZ] = "vz",
                                                    [QUANTITY_WX] = "wx",
                                                    [QUANTITY_WY] = "wy",
                                                    [QUANTITY_WZ] = "wz",
                                                    [QUANTITY_SPIN] = "spin",
                                                    [QUANTITY_TILT] = "tilt",
                                                    [QUANTITY_SWING] = "swing",
                                                    [0] = STATE_FIELDS(STATE_FIELD_NAME)};

const Scenario scenario_defaults = {
    .name = "",
    .dimensions = 2,
    .hz = 60,
    .steps = 600,
    .gravity = {0, -10, 0},
    .sleep = true,
    .restitution_threshold = 1,
    .tolerances = TOLERANCE_DEFAULTS,
};

Scenario *scenario_new(void) {
    struct {
        Scenario scenario;
        ScenarioStorage storage;
    } *both = malloc(sizeof *both);
    if (!both) {
        return NULL;
    }
    both->storage = (ScenarioStorage){0};
    both->scenario = scenario_defaults;
    both->scenario.method = method_default();
    both->scenario.storage = &both->storage;
    return &both->scenario;
}

void scenario_destroy(Scenario *scenario) {
    if (!scenario) {
        return;
    }
    ARRAY_FREE(&default_allocator, scenario->bodies);
    ARRAY_FREE(&default_allocator, scenario->soft_bodies);
    ARRAY_FREE(&default_allocator, scenario->shapes);
    ARRAY_FREE(&default_allocator, scenario->joints);
    ARRAY_FREE(&default_allocator, scenario->events);
    ARRAY_FREE(&default_allocator, scenario->expectations);
    ARRAY_FREE(&default_allocator, scenario->warnings);
    names_free(&scenario->storage->body_names);
    names_free(&scenario->storage->soft_names);
    names_free(&scenario->storage->joint_names);
    arena_free(&scenario->storage->arena);
    free(scenario);
}

bool scenario_warn(Scenario *scenario, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&scenario->storage->arena, format, arguments);
    va_end(arguments);
    return text && ARRAY_PUSH(&default_allocator, scenario->warnings, text);
}

uint32_t scenario_find_body(const Scenario *scenario, const char *name) {
    return names_find(&scenario->storage->body_names, name);
}

uint32_t scenario_find_soft(const Scenario *scenario, const char *name) {
    return names_find(&scenario->storage->soft_names, name);
}

double soft_moving_mass(const Scenario *scenario, const ScenarioSoft *soft) {
    double mass = 0;
    for (uint32_t i = soft->first_particle; i < soft_end(soft); i++) {
        mass += particle_mass(scenario, i);
    }
    return mass;
}

int compare_indices(const void *a, const void *b) {
    const uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static bool list_has(const uint32_t *ascending, uint32_t count, uint32_t index) {
    return count > 0 && bsearch(&index, ascending, count, sizeof index, compare_indices);
}

bool expectation_has_body(const Expectation *expectation, uint32_t body) {
    return list_has(expectation->bodies, expectation->body_count, body);
}

static uint32_t part_body(const Scenario *scenario, uint32_t part) {
    return part < scenario->shapes.count
               ? scenario->shapes.at[part].body
               : part - scenario->shapes.count + scenario_rigid_count(scenario);
}

uint32_t part_owner(const Scenario *scenario, uint32_t part) {
    const uint32_t body = part_body(scenario, part);
    return part < scenario->shapes.count ? body : scenario_soft_of(scenario, body)->first_particle;
}

static bool side_has(const Scenario *scenario, const TouchSide *side, uint32_t part) {
    return side->is_anything || list_has(side->members, side->count,
                                         side->of_shapes  ? part
                                         : side->of_whole ? part_owner(scenario, part)
                                                          : part_body(scenario, part));
}

bool touch_matches(const Scenario *scenario, const ScenarioTouch *touch, uint32_t part_a,
                   uint32_t part_b) {
    const TouchSide *first = &touch->sides[0], *second = &touch->sides[1];
    return (side_has(scenario, first, part_a) && side_has(scenario, second, part_b)) ||
           (side_has(scenario, first, part_b) && side_has(scenario, second, part_a));
}

static PhysimVec3 set_parts(PhysimVec3 now, bool given, uint32_t kept, PhysimVec3 parts) {
    kept = given ? kept : PHYSIM_ALL_AXES;
    return (PhysimVec3){kept & PHYSIM_AXIS_X ? now.x : parts.x,
                        kept & PHYSIM_AXIS_Y ? now.y : parts.y,
                        kept & PHYSIM_AXIS_Z ? now.z : parts.z};
}

// All but the turning, which is each dimension's own. A kinematic body has no mass, and turns about
// its origin.
static Physim3BodyState set_vectors(const ScenarioEvent *event, double hz, Physim3BodyState now) {
    now.position = event->has_position ? event->position : now.position;
    now.velocity =
        set_parts(now.velocity, event->has_velocity, event->kept_velocity, event->velocity);
    now.angular_velocity = set_parts(now.angular_velocity, event->has_angular_velocity,
                                     event->kept_spin, event->angular_velocity);
    const Move *move = &event->move_to;
    if (move->has_position) {
        now.velocity = vec3_scale(hz / move->steps, vec3_sub(move->position, now.position));
    }
    return now;
}

PhysimBodyState event_set_state(const ScenarioEvent *event, double hz, PhysimBodyState now) {
    const Physim3BodyState set =
        set_vectors(event, hz,
                    (Physim3BodyState){.position = vec2_in_space(now.position),
                                       .velocity = vec2_in_space(now.velocity),
                                       .angular_velocity.z = now.angular_velocity});
    const double angle = event->has_angle ? event->angle : now.angle;
    const Move *move = &event->move_to;
    return (PhysimBodyState){vec3_in_plane(set.position), angle, vec3_in_plane(set.velocity),
                             move->has_angle ? hz / move->steps * (move->angle - angle)
                                             : set.angular_velocity.z};
}

Physim3BodyState event_set_state3(const ScenarioEvent *event, double hz, Physim3BodyState now) {
    now = set_vectors(event, hz, now);
    now.rotation = event->has_angle ? event->rotation : now.rotation;
    const Move *move = &event->move_to;
    if (move->has_angle) {
        now.angular_velocity =
            vec3_scale(hz / move->steps, quat_turn_between(now.rotation, move->rotation));
    }
    return now;
}

static double steps_at(uint32_t steps, double old_hz, double hz) {
    return floor((double)steps * hz / old_hz + 0.5);
}

// SCENARIO_NONE stands for the last step while a file is being read, and stays.
static void rescale(uint32_t *step, double old_hz, double hz) {
    if (*step != SCENARIO_NONE) {
        *step = (uint32_t)dmin(steps_at(*step, old_hz, hz), SCENARIO_MAX_STEPS);
    }
}

// A move's end is rounded, and not its length, so that one move still follows on from another.
static void rescale_event(ScenarioEvent *event, double old_hz, double hz) {
    uint32_t arrival = event->step + event->move_to.steps;
    rescale(&arrival, old_hz, hz);
    rescale(&event->step, old_hz, hz);
    if (event->has_move_to) {
        event->move_to.steps = arrival > event->step ? arrival - event->step : 1;
    }
    if (event->every > 0) {
        rescale(&event->every, old_hz, hz);
        event->every += event->every == 0;
    }
}

bool scenario_set_hz(Scenario *scenario, double hz, Error *error) {
    if (!(hz >= SCENARIO_MIN_HZ && hz <= SCENARIO_MAX_HZ)) {
        return error_set(error, ERROR_INPUT, "hz: expected a number from %g to %g, found %g",
                         SCENARIO_MIN_HZ, SCENARIO_MAX_HZ, hz);
    }
    if (steps_at(scenario->steps, scenario->hz, hz) > SCENARIO_MAX_STEPS) {
        return error_set(error, ERROR_INPUT, "hz: at %g the run is past the limit of %d steps", hz,
                         SCENARIO_MAX_STEPS);
    }
    rescale(&scenario->steps, scenario->hz, hz);
    bool drifts = false;
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        ScenarioEvent *event = &scenario->events.at[i];
        const double every = event->every * hz / scenario->hz;
        rescale_event(event, scenario->hz, hz);
        drifts |= fabs(every - event->every) > 1e-9 * every;
    }
    if (drifts &&
        !scenario_warn(
            scenario, "%s: at %g Hz an \"every\" is no whole number of steps, so its repeats drift",
            scenario->name, hz)) {
        return error_no_memory(error);
    }
    for (uint32_t i = 0; i < scenario->expectations.count; i++) {
        rescale(&scenario->expectations.at[i].first_step, scenario->hz, hz);
        rescale(&scenario->expectations.at[i].last_step, scenario->hz, hz);
    }
    scenario->hz = hz;
    return true;
}

uint32_t vertices_drop_repeats(DVec *vertices, uint32_t count, bool closed) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept == 0 || dvec_distance(vertices[i], vertices[kept - 1]) >= SCENARIO_MIN_SIZE) {
            vertices[kept++] = vertices[i];
        }
    }
    while (closed && kept > 1 &&
           dvec_distance(vertices[0], vertices[kept - 1]) < SCENARIO_MIN_SIZE) {
        kept--;
    }
    return kept;
}

BodyState scenario_first_state(const Scenario *scenario, uint32_t body) {
    BodyState state = {{0}};
    if (scenario->dimensions == 2) {
        state.plane = scenario_start(scenario, body);
    } else if (body == SCENARIO_NONE) {
        state.space.rotation = QUAT_IDENTITY;
    } else {
        state.space = scenario->bodies.at[body].def3.state;
    }
    return state;
}

PhysimBodyState scenario_start(const Scenario *scenario, uint32_t body) {
    return body == SCENARIO_NONE ? (PhysimBodyState){0} : scenario->bodies.at[body].def.state;
}

DVec state_to_world(PhysimBodyState state, DVec local) {
    return dvec_add(state.position, dvec_rotate(trig_cos_sin(state.angle), local));
}

DVec state_to_local(PhysimBodyState state, DVec world) {
    return dvec_unrotate(trig_cos_sin(state.angle), dvec_sub(world, state.position));
}

double scenario_joint_start(const Scenario *scenario, const ScenarioJoint *joint) {
    if (scenario->dimensions == 3) {
        const BodyState a = scenario_first_state(scenario, joint->a);
        const BodyState b = scenario_first_state(scenario, joint->b);
        const JointPose pose = joint_pose(scenario, joint, &a.space, &b.space);
        return pose.turns ? 0 - joint->def3.reference_angle : pose.coordinate;
    }
    const PhysimJointDef *def = &joint->def;
    const PhysimBodyState a = scenario_start(scenario, joint->a);
    const PhysimBodyState b = scenario_start(scenario, joint->b);
    const DVec span = dvec_sub(state_to_world(b, def->anchor_b), state_to_world(a, def->anchor_a));
    switch (def->type) {
    case PHYSIM_JOINT_PRISMATIC:
    case PHYSIM_JOINT_WHEEL:
        return dvec_dot(span, dvec_rotate(trig_cos_sin(a.angle), dvec_unit(def->axis)));
    case PHYSIM_JOINT_DISTANCE:
        return dvec_length(span);
    default:
        return b.angle - a.angle - def->reference_angle;
    }
}
