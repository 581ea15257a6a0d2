#include "engine/common/float_mode.h"

FloatMode float_mode_enter(void) {
    const FloatMode saved = processor_float_mode();
    if (saved != standard_float_mode) {
        processor_set_float_mode(standard_float_mode);
    }
    return saved;
}

void float_mode_leave(const FloatMode *saved) {
    if (*saved != standard_float_mode) {
        processor_set_float_mode(*saved);
    }
}
