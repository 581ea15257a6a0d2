#include "solver/tuning.h"

// An implicit spring and damper over a time h (Erin Catto's soft constraints). No spring is
// stiffer than `most_hz`, past which a sub-step cannot follow it.
static Softness soft_constraint(double hz, double most_hz, double damping, double h) {
    const double omega = 2 * TRIG_PI * dmin(hz, most_hz);
    const double drag = 2 * damping + h * omega;
    const double stiffness = h * omega * drag;
    return (Softness){drag > 0 ? (float)(omega / drag) : 0, (float)(stiffness / (1 + stiffness)),
                      (float)(1 / (1 + stiffness))};
}

static const Alarms no_alarms = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY,
                                 INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};

Alarms guard_alarms(const Scene *scene, Scale scale) {
    Alarms alarms = no_alarms;
    alarms.limit_excess = 0.002F;
    alarms.limit_overload = 0.004F;
    alarms.depth_share = 0.5F;
    if (scale != SCALE_LARGE) {
        alarms.sag = 0.005F;
        alarms.bounce_speed = scene->settings.restitution_threshold;
    }
    if (scale == SCALE_MEDIUM) {
        alarms.depth = 0.02F;
        alarms.joint_error = 0.005F;
    } else if (scale == SCALE_SMALL) {
        alarms.limit_overload = alarms.limit_excess;
        alarms.depth_share = 0.4F;
        alarms.depth = 0.015F;
        alarms.closing_speed = alarms.limit_speed = 0.02F / scene->dt;
        alarms.joint_error = 0.003F;
    }
    return alarms;
}

static Alarms alarms_for(const Scene *scene, const Group *group) {
    const bool guarded = scene->settings.method.ccd == PHYSIM_CCD_GUARDED;
    Alarms alarms = guarded ? guard_alarms(scene, group->scale) : no_alarms;
    alarms.depth = minf(alarms.depth, alarms.sag);
    // What would be in trouble with fewer sub-steps must stay hot.
    if (group->heat > 0 && group->scale != SCALE_LARGE) {
        alarms.depth_share /= COOL_DEPTH_RATIO;
        alarms.depth /= COOL_DEPTH_RATIO;
    }
    if (group->scale == SCALE_MEDIUM || (group->scale == SCALE_LARGE && group->heat > 0)) {
        alarms.joint_drift = 0.005F;
    }
    if (scene->settings.contact_events) { // which tell each contact's closing speed
        alarms.closing_speed = 0;
    }
    return alarms;
}

// How much more heat damps contacts. A squashed stack that stiffened at once would jump, but a
// crowd is heated as much to push out what its impacts leave.
static double contact_calming(const Group *group) {
    const double fineness = 1U << group->heat;
    return group->scale == SCALE_SMALL    ? fineness
           : group->scale == SCALE_MEDIUM ? sqrt(fineness)
                                          : 1;
}

Schedule schedule_for(const Scene *scene, const Group *group) {
    const PhysimMethod *method = &scene->settings.method;
    const bool soft = method->solver == PHYSIM_SOLVER_SOFT;
    const bool ngs = method->solver == PHYSIM_SOLVER_NGS;
    const uint32_t fineness = 1U << group->heat;
    Schedule schedule = {.substeps = soft ? method->substeps * fineness : 1,
                         .iterations = soft ? 1 : method->velocity_iterations * fineness,
                         .projections = ngs ? method->position_iterations : 0};
    const double h = scene->exact_dt / schedule.substeps;
    const Softness whole_step = {ngs ? 0 : (float)(method->correction / h), 1, 0};
    Tuning *tuning = &schedule.tuning;
    *tuning = (Tuning){.h = (float)h,
                       .inverse_h = (float)(1 / h),
                       .inverse_dt = (float)(1 / scene->exact_dt),
                       .contact = whole_step,
                       .joint = whole_step,
                       .slop = (float)method->slop,
                       .push_speed = (float)(method->push_speed * dmin(fineness, 8)),
                       .correction = (float)method->correction,
                       .restitution_threshold = scene->settings.restitution_threshold,
                       .warm_start = method->warm_start ? 1 : 0,
                       .soft = soft,
                       .block = ngs && method->block_solver,
                       .discrete_limits = method->limits == PHYSIM_LIMITS_DISCRETE,
                       .small = group->scale == SCALE_SMALL,
                       .guarded = method->ccd == PHYSIM_CCD_GUARDED,
                       .projected = !soft,
                       .alarms = alarms_for(scene, group)};
    if (soft) {
        const double hz = method->contact_hz * fineness;
        const double damping = method->contact_damping * contact_calming(group);
        tuning->contact = soft_constraint(hz, 0.125 / h, damping, h);
        tuning->anchored_contact = soft_constraint(2 * hz, 0.25 / h, damping, h);
        // A stretched chain that suddenly stiffened would catapult its load. So with heat, errors
        // are pulled in ever more slowly, and are left to projection.
        const double joint_damping = method->joint_damping * fineness * fineness * fineness;
        tuning->joint = soft_constraint(method->joint_hz * fineness, 0.25 / h, joint_damping, h);
    }
    return schedule;
}
