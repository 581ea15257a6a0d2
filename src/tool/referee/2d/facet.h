// The geometry of a soft body's edges. 3d/facet.h says what each function is for.
#pragma once

#include "tool/referee/generic/model.h"

static inline DVec facet_normal(DVec u, DVec v) {
    (void)v;
    return dvec_left(u);
}

static inline bool facet_shares(DVec u, DVec v, DVec offset, double *shares) {
    (void)v;
    const double square = dvec_dot(u, u);
    shares[0] = square > 0 ? dvec_dot(offset, u) / square : 0;
    shares[1] = 0;
    return square > 0;
}

static inline void facet_finish(Draft *draft) {
    const DVec normal = dvec_unit(dvec_right(draft->corners[1].point));
    draft->corners[0].normal = normal;
    draft->corners[1].normal = dvec_neg(normal);
    draft->piece.count = dvec_is_zero(normal) ? 1 : 2;
}

// A heart has no axes in the plane.
static inline void piece_tips(const ModelPiece *piece, double depth, const DVec *tips) {
    (void)piece, (void)depth, (void)tips;
}
