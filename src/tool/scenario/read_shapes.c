#include "engine/2d/geometry/outline.h"
#include "tool/scenario/changes.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/expression.h"
#include "tool/scenario/forms.h"

static bool add_point(Reader *reader, const cJSON *node) {
    return within_limit(reader, node, (double)++reader->points, SCENARIO_MAX_POINTS,
                        "vertices, heights and triangles");
}

static DVec place_point(const Scope *scope, const cJSON *node, DVec point) {
    point = copy_point(&scope->copy, point);
    check_magnitudes(scope->reader, node, (const double[]){point.x, point.y}, 2);
    return point;
}

// `context` is the scope of the shape.
static void read_vertex(const Scope *scope, const cJSON *node, void *context) {
    Reader *reader = scope->reader;
    DVec vertex;
    start_draws(reader, "value");
    if (read_vector(scope, node, DOMAIN_ANY, &vertex) && add_point(reader, node)) {
        READER_PUSH(reader, reader->vertices,
                    place_point(context, node, copy_point(&scope->copy, vertex)));
    }
}

static void read_height(const Scope *scope, const cJSON *node, void *context) {
    (void)context;
    Reader *reader = scope->reader;
    double height;
    start_draws(reader, "value");
    if (read_number(scope, node, DOMAIN_ANY, &height) && add_point(reader, node)) {
        READER_PUSH(reader, reader->heights, height);
    }
}

static void read_triangle(const Scope *scope, const cJSON *node, void *context) {
    (void)context;
    Reader *reader = scope->reader;
    if (!cJSON_IsArray(node) || cJSON_GetArraySize(node) != 3) {
        unexpected(reader, node, "three indices [i, j, k]");
        return;
    }
    DVec corners[3] = {0};
    size_t count = 0;
    start_draws(reader, "value");
    JSON_EACH(item, node) {
        uint32_t index;
        if (!read_whole(scope, item, DOMAIN_UNSIGNED, &index) ||
            !READER_PUSH(reader, reader->indices, index)) {
            return;
        }
        if (index >= reader->vertices.count) {
            mistake(reader, item,
                    "there is no vertex %u: indices start at 0, and the vertices number %u", index,
                    reader->vertices.count);
            return;
        }
        corners[count++] = reader->vertices.at[index];
    }
    const char *fault = add_point(reader, node) ? outline_check(corners, 3) : NULL;
    if (fault) {
        mistake(reader, node, "degenerate triangle: %s", fault);
    }
}

static bool check_outline(Reader *reader, const PhysimShapeDef *def, const cJSON *node) {
    const bool closed = def->type == PHYSIM_SHAPE_POLYGON || def->loop;
    reader->vertices.count =
        vertices_drop_repeats(reader->vertices.at, reader->vertices.count, closed);
    const uint32_t count = reader->vertices.count;
    if (count < (closed ? 3 : 2)) {
        return mistake(reader, node, "expected at least %d different vertices, found %u",
                       closed ? 3 : 2, count);
    }
    if (def->type != PHYSIM_SHAPE_POLYGON) {
        return true;
    }
    if (!within_limit(reader, node, count, OUTLINE_MAX_VERTICES, "vertices in one polygon") ||
        !spend(reader, node, (uint64_t)count * count / 2)) {
        return false;
    }
    const char *fault = outline_check(reader->vertices.at, count);
    return !fault || mistake(reader, node, "not a valid polygon: %s", fault);
}

static const void *keep(Reader *reader, const void *items, size_t size) {
    if (size == 0) {
        return NULL;
    }
    const void *kept = arena_copy(&reader->scenario->storage->arena, items, size);
    allocated(reader, kept);
    return kept;
}

static void read_lists(const Scope *scope, ShapeDraft *draft) {
    static const ListKind vertices = {"vertices", SCENARIO_MAX_POINTS, true, true, read_vertex};
    static const ListKind heights = {"heights", SCENARIO_MAX_POINTS, false, true, read_height};
    static const ListKind triangles = {"triangles", SCENARIO_MAX_POINTS, false, true,
                                       read_triangle};
    Reader *reader = scope->reader;
    PhysimShapeDef *def = &draft->shape.def;
    const uint32_t mistakes = reader->mistake_count;
    reader->vertices.count = reader->heights.count = reader->indices.count = 0;
    each_entry(scope, draft->vertices, &vertices, (void *)scope);
    each_entry(scope, draft->heights, &heights, NULL);
    if (reader->mistake_count > mistakes) {
        return;
    }
    each_entry(scope, draft->triangles, &triangles, NULL);
    if (draft->heights && reader->heights.count < 2) {
        unexpected(reader, draft->heights, "at least 2 heights");
    } else if (draft->triangles && reader->indices.count == 0 &&
               reader->mistake_count == mistakes) {
        unexpected(reader, draft->triangles, "at least 1 triangle");
    } else if (draft->vertices && !draft->triangles) {
        check_outline(reader, def, draft->vertices);
    }
    def->vertex_count = reader->vertices.count;
    def->height_count = reader->heights.count;
    def->triangle_count = reader->indices.count / 3;
    def->vertices = keep(reader, reader->vertices.at, def->vertex_count * sizeof(DVec));
    def->heights = keep(reader, reader->heights.at, def->height_count * sizeof(double));
    def->triangles = keep(reader, reader->indices.at, reader->indices.count * sizeof(uint32_t));
}

