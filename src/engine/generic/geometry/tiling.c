#include "geometry/tiling.h"

#include "geometry/measure.h"

enum {
    CELL_EDGES = CELL_CORNERS * DIMENSIONS / 2,
};

// The skin is flat where it bends by fewer radians.
static const double flatness = 1e-6;

static const double detail_growth = 0.6;

// CELL_CORNERS if it has no such corner.
static uint32_t corner_of(const Tile *tile, uint32_t point) {
    uint32_t k = 0;
    while (k < CELL_CORNERS && tile->cell.corner[k] != point) {
        k++;
    }
    return k;
}

static uint32_t next_tile(const Tiling *tiling, uint32_t tile, uint32_t point) {
    return tiling->tiles.at[tile].next[corner_of(&tiling->tiles.at[tile], point)];
}

static bool is_among(uint32_t point, const uint32_t *points, uint32_t count) {
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        found |= points[i] == point;
    }
    return found;
}

static bool has_all(const Tile *tile, const uint32_t *points, uint32_t count) {
    bool all = true;
    for (uint32_t i = 0; all && i < count; i++) {
        all = is_among(points[i], tile->cell.corner, CELL_CORNERS);
    }
    return all;
}

static Wall wall_of(const Tiling *tiling, Facet facet) {
    DVec corners[FACET_CORNERS];
    gather_points(tiling->draft->lattice->points.at, facet.corner, FACET_CORNERS, corners);
    Wall wall = {facet, side_area(corners), 0};
    for (uint32_t i = 1; i < FACET_CORNERS; i++) {
        for (uint32_t k = 0; k < i; k++) {
            const DVec edge = dvec_sub(corners[i], corners[k]);
            wall.squares += dvec_dot(edge, edge);
        }
    }
    return wall;
}

// The cell that a wall makes with an apex.
typedef struct Cone {
    double volume, quality;
    double squares; // of its edges, summed
    double longest; // the square of an edge to the apex
    DVec spread;    // the sum of those edges
} Cone;

static inline Cone cone_of(const Tiling *tiling, const Wall *wall, DVec apex) {
    Cone cone = {.squares = wall->squares};
    for (uint32_t k = 0; k < FACET_CORNERS; k++) {
        const DVec edge = dvec_sub(tiling_point(tiling, wall->facet.corner[k]), apex);
        cone.squares += dvec_dot(edge, edge);
        cone.longest = dmax(cone.longest, dvec_dot(edge, edge));
        cone.spread = dvec_add(cone.spread, edge);
    }
    cone.volume = dvec_dot(wall->area, cone.spread) * (1.0 / (FACET_CORNERS * DIMENSIONS));
    cone.quality = cone.volume / regular_volume(cone.squares * (1.0 / CELL_EDGES));
    return cone;
}

static bool add_tile(Tiling *tiling, const Wall *wall, uint32_t apex) {
    uint32_t index = tiling->first_free;
    if (index != NONE) {
        tiling->first_free = tiling->tiles.at[index].next[0];
    } else if (DRAFT_PUSH(tiling->draft, tiling->tiles, (Tile){0})) {
        index = tiling->tiles.count - 1;
    } else {
        return false;
    }
    Tile *tile = &tiling->tiles.at[index];
    tile->quality = cone_of(tiling, wall, tiling_point(tiling, apex)).quality;
    for (uint32_t k = 0; k < CELL_CORNERS; k++) {
        tile->cell.corner[k] = k == 0 ? apex : wall->facet.corner[k - 1];
        Knot *knot = &tiling->knots.at[tile->cell.corner[k]];
        tile->next[k] = knot->first_tile;
        knot->first_tile = index;
    }
    return true;
}

static void remove_tile(Tiling *tiling, uint32_t index) {
    Tile *tile = &tiling->tiles.at[index];
    for (uint32_t k = 0; k < CELL_CORNERS; k++) {
        const uint32_t point = tile->cell.corner[k];
        uint32_t *link = &tiling->knots.at[point].first_tile;
        while (*link != index) {
            Tile *before = &tiling->tiles.at[*link];
            link = &before->next[corner_of(before, point)];
        }
        *link = tile->next[k];
    }
    tile->cell.corner[0] = NONE;
    tile->next[0] = tiling->first_free;
    tiling->first_free = index;
}

bool tiling_begin(Tiling *tiling, Draft *draft, uint32_t inner) {
    const Lattice *lattice = draft->lattice;
    *tiling = (Tiling){.draft = draft, .first_free = NONE};
    bool fits = DRAFT_RESIZE(draft, tiling->knots, lattice->points.count);
    for (uint32_t i = 0; i < tiling->knots.count; i++) {
        tiling->knots.at[i] = (Knot){NONE, INFINITY, i + inner < tiling->knots.count};
    }
    for (uint32_t i = 0; fits && i < lattice->cells.count; i++) {
        const Wall wall = wall_of(tiling, cell_side(lattice->cells.at[i], 0));
        fits = add_tile(tiling, &wall, lattice->cells.at[i].corner[0]);
    }
    return fits;
}

