// Cores that overlap are parted soonest along the normal of one of their edges. Cores that do not
// are nearest between a corner of one and an edge of the other. The radii add to either.
// For cores A and B with radii r_a and r_b, the overlap along a unit vector n, and the depth, are
//     o(n) = r_a + r_b + max n·a − min n·b  (a in A, b in B),     depth = min o(n) over all n
#include "tool/referee/generic/overlap.h"

// Closer than this, a direction from one core to the other is only noise.
static const double touching = 1e-9;

// One piece as seen from another's frame.
typedef struct View {
    const ModelPiece *own, *other;
    DVec shift;
    CosSin turn;
} View;

typedef struct Gap {
    double size;
    DVec normal; // in the view's own frame, towards the other
} Gap;

static inline View view_from(const ModelPiece *own, const Pose *here, const ModelPiece *other,
                             const Pose *there) {
    const DVec turn = dvec_unrotate(here->turn, (DVec){there->turn.c, there->turn.s});
    return (View){own, other, dvec_unrotate(here->turn, dvec_sub(there->center, here->center)),
                  (CosSin){turn.x, turn.y}};
}

static inline DVec seen_corner(const View *view, uint32_t index) {
    return dvec_add(view->shift, dvec_rotate(view->turn, view->other->corners[index].point));
}

static inline double lowest_along(const ModelPiece *piece, DVec direction) {
    double lowest = dvec_dot(direction, piece->corners[0].point);
    for (uint32_t i = 1; i < piece->count; i++) {
        lowest = dmin(lowest, dvec_dot(direction, piece->corners[i].point));
    }
    return lowest;
}

// The widest gap between the line of one of its own edges and the other core.
static inline double widest_gap(const View *view, uint32_t *edge) {
    double widest = -INFINITY;
    uint32_t best = 0;
    for (uint32_t i = 0; i < view->own->count; i++) {
        const Corner *corner = &view->own->corners[i];
        const double gap = dvec_dot(corner->normal, dvec_sub(view->shift, corner->point)) +
                           lowest_along(view->other, dvec_unrotate(view->turn, corner->normal));
        best = gap > widest ? i : best;
        widest = dmax(gap, widest);
    }
    *edge = best;
    return widest;
}

// From the nearest point of an edge to a point. Working across and along the edge keeps the
// precision of a short gap to a very long edge.
static inline DVec offset_from_edge(const ModelPiece *piece, uint32_t edge, DVec point) {
    const Corner *from = &piece->corners[edge];
    const DVec to = piece->corners[edge + 1 < piece->count ? edge + 1 : 0].point;
    const DVec along = dvec_left(from->normal);
    const DVec offset = dvec_sub(point, from->point);
    const double beyond =
        dmin(dvec_dot(along, offset), 0) + dmax(dvec_dot(along, dvec_sub(point, to)), 0);
    return dvec_add_scaled(dvec_scale(dvec_dot(from->normal, offset), from->normal), beyond, along);
}

// The shortest way from one of its own edges to one of the other's corners.
static DVec shortest_offset(const View *view) {
    DVec best = {INFINITY, 0};
    for (uint32_t k = 0; k < view->other->count; k++) {
        const DVec point = seen_corner(view, k);
        for (uint32_t i = 0; i < (view->own->count == 2 ? 1 : view->own->count); i++) {
            const DVec offset = offset_from_edge(view->own, i, point);
            best = dvec_dot(offset, offset) < dvec_dot(best, best) ? offset : best;
        }
    }
    return best;
}

// Whether a corner of the other core lies squarely in front of an edge, at the width of the gap.
static bool faces_edge(const View *view, uint32_t edge, double gap) {
    for (uint32_t k = 0; k < view->other->count; k++) {
        const DVec offset = offset_from_edge(view->own, edge, seen_corner(view, k));
        if (dvec_dot(offset, offset) <= gap * gap * (1 + 1e-12)) {
            return true;
        }
    }
    return false;
}

