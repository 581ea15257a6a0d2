// Polygon outlines as users draw them: in either winding, convex or not, perhaps with repeated and
// collinear vertices. This is the only geometry that the referee shares with the engine.
#pragma once

#include "engine/common/memory.h"
#include "math/dvec.h"

enum {
    OUTLINE_MAX_VERTICES = 10000,
    OUTLINE_PIECE_VERTICES = 8, // the limit that the engine splits with
};

// Piece i is vertices[starts[i]] up to vertices[starts[i + 1]]. Zeroed, it is empty.
typedef struct OutlinePieces {
    ARRAY(DVec) vertices;
    IndexArray starts; // one more than there are pieces
    uint32_t count;
} OutlinePieces;

// NULL for a sound outline; otherwise static text that says what is wrong, such as "the outline
// has no area". It allocates nothing.
const char *outline_check(const DVec *vertices, uint32_t count);

// Cuts a sound outline into a few fat pieces, each counter-clockwise and strictly convex, with 3 to
// `max_vertices` vertices. A convex outline within that limit stays whole. Pieces may meet at a T.
// It replaces what `pieces` held, and is false only when an allocation fails.
bool outline_split(const PhysimAllocator *allocator, const DVec *vertices, uint32_t count,
                   uint32_t max_vertices, OutlinePieces *pieces);

// Cuts a sound outline into the fattest triangles that its corners allow, and gives the vertices of
// each, counter-clockwise. False when an allocation fails.
bool outline_triangulate(const PhysimAllocator *allocator, const DVec *vertices, uint32_t count,
                         IndexArray *corners);

void outline_pieces_free(const PhysimAllocator *allocator, OutlinePieces *pieces);
