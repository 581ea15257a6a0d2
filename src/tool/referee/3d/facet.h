// The geometry of a soft body's triangles and edges. 2d/facet.h has the same names.
#pragma once

#include "tool/referee/generic/model.h"

// Of the facet that two vectors span, and as long as its size makes it.
static inline DVec facet_normal(DVec u, DVec v) {
    return dvec_cross(u, v);
}

// The multiples of the two that make up an offset in their plane. False if they span none.
static inline bool facet_shares(DVec u, DVec v, DVec offset, double *shares) {
    const DVec normal = dvec_cross(u, v);
    const double square = dvec_dot(normal, normal);
    if (!(square > 1e-12 * dvec_dot(u, u) * dvec_dot(v, v))) {
        return false;
    }
    shares[0] = dvec_dot(dvec_cross(offset, v), normal) / square;
    shares[1] = dvec_dot(dvec_cross(u, offset), normal) / square;
    return true;
}

// Makes a piece fit to be measured, given its count and its corners, of which the first is 0.
static inline void facet_finish(Draft *draft) {
    ModelPiece *piece = &draft->piece;
    piece->surface = piece->count == 3;
    for (uint32_t i = 1; i < piece->count; i++) {
        const DVec point = draft->corners[i].point;
        piece->centroid = dvec_add_scaled(piece->centroid, 1.0 / piece->count, point);
        piece->extent += dvec_taxicab(point);
    }
}

// The six tips of a piece's heart: far out along three axes, and at least `depth` within it.
void piece_tips(const ModelPiece *piece, double depth, DVec *tips);
