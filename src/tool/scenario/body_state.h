// The numbers of a body's state, listed once. Hashes, traces, `diff` and expectations work from it.
#pragma once

#include "physim/3d/body.h"

#include <assert.h>
#include <string.h>

// In 2D: a name for the code, the name in traces and expectations, the member, and its help. The
// order is that of a trace's columns and of the bytes that are hashed.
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

// Of its numbers.
const char *const *state_names(uint32_t dimensions);

// One of a packed list.
static inline BodyState packed_state(uint32_t dimensions, const double *list, size_t index) {
    BodyState state = {{0}};
    if (dimensions == 3) {
        memcpy(&state, list + index * STATE_MOST_NUMBERS, sizeof state.space);
    } else {
        memcpy(&state, list + index * FIELD_COUNT, sizeof state.plane);
    }
    return state;
}

static inline void pack_state(uint32_t dimensions, double *list, size_t index,
                              const BodyState *state) {
    memcpy(list + index * state_length(dimensions), state, state_length(dimensions) * sizeof *list);
}

// Two states, compared number by number. q and −q are one rotation.
typedef struct StateDifference {
    const char *field; // the first whose values are further apart than the tolerance, or NULL
    double values[2];  // of that one
    double largest;    // over all of them
} StateDifference;

StateDifference states_compare(uint32_t dimensions, BodyState a, BodyState b, double tolerance);

bool state_is_moving(uint32_t dimensions, const BodyState *state);

// A state of either dimension as one of 3D. A 2D angle loses its whole turns.
Physim3BodyState state_in_space(uint32_t dimensions, const BodyState *state);

static inline PhysimVec2 vec3_in_plane(PhysimVec3 a) {
    return (PhysimVec2){a.x, a.y};
}

static inline PhysimVec3 vec2_in_space(PhysimVec2 a) {
    return (PhysimVec3){a.x, a.y, 0};
}
