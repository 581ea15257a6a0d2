#include "batch/sweep_file.h"

#include "batch/grid.h"
#include "run/result.h"
#include "support/input.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool refuse(const SweepFile *file, const char *cause, Error *error) {
    return error_set(error, ERROR_INPUT, "%s:%" PRIu64 ": %s", file->name, file->line, cause);
}

// Ends the field at *cursor in place and moves past it, to NULL after the last. NULL if malformed.
static char *take_field(char **cursor, char separator, bool *quoted) {
    char *start = *cursor, *read = start, *write = start;
    *quoted = *read == '"';
    if (*quoted) {
        for (read++; *read && (*read != '"' || read[1] == '"'); read++) {
            read += *read == '"';
            *write++ = *read;
        }
        if (*read++ != '"' || (*read && *read != separator)) {
            return NULL;
        }
    } else {
        write = read += strcspn(read, (char[]){separator, 0});
    }
    *cursor = *read ? read + 1 : NULL;
    *write = '\0';
    // Undoes the guard against formulas.
    return start + (*start == '\'' && strspn(start + 1 + strspn(start + 1, " "), "=+-@") > 0);
}

static bool read_csv(Table *table, char *cursor, char separator, bool header) {
    while (cursor) {
        bool quoted;
        char *field = take_field(&cursor, separator, &quoted);
        if (!field) {
            return false;
        }
        if (header) {
            table_column(table, field);
        } else if (!quoted && *field) {
            char *comma = strchr(field, ','); // after semicolons, a spreadsheet's decimal mark
            if (comma && !field[strspn(field, "0123456789,+-eE")]) {
                *comma = '.';
            }
            table_value(table, field);
        } else {
            table_text(table, quoted ? field : NULL);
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
    static const char *const needed[] = {"run", "status", "runs", "sweep", "format"};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        if (table_find_column(&file->table, needed[i]) == SIZE_MAX) {
            return refuse(file, "not a sweep's table, as CSV or JSON Lines", error);
        }
    }
    file->leading = table_find_column(&file->table, "status");
    return table_find_column(&file->table, "run") == 0 ||
           refuse(file, "the columns are out of order", error);
}

// A spreadsheet may have turned a number into text, such as "2,126", which would plot as nothing.
static bool check_figures(const SweepFile *file, Error *error) {
    const Table *table = &file->table;
    const size_t first = table_find_column(table, "expectations_failed"),
                 end = table_find_column(table, "hash");
    for (size_t column = first; column < end && column < table->columns.count; column++) {
        const char *text = table_cell_text(table, table_cell(table, 0, column));
        if (text) {
            return error_set(error, ERROR_INPUT, "%s:%" PRIu64 ": %s must be a number, not \"%s\"",
                             file->name, file->line, table_column_name(table, column), text);
        }
    }
    return true;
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
    return check_figures(file, error);
}

// Without its line end. NULL at the end of the file, or on failure.
static char *next_line(SweepFile *file) {
    ssize_t length = getline(&file->text, &file->capacity, file->stream);
    if (length <= 0) {
        return NULL;
    }
    file->torn = file->text[length - 1] != '\n';
    file->length += length;
    while (length > 0 && (file->text[length - 1] == '\n' || file->text[length - 1] == '\r')) {
        file->text[--length] = '\0';
    }
    return file->text + (file->line++ == 0 && strncmp(file->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

// The header or a row.
static bool read_line(SweepFile *file, char *line, Error *error) {
    Table *table = &file->table;
    const bool first = table->columns.count == 0;
    if (first) {
        file->format = *line == '{' ? TABLE_JSON_LINES : TABLE_CSV;
        file->separator = line[strcspn(line, ",;\t")];
    }
    const bool csv = file->format == TABLE_CSV;
    const bool read = csv ? read_csv(table, line, file->separator, first) : read_json(table, line);
    return table_check(table, error) && (!first || check_columns(file, error)) &&
           (read || refuse(file, "the row is damaged", error)) &&
           ((csv && first) || check_row(file, error));
}

static bool starts_like(const char *text, const char *start) {
    return *text && strncmp(text, start, strnlen(text, strlen(start))) == 0;
}

bool sweep_file_next(SweepFile *file, Error *error) {
    table_clear(&file->table);
    file->run = 0;
    while (file->run == 0) {
        char *line = next_line(file);
        if (!line) {
            return feof(file->stream) || input_failed(file->name, error);
        }
        const bool headed = file->table.columns.count > 0;
        const bool ours = !strchr(line, '\r') &&
                          (headed || starts_like(line, "run,") || starts_like(line, "{\"run\":"));
        const bool blank = !line[strspn(line, " \t,;")];
        if (!blank && !read_line(file, line, error)) {
            file->run = 0;
            if (!headed) {
                table_free(&file->table);
            }
            return file->torn && ours && error->kind == ERROR_INPUT; // a kill left half a line
        }
    }
    return true;
}

bool sweep_file_open(SweepFile *file, const char *path, Error *error) {
    *file = (SweepFile){.name = input_name(path)};
    file->stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    return file->stream ? sweep_file_next(file, error) : input_failed(path, error);
}

void sweep_file_close(SweepFile *file) {
    if (file->stream && file->stream != stdin) {
        fclose(file->stream);
    }
    table_free(&file->table);
    free(file->text);
    *file = (SweepFile){0};
}