// A copy turns about its centre if it has one, and otherwise about the body's origin.
static void place_shape(const Scope *scope, const cJSON *entry, PhysimShapeDef *def) {
    const Placement placed = copy_place(&scope->copy, (Placement){def->center, {0, 0}, def->angle});
    const PhysimShapeType type = def->type;
    def->one_way =
        copy_point(&(Copy){.turn = scope->copy.turn, .tilt = scope->copy.tilt}, def->one_way);
    if (type == PHYSIM_SHAPE_CAPSULE || type == PHYSIM_SHAPE_SEGMENT) {
        def->a = place_point(scope, entry, def->a);
        def->b = place_point(scope, entry, def->b);
    } else if (type == PHYSIM_SHAPE_HEIGHTFIELD && placed.angle != 0) {
        mistake(scope->reader, entry, "a heightfield cannot be turned; turn its body");
    } else if (type == PHYSIM_SHAPE_CIRCLE || type == PHYSIM_SHAPE_BOX ||
               type == PHYSIM_SHAPE_HEIGHTFIELD) {
        def->center = placed.position;
        def->angle = type == PHYSIM_SHAPE_BOX ? placed.angle : 0;
        check_magnitudes(scope->reader, entry,
                         (const double[]){def->center.x, def->center.y, def->angle}, 3);
    }
    check_magnitudes(scope->reader, entry, (const double[]){def->one_way.x, def->one_way.y}, 2);
}

static void check_surface(Reader *reader, const cJSON *entry, const ShapeDraft *draft) {
    const PhysimShapeDef *def = &draft->shape.def;
    if (draft->has_one_way && dvec_length(def->one_way) < SCENARIO_MIN_SIZE) {
        mistake(reader, node_of(entry, "one_way"),
                "it has no direction; a ledge to land on has [0, 1]");
    }
    if (def->sensor &&
        (draft->has_one_way || def->surface_speed != 0 || def->rolling_resistance != 0)) {
        caution(reader, entry,
                "a sensor pushes nothing, so \"one_way\", \"surface_speed\" and "
                "\"rolling_resistance\" have no effect on it");
    } else if (def->surface_speed != 0 && def->friction == 0) {
        caution(reader, node_of(entry, "surface_speed"),
                "with no friction it carries nothing along");
    }
}

// `context` is the body, which is not in the scenario yet.
static void read_shape(const Scope *scope, const cJSON *entry, void *context) {
    Reader *reader = scope->reader;
    Scenario *scenario = reader->scenario;
    int type;
    if (!form_read_type(reader, &shape_form, entry, &type)) {
        return;
    }
    const uint32_t body = scenario->bodies.count;
    const ShapeDraft defaults = {
        .shape = {.body = body, .def = physim_shape_def((PhysimShapeType)type)}};
    ShapeDraft draft = defaults;
    const PhysimShapeDef *def = &draft.shape.def;
    const bool sound = form_read(scope, &shape_form, type, entry, &draft);
    place_shape(scope, entry, &draft.shape.def);
    changes_apply(scope, &shape_form, type, (Target){draft.shape.name, context, body}, &defaults,
                  &draft);
    if (draft.vertices || draft.heights) {
        read_lists(scope, &draft);
        check_magnitudes(reader, entry, (const double[]){def->spacing * def->height_count}, 1);
    }
    if (sound && (type == PHYSIM_SHAPE_CAPSULE || type == PHYSIM_SHAPE_SEGMENT) &&
        dvec_distance(def->a, def->b) < SCENARIO_MIN_SIZE) {
        mistake(reader, entry, "\"a\" and \"b\" are the same point%s",
                type == PHYSIM_SHAPE_CAPSULE ? "; use a circle" : "");
    }
    check_surface(reader, entry, &draft);
    if (within_limit(reader, entry, scenario->shapes.count + 1, SCENARIO_MAX_SHAPES, "shapes")) {
        READER_PUSH(reader, scenario->shapes, draft.shape);
    }
}

void read_shapes(const Scope *scope, const cJSON *list, const ScenarioBody *body) {
    static const ListKind kind = {"shapes", SCENARIO_MAX_SHAPES, .has_places = true,
                                  .visit = read_shape};
    each_entry(scope, list, &kind, (void *)body);
}
