// Motion clamping: a fast body is cast from its old pose to its new, and stops at the first impact.
//
// It is fast if  |Δx| + R·|Δθ| > ccd_threshold·r,  for a shift (Δx, Δθ), a reach R and an inner
// radius r. An impact at the share t of the step leaves it at  x + t·Δx,  and loses the time (1 −
// t)·Δt.
#pragma once

#include "ccd/cluster.h"
#include "soft/neighbors.h"

static inline bool is_fast(const Scene *scene, const Body *body, PackedTwist shift) {
    const float spare = (float)scene->settings.method.ccd_threshold * body->inner_radius -
                        spin_size(packed_angular(shift)) * body->reach;
    const Vec linear = packed_linear(shift);
    return body_is_dynamic(body) & (body->inner_radius > 0) &
           ((spare < 0) | (vec_dot(linear, linear) > spare * spare));
}

// Shortens the body's shift. It is also cast against the bodies within `targets`, which must have
// their final poses. `cluster` is used only if the method lets it resolve impacts.
void clamp_body(Scene *scene, ContactCluster *cluster, uint32_t body, Box targets, Worker *worker);

// The same in two parts, for a body that is no bullet and stops at its first impact.
double first_impact_time(Scene *scene, uint32_t body, Worker *worker);
void stop_body(Scene *scene, uint32_t body, double time, Worker *worker);

// Bodies that resolve their own impacts share one cluster and change what they hit, so they must
// take turns.
static inline bool clamp_resolves_impacts(const PhysimMethod *method) {
    return method->ccd == PHYSIM_CCD_CLAMP && method->ccd_substeps > 1;
}

// Whether a body that is stopped holds back those pinned to it: see clamp_joints.h. In 2D it does
// not, since that would change released hashes.
static inline bool clamps_jointly(const Scene *scene) {
    return DIMENSIONS == 3 && scene->settings.method.ccd == PHYSIM_CCD_CLAMP &&
           scene->settings.method.ccd_substeps == 1 && scene->active_joints.count > 0;
}

// A bullet is cast only once all else has moved, which is too late to hold anything back.
static inline bool is_clamped_jointly(const Scene *scene, const Body *body) {
    return clamps_jointly(scene) && body->jointed && body_is_dynamic(body) && !body->bullet &&
           !body->particle;
}

// Notes whether a body is fast, and returns that.
static inline bool note_speed(Scene *scene, uint32_t index, Worker *worker) {
    const PhysimMethod *method = &scene->settings.method;
    Body *body = &scene->bodies.at[index];
    body->ccd_active = method_sweeps(method) && is_fast(scene, body, scene->shifts.at[index]);
    worker->counts[PHYSIM_COUNT_CCD_ACTIVE] += body->ccd_active;
    return body->ccd_active;
}

// Clamps a body if it is fast and the method says so. False for a bullet, which is left to
// clamp_bullets().
static inline bool clamp_or_defer(Scene *scene, ContactCluster *cluster, uint32_t index,
                                  Worker *worker) {
    const Body *body = &scene->bodies.at[index];
    if (is_clamped_jointly(scene, body) || !note_speed(scene, index, worker) ||
        scene->settings.method.ccd != PHYSIM_CCD_CLAMP) {
        return true;
    }
    if (body->bullet) {
        SCENE_PUSH(scene, worker->found, index);
        return false;
    }
    clamp_body(scene, cluster, index, EMPTY_BOX, worker);
    return true;
}

// Clamps and moves the bullets that were deferred, now that all else has its final pose.
void clamp_bullets(Scene *scene, ContactCluster *cluster, Pool *pool);

// Records that a body stops at `center` and does not move again in this step.
void report_lost_time(Scene *scene, uint32_t body, DVec center, double time, Worker *worker);
