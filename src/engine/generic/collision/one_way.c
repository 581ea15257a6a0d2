#include "collision/one_way.h"

enum {
    MOST_LOOKS = 16384, // at a piece that is passing, in one sweep
    MOST_GRAZES = 16,   // landings that come to nothing, in one sweep
};

// In metres: how near a pair's separation must be to that along a face, for them to meet on it.
static const float on_face_within = 5e-4F;

// A sweep gives a ball no rotation, so that goes by the start of the step.
Vec solid_side(const Scene *scene, uint32_t piece, Rot rotation) {
    const bool round = piece_hull(scene, piece)->convex.count == 1;
    return vec_rotate(round ? scene->placements.at[piece].rotation : rotation,
                      vec_from(dvec_direction(piece_shape(scene, piece)->one_way)));
}

static Vec outwards(Side side, Vec normal) {
    return side == SIDE_A ? normal : vec_neg(normal);
}

float one_way_facing(const Scene *scene, const uint32_t piece[2], const PlacedHull placed[2],
                     Vec normal) {
    float least = 1;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        if (piece_has(scene, piece[side], PIECE_ONE_WAY)) {
            const Vec up = solid_side(scene, piece[side], placed[side].rotation);
            least = minf(least, vec_dot(up, outwards(side, normal)));
        }
    }
    return least;
}

// The tolerance is more than any solver lets a resting body sink, and short of either one's core.
Approach approach_of(const Scene *scene, const uint32_t piece[2], const Mover *movers) {
    const PhysimMethod *method = &scene->settings.method;
    const float deep = method_deep(scene, &movers[0].hull->convex, &movers[1].hull->convex);
    const double slop = method->solver == PHYSIM_SOLVER_SOFT ? 0 : method->slop;
    const float tolerance =
        clampf((float)dmax(2 * slop, method->contact_margin / 2), 0.01F * deep, 0.75F * deep);
    return (Approach){scene, piece, movers, tolerance, tolerance / 2, is_passing(scene, piece)};
}

static Stance stance_of(const Scene *scene, const uint32_t piece[2], const PlacedHull placed[2]) {
    Facing facing;
    facing_init(&facing, &placed[SIDE_A], &placed[SIDE_B]);
    const Axis axis = facing_axis(&facing, INFINITY);
    return (Stance){axis.separation,
                    one_way_facing(scene, piece, placed, axis_world_normal(&facing, &axis))};
}

Stance stance_at(const Approach *approach, double time) {
    const PlacedHull placed[2] = {mover_at(&approach->movers[SIDE_A], time),
                                  mover_at(&approach->movers[SIDE_B], time)};
    return stance_of(approach->scene, approach->piece, placed);
}

bool stays_landed(const Approach *approach, double time) {
    const Stance stance = stance_at(approach, time);
    return stance.facing > 0 &&
           stance.separation <= maxf(contact_reach(approach->scene), 2 * approach->reach);
}

// How far the visitor is over the plane of one of the host's top faces, at most.
static float height_over_top(const PlacedHull placed[2], Side host, Vec up) {
    Facing facing;
    facing_init(&facing, &placed[SIDE_A], &placed[SIDE_B]);
    const Convex *convex = facing.side[host];
    const Vec seen_up = vec_unrotate(facing.rotation, up);
    float height = -INFINITY;
    for (uint32_t face = 0; face < face_count(convex); face++) {
        const Axis axis = facing_face_axis(&facing, host, face);
        if (vec_dot(axis.normal, seen_up) > least_facing) {
            height = maxf(axis.separation, height);
        }
    }
    return height;
}

static DVec velocity_at(const BodySweep *sweep, DVec point, double time) {
    return dvec_add(sweep->shift,
                    dspin_cross(sweep->turn, dvec_sub(point, sweep_center(sweep, time))));
}

// Whether the visitor closes on the host by coming down at least as much as by moving across.
static bool is_coming_down(const Approach *approach, Side host, DVec center, Vec up, Vec normal,
                           double time) {
    const Vec velocity =
        vec_from(dvec_sub(velocity_at(&approach->movers[side_opposite(host)].sweep, center, time),
                          velocity_at(&approach->movers[host].sweep, center, time)));
    return -vec_dot(velocity, up) * vec_dot(normal, up) >=
           fabsf(spin_dot(vec_cross(up, velocity), vec_cross(up, normal)));
}