static Gap gap_of(DVec offset, Gap otherwise) {
    const double size = dvec_length(offset);
    return size > touching ? (Gap){size, dvec_scale(1 / size, offset)} : otherwise;
}

static Overlap measure_to_circle(const ModelPiece *a, const Pose *pose_a, const ModelPiece *circle,
                                 const Pose *pose_circle) {
    const DVec apart = dvec_add(dvec_sub(pose_circle->center, pose_a->center),
                                dvec_rotate(pose_circle->turn, circle->corners[0].point));
    const double radii = a->radius + circle->radius;
    if (a->count == 1) {
        const Gap gap = gap_of(dvec_sub(apart, dvec_rotate(pose_a->turn, a->corners[0].point)),
                               (Gap){0, {1, 0}});
        return (Overlap){radii - gap.size, gap.normal, true};
    }
    const DVec point = dvec_unrotate(pose_a->turn, apart);
    double widest = -INFINITY;
    uint32_t edge = 0;
    for (uint32_t i = 0; i < a->count; i++) {
        const double size = dvec_dot(a->corners[i].normal, dvec_sub(point, a->corners[i].point));
        edge = size > widest ? i : edge;
        widest = dmax(size, widest);
    }
    Gap gap = {widest, a->corners[edge].normal};
    if (widest > 0 || a->count == 2) {
        gap = gap_of(offset_from_edge(a, edge, point), gap);
    }
    return (Overlap){radii - gap.size, dvec_rotate(pose_a->turn, gap.normal), true};
}

Overlap overlap_measure(const ModelPiece *a, const Pose *pose_a, const ModelPiece *b,
                        const Pose *pose_b, double range) {
    if (b->count == 1) {
        return measure_to_circle(a, pose_a, b, pose_b);
    }
    if (a->count == 1) {
        const Overlap reversed = measure_to_circle(b, pose_b, a, pose_a);
        return (Overlap){reversed.depth, dvec_neg(reversed.normal), true};
    }
    const View from_a = view_from(a, pose_a, b, pose_b);
    const View from_b = view_from(b, pose_b, a, pose_a);
    uint32_t edge_a = 0;
    uint32_t edge_b = 0;
    const double gap_a = widest_gap(&from_a, &edge_a);
    const double gap_b = widest_gap(&from_b, &edge_b);
    const bool on_a = gap_a >= gap_b;
    const double radii = a->radius + b->radius;
    Gap gap = on_a ? (Gap){gap_a, dvec_rotate(pose_a->turn, a->corners[edge_a].normal)}
                   : (Gap){gap_b, dvec_neg(dvec_rotate(pose_b->turn, b->corners[edge_b].normal))};
    // Two segments in one line show no gap across it, however far apart they are.
    const bool in_line = a->count + b->count == 4 && fabs(gap.size) <= touching;
    if (!in_line &&
        (gap.size <= 0 || faces_edge(on_a ? &from_a : &from_b, on_a ? edge_a : edge_b, gap.size))) {
        return (Overlap){radii - gap.size, gap.normal, true};
    }
    if (!in_line && gap.size - radii > range) {
        return (Overlap){radii - gap.size, gap.normal, false};
    }
    const DVec to_b = dvec_rotate(pose_a->turn, shortest_offset(&from_a));
    const DVec to_a = dvec_rotate(pose_b->turn, shortest_offset(&from_b));
    gap = gap_of(dvec_dot(to_b, to_b) <= dvec_dot(to_a, to_a) ? to_b : dvec_neg(to_a), gap);
    return (Overlap){radii - gap.size, gap.normal, true};
}

double overlap_along(const ModelPiece *a, const Pose *pose_a, const ModelPiece *b,
                     const Pose *pose_b, DVec normal) {
    return a->radius + b->radius - dvec_dot(normal, dvec_sub(pose_b->center, pose_a->center)) -
           lowest_along(a, dvec_unrotate(pose_a->turn, dvec_neg(normal))) -
           lowest_along(b, dvec_unrotate(pose_b->turn, normal));
}
