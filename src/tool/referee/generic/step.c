#include "tool/referee/generic/state.h"

#include <stdlib.h>
#include <string.h>

static const Metric counted_as[] = {
    [INCIDENT_TUNNELING] = METRIC_TUNNELING,
    [INCIDENT_GHOST] = METRIC_GHOSTS,
    [INCIDENT_LIMIT_VIOLATION] = METRIC_LIMIT_VIOLATIONS,
    [INCIDENT_ENERGY_SPIKE] = METRIC_ENERGY_SPIKES,
    [INCIDENT_ENERGY_LEAK] = METRIC_ENERGY_LEAKS,
    [INCIDENT_MOMENTUM_ERROR] = METRIC_MOMENTUM_ERRORS,
    [INCIDENT_BOUNCE_ERROR] = METRIC_BOUNCE_ERRORS,
    [INCIDENT_JOINT_GAP] = METRIC_JOINT_GAPS,
    [INCIDENT_DEEP_OVERLAP] = METRIC_DEEP_OVERLAPS,
    [INCIDENT_JUMP] = METRIC_JUMPS,
};

RefereeWorker *referee_worker(Referee *referee, uint32_t worker_index) {
    uint32_t count = referee->worker_count;
    while (count <= worker_index &&
           !atomic_compare_exchange_weak(&referee->worker_count, &count, worker_index + 1)) {
    }
    return &referee->workers[worker_index];
}

void worker_report(RefereeWorker *worker, Incident incident) {
    worker->out_of_memory |= !ARRAY_PUSH(&default_allocator, worker->incidents, incident);
}

static bool is_driven(const Scenario *scenario) {
    bool driven = scenario->events.count > 0;
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        const BodyDef *def = &scenario->bodies.at[i].OWN(def);
        driven |=
            def->type == PHYSIM_BODY_KINEMATIC &&
            (dvec_length(def->state.velocity) > 0 || !dspin_is_zero(def->state.angular_velocity));
    }
    for (uint32_t i = 0; i < scenario->joints.count; i++) {
        const JointDef *def = &scenario->joints.at[i].OWN(def);
        driven |= def->has_motor || def->has_spring || def->type == PHYSIM_JOINT_MOTOR;
    }
    for (uint32_t i = 0; i < scenario->shapes.count; i++) {
        driven |= shape_conveys(&scenario->shapes.at[i].OWN(def));
    }
    return driven;
}

static Metrics clean_sheet(const Referee *referee) {
    Metrics metrics = {0};
    metrics.values[METRIC_ENERGY_GAIN] = referee->driven ? NAN : 0;
    for (Metric i = 0; i < METRIC_COUNT; i++) {
        metrics.values[i] = metric_needs_engine(i) ? NAN : metrics.values[i];
    }
    return metrics;
}

static bool prepare(Referee *referee) {
    const Scenario *scenario = referee->scenario;
    if (!model_build(&referee->model, scenario)) {
        return false;
    }
    const uint32_t pieces = referee->model.pieces.count;
    if (!ARRAY_RESIZE(&default_allocator, referee->bodies, scenario->bodies.count) ||
        !ARRAY_RESIZE(&default_allocator, referee->motions, scenario->bodies.count) ||
        !ARRAY_RESIZE(&default_allocator, referee->changes, scenario->bodies.count) ||
        !ARRAY_RESIZE(&default_allocator, referee->companies, scenario->bodies.count) ||
        !ARRAY_RESIZE(&default_allocator, referee->roots, scenario->bodies.count) ||
        !ARRAY_RESIZE(&default_allocator, referee->ledgers, scenario->bodies.count) ||
        !ARRAY_RESIZE(&default_allocator, referee->tight_boxes, pieces) ||
        !ARRAY_RESIZE(&default_allocator, referee->boxes, pieces) ||
        !ARRAY_RESIZE(&default_allocator, referee->old_boxes, pieces) ||
        !ARRAY_RESIZE(&default_allocator, referee->escaped, pieces)) {
        return false;
    }
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        referee->bodies.at[i] = (TrackedBody){.enabled = scenario->bodies.at[i].OWN(def).enabled,
                                              .live_joints = scenario->bodies.at[i].is_particle};
        referee->motions.at[i] = (BodyMotion){0};
        referee->changes.at[i] = (BodyChange){0};
        referee->ledgers.at[i] = (Ledger){0};
    }
    for (uint32_t i = 0; i < pieces; i++) {
        referee->boxes.at[i] = referee->old_boxes.at[i] = box_nowhere();
        referee->escaped.at[i] = false;
    }
    referee->has_triggers = scenario_has_triggers(scenario);
    return agenda_create(scenario, &referee->agenda) && joints_create(referee) &&
           soft_create(referee);
}

