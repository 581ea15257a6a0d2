// The axis n is taken to turn steadily at Ω. The separation along it is n·(pB − pA), for a pivot p
// on each hull, plus each hull's least height from its pivot. For an arm r that turns at ω, and
// w = ω − Ω, the height n·r has the rate w·(r × n), and a second derivative of at most
//     |ω × r|·|w × n| + |Ω × n|·|w × r|
// An axis that turns with one hull leaves only the other's heights to bound. One that stays at
// right angles to two crossed edges keeps them level to first order, so they may rock on each
// other.
#include "geometry/safe_time.h"

Instant instant_of(const Mover *mover, const PlacedHull *placed, const Facing *facing,
                   double time) {
    const BodySweep *sweep = &mover->sweep;
    const Vec arm = vec_from(dvec_sub(placed->center, sweep_center(sweep, time)));
    const Spin turn = spin_from(sweep->turn);
    const Vec swung = vec_cross(turn, arm);
    const float swing_speed = vec_length(swung);
    return (Instant){
        vec_unrotate(facing->rotation, vec_from(dvec_sub(placed->center, facing->origin))),
        vec_unrotate(facing->rotation, vec_add(vec_from(sweep->shift), swung)),
        vec_unrotate(facing->rotation, turn), vec_length(turn) * swing_speed, swing_speed};
}

// An axis, out of its owner, and how it turns.
typedef struct Turning {
    Vec normal;
    Spin spin;
    float speed; // of the normal's tip
    float horizon;
} Turning;

// A height is at least its present value + rate·t − bend·t²/2.
typedef struct Trend {
    float rate, bend;
} Trend;

static Trend pivots_trend(const Turning *axis, const Instant *own, const Instant *other) {
    const Vec between = vec_sub(other->center, own->center);
    const Vec drift = vec_sub(other->velocity, own->velocity);
    const float top_speed = vec_length(drift) + 2 * (own->swing_speed + other->swing_speed);
    const float farthest = vec_length(between) + top_speed * axis->horizon;
    return (Trend){vec_dot(axis->normal, drift) +
                       vec_dot(vec_cross(axis->spin, axis->normal), between),
                   axis->speed * (vec_length(axis->spin) * farthest + 2 * top_speed) + own->swing +
                       other->swing};
}

// How long until any vertex of one side, with `trend` added to its own, is `room` lower than the
// lowest is now. Heights are along `up`, and the pivot is relative to the hull's centroid.
static float side_time(const Facing *facing, Side side, const Turning *axis, Vec up, Spin spin,
                       Vec pivot, Trend trend, float room) {
    const Convex *convex = facing->side[side];
    const Vec n = facing_unturned(facing, side, up);
    const Vec own_spin = facing_unturned(facing, side, spin);
    const Vec w = facing_unturned(facing, side, vec_sub(spin, axis->spin));
    const QuadVec from = quads_of(facing_unturned(facing, side, pivot));
    const Vec lever = vec_cross(n, w);
    const float slip = vec_length(w);
    const float tilting = minf(vec_length(lever) + slip * axis->speed * axis->horizon, slip);
    const float lowest = convex_lowest(convex, n);
    Quad shortest = quad_of(INFINITY);
    for (uint32_t quad = 0; 4 * quad < convex->count; quad++) {
        const QuadVec vertices = convex_vertices(convex)[quad];
        const QuadVec arm = quads_sub(vertices, from);
        const Quad speed = quads_length(quads_cross(quads_of(own_spin), arm));
        const Quad sliding =
            quad_min(quads_length(quads_cross(quads_of(w), arm)) + slip * axis->horizon * speed,
                     slip * quads_length(arm));
        const Quad bend = trend.bend + tilting * speed + axis->speed * sliding;
        const Quad height = (quads_along(vertices, n) - lowest) + room;
        const Quad rate = trend.rate + quads_along(arm, lever);
        const Quad root = quad_sqrt(rate * rate + 2 * bend * height);
        const QuadMask closing = rate < 0;
        const Quad time = quad_select(closing, 2 * height, root + rate + 1e-20F) /
                          quad_max(quad_select(closing, root - rate, bend), quad_of(1e-30F));
        shortest = quad_min(shortest, time);
    }
    return quad_least(shortest);
}

