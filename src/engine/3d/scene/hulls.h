// Where a scene keeps its hulls. Pieces that are alike share one.
#pragma once

#include "engine/common/memory.h"
#include "geometry/hull.h"

// A hull takes as many of these in a row as it needs: see world/hull_store.c.
typedef struct HullBlock {
    _Alignas(16) uint8_t bytes[16];
} HullBlock;

typedef ARRAY(HullBlock) HullArray;

static inline const Hull *hull_at(const HullArray *hulls, uint32_t index) {
    return (const Hull *)&hulls->at[index];
}
