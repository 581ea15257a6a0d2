// Where on the host a contact is, and what takes the place of one that is on a seam.
#include "collision/meeting.h"
#include "collision/seam_probe.h"

// Sines of angles to a face's normal. Within the first, a normal is the face's own. Within the
// second, the visitor rests on the face, and needs its support even where that ends.
static const float same_direction = 2e-3F;
static const float resting_tilt = 0.02F;

// In metres: a manifold's points may stray this far from the features that they stand for.
static const float most_stray = 3e-3F;

static const Convex *host_of(const SeamSite *site) {
    return site->facing->side[site->side];
}

static Vec outward_normal(const SeamSite *site, const Manifold *manifold) {
    return site->side == SIDE_A ? manifold->normal : vec_neg(manifold->normal);
}

static bool is_aligned(Vec a, Vec b, float sine) {
    const Vec across = vec_cross(a, b);
    return vec_dot(a, b) > 0 && vec_dot(across, across) < sine * sine;
}

static DVec point_on_host(const SeamSite *site, const Manifold *manifold, uint32_t point) {
    const float across = site->side == SIDE_B ? manifold->points[point].separation : 0;
    return dvec_add_scaled(manifold_point(manifold, point), across, dvec_from(manifold->normal));
}

static bool face_is_hidden(const SeamSite *site, const Manifold *manifold, uint32_t face) {
    return place_is_hidden(site, &(SeamPlace){.spots = {point_on_host(site, manifold, 0)},
                                              .spot_count = 1,
                                              .normal = outward_normal(site, manifold),
                                              .face = face});
}

// The point of the host's surface that is over a vertex of its core.
static DVec corner_of(const SeamSite *site, uint32_t vertex, Vec normal) {
    const PlacedHull *host = &site->placed[site->side];
    const DVec arm =
        dvec_rotate(quat_unit(drot_from(host->rotation)), hull_vertex(host->hull, vertex));
    return dvec_add_scaled(dvec_add(host->center, arm), host->hull->convex.radius,
                           dvec_from(normal));
}

// An edge is judged to both sides of a point. So a wall that it runs into does not hide it.
static void spots_on_edge(const SeamSite *site, uint32_t edge, DVec near, SeamPlace *place) {
    const uint16_t *ends = convex_edges(host_of(site))[edge].vertices;
    const DVec start = corner_of(site, ends[0], place->normal);
    const DVec span = dvec_sub(corner_of(site, ends[1], place->normal), start);
    const double length = dvec_length(span);
    const double along = dclamp(dvec_dot(dvec_sub(near, start), span) / (length * length), 0, 1);
    const double window = usual_sinking(site) / length;
    place->spots[0] = dvec_add_scaled(start, dmax(along - window, 0), span);
    place->spots[1] = dvec_add_scaled(start, dmin(along + window, 1), span);
    place->spot_count = 2;
}

// Of the edges at a vertex, one that lies across a normal, or NONE.
static uint32_t level_edge(const SeamSite *site, uint32_t vertex, Vec normal) {
    const Convex *host = host_of(site);
    const Vec own = vec_unrotate(site->placed[site->side].rotation, normal);
    uint32_t level = NONE;
    float least = least_rise;
    for (uint32_t edge = 0; edge < host->edge_count; edge++) {
        const uint16_t *ends = convex_edges(host)[edge].vertices;
        if (ends[0] == vertex || ends[1] == vertex) {
            const Vec span = vec_sub(convex_vertex(host, ends[1]), convex_vertex(host, ends[0]));
            const float slope = fabsf(vec_dot(own, span)) / vec_length(span);
            level = slope < least ? edge : level;
            least = minf(slope, least);
        }
    }
    return level;
}

static bool has_point_at(const SeamSite *site, const Manifold *manifold, DVec corner) {
    bool has = false;
    for (uint32_t i = 0; i < manifold->count; i++) {
        has |= dvec_distance(point_on_host(site, manifold, i), corner) < most_stray;
    }
    return has;
}

