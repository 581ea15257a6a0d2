#include "tool/referee/wrapping.h"

#include "tool/referee/3d/polytope.h"

typedef struct Rounded {
    const PhysimVec3 *points;
    uint32_t count;
    double rounding;
} Rounded;

static PhysimVec3 farthest_of_rounded(const void *set, PhysimVec3 direction) {
    const Rounded *solid = set;
    PhysimVec3 best = solid->points[0];
    for (uint32_t i = 1; i < solid->count; i++) {
        best = vec3_dot(vec3_sub(solid->points[i], best), direction) > 0 ? solid->points[i] : best;
    }
    return vec3_add_scaled(best, solid->rounding, vec3_unit(direction));
}

void wrap_points(const PhysimVec3 *points, uint32_t count, double rounding, double tolerance,
                 Wrapping *wrapping) {
    Facet facets[2 * WRAPPING_MOST_CORNERS];
    Rim rims[WRAPPING_MOST_CORNERS];
    uint32_t slots[2 * WRAPPING_MOST_CORNERS];
    Polytope hull = {
        wrapping->corners,     facets, rims, slots, .point_count = 1, .room = WRAPPING_MOST_CORNERS,
        .tolerance = tolerance};
    const Rounded solid = {points, count, rounding};
    PhysimVec3 flat;
    hull.points[0] = farthest_of_rounded(&solid, (PhysimVec3){1, 0, 0});
    for (bool grown = polytope_begin(&hull, farthest_of_rounded, &solid, &flat); grown;) {
        grown = false;
        for (uint32_t i = 0; i < hull.facet_count; i++) {
            const PhysimVec3 normal = facets[i].normal, tip = farthest_of_rounded(&solid, normal);
            grown |=
                vec3_dot(normal, tip) > facets[i].offset + tolerance && polytope_add(&hull, i, tip);
        }
    }
    wrapping->corner_count = hull.point_count;
    wrapping->face_count = hull.facet_count;
    for (uint32_t i = 0; i < hull.facet_count; i++) {
        const uint32_t *at = facets[i].corners;
        wrapping->faces[i] = (Face){{at[0], at[1], at[2]}};
    }
}
