// Building a model. Each dimension's pieces.c turns its shapes into pieces, for model.c.
#pragma once

#include "tool/referee/generic/model.h"

typedef struct Builder {
    Model *model;
    const Scenario *scenario;
    uint32_t shape, first_of_shape;
    Mass mass; // of the body's shapes so far
} Builder;

// The functions that return a bool are false for want of memory.

// Room for the corners of the next piece, or NULL.
Corner *builder_corners(Builder *builder, uint32_t count);
// Makes a piece of those corners, given its count, radius, centroid and what only its dimension
// has. That of a sensor is dropped.
bool builder_add_piece(Builder *builder, ModelPiece piece);

// Gives a piece what it has from its shape.
void piece_join_shape(ModelPiece *piece, const Scenario *scenario, uint32_t shape,
                      uint32_t first_of_shape);
// Moves a piece's coordinates to the centre of mass, and takes its measurements.
void piece_finish(ModelPiece *piece, Corner *corners, DVec center);

// Adds the pieces and the mass of the builder's shape.
bool pieces_add_shape(Builder *builder);
// Of a piece whose corners have just been moved to count from `center`: does the same for the rest
// of it, and gives the distance from its centroid to its core's outline.
double piece_finish_core(ModelPiece *piece, Bounds bounds, DVec center);
void pieces_free(Model *model);
