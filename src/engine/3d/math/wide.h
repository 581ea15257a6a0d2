// Vectors, rotations and motions with a value for each lane.
#pragma once

#include "math/packed.h"
#include "math/wide_scalar.h"

typedef struct WideVec {
    Wide x, y, z;
} WideVec;

typedef WideVec WideSpin;

// A unit quaternion.
typedef struct WideRot {
    WideVec v;
    Wide w;
} WideRot;

// A symmetric matrix.
typedef struct WideTensor {
    Wide xx, yy, zz, xy, xz, yz;
} WideTensor;

// A velocity, a change of pose, or one body's part of a Jacobian.
typedef struct Motion {
    WideVec linear;
    WideSpin angular;
} Motion;

#define WVEC_ZERO ((WideVec){WIDE_ZERO, WIDE_ZERO, WIDE_ZERO})
#define MOTION_ZERO ((Motion){WVEC_ZERO, WVEC_ZERO})

// The first three fields of a row.
KERNEL WideVec wvec_from_row(Wide4 row) {
    return (WideVec){row.at[0], row.at[1], row.at[2]};
}

KERNEL Wide4 row_from_wvec(WideVec a, Wide last) {
    return (Wide4){{a.x, a.y, a.z, last}};
}

KERNEL WideVec wvec_add(WideVec a, WideVec b) {
    return (WideVec){a.x + b.x, a.y + b.y, a.z + b.z};
}

KERNEL WideVec wvec_sub(WideVec a, WideVec b) {
    return (WideVec){a.x - b.x, a.y - b.y, a.z - b.z};
}

KERNEL WideVec wvec_neg(WideVec a) {
    return (WideVec){-a.x, -a.y, -a.z};
}

KERNEL WideVec wvec_scale(Wide s, WideVec a) {
    return (WideVec){s * a.x, s * a.y, s * a.z};
}

// a + s·b
KERNEL WideVec wvec_add_scaled(WideVec a, Wide s, WideVec b) {
    return wvec_add(a, wvec_scale(s, b));
}

