#include "tool/scenario/entries.h"

#include "tool/scenario/expression.h"
#include "tool/scenario/layouts.h"
#include "tool/scenario/words.h"

#include <string.h>

enum {
    MOST_REPEATS = 8, // on one entry
    ENTRY_WORK = 30,
};

typedef struct Walk {
    const ListKind *kind;
    void *context;
    EntryDraft entry;
    uint64_t list_stream;
    uint32_t copies_made;
    uint32_t mistakes_before;
} Walk;

PhysimVec3 copy_direction(const Copy *copy, PhysimVec3 direction) {
    return vec3_plain(turn_vector(turn_combine(copy->tilt, copy->turn), direction));
}

PhysimVec3 copy_point(const Copy *copy, PhysimVec3 point) {
    return vec3_add(copy->offset, copy_direction(copy, point));
}

Placement copy_place(const Copy *copy, Placement own) {
    return (Placement){vec3_add(own.position, copy->offset),
                       vec3_plain(turn_vector(copy->turn, own.velocity)),
                       vec3_plain(turn_vector(copy->turn, own.spin)),
                       turn_combine(turn_combine(copy->tilt, copy->turn), own.turn)};
}

Placement use_place(const GroupUse *use, Placement local) {
    if (!use) {
        return local;
    }
    const Placement *frame = &use->placement;
    return (Placement){placement_to_world(frame, local.position),
                       vec3_add(frame->velocity, turn_vector(frame->turn, local.velocity)),
                       vec3_plain(turn_vector(frame->turn, local.spin)),
                       turn_combine(frame->turn, local.turn)};
}

int first_key(const cJSON *object, const char *const *keys) {
    for (int i = 0; keys[i]; i++) {
        if (json_member(object, keys[i])) {
            return i;
        }
    }
    return -1;
}

static bool read_repeat(const Scope *scope, const cJSON *node, const ListKind *kind,
                        RepeatDraft *repeat) {
    Reader *reader = scope->reader;
    *repeat = (RepeatDraft){.turn = true, .axis = {0, 0, 1}};
    if (!cJSON_IsObject(node)) {
        start_draws(reader, "count");
        return read_whole(scope, node, DOMAIN_UNSIGNED, &repeat->count);
    }
    const int layout = first_key(node, repeat_form.types);
    repeat->layout = layout < 0 ? LAYOUT_ROW : (Layout)layout;
    if (!form_read(scope, &repeat_form, (int)repeat->layout, node, repeat)) {
        return false;
    }
    PhysimVec3 *grid = &repeat->grid;
    if (grid->x != floor(grid->x) || grid->y != floor(grid->y) || grid->z != floor(grid->z)) {
        return reader_dimensions(reader) == 2
                   ? mistake(reader, node_of(node, "grid"),
                             "expected whole numbers, found [%g, %g]", grid->x, grid->y)
                   : mistake(reader, node_of(node, "grid"),
                             "expected whole numbers, found [%g, %g, %g]", XYZ(*grid));
    }
    grid->z = reader_dimensions(reader) == 2 ? 1 : grid->z;
    if (vec3_length(repeat->axis) < SCENARIO_MIN_SIZE) {
        return mistake(reader, node_of(node, "axis"), "the axis has no direction");
    }
    if (repeat->as && !(cJSON_IsString(repeat->as) && is_variable_name(repeat->as->valuestring))) {
        return unexpected(reader, repeat->as, "a name of letters, digits and _");
    }
    return kind->has_places || !layout_moves_copies(repeat) ||
           mistake(reader, node, "%s have no place, so a repeat can only count them", kind->items);
}

// In 3D a grid has layers too.
static uint32_t counter_count(const Reader *reader) {
    return reader_dimensions(reader) == 3 ? 4 : 3;
}

// Pushes i, column and row, and with `"as": "k"` also k, k_column and k_row.
static bool push_counters(Reader *reader, const cJSON *as) {
    static const char *const names[] = {"i", "column", "row", "layer"};
    const uint32_t count = counter_count(reader);
    bool pushed = !as || spend(reader, as, 100);
    for (uint32_t i = 0; pushed && i < count; i++) {
        pushed = push_variable(reader, names[i], 0);
    }
    for (uint32_t i = 0; pushed && as && i < count; i++) {
        const char *name = i == 0
                               ? as->valuestring
                               : arena_format(&reader->scratch, "%s_%s", as->valuestring, names[i]);
        pushed = allocated(reader, name) && push_variable(reader, name, 0);
    }
    return pushed;
}

