// The record of two pieces that touch.
#pragma once

#include "math/packed.h"

enum {
    CONTACT_POINTS = 2, // at most
};

// What a contact has beside friction and restitution. Most have none of it.
typedef struct Surface {
    _Alignas(16) float speed; // what the two surfaces' own motion adds to the rate of sliding
    float rolling_resistance, rolling_radius;
    float rolling_force; // the torque over that radius, kept to warm-start the next step
} Surface;

// A manifold, as the Jacobians that the solver uses. It loads the first five rows of four whole.
// With r from a centre of mass to a point, an arm is r × direction; the tangent is left of the
// normal, and serves the first point.
typedef struct Contact {
    _Alignas(64) Vec normal; // from A to B
    float friction, restitution;

    float normal_arm[2][2]; // by point, then by side

    float tangent_arm[2]; // by side
    float core_height[2]; // r·normal, of the core vertex or face under the first point

    float separation[2];
    float deep;      // the overlap at which the pieces may begin to pass through each other
    float seam_sign; // +1 if a seam of A pushes B, −1 if one of B pushes A, else 0

    float normal_force[2], tangent_force; // kept to warm-start the next step
    float impulse;                        // along the normal, over the last step

    uint32_t piece[2], body[2];
    uint32_t next_dormant;
    float closing_speed; // at the start of the last step in which the solver took note of it
    uint8_t ids[2];
    uint8_t open_face;  // a face that was found to be no seam, or NO_FACE
    bool still_closing; // its last hit was only slowed, so this step ends the same impact

    Surface surface;
} Contact;

// What two velocities, or two changes of pose, add to the separation of one of a contact's points.
static inline float contact_rate(const Contact *contact, uint32_t point, PackedTwist a,
                                 PackedTwist b) {
    const float *arm = contact->normal_arm[point];
    return vec_dot(packed_linear(b - a), contact->normal) +
           (arm[1] * b[ANGULAR] - arm[0] * a[ANGULAR]);
}

// Of the forces that warm-start the next step.
static inline void contact_scale_forces(Contact *contact, float share) {
    contact->normal_force[0] *= share;
    contact->normal_force[1] *= share;
    contact->tangent_force *= share;
    contact->surface.rolling_force *= share;
}
