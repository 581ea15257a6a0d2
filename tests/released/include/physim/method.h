// A method: the solver, the treatment of joint limits and the kind of continuous collision.
// Every combination runs. docs/methods.md explains each setting.
#pragma once

#include "physim/types.h"

typedef enum PhysimSolver {
    PHYSIM_SOLVER_BAUMGARTE,
    PHYSIM_SOLVER_NGS,
    PHYSIM_SOLVER_SOFT,
} PhysimSolver;

typedef enum PhysimLimits {
    PHYSIM_LIMITS_DISCRETE,
    PHYSIM_LIMITS_PREDICTIVE,
} PhysimLimits;

typedef enum PhysimCcd {
    PHYSIM_CCD_NONE,
    PHYSIM_CCD_TOI,
    PHYSIM_CCD_CLAMP,
    PHYSIM_CCD_SPECULATIVE,
    PHYSIM_CCD_GUARDED,
} PhysimCcd;

typedef enum PhysimWelding {
    PHYSIM_WELDING_OFF,
    PHYSIM_WELDING_TAGGED,
    PHYSIM_WELDING_ALL,
} PhysimWelding;

typedef enum PhysimPreset {
    PHYSIM_PRESET_LITE,
    PHYSIM_PRESET_DISCRETE,
    PHYSIM_PRESET_PREDICTIVE,
    PHYSIM_PRESET_SPECULATIVE,
    PHYSIM_PRESET_TOI,
    PHYSIM_PRESET_CLAMP,
    PHYSIM_PRESET_GUARDED, // the default
} PhysimPreset;

typedef struct PhysimMethod {
    uint32_t size;
    PhysimSolver solver;
    PhysimLimits limits;
    PhysimCcd ccd;
    PhysimWelding welding;        // ccd speculative
    uint32_t velocity_iterations; // baumgarte, ngs; 1 to 1000
    uint32_t position_iterations; // ngs; 0 to 1000
    uint32_t substeps;            // soft; 1 to 1000
    uint32_t ccd_substeps;        // toi: impacts a contact; clamp: impacts a body; 0 to 1000
    bool block_solver;            // ngs: solve a manifold's two points together
    bool warm_start;
    double skin;            // m, around polygons and segments; 0 to 1
    double contact_margin;  // m, the gap within which a contact exists; 0 to 10
    double ccd_threshold;   // the share of its inner radius that makes a body fast; 0 to 100
    double max_speed;       // m/s; 0 is no cap
    double max_rotation;    // rad a step; 0 is no cap
    double slop;            // m; baumgarte, ngs: the overlap that is left alone; 0 to 1
    double correction;      // baumgarte, ngs: the share of the overlap removed a pass; 0 to 1
    double contact_hz;      // soft: the stiffness of contacts
    double contact_damping; // soft: their damping ratio
    double joint_hz;        // soft: the stiffness of joints
    double joint_damping;   // soft: their damping ratio
    double push_speed;      // soft: m/s, the fastest that overlap is pushed out
    double sleep_speed;     // m/s; a body whose every point is slower is at rest
    double sleep_time;      // s at rest before an island sleeps
} PhysimMethod;

// Fills the first `size` bytes of a method. Call it through physim_method().
PHYSIM_API void physim_method_init(PhysimMethod *method, uint32_t size, PhysimPreset preset);

static inline PhysimMethod physim_method(PhysimPreset preset) {
    PhysimMethod method;
    physim_method_init(&method, sizeof method, preset);
    return method;
}
