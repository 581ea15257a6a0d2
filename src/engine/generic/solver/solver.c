#include "solver/solver.h"

#include "soft/energy.h"
#include "soft/touches.h"
#include "solver/links.h"
#include "solver/slot_motion.h"
#include "solver/tuning.h"

#include <string.h>

enum {
    SLOTS_PER_BLOCK = 512,
    LANES_PER_BLOCK = 256,
    SOFT_WORK = 8, // what a body counts as in an island with soft bodies
    LEAST_SHARED_WORK =
        2000, // bodies and constraints, below which threads cost more than they save
};

// One group, as it is solved.
typedef struct Job {
    View view;
    const Solver *solver;
    const Plan *plan;
    const Group *group;
    Pool *pool; // NULL if one worker has the group to itself
    uint32_t worker;
    PackedTwist *kicks,
        *dampings;         // what free flight adds to a velocity in a sub-step, and its scale
    Gyro *gyros;           // only if the group has joints
    PackedTwist *unpushed; // the velocities before this sub-step's constraints
    Workbench *soft_bench; // NULL unless the group has soft bodies
    bool fold;
    float max_speed, max_spin;
    Pass pass;
    ConstraintKind kind;
} Job;

static const uint32_t *job_bodies(const Job *job) {
    return job->plan->slots.at + job->group->first_slot;
}

static void load_slots(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job *job = context;
    const Scene *scene = job->view.scene;
    const uint32_t *bodies = job_bodies(job);
    const float h = job->view.tuning.h;
    for (uint32_t slot = begin; slot < end; slot++) {
        const Body *body = &scene->bodies.at[bodies[slot]];
        job->view.velocities[slot] = job->unpushed[slot] = body->velocity;
        job->view.shifts[slot] = PACKED_ZERO;
        job->view.masses[slot] =
            (SlotMass){body->inverse_mass, body->extent, body->inner_radius, body->inverse_inertia};
        job->kicks[slot] = packed_scale(h, body_acceleration(scene, body));
        job->dampings[slot] = body_damping(body, h);
        if (job->gyros) {
            load_gyro(&job->gyros[slot], body);
        }
    }
}

// A contact's arms are fixed for the step, so a warm start would add just what all contacts added
// in the last sub-step. Without joints, whose arms turn, it is folded in here and saves a pass.
static void accelerate_slots(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job job = *(const Job *)context;
    for (uint32_t slot = begin; slot < end; slot++) {
        const PackedTwist velocity = job.view.velocities[slot];
        const PackedTwist free =
            packed_product(packed_add(velocity, job.kicks[slot]), job.dampings[slot]);
        job.view.velocities[slot] =
            job.fold ? packed_add(free, packed_sub(velocity, job.unpushed[slot])) : free;
        job.unpushed[slot] = free;
    }
}

static void cap_slots(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job *job = context;
    for (uint32_t slot = begin; slot < end; slot++) {
        PackedTwist *velocity = &job->view.velocities[slot];
        if (job->view.masses[slot].inverse_mass > 0) {
            const float speed = vec_length(packed_linear(*velocity));
            const float scale = speed > job->max_speed ? job->max_speed / speed : 1;
            *velocity = packed_of(vec_scale(scale, packed_linear(*velocity)),
                                  spin_capped(packed_angular(*velocity), job->max_spin), 0);
        }
    }
}

static inline void advance_slot(const Job *job, uint32_t slot, PackedTwist velocity) {
    PackedTwist *shift = &job->view.shifts[slot];
    *shift = packed_add(*shift, packed_scale(job->view.tuning.h, velocity));
}

// Contacts are linear in the sum of a body's turns, but joints see where those take it.
static void follow_turns(const Job *job, uint32_t begin, uint32_t end) {
    if (job->gyros) {
        turn_slots(&job->view, job->gyros, job_bodies(job), begin, end);
    }
}

static void advance_slots(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job job = *(const Job *)context;
    for (uint32_t slot = begin; slot < end; slot++) {
        advance_slot(&job, slot, job.view.velocities[slot]);
    }
    follow_turns(context, begin, end);
}

