// 3D shapes and joints as triangles and lines, in their body's frame.
#pragma once

#include "tool/report/extent.h"
#include "tool/scenario/faces.h"
#include "tool/scenario/scenario.h"

typedef ARRAY(PhysimVec3) Points;

// Zeroed, it is empty. Running out of memory is remembered.
typedef struct Sketch {
    Points points;
    ARRAY(Face) faces;
    bool coarse;         // a surface had too many triangles
    IndexArray point_of; // for each vertex of the last such surface
    bool failed;
} Sketch;

static inline void sketch_add(Sketch *sketch, PhysimVec3 point) {
    sketch->failed |= !ARRAY_PUSH(&default_allocator, sketch->points, point);
}

static inline bool shape_is_round(const Physim3ShapeDef *shape) {
    return shape->type == PHYSIM3_SHAPE_SPHERE || shape->type == PHYSIM3_SHAPE_CAPSULE;
}

Extent shape_extent(const Physim3ShapeDef *shape);

// Replaces the sketch with a shape that is not round. A solid's faces run counter-clockwise from
// outside. A surface keeps about `share` of its triangles, if that is less than all.
void sketch_shape(Sketch *sketch, const Physim3ShapeDef *shape, double share);
// The share that keeps all of a scenario's surfaces within a number of triangles.
double sketch_share(const Scenario *scenario, uint32_t most_triangles);

// These replace it with lines, each a pair of points. pen.h says what they show.
void sketch_one_way(Sketch *sketch, const Physim3ShapeDef *shape);
void sketch_joint(Sketch *sketch, const Scenario *scenario, const ScenarioJoint *joint, bool on_b,
                  Extent b);

void sketch_free(Sketch *sketch);
