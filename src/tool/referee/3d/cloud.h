// Points, arranged so that the farthest in a direction is found quickly however many there are.
#pragma once

#include "tool/referee/generic/bounds.h"

// Zeroed, it is empty.
typedef struct Cloud {
    ARRAY(DVec) points;
    ARRAY(Bounds) blocks; // around runs of the points; none if there are few
} Cloud;

// Of a shape that is a hull. False for want of memory; it must be freed either way.
bool cloud_create(const ShapeDef *def, Cloud *cloud);
void cloud_free(Cloud *cloud);

// `set` is the cloud.
DVec cloud_farthest(const void *set, DVec direction);
