// A manifold as the solver takes it: Jacobians. For a point p, a normal n and a centre of mass x,
// the normal's arm is (p − x) × n, and friction's is (p − x)·n.
#include "collision/meeting.h"

void contact_set_geometry(Contact *contact, const Manifold *manifold, const Vec to_origin[2],
                          const float radius[2]) {
    const Vec normal = manifold->normal;
    const ManifoldPoint *first = &manifold->points[0];
    const ManifoldPoint *second = &manifold->points[manifold->count - 1];
    contact->normal = normal;
    contact->separation[0] = first->separation;
    contact->separation[1] = manifold->count == 2 ? second->separation : NO_POINT;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const Vec arm = vec_add(to_origin[side], first->on_a);
        const float surface = vec_dot(arm, normal) + (side == SIDE_B ? first->separation : 0);
        const float outward = side == SIDE_A ? 1 : -1;
        contact->normal_arm[0][side] = vec_cross(arm, normal);
        contact->normal_arm[1][side] = vec_cross(vec_add(to_origin[side], second->on_a), normal);
        // Friction acts on each surface across a gap, and midway through an overlap.
        contact->tangent_arm[side] = surface + outward * 0.5F * minf(first->separation, 0);
        contact->core_height[side] = surface - outward * radius[side];
    }
}

// Carries forces over to the points that were there before.
static void match_points(Contact *contact, const Manifold *manifold) {
    const uint8_t unused = UINT8_MAX;
    const float before[2] = {contact->normal_force[0], contact->normal_force[1]};
    const uint8_t ids[2] = {manifold->points[0].id,
                            manifold->count == 2 ? manifold->points[1].id : unused};
    const bool swapped = ids[0] == contact->ids[1] || ids[1] == contact->ids[0];
    const bool kept = ids[0] == contact->ids[0] || ids[1] == contact->ids[1];
    contact->normal_force[0] = swapped && !kept ? before[1] : before[0];
    contact->normal_force[1] = swapped && !kept ? before[0] : before[1];
    if (manifold->count == 1) {
        contact->normal_force[1] = 0;
    }
    contact->ids[0] = ids[0];
    contact->ids[1] = ids[1];
}

void contact_refresh(Contact *contact, const Manifold *manifold, const Vec to_origin[2],
                     const float radius[2]) {
    // Forces along a normal that has since swung round would do harm.
    if (vec_dot(contact->normal, manifold->normal) < 0.7F) {
        contact->normal_force[0] = contact->normal_force[1] = contact->tangent_force = 0;
    }
    contact_set_geometry(contact, manifold, to_origin, radius);
    match_points(contact, manifold);
}
