// Bounce errors. Two bodies that meet alone, at a closing speed u along their normal, part at e·u
// for their restitution e, or at 0 if u is under the threshold (Newton's law of impact).
//
// Engines take the normal at different moments, so the law is tried on the first and the last that
// they might, and it is a fault only if it fails on the same side for both.
#include "tool/referee/generic/state.h"

enum {
    LONGEST_IMPACT = 8, // steps; the parting speed of one that takes longer is not judged
};

static const double resolution_share = 1.0 / 64; // of the margin
// Of the closing speed. An impact off the centre may be several, and the laws of impact disagree.
static const double most_turning_share = 0.05;

static DVec velocity_of(const Referee *referee, uint32_t body, bool first) {
    if (referee->model.solids.at[body].mass.mass == 0) {
        return dvec_scale(referee->scenario->hz, referee->motions.at[body].shift);
    }
    return first ? referee->changes.at[body].first_velocity
                 : referee->bodies.at[body].state.velocity;
}

static DVec relative_velocity(const Referee *referee, const Bounce *bounce, bool first) {
    const ModelPiece *pieces = referee->model.pieces.at;
    return dvec_sub(velocity_of(referee, pieces[bounce->b].body, first),
                    velocity_of(referee, pieces[bounce->a].body, first));
}

// The most by which turning moves their outlines. A ball's does not move.
static double turning_speed(const Referee *referee, const Bounce *bounce) {
    double speed = 0;
    for (int i = 0; i < 2; i++) {
        const ModelPiece *piece = &referee->model.pieces.at[i ? bounce->b : bounce->a];
        const double turn = referee->scenario->hz * referee->motions.at[piece->body].turn;
        speed += dmax(referee->changes.at[piece->body].top_spin, turn) * piece->arm;
    }
    return speed;
}

// How far the speed of the point of contact may be from the centres', through that and a step's
// forces and damping.
static double uncertainty(const Referee *referee, const Bounce *bounce) {
    double speed = turning_speed(referee, bounce);
    for (int i = 0; i < 2; i++) {
        const uint32_t body = referee->model.pieces.at[i ? bounce->b : bounce->a].body;
        const BodyChange *change = &referee->changes.at[body];
        speed += change->gain + change->drag * change->top_speed;
    }
    return speed;
}

// Follows their free flights from just before they touch to just after. False if they never do.
static bool find_normals(const Referee *referee, Bounce *bounce) {
    const ModelPiece *a = &referee->model.pieces.at[bounce->a];
    const ModelPiece *b = &referee->model.pieces.at[bounce->b];
    const Path path_a = motion_free_path(&referee->bodies.at[a->body]);
    const Path path_b = motion_free_path(&referee->bodies.at[b->body]);
    const double margin =
        dmin(referee->scenario->tolerances.ghost_distance, dmax(a->inner_radius, b->inner_radius)) /
        2;
    Sweep sweep = {.a = a,
                   .b = b,
                   .path_a = &path_a,
                   .path_b = &path_b,
                   .resolution = resolution_share * margin,
                   .range = margin};
    sweep_begin(&sweep, NULL);
    const Overlap end = sweep.interval_end.overlap;
    if (!sweep_leaves(&sweep, (Band){-INFINITY, -margin})) {
        return false;
    }
    bounce->normals[0] = sweep.now.overlap.normal;
    bounce->place = sweep.now.a.center;
    if (!sweep_leaves(&sweep, (Band){-INFINITY, 0})) {
        return false;
    }
    sweep_leaves(&sweep, (Band){-INFINITY, margin});
    // An engine that moves first, and collides afterwards, takes the normal at the end.
    const bool ends_inside =
        end.depth > margin && dvec_dot(end.normal, relative_velocity(referee, bounce, true)) < 0;
    bounce->normals[1] = ends_inside ? end.normal : sweep.now.overlap.normal;
    return true;
}

static void report(const Referee *referee, const Bounce *bounce, double size,
                   RefereeWorker *worker) {
    const ModelPiece *pieces = referee->model.pieces.at;
    worker_report(worker, (Incident){referee->step, INCIDENT_BOUNCE_ERROR, pieces[bounce->a].body,
                                     pieces[bounce->b].body, SCENARIO_NONE,
                                     vector_in_space(bounce->place), size, "m/s"});
}

static double shortfall_of(const Referee *referee, const Bounce *bounce) {
    const DVec parting = relative_velocity(referee, bounce, false);
    return dmin(bounce->wanted[0] - dvec_dot(parting, bounce->normals[0]),
                bounce->wanted[1] - dvec_dot(parting, bounce->normals[1]));
}

// Whether nothing but the other piece can have acted on this one's body.
static bool is_left_alone(const Referee *referee, uint32_t piece, uint32_t other) {
    const uint32_t body = referee->model.pieces.at[piece].body;
    const Company *company = &referee->companies.at[body];
    const BodyMotion *motion = &referee->motions.at[body];
    if (motion->driven || motion->disturbed || motion->unknown) {
        return false;
    }
    if (!referee->model.pieces.at[piece].dynamic) {
        const BodyChange *change = &referee->changes.at[body];
        return dvec_distance(change->first_velocity, referee->bodies.at[body].state.velocity) == 0;
    }
    return referee->bodies.at[body].live_joints == 0 && !(company->traits & TRAIT_UNKNOWN) &&
           (company->contacts == 0 || (company->contacts == 1 && company->other == other));
}

