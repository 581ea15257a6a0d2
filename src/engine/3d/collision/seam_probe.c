#include "collision/seam_probe.h"

#include "collision/meeting.h"

// Faces whose normals have a greater cosine lie over each other, and neither is in the way.
static const float most_parallel = 0.7F;

// What floats lose of a height, as a share of the pieces' sizes.
static const float rounding = 0x1p-19F;

typedef struct Probe {
    const SeamSite *site;
    const SeamPlace *place;
    const PlacedHull *host, *visitor;
    const Placement *now; // of a host that a sweep may have elsewhere than its neighbours; or NULL
    DRot back;            // from there to where the site has it
    float summit;         // how far the host reaches along the normal, from the first spot
    float sunk;
    uint32_t open; // a bit for each spot that is not yet hidden
} Probe;

float usual_sinking(const SeamSite *site) {
    const Convex *const *sides = site->facing->side;
    return clampf(0.5F * method_deep(site->scene, sides[SIDE_A], sides[SIDE_B]), 4 * joined_within,
                  0.02F);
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
    const Vec facing = vec_rotate(probe->host->rotation,
                                  convex_normal(&probe->host->hull->convex, probe->place->face));
    const Vec seen = vec_unrotate(neighbor->rotation, facing);
    const Vec visitor = vec_unrotate(neighbor->rotation,
                                     vec_from(dvec_sub(probe->visitor->center, neighbor->center)));
    for (uint32_t face = 0; face < convex->face_count; face++) {
        const Vec normal = convex_normal(convex, face);
        const float level = convex_offset(convex, face) + convex->radius;
        if (fabsf(vec_dot(normal, seen)) < most_parallel &&
            vec_dot(normal, visitor) > level - probe->sunk &&
            face_reach(probe->host, probe->place->face, neighbor->center,
                       vec_rotate(neighbor->rotation, normal)) <= level + joined_within) {
            return is_within(neighbor, probe->place->spots[0], probe->sunk);
        }
    }
    return false;
}

static PlacedHull place_neighbor(const Probe *probe, uint32_t piece) {
    PlacedHull placed = piece_placed(probe->site->scene, piece);
    if (probe->now) {
        placed.center =
            dvec_add(probe->host->center,
                     dvec_rotate(probe->back, dvec_sub(placed.center, probe->now->center)));
        placed.rotation = probe->host->rotation;
    }
    return placed;
}

static bool continues_surface(const PlacedHull *host, const PlacedHull *neighbor) {
    const Convex *a = &host->hull->convex;
    const Convex *b = &neighbor->hull->convex;
    return a->kind == CORE_FLAT && b->kind == CORE_FLAT &&
           fabsf(vec_dot(vec_rotate(host->rotation, convex_normal(a, 0)),
                         vec_rotate(neighbor->rotation, convex_normal(b, 0)))) > most_parallel;
}

// A wall that the visitor is much less deep in cannot stand in for the host.
static bool stands_in(const Probe *probe, const PlacedHull *neighbor) {
    const float most = probe->place->separation + 0.5F * probe->sunk;
    return most >= 0 || continues_surface(probe->host, neighbor) ||
           hull_separation(neighbor, probe->visitor, 0) < most;
}

static bool check_neighbor(void *context, uint32_t piece) {
    Probe *probe = context;
    const SeamPlace *place = probe->place;
    if (!is_seam_neighbor(probe->site, piece)) {
        return true;
    }
    const PlacedHull neighbor = place_neighbor(probe, piece);
    const float sizes = neighbor.hull->convex.core_extent + probe->host->hull->convex.core_extent;
    const float rise =
        reach_along(&neighbor, place->spots[0], place->normal) - (probe->summit + rounding * sizes);
    uint32_t hidden = 0;
    for (uint32_t i = 0; i < place->spot_count && place->on_edge && rise > 0; i++) {
        hidden |=
            (uint32_t)(probe->open >> i & 1 && is_within(&neighbor, place->spots[i], joined_within))
            << i;
    }
    if (hidden != probe->open && place->face != NONE && rise > joined_within &&
        buries_face(probe, &neighbor)) {
        hidden = probe->open;
    }
    if (hidden && (!place->on_edge || stands_in(probe, &neighbor))) {
        probe->open &= ~hidden;
    }
    return probe->open != 0;
}

bool place_is_hidden(const SeamSite *site, const SeamPlace *place) {
    const bool fixed = piece_has(site->scene, site->host, PIECE_STATIC);
    Probe probe = {.site = site,
                   .place = place,
                   .host = &site->placed[site->side],
                   .visitor = &site->placed[side_opposite(site->side)],
                   .sunk = usual_sinking(site),
                   .open = (1U << place->spot_count) - 1};
    probe.summit = reach_along(probe.host, place->spots[0], place->normal);
    if (!fixed) {
        probe.now = &site->scene->placements.at[site->host];
        probe.back =
            quat_mul(drot_from(probe.host->rotation), quat_inverse(drot_from(probe.now->rotation)));
    }
    Box box = EMPTY_BOX;
    for (uint32_t i = 0; i < place->spot_count; i++) {
        const DVec spot = fixed ? place->spots[i]
                                : dvec_add(probe.now->center,
                                           dvec_unrotate(probe.back, dvec_sub(place->spots[i],
                                                                              probe.host->center)));
        box = box_union(
            box, box_at(spot,
                        box_of_radius(place->face != NONE && i == 0 ? probe.sunk : joined_within)));
    }
    tree_query(&site->scene->trees[fixed ? TREE_STATIC : TREE_MOVING], box, check_neighbor, &probe);
    return probe.open == 0;
}
