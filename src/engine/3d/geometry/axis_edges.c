// Axes at right angles to an edge of each hull.
//
// An edge e between faces of normals u and v supports the normals on the arc from u to v. With n
// along e × f for another edge f, n is on that arc if u·f ≥ 0 ≥ v·f. Only a pair of edges that
// support n and −n can give the best axis (after Dirk Gregorius).
#include "geometry/axis_search.h"

#include <string.h>

enum {
    MOST_GATHERED = 32,
};

// Nearer to parallel than this, squared, two edges say nothing that their faces do not.
static const float least_square_sine = 1e-7F;

// In the hull's own frame. A segment has no faces, and so supports every normal.
typedef struct EdgeLine {
    Vec start, along, left, right;
} EdgeLine;

static inline EdgeLine edge_line(const Convex *convex, uint32_t index) {
    const HullEdge edge = convex_edges(convex)[index];
    const Vec start = convex_vertex(convex, edge.vertices[0]);
    EdgeLine line = {.start = start,
                     .along = vec_sub(convex_vertex(convex, edge.vertices[1]), start)};
    if (convex->face_count > 0) {
        line.left = convex_normal(convex, edge.faces[0]);
        line.right = convex_normal(convex, edge.faces[1]);
    }
    return line;
}

typedef struct EdgeList {
    uint32_t count;
    uint16_t at[HULL_MAX_EDGES];
} EdgeList;

// A byte for each lane, which is 1 where it is true.
static inline uint32_t lane_bytes(QuadMask mask) {
    return quad_bits(mask) * 0x00204081U & 0x01010101U;
}

// If a point of the other core is deeper than `level` under both faces of an edge, it is so along
// every normal that the edge supports.
static void list_edges(const Convex *convex, const Witnesses *witnesses, float level,
                       EdgeList *list) {
    if (convex->kind < CORE_POLYHEDRON) {
        for (list->count = 0; list->count < convex->edge_count; list->count++) {
            list->at[list->count] = (uint16_t)list->count;
        }
        return;
    }
    const QuadPlane *planes = convex_planes(convex);
    const QuadVec first = quads_of(witnesses->points[0]);
    const QuadVec second = quads_of(witnesses->points[1]);
    uint8_t seen[HULL_MAX_FACES]; // a bit for each point that is not so deep under the face
    for (uint32_t i = 0; i < convex->face_count; i += 4) {
        const QuadPlane *four = &planes[i / 4];
        const Quad least = four->offset + level;
        const uint32_t bytes = lane_bytes(quads_dot(four->normal, first) >= least) |
                               lane_bytes(quads_dot(four->normal, second) >= least) << 1;
        memcpy(seen + i, &bytes, sizeof bytes);
    }
    const HullEdge *edges = convex_edges(convex);
    uint32_t count = 0;
    for (uint32_t i = 0; i < convex->edge_count; i++) {
        list->at[count] = (uint16_t)i;
        count += (seen[edges[i].faces[0]] | seen[edges[i].faces[1]]) == 3;
    }
    list->count = count;
}

typedef struct QuadLine {
    QuadVec start, along, left, right;
} QuadLine;

// Four edges of the larger hull from `first` on in its list, in the facing's frame.
static QuadLine gather_lines(const Facing *facing, const EdgeList *list, uint32_t first) {
    EdgeLine e[4];
    for (uint32_t i = 0; i < 4; i++) {
        e[i] = edge_line(facing->side[facing->larger],
                         list->at[first + i < list->count ? first + i : first]);
    }
    const Basis *basis = &facing->basis;
    const QuadVec along = quads_from(e[0].along, e[1].along, e[2].along, e[3].along);
    QuadVec start = quads_from(e[0].start, e[1].start, e[2].start, e[3].start);
    start = quads_add(quads_rotate(basis, start), quads_of(facing->center));
    for (uint32_t i = 0; facing->huge && i < 4; i++) {
        Vec ends[2];
        facing_edge(facing, facing->larger, list->at[first + i < list->count ? first + i : first],
                    ends);
        quads_set_lane(&start, i, ends[0]);
    }
    return (QuadLine){
        start, quads_rotate(basis, quads_scale(1 / quads_length(along), along)),
        quads_rotate(basis, quads_from(e[0].left, e[1].left, e[2].left, e[3].left)),
        quads_rotate(basis, quads_from(e[0].right, e[1].right, e[2].right, e[3].right))};
}

typedef struct EdgePair {
    float gap;
    uint32_t larger, smaller;
    Vec normal;
} EdgePair;

