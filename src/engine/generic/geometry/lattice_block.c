// A jelly that is a box gets a regular grid. Each square is two triangles and each cube five
// tetrahedra, mirrored from one to the next so that their diagonals agree and lean no one way.
#include "geometry/lattice_draft.h"

enum {
    BLOCK_CORNERS = 1 << DIMENSIONS,
};

// A corner's bits are its steps along the axes.
#if DIMENSIONS == 2
static const uint8_t block_cells[][CELL_CORNERS] = {{0, 1, 3}, {0, 3, 2}};
#else
static const uint8_t block_cells[][CELL_CORNERS] = {
    {0, 3, 6, 5}, {0, 1, 3, 5}, {0, 3, 2, 6}, {0, 5, 6, 4}, {3, 6, 5, 7}};
#endif

// Of a right angle in radians, and of a corner's place as a share of the least edge.
static const double block_tolerance = 1e-7;

// From a corner of a box, the nearest of the corners at right angles to some edges is along
// another.
static bool find_edge(const DVec *points, uint32_t count, DVec *edges, uint32_t known) {
    double shortest = INFINITY;
    for (uint32_t i = 1; i < count; i++) {
        const DVec edge = dvec_sub(points[i], points[0]);
        const double length = dvec_length(edge);
        bool square = length > 0 && length < shortest;
        for (uint32_t k = 0; k < known; k++) {
            square &= fabs(dvec_dot(edge, dvec_unit(edges[k]))) <= block_tolerance * length;
        }
        if (square) {
            shortest = length;
            edges[known] = edge;
        }
    }
    return shortest < INFINITY;
}

bool points_form_block(const DVec *points, uint32_t count, DVec *corner, DVec edges[DIMENSIONS]) {
    bool block = count == BLOCK_CORNERS;
    for (uint32_t axis = 0; block && axis < DIMENSIONS; axis++) {
        block = find_edge(points, count, edges, axis);
    }
    for (uint32_t bits = 0; block && bits < BLOCK_CORNERS; bits++) {
        DVec wanted = points[0];
        for (uint32_t axis = 0; axis < DIMENSIONS; axis++) {
            wanted = dvec_add_scaled(wanted, (bits >> axis) & 1, edges[axis]);
        }
        block = false;
        for (uint32_t i = 0; i < count; i++) {
            block |= dvec_distance(points[i], wanted) <= block_tolerance * dvec_length(edges[0]);
        }
    }
    *corner = points[0];
    return block;
}

typedef struct Grid {
    uint32_t parts[DIMENSIONS], stride[DIMENSIONS];
} Grid;

static uint32_t steps_along(const Grid *grid, uint32_t point, uint32_t axis) {
    return point / grid->stride[axis] % (grid->parts[axis] + 1);
}

// Fills the square or cube that has this point as its first corner, if there is one.
static bool fill_from(Draft *draft, const Grid *grid, uint32_t point) {
    Lattice *lattice = draft->lattice;
    uint32_t mirror = 0;
    for (uint32_t axis = 0; axis < DIMENSIONS; axis++) {
        const uint32_t steps = steps_along(grid, point, axis);
        if (steps == grid->parts[axis]) {
            return true;
        }
        mirror ^= steps & 1;
    }
    uint32_t corners[BLOCK_CORNERS];
    for (uint32_t bits = 0; bits < BLOCK_CORNERS; bits++) {
        corners[bits] = point;
        for (uint32_t axis = 0; axis < DIMENSIONS; axis++) {
            corners[bits] += ((bits >> axis) & 1) * grid->stride[axis];
        }
        lattice->shares.at[corners[bits]] += 1;
    }
    for (uint32_t i = 0; i < COUNT_OF(block_cells); i++) {
        LatticeCell cell;
        for (uint32_t k = 0; k < CELL_CORNERS; k++) {
            cell.corner[k] = corners[block_cells[i][k] ^ mirror];
        }
        if (lattice_cell_volume(lattice, cell) < 0) {
            const uint32_t first = cell.corner[0];
            cell.corner[0] = cell.corner[1];
            cell.corner[1] = first;
        }
        if (!DRAFT_PUSH(draft, lattice->cells, cell)) {
            return false;
        }
    }
    return true;
}

bool draft_block(Draft *draft, DVec corner, const DVec edges[DIMENSIONS]) {
    Lattice *lattice = draft->lattice;
    Grid grid;
    uint32_t count = 1;
    for (uint32_t axis = 0; axis < DIMENSIONS; axis++) {
        const double parts = parts_within(dvec_length(edges[axis]), draft->spacing);
        if (!draft_admits(draft, count * (parts + 1))) {
            return false;
        }
        grid.parts[axis] = (uint32_t)parts;
        grid.stride[axis] = count;
        count *= grid.parts[axis] + 1;
    }
    lattice->cells.count = 0;
    bool made =
        DRAFT_RESIZE(draft, lattice->points, count) && DRAFT_RESIZE(draft, lattice->shares, count);
    for (uint32_t i = 0; made && i < count; i++) {
        DVec point = corner;
        for (uint32_t axis = 0; axis < DIMENSIONS; axis++) {
            const double share = (double)steps_along(&grid, i, axis) / grid.parts[axis];
            point = dvec_add_scaled(point, share, edges[axis]);
        }
        lattice->points.at[i] = point;
        lattice->shares.at[i] = 0;
    }
    for (uint32_t i = 0; made && i < count; i++) {
        made = fill_from(draft, &grid, i);
    }
    return made;
}
