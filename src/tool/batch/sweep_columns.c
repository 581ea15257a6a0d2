#include "tool/batch/sweep_columns.h"

#include "tool/batch/sweep.h"

#include <string.h>
#include <strings.h>

typedef struct Header {
    Csv *csv;
    Table known;                // `run`, `method`, and the columns from `status` on
    ARRAY(const char *) proper; // for each field, its name among those, or NULL
    Table *table;
    IndexArray *places;
} Header;

// These two stand before `status` if they were varied, and otherwise after it.
static const char *const timing[] = {"hz", "steps"};

static bool is_timing(const char *name) {
    return strcmp(name, timing[0]) == 0 || strcmp(name, timing[1]) == 0;
}

// As pandas, R and spreadsheets name one, or leave it unnamed.
static bool is_index(const char *name) {
    static const char *const names[] = {"", "#", "index", "level_0", "row", "id", "no", "no."};
    bool found = strncasecmp(name, "unnamed:", 8) == 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        found |= strcasecmp(name, names[i]) == 0;
    }
    return found;
}

static void take(Header *header, uint32_t field) {
    if (field != CSV_NO_COLUMN) {
        const char *proper = header->proper.at[field];
        table_column(header->table, proper ? proper : header->csv->fields.at[field]);
        header->table->failed |= !ARRAY_PUSH(&default_allocator, *header->places, field);
    }
}

// Then the keys are what lies between `run` and `status`, whatever they are called.
static bool is_in_order(const Header *header) {
    const Csv *csv = header->csv;
    const uint32_t run = csv_find_field(csv, "run");
    bool ordered = true;
    for (uint32_t i = 0; i < run; i++) {
        ordered &= is_index(csv->fields.at[i]);
    }
    uint32_t previous = run;
    for (size_t column = 1; column < header->known.columns.count; column++) {
        const char *name = table_column_name(&header->known, column);
        const uint32_t field = csv_find_field(csv, name);
        if (field != CSV_NO_COLUMN && !is_timing(name)) {
            ordered &= field > previous;
            previous = field;
        }
    }
    return ordered;
}

static const char *field_or_nothing(const Csv *csv, uint32_t field) {
    return field < csv->fields.count ? csv->fields.at[field] : "";
}

// Looks through the rows. Steps that change only with the rate were not varied.
static bool find_varied(Csv *csv, const uint32_t fields[2], bool varied[2], Error *error) {
    Csv ahead;
    off_t place = 0;
    Text first[2] = {0};
    bool ok = csv_fork(csv, &ahead, &place, error);
    for (Error ignored; ok && csv_next(&ahead, &ignored) && ahead.fields.count > 0;) {
        const char *hz = field_or_nothing(&ahead, fields[0]),
                   *steps = field_or_nothing(&ahead, fields[1]);
        if (!*hz || !*steps) {
            continue; // a run that was refused
        }
        if (first[0].length == 0) {
            text_add(&first[0], hz);
            text_add(&first[1], steps);
        }
        const bool same_hz = strcmp(hz, text_string(&first[0])) == 0;
        varied[0] |= !same_hz;
        varied[1] |= same_hz && strcmp(steps, text_string(&first[1])) != 0;
    }
    ok = ok && text_check(&first[0], error) && text_check(&first[1], error);
    text_free(&first[0]);
    text_free(&first[1]);
    csv_free(&ahead);
    return ok && lines_return(&csv->lines, place, error);
}

static bool take_reordered(Header *header, Error *error) {
    Csv *csv = header->csv;
    const uint32_t fields[] = {csv_find_field(csv, timing[0]), csv_find_field(csv, timing[1])};
    bool varied[] = {false, false};
    if (!find_varied(csv, fields, varied, error)) {
        return false;
    }
    take(header, csv_find_field(csv, "run"));
    take(header, csv_find_field(csv, "method"));
    for (uint32_t i = 0; i < csv->fields.count; i++) {
        if (header->proper.at[i] ? (i == fields[0] && varied[0]) || (i == fields[1] && varied[1])
                                 : !is_index(csv->fields.at[i])) {
            take(header, i);
        }
    }
    for (size_t column = 2; column < header->known.columns.count; column++) {
        const char *name = table_column_name(&header->known, column);
        if (table_find_column(header->table, name) == SIZE_MAX) {
            take(header, csv_find_field(csv, name));
        }
    }
    return true;
}

static bool name_fields(Header *header) {
    table_column(&header->known, "run");
    table_column(&header->known, "method");
    sweep_result_columns(&header->known);
    bool ok = !header->known.failed && !header->known.strings.failed;
    for (uint32_t i = 0; ok && i < header->csv->fields.count; i++) {
        ok = ARRAY_PUSH(&default_allocator, header->proper, NULL);
    }
    for (size_t column = 0; ok && column < header->known.columns.count; column++) {
        const char *name = table_column_name(&header->known, column);
        const uint32_t field = csv_find_field(header->csv, name);
        if (field < header->proper.count) {
            header->proper.at[field] = name;
        }
    }
    return ok;
}

bool sweep_columns_restore(Csv *csv, Table *table, IndexArray *places, Error *error) {
    Header header = {.csv = csv, .table = table, .places = places};
    bool ok = name_fields(&header) || error_no_memory(error);
    if (ok && is_in_order(&header)) {
        for (uint32_t i = csv_find_field(csv, "run"); i < csv->fields.count; i++) {
            take(&header, *csv->fields.at[i] ? i : CSV_NO_COLUMN);
        }
    } else if (ok) {
        ok = take_reordered(&header, error);
    }
    table_free(&header.known);
    ARRAY_FREE(&default_allocator, header.proper);
    return ok && table_check(table, error);
}
