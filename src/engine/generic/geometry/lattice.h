// The particles of a soft body in its own frame, and what joins them. All refer to each other by
// their places in `points`.
#pragma once

#include "engine/common/memory.h"
#include "math/dvec.h"
#include "physim/soft.h"

enum {
    FACET_CORNERS = DIMENSIONS, // at most
    CELL_CORNERS = DIMENSIONS + 1,
};

typedef struct LatticeLink {
    uint32_t end[2];
    bool tether; // it only pulls, so that a sheet can crumple
} LatticeLink;

// A triangle or a tetrahedron of a jelly, with a positive volume.
typedef struct LatticeCell {
    uint32_t corner[CELL_CORNERS];
} LatticeCell;

// As PhysimFacet. A rope's third corner in 3D is NONE.
typedef struct Facet {
    uint32_t corner[FACET_CORNERS];
} Facet;

typedef struct Lattice {
    ARRAY(DVec) points;
    ARRAY(double) shares; // of the mass, by point
    ARRAY(LatticeLink) links;
    ARRAY(LatticeCell) cells;
    ARRAY(Facet) facets; // any aligned run of 4, 16, 64... lies close together
} Lattice;

// From the definition's type, spacing and geometry. If that is invalid or too large, `problem` says
// why. The lattice must be freed in any case.
PhysimStatus lattice_make(const PhysimAllocator *allocator, const PhysimSoftDef *def,
                          Lattice *lattice, const char **problem);

void lattice_free(const PhysimAllocator *allocator, Lattice *lattice);

static inline uint32_t facet_corner_count(Facet facet) {
    return facet.corner[FACET_CORNERS - 1] == NONE ? 2 : FACET_CORNERS;
}

// Within the facets of a balloon or a jelly.
double lattice_enclosed_volume(const Lattice *lattice);

double lattice_cell_volume(const Lattice *lattice, LatticeCell cell);