static void destroy(Referee *referee) {
    for (uint32_t i = 0; i < referee->worker_count; i++) {
        RefereeWorker *worker = &referee->workers[i];
        ARRAY_FREE(&default_allocator, worker->incidents);
        ARRAY_FREE(&default_allocator, worker->escaped);
        ARRAY_FREE(&default_allocator, worker->found);
        ARRAY_FREE(&default_allocator, worker->strays);
        ARRAY_FREE(&default_allocator, worker->new_pairs);
        ARRAY_FREE(&default_allocator, worker->visits);
    }
    ARRAY_FREE(&default_allocator, referee->bodies);
    ARRAY_FREE(&default_allocator, referee->motions);
    ARRAY_FREE(&default_allocator, referee->waypoints);
    ARRAY_FREE(&default_allocator, referee->joints);
    ARRAY_FREE(&default_allocator, referee->links);
    ARRAY_FREE(&default_allocator, referee->changes);
    ARRAY_FREE(&default_allocator, referee->companies);
    ARRAY_FREE(&default_allocator, referee->roots);
    ARRAY_FREE(&default_allocator, referee->ledgers);
    ARRAY_FREE(&default_allocator, referee->bounces);
    ARRAY_FREE(&default_allocator, referee->tight_boxes);
    ARRAY_FREE(&default_allocator, referee->boxes);
    ARRAY_FREE(&default_allocator, referee->old_boxes);
    ARRAY_FREE(&default_allocator, referee->escaped);
    ARRAY_FREE(&default_allocator, referee->pairs);
    soft_free(referee);
    agenda_free(&referee->agenda);
    box_tree_free(&referee->tree);
    box_tree_free(&referee->particles);
    box_tree_free(&referee->scenery);
    model_free(&referee->model);
    memory_release(&default_allocator, referee);
}

static bool create(const Scenario *scenario, Pool *pool, Referee **referee, Error *error) {
    Referee *made = *referee = memory_allocate(&default_allocator, sizeof *made);
    if (!made) {
        return error_no_memory(error);
    }
    memset(made, 0, sizeof *made);
    made->rules = &OWN(referee_rules);
    made->scenario = scenario;
    made->pool = pool;
    made->dt = 1 / scenario->hz;
    made->gravity = own_vector(scenario->gravity);
    made->driven = is_driven(scenario);
    made->totals = made->latest = clean_sheet(made);
    if (!prepare(made)) {
        destroy(made);
        *referee = NULL;
        return error_no_memory(error);
    }
    return true;
}

// Clears what held for one step only, and returns the energy, summed in a fixed order.
static double close_step(Referee *referee) {
    double energy = 0;
    for (uint32_t body = 0; body < referee->bodies.count; body++) {
        BodyMotion *motion = &referee->motions.at[body];
        if (motion->disturbed || motion->has_waypoints) {
            referee->bodies.at[body].teleported = false;
            referee->bodies.at[body].path.waypoint_count = 0;
            motion->disturbed = motion->has_waypoints = false;
        }
        motion->driven = motion->unknown = false;
        energy += motion->energy;
    }
    referee->frame = NULL;
    return energy;
}

bool referee_begin(Referee *referee, const Frame *frame, Error *error) {
    referee->frame = frame;
    referee->step = frame->step;
    events_apply(referee);
    soft_take_events(referee, true);
    motion_begin(referee);
    for (uint32_t i = 0; i < referee->joints.count; i++) {
        referee->joints.at[i].changed = false; // by events that are long past
    }
    if (!pairs_update(referee, error)) {
        return false;
    }
    for (uint32_t i = 0; i < referee->pairs.count; i++) {
        crossings_settle(referee, &referee->pairs.at[i], true);
    }
    if (referee->step == 0 && !encounters_judge(referee)) {
        return error_no_memory(error);
    }
    referee->first_energy = close_step(referee);
    return !referee->workers[0].out_of_memory || error_no_memory(error);
}

// The kind, then the joint or else the bodies in either order: what is counted once in a step.
static uint64_t subject_of(const Incident *incident) {
    const uint32_t a = incident->body_a;
    const uint32_t b = incident->body_b;
    const uint64_t bodies = (uint64_t)(a < b ? a : b) << 32 | (a < b ? b : a);
    return (uint64_t)incident->kind << 60 |
           (incident->joint != SCENARIO_NONE ? incident->joint : bodies);
}

