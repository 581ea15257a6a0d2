// A body's block of the inverse mass matrix, or of the mass matrix itself.
#pragma once

#include "math/dtensor.h"
#include "math/twist.h"

typedef struct Weight {
    double linear;
    DTensor angular;
} Weight;

static inline Twist weight_times(const Weight *weight, Twist a) {
    return twist_of(dvec_scale(weight->linear, twist_linear(a)),
                    dtensor_times(weight->angular, twist_angular(a)));
}

static inline Twist weight_transposed_times(const Weight *weight, Twist a) {
    return weight_times(&(Weight){weight->linear, dtensor_transpose(weight->angular)}, a);
}

// The L that has L·Lᵀ = weight.
static inline Weight weight_root(const Weight *weight) {
    return (Weight){sqrt(weight->linear), dtensor_root(weight->angular)};
}

// With no turn.
static inline Twist twist_along(DVec linear) {
    return twist_of(linear, (DSpin){0});
}
