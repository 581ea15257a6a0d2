// Until the run's length is settled, SCENARIO_NONE as a step stands for the last.
#include "tool/scenario/entries.h"
#include "tool/scenario/expression.h"
#include "tool/scenario/forms.h"
#include "tool/scenario/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    MATCH_WORK = 20 // also bounds the memory that the lists of bodies take
};

static bool read_step(const Scope *scope, const cJSON *node, uint32_t last, uint32_t *step) {
    return read_whole(scope, node, DOMAIN_STEP, step) &&
           (*step <= last ||
            mistake(scope->reader, node, "step %u is past the end: the last is %u", *step, last));
}

static void read_steps(const Scope *scope, const cJSON *node, uint32_t last, Expectation *e) {
    const bool all = node ? cJSON_IsString(node) && words_match(node->valuestring, "all")
                          : e->kind == EXPECT_METRIC || e->kind == EXPECT_SENSOR;
    e->first_step = all || cJSON_IsArray(node) ? 0 : SCENARIO_NONE;
    e->last_step = SCENARIO_NONE;
    start_draws(scope->reader, "step");
    if (!node || all) {
        return;
    }
    if (!cJSON_IsArray(node)) {
        read_step(scope, node, last, &e->first_step);
        e->last_step = e->first_step;
    } else if (cJSON_GetArraySize(node) != 2) {
        unexpected(scope->reader, node, "a step, a range [first, last] or \"all\"");
    } else if ((cJSON_IsNull(node->child) || read_step(scope, node->child, last, &e->first_step)) &&
               (cJSON_IsNull(node->child->next) ||
                read_step(scope, node->child->next, last, &e->last_step)) &&
               e->first_step > e->last_step) {
        mistake(scope->reader, node, "the first step, %u, is after the last, %u", e->first_step,
                e->last_step);
    }
}

static const char *keep_text(Reader *reader, const Reference *reference) {
    if (!reference->node) {
        return NULL;
    }
    Arena *arena = &reader->scenario->storage->arena;
    const char *text = reference->name ? arena_text(arena, reference->name)
                                       : arena_format(arena, "%u", reference->index);
    allocated(reader, text);
    return text;
}

