// Types that every part of the 3D API shares.
#pragma once

#include "physim/types.h"

typedef struct Physim3World Physim3World;

typedef struct PhysimVec3 {
    double x, y, z;
} PhysimVec3;

// A rotation. One that is given may have any length but zero, and q and −q are the same.
typedef struct PhysimQuat {
    double x, y, z, w;
} PhysimQuat;

typedef struct PhysimMat3 {
    PhysimVec3 x, y, z; // rows
} PhysimMat3;
