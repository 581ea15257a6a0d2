// The pieces of the plane: circles, segments and convex polygons.
#include "tool/referee/2d/area.h"
#include "tool/referee/2d/cores.h"
#include "tool/referee/generic/builder.h"

enum {
    MOST_CORNERS = 64, // bounds the cost of measuring one pair
};

static bool add_core(void *context, const Core *core) {
    Builder *builder = context;
    const ShapeDef *def = &builder->scenario->shapes.at[builder->shape].def;
    Corner *corners = builder_corners(builder, core->count);
    if (!corners) {
        return false;
    }
    for (uint32_t i = 0; i < core->count; i++) {
        const DVec edge = dvec_sub(core->points[(i + 1) % core->count], core->points[i]);
        corners[i] = (Corner){core->points[i], dvec_unit(dvec_right(edge))};
    }
    const Mass area = area_of_core(corners, core->count, core->radius);
    mass_add(&builder->mass, area, def->density);
    return builder_add_piece(
        builder, (ModelPiece){.count = core->count,
                              .radius = core->radius,
                              .centroid = area.center,
                              .one_sided = def->type == PHYSIM_SHAPE_CHAIN && def->one_sided,
                              .before = SCENARIO_NONE,
                              .after = SCENARIO_NONE});
}

bool pieces_add_shape(Builder *builder) {
    const ShapeDef *def = &builder->scenario->shapes.at[builder->shape].def;
    Model *model = builder->model;
    const uint32_t first = builder->first_of_shape;
    if (!cores_visit(def, MOST_CORNERS, add_core, builder)) {
        return false;
    }
    const uint32_t end = model->pieces.count;
    for (uint32_t i = first; def->type == PHYSIM_SHAPE_CHAIN && i + !def->loop < end; i++) {
        const uint32_t next = i + 1 < end ? i + 1 : first;
        model->pieces.at[i].after = next;
        model->pieces.at[next].before = i;
    }
    return true;
}

double piece_finish_core(ModelPiece *piece, Bounds bounds, DVec center) {
    (void)center;
    double inner = piece->count > 2 ? INFINITY : 0;
    for (uint32_t i = 0; i < piece->count; i++) {
        const Corner *corner = &piece->corners[i];
        inner = dmin(inner, dvec_dot(corner->normal, dvec_sub(corner->point, piece->centroid)));
    }
    piece->box_center = dvec_lerp(bounds.low, bounds.high, 0.5);
    piece->box_half = dvec_scale(0.5, dvec_sub(bounds.high, bounds.low));
    return inner;
}

void pieces_free(Model *model) {
    (void)model;
}
