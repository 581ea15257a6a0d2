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

// The rarer joints have many rows of any form, and share one copy of the code for each product.
OUT_OF_LINE Wide any_row_rate(const Row *row, const MotionPair *v) {
    return motion_dot(row->a, v->a) + motion_dot(row->b, v->b);
}

KERNEL Wide row_rate(FormedRow of, const MotionPair *v) {
    const Row *row = of.row;
    if (of.form == FORM_ANGLE) {
        return wvec_dot(row->b.angular, wvec_sub(v->b.angular, v->a.angular));
    }
    if (of.form == FORM_ANY) {
        return any_row_rate(row, v);
    }
    const Wide linear = wvec_part(wvec_sub(v->b.linear, v->a.linear), of.form);
    return linear + (angular_dot(of.form, row->a.angular, v->a.angular) +
                     angular_dot(of.form, row->b.angular, v->b.angular));
}

KERNEL Wide inertia_product(WideMass inertia, Motion first, Motion second) {
    return inertia.mass * wvec_dot(first.linear, second.linear) +
           wvec_dot(wtensor_times(inertia.moment, first.angular), second.angular);
}

OUT_OF_LINE Wide any_row_coupling(const BodyLanes *bodies, const Row *first, const Row *second) {
    return inertia_product(bodies->a, first->a, second->a) +
           inertia_product(bodies->b, first->b, second->b);
}

KERNEL WideSpin turned_by(WideTensor t, RowForm form, WideSpin jacobian) {
    return (WideSpin){angular_dot(form, jacobian, (WideVec){t.xx, t.xy, t.xz}),
                      angular_dot(form, jacobian, (WideVec){t.xy, t.yy, t.yz}),
                      angular_dot(form, jacobian, (WideVec){t.xz, t.yz, t.zz})};
}

// J₁·M⁻¹·J₂ᵀ, for two rows of one joint. Products with the same first row share most of their work.
KERNEL Wide row_coupling(const BodyLanes *bodies, FormedRow first, FormedRow second) {
    if (first.form == FORM_ANY) {
        return any_row_coupling(bodies, first.row, second.row);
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

OUT_OF_LINE void push_any_row(MotionPair *sum, const Row *row, Wide impulse) {
    sum->a = (Motion){wvec_add_scaled(sum->a.linear, impulse, row->a.linear),
                      wvec_add_scaled(sum->a.angular, impulse, row->a.angular)};
    sum->b = (Motion){wvec_add_scaled(sum->b.linear, impulse, row->b.linear),
                      wvec_add_scaled(sum->b.angular, impulse, row->b.angular)};
}

// Of a row along an axis, whose linear part is 1 or −1.
KERNEL void push_on_axis(Motion *sum, RowForm axis, Wide linear, WideSpin angular) {
    sum->linear.x = axis == FORM_X ? sum->linear.x + linear : sum->linear.x;
    sum->linear.y = axis == FORM_Y ? sum->linear.y + linear : sum->linear.y;
    sum->linear.z = axis == FORM_Z ? sum->linear.z + linear : sum->linear.z;
    sum->angular.x = axis != FORM_X ? sum->angular.x + angular.x : sum->angular.x;
    sum->angular.y = axis != FORM_Y ? sum->angular.y + angular.y : sum->angular.y;
    sum->angular.z = axis != FORM_Z ? sum->angular.z + angular.z : sum->angular.z;
}

KERNEL void push_row(Push *push, FormedRow of, Wide impulse) {
    MotionPair *sum = &push->sum;
    if (of.form == FORM_ANY) {
        push_any_row(sum, of.row, impulse);
    } else if (of.form == FORM_ANGLE) {
        const WideSpin twist = wvec_scale(impulse, of.row->b.angular);
        sum->a.angular = wvec_sub(sum->a.angular, twist);
        sum->b.angular = wvec_add(sum->b.angular, twist);
    } else {
        push_on_axis(&sum->a, of.form, -impulse, wvec_scale(impulse, of.row->a.angular));
        push_on_axis(&sum->b, of.form, impulse, wvec_scale(impulse, of.row->b.angular));
    }
}

KERNEL Motion pushed(Motion v, WideMass inertia, Motion impulse) {
    return (Motion){wvec_add_scaled(v.linear, inertia.mass, impulse.linear),
                    wvec_add(v.angular, wtensor_times(inertia.moment, impulse.angular))};
}

KERNEL void end_push(const Push *push) {
    push->v->a = pushed(push->v->a, push->bodies->a, push->sum.a);
    push->v->b = pushed(push->v->b, push->bodies->b, push->sum.b);
}

OUT_OF_LINE void correct_turn(const WideSpin *before, WideSpin *added_to) {
    *added_to = wspin_then(*before, wvec_sub(*added_to, *before));
}

// The shifts that follow `before` with the small motions that have been added to it.
KERNEL MotionPair corrected_shifts(MotionPair before, MotionPair added_to) {
    correct_turn(&before.a.angular, &added_to.a.angular);
    correct_turn(&before.b.angular, &added_to.b.angular);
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

// The same for a torque that the rows of angles gave. It keeps its direction in A, and so not in B.
KERNEL Wide stray_twisting(const BodyLanes *bodies, WideSpin torque, const MotionPair *v) {
    const WideSpin stray = wvec_cross(wvec_sub(v->b.angular, v->a.angular), torque);
    return taxicab_length(wtensor_times(bodies->b.moment, stray));
}
