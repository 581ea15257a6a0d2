// A number for a face of either piece of a pair, which a contact can keep.
#pragma once

#include "geometry/facing.h"

typedef uint8_t FaceId;

// For an axis that is on a face.
static inline FaceId face_id(const Axis *axis) {
    return (FaceId)(axis->owner * HULL_MAX_VERTICES + axis->feature);
}

static inline uint32_t face_count(const Convex *convex) {
    return convex->count > 1 ? convex->count : 0;
}