// The gap along the pair's normal, where the edges support it. The normal is not of unit length.
static inline Quad pair_gaps(const QuadLine *own, const EdgeLine *other, QuadVec *normal) {
    const Quad a = quads_along(own->left, other->along);
    const Quad b = -quads_along(own->right, other->along);
    const Quad c = quads_along(own->along, other->left);
    const Quad d = -quads_along(own->along, other->right);
    const QuadMask forward = quad_min(quad_min(a, b), quad_min(c, d)) >= 0;
    const QuadMask supported = forward | (quad_max(quad_max(a, b), quad_max(c, d)) <= 0);
    if (quad_bits(supported) == 0) {
        return quad_of(-INFINITY);
    }
    // Taking out what the edges share keeps the product accurate when they are nearly parallel.
    const QuadVec along = quads_of(other->along);
    const QuadVec across = quads_sub(along, quads_scale(quads_dot(along, own->along), own->along));
    *normal =
        quads_scale(quad_select(forward, quad_of(1), quad_of(-1)), quads_cross(own->along, across));
    const Quad square = quads_dot(*normal, *normal);
    const QuadMask crossed = square > least_square_sine * vec_dot(other->along, other->along);
    const Quad gap = quads_dot(*normal, quads_sub(quads_of(other->start), own->start)) /
                     quad_sqrt(quad_max(square, quad_of(1e-37F)));
    return quad_select(supported & crossed, gap, quad_of(-INFINITY));
}

static void search_pairs(const Facing *facing, const EdgeList lists[2], EdgePair *best) {
    const Convex *smaller = facing->side[side_opposite(facing->larger)];
    for (uint32_t first = 0; first < lists[0].count; first += MOST_GATHERED) {
        QuadLine lines[MOST_GATHERED / 4];
        uint32_t quads = 0;
        for (; quads < MOST_GATHERED / 4 && first + 4 * quads < lists[0].count; quads++) {
            lines[quads] = gather_lines(facing, &lists[0], first + 4 * quads);
        }
        for (uint32_t k = 0; k < lists[1].count; k++) {
            const EdgeLine other = edge_line(smaller, lists[1].at[k]);
            for (uint32_t quad = 0; quad < quads; quad++) {
                QuadVec normal = {0};
                const Quad gaps = pair_gaps(&lines[quad], &other, &normal);
                if (quad_bits(gaps > best->gap) != 0) {
                    const uint32_t lane = quad_best_index(quad_best_of(gaps));
                    *best = (EdgePair){gaps[lane], lists[0].at[first + 4 * quad + lane],
                                       lists[1].at[k], quads_lane(&normal, lane)};
                }
            }
        }
    }
}

bool edge_pair_axis(const Facing *facing, uint32_t larger_edge, uint32_t smaller_edge, Vec toward,
                    Axis *axis) {
    Vec own[2];
    Vec other[2];
    facing_edge(facing, facing->larger, larger_edge, own);
    facing_edge(facing, side_opposite(facing->larger), smaller_edge, other);
    const Vec normal = vec_scale(1 / vec_length(toward), toward);
    const Shares shares = segments_nearest(own, other);
    const Vec point = vec_add_scaled(other[0], shares.second, vec_sub(other[1], other[0]));
    *axis = (Axis){.separation = vec_dot(normal, vec_sub(point, own[0])) - facing_radii(facing),
                   .normal = normal,
                   .owner = facing->larger,
                   .kind = {FEATURE_EDGE, FEATURE_EDGE},
                   .feature = larger_edge,
                   .opposite = smaller_edge,
                   .point = point};
    return shares.first > 0 && shares.first < 1 && shares.second > 0 && shares.second < 1;
}

void try_edge_pairs(const Facing *facing, const Witnesses witnesses[2], float tie, Axis *best) {
    const Convex *larger = facing->side[facing->larger];
    const Convex *smaller = facing->side[side_opposite(facing->larger)];
    const float to_beat = best->separation + facing_radii(facing) + tie;
    EdgeList lists[2];
    list_edges(larger, &witnesses[0], minf(to_beat, 0) - facing_noise(facing), &lists[0]);
    if (lists[0].count == 0) {
        return;
    }
    list_edges(smaller, &witnesses[1], minf(to_beat, 0) - facing_noise(facing), &lists[1]);
    EdgePair pair = {.gap = to_beat};
    search_pairs(facing, lists, &pair);
    if (pair.gap == to_beat) {
        return;
    }
    Axis axis;
    (void)edge_pair_axis(facing, pair.larger, pair.smaller, pair.normal, &axis);
    // Rounding, or a face that is not quite flat, can make edges seem to support a normal.
    const float spanned =
        convex_lowest(smaller, axis.normal) - vec_dot(axis.normal, facing->center) +
        convex_lowest(larger, basis_unrotate(&facing->basis, vec_neg(axis.normal)));
    axis.separation = minf(axis.separation, spanned + facing_noise(facing) - facing_radii(facing));
    if (axis.separation > best->separation + tie) {
        *best = axis;
    }
}
