// What names, classes and properties say about being solid. Tiled gives none of them a meaning, so
// these are the habits of its users.
#include "tool/import/tiled.h"

#include "tool/scenario/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool tiled_marks_are_chosen(const ImportOptions *options) {
    return options->property || options->class_count > 0;
}

bool tiled_name_matches(const char *pattern, const char *name) {
    return pattern_matches(pattern, name) || strcasecmp(pattern, name) == 0;
}

bool tiled_sounds_solid(const char *name) {
    static const char *const stems[] = {"collis", "collid", "solid", "obstacle"};
    static const char *const denials[] = {"no", "not", "non"};
    for (const char *at = name; *at != '\0'; at++) {
        for (size_t i = 0; i < COUNT_OF(stems); i++) {
            if (strncasecmp(at, stems[i], strlen(stems[i])) != 0) {
                continue;
            }
            const size_t before = (size_t)(at - name) - (at > name && strchr(" _-", at[-1]));
            for (size_t k = 0; k < COUNT_OF(denials); k++) {
                if (before == strlen(denials[k]) && strncasecmp(name, denials[k], before) == 0) {
                    return false;
                }
            }
            return true;
        }
    }
    return words_match(name, "walls") || words_match(name, "wall");
}

// Whether a word of the name starts with one of the stems, as in "far_clouds" or "FarClouds".
static bool has_word(const char *name, const char *const *stems) {
    for (const char *at = name; *at != '\0'; at++) {
        const bool starts = at == name || !isalpha((unsigned char)at[-1]) ||
                            (islower((unsigned char)at[-1]) && isupper((unsigned char)*at));
        for (const char *const *stem = stems; starts && *stem; stem++) {
            if (strncasecmp(at, *stem, strlen(*stem)) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool tiled_sounds_passable(const char *name) {
    static const char *const stems[] = {"back",   "bg",      "sky",         "cloud",   "parallax",
                                        "decor",  "scenery", "shadow",      "trigger", "sensor",
                                        "spawn",  "pickup",  "collectible", "coin",    "checkpoint",
                                        "camera", NULL};
    return has_word(name, stems);
}

bool tiled_sounds_like_platforms(const char *name) {
    return has_word(name, (const char *const[]){"platform", NULL}) && !tiled_sounds_passable(name);
}

bool tiled_sounds_like_ground(const char *name) {
    return has_word(name, (const char *const[]){"ground", "floor", "terrain", NULL}) &&
           !tiled_sounds_passable(name);
}

Surface tiled_name_surface(const char *name) {
    static const char *const stems[] = {
        "oneway",   "one_way",   "one-way",    "one way",    "jumpthr",    "jump_thr", "jump-thr",
        "jump thr", "semisolid", "semi_solid", "semi-solid", "semi solid", NULL};
    const bool one_way = has_word(name, stems);
    return (Surface){.has_one_way = one_way, .one_way = {0, one_way}};
}

Surface tiled_surface(Tiled *map, const cJSON *node) {
    return surface_within(properties_surface(map->c, json_member(node, "properties")),
                          tiled_name_surface(tiled_class_of(node)));
}

static Mark mark_of_value(const cJSON *value) {
    static const char *const denials[] = {"false", "no", "0", "none", NULL};
    const bool denied = cJSON_IsFalse(value) ||
                        (cJSON_IsNumber(value) && value->valuedouble == 0) ||
                        (cJSON_IsString(value) && words_find(value->valuestring, denials) >= 0);
    return denied ? MARK_NOT_SOLID : MARK_SOLID;
}

// Properties are a list of objects or, before Tiled 1.2, one object.
Mark tiled_property_mark(Tiled *map, const cJSON *properties) {
    static const char *const usual[] = {"collides", "collide", "collidable", "collision",
                                        "collider", "solid",   "is_solid",   NULL};
    const char *const chosen[] = {map->options->property, NULL};
    JSON_EACH(property, properties) {
        const char *name = property->string ? property->string : get_text(map->c, property, "name");
        map->c->work += 10;
        if (words_find(name, *chosen ? chosen : usual) >= 0) {
            const Mark mark =
                mark_of_value(property->string ? property : json_member(property, "value"));
            const bool by_class_alone = !*chosen && map->options->class_count > 0;
            return mark == MARK_SOLID && by_class_alone ? MARK_NONE : mark;
        }
    }
    return MARK_NONE;
}

Mark tiled_class_mark(Tiled *map, const char *name) {
    const ImportOptions *options = map->options;
    map->c->work += 100 * strlen(name);
    for (size_t i = 0; *name && i < options->class_count; i++) {
        if (tiled_name_matches(options->classes[i], name)) {
            return MARK_SOLID;
        }
    }
    if (tiled_marks_are_chosen(options) || options->layer_count > 0) {
        return MARK_NONE;
    }
    return tiled_sounds_passable(name) ? MARK_NOT_SOLID
           : tiled_sounds_solid(name)  ? MARK_SOLID
                                       : MARK_NONE;
}

// Only Tiled 1.9 wrote it as "class".
const char *tiled_class_of(const cJSON *node) {
    const char *name = cJSON_GetStringValue(json_member(node, "class"));
    name = name && *name ? name : cJSON_GetStringValue(json_member(node, "type"));
    return name ? name : "";
}

// A tile is drawn in many places, so its class does not keep it out of a layer that is solid.
Mark tiled_mark(Tiled *map, const cJSON *node, bool is_tile) {
    const Mark mark = tiled_property_mark(map, get_member(map->c, node, "properties"));
    const Mark by_class = tiled_class_mark(map, tiled_class_of(node));
    return mark != MARK_NONE || (is_tile && by_class == MARK_NOT_SOLID) ? mark : by_class;
}
