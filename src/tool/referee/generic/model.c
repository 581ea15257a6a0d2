#include "tool/referee/generic/builder.h"

Corner *builder_corners(Builder *builder, uint32_t count) {
    Model *model = builder->model;
    return ARRAY_RESERVE(&default_allocator, model->corners, (size_t)model->corners.count + count)
               ? model->corners.at + model->corners.count
               : NULL;
}

bool builder_add_piece(Builder *builder, ModelPiece piece) {
    const ScenarioShape *shape = &builder->scenario->shapes.at[builder->shape];
    const ShapeDef *def = &shape->OWN(def);
    if (def->sensor) {
        return true;
    }
    piece.body = shape->body;
    piece.filter = def->filter;
    piece.dynamic = builder->scenario->bodies.at[shape->body].def.type == PHYSIM_BODY_DYNAMIC;
    piece.surface = is_surface(def);
    piece.one_way = !dvec_is_zero(def->one_way);
    piece.shape = builder->shape;
    piece.first_of_shape = builder->first_of_shape;
    builder->model->corners.count += piece.count;
    return ARRAY_PUSH(&default_allocator, builder->model->pieces, piece);
}

static Mass body_mass(const BodyDef *def, Mass mass) {
    if (def->type != PHYSIM_BODY_DYNAMIC) {
        return (Mass){0};
    }
    mass_settle_inertia(&mass, def);
    mass.mass = def->has_mass ? def->mass.mass : mass.mass;
    mass.mass = mass.mass > 0 ? mass.mass : 1;
    mass.center = def->has_center ? def->mass.center : mass.center;
    return mass;
}

// Moves a piece's coordinates to the centre of mass, and takes its measurements.
static void finish_piece(ModelPiece *piece, Corner *corners, DVec center) {
    Bounds bounds = bounds_nowhere();
    piece->corners = corners;
    piece->centroid = dvec_sub(piece->centroid, center);
    for (uint32_t i = 0; i < piece->count; i++) {
        const DVec point = corners[i].point = dvec_sub(corners[i].point, center);
        bounds = bounds_join(bounds, (Bounds){point, point});
        piece->arm = dmax(piece->arm, dvec_length(point));
        piece->extent = dmax(piece->extent, dvec_distance(piece->centroid, point) + piece->radius);
    }
    piece->inner_radius = dmax(piece_finish_core(piece, bounds, center), 0) + piece->radius;
}

static bool add_body(Builder *builder, uint32_t index) {
    const ScenarioBody *body = &builder->scenario->bodies.at[index];
    Model *model = builder->model;
    const uint32_t first = model->pieces.count;
    builder->mass = (Mass){0};
    for (uint32_t k = 0; k < body->shape_count; k++) {
        builder->shape = body->first_shape + k;
        builder->first_of_shape = model->pieces.count;
        if (!pieces_add_shape(builder)) {
            return false;
        }
    }
    const Mass mass = body_mass(&body->OWN(def), builder->mass);
    model->solids.at[index] =
        (Solid){.mass = mass,
                .first_piece = first,
                .piece_count = model->pieces.count - first,
                .reach = mass.mass > 0 ? sqrt(mass_greatest_moment(&mass) / mass.mass) : 0};
    return true;
}

static bool is_scenery(const Scenario *scenario, const ScenarioBody *body) {
    bool has_surface = false;
    for (uint32_t k = 0; k < body->shape_count; k++) {
        has_surface |= is_surface(&scenario->shapes.at[body->first_shape + k].OWN(def));
    }
    return has_surface && body->def.type != PHYSIM_BODY_DYNAMIC;
}

bool model_build(Model *model, const Scenario *scenario) {
    Builder builder = {.model = model, .scenario = scenario};
    bool ok = ARRAY_RESIZE(&default_allocator, model->solids, scenario->bodies.count);
    for (int scenery = 0; scenery < 2; scenery++) {
        model->first_scenery = model->pieces.count;
        for (uint32_t i = 0; ok && i < scenario->bodies.count; i++) {
            ok = is_scenery(scenario, &scenario->bodies.at[i]) != scenery || add_body(&builder, i);
        }
    }
    for (uint32_t i = 0, corner = 0; ok && i < model->pieces.count; i++) {
        ModelPiece *piece = &model->pieces.at[i];
        Solid *solid = &model->solids.at[piece->body];
        finish_piece(piece, model->corners.at + corner, solid->mass.center);
        solid->arm = dmax(solid->arm, piece->arm);
        solid->reach = dmax(solid->reach, piece->arm + piece->radius);
        corner += piece->count;
    }
    return ok;
}

void model_free(Model *model) {
    pieces_free(model);
    ARRAY_FREE(&default_allocator, model->solids);
    ARRAY_FREE(&default_allocator, model->pieces);
    ARRAY_FREE(&default_allocator, model->corners);
}