static int compare_indices(const void *a, const void *b) {
    const uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

bool expectation_has_body(const Expectation *expectation, uint32_t body) {
    return expectation->body_count > 0 &&
           bsearch(&body, expectation->bodies, expectation->body_count, sizeof body,
                   compare_indices);
}

// In ascending order, and each once.
static const uint32_t *keep_indices(Reader *reader, uint32_t *count) {
    uint32_t *indices = reader->indices.at;
    if (reader->indices.count > 1) {
        qsort(indices, reader->indices.count, sizeof *indices, compare_indices);
    }
    *count = 0;
    for (uint32_t i = 0; i < reader->indices.count; i++) {
        if (*count == 0 || indices[i] != indices[*count - 1]) {
            indices[(*count)++] = indices[i];
        }
    }
    const uint32_t *kept =
        arena_copy(&reader->scenario->storage->arena, reader->indices.at, *count * sizeof *kept);
    allocated(reader, kept);
    return kept;
}

static bool is_pattern(const Reader *reader, const Reference *reference) {
    return reference->name && strchr(reference->name, '*') &&
           find_body(reader, NULL, reference) == SCENARIO_NONE;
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

// A sensor answers to its own name and to its body's.
static const NameSearch *sensor_search(Reader *reader) {
    const Scenario *scenario = reader->scenario;
    NameSearch *search = &reader->sensor_search;
    if (!search->sorted) {
        for (uint32_t i = 0; i < scenario->shapes.count; i++) {
            const ScenarioShape *shape = &scenario->shapes.at[i];
            allocated(reader,
                      !shape->def.sensor ||
                          (name_search_add(search, shape->name, i) &&
                           name_search_add(search, scenario->bodies.at[shape->body].name, i)));
        }
        name_search_sort(search);
    }
    return search;
}

static void match_bodies(Reader *reader, const Reference *pattern, Expectation *e) {
    const Scenario *scenario = reader->scenario;
    const bool all = strcmp(pattern->name, "*") == 0;
    if (!all) {
        add_matches(reader, body_search(reader), pattern, e->relative_to);
    } else if (spend(reader, pattern->node, (uint64_t)MATCH_WORK * scenario->bodies.count)) {
        for (uint32_t i = 0; i < scenario->bodies.count; i++) {
            if (i != e->relative_to && scenario->bodies.at[i].def.type == PHYSIM_BODY_DYNAMIC) {
                READER_PUSH(reader, reader->indices, i);
            }
        }
    }
    e->only_enabled = all;
    if (reader->indices.count == 0 && !reader->incomplete && !reader->stopped) {
        mistake(reader, pattern->node, "\"%.100s\" matches no %sbody", pattern->name,
                all ? "dynamic " : "");
    }
}

static void select_bodies(Reader *reader, const Reference *reference, Expectation *e) {
    reader->indices.count = 0;
    if (is_pattern(reader, reference)) {
        match_bodies(reader, reference, e);
    } else {
        const uint32_t body = resolve_body(reader, NULL, reference);
        if (body != SCENARIO_NONE && body == e->relative_to) {
            mistake(reader, reference->node, "a body cannot be measured against itself");
        } else if (body != SCENARIO_NONE) {
            READER_PUSH(reader, reader->indices, body);
        }
    }
    e->bodies = keep_indices(reader, &e->body_count);
}

static void select_sensors(Reader *reader, const Reference *reference, Expectation *e) {
    const Scenario *scenario = reader->scenario;
    const uint32_t body = find_body(reader, NULL, reference);
    reader->indices.count = 0;
    if (reference->name) {
        add_matches(reader, sensor_search(reader), reference, SCENARIO_NONE);
    }
    const ScenarioBody *owner = body == SCENARIO_NONE ? NULL : &scenario->bodies.at[body];
    if (owner && spend(reader, reference->node, (uint64_t)MATCH_WORK * owner->shape_count)) {
        for (uint32_t i = owner->first_shape; i < owner->first_shape + owner->shape_count; i++) {
            if (scenario->shapes.at[i].def.sensor) {
                READER_PUSH(reader, reader->indices, i);
            }
        }
    }
    if (reader->indices.count == 0 && !reader->incomplete && !reader->stopped) {
        mistake(reader, reference->node, "\"%.100s\" is neither a sensor nor a body that has one",
                e->subject);
    }
    e->shapes = keep_indices(reader, &e->shape_count);
}

static void select_joint(Reader *reader, const Reference *reference, Expectation *e) {
    e->joint = resolve_joint(reader, NULL, reference);
    if (e->joint == SCENARIO_NONE) {
        return;
    }
    const PhysimJointType type = reader->scenario->joints.at[e->joint].def.type;
    if (!form_find(&joint_form, (int)type, "limits")) {
        mistake(reader, reference->node, "a %s joint has no coordinate", joint_form.types[type]);
    }
}

static void select_subject(Reader *reader, const ExpectationDraft *draft, Expectation *e) {
    e->subject =
        e->kind == EXPECT_METRIC ? metric_names[e->metric] : keep_text(reader, &draft->subject);
    e->other = keep_text(reader, &draft->other);
    if (!draft->subject.node || reader->stopped) {
        return;
    }
    if (e->kind == EXPECT_BODY) {
        e->relative_to = resolve_body(reader, NULL, &draft->other);
        select_bodies(reader, &draft->subject, e);
    } else if (e->kind == EXPECT_JOINT) {
        select_joint(reader, &draft->subject, e);
    } else {
        select_sensors(reader, &draft->subject, e);
        if (draft->other.node) {
            select_bodies(reader, &draft->other, e);
        }
    }
}

static void collect_bounds(Reader *reader, const cJSON *entry, ExpectationDraft *draft,
                           Expectation *e) {
    static const char *const examples[] = {
        [EXPECT_METRIC] = "\"min\" or \"max\"",
        [EXPECT_BODY] = "a range such as \"x\": [0, 1]",
        [EXPECT_JOINT] = "a range for \"coordinate\"",
        [EXPECT_SENSOR] = "a range for \"begins\" or \"ends\"",
    };
    const Interval value = draft->ranges[QUANTITY_VALUE];
    draft->bounded[QUANTITY_VALUE] = isfinite(value.low) || isfinite(value.high);
    draft->ranges[QUANTITY_AWAKE] = (Interval){draft->awake, draft->awake};
    for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
        if (draft->bounded[q]) {
            e->bounds[e->bound_count++] = (Bound){q, draft->ranges[q].low, draft->ranges[q].high};
        }
    }
    if (e->bound_count == 0) {
        mistake(reader, entry, "this bounds nothing: give %s", examples[e->kind]);
    } else if (value.low > value.high) {
        mistake(reader, entry, "the min, %g, is above the max, %g", value.low, value.high);
    }
}

// `context` is the last step that may be named.
static void read_expectation(const Scope *scope, const cJSON *entry, void *context) {
    static const char *const subjects[] = {"metric", "sensor", "joint", "body", NULL};
    static const ExpectationKind kinds[] = {EXPECT_METRIC, EXPECT_SENSOR, EXPECT_JOINT,
                                            EXPECT_BODY};
    Reader *reader = scope->reader;
    const int subject = first_key(entry, subjects);
    const bool has_bound = json_member(entry, "max") || json_member(entry, "min");
    Expectation e = {.kind = subject >= 0 ? kinds[subject]
                             : has_bound  ? EXPECT_METRIC
                                          : EXPECT_BODY,
                     .joint = SCENARIO_NONE,
                     .relative_to = SCENARIO_NONE};
    ExpectationDraft draft = {.ranges[QUANTITY_VALUE] = {-INFINITY, INFINITY}};
    if (form_read(scope, &expectation_form, (int)e.kind, entry, &draft)) {
        collect_bounds(reader, entry, &draft, &e);
    }
    e.metric = draft.metric;
    e.why = draft.why;
    read_steps(scope, draft.step, *(const uint32_t *)context, &e);
    select_subject(reader, &draft, &e);
    if (within_limit(reader, entry, reader->scenario->expectations.count + 1,
                     SCENARIO_MAX_EXPECTATIONS, "expectations")) {
        READER_PUSH(reader, reader->scenario->expectations, e);
    }
}

void read_expectations(const Scope *scope, const cJSON *list, uint32_t last_step) {
    static const ListKind kind = {"expectations", SCENARIO_MAX_EXPECTATIONS,
                                  .visit = read_expectation};
    each_entry(scope, list, &kind, &last_step);
}
