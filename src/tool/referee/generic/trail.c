// A point p lies in a triangle abc, and an edge pq meets an edge ab, when
//     p − a = α·u + β·v,     u = b − a,     v = c − a or p − q
// with α and β in range. The three vectors are then coplanar, so (u × v)·(p − a) is zero. Between
// two stations that is a cubic in time (Provot 1997), whose roots lie between its turning points.
// In the plane there is no v, and it is a quadratic.
#include "tool/referee/generic/trail.h"

#include "facet.h"

enum {
    MOST_CHORDS = 256, // for one interval of a path
    HALVINGS = 52,
};

// Facets are taken to be this much larger, so that rounding opens no crack between two.
static const double overhang = 1e-9;

bool trail_of_corners(Trail *trail, const Path *const *paths, uint32_t count) {
    uint32_t next[DIMENSIONS];
    Station station = {.time = 0};
    for (uint32_t i = 0; i < count; i++) {
        station.points[i] = paths[i]->start.center;
        next[i] = 1;
    }
    trail->point_count = count;
    trail->stations.count = 0;
    while (ARRAY_PUSH(&default_allocator, trail->stations, station)) {
        if (station.time >= 1) {
            return true;
        }
        station.time = 1;
        for (uint32_t i = 0; i < count; i++) {
            station.time = dmin(station.time, path_knot(paths[i], next[i]).time);
        }
        for (uint32_t i = 0; i < count; i++) {
            station.points[i] = path_pose_at(paths[i], &next[i], station.time).center;
        }
    }
    return false;
}

// A ball's axes do not turn with it, since its outline does not.
static bool add_station(Trail *trail, const ModelPiece *piece, const DVec *heart, double time,
                        const Pose *pose) {
    Station station = {time, {pose_point(pose, heart[0])}};
    for (uint32_t i = 1; i < HEART_POINTS && i < trail->point_count; i++) {
        station.points[i] = piece->count == 1
                                ? dvec_add(station.points[0], dvec_sub(heart[i], heart[0]))
                                : pose_point(pose, heart[i]);
    }
    return ARRAY_PUSH(&default_allocator, trail->stations, station);
}

bool trail_of_heart(Trail *trail, const ModelPiece *piece, const Path *path, bool has_axes,
                    double radius, double sag) {
    DVec heart[HEART_POINTS] = {piece->centroid};
    if (has_axes) {
        piece_tips(piece, (piece->inner_radius - radius) / 2, heart + 1);
    }
    trail->point_count = has_axes ? HEART_POINTS : 1;
    trail->stations.count = 0;
    const double arm = has_axes ? piece->arm : dvec_length(piece->centroid);
    bool ok = add_station(trail, piece, heart, 0, &path->start);
    for (uint32_t knot = 0; ok && knot <= path->waypoint_count; knot++) {
        const Knot from = path_knot(path, knot), to = path_knot(path, knot + 1);
        const double turn = dspin_size(dspin_sub(to.pose.angle, from.pose.angle));
        const uint32_t chords = (uint32_t)dmin(ceil(turn * sqrt(arm / (8 * sag))), MOST_CHORDS);
        for (uint32_t i = 1; ok && i < chords; i++) {
            const double share = (double)i / chords;
            const Pose pose = pose_between(&from.pose, &to.pose, share);
            ok = add_station(trail, piece, heart, from.time + share * (to.time - from.time), &pose);
        }
        ok = ok && add_station(trail, piece, heart, to.time, &to.pose);
    }
    return ok;
}

// Both trails, at the two ends of a time in which neither has a station.
typedef struct Leg {
    Station visitor[2], facet[2];
    uint32_t visitor_count, facet_count;
    uint32_t contact;
    CrossingArray *crossings;
    bool ok;
} Leg;

// The vectors u, v and p − a.
typedef struct Triple {
    DVec u, v, offset;
} Triple;

static Triple triple_at(const Triple *ends, double share) {
    return (Triple){dvec_lerp(ends[0].u, ends[1].u, share), dvec_lerp(ends[0].v, ends[1].v, share),
                    dvec_lerp(ends[0].offset, ends[1].offset, share)};
}

