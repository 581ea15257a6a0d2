// The rows may come in any order, so they wait in a temporary file, and only their places are held.
#include "tool/batch/merge.h"

#include "tool/batch/sweep_file.h"
#include "tool/batch/sweep_writer.h"
#include "tool/support/input.h"
#include "tool/support/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char spool_name[] = "a temporary file";

typedef struct Place {
    uint64_t run, line;
    off_t offset; // in the spool
    size_t shard;
} Place;

// A cell in the spool, which its text follows.
typedef struct SpooledCell {
    uint32_t kind, length;
    double number;
} SpooledCell;

typedef struct Merge {
    const char *const *paths;
    uint64_t runs, sweep;
    const char *model; // the name of the shard that those two and the columns came from
    const char *torn;  // that of one which ends within a row, or NULL
    SweepWriter writer;
    FILE *spool;
    off_t spooled;
    ARRAY(Place) places;
    IndexArray columns; // where the shard in hand has each of the model's
} Merge;

static void adopt_model(Merge *merge, const SweepFile *shard) {
    merge->model = shard->name;
    merge->runs = shard->runs;
    merge->sweep = shard->sweep;
    merge->writer.leading = shard->leading;
    for (size_t column = 0; column < shard->table.columns.count; column++) {
        table_column(&merge->writer.table, table_column_name(&shard->table, column));
    }
}

static bool refuse_stranger(const Merge *merge, const SweepFile *shard, Error *error) {
    return csv_fail(
        &shard->csv, error,
        "not of the same sweep as %s: the scenario, the options or physim's release differ",
        merge->model);
}

static size_t find_column(const Table *table, const char *name) {
    size_t found = table_find_column(table, name);
    for (size_t column = 0; found == SIZE_MAX && column < table->columns.count; column++) {
        found = strcasecmp(table_column_name(table, column), name) == 0 ? column : found;
    }
    return found;
}

static bool match_columns(Merge *merge, const SweepFile *shard, Error *error) {
    const Table *const tables[] = {&merge->writer.table, &shard->table};
    const char *const names[] = {merge->model, shard->name};
    merge->columns.count = 0;
    for (int side = 0; side < 2; side++) {
        for (size_t column = 0; column < tables[side]->columns.count; column++) {
            const char *name = table_column_name(tables[side], column);
            const size_t found = find_column(tables[!side], name);
            if (found == SIZE_MAX) {
                return shard->sweep != merge->sweep
                           ? refuse_stranger(merge, shard, error)
                           : error_set(error, ERROR_INPUT,
                                       "%s has the column \"%s\", and %s does not", names[side],
                                       name, names[!side]);
            }
            if (side == 0 && !ARRAY_PUSH(&default_allocator, merge->columns, (uint32_t)found)) {
                return error_no_memory(error);
            }
        }
    }
    return true;
}

static bool spool_row(Merge *merge, const SweepFile *shard, size_t index, Error *error) {
    if (shard->sweep != merge->sweep || shard->runs != merge->runs) {
        return refuse_stranger(merge, shard, error);
    }
    const Place place = {shard->run, shard->csv.lines.number, merge->spooled, index};
    for (uint32_t i = 0; i < merge->columns.count; i++) {
        const Cell *cell = table_cell(&shard->table, 0, merge->columns.at[i]);
        const char *text = table_cell_text(&shard->table, cell);
        const SpooledCell head = {cell->kind, text ? (uint32_t)strlen(text) + 1 : 0, cell->number};
        fwrite(&head, sizeof head, 1, merge->spool);
        fwrite(text ? text : "", 1, head.length, merge->spool);
        merge->spooled += (off_t)(sizeof head + head.length);
    }
    return (!ferror(merge->spool) || output_failed(spool_name, error)) &&
           (ARRAY_PUSH(&default_allocator, merge->places, place) || error_no_memory(error));
}

