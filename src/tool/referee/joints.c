// Joints: how far they have drifted, and how far they stand outside their limits.
#include "tool/referee/state.h"

enum {
    JOINTS_PER_BLOCK = 1024,
};

// One end of a joint.
typedef struct Anchor {
    DVec point;
    CosSin turn;
    double angle;
} Anchor;

static Anchor anchor_on(const PhysimBodyState *state, CosSin turn, DVec local) {
    return (Anchor){dvec_add(state->position, dvec_rotate(turn, local)), turn, state->angle};
}

// `state` is NULL for the fixed world.
static Anchor anchor_at(const PhysimBodyState *state, DVec local) {
    return state ? anchor_on(state, trig_cos_sin(state->angle), local) : (Anchor){local, {1, 0}, 0};
}

static inline Anchor anchor_now(const Referee *referee, uint32_t body, DVec local) {
    if (body == SCENARIO_NONE) {
        return anchor_at(NULL, local);
    }
    const TrackedBody *tracked = &referee->bodies.at[body];
    return anchor_on(&tracked->state, tracked->path.end.turn, local);
}

static double coordinate(const PhysimJointDef *def, DVec axis, const Anchor *a, const Anchor *b) {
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
        return b->angle - a->angle - def->reference_angle;
    }
}

static double coordinate_at(const ScenarioJoint *joint, const PhysimBodyState *state_a,
                            const PhysimBodyState *state_b) {
    const Anchor a = anchor_at(state_a, joint->def.anchor_a);
    const Anchor b = anchor_at(state_b, joint->def.anchor_b);
    return coordinate(&joint->def, dvec_unit(joint->def.axis), &a, &b);
}

double joint_coordinate(const Scenario *scenario, uint32_t joint, const PhysimBodyState *states) {
    const ScenarioJoint *own = &scenario->joints.at[joint];
    return coordinate_at(own, own->a == SCENARIO_NONE ? NULL : &states[own->a],
                         own->b == SCENARIO_NONE ? NULL : &states[own->b]);
}

static double drift(const PhysimJointDef *def, const JointState *joint, const Anchor *a,
                    const Anchor *b) {
    switch (def->type) {
    case PHYSIM_JOINT_REVOLUTE:
    case PHYSIM_JOINT_WELD:
        return dvec_distance(a->point, b->point);
    case PHYSIM_JOINT_PRISMATIC:
    case PHYSIM_JOINT_WHEEL:
        return fabs(dvec_cross(dvec_rotate(a->turn, joint->axis), dvec_sub(b->point, a->point)));
    case PHYSIM_JOINT_DISTANCE:
    case PHYSIM_JOINT_PULLEY:
        return joint->has_limits || def->has_spring
                   ? 0
                   : fabs(coordinate(def, joint->axis, a, b) - joint->rigid_length);
    default:
        return 0;
    }
}

static void judge_joint(const Referee *referee, uint32_t index, RefereeWorker *worker) {
    const ScenarioJoint *joint = &referee->scenario->joints.at[index];
    const JointState *state = &referee->joints.at[index];
    const Anchor a = anchor_now(referee, joint->a, joint->def.anchor_a);
    const Anchor b = anchor_now(referee, joint->b, joint->def.anchor_b);
    double *values = worker->metrics.values;
    values[METRIC_MAX_JOINT_ERROR] =
        dmax(drift(&joint->def, state, &a, &b), values[METRIC_MAX_JOINT_ERROR]);
    if (!state->has_limits) {
        return;
    }
    const ScenarioTolerances *tolerances = &referee->scenario->tolerances;
    const bool angular = joint->def.type == PHYSIM_JOINT_REVOLUTE;
    const double value = coordinate(&joint->def, state->axis, &a, &b);
    const double excess = dmax(state->lower - value, value - state->upper);
    double *worst = &values[angular ? METRIC_MAX_LIMIT_ANGULAR : METRIC_MAX_LIMIT_LINEAR];
    *worst = dmax(excess, *worst);
    if (excess > (angular ? tolerances->limit_angular : tolerances->limit_linear)) {
        worker_report(worker, (Incident){referee->step, INCIDENT_LIMIT_VIOLATION, joint->a,
                                         joint->b, index, b.point, excess, angular ? "rad" : "m"});
    }
}

static void judge_task(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    Referee *referee = context;
    RefereeWorker *worker = referee_worker(referee, worker_index);
    for (uint32_t i = begin; i < end; i++) {
        if (referee->joints.at[i].live) {
            judge_joint(referee, i, worker);
        }
    }
}

void joints_judge(Referee *referee) {
    pool_run(referee->pool, judge_task, referee, referee->joints.count, JOINTS_PER_BLOCK);
}

void joints_refresh(Referee *referee, uint32_t body) {
    TrackedBody *bodies = referee->bodies.at;
    for (uint32_t i = 0; i < bodies[body].link_count; i++) {
        const uint32_t index = referee->links.at[bodies[body].first_link + i];
        const uint32_t ends[] = {referee->scenario->joints.at[index].a,
                                 referee->scenario->joints.at[index].b};
        JointState *joint = &referee->joints.at[index];
        const bool live = joint->enabled && bodies[ends[1]].enabled &&
                          (ends[0] == SCENARIO_NONE || bodies[ends[0]].enabled);
        for (size_t k = 0; k < COUNT_OF(ends); k++) {
            if (ends[k] != SCENARIO_NONE) {
                bodies[ends[k]].live_joints += (uint32_t)live - (uint32_t)joint->live;
                bodies[ends[k]].at_rest = false;
            }
        }
        joint->live = live;
    }
}

static JointState first_state(const Scenario *scenario, const ScenarioJoint *joint) {
    const PhysimJointDef *def = &joint->def;
    const ScenarioBody *bodies = scenario->bodies.at;
    JointState state = {true,       false,       def->has_limits,     def->lower,
                        def->upper, def->length, dvec_unit(def->axis)};
    if (def->type == PHYSIM_JOINT_PULLEY) {
        state.rigid_length =
            coordinate_at(joint, joint->a == SCENARIO_NONE ? NULL : &bodies[joint->a].def.state,
                          &bodies[joint->b].def.state);
    }
    return state;
}

// Counts each body's joints and, once there is room, lists them.
static void link_joints(Referee *referee, bool listing) {
    for (uint32_t i = 0; i < 2 * referee->joints.count; i++) {
        const ScenarioJoint *joint = &referee->scenario->joints.at[i / 2];
        const uint32_t body = i % 2 ? joint->b : joint->a;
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
