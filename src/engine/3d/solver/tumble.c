#define LANES 4

#include "solver/tumble.h"

#include "solver/kernel_slots.h"

enum {
    MIDPOINT_ROUNDS = 7,
};

// In radians: up to here the series and the rounds below reach a float's precision.
static const float small_turn = 0.25F;

// How much more energy a spin may end with than the solver gave it. That is for the small errors of
// smooth motion, which cancel over time unless one side of them is cut off.
static const double energy_margin = 1.001;

static DRot principal_frame(const Body *body) {
    return quat_mul(body->rotation, drot_from(body->inertia.axes));
}

static Gyro gyro_of(const Body *body) {
    const Vec m = body->inertia.moments;
    const Vec coupling = {(m.y - m.z) / m.x, (m.z - m.x) / m.y, (m.x - m.y) / m.z};
    return (Gyro){rot_from(principal_frame(body)), coupling,
                  maxf(maxf(fabsf(coupling.x), fabsf(coupling.y)), maxf(fabsf(coupling.z), 1))};
}

void load_gyro(Gyro *gyro, const Body *body) {
    const bool tumbles = body->jointed && body_can_tumble(body) && body_is_dynamic(body);
    *gyro = tumbles ? gyro_of(body) : (Gyro){.frame.w = 1};
}

typedef struct WideTumble {
    WideSpin spin, turn;
} WideTumble;

// free_turn(), for a small turn: one step of the implicit midpoint rule.
KERNEL WideTumble small_free_turn(WideRot frame, WideVec coupling, WideSpin spin, float time) {
    const WideSpin first = wvec_rotate(wrot_inverse(frame), spin);
    const Wide square = (time * time / 4) * wvec_dot(first, first);
    const Wide half =
        time / 2 * (1.0F + square * (1.0F / 3 + square * (2.0F / 15 + square * (17.0F / 315))));
    const WideVec rates = wvec_scale(half, coupling);
    WideSpin change = WVEC_ZERO;
    WideSpin mean = first;
    for (int round = 0; round < MIDPOINT_ROUNDS; round++) {
        change = (WideSpin){rates.x * (mean.y * mean.z), rates.y * (mean.z * mean.x),
                            rates.z * (mean.x * mean.y)};
        mean = wvec_add(first, change);
    }
    // The Cayley rotation about `tangent`, and its turn. The spin is found as a change, so that a
    // frame that is not quite of unit length does not scale it.
    const WideVec tangent = wvec_scale(half, mean);
    const Wide t = wvec_dot(tangent, tangent);
    const WideSpin turn =
        wvec_scale(2.0F + t * (-2.0F / 3 + t * (2.0F / 5 - t * (2.0F / 7))), tangent);
    const WideVec across = wvec_cross(tangent, wvec_add(mean, change));
    const WideSpin gained = wvec_add_scaled(wvec_add(change, change), 2.0F / (1.0F + t),
                                            wvec_add(across, wvec_cross(tangent, across)));
    return (WideTumble){wvec_add(spin, wvec_rotate(frame, gained)), wvec_rotate(frame, turn)};
}

// One turn and then another, by the series of Baker, Campbell and Hausdorff.
KERNEL WideSpin small_turns_composed(WideSpin first, WideSpin then) {
    const WideSpin across = wvec_cross(then, first);
    return wvec_add(wvec_add(first, then),
                    wvec_add_scaled(wvec_scale(wide_of(0.5F), across), wide_of(1.0F / 12),
                                    wvec_cross(wvec_sub(then, first), across)));
}

// The same for turns of any size, which keep their whole turns. Near one of those a small tilt
// would take an axis that is nothing like theirs, and is left out.
static DSpin turns_composed(DSpin first, DSpin then) {
    const DSpin sum = vec3_add(first, then);
    const DSpin turn = quat_turn_near(quat_mul(quat_from_turn(then), quat_from_turn(first)), sum);
    return vec3_distance(turn, sum) < vec3_length(sum) / 4 + small_turn ? turn : sum;
}

static DVec lane_of(WideVec a, uint32_t lane) {
    return (DVec){a.x[lane], a.y[lane], a.z[lane]};
}

static Quad row_of(DSpin a) {
    return (Quad){(float)a.x, (float)a.y, (float)a.z, 0};
}

