// Probes: fast bodies scattered through a level's open space, to find where things tunnel or snag.
#include "tool/import/tiled.h"

#include "engine/common/random.h"

#include <stdio.h>

enum {
    TRIES_EACH = 200
};

typedef struct Bounds {
    DVec low, high;
} Bounds;

static void include(Bounds *bounds, DVec point, double radius) {
    bounds->low =
        (DVec){dmin(bounds->low.x, point.x - radius), dmin(bounds->low.y, point.y - radius)};
    bounds->high =
        (DVec){dmax(bounds->high.x, point.x + radius), dmax(bounds->high.y, point.y + radius)};
}

static const Bounds nowhere = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

// Any of the importer's shapes, as a line of points that `radius` thickens. `own` has room for
// four.
static uint32_t core_of(const PhysimShapeDef *def, DVec own[4], const DVec **points) {
    *points = def->vertices ? def->vertices : own;
    if (def->type == PHYSIM_SHAPE_BOX) {
        const CosSin q = def->angle == 0 ? (CosSin){1, 0} : trig_cos_sin(def->angle);
        for (int i = 0; i < 4; i++) {
            const DVec corner = {(i == 0 || i == 3 ? -0.5 : 0.5) * def->extent.x,
                                 (i < 2 ? -0.5 : 0.5) * def->extent.y};
            own[i] = dvec_add(def->center, dvec_rotate(q, corner));
        }
        return 4;
    }
    own[0] = def->type == PHYSIM_SHAPE_CIRCLE ? def->center : def->a;
    own[1] = def->type == PHYSIM_SHAPE_CIRCLE ? def->center : def->b;
    return def->vertices ? def->vertex_count : 2;
}

static double distance_to_edge(DVec point, DVec a, DVec b) {
    const DVec edge = dvec_sub(b, a);
    const double squared = dvec_dot(edge, edge);
    const double along = squared > 0 ? dvec_dot(dvec_sub(point, a), edge) / squared : 0;
    return dvec_distance(point, dvec_lerp(a, b, dclamp(along, 0, 1)));
}

static bool is_clear_of(const PhysimShapeDef *def, DVec point, double clearance) {
    DVec own[4];
    const DVec *points;
    const uint32_t count = core_of(def, own, &points);
    const bool filled = def->type == PHYSIM_SHAPE_BOX || def->type == PHYSIM_SHAPE_POLYGON;
    bool inside = false;
    for (uint32_t i = filled || def->loop ? 0 : 1; i < count; i++) {
        const DVec a = points[(i + count - 1) % count], b = points[i];
        if (distance_to_edge(point, a, b) < clearance + def->radius) {
            return false;
        }
        inside ^= (a.y > point.y) != (b.y > point.y) &&
                  (dvec_cross(dvec_sub(b, a), dvec_sub(point, a)) > 0) == (b.y > a.y);
    }
    return !(filled && inside);
}

static bool is_open(Conversion *c, const Bounds *bounds, DVec point, double clearance) {
    for (uint32_t i = 0; i < c->scenario->shapes.count; i++) {
        const PhysimShapeDef *def = &c->scenario->shapes.at[i].def;
        const bool near =
            point.x + clearance > bounds[i].low.x && point.x - clearance < bounds[i].high.x &&
            point.y + clearance > bounds[i].low.y && point.y - clearance < bounds[i].high.y;
        c->work += near ? 5 * def->vertex_count : 1;
        if (near && !is_clear_of(def, point, clearance)) {
            return false;
        }
    }
    return true;
}

static double probe_size(const Tiled *map) {
    const double size = map->options->probe_size;
    return size > 0 ? size : dmin(map->cell.x, map->cell.y) / map->scale / 2;
}

