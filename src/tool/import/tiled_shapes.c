// Objects and tiles as shapes. Each is drawn in a frame of its own, which an Affine takes to the
// map's pixels: that covers rotation, flips, stretched tiles and shapes within tiles alike.
#include "tool/import/tiled.h"

enum {
    ELLIPSE_VERTICES = 24,
    OBJECT_WORK = 200,
};

// An object, with the template that it may be made from.
typedef struct Object {
    const cJSON *own, *base;
    const Document *base_document;
    const Tileset *base_tileset;
} Object;

static DVec apply(Affine f, DVec p) {
    return dvec_add_scaled(dvec_add_scaled(f.origin, p.x, f.across), p.y, f.down);
}

static Affine compose(Affine outer, Affine inner) {
    const Affine linear = {{0, 0}, outer.across, outer.down};
    return (Affine){apply(outer, inner.origin), apply(linear, inner.across),
                    apply(linear, inner.down)};
}

static Affine stretch(DVec origin, DVec size) {
    return (Affine){origin, {size.x, 0}, {0, size.y}};
}

// To the nanometre, so that a quarter turn leaves round numbers.
static double snap(double metres) {
    return round(metres * 1e9) / 1e9 + 0.0;
}

DVec tiled_to_metres(const Tiled *map, DVec pixels) {
    return (DVec){snap(pixels.x / map->scale), snap(-pixels.y / map->scale)};
}

static void add_point(Tiled *map, Affine frame, DVec point) {
    CONVERT_PUSH(map->c, map->c->points, tiled_to_metres(map, apply(frame, point)));
}

static bool is_square(Affine unit) {
    return fabs(dvec_dot(unit.across, unit.down)) <=
           1e-9 * dvec_length(unit.across) * dvec_length(unit.down);
}

// These three fill the unit square of their frame.

static PhysimShapeDef rectangle(Tiled *map, Affine unit) {
    const DVec size = {snap(dvec_length(unit.across) / map->scale),
                       snap(dvec_length(unit.down) / map->scale)};
    PhysimShapeDef def = physim_shape_def(PHYSIM_SHAPE_BOX);
    if (dmin(size.x, size.y) < SCENARIO_MIN_SIZE) {
        def.type = PHYSIM_SHAPE_SEGMENT;
        def.a = tiled_to_metres(map, unit.origin);
        def.b = tiled_to_metres(map, apply(unit, (DVec){1, 1}));
    } else if (is_square(unit)) {
        const DVec across = tiled_to_metres(map, unit.across);
        def.center = tiled_to_metres(map, apply(unit, (DVec){0.5, 0.5}));
        def.extent = across.x == 0 ? (DVec){size.y, size.x} : size;
        def.angle = across.x == 0 || across.y == 0 ? 0 : trig_atan2(-unit.across.y, unit.across.x);
    } else {
        static const DVec corners[] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
        def.type = PHYSIM_SHAPE_POLYGON;
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            add_point(map, unit, corners[i]);
        }
    }
    return def;
}

static PhysimShapeDef capsule(const Tiled *map, Affine unit) {
    const double width = dvec_length(unit.across);
    const double height = dvec_length(unit.down);
    const DVec center = apply(unit, (DVec){0.5, 0.5});
    const DVec half =
        dvec_scale(fabs(width - height) / 2, dvec_unit(width > height ? unit.across : unit.down));
    const bool round = dvec_length(half) / map->scale < SCENARIO_MIN_SIZE;
    PhysimShapeDef def = physim_shape_def(round ? PHYSIM_SHAPE_CIRCLE : PHYSIM_SHAPE_CAPSULE);
    def.radius = snap(dmin(width, height) / 2 / map->scale);
    def.center = tiled_to_metres(map, center);
    def.a = tiled_to_metres(map, dvec_sub(center, half));
    def.b = tiled_to_metres(map, dvec_add(center, half));
    return def;
}

