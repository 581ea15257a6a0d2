// Joints: how far they have drifted, and how far they stand outside their limits. With the anchors
// p_a and p_b, a slider's axis u, and a pulley's fixed points g_a and g_b and ratio r:
//     hinge, weld     coordinate θ_b − θ_a − reference       drift |p_b − p_a|
//     slider, wheel   coordinate u·(p_b − p_a)               drift |u × (p_b − p_a)|
//     rod             coordinate |p_b − p_a|                 drift |coordinate − length|
//     pulley          coordinate |p_a − g_a| + r·|p_b − g_b| drift |coordinate − length|
// A spherical joint is a hinge here, with its twist for the angle. bearing.h measures the angles.
#include "tool/referee/generic/state.h"

enum {
    JOINTS_PER_BLOCK = 1024,
};

// A joint that was put together open is excused until it is within this share of the tolerance.
static const double closed_share = 0.25;

static Anchor anchor_on(const State *state, DRot turn, DVec local) {
    return (Anchor){dvec_add(state->position, dvec_rotate(turn, local)), turn, state_angle(state)};
}

// `state` is NULL for the fixed world.
static Anchor anchor_at(const State *state, DVec local) {
    return state ? anchor_on(state, state_turn(state), local)
                 : (Anchor){.point = local, .turn = DROT_IDENTITY};
}

static inline Anchor anchor_now(const Referee *referee, uint32_t body, DVec local) {
    if (body == SCENARIO_NONE) {
        return anchor_at(NULL, local);
    }
    const TrackedBody *tracked = &referee->bodies.at[body];
    return anchor_on(&tracked->state, tracked->path.end.turn, local);
}

static inline Anchor anchor_at_start(const Referee *referee, uint32_t body, DVec local) {
    if (body == SCENARIO_NONE) {
        return anchor_at(NULL, local);
    }
    const Pose *pose = &referee->bodies.at[body].path.start;
    return (Anchor){pose_point(pose, dvec_sub(local, referee->model.solids.at[body].mass.center)),
                    pose->turn, pose->angle};
}

static inline double coordinate(const JointDef *def, DVec axis, const Anchor *a, const Anchor *b,
                                double angle) {
    switch (def->type) {
    case PHYSIM_JOINT_PRISMATIC:
    case PHYSIM_JOINT_WHEEL:
        return dvec_dot(dvec_rotate(a->turn, axis), dvec_sub(b->point, a->point));
    case PHYSIM_JOINT_DISTANCE:
        return dvec_distance(a->point, b->point);
    case PHYSIM_JOINT_PULLEY:
        return dvec_distance(def->ground_a, a->point) +
               def->ratio * dvec_distance(def->ground_b, b->point);
    default:
        return angle;
    }
}

double joint_coordinate_at(const Scenario *scenario, const ScenarioJoint *joint, const State *a,
                           const State *b) {
    const JointDef *def = &joint->OWN(def);
    const Anchor ends[] = {anchor_at(a, def->anchor_a), anchor_at(b, def->anchor_b)};
    const Datum datum = joint_datum(scenario, joint);
    const double angle =
        joint_bearing(def, &datum, &ends[0], &ends[1], -def->reference_angle).angle;
    return coordinate(def, dvec_unit(def->axis), &ends[0], &ends[1], angle);
}

static inline double drift(const JointDef *def, const JointState *joint, const Anchor *a,
                           const Anchor *b) {
    switch (def->type) {
    case PHYSIM_JOINT_REVOLUTE:
    case PHYSIM_JOINT_WELD:
    case PHYSIM_JOINT_SPHERICAL:
        return dvec_distance(a->point, b->point);
    case PHYSIM_JOINT_PRISMATIC:
    case PHYSIM_JOINT_WHEEL:
        return dspin_size(
            dvec_cross(dvec_rotate(a->turn, joint->axis), dvec_sub(b->point, a->point)));
    case PHYSIM_JOINT_DISTANCE:
    case PHYSIM_JOINT_PULLEY: {
        if (joint->has_limits || def->has_spring) {
            return 0;
        }
        const double stretch = coordinate(def, joint->axis, a, b, 0) - joint->rigid_length;
        return def->slack ? dmax(stretch, 0) : fabs(stretch);
    }
    default:
        return 0;
    }
}

static double reach_of(const Referee *referee, uint32_t body) {
    return body == SCENARIO_NONE ? INFINITY : referee->model.solids.at[body].reach;
}

