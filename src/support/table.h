// Rows under named columns, printed for a terminal or as CSV, Markdown or JSON.
#pragma once

#include "base/memory.h"
#include "support/json.h"
#include "support/terminal.h"
#include "support/text.h"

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
void table_null(Table *table);
void table_hash(Table *table, uint64_t hash);
// Colours the last cell, on a terminal.
void table_colour(Table *table, Colour colour);

// The caller checks the stream for errors.
bool table_print(const Table *table, TableFormat format, FILE *stream, Error *error);
// The rows as an array of objects, within a larger document.
bool table_json(const Table *table, Json *json, const char *key, Error *error);

// To stream CSV or JSON Lines in flat memory: print the header (JSON Lines has none), then add and
// drain rows. Draining prints the rows and forgets them.
void table_print_header(const Table *table, TableFormat format, FILE *stream);
bool table_drain(Table *table, TableFormat format, FILE *stream, Error *error);

// The format that a file's extension picks: .txt, .md, .csv, .json, .jsonl or .ndjson.
bool table_format_of(const char *path, TableFormat *format, Error *error);

void table_free(Table *table);