// A map of a fixed size, or else the box around its shapes and a tile more.
static Bounds measure(Tiled *map, Bounds *bounds) {
    Conversion *c = map->c;
    Bounds level = nowhere;
    for (uint32_t i = 0; i < c->scenario->shapes.count; i++) {
        DVec own[4];
        const DVec *points;
        const PhysimShapeDef *def = &c->scenario->shapes.at[i].def;
        bounds[i] = nowhere;
        for (uint32_t k = core_of(def, own, &points); k-- > 0;) {
            include(&bounds[i], points[k], def->radius);
            include(&level, points[k], def->radius + map->cell.x / map->scale);
        }
    }
    const cJSON *root = c->document->root;
    DVec size = {get_number(c, root, "width", 0) * map->cell.x, 0};
    size.y = get_number(c, root, "height", 0) * map->cell.y;
    if (get_switch(c, root, "infinite", false) || size.x <= 0 || size.y <= 0) {
        return level;
    }
    return (Bounds){tiled_to_metres(map, (DVec){0, size.y}),
                    tiled_to_metres(map, (DVec){size.x, 0})};
}

static double to_millionths(double value) {
    return round(value * 1e6) / 1e6 + 0.0;
}

void tiled_place_probes(Tiled *map) {
    Conversion *c = map->c;
    const uint32_t wanted = map->options->probes;
    if (c->scenario->shapes.count == 0) {
        convert_fail(c, NULL, "nothing in it is solid, so there is nothing to probe");
        return;
    }
    Bounds *bounds = arena_allocate(&map->arena, c->scenario->shapes.count * sizeof *bounds);
    if (!convert_allocated(c, bounds)) {
        return;
    }
    const Bounds level = measure(map, bounds);
    Random random = {map->options->seed};
    for (uint64_t tries = 0; map->probes.count < wanted && convert_spend(c, NULL, 10); tries++) {
        DVec point = {to_millionths(random_between(&random, level.low.x, level.high.x)), 0};
        point.y = to_millionths(random_between(&random, level.low.y, level.high.y));
        if (is_open(c, bounds, point, 0.75 * probe_size(map))) { // clears a box's corners
            CONVERT_PUSH(c, map->probes, point);
        } else if (tries > TRIES_EACH * ((uint64_t)map->probes.count + 10)) {
            convert_fail(c, NULL,
                         "found no open space for probes %g m across; try other layers, or "
                         "a smaller --probe-size",
                         probe_size(map));
        }
    }
}

static void expect_none(Conversion *c, Metric metric, const char *why) {
    const Expectation expectation = {.kind = EXPECT_METRIC,
                                     .metric = metric,
                                     .why = why,
                                     .bounds = {{QUANTITY_VALUE, -INFINITY, 0}},
                                     .bound_count = 1,
                                     .last_step = c->scenario->steps};
    CONVERT_PUSH(c, c->scenario->expectations, expectation);
}

// Bouncy balls find thin walls, and boxes that slide find seams. They pass through each other, so
// that whatever goes wrong is the level's doing.
void tiled_add_probes(Tiled *map) {
    Conversion *c = map->c;
    const double size = probe_size(map);
    Random random = {~(uint64_t)map->options->seed};
    for (uint32_t i = 0; i < map->probes.count; i++) {
        const bool ball = i % 2 == 0;
        const CosSin heading = trig_cos_sin(random_between(&random, 0, 2 * TRIG_PI));
        PhysimBodyDef body = physim_body_def();
        body.state.position = map->probes.at[i];
        body.state.velocity = dvec_scale(map->options->probe_speed, (DVec){heading.c, heading.s});
        body.fixed_rotation = !ball;
        char name[32];
        snprintf(name, sizeof name, "probe%u", i);
        convert_add_body(c, name, &body);
        PhysimShapeDef shape = physim_shape_def(ball ? PHYSIM_SHAPE_CIRCLE : PHYSIM_SHAPE_BOX);
        shape.radius = ball ? size / 2 : 0;
        shape.extent = (DVec){size, size};
        shape.restitution = ball ? 0.8 : 0;
        shape.friction = 0;
        shape.filter.group = -1;
        convert_add_shape(c, NULL, "", shape);
    }
    expect_none(c, METRIC_TUNNELING, "no probe goes through the level");
    expect_none(c, METRIC_SNAGS, "no probe catches on a seam");
}
