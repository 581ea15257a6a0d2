#include "tool/referee/generic/builder.h"

#include <string.h>

// With none at all, a particle would never be deep in a segment or a triangle.
static const double least_particle_radius = 1e-4; // m

Corner *builder_corners(Builder *builder, uint32_t count) {
    Model *model = builder->model;
    return ARRAY_RESERVE(&default_allocator, model->corners, (size_t)model->corners.count + count)
               ? model->corners.at + model->corners.count
               : NULL;
}

void piece_join_shape(ModelPiece *piece, const Scenario *scenario, uint32_t shape,
                      uint32_t first_of_shape) {
    const ShapeDef *def = &scenario->shapes.at[shape].OWN(def);
    piece->body = scenario->shapes.at[shape].body;
    piece->filter = def->filter;
    piece->dynamic = scenario->bodies.at[piece->body].def.type == PHYSIM_BODY_DYNAMIC;
    piece->surface = is_surface(def);
    piece->one_way = !dvec_is_zero(def->one_way);
    piece->shape = shape;
    piece->first_of_shape = first_of_shape;
}

static bool add_piece(Model *model, ModelPiece piece) {
    model->corners.count += piece.count;
    const bool ok = ARRAY_PUSH(&default_allocator, model->pieces, piece);
    model->first_scenery = model->pieces.count;
    return ok;
}

bool builder_add_piece(Builder *builder, ModelPiece piece) {
    if (builder->scenario->shapes.at[builder->shape].OWN(def).sensor) {
        return true;
    }
    piece_join_shape(&piece, builder->scenario, builder->shape, builder->first_of_shape);
    return add_piece(builder->model, piece);
}

// Gives a ball to each particle that is a corner of a facet.
static bool add_surface(Builder *builder, const ScenarioSoft *soft) {
    Model *model = builder->model;
    for (uint32_t facet = 0; facet < soft->facet_count; facet++) {
        for (uint32_t i = 0; i < soft->facets[facet].corner_count; i++) {
            model->solids.at[soft_corner(soft, facet, i)].piece_count = 1;
        }
    }
    for (uint32_t i = 0; i < soft->particle_count; i++) {
        Solid *solid = &model->solids.at[soft->first_particle + i];
        const ModelPiece ball = {.count = 1,
                                 .body = soft->first_particle + i,
                                 .radius = dmax(soft->OWN(def).radius, least_particle_radius),
                                 .filter = soft->OWN(def).filter,
                                 .dynamic = solid->mass.mass > 0,
                                 .particle = true,
                                 .shape = SCENARIO_NONE,
                                 .first_of_shape = model->pieces.count};
        solid->first_piece = model->pieces.count;
        if (solid->piece_count == 0) {
            continue;
        }
        Corner *corner = builder_corners(builder, 1);
        if (!corner || !add_piece(model, ball)) {
            return false;
        }
        *corner = (Corner){0};
        model->particle_count++;
    }
    return true;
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

void piece_finish(ModelPiece *piece, Corner *corners, DVec center) {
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
    Solid *solid = &model->solids.at[index];
    *solid = (Solid){.first_piece = model->pieces.count};
    builder->mass = (Mass){0};
    for (uint32_t k = 0; k < body->shape_count; k++) {
        builder->shape = body->first_shape + k;
        builder->first_of_shape = model->pieces.count;
        if (!pieces_add_shape(builder)) {
            return false;
        }
    }
    const Mass mass = body_mass(&body->OWN(def), builder->mass);
    solid->mass = mass;
    solid->piece_count = model->pieces.count - solid->first_piece;
    solid->reach = mass.mass > 0 ? sqrt(mass_greatest_moment(&mass) / mass.mass) : solid->reach;
    return true;
}

static bool make_room_for_scenery(Model *model) {
    const size_t count = model->scenery_count;
    const bool ok = ARRAY_RESIZE(&default_allocator, model->pieces, model->first_scenery + count) &&
                    ARRAY_RESIZE(&default_allocator, model->scenery_corners, 3 * count) &&
                    ARRAY_RESIZE(&default_allocator, model->kept, count);
    if (ok && count > 0) {
        memset(model->kept.at, 0, count * sizeof(bool));
    }
    return ok;
}

bool model_build(Model *model, const Scenario *scenario) {
    Builder builder = {.model = model, .scenario = scenario};
    model->scenario = scenario;
    bool ok = ARRAY_RESIZE(&default_allocator, model->solids, scenario->bodies.count);
    for (uint32_t i = 0; ok && i < scenario->bodies.count; i++) {
        ok = add_body(&builder, i);
    }
    for (uint32_t i = 0; ok && i < scenario->soft_bodies.count; i++) {
        ok = add_surface(&builder, &scenario->soft_bodies.at[i]);
    }
    for (uint32_t i = 0, corner = 0; ok && i < model->pieces.count; i++) {
        ModelPiece *piece = &model->pieces.at[i];
        Solid *solid = &model->solids.at[piece->body];
        piece_finish(piece, model->corners.at + corner, solid->mass.center);
        solid->arm = dmax(solid->arm, piece->arm);
        solid->reach = dmax(solid->reach, piece->arm + piece->radius);
        corner += piece->count;
    }
    return ok && make_room_for_scenery(model);
}

void model_free(Model *model) {
    pieces_free(model);
    ARRAY_FREE(&default_allocator, model->solids);
    ARRAY_FREE(&default_allocator, model->pieces);
    ARRAY_FREE(&default_allocator, model->corners);
    ARRAY_FREE(&default_allocator, model->patches);
    ARRAY_FREE(&default_allocator, model->kept);
    ARRAY_FREE(&default_allocator, model->scenery_corners);
    *model = (Model){0};
}
