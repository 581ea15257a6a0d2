#include "scene/place.h"

enum {
    BODIES_PER_BLOCK = 128,
};

static const float slight_swing = 0.03F; // m

void move_listed_pieces(Scene *scene) {
    for (uint32_t worker = 0; worker < scene->work.threads; worker++) {
        IndexArray *pieces = &scene->scratch.workers[worker].indices;
        for (uint32_t i = 0; i < pieces->count; i++) {
            const uint32_t piece = pieces->at[i];
            tree_move(&scene->trees[TREE_MOVING], piece, scene->placements.at[piece].fat);
        }
        pieces->count = 0;
    }
}

static inline void cover_box(Scene *scene, uint32_t piece, Box needed, Vec shift, Worker *worker) {
    Box *fat = &scene->placements.at[piece].fat;
    if (!box_contains(*fat, needed)) {
        *fat = fatten(scene, piece, needed, shift);
        SCENE_PUSH(scene, worker->indices, piece);
    }
}

void cover_sweep(Scene *scene, uint32_t body, const BodySweep *sweep, double end, Worker *worker) {
    const float margin = 0.5F * (float)scene->settings.method.contact_margin;
    FOR_EACH_PIECE (scene, body, piece) {
        const Mover mover = piece_mover(scene, piece, *sweep);
        cover_box(scene, piece, box_grown(mover_box(&mover, sweep->start, end), margin),
                  vec_from(sweep->shift), worker);
    }
}

// A slight turn is covered by growing the box, which needs no new rotation.
static void cover_shift(Scene *scene, uint32_t body, PackedTwist shift, Worker *worker) {
    if (packed_swing(shift) > slight_swing) {
        const BodySweep sweep = body_sweep(&scene->bodies.at[body], shift);
        cover_sweep(scene, body, &sweep, 1, worker);
        return;
    }
    FOR_EACH_PIECE (scene, body, piece) {
        const Box start = box_grown(piece_needed_box(scene, piece), packed_swing(shift));
        cover_box(scene, piece, box_swept(start, packed_linear(shift)), packed_linear(shift),
                  worker);
    }
}

// A fat box has half the contact margin to spare, which holds a shorter motion.
void cover_solved_body(Scene *scene, uint32_t body, Worker *worker) {
    const PackedTwist shift = scene->shifts.at[body];
    if (relative_motion(shift, PACKED_ZERO) > 0.5F * (float)scene->settings.method.contact_margin) {
        cover_shift(scene, body, shift, worker);
    }
}

static void cover_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Scene *scene = context;
    for (uint32_t i = begin; i < end; i++) {
        cover_solved_body(scene, scene->awake.at[i], &scene->scratch.workers[worker]);
    }
}

void cover_solved_motion(Scene *scene) {
    pool_run(scene->work.pool, cover_bodies, scene, scene->awake.count, BODIES_PER_BLOCK);
    move_listed_pieces(scene);
}

static Box fresh_box(const Scene *scene, uint32_t piece) {
    const Box needed = piece_needed_box(scene, piece);
    return piece_has(scene, piece, PIECE_STATIC) ? needed : fatten(scene, piece, needed, (Vec){0});
}

void insert_piece(Scene *scene, uint32_t piece) {
    place_piece(scene, piece, &scene->bodies.at[scene->pieces.at[piece].body]);
    const Box box = scene->placements.at[piece].fat = fresh_box(scene, piece);
    scene_allocated(scene, tree_insert(&scene->work.allocator, piece_tree(scene, piece), piece, box,
                                       &scene->scratch.tree));
}

void replace_body(Scene *scene, uint32_t body) {
    const Body *record = &scene->bodies.at[body];
    FOR_EACH_PIECE (scene, body, piece) {
        place_piece(scene, piece, record);
        if (record->enabled) {
            scene->placements.at[piece].fat = fresh_box(scene, piece);
            tree_move(piece_tree(scene, piece), piece, scene->placements.at[piece].fat);
        }
    }
}