// The same for `guarded`. A body that nothing has pushed in this sub-step goes at its mean
// velocity, which is exact under a steady force; at its final velocity it would lose g·h/2 of
// height a second.
static void advance_slots_exactly(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job job = *(const Job *)context;
    for (uint32_t slot = begin; slot < end; slot++) {
        const PackedTwist velocity = job.view.velocities[slot];
        const PackedTwist kick = job.kicks[slot];
        const bool pushed = is_pushed(packed_sub(velocity, job.unpushed[slot]), kick);
        advance_slot(&job, slot, packed_sub(velocity, packed_scale(pushed ? 0.0F : 0.5F, kick)));
    }
    follow_turns(context, begin, end);
}

// Before contacts are stored, since the guard takes their separations to follow from the shifts.
static void finish_slots(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Job *job = context;
    if (finish_turns(&job->view, job->gyros, job_bodies(job), begin, end)) {
        atomic_store_explicit(&job->view.tumbled, true, memory_order_relaxed);
    }
}

static void store_slots(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Job *job = context;
    Scene *scene = job->view.scene;
    const uint32_t *bodies = job_bodies(job);
    float largest = 0;

    for (uint32_t slot = begin; slot < end; slot++) {
        const Body *body = &scene->bodies.at[bodies[slot]];
        const PackedTwist velocity = job->view.velocities[slot];
        const PackedTwist moved = job->view.shifts[slot];
        const PackedTwist shift = body_shift(body, packed_linear(moved), packed_angular(moved));
        scene->shifts.at[bodies[slot]] = shift;
        scene->step.end_velocities.at[bodies[slot]] = velocity;
        const float motion = vec_taxicab(packed_linear(shift)) + packed_swing(shift);
        const bool finite = isfinite(motion) && packed_is_finite(velocity);
        largest = finite ? maxf(motion, largest) : INFINITY;
    }
    Worker *own = &scene->scratch.workers[job->pool ? worker : job->worker];
    own->largest_motion = maxf(own->largest_motion, largest);
}

static void each_slot(Job *job, PoolTask *task, uint32_t count) {
    pool_run(job->pool, task, job, count, SLOTS_PER_BLOCK);
}

// Particles take their own sub-steps, unless they have joints.
static void each_rigid_slot(Job *job, PoolTask *task) {
    if (!job->soft_bench) {
        each_slot(job, task, job->group->slot_count);
        return;
    }
    for (uint32_t i = 0; i < job->soft_bench->rigid_runs.count; i++) {
        const SoftRun run = job->soft_bench->rigid_runs.at[i];
        task(job, run.first, run.first + run.count, job->worker);
    }
}

static void run_batches(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Job *job = context;
    job->solver->kernels->run[job->kind](
        &job->view, job->pass, begin, end,
        &job->view.scene->scratch.workers[job->pool ? worker : job->worker]);
}

static void sweep_kind(Job *job, Pass pass, ConstraintKind kind) {
    const struct GroupPart *part = &job->group->parts[kind];
    job->pass = pass;
    job->kind = kind;
    if (part->batch_count == 0) {
        return;
    }
    if (job->pool) {
        pool_run_stretches(job->pool, run_batches, job,
                           job->plan->stretches.at + part->first_stretch, part->stretch_count,
                           LANES_PER_BLOCK / job->solver->kernels->lanes);
    } else { // colours lie one after another, so it need not know where each ends
        run_batches(job, 0, part->batch_count, 0);
    }
}

static void sweep(Job *job, Pass pass) {
    sweep_kind(job, pass, JOINTS);
    sweep_kind(job, pass, CONTACTS);
}

// False only if no contact can close fast enough for a cushioning pass to change anything.
static bool is_stirring(const Job *job) {
    const Tuning *tuning = &job->view.tuning;
    const float thinnest = minf(tuning->alarms.cushion * job->view.scene->settings.least_deep,
                                deepest_cushion(tuning));
    const float calm = 0.4F * thinnest * tuning->alarms.cushion_slack * tuning->inverse_h *
                       (job->view.crept ? tuning->alarms.crept_slack : 1);
    if (job->soft_bench) {
        return job->group->parts[CONTACTS].batch_count > 0;
    }
    for (uint32_t slot = 0; slot < job->group->slot_count; slot++) {
        if (fastest_point(job->view.velocities[slot], job->view.masses[slot].extent) > calm) {
            return true;
        }
    }
    return job->view.sliver;
}

