// From a few large cells to many of a good shape, by way of sizes that fall a little at a time. At
// each, long edges are split, points that can be spared are taken away, and poor cells are mended.
// Points on a crease are put evenly and then stay.
#include "geometry/measure.h"
#include "geometry/tiling.h"

#include <string.h>

// An edge that is on no crease may be as long as the diagonal of a square, or to mend a cell in
// space as that of a cube. These are in spacings.
static const double long_edge = 1.4142135623730951;
static const double longest_edge = DIMENSIONS == 2 ? 1.4142135623730951 : 1.7320508075688772;

static const double size_ratio = 1.4;

// Where the skin is finer than the spacing, an edge should be no more than this many of its
// details.
static const double graded_edge = 2.5;

// Qualities. A cell below the first is worth flipping, and one below the second a new point.
static const double fair = DIMENSIONS == 2 ? 0.85 : 0.6;
static const double poor = DIMENSIONS == 2 ? 0.6 : 0.4;
static const double flat = 1e-9;

// A change must leave no more than this share of the strain.
static const double worthwhile = 0.98;

enum {
    GRADING_ROUNDS = 12,
    FINAL_ROUNDS = 3,
    SETTLING_MOVES = 4, // of a new point
};

typedef struct Refiner {
    Tiling tiling;
    double size;          // the spacing for now
    KeyArray hubs, order; // edges, and their lengths with their places in that list
} Refiner;

typedef struct Choice {
    Apex apex;
    Grade grade;
} Choice;

static double edge_length(const Tiling *tiling, uint64_t edge) {
    return dvec_distance(tiling_point(tiling, key_high(edge)), tiling_point(tiling, key_low(edge)));
}

static bool open_edge(Tiling *tiling, uint64_t edge) {
    return cavity_open(tiling, (uint32_t[]){key_high(edge), key_low(edge)}, 2);
}

// Lists those longer than `length` of the cells that are worse than `quality`.
static bool list_edges(Refiner *refiner, double length, double quality) {
    Tiling *tiling = &refiner->tiling;
    bool fits = true;
    refiner->hubs.count = 0;
    for (uint32_t t = 0; fits && t < tiling->tiles.count; t++) {
        const Tile *tile = &tiling->tiles.at[t];
        for (uint32_t i = 1; !tile_is_free(tile) && tile->quality < quality && i < CELL_CORNERS;
             i++) {
            for (uint32_t k = 0; fits && k < i; k++) {
                const uint64_t edge = unordered_key(tile->cell.corner[i], tile->cell.corner[k]);
                const bool outer =
                    tiling->knots.at[key_high(edge)].outer && tiling->knots.at[key_low(edge)].outer;
                fits = edge_length(tiling, edge) <= (outer ? length : long_edge * length) ||
                       DRAFT_PUSH(tiling->draft, refiner->hubs, edge);
            }
        }
    }
    return fits && draft_sort(tiling->draft, &refiner->hubs);
}

static double graded_length(const Tiling *tiling, uint32_t point) {
    return graded_edge * tiling->knots.at[point].detail;
}

static bool split_if_long(Refiner *refiner, uint64_t edge) {
    Tiling *tiling = &refiner->tiling;
    const double length = edge_length(tiling, edge);
    if (!open_edge(tiling, edge)) {
        return false;
    }
    const bool creased = cavity_is_creased(&tiling->cavity);
    if (!creased && length <= long_edge * refiner->size * LENGTH_ALLOWANCE) {
        return false;
    }
    const double parts = creased ? parts_within(length, tiling->draft->spacing) : 2;
    const DVec place = dvec_lerp(tiling_point(tiling, key_high(edge)),
                                 tiling_point(tiling, key_low(edge)), floor(parts / 2) / parts);
    return parts > 1 && cavity_fill(tiling, (Apex){NONE, place});
}

// The longest first. Returns whether there were any.
static bool split_long_edges(Refiner *refiner) {
    Tiling *tiling = &refiner->tiling;
    if (!list_edges(refiner, refiner->size * LENGTH_ALLOWANCE, INFINITY) ||
        !DRAFT_RESIZE(tiling->draft, refiner->order, refiner->hubs.count)) {
        return false;
    }
    for (uint32_t i = 0; i < refiner->hubs.count; i++) {
        const float length = (float)edge_length(tiling, refiner->hubs.at[i]);
        uint32_t bits = 0;
        memcpy(&bits, &length, sizeof bits);
        refiner->order.at[i] = key_of(~bits, i);
    }
    bool any = false;
    const bool sorted = draft_sort(tiling->draft, &refiner->order);
    for (uint32_t i = 0; sorted && i < refiner->order.count; i++) {
        any |= split_if_long(refiner, refiner->hubs.at[key_low(refiner->order.at[i])]);
    }
    return any;
}

