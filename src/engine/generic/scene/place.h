// Keeping pieces' placements and boxes in step with their bodies.
#pragma once

#include "scene/scene.h"

// All that a piece must be paired for: its outline, and half the contact margin.
static inline Box piece_needed_box(const Scene *scene, uint32_t piece) {
    const Placement *placement = &scene->placements.at[piece];
    const Box local = convex_box(&piece_hull(scene, piece)->convex, placement->rotation);
    return box_at(placement->center,
                  box_grown(local, 0.5F * (float)scene->settings.method.contact_margin));
}

static inline void place_piece(Scene *scene, uint32_t piece, const Body *body) {
    Placement *placement = &scene->placements.at[piece];
    const DVec lever = dvec_rotate(body->rotation, scene->pieces.at[piece].offset);
    placement->center = dvec_add(body->center, lever);
    placement->rotation = rot_from(body->rotation);
    placement->lever = vec_from(lever);
}

// A box that should hold `needed` for a few steps of `shift`.
static inline Box fatten(const Scene *scene, uint32_t piece, Box needed, Vec shift) {
    const Convex *convex = &piece_hull(scene, piece)->convex;
    const float size = convex->core_extent + convex->radius;
    const float lead = minf(2, 4 * size / (vec_taxicab(shift) + 1e-9F));
    return box_swept(box_grown(needed, minf(0.125F * size, 0.05F)), vec_scale(lead, shift));
}

// Gives the piece a new fat box if its own does not hold `needed`, or has become far too large.
// True if so, and then the tree must be told.
static inline bool refresh_fat_box(Scene *scene, uint32_t piece, Box needed, Vec shift) {
    Box *fat = &scene->placements.at[piece].fat;
    if (box_contains(*fat, needed) & (box_half_perimeter(*fat) < 4 * box_half_perimeter(needed))) {
        return false;
    }
    *fat = fatten(scene, piece, needed, shift);
    return true;
}

// Tells the trees of the pieces in every worker's `indices`.
void move_listed_pieces(Scene *scene);

// Enlarges the fat boxes of a body's pieces to hold all of a sweep, listing them with the worker.
void cover_sweep(Scene *scene, uint32_t body, const BodySweep *sweep, double end, Worker *worker);

// The same for the path that the solver has left it in `shifts`.
void cover_solved_body(Scene *scene, uint32_t body, Worker *worker);

// Enlarges fat boxes, and the tree, to hold the paths that the solver has left in `shifts`.
void cover_solved_motion(Scene *scene);

// For changes between steps.
void insert_piece(Scene *scene, uint32_t piece);
void replace_body(Scene *scene, uint32_t body);
