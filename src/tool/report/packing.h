// A run's poses as compact text, which unpackPoses() in page/data.js reads.
//
// Each pose is whole numbers: its position in units of 1 / Artwork.scale, and its angle or its
// quaternion in units of 1 / angle_scale(). The rest of a frame follows, with lengths in the same
// units. Each number is stored as its change since the frame before, zigzagged into a varint.
// A zero is followed by the number of further zeros, so bodies at rest cost nothing. Then base64.
#pragma once

#include "tool/report/recording.h"

static inline double angle_scale(uint32_t dimensions) {
    return dimensions == 3 ? 20000 : 5000;
}

typedef struct Packed {
    Text text;
    KeyArray steps;  // of the frames that it holds
    uint32_t stride; // between those that are not pinned
} Packed;

// Leaves out as few frames as it can to fit `budget` bytes. Free it whether or not this succeeds.
bool packed_create(const Recording *recording, size_t budget, Packed *packed, Error *error);
void packed_free(Packed *packed);
