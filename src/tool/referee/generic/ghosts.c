// Ghosts: bodies that left free flight with nothing near. Most that left it are already known to
// have touched something, and only the rest are searched around.
#include "form.h"
#include "tool/referee/generic/state.h"

enum {
    BODIES_PER_BLOCK = 1024,
};

static const double resolution_share = 1.0 / 512; // of the distance that is near

static bool paths_come_near(const Referee *referee, const ModelPiece *a, const Path *path_a,
                            const ModelPiece *b, const Path *path_b) {
    const double near = referee->scenario->tolerances.ghost_distance;
    Sweep sweep = {.a = a,
                   .b = b,
                   .path_a = path_a,
                   .path_b = path_b,
                   .resolution = resolution_share * near,
                   .range = near};
    sweep_begin(&sweep, NULL);
    // The end is the likeliest time, and the exact first moment is of no interest.
    return sweep.interval_end.overlap.depth > -near ||
           sweep_leaves(&sweep, (Band){-INFINITY, -near});
}

static bool pieces_come_near(const Referee *referee, const ModelPiece *a, const ModelPiece *b,
                             bool real) {
    const TrackedBody *tracked_a = &referee->bodies.at[a->body];
    const TrackedBody *tracked_b = &referee->bodies.at[b->body];
    if (real) {
        return paths_come_near(referee, a, &tracked_a->path, b, &tracked_b->path);
    }
    const Path free_a = motion_free_path(tracked_a);
    const Path free_b = motion_free_path(tracked_b);
    return paths_come_near(referee, a, &free_a, b, &tracked_b->path) ||
           (b->dynamic && (paths_come_near(referee, a, &free_a, b, &free_b) ||
                           paths_come_near(referee, a, &tracked_a->path, b, &free_b)));
}

static bool has_company(const Referee *referee, const ModelPiece *piece, RefereeWorker *worker) {
    const ModelPiece *pieces = referee->model.pieces.at;
    if (!pieces_search(referee, &referee->boxes.at[piece - pieces], worker)) {
        return true;
    }
    for (int real = 1; real >= 0; real--) {
        for (uint32_t i = 0; i < worker->found.count; i++) {
            Draft draft;
            const ModelPiece *other = model_piece(&referee->model, worker->found.at[i], &draft);
            if (pieces_may_collide(piece, other) && referee->bodies.at[other->body].enabled &&
                pieces_come_near(referee, piece, other, real)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_ghost(const Referee *referee, uint32_t body, RefereeWorker *worker) {
    const Solid *solid = &referee->model.solids.at[body];
    if (!referee->motions.at[body].unexplained) {
        return false;
    }
    for (uint32_t i = 0; i < solid->piece_count; i++) {
        if (has_company(referee, &referee->model.pieces.at[solid->first_piece + i], worker)) {
            return false;
        }
    }
    return true;
}

static void judge_task(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    Referee *referee = context;
    RefereeWorker *worker = referee_worker(referee, worker_index);
    for (uint32_t body = begin; body < end; body++) {
        const TrackedBody *tracked = &referee->bodies.at[body];
        if (is_ghost(referee, body, worker)) {
            worker_report(worker, body_incident(referee, INCIDENT_GHOST, body, tracked->deflection,
                                                tracked->deflected_in_speed ? "m/s" : "m"));
        }
    }
}

void ghosts_judge(Referee *referee) {
    pool_run(referee->pool, judge_task, referee, referee->bodies.count, BODIES_PER_BLOCK);
}
