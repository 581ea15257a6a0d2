#include "tool/run/golden.h"

#include "tool/support/input.h"
#include "tool/support/number.h"
#include "tool/support/spelling.h"

#include <math.h>
#include <string.h>

enum {
    GOLDEN_FORMAT = 2,
    MOST_WORDS = 3,
};

Golden golden_of_run(const Scenario *scenario, const char *engine, RunResult *result) {
    Golden golden = {.physics = physim_physics_revision(),
                     .scenario = scenario_fingerprint(scenario),
                     .inputs = golden_inputs_of(scenario),
                     .method = scenario->method,
                     .metrics = result->metrics,
                     .hash = result->hash,
                     .hashes = result->hashes};
    snprintf(golden.engine, sizeof golden.engine, "%s", engine ? engine : "");
    result->hashes = (KeyArray){0};
    return golden;
}

void golden_free(Golden *golden) {
    ARRAY_FREE(&default_allocator, golden->hashes);
}

static void write_method(const Method *method, FILE *stream) {
    fprintf(stream, "preset %s\n", preset_names[method->preset]);
    for (int i = 0; i < METHOD_SETTING_COUNT; i++) {
        const MethodSetting *setting = &method_settings[i];
        char value[METHOD_TEXT_SIZE];
        if (method_setting_applies(method, setting)) {
            fprintf(stream, "set %s %s\n", setting->name, method_value(method, setting, value));
        }
    }
}

void golden_write(const Golden *golden, FILE *stream) {
    char hash[HASH_TEXT_SIZE];
    fprintf(stream, GOLDEN_TITLE "\nformat %d\nphysics %u\nscenario %s\n", GOLDEN_FORMAT,
            golden->physics, hash_text(golden->scenario, hash));
    golden_inputs_write(&golden->inputs, stream);
    fputc('\n', stream);
    if (*golden->engine) {
        fprintf(stream, "engine %s\n", golden->engine);
    } else {
        write_method(&golden->method, stream);
    }
    fputc('\n', stream);
    for (int i = 0; i < METRIC_COUNT; i++) {
        const double value = golden->metrics.values[i];
        fprintf(stream, "metric %s %s\n", metric_names[i],
                isfinite(value) ? NUMBER(value + 0.0) : "null");
    }
    fprintf(stream, "\nhash %s\nsteps %u\n", hash_text(golden->hash, hash),
            golden->hashes.count - 1);
    for (uint32_t step = 0; step < golden->hashes.count; step++) {
        fprintf(stream, "%u %s\n", step, hash_text(golden->hashes.at[step], hash));
    }
}

// The lines that every file has once, in the order that it has them.
typedef enum Part {
    PART_FORMAT,
    PART_PHYSICS,
    PART_SCENARIO,
    PART_METHOD,
    PART_HASH,
    PART_STEPS,
    PART_COUNT,
} Part;

static const char *const part_names[PART_COUNT] = {"format", "physics", "scenario",
                                                   "preset", "hash",    "steps"};

typedef struct Parser {
    Golden *golden;
    Part next;
    uint64_t steps;
    bool has_metric[METRIC_COUNT];
    const char *words[MOST_WORDS + 1]; // of the line; those that it lacks are empty
} Parser;

static bool unexpected(const char *wanted, Error *error) {
    return error_set(error, ERROR_INPUT, "expected %s", wanted);
}

// A figure that is left out would never be compared.
static bool check_metrics(const Parser *parser, Error *error) {
    for (int i = 0; i < FIRST_METRICS; i++) {
        if (!parser->has_metric[i]) {
            return error_set(error, ERROR_INPUT, "expected the line \"metric %s\" before this",
                             metric_names[i]);
        }
    }
    return true;
}

static bool parse_part(Parser *parser, Error *error) {
    Golden *golden = parser->golden;
    const char *value = parser->words[1];
    const bool engine = parser->next == PART_METHOD && strcmp(parser->words[0], "engine") == 0;
    if ((!engine && strcmp(parser->words[0], part_names[parser->next]) != 0) || !*value ||
        *parser->words[2]) {
        return error_set(error, ERROR_INPUT, "expected the line \"%s\"", part_names[parser->next]);
    }
    uint64_t number = 0;
    const bool counted = number_parse_count(value, UINT32_MAX - 1, &number);
    switch (parser->next++) {
    case PART_FORMAT:
        return (counted && number <= GOLDEN_FORMAT) ||
               error_set(error, ERROR_INPUT, "format %s is newer than this release reads", value);
    case PART_PHYSICS:
        golden->physics = (uint32_t)number;
        return counted || unexpected("a revision", error);
    case PART_SCENARIO:
        return hash_parse(value, &golden->scenario) || unexpected("a hash", error);
    case PART_METHOD:
        snprintf(golden->engine, sizeof golden->engine, "%s", engine ? value : "");
        return engine || method_parse(value, &golden->method, error);
    case PART_HASH:
        return check_metrics(parser, error) &&
               (hash_parse(value, &golden->hash) || unexpected("a hash", error));
    default:
        parser->steps = number;
        return counted || unexpected("a number of steps", error);
    }
}

