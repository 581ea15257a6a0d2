#include "tool/scenario/selection.h"

#include "tool/scenario/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    MATCH_WORK = 20 // also bounds the memory that the lists of bodies take
};

const char *reference_text(Reader *reader, const Reference *reference) {
    if (!reference->node) {
        return NULL;
    }
    Arena *arena = &reader->scenario->storage->arena;
    const char *text = reference->name ? arena_text(arena, reference->name)
                                       : arena_format(arena, "%u", reference->index);
    allocated(reader, text);
    return text;
}

// The reader's indices, in ascending order, and each once.
static Selection keep_indices(Reader *reader) {
    uint32_t *indices = reader->indices.at;
    if (reader->indices.count > 1) {
        qsort(indices, reader->indices.count, sizeof *indices, compare_indices);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < reader->indices.count; i++) {
        if (count == 0 || indices[i] != indices[count - 1]) {
            indices[count++] = indices[i];
        }
    }
    const uint32_t *kept =
        arena_copy(&reader->scenario->storage->arena, indices, count * sizeof *kept);
    return (Selection){kept, allocated(reader, kept) ? count : 0, false, NULL};
}

static bool is_pattern(const Reader *reader, const Reference *reference) {
    return reference->name && strchr(reference->name, '*') &&
           find_body(reader, NULL, reference) == SCENARIO_NONE;
}

static bool is_star(const Reader *reader, const Reference *reference) {
    return is_pattern(reader, reference) && strcmp(reference->name, "*") == 0;
}

// An earlier mistake may be why nothing was found.
static bool is_news_that_none_matched(const Reader *reader) {
    return reader->indices.count == 0 && !reader->incomplete && !reader->stopped;
}

static void add_matches(Reader *reader, const NameSearch *search, const Reference *pattern,
                        uint32_t except) {
    if (reader->stopped) {
        return;
    }
    const NameRange range = name_search_candidates(search, pattern->name);
    if (!spend(reader, pattern->node, (uint64_t)MATCH_WORK * range.count)) {
        return;
    }
    for (uint32_t i = 0; i < range.count; i++) {
        if (range.at[i].index != except && pattern_matches(pattern->name, range.at[i].name)) {
            READER_PUSH(reader, reader->indices, range.at[i].index);
        }
    }
}

static const NameSearch *body_search(Reader *reader) {
    NameSearch *search = &reader->body_search;
    if (!search->sorted) {
        for (uint32_t i = 0; i < reader->scenario->bodies.count; i++) {
            allocated(reader, name_search_add(search, reader->scenario->bodies.at[i].name, i));
        }
        name_search_sort(search);
    }
    return search;
}

static const NameSearch *shape_search(Reader *reader) {
    NameSearch *search = &reader->shape_search;
    if (!search->sorted) {
        for (uint32_t i = 0; i < reader->scenario->shapes.count; i++) {
            allocated(reader, name_search_add(search, reader->scenario->shapes.at[i].name, i));
        }
        name_search_sort(search);
    }
    return search;
}

static const NameSearch *sensor_search(Reader *reader) {
    const Scenario *scenario = reader->scenario;
    NameSearch *search = &reader->sensor_search;
    if (!search->sorted) {
        for (uint32_t i = 0; i < scenario->shapes.count; i++) {
            const ScenarioShape *shape = &scenario->shapes.at[i];
            allocated(reader,
                      !DEF_OF(scenario, shape, sensor) ||
                          (name_search_add(search, shape->name, i) &&
                           name_search_add(search, scenario->bodies.at[shape->body].name, i)));
        }
        name_search_sort(search);
    }
    return search;
}

static void match_bodies(Reader *reader, const Reference *pattern, uint32_t except) {
    const Scenario *scenario = reader->scenario;
    const bool all = is_star(reader, pattern);
    if (!all) {
        add_matches(reader, body_search(reader), pattern, except);
    } else if (spend(reader, pattern->node, (uint64_t)MATCH_WORK * scenario->bodies.count)) {
        for (uint32_t i = 0; i < scenario->bodies.count; i++) {
            if (i != except && scenario->bodies.at[i].def.type == PHYSIM_BODY_DYNAMIC) {
                READER_PUSH(reader, reader->indices, i);
            }
        }
    }
    if (is_news_that_none_matched(reader)) {
        mistake(reader, pattern->node, "\"%.100s\" matches no %sbody", pattern->name,
                all ? "dynamic " : "");
    }
}

Selection select_bodies(Reader *reader, const Reference *reference, uint32_t except) {
    reader->indices.count = 0;
    const SoftReference named = find_soft_body(reader, NULL, reference);
    const ScenarioSoft *whole = named.each ? NULL : named.soft;
    if (whole) {
        for (uint32_t i = whole->first_particle;
             i < soft_end(whole) && spend(reader, reference->node, MATCH_WORK); i++) {
            READER_PUSH(reader, reader->indices, i);
        }
    } else if (is_pattern(reader, reference)) {
        match_bodies(reader, reference, except);
    } else {
        const uint32_t body = resolve_body(reader, NULL, reference);
        if (body != SCENARIO_NONE && body == except) {
            mistake(reader, reference->node, "a body cannot be measured against itself");
        } else if (body != SCENARIO_NONE) {
            READER_PUSH(reader, reader->indices, body);
        }
    }
    Selection selection = keep_indices(reader);
    selection.is_all = is_star(reader, reference);
    selection.whole = whole;
    return selection;
}