static Choice best_on_rim(const Tiling *tiling, double reach, double least) {
    Choice best = {.grade.strain = INFINITY};
    for (uint32_t i = 0; i < tiling->cavity.rim.count; i++) {
        const uint32_t point = tiling->cavity.rim.at[i];
        const Apex apex = {point, tiling_point(tiling, point)};
        const Grade grade = cavity_try(tiling, apex, reach, least);
        best = grade.strain < best.grade.strain ? (Choice){apex, grade} : best;
    }
    return best;
}

// Moves a sound apex to a better place, if there is one along the slope.
static Choice nudged(const Refiner *refiner, Choice choice) {
    const DVec move = cavity_descent(&refiner->tiling, choice.apex.place);
    for (int halvings = 0; halvings < 3; halvings++) {
        const Apex apex = {choice.apex.point,
                           dvec_add_scaled(choice.apex.place, 1.0 / (1 << halvings), move)};
        const Grade grade = cavity_try(&refiner->tiling, apex, longest_edge * refiner->size, flat);
        if (grade.strain < choice.grade.strain) {
            return (Choice){apex, grade};
        }
    }
    return choice;
}

// Takes it away if it can be spared, and otherwise moves it.
static void mend_point(Refiner *refiner, uint32_t point) {
    Tiling *tiling = &refiner->tiling;
    if (!cavity_open(tiling, &point, 1) || cavity_is_creased(&tiling->cavity)) {
        return;
    }
    const Choice now = {{point, tiling_point(tiling, point)}, cavity_grade(tiling)};
    const double reach = now.grade.worst < poor ? longest_edge : long_edge;
    const Choice without =
        best_on_rim(tiling, dmin(reach * refiner->size, graded_length(tiling, point)),
                    dclamp(now.grade.worst, flat, poor));
    cavity_fill(tiling, without.grade.strain < INFINITY ? without.apex : nudged(refiner, now).apex);
}

static Choice best_new_point(const Refiner *refiner) {
    const Tiling *tiling = &refiner->tiling;
    const Cavity *cavity = &tiling->cavity;
    DVec sum = {0};
    for (uint32_t i = 0; i < cavity->hub_count; i++) {
        sum = dvec_add(sum, tiling_point(tiling, cavity->hub[i]));
    }
    Choice choice = {.apex = {NONE, dvec_over(sum, cavity->hub_count)}};
    choice.grade = cavity_try(tiling, choice.apex, longest_edge * refiner->size, flat);
    for (int i = 0; i < SETTLING_MOVES && choice.grade.strain < INFINITY; i++) {
        choice = nudged(refiner, choice);
    }
    return choice;
}

// For a cavity about an edge or a side.
static bool mend_cavity(Refiner *refiner) {
    Tiling *tiling = &refiner->tiling;
    const Grade now = cavity_grade(tiling);
    if (cavity_is_creased(&tiling->cavity) || now.worst >= fair) {
        return false;
    }
    Choice best = best_on_rim(tiling, longest_edge * refiner->size, flat);
    if (best.grade.strain >= worthwhile * now.strain && now.worst < poor) {
        best = best_new_point(refiner);
    }
    return best.grade.strain < worthwhile * now.strain && cavity_fill(tiling, best.apex);
}

static void mend_sides(Refiner *refiner) {
    Tiling *tiling = &refiner->tiling;
    for (uint32_t i = 0, count = tiling->tiles.count; i < count; i++) {
        const Tile tile = tiling->tiles.at[i];
        bool mended = tile_is_free(&tile) || tile.quality >= poor;
        for (uint32_t k = 0; !mended && k < CELL_CORNERS; k++) {
            mended = cavity_open(tiling, cell_side(tile.cell, k).corner, FACET_CORNERS) &&
                     tiling->cavity.tiles.count == 2 && mend_cavity(refiner);
        }
    }
}

