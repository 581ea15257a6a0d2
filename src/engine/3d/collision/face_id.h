// A number for a face of either piece of a pair, which a contact can keep.
#pragma once

#include "geometry/facing.h"

typedef uint16_t FaceId;

// For an axis that is on a face.
static inline FaceId face_id(const Axis *axis) {
    return (FaceId)(2 * axis->feature + axis->owner);
}

static inline uint32_t face_count(const Convex *convex) {
    return convex->face_count;
}