Selection select_sensors(Reader *reader, const Reference *reference) {
    const Scenario *scenario = reader->scenario;
    const uint32_t body = find_body(reader, NULL, reference);
    reader->indices.count = 0;
    if (reference->name) {
        add_matches(reader, sensor_search(reader), reference, SCENARIO_NONE);
    }
    const ScenarioBody *owner = body == SCENARIO_NONE ? NULL : &scenario->bodies.at[body];
    if (owner && spend(reader, reference->node, (uint64_t)MATCH_WORK * owner->shape_count)) {
        for (uint32_t i = owner->first_shape; i < owner->first_shape + owner->shape_count; i++) {
            if (DEF_OF(scenario, &scenario->shapes.at[i], sensor)) {
                READER_PUSH(reader, reader->indices, i);
            }
        }
    }
    const char *text = is_news_that_none_matched(reader) ? reference_text(reader, reference) : NULL;
    if (text) {
        mistake(reader, reference->node, "\"%.100s\" is neither a sensor nor a body that has one",
                text);
    }
    return keep_indices(reader);
}

// The soft body that is all that a reference stands for, or NULL.
static const ScenarioSoft *sole_soft_body(Reader *reader, const Reference *reference) {
    const SoftReference named = find_soft_body(reader, NULL, reference);
    return named.soft && named.each &&
                   name_search_candidates(body_search(reader), reference->name).count !=
                       named.soft->particle_count
               ? NULL
               : named.soft;
}

static TouchSide select_side(Reader *reader, const Reference *reference) {
    TouchSide side = {reference_text(reader, reference), .is_anything = is_star(reader, reference)};
    if (side.is_anything) {
        return side;
    }
    reader->indices.count = 0;
    // An event for each particle may share this side, so it must not list them all.
    const ScenarioSoft *soft = sole_soft_body(reader, reference);
    if (soft) {
        side.of_whole = READER_PUSH(reader, reader->indices, soft->first_particle);
    } else if (reference->name && find_body(reader, NULL, reference) == SCENARIO_NONE) {
        add_matches(reader, body_search(reader), reference, SCENARIO_NONE);
        if (reader->indices.count == 0) {
            add_matches(reader, shape_search(reader), reference, SCENARIO_NONE);
            side.of_shapes = reader->indices.count > 0;
        }
    }
    const Selection found = reader->indices.count > 0
                                ? keep_indices(reader)
                                : select_bodies(reader, reference, SCENARIO_NONE);
    side.members = found.at;
    side.count = found.count;
    return side;
}

// The body of a side that has just one member, or SCENARIO_NONE.
static uint32_t sole_body(const Scenario *scenario, const TouchSide *side) {
    return side->count != 1  ? SCENARIO_NONE
           : side->of_shapes ? scenario->shapes.at[side->members[0]].body
                             : side->members[0];
}

static bool has_sensor(const Scenario *scenario, uint32_t index) {
    const ScenarioBody *body = &scenario->bodies.at[index];
    bool found = false;
    for (uint32_t i = 0; !found && i < body->shape_count; i++) {
        found = DEF_OF(scenario, &scenario->shapes.at[body->first_shape + i], sensor);
    }
    return found;
}

// A soft body's surface moves even where it is pinned.
static bool can_be_pushed(const ScenarioBody *body) {
    return body->def.type == PHYSIM_BODY_DYNAMIC || body->is_particle;
}

void doubt_touch_of_particle(Reader *reader, const cJSON *node, uint32_t body) {
    const ScenarioSoft *soft = scenario_soft_of(reader->scenario, body);
    if (soft) {
        caution(reader, node,
                "a surface touches as a whole, so this counts only a touch that begins nearest "
                "that particle; for any, write \"%.100s\"",
                soft->name);
    }
}

static void check_side(Reader *reader, const cJSON *node, const TouchSide *side) {
    const uint32_t body = side->of_whole ? SCENARIO_NONE : sole_body(reader->scenario, side);
    const ScenarioBody *own = body == SCENARIO_NONE ? NULL : &reader->scenario->bodies.at[body];
    doubt_touch_of_particle(reader, node, body);
    if (own && !own->is_particle && own->shape_count == 0) {
        caution(reader, node, "it has no shapes, so it touches nothing");
    }
}

static void check_pair(Reader *reader, const cJSON *node, uint32_t a, uint32_t b) {
    const Scenario *scenario = reader->scenario;
    if (a == b || (scenario_soft_of(scenario, a) &&
                   scenario_soft_of(scenario, a) == scenario_soft_of(scenario, b))) {
        mistake(reader, node, "a body cannot touch itself");
    } else if (!can_be_pushed(&scenario->bodies.at[a]) && !can_be_pushed(&scenario->bodies.at[b]) &&
               spend(reader, node,
                     scenario->bodies.at[a].shape_count + scenario->bodies.at[b].shape_count) &&
               !has_sensor(scenario, a) && !has_sensor(scenario, b)) {
        caution(reader, node, "these never touch, since neither is dynamic or has a sensor");
    }
}

ScenarioTouch select_touch(Reader *reader, const Reference sides[2]) {
    ScenarioTouch touch = {0};
    if (!sides[0].node || !sides[1].node) {
        return touch;
    }
    uint32_t bodies[2];
    for (size_t i = 0; i < 2; i++) {
        touch.sides[i] = select_side(reader, &sides[i]);
        bodies[i] = sole_body(reader->scenario, &touch.sides[i]);
        check_side(reader, sides[i].node, &touch.sides[i]);
    }
    if (bodies[0] != SCENARIO_NONE && bodies[1] != SCENARIO_NONE) {
        check_pair(reader, sides[1].node, bodies[0], bodies[1]);
    }
    return touch;
}
