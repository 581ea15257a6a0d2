#include "collision/meeting.h"

#include "collision/one_way.h"
#include "collision/seam.h"

static Vec front_normal(const PlacedHull *one_sided) {
    return vec_rotate(one_sided->rotation, convex_normal(&one_sided->hull->convex, 0));
}

bool is_behind_one_sided(const Scene *scene, const uint32_t piece[2], const PlacedHull placed[2]) {
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const DVec between = dvec_sub(placed[side_opposite(side)].center, placed[side].center);
        if (piece_has(scene, piece[side], PIECE_ONE_SIDED) &&
            dvec_dot(dvec_from(front_normal(&placed[side])), between) < 0) {
            return true;
        }
    }
    return false;
}

static void treat_seams(const Scene *scene, const MeetingQuery *query, const Facing *facing,
                        Axis *axis, Side side, Meeting *meeting) {
    const uint32_t host = query->piece[side];
    const bool among_shapes = query->seams != SEAMS_IGNORED && piece_has(scene, host, PIECE_STATIC);
    SeamSite site = {scene,
                     facing,
                     side,
                     host,
                     query->piece[side_opposite(side)],
                     query->placed,
                     among_shapes ? NEIGHBORS_STATIC : NEIGHBORS_IN_SHAPE};
    prefer_face(&site, axis, &meeting->manifold, query->margin + query->swing);
    const FaceId face = axis->on_face && axis->owner == side ? face_id(axis) : NO_FACE;
    if (face != NO_FACE && face == query->open_face) {
        meeting->open_face = face;
        return;
    }
    if (!is_on_seam(&site, axis, &meeting->manifold)) {
        meeting->open_face = face == NO_FACE ? meeting->open_face : face;
        return;
    }
    if (query->seams == SEAMS_BARED) {
        meeting->seam_sign = side == SIDE_A ? 1 : -1;
        return;
    }
    if (among_shapes && query->seams == SEAMS_REPORTED && !piece_has(scene, host, PIECE_ONE_WAY)) {
        site.neighbors = NEIGHBORS_IN_SHAPE;
        if (!piece_has(scene, host, PIECE_SMOOTH) || !is_on_seam(&site, axis, &meeting->manifold)) {
            meeting->seam_sign = side == SIDE_A ? 1 : -1;
            return;
        }
    }
    meeting->manifold = manifold_off_seam(&site, axis, &meeting->manifold, query->margin);
}

void meet(const Scene *scene, const MeetingQuery *query, Meeting *meeting) {
    Facing facing;
    facing_init(&facing, &query->placed[SIDE_A], &query->placed[SIDE_B]);
    Axis axis = facing_axis(&facing, query->margin);
    meeting->manifold.count = 0;
    meeting->separation = axis.separation;
    meeting->axis = axis_world_normal(&facing, &axis);
    meeting->seam_sign = 0;
    meeting->open_face = NO_FACE;
    if (axis.separation > query->margin) {
        return;
    }
    const uint32_t traits[2] = {scene->placements.at[query->piece[SIDE_A]].traits,
                                scene->placements.at[query->piece[SIDE_B]].traits};
    const bool one_way = ((traits[SIDE_A] | traits[SIDE_B]) & PIECE_ONE_WAY) != 0;
    if (((traits[SIDE_A] | traits[SIDE_B]) & (PIECE_ONE_SIDED | PIECE_ONE_WAY)) &&
        !query->engaged && (one_way || is_behind_one_sided(scene, query->piece, query->placed))) {
        return;
    }
    manifold_make(&meeting->manifold, &facing, &axis, query->margin + query->swing);
    const uint32_t seamed = PIECE_SMOOTH | (query->seams != SEAMS_IGNORED ? PIECE_STATIC : 0);
    // In space the second piece may turn the manifold back onto a seam of the first.
    const int turns = DIMENSIONS == 3 && (traits[SIDE_B] & seamed) ? 3 : 2;
    for (int turn = 0; turn < turns; turn++) {
        const Side side = turn == 1 ? SIDE_B : SIDE_A;
        if ((traits[side] & seamed) && query->seams != SEAMS_KEPT && meeting->manifold.count > 0) {
            treat_seams(scene, query, &facing, &axis, side, meeting);
        }
    }
    if (one_way && meeting->manifold.count > 0 &&
        one_way_facing(scene, query->piece, query->placed, meeting->manifold.normal) <= 0) {
        meeting->manifold.count = 0;
    }
}
