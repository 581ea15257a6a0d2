// Cells that fill a solid, and the one way in which they are changed: the cells about a point, an
// edge or a side are taken out, and the walls of the cavity are joined to one apex. That splits an
// edge, takes away or moves a point, or flips cells, by the choice of apex (Gruau and Coupez). If
// every new cell has a positive volume then they fill the cavity, so no change needs exact numbers.
#pragma once

#include "geometry/lattice_draft.h"

typedef struct Tile {
    LatticeCell cell;            // the first corner of a free one is NONE
    uint32_t next[CELL_CORNERS]; // in each corner's list; the first also in that of free tiles
    double quality;              // its volume over that of a regular one with such edges
} Tile;

// What goes with each of the lattice's points.
typedef struct Knot {
    uint32_t first_tile; // NONE once it has been taken away
    float detail; // the size of the facets of the first skin nearby, which grows with distance
    bool outer;   // on the skin
} Knot;

typedef struct Wall {
    Facet facet;
    DVec area;      // outward
    double squares; // of its edges, summed
} Wall;

// The cells that have all the points of a hub.
typedef struct Cavity {
    uint32_t hub[DIMENSIONS], hub_count;
    IndexArray tiles;
    ARRAY(Wall) walls; // those that lack a point of the hub
    IndexArray rim;    // their corners that are not of the hub
    // At right angles to each other, they span the normals of the skin at the hub. An apex must
    // keep to the planes of all, or the solid would change shape.
    DVec normals[DIMENSIONS];
    uint32_t normal_count;
} Cavity;

// How good some cells are.
typedef struct Grade {
    double worst;  // quality
    double strain; // the sum of their qualities to the power −4; infinite if they cannot be
} Grade;

typedef struct Tiling {
    Draft *draft;
    ARRAY(Tile) tiles;
    ARRAY(Knot) knots;
    uint32_t first_free;
    Cavity cavity;
} Tiling;

static inline DVec tiling_point(const Tiling *tiling, uint32_t point) {
    return tiling->draft->lattice->points.at[point];
}

static inline bool tile_is_free(const Tile *tile) {
    return tile->cell.corner[0] == NONE;
}

static inline double strain_of(double quality) {
    return 1 / (quality * quality * quality * quality);
}

// Takes the draft's cells, all of whose points but the last `inner` are on the skin.
bool tiling_begin(Tiling *tiling, Draft *draft, uint32_t inner);

// Gives the draft its cells back, without the points that were taken away. It frees the tiling.
bool tiling_end(Tiling *tiling);

// False if no cell has them all, or the draft has failed.
bool cavity_open(Tiling *tiling, const uint32_t *hub, uint32_t hub_count);

// Its hub is on an edge of the solid, or in a plane on its outline; or is a corner.
static inline bool cavity_is_creased(const Cavity *cavity) {
    return cavity->normal_count >= DIMENSIONS - 1;
}

// The part of a vector along which the hub is free to move.
DVec cavity_along(const Cavity *cavity, DVec vector);

// Where the walls would be joined.
typedef struct Apex {
    uint32_t point; // of the rim; or the hub's only one, to move it; or NONE for a new one
    DVec place;
} Apex;

Grade cavity_grade(const Tiling *tiling);

// The grade that the cavity would have, if no edge to the apex is longer than `reach` and every
// cell is better than `least`.
Grade cavity_try(const Tiling *tiling, Apex apex, double reach, double least);

// The move of an apex that lessens that strain fastest, of about the right length.
DVec cavity_descent(const Tiling *tiling, DVec place);

bool cavity_fill(Tiling *tiling, Apex apex);
