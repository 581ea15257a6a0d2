// Most of a large level is never touched, so room is left for the triangles of scenery, and each is
// written only when something comes near it.
#include "tool/referee/3d/surfaces.h"

#include "tool/referee/3d/form.h"
#include "tool/referee/3d/shells.h"

#include <string.h>

// False if it has no area.
static bool read_triangle(const ShapeDef *def, uint32_t index, Corner corners[3],
                          ModelPiece *piece) {
    const Face face = shape_face(def, index);
    for (int i = 0; i < 3; i++) {
        corners[i].point = shape_point(def, face.corners[i]);
    }
    const DVec u = dvec_sub(corners[1].point, corners[0].point);
    const DVec v = dvec_sub(corners[2].point, corners[0].point);
    *piece = (ModelPiece){.count = 3,
                          .centroid = dvec_add_scaled(corners[0].point, 1.0 / 3, dvec_add(u, v)),
                          .one_sided = def->type == PHYSIM3_SHAPE_MESH && def->one_sided};
    return !dvec_is_zero(dvec_cross(u, v));
}

static bool add_dynamic(Builder *builder, const ShapeDef *def) {
    Mass volume = {0};
    bool ok = def->type != PHYSIM3_SHAPE_MESH || volume_of_mesh(def, &volume);
    mass_add(&builder->mass, volume, def->density);
    for (uint32_t i = 0; ok && i < shape_face_count(def); i++) {
        Corner *corners = builder_corners(builder, 3);
        ModelPiece piece;
        ok = corners &&
             (!read_triangle(def, i, corners, &piece) || builder_add_piece(builder, piece));
    }
    return ok;
}

bool surface_add(Builder *builder) {
    const ScenarioShape *shape = &builder->scenario->shapes.at[builder->shape];
    const ShapeDef *def = &shape->def3;
    if (builder->scenario->bodies.at[shape->body].def.type == PHYSIM_BODY_DYNAMIC) {
        return add_dynamic(builder, def);
    }
    if (def->sensor) {
        return true;
    }
    Model *model = builder->model;
    Solid *solid = &model->solids.at[shape->body];
    const Patch patch = {builder->shape, model->scenery_count};
    solid->first_of_scenery = solid->scenery_count ? solid->first_of_scenery : patch.first;
    solid->scenery_count += shape_face_count(def);
    model->scenery_count += shape_face_count(def);
    for (uint32_t i = 0; i < shape_point_count(def); i++) {
        solid->arm = solid->reach = dmax(solid->arm, dvec_length(shape_point(def, i)));
    }
    return ARRAY_PUSH(&default_allocator, model->patches, patch);
}

// A triangle with no area keeps its number, and collides with nothing.
const ModelPiece *scenery_draft(const Model *model, uint32_t index, Draft *draft) {
    const uint32_t own = index - model->first_scenery;
    const Patch *patch = model->patches.at;
    for (uint32_t count = model->patches.count; count > 1; count -= count / 2) {
        patch += patch[count / 2].first <= own ? count / 2 : 0;
    }
    ModelPiece *piece = &draft->piece;
    const bool has_area = read_triangle(&model->scenario->shapes.at[patch->shape].def3,
                                        own - patch->first, draft->corners, piece);
    piece_join_shape(piece, model->scenario, patch->shape, model->first_scenery + patch->first);
    piece->filter = has_area ? piece->filter : (PhysimFilter){0};
    piece_finish(piece, draft->corners, (DVec){0});
    return piece;
}

void model_keep(Model *model, uint32_t index) {
    Draft draft;
    if (model_piece(model, index, &draft) == &draft.piece) {
        const size_t own = index - model->first_scenery;
        model->pieces.at[index] = draft.piece;
        model->pieces.at[index].corners =
            memcpy(model->scenery_corners.at + 3 * own, draft.corners, sizeof draft.corners);
        model->kept.at[own] = true;
    }
}
