#include "tool/import/conversion.h"

#include "engine/2d/geometry/outline.h"
#include "tool/scenario/words.h"
#include "tool/support/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_WARNINGS = 100,
    LONGEST_NAME = 200,
    MOST_SHAPES = 2000000,
    MOST_POINTS = 4000000,
};

__attribute__((format(printf, 4, 0))) static void
describe(const Conversion *c, const cJSON *node, Error *note, const char *format, va_list values) {
    char place[PLACE_SIZE];
    char cause[PLACE_SIZE];
    vsnprintf(cause, sizeof cause, format, values);
    error_set(note, ERROR_INPUT, "%s: %s",
              node ? document_place(c->document, node, place) : c->document->path, cause);
}

bool convert_fail(Conversion *c, const cJSON *node, const char *format, ...) {
    if (!c->failed) {
        va_list values;
        va_start(values, format);
        describe(c, node, c->error, format, values);
        va_end(values);
    }
    c->failed = true;
    return false;
}

void convert_warn(Conversion *c, const cJSON *node, const char *format, ...) {
    if (node && c->warning_count > MOST_WARNINGS) {
        return;
    }
    Error note;
    va_list values;
    va_start(values, format);
    describe(c, node, &note, format, values);
    va_end(values);
    if (node && c->warning_count++ == MOST_WARNINGS) {
        error_set(&note, ERROR_INPUT, "%s: further warnings are not shown", c->document->path);
    }
    for (uint32_t i = 0; i < c->scenario->warnings.count; i++) {
        if (strcmp(c->scenario->warnings.at[i], note.message) == 0) {
            c->warning_count -= node != NULL;
            convert_spend(c, node, 10000);
            return;
        }
    }
    convert_allocated(c, scenario_warn(c->scenario, "%s", note.message));
}

bool convert_allocated(Conversion *c, bool succeeded) {
    if (!succeeded && !c->failed) {
        c->failed = !error_no_memory(c->error);
    }
    return !c->failed;
}

bool convert_spend(Conversion *c, const cJSON *node, uint64_t work) {
    c->work += work;
    if (c->work > SCENARIO_MAX_WORK) {
        convert_fail(c, node, "past the limit on the work of importing one file");
    }
    return !c->failed;
}

static const cJSON *find_member(Conversion *c, const cJSON *object, const char *key) {
    if (!object || c->failed) {
        return NULL;
    }
    if (!cJSON_IsObject(object)) {
        convert_fail(c, object, "expected an object");
        return NULL;
    }
    const cJSON *found = NULL;
    JSON_EACH(member, object) {
        c->work++;
        if (words_match(member->string, key)) {
            if (found) {
                convert_fail(c, member, "duplicate key \"%s\"", key);
            }
            found = member;
        }
    }
    return found;
}

const cJSON *get_member(Conversion *c, const cJSON *object, const char *key) {
    const cJSON *member = find_member(c, object, key);
    return cJSON_IsNull(member) ? NULL : member;
}

const cJSON *get_value(Conversion *c, const cJSON *object, const char *key) {
    const cJSON *member = find_member(c, object, key);
    if (cJSON_IsNull(member)) {
        convert_warn(c, member, "this is null, so it takes its default");
        return NULL;
    }
    return member;
}

const cJSON *get_list(Conversion *c, const cJSON *object, const char *key) {
    const cJSON *list = get_member(c, object, key);
    return !list || cJSON_IsArray(list) || convert_fail(c, list, "expected a list") ? list : NULL;
}

// The shortest decimal that is the same float: 0.7, not 0.699999988079071.
static double tidy_float(float value) {
    for (int digits = 1; isfinite(value) && digits <= 9; digits++) {
        const double rounded = number_round(value, digits);
        if (fabs(rounded) < 0x1p127 && (float)rounded == value) {
            return rounded;
        }
    }
    return value;
}

bool parse_number(const Conversion *c, const cJSON *node, double *value) {
    const char *text = cJSON_GetStringValue(node);
    if (text && c->hex_floats && strlen(text) == 8 && strspn(text, "0123456789abcdefABCDEF") == 8) {
        const uint32_t bits = (uint32_t)strtoul(text, NULL, 16);
        float single;
        memcpy(&single, &bits, sizeof single);
        *value = single;
    } else if (node && cJSON_IsNumber(node)) {
        *value = node->valuedouble;
    } else if (!text || !number_parse(text, value)) {
        return false;
    }
    *value = (c->hex_floats && fabs(*value) < 0x1p127 ? tidy_float((float)*value) : *value) + 0.0;
    return true;
}

double number_within(Conversion *c, const cJSON *node, double limit, double fallback) {
    double value = fallback;
    if (node && !parse_number(c, node, &value)) {
        convert_fail(c, node, "expected a number");
        return fallback;
    }
    if (node && !(fabs(value) <= limit)) {
        convert_fail(c, node, "expected a number from %g to %g, found %g", -limit, limit, value);
        return fallback;
    }
    return value;
}

double get_number(Conversion *c, const cJSON *object, const char *key, double fallback) {
    return number_within(c, get_value(c, object, key), SCENARIO_MAX_MAGNITUDE, fallback);
}

double get_whole(Conversion *c, const cJSON *object, const char *key, double low, double high,
                 double fallback) {
    const cJSON *node = get_value(c, object, key);
    const bool hex_floats = c->hex_floats;
    c->hex_floats = false;
    const double value = number_within(c, node, SCENARIO_MAX_MAGNITUDE, fallback);
    c->hex_floats = hex_floats;
    if (node && (value < low || value > high || value != floor(value))) {
        convert_fail(c, node, "expected a whole number from %.0f to %.0f, found %.15g", low, high,
                     value);
        return fallback;
    }
    return value;
}