static PhysimShapeDef ellipse(Tiled *map, Affine unit) {
    const PhysimShapeDef circle = capsule(map, unit);
    if (circle.type == PHYSIM_SHAPE_CIRCLE && is_square(unit)) {
        return circle;
    }
    convert_warn(map->c, NULL, "ellipses that are not circles become polygons of %d sides",
                 ELLIPSE_VERTICES);
    for (int i = 0; i < ELLIPSE_VERTICES; i++) {
        const CosSin q = trig_cos_sin(2 * TRIG_PI * i / ELLIPSE_VERTICES);
        add_point(map, unit, (DVec){0.5 + 0.5 * q.c, 0.5 + 0.5 * q.s});
    }
    return physim_shape_def(PHYSIM_SHAPE_POLYGON);
}

// Makes the document that holds the member the current one, so that messages name the right file.
static const cJSON *holder_of(Tiled *map, const Object *object, const Document *own_document,
                              const char *key) {
    const bool inherited = object->base && !json_member(object->own, key);
    map->c->document = inherited ? object->base_document : own_document;
    return inherited ? object->base : object->own;
}

static double object_number(Tiled *map, const Object *object, const char *key) {
    const Document *document = map->c->document;
    const double value = get_number(map->c, holder_of(map, object, document, key), key, 0);
    map->c->document = document;
    return value;
}

static const cJSON *object_member(const Object *object, const char *key) {
    const cJSON *own = json_member(object->own, key);
    const cJSON *member = own ? own : json_member(object->base, key);
    return cJSON_IsFalse(member) ? NULL : member;
}

// An instance that names a kind of shape has none of its template's.
static bool is_kind(const Object *object, const char *kind) {
    static const char *const kinds[] = {"point",    "text",    "polygon",
                                        "polyline", "ellipse", "capsule"};
    const Object own = {.own = object->own};
    bool overridden = false;
    for (size_t i = 0; object->base && i < COUNT_OF(kinds); i++) {
        overridden |= object_member(&own, kinds[i]) != NULL;
    }
    return object_member(overridden ? &own : object, kind) != NULL;
}

static void add_points(Tiled *map, const Object *object, const char *key, Affine frame) {
    Conversion *c = map->c;
    const Document *document = c->document;
    const cJSON *points = get_list(c, holder_of(map, object, document, key), key);
    JSON_EACH(point, points) {
        const double x = get_number(c, point, "x", 0);
        add_point(map, frame, (DVec){x, get_number(c, point, "y", 0)});
        convert_spend(c, point, 20);
    }
    c->document = document;
}

// Rotation is clockwise on the screen, in degrees, about the object's (x, y).
static Affine frame_of(Tiled *map, const Object *object, Affine outer) {
    const double x = object_number(map, object, "x");
    const DVec at = {x, object_number(map, object, "y")};
    const CosSin q = trig_cos_sin(object_number(map, object, "rotation") / 180 * TRIG_PI);
    return compose(outer, (Affine){at, {q.c, q.s}, {-q.s, q.c}});
}

static DVec size_of(Tiled *map, const Object *object) {
    const double width = object_number(map, object, "width");
    return (DVec){width, object_number(map, object, "height")};
}

static void add_plain_object(Tiled *map, const Object *object, Affine outer) {
    if (is_kind(object, "point") || is_kind(object, "text")) {
        map->shapeless++;
        return;
    }
    const Affine frame = frame_of(map, object, outer);
    const Affine unit = compose(frame, stretch((DVec){0, 0}, size_of(map, object)));
    const bool polygon = is_kind(object, "polygon");
    PhysimShapeDef def = physim_shape_def(polygon ? PHYSIM_SHAPE_POLYGON : PHYSIM_SHAPE_CHAIN);
    map->c->points.count = 0;
    if (polygon || is_kind(object, "polyline")) {
        add_points(map, object, polygon ? "polygon" : "polyline", frame);
    } else {
        def = is_kind(object, "ellipse")   ? ellipse(map, unit)
              : is_kind(object, "capsule") ? capsule(map, unit)
                                           : rectangle(map, unit);
    }
    const char *name = cJSON_GetStringValue(object_member(object, "name"));
    convert_add_shape(map->c, object->own, name ? name : "", def);
}

// From a tile's own pixels to the unit square that it is drawn in. The diagonal flip comes first.
static Affine flipped(DVec size, uint32_t gid) {
    Affine f = stretch((DVec){0, 0}, (DVec){1 / dmax(size.x, 1), 1 / dmax(size.y, 1)});
    if (gid & GID_FLIP_DIAGONAL) {
        f = compose((Affine){{0, 0}, {0, 1}, {1, 0}}, f);
    }
    const DVec flips = {(gid & GID_FLIP_X) != 0, (gid & GID_FLIP_Y) != 0};
    return compose(stretch(flips, (DVec){1 - 2 * flips.x, 1 - 2 * flips.y}), f);
}

