// A span of time is halved until bounds on the depth show that it stays in the band. Nothing is
// missed for being thin or fast, and the cost grows with the logarithm of the speed.
//
// The bounds hold in a frame that turns at any steady rate. Seen from it, the second centre strays
// from its chord by a `drift`, and each corner turns about its centre on an arc.
//   From above: the overlap along an axis fixed in the frame is no less than the depth, and
//   exceeds the greater of its values at the two ends by at most the drift and the arcs' sag.
//   From below: under pure translation the depth is concave, and so least at an end. The drift and
//   the arcs' length cover the difference.
// Before either, with the depths d₀ and d₁ at a span's ends and the most s that it can change,
//     (d₀ + d₁ − s)/2 ≤ depth ≤ (d₀ + d₁ + s)/2
// For a frame that turns by θ, with the centres at most D apart and shifting by Δ against each
// other,
//     drift = θ·(θ·D + 2·Δ)/8
// In 3D the axis of the other body swings in that frame, which adds arm·|θ_a × θ_b|/8 to the sag.
#include "tool/referee/generic/sweep.h"

// Work is bounded for absurd input, at the price of rigour there.
enum {
    MOST_HALVINGS = 60,
    SAMPLES_PER_INTERVAL = 8192,
    SAMPLES_PER_ABSURD_INTERVAL = 64,
    ABSURD_TURN = 256, // rad
    // A 3D path has an interval for each quarter turn, so there the step has a limit too.
    SAMPLES_PER_STEP = DIMENSIONS == 3 ? 16384 : INT32_MAX,
};

typedef struct Span {
    const Sample *from, *to;
    double shift; // of b's centre against a's
    DSpin turn_a, turn_b;
    double size_a, size_b; // of those, in rad
    double travel;         // the most that the depth can change
} Span;

// What a frame that turns with one of the bodies, or with neither, makes of a span.
typedef struct Slack {
    const Pose *from, *to; // of that body, or NULL
    double above, below;
} Slack;

static Span span_to(const Sweep *sweep, const Sample *to) {
    const Sample *from = &sweep->now;
    Span span = {.from = from,
                 .to = to,
                 .shift = dvec_distance(dvec_sub(from->b.center, from->a.center),
                                        dvec_sub(to->b.center, to->a.center)),
                 .turn_a = dspin_sub(to->a.angle, from->a.angle),
                 .turn_b = dspin_sub(to->b.angle, from->b.angle)};
    span.size_a = dspin_size(span.turn_a);
    span.size_b = dspin_size(span.turn_b);
    span.travel = span.shift + span.size_a * sweep->a->arm + span.size_b * sweep->b->arm;
    return span;
}

static Slack least_slack(const Sweep *sweep, const Span *span) {
    const double arm_a = sweep->a->arm;
    const double arm_b = sweep->b->arm;
    const Slack fixed = {NULL, NULL, arc_sag(arm_a, span->size_a) + arc_sag(arm_b, span->size_b),
                         span->travel - span->shift};
    const bool with_a = arm_a >= arm_b;
    const double rate = with_a ? span->size_a : span->size_b;
    const double other_rate = dspin_size(dspin_sub(span->turn_a, span->turn_b));
    const double other_arm = dmin(arm_a, arm_b);
    const double apart = dvec_distance(span->from->a.center, span->from->b.center) + span->shift;
    const double drift = rate * (rate * apart + 2 * span->shift) / 8;
    const double sag =
        arc_sag(other_arm, other_rate) + other_arm * spin_skew(span->turn_a, span->turn_b) / 8;
    const Slack turning = {with_a ? &span->from->a : &span->from->b,
                           with_a ? &span->to->a : &span->to->b, drift + sag,
                           drift + other_arm * other_rate};
    Slack best = turning.above < fixed.above ? turning : fixed;
    best.below = dmin(turning.below, fixed.below);
    return best;
}

