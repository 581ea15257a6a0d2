// Each body's path through a step, beside what free flight would have made of it:
//     v₁ = (v₀ + h·F/m) / (1 + h·c),   Δx = h·v₁
// for a step of length h, the velocities v₀ and v₁ before and after it, the mass m, the damping c,
// and the force F of gravity and events. The spin follows the same rule.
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

Path motion_free_path(const TrackedBody *tracked) {
    const Pose *start = &tracked->path.start;
    const double angle = start->angle + tracked->free_turn;
    return (Path){
        .start = *start,
        .end = {dvec_add(start->center, tracked->free_shift), trig_cos_sin(angle), angle}};
}

static bool is_stopped(const PhysimBodyState *state) {
    return state->velocity.x == 0 && state->velocity.y == 0 && state->angular_velocity == 0;
}

static bool stands_still(const PhysimBodyState *before, const PhysimBodyState *after) {
    return before->position.x == after->position.x && before->position.y == after->position.y &&
           before->angle == after->angle && is_stopped(before) && is_stopped(after);
}

// m·v²/2 + I·ω²/2 − m·g·x, with the gravity g scaled for the body.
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

// Damping may be applied once, before or after the force, or continuously. This is the most that
// the choice changes a velocity which is `speed` at first and gains `gain`. `drag` is h·c.
static inline double damping_leeway(double speed, double gain, double drag) {
    const double kept = 1 / (1 + drag);
    return speed * dmin(drag * drag / 2, kept) + gain * drag * kept;
}

// What any body's two states show, given that `change` has its first velocities.
static void measure_change(const Referee *referee, uint32_t body, const PhysimBodyState *end,
                           BodyChange *change) {
    const TrackedBody *tracked = &referee->bodies.at[body];
    const Path *path = &tracked->path;
    const double half = tracked->enabled ? referee->dt / 2 : 0;
    const DVec first = change->first_velocity;
    const DVec last = end->velocity;
    const DVec off = dvec_add_scaled(referee->motions.at[body].shift, -half, dvec_add(first, last));
    const double off_turn =
        path->end.angle - path->start.angle - half * (change->first_spin + end->angular_velocity);
    const DVec spread = dvec_scale(half, dvec_sub(last, first));
    if (dvec_dot(off, off) > dvec_dot(spread, spread)) {
        change->stray = dvec_length(off) - dvec_length(spread);
    }
    change->stray_turn =
        dmax(fabs(off_turn) - half * fabs(end->angular_velocity - change->first_spin), 0);
    change->top_speed = sqrt(dmax(dvec_dot(first, first), dvec_dot(last, last)));
    change->top_spin = dmax(fabs(change->first_spin), fabs(end->angular_velocity));
    for (uint32_t i = 0; i < path->waypoint_count; i++) {
        change->top_speed = dmax(change->top_speed, path->waypoints[i].speed);
        change->top_spin = dmax(change->top_spin, path->waypoints[i].spin);
    }
}

static void compare_with_free_flight(const Referee *referee, uint32_t body,
                                     const PhysimBodyState *end, BodyChange *change) {
    const Scenario *scenario = referee->scenario;
    const PhysimBodyDef *def = &scenario->bodies.at[body].def;
    const PhysimMass *mass = &referee->model.solids.at[body].mass;
    TrackedBody *tracked = &referee->bodies.at[body];
    const double dt = referee->dt;
    change->force =
        dvec_add_scaled(tracked->force, mass->mass * def->gravity_scale, referee->gravity);
    change->torque = mass->inertia > 0 ? tracked->torque : 0;
    const DVec gain = dvec_scale(dt / mass->mass, change->force);
    DVec last = dvec_add(change->first_velocity, gain);
    double spin =
        change->first_spin + (change->torque != 0 ? dt * change->torque / mass->inertia : 0);
    change->gain = dvec_length(gain);
    if (def->linear_damping > 0 || def->angular_damping > 0) {
        change->drag = dt * def->linear_damping;
        change->spin_drag = dt * def->angular_damping;
        change->leeway =
            damping_leeway(dvec_length(change->first_velocity), change->gain, change->drag);
        last = dvec_scale(1 / (1 + change->drag), last);
        spin /= 1 + change->spin_drag;
    }
    tracked->free_shift = dvec_scale(dt, last);
    tracked->free_turn = dt * spin;
    change->kick = dvec_sub(end->velocity, last);
    change->kick_size = dvec_length(change->kick);
    change->spin_kick = end->angular_velocity - spin;
    const double drowsy = drowsy_factor * scenario->tolerances.ghost_speed;
    change->asleep = is_stopped(end) && scenario->sleep && def->can_sleep &&
                     dvec_length(change->first_velocity) <= drowsy;
}

// Integrators differ, so a position may follow the first velocity, the last or anything between.
static void note_deflection(const Referee *referee, uint32_t body, const BodyChange *change) {
    const ScenarioTolerances *tolerances = &referee->scenario->tolerances;
    TrackedBody *tracked = &referee->bodies.at[body];
    const double off_speed = change->kick_size - change->leeway;
    tracked->deflected_in_speed =
        off_speed > tolerances->ghost_speed &&
        off_speed > tolerances->ghost_speed +
                        speed_share * referee->scenario->hz * dvec_length(tracked->free_shift);
    if (tracked->deflected_in_speed) {
        tracked->deflection = off_speed;
        return;
    }
    const DVec shift = referee->motions.at[body].shift;
    const DVec off = dvec_sub(shift, tracked->free_shift);
    if (dvec_dot(off, off) <= tolerances->ghost_distance * tolerances->ghost_distance) {
        return;
    }
    const double off_place =
        sqrt(squared_distance_to_segment(shift, dvec_scale(referee->dt, change->first_velocity),
                                         tracked->free_shift)) -
        referee->dt * change->leeway;
    tracked->deflection = off_place > tolerances->ghost_distance ? off_place : 0;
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
    BodyChange *change = &referee->changes.at[body];
    *change = (BodyChange){.first_velocity = tracked->state.velocity,
                           .first_spin = tracked->state.angular_velocity};
    measure_change(referee, body, state, change);
    if (mass->mass > 0 && tracked->enabled) {
        compare_with_free_flight(referee, body, state, change);
        if (tracked->live_joints == 0 && !change->asleep && !motion->unknown) {
            note_deflection(referee, body, change);
        }
    }
    if (change->stray > referee->scenario->tolerances.ghost_distance && mass->mass > 0 &&
        !motion->has_waypoints) {
        worker->out_of_memory |= !ARRAY_PUSH(&default_allocator, worker->strays, body);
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
                   motion_pose(referee, waypoint->body, &waypoint->state),
                   dvec_length(waypoint->state.velocity), fabs(waypoint->state.angular_velocity)};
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