void prefer_face(const SeamSite *site, Axis *axis, Manifold *manifold, float margin) {
    if (host_of(site)->kind != CORE_FLAT || (axis->on_face && axis->owner == site->side)) {
        return;
    }
    const Vec normal = outward_normal(site, manifold);
    const Vec front =
        vec_rotate(site->placed[site->side].rotation, convex_normal(host_of(site), 0));
    const bool back = vec_dot(front, normal) < 0;
    const Vec own = back ? vec_neg(front) : front;
    if (!is_aligned(own, normal, same_direction)) {
        return;
    }
    *axis = facing_face_axis(site->facing, site->side, back);
    Manifold flat;
    manifold_on_axis(&flat, site->facing, axis, margin);
    if (flat.count > 0) {
        *manifold = flat;
    } else {
        manifold->normal = site->side == SIDE_A ? own : vec_neg(own);
    }
}

bool is_on_seam(const SeamSite *site, const Axis *axis, const Manifold *manifold) {
    const bool owns = axis->owner == site->side;
    const uint32_t feature = owns ? axis->feature : axis->opposite;
    if (axis->on_face && owns) {
        return face_is_hidden(site, manifold, feature);
    }
    SeamPlace place = {.spot_count = 1,
                       .normal = outward_normal(site, manifold),
                       .on_edge = true,
                       .face = host_of(site)->kind == CORE_FLAT ? 0 : NONE,
                       .separation = axis->separation};
    uint32_t edge = feature;
    if (axis->kind[site->side] == FEATURE_VERTEX) {
        // An edge that lies along the visitor's face is named by one end, which may be far away.
        place.spots[0] = corner_of(site, feature, place.normal);
        edge = axis->on_face && !has_point_at(site, manifold, place.spots[0])
                   ? level_edge(site, feature, place.normal)
                   : NONE;
    }
    if (edge != NONE) {
        spots_on_edge(site, edge, point_on_host(site, manifold, 0), &place);
    }
    return place_is_hidden(site, &place);
}

// A face serves if the visitor's lowest point is over it, or the visitor rests on it or has sunk
// deep. Otherwise its points are only where it ends, and over a ridge they would be ghosts.
Manifold manifold_off_seam(const SeamSite *site, Axis *axis, const Manifold *manifold,
                           float margin) {
    const Convex *host = host_of(site);
    const Vec normal =
        vec_unrotate(site->placed[site->side].rotation, outward_normal(site, manifold));
    const float allowance =
        0.25F * method_deep(site->scene, host, site->facing->side[side_opposite(site->side)]);
    const bool one_way =
        piece_has(site->scene, site->host, PIECE_ONE_WAY); // whose sides hold nothing
    float deepest = one_way ? -INFINITY : minf(axis->separation, 0) - allowance;
    Manifold best = {0};
    Axis chosen = *axis;
    for (uint32_t face = 0; face < host->face_count; face++) {
        const Vec own = convex_normal(host, face);
        if (vec_dot(own, normal) < -0.1F ||
            (axis->on_face && axis->owner == site->side && axis->feature == face)) {
            continue;
        }
        const Axis other = facing_face_axis(site->facing, site->side, face);
        const bool needed = is_aligned(own, normal, resting_tilt) || axis->separation < -allowance;
        if (other.separation > margin || (!needed && other.separation < deepest - joined_within)) {
            continue;
        }
        Manifold turned;
        manifold_on_axis(&turned, site->facing, &other, margin);
        if (turned.count > 0 && turned.points[0].separation > deepest &&
            (needed || turned.points[0].separation < other.separation + joined_within) &&
            !face_is_hidden(site, &turned, face)) {
            best = turned;
            chosen = other;
            deepest = turned.points[0].separation;
        }
    }
    *axis = chosen;
    return best;
}