static bool spool_shard(Merge *merge, size_t index, Error *error) {
    SweepFile shard;
    bool ok = sweep_file_open(&shard, merge->paths[index], error);
    if (ok && shard.run > 0) {
        if (!merge->model) {
            adopt_model(merge, &shard);
        }
        ok = table_check(&merge->writer.table, error) && match_columns(merge, &shard, error);
    }
    bool ends_whole = false; // a spreadsheet may leave the last line's end out
    while (ok && shard.run > 0) {
        ends_whole = shard.torn;
        ok = spool_row(merge, &shard, index, error) && sweep_file_next(&shard, error);
    }
    merge->torn = shard.torn && !ends_whole ? shard.name : merge->torn;
    sweep_file_close(&shard);
    return ok;
}

static int compare_places(const void *first, const void *second) {
    const Place *a = first, *b = second;
    return a->run != b->run ? (a->run > b->run) - (a->run < b->run)
                            : (a->offset > b->offset) - (a->offset < b->offset);
}

static bool report_missing(const Merge *merge, uint64_t run, Error *error) {
    if (merge->torn) {
        return error_set(error, ERROR_INPUT,
                         "run %" PRIu64 " of %" PRIu64 " is missing, and %s ends within a row: "
                         "run its sweep again to finish it",
                         run, merge->runs, merge->torn);
    }
    return error_set(error, ERROR_INPUT,
                     "run %" PRIu64 " of %" PRIu64 " is missing: the shard that has it was left "
                     "out, or is unfinished and needs to be run again",
                     run, merge->runs);
}

static bool put_in_order(Merge *merge, Error *error) {
    if (merge->places.count == 0) {
        return error_set(error, ERROR_INPUT, "%s: no shard holds any rows",
                         input_name(merge->paths[0]));
    }
    qsort(merge->places.at, merge->places.count, sizeof(Place), compare_places);
    uint64_t next = 1;
    for (const Place *place = merge->places.at; next <= merge->places.count && place->run <= next;
         place++, next++) {
        if (place->run < next) {
            return error_set(error, ERROR_INPUT,
                             "%s:%" PRIu64 ": run %" PRIu64 " is doubled: a shard was given twice, "
                             "or two overlap",
                             input_name(merge->paths[place->shard]), place->line, place->run);
        }
    }
    return next > merge->runs || report_missing(merge, next, error);
}

static bool restore_cell(FILE *spool, Text *text, Table *table, Error *error) {
    SpooledCell head;
    if (fread(&head, sizeof head, 1, spool) != 1) {
        return output_failed(spool_name, error);
    }
    if (!text_reserve(text, head.length)) {
        return error_no_memory(error);
    }
    if (fread(text->at, 1, head.length, spool) != head.length) {
        return output_failed(spool_name, error);
    }
    if (head.kind == CELL_NUMBER) {
        table_number(table, head.number);
    } else if (head.kind == CELL_BOOL) {
        table_bool(table, head.number != 0);
    } else {
        table_text(table, head.kind == CELL_TEXT ? text->at : NULL);
    }
    return true;
}

static bool write_rows(Merge *merge, Error *error) {
    Table *table = &merge->writer.table;
    Text text = {0};
    bool ok = output_flush(merge->spool, spool_name, error);
    if (ok) {
        sweep_writer_begin(&merge->writer);
    }
    for (uint32_t row = 0; ok && row < merge->places.count; row++) {
        ok = fseeko(merge->spool, merge->places.at[row].offset, SEEK_SET) == 0 ||
             output_failed(spool_name, error);
        for (size_t column = 0; ok && column < table->columns.count; column++) {
            ok = restore_cell(merge->spool, &text, table, error);
        }
        ok = ok && sweep_writer_row(&merge->writer, error);
    }
    text_free(&text);
    return ok && sweep_writer_end(&merge->writer, error);
}

bool merge_shards(const char *const *paths, size_t count, TableFormat format, FILE *stream,
                  Error *error) {
    Merge merge = {
        .paths = paths, .writer = {.format = format, .stream = stream}, .spool = tmpfile()};
    if (!merge.spool) {
        return output_failed(spool_name, error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = spool_shard(&merge, i, error);
    }
    ok = ok && put_in_order(&merge, error) && write_rows(&merge, error);
    fclose(merge.spool);
    ARRAY_FREE(&default_allocator, merge.places);
    ARRAY_FREE(&default_allocator, merge.columns);
    table_free(&merge.writer.table);
    return ok;
}
