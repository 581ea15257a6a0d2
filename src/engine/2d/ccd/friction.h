// The directions in which a contact's friction and rolling resistance act.
#pragma once

#include "math/vec.h"

enum {
    TANGENTS = 1,
    ROWS_OF_CONTACT = 3, // and one more with rolling resistance
};

typedef struct FrictionBasis {
    DVec tangent[TANGENTS];
    double belt_rate[TANGENTS]; // at which friction has nothing to do
    DSpin rolling[TANGENTS];
} FrictionBasis;

static inline FrictionBasis friction_basis(DVec normal, Spin surface_speed) {
    return (FrictionBasis){{dvec_left(normal)}, {0 - surface_speed}, {1}};
}
