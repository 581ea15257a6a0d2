#include "tool/run/log_reader.h"

#include "tool/support/number.h"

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
    while ((ok = lines_next(&reader->csv.lines, false, &line, error)) && line) {
        text_printf(&text, "%s\n", line);
    }
    text_add(&text, "\n");
    ok = ok && text_check(&text, error) &&
         golden_parse(reader->record->name, text.at, &reader->golden, error);
    text_free(&text);
    return ok;
}

static bool read_header(LogReader *reader, Error *error) {
    static const char *const needed[] = {"step", "hash"};
    Csv *csv = &reader->csv;
    for (bool found = false; !found;) {
        char *line = NULL;
        if (!lines_next(&csv->lines, false, &line, error)) {
            return false;
        }
        if (!line) {
            return csv_fail(csv, error, "no header with the columns step and hash");
        }
        if (!csv_try_header(csv, line, needed, COUNT_OF(needed), &found, error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < csv->fields.count; i++) {
        add_figure(reader, csv->fields.at[i], NAN);
    }
    return true;
}

static bool parse_csv_row(LogReader *reader, Error *error) {
    Csv *csv = &reader->csv;
    const uint32_t hash = figure_index(reader, "hash");
    if (hash >= csv->fields.count || !hash_parse(csv->fields.at[hash], &reader->hash)) {
        return csv_fail(csv, error, "expected a hash of 16 hexadecimal digits");
    }
    for (uint32_t i = 0; i < reader->figure_count; i++) {
        double *value = &reader->figures[i].value;
        *value = NAN;
        if (i < csv->fields.count && i != hash &&
            !csv_number(csv, csv->fields.at[i], value, error)) {
            return false;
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
    return ok || csv_fail(&reader->csv, error,
                          "expected a row of a step log: a JSON object with step and hash");
}

static bool read_row(LogReader *reader, Error *error) {
    const bool json = reader->record->kind == RECORD_JSON_LOG;
    char *line = NULL;
    if (!(json ? lines_next_filled(&reader->csv.lines, &line, error)
               : csv_next(&reader->csv, error))) {
        return false;
    }
    if (json ? !line : reader->csv.fields.count == 0) {
        reader->ended = true;
        return reader->count > 0 || csv_fail(&reader->csv, error, "the log has no rows");
    }
    if (!(json ? parse_json_row(reader, line, error) : parse_csv_row(reader, error))) {
        return false;
    }
    const double step = log_figure(reader, "step");
    if (!(step >= 0 && step < UINT32_MAX && step == floor(step)) ||
        (reader->count > 0 && step <= reader->step)) {
        return csv_fail(&reader->csv, error, "expected a step, whole and after the last");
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
                          .csv.lines = {.stream = record->stream, .name = record->name}};
    return (record->kind != RECORD_GOLDEN || read_golden(reader, error)) &&
           (record->kind != RECORD_CSV_LOG || read_header(reader, error)) &&
           log_reader_next(reader, error);
}

void log_reader_free(LogReader *reader) {
    csv_free(&reader->csv);
    golden_free(&reader->golden);
}
