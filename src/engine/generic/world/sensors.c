#include "world/sensors.h"

#include "world/events.h"
#include "world/waypoints.h"

// A body's path through the step that has just been committed, one straight interval at a time.
typedef struct Path {
    const Scene *scene;
    uint32_t body;
    uint32_t next_waypoint;
    BodySweep interval;
    double end; // of the interval
} Path;

static void enter_interval(Path *path, double time, BodyPose from) {
    const Scene *scene = path->scene;
    const Body *body = &scene->bodies.at[path->body];
    Waypoint to = {.time = 1, .pose = body_pose(body)};
    if (path->next_waypoint < scene->step.waypoints.count &&
        scene->step.waypoints.at[path->next_waypoint].body == path->body) {
        to = scene->step.waypoints.at[path->next_waypoint++];
    }
    const double rate = 1 / (to.time - time);
    path->interval = sweep_of(from, time, twist_scale(rate, pose_change(&from, &to.pose)));
    path->end = to.time;
}

static Path path_of(const Scene *scene, uint32_t body) {
    const WaypointArray *all = &scene->step.waypoints;
    Path path = {
        .scene = scene, .body = body, .next_waypoint = first_waypoint(all->at, all->count, body)};
    enter_interval(&path, 0, pose_before(&scene->bodies.at[body], scene->shifts.at[body]));
    return path;
}

static bool next_interval(Path *path) {
    if (path->end == 1) {
        return false;
    }
    enter_interval(path, path->end, sweep_pose(&path->interval, path->end));
    return true;
}

static void cover_path(Scene *scene, uint32_t body) {
    FOR_EACH_PIECE (scene, body, piece) {
        Box covered = scene->placements.at[piece].fat;
        Path path = path_of(scene, body);
        do {
            const Mover mover = piece_mover(scene, piece, path.interval);
            covered = box_union(covered, mover_box(&mover, path.interval.start, path.end));
        } while (next_interval(&path));
        if (!box_contains(scene->placements.at[piece].fat, covered)) {
            scene->placements.at[piece].fat = covered;
            tree_move(&scene->trees[TREE_MOVING], piece, covered);
        }
    }
}

static bool paths_cross(Scene *scene, const uint32_t piece[2], const uint32_t body[2]) {
    const SweepDepths depths = {.give = 1e-4F, .allowed = 1e-4F};
    Path paths[2] = {path_of(scene, body[0]), path_of(scene, body[1])};
    for (double time = 0; time < 1;) {
        const Mover a = piece_mover(scene, piece[0], paths[0].interval);
        const Mover b = piece_mover(scene, piece[1], paths[1].interval);
        const double end = dmin(paths[0].end, paths[1].end);
        scene->step.counts[PHYSIM_COUNT_CASTS]++;
        if (sweep_impact(&a, &b, time, end, depths) != NO_IMPACT) {
            return true;
        }
        time = end;
        next_interval(&paths[paths[0].end == end ? 0 : 1]);
    }
    return false;
}

// `clamp` and `toi` sweep a sensor only where they would sweep a solid shape.
static bool is_swept(const Scene *scene, const uint32_t body[2]) {
    const PhysimCcd ccd = scene->settings.method.ccd;
    bool swept = ccd == PHYSIM_CCD_GUARDED || ccd == PHYSIM_CCD_SPECULATIVE;
    for (int i = 0; i < 2; i++) {
        const Body *mover = &scene->bodies.at[body[i]];
        const PhysimBodyType target = scene->bodies.at[body[1 - i]].type;
        const bool looked_at = mover->bullet || target == PHYSIM_BODY_STATIC ||
                               (ccd == PHYSIM_CCD_TOI && target == PHYSIM_BODY_KINEMATIC);
        const bool sweeps = ccd == PHYSIM_CCD_TOI
                                ? body_is_dynamic(mover) && scene->settings.method.ccd_substeps > 0
                                : mover->awake && mover->ccd_active;
        swept |= looked_at && sweeps;
    }
    return swept;
}

typedef struct SensorSearch {
    Scene *scene;
    uint32_t sensor;
} SensorSearch;

static bool check_visitor(void *context, uint32_t visitor) {
    const SensorSearch *search = context;
    Scene *scene = search->scene;
    const uint32_t piece[2] = {search->sensor, visitor};
    const Piece *own = &scene->pieces.at[piece[0]];
    const Piece *other = &scene->pieces.at[piece[1]];
    const uint32_t body[2] = {own->body, other->body};
    if (body[0] == body[1] || piece_has(scene, visitor, PIECE_SENSOR) ||
        !pieces_pass_filters(scene, piece[0], piece[1])) {
        return true;
    }
    const uint64_t key = key_of(own->shape, other->shape);
    const PlacedHull placed[2] = {piece_placed(scene, piece[0]), piece_placed(scene, piece[1])};
    bool seen = hull_separation(&placed[0], &placed[1], 0) <= 0;
    const bool moved = !packed_is_zero(scene->shifts.at[body[0]]) ||
                       !packed_is_zero(scene->shifts.at[body[1]]) ||
                       scene->step.waypoints.count > 0;
    if (!seen && moved && !keys_contain(&scene->overlaps, key) && paths_cross(scene, piece, body)) {
        seen = is_swept(scene, body);
        if (!seen) {
            PhysimEvent event =
                shape_event(scene, PHYSIM_EVENT_SENSOR_MISSED, own->shape, other->shape);
            event.point = placed[0].center;
            SCENE_PUSH(scene, scene->step.events, event);
        }
    }
    return !seen || SCENE_PUSH(scene, scene->scratch.workers[0].found, key);
}

// One piece of a shape may have been missed while another was seen.
static void drop_false_misses(Scene *scene) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->step.events.count; i++) {
        const PhysimEvent *event = &scene->step.events.at[i];
        if (event->type != PHYSIM_EVENT_SENSOR_MISSED ||
            !keys_contain(&scene->scratch.keys,
                          key_of(event->shape_a.index, event->shape_b.index))) {
            scene->step.events.at[kept++] = *event;
        }
    }
    scene->step.events.count = kept;
}

void update_sensors(Scene *scene) {
    if (scene->sensors.count == 0 || scene_failed(scene)) {
        return;
    }
    for (uint32_t i = 0; i < scene->shifted.count; i++) {
        cover_path(scene, scene->shifted.at[i]);
    }
    for (uint32_t i = 0; i < scene->sensors.count; i++) {
        SensorSearch search = {scene, scene->sensors.at[i]};
        const Body *body = &scene->bodies.at[scene->pieces.at[search.sensor].body];
        for (int kind = body->type == PHYSIM_BODY_STATIC ? TREE_MOVING : 0;
             kind < TREE_KINDS && body->enabled; kind++) {
            tree_query(&scene->trees[kind], scene->placements.at[search.sensor].fat, check_visitor,
                       &search);
        }
    }
    if (scene_collect_found(scene)) {
        drop_false_misses(scene);
        report_missing(scene, &scene->scratch.keys, &scene->overlaps, PHYSIM_EVENT_SENSOR_BEGIN);
        replace_known(scene, &scene->overlaps, PHYSIM_EVENT_SENSOR_END);
    }
}