// A bend counts as the distance by which it moves the smaller body's far end.
static inline Reading read_joint(const Referee *referee, uint32_t index, const Anchor *a,
                                 const Anchor *b, double near) {
    const ScenarioJoint *joint = &referee->scenario->joints.at[index];
    const JointDef *def = &joint->OWN(def);
    const ScenarioTolerances *tolerances = &referee->scenario->tolerances;
    const JointState *state = &referee->joints.at[index];
    const Bearing bearing = joint_bearing(def, &state->datum, a, b, near);
    const bool angular = joint_is_angular(def);
    Reading reading = {.coordinate = coordinate(def, state->axis, a, b, bearing.angle),
                       .beyond_cone = bearing.beyond_cone,
                       .drift = drift(def, state, a, b),
                       .excess = dmax(bearing.beyond_cone, 0)};
    reading.strain = angular ? bearing.strain : reading.coordinate - def->spring_target;
    reading.gap = reading.drift;
    if (bearing.bend > 0) {
        const double reach = dmin(reach_of(referee, joint->a), reach_of(referee, joint->b));
        reading.gap = dmax(reading.drift, bearing.bend * reach);
    }
    if (state->has_limits) {
        reading.excess =
            dmax(dmax(state->lower - reading.coordinate, reading.coordinate - state->upper),
                 reading.excess);
    }
    reading.violated =
        reading.excess > (angular ? tolerances->limit_angular : tolerances->limit_linear);
    return reading;
}

static inline const Path *path_of(const Referee *referee, uint32_t body) {
    return body == SCENARIO_NONE ? NULL : &referee->bodies.at[body].path;
}

static bool is_open(const Referee *referee, const Reading *reading) {
    return reading->violated ||
           reading->gap > closed_share * referee->scenario->tolerances.joint_gap;
}

static void report_faults(const Referee *referee, uint32_t index, const Reading *now, DVec place,
                          RefereeWorker *worker) {
    const ScenarioJoint *joint = &referee->scenario->joints.at[index];
    const bool angular = joint_is_angular(&joint->OWN(def));
    double *values = worker->metrics.values;
    double *worst = &values[angular ? METRIC_MAX_LIMIT_ANGULAR : METRIC_MAX_LIMIT_LINEAR];
    *worst = dmax(now->excess, *worst);
    values[METRIC_MAX_JOINT_ERROR] = dmax(now->drift, values[METRIC_MAX_JOINT_ERROR]);
    if (now->violated) {
        worker_report(worker,
                      (Incident){referee->step, INCIDENT_LIMIT_VIOLATION, joint->a, joint->b, index,
                                 vector_in_space(place), now->excess, angular ? "rad" : "m"});
    }
    if (now->gap > referee->scenario->tolerances.joint_gap && !referee->joints.at[index].excused) {
        worker_report(worker, (Incident){referee->step, INCIDENT_JOINT_GAP, joint->a, joint->b,
                                         index, vector_in_space(place), now->gap, "m"});
    }
}

// A trace cannot tell a joint that has broken from one that has stretched, until it stands open
// by more than its bodies are long.
static bool has_broken(const Referee *referee, const ScenarioJoint *joint, const Reading *now) {
    const bool angular = joint_is_angular(&joint->OWN(def));
    const double size = 2 * dmin(reach_of(referee, joint->a), reach_of(referee, joint->b));
    return dmax(now->drift, angular ? 0 : now->excess) >
           size + referee->scenario->tolerances.joint_gap;
}

static bool was_moved(const Referee *referee, uint32_t body) {
    return body != SCENARIO_NONE && referee->motions.at[body].disturbed;
}

static bool is_doubtful(const Referee *referee, uint32_t body) {
    return body != SCENARIO_NONE && referee->bodies.at[body].doubtful;
}

static void judge_joint(const Referee *referee, uint32_t index, RefereeWorker *worker) {
    const ScenarioJoint *joint = &referee->scenario->joints.at[index];
    JointState *state = &referee->joints.at[index];
    const Anchor a = anchor_now(referee, joint->a, joint->OWN(def).anchor_a);
    const Anchor b = anchor_now(referee, joint->b, joint->OWN(def).anchor_b);
    const double near =
        joint_angle_after(&joint->OWN(def), &state->datum, path_of(referee, joint->a),
                          path_of(referee, joint->b), state->angle);
    const Reading now = read_joint(referee, index, &a, &b, near);
    const bool fresh = referee->step == 1 || state->changed || was_moved(referee, joint->a) ||
                       was_moved(referee, joint->b);
    Reading first;
    const bool needs_first = fresh || state->has_limits || joint_has_cone(&joint->OWN(def)) ||
                             joint->OWN(def).has_spring;
    if (needs_first) {
        const Anchor first_a = anchor_at_start(referee, joint->a, joint->OWN(def).anchor_a);
        const Anchor first_b = anchor_at_start(referee, joint->b, joint->OWN(def).anchor_b);
        first = read_joint(referee, index, &first_a, &first_b, state->angle);
        state->excused |= fresh && is_open(referee, &first);
    }
    state->angle = now.coordinate;
    joint_work_measure(referee, index, needs_first ? &first : &now, &now);
    if (state->doubtful) {
        state->broken |= has_broken(referee, joint, &now);
    } else if (!state->unknown && !is_doubtful(referee, joint->a) &&
               !is_doubtful(referee, joint->b)) {
        report_faults(referee, index, &now, b.point, worker);
    }
    state->excused &= is_open(referee, &now);
}

