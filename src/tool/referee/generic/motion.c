// Each body's path through a step, beside what free flight would have made of it:
//     v₁ = (v₀ + h·F/m) / (1 + h·c),   Δx = h·v₁
// for a step of length h, the velocities v₀ and v₁ before and after it, the mass m, the damping c,
// and the force F of gravity and events. The spin follows the same rule, and in 3D the body keeps
// the angular momentum of that spin as it turns.
#include "form.h"
#include "tool/referee/generic/state.h"

enum {
    BODIES_PER_BLOCK = 512,
};

// A body that stops dead from less than this many times the speed tolerance may have fallen asleep.
static const double drowsy_factor = 10;
static const double speed_share = 0.001;

Pose motion_pose(const Referee *referee, uint32_t body, const State *state) {
    return state_pose(state, referee->model.solids.at[body].mass.center, state_turn(state));
}

Path motion_free_path(const TrackedBody *tracked) {
    const Pose *start = &tracked->path.start;
    const DSpin angle = dspin_add(start->angle, tracked->free_turn);
    return (Path){.start = *start,
                  .end = {dvec_add(start->center, tracked->free_shift),
                          turn_at(start->turn, start->angle, angle), angle}};
}

static bool is_stopped(const State *state) {
    return dvec_is_zero(state->velocity) && dspin_is_zero(state->angular_velocity);
}

static bool stands_still(const State *before, const State *after) {
    return dvec_is_zero(dvec_sub(before->position, after->position)) &&
           states_turn_alike(before, after) && is_stopped(before) && is_stopped(after);
}

// m·v²/2 + I·ω²/2 − m·g·x, with the gravity g scaled for the body.
static double energy_of(const Referee *referee, uint32_t body) {
    const TrackedBody *tracked = &referee->bodies.at[body];
    const Mass *mass = &referee->model.solids.at[body].mass;
    const State *state = &tracked->state;
    if (!tracked->enabled) {
        return 0;
    }
    const double height = -referee->scenario->bodies.at[body].OWN(def).gravity_scale *
                          dvec_dot(referee->gravity, tracked->path.end.center);
    const DSpin spin = state->angular_velocity;
    return mass->mass * (dvec_dot(state->velocity, state->velocity) / 2 + height) +
           dspin_dot(spin_momentum(mass, tracked->path.end.turn, spin), spin) / 2;
}

// Damping may be applied once, before or after the force, or continuously. This is the most that
// the choice changes a velocity which is `speed` at first and gains `gain`. `drag` is h·c.
static inline double damping_leeway(double speed, double gain, double drag) {
    const double kept = 1 / (1 + drag);
    return speed * dmin(drag * drag / 2, kept) + gain * drag * kept;
}

// The spin of a body that tumbles goes round a curve, and not straight from the first to the last.
static double stray_turn(const Referee *referee, uint32_t body, DSpin last,
                         const BodyChange *change) {
    const TrackedBody *tracked = &referee->bodies.at[body];
    const Mass *mass = &referee->model.solids.at[body].mass;
    const double half = tracked->enabled ? referee->dt / 2 : 0;
    const DSpin first = change->first_spin;
    const DSpin off =
        dspin_sub(path_turn(&tracked->path), dspin_scale(half, dspin_add(first, last)));
    const double stray = dspin_size(off) - half * dspin_size(dspin_sub(last, first));
    if (!(stray > 0)) {
        return 0;
    }
    const double phase = half * change->top_spin;
    const double wobble = dmax(spin_wobble(mass, tracked->path.start.turn, first),
                               spin_wobble(mass, tracked->path.end.turn, last));
    return dmax(stray - 4 * half * wobble * dmin(phase * phase, 1), 0);
}

// What any body's two states show, given that `change` has its first velocities.
static void measure_change(const Referee *referee, uint32_t body, const State *end,
                           BodyChange *change) {
    const TrackedBody *tracked = &referee->bodies.at[body];
    const Path *path = &tracked->path;
    const double half = tracked->enabled ? referee->dt / 2 : 0;
    const DVec first = change->first_velocity;
    const DVec last = end->velocity;
    const DVec off = dvec_add_scaled(referee->motions.at[body].shift, -half, dvec_add(first, last));
    const DVec spread = dvec_scale(half, dvec_sub(last, first));
    if (dvec_dot(off, off) > dvec_dot(spread, spread)) {
        change->stray = dvec_length(off) - dvec_length(spread);
    }
    change->top_speed = sqrt(dmax(dvec_dot(first, first), dvec_dot(last, last)));
    change->top_spin = dmax(dspin_size(change->first_spin), dspin_size(end->angular_velocity));
    for (uint32_t i = 0; i < path->waypoint_count; i++) {
        change->top_speed = dmax(change->top_speed, path->waypoints[i].speed);
        change->top_spin = dmax(change->top_spin, path->waypoints[i].spin);
    }
    change->stray_turn = stray_turn(referee, body, end->angular_velocity, change);
}

