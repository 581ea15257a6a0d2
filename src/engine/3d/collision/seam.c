// A point on an edge or a corner is hidden by a neighbour that touches it and reaches farther along
// the normal than the host does. That orders the pieces round a ridge, so one always keeps it.
//
// A face is hidden if it lies wholly under a neighbour's face that the visitor is on: the side of a
// tile, whether that is solid or a mesh.
#include "collision/seam.h"

#include "collision/meeting.h"

// Sines of angles to a face's normal. Within the first, a normal is the face's own. Within the
// second, the visitor rests on the face, and needs its support even where that ends.
static const float same_direction = 2e-3F;
static const float resting_tilt = 0.02F;

// Faces whose normals have a greater cosine lie over each other, and neither is in the way.
static const float most_parallel = 0.7F;

// In metres: the deepest that a visitor is taken to have sunk into what bears it.
static const float most_sunk = 0.02F;

// What floats lose of a height, as a share of the pieces' sizes.
static const float rounding = 0x1p-19F;

// A point on the host's surface and a direction out of it, in the world as it is placed now.
typedef struct Probe {
    const SeamSite *site;
    PlacedHull host;
    DVec point, visitor; // the latter's centroid
    Vec normal;
    float summit;  // how far the host reaches along the normal, from the point
    bool on_edge;  // or on a corner
    uint32_t face; // that may be buried, or NONE
    float sunk;    // how far under a neighbour the point may then be
    bool hidden;
} Probe;

static const Convex *host_of(const SeamSite *site) {
    return site->facing->side[site->side];
}

static float site_deep(const SeamSite *site) {
    return method_deep(site->scene, site->facing->side[SIDE_A], site->facing->side[SIDE_B]);
}

static Vec outward_normal(const SeamSite *site, const Manifold *manifold) {
    return site->side == SIDE_A ? manifold->normal : vec_neg(manifold->normal);
}

static bool is_aligned(Vec a, Vec b, float sine) {
    const Vec across = vec_cross(a, b);
    return vec_dot(a, b) > 0 && vec_dot(across, across) < sine * sine;
}

// How far a hull's surface reaches along a direction, from a point.
static float reach_along(const PlacedHull *placed, DVec point, Vec direction) {
    const Convex *convex = &placed->hull->convex;
    return (float)dvec_dot(dvec_sub(placed->center, point), dvec_from(direction)) + convex->radius -
           convex_lowest(convex, vec_unrotate(placed->rotation, vec_neg(direction)));
}

// The same of one face.
static float face_reach(const PlacedHull *placed, uint32_t face, DVec point, Vec direction) {
    const Convex *convex = &placed->hull->convex;
    const HullFace outline = convex_face(convex, face);
    const Vec own = vec_unrotate(placed->rotation, direction);
    float most = -INFINITY;
    for (uint32_t i = 0; i < outline.count; i++) {
        most = maxf(most, vec_dot(own, convex_vertex(convex, outline.corners[i].vertex)));
    }
    return (float)dvec_dot(dvec_sub(placed->center, point), dvec_from(direction)) + convex->radius +
           most;
}

static bool is_within(const PlacedHull *placed, DVec point, float distance) {
    const PlacedHull dot = {hull_point(), point, placed->rotation};
    return hull_separation(placed, &dot, distance) <= distance;
}

static bool buries_face(const Probe *probe, const PlacedHull *neighbor) {
    const Convex *convex = &neighbor->hull->convex;
    const Vec facing =
        vec_rotate(probe->host.rotation, convex_normal(&probe->host.hull->convex, probe->face));
    const Vec seen = vec_unrotate(neighbor->rotation, facing);
    const Vec visitor =
        vec_unrotate(neighbor->rotation, vec_from(dvec_sub(probe->visitor, neighbor->center)));
    for (uint32_t face = 0; face < convex->face_count; face++) {
        const Vec normal = convex_normal(convex, face);
        const float level = convex_offset(convex, face) + convex->radius;
        if (fabsf(vec_dot(normal, seen)) < most_parallel && vec_dot(normal, visitor) > level &&
            face_reach(&probe->host, probe->face, neighbor->center,
                       vec_rotate(neighbor->rotation, normal)) <= level + joined_within) {
            return is_within(neighbor, probe->point, probe->sunk);
        }
    }
    return false;
}

