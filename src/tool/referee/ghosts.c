// Ghosts: bodies that left free flight with nothing near. Most that left it are already known to
// have touched something, and only the rest are searched around.
#include "tool/referee/state.h"

enum {
    BODIES_PER_BLOCK = 1024,
};

static const double resolution_share = 1.0 / 512; // of the distance that is near

static Path free_path(const Actor *actor) {
    const Pose *start = &actor->path.start;
    const double angle = start->angle + actor->free_turn;
    return (Path){.start = *start,
                  .end = {dvec_add(start->center, actor->free_shift), trig_cos_sin(angle), angle}};
}

static bool paths_come_near(const Referee *referee, const Piece *a, const Path *path_a,
                            const Piece *b, const Path *path_b) {
    const double near = referee->scenario->tolerances.ghost_distance;
    Sweep sweep = {.a = a,
                   .b = b,
                   .path_a = path_a,
                   .path_b = path_b,
                   .resolution = resolution_share * near,
                   .range = near};
    sweep_begin(&sweep, NULL);
    // The end is the likeliest time, and the exact first moment is of no interest.
    return sweep.leg_end.overlap.depth > -near || sweep_leaves(&sweep, (Band){-INFINITY, -near});
}

static bool pieces_come_near(const Referee *referee, const Piece *a, const Piece *b, bool real) {
    const Actor *actor_a = &referee->actors.at[a->body];
    const Actor *actor_b = &referee->actors.at[b->body];
    if (real) {
        return paths_come_near(referee, a, &actor_a->path, b, &actor_b->path);
    }
    const Path free_a = free_path(actor_a);
    const Path free_b = free_path(actor_b);
    return paths_come_near(referee, a, &free_a, b, &actor_b->path) ||
           (b->dynamic && (paths_come_near(referee, a, &free_a, b, &free_b) ||
                           paths_come_near(referee, a, &actor_a->path, b, &free_b)));
}

static bool has_company(const Referee *referee, const Piece *piece, Desk *desk) {
    const Piece *pieces = referee->model.pieces.at;
    if (!box_tree_search(&referee->tree, &referee->boxes.at[piece - pieces], &desk->found,
                         &desk->search_work)) {
        desk->out_of_memory = true;
        return true;
    }
    for (int real = 1; real >= 0; real--) {
        for (uint32_t i = 0; i < desk->found.count; i++) {
            const Piece *other = &pieces[desk->found.at[i]];
            if (pieces_may_collide(piece, other) && referee->actors.at[other->body].enabled &&
                pieces_come_near(referee, piece, other, real)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_ghost(const Referee *referee, uint32_t body, Desk *desk) {
    const Solid *solid = &referee->model.solids.at[body];
    if (!referee->strides.at[body].unexplained) {
        return false;
    }
    for (uint32_t i = 0; i < solid->piece_count; i++) {
        if (has_company(referee, &referee->model.pieces.at[solid->first_piece + i], desk)) {
            return false;
        }
    }
    return true;
}

static void judge_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Referee *referee = context;
    Desk *desk = referee_desk(referee, worker);
    for (uint32_t body = begin; body < end; body++) {
        const Actor *actor = &referee->actors.at[body];
        if (is_ghost(referee, body, desk)) {
            desk_report(desk, (Incident){referee->step, INCIDENT_GHOST, body, SCENARIO_NONE,
                                         SCENARIO_NONE, actor->path.end.center, actor->deflection,
                                         actor->deflected_in_speed ? "m/s" : "m"});
        }
    }
}

void ghosts_judge(Referee *referee) {
    pool_run(referee->pool, judge_task, referee, referee->actors.count, BODIES_PER_BLOCK);
}