static void compare_with_free_flight(const Referee *referee, uint32_t body, const State *end,
                                     BodyChange *change) {
    const Scenario *scenario = referee->scenario;
    const BodyDef *def = &scenario->bodies.at[body].OWN(def);
    const Mass *mass = &referee->model.solids.at[body].mass;
    TrackedBody *tracked = &referee->bodies.at[body];
    const double dt = referee->dt;
    change->force =
        dvec_add_scaled(tracked->force, mass->mass * def->gravity_scale, referee->gravity);
    change->torque = spin_without(mass_locked_axes(mass), tracked->torque);
    const DVec gain = dvec_scale(dt / mass->mass, change->force);
    DVec last = dvec_add(change->first_velocity, gain);
    const Path *path = &tracked->path;
    DSpin spin = change->first_spin;
    if (!dspin_is_zero(change->torque)) {
        spin =
            dspin_add(spin, spin_response(mass, path->start.turn, dspin_scale(dt, change->torque)));
    }
    change->gain = dvec_length(gain);
    if (def->linear_damping > 0 || def->angular_damping > 0) {
        change->drag = dt * def->linear_damping;
        change->spin_drag = dt * def->angular_damping;
        change->leeway =
            damping_leeway(dvec_length(change->first_velocity), change->gain, change->drag);
        last = dvec_scale(1 / (1 + change->drag), last);
        spin = spin_divided(spin, 1 + change->spin_drag);
    }
    tracked->free_shift = dvec_scale(dt, last);
    tracked->free_turn = dspin_scale(dt, spin);
    change->kick = dvec_sub(end->velocity, last);
    change->kick_size = dvec_length(change->kick);
    change->spin_kick = dspin_sub(end->angular_velocity,
                                  spin_carried(mass, path->start.turn, path->end.turn, spin));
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
        dvec_length(offset_from_segment(shift, dvec_scale(referee->dt, change->first_velocity),
                                        tracked->free_shift)) -
        referee->dt * change->leeway;
    tracked->deflection = off_place > tolerances->ghost_distance ? off_place : 0;
}

static void advance(Referee *referee, uint32_t body, RefereeWorker *worker) {
    const State *state = &referee->frame->OWN(states)[body];
    TrackedBody *tracked = &referee->bodies.at[body];
    BodyMotion *motion = &referee->motions.at[body];
    Path *path = &tracked->path;
    const bool still = stands_still(&tracked->state, state) && !motion->has_waypoints;
    if (still && tracked->at_rest) {
        return;
    }
    const Mass *mass = &referee->model.solids.at[body].mass;
    path->start = path->end;
    path->end = state_pose(state, mass->center,
                           state_turn_after(state, path->start.turn, path->start.angle));
    path_wind(path, dspin_scale(referee->dt, tracked->state.angular_velocity),
              dspin_scale(referee->dt, state->angular_velocity));
    motion->shift = dvec_sub(path->end.center, path->start.center);
    motion->turn = dspin_size(path_turn(path));
    motion->moved = !still;
    tracked->deflection = 0;
    tracked->free_shift = motion->shift;
    tracked->free_turn = path_turn(path);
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
    // A particle's links may swing it to and fro between its waypoints.
    const double unseen = referee->scenario->bodies.at[body].is_particle
                              ? dmax(change->stray, referee->dt * change->kick_size)
                          : motion->has_waypoints ? 0
                                                  : change->stray;
    if (unseen > referee->scenario->tolerances.ghost_distance && mass->mass > 0) {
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
        const State *state = &waypoint->OWN(state);
        path->waypoints[path->waypoint_count++] =
            (Knot){waypoint_step(frame, waypoint) - (frame->step - 1),
                   motion_pose(referee, waypoint->body, state), dvec_length(state->velocity),
                   dspin_size(state->angular_velocity)};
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
        tracked->state = referee->frame->OWN(states)[body];
        tracked->path.start = tracked->path.end = motion_pose(referee, body, &tracked->state);
        referee->motions.at[body].energy = energy_of(referee, body);
        pairs_cover(referee, body, referee_worker(referee, 0));
    }
}
