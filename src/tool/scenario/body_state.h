// The numbers of a body's state, listed once. Hashes, traces, `diff` and expectations work from it.
#pragma once

#include "physim/3d/body.h"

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

// The same for 3D.
#define STATE3_FIELDS(EACH)                                                                        \
    EACH("x")                                                                                      \
    EACH("y") EACH("z") EACH("qx") EACH("qy") EACH("qz") EACH("qw") EACH("vx") EACH("vy")          \
        EACH("vz") EACH("wx") EACH("wy") EACH("wz")

enum {
    STATE_MOST_NUMBERS = sizeof(Physim3BodyState) / sizeof(double),
};

// One state of either dimension. Lists of them are packed: each has only its dimension's numbers.
typedef union BodyState {
    double numbers[STATE_MOST_NUMBERS]; // in the order of a trace's columns
    PhysimBodyState plane;
    Physim3BodyState space;
} BodyState;

static inline uint32_t state_length(uint32_t dimensions) {
    return dimensions == 3 ? STATE_MOST_NUMBERS : FIELD_COUNT;
}

// One of a packed list.
static inline BodyState packed_state(uint32_t dimensions, const double *list, size_t index) {
    BodyState state = {{0}};
    for (uint32_t i = 0, length = state_length(dimensions); i < length; i++) {
        state.numbers[i] = list[index * length + i];
    }
    return state;
}

// A state of either dimension as one of 3D. A 2D angle loses its whole turns.
Physim3BodyState state_in_space(uint32_t dimensions, const BodyState *state);

static inline PhysimVec2 vec3_in_plane(PhysimVec3 a) {
    return (PhysimVec2){a.x, a.y};
}

static inline PhysimVec3 vec2_in_space(PhysimVec2 a) {
    return (PhysimVec3){a.x, a.y, 0};
}
