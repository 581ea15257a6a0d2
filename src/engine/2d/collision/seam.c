#include "collision/seam.h"

#include "collision/meeting.h"

// A point on the host's surface and a direction out of it, in the world as it is placed now.
typedef struct Probe {
    const SeamSite *site;
    DVec point;
    Vec normal;
    bool hidden;
} Probe;

static bool check_neighbor(void *context, uint32_t piece) {
    static const Hull dot = {.convex = {.count = 1}};
    Probe *probe = context;
    if (!is_seam_neighbor(probe->site, piece)) {
        return true;
    }
    const PlacedHull neighbor = piece_placed(probe->site->scene, piece);
    const PlacedHull point = {&dot, probe->point, {1, 0}};
    Facing facing;
    facing_init(&facing, &neighbor, &point);
    const Convex *convex = facing.side[SIDE_A];
    const Vec seen = convex_vertex(facing.side[SIDE_B], 0);
    bool rises = false;
    for (uint32_t i = 0; i < convex->count; i++) {
        const Vec offset = vec_sub(convex_vertex(convex, i), seen);
        const float height = vec_dot(probe->normal, offset) + convex->radius;
        rises |= height > joined_within + least_rise * (fabsf(offset.x) + fabsf(offset.y));
    }
    probe->hidden = rises && facing_axis(&facing, joined_within).separation <= joined_within;
    return !probe->hidden;
}

// `point` and `normal` are in the facing's frame. A sweep may have the host elsewhere than its
// neighbours are placed, so they go by way of the host's own frame.
static bool is_hidden(const SeamSite *site, Vec point, Vec normal) {
    const Facing *facing = site->facing;
    const PlacedHull *host = &site->placed[site->side];
    const Placement *now = &site->scene->placements.at[site->host];
    const Rot since = rot_between(host->rotation, now->rotation);
    const DVec seen = dvec_add(facing->origin, dvec_from(vec_rotate(facing->rotation, point)));
    const DVec world =
        piece_has(site->scene, site->host, PIECE_STATIC)
            ? seen
            : dvec_add(now->center, dvec_rotate(drot_from(since), dvec_sub(seen, host->center)));
    Probe probe = {site, world, vec_rotate(since, vec_rotate(facing->rotation, normal)), false};
    const TreeKind kind = now->traits & PIECE_STATIC ? TREE_STATIC : TREE_MOVING;
    tree_query(&site->scene->trees[kind], box_at(world, box_of_radius(joined_within)),
               check_neighbor, &probe);
    return probe.hidden;
}

// A face is open if any of it near the visitor is. Looking to both sides keeps the faces of an
// inside corner, each of which is hidden by the other at the very corner.
static bool is_face_open(const SeamSite *site, uint32_t face, float along) {
    const Convex *host = site->facing->side[site->side];
    const Convex *visitor = site->facing->side[side_opposite(site->side)];
    const Vec normal = convex_normal(host, face);
    const float low = vec_cross(normal, convex_vertex(host, face));
    const float high = vec_cross(normal, convex_vertex(host, convex_next(host, face)));
    const float inset = minf(8 * joined_within, 0.5F * (high - low));
    const float window = maxf(0.5F * visitor->inner_radius, 0.02F) + host->radius;
    const Vec surface = vec_scale(host->offset.at[face] + host->radius, normal);
    const float offsets[] = {0, window, -window};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        const float at = clampf(clampf(along, low, high) + offsets[i], low + inset, high - inset);
        if (!is_hidden(site, vec_add_scaled(surface, at, vec_left(normal)), normal)) {
            return true;
        }
    }
    return false;
}

// The first point and the normal, on and out of the host, in the facing's frame.
typedef struct Spot {
    Vec point, normal;
} Spot;

static Spot spot_on_host(const SeamSite *site, const Axis *axis, const Manifold *manifold) {
    const Vec normal = axis->owner == site->side ? axis->normal : vec_neg(axis->normal);
    const Vec on_a = vec_unrotate(site->facing->rotation, manifold->points[0].on_a);
    const float across = site->side == SIDE_B ? -manifold->points[0].separation : 0;
    return (Spot){vec_add_scaled(on_a, across, normal), normal};
}

// In a plane the separating axis already does.
void prefer_face(const SeamSite *site, Axis *axis, Manifold *manifold, float margin) {
    (void)site, (void)axis, (void)manifold, (void)margin;
}

bool is_on_seam(const SeamSite *site, const Axis *axis, const Manifold *manifold) {
    const Spot spot = spot_on_host(site, axis, manifold);
    if (axis->on_face && axis->owner == site->side) {
        return !is_face_open(site, axis->feature, vec_cross(spot.normal, spot.point));
    }
    return is_hidden(site, spot.point, spot.normal);
}

// A face that the visitor lies far behind, or on the host's other side, is not what it meets.
Manifold manifold_off_seam(const SeamSite *site, Axis *axis, const Manifold *manifold,
                           float margin) {
    const Convex *host = site->facing->side[site->side];
    const Convex *visitor = site->facing->side[side_opposite(site->side)];
    const Spot spot = spot_on_host(site, axis, manifold);
    Manifold best = {0};
    float deepest = minf(axis->separation, 0) - 0.25F * method_deep(site->scene, host, visitor);
    if (piece_has(site->scene, site->host, PIECE_ONE_WAY)) { // whose sides would hold nothing
        deepest = -INFINITY;
    }
    for (uint32_t face = 0; face < host->count && host->count > 1; face++) {
        const Axis other = facing_face_axis(site->facing, site->side, face);
        if (vec_dot(other.normal, spot.normal) < -0.1F) {
            continue;
        }
        Manifold turned;
        manifold_on_axis(&turned, site->facing, &other, margin);
        if (turned.count > 0 && turned.points[0].separation > deepest &&
            is_face_open(site, face, vec_cross(other.normal, spot.point))) {
            best = turned;
            deepest = turned.points[0].separation;
        }
    }
    // If no neighbour has stopped the visitor by this depth, a bad normal is better than none.
    const float deep =
        method_deep(site->scene, site->facing->side[SIDE_A], site->facing->side[SIDE_B]);
    return best.count > 0 || axis->separation > -0.5F * deep ? best : *manifold;
}
