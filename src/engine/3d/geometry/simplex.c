// Directions come from cross products, not from sums by weight, so they stay true while the cores
// all but touch.
#include "geometry/simplex.h"

// The point nearest the origin among the differences of some corners.
typedef struct Nearest {
    double square;
    DVec between;
    double weights[4];
} Nearest;

static void try_segment(const DVec *w, uint32_t i, uint32_t k, Nearest *best) {
    const DVec side = dvec_sub(w[k], w[i]);
    const double length = dvec_dot(side, side);
    const double along = -dvec_dot(w[i], side);
    const double share = along <= 0 ? 0 : along >= length ? 1 : along / length;
    const DVec between = share == 0 ? w[i]
                         : share == 1
                             ? w[k]
                             : dvec_scale(1 / length, dvec_cross(dvec_cross(side, w[i]), side));
    const double square = dvec_dot(between, between);
    if (square < best->square) {
        *best = (Nearest){.square = square, .between = between};
        best->weights[i] = 1 - share;
        best->weights[k] = share;
    }
}

// The answer has the newest corner, k, in it.
static void try_triangle(const DVec *w, uint32_t i, uint32_t j, uint32_t k, Nearest *best) {
    const DVec first = dvec_sub(w[i], w[k]);
    const DVec second = dvec_sub(w[j], w[k]);
    // Two long sides of a sliver would lose its normal in rounding.
    const DVec third = dvec_sub(w[j], w[i]);
    const DVec normal =
        dvec_cross(first, dvec_taxicab(third) < dvec_taxicab(second) ? third : second);
    const double area = dvec_dot(normal, normal);
    const DVec turned = dvec_cross(w[k], normal);
    const double of_i = dvec_dot(second, turned);
    const double of_j = -dvec_dot(first, turned);
    if (!(of_i > 0 && of_j > 0 && of_i + of_j < area)) {
        try_segment(w, i, k, best);
        try_segment(w, j, k, best);
        return;
    }
    const double scale = 1 / area;
    const DVec between = dvec_scale(dvec_dot(normal, w[k]) * scale, normal);
    const double square = dvec_dot(between, between);
    if (square < best->square) {
        *best = (Nearest){.square = square, .between = between};
        best->weights[i] = of_i * scale;
        best->weights[j] = of_j * scale;
        best->weights[k] = (area - (of_i + of_j)) * scale;
    }
}

// The newest corner lies towards the origin from the other three.
static void try_tetrahedron(const DVec *w, Nearest *best) {
    const DVec sides[3] = {dvec_sub(w[0], w[3]), dvec_sub(w[1], w[3]), dvec_sub(w[2], w[3])};
    const double volume = dvec_dot(sides[0], dvec_cross(sides[1], sides[2]));
    double parts[3];
    bool inside = true;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t j = (i + 1) % 3;
        const uint32_t k = (i + 2) % 3;
        parts[i] = -dvec_dot(w[3], dvec_cross(sides[j], sides[k]));
        if (!(volume * parts[i] > 0)) {
            try_triangle(w, j, k, 3, best);
            inside = false;
        }
    }
    if (inside) {
        *best = (Nearest){.weights = {parts[0] / volume, parts[1] / volume, parts[2] / volume,
                                      1 - (parts[0] + parts[1] + parts[2]) / volume}};
    }
}

bool simplex_add(Simplex *simplex, const SimplexCorner *corner) {
    const uint32_t count = simplex->count;
    DVec w[4];
    w[count] = dvec_sub(corner->to, corner->from);
    if (count == 0) {
        *simplex = (Simplex){1, {*corner}, {1}, w[0]};
        return !dvec_is_zero(w[0]);
    }
    for (uint32_t i = 0; i < count; i++) {
        w[i] = dvec_sub(simplex->corners[i].to, simplex->corners[i].from);
    }
    const double before = dvec_dot(simplex->between, simplex->between);
    const DVec step = dvec_sub(w[0], w[count]);
    const double gain = dvec_dot(simplex->between, step);
    if (!(gain > 0 && gain * gain > 0x1p-80 * before * dvec_dot(step, step))) {
        return false;
    }
    // Along a huge edge, a step that must be taken can gain less than a double can show.
    const double at_most = (1 + 0x1p-20) * before;
    Nearest best = {.square = at_most};
    if (count == 1) {
        try_segment(w, 0, 1, &best);
    } else if (count == 2) {
        try_triangle(w, 0, 1, 2, &best);
    } else {
        try_tetrahedron(w, &best);
    }
    if (!(best.square < at_most)) {
        return false;
    }
    simplex->count = 0;
    for (uint32_t i = 0; i <= count; i++) {
        if (best.weights[i] > 0) {
            simplex->corners[simplex->count] = i < count ? simplex->corners[i] : *corner;
            simplex->weights[simplex->count++] = best.weights[i];
        }
    }
    simplex->between = best.between;
    return best.square > 0;
}

DVec simplex_point(const Simplex *simplex) {
    DVec point = {0};
    for (uint32_t i = 0; i < simplex->count; i++) {
        point = dvec_add_scaled(point, simplex->weights[i], simplex->corners[i].to);
    }
    return point;
}
