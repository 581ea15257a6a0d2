// Which four corners of a patch to keep.
#pragma once

#include "geometry/patch_outline.h"

#include <string.h>

enum {
    MOST_CANDIDATES = 4 * MOST_QUADS, // in quads, so that a byte can number their lanes
};

// Lanes that hold no point are infinitely high.
typedef struct Candidates {
    QuadVec points;
    Quad heights;
    QuadCode ids;
} Candidates;

static inline Vec candidate_point(const Candidates *found, uint32_t index) {
    return quads_lane(&found[index / 4].points, index % 4);
}

static inline float candidate_height(const Candidates *found, uint32_t index) {
    return found[index / 4].heights[index % 4];
}

// The first whose score is at least share·best − slack, so that faces which lie flat keep their
// choice from step to step.
static inline uint32_t first_near_best(const Quad *scores, uint32_t quads, float share,
                                       float slack) {
    Quad best = scores[0];
    for (uint32_t quad = 1; quad < quads; quad++) {
        best = quad_max(best, scores[quad]);
    }
    const float enough = share * quad_greatest(best) - slack;
    uint32_t first = 0;
    for (uint32_t quad = quads; quad-- > 0;) {
        const uint32_t lanes = quad_bits(scores[quad] >= enough);
        first = lanes ? 4 * quad + lowest_bit(lanes | 8U) : first;
    }
    return first;
}

// Twice the area that points make with a and b, if they are to its right as seen from above.
static inline Quad areas_right(Vec a, Vec b, Vec up, QuadVec points) {
    return quads_along(quads_sub(points, quads_of(a)), vec_cross(vec_sub(b, a), up));
}

// What points would add to those chosen before them.
static inline Quad spans_of(const Vec *chosen, uint32_t count, Vec up, QuadVec points) {
    if (count == 1) {
        const QuadVec offset = quads_sub(points, quads_of(chosen[0]));
        return quads_dot(offset, offset);
    }
    if (count == 2) {
        return quad_abs(areas_right(chosen[0], chosen[1], up, points));
    }
    const Vec above = vec_cross(vec_sub(chosen[1], chosen[0]), vec_sub(chosen[2], chosen[0]));
    up = vec_dot(above, up) < 0 ? vec_neg(up) : up;
    return quad_max(quad_max(areas_right(chosen[0], chosen[1], up, points), quad_of(0)),
                    quad_max(areas_right(chosen[1], chosen[2], up, points),
                             areas_right(chosen[2], chosen[0], up, points)));
}

// The lowest, and then each time the one that adds most. A point counts for less the higher it is.
static inline void choose_four(const Facing *facing, const PatchQuery *query,
                               const Candidates *found, uint32_t quads, uint8_t *indices) {
    const float tie = facing_tie(facing);
    const float size = facing->side[side_opposite(facing->larger)]->core_extent;
    Quad scores[MOST_CANDIDATES];
    Quad weights[MOST_CANDIDATES];
    scores[0] = -found[0].heights;
    for (uint32_t quad = 1; quad < quads; quad++) {
        scores[quad] = -found[quad].heights;
    }
    indices[0] = (uint8_t)first_near_best(scores, quads, 1, tie);
    const float level = candidate_height(found, indices[0]) + 4 * tie;
    for (uint32_t quad = 0; quad < quads; quad++) {
        const Quad heights = found[quad].heights;
        weights[quad] =
            quad_select(heights <= query->most_height,
                        1 / (0.05F * size + quad_max(heights - level, quad_of(0))), quad_of(0));
    }
    Vec chosen[MANIFOLD_MAX_POINTS];
#pragma GCC unroll 3
    for (uint32_t count = 1; count < MANIFOLD_MAX_POINTS; count++) {
        chosen[count - 1] = candidate_point(found, indices[count - 1]);
        weights[indices[count - 1] / 4][indices[count - 1] % 4] = 0;
        for (uint32_t quad = 0; quad < quads; quad++) {
            const Quad spans = spans_of(chosen, count, query->plane.normal, found[quad].points);
            scores[quad] = quad_select(weights[quad] > 0, weights[quad] * spans, quad_of(-1));
        }
        indices[count] = (uint8_t)first_near_best(scores, quads, 0.995F, 0);
    }
}

// Lists the candidates that are low enough, without a branch. It may write four bytes past them.
UNROLLED uint32_t list_candidates(const Candidates *found, uint32_t quads, float most_height,
                                  uint8_t *indices) {
    // The lanes that each mask has, a byte each.
    static const uint32_t lanes[16] = {0,      0,        1,        0x0100,    2,      0x0200,
                                       0x0201, 0x020100, 3,        0x0300,    0x0301, 0x030100,
                                       0x0302, 0x030200, 0x030201, 0x03020100};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    uint32_t count = 0;
    for (uint32_t quad = 0; quad < quads; quad++) {
        const uint32_t mask = quad_bits(found[quad].heights <= most_height);
        const uint32_t four = lanes[mask] + 0x04040404 * quad;
        memcpy(indices + count, &four, sizeof four);
        count += counts[mask];
    }
    memset(indices + count, 0, 4);
    return count;
}

UNROLLED void keep_four(Patch *patch, const Facing *facing, const PatchQuery *query,
                        const Candidates *found, uint32_t quads) {
    uint8_t at[4 * MOST_CANDIDATES + 4];
    patch->count = list_candidates(found, quads, minf(query->most_height, 1e30F), at);
    if (patch->count > MANIFOLD_MAX_POINTS) {
        choose_four(facing, query, found, quads, at);
        patch->count = MANIFOLD_MAX_POINTS;
    }
    const Quad heights = {candidate_height(found, at[0]), candidate_height(found, at[1]),
                          candidate_height(found, at[2]), candidate_height(found, at[3])};
    const QuadMask real = (QuadMask){0, 1, 2, 3} < (int32_t)patch->count;
    const uint32_t lowest =
        quad_best_index(quad_best_of(quad_select(real, -heights, quad_of(-INFINITY))));
    const uint32_t order[4] = {at[lowest], at[lowest != 1], at[lowest != 2 ? 2 : 0],
                               at[lowest != 3 ? 3 : 0]};
    patch->points = quads_from(candidate_point(found, order[0]), candidate_point(found, order[1]),
                               candidate_point(found, order[2]), candidate_point(found, order[3]));
    patch->heights = (Quad){candidate_height(found, order[0]), candidate_height(found, order[1]),
                            candidate_height(found, order[2]), candidate_height(found, order[3])};
    for (int i = 0; i < MANIFOLD_MAX_POINTS; i++) {
        patch->ids[i] = found[order[i] / 4].ids[order[i] % 4];
    }
    // A side that stands on end touches at one point.
    const Vec span = vec_sub(quads_lane(&patch->points, 1), quads_lane(&patch->points, 0));
    const float width = vec_taxicab(vec_cross(span, query->plane.normal));
    patch->count -= (patch->count == 2) & (width < facing_slack(facing));
}