// True if it is still going on.
static bool carry_on(const Referee *referee, Bounce *bounce, RefereeWorker *worker) {
    if (!is_left_alone(referee, bounce->a, bounce->b) ||
        !is_left_alone(referee, bounce->b, bounce->a) || ++bounce->age > LONGEST_IMPACT) {
        return false;
    }
    const double unsure = uncertainty(referee, bounce);
    const double before = bounce->shortfall;
    bounce->shortfall = shortfall_of(referee, bounce);
    bounce->slack += unsure;
    if (bounce->shortfall <= bounce->slack) {
        return false;
    }
    if (before - bounce->shortfall > unsure + referee->scenario->tolerances.ghost_speed) {
        return true;
    }
    report(referee, bounce, before, worker);
    return false;
}

// True if they are parting too slowly, which the next steps may yet mend.
static bool judge_impact(const Referee *referee, Bounce *bounce, RefereeWorker *worker) {
    const Scenario *scenario = referee->scenario;
    const ModelPiece *pieces = referee->model.pieces.at;
    const double restitution =
        dmax(scenario->shapes.at[pieces[bounce->a].shape].OWN(def).restitution,
             scenario->shapes.at[pieces[bounce->b].shape].OWN(def).restitution);
    const double unsure = uncertainty(referee, bounce);
    const double blur = unsure + scenario->tolerances.ghost_speed;
    const DVec approach = relative_velocity(referee, bounce, true);
    const DVec parting = relative_velocity(referee, bounce, false);
    const double closing[] = {-dvec_dot(approach, bounce->normals[0]),
                              -dvec_dot(approach, bounce->normals[1])};
    const double slowest = dmin(closing[0], closing[1]);
    const double fastest = dmax(closing[0], closing[1]);
    // Friction can cancel the spin of a blow on a corner, on which the laws disagree no less.
    const double rubbed =
        pieces[bounce->a].arm + pieces[bounce->b].arm > 0
            ? dspin_size(dvec_cross(dvec_sub(parting, approach), bounce->normals[0]))
            : 0;
    if (slowest <= blur ||
        dmax(turning_speed(referee, bounce), rubbed) > most_turning_share * slowest) {
        return false;
    }
    const double least = slowest - blur > scenario->restitution_threshold ? restitution : 0;
    const double most = fastest + blur >= scenario->restitution_threshold ? restitution : 0;
    double excess = INFINITY;
    for (int i = 0; i < 2; i++) {
        bounce->wanted[i] = least * closing[i];
        excess = dmin(excess, dvec_dot(parting, bounce->normals[i]) - most * closing[i]);
    }
    bounce->slack = scenario->tolerances.bounce * fastest + blur + restitution * unsure;
    bounce->shortfall = shortfall_of(referee, bounce);
    if (excess > bounce->slack) {
        report(referee, bounce, excess, worker);
    }
    return bounce->shortfall > bounce->slack;
}

static bool is_kicked(const Referee *referee, uint32_t body) {
    const BodyChange *change = &referee->changes.at[body];
    return change->kick_size - change->leeway > referee->scenario->tolerances.ghost_speed;
}

// Whether an impact begins here, and this is the one of its bodies that stands for it.
static bool begins_impact(const Referee *referee, uint32_t body) {
    const Company *company = &referee->companies.at[body];
    if (company->contacts != 1 || !referee->motions.at[body].moved || !is_kicked(referee, body) ||
        !is_in_lone_pair(referee, body)) {
        return false;
    }
    const uint32_t other = referee->model.pieces.at[company->other].body;
    const uint8_t traits = company->traits | referee->companies.at[other].traits;
    const bool fixed = referee->model.solids.at[other].mass.mass == 0;
    return !((fixed ? company->traits : traits) & TRAIT_UNKNOWN) &&
           !referee->ledgers.at[body].kicked && !referee->ledgers.at[other].kicked &&
           (body < other || !referee->motions.at[other].moved || !is_kicked(referee, other));
}

void bounces_judge(Referee *referee) {
    RefereeWorker *worker = referee_worker(referee, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < referee->bounces.count; i++) {
        if (carry_on(referee, &referee->bounces.at[i], worker)) {
            referee->bounces.at[kept++] = referee->bounces.at[i];
        }
    }
    referee->bounces.count = kept;
    for (uint32_t body = 0; body < referee->bodies.count; body++) {
        if (!begins_impact(referee, body)) {
            continue;
        }
        const Company *company = &referee->companies.at[body];
        Bounce bounce = {.a = company->piece, .b = company->other};
        if (find_normals(referee, &bounce) && judge_impact(referee, &bounce, worker)) {
            worker->out_of_memory |= !ARRAY_PUSH(&default_allocator, referee->bounces, bounce);
        }
    }
}
