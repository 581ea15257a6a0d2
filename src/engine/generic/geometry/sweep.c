#include "geometry/sweep.h"

#include "geometry/safe_time.h"

// Enough for a body that turns many times in a step. Running out reports an impact, which is safe.
enum {
    MOST_ADVANCES = 200,
    MOST_RISES = 16, // of those, that follow a deep pair while it parts
};

static bool is_centered_ball(const Mover *mover) {
    return mover->hull->convex.count == 1 && dvec_is_zero(mover->offset);
}

PlacedHull mover_at(const Mover *mover, double time) {
    const DVec center = sweep_center(&mover->sweep, time);
    if (is_centered_ball(mover)) {
        return (PlacedHull){mover->hull, center, rot_from(DROT_IDENTITY)};
    }
    const DRot rotation = sweep_rotation(&mover->sweep, time);
    return (PlacedHull){mover->hull, dvec_add(center, dvec_rotate(rotation, mover->offset)),
                        rot_from(rotation)};
}

float movers_separation(const Mover *a, const Mover *b, double time) {
    const PlacedHull placed[2] = {mover_at(a, time), mover_at(b, time)};
    return hull_separation(&placed[0], &placed[1], 0);
}

Box mover_box(const Mover *mover, double from, double to) {
    const Convex *convex = &mover->hull->convex;
    const float reach = (float)dvec_length(mover->offset) + convex->core_extent;
    const float turn = (float)dspin_size(dspin_scale(to - from, mover->sweep.turn));
    const Vec shift = vec_from(dvec_scale(to - from, mover->sweep.shift));
    if (turn > 1) {
        const Box ball = box_of_radius(reach + convex->radius);
        return box_at(sweep_center(&mover->sweep, from), box_swept(ball, shift));
    }
    // No point strays from the chord of its arc by more than reach·turn²/8.
    const PlacedHull start = mover_at(mover, from);
    const PlacedHull end = mover_at(mover, to);
    const Box both = box_union(box_at(start.center, convex_box(convex, start.rotation)),
                               box_at(end.center, convex_box(convex, end.rotation)));
    return box_grown(both, reach * turn * turn / 8);
}

// Bounds the distance from the centre of mass to the hull's core, without a square root.
static float reach_of(const Mover *mover) {
    return (float)dvec_taxicab(mover->offset) + mover->hull->convex.core_extent;
}

double movers_top_speed(const Mover *a, const Mover *b) {
    return dvec_distance(a->sweep.shift, b->sweep.shift) + dspin_size(a->sweep.turn) * reach_of(a) +
           dspin_size(b->sweep.turn) * reach_of(b);
}

// Whether balls about the centres of mass that hold the hulls come near each other.
static bool may_meet(const Mover *a, const Mover *b, double from, double to, float touch) {
    const DVec between = dvec_sub(sweep_center(&b->sweep, from), sweep_center(&a->sweep, from));
    const DVec drift = dvec_scale(to - from, dvec_sub(b->sweep.shift, a->sweep.shift));
    const double nearest =
        dclamp(-dvec_dot(between, drift) / (dvec_dot(drift, drift) + 1e-30), 0, 1);
    const DVec closest = dvec_add_scaled(between, nearest, drift);
    const double reach =
        1.001F * (reach_of(a) + reach_of(b) + a->hull->convex.radius + b->hull->convex.radius) +
        maxf(touch, 0);
    return dvec_dot(closest, closest) <= reach * reach;
}

double sweep_impact(const Mover *a, const Mover *b, double from, double to, SweepDepths depths) {
    if (!may_meet(a, b, from, to, depths.touch)) {
        return NO_IMPACT;
    }
    const Vec closing = vec_from(dvec_sub(a->sweep.shift, b->sweep.shift));
    const float swing = (float)dspin_size(a->sweep.turn) * reach_of(a) +
                        (float)dspin_size(b->sweep.turn) * reach_of(b);
    // Hulls that are farther apart cannot meet, so it does not matter by how much.
    const float beyond = 1.01F * (vec_length(closing) + swing) * (float)(to - from) +
                         maxf(depths.touch, 0) + depths.give;
    float tolerance = 0;
    float meeting_level = 0;
    float impact_level = 0;
    double met = NO_IMPACT;
    double time = from;
    for (int advance = 0; advance < MOST_ADVANCES; advance++) {
        const PlacedHull placed[2] = {mover_at(a, time), mover_at(b, time)};
        Facing facing;
        facing_init(&facing, &placed[SIDE_A], &placed[SIDE_B]);
        const Axis axis = facing_axis(&facing, beyond);
        if (advance == 0) {
            if (!narrow_give(&depths, axis.separation)) {
                return NO_IMPACT;
            }
            tolerance = depths.give / 4;
            meeting_level = minf(depths.touch, axis.separation - depths.give);
            impact_level = minf(-depths.allowed, meeting_level);
        }
        // A pair that rattles would sink by the give at every bounce, unless what it rose counted.
        const bool rising =
            advance < MOST_RISES && meeting_level < -depths.barriers[0] && depths.barriers[0] > 0;
        if (rising && axis.separation - depths.give > meeting_level) {
            meeting_level = minf(depths.touch, axis.separation - depths.give);
            impact_level = minf(-depths.allowed, meeting_level);
        }
        if (met == NO_IMPACT && axis.separation <= meeting_level + tolerance) {
            met = time;
        }
        if (axis.separation <= impact_level + tolerance) {
            return met;
        }
        const float horizon = (float)(to - time);
        const float approach = maxf(vec_dot(closing, axis_world_normal(&facing, &axis)), 0) + swing;
        if (approach * horizon < axis.separation - impact_level) {
            return NO_IMPACT;
        }
        const Instant instants[2] = {instant_of(a, &placed[SIDE_A], &facing, time),
                                     instant_of(b, &placed[SIDE_B], &facing, time)};
        float safe = safe_time(&facing, &axis, instants, axis.separation - impact_level, horizon);
        if (!(safe < horizon)) {
            return NO_IMPACT;
        }
        if (met == NO_IMPACT && meeting_level > impact_level) {
            safe = safe_time(&facing, &axis, instants, axis.separation - meeting_level, horizon);
        }
        time = dmin(
            time + (rising ? dmin(safe, depths.barriers[0] / 2 / movers_top_speed(a, b)) : safe),
            to);
    }
    return dmin(met, time);
}
