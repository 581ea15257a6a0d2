// Any shape as rounded convex cores: the form that the referee, and most engines, work in.
#pragma once

#include "engine/2d/math/dvec.h"
#include "physim/shape.h"

typedef struct Core {
    const DVec *points; // a circle's centre, a segment's ends, or a polygon counter-clockwise
    uint32_t count;
    double radius;
    bool in_chain;      // a segment of a chain or heightfield, given in order
    DVec before, after; // then its neighbours' far ends, or its own line carried on
} Core;

typedef bool CoreVisitor(void *context, const Core *core);

// False for want of memory, or as soon as the visitor is.
bool cores_visit(const PhysimShapeDef *def, uint32_t max_vertices, CoreVisitor *visit,
                 void *context);
