// Random convex pieces, and the distance between two by brute force in double precision.
#pragma once

#include "engine/common/random.h"
#include "geometry/shape_pieces.h"

DVec oracle_random_point(Random *random, double reach);

// A circle, capsule, segment or polygon around the origin, rounded or not, of about this size.
ShapePiece oracle_random_piece(Random *random, double size);

// Turned about the origin, and then moved.
ShapePiece oracle_placed(ShapePiece piece, DVec position, double angle);

// Negative in overlap, where it is the shortest move that parts them.
double oracle_distance(const ShapePiece *a, const ShapePiece *b);

double oracle_point_distance(const ShapePiece *piece, DVec point);

// How far `b` lies beyond `a` along a unit vector.
double oracle_gap_along(const ShapePiece *a, const ShapePiece *b, DVec direction);
