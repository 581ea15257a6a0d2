#include "guard/review.h"

#include "guard/policy.h"
#include "scene/turning.h"

enum {
    ISLANDS_PER_BLOCK = 256,
};

typedef struct Review {
    Commons *commons;
    const Quad *residuals;
    _Atomic uint32_t redone;
} Review;

// The impulses that constraints gave the bodies, each body's summed before its size is taken.
// Strain over this is the give along the load's whole path.
static double island_load(const Scene *scene, const uint32_t *bodies, uint32_t count) {
    double load = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = &scene->bodies.at[bodies[i]];
        const PackedTwist fall = packed_scale(scene->step.dt, body_acceleration(scene, body));
        const PackedTwist change =
            packed_sub(packed_sub(scene->step.end_velocities.at[bodies[i]], body->velocity), fall);
        add_body_load(body, change, packed_scale(0x1p-4F, fall), &load);
    }
    return load;
}

// The angular momentum of a change in spin, with what a lopsided body's turn makes of its last.
static DSpin spin_gain(const Scene *scene, uint32_t index, DSpin change) {
    const Body *body = &scene->bodies.at[index];
    const DSpin gain = body_spin_momentum(body, change);
    if (!body_is_lopsided(body)) {
        return gain;
    }
    const BodySweep sweep = body_sweep(body, scene->shifts.at[index]);
    const DSpin last = dspin_from(packed_angular(scene->step.end_velocities.at[index]));
    const DSpin turned = dtensor_times(body_masses(body, sweep_rotation(&sweep, 1)).angular, last);
    return dspin_add(gain, dspin_sub(turned, body_spin_momentum(body, last)));
}

// The share by which bodies that touch nothing else have changed their angular momentum about their
// centre of mass, beyond what their own forces and damping explain.
static double momentum_error(const Scene *scene, const uint32_t *bodies, uint32_t count) {
    const double dt = scene->step.exact_dt;
    double mass = 0;
    DVec center = {0};
    Twist mean_shift = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = &scene->bodies.at[bodies[i]];
        if (body_is_locked(body)) {
            return 0;
        }
        mass += 1 / body->inverse_mass;
        const double share = 1 / (body->inverse_mass * mass);
        center = dvec_lerp(center, body->center, share);
        mean_shift = twist_lerp(mean_shift, twist_from(scene->shifts.at[bodies[i]]), share);
    }
    DSpin error = {0};
    double stake = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = &scene->bodies.at[bodies[i]];
        const Twist first = twist_from(body->velocity);
        const Twist last = twist_from(scene->step.end_velocities.at[bodies[i]]);
        const Twist mean = twist_lerp(first, last, 0.5);
        const Twist drag = twist_of(dvec_scale(body->linear_damping, twist_linear(mean)),
                                    dspin_scale(body->angular_damping, twist_angular(mean)));
        const Twist kick =
            twist_add_scaled(twist_sub(last, first), dt,
                             twist_sub(drag, twist_from(body_acceleration(scene, body))));
        const DVec moved =
            twist_linear(twist_sub(twist_from(scene->shifts.at[bodies[i]]), mean_shift));
        const DVec arm = dvec_add_scaled(dvec_sub(body->center, center), 0.5, moved);
        const DSpin orbit =
            dspin_add(dvec_cross(arm, twist_linear(kick)), dvec_cross(moved, twist_linear(mean)));
        error = dspin_add(error, dspin_add(spin_gain(scene, bodies[i], twist_angular(kick)),
                                           dspin_divided(orbit, body->inverse_mass)));
        stake += dspin_size(body_spin_momentum(body, twist_angular(mean))) +
                 (dvec_length(arm) + body->extent) *
                     (dvec_length(moved) / dt + scene->settings.method.sleep_speed) /
                     body->inverse_mass;
    }
    return dspin_size(error) / (stake + 1e-30);
}

// The solver turns a jointed body by sub-steps, and its contacts keep the inertia that it began
// with, so one that tumbles fast can gain energy. Returns the farthest that any strays from a
// steady turn.
static double tumbling_error(const Scene *scene, const uint32_t *bodies, uint32_t count) {
    double error = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = &scene->bodies.at[bodies[i]];
        if (body->jointed) {
            const double turn =
                scene->step.exact_dt *
                body_wobble(body, body->rotation, dspin_from(packed_angular(body->velocity)));
            error = dmax(turn * turn / 8 * body->extent / body_core_depth(scene, body), error);
        }
    }
    return error;
}

// Tells them whether they are in a crowd, and lets their dearness fade. Returns its mean.
static uint32_t update_bodies(Scene *scene, const Island *island, const uint32_t *bodies) {
    uint32_t dearness = 0;
    for (uint32_t i = 0; i < island->body_count; i++) {
        Body *body = &scene->bodies.at[bodies[i]];
        const bool crowded = island->constraint_count >= CROWDED_CONSTRAINTS;
        dearness += body->dearness;
        if (body->dearness > 0 || body->crowded != crowded) {
            body->dearness = (uint8_t)(body->dearness - (body->dearness > 0));
            body->crowded = crowded;
        }
    }
    return dearness == 0 ? 0 : dearness / island->body_count;
}

