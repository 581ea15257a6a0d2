#include "tool/scenario/body_state.h"

#include "engine/common/vec3.h"

const char *const field_names[FIELD_COUNT] = {STATE_FIELDS(STATE_FIELD_NAME)};

#define AS_OFFSET(id, name, member, help) offsetof(PhysimBodyState, member),
static const size_t offsets[FIELD_COUNT] = {STATE_FIELDS(AS_OFFSET)};

double field_value(const PhysimBodyState *state, StateField field) {
    return *(const double *)((const char *)state + offsets[field]);
}

double *field_place(PhysimBodyState *state, StateField field) {
    return (double *)((char *)state + offsets[field]);
}

StateField field_that_differs(const PhysimBodyState *a, const PhysimBodyState *b,
                              double tolerance) {
    StateField field = 0;
    while (field < FIELD_COUNT &&
           fabs(field_value(a, field) - field_value(b, field)) <= tolerance) {
        field++;
    }
    return field;
}

PhysimBodyState state_difference(const PhysimBodyState *own, const PhysimBodyState *base) {
    PhysimBodyState difference = *own;
    for (StateField field = 0; field < FIELD_COUNT; field++) {
        *field_place(&difference, field) -= field_value(base, field);
    }
    return difference;
}

bool state_is_moving(const PhysimBodyState *state) {
    return state->velocity.x != 0 || state->velocity.y != 0 || state->angular_velocity != 0;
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
