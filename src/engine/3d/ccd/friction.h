// The directions in which a contact's friction and rolling resistance act.
#pragma once

#include "math/vec.h"

enum {
    TANGENTS = 2,
    ROWS_OF_CONTACT = 12, // and two more with rolling resistance
};

typedef struct FrictionBasis {
    DVec tangent[TANGENTS];
    double belt_rate[TANGENTS]; // at which friction has nothing to do
    DSpin rolling[TANGENTS];
} FrictionBasis;

static inline FrictionBasis friction_basis(DVec normal, Vec surface_speed) {
    const DVec first = vec3_across(normal);
    const DVec second = dvec_cross(normal, first);
    const DVec belt = dvec_neg(dvec_from(surface_speed));
    return (FrictionBasis){
        {first, second}, {dvec_dot(belt, first), dvec_dot(belt, second)}, {first, second}};
}