bool get_switch(Conversion *c, const cJSON *object, const char *key, bool fallback) {
    static const char *const words[] = {"false", "true", "0", "1", NULL};
    const cJSON *node = get_value(c, object, key);
    const int word = cJSON_IsString(node) ? words_find(node->valuestring, words) : -1;
    if (node && word < 0 && !cJSON_IsBool(node) && !cJSON_IsNumber(node)) {
        convert_fail(c, node, "expected true or false");
    }
    return !node ? fallback : word >= 0 ? word % 2 : cJSON_IsTrue(node) || node->valuedouble != 0;
}

const char *get_text(Conversion *c, const cJSON *object, const char *key) {
    const cJSON *node = get_member(c, object, key);
    return node && (cJSON_IsString(node) || convert_fail(c, node, "expected text in quotes"))
               ? node->valuestring
               : "";
}

static const char *keep_name(Conversion *c, const char *name) {
    int length = (int)strnlen(name, LONGEST_NAME);
    while (length > 0 && (name[length] & 0xc0) == 0x80) { // not inside a character
        length--;
    }
    const char *kept =
        *name ? arena_format(&c->scenario->storage->arena, "%.*s", length, name) : NULL;
    convert_allocated(c, kept || !*name);
    return kept;
}

// The table holds, for each name, the last number that it was given.
static const char *unique_name(Conversion *c, NameTable *table, const char *name) {
    const char *base = keep_name(c, name);
    const char *unique = base;
    while (unique && names_find(table, unique) != SCENARIO_NONE) {
        const uint32_t number = names_find(table, base) + 1;
        names_set(table, base, number);
        unique = arena_format(&c->scenario->storage->arena, "%s#%u", base, number);
        convert_allocated(c, unique);
    }
    convert_allocated(c, !unique || names_add(table, unique, 1));
    return unique;
}

void convert_name_body(Conversion *c, const char *name) {
    Scenario *scenario = c->scenario;
    scenario->bodies.at[scenario->bodies.count - 1].name =
        unique_name(c, &scenario->storage->body_names, name);
}

void convert_add_body(Conversion *c, const char *name, const PhysimBodyDef *def) {
    const ScenarioBody body = {.def = *def, .first_shape = c->scenario->shapes.count};
    if (CONVERT_PUSH(c, c->scenario->bodies, body)) {
        convert_name_body(c, name);
    }
}

void convert_add_joint(Conversion *c, const char *name, ScenarioJoint joint) {
    joint.name = unique_name(c, &c->scenario->storage->joint_names, name);
    CONVERT_PUSH(c, c->scenario->joints, joint);
}

// False if too little of it is left.
static bool take_points(Conversion *c, const cJSON *node, PhysimShapeDef *def) {
    DVec *points = c->points.at;
    uint32_t count = vertices_drop_repeats(points, c->points.count, false);
    const uint32_t open_count = count;
    count = vertices_drop_repeats(points, count, true);
    def->loop = (def->loop || def->type == PHYSIM_SHAPE_POLYGON || count < open_count) && count > 2;
    if (def->type == PHYSIM_SHAPE_POLYGON && def->loop) {
        if (!convert_spend(c, node, count > OUTLINE_MAX_VERTICES ? 0 : (uint64_t)count * count)) {
            return false;
        }
        const char *fault = outline_check(points, count);
        def->loop = fault;
        if (fault) {
            convert_warn(c, node, "%s, so it is imported as a hollow loop", fault);
        }
    }
    def->type = def->loop || count == 2 ? PHYSIM_SHAPE_CHAIN : def->type;
    c->point_count += count;
    if (c->point_count > MOST_POINTS) {
        return convert_fail(c, node, "past the limit of %d vertices in an import", MOST_POINTS);
    }
    def->vertex_count = count;
    def->vertices = arena_copy(&c->scenario->storage->arena, points, count * sizeof *points);
    return convert_allocated(c, def->vertices) && count >= 2;
}

static bool has_size(Conversion *c, const cJSON *node, PhysimShapeDef *def) {
    switch (def->type) {
    case PHYSIM_SHAPE_CIRCLE:
    case PHYSIM_SHAPE_CAPSULE:
        return def->radius >= SCENARIO_MIN_SIZE;
    case PHYSIM_SHAPE_BOX:
        return dmin(def->extent.x, def->extent.y) >= SCENARIO_MIN_SIZE;
    case PHYSIM_SHAPE_SEGMENT:
        return dvec_distance(def->a, def->b) >= SCENARIO_MIN_SIZE;
    default:
        return take_points(c, node, def);
    }
}

void convert_add_shape(Conversion *c, const cJSON *node, const char *name, PhysimShapeDef def) {
    Scenario *scenario = c->scenario;
    if (scenario->shapes.count == MOST_SHAPES) {
        convert_fail(c, node, "past the limit of %d shapes in an import", MOST_SHAPES);
    }
    if (c->failed) {
        return;
    }
    if (!has_size(c, node, &def)) {
        convert_warn(c, node, "this shape has no size, and is left out");
        return;
    }
    def.one_way = c->surface.one_way;
    def.surface_speed = c->surface.speed;
    def.rolling_resistance = c->surface.rolling;
    const ScenarioShape shape = {.name = keep_name(c, name),
                                 .body = scenario->bodies.count - 1,
                                 .def = def,
                                 .annotation.user = c->user};
    if (CONVERT_PUSH(c, scenario->shapes, shape)) {
        scenario->bodies.at[shape.body].shape_count++;
    }
}
