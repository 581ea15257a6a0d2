// The forms that the API and the records give to turning in a plane: an angle, never wrapped, and
// one moment of inertia.
#pragma once

#include "engine/common/sort.h"
#include "geometry/shape_pieces.h"
#include "math/dtensor.h"
#include "scene/attitude.h"

typedef double Attitude;

#define ALL_LOCKED true
#define BAD_ATTITUDE "a number is not finite, or is too large"
#define BAD_MASS "mass must be above zero, inertia not negative, and both and the centre finite"

// The size that the first release gave the struct that `whole` points to: all before its first new
// field.
#define FIRST_SIZE(whole)                                                                          \
    _Generic(whole, PhysimShapeDef *                                                               \
             : offsetof(PhysimShapeDef, one_way), PhysimJointDef *                                 \
             : offsetof(PhysimJointDef, break_force), PhysimWorldDef *                             \
             : offsetof(PhysimWorldDef, hit_speed), default                                        \
             : sizeof *(whole))

static inline bool dspin_is_usable(DSpin a) {
    return is_usable(a);
}

static inline bool attitude_is_usable(Attitude attitude) {
    return is_usable(attitude);
}

static inline DRot attitude_rotation(Attitude attitude) {
    return trig_cos_sin(attitude);
}

static inline Attitude state_attitude(const PhysimBodyState *state) {
    return state->angle;
}

static inline Attitude soft_attitude(const PhysimSoftDef *def) {
    return def->angle;
}

static inline Attitude pose_attitude(const BodyPose *pose) {
    return pose->angle;
}

static inline BodyPose pose_at(DVec center, Attitude attitude) {
    return (BodyPose){center, attitude, trig_cos_sin(attitude)};
}

static inline void set_attitude(Body *body, Attitude attitude) {
    body->angle = attitude;
    body->rotation = trig_cos_sin(attitude);
}

// The steady motion from one pose to another.
static inline Twist pose_change(const BodyPose *from, const BodyPose *to) {
    return twist_of(dvec_sub(to->center, from->center), to->angle - from->angle);
}

// Where a body was before it took a shift.
static inline BodyPose pose_before(const Body *body, PackedTwist shift) {
    return pose_at(dvec_sub(body->center, dvec_from(packed_linear(shift))),
                   body->angle - packed_angular(shift));
}

static inline bool locks_are_known(bool locks) {
    (void)locks;
    return true;
}

static inline DSpin unlocked_spin(DSpin spin, FixedRotation locks) {
    return locks ? 0 : spin;
}

// How far a body can go towards an attitude, and the rotation that it then has.
typedef struct Reach {
    DSpin turn;
    DRot rotation;
} Reach;

static inline Reach reach_attitude(const Body *body, Attitude attitude, FixedRotation locks) {
    const double reached = locks ? body->angle : attitude;
    return (Reach){reached - body->angle, trig_cos_sin(reached)};
}

static inline bool inertia_is_sound(DTensor inertia) {
    return inertia >= 0 && isfinite(inertia);
}

// A locked body's inertia is zero already.
static inline void set_inertia(Body *body, DTensor inertia, FixedRotation locks) {
    (void)locks;
    body->inverse_inertia = inverse_of(inertia);
}

static inline DSpin spin_gain(const Body *body, const PhysimMass *mass, DSpin angular_impulse) {
    (void)body;
    return mass->inertia > 0 ? angular_impulse / mass->inertia : 0;
}

// From one side's centre of mass to a contact's first point.
static inline Vec first_arm(const Contact *contact, uint32_t side) {
    return vec_add_scaled(vec_scale(contact->tangent_arm[side], contact->normal),
                          -contact->normal_arm[0][side], vec_left(contact->normal));
}

// For qsort().
static inline int dvec_order(DVec a, DVec b) {
    ORDER_BY(a.x, b.x)
    ORDER_BY(a.y, b.y)
    return 0;
}