static IslandPlan review_island(const Review *review, const Island *island, Worker *worker) {
    Scene *scene = review->commons->scene;
    const uint32_t *bodies = review->commons->plan->slots.at + island->first_slot;
    IslandPlan plan = {0};
    const uint32_t dearness = update_bodies(scene, island, bodies);
    if (island->soft) { // links are not rows, so it can be neither solved again nor taken back
        return (IslandPlan){.size = island->constraint_count,
                            .joints_size = island->joint_count,
                            .laxity = laxity_of(island->constraint_count, 0),
                            .rough = true};
    }
    if (island->constraint_count == 0) {
        return (IslandPlan){.cheap = true};
    }
    Quad sums = quad_of(0);
    const Quad *residuals = review->residuals + island->first_slot;
    uint32_t worst = 0;
    for (uint32_t i = 0; i < island->body_count; i++) {
        sums += residuals[i];
        worst = residuals[i][RESIDUAL_STRAIN] > residuals[worst][RESIDUAL_STRAIN] ? i : worst;
    }
    const uint32_t bare = (uint32_t)(sums[RESIDUAL_LOSSLESS] - sums[RESIDUAL_IDLE]);
    const uint32_t drives = island->joint_count > bare ? island->joint_count - bare : 0;
    plan.size = solve_size(island->constraint_count, drives);
    plan.joints_size = solve_size(island->joint_count, drives);
    plan.laxity = laxity_of(plan.size, 0);
    double error = sums[RESIDUAL_DRIFT] / (double)island->body_count;
    // Where nothing else takes energy, any that the solver loses will show.
    if (error > rounding_drift && sums[RESIDUAL_LOSSLESS] == (float)island->constraint_count) {
        error = dmax(error, 2 * tolerated_error);
    }
    if (island->anchored_count == 0) {
        error += momentum_error(scene, bodies, island->body_count) / momentum_per_error;
    }
    if (island->joint_count > 0) {
        error += tumbling_error(scene, bodies, island->body_count);
    }
    if (sums[RESIDUAL_STRAIN] > 0) {
        error += sums[RESIDUAL_STRAIN] / (island_load(scene, bodies, island->body_count) + 1e-30);
    }
    const uint32_t links =
        island->constraint_count - island->anchored_count - (uint32_t)sums[RESIDUAL_IDLE];
    const uint32_t loops = links >= island->body_count ? links + 1 - island->body_count : 0;
    const double surcharge = cost_of_dearness(dearness, island);
    plan.redone =
        error > tolerated_error * rigid_cost(island->body_count, loops, drives) * surcharge;
    plan.cheap = plan.size * surcharge <= REWOUND_PARTS;
    plan.rough = error > rough_error;
    plan.worst = bodies[worst];
    plan.error = (float)error * body_core_depth(scene, &scene->bodies.at[plan.worst]);
    if (!plan.redone && error > reported_error) {
        SCENE_PUSH(
            scene, worker->events,
            inexact_event(scene, plan.worst, scene->bodies.at[plan.worst].center, plan.error));
    }
    return plan;
}

static void review_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Review *review = context;
    uint32_t redone = 0;
    for (uint32_t i = begin; i < end; i++) {
        review->commons->islands.at[i] =
            review_island(review, &review->commons->plan->islands.at[i],
                          &review->commons->scene->scratch.workers[worker]);
        redone += review->commons->islands.at[i].redone;
    }
    review->redone += redone;
}

uint32_t review_islands(Commons *commons, const Solver *solver) {
    Review review = {commons, solver->residuals.at, 0};
    pool_run(commons->scene->work.pool, review_range, &review, commons->islands.count,
             ISLANDS_PER_BLOCK);
    return review.redone;
}

// For each body, in all of the step's intervals and events.
static float island_work(const Commons *commons, const Island *island, const uint32_t *bodies) {
    const Region *region = body_region(commons, bodies[0]);
    float spent = 0;
    const float budget = body_budget(island);
    for (uint32_t i = 0; i < island->body_count; i++) {
        const Trajectory *trajectory = find_trajectory(region, bodies[i]);
        spent += trajectory ? trajectory->spent : 0;
    }
    return spent * budget / (float)island->body_count;
}

void remember_costs(const Commons *commons, const IndexArray *redone) {
    for (uint32_t i = 0; i < redone->count; i++) {
        const Island *island = &commons->plan->islands.at[redone->at[i]];
        const uint32_t *bodies = commons->plan->slots.at + island->first_slot;
        const uint8_t dearness = commons->islands.at[redone->at[i]].abandoned
                                     ? MOST_DEARNESS
                                     : dearness_of(island_work(commons, island, bodies));
        for (uint32_t k = 0; k < island->body_count; k++) {
            commons->scene->bodies.at[bodies[k]].dearness = dearness;
        }
    }
}

// One that is stalled has all the force that it may have.
void keep_motors_awake(Scene *scene) {
    for (uint32_t i = 0; i < scene->active_joints.count && scene->settings.sleep; i++) {
        const Joint *joint = &scene->joints.at[scene->active_joints.at[i]];
        if (joint->has_motor && joint->motor_speed != 0 &&
            fabsf(joint->force[FORCE_MOTOR]) < 0.999F * joint->motor_max) {
            scene->bodies.at[joint_owner(scene, joint)].rest_time = 0;
        }
    }
}
