// Seen along the owner's normal, each side of the incident face is cut off at the owner's sides
// (after Cyrus and Beck), four at a time, and the owner's corners under the incident face are
// added.
#include "geometry/patch.h"

#include "geometry/patch_choice.h"
#include "geometry/patch_outline.h"

// As a share of a hull's extent.
static const float nearly_level = 0.02F;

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

UNROLLED QuadMask is_inside(const QuadPlane *walls, uint32_t quads, QuadVec points) {
    Quad outside = quad_of(0);
    for (uint32_t i = 0; i < 4 * quads; i++) {
        outside = quad_max(outside, outside_wall(&walls[i / 4], i % 4, points));
    }
    return outside <= 0;
}

// A hull's flat side may be many faces that are not quite in one plane, and a body that stood on
// one at a time would rock for ever. So this finds the vertices beside a face that are nearly as
// low as it along `up`. It returns how many quads of them there are, with heights of zero.
static uint32_t find_beside(const Facing *facing, Side side, uint32_t face, const Outline *outline,
                            Vec up, Candidates *found) {
    const Convex *convex = facing->side[side];
    const Vec own_up = facing_unturned(facing, side, up);
    const Vec normal = convex_normal(convex, face);
    const float level = convex_lowest(convex, own_up) + nearly_level * convex->core_extent;
    const float behind = convex_offset(convex, face) - 0x1p-20F * convex->core_extent;
    uint32_t count = 0;
    for (uint32_t first = 0; first < convex->count && count < MOST_QUADS / 2; first += 4) {
        const QuadVec vertices = convex_vertices(convex)[first / 4];
        const QuadCode indices = (QuadCode){0, 1, 2, 3} + first;
        QuadMask real = (quads_along(vertices, own_up) <= level) &
                        (quads_along(vertices, normal) < behind) & (indices < convex->count);
        if (quad_bits(real) == 0) {
            continue;
        }
        for (uint32_t i = 0; i < outline->loop.count; i++) {
            real &= indices != outline->loop.corners[i].vertex;
        }
        found[count++] =
            (Candidates){quads_from(facing_vertex(facing, side, first),
                                    facing_vertex(facing, side, real[1] ? first + 1 : 0),
                                    facing_vertex(facing, side, real[2] ? first + 2 : 0),
                                    facing_vertex(facing, side, real[3] ? first + 3 : 0)),
                         quad_select(real, quad_of(0), quad_of(INFINITY)),
                         indices << (side == SIDE_A ? 16 : 0) | point_id(side, 0, CODE_FACE)};
    }
    return count;
}

// Adds to the candidates from the incident sides, and returns how many quads there now are.
UNROLLED uint32_t add_own_corners(const Facing *facing, const PatchQuery *query, const Outline *own,
                                  const Outline *other, Candidates *found) {
    const Side visitor = side_opposite(query->owner);
    const Vec up = query->plane.normal;
    const uint32_t first = 2 * other->quads;
    Plane plane = facing_plane(facing, visitor, query->incident);
    plane.offset += vec_dot(plane.normal, query->shift);
    if (vec_dot(plane.normal, up) > -0.05F) { // it stands nearly on end
        return first;
    }
    QuadPlane walls[MOST_QUADS];
    Quad least = quad_of(INFINITY);
    for (uint32_t quad = 0; quad < other->quads; quad++) {
        walls[quad] = walls_of(&other->sides[quad], vec_neg(up), -facing_slack(facing));
        least = quad_min(least, quads_along(other->sides[quad].from, up));
    }
    const float lowest = quad_least(least) - query->plane.offset;
    for (uint32_t i = 0; facing->huge && visitor == facing->larger && i < first; i++) {
        raise_to(query, plane, lowest, &found[i]);
    }
    uint32_t count = first;
    for (uint32_t quad = 0; quad < own->quads; quad++) {
        const Sides *sides = &own->sides[quad];
        found[count++] =
            candidates_of(query, sides->from, sides->used, sides->vertex | other->face_code);
    }
    if (facing->side[query->owner]->kind == CORE_POLYHEDRON) {
        count += find_beside(facing, query->owner, query->face, own, vec_neg(up), found + count);
    }
    for (uint32_t i = first; i < count; i++) {
        found[i].heights = quad_select(is_inside(walls, other->quads, found[i].points),
                                       found[i].heights, quad_of(INFINITY));
        raise_to(query, plane, lowest, &found[i]);
    }
    return count;
}

// Those within the owner's walls, if there are any. It returns how many quads there are.
UNROLLED uint32_t add_incident_vertices(const Facing *facing, const PatchQuery *query,
                                        const Outline *other, const QuadPlane *walls,
                                        uint32_t wall_quads, Candidates *found) {
    const Side visitor = side_opposite(query->owner);
    if (facing->side[visitor]->kind != CORE_POLYHEDRON) {
        return 0;
    }
    const uint32_t count =
        find_beside(facing, visitor, query->incident, other, query->plane.normal, found);
    for (uint32_t i = 0; i < count; i++) {
        const QuadVec points = quads_add(found[i].points, quads_of(query->shift));
        found[i] = candidates_of(query, points,
                                 (found[i].heights == 0) & is_inside(walls, wall_quads, points),
                                 found[i].ids);
    }
    return count;
}

UNROLLED void make(Patch *patch, const Facing *facing, const PatchQuery *query,
                   const HullFace loops[2], bool small) {
    const Side visitor = side_opposite(query->owner);
    const Vec up = query->plane.normal;
    Sides sides[2][MOST_QUADS];
    const Outline own = outline_of(loops[0], query->owner, small, sides[0]);
    const Outline other = outline_of(loops[1], visitor, small, sides[1]);
    lay_out(facing, visitor, query->shift, small, &other);
    Candidates found[MOST_CANDIDATES];
    if (query->well_inside) {
        for (uint32_t quad = 0; quad < other.quads; quad++) {
            found[quad] = candidates_of(query, sides[1][quad].from, sides[1][quad].used,
                                        sides[1][quad].vertex | own.face_code);
        }
        const uint32_t more =
            add_incident_vertices(facing, query, &other, NULL, 0, found + other.quads);
        keep_four(patch, facing, query, found, other.quads + more);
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
    uint32_t count = cut && other.count > 2 ? add_own_corners(facing, query, &own, &other, found)
                                            : 2 * other.quads;
    count += add_incident_vertices(facing, query, &other, walls, own.quads, found + count);
    keep_four(patch, facing, query, found, count);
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
