#include "soft/encounter.h"

#include "geometry/manifold.h"
#include "soft/surface.h"

#include <float.h>

// Running out reports a meeting, which is safe.
enum {
    MOST_ADVANCES = 200,
};

// A point of a simplex, by its corners' weights.
typedef struct Spot {
    double weight[3];
    DVec point;
} Spot;

static double square_distance(DVec a, DVec b) {
    const DVec between = dvec_sub(b, a);
    return dvec_dot(between, between);
}

static double share_nearest(DVec from, DVec span, DVec target) {
    return dclamp(dvec_dot(dvec_sub(target, from), span) / (dvec_dot(span, span) + 1e-300), 0, 1);
}

static Spot spot_on_edge(const DVec *points, uint32_t from, uint32_t to, DVec target) {
    const DVec span = dvec_sub(points[to], points[from]);
    const double share = share_nearest(points[from], span, target);
    Spot spot = {.point = dvec_add_scaled(points[from], share, span)};
    spot.weight[from] = 1 - share;
    spot.weight[to] = share;
    return spot;
}

// Outside the triangle, the nearest point is on an edge whose far corner has no weight.
static Spot spot_on_triangle(const DVec *points, DVec target) {
    const DVec u = dvec_sub(points[1], points[0]);
    const DVec v = dvec_sub(points[FACET_CORNERS - 1], points[0]);
    const DVec w = dvec_sub(target, points[0]);
    const double uu = dvec_dot(u, u);
    const double uv = dvec_dot(u, v);
    const double vv = dvec_dot(v, v);
    const double area = uu * vv - uv * uv;
    const double second = vv * dvec_dot(w, u) - uv * dvec_dot(w, v);
    const double third = uu * dvec_dot(w, v) - uv * dvec_dot(w, u);
    const double parts[3] = {area - second - third, second, third};
    const bool flat = !(area > 1e-12 * uu * vv);
    Spot best = {0};
    double least = INFINITY;
    for (uint32_t far = 0; far < FACET_CORNERS; far++) {
        if (flat || parts[far] < 0) {
            const uint32_t from = next_index(far, FACET_CORNERS);
            const Spot spot = spot_on_edge(points, from, next_index(from, FACET_CORNERS), target);
            if (square_distance(spot.point, target) < least) {
                least = square_distance(spot.point, target);
                best = spot;
            }
        }
    }
    if (least < INFINITY || flat) {
        return best;
    }
    best = (Spot){.weight = {parts[0] / area, second / area, third / area}};
    best.point = dvec_add_scaled(dvec_add_scaled(points[0], best.weight[1], u), best.weight[2], v);
    return best;
}

static Spot nearest_spot(const DVec *points, uint32_t count, DVec target) {
    if (count == 1) {
        return (Spot){{1}, points[0]};
    }
    return DIMENSIONS > 2 && count > 2 ? spot_on_triangle(points, target)
                                       : spot_on_edge(points, 0, 1, target);
}

// The point of the second edge that is nearest to the first.
static Spot spot_across(const DVec first[2], const DVec second[2]) {
    const DVec u = dvec_sub(first[1], first[0]);
    const DVec v = dvec_sub(second[1], second[0]);
    const DVec w = dvec_sub(second[0], first[0]);
    const double uv = dvec_dot(u, v);
    const double both = dvec_dot(u, u) * dvec_dot(v, v);
    const double share =
        both - uv * uv > 1e-12 * both
            ? dclamp((dvec_dot(v, v) * dvec_dot(w, u) - uv * dvec_dot(w, v)) / (both - uv * uv), 0,
                     1)
            : 0.5;
    return spot_on_edge(second, 0, 1, dvec_add_scaled(first[0], share, u));
}

static void take_weights(float weight[FACET_CORNERS], const Spot *spot) {
    for (int i = 0; i < FACET_CORNERS; i++) {
        weight[i] = (float)spot->weight[i];
    }
}

static void near_spot(const Encounter *encounter, const DVec *points, Spot other, float margin,
                      Nearness *nearness) {
    const Spot own = nearest_spot(points, encounter->side[SIDE_A].count, other.point);
    const DVec between = dvec_sub(other.point, own.point);
    const double distance = dvec_length(between);
    nearness->separation = (float)distance - encounter_radius(encounter);
    nearness->normal =
        vec_from(distance > 0 ? dvec_scale(1 / distance, between) : dvec_major_axis(between));
    nearness->count = nearness->separation <= margin;
    NearPoint *point = &nearness->points[0];
    point->separation = nearness->separation;
    point->point = own.point;
    take_weights(point->weight[SIDE_A], &own);
    take_weights(point->weight[SIDE_B], &other);
}

static void near_hull(const Corners *own, const DVec *points, const PlacedHull *piece, float margin,
                      Nearness *nearness) {
    FacetHull room;
    const PlacedHull facet = hull_of_corners(&room, points, own->count, own->radius);
    Facing facing;
    facing_init(&facing, &facet, piece);
    const Axis axis = facing_axis(&facing, FLT_MAX);
    nearness->separation = axis.separation;
    nearness->normal = axis_world_normal(&facing, &axis);
    nearness->count = 0;
    if (axis.separation > margin) {
        return;
    }
    Manifold manifold;
    manifold_make(&manifold, &facing, &axis, margin);
    nearness->normal = manifold.count > 0 ? manifold.normal : nearness->normal;
    for (; nearness->count < manifold.count; nearness->count++) {
        const DVec core = dvec_add_scaled(manifold_point(&manifold, nearness->count), -own->radius,
                                          dvec_from(manifold.normal));
        const Spot spot = nearest_spot(points, own->count, core);
        NearPoint *point = &nearness->points[nearness->count];
        *point = (NearPoint){manifold.points[nearness->count].separation, .point = spot.point};
        take_weights(point->weight[SIDE_A], &spot);
    }
}