// Repeats a pass until it changes nothing. Returns whether it changed anything.
static bool settle(Job *job, Pass pass, ConstraintKind kind, uint32_t most) {
    for (uint32_t done = 0; done < most; done++) {
        job->view.passes_done = done;
        job->view.unsettled = false;
        sweep_kind(job, pass, kind);
        if (!job->view.unsettled) {
            return done > 0;
        }
    }
    return most > 0;
}

// All three solvers. Returns the number of passes that solved something.
static uint32_t follow_schedule(Job *job, const Schedule *schedule) {
    const Tuning *tuning = &schedule->tuning;
    const uint32_t slots = job->group->slot_count;
    const bool capped = job->max_speed < INFINITY || job->max_spin < INFINITY;
    each_slot(job, load_slots, slots);
    sweep(job, PASS_PREPARE);
    SoftIsland *soft = job->soft_bench ? &job->soft_bench->soft : NULL;
    if (soft) {
        begin_soft_island(soft);
    }
    bool cushioned = false; // once it is, the cushion has impulses of its own to look after
    for (uint32_t substep = 0; substep < schedule->substeps; substep++) {
        job->fold = substep > 0 && !job->group->jointed && !capped && !soft;
        each_rigid_slot(job, accelerate_slots);
        if (!job->fold) {
            sweep(job, PASS_WARM);
        }
        for (uint32_t iteration = 0; iteration < schedule->iterations; iteration++) {
            sweep(job, PASS_SOLVE);
        }
        if (tuning->guarded && (cushioned || is_stirring(job))) {
            cushioned |= settle(job, PASS_CUSHION, CONTACTS, tuning->alarms.cushion_passes);
        }
        if (capped) {
            each_rigid_slot(job, cap_slots);
        }
        if (soft) {
            step_soft_island(soft);
        }
        each_rigid_slot(job, tuning->guarded ? advance_slots_exactly : advance_slots);
        if (tuning->soft) {
            sweep(job, PASS_RELAX);
        }
    }
    if (soft) {
        finish_soft_island(soft);
    }
    if (job->view.bouncy) {
        sweep_kind(job, PASS_BOUNCE, CONTACTS);
    }
    for (uint32_t projection = 0; projection < schedule->projections; projection++) {
        sweep_kind(job, PASS_PROJECT, CONTACTS);
        sweep_kind(job, PASS_PROJECT, JOINTS);
    }
    if (tuning->guarded && tuning->soft &&
        settle(job, PASS_LIFT, CONTACTS, tuning->alarms.lifting_passes)) {
        job->view.tuning.projected = true;
    }
    if (job->view.buried) {
        sweep_kind(job, PASS_UNBURY, CONTACTS);
        job->view.tuning.projected = true;
    }
    if (tuning->guarded && settle(job, PASS_CONFINE, JOINTS, tuning->alarms.confining_passes)) {
        job->view.tuning.projected = true;
    }
    if (DIMENSIONS > 2) {
        each_slot(job, finish_slots, job->group->body_count);
        job->view.tuning.projected |= job->view.tumbled;
    }
    sweep(job, PASS_STORE);
    if (tuning->guarded) {
        memset(job->view.residuals, 0, slots * sizeof *job->view.residuals);
        sweep(job, PASS_MEASURE);
    }
    each_slot(job, store_slots, job->group->body_count);
    return schedule->substeps * (schedule->iterations + tuning->soft) + schedule->projections;
}

