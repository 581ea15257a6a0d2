// The products of joints' rows with masses and velocities, in space.
#pragma once

#include "solver/kernel_forms.h"

KERNEL Wide wvec_part(WideVec a, RowForm axis) {
    const Wide parts[] = {a.x, a.y, a.z};
    return parts[axis];
}

// A row along an axis has no angular part about it.
KERNEL Wide angular_dot(RowForm form, WideSpin jacobian, WideSpin a) {
    const WideVec parts = {jacobian.x * a.x, jacobian.y * a.y, jacobian.z * a.z};
    if (form == FORM_X || form == FORM_Y) {
        return (form == FORM_X ? parts.y : parts.x) + parts.z;
    }
    return form == FORM_Z ? parts.x + parts.y : parts.x + parts.y + parts.z;
}

KERNEL Wide row_rate(FormedRow of, const MotionPair *v) {
    const Row *row = of.row;
    if (of.form == FORM_ANGLE) {
        return wvec_dot(row->b.angular, wvec_sub(v->b.angular, v->a.angular));
    }
    const Wide linear =
        of.form == FORM_ANY
            ? wvec_dot(row->a.linear, v->a.linear) + wvec_dot(row->b.linear, v->b.linear)
            : wvec_part(wvec_sub(v->b.linear, v->a.linear), of.form);
    return linear + (angular_dot(of.form, row->a.angular, v->a.angular) +
                     angular_dot(of.form, row->b.angular, v->b.angular));
}

KERNEL Wide inertia_product(WideMass inertia, Motion first, Motion second) {
    return inertia.mass * wvec_dot(first.linear, second.linear) +
           wvec_dot(wtensor_times(inertia.moment, first.angular), second.angular);
}

KERNEL WideSpin turned_by(WideTensor t, RowForm form, WideSpin jacobian) {
    return (WideSpin){angular_dot(form, jacobian, (WideVec){t.xx, t.xy, t.xz}),
                      angular_dot(form, jacobian, (WideVec){t.xy, t.yy, t.yz}),
                      angular_dot(form, jacobian, (WideVec){t.xz, t.yz, t.zz})};
}

// J₁·M⁻¹·J₂ᵀ, for two rows of one joint. Products with the same first row share most of their work.
KERNEL Wide row_coupling(const BodyLanes *bodies, FormedRow first, FormedRow second) {
    if (first.form == FORM_ANY) {
        return inertia_product(bodies->a, first.row->a, second.row->a) +
               inertia_product(bodies->b, first.row->b, second.row->b);
    }
    const WideSpin a = turned_by(bodies->a.moment, first.form, first.row->a.angular);
    const WideSpin b = turned_by(bodies->b.moment, first.form, first.row->b.angular);
    if (second.form == FORM_ANGLE) {
        return wvec_dot(second.row->b.angular, wvec_sub(b, a));
    }
    const Wide angular = angular_dot(second.form, second.row->a.angular, a) +
                         angular_dot(second.form, second.row->b.angular, b);
    return first.form == second.form ? angular + (bodies->a.mass + bodies->b.mass) : angular;
}

// Impulses on rows, which have all reached `v` once it is ended. They are summed, so that the
// tensors are multiplied once.
typedef struct Push {
    MotionPair *v;
    const BodyLanes *bodies;
    MotionPair sum;
} Push;

KERNEL void add_impulse(Motion *sum, RowForm form, Motion jacobian, Wide impulse) {
    const Motion part = motion_scale(impulse, jacobian);
    const bool linear = form == FORM_ANY;
    sum->linear.x = linear || form == FORM_X ? sum->linear.x + part.linear.x : sum->linear.x;
    sum->linear.y = linear || form == FORM_Y ? sum->linear.y + part.linear.y : sum->linear.y;
    sum->linear.z = linear || form == FORM_Z ? sum->linear.z + part.linear.z : sum->linear.z;
    sum->angular.x = form != FORM_X ? sum->angular.x + part.angular.x : sum->angular.x;
    sum->angular.y = form != FORM_Y ? sum->angular.y + part.angular.y : sum->angular.y;
    sum->angular.z = form != FORM_Z ? sum->angular.z + part.angular.z : sum->angular.z;
}

KERNEL void push_row(Push *push, FormedRow of, Wide impulse) {
    Motion a = of.row->a;
    Motion b = of.row->b;
    if (of.form == FORM_ANGLE) {
        a.angular = wvec_neg(b.angular);
    } else if (of.form != FORM_ANY) {
        b.linear = (WideVec){wide_of(1), wide_of(1), wide_of(1)};
        a.linear = wvec_neg(b.linear);
    }
    add_impulse(&push->sum.a, of.form, a, impulse);
    add_impulse(&push->sum.b, of.form, b, impulse);
}

