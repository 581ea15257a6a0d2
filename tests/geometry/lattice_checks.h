// What must hold of a lattice in either dimension, checked by brute force.
#pragma once

#include "engine/common/random.h"
#include "geometry/lattice_draft.h"
#include "support/check.h"

#include <string.h>

static inline PhysimSoftDef def_of(PhysimSoftType type, const DVec *vertices, uint32_t count,
                                   double spacing) {
    PhysimSoftDef def = physim_soft_def(type);
    def.vertices = vertices;
    def.vertex_count = count;
    def.spacing = spacing;
    return def;
}

static inline double link_length(const Lattice *lattice, uint32_t link) {
    const uint32_t *end = lattice->links.at[link].end;
    return dvec_distance(lattice->points.at[end[0]], lattice->points.at[end[1]]);
}

// No link may be longer than `longest` spacings. Free it with discard().
static inline Lattice sound_lattice(PhysimSoftDef def, double longest, bool tethers) {
    Lattice lattice;
    const char *problem = NULL;
    if (lattice_make(&default_allocator, &def, &lattice, &problem) != PHYSIM_OK) {
        fail_msg("%s", problem);
    }
    assert_int_equal(lattice.shares.count, lattice.points.count);
    double total = 0;
    for (uint32_t i = 0; i < lattice.shares.count; i++) {
        assert_true(lattice.shares.at[i] * lattice.shares.count > 0.15);
        total += lattice.shares.at[i];
    }
    assert_near(total, 1, 1e-9);
    for (uint32_t i = 0; i < lattice.links.count; i++) {
        assert_between(link_length(&lattice, i), 1e-6, longest * def.spacing * (1 + 1e-8));
        assert_int_equal(lattice.links.at[i].tether, tethers);
    }
    return lattice;
}

static inline void discard(Lattice lattice) {
    lattice_free(&default_allocator, &lattice);
}

static inline void assert_unmade(PhysimSoftDef def, PhysimStatus status, const char *words) {
    Lattice lattice;
    const char *problem = NULL;
    assert_int_equal(lattice_make(&default_allocator, &def, &lattice, &problem), status);
    if (!strstr(problem, words)) {
        fail_msg("\"%s\" lacks \"%s\"", problem, words);
    }
    assert_true(lattice.points.capacity < 100);
    discard(lattice);
}

// Each end of an edge, or each edge of a triangle, is left by one facet and entered by one.
static inline void assert_closed(const Lattice *lattice) {
    const size_t count = lattice->points.count;
    uint8_t *left = test_calloc(count * count, 1);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < lattice->facets.count; i++) {
            const uint32_t *corner = lattice->facets.at[i].corner;
            for (uint32_t k = 0; k < (DIMENSIONS == 2 ? 1 : 3); k++) {
                const size_t a = corner[k];
                const size_t b = corner[(k + 1) % FACET_CORNERS];
                const size_t at = DIMENSIONS == 2 ? (pass ? b : a)
                                  : pass          ? b * count + a
                                                  : a * count + b;
                assert_int_equal(left[at]++, pass);
            }
        }
    }
    test_free(left);
}

static inline bool cell_holds(const Lattice *lattice, LatticeCell cell, DVec point) {
    bool inside = true;
    for (uint32_t k = 0; inside && k < CELL_CORNERS; k++) {
        inside = facet_cone_volume(lattice->points.at, cell_side(cell, k), point) > 0;
    }
    return inside;
}

static inline void assert_cells_do_not_overlap(const Lattice *lattice) {
    Random random = {lattice->cells.count};
    for (int sample = 0; sample < 20; sample++) {
        const LatticeCell home = lattice->cells.at[random_below(&random, lattice->cells.count)];
        DVec point = lattice->points.at[home.corner[0]];
        for (uint32_t k = 1; k < CELL_CORNERS; k++) {
            point = dvec_lerp(point, lattice->points.at[home.corner[k]],
                              random_between(&random, 0.05, 0.95));
        }
        int covers = 0;
        for (uint32_t i = 0; i < lattice->cells.count; i++) {
            covers += cell_holds(lattice, lattice->cells.at[i], point);
        }
        assert_int_equal(covers, 1);
    }
}

// Quality is 1 for a regular cell. Returns how many particles there are.
static inline uint32_t check_jelly(const DVec *vertices, uint32_t count, double spacing,
                                   double volume, double least_quality) {
    const Lattice lattice =
        sound_lattice(def_of(PHYSIM_SOFT_JELLY, vertices, count, spacing), sqrt(DIMENSIONS), false);
    const size_t points = lattice.points.count;
    uint8_t *linked = test_calloc(points * points, 1);
    for (uint32_t i = 0; i < lattice.links.count; i++) {
        const uint32_t *end = lattice.links.at[i].end;
        assert_int_equal(linked[end[0] * points + end[1]]++ + linked[end[1] * points + end[0]]++,
                         0);
    }
    double filled = 0;
    for (uint32_t i = 0; i < lattice.cells.count; i++) {
        const uint32_t *corner = lattice.cells.at[i].corner;
        double squares = 0;
        for (uint32_t a = 0; a < CELL_CORNERS; a++) {
            for (uint32_t b = 0; b < a; b++) {
                const DVec edge =
                    dvec_sub(lattice.points.at[corner[a]], lattice.points.at[corner[b]]);
                squares += dvec_dot(edge, edge);
                assert_true(linked[corner[a] * points + corner[b]]);
            }
        }
        const double own = lattice_cell_volume(&lattice, lattice.cells.at[i]);
        assert_between(own / regular_volume(2 * squares / (CELL_CORNERS * DIMENSIONS)),
                       least_quality, 1.000001);
        filled += own;
    }
    test_free(linked);
    assert_near(filled, volume, 1e-9 * volume);
    assert_near(lattice_enclosed_volume(&lattice), volume, 1e-9 * volume);
    assert_closed(&lattice);
    assert_cells_do_not_overlap(&lattice);
    // Euler's formula for a ball, which a side that was shared badly would break.
    const uint32_t sides = (CELL_CORNERS * lattice.cells.count + lattice.facets.count) / 2;
    assert_int_equal(points + (DIMENSIONS - 2) * (sides - 2 * (size_t)lattice.cells.count) +
                         lattice.cells.count,
                     lattice.links.count + 1);
    discard(lattice);
    return (uint32_t)points;
}

// The mean width of the aligned runs of facets of a length.
static inline double run_width(const Lattice *lattice, uint32_t run) {
    const uint32_t runs = lattice->facets.count / run;
    double sum = 0;
    for (uint32_t i = 0; i < runs; i++) {
        const Facet *facets = &lattice->facets.at[(size_t)i * run];
        double width = 0;
        for (uint32_t k = 0; k < run * run; k++) {
            width = dmax(width, dvec_distance(lattice->points.at[facets[k / run].corner[0]],
                                              lattice->points.at[facets[k % run].corner[1]]));
        }
        sum += width;
    }
    return sum / runs;
}
