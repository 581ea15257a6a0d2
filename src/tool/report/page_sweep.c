// A sweep's table as JSON, which page/sweep.js reads. One that is too large is sampled.
#include "tool/report/page.h"

#include "engine/common/random.h"
#include "tool/batch/sweep_file.h"
#include "tool/support/escape.h"
#include "tool/support/number.h"

#include <string.h>

// Where a row's text ends. A row is kept while its draw is under the sample's share.
typedef struct KeptRow {
    size_t end;
    double draw;
} KeptRow;

typedef struct Sample {
    Text text; // each row, followed by a comma
    ARRAY(KeptRow) rows;
    double share;
    uint64_t seen;
} Sample;

// The keys that varied, the status, and the figures that are worth plotting.
static bool is_drawn(const SweepFile *file, size_t column) {
    static const char *const unplotted[] = {"scenario", "hz",      "steps", "step_ms_spread",
                                            "hash",     "message", "runs",  "sweep",
                                            "format",   "verdict"};
    const char *name = table_column_name(&file->table, column);
    bool drawn = strncmp(name, "work_", 5) != 0 || strcmp(name, "work_per_s") == 0;
    for (size_t i = 0; i < COUNT_OF(unplotted); i++) {
        drawn &= strcmp(name, unplotted[i]) != 0;
    }
    return drawn || column <= file->leading;
}

static void add_cell(Text *text, const Table *table, const Cell *cell, bool exact) {
    if (cell->kind == CELL_TEXT) {
        escape_add(text, ESCAPE_JSON, table_cell_text(table, cell));
    } else if (cell->kind == CELL_NUMBER) {
        text_add(text, exact ? NUMBER(cell->number) : BRIEF(cell->number, 4));
    } else {
        text_add(text, cell->kind == CELL_NULL ? "null" : cell->number != 0 ? "true" : "false");
    }
}

static void shrink(Sample *sample) {
    sample->share *= 0.8;
    size_t start = 0, length = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < sample->rows.count; i++) {
        const KeptRow row = sample->rows.at[i];
        if (row.draw < sample->share) {
            memmove(sample->text.at + length, sample->text.at + start, row.end - start);
            length += row.end - start;
            sample->rows.at[count++] = (KeptRow){length, row.draw};
        }
        start = row.end;
    }
    sample->rows.count = count;
    text_cut(&sample->text, length);
}

// Every nth row would fall in step with the axes, so the sample is random, with a fixed seed.
static bool add_row(Sample *sample, const SweepFile *file, const IndexArray *columns,
                    size_t budget) {
    const double draw = random_between(&(Random){file->run}, 0, 1);
    sample->seen++;
    if (draw >= sample->share) {
        return true;
    }
    for (uint32_t i = 0; i < columns->count; i++) {
        text_add_char(&sample->text, i == 0 ? '[' : ',');
        add_cell(&sample->text, &file->table, table_cell(&file->table, 0, columns->at[i]),
                 i < file->leading);
    }
    text_add(&sample->text, "],");
    if (sample->text.failed ||
        !ARRAY_PUSH(&default_allocator, sample->rows, (KeptRow){sample->text.length, draw})) {
        return false;
    }
    if (sample->text.length > budget) {
        shrink(sample);
    }
    return true;
}

// NULL in the row of a run whose scenario could not be made.
static const char *scenario_of(const SweepFile *file) {
    const size_t column = table_find_column(&file->table, "scenario");
    return column == SIZE_MAX ? NULL
                              : table_cell_text(&file->table, table_cell(&file->table, 0, column));
}

// A table holds only the start of a very long name.
static bool is_same_name(const char *stored, const char *name) {
    const size_t length = strlen(stored);
    return strncmp(stored, name, length) == 0 &&
           (!name[length] || length + 4 >= sizeof((TrialResult *)NULL)->scenario);
}

static void write_scenario(const SweepFile *file, const char *expected, Json *json) {
    const char *name = scenario_of(file);
    json_string(json, "scenario", name);
    const bool foreign = expected && !is_same_name(name, expected);
    json_bool(json, "foreign", foreign);
    if (foreign) {
        terminal_note(COLOUR_YELLOW, "warning",
                      "%s is a sweep of the scenario \"%s\", not of \"%s\"", file->name, name,
                      expected);
    }
}

static bool write_head(const SweepFile *file, IndexArray *columns, Json *json, Error *error) {
    if (file->run == 0) {
        return error_set(error, ERROR_INPUT, "%s: it holds no rows of a sweep", file->name);
    }
    json_object(json, "sweep");
    json_number(json, "runs", (double)file->runs);
    json_array(json, "columns");
    for (uint32_t column = 0; column < file->table.columns.count; column++) {
        if (is_drawn(file, column)) {
            json_string(json, NULL, table_column_name(&file->table, column));
            if (!ARRAY_PUSH(&default_allocator, *columns, column)) {
                return error_no_memory(error);
            }
        }
    }
    json_end(json);
    return true;
}

bool page_write_sweep(const char *table, const char *scenario, size_t budget, Json *json,
                      Error *error) {
    SweepFile file;
    IndexArray columns = {0};
    Sample sample = {.share = 1};
    bool ok = sweep_file_open(&file, table, error) && write_head(&file, &columns, json, error);
    for (bool named = false; ok && file.run > 0;) {
        if (!named && scenario_of(&file)) {
            write_scenario(&file, scenario, json);
            named = true;
        }
        ok = (add_row(&sample, &file, &columns, budget) || error_no_memory(error)) &&
             sweep_file_next(&file, error);
    }
    if (ok) {
        text_cut(&sample.text, sample.text.length - (sample.text.length > 0));
        json_number(json, "written", (double)sample.seen);
        json_array(json, "rows");
        json_raw(json, NULL, text_string(&sample.text));
        json_end(json);
        json_end(json);
    }
    text_free(&sample.text);
    ARRAY_FREE(&default_allocator, sample.rows);
    ARRAY_FREE(&default_allocator, columns);
    sweep_file_close(&file);
    return ok;
}
