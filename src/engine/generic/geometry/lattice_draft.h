// A lattice in the making, and what the files that make one share. Whatever returns a bool is false
// once the draft has failed.
#pragma once

#include "engine/common/sort.h"
#include "geometry/lattice.h"
#include "geometry/measure.h"

typedef struct Draft {
    const PhysimAllocator *allocator;
    Lattice *lattice;
    double spacing;
    PhysimStatus status;
    const char *problem;
} Draft;

static inline bool draft_refuse(Draft *draft, PhysimStatus status, const char *problem) {
    draft->status = status;
    draft->problem = problem;
    return false;
}

// `problem` may be NULL.
static inline bool draft_unless(Draft *draft, const char *problem) {
    return !problem || draft_refuse(draft, PHYSIM_INVALID, problem);
}

static inline bool draft_allocated(Draft *draft, bool succeeded) {
    return succeeded || draft_refuse(draft, PHYSIM_NO_MEMORY, "out of memory");
}

#define DRAFT_RESIZE(draft, array, wanted)                                                         \
    draft_allocated(draft, ARRAY_RESIZE((draft)->allocator, array, wanted))
#define DRAFT_PUSH(draft, array, ...)                                                              \
    draft_allocated(draft, ARRAY_PUSH((draft)->allocator, array, __VA_ARGS__))

static inline bool draft_admits(Draft *draft, double particles) {
    return particles <= PHYSIM_MAX_PARTICLES ||
           draft_refuse(draft, PHYSIM_TOO_LARGE,
                        "the spacing is too fine: a soft body has at most 1048576 particles");
}

static inline bool draft_add_point(Draft *draft, DVec point) {
    return draft_admits(draft, draft->lattice->points.count + 1) &&
           DRAFT_PUSH(draft, draft->lattice->points, point);
}

// A length may be over by this factor, so that rounding adds no particle.
#define LENGTH_ALLOWANCE (1 + 0x1p-30)

// How many equal parts of a length are each no longer than `most`.
static inline double parts_within(double length, double most) {
    return dmax(ceil(length / (most * LENGTH_ALLOWANCE)), 1);
}

// Vertices are taken as one if they are within this share of the spacing, or of the body's width or
// its usual edge if that is less.
#define WELDING_SHARE (1.0 / 128)

typedef ARRAY(DVec) PointArray;

// NULL, or static text that says what is wrong.
const char *draft_vertices_problem(const PhysimSoftDef *def, uint32_t least);

// The vertices of a line, less those that all but repeat the one before.
bool draft_weld_line(Draft *draft, const PhysimSoftDef *def, bool closed, PointArray *welded);

// Each of these makes the points and the facets, and the links.
bool draft_line(Draft *draft, const PointArray *vertices, bool closed);
bool draft_balloon(Draft *draft, const PhysimSoftDef *def);
bool draft_cloth(Draft *draft, const PhysimSoftDef *def);

// Each of these makes the points and the cells.
bool draft_jelly(Draft *draft, const PhysimSoftDef *def);
bool draft_block(Draft *draft, DVec corner, const DVec edges[DIMENSIONS]);

// Makes small and well-shaped cells of any that fill a solid. All their points but the last `inner`
// are its corners.
bool draft_refine(Draft *draft, uint32_t inner);

// Whether the points are just the corners of a box, which is then told as draft_block() takes it.
bool points_form_block(const DVec *points, uint32_t count, DVec *corner, DVec edges[DIMENSIONS]);

// As sort_unique_keys().
bool draft_sort(Draft *draft, KeyArray *keys);

// The edges of the cells, or if there are none then of the facets, in order and each once.
bool draft_edges(Draft *draft, KeyArray *edges);
bool draft_link_edges(Draft *draft, bool tether);

// Makes a facet of each side that only one cell has.
bool draft_skin_cells(Draft *draft);

bool draft_order_facets(Draft *draft);

// Shares out the mass by the size of the cells or facets, unless that is done, and evens it.
bool draft_share_mass(Draft *draft);

static inline void gather_points(const DVec *points, const uint32_t *places, uint32_t count,
                                 DVec *gathered) {
    for (uint32_t i = 0; i < count; i++) {
        gathered[i] = points[places[i]];
    }
}

// Positive if the facet faces away from the apex.
double facet_cone_volume(const DVec *points, Facet facet, DVec apex);

// Wound outward.
static inline Facet cell_side(LatticeCell cell, uint32_t opposite) {
    Facet side;
    for (uint32_t k = 0; k < FACET_CORNERS; k++) {
        side.corner[k] = cell.corner[simplex_sides[opposite][k]];
    }
    return side;
}
