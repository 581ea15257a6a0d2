// Whether the neighbours of a host hide a place on it.
//
// An edge or a corner is hidden by a neighbour that touches it and reaches farther along the normal
// than the host does. That orders the pieces round a ridge, so one of them always keeps it.
//
// A face is hidden if it lies wholly under a neighbour's face that the visitor is on: the side of a
// tile, whether that is solid or a mesh.
#pragma once

#include "collision/seam.h"

// In the world as the site has it.
typedef struct SeamPlace {
    DVec spots[2]; // on the host's surface. The place is hidden only if all of them are
    uint32_t spot_count;
    Vec normal;    // out of the host
    bool on_edge;  // or on a corner
    uint32_t face; // that may be buried, or NONE
    float separation;
} SeamPlace;

// The deepest that the visitor is taken to have sunk into what bears it, in metres.
float usual_sinking(const SeamSite *site);

bool place_is_hidden(const SeamSite *site, const SeamPlace *place);
