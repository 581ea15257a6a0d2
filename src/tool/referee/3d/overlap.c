// Two cores A and B overlap if their difference A − B holds the origin. Otherwise their distance is
// that of the difference from the origin, which simplices of its points close in on (Gilbert,
// Johnson and Keerthi 1988). If they do, their depth is the distance to its nearest face, which a
// polytope grows towards. The radii add to either. With o(n) their overlap along a unit vector n,
//     o(n) = r_a + r_b + max n·a − min n·b  (a in A, b in B),     depth = min o(n) over all n
// The answer is always o(n) of some n, so rounding can never make two pieces seem farther apart.
#include "tool/referee/generic/overlap.h"

#include "tool/referee/3d/form.h"
#include "tool/referee/3d/polytope.h"

enum {
    MOST_STEPS = 64,
    MOST_POINTS = 256,
};

// Of the pieces' size. Closer than this, a direction from one core to the other is only noise.
static const double touching_share = 1e-11;
// A bound on a distance that is out of range is good enough at this share of it.
static const double rough_share = 0.9;

// A − B, along a's axes.
typedef struct Difference {
    const ModelPiece *a, *b;
    PhysimMat3 turn, unturn; // of b
    DVec shift;
    double tolerance;
} Difference;

// Up to three points of the difference, and the way from the nearest point between them to the
// origin. Four points hold the origin.
typedef struct Simplex {
    DVec points[4];
    uint32_t count;
    DVec way;
} Simplex;

// The overlap of the cores along a unit vector.
typedef struct Reach {
    double size;
    DVec normal;
} Reach;

static inline DVec seen_from_a(const Difference *difference, DVec point) {
    return dvec_add(difference->shift, mat3_times(difference->turn, point));
}

static DVec farthest_point(const void *set, DVec direction) {
    const Difference *difference = set;
    const DVec back = dvec_neg(mat3_times(difference->unturn, direction));
    return dvec_sub(farthest_corner(difference->a, direction),
                    seen_from_a(difference, farthest_corner(difference->b, back)));
}

// Cross products keep the direction of a short way to a long edge or a wide face.
static Simplex nearest_on_edge(DVec p, DVec q) {
    const DVec along = dvec_sub(q, p);
    if (dvec_dot(along, p) >= 0 || dvec_dot(along, q) <= 0) {
        const DVec end = dvec_dot(along, p) >= 0 ? p : q;
        return (Simplex){{end}, 1, dvec_neg(end)};
    }
    const DVec way = dvec_cross(along, dvec_cross(along, p));
    return (Simplex){{p, q}, 2, dvec_scale(1 / dvec_dot(along, along), way)};
}

static inline void keep_nearer(Simplex *best, Simplex other) {
    if (best->count == 0 || dvec_dot(other.way, other.way) < dvec_dot(best->way, best->way)) {
        *best = other;
    }
}

static Simplex nearest_on_triangle(DVec p, DVec q, DVec r) {
    const DVec corners[] = {p, q, r, p};
    const DVec normal = dvec_cross(dvec_sub(q, p), dvec_sub(r, p));
    Simplex best = {.count = 0};
    for (int i = 0; i < 3; i++) {
        const DVec outward = dvec_cross(dvec_sub(corners[i + 1], corners[i]), normal);
        if (dvec_dot(outward, corners[i]) <= 0) {
            keep_nearer(&best, nearest_on_edge(corners[i], corners[i + 1]));
        }
    }
    if (best.count > 0) {
        return best;
    }
    return (Simplex){
        {p, q, r}, 3, dvec_scale(-dvec_dot(normal, p) / dvec_dot(normal, normal), normal)};
}

// The new point lies beyond the old ones, so only a face that has it can be nearer.
static Simplex nearest_with(const Simplex *old, DVec point) {
    const DVec *points = old->points;
    if (old->count < 3) {
        return old->count == 1 ? nearest_on_edge(points[0], point)
                               : nearest_on_triangle(points[0], points[1], point);
    }
    Simplex best = {.count = 0};
    for (int i = 0; i < 3; i++) {
        const DVec p = points[i], q = points[(i + 1) % 3], opposite = points[(i + 2) % 3];
        const DVec normal = dvec_cross(dvec_sub(p, point), dvec_sub(q, point));
        if (dvec_dot(normal, point) * dvec_dot(normal, dvec_sub(opposite, point)) >= 0) {
            keep_nearer(&best, nearest_on_triangle(p, q, point));
        }
    }
    return best.count > 0 ? best
                          : (Simplex){{points[0], points[1], points[2], point}, 4, {0, 0, 0}};
}

static inline DVec try_normal(const Difference *difference, DVec normal, Reach *least) {
    const DVec point = farthest_point(difference, normal);
    const double size = dvec_dot(normal, point);
    if (size < least->size) {
        *least = (Reach){size, normal};
    }
    return point;
}

