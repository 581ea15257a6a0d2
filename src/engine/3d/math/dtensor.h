// What takes one spin to another, such as an inertia, in double precision. All but a root are
// symmetric and positive semi-definite.
#pragma once

#include "math/dvec.h"

typedef PhysimMat3 DTensor;

#define dtensor_times mat3_times
#define dtensor_add mat3_add
#define dtensor_scale mat3_scale
#define dtensor_transpose mat3_transpose
#define dtensor_of_arm mat3_point_inertia

// The x that has t·x = a.
static inline DSpin dtensor_solve(DTensor t, DSpin a) {
    return mat3_times(mat3_inverse(t), a);
}

// The L that has L·Lᵀ = t: Cholesky's, with a column of zeros for each direction that t lacks.
static inline DTensor dtensor_root(DTensor t) {
    const double xx = sqrt(t.x.x);
    const double yx = xx > 0 ? t.y.x / xx : 0;
    const double zx = xx > 0 ? t.z.x / xx : 0;
    const double yy = sqrt(dmax(t.y.y - yx * yx, 0));
    const double zy = yy > 0 ? (t.z.y - zx * yx) / yy : 0;
    return (DTensor){{xx, 0, 0}, {yx, yy, 0}, {zx, zy, sqrt(dmax(t.z.z - zx * zx - zy * zy, 0))}};
}

// At least the most by which it lengthens a spin.
static inline double dtensor_size(DTensor t) {
    return t.x.x + t.y.y + t.z.z;
}
