// Both faces are laid out in coordinates along and above the owner's. Each side of the incident
// face is cut off at the owner's sides (after Cyrus and Beck), four at a time, and the owner's
// corners that lie under the incident face are added.
#include "geometry/patch.h"

enum {
    MOST_SIDES = 64, // of a face with more, this many vertices are taken
    MOST_CANDIDATES = 3 * MOST_SIDES,
};

// Lanes past `count` repeat the first vertex, and so does the first lane of one more quad.
typedef struct Outline {
    uint32_t count;
    QuadVec points[MOST_SIDES / 4 + 1];
    HullCorner corners[MOST_SIDES];
} Outline;

typedef struct Candidates {
    uint32_t count;
    PatchPoint at[MOST_CANDIDATES + 1];
} Candidates;

// Rows that are at right angles, the last being `n` (after Duff and others).
static Basis frame_about(Vec n) {
    const float sign = n.z < 0 ? -1 : 1;
    const float a = -1 / (sign + n.z);
    const float b = n.x * n.y * a;
    return (Basis){
        {1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
}

static void lay_out(const Facing *facing, Side side, uint32_t face, const Basis *onto, Vec shift,
                    Outline *outline) {
    static const HullCorner segment[] = {{0, 0}, {1, 0}};
    const Convex *convex = facing->side[side];
    const HullFace loop = convex->count == 2 ? (HullFace){segment, 2} : convex_face(convex, face);
    const bool larger = side == facing->larger;
    outline->count = loop.count < MOST_SIDES ? loop.count : MOST_SIDES;
    for (uint32_t quad = 0; 4 * quad < outline->count; quad++) {
        Vec p[4];
        for (uint32_t lane = 0; lane < 4; lane++) {
            const uint32_t i = 4 * quad + lane < outline->count ? 4 * quad + lane : 0;
            const HullCorner corner =
                loop.corners[loop.count > MOST_SIDES ? i * loop.count / MOST_SIDES : i];
            outline->corners[4 * quad + lane] = corner;
            p[lane] = larger && facing->huge ? facing_vertex(facing, side, corner.vertex)
                                             : convex_vertex(convex, corner.vertex);
        }
        QuadVec points = quads_from(p[0], p[1], p[2], p[3]);
        if (larger && !facing->huge) {
            points = quads_add(quads_rotate(&facing->basis, points), quads_of(facing->center));
        }
        outline->points[quad] = quads_rotate(onto, quads_add(points, quads_of(shift)));
    }
    outline->points[(outline->count + 3) / 4] = outline->points[0];
}

static inline QuadVec following(const Outline *outline, uint32_t quad) {
    const QuadVec *p = &outline->points[quad];
    return (QuadVec){__builtin_shufflevector(p[0].x, p[1].x, 1, 2, 3, 4),
                     __builtin_shufflevector(p[0].y, p[1].y, 1, 2, 3, 4),
                     __builtin_shufflevector(p[0].z, p[1].z, 1, 2, 3, 4)};
}

// A point is x·X + y·Y − z outside each side. `sense` is 1 for an outline that runs
// counter-clockwise, and −1 for one that does not.
static void side_lines(const Outline *outline, float sense, float grown, QuadVec *lines) {
    for (uint32_t quad = 0; 4 * quad < outline->count; quad++) {
        const QuadVec from = outline->points[quad];
        const QuadVec side = quads_sub(following(outline, quad), from);
        const Quad scale = sense / quad_sqrt(side.x * side.x + side.y * side.y + 1e-30F);
        const Quad x = scale * side.y;
        const Quad y = -scale * side.x;
        lines[quad] = (QuadVec){x, y, x * from.x + y * from.y + grown};
    }
}

static inline Quad outside_line(const QuadVec *lines, uint32_t i, QuadVec points) {
    const Vec line = quads_lane(&lines[i / 4], i % 4);
    return line.x * points.x + line.y * points.y - line.z;
}

static inline uint32_t lanes_below(uint32_t count, uint32_t quad) {
    return count >= 4 * quad + 4 ? 15 : (1U << (count - 4 * quad)) - 1;
}

// What is left of four sides.
typedef struct Cut {
    Quad enter, leave;               // as shares of the side
    QuadMask enter_side, leave_side; // the owner's side that cuts there, or −1
    uint32_t lanes;                  // that have anything left
} Cut;

static inline Cut cut_sides(QuadVec from, QuadVec to, const QuadVec *lines, uint32_t count) {
    Cut cut = {quad_of(0), quad_of(1), {-1, -1, -1, -1}, {-1, -1, -1, -1}, 0};
    QuadMask gone = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Quad start = outside_line(lines, i, from);
        const Quad end = outside_line(lines, i, to);
        const QuadMask crosses = (start > 0) ^ (end > 0);
        const Quad share = start / quad_select(crosses, start - end, quad_of(1));
        const QuadMask enters = crosses & (start > 0) & (share > cut.enter);
        const QuadMask leaves = crosses & (end > 0) & (share <= cut.leave);
        gone |= (start > 0) & (end > 0);
        cut.enter = quad_select(enters, share, cut.enter);
        cut.leave = quad_select(leaves, share, cut.leave);
        cut.enter_side = (enters & (int32_t)i) | (~enters & cut.enter_side);
        cut.leave_side = (leaves & (int32_t)i) | (~leaves & cut.leave_side);
    }
    cut.lanes = quad_bits(~gone & (cut.enter <= cut.leave));
    return cut;
}

static inline void add_candidate(Candidates *found, Vec point, uint32_t id) {
    found->at[found->count++] = (PatchPoint){point, point.z, id};
}

// Of a triangle or a quad. A sliver that grew by more than a little of this would grow far past its
// tip.
static float rough_width(const Outline *outline) {
    const QuadVec *p = outline->points;
    const float x[2] = {p->x[2] - p->x[0], p->x[3] - p->x[1]};
    const float y[2] = {p->y[2] - p->y[0], p->y[3] - p->y[1]};
    return (x[0] * y[1] - y[0] * x[1]) /
           (fabsf(x[0]) + fabsf(x[1]) + fabsf(y[0]) + fabsf(y[1]) + 1e-30F);
}

// True if any side was cut.
static bool add_incident_sides(const Outline *own, const Outline *other, Side owner, float slack,
                               Candidates *found) {
    QuadVec lines[MOST_SIDES / 4];
    side_lines(own, 1, own->count > 4 ? slack : minf(slack, 0.01F * rough_width(own)), lines);
    const bool segment = other->count == 2;
    bool any_cut = false;
    for (uint32_t quad = 0; 4 * quad < other->count; quad++) {
        const QuadVec from = other->points[quad];
        const QuadVec to = following(other, quad);
        const Cut cut = cut_sides(from, to, lines, own->count);
        const QuadVec first = quads_add(from, quads_scale(cut.enter, quads_sub(to, from)));
        const QuadVec last = quads_add(from, quads_scale(cut.leave, quads_sub(to, from)));
        const uint32_t used = segment ? 1 : lanes_below(other->count, quad);
        any_cut |= (used & ~(cut.lanes & quad_bits(cut.enter_side < 0))) != 0;
        for (uint32_t lanes = used & cut.lanes; lanes != 0; lanes &= lanes - 1) {
            const uint32_t lane = lowest_bit(lanes);
            const HullCorner corner = other->corners[4 * quad + lane];
            const uint32_t edge = CODE_EDGES + corner.edge;
            const int32_t enter = cut.enter_side[lane];
            const int32_t leave = cut.leave_side[lane];
            add_candidate(found, quads_lane(&first, lane),
                          enter < 0 ? point_id(owner, CODE_FACE, corner.vertex)
                                    : point_id(owner, CODE_EDGES + own->corners[enter].edge, edge));
            if (leave >= 0 || segment) {
                add_candidate(found, quads_lane(&last, lane),
                              leave < 0
                                  ? point_id(owner, CODE_FACE, 1)
                                  : point_id(owner, CODE_EDGES + own->corners[leave].edge, edge));
            }
        }
    }
    return any_cut && !segment;
}

// Their heights are left to be set.
static void add_own_corners(const Outline *own, const Outline *other, Side owner, float slack,
                            Candidates *found) {
    QuadVec lines[MOST_SIDES / 4];
    side_lines(other, -1, -slack, lines);
    for (uint32_t quad = 0; 4 * quad < own->count; quad++) {
        Quad outside = quad_of(-INFINITY);
        for (uint32_t i = 0; i < other->count; i++) {
            outside = quad_max(outside, outside_line(lines, i, own->points[quad]));
        }
        for (uint32_t lanes = quad_bits(outside < 0) & lanes_below(own->count, quad); lanes != 0;
             lanes &= lanes - 1) {
            const uint32_t lane = lowest_bit(lanes);
            add_candidate(found, quads_lane(&own->points[quad], lane),
                          point_id(owner, own->corners[4 * quad + lane].vertex, CODE_FACE));
        }
    }
}

static float lowest_of(const Outline *outline) {
    Quad least = outline->points[0].z;
    for (uint32_t quad = 1; 4 * quad < outline->count; quad++) {
        least = quad_min(least, outline->points[quad].z);
    }
    return quad_least(least);
}

static void find_candidates(const Facing *facing, const PatchQuery *query, const Basis *onto,
                            Candidates *found) {
    const Side visitor = side_opposite(query->owner);
    const float slack = facing_slack(facing);
    Outline own;
    Outline other;
    lay_out(facing, query->owner, query->face, onto, (Vec){0}, &own);
    lay_out(facing, visitor, query->incident, onto, query->shift, &other);
    found->count = 0;
    if (!add_incident_sides(&own, &other, query->owner, slack, found)) {
        return;
    }
    // The incident face's plane is exact however large it is, but no use if it stands nearly on
    // end.
    const Plane plane = facing_plane(facing, visitor, query->incident);
    const Vec normal = basis_rotate(onto, plane.normal);
    if (normal.z > -0.05F) {
        return;
    }
    const uint32_t first = facing->huge && visitor == facing->larger ? 0 : found->count;
    add_own_corners(&own, &other, query->owner, slack, found);
    const float offset = plane.offset + vec_dot(plane.normal, query->shift);
    const float lowest = lowest_of(&other);
    for (uint32_t i = first; i < found->count; i++) {
        Vec *p = &found->at[i].point;
        p->z = maxf((offset - normal.x * p->x - normal.y * p->y) / normal.z, lowest);
    }
}

// Twice the area of a triangle, from above.
static float area_of(Vec a, Vec b, Vec c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void swap_points(PatchPoint *a, PatchPoint *b) {
    const PatchPoint kept = *a;
    *a = *b;
    *b = kept;
}

// What a point adds to those chosen before it.
static float span_of(const PatchPoint *chosen, uint32_t count, Vec p) {
    const Vec a = chosen[0].point;
    if (count == 1) {
        return (p.x - a.x) * (p.x - a.x) + (p.y - a.y) * (p.y - a.y);
    }
    const Vec b = chosen[1].point;
    if (count == 2) {
        return fabsf(area_of(a, b, p));
    }
    const Vec c = chosen[2].point;
    const float sense = area_of(a, b, c) < 0 ? 1 : -1;
    return maxf(sense * area_of(a, b, p), maxf(sense * area_of(b, c, p), sense * area_of(c, a, p)));
}

// Moves the four to keep to the front: the lowest, and then each time the one that adds most. A
// point counts for less the higher it is. An earlier point wins unless a later is clearly better,
// so that faces which lie flat keep their choice from step to step.
static void choose_four(Candidates *found, float tie, float size) {
    PatchPoint *at = found->at;
    uint32_t best = 0;
    for (uint32_t i = 1; i < found->count; i++) {
        best = at[i].height < at[best].height - tie ? i : best;
    }
    swap_points(&at[0], &at[best]);
    for (uint32_t chosen = 1; chosen < MANIFOLD_MAX_POINTS; chosen++) {
        float most = 0;
        best = chosen;
        for (uint32_t i = chosen; i < found->count; i++) {
            const float rise = maxf(at[i].height - at[0].height - 4 * tie, 0);
            const float score = span_of(at, chosen, at[i].point) / (0.05F * size + rise);
            best = score > 1.02F * most ? i : best;
            most = best == i ? score : most;
        }
        swap_points(&at[chosen], &at[best]);
    }
    found->count = MANIFOLD_MAX_POINTS;
}

uint32_t patch_points(const Facing *facing, const PatchQuery *query,
                      PatchPoint points[MANIFOLD_MAX_POINTS]) {
    const Basis frame = frame_about(query->plane.normal);
    const Basis onto = basis_inverse(&frame);
    Candidates found;
    find_candidates(facing, query, &onto, &found);
    uint32_t count = 0;
    for (uint32_t i = 0; i < found.count; i++) {
        found.at[count] = found.at[i];
        found.at[count].height = found.at[i].point.z - query->plane.offset;
        count += found.at[count].height <= query->most_height;
    }
    found.count = count;
    if (count > MANIFOLD_MAX_POINTS) {
        choose_four(&found, facing_tie(facing),
                    facing->side[side_opposite(facing->larger)]->core_extent);
    }
    uint32_t lowest = 0;
    for (uint32_t i = 0; i < found.count; i++) {
        points[i] = found.at[i];
        points[i].point = basis_rotate(&frame, points[i].point);
        lowest = points[i].height < points[lowest].height ? i : lowest;
    }
    if (lowest > 0) {
        swap_points(&points[0], &points[lowest]);
    }
    const float slack = facing_slack(facing);
    const bool upright =
        found.count == 2 && span_of(found.at, 1, found.at[1].point) < slack * slack;
    return upright ? 1 : found.count;
}
