// The sides of a face, four at a time, in a facing's frame.
#pragma once

#include "geometry/patch.h"

// Most faces have four sides at most. The code is compiled a second time for them, without loops.
#define UNROLLED static inline __attribute__((always_inline))

enum {
    MOST_QUADS = 16,
    MOST_SIDES = 4 * MOST_QUADS, // of a face with more, this many vertices are taken
};

typedef uint32_t QuadCode __attribute__((vector_size(16)));

static inline QuadCode code_select(QuadMask mask, QuadCode yes, QuadCode no) {
    return ((QuadCode)mask & yes) | (~(QuadCode)mask & no);
}

// Four sides of a face. Lanes past its last have no length, and lie at its first vertex.
typedef struct Sides {
    QuadVec from, to;
    QuadCode vertex, edge; // each in its own hull's half of an id
    QuadMask used;
} Sides;

typedef struct Outline {
    HullFace loop;
    uint32_t count, quads;
    Sides *sides;
    uint32_t face_code;
} Outline;

UNROLLED void lay_out(const Facing *facing, Side side, Vec shift, bool small,
                      const Outline *outline) {
    const Convex *convex = facing->side[side];
    const HullFace loop = outline->loop;
    const uint32_t half = side == SIDE_A ? 16 : 0;
    Sides *sides = outline->sides;
    for (uint32_t quad = 0; quad < outline->quads; quad++) {
        HullCorner c[4];
        for (uint32_t lane = 0; lane < 4; lane++) {
            const uint32_t i = 4 * quad + lane < outline->count ? 4 * quad + lane : 0;
            c[lane] =
                loop.corners[!small && loop.count > MOST_SIDES ? i * loop.count / MOST_SIDES : i];
        }
        QuadVec points =
            quads_from(convex_vertex(convex, c[0].vertex), convex_vertex(convex, c[1].vertex),
                       convex_vertex(convex, c[2].vertex), convex_vertex(convex, c[3].vertex));
        if (side == facing->larger && facing->huge) {
            points = quads_from(
                facing_vertex(facing, side, c[0].vertex), facing_vertex(facing, side, c[1].vertex),
                facing_vertex(facing, side, c[2].vertex), facing_vertex(facing, side, c[3].vertex));
        } else if (side == facing->larger) {
            points = quads_add(quads_rotate(&facing->basis, points), quads_of(facing->center));
        }
        sides[quad].from = quads_add(points, quads_of(shift));
        sides[quad].vertex = (QuadCode){c[0].vertex, c[1].vertex, c[2].vertex, c[3].vertex} << half;
        sides[quad].edge = ((QuadCode){c[0].edge, c[1].edge, c[2].edge, c[3].edge} + CODE_EDGES)
                           << half;
        sides[quad].used = (QuadMask){0, 1, 2, 3} < (int32_t)(outline->count - 4 * quad);
    }
    for (uint32_t quad = 0; quad < outline->quads; quad++) {
        const QuadVec p = sides[quad].from;
        const QuadVec next = sides[next_index(quad, outline->quads)].from;
        sides[quad].to = (QuadVec){__builtin_shufflevector(p.x, next.x, 1, 2, 3, 4),
                                   __builtin_shufflevector(p.y, next.y, 1, 2, 3, 4),
                                   __builtin_shufflevector(p.z, next.z, 1, 2, 3, 4)};
    }
}

UNROLLED Outline outline_of(HullFace loop, Side side, bool small, Sides *sides) {
    const uint32_t count = loop.count < MOST_SIDES ? loop.count : MOST_SIDES;
    return (Outline){loop, count, small ? 1 : (count + 3) / 4, sides, point_id(side, CODE_FACE, 0)};
}
