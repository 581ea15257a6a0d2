#include "tool/support/escape.h"
#include "tool/support/number.h"
#include "tool/support/path.h"
#include "tool/support/table.h"
#include "tool/support/utf8.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHOWN_DIGITS = 4,
};

// Here, row 0 is the header.
static size_t row_count(const Table *table) {
    return table->columns.count > 0 ? 1 + table_rows(table) : 0;
}

static Cell cell_at(const Table *table, size_t row, size_t column) {
    if (row == 0) {
        return (Cell){.kind = CELL_TEXT, .colour = COLOUR_BOLD, .text = table->columns.at[column]};
    }
    return *table_cell(table, row - 1, column);
}

static void print_csv_row(const Table *table, size_t row, FILE *stream) {
    for (size_t column = 0; column < table->columns.count; column++) {
        const Cell cell = cell_at(table, row, column);
        if (cell.kind == CELL_TEXT) {
            // A plain name needs no quotes, and tools such as awk would take them as part of it.
            const char *text = table->strings.at + cell.text;
            if (row == 0 && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_.")]) {
                fputs(text, stream);
            } else {
                escape_print(stream, ESCAPE_CSV, text);
            }
        } else if (cell.kind == CELL_NUMBER) {
            fputs(NUMBER(cell.number), stream);
        } else if (cell.kind == CELL_BOOL) {
            fputs(cell.number != 0 ? "true" : "false", stream);
        }
        fputc(column + 1 < table->columns.count ? ',' : '\n', stream);
    }
}

void table_json_row(const Table *table, size_t row, Json *json) {
    json_object(json, NULL);
    for (size_t column = 0; column < table->columns.count; column++) {
        const Cell cell = *table_cell(table, row, column);
        const char *key = table_column_name(table, column);
        if (cell.kind == CELL_NUMBER) {
            json_number(json, key, cell.number);
        } else if (cell.kind == CELL_BOOL) {
            json_bool(json, key, cell.number != 0);
        } else {
            json_string(json, key, table_cell_text(table, &cell));
        }
    }
    json_end(json);
}

static void print_rows(const Table *table, TableFormat format, FILE *stream) {
    Json json = json_start(stream, 0);
    for (size_t row = 1; row < row_count(table); row++) {
        if (format == TABLE_CSV) {
            print_csv_row(table, row, stream);
        } else {
            table_json_row(table, row - 1, &json);
        }
    }
}

typedef struct ColumnLayout {
    size_t width;
    bool right; // it holds numbers
} ColumnLayout;

// Replaces `shown` with the cell as people see it, and returns its width.
static size_t show_cell(const Table *table, Cell cell, bool markdown, Text *shown) {
    text_cut(shown, 0);
    if (cell.kind == CELL_TEXT) {
        escape_add(shown, markdown ? ESCAPE_MARKDOWN : ESCAPE_TERMINAL,
                   table->strings.at + cell.text);
    } else if (cell.kind == CELL_NUMBER) {
        text_add(shown, BRIEF(cell.number, SHOWN_DIGITS));
    } else {
        text_add(shown, cell.kind == CELL_NULL ? "-" : cell.number != 0 ? "yes" : "no");
    }
    return utf8_width(text_string(shown));
}

static void print_aligned_row(const Table *table, size_t row, const ColumnLayout *layout,
                              bool markdown, Text *shown, FILE *stream) {
    size_t owed = 0; // spaces wait for something to follow them, so that no line ends in any
    for (size_t column = 0; column < table->columns.count; column++) {
        const Cell cell = cell_at(table, row, column);
        const size_t padding = layout[column].width - show_cell(table, cell, markdown, shown);
        if (markdown) {
            fprintf(stream, "%*s|", (int)owed, "");
            owed = 1;
        }
        owed += layout[column].right ? padding : 0;
        if (shown->length > 0) {
            const bool coloured = !markdown && cell.colour != COLOUR_NONE;
            fprintf(stream, "%*s%s%s%s", (int)owed, "",
                    coloured ? terminal_colour(stream, cell.colour) : "", shown->at,
                    coloured ? terminal_colour(stream, COLOUR_NONE) : "");
            owed = 0;
        }
        owed += (layout[column].right ? 0 : padding) + (markdown ? 1 : 2);
    }
    fprintf(stream, "%*s\n", markdown ? (int)owed + 1 : 0, markdown ? "|" : "");
}

