#include "tool/support/table.h"

#include "tool/support/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void table_column(Table *table, const char *name) {
    table->failed |= !ARRAY_PUSH(&default_allocator, table->columns, table->strings.length);
    text_add_bytes(&table->strings, name, strlen(name) + 1);
    table->header_length = table->strings.length;
}

static void add_cell(Table *table, CellKind kind, double number) {
    const Cell cell = {.kind = kind, .text = table->strings.length, .number = number};
    table->failed |= !ARRAY_PUSH(&default_allocator, table->cells, cell);
}

void table_text(Table *table, const char *text) {
    add_cell(table, text ? CELL_TEXT : CELL_NULL, 0);
    text_add_bytes(&table->strings, text, text ? strlen(text) + 1 : 0);
}

void table_printf(Table *table, const char *format, ...) {
    add_cell(table, CELL_TEXT, 0);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&table->strings, format, arguments);
    va_end(arguments);
    text_add_char(&table->strings, '\0');
}

void table_number(Table *table, double value) {
    add_cell(table, isfinite(value) ? CELL_NUMBER : CELL_NULL, value);
}

void table_bool(Table *table, bool value) {
    add_cell(table, CELL_BOOL, value);
}

void table_value(Table *table, const char *text) {
    double number;
    if (number_parse(text, &number)) {
        table_number(table, number);
    } else if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        table_bool(table, *text == 't');
    } else {
        table_text(table, text);
    }
}

void table_null(Table *table) {
    add_cell(table, CELL_NULL, 0);
}

void table_hash(Table *table, uint64_t hash) {
    table_printf(table, "%016" PRIx64, hash);
}

void table_colour(Table *table, Colour colour) {
    if (table->cells.count > 0) {
        table->cells.at[table->cells.count - 1].colour = colour;
    }
}

void table_copy(Table *table, const Table *other, const Cell *cell) {
    if (cell->kind == CELL_TEXT) {
        table_text(table, table_cell_text(other, cell));
    } else {
        add_cell(table, cell->kind, cell->number);
    }
    table_colour(table, cell->colour);
}

bool table_check(const Table *table, Error *error) {
    return (!table->failed && !table->strings.failed) || error_no_memory(error);
}

size_t table_rows(const Table *table) {
    return table->columns.count > 0 ? table->cells.count / table->columns.count : 0;
}

const char *table_column_name(const Table *table, size_t column) {
    return table->strings.at + table->columns.at[column];
}

size_t table_find_column(const Table *table, const char *name) {
    for (size_t column = 0; column < table->columns.count && !table->strings.failed; column++) {
        if (strcmp(table_column_name(table, column), name) == 0) {
            return column;
        }
    }
    return SIZE_MAX;
}

bool table_same_columns(const Table *a, const Table *b) {
    return a->header_length == b->header_length &&
           memcmp(text_string(&a->strings), text_string(&b->strings), a->header_length) == 0;
}

const Cell *table_cell(const Table *table, size_t row, size_t column) {
    return &table->cells.at[row * table->columns.count + column];
}

const char *table_cell_text(const Table *table, const Cell *cell) {
    return cell->kind == CELL_TEXT ? table->strings.at + cell->text : NULL;
}

void table_clear(Table *table) {
    table->cells.count = 0;
    text_cut(&table->strings, table->header_length);
}

void table_free(Table *table) {
    ARRAY_FREE(&default_allocator, table->columns);
    ARRAY_FREE(&default_allocator, table->cells);
    text_free(&table->strings);
    *table = (Table){0};
}
