#include "support/oracle.h"

DVec oracle_random_point(Random *random, double reach) {
    const double x = random_between(random, -reach, reach);
    return (DVec){x, random_between(random, -reach, reach)};
}

ShapePiece oracle_random_piece(Random *random, double size) {
    ShapePiece piece = {.count = 1 + random_below(random, HULL_MAX_VERTICES)};
    if (piece.count == 1 || random_below(random, 3) == 0) {
        piece.radius = size * random_between(random, 0.05, 0.5);
    }
    const double height = size * random_between(random, 0.1, 1);
    for (uint32_t i = 0; i < piece.count && piece.count > 1; i++) { // on an ellipse
        const double angle = 2 * TRIG_PI * (i + random_between(random, 0, 0.45)) / piece.count;
        piece.vertices[i] = (DVec){size * cos(angle), height * sin(angle)};
    }
    return piece;
}

ShapePiece oracle_placed(ShapePiece piece, DVec position, double angle) {
    const CosSin rotation = {cos(angle), sin(angle)};
    for (uint32_t i = 0; i < piece.count; i++) {
        piece.vertices[i] = dvec_add(position, dvec_rotate(rotation, piece.vertices[i]));
    }
    return piece;
}

double oracle_gap_along(const ShapePiece *a, const ShapePiece *b, DVec direction) {
    double gap = INFINITY;
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t k = 0; k < b->count; k++) {
            gap = dmin(gap, dvec_dot(direction, dvec_sub(b->vertices[k], a->vertices[i])));
        }
    }
    return gap - (a->radius + b->radius);
}

// From the vertices of `b` to the edges of `a`; and the best gap along the normals of `a`.
static void measure_against(const ShapePiece *a, const ShapePiece *b, double *nearest,
                            double *best_gap) {
    for (uint32_t i = 0; i < a->count; i++) {
        const DVec edge = dvec_sub(a->vertices[(i + 1) % a->count], a->vertices[i]);
        for (uint32_t k = 0; k < b->count; k++) {
            const DVec offset = dvec_sub(b->vertices[k], a->vertices[i]);
            const double along =
                a->count > 1 ? dclamp(dvec_dot(offset, edge) / dvec_dot(edge, edge), 0, 1) : 0;
            *nearest = dmin(*nearest, dvec_distance(offset, dvec_scale(along, edge)));
        }
        if (a->count > 1) {
            *best_gap = dmax(*best_gap, oracle_gap_along(a, b, dvec_unit(dvec_right(edge))));
        }
    }
}

double oracle_distance(const ShapePiece *a, const ShapePiece *b) {
    const double radii = a->radius + b->radius;
    double nearest = INFINITY;
    double best_gap = -INFINITY;
    measure_against(a, b, &nearest, &best_gap);
    measure_against(b, a, &nearest, &best_gap);
    const bool cores_overlap = a->count + b->count > 3 && best_gap + radii < 0;
    return cores_overlap ? best_gap : nearest - radii;
}

double oracle_point_distance(const ShapePiece *piece, DVec point) {
    return oracle_distance(piece, &(ShapePiece){{point}, 1, 0});
}