static void print_markdown_rule(const Table *table, const ColumnLayout *layout, FILE *stream) {
    for (size_t column = 0; column < table->columns.count; column++) {
        fputs("| ", stream);
        for (size_t i = 1; i < layout[column].width; i++) {
            fputc('-', stream);
        }
        fputs(layout[column].right ? ": " : "- ", stream);
    }
    fputs("|\n", stream);
}

static bool print_aligned(const Table *table, bool markdown, FILE *stream, Error *error) {
    ColumnLayout *layout = calloc(table->columns.count + 1, sizeof *layout);
    if (!layout) {
        return error_no_memory(error);
    }
    Text shown = {0};
    for (size_t column = 0; column < table->columns.count; column++) {
        layout[column].width = markdown ? 3 : 0;
        for (size_t row = 0; row < row_count(table); row++) {
            const Cell cell = cell_at(table, row, column);
            const size_t width = show_cell(table, cell, markdown, &shown);
            layout[column].width = width > layout[column].width ? width : layout[column].width;
            layout[column].right |= cell.kind == CELL_NUMBER;
        }
    }
    for (size_t row = 0; row < row_count(table) && !shown.failed; row++) {
        print_aligned_row(table, row, layout, markdown, &shown, stream);
        if (markdown && row == 0) {
            print_markdown_rule(table, layout, stream);
        }
    }
    const bool ok = text_check(&shown, error);
    text_free(&shown);
    free(layout);
    return ok;
}

void table_print_header(const Table *table, TableFormat format, FILE *stream) {
    if (format == TABLE_CSV && table_check(table, &(Error){0})) {
        print_csv_row(table, 0, stream);
    }
}

bool table_json(const Table *table, Json *json, const char *key, Error *error) {
    if (!table_check(table, error)) {
        return false;
    }
    json_array(json, key);
    for (size_t row = 1; row < row_count(table); row++) {
        table_json_row(table, row - 1, json);
    }
    json_end(json);
    return true;
}

bool table_print(const Table *table, TableFormat format, FILE *stream, Error *error) {
    if (!table_check(table, error)) {
        return false;
    }
    if (table_is_for_people(format)) {
        return print_aligned(table, format == TABLE_MARKDOWN, stream, error);
    }
    if (format == TABLE_JSON) {
        Json json = json_start(stream, 1);
        return table_json(table, &json, NULL, error);
    }
    table_print_header(table, format, stream);
    print_rows(table, format, stream);
    return true;
}

bool table_drain(Table *table, TableFormat format, FILE *stream, Error *error) {
    if (!table_check(table, error)) {
        return false;
    }
    print_rows(table, format, stream);
    table_clear(table);
    return true;
}

bool table_format_of(const char *path, TableFormat *format, Error *error) {
    static const struct {
        const char *extension;
        TableFormat format;
    } known[] = {{".txt", TABLE_TEXT},         {".md", TABLE_MARKDOWN},
                 {".csv", TABLE_CSV},          {".json", TABLE_JSON},
                 {".jsonl", TABLE_JSON_LINES}, {".ndjson", TABLE_JSON_LINES}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (path_has_extension(path, known[i].extension)) {
            *format = known[i].format;
            return true;
        }
    }
    return error_set(error, ERROR_INPUT,
                     "%s: the extension picks the format, and must be .csv, .jsonl, .json, .md or "
                     ".txt",
                     path);
}

bool table_is_for_people(TableFormat format) {
    return format == TABLE_TEXT || format == TABLE_MARKDOWN;
}
