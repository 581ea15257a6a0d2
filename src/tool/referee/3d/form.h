// The inner loops that depend on the form of a piece or a path. 2d/form.h has the same names.
#pragma once

#include "tool/referee/3d/surfaces.h"
#include "tool/referee/generic/path.h"

// Any piece. It lasts as long as the draft.
static inline const ModelPiece *model_piece(const Model *model, uint32_t index, Draft *draft) {
    return index < model->first_scenery || model->kept.at[index - model->first_scenery]
               ? &model->pieces.at[index]
               : scenery_draft(model, index, draft);
}

// Puts a piece in its place among the model's. No other thread may be reading the model.
void model_keep(Model *model, uint32_t index);

static inline DVec farthest_corner(const ModelPiece *piece, DVec direction) {
    uint32_t best = 0;
    double most = dvec_dot(direction, piece->corners[0].point);
    for (uint32_t i = 1; i < piece->count; i++) {
        const double height = dvec_dot(direction, piece->corners[i].point);
        best = height > most ? i : best;
        most = dmax(height, most);
    }
    return piece->corners[best].point;
}

// Around the core. A turned box fits a round hull badly, and its ball fits a flat one badly.
static inline Bounds core_bounds(const ModelPiece *piece, const Pose *pose) {
    if (!piece->hull) {
        Bounds bounds = bounds_nowhere();
        for (uint32_t i = 0; i < piece->count; i++) {
            const DVec point = pose_point(pose, piece->corners[i].point);
            bounds = bounds_join(bounds, (Bounds){point, point});
        }
        return bounds;
    }
    const PhysimMat3 turn = mat3_from_quat(pose->turn);
    const PhysimMat3 sizes = {vector_sizes(turn.x), vector_sizes(turn.y), vector_sizes(turn.z)};
    const DVec center = dvec_add(pose->center, mat3_times(turn, piece->hull->box_center));
    const DVec half = mat3_times(sizes, piece->hull->box_half);
    const DVec centroid = dvec_add(pose->center, mat3_times(turn, piece->centroid));
    const Bounds ball = bounds_grow((Bounds){centroid, centroid}, piece->extent - piece->radius);
    return (Bounds){vector_greatest(dvec_sub(center, half), ball.low),
                    vector_least(dvec_add(center, half), ball.high)};
}

// Whether one of its sides shows a box, whose middle is given from the centre of mass, to be more
// than `margin` from the core.
bool core_clears_box(const ModelPiece *piece, DRot turn, DVec middle, DVec half, double margin);

// Gives each knot, as its angle, the sum of the turns that lead to it from the start of the step.
// The two turns are those that the first and the last spin would make in the whole step.
void path_wind(Path *path, DSpin first_turn, DSpin last_turn);