static int by_subject(const void *left, const void *right) {
    const Incident *a = left;
    const Incident *b = right;
    if (subject_of(a) != subject_of(b)) {
        return subject_of(a) < subject_of(b) ? -1 : 1;
    }
    const double keys[][2] = {{b->size, a->size},
                              {a->place.x, b->place.x},
                              {a->place.y, b->place.y},
                              {a->place.z, b->place.z},
                              {a->body_a, b->body_a}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

static void keep_one_per_subject(IncidentArray *incidents) {
    uint32_t ordered = 1;
    while (ordered < incidents->count &&
           subject_of(&incidents->at[ordered - 1]) < subject_of(&incidents->at[ordered])) {
        ordered++;
    }
    if (ordered >= incidents->count) {
        return;
    }
    qsort(incidents->at, incidents->count, sizeof(Incident), by_subject);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < incidents->count; i++) {
        if (subject_of(&incidents->at[i]) != subject_of(&incidents->at[kept - 1])) {
            incidents->at[kept++] = incidents->at[i];
        }
    }
    incidents->count = kept;
}

static bool gather(Referee *referee, Verdict *verdict) {
    IncidentArray *incidents = &referee_worker(referee, 0)->incidents;
    for (uint32_t i = 0; i < referee->worker_count; i++) {
        RefereeWorker *worker = &referee->workers[i];
        if (worker->out_of_memory ||
            (i > 0 && !array_take(&incidents->raw, &worker->incidents.raw, sizeof(Incident)))) {
            return false;
        }
        for (int k = METRIC_MAX_LIMIT_LINEAR; k <= METRIC_MAX_JOINT_ERROR; k++) {
            verdict->metrics.values[k] =
                dmax(worker->metrics.values[k], verdict->metrics.values[k]);
        }
        worker->metrics = (Metrics){0};
    }
    keep_one_per_subject(incidents);
    for (uint32_t i = 0; i < incidents->count; i++) {
        verdict->metrics.values[counted_as[incidents->at[i].kind]]++;
    }
    verdict->incidents = incidents->at;
    verdict->incident_count = incidents->count;
    incidents->count = 0;
    return true;
}

bool array_take(RawArray *array, RawArray *from, size_t item_size) {
    const size_t total = (size_t)array->count + from->count;
    if (total > array->capacity && !raw_array_grow(&default_allocator, array, item_size, total)) {
        return false;
    }
    if (from->count > 0) {
        memcpy((char *)array->at + array->count * item_size, from->at, from->count * item_size);
    }
    array->count = (uint32_t)total;
    from->count = 0;
    return true;
}

static bool judge_step(Referee *referee, const Frame *frame, Verdict *verdict, Error *error) {
    *verdict = (Verdict){.metrics = clean_sheet(referee)};
    if (frame->step == 0) {
        const bool ok = referee_begin(referee, frame, error);
        verdict->energy = referee->first_energy;
        return ok;
    }
    referee->frame = frame;
    referee->step = frame->step;
    events_apply(referee);
    soft_take_events(referee, false);
    if (!motion_advance(referee)) {
        return error_no_memory(error);
    }
    if (!pairs_update(referee, error)) {
        return false;
    }
    crossings_judge(referee);
    if (!encounters_judge(referee)) {
        return error_no_memory(error);
    }
    ghosts_judge(referee);
    joints_judge(referee);
    groups_form(referee);
    bounces_judge(referee);
    groups_judge(referee);
    verdict->energy = close_step(referee);
    joints_drop_broken(referee);
    if (!referee->driven) {
        verdict->metrics.values[METRIC_ENERGY_GAIN] =
            dmax(verdict->energy - referee->first_energy, 0);
    }
    if (!gather(referee, verdict)) {
        return error_no_memory(error);
    }
    metrics_accumulate(&referee->totals, &verdict->metrics);
    referee->latest = verdict->metrics;
    return true;
}

static Metrics totals_of(const Referee *referee) {
    Metrics totals = referee->totals;
    for (int i = FIRST_METRICS; referee->joined_late && i < METRIC_COUNT; i++) {
        totals.values[i] = NAN;
    }
    return totals;
}

static Metrics latest_of(const Referee *referee) {
    return referee->latest;
}

const Rules OWN(referee_rules) = {create,    destroy,   judge_step,  totals_of,
                                  latest_of, tape_save, tape_resume, survey_start};