// A fine skin over a coarse inside makes needles, which no one change improves. Returns whether
// there were any.
static bool split_needles(Refiner *refiner) {
    Tiling *tiling = &refiner->tiling;
    const bool listed = list_edges(refiner, 0, poor);
    bool any = false;
    for (uint32_t i = 0; listed && i < refiner->hubs.count; i++) {
        const uint64_t edge = refiner->hubs.at[i];
        const uint32_t a = key_high(edge);
        const uint32_t b = key_low(edge);
        if (edge_length(tiling, edge) > dmin(graded_length(tiling, a), graded_length(tiling, b)) &&
            open_edge(tiling, edge) && !cavity_is_creased(&tiling->cavity)) {
            any |= cavity_fill(tiling, (Apex){NONE, dvec_lerp(tiling_point(tiling, a),
                                                              tiling_point(tiling, b), 0.5)});
        }
    }
    return any;
}

static void mend_all(Refiner *refiner) {
    Tiling *tiling = &refiner->tiling;
    const bool listed = list_edges(refiner, 0, fair);
    for (uint32_t i = 0; listed && i < refiner->hubs.count; i++) {
        if (open_edge(tiling, refiner->hubs.at[i])) {
            mend_cavity(refiner);
        }
    }
    if (DIMENSIONS == 3) {
        mend_sides(refiner);
    }
    for (uint32_t point = 0; point < tiling->knots.count; point++) {
        mend_point(refiner, point);
    }
}

static void refine_to_size(Refiner *refiner) {
    for (bool more = true; more;) {
        more = split_long_edges(refiner);
    }
    mend_all(refiner);
    mend_all(refiner);
}

// A corner's is the longest edge of the skin that leaves it.
static void measure_details(Tiling *tiling) {
    const Lattice *lattice = tiling->draft->lattice;
    for (uint32_t i = 0; i < lattice->facets.count; i++) {
        const uint32_t *corner = lattice->facets.at[i].corner;
        for (uint32_t k = 0; k < FACET_CORNERS; k++) {
            const float length =
                (float)edge_length(tiling, key_of(corner[k], corner[(k + 1) % FACET_CORNERS]));
            for (uint32_t end = 0; end < 2; end++) {
                float *detail = &tiling->knots.at[corner[(k + end) % FACET_CORNERS]].detail;
                *detail = *detail == INFINITY ? length : maxf(*detail, length);
            }
        }
    }
}

// Rather more particles than there will be, and the first size.
static double survey(const Draft *draft, double *size) {
    const Lattice *lattice = draft->lattice;
    double volume = 0;
    double skin = 0;
    double longest = 0;
    for (uint32_t i = 0; i < lattice->cells.count; i++) {
        volume += lattice_cell_volume(lattice, lattice->cells.at[i]);
    }
    for (uint32_t i = 0; i < lattice->facets.count; i++) {
        DVec corners[FACET_CORNERS];
        gather_points(lattice->points.at, lattice->facets.at[i].corner, FACET_CORNERS, corners);
        skin += dvec_length(side_area(corners));
        for (uint32_t k = 0; k < FACET_CORNERS; k++) {
            longest = dmax(longest, dvec_distance(corners[k], corners[(k + 1) % FACET_CORNERS]));
        }
    }
    const double spacing = draft->spacing;
    *size = longest;
    return (DIMENSIONS * 0.7 * volume / spacing + skin) /
               (DIMENSIONS == 2 ? spacing : spacing * spacing) +
           DIMENSIONS * longest / spacing;
}

bool draft_refine(Draft *draft, uint32_t inner) {
    double longest = 0;
    if (!draft_skin_cells(draft) || !draft_admits(draft, survey(draft, &longest))) {
        return false;
    }
    Refiner refiner = {.size = draft->spacing};
    if (tiling_begin(&refiner.tiling, draft, inner)) {
        measure_details(&refiner.tiling);
    }
    draft->lattice->facets.count = 0;
    while (refiner.size * size_ratio < longest) {
        refiner.size *= size_ratio;
    }
    while (refiner.size > draft->spacing * LENGTH_ALLOWANCE) {
        refine_to_size(&refiner);
        refiner.size /= size_ratio;
    }
    refiner.size = draft->spacing;
    refine_to_size(&refiner);
    for (int round = 0; round < GRADING_ROUNDS && split_needles(&refiner); round++) {
        refine_to_size(&refiner);
    }
    for (int round = 0; round < FINAL_ROUNDS; round++) {
        mend_all(&refiner);
    }
    ARRAY_FREE(draft->allocator, refiner.hubs);
    ARRAY_FREE(draft->allocator, refiner.order);
    return tiling_end(&refiner.tiling) && draft_admits(draft, draft->lattice->points.count);
}
