// How a body takes to turning: its inertia tensor, and Euler's equations.
#pragma once

#include "math/vec.h"

typedef uint8_t FixedRotation; // PHYSIM_AXIS bits

// A zeroed one is that of a body that nothing can turn.
typedef struct Inertia {
    Vec moments; // about the principal axes
    Rot axes;    // from those to the body's frame
    FixedRotation locked;
    bool lopsided; // the moments differ, so that the tensor in the world changes as the body turns
} Inertia;

// `tensor` is symmetric, and in the body's frame.
Inertia inertia_of(PhysimMat3 tensor, FixedRotation locked);

// The L that has L·Lᵀ = I⁻¹ in the world's frame, with rows of zeros for the locked axes.
PhysimMat3 inertia_inverse_root(const Inertia *inertia, DRot rotation);

static inline PhysimMat3 inertia_inverse(const Inertia *inertia, DRot rotation) {
    const PhysimMat3 root = inertia_inverse_root(inertia, rotation);
    return mat3_mul(root, mat3_transpose(root));
}

// In the world's frame, whatever is locked.
static inline PhysimMat3 inertia_tensor(const Inertia *inertia, DRot rotation) {
    return mat3_rotated(quat_mul(rotation, quat_unit(drot_from(inertia->axes))),
                        mat3_diagonal(dvec_from(inertia->moments)));
}

static inline bool inertia_can_tumble(const Inertia *inertia) {
    return inertia->lopsided && inertia->locked == 0;
}

// The c of Euler's equations about the principal axes, Ω̇ = c∘(Ω₂Ω₃, Ω₃Ω₁, Ω₁Ω₂).
static inline DVec euler_coupling(const Inertia *inertia) {
    const DVec moments = dvec_from(inertia->moments);
    return (DVec){(moments.y - moments.z) / moments.x, (moments.z - moments.x) / moments.y,
                  (moments.x - moments.y) / moments.z};
}

// A body that turns steadily at `path` for the time and ends with the spin `end` has kept its
// angular momentum and its energy, to rounding.
typedef struct FreeTurn {
    DSpin path, end;
} FreeTurn;

// With no torque. One that cannot tumble keeps its spin.
FreeTurn free_turn(const Inertia *inertia, DRot rotation, DSpin spin, double time);