KERNEL Wide wvec_dot(WideVec a, WideVec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

KERNEL WideVec wvec_cross(WideVec a, WideVec b) {
    return (WideVec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

KERNEL Wide wvec_length(WideVec a) {
    return wide_sqrt(wvec_dot(a, a));
}

KERNEL WideVec wvec_select(Mask mask, WideVec yes, WideVec no) {
    return (WideVec){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y),
                     wide_select(mask, yes.z, no.z)};
}

// Two unit vectors that make a right-handed frame with a third (Duff and others).
KERNEL void wvec_frame(WideVec third, WideVec *first, WideVec *second) {
    const Wide sign = wide_select(third.z < 0.0F, wide_of(-1), wide_of(1));
    const Wide scale = -1.0F / (sign + third.z);
    const Wide mixed = third.x * third.y * scale;
    *first = (WideVec){1.0F + sign * third.x * third.x * scale, sign * mixed, -sign * third.x};
    *second = (WideVec){mixed, sign + third.y * third.y * scale, -third.y};
}

KERNEL WideVec wvec_rotate(WideRot q, WideVec a) {
    const WideVec half = wvec_cross(q.v, a);
    const WideVec twice = wvec_add(half, half);
    return wvec_add(wvec_add_scaled(a, q.w, twice), wvec_cross(q.v, twice));
}

KERNEL WideRot wrot_inverse(WideRot q) {
    return (WideRot){wvec_neg(q.v), q.w};
}

// First b, then a.
KERNEL WideRot wrot_mul(WideRot a, WideRot b) {
    return (WideRot){
        wvec_add(wvec_add_scaled(wvec_scale(a.w, b.v), b.w, a.v), wvec_cross(a.v, b.v)),
        a.w * b.w - wvec_dot(a.v, b.v)};
}

// The turn about a vector by its length.
KERNEL WideRot wide_rotation(WideSpin turn) {
    const Wide square = 0.25F * wvec_dot(turn, turn); // of the half angle
    Wide scale = 0.5F + square * (-1.0F / 12 + square * (1.0F / 240));
    Wide cosine = 1.0F + square * (-0.5F + square * (1.0F / 24 - square * (1.0F / 720)));
    const Mask small = square <= 0.0625F;
    if (!mask_all(small)) {
        const Wide half = wide_sqrt(wide_max(square, wide_of(0.0625F)));
        const WideCosSin far = wide_cos_sin(half);
        scale = wide_select(small, scale, far.s / (half + half));
        cosine = wide_select(small, cosine, far.c);
    }
    return (WideRot){wvec_scale(scale, turn), cosine};
}

KERNEL WideTensor wtensor_add(WideTensor a, WideTensor b) {
    return (WideTensor){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz,
                        a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

KERNEL WideTensor wtensor_scale(Wide s, WideTensor t) {
    return (WideTensor){s * t.xx, s * t.yy, s * t.zz, s * t.xy, s * t.xz, s * t.yz};
}

KERNEL WideSpin wtensor_times(WideTensor t, WideSpin a) {
    return (WideSpin){t.xx * a.x + t.xy * a.y + t.xz * a.z, t.xy * a.x + t.yy * a.y + t.yz * a.z,
                      t.xz * a.x + t.yz * a.y + t.zz * a.z};
}

KERNEL WideVec motion_linear(Motion a) {
    return a.linear;
}

KERNEL WideSpin motion_angular(Motion a) {
    return a.angular;
}

KERNEL Motion motion_of(WideVec linear, WideSpin angular) {
    return (Motion){linear, angular};
}

KERNEL Wide motion_dot(Motion a, Motion b) {
    return wvec_dot(a.linear, b.linear) + wvec_dot(a.angular, b.angular);
}

KERNEL Motion select_motion(Mask mask, Motion yes, Motion no) {
    return (Motion){wvec_select(mask, yes.linear, no.linear),
                    wvec_select(mask, yes.angular, no.angular)};
}

#define wspin_add wvec_add
#define wspin_dot wvec_dot
#define wspin_neg wvec_neg
#define wspin_scale wvec_scale

KERNEL WideVec wvec_of_parts(const Wide parts[3]) {
    return (WideVec){parts[0], parts[1], parts[2]};
}

// Where a rotation takes the three axes.
typedef struct WideAxes {
    WideVec x, y, z;
} WideAxes;

KERNEL WideAxes wrot_axes(WideRot q) {
    const WideVec t = wvec_add(q.v, q.v);
    return (WideAxes){
        {1.0F - (t.y * q.v.y + t.z * q.v.z), t.x * q.v.y + t.z * q.w, t.x * q.v.z - t.y * q.w},
        {t.x * q.v.y - t.z * q.w, 1.0F - (t.x * q.v.x + t.z * q.v.z), t.y * q.v.z + t.x * q.w},
        {t.x * q.v.z + t.y * q.w, t.y * q.v.z - t.x * q.w, 1.0F - (t.x * q.v.x + t.y * q.v.y)}};
}

// The reverse of wide_rotation(), the short way.
KERNEL WideSpin wrot_turn(WideRot q) {
    const Wide sine = wvec_length(q.v);
    const Wide scale = 2.0F * wide_atan2(sine, wide_abs(q.w)) * wide_inverse(sine, WIDE_ZERO);
    return wvec_scale(wide_select(q.w < 0.0F, -scale, scale), q.v);
}

// The one turn that does as much as `first` and then `next`, with the whole turns of their sum.
// For small turns that is the series of Baker, Campbell and Hausdorff, to the third order.
KERNEL WideSpin wspin_then(WideSpin first, WideSpin next) {
    const WideSpin sum = wvec_add(first, next);
    const WideSpin once = wvec_cross(next, first);
    const WideSpin near =
        wvec_add_scaled(wvec_add_scaled(sum, wide_of(0.5F), once), wide_of(1.0F / 12),
                        wvec_cross(wvec_sub(next, first), once));
    const Mask coaxial = wvec_dot(once, once) <= 0.0F;
    const Mask small = (wvec_dot(first, first) + wvec_dot(next, next) <= 0.25F) | coaxial;
    if (mask_all(small)) {
        return near;
    }
    const float rounder = 0x1.8p23F;
    const float period = 4 * 3.14159265F;
    const WideRot q = wrot_mul(wide_rotation(next), wide_rotation(first));
    const Wide sine = wvec_length(q.v);
    const WideVec axis = wvec_scale(wide_inverse(sine, WIDE_ZERO), q.v);
    const Wide angle = 2.0F * wide_atan2(sine, q.w);
    const Wide periods = ((wvec_dot(sum, axis) - angle) * (1 / period) + rounder) - rounder;
    return wvec_select(small, near, wvec_scale(angle + period * periods, axis));
}

// The same in every lane.
KERNEL Motion motion_from(PackedTwist a) {
    return (Motion){{wide_of(a.linear[0]), wide_of(a.linear[1]), wide_of(a.linear[2])},
                    {wide_of(a.angular[0]), wide_of(a.angular[1]), wide_of(a.angular[2])}};
}

KERNEL Vec wvec_lane(WideVec a, uint32_t lane) {
    return (Vec){wide_lane(a.x, lane), wide_lane(a.y, lane), wide_lane(a.z, lane)};
}

KERNEL PackedTwist motion_lane(Motion a, uint32_t lane) {
    return packed_of(wvec_lane(a.linear, lane), wvec_lane(a.angular, lane), 0);
}
