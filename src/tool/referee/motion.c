// Each body's path through a step, beside what free flight would have made of it.
#include "tool/referee/state.h"

enum {
    BODIES_PER_BLOCK = 512,
};

// A body that stops dead from less than this many times the speed tolerance may have fallen asleep.
static const double drowsy_factor = 10;
static const double speed_share = 0.001;

static Pose pose_of(DVec local_center, const PhysimBodyState *state, CosSin turn) {
    return (Pose){dvec_add(state->position, dvec_rotate(turn, local_center)), turn, state->angle};
}

Pose motion_pose(const Referee *referee, uint32_t body, const PhysimBodyState *state) {
    return pose_of(referee->model.solids.at[body].mass.center, state, trig_cos_sin(state->angle));
}

static bool is_stopped(const PhysimBodyState *state) {
    return state->velocity.x == 0 && state->velocity.y == 0 && state->angular_velocity == 0;
}

static bool stands_still(const PhysimBodyState *before, const PhysimBodyState *after) {
    return before->position.x == after->position.x && before->position.y == after->position.y &&
           before->angle == after->angle && is_stopped(before) && is_stopped(after);
}

static double energy_of(const Referee *referee, uint32_t body) {
    const TrackedBody *tracked = &referee->bodies.at[body];
    const PhysimMass *mass = &referee->model.solids.at[body].mass;
    const PhysimBodyState *state = &tracked->state;
    if (!tracked->enabled) {
        return 0;
    }
    const double height = -referee->scenario->bodies.at[body].def.gravity_scale *
                          dvec_dot(referee->gravity, tracked->path.end.center);
    return mass->mass * (dvec_dot(state->velocity, state->velocity) / 2 + height) +
           mass->inertia * state->angular_velocity * state->angular_velocity / 2;
}

static double squared_distance_to_segment(DVec point, DVec from, DVec to) {
    const DVec along = dvec_sub(to, from);
    const DVec offset = dvec_sub(point, from);
    const double length = dvec_dot(along, along);
    const double share = length > 0 ? dclamp(dvec_dot(offset, along) / length, 0, 1) : 0;
    const DVec rest = dvec_add_scaled(offset, -share, along);
    return dvec_dot(rest, rest);
}

// Integrators differ. A position may follow the first velocity, the last or anything between, and
// damping may be applied once, before or after gravity, or continuously.
static void compare_with_free_flight(const Referee *referee, uint32_t body,
                                     const PhysimBodyState *end) {
    const Scenario *scenario = referee->scenario;
    const ScenarioTolerances *tolerances = &scenario->tolerances;
    const PhysimBodyDef *def = &scenario->bodies.at[body].def;
    const PhysimMass *mass = &referee->model.solids.at[body].mass;
    TrackedBody *tracked = &referee->bodies.at[body];
    const double dt = 1 / scenario->hz;
    const DVec first = tracked->state.velocity;
    const DVec gain = dvec_add_scaled(dvec_scale(dt * def->gravity_scale, referee->gravity),
                                      dt / mass->mass, tracked->force);
    const double spin = tracked->state.angular_velocity +
                        (mass->inertia > 0 ? dt * tracked->torque / mass->inertia : 0);
    const double drag = dt * def->linear_damping;
    const double kept = 1 / (1 + drag);
    const DVec last = dvec_scale(kept, dvec_add(first, gain));
    tracked->free_shift = dvec_scale(dt, last);
    tracked->free_turn = dt * spin / (1 + dt * def->angular_damping);

    const double speed = dvec_length(first);
    if (tracked->live_joints > 0 || (scenario->sleep && def->can_sleep && is_stopped(end) &&
                                     speed <= drowsy_factor * tolerances->ghost_speed)) {
        return;
    }
    const double leeway =
        drag > 0 ? speed * dmin(drag * drag / 2, kept) + dvec_length(gain) * drag * kept : 0;
    const double off_speed = dvec_distance(last, end->velocity) - leeway;
    if (off_speed > tolerances->ghost_speed + speed_share * dvec_length(last)) {
        tracked->deflection = off_speed;
        tracked->deflected_in_speed = true;
        return;
    }
    const double off_place =
        sqrt(squared_distance_to_segment(referee->motions.at[body].shift, dvec_scale(dt, first),
                                         tracked->free_shift)) -
        dt * leeway;
    tracked->deflection = off_place > tolerances->ghost_distance ? off_place : 0;
    tracked->deflected_in_speed = false;
}

