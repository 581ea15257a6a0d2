#include "tool/scenario/entries.h"

#include "tool/scenario/expression.h"
#include "tool/scenario/forms.h"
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

// One copy's place in a layout.
typedef struct Cell {
    uint32_t index, column, row;
} Cell;

// A turn of 0 must change no bit, or a file and its expanded form could differ.
static DVec turned(double angle, DVec v) {
    return angle == 0 ? v : dvec_rotate(trig_cos_sin(angle), v);
}

DVec copy_point(const Copy *copy, DVec point) {
    return dvec_add(copy->offset, turned(copy->turn + copy->tilt, point));
}

Placement copy_place(const Copy *copy, Placement own) {
    return (Placement){dvec_add(own.position, copy->offset),
                       dvec_add((DVec){0, 0}, turned(copy->turn, own.velocity)),
                       own.angle + (copy->turn + copy->tilt)};
}

Placement use_place(const GroupUse *use, Placement local) {
    if (!use) {
        return local;
    }
    const Placement *frame = &use->placement;
    return (Placement){dvec_add(frame->position, turned(frame->angle, local.position)),
                       dvec_add(frame->velocity, turned(frame->angle, local.velocity)),
                       frame->angle + local.angle};
}

int first_key(const cJSON *object, const char *const *keys) {
    for (int i = 0; keys[i]; i++) {
        if (json_member(object, keys[i])) {
            return i;
        }
    }
    return -1;
}

static double layout_size(const RepeatDraft *repeat) {
    const double count = repeat->count;
    return repeat->layout == LAYOUT_GRID      ? repeat->grid.x * repeat->grid.y
           : repeat->layout == LAYOUT_PYRAMID ? count * (count + 1) / 2
                                              : count;
}

static bool moves_copies(const RepeatDraft *repeat) {
    return repeat->layout == LAYOUT_RING || repeat->angle_jitter != 0 ||
           dvec_length(repeat->spacing) + dvec_length(repeat->jitter) != 0;
}

static bool read_repeat(const Scope *scope, const cJSON *node, const ListKind *kind,
                        RepeatDraft *repeat) {
    Reader *reader = scope->reader;
    *repeat = (RepeatDraft){.turn = true};
    if (!cJSON_IsObject(node)) {
        start_draws(reader, "count");
        return read_whole(scope, node, DOMAIN_UNSIGNED, &repeat->count);
    }
    const int layout = first_key(node, repeat_form.types);
    repeat->layout = layout < 0 ? LAYOUT_ROW : (Layout)layout;
    if (!form_read(scope, &repeat_form, (int)repeat->layout, node, repeat)) {
        return false;
    }
    if (repeat->grid.x != floor(repeat->grid.x) || repeat->grid.y != floor(repeat->grid.y)) {
        return mistake(reader, node_of(node, "grid"), "expected whole numbers, found [%g, %g]",
                       repeat->grid.x, repeat->grid.y);
    }
    if (repeat->as && !(cJSON_IsString(repeat->as) && is_variable_name(repeat->as->valuestring))) {
        return unexpected(reader, repeat->as, "a name of letters, digits and _");
    }
    return kind->has_places || !moves_copies(repeat) ||
           mistake(reader, node, "%s have no place, so a repeat can only count them", kind->items);
}

// A pyramid's rows are each half a space further in.
static Copy place_cell(const Scope *scope, const RepeatDraft *repeat, Cell cell) {
    Copy copy = scope->copy;
    DVec at = {cell.column, cell.row};
    DVec last = {repeat->count - 1.0, repeat->count - 1.0};
    if (repeat->layout == LAYOUT_ROW) {
        at.y = cell.column;
    } else if (repeat->layout == LAYOUT_GRID) {
        last = (DVec){repeat->grid.x - 1, repeat->grid.y - 1};
    } else if (repeat->layout == LAYOUT_PYRAMID) {
        at.x += 0.5 * cell.row;
    }
    DVec offset = {(at.x - repeat->align.x * last.x) * repeat->spacing.x,
                   (at.y - repeat->align.y * last.y) * repeat->spacing.y};
    if (repeat->layout == LAYOUT_RING) {
        const double angle = repeat->start + 2 * TRIG_PI * cell.index / repeat->count;
        offset = turned(angle, (DVec){repeat->radius, 0});
        copy.turn += repeat->turn ? angle : 0;
    }
    if (moves_copies(repeat)) {
        start_draws(scope->reader, "jitter");
        offset.x += draw_between(scope, -repeat->jitter.x, repeat->jitter.x);
        offset.y += draw_between(scope, -repeat->jitter.y, repeat->jitter.y);
        copy.tilt += draw_between(scope, -repeat->angle_jitter, repeat->angle_jitter);
    }
    copy.offset = dvec_add(copy.offset, turned(scope->copy.turn, offset));
    return copy;
}

static Cell next_cell(const RepeatDraft *repeat, Cell cell) {
    const double width = repeat->layout == LAYOUT_GRID ? repeat->grid.x : repeat->count - cell.row;
    return cell.column + 1 < width ? (Cell){cell.index + 1, cell.column + 1, cell.row}
                                   : (Cell){cell.index + 1, 0, cell.row + 1};
}

// Pushes i, column and row, and with `"as": "k"` also k, k_column and k_row.
static bool push_counters(Reader *reader, const cJSON *as) {
    if (!push_variable(reader, "i", 0) || !push_variable(reader, "column", 0) ||
        !push_variable(reader, "row", 0)) {
        return false;
    }
    if (!as) {
        return true;
    }
    const char *column = arena_format(&reader->scratch, "%s_column", as->valuestring);
    const char *row = arena_format(&reader->scratch, "%s_row", as->valuestring);
    return spend(reader, as, 100) && allocated(reader, column && row) &&
           push_variable(reader, as->valuestring, 0) && push_variable(reader, column, 0) &&
           push_variable(reader, row, 0);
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
         cell = next_cell(&repeat, cell)) {
        const uint32_t counters[] = {cell.index, cell.column, cell.row};
        for (uint32_t i = first; i < reader->variables.count; i++) {
            reader->variables.at[i].value = counters[(i - first) % COUNT_OF(counters)];
        }
        Scope scope = *outer;
        scope.copies *= size;
        scope.stream = stream_branch(stream, cell.index);
        scope.copy = place_cell(&scope, &repeat, cell);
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
    scope.copy = (Copy){.number = SCENARIO_NONE};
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