void encounter_at(const Encounter *encounter, double time, float margin, Nearness *nearness) {
    DVec points[2][FACET_CORNERS] = {0};
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        for (uint32_t i = 0; i < encounter->side[side].count; i++) {
            points[side][i] = corner_at(&encounter->side[side], i, time);
        }
    }
    nearness->time = time;
    Spot other = {{1}, points[SIDE_B][0]};
    if (encounter->side[SIDE_B].count == 0) {
        const PlacedHull piece = mover_at(&encounter->piece, time);
        if (piece.hull->convex.count > 1) {
            near_hull(&encounter->side[SIDE_A], points[SIDE_A], &piece, margin, nearness);
            return;
        }
        other.point = piece.center;
    } else if (encounter->side[SIDE_B].count > 1) {
        other = spot_across(points[SIDE_A], points[SIDE_B]);
    }
    near_spot(encounter, points[SIDE_A], other, margin, nearness);
}

// Points along a fixed normal.
typedef struct Heights {
    uint32_t count;
    double height[FACET_CORNERS], rate[FACET_CORNERS];
    double least;
} Heights;

static Heights heights_of(const Corners *corners, DVec normal, double time) {
    Heights heights = {.count = corners->count, .least = INFINITY};
    for (uint32_t i = 0; i < corners->count; i++) {
        heights.height[i] = dvec_dot(normal, corner_at(corners, i, time));
        heights.rate[i] = dvec_dot(normal, corners->shift[i]);
        heights.least = dmin(heights.least, heights.height[i]);
    }
    return heights;
}

// How long a point stays clear of all of the facet's, as in sweep.h. `own` are measured the other
// way, so that heights add.
static double time_clear(const Heights *own, double room, double rate, double bend) {
    double shortest = INFINITY;
    for (uint32_t i = 0; i < own->count; i++) {
        const double height = room + (own->height[i] - own->least);
        const double parting = rate + own->rate[i];
        if (bend > 0) {
            const double root = sqrt(parting * parting + 2 * bend * height);
            shortest = dmin(shortest,
                            parting < 0 ? 2 * height / (root - parting) : (root + parting) / bend);
        } else if (parting < 0) {
            shortest = dmin(shortest, -height / parting);
        }
    }
    return shortest;
}

static double piece_time_clear(const Heights *own, const Mover *piece, DVec normal, double time,
                               double room) {
    const BodySweep *sweep = &piece->sweep;
    const Convex *convex = &piece->hull->convex;
    const double rate = dvec_dot(normal, sweep->shift);
    const double reach = dvec_taxicab(piece->offset) + convex->core_extent;
    if (dspin_is_zero(sweep->turn) || reach == 0) {
        return time_clear(own, room, rate, 0);
    }
    const DRot rotation = sweep_rotation(sweep, time);
    const DVec up = dvec_unrotate(rotation, normal);
    const DVec rising = dvec_unrotate(rotation, dvec_neg(dspin_cross(sweep->turn, normal)));
    const double bend = dspin_dot(sweep->turn, sweep->turn) * reach;
    const double lowest = convex_lowest(convex, vec_from(up));
    double shortest = INFINITY;
    for (uint32_t i = 0; i < convex->count; i++) {
        const DVec vertex = hull_vertex(piece->hull, i);
        shortest = dmin(shortest,
                        time_clear(own, room + dmax(dvec_dot(up, vertex) - lowest, 0),
                                   rate + dvec_dot(rising, dvec_add(vertex, piece->offset)), bend));
    }
    return shortest;
}

// How long the present normal is sure to lose less than `room` of its separation.
static double safe_advance(const Encounter *encounter, const Nearness *nearness, double room) {
    const DVec normal = dvec_from(nearness->normal);
    const Heights own = heights_of(&encounter->side[SIDE_A], dvec_neg(normal), nearness->time);
    if (encounter->side[SIDE_B].count == 0) {
        return piece_time_clear(&own, &encounter->piece, normal, nearness->time, room);
    }
    const Heights other = heights_of(&encounter->side[SIDE_B], normal, nearness->time);
    double shortest = INFINITY;
    for (uint32_t i = 0; i < other.count; i++) {
        shortest = dmin(shortest,
                        time_clear(&own, room + (other.height[i] - other.least), other.rate[i], 0));
    }
    return shortest;
}

bool advance_encounter(const Encounter *encounter, double to, float level, float tolerance,
                       float margin, Nearness *nearness) {
    for (int advance = 0; advance < MOST_ADVANCES && nearness->separation > level + tolerance;
         advance++) {
        const double next =
            nearness->time + safe_advance(encounter, nearness, nearness->separation - level);
        if (!(next < to)) {
            return false;
        }
        encounter_at(encounter, next, margin, nearness);
    }
    return true;
}

double sweep_encounter(const Encounter *encounter, double from, double to, SweepDepths depths,
                       Nearness *nearness) {
    const float no_points = -FLT_MAX;
    encounter_at(encounter, from, no_points, nearness);
    if (!narrow_give(&depths, nearness->separation)) {
        return NO_IMPACT;
    }
    const float meeting_level = minf(depths.touch, nearness->separation - depths.give);
    const float impact_level = minf(-depths.allowed, meeting_level);
    if (!advance_encounter(encounter, to, meeting_level, depths.give / 4, no_points, nearness)) {
        return NO_IMPACT;
    }
    Nearness later = *nearness;
    return advance_encounter(encounter, to, impact_level, depths.give / 4, no_points, &later)
               ? nearness->time
               : NO_IMPACT;
}
