// The convex hull of points.
#pragma once

#include "engine/common/memory.h"
#include "geometry/hull_write.h"

// The width of the points across their flattest, roughly, as a share of their greatest.
double points_fullness(const DVec *points, uint32_t count);

// Any less is flat.
#define LEAST_FULLNESS 1e-8

typedef struct WrapTriangle {
    uint32_t vertices[3];  // counter-clockwise
    uint32_t neighbors[3]; // across the side that starts at each vertex
    DVec normal;
    double area;
} WrapTriangle;

typedef ARRAY(WrapTriangle) WrapTriangles;

// The skin of points that are not flat. Of a hull with more than HULL_MAX_VERTICES, the vertices
// that stand out least are left out. False when memory runs out.
bool wrap_points(const PhysimAllocator *allocator, const DVec *points, uint32_t count,
                 WrapTriangles *triangles);

// Holds the arrays of a HullOutline.
typedef struct OutlineStore {
    ARRAY(DVec) vertices;
    IndexArray starts, loops;
} OutlineStore;

void outline_store_free(const PhysimAllocator *allocator, OutlineStore *store);

// Merges triangles that are within `tolerance` of one plane into faces, and drops the vertices that
// are then no corner. A negative tolerance merges none. False when memory runs out.
bool wrap_faces(const PhysimAllocator *allocator, const DVec *points, uint32_t count,
                const WrapTriangles *triangles, double tolerance, OutlineStore *store);
