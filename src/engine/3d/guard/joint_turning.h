// What the guard needs to know of how joints turn in space.
#pragma once

#include "joints/frame.h"
#include "math/dtensor.h"

// How fast the Jacobians of its angles turn, when its bodies have these spins.
double angle_rows_spin(JointKind kind, const JointFrame *frame, DSpin a, DSpin b);

// How fast a unit force across an arm sets a body of this inverse inertia spinning up.
double turning_on_arm(DTensor inverse_inertia, Vec arm);

// The bound on one rigid row of a motor joint, for a solver that bounds each row alone.
double motor_row_strength(const Joint *joint, uint32_t row);
