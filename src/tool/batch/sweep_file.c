#include "tool/batch/sweep_file.h"

#include "tool/batch/sweep.h"
#include "tool/batch/sweep_columns.h"
#include "tool/run/result.h"
#include "tool/support/input.h"
#include "tool/support/number.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static const char *const needed[] = {"run", "status", "runs", "sweep", "format"};
static const char *const text_columns[] = {"status", "scenario", "hash", "message",
                                           "sweep",  "verdict",  NULL};
static const char not_a_table[] = "not a sweep's table, as CSV or JSON Lines";

static bool refuse(const SweepFile *file, const char *cause, Error *error) {
    return csv_fail(&file->csv, error, "%s", cause);
}

static bool is_among(const char *word, const char *const *words) {
    while (*words && strcasecmp(word, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

// Undoes the guard against formulas.
static char *unguarded(char *field) {
    return field + (*field == '\'' && strspn(field + 1 + strspn(field + 1, " "), "=+-@") > 0);
}

// Quotes tell nothing, since a spreadsheet puts them around every field or around none.
static bool read_cell(SweepFile *file, size_t column, char *field, Error *error) {
    static const char *const nulls[] = {"NA", "N/A", "#N/A", "NaN", "null", "None", NULL};
    Table *table = &file->table;
    const char *name = table_column_name(table, column);
    const bool key = column < file->leading;
    double number = NAN;
    if ((key || !is_among(name, text_columns)) && !csv_number(&file->csv, field, &number, error)) {
        return false;
    }
    if (!isnan(number)) {
        table_number(table, number);
    } else if (!*field || (!key && strcmp(name, "scenario") != 0 && is_among(field, nulls))) {
        table_null(table);
    } else if (key && is_among(field, (const char *const[]){"true", "false", NULL})) {
        table_bool(table, strcasecmp(field, "true") == 0);
    } else {
        table_text(table, field);
    }
    return true;
}

static bool read_csv(SweepFile *file, Error *error) {
    const Csv *csv = &file->csv;
    if (csv->fields.count > file->width) {
        return refuse(file, "the row is damaged: it has too many fields", error);
    }
    for (uint32_t column = 0; column < file->places.count; column++) {
        const uint32_t place = file->places.at[column];
        char nothing[] = "";
        if (!read_cell(file, column,
                       place < csv->fields.count ? unguarded(csv->fields.at[place]) : nothing,
                       error)) {
            return false;
        }
    }
    return true;
}

static bool read_json(Table *table, const char *line) {
    cJSON *object = cJSON_ParseWithOpts(line, NULL, true);
    bool ok = cJSON_IsObject(object);
    if (ok && table->columns.count == 0) {
        for (const cJSON *member = object->child; member; member = member->next) {
            table_column(table, member->string);
        }
    }
    for (const cJSON *member = ok ? object->child : NULL; ok && member; member = member->next) {
        ok = table_find_column(table, member->string) == table->cells.count;
        if (cJSON_IsNumber(member)) {
            table_number(table, member->valuedouble);
        } else if (cJSON_IsBool(member)) {
            table_bool(table, cJSON_IsTrue(member));
        } else {
            table_text(table, cJSON_GetStringValue(member));
        }
    }
    cJSON_Delete(object);
    return ok;
}

// 0 unless it is a whole number that could count runs.
static uint64_t count_in(const Table *table, const char *name) {
    const size_t column = table_find_column(table, name);
    const double value = column < table->cells.count ? table_cell(table, 0, column)->number : 0;
    return value >= 1 && value <= GRID_MOST_POINTS && value == floor(value) ? (uint64_t)value : 0;
}

static bool check_columns(SweepFile *file, Error *error) {
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        if (table_find_column(&file->table, needed[i]) == SIZE_MAX) {
            return refuse(file, not_a_table, error);
        }
    }
    file->leading = table_find_column(&file->table, "status");
    return table_find_column(&file->table, "run") == 0 ||
           refuse(file, "the columns are out of order", error);
}

// A spreadsheet may have turned a number into text, such as "2 126", which would plot as nothing,
// or grouped its thousands, so that 2126 would read as 2.126.
static bool check_figures(const SweepFile *file, Error *error) {
    const Table *table = &file->table;
    const size_t runs = table_find_column(table, "runs");
    const size_t format = table_find_column(table, "format");
    for (size_t column = file->leading; column < table->cells.count; column++) {
        if (column >= runs && column <= format) {
            continue; // check_row() has better words for these
        }
        const Cell *cell = table_cell(table, 0, column);
        const char *name = table_column_name(table, column), *text = table_cell_text(table, cell);
        if (text && !is_among(name, text_columns) &&
            table_find_column(&file->written, name) != SIZE_MAX) {
            return csv_fail(&file->csv, error, "%s must be a number, not \"%s\"", name, text);
        }
        if (cell->kind == CELL_NUMBER && cell->number != floor(cell->number) &&
            strncmp(name, "work", 4) == 0 && !strstr(name, "_per_s")) {
            return csv_fail(
                &file->csv, error,
                "%s must be a whole number, not %s; save it with no grouping of thousands", name,
                NUMBER(cell->number));
        }
    }
    return true;
}

static bool has_whole_verdict(const Table *table) {
    static const char *const words[] = {"passed", "faulty", "failed", "refused", "error", NULL};
    const size_t column = table_find_column(table, "verdict");
    if (column == SIZE_MAX || column < table_find_column(table, "status")) {
        return true; // in a table from before there were verdicts, it is a varied key
    }
    const char *word = table_cell_text(table, table_cell(table, 0, column));
    return word && is_among(word, words);
}

static bool check_row(SweepFile *file, Error *error) {
    const Table *table = &file->table;
    if (count_in(table, "format") > SWEEP_FORMAT) {
        return refuse(file, "written by a later release of physim", error);
    }
    if (table->cells.count != table->columns.count) {
        return refuse(file, "the row is damaged: it has too few or too many fields", error);
    }
    const char *sweep =
        table_cell_text(table, table_cell(table, 0, table_find_column(table, "sweep")));
    file->run = count_in(table, "run");
    file->runs = count_in(table, "runs");
    if (count_in(table, "format") == 0 || file->run == 0 || file->run > file->runs || !sweep ||
        !hash_parse(sweep, &file->sweep)) {
        return refuse(file, "the row is damaged in its run, runs, sweep or format", error);
    }
    if (!has_whole_verdict(table)) {
        return refuse(file, "the row is damaged in its verdict", error);
    }
    return check_figures(file, error);
}

static bool take_json_row(SweepFile *file, const char *line, Error *error) {
    const bool first = file->table.columns.count == 0;
    const bool read = read_json(&file->table, line);
    return table_check(&file->table, error) && (!first || check_columns(file, error)) &&
           (read || refuse(file, "the row is damaged", error)) && check_row(file, error);
}

// A kill may have left half a line.
static bool excuse_torn(SweepFile *file, const Error *error) {
    file->run = 0;
    return file->torn && error->kind == ERROR_INPUT;
}

// Shards that were joined end to end have the header more than once.
static bool is_filler(const SweepFile *file) {
    const Csv *csv = &file->csv;
    const uint32_t run = file->places.at[0];
    return (run < csv->fields.count && strcasecmp(csv->fields.at[run], "run") == 0) ||
           (csv->fields.count == 1 && strchr("#`\x1a", csv->fields.at[0][0]));
}

bool sweep_file_next(SweepFile *file, Error *error) {
    Csv *csv = &file->csv;
    const bool json = file->format == TABLE_JSON_LINES;
    char *line = NULL;
    table_clear(&file->table);
    file->run = 0;
    do {
        if (!(json ? lines_next_filled(&csv->lines, &line, error) : csv_next(csv, error))) {
            return false;
        }
        file->torn = csv->lines.unfinished;
        if (json ? !line : csv->fields.count == 0) {
            return true;
        }
    } while (!json && is_filler(file));
    return (json ? take_json_row(file, line, error)
                 : read_csv(file, error) && table_check(&file->table, error) &&
                       check_row(file, error)) ||
           excuse_torn(file, error);
}

static bool take_header(SweepFile *file, Error *error) {
    Csv *csv = &file->csv;
    for (uint32_t i = 0; i < csv->fields.count; i++) {
        csv->fields.at[i] = unguarded(csv->fields.at[i]);
    }
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        if (csv_find_field(csv, needed[i]) == CSV_NO_COLUMN) {
            return csv_fail(csv, error, "not a sweep's table: it has no column \"%s\"", needed[i]);
        }
    }
    file->width = csv->fields.count;
    return sweep_columns_restore(csv, &file->table, &file->places, error) &&
           check_columns(file, error);
}

static bool starts_like(const char *text, const char *start) {
    return *text && strncmp(text, start, strnlen(text, strlen(start))) == 0;
}

// Takes a line that could be the first row of JSON Lines, or the header of CSV.
static bool take_start(SweepFile *file, char *line, bool *found, Error *error) {
    const bool ours = starts_like(line, "run,") || starts_like(line, "{\"run\":");
    file->torn = file->csv.lines.unfinished;
    file->format = line[strspn(line, " \t")] == '{' ? TABLE_JSON_LINES : TABLE_CSV;
    *found = file->format == TABLE_JSON_LINES;
    if (*found
            ? take_json_row(file, line, error)
            : csv_try_header(&file->csv, line, needed, COUNT_OF(needed), found, error) &&
                  (*found ? take_header(file, error) : !ours || refuse(file, not_a_table, error))) {
        return true;
    }
    table_free(&file->table);
    *found = true;
    return excuse_torn(file, error) && ours;
}

bool sweep_file_open_part(SweepFile *file, const char *path, uint64_t length, Error *error) {
    *file = (SweepFile){.name = input_name(path)};
    file->stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file->stream) {
        return input_failed(path, error);
    }
    sweep_result_columns(&file->written);
    if (!table_check(&file->written, error)) {
        return false;
    }
    Lines *lines = &file->csv.lines;
    *lines = (Lines){.stream = file->stream, .name = file->name, .limit = length};
    bool found = false, empty = true;
    while (!found && lines->number < CSV_MOST_TITLE_LINES) {
        char *line = NULL;
        if (!lines_next_filled(lines, &line, error) ||
            (line && !take_start(file, line, &found, error))) {
            return false;
        }
        if (!line) {
            break;
        }
        empty = false;
    }
    if (!found) {
        return empty || error_set(error, ERROR_INPUT, "%s: %s", file->name, not_a_table);
    }
    return file->format == TABLE_JSON_LINES || file->torn || sweep_file_next(file, error);
}

bool sweep_file_open(SweepFile *file, const char *path, Error *error) {
    return sweep_file_open_part(file, path, 0, error);
}

bool sweep_file_is_as_written(const SweepFile *file) {
    const Csv *csv = &file->csv;
    bool same =
        lines_are_utf8(&csv->lines) && !csv->has_mark[1] && file->width == file->places.count;
    for (uint32_t i = 0; i < file->places.count; i++) {
        same &= file->places.at[i] == i && csv->separator == ',';
    }
    return same;
}

void sweep_file_close(SweepFile *file) {
    if (file->stream && file->stream != stdin) {
        fclose(file->stream);
    }
    csv_free(&file->csv);
    table_free(&file->written);
    table_free(&file->table);
    ARRAY_FREE(&default_allocator, file->places);
    *file = (SweepFile){0};
}
