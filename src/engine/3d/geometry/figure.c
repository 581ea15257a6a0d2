// A figure that slides without turning is advanced to the plane that now separates it from its
// target, again and again. That is Newton's method on a convex function, so it never overshoots.
#include "geometry/figure.h"

#include "geometry/facing.h"
#include "geometry/simplex.h"

enum {
    MOST_REFINEMENTS = 128,
    MOST_ADVANCES = 64,
};

static uint32_t farthest_index(const Figure *figure, DVec direction) {
    const Convex *convex = &figure->hull->convex;
    return convex->count == 1
               ? 0
               : convex_farthest_exact(convex, dvec_unrotate(figure->rotation, direction));
}

static DVec figure_vertex(const Figure *figure, uint32_t index) {
    return dvec_add(figure->center,
                    dvec_rotate(figure->rotation, hull_vertex(figure->hull, index)));
}

DVec farthest_vertex(const Figure *figure, DVec direction) {
    return figure_vertex(figure, farthest_index(figure, direction));
}

// From the target's core to own's.
static Simplex nearest_points(const Figure *own, const Figure *target) {
    Simplex simplex = {.between = dvec_sub(own->center, target->center)};
    for (int i = 0; i < MOST_REFINEMENTS; i++) {
        const uint32_t from = farthest_index(target, simplex.between);
        const uint32_t to = farthest_index(own, dvec_neg(simplex.between));
        const SimplexCorner corner = {
            figure_vertex(target, from), figure_vertex(own, to), {from, to}};
        if (!simplex_add(&simplex, &corner)) {
            break;
        }
    }
    return simplex;
}

static double gap_along(const Figure *own, const Figure *target, DVec normal) {
    const DVec between =
        dvec_sub(farthest_vertex(own, dvec_neg(normal)), farthest_vertex(target, normal));
    return dvec_dot(normal, between) - (own->radius + target->radius);
}

Parting find_parting(const Figure *own, const Figure *target, double enough) {
    const DVec apart = dvec_unit(dvec_sub(own->center, target->center));
    const Parting guess = {gap_along(own, target, apart), apart};
    if (guess.gap > enough && !dvec_is_zero(apart)) {
        return guess;
    }
    const DVec between = nearest_points(own, target).between;
    const double distance = dvec_length(between);
    const double radii = own->radius + target->radius;
    if (distance > QUERY_TOLERANCE) {
        return (Parting){distance - radii, dvec_unit(between)};
    }
    const PlacedHull placed[2] = {{target->hull, target->center, rot_from(target->rotation)},
                                  {own->hull, own->center, rot_from(own->rotation)}};
    Facing facing;
    facing_init(&facing, &placed[SIDE_A], &placed[SIDE_B]);
    const Axis axis = facing_axis(&facing, INFINITY);
    Parting parting = {.normal = dvec_unit(dvec_from(axis_world_normal(&facing, &axis)))};
    if (axis.on_face) {
        const Figure *owner = axis.owner == SIDE_A ? target : own;
        const DVec normal = convex_exact_normal(&owner->hull->convex, axis.feature);
        parting.normal = dvec_scale(owner == own ? -1 : 1, dvec_rotate(owner->rotation, normal));
    }
    parting.gap = gap_along(own, target, parting.normal);
    return parting;
}

// A ray against a bare polygon, which is what most of a mesh's queries come to.
static Touch pierce(DVec from, DVec shift, const Figure *target) {
    const Convex *flat = &target->hull->convex;
    const DVec *vertices = convex_exact(flat);
    const DVec start = dvec_unrotate(target->rotation, dvec_sub(from, target->center));
    const DVec way = dvec_unrotate(target->rotation, shift);
    const DVec normal = convex_exact_normal(flat, 0);
    const double closing = -dvec_dot(normal, way);
    const double fraction =
        closing != 0 ? dvec_dot(normal, dvec_sub(start, vertices[0])) / closing : -1;
    const DVec point = dvec_add_scaled(start, fraction, way);
    bool hit = fraction >= 0;
    for (uint32_t i = 0; hit && i < flat->count; i++) {
        const DVec side = dvec_sub(vertices[next_index(i, flat->count)], vertices[i]);
        hit = dvec_dot(normal, dvec_cross(side, dvec_sub(point, vertices[i]))) >=
              -QUERY_TOLERANCE * dvec_length(side);
    }
    if (!hit) {
        return (Touch){.fraction = INFINITY};
    }
    return (Touch){fraction, dvec_add_scaled(from, fraction, shift),
                   dvec_rotate(target->rotation, closing > 0 ? normal : dvec_neg(normal))};
}

Touch slide(const Figure *own, DVec shift, const Figure *target) {
    const double radii = own->radius + target->radius;
    if (own->hull->convex.count == 1 && target->hull->convex.kind == CORE_FLAT && radii == 0) {
        return pierce(own->center, shift, target);
    }
    // From the target's centre, a long way costs no precision once it has been gone.
    Figure moved = *own;
    Figure still = *target;
    moved.center = dvec_sub(own->center, target->center);
    still.center = (DVec){0};
    const double noise = 0x1p-46 * (own->hull->convex.core_extent +
                                    (double)target->hull->convex.core_extent + radii);
    Touch touch = {.normal = dvec_unit(dvec_neg(shift))};
    for (int i = 0; i < MOST_ADVANCES; i++) {
        const Simplex simplex = nearest_points(&moved, &still);
        const double distance = dvec_length(simplex.between);
        const double gap = distance - radii;
        // Bare cores that touch have no direction between them, so the last one stands.
        if (distance > QUERY_TOLERANCE + noise) {
            touch.normal = dvec_unit(simplex.between);
        }
        touch.point = dvec_add(
            target->center, dvec_add_scaled(simplex_point(&simplex), -own->radius, touch.normal));
        const double closing = -dvec_dot(touch.normal, shift);
        if (gap <= noise || distance <= QUERY_TOLERANCE + noise) {
            break;
        }
        if (!(closing > 0x1p-44 * dvec_taxicab(shift))) {
            return gap <= QUERY_TOLERANCE && i > 0 ? touch : (Touch){.fraction = INFINITY};
        }
        touch.fraction += gap / closing;
        moved.center = dvec_add_scaled(moved.center, gap / closing, shift);
    }
    return touch;
}

bool is_behind(const Figure *figure, const Figure *one_sided) {
    const DVec offset = dvec_sub(figure->center, one_sided->center);
    return dvec_dot(convex_exact_normal(&one_sided->hull->convex, 0),
                    dvec_unrotate(one_sided->rotation, offset)) < 0;
}
