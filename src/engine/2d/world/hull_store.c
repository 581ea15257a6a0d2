#include "world/hull_store.h"

static bool same_hull(const Hull *a, const Hull *b) {
    bool same = a->convex.count == b->convex.count && a->convex.radius == b->convex.radius;
    for (uint32_t i = 0; same && i < a->convex.count; i++) {
        same = a->exact[i].x == b->exact[i].x && a->exact[i].y == b->exact[i].y;
    }
    return same;
}

static uint32_t share_hull(PhysimWorld *world, const Hull *hull) {
    Scene *scene = &world->scene;
    const float sizes[] = {hull->convex.core_extent,
                           hull->convex.inner_radius + hull->convex.x.at[0]};
    uint64_t bits = 0;
    memcpy(&bits, sizes, sizeof bits);
    uint32_t *recent = &world->recent_hulls[(bits * 0x9e3779b97f4a7c15U) >> 56];
    if (*recent >= scene->hulls.count || scene->hulls.at[*recent].users == 0 ||
        !same_hull(&scene->hulls.at[*recent].hull, hull)) {
        const uint32_t index = NEXT_SLOT(scene, scene->hulls, scene->free_hulls);
        if (index == NONE) {
            return NONE;
        }
        (void)TAKE_SLOT(scene->hulls, scene->free_hulls);
        scene->hulls.at[index] = (SharedHull){.hull = *hull};
        *recent = index;
    }
    scene->hulls.at[*recent].users++;
    return *recent;
}

// These are small, and the edges of a chain are often alike.
bool reserve_hulls(PhysimWorld *world) {
    (void)world;
    return true;
}

uint32_t store_hull(PhysimWorld *world, const ShapePiece *piece, double skin, DVec *centroid) {
    const Hull hull = shape_piece_hull(piece, skin, centroid);
    return share_hull(world, &hull);
}

void release_hull(Scene *scene, uint32_t hull) {
    if (--scene->hulls.at[hull].users == 0) {
        SCENE_PUSH(scene, scene->free_hulls, hull);
    }
}

void code_hull(Codec *codec, PhysimWorld *world, uint32_t *index) {
    Hull hull = codec->in ? (Hull){0} : world->scene.hulls.at[*index].hull;
    hull.convex.count = 1 + code_index(codec, hull.convex.count - 1, HULL_MAX_VERTICES);
    CODE(codec, hull.convex.radius);
    code_bytes(codec, hull.exact, hull.convex.count * sizeof *hull.exact);
    if (codec->in && !codec->broken) {
        hull = hull_make(hull.exact, hull.convex.count, hull.convex.radius);
        *index = share_hull(world, &hull);
        codec->broken |= *index == NONE;
    }
}