static bool furnish(Job *job, Scene *scene) {
    Workbench *bench = &job->solver->benches[job->worker];
    const Plan *plan = job->plan;
    const Kernels *kernels = job->solver->kernels;
    PackedTwist **arrays[] = {&job->view.velocities, &job->view.shifts, &job->kicks, &job->dampings,
                              &job->unpushed};
    if (!SCENE_RESERVE(scene, bench->slots, COUNT_OF(arrays) * job->group->slot_count) ||
        !SCENE_RESERVE(scene, bench->masses, job->group->slot_count) ||
        !SCENE_RESERVE(scene, bench->gyros, job->group->slot_count)) {
        return false;
    }
    job->view.masses = bench->masses.at;
    job->gyros = job->group->jointed ? bench->gyros.at : NULL;
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        *arrays[i] = bench->slots.at + i * job->group->slot_count;
    }
    if (job->view.tuning.guarded) {
        job->view.residuals = job->solver->residuals.at + job->group->first_slot;
    }
    for (int kind = 0; kind < CONSTRAINT_KINDS; kind++) {
        const struct GroupPart *part = &job->group->parts[kind];
        if (part->batch_count == 0) {
            continue;
        }
        if (!SCENE_RESERVE(scene, bench->lanes[kind],
                           part->batch_count * kernels->batch_size[kind])) {
            return false;
        }
        job->view.lanes[kind] = bench->lanes[kind].at;
        job->view.batches[kind] =
            plan->batches[kind].at + (size_t)part->first_batch * BATCH_LISTS * kernels->lanes;
    }
    return true;
}

static void furnish_soft(Job *job, Scene *scene) {
    Workbench *bench = job->soft_bench;
    bench->soft.velocities = job->view.velocities;
    bench->soft.shifts = job->view.shifts;
    bench->soft.relax_links = job->solver->kernels->relax_links;
    bench->soft.worker = &scene->scratch.workers[job->worker];
    bench->rigid_runs.count = 0;
    SoftRun run = {0};
    for (uint32_t slot = 0; slot <= job->group->slot_count; slot++) {
        const Body *body =
            slot < job->group->slot_count ? &scene->bodies.at[job_bodies(job)[slot]] : NULL;
        if (body && (!body->particle || body->jointed)) {
            run.count++;
            continue;
        }
        if (run.count > 0) {
            SCENE_PUSH(scene, bench->rigid_runs, run);
        }
        run = (SoftRun){slot + 1, 0};
    }
}

typedef struct Sharing {
    const Solver *solver;
    const Plan *plan;
    Scene *scene;
    const Schedule *schedule;
    uint32_t shared_above; // a group with more work is solved by all threads together
} Sharing;

static void solve_group(const Sharing *sharing, const Group *group, Pool *pool, uint32_t worker) {
    Scene *scene = sharing->scene;
    const PhysimMethod *method = &scene->settings.method;
    Job job = {.view = {.scene = scene, .tuning = sharing->schedule->tuning},
               .solver = sharing->solver,
               .plan = sharing->plan,
               .group = group,
               .pool = pool,
               .worker = worker,
               .max_speed = method->max_speed > 0 ? (float)method->max_speed : INFINITY,
               .max_spin = method->max_rotation > 0
                               ? (float)(method->max_rotation / scene->step.exact_dt)
                               : INFINITY};
    if (!furnish(&job, scene)) {
        return;
    }
    Schedule schedule = *sharing->schedule;
    uint64_t *counts = scene->scratch.workers[worker].counts;
    if (group->soft_island != NONE) {
        job.soft_bench = &sharing->solver->benches[worker];
        choose_soft_island(&job.soft_bench->soft, scene, sharing->plan, group->soft_island);
        schedule = soft_island_schedule(scene, &schedule.tuning.alarms,
                                        job.soft_bench->soft.pace.substeps);
        job.view.tuning = schedule.tuning;
        furnish_soft(&job, scene);
        counts[PHYSIM_COUNT_SUBSTEPS] += schedule.substeps;
    }
    const uint64_t passes = follow_schedule(&job, &schedule);
    counts[PHYSIM_COUNT_SOLVES] += passes * group->constraint_count;
}

static uint32_t group_work(const Group *group) {
    return (group->body_count + group->constraint_count) *
           (group->soft_island != NONE ? SOFT_WORK : 1);
}

// Threads that share a group meet after each colour, however often it is swept.
static bool is_shared(const Sharing *sharing, const Group *group) {
    return group_work(group) > sharing->shared_above && group_work(group) > LEAST_SHARED_WORK &&
           group->soft_island == NONE;
}

static void solve_own_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Sharing *sharing = context;
    for (uint32_t i = begin; i < end; i++) {
        if (!is_shared(sharing, &sharing->plan->groups.at[i])) {
            solve_group(sharing, &sharing->plan->groups.at[i], NULL, worker);
        }
    }
}

