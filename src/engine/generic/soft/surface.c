#include "soft/surface.h"

#include "soft/boxes.h"

PlacedHull hull_of_corners(FacetHull *room, const DVec *points, uint32_t count, float radius) {
    DVec kept[FACET_CORNERS];
    memcpy(kept, points, count * sizeof *points);
    if (count > 1 && (count < FACET_CORNERS || !spans_facet(points))) {
        double longest = 0;
        for (uint32_t i = 0; i < count; i++) {
            const DVec next = points[next_index(i, count)];
            if (dvec_distance(points[i], next) > longest) {
                longest = dvec_distance(points[i], next);
                kept[0] = points[i];
                kept[1] = next;
            }
        }
        count = longest > 0 ? 2 : 1;
    }
    DVec center = kept[0];
    for (uint32_t i = 1; i < count; i++) {
        center = dvec_lerp(center, kept[i], 1.0 / (i + 1));
    }
    for (uint32_t i = 0; i < count; i++) {
        kept[i] = dvec_sub(kept[i], center);
    }
    write_facet_hull(room, kept, count, radius);
    return (PlacedHull){&room->hull, center, rot_from(DROT_IDENTITY)};
}

uint32_t facet_bodies(const Scene *scene, uint32_t soft, uint32_t facet,
                      uint32_t bodies[FACET_CORNERS]) {
    const uint32_t *corners = scene->facets.at[facet].corner;
    uint32_t count = 0;
    for (; count < FACET_CORNERS && corners[count] != NONE; count++) {
        const uint32_t particle = scene->soft_bodies.at[soft].particles.first + corners[count];
        if (!live_particle(scene, particle)) {
            return 0;
        }
        bodies[count] = scene->particles.at[particle];
    }
    return count;
}

PlacedHull facet_placed(const Scene *scene, uint32_t soft, uint32_t facet, FacetHull *room) {
    uint32_t bodies[FACET_CORNERS];
    DVec points[FACET_CORNERS] = {0};
    const uint32_t count = facet_bodies(scene, soft, facet, bodies);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = scene->bodies.at[bodies[i]].center;
    }
    return hull_of_corners(room, points, count, scene->soft_bodies.at[soft].radius);
}

typedef struct Relay {
    const Fabrics *fabrics;
    FacetVisitor *visit;
    void *context;
} Relay;

static bool relay_facet(void *context, uint32_t facet) {
    const Relay *relay = context;
    const LiveFacet *live = &relay->fabrics->facets.at[facet];
    return live->count == 1 || relay->visit(relay->context, live->soft, facet);
}

static bool facet_overlaps(const Scene *scene, uint32_t soft, uint32_t facet, Box box) {
    uint32_t bodies[FACET_CORNERS];
    const Box ball = box_of_radius(scene->soft_bodies.at[soft].radius);
    Box own = EMPTY_BOX;
    const uint32_t count = facet_bodies(scene, soft, facet, bodies);
    for (uint32_t i = 0; i < count; i++) {
        own = box_union(own, box_at(scene->bodies.at[bodies[i]].center, ball));
    }
    return count > 0 && box_overlaps(own, box);
}

// Only a step may bring the boxes up to date, since queries may come from many threads.
void search_facets(const Scene *scene, Box box, FacetVisitor *visit, void *context) {
    if (scene->fabrics && !scene->soft_changed) {
        search_all_boxes(scene, box, relay_facet, &(Relay){scene->fabrics, visit, context});
        return;
    }
    for (uint32_t soft = 0; soft < scene->soft_bodies.count; soft++) {
        FOR_EACH_IN (scene->soft_bodies.at[soft].facets, facet) {
            if (facet_overlaps(scene, soft, facet, box) && !visit(context, soft, facet)) {
                return;
            }
        }
    }
}
