// Seen along the owner's normal, each side of the incident face is cut off at the owner's sides
// (after Cyrus and Beck), four at a time, and the owner's corners under the incident face are
// added.
#include "geometry/patch.h"

#include <string.h>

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

// The planes through four sides that run counter-clockwise about `up`, moved out by about `grown`.
// Their normals are not of unit length, and a side of no length has nothing outside it.
static inline QuadPlane walls_of(const Sides *sides, Vec up, float grown) {
    const QuadVec out = quads_cross(quads_sub(sides->to, sides->from), quads_of(up));
    const Quad length = quad_abs(out.x) + quad_abs(out.y) + quad_abs(out.z);
    return (QuadPlane){out, quads_dot(out, sides->from) + grown * length};
}

static inline Quad outside_wall(const QuadPlane *walls, uint32_t lane, QuadVec points) {
    return quads_along(points, quads_lane(&walls->normal, lane)) - walls->offset[lane];
}

// Of a triangle or a quad. A sliver that grew by more than a little of this would grow far past its
// tip.
static inline float rough_width(const Sides *sides, Vec up) {
    const Vec first = vec_sub(quads_lane(&sides->from, 2), quads_lane(&sides->from, 0));
    const Vec second = vec_sub(quads_lane(&sides->from, 3), quads_lane(&sides->from, 1));
    return vec_dot(up, vec_cross(first, second)) /
           (vec_taxicab(first) + vec_taxicab(second) + 1e-30F);
}

// Lanes that hold no point are infinitely high.
typedef struct Candidates {
    QuadVec points;
    Quad heights;
    QuadCode ids;
} Candidates;

static inline Candidates candidates_of(const PatchQuery *query, QuadVec points, QuadMask real,
                                       QuadCode ids) {
    const Quad heights = quads_along(points, query->plane.normal) - query->plane.offset;
    return (Candidates){points, quad_select(real, heights, quad_of(INFINITY)), ids};
}

// Finds where four incident sides enter the owner's face and where they leave it. True unless all
// their starts are over it.
UNROLLED bool cut_sides(const PatchQuery *query, const Outline *own, const QuadPlane *walls,
                        const Sides *sides, bool segment, Candidates found[2]) {
    Quad enter = quad_of(0);
    Quad leave = quad_of(1);
    QuadCode entered = {0};
    QuadCode left = {0};
    QuadMask kept = segment ? (QuadMask){-1, 0, 0, 0} : sides->used;
    for (uint32_t quad = 0; quad < own->quads; quad++) {
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < 4; lane++) {
            const Quad start = outside_wall(&walls[quad], lane, sides->from);
            const Quad end = outside_wall(&walls[quad], lane, sides->to);
            const Quad share =
                start / quad_select((start > 0) ^ (end > 0), start - end, quad_of(1));
            const QuadMask enters = (start > 0) & (share > enter);
            const QuadMask leaves = (end > 0) & (share <= leave);
            const QuadCode edge = (QuadCode){0} + own->sides[quad].edge[lane];
            kept &= ~((start > 0) & (end > 0));
            enter = quad_select(enters, share, enter);
            leave = quad_select(leaves, share, leave);
            entered = code_select(enters, edge, entered);
            left = code_select(leaves, edge, left);
        }
    }
    kept &= enter <= leave;
    const QuadVec span = quads_sub(sides->to, sides->from);
    const QuadCode far_end = (QuadCode){0} + sides->vertex[1];
    found[0] = candidates_of(
        query, quads_add(sides->from, quads_scale(enter, span)), kept,
        code_select(entered == 0, sides->vertex | own->face_code, entered | sides->edge));
    found[1] = candidates_of(query, quads_add(sides->from, quads_scale(leave, span)),
                             segment ? kept : kept & (left != 0),
                             code_select(left == 0, far_end | own->face_code, left | sides->edge));
    return quad_bits(sides->used & (~kept | (entered != 0))) != 0;
}

// Moves points along the owner's normal onto the incident face's plane, which is exact however
// large that face is.
static inline void raise_to(const PatchQuery *query, Plane plane, float lowest, Candidates *found) {
    const Vec up = query->plane.normal;
    const Quad rise = quad_max((plane.offset - quads_along(found->points, plane.normal)) *
                                   (1 / vec_dot(plane.normal, up)),
                               lowest - found->heights);
    found->points = quads_add(found->points, quads_scale(rise, quads_of(up)));
    found->heights += rise;
}