static void hand_back(Tiling *tiling) {
    Lattice *lattice = tiling->draft->lattice;
    lattice->points.count = lattice->cells.count = 0;
    for (uint32_t i = 0; i < tiling->knots.count; i++) {
        if (tiling->knots.at[i].first_tile != NONE) {
            tiling->knots.at[i].first_tile = lattice->points.count; // now its new place
            lattice->points.at[lattice->points.count++] = lattice->points.at[i];
        }
    }
    for (uint32_t i = 0; i < tiling->tiles.count; i++) {
        if (tile_is_free(&tiling->tiles.at[i])) {
            continue;
        }
        LatticeCell *cell = &lattice->cells.at[lattice->cells.count++];
        for (uint32_t k = 0; k < CELL_CORNERS; k++) {
            cell->corner[k] = tiling->knots.at[tiling->tiles.at[i].cell.corner[k]].first_tile;
        }
    }
}

bool tiling_end(Tiling *tiling) {
    Draft *draft = tiling->draft;
    const bool whole = draft->status == PHYSIM_OK &&
                       DRAFT_RESIZE(draft, draft->lattice->cells, tiling->tiles.count);
    if (whole) {
        hand_back(tiling);
    }
    ARRAY_FREE(draft->allocator, tiling->tiles);
    ARRAY_FREE(draft->allocator, tiling->knots);
    ARRAY_FREE(draft->allocator, tiling->cavity.tiles);
    ARRAY_FREE(draft->allocator, tiling->cavity.walls);
    ARRAY_FREE(draft->allocator, tiling->cavity.rim);
    return whole;
}

DVec cavity_along(const Cavity *cavity, DVec vector) {
    for (uint32_t i = 0; i < cavity->normal_count; i++) {
        vector = dvec_add_scaled(vector, -dvec_dot(vector, cavity->normals[i]), cavity->normals[i]);
    }
    return vector;
}

// For a side that has the whole hub, so that any other cell with it is in the cavity too.
static bool is_on_skin(const Tiling *tiling, Facet side) {
    for (uint32_t k = 0; k < FACET_CORNERS; k++) {
        if (!tiling->knots.at[side.corner[k]].outer) {
            return false;
        }
    }
    uint32_t sharers = 0;
    for (uint32_t i = 0; i < tiling->cavity.tiles.count; i++) {
        sharers +=
            has_all(&tiling->tiles.at[tiling->cavity.tiles.at[i]], side.corner, FACET_CORNERS);
    }
    return sharers == 1;
}

static bool survey_tile(Tiling *tiling, LatticeCell cell) {
    Cavity *cavity = &tiling->cavity;
    bool fits = true;
    for (uint32_t k = 0; fits && k < CELL_CORNERS; k++) {
        const Facet side = cell_side(cell, k);
        if (is_among(cell.corner[k], cavity->hub, cavity->hub_count)) {
            fits = DRAFT_PUSH(tiling->draft, cavity->walls, wall_of(tiling, side));
            continue;
        }
        fits = is_among(cell.corner[k], cavity->rim.at, cavity->rim.count) ||
               DRAFT_PUSH(tiling->draft, cavity->rim, cell.corner[k]);
        if (cavity->normal_count < DIMENSIONS && is_on_skin(tiling, side)) {
            const DVec bend = cavity_along(cavity, dvec_unit(wall_of(tiling, side).area));
            cavity->normals[cavity->normal_count] = dvec_unit(bend);
            cavity->normal_count += dvec_length(bend) > flatness;
        }
    }
    return fits;
}

bool cavity_open(Tiling *tiling, const uint32_t *hub, uint32_t hub_count) {
    Cavity *cavity = &tiling->cavity;
    cavity->hub_count = hub_count;
    cavity->tiles.count = cavity->walls.count = cavity->rim.count = cavity->normal_count = 0;
    for (uint32_t i = 0; i < hub_count; i++) {
        cavity->hub[i] = hub[i];
    }
    bool fits = tiling->draft->status == PHYSIM_OK;
    for (uint32_t tile = tiling->knots.at[hub[0]].first_tile; fits && tile != NONE;
         tile = next_tile(tiling, tile, hub[0])) {
        fits = !has_all(&tiling->tiles.at[tile], hub + 1, hub_count - 1) ||
               DRAFT_PUSH(tiling->draft, cavity->tiles, tile);
    }
    for (uint32_t i = 0; fits && i < cavity->tiles.count; i++) {
        fits = survey_tile(tiling, tiling->tiles.at[cavity->tiles.at[i]].cell);
    }
    return fits && cavity->tiles.count > 0;
}

