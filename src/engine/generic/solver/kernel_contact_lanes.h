// A batch of contacts, as every solver keeps it through a step.
#pragma once

#include "solver/kernel_contact_frame.h"

enum {
    POINT_PAIRS = CONTACT_POINTS * (CONTACT_POINTS - 1) / 2,
};

typedef struct PointLanes {
    Wide mass, separation, impulse;
} PointLanes;

// What `guarded` has for a point in one sub-step.
typedef struct CushionLanes {
    Wide sinking;  // the rate that takes it to its cushion
    Wide impulse;  // that the cushion has given it
    Wide unsprung; // what it had before that, beyond what its spring bears
} CushionLanes;

typedef struct ContactLanes {
    BodyLanes bodies;
    ContactFrame frame;
    PointLanes points[CONTACT_POINTS];
    // How much an impulse on one point lessens the one that a later point needs: see point_pair().
    Wide relief[POINT_PAIRS];
    Wide friction;
    Wide start_separation[CONTACT_POINTS];
    Wide total_impulse[CONTACT_POINTS];
    Wide start_rate[CONTACT_POINTS], restitution;
    // For `guarded`.
    Wide deep, first_impulse, strain;
    WideSpin half_turn;
    Wide buried[CONTACT_POINTS]; // the overlap that is hidden from the velocities
    CushionLanes cushions[CONTACT_POINTS];
    Wide cushion_slack; // the rate that the cushion lets pass
    Wide rebound;       // the impulse of restitution, if `bouncy`
    SurfaceLanes surface;
    // What some lane has or needs, for each of the three.
    bool anchored, bouncy;
    bool turning, has_buried, measured;
    bool belted, rolling;
} ContactLanes;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable.
#define FOR_EACH_POINT(i) _Pragma("GCC unroll 4") for (int i = 0; i < CONTACT_POINTS; i++)
// NOLINTEND(bugprone-macro-parentheses)

KERNEL int point_pair(int earlier, int later) {
    return later * (later - 1) / 2 + earlier;
}

KERNEL Wide sum_of_points(const Wide values[CONTACT_POINTS]) {
    Wide sum = values[0];
    FOR_EACH_POINT (i) {
        sum = i == 0 ? sum : sum + values[i];
    }
    return sum;
}

KERNEL Wide normal_impulse(const ContactLanes *c) {
    Wide impulses[CONTACT_POINTS];
    FOR_EACH_POINT (i) {
        impulses[i] = c->points[i].impulse;
    }
    return sum_of_points(impulses);
}

KERNEL Wide least_separation(const ContactLanes *c) {
    Wide least = c->points[0].separation;
    FOR_EACH_POINT (i) {
        least = i == 0 ? least : wide_min(least, c->points[i].separation);
    }
    return least;
}

// What is left of the impulse that a point wants, after the changes to those before it. `scale` is
// that of its mass, or NULL.
KERNEL Wide relieved(const ContactLanes *c, int point, Wide wanted,
                     const Wide change[CONTACT_POINTS], const Wide *scale) {
#pragma GCC unroll 4
    for (int i = 0; i < point; i++) {
        const Wide relief = c->relief[point_pair(i, point)];
        wanted -= (scale ? relief * *scale : relief) * change[i];
    }
    return wanted;
}

// The points in turn. Each starts from the same rates and allows for those before it, so that none
// waits for a push. `softness` is NULL for a rigid pass with no feedback.
KERNEL void solve_points(ContactLanes *c, const Wide rate[CONTACT_POINTS], const Tuning *tuning,
                         const Softness *softness, Wide change[CONTACT_POINTS]) {
    FOR_EACH_POINT (i) {
        PointLanes *point = &c->points[i];
        const Wide opening = wide_max(point->separation, WIDE_ZERO) * tuning->inverse_h;
        Wide wanted = (point->impulse - point->mass * opening) - point->mass * rate[i];
        Wide scale = wide_of(1);
        if (softness) {
            const Mask open = point->separation > 0.0F;
            const Wide push =
                wide_max(softness->bias_rate * point->separation, wide_of(-tuning->push_speed));
            scale = wide_select(open, scale, wide_of(softness->mass_scale));
            wanted = scale * (point->impulse - point->mass * wide_select(open, opening, push)) -
                     (scale * point->mass) * rate[i];
        }
        const Wide impulse =
            wide_max(relieved(c, i, wanted, change, softness ? &scale : NULL), WIDE_ZERO);
        change[i] = impulse - point->impulse;
        point->impulse = impulse;
    }
}

KERNEL Records contact_records(const View *view, uint32_t batch) {
    const uint32_t *items = batch_list(view, CONTACTS, batch, BATCH_ITEMS);
    Records records;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        records.first_row[lane] = (Quad *)&view->scene->contacts.at[items[lane]];
    }
    return records;
}

#define CONTACT_ROW(field) ((int)(offsetof(Contact, field) / sizeof(Quad)))

// The farthest that one correction of poses moves a point, in metres.
#define MOST_CORRECTION 0.2F

KERNEL Wide projection_error(const Tuning *tuning, Wide separation) {
    return wide_clamp(tuning->correction * (separation + tuning->slop), wide_of(-MOST_CORRECTION),
                      WIDE_ZERO);
}

// Half of what a spin turns by in the step, within the reach of the series for small angles.
#define MOST_HALF_TURN 0.25F
#define LEAST_HALF_TURN 0x1p-20F
