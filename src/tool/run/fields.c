#include "tool/run/fields.h"

#include "tool/support/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *const field_names[FIELD_COUNT] = {"x", "y", "angle", "vx", "vy", "omega"};

double field_value(const PhysimBodyState *state, StateField field) {
    const double values[FIELD_COUNT] = {state->position.x, state->position.y,
                                        state->angle,      state->velocity.x,
                                        state->velocity.y, state->angular_velocity};
    return values[field];
}

StateField field_that_differs(const PhysimBodyState *a, const PhysimBodyState *b,
                              double tolerance) {
    StateField field = FIELD_X;
    while (field < FIELD_COUNT &&
           fabs(field_value(a, field) - field_value(b, field)) <= tolerance) {
        field++;
    }
    return field;
}

uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void add_exact_value(Text *text, double value) {
    text_printf(text, "%-23s %-23.13a 0x%016" PRIx64, NUMBER(value), value, bits_of(value));
}