static bool check_neighbor(void *context, uint32_t piece) {
    Probe *probe = context;
    if (!is_seam_neighbor(probe->site, piece)) {
        return true;
    }
    const PlacedHull neighbor = piece_placed(probe->site->scene, piece);
    const float sizes = neighbor.hull->convex.core_extent + probe->host.hull->convex.core_extent;
    const float height = reach_along(&neighbor, probe->point, probe->normal);
    // The point may fall short of the summit, since the best axis is best only to a tolerance.
    const float level = minf(probe->summit + rounding * sizes, joined_within + least_rise * sizes);
    probe->hidden =
        (probe->on_edge && height > level && is_within(&neighbor, probe->point, joined_within)) ||
        (probe->face != NONE && height > probe->summit + joined_within + rounding * sizes &&
         buries_face(probe, &neighbor));
    return !probe->hidden;
}

// A sweep may have the host elsewhere than its neighbours are placed, so all goes by way of the
// host's own frame.
static void follow_host(Probe *probe) {
    const SeamSite *site = probe->site;
    const DRot since =
        quat_mul(drot_from(probe->host.rotation), quat_inverse(drot_from(site->rotation)));
    probe->point =
        dvec_add(probe->host.center, dvec_rotate(since, dvec_sub(probe->point, site->center)));
    probe->visitor =
        dvec_add(probe->host.center, dvec_rotate(since, dvec_sub(probe->visitor, site->center)));
    probe->normal = vec_rotate(rot_from(since), probe->normal);
}

// `face` is the host's that the manifold is on, or NONE.
static bool is_hidden(const SeamSite *site, const Manifold *manifold, uint32_t point,
                      uint32_t face) {
    const Facing *facing = site->facing;
    const bool fixed = piece_has(site->scene, site->host, PIECE_STATIC);
    const Vec to_visitor = facing->larger == site->side ? (Vec){0} : facing->center;
    const float across = site->side == SIDE_B ? manifold->points[point].separation : 0;
    Probe probe = {
        .site = site,
        .host = piece_placed(site->scene, site->host),
        .point =
            dvec_add_scaled(manifold_point(manifold, point), across, dvec_from(manifold->normal)),
        .visitor = dvec_add(facing->origin, dvec_from(vec_rotate(facing->rotation, to_visitor))),
        .normal = outward_normal(site, manifold),
        .on_edge = face == NONE,
        .face = host_of(site)->kind == CORE_FLAT ? 0 : face,
        .sunk = clampf(0.5F * site_deep(site), joined_within, most_sunk)};
    if (!fixed) {
        follow_host(&probe);
    }
    probe.summit = reach_along(&probe.host, probe.point, probe.normal);
    tree_query(&site->scene->trees[fixed ? TREE_STATIC : TREE_MOVING],
               box_at(probe.point, box_of_radius(probe.face == NONE ? joined_within : probe.sunk)),
               check_neighbor, &probe);
    return probe.hidden;
}

void prefer_face(const SeamSite *site, Axis *axis, Manifold *manifold, float margin) {
    if (host_of(site)->kind != CORE_FLAT || (axis->on_face && axis->owner == site->side)) {
        return;
    }
    const Vec normal = outward_normal(site, manifold);
    const Vec front = vec_rotate(site->rotation, convex_normal(host_of(site), 0));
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

// An edge that lies along a ridge is on a seam only if both of its ends are.
bool is_on_seam(const SeamSite *site, const Axis *axis, const Manifold *manifold) {
    if (axis->on_face && axis->owner == site->side) {
        return is_hidden(site, manifold, 0, axis->feature);
    }
    const float level = manifold->points[0].separation + 0.1F * joined_within;
    for (uint32_t i = 0; i < manifold->count; i++) {
        if (manifold->points[i].separation <= level && !is_hidden(site, manifold, i, NONE)) {
            return false;
        }
    }
    return true;
}

// A face serves if the visitor's lowest point is over it, or the visitor rests on it or has sunk
// deep. Otherwise its points are only where it ends, and over a ridge they would be ghosts.
Manifold manifold_off_seam(const SeamSite *site, const Axis *axis, const Manifold *manifold,
                           float margin) {
    const Convex *host = host_of(site);
    const Vec normal = vec_unrotate(site->rotation, outward_normal(site, manifold));
    const float allowance = 0.25F * site_deep(site);
    const bool one_way =
        piece_has(site->scene, site->host, PIECE_ONE_WAY); // whose sides hold nothing
    float deepest = one_way ? -INFINITY : minf(axis->separation, 0) - allowance;
    Manifold best = {0};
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
            !is_hidden(site, &turned, 0, face)) {
            best = turned;
            deepest = turned.points[0].separation;
        }
    }
    return best;
}
