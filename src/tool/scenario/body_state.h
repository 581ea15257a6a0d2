// The numbers of a body's state, listed once. Hashes, traces, `diff` and expectations work from it.
#pragma once

#include "physim/body.h"

#include <assert.h>

// A name for the code, the name in traces and expectations, the member, and its help. The order is
// that of a trace's columns and of the bytes that are hashed.
#define STATE_FIELDS(EACH)                                                                         \
    EACH(X, "x", position.x, "of its origin")                                                      \
    EACH(Y, "y", position.y, "of its origin")                                                      \
    EACH(ANGLE, "angle", angle, "never wrapped")                                                   \
    EACH(VX, "vx", velocity.x, "of its centre of mass")                                            \
    EACH(VY, "vy", velocity.y, "of its centre of mass")                                            \
    EACH(OMEGA, "omega", angular_velocity, "its angular velocity")

typedef enum StateField {
#define AS_ENUMERATOR(id, ...) FIELD_##id,
    STATE_FIELDS(AS_ENUMERATOR) FIELD_COUNT,
#undef AS_ENUMERATOR
} StateField;

static_assert(sizeof(PhysimBodyState) == FIELD_COUNT * sizeof(double), "a member is not listed");

// For a table with a name for each field.
#define STATE_FIELD_NAME(id, name, ...) name,

extern const char *const field_names[FIELD_COUNT];

double field_value(const PhysimBodyState *state, StateField field);
double *field_place(PhysimBodyState *state, StateField field);

// The first whose values are further apart than the tolerance, or FIELD_COUNT.
StateField field_that_differs(const PhysimBodyState *a, const PhysimBodyState *b, double tolerance);

// Field by field.
PhysimBodyState state_difference(const PhysimBodyState *own, const PhysimBodyState *base);

bool state_is_moving(const PhysimBodyState *state);

// The one form in which equal states are hashed. Adding zero turns −0 into +0, and changes nothing
// else.
static inline PhysimBodyState state_canonical(PhysimBodyState state) {
#define ADD_ZERO(id, name, member, help) state.member += 0.0;
    STATE_FIELDS(ADD_ZERO)
#undef ADD_ZERO
    return state;
}
