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

// A spring of mass m and frequency ω bears a force λ/h at a stretch of λ/(m·h·ω²).
static float sag_per_impulse(double hz, double h) {
    const double omega = 2 * TRIG_PI * dmax(hz, 1e-3);
    return (float)(1 / (h * omega * omega));
}

static Schedule schedule_of(const Scene *scene, const PhysimMethod *method, const Alarms *alarms) {
    const bool soft = method->solver == PHYSIM_SOLVER_SOFT;
    const bool ngs = method->solver == PHYSIM_SOLVER_NGS;
    Schedule schedule = {.substeps = soft ? method->substeps : 1,
                         .iterations = soft ? 1 : method->velocity_iterations,
                         .projections = ngs ? method->position_iterations : 0};
    const double h = scene->step.exact_dt / schedule.substeps;
    const Softness whole_step = {ngs ? 0 : (float)(method->correction / h), 1, 0};
    Tuning *tuning = &schedule.tuning;
    *tuning = (Tuning){.h = (float)h,
                       .inverse_h = (float)(1 / h),
                       .inverse_dt = (float)(1 / scene->step.exact_dt),
                       .contact = whole_step,
                       .joint = whole_step,
                       .slop = (float)method->slop,
                       .push_speed = (float)method->push_speed,
                       .correction = (float)method->correction,
                       .restitution_threshold = scene->settings.restitution_threshold,
                       .warm_start = method->warm_start ? 1 : 0,
                       .most_stray_turn = 1,
                       .soft = soft,
                       .block = ngs && method->block_solver,
                       .discrete_limits = method->limits == PHYSIM_LIMITS_DISCRETE,
                       .guarded = method->ccd == PHYSIM_CCD_GUARDED,
                       .surfaces = scene->settings.has_surfaces,
                       .projected = !soft,
                       .substeps = (float)schedule.substeps,
                       .margin = (float)method->contact_margin,
                       .alarms = *alarms,
                       .contact_sag = sag_per_impulse(dmin(method->contact_hz, 0.125 / h), h),
                       .joint_sag = sag_per_impulse(dmin(method->joint_hz, 0.25 / h), h)};
    if (soft) {
        const double hz = method->contact_hz;
        const double damping = method->contact_damping;
        tuning->contact = soft_constraint(hz, 0.125 / h, damping, h);
        tuning->anchored_contact = soft_constraint(2 * hz, 0.25 / h, damping, h);
        tuning->joint = soft_constraint(method->joint_hz, 0.25 / h, method->joint_damping, h);
    }
    tuning->limit = tuning->guarded ? (Softness){tuning->joint.bias_rate, 1, 0} : tuning->joint;
    return schedule;
}

Schedule schedule_for(const Scene *scene, const Alarms *alarms) {
    return schedule_of(scene, &scene->settings.method, alarms);
}

Schedule soft_island_schedule(const Scene *scene, const Alarms *alarms, uint32_t substeps) {
    PhysimMethod method = soft_island_method(scene);
    const double division = (double)substeps / method.substeps;
    method.joint_hz *= division;
    method.substeps = substeps;
    Schedule schedule = schedule_of(scene, &method, alarms);
    // A steady stray torque turns a body by the square of the time.
    schedule.tuning.most_stray_turn /= (float)(division * division);
    return schedule;
}