static void grade_in(Grade *grade, double quality) {
    grade->worst = dmin(grade->worst, quality);
    grade->strain += strain_of(quality);
}

Grade cavity_grade(const Tiling *tiling) {
    Grade grade = {1, 0};
    for (uint32_t i = 0; i < tiling->cavity.tiles.count; i++) {
        grade_in(&grade, tiling->tiles.at[tiling->cavity.tiles.at[i]].quality);
    }
    return grade;
}

// A point of the rim, that is. Any other apex is put there by its caller.
static bool keeps_to_skin(const Tiling *tiling, Apex apex) {
    const Cavity *cavity = &tiling->cavity;
    if (cavity->normal_count == 0 || apex.point == NONE || apex.point == cavity->hub[0]) {
        return true;
    }
    const DVec offset = dvec_sub(apex.place, tiling_point(tiling, cavity->hub[0]));
    return tiling->knots.at[apex.point].outer &&
           dvec_distance(offset, cavity_along(cavity, offset)) <= flatness * dvec_length(offset);
}

Grade cavity_try(const Tiling *tiling, Apex apex, double reach, double least) {
    const Grade impossible = {0, INFINITY};
    if (!keeps_to_skin(tiling, apex)) {
        return impossible;
    }
    Grade grade = {1, 0};
    for (uint32_t i = 0; i < tiling->cavity.walls.count; i++) {
        const Wall *wall = &tiling->cavity.walls.at[i];
        if (!is_among(apex.point, wall->facet.corner, FACET_CORNERS)) {
            const Cone cone = cone_of(tiling, wall, apex.place);
            if (!(cone.quality > least) || cone.longest > reach * reach) {
                return impossible;
            }
            grade_in(&grade, cone.quality);
        }
    }
    return grade.strain > 0 ? grade : impossible;
}

// Newton's step, as if the strain curved alike in all directions.
DVec cavity_descent(const Tiling *tiling, DVec place) {
    DVec slope = {0};
    double curvature = 0;
    for (uint32_t i = 0; i < tiling->cavity.walls.count; i++) {
        const Wall *wall = &tiling->cavity.walls.at[i];
        const Cone cone = cone_of(tiling, wall, place);
        const double strain = strain_of(cone.quality);
        // The gradients of the logarithms of the two factors of quality.
        const DVec swelling = dvec_scale(-1 / (DIMENSIONS * cone.volume), wall->area);
        const DVec gain = dvec_add_scaled(swelling, DIMENSIONS / cone.squares, cone.spread);
        slope = dvec_add_scaled(slope, strain, gain);
        curvature += strain * (4 * dvec_dot(gain, gain) + dvec_dot(swelling, swelling));
    }
    return cavity_along(&tiling->cavity, dvec_over(slope, curvature));
}

static float detail_at(const Tiling *tiling, DVec place) {
    double detail = INFINITY;
    for (uint32_t i = 0; i < tiling->cavity.hub_count; i++) {
        const uint32_t point = tiling->cavity.hub[i];
        detail =
            dmin(detail, tiling->knots.at[point].detail +
                             detail_growth * dvec_distance(place, tiling_point(tiling, point)));
    }
    return (float)detail;
}

bool cavity_fill(Tiling *tiling, Apex apex) {
    Draft *draft = tiling->draft;
    const Cavity *cavity = &tiling->cavity;
    if (apex.point == NONE) {
        apex.point = tiling->knots.count;
        const Knot knot = {NONE, detail_at(tiling, apex.place), cavity->normal_count > 0};
        if (!DRAFT_PUSH(draft, draft->lattice->points, apex.place) ||
            !DRAFT_PUSH(draft, tiling->knots, knot)) {
            return false;
        }
    }
    draft->lattice->points.at[apex.point] = apex.place;
    if (apex.point == cavity->hub[0]) {
        for (uint32_t i = 0; i < cavity->tiles.count; i++) {
            tiling->tiles.at[cavity->tiles.at[i]].quality =
                cone_of(tiling, &cavity->walls.at[i], apex.place).quality;
        }
        return true;
    }
    for (uint32_t i = 0; i < cavity->tiles.count; i++) {
        remove_tile(tiling, cavity->tiles.at[i]);
    }
    bool fits = true;
    for (uint32_t i = 0; fits && i < cavity->walls.count; i++) {
        const Wall *wall = &cavity->walls.at[i];
        fits = is_among(apex.point, wall->facet.corner, FACET_CORNERS) ||
               add_tile(tiling, wall, apex.point);
    }
    return fits;
}
