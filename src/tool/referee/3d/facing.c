// Which side of a piece something is on, in space.
#include "tool/referee/3d/form.h"
#include "tool/referee/generic/state.h"

static const double rounding = 1e-7;

// A capsule is round, and has no more of a face than a sphere has.
double piece_facing(const ModelPiece *piece, DVec direction) {
    const Corner *corners = piece->corners;
    if (piece->surface) {
        return fabs(dvec_dot(triangle_normal(corners), direction));
    }
    double most = 0;
    for (uint32_t i = 0; piece->hull && i < piece->hull->face_count; i++) {
        most = dmax(most, dvec_dot(piece->hull->faces[i].normal, direction));
    }
    return most;
}

static double height_over(const ModelPiece *triangle, DVec point) {
    return dvec_dot(triangle_normal(triangle->corners),
                    dvec_sub(point, triangle->corners[0].point));
}

// The corners that are farthest along a direction: those of the face, edge or corner that is met.
static uint32_t corners_towards(const ModelPiece *triangle, DVec direction, DVec *met) {
    double most = -INFINITY;
    for (int i = 0; i < 3; i++) {
        most = dmax(most, dvec_dot(direction, triangle->corners[i].point));
    }
    uint32_t count = 0;
    for (int i = 0; i < 3; i++) {
        if (dvec_dot(direction, triangle->corners[i].point) >= most - rounding * triangle->extent) {
            met[count++] = triangle->corners[i].point;
        }
    }
    return count;
}

static bool has_corners(const ModelPiece *triangle, const DVec *points, uint32_t count) {
    uint32_t shared = 0;
    for (uint32_t i = 0; i < 3 * count; i++) {
        shared += dvec_is_zero(dvec_sub(triangle->corners[i % 3].point, points[i / 3]));
    }
    return shared == count;
}

// A touch at an edge or a corner takes all the triangles that share it.
bool piece_has_behind(const Referee *referee, const ModelPiece *piece, DVec point, DVec normal,
                      RefereeWorker *worker) {
    const ModelPiece *pieces = referee->model.pieces.at;
    DVec met[3];
    const uint32_t count = corners_towards(piece, normal, met);
    if (count == 3 || !pieces_search(referee, &referee->tight_boxes.at[piece - pieces], worker)) {
        return height_over(piece, point) < 0;
    }
    bool ridge = true, behind_all = true, behind_any = false;
    for (uint32_t i = 0; i < worker->found.count; i++) {
        Draft draft;
        const ModelPiece *other = model_piece(&referee->model, worker->found.at[i], &draft);
        if (other->shape == piece->shape && has_corners(other, met, count) &&
            !dvec_is_zero(triangle_normal(other->corners))) {
            const bool behind = height_over(other, point) < 0;
            ridge &= height_over(piece, other->centroid) <= rounding * other->extent;
            behind_all &= behind;
            behind_any |= behind;
        }
    }
    return ridge ? behind_all : behind_any;
}