static void advance(Referee *referee, uint32_t body, RefereeWorker *worker) {
    const PhysimBodyState *state = &referee->frame->states[body];
    TrackedBody *tracked = &referee->bodies.at[body];
    BodyMotion *motion = &referee->motions.at[body];
    Path *path = &tracked->path;
    const bool still = stands_still(&tracked->state, state) && !motion->has_waypoints;
    if (still && tracked->at_rest) {
        return;
    }
    const PhysimMass *mass = &referee->model.solids.at[body].mass;
    path->start = path->end;
    path->end =
        pose_of(mass->center, state,
                state->angle == path->start.angle ? path->start.turn : trig_cos_sin(state->angle));
    motion->shift = dvec_sub(path->end.center, path->start.center);
    motion->turn = fabs(path->end.angle - path->start.angle);
    motion->moved = !still;
    tracked->deflection = 0;
    tracked->free_shift = motion->shift;
    tracked->free_turn = path->end.angle - path->start.angle;
    if (mass->mass > 0 && tracked->enabled) {
        compare_with_free_flight(referee, body, state);
    }
    tracked->state = *state;
    tracked->at_rest = still;
    motion->energy = energy_of(referee, body);
    pairs_cover(referee, body, worker);
}

static void advance_task(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    Referee *referee = context;
    RefereeWorker *worker = referee_worker(referee, worker_index);
    for (uint32_t body = begin; body < end; body++) {
        advance(referee, body, worker);
        atomic_store_explicit(&referee->motions.at[body].unexplained,
                              referee->bodies.at[body].deflection > 0, memory_order_relaxed);
    }
}

// Groups the frame's waypoints by body.
static bool take_waypoints(Referee *referee) {
    const Frame *frame = referee->frame;
    if (!ARRAY_RESIZE(&default_allocator, referee->waypoints, frame->waypoint_count)) {
        return false;
    }
    for (uint32_t i = 0; i < frame->waypoint_count; i++) {
        referee->bodies.at[frame->waypoints[i].body].path.waypoint_count++;
    }
    Knot *unclaimed = referee->waypoints.at;
    for (uint32_t i = 0; i < frame->waypoint_count; i++) {
        const FrameWaypoint *waypoint = &frame->waypoints[i];
        Path *path = &referee->bodies.at[waypoint->body].path;
        BodyMotion *motion = &referee->motions.at[waypoint->body];
        if (!motion->has_waypoints) {
            motion->has_waypoints = true;
            path->waypoints = unclaimed;
            unclaimed += path->waypoint_count;
            path->waypoint_count = 0;
        }
        referee->waypoints.at[path->waypoints - referee->waypoints.at + path->waypoint_count++] =
            (Knot){waypoint_step(frame, waypoint) - (frame->step - 1),
                   motion_pose(referee, waypoint->body, &waypoint->state)};
    }
    return true;
}

bool motion_advance(Referee *referee) {
    if (!take_waypoints(referee)) {
        return false;
    }
    pool_run(referee->pool, advance_task, referee, referee->bodies.count, BODIES_PER_BLOCK);
    return true;
}

void motion_begin(Referee *referee) {
    for (uint32_t body = 0; body < referee->bodies.count; body++) {
        TrackedBody *tracked = &referee->bodies.at[body];
        tracked->state = referee->frame->states[body];
        tracked->path.start = tracked->path.end = motion_pose(referee, body, &tracked->state);
        referee->motions.at[body].energy = energy_of(referee, body);
        pairs_cover(referee, body, referee_worker(referee, 0));
    }
}
