// Where a scene keeps its hulls. Pieces that are alike share one.
#pragma once

#include "engine/common/memory.h"
#include "geometry/hull.h"

typedef struct SharedHull {
    _Alignas(64) Hull hull;
    uint32_t users;
} SharedHull;

typedef ARRAY(SharedHull) HullArray;

static inline const Hull *hull_at(const HullArray *hulls, uint32_t index) {
    return &hulls->at[index].hull;
}