static Turning turning_of(Vec normal, Spin spin, float horizon) {
    return (Turning){normal, spin, vec_length(vec_cross(spin, normal)), horizon};
}

// The turn of a hull's core, without any that leaves it as it is.
static Spin core_spin(const Facing *facing, Side side, Spin spin) {
    const Convex *convex = facing->side[side];
    if (convex->count == 1) {
        return (Spin){0};
    }
    // A segment that only spins about itself.
    const Vec end = facing_turned(facing, side, convex_vertex(convex, 0));
    return convex->count == 2 && vec_is_zero(vec_cross(spin, end)) ? (Spin){0} : spin;
}

static float time_with_owner(const Facing *facing, Side owner, Vec normal,
                             const Instant instants[2], float room, float horizon) {
    const Side other = side_opposite(owner);
    const Turning axis =
        turning_of(normal, core_spin(facing, owner, instants[owner].spin), horizon);
    return side_time(facing, other, &axis, normal, instants[other].spin, (Vec){0},
                     pivots_trend(&axis, &instants[owner], &instants[other]), room);
}

static Vec edge_direction(const Facing *facing, Side side, uint32_t edge) {
    Vec ends[2];
    facing_edge(facing, side, edge, ends);
    return vec_sub(ends[1], ends[0]);
}

// The least turn that keeps the axis at right angles to the edges that it is at right angles to.
static Spin following_spin(const Facing *facing, const Axis *axis, const Instant instants[2]) {
    Vec edges[2] = {{0}};
    float leans[2] = {0}; // the rate that n·edge would have for an axis that stood still
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        if (axis->kind[side] == FEATURE_EDGE) {
            edges[side] =
                edge_direction(facing, side, side == axis->owner ? axis->feature : axis->opposite);
            leans[side] = vec_dot(axis->normal, vec_cross(instants[side].spin, edges[side]));
        }
    }
    const float squares[2] = {vec_dot(edges[0], edges[0]), vec_dot(edges[1], edges[1])};
    const float area = vec_dot(axis->normal, vec_cross(edges[0], edges[1]));
    if (area * area > 1e-4F * squares[0] * squares[1]) {
        return vec_scale(1 / area,
                         vec_sub(vec_scale(leans[1], edges[0]), vec_scale(leans[0], edges[1])));
    }
    const int longer = squares[1] > squares[0];
    return vec_scale(leans[longer] / maxf(squares[longer], 1e-30F),
                     vec_cross(edges[longer], axis->normal));
}

// Both hulls turn against this axis, so each gets half of the room. The owner's pivot is its
// nearest point, which keeps the far ends of a huge hull out of the bound.
static float time_between_edges(const Facing *facing, const Axis *best, const Instant instants[2],
                                float room, float horizon) {
    const Side other = side_opposite(best->owner);
    const Turning axis = turning_of(best->normal, following_spin(facing, best, instants), horizon);
    Instant own = instants[best->owner];
    const float gap =
        best->separation + facing->side[SIDE_A]->radius + facing->side[SIDE_B]->radius;
    const Vec pivot = vec_sub(vec_add_scaled(best->point, -gap, best->normal), own.center);
    const Vec swung = vec_cross(own.spin, pivot);
    own.center = vec_add(own.center, pivot);
    own.velocity = vec_add(own.velocity, swung);
    own.swing_speed += vec_length(swung);
    own.swing = vec_length(own.spin) * own.swing_speed;
    return minf(side_time(facing, best->owner, &axis, vec_neg(best->normal), own.spin, pivot,
                          (Trend){0}, room / 2),
                side_time(facing, other, &axis, best->normal, instants[other].spin, (Vec){0},
                          pivots_trend(&axis, &own, &instants[other]), room / 2));
}

float safe_time(const Facing *facing, const Axis *axis, const Instant instants[2], float room,
                float horizon) {
    // The axis goes with the hull that has the broader feature.
    const Side other = side_opposite(axis->owner);
    const bool swapped = axis->kind[other] > axis->kind[axis->owner];
    const float safe =
        time_with_owner(facing, swapped ? other : axis->owner,
                        swapped ? vec_neg(axis->normal) : axis->normal, instants, room, horizon);
    return axis->on_face || safe >= horizon
               ? safe
               : maxf(time_between_edges(facing, axis, instants, room, horizon), safe);
}