// The greater overlap, at the two ends of a span, along the normal of one of them.
static double overlap_at_ends(const Sweep *sweep, const Sample *own, const Pose *own_frame,
                              const Sample *other, const Pose *other_frame) {
    DVec normal = own->overlap.normal;
    if (own_frame) {
        normal = dvec_rotate(other_frame->turn, dvec_unrotate(own_frame->turn, normal));
    }
    return dmax(own->overlap.depth,
                overlap_along(sweep->a, &other->a, sweep->b, &other->b, normal));
}

static bool surely_stays(const Sweep *sweep, const Span *span, Band band) {
    const double first = span->from->overlap.depth;
    const double last = span->to->overlap.depth;
    const double low = band.low - sweep->resolution;
    const double high = band.high + sweep->resolution;
    const bool above_low = first + last - span->travel >= 2 * low;
    const bool below_high = first + last + span->travel <= 2 * high;
    if (above_low && below_high) {
        return true;
    }
    const Slack slack = least_slack(sweep, span);
    const double room = high - slack.above;
    return (above_low || dmin(first, last) - slack.below >= low) &&
           (below_high ||
            overlap_at_ends(sweep, span->from, slack.from, span->to, slack.to) <= room ||
            overlap_at_ends(sweep, span->to, slack.to, span->from, slack.from) <= room);
}

static void measure(const Sweep *sweep, Sample *sample) {
    sample->overlap = overlap_measure(sweep->a, &sample->a, sweep->b, &sample->b, sweep->range);
}

static bool leaves_before(Sweep *sweep, const Sample *to, Band band, int halvings) {
    const bool inside = band_holds(band, to->overlap.depth);
    const Span span = span_to(sweep, to);
    if (!(span.travel > sweep->resolution) || halvings == MOST_HALVINGS ||
        sweep->samples_left == 0 || (inside && surely_stays(sweep, &span, band))) {
        sweep->now = *to;
        return !inside;
    }
    sweep->samples_left--;
    sweep->samples_taken++;
    Sample middle = {.time = (sweep->now.time + to->time) / 2,
                     .a = pose_between(&sweep->now.a, &to->a, 0.5),
                     .b = pose_between(&sweep->now.b, &to->b, 0.5)};
    measure(sweep, &middle);
    return leaves_before(sweep, &middle, band, halvings + 1) ||
           leaves_before(sweep, to, band, halvings + 1);
}

static void begin_interval(Sweep *sweep, const Overlap *step_end) {
    Sample *end = &sweep->interval_end;
    end->time = dmin(path_knot(sweep->path_a, sweep->next_a).time,
                     path_knot(sweep->path_b, sweep->next_b).time);
    end->a = path_pose_at(sweep->path_a, &sweep->next_a, end->time);
    end->b = path_pose_at(sweep->path_b, &sweep->next_b, end->time);
    if (step_end && end->time == 1) {
        end->overlap = *step_end;
    } else {
        measure(sweep, end);
    }
    const double turn_a =
        sweep->a->arm > 0 ? dspin_size(dspin_sub(end->a.angle, sweep->now.a.angle)) : 0;
    const double turn_b =
        sweep->b->arm > 0 ? dspin_size(dspin_sub(end->b.angle, sweep->now.b.angle)) : 0;
    sweep->samples_left = turn_a + turn_b < ABSURD_TURN && sweep->samples_taken < SAMPLES_PER_STEP
                              ? SAMPLES_PER_INTERVAL
                              : SAMPLES_PER_ABSURD_INTERVAL;
}

// The most that a piece stands out from its centre of mass along a unit vector, anywhere on a path.
static double greatest_height(const ModelPiece *piece, const Path *path, DVec direction) {
    if (path->waypoint_count > 0 || !dspin_is_zero(path_turn(path))) {
        return piece->arm + piece->radius;
    }
    const DVec own = dvec_unrotate(path->start.turn, direction);
    double most = -INFINITY;
    for (uint32_t i = 0; i < piece->count; i++) {
        most = dmax(most, dvec_dot(own, piece->corners[i].point));
    }
    return most + piece->radius;
}

