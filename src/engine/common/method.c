#include "engine/common/input.h"
#include "engine/common/memory.h"

#include <string.h>

static PhysimMethod preset_method(PhysimPreset preset) {
    PhysimMethod method = {
        .solver = PHYSIM_SOLVER_NGS,
        .limits = PHYSIM_LIMITS_PREDICTIVE,
        .velocity_iterations = 8,
        .position_iterations = 3,
        .substeps = 4,
        .ccd_substeps = 1,
        .block_solver = true,
        .warm_start = true,
        .contact_margin = 0.02,
        .ccd_threshold = 0.5,
        .slop = 0.005,
        .correction = 0.2,
        .contact_hz = 30,
        .contact_damping = 10,
        .joint_hz = 60,
        .joint_damping = 2,
        .push_speed = 3,
        .sleep_speed = 0.05,
        .sleep_time = 0.5,
    };
    switch (preset) {
    case PHYSIM_PRESET_LITE:
        method.solver = PHYSIM_SOLVER_BAUMGARTE;
        method.velocity_iterations = 10;
        method.limits = PHYSIM_LIMITS_DISCRETE;
        break;
    case PHYSIM_PRESET_DISCRETE:
        method.limits = PHYSIM_LIMITS_DISCRETE;
        break;
    case PHYSIM_PRESET_PREDICTIVE:
        method.ccd = PHYSIM_CCD_SPECULATIVE;
        method.welding = PHYSIM_WELDING_ALL;
        break;
    case PHYSIM_PRESET_SPECULATIVE:
        method.ccd = PHYSIM_CCD_SPECULATIVE;
        method.welding = PHYSIM_WELDING_TAGGED;
        break;
    case PHYSIM_PRESET_TOI:
        method.ccd = PHYSIM_CCD_TOI;
        method.ccd_substeps = 8;
        method.skin = 0.01;
        break;
    case PHYSIM_PRESET_CLAMP:
        method.solver = PHYSIM_SOLVER_SOFT;
        method.ccd = PHYSIM_CCD_CLAMP;
        break;
    case PHYSIM_PRESET_GUARDED:
    default:
        method.solver = PHYSIM_SOLVER_SOFT;
        method.ccd = PHYSIM_CCD_GUARDED;
        break;
    }
    return method;
}

void physim_method_init(PhysimMethod *method, uint32_t size, PhysimPreset preset) {
    const PhysimMethod whole = preset_method(preset);
    memset(method, 0, size);
    memcpy(method, &whole, size < sizeof whole ? size : sizeof whole);
    method->size = size;
}

static bool within(double value, double most) {
    return value >= 0 && value <= most;
}

const char *method_problem(const PhysimMethod *method) {
    const uint32_t most_passes = 1000;
    if ((uint32_t)method->solver > PHYSIM_SOLVER_SOFT ||
        (uint32_t)method->limits > PHYSIM_LIMITS_PREDICTIVE ||
        (uint32_t)method->ccd > PHYSIM_CCD_GUARDED ||
        (uint32_t)method->welding > PHYSIM_WELDING_ALL) {
        return "the method has an unknown choice";
    }
    if (method->velocity_iterations < 1 || method->velocity_iterations > most_passes ||
        method->substeps < 1 || method->substeps > most_passes ||
        method->position_iterations > most_passes || method->ccd_substeps > most_passes) {
        return "one of the method's counts is out of range";
    }
    const double sizes[] = {method->max_speed,       method->max_rotation, method->contact_hz,
                            method->contact_damping, method->joint_hz,     method->joint_damping,
                            method->push_speed,      method->sleep_speed,  method->sleep_time};
    bool sound = within(method->skin, 1) && within(method->contact_margin, 10) &&
                 within(method->ccd_threshold, 100) && within(method->slop, 1) &&
                 within(method->correction, 1);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        sound = sound && is_usable_size(sizes[i]);
    }
    return sound ? NULL : "one of the method's numbers is out of range";
}
