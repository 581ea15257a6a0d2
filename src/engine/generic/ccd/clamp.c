#include "ccd/clamp.h"

#include "ccd/impact.h"
#include "ccd/surface_cast.h"
#include "collision/one_way.h"
#include "collision/shortcuts.h"
#include "scene/move.h"
#include "scene/sleep.h"

#include <float.h>

enum {
    BULLETS_PER_BLOCK = 32,
};

// An overlap of less than this share of the inner radius is no impact.
static const float allowed_share = 0.5F;

typedef struct Cast {
    Scene *scene;
    Worker *worker;
    uint32_t body;
    BodySweep sweep;
    uint32_t piece; // being cast
    Mover mover;
    PlacedHull start; // of the mover, once something is in its way
    Box targets;      // holds all moving pieces that the body is cast against
    double time;      // of the first impact so far
    uint32_t hit[2];  // the second is NONE for a soft body
} Cast;

static Mover mover_at_rest(const Scene *scene, uint32_t piece) {
    return piece_mover(scene, piece,
                       body_sweep(&scene->bodies.at[scene->pieces.at[piece].body], PACKED_ZERO));
}

// A body is stopped just short, where the next step's contact is rigid. One that slides along a
// surface sinks into it a little, and must not be stopped for that.
static SweepDepths clamp_depths(const Scene *scene, const Convex *own, float separation) {
    const float slop = minf((float)scene->settings.method.slop, 0.1F * own->inner_radius) + 1e-5F;
    const float allowed = allowed_share * own->inner_radius;
    return (SweepDepths){
        .touch = 0.2F * slop, .give = separation > slop ? slop : allowed, .allowed = allowed};
}

static bool cast_against(void *context, uint32_t other) {
    Cast *cast = context;
    const Scene *scene = cast->scene;
    const Body *target = &scene->bodies.at[scene->pieces.at[other].body];
    if ((body_is_dynamic(target) && target->bullet) ||
        !pieces_may_collide(scene, cast->piece, other)) {
        return true;
    }
    if (!cast->start.hull) {
        cast->start = mover_at(&cast->mover, cast->sweep.start);
    }
    const uint32_t pieces[2] = {cast->piece, other};
    const PlacedHull placed[2] = {cast->start, piece_placed(scene, other)};
    const float harmless = 0.5F * allowed_share * cast->mover.hull->convex.inner_radius;
    if (is_behind_one_sided(scene, pieces, placed) ||
        stays_off_plane(&cast->mover, placed, harmless)) {
        return true;
    }
    const Mover still = mover_at_rest(scene, other);
    const SweepDepths depths = clamp_depths(scene, &cast->mover.hull->convex,
                                            hull_separation(&placed[0], &placed[1], 0.1F));
    const double time = either_has(scene, pieces, PIECE_ONE_WAY)
                            ? sweep_one_way(scene, pieces, (Mover[]){cast->mover, still},
                                            cast->sweep.start, 1, depths)
                            : sweep_impact(&cast->mover, &still, cast->sweep.start, 1, depths);
    cast->worker->counts[PHYSIM_COUNT_CASTS]++;
    if (time < cast->time || (time == cast->time && time != NO_IMPACT &&
                              key_of(cast->piece, other) < key_of(cast->hit[0], cast->hit[1]))) {
        cast->time = time;
        cast->hit[0] = cast->piece;
        cast->hit[1] = other;
    }
    return true;
}

static void find_first_impact(Cast *cast) {
    const Scene *scene = cast->scene;
    cast->time = NO_IMPACT;
    FOR_EACH_PIECE (scene, cast->body, piece) {
        if (piece_has(scene, piece, PIECE_TERRAIN) ||
            piece_hull(scene, piece)->convex.inner_radius == 0) {
            continue;
        }
        cast->piece = piece;
        cast->mover = piece_mover(scene, piece, cast->sweep);
        cast->start.hull = NULL;
        const Box box = mover_box(&cast->mover, cast->sweep.start, 1);
        tree_query(&scene->trees[TREE_STATIC], box, cast_against, cast);
        if (box_overlaps(box, cast->targets)) {
            tree_query(&scene->trees[TREE_MOVING], box, cast_against, cast);
        }
    }
    const double soft = cast_at_surfaces(scene, cast->body, &cast->sweep, cast->worker);
    if (soft < cast->time) {
        cast->time = soft;
        cast->hit[1] = NONE;
    }
}

// Solves the contact that the cast found, and sends the body on with its new velocity.
static void resolve_hit(Cast *cast, ContactCluster *cluster) {
    Scene *scene = cast->scene;
    const uint32_t other = scene->pieces.at[cast->hit[1]].body;
    const Mover mover = piece_mover(scene, cast->hit[0], cast->sweep);
    const float margin = (float)(scene->settings.method.slop + 1e-4);
    Meeting meeting;
    meet(scene,
         &(MeetingQuery){{cast->hit[0], cast->hit[1]},
                         {mover_at(&mover, cast->time), piece_placed(scene, cast->hit[1])},
                         margin,
                         SEAMS_IGNORED,
                         NO_FACE,
                         either_has(scene, cast->hit, PIECE_ONE_WAY),
                         0},
         &meeting);
    contact_cluster_clear(cluster);
    const BodyPose pose = sweep_pose(&cast->sweep, cast->sweep.start);
    const uint32_t members[2] = {
        contact_cluster_add_member(cluster, scene, cast->body, pose),
        contact_cluster_add_member(cluster, scene, other, body_pose(&scene->bodies.at[other]))};
    if (meeting.manifold.count > 0) {
        contact_cluster_add_contact(cluster, scene, cast->hit, members, &meeting.manifold, margin);
    }
    Twist velocities[] = {[1] = twist_from(scene->step.end_velocities.at[cast->body]),
                          twist_from(scene->bodies.at[other].velocity)};
    resolve_impact(cluster, scene, velocities, cast->time, cast->worker);
    if (member_is_pushed(cluster, members[1])) {
        wake_body(scene, other);
        scene->bodies.at[other].rest_time = 0;
        scene->bodies.at[other].velocity = packed_from(velocities[members[1]]);
    }
    const Twist own = velocities[members[0]];
    scene->step.end_velocities.at[cast->body] = packed_from(own);
    cast->sweep.shift = dvec_scale(scene->step.exact_dt, twist_linear(own));
    cast->sweep.turn = dspin_scale(scene->step.exact_dt, twist_angular(own));
    cast->worker->counts[PHYSIM_COUNT_SUBSTEPS]++;
}