// The other pieces of the visitor's body, against the other pieces of the host's shape.
typedef struct Survey {
    const Approach *approach;
    Side host;
    bool on_corner; // which may be where the host joins a tile, that then counts as its own shape
    double time;
    uint32_t visitor;
    PlacedHull placed; // of `visitor`
    bool through;      // some of them are part of the way through each other
    bool standing;     // some have landed
    bool on_top;       // some touch on the solid side
} Survey;

static bool is_part_of_host(const Survey *survey, uint32_t piece) {
    const Scene *scene = survey->approach->scene;
    const uint32_t host = survey->approach->piece[survey->host];
    if (scene->pieces.at[piece].shape == scene->pieces.at[host].shape) {
        return true;
    }
    // Pieces of other moving bodies are not even looked at: under `clamp` they may be moving now.
    if (!survey->on_corner || !(piece_has(scene, host, PIECE_STATIC) ||
                                scene->pieces.at[piece].body == scene->pieces.at[host].body)) {
        return false;
    }
    const PlacedHull placed[2] = {piece_placed(scene, host), piece_placed(scene, piece)};
    const float tolerance = survey->approach->tolerance;
    return piece_has(scene, piece, PIECE_ONE_WAY) &&
           hull_separation(&placed[0], &placed[1], tolerance) <= tolerance;
}

static bool survey_piece(void *context, uint32_t piece) {
    Survey *survey = context;
    const Approach *approach = survey->approach;
    const Scene *scene = approach->scene;
    const uint32_t host = approach->piece[survey->host];
    const uint32_t pair[2] = {piece, survey->visitor};
    if (!is_part_of_host(survey, piece) ||
        (piece == host && survey->visitor == approach->piece[side_opposite(survey->host)]) ||
        !pieces_may_collide(scene, piece, survey->visitor)) {
        return true;
    }
    const Mover mover =
        piece_mover(scene, piece,
                    piece_has(scene, piece, PIECE_STATIC)
                        ? body_sweep(&scene->bodies.at[scene->pieces.at[piece].body], PACKED_ZERO)
                        : approach->movers[survey->host].sweep);
    const PlacedHull placed[2] = {mover_at(&mover, survey->time), survey->placed};
    const Stance stance = stance_of(scene, pair, placed);
    if (stance.separation > maxf(approach->tolerance, approach->reach)) {
        return true;
    }
    const bool landed = has_landed(scene, pair);
    const bool from_above = stance.facing > least_facing;
    const float depth = -stance.separation - 2 * (float)scene->settings.method.skin;
    survey->standing |= landed && stance.facing > 0;
    survey->on_top |= from_above && (landed || depth < approach->tolerance);
    // What has landed within this step is not on record, and may have sunk as far as any contact.
    const float deep = method_deep(scene, &placed[0].hull->convex, &placed[1].hull->convex);
    const bool from_below =
        stance.facing < -least_facing && stance.separation < approach->tolerance;
    survey->through |=
        !landed && (from_below || depth > maxf(from_above ? deep : 0, approach->tolerance) ||
                    (stance.separation <= 0 && is_passing(scene, pair)));
    return true;
}

// The tree has the host's pieces where its body is now, so the visitor is taken there with it.
static void survey_shape(Survey *survey) {
    const Scene *scene = survey->approach->scene;
    const uint32_t host = survey->approach->piece[survey->host];
    if (piece_shape(scene, host)->piece_count == 1 && !survey->on_corner) {
        survey_piece(survey, host);
        return;
    }
    const Body *body = &scene->bodies.at[scene->pieces.at[host].body];
    const BodySweep *sweep = &survey->approach->movers[survey->host].sweep;
    const DVec local =
        dvec_unrotate(sweep_rotation(sweep, survey->time),
                      dvec_sub(survey->placed.center, sweep_center(sweep, survey->time)));
    const Convex *convex = &survey->placed.hull->convex;
    const float radius =
        1.01F * (convex->core_extent + convex->radius + survey->approach->tolerance);
    tree_query(
        &scene->trees[piece_has(scene, host, PIECE_STATIC) ? TREE_STATIC : TREE_MOVING],
        box_at(dvec_add(body->center, dvec_rotate(body->rotation, local)), box_of_radius(radius)),
        survey_piece, survey);
}

static Survey survey_body(const Approach *approach, Side host, bool on_corner, double time) {
    const Scene *scene = approach->scene;
    const Side guest = side_opposite(host);
    Survey survey = {.approach = approach, .host = host, .on_corner = on_corner, .time = time};
    FOR_EACH_PIECE (scene, scene->pieces.at[approach->piece[guest]].body, piece) {
        const Mover mover = piece_mover(scene, piece, approach->movers[guest].sweep);
        survey.visitor = piece;
        survey.placed = mover_at(&mover, time);
        survey_shape(&survey);
    }
    return survey;
}