// The most particular mark decides. A tile's own shapes are a mark too, unless one was named.
static Mark decide(Tiled *map, Mark own, Tile tile, Mark layer) {
    const Mark mark = own != MARK_NONE ? own : tile.mark != MARK_NONE ? tile.mark : layer;
    if (mark != MARK_NONE || tiled_marks_are_chosen(map->options)) {
        return mark;
    }
    const bool is_ledge = dvec_length(map->c->surface.one_way) > 0;
    map->passed_ledges |= is_ledge && !tile.objects;
    return tile.objects || (is_ledge && map->takes_ledges) ? MARK_SOLID : MARK_NONE;
}

// Of a tile that is not solid as a whole, some shapes may have a class that was chosen.
static bool has_solid_part(const Tiled *map, Tile tile, Mark mark) {
    return mark == MARK_SOLID ||
           (mark == MARK_NONE && tile.objects && map->options->class_count > 0);
}

static void add_tile_shapes(Tiled *map, const Tileset *set, Tile tile, uint32_t gid, Affine unit,
                            Mark whole) {
    Conversion *c = map->c;
    const Document *document = c->document;
    const Affine frame = compose(unit, flipped(tile.size, gid));
    const Surface of_tile = c->surface;
    c->document = set->document;
    JSON_EACH(node, tile.objects) {
        const Mark own =
            convert_spend(c, node, OBJECT_WORK) ? tiled_mark(map, node, false) : MARK_NOT_SOLID;
        if ((own == MARK_NONE ? whole : own) == MARK_SOLID) {
            c->surface = surface_within(tiled_surface(map, node), of_tile);
            add_plain_object(map, &(Object){.own = node}, frame);
        }
    }
    c->document = document;
}

// Where a tile is drawn, from the top left of the box that it is given. The tileset's offset is
// scaled with it. A diagonal flip turns the box on its side.
static Affine drawn_in(const Tileset *set, Tile tile, DVec box, bool diagonal) {
    const DVec own = {dmax(tile.size.x, 1), dmax(tile.size.y, 1)};
    const double fit = dmin(box.x / own.x, box.y / own.y);
    const DVec size = set->keeps_aspect ? dvec_scale(fit, own) : box;
    const DVec offset = {size.x * (set->offset.x / own.x), size.y * (set->offset.y / own.y)};
    const DVec margin = dvec_scale(0.5, dvec_sub(box, size));
    if (!diagonal) {
        return stretch(dvec_add(offset, margin), size);
    }
    return stretch(dvec_add(offset, (DVec){margin.y, margin.x + box.y - box.x}),
                   (DVec){size.y, size.x});
}

static void add_tile_object(Tiled *map, const Object *object, Affine outer, Mark own, Mark layer,
                            Surface of_object) {
    const uint32_t gid = (uint32_t)(int64_t)object_number(map, object, "gid");
    const Tileset *set;
    const Tile tile = tiled_find_tile(
        map, json_member(object->own, "gid") ? NULL : object->base_tileset, gid, &set);
    map->c->surface = surface_within(of_object, surface_within(tile.surface, map->c->surface));
    const Mark mark = decide(map, own, tile, layer);
    if (!has_solid_part(map, tile, mark)) {
        return;
    }
    DVec size = size_of(map, object);
    size = size.x == 0 && size.y == 0 ? tile.size : size;
    Affine drawn = drawn_in(set, tile, size, false);
    drawn.origin =
        dvec_sub(drawn.origin, (DVec){size.x * set->alignment.x, size.y * set->alignment.y});
    const Affine unit = compose(frame_of(map, object, outer), drawn);
    if (tile.objects) {
        add_tile_shapes(map, set, tile, gid, unit, mark);
    } else {
        const char *name = cJSON_GetStringValue(object_member(object, "name"));
        map->c->points.count = 0;
        convert_add_shape(map->c, object->own, name ? name : "", rectangle(map, unit));
    }
}