KERNEL Motion pushed(Motion v, WideMass inertia, Motion impulse) {
    return (Motion){wvec_add_scaled(v.linear, inertia.mass, impulse.linear),
                    wvec_add(v.angular, wtensor_times(inertia.moment, impulse.angular))};
}

KERNEL void end_push(const Push *push) {
    push->v->a = pushed(push->v->a, push->bodies->a, push->sum.a);
    push->v->b = pushed(push->v->b, push->bodies->b, push->sum.b);
}

// The shifts that follow `before` with the small motions that have been added to it.
KERNEL MotionPair corrected_shifts(MotionPair before, MotionPair added_to) {
    added_to.a.angular =
        wspin_then(before.a.angular, wvec_sub(added_to.a.angular, before.a.angular));
    added_to.b.angular =
        wspin_then(before.b.angular, wvec_sub(added_to.b.angular, before.b.angular));
    return added_to;
}

// What a batch needs to find its bodies' masses once they have turned. With the tensor that a thin
// link began the step with, it would soon seem to swing as lightly as it twists.
typedef struct Moments {
    WideTensor start[2];
    Mask turns[2];
    bool turn; // in some lane
} Moments;

// Axes that are locked are the world's, and their rows of zeros stay where they are.
KERNEL Mask moment_turns(WideTensor t) {
    const Wide uneven = wide_abs(t.xx - t.yy) + wide_abs(t.yy - t.zz) + wide_abs(t.xy) +
                        wide_abs(t.xz) + wide_abs(t.yz);
    return (uneven > 1e-5F * t.xx) & (wide_min(wide_min(t.xx, t.yy), t.zz) > 0.0F);
}

KERNEL void note_moments(Moments *moments, const BodyLanes *bodies) {
    moments->start[SIDE_A] = bodies->a.moment;
    moments->start[SIDE_B] = bodies->b.moment;
    moments->turns[SIDE_A] = moment_turns(bodies->a.moment);
    moments->turns[SIDE_B] = moment_turns(bodies->b.moment);
    moments->turn = mask_any(moments->turns[SIDE_A] | moments->turns[SIDE_B]);
}

KERNEL WideTensor turned_moment(WideTensor t, Mask turns, WideRot turn) {
    const WideRot q = {wvec_select(turns, turn.v, WVEC_ZERO), turn.w};
    const WideAxes rows = wrot_axes(wrot_inverse(q));
    const WideVec x = wtensor_times(t, rows.x);
    const WideVec y = wtensor_times(t, rows.y);
    const WideVec z = wtensor_times(t, rows.z);
    return (WideTensor){wvec_dot(rows.x, x), wvec_dot(rows.y, y), wvec_dot(rows.z, z),
                        wvec_dot(rows.x, y), wvec_dot(rows.x, z), wvec_dot(rows.y, z)};
}

KERNEL void turn_moments(BodyLanes *bodies, const Moments *moments, WideRot a, WideRot b) {
    if (moments->turn) {
        bodies->a.moment = turned_moment(moments->start[SIDE_A], moments->turns[SIDE_A], a);
        bodies->b.moment = turned_moment(moments->start[SIDE_B], moments->turns[SIDE_B], b);
    }
}

KERNEL Wide taxicab_length(WideVec a) {
    return wide_abs(a.x) + wide_abs(a.y) + wide_abs(a.z);
}

// Spin about an arm does not move it.
KERNEL Wide stray_on_arm(WideTensor moment, WideVec arm, WideSpin spin) {
    const WideSpin torque = wvec_cross(arm, wvec_cross(spin, arm));
    return taxicab_length(wtensor_times(moment, torque)) / (taxicab_length(arm) + 1e-12F);
}

// How fast a unit force, which balanced on the arms before they turned, sets a body spinning up.
KERNEL Wide stray_turning(const BodyLanes *bodies, const WideFrame *frame, bool slides,
                          const MotionPair *v) {
    return wide_max(stray_on_arm(bodies->a.moment,
                                 slides ? wvec_add(frame->arm_a, frame->gap) : frame->arm_a,
                                 v->a.angular),
                    stray_on_arm(bodies->b.moment, frame->arm_b,
                                 slides ? wvec_sub(v->b.angular, v->a.angular) : v->b.angular));
}