// A meeting with no manifold is where either piece joins another, and goes as that one's does. A
// body that stands on a shape goes on standing on it, whatever else of it is passing through.
static bool host_accepts(const Approach *approach, Side host, const PlacedHull placed[2],
                         const Meeting *meeting, double time) {
    const Vec up = solid_side(approach->scene, approach->piece[host], placed[host].rotation);
    const float height = height_over_top(placed, host, up);
    const bool on_corner = height < meeting->separation - on_face_within;
    const bool on_join = meeting->manifold.count == 0;
    if (!on_join && on_corner && height <= -approach->tolerance &&
        !is_coming_down(approach, host, placed[side_opposite(host)].center, up,
                        outwards(host, meeting->axis), time)) {
        return false;
    }
    const Survey survey = survey_body(approach, host, on_corner, time);
    return (!on_join || survey.on_top) && (survey.standing || !survey.through);
}

// Skins overlap where bodies were put down flush.
static bool is_landing(const Approach *approach, Stance stance, double time) {
    const Scene *scene = approach->scene;
    const float depth = 1.25F * approach->tolerance + 2 * (float)scene->settings.method.skin;
    if (stance.separation > approach->reach || stance.separation < -depth ||
        stance.facing <= least_facing) {
        return false;
    }
    const MeetingQuery query = {.piece = {approach->piece[SIDE_A], approach->piece[SIDE_B]},
                                .placed = {mover_at(&approach->movers[SIDE_A], time),
                                           mover_at(&approach->movers[SIDE_B], time)},
                                .margin = 2 * approach->reach,
                                .seams = SEAMS_IGNORED,
                                .open_face = NO_FACE,
                                .engaged = true};
    Meeting meeting;
    meet(scene, &query, &meeting);
    bool lands = !is_behind_one_sided(scene, query.piece, query.placed);
    for (Side host = SIDE_A; host <= SIDE_B; host++) {
        lands = lands && (!piece_has(scene, query.piece[host], PIECE_ONE_WAY) ||
                          host_accepts(approach, host, query.placed, &meeting, time));
    }
    return lands;
}

// It looks when they come within reach and when they have sunk by the tolerance. While they pass,
// it goes on by no more than would bring them clear.
double sweep_to_landing(Approach *approach, double from, double to) {
    const Mover *movers = approach->movers;
    const float tolerance = approach->tolerance;
    const double speed = movers_top_speed(&movers[SIDE_A], &movers[SIDE_B]) + 1e-30;
    for (double time = from;;) {
        const Stance stance = stance_at(approach, time);
        approach->passing &= stance.separation <= 0;
        if (!approach->passing && is_landing(approach, stance, time)) {
            return time;
        }
        approach->passing |= stance.separation < -0.9F * tolerance;
        if (!(time < to)) {
            return NO_IMPACT;
        }
        double next = time;
        if (!approach->passing) {
            const float level =
                stance.separation > approach->reach ? approach->reach / 2 : -tolerance;
            next = sweep_impact(
                &movers[SIDE_A], &movers[SIDE_B], time, to,
                (SweepDepths){.touch = level, .give = tolerance / 8, .allowed = -level});
        }
        if (next == NO_IMPACT) {
            return NO_IMPACT;
        }
        const double stride =
            dmax(maxf(-stance.separation, tolerance / 4) / speed, (to - from) / MOST_LOOKS);
        time = dmin(next > time ? next : dmax(time + stride, nextafter(time, to)), to);
    }
}

double sweep_one_way(const Scene *scene, const uint32_t piece[2], const Mover movers[2],
                     double from, double to, SweepDepths depths) {
    Approach approach = approach_of(scene, piece, movers);
    bool landed = has_landed(scene, piece) && stays_landed(&approach, from);
    for (int graze = 0; graze < MOST_GRAZES; graze++, landed = false) {
        from = landed ? from : sweep_to_landing(&approach, from, to);
        from = from == NO_IMPACT ? from
                                 : sweep_impact(&movers[SIDE_A], &movers[SIDE_B], from, to, depths);
        if (from == NO_IMPACT || stance_at(&approach, from).facing > 0) {
            return from;
        }
    }
    return NO_IMPACT;
}
