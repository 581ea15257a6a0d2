#include "collision/meeting.h"

_Static_assert((int)MANIFOLD_MAX_POINTS == (int)CONTACT_POINTS, "a contact holds a whole manifold");

void contact_set_geometry(Contact *contact, const Manifold *manifold, const Vec to_origin[2],
                          const float radius[2]) {
    const Vec normal = manifold->normal;
    const ManifoldPoint *first = &manifold->points[0];
    contact->normal = normal;
    contact->separation[0] = first->separation;
    for (uint32_t i = 1; i < CONTACT_POINTS; i++) {
        const ManifoldPoint *point = i < manifold->count ? &manifold->points[i] : first;
        const Vec spread = vec_sub(point->on_a, first->on_a);
        contact->spread[i - 1] = vec_add_scaled(spread, -vec_dot(spread, normal), normal);
        contact->separation[i] = i < manifold->count ? point->separation : NO_POINT;
    }
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const Vec on_a = vec_add(to_origin[side], first->on_a);
        const float gap = side == SIDE_B ? first->separation : 0;
        const float outward = side == SIDE_A ? 1 : -1;
        // Friction acts on each surface across a gap, and midway through an overlap.
        contact->arm[side] =
            vec_add_scaled(on_a, gap + outward * 0.5F * minf(first->separation, 0), normal);
        contact->core_height[side] = vec_dot(on_a, normal) + gap - outward * radius[side];
    }
}

// The squares of the distances from a place, given from the first point, to each point.
static Quad squares_to_points(const Contact *contact, Vec place) {
    const Vec *spread = contact->spread;
    const Quad x = (Quad){0, spread[0].x, spread[1].x, spread[2].x} - place.x;
    const Quad y = (Quad){0, spread[0].y, spread[1].y, spread[2].y} - place.y;
    const Quad z = (Quad){0, spread[0].z, spread[1].z, spread[2].z} - place.z;
    return x * x + y * y + z * z;
}

// Each point hands its force to the nearest new one, as either body sees it. So the load stays
// whole where a face is cut to other corners. An absent point lies on the first, and loses the tie.
void contact_refresh(Contact *contact, const Manifold *manifold, const Vec to_origin[2],
                     const float radius[2]) {
    // Forces along a normal that has since swung round would do harm.
    if (vec_dot(contact->normal, manifold->normal) < 0.7F) {
        contact_scale_forces(contact, 0);
    }
    const Contact before = *contact;
    contact_set_geometry(contact, manifold, to_origin, radius);
    for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        contact->normal_force[i] = 0;
    }
    for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        if (before.normal_force[i] > 0) {
            const Quad squares = quad_min(
                squares_to_points(contact,
                                  vec_sub(contact_arm(&before, i, SIDE_A), contact->arm[SIDE_A])),
                squares_to_points(contact,
                                  vec_sub(contact_arm(&before, i, SIDE_B), contact->arm[SIDE_B])));
            const uint32_t nearest = lowest_bit(quad_bits(~(squares > quad_least(squares))));
            contact->normal_force[nearest] += before.normal_force[i];
        }
    }
}
