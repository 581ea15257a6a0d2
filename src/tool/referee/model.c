#include "tool/referee/model.h"

#include "tool/referee/area.h"
#include "tool/referee/cores.h"

enum {
    MOST_CORNERS = 64, // bounds the cost of measuring one pair
};

typedef struct Builder {
    Model *model;
    const Scenario *scenario;
    uint32_t shape, first_of_shape;
    PhysimMass mass; // of the body's shapes so far
} Builder;

static bool add_core(void *context, const Core *core) {
    Builder *builder = context;
    Model *model = builder->model;
    const ScenarioShape *shape = &builder->scenario->shapes.at[builder->shape];
    if (!ARRAY_RESERVE(&default_allocator, model->corners,
                       (size_t)model->corners.count + core->count)) {
        return false;
    }
    Corner *corners = model->corners.at + model->corners.count;
    for (uint32_t i = 0; i < core->count; i++) {
        const DVec edge = dvec_sub(core->points[(i + 1) % core->count], core->points[i]);
        corners[i] = (Corner){core->points[i], dvec_unit(dvec_right(edge))};
    }
    const PhysimMass area = area_of_core(corners, core->count, core->radius);
    mass_add(&builder->mass, area, shape->def.density);
    if (shape->def.sensor) {
        return true;
    }
    model->corners.count += core->count;
    const ModelPiece piece = {
        .count = core->count,
        .body = shape->body,
        .radius = core->radius,
        .centroid = area.center,
        .filter = shape->def.filter,
        .dynamic = builder->scenario->bodies.at[shape->body].def.type == PHYSIM_BODY_DYNAMIC,
        .one_sided = shape->def.type == PHYSIM_SHAPE_CHAIN && shape->def.one_sided,
        .one_way = shape->def.one_way.x != 0 || shape->def.one_way.y != 0,
        .shape = builder->shape,
        .first_of_shape = builder->first_of_shape,
        .before = SCENARIO_NONE,
        .after = SCENARIO_NONE,
    };
    return ARRAY_PUSH(&default_allocator, model->pieces, piece);
}

static bool add_shape(Builder *builder) {
    const PhysimShapeDef *def = &builder->scenario->shapes.at[builder->shape].def;
    Model *model = builder->model;
    const uint32_t first = builder->first_of_shape = model->pieces.count;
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

static PhysimMass body_mass(const PhysimBodyDef *def, PhysimMass mass) {
    if (def->type != PHYSIM_BODY_DYNAMIC) {
        return (PhysimMass){0};
    }
    if (def->has_mass) {
        mass.inertia = mass.mass > 0 ? mass.inertia * def->mass.mass / mass.mass : 0;
        mass.mass = def->mass.mass;
    }
    mass.mass = mass.mass > 0 ? mass.mass : 1;
    mass.inertia = def->fixed_rotation ? 0 : def->has_inertia ? def->mass.inertia : mass.inertia;
    mass.center = def->has_center ? def->mass.center : mass.center;
    return mass;
}

// Moves a piece's coordinates to the centre of mass, and takes its measurements.
static void finish_piece(ModelPiece *piece, Corner *corners, DVec center) {
    DVec low = {INFINITY, INFINITY};
    DVec high = dvec_neg(low);
    double inner = piece->count > 2 ? INFINITY : 0;
    piece->corners = corners;
    piece->centroid = dvec_sub(piece->centroid, center);
    for (uint32_t i = 0; i < piece->count; i++) {
        const DVec point = corners[i].point = dvec_sub(corners[i].point, center);
        const DVec spoke = dvec_sub(point, piece->centroid);
        low = (DVec){dmin(low.x, point.x), dmin(low.y, point.y)};
        high = (DVec){dmax(high.x, point.x), dmax(high.y, point.y)};
        inner = dmin(inner, dvec_dot(corners[i].normal, spoke));
        piece->arm = dmax(piece->arm, dvec_length(point));
        piece->extent = dmax(piece->extent, dvec_length(spoke) + piece->radius);
    }
    piece->inner_radius = dmax(inner, 0) + piece->radius;
    piece->box_center = dvec_lerp(low, high, 0.5);
    piece->box_half = dvec_scale(0.5, dvec_sub(high, low));
}

bool model_build(Model *model, const Scenario *scenario) {
    Builder builder = {.model = model, .scenario = scenario};
    bool ok = ARRAY_RESIZE(&default_allocator, model->solids, scenario->bodies.count);
    for (uint32_t i = 0; ok && i < scenario->bodies.count; i++) {
        const ScenarioBody *body = &scenario->bodies.at[i];
        const uint32_t first = model->pieces.count;
        builder.mass = (PhysimMass){0};
        for (uint32_t k = 0; ok && k < body->shape_count; k++) {
            builder.shape = body->first_shape + k;
            ok = add_shape(&builder);
        }
        const PhysimMass mass = body_mass(&body->def, builder.mass);
        model->solids.at[i] = (Solid){.mass = mass,
                                      .first_piece = first,
                                      .piece_count = model->pieces.count - first,
                                      .reach = mass.mass > 0 ? sqrt(mass.inertia / mass.mass) : 0};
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
    ARRAY_FREE(&default_allocator, model->solids);
    ARRAY_FREE(&default_allocator, model->pieces);
    ARRAY_FREE(&default_allocator, model->corners);
}
