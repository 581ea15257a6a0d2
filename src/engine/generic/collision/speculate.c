#include "collision/speculate.h"

#include "collision/one_way.h"
#include "scene/place.h"

enum {
    BODIES_PER_BLOCK = 128,
};

static PackedTwist predicted_shift(const Scene *scene, uint32_t index) {
    const Body *body = &scene->bodies.at[index];
    if (!body->awake) {
        return PACKED_ZERO;
    }
    const PackedTwist velocity =
        packed_add(body->velocity, packed_scale(scene->step.dt, body_acceleration(scene, body)));
    const PackedTwist shift = packed_scale(scene->step.dt, velocity);
    return body_shift(body, packed_linear(shift), packed_angular(shift));
}

static BodySweep predicted_sweep(const Scene *scene, uint32_t body) {
    return body_sweep(&scene->bodies.at[body], predicted_shift(scene, body));
}

static void cover_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Scene *scene = context;
    for (uint32_t i = begin; i < end; i++) {
        const BodySweep sweep = predicted_sweep(scene, scene->awake.at[i]);
        cover_sweep(scene, scene->awake.at[i], &sweep, 1, &scene->scratch.workers[worker]);
    }
}

void cover_predicted_motion(Scene *scene) {
    pool_run(scene->work.pool, cover_bodies, scene, scene->awake.count, BODIES_PER_BLOCK);
    move_listed_pieces(scene);
}

float predicted_motion(const Scene *scene, const uint32_t body[2]) {
    return relative_motion(predicted_shift(scene, body[0]), predicted_shift(scene, body[1]));
}

static bool is_welded(const Scene *scene, const uint32_t body[2]) {
    const PhysimWelding welding = scene->settings.method.welding;
    return welding == PHYSIM_WELDING_ALL ||
           (welding == PHYSIM_WELDING_TAGGED &&
            (scene->bodies.at[body[0]].welding || scene->bodies.at[body[1]].welding));
}

// Takes a manifold from the moment of impact back to the present: its points keep their arms on the
// `kept` side, and their gaps are those that the predicted motion closes at that moment.
static void rewind_manifold(Manifold *manifold, const Mover movers[2], double time, Side kept) {
    const Vec normal = manifold->normal;
    for (uint32_t i = 0; i < manifold->count; i++) {
        const DVec point = manifold_point(manifold, i);
        double closing = 0;
        for (Side side = SIDE_A; side <= SIDE_B; side++) {
            const BodySweep *sweep = &movers[side].sweep;
            const DVec arm = dvec_sub(point, sweep_center(sweep, time));
            const DVec velocity = dvec_add(sweep->shift, dspin_cross(sweep->turn, arm));
            closing += (side == SIDE_A ? time : -time) * dvec_dot(velocity, dvec_from(normal));
        }
        const float gap = (float)dmax(closing, 0);
        manifold->points[i].separation += gap;
        if (kept == SIDE_B) {
            manifold->points[i].on_a = vec_add_scaled(manifold->points[i].on_a, -gap, normal);
        }
    }
    manifold->origin = dvec_add_scaled(manifold->origin, -time, movers[kept].sweep.shift);
}

// Welding by motion: the plane that the sweep really meets, or none.
static Meeting meet_along_sweep(const Scene *scene, MeetingQuery query, const Mover movers[2],
                                SweepDepths depths, Worker *worker) {
    const double time = sweep_impact(&movers[SIDE_A], &movers[SIDE_B], 0, 1, depths);
    worker->counts[PHYSIM_COUNT_CASTS]++;
    if (time == NO_IMPACT) {
        return (Meeting){0};
    }
    query.placed[SIDE_A] = mover_at(&movers[SIDE_A], time);
    query.placed[SIDE_B] = mover_at(&movers[SIDE_B], time);
    Meeting meeting;
    meet(scene, &query, &meeting);
    const bool a_is_faster =
        dvec_length(movers[SIDE_A].sweep.shift) > dvec_length(movers[SIDE_B].sweep.shift);
    rewind_manifold(&meeting.manifold, movers, time, a_is_faster ? SIDE_A : SIDE_B);
    return meeting;
}

Meeting meet_ahead(const Scene *scene, const MeetingQuery *query, Worker *worker) {
    const uint32_t body[2] = {scene->pieces.at[query->piece[SIDE_A]].body,
                              scene->pieces.at[query->piece[SIDE_B]].body};
    const bool one_way = either_has(scene, query->piece, PIECE_ONE_WAY);
    const bool welded = is_welded(scene, body);
    MeetingQuery wide = *query;
    wide.margin += predicted_motion(scene, body);
    wide.seams = welded ? SEAMS_WELDED : SEAMS_REPORTED;
    const float separation =
        hull_separation(&query->placed[SIDE_A], &query->placed[SIDE_B], wide.margin);
    Meeting meeting = {0};
    if (separation <= query->margin) {
        meet(scene, &wide, &meeting);
        return meeting;
    }
    const Mover movers[2] = {
        piece_mover(scene, query->piece[SIDE_A], predicted_sweep(scene, body[SIDE_A])),
        piece_mover(scene, query->piece[SIDE_B], predicted_sweep(scene, body[SIDE_B]))};
    if (separation <= wide.margin &&
        box_overlaps(box_grown(mover_box(&movers[SIDE_A], 0, 1), query->margin),
                     mover_box(&movers[SIDE_B], 0, 1))) {
        if (one_way) {
            Approach approach = approach_of(scene, query->piece, movers);
            wide.engaged = sweep_to_landing(&approach, 0, 1) != NO_IMPACT;
        }
        if (welded || one_way) {
            const float deep =
                deep_overlap(&movers[SIDE_A].hull->convex, &movers[SIDE_B].hull->convex);
            meeting = meet_along_sweep(scene, wide, movers,
                                       (SweepDepths){.give = minf(1e-3F, 0.1F * deep)}, worker);
        } else {
            // In space each triangle of a mesh offers a plane of its own, as in Havok.
            if (DIMENSIONS == 3 && either_has(scene, query->piece, PIECE_TERRAIN)) {
                wide.seams = SEAMS_BARED;
            }
            meet(scene, &wide, &meeting);
        }
    }
    meeting.separation = separation;
    meeting.axis = (Vec){0};
    return meeting;
}

void anticipate(const Scene *scene, const MeetingQuery *query, float allowed, Meeting *meeting,
                Worker *worker) {
    const uint32_t body[2] = {scene->pieces.at[query->piece[SIDE_A]].body,
                              scene->pieces.at[query->piece[SIDE_B]].body};
    const PackedTwist shifts[2] = {predicted_shift(scene, body[SIDE_A]),
                                   predicted_shift(scene, body[SIDE_B])};
    const float approach =
        vec_dot(packed_linear(packed_sub(shifts[SIDE_A], shifts[SIDE_B])), meeting->axis) +
        (packed_swing(shifts[SIDE_A]) + packed_swing(shifts[SIDE_B]));
    if (approach < meeting->separation + allowed) {
        return;
    }
    Mover movers[2];
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        movers[side] = piece_mover(scene, query->piece[side],
                                   body_sweep(&scene->bodies.at[body[side]], shifts[side]));
    }
    MeetingQuery wide = *query;
    wide.margin += approach;
    meeting->manifold = meet_along_sweep(scene, wide, movers,
                                         (SweepDepths){.give = allowed, .allowed = allowed}, worker)
                            .manifold;
}
