// The forms that the API and the records give to turning in space: a quaternion, and a tensor of
// inertia.
#pragma once

#include "engine/common/sort.h"
#include "geometry/shape_pieces.h"
#include "math/dtensor.h"
#include "scene/attitude.h"

typedef PhysimQuat Attitude;

#define ALL_LOCKED PHYSIM_ALL_AXES
#define BAD_ATTITUDE "a rotation is zero, not finite, or too large"
#define BAD_MASS                                                                                   \
    "mass must be above zero, inertia symmetric and positive definite or all zero, and both and "  \
    "the centre finite"

// The size that the first release gave the struct that `whole` points to.
#define FIRST_SIZE(whole) (sizeof *(whole))

static inline bool dspin_is_usable(DSpin a) {
    return dvec_is_usable(a);
}

static inline bool attitude_is_usable(Attitude attitude) {
    return dvec_is_usable(quat_vector(attitude)) && is_usable(attitude.w) &&
           quat_dot(attitude, attitude) > 0x1p-1000;
}

static inline DRot attitude_rotation(Attitude attitude) {
    return quat_unit(attitude);
}

static inline Attitude state_attitude(const Physim3BodyState *state) {
    return state->rotation;
}

static inline Attitude soft_attitude(const Physim3SoftDef *def) {
    return def->rotation;
}

static inline Attitude pose_attitude(const BodyPose *pose) {
    return pose->rotation;
}

static inline BodyPose pose_at(DVec center, Attitude attitude) {
    return (BodyPose){.center = center, .rotation = quat_unit(attitude)};
}

static inline void set_attitude(Body *body, Attitude attitude) {
    body->rotation = quat_unit(attitude);
    refresh_inverse_inertia(body);
}

// The steady motion from one pose to another, the short way.
static inline Twist pose_change(const BodyPose *from, const BodyPose *to) {
    return twist_of(dvec_sub(to->center, from->center),
                    quat_turn_between(from->rotation, to->rotation));
}

// Where a body was before it took a shift.
static inline BodyPose pose_before(const Body *body, PackedTwist shift) {
    const Twist back = twist_scale(-1, twist_from(shift));
    return pose_at(dvec_add(body->center, back.linear), quat_turned(body->rotation, back.angular));
}

static inline bool locks_are_known(uint32_t locks) {
    return locks <= PHYSIM_ALL_AXES;
}

static inline DSpin unlocked_spin(DSpin spin, FixedRotation locks) {
    return (DSpin){locks & PHYSIM_AXIS_X ? 0 : spin.x, locks & PHYSIM_AXIS_Y ? 0 : spin.y,
                   locks & PHYSIM_AXIS_Z ? 0 : spin.z};
}

// How far a body can go towards an attitude, and the rotation that it then has.
typedef struct Reach {
    DSpin turn;
    DRot rotation;
} Reach;

static inline Reach reach_attitude(const Body *body, Attitude attitude, FixedRotation locks) {
    const DSpin turn = unlocked_spin(quat_turn_between(body->rotation, quat_unit(attitude)), locks);
    return (Reach){turn, quat_turned(body->rotation, turn)};
}

// Symmetric and positive definite, or zero for a body that nothing can turn.
bool inertia_is_sound(DTensor inertia);

void set_inertia(Body *body, DTensor inertia, FixedRotation locks);

static inline DSpin spin_gain(const Body *body, const Physim3Mass *mass, DSpin angular_impulse) {
    (void)mass;
    return mat3_times(inertia_inverse(&body->inertia, body->rotation), angular_impulse);
}

// From one side's centre of mass to a contact's first point.
static inline Vec first_arm(const Contact *contact, uint32_t side) {
    return contact->arm[side];
}

// For qsort().
static inline int dvec_order(DVec a, DVec b) {
    ORDER_BY(a.x, b.x)
    ORDER_BY(a.y, b.y)
    ORDER_BY(a.z, b.z)
    return 0;
}