static void visit_copy(Walk *walk, Scope scope) {
    Reader *reader = scope.reader;
    const EntryDraft *entry = &walk->entry;
    const uint32_t first = reader->variables.count;
    scope.copy.number = entry->repeat ? walk->copies_made++ : SCENARIO_NONE;
    scope.fills_names |= entry->repeat || entry->let;
    double wanted = 1;
    bool sound =
        !entry->let || (declare_variables(reader, entry->let) && settle_variables(&scope, first));
    if (sound && entry->condition) {
        start_draws(reader, "if");
        sound = evaluate(&scope, entry->condition, &wanted);
    }
    reader->incomplete |= !sound;
    if (sound && wanted != 0) {
        if (!walk->kind->of_values) {
            walk->kind->visit(&scope, entry->node, walk->context);
        } else if (form_read(&scope, &value_form, 0, entry->node, &walk->entry)) {
            walk->kind->visit(&scope, json_member(entry->node, "value"), walk->context);
        }
    }
    reader->variables.count = first;
}

// A mistake in one copy would be the same in the rest.
static bool walk_goes_on(const Walk *walk, Reader *reader) {
    const bool sound = reader->mistake_count == walk->mistakes_before;
    reader->incomplete |= !sound;
    return sound && spend(reader, walk->entry.node, ENTRY_WORK);
}

// `node` is one repeat; if it is in a list, those that follow are nested within it.
static void repeat_entry(Walk *walk, const Scope *outer, const cJSON *node, bool is_outermost) {
    Reader *reader = outer->reader;
    RepeatDraft repeat;
    const uint32_t first = reader->variables.count;
    if (!read_repeat(outer, node, walk->kind, &repeat) ||
        !within_limit(reader, node, outer->copies * layout_size(&repeat), walk->kind->limit,
                      walk->kind->items) ||
        !push_counters(reader, repeat.as)) {
        reader->incomplete = true;
        return;
    }
    const uint64_t base = repeat.has_seed && is_outermost ? walk->list_stream : outer->stream;
    const uint64_t stream = stream_branch(base, ~(uint64_t)repeat.seed);
    const uint32_t size = (uint32_t)layout_size(&repeat);
    for (Cell cell = {0}; cell.index < size && walk_goes_on(walk, reader);
         cell = layout_next(&repeat, cell)) {
        const uint32_t counters[] = {cell.index, cell.column, cell.row, cell.layer};
        for (uint32_t i = first; i < reader->variables.count; i++) {
            reader->variables.at[i].value = counters[(i - first) % counter_count(reader)];
        }
        Scope scope = *outer;
        scope.copies *= size;
        scope.stream = stream_branch(stream, cell.index);
        scope.copy = layout_place(&scope, &repeat, cell);
        if (node != walk->entry.repeat && node->next) {
            repeat_entry(walk, &scope, node->next, false);
        } else {
            visit_copy(walk, scope);
        }
    }
    reader->variables.count = first;
}

static void walk_entry(Walk *walk, const Scope *scope) {
    Reader *reader = scope->reader;
    if (!form_read(scope, &entry_form, 0, walk->entry.node, &walk->entry)) {
        reader->incomplete = true;
        return;
    }
    const cJSON *repeat = walk->entry.repeat;
    if (!repeat) {
        visit_copy(walk, *scope);
    } else if (!cJSON_IsArray(repeat)) {
        repeat_entry(walk, scope, repeat, true);
    } else if (repeat->child && cJSON_GetArraySize(repeat) <= MOST_REPEATS) {
        repeat_entry(walk, scope, repeat->child, true);
    } else {
        reader->incomplete = true;
        unexpected(reader, repeat, "a list of 1 to 8 repeats");
    }
}

// Not {"x": 1, "y": 2}.
static bool is_value_entry(const cJSON *node) {
    static const char *const keys[] = {"value", "repeat", NULL};
    return cJSON_IsObject(node) && first_key(node, keys) >= 0;
}

void each_entry(const Scope *outer, const cJSON *list, const ListKind *kind, void *context) {
    Reader *reader = outer->reader;
    if (list && !cJSON_IsArray(list)) {
        reader->incomplete = true;
        unexpected(reader, list, "a list");
        return;
    }
    const uint64_t stream = list ? stream_branch(outer->stream, word_hash(kind->items)) : 0;
    Scope scope = *outer;
    scope.copy = NO_COPY;
    uint32_t index = 0;
    JSON_EACH(node, list) {
        if (!spend(reader, node, ENTRY_WORK)) {
            return;
        }
        scope.stream = stream_branch(stream, index++);
        if (kind->of_values && !is_value_entry(node)) {
            kind->visit(&scope, node, context);
        } else {
            walk_entry(&(Walk){kind, context, {.node = node}, stream, 0, reader->mistake_count},
                       &scope);
        }
    }
}