static void find_depth(const Difference *difference, const Simplex *simplex, Reach *least) {
    DVec points[MOST_POINTS];
    Rim rims[MOST_POINTS];
    Facet facets[2 * MOST_POINTS];
    uint32_t slots[2 * MOST_POINTS];
    Polytope polytope = {points,         facets, rims,        slots,
                         simplex->count, 0,      MOST_POINTS, difference->tolerance};
    for (uint32_t i = 0; i < simplex->count; i++) {
        points[i] = simplex->points[i];
    }
    DVec flat;
    if (!polytope_begin(&polytope, farthest_point, difference, &flat)) {
        try_normal(difference, flat, least);
        return;
    }
    for (;;) {
        uint32_t nearest = NONE;
        double lowest = least->size - difference->tolerance;
        for (uint32_t i = 0; i < polytope.facet_count; i++) {
            if (facets[i].offset < lowest && !facets[i].settled) {
                nearest = i;
                lowest = facets[i].offset;
            }
        }
        if (nearest == NONE) {
            return;
        }
        const DVec normal = facets[nearest].normal;
        if (dvec_is_zero(normal)) {
            facets[nearest].settled = true;
            continue;
        }
        const DVec point = try_normal(difference, normal, least);
        if (least->size <= lowest + difference->tolerance ||
            !polytope_add(&polytope, nearest, point)) {
            facets[nearest].settled = true;
        }
    }
}

// A triangle starts whole, against the other's corner that is nearest its plane.
static Simplex first_simplex(const Difference *difference, Reach *least) {
    const DVec apart =
        dvec_sub(seen_from_a(difference, difference->b->centroid), difference->a->centroid);
    if (difference->a->surface) {
        const Corner *corners = difference->a->corners;
        const DVec up = dvec_cross(dvec_sub(corners[1].point, corners[0].point),
                                   dvec_sub(corners[2].point, corners[0].point));
        const DVec down =
            mat3_times(difference->unturn, dvec_dot(up, apart) > 0 ? dvec_neg(up) : up);
        const DVec point = seen_from_a(difference, farthest_corner(difference->b, down));
        return nearest_on_triangle(dvec_sub(corners[0].point, point),
                                   dvec_sub(corners[1].point, point),
                                   dvec_sub(corners[2].point, point));
    }
    const double distance = dvec_length(apart);
    const DVec way =
        distance > difference->tolerance ? dvec_scale(1 / distance, apart) : least->normal;
    const DVec start = try_normal(difference, way, least);
    return (Simplex){{start}, 1, dvec_neg(start)};
}

// True if it is exact. `far` is the distance of the cores beyond which it need not be.
static bool find_least_reach(const Difference *difference, double far, Reach *least) {
    Simplex simplex = first_simplex(difference, least);
    double distance = dvec_length(simplex.way);
    for (int step = 0; step < MOST_STEPS && distance > difference->tolerance; step++) {
        const DVec point = try_normal(difference, dvec_scale(1 / distance, simplex.way), least);
        if (distance + least->size <= difference->tolerance) {
            return true;
        }
        if (-least->size > dmax(far, rough_share * distance)) {
            return false;
        }
        const Simplex next = nearest_with(&simplex, point);
        const double nearer = dvec_length(next.way);
        if (!(nearer <= distance)) {
            break;
        }
        simplex = next;
        distance = nearer;
    }
    if (least->size > -difference->tolerance) {
        find_depth(difference, &simplex, least);
    }
    return true;
}

Overlap overlap_measure(const ModelPiece *a, const Pose *pose_a, const ModelPiece *b,
                        const Pose *pose_b, double range) {
    const double radii = a->radius + b->radius;
    const DVec shift = dvec_sub(pose_b->center, pose_a->center);
    if (a->count == 1 && b->count == 1) {
        const DVec apart = dvec_sub(dvec_add(shift, dvec_rotate(pose_b->turn, b->corners[0].point)),
                                    dvec_rotate(pose_a->turn, a->corners[0].point));
        const double size = dvec_length(apart);
        return (Overlap){
            radii - size,
            size > touching_share * radii ? dvec_scale(1 / size, apart) : (DVec){1, 0, 0}, true};
    }
    const PhysimMat3 turn = mat3_from_quat(quat_mul(quat_inverse(pose_a->turn), pose_b->turn));
    const Difference difference = {a,
                                   b,
                                   turn,
                                   mat3_transpose(turn),
                                   dvec_unrotate(pose_a->turn, shift),
                                   touching_share * (a->extent + b->extent)};
    Reach least = {INFINITY, {1, 0, 0}};
    const bool exact = find_least_reach(&difference, radii + range, &least);
    return (Overlap){radii + least.size, dvec_rotate(pose_a->turn, least.normal), exact};
}

static inline double height_along(const ModelPiece *piece, const Pose *pose, DVec direction) {
    const DVec own = dvec_unrotate(pose->turn, direction);
    double most = dvec_dot(own, piece->corners[0].point);
    for (uint32_t i = 1; i < piece->count; i++) {
        most = dmax(most, dvec_dot(own, piece->corners[i].point));
    }
    return piece->radius + most;
}

double overlap_along(const ModelPiece *a, const Pose *pose_a, const ModelPiece *b,
                     const Pose *pose_b, DVec normal) {
    return height_along(a, pose_a, normal) + height_along(b, pose_b, dvec_neg(normal)) -
           dvec_dot(normal, dvec_sub(pose_b->center, pose_a->center));
}