// At `time`, which is no later than the knot `next`.
static inline DVec center_at(const Path *path, uint32_t next, double time) {
    const Knot from = path_knot(path, next - 1), to = path_knot(path, next);
    return dvec_lerp(from.pose.center, to.pose.center, (time - from.time) / (to.time - from.time));
}

// From a knot, passes over the intervals on which the centres alone show the pieces to stay apart:
// along the present normal, or by more than they reach.
static void coast(Sweep *sweep, Band band) {
    const Path *a = sweep->path_a, *b = sweep->path_b;
    const DVec normal = sweep->now.overlap.normal;
    const double room = sweep->resolution - band.high;
    const double width = room + greatest_height(sweep->a, a, normal) +
                         greatest_height(sweep->b, b, dvec_neg(normal));
    const double reach = room + sweep->a->arm + sweep->a->radius + sweep->b->arm + sweep->b->radius;
    DVec from = dvec_sub(sweep->now.b.center, sweep->now.a.center);
    const double start = sweep->now.time;
    for (uint32_t next_a = sweep->next_a, next_b = sweep->next_b;;) {
        const double time = dmin(path_knot(a, next_a).time, path_knot(b, next_b).time);
        const DVec to = dvec_sub(center_at(b, next_b, time), center_at(a, next_a, time));
        if (time >= 1 || !(dmin(dvec_dot(normal, from), dvec_dot(normal, to)) > width ||
                           dvec_length(offset_from_segment((DVec){0}, from, to)) > reach)) {
            break;
        }
        sweep->now.time = time;
        sweep->next_a = next_a;
        sweep->next_b = next_b;
        next_a += path_knot(a, next_a).time <= time;
        next_b += path_knot(b, next_b).time <= time;
        from = to;
    }
    if (sweep->now.time > start) {
        sweep->now.a = path_pose_at(a, &sweep->next_a, sweep->now.time);
        sweep->now.b = path_pose_at(b, &sweep->next_b, sweep->now.time);
        measure(sweep, &sweep->now);
    }
}

void sweep_begin(Sweep *sweep, const Overlap *end) {
    sweep->now = (Sample){.a = sweep->path_a->start, .b = sweep->path_b->start};
    sweep->next_a = sweep->next_b = 1;
    sweep->samples_taken = 0;
    measure(sweep, &sweep->now);
    begin_interval(sweep, end);
}

bool sweep_leaves(Sweep *sweep, Band band) {
    if (!band_holds(band, sweep->now.overlap.depth)) {
        return true;
    }
    while (!leaves_before(sweep, &sweep->interval_end, band, 0)) {
        if (sweep->interval_end.time >= 1) {
            return false;
        }
        if (band.low == -INFINITY) {
            coast(sweep, band);
        }
        begin_interval(sweep, NULL);
    }
    return true;
}

static DVec velocity_at(const Path *path, uint32_t next, double interval_end, const Pose *now,
                        DVec point) {
    const uint32_t last = path_knot(path, next - 1).time >= interval_end ? next - 1 : next;
    const Knot from = path_knot(path, last - 1);
    const Knot to = path_knot(path, last);
    const DVec shift = dvec_add(
        dvec_sub(to.pose.center, from.pose.center),
        dspin_cross(dspin_sub(to.pose.angle, from.pose.angle), dvec_sub(point, now->center)));
    return dvec_scale(1 / (to.time - from.time), shift);
}

double sweep_speed_at(const Sweep *sweep, DVec point) {
    const double end = sweep->interval_end.time;
    return dvec_distance(velocity_at(sweep->path_a, sweep->next_a, end, &sweep->now.a, point),
                         velocity_at(sweep->path_b, sweep->next_b, end, &sweep->now.b, point));
}
