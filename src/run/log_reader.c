#include "run/log_reader.h"

#include "support/number.h"

#include <cjson/cJSON.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

static uint32_t figure_index(const LogReader *reader, const char *name) {
    uint32_t index = 0;
    while (index < reader->figure_count && strcmp(reader->figures[index].name, name) != 0) {
        index++;
    }
    return index;
}

double log_figure(const LogReader *reader, const char *name) {
    const uint32_t index = figure_index(reader, name);
    return index < reader->figure_count ? reader->figures[index].value : NAN;
}

static void add_figure(LogReader *reader, const char *name, double value) {
    if (reader->figure_count < MOST_FIGURES) {
        LogFigure *figure = &reader->figures[reader->figure_count++];
        snprintf(figure->name, sizeof figure->name, "%s", name);
        for (char *c = figure->name; *c; c++) {
            *c = (char)tolower((unsigned char)*c);
        }
        figure->value = value;
    }
}

static bool read_golden(LogReader *reader, Error *error) {
    Text text = {0};
    char *line = NULL;
    bool ok = true;
    while ((ok = lines_next(&reader->rows.lines, false, &line, error)) && line) {
        text_printf(&text, "%s\n", line);
    }
    text_add(&text, "\n");
    ok = ok && text_check(&text, error) &&
         golden_parse(reader->record->name, text.at, &reader->golden, error);
    text_free(&text);
    return ok;
}

static bool read_header(LogReader *reader, Error *error) {
    Rows *rows = &reader->rows;
    while (figure_index(reader, "step") == reader->figure_count ||
           figure_index(reader, "hash") == reader->figure_count) {
        char *line = NULL;
        if (!lines_next(&rows->lines, false, &line, error)) {
            return false;
        }
        if (!line) {
            return rows_fail(rows, error, "no header with the columns step and hash");
        }
        const char *separator = strpbrk(line, ",;\t|");
        rows->separator = *(separator ? separator : ",");
        if (!rows_split(rows, line)) {
            return error_no_memory(error);
        }
        reader->figure_count = 0;
        for (uint32_t i = 0; i < rows->fields.count; i++) {
            add_figure(reader, rows->fields.at[i], NAN);
        }
    }
    return true;
}

static bool parse_csv_row(LogReader *reader, char *line, Error *error) {
    Rows *rows = &reader->rows;
    if (!rows_split(rows, line)) {
        return error_no_memory(error);
    }
    const uint32_t hash = figure_index(reader, "hash");
    if (hash >= rows->fields.count || !hash_parse(rows->fields.at[hash], &reader->hash)) {
        return rows_fail(rows, error, "expected a hash of 16 hexadecimal digits");
    }
    for (uint32_t i = 0; i < reader->figure_count; i++) {
        char *field = i < rows->fields.count && i != hash ? rows->fields.at[i] : NULL;
        char *comma = field ? strchr(field, ',') : NULL;
        if (comma) {
            *comma = '.';
        }
        if (!field || !number_parse(field, &reader->figures[i].value)) {
            reader->figures[i].value = NAN;
        }
    }
    return true;
}

static bool parse_json_row(LogReader *reader, const char *line, Error *error) {
    cJSON *row = cJSON_ParseWithOpts(line, NULL, true);
    const char *hash = cJSON_GetStringValue(cJSON_GetObjectItem(row, "hash"));
    const bool ok = hash && hash_parse(hash, &reader->hash);
    reader->figure_count = 0;
    for (const cJSON *item = ok ? row->child : NULL; item; item = item->next) {
        add_figure(reader, item->string, cJSON_IsNumber(item) ? item->valuedouble : NAN);
    }
    cJSON_Delete(row);
    return ok || rows_fail(&reader->rows, error,
                           "expected a row of a step log: a JSON object with step and hash");
}

static bool read_row(LogReader *reader, Error *error) {
    char *line = NULL;
    do {
        if (!lines_next(&reader->rows.lines, false, &line, error)) {
            return false;
        }
    } while (line && !line[strspn(line, " \t,;")]);
    if (!line) {
        reader->ended = true;
        return reader->count > 0 || rows_fail(&reader->rows, error, "the log has no rows");
    }
    const bool json = reader->record->kind == RECORD_JSON_LOG;
    if (!(json ? parse_json_row(reader, line, error) : parse_csv_row(reader, line, error))) {
        return false;
    }
    const double step = log_figure(reader, "step");
    if (!(step >= 0 && step < UINT32_MAX && step == floor(step)) ||
        (reader->count > 0 && step <= reader->step)) {
        return rows_fail(&reader->rows, error, "expected a step, whole and after the last");
    }
    reader->step = (uint32_t)step;
    reader->count++;
    return true;
}

bool log_reader_next(LogReader *reader, Error *error) {
    if (reader->record->kind != RECORD_GOLDEN) {
        return read_row(reader, error);
    }
    reader->ended = reader->count == reader->golden.hashes.count;
    if (!reader->ended) {
        reader->step = (uint32_t)reader->count++;
        reader->hash = reader->golden.hashes.at[reader->step];
    }
    return true;
}

bool log_reader_open(const Record *record, LogReader *reader, Error *error) {
    *reader = (LogReader){.record = record,
                          .rows.lines = {.stream = record->stream, .name = record->name}};
    return (record->kind != RECORD_GOLDEN || read_golden(reader, error)) &&
           (record->kind != RECORD_CSV_LOG || read_header(reader, error)) &&
           log_reader_next(reader, error);
}

void log_reader_free(LogReader *reader) {
    rows_free(&reader->rows);
    golden_free(&reader->golden);
}
