// The record of two pieces that touch.
#pragma once

#include "math/packed.h"

enum {
    CONTACT_POINTS = 4, // at most
};

// What a contact has beside friction and restitution. Most have none of it.
typedef struct Surface {
    _Alignas(16) Vec speed; // of B's surface on B, less that of A's on A, in the world's frame
    float rolling_resistance;
    Vec rolling_force; // the torque on B over the radius, kept to warm-start the next step
    float rolling_radius;
} Surface;

// A manifold, as the solver uses it. It loads the first nine rows of four whole. Vectors are in the
// world's frame, and the first point is the deepest.
typedef struct Contact {
    _Alignas(16) Vec normal; // from A to B
    float friction;

    Vec arm[2];      // by side: from the centre of mass to the first point, where friction acts
    float deep;      // the overlap at which the pieces may begin to pass through each other
    float seam_sign; // +1 if a seam of A pushes B, −1 if one of B pushes A, else 0

    Vec spread[CONTACT_POINTS - 1]; // from the first point to each other, across the normal
    float core_height[2];           // r·normal, of the core vertex or face under the first point
    float restitution;

    float separation[CONTACT_POINTS];

    // These are kept to warm-start the next step. Friction acts on B at the centre of pressure, the
    // mean of the points by their forces. The twist is its torque about the normal through there.
    float normal_force[CONTACT_POINTS];
    Vec friction_force;
    float twist_force;

    uint32_t piece[2], body[2];
    float impulse; // along the normal, over the last step
    uint32_t next_dormant;
    float closing_speed; // at the start of the last step in which the solver took note of it
    uint16_t open_face;  // a face that was found to be no seam, or NO_FACE
    bool still_closing;  // its last hit was only slowed, so this step ends the same impact

    Surface surface;
} Contact;

// From one side's centre of mass to a point.
static inline Vec contact_arm(const Contact *contact, uint32_t point, uint32_t side) {
    return point == 0 ? contact->arm[side]
                      : vec_add(contact->arm[side], contact->spread[point - 1]);
}

// What two velocities, or two changes of pose, add to the separation of one of a contact's points.
static inline float contact_rate(const Contact *contact, uint32_t point, PackedTwist a,
                                 PackedTwist b) {
    const Vec turning = vec_sub(vec_cross(packed_angular(b), contact_arm(contact, point, 1)),
                                vec_cross(packed_angular(a), contact_arm(contact, point, 0)));
    return vec_dot(vec_add(packed_linear(packed_sub(b, a)), turning), contact->normal);
}

// Of the forces that warm-start the next step.
static inline void contact_scale_forces(Contact *contact, float share) {
    for (int i = 0; i < CONTACT_POINTS; i++) {
        contact->normal_force[i] *= share;
    }
    contact->friction_force = vec_scale(share, contact->friction_force);
    contact->twist_force *= share;
    contact->surface.rolling_force = vec_scale(share, contact->surface.rolling_force);
}
