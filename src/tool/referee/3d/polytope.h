// A convex polytope of triangles that grows a corner at a time, towards a convex set of which only
// the farthest point in each direction is known. Grown at every face it is a hull (Barber, Dobkin
// and Huhdanpaa 1996); grown at the face nearest the origin it finds a depth (van den Bergen 2001).
#pragma once

#include "engine/3d/math/dvec.h"

typedef struct Facet {
    DVec normal; // outward
    double offset;
    uint32_t corners[3];    // counter-clockwise
    uint32_t neighbours[3]; // across the edge that starts at each corner
    bool seen;              // from the point that is being added
    bool settled;           // the owner's to set; a new facet is not
} Facet;

// An edge between the facets that a new point sees and the rest.
typedef struct Rim {
    uint32_t to, outer;
    uint32_t facet; // that takes its place
} Rim;

// The owner lends the arrays: `room` points and rims, and twice as many facets and slots.
typedef struct Polytope {
    DVec *points;
    Facet *facets;
    Rim *rims; // by the corner at which each starts
    uint32_t *slots;
    uint32_t point_count, facet_count, room;
    double tolerance; // m
} Polytope;

typedef DVec FarthestPoint(const void *set, DVec direction);

// Makes a tetrahedron of the 1 to 4 points that it has, and others of the set. If the set is flat
// it is false, and gives a direction in which the set has no width.
bool polytope_begin(Polytope *polytope, FarthestPoint *farthest, const void *set, DVec *flat);

// Adds a point that lies above a facet. False, with nothing changed, if there is no room or if
// rounding has left the outline of what the point sees in doubt.
bool polytope_add(Polytope *polytope, uint32_t facet, DVec point);
