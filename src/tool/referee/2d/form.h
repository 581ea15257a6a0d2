// The inner loops that depend on the form of a piece or a path. 3d/form.h has the same names.
#pragma once

#include "tool/referee/generic/model.h"
#include "tool/referee/generic/path.h"

static inline const ModelPiece *model_piece(const Model *model, uint32_t index, Draft *draft) {
    (void)draft;
    return &model->pieces.at[index];
}

static inline void model_keep(Model *model, uint32_t index) {
    (void)model, (void)index;
}

// Around the core.
static inline Bounds core_bounds(const ModelPiece *piece, const Pose *pose) {
    const DVec center = pose_point(pose, piece->box_center);
    const double c = fabs(pose->turn.c);
    const double s = fabs(pose->turn.s);
    const DVec half = {c * piece->box_half.x + s * piece->box_half.y,
                       s * piece->box_half.x + c * piece->box_half.y};
    return (Bounds){dvec_sub(center, half), dvec_add(center, half)};
}

// Whether one of its sides shows a box, whose middle is given from the centre of mass, to be more
// than `margin` from the core.
static inline bool core_clears_box(const ModelPiece *piece, DRot turn, DVec middle, DVec half,
                                   double margin) {
    for (uint32_t i = 0; i < piece->count; i++) {
        const DVec offset = dvec_sub(middle, dvec_rotate(turn, piece->corners[i].point));
        const DVec axis =
            piece->count > 1 ? dvec_rotate(turn, piece->corners[i].normal) : dvec_unit(offset);
        if (dvec_dot(axis, offset) - fabs(axis.x) * half.x - fabs(axis.y) * half.y > margin) {
            return true;
        }
    }
    return false;
}

// The states give their angles whole.
static inline void path_wind(Path *path, DSpin first_turn, DSpin last_turn) {
    (void)path, (void)first_turn, (void)last_turn;
}