void report_lost_time(Scene *scene, uint32_t body, DVec center, double time, Worker *worker) {
    SCENE_PUSH(scene, worker->events,
               (PhysimEvent){.type = PHYSIM_EVENT_LOST_TIME,
                             .body_b = body_id(scene, body),
                             .point = center,
                             .size = (1 - time) * scene->step.exact_dt});
}

static Cast cast_of(Scene *scene, uint32_t body, Box targets, Worker *worker) {
    return (Cast){.scene = scene,
                  .worker = worker,
                  .body = body,
                  .targets = targets,
                  .sweep = body_sweep(&scene->bodies.at[body], scene->shifts.at[body])};
}

static void take_new_way(const Cast *cast, uint32_t impact) {
    Scene *scene = cast->scene;
    const uint32_t body = cast->body;
    SCENE_PUSH(scene, cast->worker->waypoints,
               (Waypoint){body, impact, cast->time, sweep_pose(&cast->sweep, cast->sweep.start),
                          scene->step.end_velocities.at[body], cast->sweep.turn});
    scene->shifts.at[body] = redirected_shift(&scene->bodies.at[body], &cast->sweep);
}

static void stop_cast(Cast *cast, uint32_t impact) {
    cast->sweep = sweep_from(&cast->sweep, cast->time);
    cast->sweep.shift = (DVec){0};
    cast->sweep.turn = (DSpin){0};
    report_lost_time(cast->scene, cast->body, cast->sweep.center, cast->time, cast->worker);
    take_new_way(cast, impact);
}

// Gives the body a new way from the cast's time on. Returns false if it stops there, as it does at
// the last impact that the method allows, and at a surface.
static bool turn_aside(Cast *cast, ContactCluster *cluster, uint32_t impact) {
    if (impact >= cast->scene->settings.method.ccd_substeps || cast->hit[1] == NONE) {
        stop_cast(cast, impact);
        return false;
    }
    cast->sweep = sweep_from(&cast->sweep, cast->time);
    resolve_hit(cast, cluster);
    take_new_way(cast, impact);
    return true;
}

void clamp_body(Scene *scene, ContactCluster *cluster, uint32_t body, Box targets, Worker *worker) {
    Cast cast = cast_of(scene, body, targets, worker);
    uint32_t impacts = 0;
    do {
        find_first_impact(&cast);
    } while (cast.time < 1 && turn_aside(&cast, cluster, ++impacts));
}

double first_impact_time(Scene *scene, uint32_t body, Worker *worker) {
    Cast cast = cast_of(scene, body, EMPTY_BOX, worker);
    find_first_impact(&cast);
    return cast.time;
}

void stop_body(Scene *scene, uint32_t body, double time, Worker *worker) {
    Cast cast = cast_of(scene, body, EMPTY_BOX, worker);
    cast.time = time;
    stop_cast(&cast, 1);
}

typedef struct Bullets {
    Scene *scene;
    ContactCluster *cluster;
    Box targets;
} Bullets;

// Where many bodies are bullets, a search of the moving tree may find little else.
static Box bound_targets(const Scene *scene, uint32_t bullets) {
    if (16 * (size_t)bullets < scene->pieces.count) {
        return box_of_radius(FLT_MAX);
    }
    Box targets = EMPTY_BOX;
    for (uint32_t index = 0; index < scene->bodies.count; index++) {
        const Body *body = &scene->bodies.at[index];
        if (body->enabled && body->type != PHYSIM_BODY_STATIC &&
            !(body_is_dynamic(body) && body->bullet)) {
            FOR_EACH_PIECE (scene, index, piece) {
                targets = box_union(targets, scene->placements.at[piece].fat);
            }
        }
    }
    return targets;
}

static void clamp_some_bullets(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    const Bullets *bullets = context;
    Scene *scene = bullets->scene;
    Worker *worker = &scene->scratch.workers[worker_index];
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t body = key_low(scene->scratch.keys.at[i]);
        clamp_body(scene, bullets->cluster, body, bullets->targets, worker);
        move_body(scene, body, worker);
        move_pieces(scene, body, worker);
    }
}

void clamp_bullets(Scene *scene, ContactCluster *cluster, Pool *pool) {
    if (scene_collect_found(scene)) {
        const uint32_t count = scene->scratch.keys.count;
        pool_run(pool, clamp_some_bullets, &(Bullets){scene, cluster, bound_targets(scene, count)},
                 count, BULLETS_PER_BLOCK);
        move_listed_pieces(scene);
    }
}
