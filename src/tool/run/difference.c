#include "tool/run/difference.h"

#include "tool/support/input.h"
#include "tool/support/lines.h"
#include "tool/support/output.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_TITLE_LINES = 200,
};

// A pipe cannot be rewound, so it goes to a nameless file first.
static bool spool(FILE *from, Record *record, Error *error) {
    record->stream = tmpfile();
    char buffer[1 << 16];
    size_t count = 0;
    while (record->stream && (count = fread(buffer, 1, sizeof buffer, from)) > 0) {
        if (fwrite(buffer, 1, count, record->stream) != count) {
            break;
        }
    }
    if (ferror(from)) {
        return input_failed(record->name, error);
    }
    return record->stream ? output_flush(record->stream, "a temporary file", error)
                          : output_failed("a temporary file", error);
}

// False for a line that does not tell, such as a title.
static bool tell_kind(char *line, RecordKind *kind) {
    line += strspn(line, " \t");
    if (*line == '{' || strncmp(line, GOLDEN_TITLE, strlen(GOLDEN_TITLE)) == 0) {
        *kind = *line == '{' ? RECORD_JSON_LOG : RECORD_GOLDEN;
        return true;
    }
    for (char *c = line; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    const bool header = strstr(line, "step") && strpbrk(line, ",;\t|");
    *kind = header && strstr(line, "hash") && !strstr(line, "body") ? RECORD_CSV_LOG : RECORD_TRACE;
    return header && (*kind == RECORD_CSV_LOG || strstr(line, "body"));
}

static bool go_to_start(const Record *record, Error *error) {
    return fseek(record->stream, 0, SEEK_SET) == 0 || input_failed(record->name, error);
}

static bool sniff(Record *record, Error *error) {
    if (!go_to_start(record, error)) {
        return false;
    }
    Lines lines = {.stream = record->stream, .name = record->name};
    bool ok = true;
    bool told = false;
    for (char *line = NULL; !told && lines.number < MOST_TITLE_LINES;) {
        ok = lines_next(&lines, false, &line, error);
        if (!ok || !line) {
            break;
        }
        told = tell_kind(line, &record->kind);
    }
    lines_free(&lines);
    return ok && go_to_start(record, error) &&
           (told || error_set(error, ERROR_INPUT, "%s: not a trace, a step log or a golden file",
                              record->name));
}

bool record_open(const char *path, Record *record, Error *error) {
    *record = (Record){.name = input_name(path)};
    if (strcmp(path, "-") == 0) {
        return spool(stdin, record, error) && sniff(record, error);
    }
    FILE *file = fopen(path, "rb");
    if (!file) {
        return input_failed(path, error);
    }
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && !S_ISFIFO(status.st_mode)) {
        record->stream = file;
        return sniff(record, error);
    }
    const bool ok = spool(file, record, error);
    fclose(file);
    return ok && sniff(record, error);
}

void record_close(Record *record) {
    if (record->stream) {
        fclose(record->stream);
    }
}

bool diff_records(const Record records[2], const DiffOptions *options, Difference *difference,
                  Error *error) {
    const bool traces = records[0].kind == RECORD_TRACE;
    if (traces != (records[1].kind == RECORD_TRACE)) {
        return error_set(error, ERROR_INPUT,
                         "%s is a trace and %s is not; `physim judge --log` makes a step log of a "
                         "trace",
                         records[!traces].name, records[traces].name);
    }
    difference->body = SCENARIO_NONE;
    return (traces ? diff_traces : diff_logs)(records, options, difference, error) &&
           text_check(&difference->body_name, error) && text_check(&difference->notes, error);
}

void difference_free(Difference *difference) {
    text_free(&difference->body_name);
    text_free(&difference->notes);
}
