#include "tool/scenario/body_state.h"

#include "engine/common/state_hash.h"
#include "engine/common/vec3.h"

const char *const *state_names(uint32_t dimensions) {
    static const char *const in_plane[FIELD_COUNT] = {STATE_FIELDS(STATE_FIELD_NAME)};
    static const char *const in_space[STATE_MOST_NUMBERS] = {
        "x", "y", "z", "qx", "qy", "qz", "qw", "vx", "vy", "vz", "wx", "wy", "wz"};
    return dimensions == 3 ? in_space : in_plane;
}

StateDifference states_compare(uint32_t dimensions, BodyState a, BodyState b, double tolerance) {
    if (dimensions == 3) {
        make_canonical(a.numbers, STATE_MOST_NUMBERS, dimensions);
        make_canonical(b.numbers, STATE_MOST_NUMBERS, dimensions);
        // Two rotations that are both nearly a half turn may still have opposite signs.
        const PhysimQuat q = b.space.rotation;
        if (tolerance > 0 && quat_dot(a.space.rotation, q) < 0) {
            b.space.rotation = (PhysimQuat){-q.x, -q.y, -q.z, -q.w};
        }
    }
    StateDifference difference = {0};
    for (uint32_t i = 0; i < state_length(dimensions); i++) {
        const double apart = fabs(a.numbers[i] - b.numbers[i]);
        if (!difference.field && !(apart <= tolerance)) {
            difference.field = state_names(dimensions)[i];
            difference.values[0] = a.numbers[i];
            difference.values[1] = b.numbers[i];
        }
        difference.largest = dmax(difference.largest, apart);
    }
    return difference;
}

// The velocities are the last three numbers in 2D, and the last six in 3D.
bool state_is_moving(uint32_t dimensions, const BodyState *state) {
    bool moving = false;
    for (uint32_t i = (state_length(dimensions) + 1) / 2; i < state_length(dimensions); i++) {
        moving |= state->numbers[i] != 0;
    }
    return moving;
}

Physim3BodyState state_in_space(uint32_t dimensions, const BodyState *state) {
    if (dimensions == 3) {
        return state->space;
    }
    const PhysimBodyState *plane = &state->plane;
    const CosSin half = trig_cos_sin(plane->angle / 2);
    return (Physim3BodyState){vec2_in_space(plane->position),
                              {0, 0, half.s, half.c},
                              vec2_in_space(plane->velocity),
                              {0, 0, plane->angular_velocity}};
}