void turn_slots(const View *view, const Gyro *gyros, const uint32_t *bodies, uint32_t begin,
                uint32_t end) {
    const float h = view->tuning.h;
    for (uint32_t first = begin; first < end; first += LANES) {
        uint32_t slots[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            slots[lane] = (first + lane < end ? first + lane : first) * (uint32_t)sizeof(Quad);
        }
        const Records velocities = slot_records(view->velocities, sizeof(PackedTwist), slots);
        const Records shifts = slot_records(view->shifts, sizeof(PackedTwist), slots);
        const Records records = slot_records(gyros, sizeof(Gyro), slots);
        const WideSpin spin = load_motion(velocities).angular;
        WideTumble done = {spin, wvec_scale(wide_of(h), spin)};
        const WideSpin before = wvec_sub(load_motion(shifts).angular, done.turn);
        const Wide4 coupling = load_record_row(&records, 1);
        const Wide strongest = coupling.at[3];
        const Mask tumbles = strongest > 0.0F;
        if (mask_any(tumbles)) {
            const Wide4 start = load_record_row(&records, 0);
            const WideRot frame =
                wrot_mul(wide_rotation(before), (WideRot){wvec_from_row(start), start.at[3]});
            const WideTumble free = small_free_turn(frame, wvec_from_row(coupling), spin, h);
            done = (WideTumble){wvec_select(tumbles, free.spin, spin),
                                wvec_select(tumbles, free.turn, done.turn)};
            store_record_row(&velocities, 1, row_from_wvec(done.spin, WIDE_ZERO));
        }
        store_record_row(&shifts, 1,
                         row_from_wvec(small_turns_composed(before, done.turn), WIDE_ZERO));
        const Wide square = (h * h) * wvec_dot(spin, spin);
        const Mask fast = strongest * strongest * square > small_turn * small_turn;
        for (uint32_t lanes = mask_bits(
                 fast | (wvec_dot(before, before) + square > 4 * small_turn * small_turn));
             lanes; lanes &= lanes - 1) {
            const uint32_t lane = lowest_bit(lanes);
            const uint32_t slot = slots[lane] / sizeof(Quad);
            DSpin turn = lane_of(done.turn, lane);
            if (fast[lane]) {
                const Body *body = &view->scene->bodies.at[bodies[slot]];
                const FreeTurn free =
                    body_free_turn(body, quat_turned(body->rotation, lane_of(before, lane)),
                                   lane_of(spin, lane), h);
                view->velocities[slot].angular = row_of(free.end);
                turn = vec3_scale(h, free.path);
            }
            view->shifts[slot].angular = row_of(turns_composed(lane_of(before, lane), turn));
        }
    }
}

// Twice the energy of a spin about the principal axes, if both are the same.
static double energy_product(DVec moments, DSpin a, DSpin b) {
    return vec3_dot(vec3_product(moments, a), b);
}

// As far from one spin towards another as a bound on twice the energy allows. The first is within
// it.
static DSpin spin_within(DVec moments, DSpin from, DSpin to, double most) {
    const DSpin way = vec3_sub(to, from);
    const double a = energy_product(moments, way, way);
    const double b = energy_product(moments, way, from);
    const double spare = dmax(most - energy_product(moments, from, from), 0);
    return vec3_add_scaled(from, a > 0 ? (sqrt(b * b + a * spare) - b) / a : 0, way);
}

// Its spin may have changed between sub-steps, or its pose after them, so the solver's turn lies a
// little aside of its spin. It keeps its momentum through that too, as far as the energy allows: a
// thin rod that is turned out of its way would find some about its length, and spin up wildly.
void tumble_body(const Body *body, double dt, PackedTwist *velocity, PackedTwist *shift) {
    const DSpin solved = dspin_from(packed_angular(*velocity));
    const FreeTurn free = body_free_turn(body, body->rotation, solved, dt);
    const DSpin turn =
        vec3_add_scaled(dspin_from(packed_angular(*shift)), dt, vec3_sub(free.path, solved));
    const DVec moments = dvec_from(body->inertia.moments);
    const DRot frame = quat_unit(principal_frame(body));
    const DRot end = quat_mul(quat_from_turn(turn), frame);
    const DSpin first = quat_unrotate(frame, solved);
    const DVec momentum = quat_unrotate(end, quat_rotate(frame, vec3_product(moments, first)));
    const double most = energy_margin * energy_product(moments, first, first);
    DSpin last = {momentum.x / moments.x, momentum.y / moments.y, momentum.z / moments.z};
    if (energy_product(moments, last, last) > most) {
        const DRot free_end = quat_mul(quat_from_turn(vec3_scale(dt, free.path)), frame);
        last = spin_within(moments, quat_unrotate(free_end, free.end), last, most);
    }
    velocity->angular = row_of(quat_rotate(end, last));
    shift->angular = row_of(turn);
}
