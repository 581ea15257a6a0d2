#include "tool/scenario/changes.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/shape_lists.h"

static bool has_key(const Reader *reader, const ShapeDraft *draft, const char *key) {
    return form_find(&shape_form, reader_dimensions(reader), draft->wide.type, key);
}

// A copy turns about its centre if it has one, and otherwise about the body's origin.
static void place_shape(const Scope *scope, const cJSON *entry, ShapeDraft *draft) {
    Reader *reader = scope->reader;
    WideShape *wide = &draft->wide;
    Physim3ShapeDef *def = &wide->def;
    if (scope->copy.number == SCENARIO_NONE) {
        return;
    }
    const Placement placed =
        copy_place(&scope->copy, (Placement){def->center, .turn = {wide->angle, def->rotation}});
    def->one_way = copy_direction(&scope->copy, def->one_way);
    if (reader_dimensions(reader) == 3) {
        def->surface_speed = copy_direction(&scope->copy, def->surface_speed);
    }
    if (has_key(reader, draft, "a")) {
        def->a = copy_point(&scope->copy, def->a);
        def->b = copy_point(&scope->copy, def->b);
    } else if (has_key(reader, draft, "origin") && !turn_is_none(placed.turn)) {
        mistake(reader, entry, "a heightfield cannot be turned; turn its body");
    } else if (has_key(reader, draft, "origin") || has_key(reader, draft, "center")) {
        def->center = placed.position;
    }
    if (has_key(reader, draft, "size")) {
        wide->angle = placed.turn.angle;
        def->rotation = placed.turn.rotation;
    }
    CHECK_MAGNITUDES(reader, entry, XYZ(def->a), XYZ(def->b), XYZ(def->center), wide->angle,
                     XYZ(def->one_way), XYZ(def->surface_speed));
}

static void check_ends(Reader *reader, const cJSON *entry, const ShapeDraft *draft) {
    const Physim3ShapeDef *def = &draft->wide.def;
    if (has_key(reader, draft, "a") && vec3_distance(def->a, def->b) < SCENARIO_MIN_SIZE) {
        mistake(reader, entry, "\"a\" and \"b\" are the same point%s",
                draft->wide.type != PHYSIM_SHAPE_CAPSULE ? ""
                : reader_dimensions(reader) == 2         ? "; use a circle"
                                                         : "; use a sphere");
    }
}

static void check_surface(Reader *reader, const cJSON *entry, const ShapeDraft *draft) {
    const Physim3ShapeDef *def = &draft->wide.def;
    const bool conveys = !vec3_is_zero(def->surface_speed);
    if (draft->has_one_way && vec3_length(def->one_way) < SCENARIO_MIN_SIZE) {
        mistake(reader, node_of(entry, "one_way"), "it has no direction; a ledge to land on has %s",
                reader_dimensions(reader) == 2 ? "[0, 1]" : "[0, 1, 0]");
    }
    if (def->sensor && (draft->has_one_way || conveys || def->rolling_resistance != 0)) {
        caution(reader, entry,
                "a sensor pushes nothing, so \"one_way\", \"surface_speed\" and "
                "\"rolling_resistance\" have no effect on it");
    } else if (conveys && def->friction == 0) {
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
        .shape.body = body, .wide = wide_shape_default(type), .scale = {1, 1, 1}};
    ShapeDraft draft = defaults;
    const bool sound = form_read(scope, &shape_form, type, entry, &draft);
    place_shape(scope, entry, &draft);
    changes_apply(scope, &shape_form, type, (Target){draft.shape.name, context, body}, &defaults,
                  &draft);
    read_shape_lists(scope, entry, &draft, sound);
    if (sound) {
        check_ends(reader, entry, &draft);
    }
    check_surface(reader, entry, &draft);
    shape_define(scenario, &draft.shape, draft.wide);
    if (within_limit(reader, entry, scenario->shapes.count + 1, SCENARIO_MAX_SHAPES, "shapes")) {
        READER_PUSH(reader, scenario->shapes, draft.shape);
    }
}

void read_shapes(const Scope *scope, const cJSON *list, const ScenarioBody *body) {
    static const ListKind kind = {"shapes", SCENARIO_MAX_SHAPES, .has_places = true,
                                  .visit = read_shape};
    each_entry(scope, list, &kind, (void *)body);
}