// Bernstein's coefficients of the cubic. The outer two are its values at the ends, to the same bits
// as on the legs before and after.
static void find_heights(const Triple *ends, double *heights) {
    const DVec first = facet_normal(ends[0].u, ends[0].v);
    const DVec last = facet_normal(ends[1].u, ends[1].v);
    const DVec mixed =
        dvec_add(facet_normal(ends[0].u, ends[1].v), facet_normal(ends[1].u, ends[0].v));
    heights[0] = dvec_dot(first, ends[0].offset);
    heights[1] = (dvec_dot(mixed, ends[0].offset) + dvec_dot(first, ends[1].offset)) / 3;
    heights[2] = (dvec_dot(mixed, ends[1].offset) + dvec_dot(last, ends[0].offset)) / 3;
    heights[3] = dvec_dot(last, ends[1].offset);
}

static bool is_above(const double *heights, double share) {
    const double rest = 1 - share;
    return rest * rest * (rest * heights[0] + 3 * share * heights[1]) +
               share * share * (3 * rest * heights[2] + share * heights[3]) >
           0;
}

// The ends of three stretches, some perhaps empty, on which the cubic only rises or only falls.
static void find_stretches(const double *heights, double *ends) {
    const double c = heights[1] - heights[0], b = heights[2] - heights[1] - c;
    const double a = heights[3] - heights[2] - c - 2 * b;
    const double root = sqrt(dmax(b * b - a * c, 0));
    const double q = b > 0 ? -b - root : root - b;
    const double one = a != 0 ? dclamp(q / a, 0, 1) : 0, other = q != 0 ? dclamp(c / q, 0, 1) : 0;
    ends[0] = 0;
    ends[1] = dmin(one, other);
    ends[2] = dmax(one, other);
    ends[3] = 1;
}

static double find_root(const double *heights, double low, double high) {
    const bool above = is_above(heights, low);
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        *(is_above(heights, middle) == above ? &low : &high) = middle;
    }
    return high;
}

// A point of the visitor, if `from` is `to`, against the facet. Otherwise a line, against the edge
// between two of the facet's corners.
typedef struct Probe {
    uint32_t index, from, to;
    uint32_t corners[2];
} Probe;

static Triple triple_of(const Probe *probe, const DVec *visitor, const DVec *facet) {
    const DVec origin = facet[probe->corners[0]];
    return (Triple){dvec_sub(facet[probe->corners[1]], origin),
                    probe->from == probe->to ? dvec_sub(facet[DIMENSIONS - 1], origin)
                                             : dvec_sub(visitor[probe->from], visitor[probe->to]),
                    dvec_sub(visitor[probe->from], origin)};
}

static void add_if_within(Leg *leg, const Probe *probe, const Triple *ends, double share,
                          bool rising) {
    const bool is_line = probe->from != probe->to;
    const Triple now = triple_at(ends, share);
    double along[2];
    if (!facet_shares(now.u, now.v, now.offset, along) || dmin(along[0], along[1]) < -overhang ||
        (is_line ? dmax(along[0], along[1]) : along[0] + along[1]) > 1 + overhang) {
        return;
    }
    DVec places[2], misses[2];
    for (int i = 0; i < 2; i++) {
        const DVec *points = leg->visitor[i].points;
        places[i] = dvec_lerp(points[probe->from], points[probe->to], along[1]);
        misses[i] = dvec_add_scaled(dvec_add_scaled(ends[i].offset, -along[0], ends[i].u),
                                    -along[1], ends[i].v);
    }
    const double length = leg->facet[1].time - leg->facet[0].time;
    const Crossing crossing = {
        .time = leg->facet[0].time + share * length,
        .way = dvec_scale(rising ? 1 : -1, dvec_unit(facet_normal(now.u, now.v))),
        .place = dvec_lerp(places[0], places[1], share),
        .speed = length > 0 ? dvec_distance(misses[0], misses[1]) / length : 0,
        .probe = probe->index,
        .slices = is_line && leg->facet_count == 3,
        .contact = leg->contact};
    leg->ok &= ARRAY_PUSH(&default_allocator, *leg->crossings, crossing);
}

