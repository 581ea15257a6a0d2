#define LANES 4

#include "solver/tumble.h"

#include "solver/kernel_slots.h"

// Each round of the midpoint rule leaves an eighth of its error, at most. Free flight has a float's
// precision, and a sub-step needs no more than its joints will keep.
enum {
    ROUNDS_IN_STEP = 7,
    ROUNDS_IN_SUBSTEP = 4,
};

// In radians: the reach of the series below.
static const float small_turn = 0.25F;

// How much more energy a spin may end with than the solver gave it. That is for the small errors of
// smooth motion, which cancel over time unless one side of them is cut off.
static const float energy_margin = 1.001F;

static Gyro gyro_of(const Body *body) {
    const DRot frame = quat_mul(body->rotation, drot_from(body->inertia.axes));
    return (Gyro){rot_from(frame), body->inertia.moments, 1};
}

static bool is_tumbler(const Body *body) {
    return body_can_tumble(body) && body_is_dynamic(body);
}

void load_gyro(Gyro *gyro, const Body *body) {
    *gyro = body->jointed && is_tumbler(body) ? gyro_of(body) : (Gyro){{0, 0, 0, 1}, {1, 1, 1}, 0};
}

// Some slots, and what they need in order to turn. Spare lanes repeat another.
typedef struct Tumblers {
    const View *view;
    const uint32_t *bodies;
    uint32_t offsets[LANES];
    WideRot frame;
    WideVec moments;
} Tumblers;

typedef struct WideTumble {
    WideSpin spin, turn;
} WideTumble;

static uint32_t slot_of(const Tumblers *some, uint32_t lane) {
    return some->offsets[lane] / sizeof(Quad);
}

KERNEL WideSpin load_angular(const PackedTwist *array, const Tumblers *some) {
    return load_motion(slot_records(array, sizeof *array, some->offsets)).angular;
}

KERNEL void store_angular(PackedTwist *array, const Tumblers *some, WideSpin angular) {
    const Records records = slot_records(array, sizeof *array, some->offsets);
    store_record_row(&records, 1, row_from_wvec(angular, WIDE_ZERO));
}

KERNEL void take_gyros(Tumblers *some, Records gyros) {
    const Wide4 frame = load_record_row(&gyros, 0);
    some->frame = (WideRot){wvec_from_row(frame), frame.at[3]};
    some->moments = wvec_from_row(load_record_row(&gyros, 1));
}

static DVec lane_of(WideVec a, uint32_t lane) {
    return (DVec){a.x[lane], a.y[lane], a.z[lane]};
}

KERNEL void set_lane(WideVec *a, uint32_t lane, DVec value) {
    a->x[lane] = (float)value.x;
    a->y[lane] = (float)value.y;
    a->z[lane] = (float)value.z;
}