static void place_object(Tiled *map, const Object *object, Affine outer, Mark own, Mark layer) {
    Conversion *c = map->c;
    const Document *document = c->document;
    const Surface of_layer = c->surface;
    c->document = object->base ? object->base_document : document;
    const Surface of_template = tiled_surface(map, object->base);
    c->document = document;
    const Surface surface = surface_within(tiled_surface(map, object->own), of_template);
    c->user = properties_as_json(c, json_member(object->own, "properties"));
    if (object_member(object, "gid")) {
        add_tile_object(map, object, outer, own, layer, surface);
    } else {
        c->surface = surface_within(surface, of_layer);
        if (decide(map, own, (Tile){0}, layer) == MARK_SOLID) {
            add_plain_object(map, object, outer);
        }
    }
    c->surface = of_layer;
    c->user = NULL;
}

void tiled_add_object(Tiled *map, const cJSON *node, DVec offset, Mark layer_mark) {
    Conversion *c = map->c;
    const Document *document = c->document;
    const cJSON *name = get_member(c, node, "template");
    const External *from = name ? tiled_template(map, name) : NULL;
    Object object = {.own = node};
    if (from) {
        object = (Object){node, json_member(from->document.root, "object"), &from->document,
                          from->tileset};
    }
    Mark mark = tiled_property_mark(map, get_member(c, node, "properties"));
    if (from && mark == MARK_NONE) {
        c->document = &from->document;
        mark = tiled_property_mark(map, json_member(object.base, "properties"));
        c->document = document;
    }
    if (mark == MARK_NONE) {
        mark = tiled_class_mark(map, tiled_class_of(*tiled_class_of(node) ? node : object.base));
        map->passable +=
            mark == MARK_NOT_SOLID && (layer_mark == MARK_SOLID || object_member(&object, "gid"));
    }
    if (!convert_spend(c, node, OBJECT_WORK + 20 * (uint64_t)cJSON_GetArraySize(object.base))) {
        return;
    }
    place_object(map, &object, stretch(offset, (DVec){1, 1}), mark, layer_mark);
}

// Merging would lose a tile's mechanics.
static bool is_plain_block(const PhysimShapeDef *shape, const PhysimShapeDef *cell) {
    return dvec_length(shape->one_way) == 0 && shape->surface_speed == 0 &&
           shape->rolling_resistance == 0 && shape->type == PHYSIM_SHAPE_BOX && shape->angle == 0 &&
           dvec_distance(shape->center, cell->center) + dvec_distance(shape->extent, cell->extent) <
               SCENARIO_MIN_SIZE;
}

// A tile stands on the bottom left corner of its cell, and may be larger than the cell.
static void place_tile(Tiled *map, const cJSON *layer, uint32_t gid, Block block, Mark layer_mark) {
    Conversion *c = map->c;
    const Tileset *set;
    const Tile tile = tiled_find_tile(map, NULL, gid, &set);
    c->surface = surface_within(tile.surface, c->surface);
    const Mark mark = decide(map, MARK_NONE, tile, layer_mark);
    if (!convert_spend(c, layer, 10) || !has_solid_part(map, tile, mark)) {
        return;
    }
    const DVec corner = apply(stretch(block.origin, map->cell), (DVec){block.x, block.y});
    const PhysimShapeDef cell = rectangle(map, stretch(corner, map->cell));
    block.shape = c->scenario->shapes.count;
    const DVec box = set->fills_cell ? map->cell : tile.size;
    Affine unit = drawn_in(set, tile, box, gid & GID_FLIP_DIAGONAL);
    unit.origin = dvec_add(unit.origin, (DVec){corner.x, corner.y + map->cell.y - box.y});
    if (tile.objects) {
        add_tile_shapes(map, set, tile, gid, unit, mark);
    } else {
        convert_add_shape(c, layer, "", rectangle(map, unit));
    }
    if (c->scenario->shapes.count == block.shape + 1 &&
        is_plain_block(&c->scenario->shapes.at[block.shape].def, &cell)) {
        CONVERT_PUSH(c, map->blocks, block);
    }
}

void tiled_add_tile(Tiled *map, const cJSON *layer, uint32_t gid, Block block, Mark layer_mark) {
    const Surface of_layer = map->c->surface;
    place_tile(map, layer, gid, block, layer_mark);
    map->c->surface = of_layer;
}