static void judge_task(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    Referee *referee = context;
    RefereeWorker *worker = referee_worker(referee, worker_index);
    for (uint32_t i = begin; i < end; i++) {
        if (referee->joints.at[i].live) {
            judge_joint(referee, i, worker);
        }
        referee->joints.at[i].changed = false;
    }
}

void joints_judge(Referee *referee) {
    pool_run(referee->pool, judge_task, referee, referee->joints.count, JOINTS_PER_BLOCK);
}

void joints_drop_broken(Referee *referee) {
    bool dropped = false;
    for (uint32_t i = 0; referee->has_breakable_joints && i < referee->joints.count; i++) {
        JointState *joint = &referee->joints.at[i];
        if (joint->broken && joint->enabled) {
            joint->enabled = false;
            joints_refresh(referee, joint->ends[1]);
            dropped = true;
        }
    }
    for (uint32_t i = 0; dropped && i < referee->pairs.count; i++) {
        if (referee->pairs.at[i].state == PAIR_OFF) {
            crossings_settle(referee, &referee->pairs.at[i], true);
        }
    }
}

void joints_refresh(Referee *referee, uint32_t body) {
    TrackedBody *bodies = referee->bodies.at;
    for (uint32_t i = 0; i < bodies[body].link_count; i++) {
        const uint32_t index = referee->links.at[bodies[body].first_link + i];
        JointState *joint = &referee->joints.at[index];
        const uint32_t *ends = joint->ends;
        const bool live = referee->scenario->joints.at[index].def.type != PHYSIM_JOINT_GEAR &&
                          joint->enabled && bodies[ends[1]].enabled &&
                          (ends[0] == SCENARIO_NONE || bodies[ends[0]].enabled);
        for (size_t k = 0; k < COUNT_OF(joint->ends); k++) {
            if (ends[k] != SCENARIO_NONE) {
                bodies[ends[k]].live_joints += (uint32_t)live - (uint32_t)joint->live;
                bodies[ends[k]].at_rest = false;
            }
        }
        joint->live = live;
    }
}

static uint32_t moved_by(const Scenario *scenario, const ScenarioJoint *joint) {
    const bool moves_b = scenario->bodies.at[joint->b].def.type == PHYSIM_BODY_DYNAMIC;
    return moves_b || joint->a == SCENARIO_NONE ? joint->b : joint->a;
}

static JointState first_state(const Scenario *scenario, const ScenarioJoint *joint) {
    const JointDef *def = &joint->OWN(def);
    const ScenarioBody *bodies = scenario->bodies.at;
    JointState state = {.ends = {joint->a, joint->b},
                        .enabled = true,
                        .has_limits = def->has_limits,
                        .lower = def->lower,
                        .upper = def->upper,
                        .motor_speed = def->motor_speed,
                        .rigid_length = def->length,
                        .axis = dvec_unit(def->axis),
                        .datum = joint_datum(scenario, joint),
                        .angle = -def->reference_angle};
    if (def->type == PHYSIM_JOINT_PULLEY) {
        state.rigid_length = joint_coordinate_at(
            scenario, joint, joint->a == SCENARIO_NONE ? NULL : &bodies[joint->a].OWN(def).state,
            &bodies[joint->b].OWN(def).state);
    } else if (def->type == PHYSIM_JOINT_GEAR) {
        state.ends[0] = moved_by(scenario, &scenario->joints.at[joint->joint_a]);
        state.ends[1] = moved_by(scenario, &scenario->joints.at[joint->joint_b]);
    }
    return state;
}

// Counts each body's joints and, once there is room, lists them.
static void link_joints(Referee *referee, bool listing) {
    for (uint32_t i = 0; i < 2 * referee->joints.count; i++) {
        const uint32_t body = referee->joints.at[i / 2].ends[i % 2];
        if (body != SCENARIO_NONE) {
            TrackedBody *tracked = &referee->bodies.at[body];
            if (listing) {
                referee->links.at[tracked->first_link + tracked->link_count] = i / 2;
            }
            tracked->link_count++;
        }
    }
}

bool joints_create(Referee *referee) {
    const Scenario *scenario = referee->scenario;
    if (!ARRAY_RESIZE(&default_allocator, referee->joints, scenario->joints.count) ||
        !ARRAY_RESIZE(&default_allocator, referee->links, 2 * scenario->joints.count)) {
        return false;
    }
    for (uint32_t i = 0; i < scenario->joints.count; i++) {
        referee->joints.at[i] = first_state(scenario, &scenario->joints.at[i]);
        referee->has_breakable_joints |= joint_is_breakable(scenario, &scenario->joints.at[i]);
    }
    link_joints(referee, false);
    for (uint32_t body = 0, first = 0; body < referee->bodies.count; body++) {
        TrackedBody *tracked = &referee->bodies.at[body];
        tracked->first_link = first;
        first += tracked->link_count;
        tracked->link_count = 0;
    }
    link_joints(referee, true);
    for (uint32_t body = 0; body < referee->bodies.count; body++) {
        joints_refresh(referee, body);
    }
    return true;
}
