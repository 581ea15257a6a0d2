#include "tool/import/properties.h"

#include "tool/scenario/words.h"
#include "tool/support/escape.h"
#include "tool/support/number.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *name_of(const cJSON *property) {
    return property->string ? property->string
                            : cJSON_GetStringValue(json_member(property, "name"));
}

// R.U.B.E. calls the value by its type.
static const cJSON *value_of(const cJSON *property) {
    static const char *const keys[] = {"value", "bool", "int", "float", "string", "vec2", "color"};
    const cJSON *value = property->string ? property : NULL;
    for (size_t i = 0; !value && i < COUNT_OF(keys); i++) {
        value = json_member(property, keys[i]);
    }
    return value;
}

static const cJSON *find(Conversion *c, const cJSON *properties, const char *const *names) {
    JSON_EACH(property, properties) {
        const char *name = name_of(property);
        c->work += 20;
        if (name && words_find(name, names) >= 0) {
            return value_of(property);
        }
    }
    return NULL;
}

// A game may mean something else by the name, so a value that does not fit is no error.
static bool misfit(Conversion *c, const cJSON *value, const char *key, const char *expected) {
    convert_warn(c, value, "this is not taken as \"%s\", which is %s", key, expected);
    return false;
}

static bool find_number(Conversion *c, const cJSON *properties, const char *const *names,
                        double low, double *number) {
    const cJSON *value = find(c, properties, names);
    double found = 0;
    if (!value) {
        return false;
    }
    if (!parse_number(c, value, &found) || !(found >= low && found <= SCENARIO_MAX_MAGNITUDE)) {
        return misfit(c, value, names[0],
                      low < 0   ? "a number"
                      : low > 0 ? "a positive number"
                                : "a number from 0 up");
    }
    *number = found;
    return true;
}

static bool parse_switch(const cJSON *value, bool *on) {
    const int word =
        cJSON_IsString(value)
            ? words_find(value->valuestring, NAMES("false", "true", "no", "yes", "0", "1"))
            : -1;
    *on = word >= 0 ? word % 2 : cJSON_IsTrue(value) || value->valuedouble == 1;
    return word >= 0 || cJSON_IsBool(value) || (cJSON_IsNumber(value) && value->valuedouble == *on);
}

// A switch that is off gives no direction, and so overrules what the thing lies within.
static bool parse_direction(Conversion *c, const cJSON *value, DVec *direction) {
    static const DVec directions[] = {{0, 1}, {0, -1}, {-1, 0}, {1, 0}};
    const int word =
        cJSON_IsString(value)
            ? words_find(value->valuestring, NAMES("up", "down", "left", "right", "top", "bottom"))
            : -1;
    bool on = false;
    if (word >= 0 || parse_switch(value, &on)) {
        *direction = word >= 0 ? directions[word % 4] : (DVec){0, on};
        return true;
    }
    DVec v;
    if (parse_number(c, json_member(value, "x"), &v.x) &&
        parse_number(c, json_member(value, "y"), &v.y) && dvec_length(v) >= SCENARIO_MIN_SIZE &&
        dvec_length(v) <= SCENARIO_MAX_MAGNITUDE) {
        *direction = v;
        return true;
    }
    return misfit(c, value, "one_way", "true, false, up, down, left, right or a vector");
}

Surface surface_within(Surface own, Surface outer) {
    return (Surface){
        own.has_one_way || outer.has_one_way,    own.has_speed || outer.has_speed,
        own.has_rolling || outer.has_rolling,    own.has_one_way ? own.one_way : outer.one_way,
        own.has_speed ? own.speed : outer.speed, own.has_rolling ? own.rolling : outer.rolling};
}

Surface properties_surface(Conversion *c, const cJSON *properties) {
    Surface surface = {0};
    const cJSON *one_way =
        find(c, properties,
             NAMES("one_way", "is_one_way", "one_way_platform", "jump_through", "jump_thru"));
    surface.has_one_way = one_way && parse_direction(c, one_way, &surface.one_way);
    surface.has_speed = find_number(
        c, properties, NAMES("surface_speed", "tangent_speed", "conveyor_speed", "conveyor"),
        -SCENARIO_MAX_MAGNITUDE, &surface.speed);
    surface.has_rolling =
        find_number(c, properties, NAMES("rolling_resistance"), 0, &surface.rolling);
    return surface;
}

void properties_apply_to_joint(Conversion *c, const cJSON *properties, PhysimJointDef *def) {
    find_number(c, properties, NAMES("break_force", "breaking_force"), SCENARIO_MIN_SIZE,
                &def->break_force);
    find_number(c, properties, NAMES("break_torque", "breaking_torque"), SCENARIO_MIN_SIZE,
                &def->break_torque);
    const cJSON *slack =
        def->type == PHYSIM_JOINT_PULLEY ? find(c, properties, NAMES("slack")) : NULL;
    if (slack && !parse_switch(slack, &def->slack)) {
        misfit(c, slack, "slack", "true or false");
    }
}

static void add_value(Conversion *c, Text *text, const cJSON *value) {
    DVec v;
    if (words_match(value->string, "float") && parse_number(c, value, &v.x) && isfinite(v.x)) {
        text_add_number(text, v.x);
    } else if (words_match(value->string, "vec2") &&
               parse_number(c, json_member(value, "x"), &v.x) &&
               parse_number(c, json_member(value, "y"), &v.y) && isfinite(v.x + v.y)) {
        text_printf(text, "[%s, %s]", NUMBER(v.x), NUMBER(v.y));
    } else {
        json_add_text(text, value);
    }
}

const char *properties_as_json(Conversion *c, const cJSON *properties) {
    Text text = {0};
    JSON_EACH(property, properties) {
        if (name_of(property) && value_of(property)) {
            text_add(&text, text.length == 0 ? "{" : ", ");
            escape_add(&text, ESCAPE_JSON, name_of(property));
            text_add(&text, ": ");
            add_value(c, &text, value_of(property));
        }
    }
    const char *kept = NULL;
    if (convert_allocated(c, !text.failed) && text.length > 0 &&
        convert_spend(c, properties, 4 * text.length)) {
        kept = arena_format(&c->scenario->storage->arena, "%s}", text.at);
        convert_allocated(c, kept);
    }
    text_free(&text);
    return kept;
}
