// Gyroscopic motion under constraints. A lopsided body takes its impulses and then turns freely,
// which keeps its angular momentum and gains no energy. Joints follow their bodies' turns, so a
// body that has any does this in every sub-step. Contacts do not, and any other does it once.
#pragma once

#include "solver/kernels.h"

// What a slot needs for Euler's equations. It is loaded as two rows.
typedef struct Gyro {
    _Alignas(16) Rot frame; // from the principal axes to the world, as the step began
    Vec moments;
    float tumbles; // 1 or 0
} Gyro;

// For a body in an island with joints.
void load_gyro(Gyro *gyro, const Body *body);

// Follows the advance of slots in an island with joints. That added a sub-step's turn to each
// shift. This makes it a free turn, and composes it. `bodies` are by slot.
void turn_slots(const View *view, const Gyro *gyros, const uint32_t *bodies, uint32_t begin,
                uint32_t end);

// Makes the step's turn a free one for each body that can tumble and has not yet, and leaves the
// slots as the bodies are to take them. `gyros` is NULL outside an island with joints. True if
// there were any.
bool finish_turns(const View *view, const Gyro *gyros, const uint32_t *bodies, uint32_t begin,
                  uint32_t end);
