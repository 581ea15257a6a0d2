// One step, as a list of stages. No body changes until the commit.
#include "ccd/surface_cast.h"
#include "ccd/toi.h"
#include "collision/landings.h"
#include "collision/narrow.h"
#include "collision/pairs.h"
#include "collision/speculate.h"
#include "engine/common/clock.h"
#include "guard/guard.h"
#include "scene/sleep.h"
#include "soft/neighbors.h"
#include "world/body_push.h"
#include "world/breaks.h"
#include "world/commit.h"
#include "world/events.h"
#include "world/hits.h"
#include "world/sensors.h"
#include "world/waypoints.h"

static void broad_phase(PhysimWorld *world) {
    Scene *scene = &world->scene;
    purge_pairs(scene);
    refresh_surfaces(scene);
    order_awake(scene);
    if (scene->settings.method.ccd == PHYSIM_CCD_SPECULATIVE) {
        cover_predicted_motion(scene);
    }
    find_pairs(scene);
}

static void narrow_phase(PhysimWorld *world) {
    update_landings(&world->scene);
    update_contacts(&world->scene, guard_foresight());
    if (weave_fabrics(&world->scene, world->solver.kernels->lanes)) {
        find_soft_neighbors(&world->scene);
        restore_woken_pairs(&world->scene);
    }
    order_awake(&world->scene);
}

static void solve_phase(PhysimWorld *world) {
    solve(&world->solver, &world->scene, guard_alarms());
    check_finite(world);
}

// `clamp` is not here: it needs only each body's own path, and is part of the commit.
static void ccd_phase(PhysimWorld *world) {
    Scene *scene = &world->scene;
    if (scene->settings.method.ccd == PHYSIM_CCD_CLAMP) {
        await_surface_casts(scene);
    } else if (scene->settings.method.ccd == PHYSIM_CCD_TOI) {
        await_surface_casts(scene);
        resolve_impacts(&world->timeline, scene);
    } else if (scene->settings.method.ccd == PHYSIM_CCD_GUARDED) {
        guard_step(&world->guard, scene, &world->solver);
    }
    check_finite(world);
}

static void commit_phase(PhysimWorld *world) {
    Scene *scene = &world->scene;
    commit_motion(world);
    publish_waypoints(world);
    update_sensors(scene);
    publish_events(world);
    publish_hits(world);
    break_joints(scene);
    commit_sleep(scene, &world->solver.plan);
}

static void (*const phases[PHASES])(PhysimWorld *) = {
    [PHYSIM_PHASE_BROAD] = broad_phase,   [PHYSIM_PHASE_NARROW] = narrow_phase,
    [PHYSIM_PHASE_SOLVE] = solve_phase,   [PHYSIM_PHASE_CCD] = ccd_phase,
    [PHYSIM_PHASE_COMMIT] = commit_phase,
};

static const char *failure_text(PhysimStatus failure) {
    return failure == PHYSIM_TOO_LARGE
               ? "too many shapes are near each other at once; are many bodies on one spot?"
               : physim_status_text(failure);
}

PhysimStatus physim_world_step(PhysimWorld *world, double dt) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    if (!(dt >= 1e-12 && dt <= 1e12)) {
        return refuse(world, PHYSIM_INVALID,
                      "the time step must be between 1e-12 and 1e12 seconds");
    }
    forget_step(world);
    scene->step.exact_dt = dt;
    scene->step.dt = (float)dt;
    scene->settings.stepped = true;
    begin_applied_forces(scene);
    for (int phase = 0; phase < PHASES && !scene_failed(scene); phase++) {
        const double start = world->profile ? clock_seconds() : 0;
        phases[phase](world);
        world->phase_seconds[phase] += world->profile ? clock_seconds() - start : 0;
    }
    end_applied_forces(scene);
    for (uint32_t i = 0; i < scene->work.threads; i++) {
        for (int counter = 0; counter < COUNTERS; counter++) {
            scene->step.counts[counter] += scene->scratch.workers[i].counts[counter];
        }
    }
    return scene_failed(scene)
               ? refuse(world, scene->work.failure, failure_text(scene->work.failure))
               : PHYSIM_OK;
}