static void try_probe(Leg *leg, const Probe *probe) {
    const Triple ends[] = {triple_of(probe, leg->visitor[0].points, leg->facet[0].points),
                           triple_of(probe, leg->visitor[1].points, leg->facet[1].points)};
    double heights[4], stretches[4];
    find_heights(ends, heights);
    if ((heights[0] > 0) == (heights[1] > 0) && (heights[1] > 0) == (heights[2] > 0) &&
        (heights[2] > 0) == (heights[3] > 0)) {
        return;
    }
    find_stretches(heights, stretches);
    for (int i = 0; i < 3; i++) {
        const bool rising = is_above(heights, stretches[i + 1]);
        if (rising != is_above(heights, stretches[i])) {
            add_if_within(leg, probe, ends, find_root(heights, stretches[i], stretches[i + 1]),
                          rising);
        }
    }
}

static void try_line(Leg *leg, uint32_t index, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < (leg->facet_count == 3 ? 3 : 1); i++) {
        try_probe(leg, &(Probe){index, from, to, {i, (i + 1) % leg->facet_count}});
    }
}

static Bounds bounds_of(const DVec *points, uint32_t count) {
    Bounds bounds = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) {
        bounds = bounds_join(bounds, (Bounds){points[i], points[i]});
    }
    return bounds;
}

// Whether the one stays beyond the other along one of the world's axes.
static bool stay_apart(const Leg *leg) {
    DVec above = vector_of_equals(INFINITY), below = above;
    for (int i = 0; i < 2; i++) {
        const Bounds visitor = bounds_of(leg->visitor[i].points, leg->visitor_count);
        const Bounds facet = bounds_of(leg->facet[i].points, leg->facet_count);
        above = vector_least(above, dvec_sub(visitor.low, facet.high));
        below = vector_least(below, dvec_sub(facet.low, visitor.high));
    }
    bool apart = false;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        apart |= vector_part(vector_greatest(above, below), axis) > overhang;
    }
    return apart;
}

static void try_leg(Leg *leg) {
    if (stay_apart(leg)) {
        return;
    }
    if (leg->visitor_count == 2) {
        try_line(leg, 0, 0, 1);
        return;
    }
    if (leg->facet_count == DIMENSIONS) {
        try_probe(leg, &(Probe){.corners = {0, 1}});
    }
    for (uint32_t tip = 1; tip < leg->visitor_count; tip++) {
        try_line(leg, (tip + 1) / 2, 0, tip);
    }
}

// At `time`, which is no later than the station `*next`.
static void trail_at(const Trail *trail, uint32_t *next, double time, Station *station) {
    const Station *to = &trail->stations.at[*next], *from = to - 1;
    if (to->time <= time) {
        *station = *to;
        ++*next;
        return;
    }
    station->time = time;
    for (uint32_t i = 0; i < trail->point_count; i++) {
        station->points[i] = dvec_lerp(from->points[i], to->points[i],
                                       (time - from->time) / (to->time - from->time));
    }
}

bool trails_cross(const Trail *visitor, const Trail *facet, uint32_t contact,
                  CrossingArray *crossings) {
    Leg leg;
    leg.visitor[1] = visitor->stations.at[0];
    leg.facet[1] = facet->stations.at[0];
    leg.visitor_count = visitor->point_count;
    leg.facet_count = facet->point_count;
    leg.contact = contact;
    leg.crossings = crossings;
    leg.ok = true;
    for (uint32_t own = 1, other = 1; leg.facet[1].time < 1;) {
        const double time = dmin(visitor->stations.at[own].time, facet->stations.at[other].time);
        leg.visitor[0] = leg.visitor[1];
        leg.facet[0] = leg.facet[1];
        trail_at(visitor, &own, time, &leg.visitor[1]);
        trail_at(facet, &other, time, &leg.facet[1]);
        try_leg(&leg);
    }
    return leg.ok;
}