static bool parse_metric(Parser *parser, Error *error) {
    double value = NAN;
    if (strcmp(parser->words[2], "null") != 0 && !number_parse(parser->words[2], &value)) {
        return unexpected("a number or null", error);
    }
    const char *name = parser->words[1];
    Spelling spelling = {.word = name};
    for (int i = 0; i < METRIC_COUNT; i++) {
        if (strcmp(name, metric_names[i]) == 0) {
            const bool first = !parser->has_metric[i];
            parser->has_metric[i] = true;
            parser->golden->metrics.values[i] = value;
            return first || error_set(error, ERROR_INPUT, "the metric %s is given twice", name);
        }
        spelling_offer(&spelling, metric_names[i]);
    }
    return spelling.nearest
               ? error_set(error, ERROR_INPUT, "unknown metric \"%s\"; did you mean %s?", name,
                           spelling.nearest)
               : error_set(error, ERROR_INPUT, "unknown metric \"%s\"", name);
}

static bool parse_step(Parser *parser, Error *error) {
    KeyArray *hashes = &parser->golden->hashes;
    uint64_t step = 0;
    uint64_t hash = 0;
    if (hashes->count > parser->steps) {
        return unexpected("the end of the file", error);
    }
    if (!number_parse_count(parser->words[0], UINT32_MAX, &step) || step != hashes->count ||
        !hash_parse(parser->words[1], &hash) || *parser->words[2]) {
        return error_set(error, ERROR_INPUT, "expected step %u and its hash", hashes->count);
    }
    return ARRAY_PUSH(&default_allocator, *hashes, hash) || error_no_memory(error);
}

static bool parse_line(Parser *parser, char *line, Error *error) {
    for (int i = 0; i <= MOST_WORDS; i++) {
        const char *word = strtok_r(line, " \t\r", &line);
        parser->words[i] = word ? word : "";
    }
    const char *first = parser->words[0];
    if (!*first) {
        return true;
    }
    if (strncmp(first, "<<<<<<<", 7) == 0) {
        return error_set(error, ERROR_INPUT, "it holds an unresolved merge");
    }
    if (*parser->words[MOST_WORDS]) {
        return error_set(error, ERROR_INPUT, "expected the end of the line, not \"%s\"",
                         parser->words[MOST_WORDS]);
    }
    if (parser->next == PART_METHOD && strcmp(first, "input") == 0) {
        return golden_inputs_set(&parser->golden->inputs, parser->words[1], parser->words[2],
                                 error);
    }
    if (parser->next == PART_HASH && strcmp(first, "set") == 0) {
        return method_set(&parser->golden->method, parser->words[1], parser->words[2], error);
    }
    if (parser->next == PART_HASH && strcmp(first, "metric") == 0) {
        return parse_metric(parser, error);
    }
    return parser->next < PART_COUNT ? parse_part(parser, error) : parse_step(parser, error);
}

bool golden_parse(const char *path, char *text, Golden *golden, Error *error) {
    *golden = (Golden){.method = method_default(), .metrics = metrics_unknown()};
    if (strncmp(text, GOLDEN_TITLE, strlen(GOLDEN_TITLE)) != 0) {
        return error_set(error, ERROR_INPUT, "%s: not a golden file", path);
    }
    Parser parser = {.golden = golden};
    size_t number = 1;
    for (char *end = strchr(text, '\n'); end;) {
        char *line = end + 1;
        end = strchr(line, '\n');
        if (end) {
            *end = '\0';
        }
        number++;
        Error cause;
        if (!parse_line(&parser, line, &cause)) {
            return error_set(error, cause.kind, "%s:%zu: %s", path, number, cause.message);
        }
    }
    return (parser.next == PART_COUNT && golden->hashes.count > parser.steps) ||
           error_set(error, ERROR_INPUT, "%s: the golden file is truncated", path);
}

bool golden_read(const char *path, Golden *golden, Error *error) {
    *golden = (Golden){0};
    Text text = {0};
    const bool ok = input_read_text(path, UINT32_MAX, &text, error) &&
                    golden_parse(path, text.at, golden, error);
    text_free(&text);
    return ok;
}

uint32_t golden_first_difference(const Golden *a, const Golden *b) {
    uint32_t step = 0;
    while (step < a->hashes.count && step < b->hashes.count &&
           a->hashes.at[step] == b->hashes.at[step]) {
        step++;
    }
    return step == a->hashes.count && step == b->hashes.count ? NO_STEP : step;
}

bool golden_same_method(const Golden *then, const Golden *now, Text *changes) {
    char was[METHOD_TEXT_SIZE];
    char is[METHOD_TEXT_SIZE];
    if (*then->engine || *now->engine) {
        if (strcmp(then->engine, now->engine) == 0) {
            return true;
        }
        text_printf(changes, "%s, now %s",
                    *then->engine ? then->engine : method_name(&then->method, was),
                    *now->engine ? now->engine : method_name(&now->method, is));
        return false;
    }
    bool same = true;
    for (int i = 0; i < METHOD_SETTING_COUNT; i++) {
        const MethodSetting *setting = &method_settings[i];
        if (method_setting_applies(&now->method, setting) &&
            strcmp(method_value(&then->method, setting, was),
                   method_value(&now->method, setting, is)) != 0) {
            text_printf(changes, "%s%s %s, now %s", same ? "" : "; ", setting->name, was, is);
            same = false;
        }
    }
    return same;
}
