// Rows under named columns, printed for a terminal or as CSV, Markdown or JSON.
#pragma once

#include "engine/common/memory.h"
#include "tool/support/json.h"
#include "tool/support/terminal.h"
#include "tool/support/text.h"

typedef enum TableFormat {
    TABLE_TEXT, // aligned; this and Markdown are for people, so they round numbers
    TABLE_MARKDOWN,
    TABLE_CSV,
    TABLE_JSON, // an array of objects
    TABLE_JSON_LINES,
} TableFormat;

typedef enum CellKind {
    CELL_NULL, // "-" for people, an empty field in CSV
    CELL_TEXT,
    CELL_NUMBER,
    CELL_BOOL,
} CellKind;

typedef struct Cell {
    CellKind kind;
    Colour colour;
    size_t text;   // where it starts in Table.strings
    double number; // 1 or 0 for CELL_BOOL
} Cell;

// A zeroed table is empty. Add every column, then the cells row by row. All text is copied, and is
// escaped when printed. Running out of memory is remembered, and table_print() reports it.
typedef struct Table {
    ARRAY(size_t) columns; // where each name starts in `strings`
    ARRAY(Cell) cells;
    Text strings;
    size_t header_length; // of `strings`
    bool failed;
} Table;

void table_column(Table *table, const char *name);

void table_text(Table *table, const char *text); // NULL is a null
__attribute__((format(printf, 2, 3))) void table_printf(Table *table, const char *format, ...);
void table_number(Table *table, double value); // a null unless finite
void table_bool(Table *table, bool value);
// A number, a truth value or else text, according to how it is written.
void table_value(Table *table, const char *text);
void table_null(Table *table);
void table_hash(Table *table, uint64_t hash);
// A cell of another table.
void table_copy(Table *table, const Table *other, const Cell *cell);
// Colours the last cell, on a terminal.
void table_colour(Table *table, Colour colour);

// False if memory has run out. Only a table that passes may be read.
bool table_check(const Table *table, Error *error);
size_t table_rows(const Table *table);
const char *table_column_name(const Table *table, size_t column);
size_t table_find_column(const Table *table, const char *name); // SIZE_MAX if there is none
bool table_same_columns(const Table *a, const Table *b);
const Cell *table_cell(const Table *table, size_t row, size_t column);
const char *table_cell_text(const Table *table, const Cell *cell); // NULL unless it is text
// Forgets the rows, and keeps the columns.
void table_clear(Table *table);

// The caller checks the stream for errors.
bool table_print(const Table *table, TableFormat format, FILE *stream, Error *error);
// The rows as an array of objects, within a larger document.
bool table_json(const Table *table, Json *json, const char *key, Error *error);
void table_json_row(const Table *table, size_t row, Json *json);

// To stream CSV or JSON Lines in flat memory: print the header (JSON Lines has none), then add and
// drain rows. Draining prints the rows and forgets them.
void table_print_header(const Table *table, TableFormat format, FILE *stream);
bool table_drain(Table *table, TableFormat format, FILE *stream, Error *error);

// The format that a file's extension picks: .txt, .md, .csv, .json, .jsonl or .ndjson.
bool table_format_of(const char *path, TableFormat *format, Error *error);
bool table_is_for_people(TableFormat format);

void table_free(Table *table);
