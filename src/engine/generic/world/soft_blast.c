// Facets are small, so each corner's share of one takes a single ray. Of a closed surface, only the
// side that the blast is on is exposed.
#include "world/soft_blast.h"

#include "geometry/measure.h"
#include "world/body_push.h"
#include "world/soft.h"

// Every position in this file is measured from the blast's centre.
typedef struct Exposed {
    uint32_t count; // 0 if the facet is missing
    uint32_t body[FACET_CORNERS];
    DVec corner[FACET_CORNERS];
} Exposed;

static Exposed expose(const Scene *scene, uint32_t facet, DVec center) {
    Exposed exposed = {0};
    exposed.count = corner_bodies(scene, facet, exposed.body);
    for (uint32_t k = 0; k < exposed.count; k++) {
        exposed.corner[k] = dvec_sub(scene->bodies.at[exposed.body[k]].center, center);
    }
    return exposed;
}

// Positive if the facet faces away.
static double facing(const DVec corner[FACET_CORNERS]) {
    return dvec_dot(side_area(corner), corner[0]);
}

// By how a ray crosses it. The ray's slope is one that no lattice is likely to share.
static bool surrounds(const Scene *scene, const SoftBody *soft, DVec center) {
    const union {
        double parts[3];
        DVec vector;
    } ray = {{0.8191725133961645, 0.6710436067037893, 0.5497004779019703}};
    int crossings = 0;
    for (uint32_t i = 0; i < soft->facets.count; i++) {
        const Exposed whole = expose(scene, soft->facets.first + i, center);
        const double side = facing(whole.corner);
        bool crosses = true;
        for (uint32_t k = 0; crosses && k < FACET_CORNERS; k++) {
            Exposed part = whole;
            part.corner[k] = ray.vector;
            crosses = facing(part.corner) * side > 0;
        }
        crossings += crosses ? (side > 0 ? 1 : -1) : 0;
    }
    return crossings > 0;
}

// Its length or area, seen along a unit vector.
static double size_seen(const Exposed *facet, double radius, DVec along) {
    if (facet->count == FACET_CORNERS) {
        return fabs(dvec_dot(side_area(facet->corner), along));
    }
    const DVec edge = dvec_sub(facet->corner[1], facet->corner[0]);
    return 2 * radius * dspin_size(dvec_cross(edge, along));
}

static void push_corners(Scene *scene, const SoftBody *soft, const Exposed *facet, double radius,
                         double impulse) {
    DVec middle = {0};
    for (uint32_t k = 0; k < facet->count; k++) {
        middle = dvec_add_scaled(middle, 1.0 / facet->count, facet->corner[k]);
    }
    for (uint32_t k = 0; k < facet->count; k++) {
        const DVec point = dvec_lerp(facet->corner[k], middle, 0.5);
        const double strength = 1 - dmax(dvec_length(point) - soft->radius, 0) / radius;
        if (strength > 0 && body_is_dynamic(&scene->bodies.at[facet->body[k]])) {
            const DVec along = dvec_unit(point);
            const double size = size_seen(facet, soft->radius, along) / facet->count;
            add_momentum(scene, facet->body[k], dvec_scale(impulse * strength * size, along),
                         (DSpin){0});
        }
    }
}

void blast_soft_bodies(Scene *scene, DVec center, double radius, double impulse, uint32_t mask) {
    for (uint32_t slot = 0; slot < scene->soft_bodies.count; slot++) {
        const SoftBody *soft = &scene->soft_bodies.at[slot];
        if ((soft->filter.category & mask) == 0) {
            continue;
        }
        const bool closed = soft->type == PHYSIM_SOFT_BALLOON || soft->type == PHYSIM_SOFT_JELLY;
        const bool inside = closed && surrounds(scene, soft, center);
        for (uint32_t i = 0; i < soft->facets.count; i++) {
            const Exposed facet = expose(scene, soft->facets.first + i, center);
            if (!closed || (facing(facet.corner) > 0) == inside) {
                push_corners(scene, soft, &facet, radius, impulse);
            }
        }
    }
}
