// Friction over a contact's whole patch.
//
// It acts at the centre of pressure, as a force f along the surface and a twist τ about the normal.
// With N the normal impulse and r the mean distance of the pressure from its centre, they stay in
//     |f|² + (τ/r)² ≤ (μ·N)²
// (the ellipsoidal limit surface of Howe and Cutkosky). So friction is the same in every direction,
// and what slides and spins at once stops doing both together.
#pragma once

#include "solver/kernel_contact_lanes.h"

typedef struct Patch {
    Wide load;
    Lever center;
} Patch;

KERNEL Patch find_patch(const ContactLanes *c) {
    Wide impulses[CONTACT_POINTS];
    FOR_EACH_POINT (i) {
        impulses[i] = c->points[i].impulse;
    }
    const WideVec sum = pressing_of(&c->frame, impulses);
    const Wide inverse = 1.0F / wide_max(sum.x, wide_of(1e-30F));
    return (Patch){sum.x, {inverse * sum.y, inverse * sum.z}};
}

// Zero if one point bears all of the load, but for rounding.
KERNEL Wide patch_radius(const ContactLanes *c, const Patch *patch) {
    Wide sum = WIDE_ZERO;
    FOR_EACH_POINT (i) {
        const Wide a = i == 0 ? patch->center.a : patch->center.a - c->frame.levers[i - 1].a;
        const Wide b = i == 0 ? patch->center.b : patch->center.b - c->frame.levers[i - 1].b;
        sum += c->points[i].impulse * wide_sqrt(a * a + b * b);
    }
    const Wide radius = sum * (1.0F / wide_max(patch->load, wide_of(1e-30F)));
    const Wide rounding = 1e-9F + 1e-5F * (wide_abs(patch->center.a) + wide_abs(patch->center.b));
    return wide_select((radius > rounding) & (c->frame.twist_mass > 0.0F), radius, WIDE_ZERO);
}

// The twist about the origin of a force that acts at a lever.
KERNEL Wide twist_of_force(Lever at, WideVec force) {
    return -(at.a * force.x + at.b * force.y);
}

// One step down from an impulse of friction that is held within a ball of radius `most`. The step
// is along the rate, and not along the impulse that would stop it, so that it comes to rest
// opposite the sliding. `give` is what impulses add to rates.
KERNEL WideVec descend_in_ball(WideVec impulse, WideVec rate, WideTensor give, Wide most) {
    const Wide square = wvec_dot(rate, rate);
    const Wide along = wvec_dot(rate, wtensor_times(give, rate));
    // No longer than the other directions can bear without swinging from side to side.
    const Wide across = 0.6F * (square * (give.xx + give.yy + give.zz) - along);
    const Wide step = square / wide_max(wide_max(along, across), wide_of(1e-30F));
    const WideVec wanted = wvec_sub(impulse, wvec_scale(step, rate));
    const Wide size = wide_max(wvec_length(wanted), wide_of(1e-30F));
    return wvec_scale(wide_min(most, size) / size, wanted);
}

// The change of impulse that stops all sliding. With no `twist_mass` it leaves the twist alone.
KERNEL WideVec sticking_change(WideTensor k, Wide twist_mass, WideVec rate) {
    const Wide first = twist_mass * k.xz;
    const Wide second = twist_mass * k.yz;
    const Wide xx = k.xx - first * k.xz;
    const Wide yy = k.yy - second * k.yz;
    const Wide xy = k.xy - first * k.yz;
    const Wide x = first * rate.z - rate.x;
    const Wide y = second * rate.z - rate.y;
    const Wide inverse = 1.0F / wide_max(xx * yy - xy * xy, 1e-6F * (xx * yy) + 1e-37F);
    const Wide along_x = inverse * (yy * x - xy * y);
    const Wide along_y = inverse * (xx * y - xy * x);
    return (WideVec){along_x, along_y, -(twist_mass * rate.z + first * along_x + second * along_y)};
}

KERNEL WideTensor give_at(WideTensor k, Lever at) {
    const Wide xz = k.xz - at.a * k.zz;
    const Wide yz = k.yz - at.b * k.zz;
    return (WideTensor){k.xx - at.a * (k.xz + xz),
                        k.yy - at.b * (k.yz + yz),
                        k.zz,
                        k.xy - at.a * k.yz - at.b * xz,
                        xz,
                        yz};
}

// Takes the rates of sliding at the origin, and returns the change of impulse there.
KERNEL WideVec solve_patch(ContactLanes *c, WideVec sliding) {
    const WideVec before = c->frame.friction_impulse;
    const Patch patch = find_patch(c);
    const Wide r = patch_radius(c, &patch);
    const Wide most = c->friction * patch.load;
    const WideTensor k = give_at(c->frame.give, patch.center);
    // The centre has moved since the last pass. The twist about it may be more than it can bear.
    const Wide twist = before.z - twist_of_force(patch.center, before);
    const WideVec start = {before.x, before.y, wide_clamp(twist, -(r * most), r * most)};
    const WideVec rate =
        wvec_add_scaled((WideVec){sliding.x - patch.center.a * sliding.z,
                                  sliding.y - patch.center.b * sliding.z, sliding.z},
                        start.z - twist, (WideVec){k.xz, k.yz, k.zz});
    const Mask twists = r > 0.0F;
    const Wide inverse_r = wide_select(twists, 1.0F / wide_max(r, wide_of(1e-9F)), WIDE_ZERO);
    WideVec impulse = wvec_add(
        start, sticking_change(k, wide_select(twists, c->frame.twist_mass, WIDE_ZERO), rate));
    const WideVec scaled = {impulse.x, impulse.y, impulse.z * inverse_r};
    const Mask slips = (wvec_dot(scaled, scaled) > most * most) & (most > 0.0F);
    if (mask_any(slips)) {
        const WideVec slipping = descend_in_ball(
            (WideVec){start.x, start.y, start.z * inverse_r}, (WideVec){rate.x, rate.y, r * rate.z},
            (WideTensor){k.xx, k.yy, r * r * k.zz, k.xy, r * k.xz, r * k.yz}, most);
        impulse = wvec_select(slips, (WideVec){slipping.x, slipping.y, r * slipping.z}, impulse);
    }
    impulse.z += twist_of_force(patch.center, impulse);
    c->frame.friction_impulse = wvec_select(most > 0.0F, impulse, WVEC_ZERO);
    return wvec_sub(c->frame.friction_impulse, before);
}
