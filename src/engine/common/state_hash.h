// The form in which bodies' states are hashed. docs/determinism.md defines it.
#pragma once

#include <stdint.h>

enum {
    HASH_BLOCK_BODIES = 256,
    QUATERNION_PLACE = 3, // among the numbers of a 3D state
};

// Gives the numbers of equal states the same bits. Adding zero turns −0 into +0, and of q and −q it
// takes the one whose first part that is not zero, of w, x, y and z, is positive.
static inline void make_canonical(double *numbers, uint32_t count, uint32_t dimensions) {
    double *q = numbers + QUATERNION_PLACE;
    if (dimensions == 3 && (q[3] != 0 ? q[3] : q[0] != 0 ? q[0] : q[1] != 0 ? q[1] : q[2]) < 0) {
        for (int i = 0; i < 4; i++) {
            q[i] = -q[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] += 0.0;
    }
}