static void solve_plan(const Solver *solver, Scene *scene, const Alarms *alarms) {
    const Plan *plan = &solver->plan;
    uint32_t work = 0;
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        work += group_work(&plan->groups.at[i]);
    }
    const Schedule schedule = schedule_for(scene, alarms);
    Sharing sharing = {solver, plan, scene, &schedule,
                       scene->work.threads > 1 ? work / (2 * scene->work.threads) : UINT32_MAX};
    pool_run(work > LEAST_SHARED_WORK / 4 ? scene->work.pool : NULL, solve_own_groups, &sharing,
             plan->groups.count, 1);
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        if (is_shared(&sharing, &plan->groups.at[i])) {
            solve_group(&sharing, &plan->groups.at[i], scene->work.pool, 0);
        }
    }
    for (uint32_t i = 0; i < scene->work.threads; i++) {
        scene->step.largest_motion =
            maxf(scene->scratch.workers[i].largest_motion, scene->step.largest_motion);
        scene->scratch.workers[i].largest_motion = 0;
    }
    if (plan->groups.count > 0) {
        scene->step.counts[PHYSIM_COUNT_SUBSTEPS] += schedule.substeps;
    }
}

// A body that only came near a soft one has no part in its energy, and deserves all that the guard
// does for any other.
static void narrow_plan(Solver *solver, Scene *scene) {
    Plan *narrowed = &solver->narrowed;
    if (scene->fabrics->neighbors.count == 0) {
        return;
    }
    plan_outcome(narrowed, scene);
    solver->outcome = narrowed;
    if (scene_failed(scene) || solver->residuals.count == 0 ||
        !SCENE_RESIZE(scene, solver->spare_residuals, narrowed->slots.count)) {
        return;
    }
    for (uint32_t i = 0; i < scene->awake.count; i++) {
        const uint32_t body = scene->awake.at[i];
        solver->spare_residuals.at[plan_slot(narrowed, body)] =
            solver->residuals.at[plan_slot(&solver->plan, body)];
    }
    const RawArray residuals = solver->spare_residuals.raw;
    solver->spare_residuals.raw = solver->residuals.raw;
    solver->residuals.raw = residuals;
}

void solve(Solver *solver, Scene *scene, const Alarms *alarms) {
    if (scene->graph_changed) {
        plan_scene(&solver->plan, scene, solver->kernels->lanes);
    }
    const bool guarded = scene->settings.method.ccd == PHYSIM_CCD_GUARDED;
    if (SCENE_RESIZE(scene, scene->step.end_velocities, scene->bodies.count) &&
        SCENE_RESIZE(scene, solver->residuals, guarded ? solver->plan.slots.count : 0) &&
        !scene_failed(scene)) {
        scene->step.largest_motion = 0;
        solve_plan(solver, scene, alarms);
    }
    solver->outcome = &solver->plan;
    if (scene->fabrics && !scene_failed(scene)) {
        collect_touches(scene);
        narrow_plan(solver, scene);
        balance_energy(scene, solver->outcome);
    }
}

void solver_free(Solver *solver, Scene *scene) {
    plan_free(&scene->work.allocator, &solver->plan);
    plan_free(&scene->work.allocator, &solver->narrowed);
    ARRAY_FREE(&scene->work.allocator, solver->residuals);
    ARRAY_FREE(&scene->work.allocator, solver->spare_residuals);
    for (uint32_t i = 0; solver->benches && i < scene->work.threads; i++) {
        ARRAY_FREE(&scene->work.allocator, solver->benches[i].slots);
        ARRAY_FREE(&scene->work.allocator, solver->benches[i].masses);
        ARRAY_FREE(&scene->work.allocator, solver->benches[i].gyros);
        ARRAY_FREE(&scene->work.allocator, solver->benches[i].rigid_runs);
        soft_island_free(&scene->work.allocator, &solver->benches[i].soft);
        ARRAY_FREE(&scene->work.allocator, solver->benches[i].lanes[JOINTS]);
        ARRAY_FREE(&scene->work.allocator, solver->benches[i].lanes[CONTACTS]);
    }
    memory_release(&scene->work.allocator, solver->benches);
}
