// Gyroscopic motion under constraints. A lopsided body takes its impulses and then turns freely,
// which keeps its angular momentum and gains no energy. Joints follow their bodies' turns, so a
// body that has any does this in every sub-step. Contacts do not, and any other does it once.
#pragma once

#include "solver/kernels.h"

// What a slot needs for Euler's equations. It is loaded as two rows.
typedef struct Gyro {
    _Alignas(16) Rot frame; // from the principal axes to the world, as the step began
    Vec coupling;           // the c of  Ω̇ = c∘(Ω₂Ω₃, Ω₃Ω₁, Ω₁Ω₂)
    float strongest;        // of those, and at least 1; or 0 if it does not tumble by sub-steps
} Gyro;

// For a body in an island with joints.
void load_gyro(Gyro *gyro, const Body *body);

// Follows the advance of slots in an island with joints. That added a sub-step's turn to each
// shift. This makes it a free turn, and composes it. `bodies` are by slot.
void turn_slots(const View *view, const Gyro *gyros, const uint32_t *bodies, uint32_t begin,
                uint32_t end);

// Makes the step's turn a free one, for a body that can tumble and has not yet.
void tumble_body(const Body *body, double dt, PackedTwist *velocity, PackedTwist *shift);

// `gyro` is NULL outside an island with joints. The sign of a zero may depend on a batch's other
// lanes, and is dropped.
static inline void leave_solver(const Body *body, const Gyro *gyro, double dt,
                                PackedTwist *velocity, PackedTwist *shift) {
    if (body_can_tumble(body) && body_is_dynamic(body) && !(gyro && gyro->strongest > 0)) {
        tumble_body(body, dt, velocity, shift);
    }
    *velocity = packed_add(*velocity, PACKED_ZERO);
}