// free_turn(), for a small turn: one step of the implicit midpoint rule.
KERNEL WideTumble small_free_turn(WideRot frame, WideVec coupling, WideSpin spin, float time,
                                  int rounds) {
    const WideSpin first = wvec_rotate(wrot_inverse(frame), spin);
    const Wide square = (time * time / 4) * wvec_dot(first, first);
    const Wide half =
        time / 2 * (1.0F + square * (1.0F / 3 + square * (2.0F / 15 + square * (17.0F / 315))));
    const WideVec rates = wvec_scale(half, coupling);
    WideSpin change = WVEC_ZERO;
    WideSpin mean = first;
    for (int round = 0; round < rounds; round++) {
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

// Over a time, from where the turns `before` have taken the bodies and their frames.
KERNEL WideTumble free_turns(const Tumblers *some, Mask tumbles, WideSpin before, WideSpin spin,
                             float time, int rounds) {
    const WideVec m = some->moments;
    const WideVec coupling = {(m.y - m.z) / m.x, (m.z - m.x) / m.y, (m.x - m.y) / m.z};
    WideTumble free = small_free_turn(some->frame, coupling, spin, time, rounds);
    const Wide most = wide_max(wide_max(wide_abs(coupling.x), wide_abs(coupling.y)),
                               wide_max(wide_abs(coupling.z), wide_of(1))) *
                      time;
    const Mask fast = tumbles & (most * most * wvec_dot(spin, spin) > small_turn * small_turn);
    for (uint32_t lanes = mask_bits(fast); lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes);
        const Body *body = &some->view->scene->bodies.at[some->bodies[slot_of(some, lane)]];
        const FreeTurn exact = body_free_turn(
            body, quat_turned(body->rotation, lane_of(before, lane)), lane_of(spin, lane), time);
        set_lane(&free.spin, lane, exact.end);
        set_lane(&free.turn, lane, vec3_scale(time, exact.path));
    }
    return (WideTumble){wvec_select(tumbles, free.spin, spin),
                        wvec_select(tumbles, free.turn, wvec_scale(wide_of(time), spin))};
}

// Near a whole turn a small tilt would take an axis that is nothing like theirs, and is left out.
KERNEL WideSpin turns_composed(WideSpin first, WideSpin then) {
    const WideSpin sum = wvec_add(first, then);
    const WideSpin composed = wspin_then(first, then);
    const WideSpin tilt = wvec_sub(composed, sum);
    return wvec_select(wvec_dot(tilt, tilt) < 0.125F * (wvec_dot(sum, sum) + 1.0F), composed, sum);
}

void turn_slots(const View *view, const Gyro *gyros, const uint32_t *bodies, uint32_t begin,
                uint32_t end) {
    const float h = view->tuning.h;
    Tumblers some = {.view = view, .bodies = bodies};
    for (uint32_t first = begin; first < end; first += LANES) {
        for (uint32_t lane = 0; lane < LANES; lane++) {
            some.offsets[lane] =
                (first + lane < end ? first + lane : first) * (uint32_t)sizeof(Quad);
        }
        const WideSpin spin = load_angular(view->velocities, &some);
        WideTumble done = {spin, wvec_scale(wide_of(h), spin)};
        const WideSpin before = wvec_sub(load_angular(view->shifts, &some), done.turn);
        const Records records = slot_records(gyros, sizeof(Gyro), some.offsets);
        const Mask tumbles = load_record_row(&records, 1).at[3] > 0.0F;
        if (mask_any(tumbles)) {
            take_gyros(&some, records);
            some.frame = wrot_mul(wide_rotation(before), some.frame);
            done = free_turns(&some, tumbles, before, spin, h, ROUNDS_IN_SUBSTEP);
            store_angular(view->velocities, &some, done.spin);
        }
        store_angular(view->shifts, &some, turns_composed(before, done.turn));
    }
}

KERNEL WideVec momentum_of(WideVec moments, WideSpin spin) {
    return (WideVec){moments.x * spin.x, moments.y * spin.y, moments.z * spin.z};
}

// The spin about the principal axes after a further turn, which keeps the momentum as far as the
// energy allows. A thin rod that is turned out of its way would find some about its length, and
// spin up wildly.
KERNEL WideSpin spin_turned_aside(WideVec moments, WideSpin spin, WideRot turn) {
    const WideVec momentum = momentum_of(moments, spin);
    const WideVec kept = wvec_rotate(wrot_inverse(turn), momentum);
    const WideSpin way =
        wvec_sub((WideSpin){kept.x / moments.x, kept.y / moments.y, kept.z / moments.z}, spin);
    const Wide a = wvec_dot(way, momentum_of(moments, way));
    const Wide b = wvec_dot(way, momentum);
    const Wide spare = (energy_margin - 1) * wvec_dot(spin, momentum);
    const Wide share = (wide_sqrt(b * b + a * spare) - b) / wide_max(a, wide_of(1e-30F));
    return wvec_add_scaled(
        spin, wide_select(a + 2.0F * b > spare, wide_min(share, wide_of(1)), wide_of(1)), way);
}

// A spin may have changed between sub-steps, or a pose after them, so the solver's turn lies a
// little aside of its spin.
static void tumble_once(Tumblers *some, uint32_t count) {
    const View *view = some->view;
    const float dt = view->scene->step.dt;
    Gyro gyros[LANES];
    Records records;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        some->offsets[lane] = some->offsets[lane < count ? lane : 0];
        gyros[lane] = gyro_of(&view->scene->bodies.at[some->bodies[slot_of(some, lane)]]);
        records.first_row[lane] = (Quad *)&gyros[lane];
    }
    take_gyros(some, records);
    // Moments that are shares of their sum keep the squares below within a float's range.
    some->moments =
        wvec_scale(1.0F / (some->moments.x + some->moments.y + some->moments.z), some->moments);
    const WideSpin spin = load_angular(view->velocities, some);
    const WideSpin aside =
        wvec_sub(load_angular(view->shifts, some), wvec_scale(wide_of(dt), spin));
    const WideTumble free =
        free_turns(some, some->moments.x > 0.0F, WVEC_ZERO, spin, dt, ROUNDS_IN_STEP);
    const WideSpin turn = wvec_add(free.turn, aside);
    const WideRot free_end = wrot_mul(wide_rotation(free.turn), some->frame);
    const WideRot end = wrot_mul(wide_rotation(turn), some->frame);
    const WideSpin own = wvec_rotate(wrot_inverse(free_end), free.spin);
    const WideSpin last =
        spin_turned_aside(some->moments, own, wrot_mul(wrot_inverse(free_end), end));
    // In free flight it is only rounding.
    const Mask strays = wvec_dot(aside, aside) > 1e-12F * wvec_dot(turn, turn);
    store_angular(view->velocities, some, wvec_select(strays, wvec_rotate(end, last), free.spin));
    store_angular(view->shifts, some, wvec_select(strays, turn, free.turn));
}

bool finish_turns(const View *view, const Gyro *gyros, const uint32_t *bodies, uint32_t begin,
                  uint32_t end) {
    Tumblers some = {.view = view, .bodies = bodies};
    uint32_t count = 0;
    bool any = false;
    for (uint32_t slot = begin; slot < end; slot++) {
        // The sign of a zero may depend on a batch's other lanes, and is dropped.
        view->velocities[slot] = packed_add(view->velocities[slot], PACKED_ZERO);
        some.offsets[count] = slot * (uint32_t)sizeof(Quad);
        count += is_tumbler(&view->scene->bodies.at[bodies[slot]]) &&
                 !(gyros && gyros[slot].tumbles > 0);
        if (count == LANES || (count > 0 && slot + 1 == end)) {
            tumble_once(&some, count);
            count = 0;
            any = true;
        }
    }
    return any;
}
