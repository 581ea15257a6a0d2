// What lets a test of the API be compiled for either dimension.
#pragma once

#include "engine/common/memory.h"
#include "math/dtensor.h"
#include "physim/physim.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MIX(hash, value) ((hash) = XXH3_64bits_withSeed(&(value), sizeof(value), hash))

static inline DVec planar(double x, double y) {
    return (DVec){.x = x, .y = y};
}

#if DIMENSIONS == 2

#define BALL PHYSIM_SHAPE_CIRCLE
#define BOX PHYSIM_SHAPE_BOX
#define CAPSULE PHYSIM_SHAPE_CAPSULE
#define ATTITUDE_OF(state) (state).angle

enum {
    SHAPE_TYPES = PHYSIM_SHAPE_MESH + 1,
    JOINT_TYPES = PHYSIM_JOINT_GEAR + 1,
};

static inline DVec with_depth(DVec point, double z) {
    (void)z;
    return point;
}

// These grow with the number, and are the same in any rounding mode.
#define some_attitude(number) (number)
#define some_spin(number) (number)
#define some_inertia(number) (number)

#else

#define BALL PHYSIM3_SHAPE_SPHERE
#define BOX PHYSIM3_SHAPE_BOX
#define CAPSULE PHYSIM3_SHAPE_CAPSULE
#define ATTITUDE_OF(state) (state).rotation

enum {
    SHAPE_TYPES = PHYSIM3_SHAPE_HEIGHTFIELD + 1,
    JOINT_TYPES = PHYSIM_JOINT_SPHERICAL + 1,
};

static inline DVec with_depth(DVec point, double z) {
    return (DVec){point.x, point.y, z};
}

static inline DRot some_attitude(double number) {
    return (DRot){number / 4, -number / 2, number, 1};
}

static inline DSpin some_spin(double number) {
    return (DSpin){number, number / 4, number / 2};
}

static inline DTensor some_inertia(double number) {
    return (DTensor){{number, number / 8, 0}, {number / 8, number, 0}, {0, 0, number / 2}};
}

#endif