// It returns how many quads of candidates there now are.
UNROLLED uint32_t add_own_corners(const Facing *facing, const PatchQuery *query, const Outline *own,
                                  const Outline *other, Candidates *found) {
    const Side visitor = side_opposite(query->owner);
    const Vec up = query->plane.normal;
    uint32_t count = 2 * other->quads;
    Plane plane = facing_plane(facing, visitor, query->incident);
    plane.offset += vec_dot(plane.normal, query->shift);
    if (vec_dot(plane.normal, up) > -0.05F) { // it stands nearly on end
        return count;
    }
    QuadPlane walls[MOST_QUADS];
    Quad least = quad_of(INFINITY);
    for (uint32_t quad = 0; quad < other->quads; quad++) {
        walls[quad] = walls_of(&other->sides[quad], vec_neg(up), -facing_slack(facing));
        least = quad_min(least, quads_along(other->sides[quad].from, up));
    }
    const float lowest = quad_least(least) - query->plane.offset;
    for (uint32_t i = 0; facing->huge && visitor == facing->larger && i < count; i++) {
        raise_to(query, plane, lowest, &found[i]);
    }
    for (uint32_t quad = 0; quad < own->quads; quad++, count++) {
        const Sides *sides = &own->sides[quad];
        Quad outside = quad_of(0);
        for (uint32_t i = 0; i < 4 * other->quads; i++) {
            outside = quad_max(outside, outside_wall(&walls[i / 4], i % 4, sides->from));
        }
        found[count] = candidates_of(query, sides->from, sides->used & (outside <= 0),
                                     sides->vertex | other->face_code);
        raise_to(query, plane, lowest, &found[count]);
    }
    return count;
}

static inline Vec candidate_point(const Candidates *found, uint32_t index) {
    return quads_lane(&found[index / 4].points, index % 4);
}

static inline float candidate_height(const Candidates *found, uint32_t index) {
    return found[index / 4].heights[index % 4];
}

// The first whose score is at least share·best − slack, so that faces which lie flat keep their
// choice from step to step.
static uint32_t first_near_best(const Quad *scores, uint32_t quads, float share, float slack) {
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
static void choose_four(const Facing *facing, const PatchQuery *query, const Candidates *found,
                        uint32_t quads, uint8_t *indices) {
    const float tie = facing_tie(facing);
    const float size = facing->side[side_opposite(facing->larger)]->core_extent;
    Quad scores[3 * MOST_QUADS];
    Quad weights[3 * MOST_QUADS];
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
    uint8_t at[3 * MOST_SIDES + 4];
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

UNROLLED Outline outline_of(HullFace loop, Side side, bool small, Sides *sides) {
    const uint32_t count = loop.count < MOST_SIDES ? loop.count : MOST_SIDES;
    return (Outline){loop, count, small ? 1 : (count + 3) / 4, sides, point_id(side, CODE_FACE, 0)};
}

UNROLLED void make(Patch *patch, const Facing *facing, const PatchQuery *query,
                   const HullFace loops[2], bool small) {
    const Side visitor = side_opposite(query->owner);
    const Vec up = query->plane.normal;
    Sides sides[2][MOST_QUADS];
    const Outline own = outline_of(loops[0], query->owner, small, sides[0]);
    const Outline other = outline_of(loops[1], visitor, small, sides[1]);
    lay_out(facing, visitor, query->shift, small, &other);
    Candidates found[3 * MOST_QUADS];
    if (query->well_inside) {
        for (uint32_t quad = 0; quad < other.quads; quad++) {
            found[quad] = candidates_of(query, sides[1][quad].from, sides[1][quad].used,
                                        sides[1][quad].vertex | own.face_code);
        }
        keep_four(patch, facing, query, found, other.quads);
        return;
    }
    lay_out(facing, query->owner, (Vec){0}, small, &own);
    const float slack = facing_slack(facing);
    const float grown = own.quads > 1 ? slack : minf(slack, 0.01F * rough_width(own.sides, up));
    QuadPlane walls[MOST_QUADS];
    for (uint32_t quad = 0; quad < own.quads; quad++) {
        walls[quad] = walls_of(&own.sides[quad], up, grown);
    }
    bool cut = false;
    for (size_t quad = 0; quad < other.quads; quad++) {
        cut |=
            cut_sides(query, &own, walls, &other.sides[quad], other.count == 2, found + 2 * quad);
    }
    keep_four(patch, facing, query, found,
              cut && other.count > 2 ? add_own_corners(facing, query, &own, &other, found)
                                     : 2 * other.quads);
}

void patch_make(Patch *patch, const Facing *facing, const PatchQuery *query) {
    static const HullCorner segment[] = {{0, 0}, {1, 0}};
    const Convex *visitor = facing->side[side_opposite(query->owner)];
    const HullFace loops[2] = {convex_face(facing->side[query->owner], query->face),
                               visitor->count == 2 ? (HullFace){segment, 2}
                                                   : convex_face(visitor, query->incident)};
    if (loops[0].count <= 4 && loops[1].count <= 4) {
        make(patch, facing, query, loops, true);
    } else {
        make(patch, facing, query, loops, false);
    }
}
