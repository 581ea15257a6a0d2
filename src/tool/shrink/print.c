#include "tool/shrink/shrink.h"
#include "tool/support/escape.h"
#include "tool/support/json.h"

static const char *const list_names[LIST_COUNT] = {[LIST_BODIES] = "bodies",
                                                   [LIST_SHAPES] = "shapes",
                                                   [LIST_JOINTS] = "joints",
                                                   [LIST_EVENTS] = "events",
                                                   [LIST_SOFT_BODIES] = "soft_bodies"};

static bool has_soft_bodies(const Shrunk *shrunk) {
    return shrunk->before.entries[LIST_SOFT_BODIES] > 0;
}

static void print_line(FILE *stream, const char *label, const char *words) {
    fprintf(stream, "%-9s", label);
    escape_print(stream, ESCAPE_TERMINAL, words);
    fputc('\n', stream);
}

void shrunk_print(const Shrunk *shrunk, const char *command, FILE *stream) {
    static const char *const endings[] = {
        [SHRINK_FINISHED] = "",
        [SHRINK_OUT_OF_TRIES] = ", which is the limit: --tries allows more",
        [SHRINK_INTERRUPTED] = ", until it was interrupted: this is the smallest so far",
    };
    const int width = has_soft_bodies(shrunk) ? 12 : 7;
    fprintf(stream, "%-*s%8s%8s\n", width, "", "before", "after");
    for (ScenarioList list = 0; list < LIST_COUNT; list++) {
        if (shrunk->before.entries[list] > 0 || shrunk->after.entries[list] > 0) {
            fprintf(stream, "%-*s%8u%8u\n", width, list_names[list], shrunk->before.entries[list],
                    shrunk->after.entries[list]);
        }
    }
    if (has_soft_bodies(shrunk)) {
        fprintf(stream, "%-*s%8u%8u\n", width, "particles", shrunk->before.particles,
                shrunk->after.particles);
    }
    fprintf(stream, "%-*s%8u%8u\n\n", width, "steps", shrunk->before.steps, shrunk->after.steps);
    print_line(stream, "fault", shrunk->fault);
    print_line(stream, "fails", shrunk->method);
    if (*shrunk->control) {
        print_line(stream, "passes", shrunk->control);
    } else if (shrunk->keeps_value) {
        print_line(stream, "passes",
                   "no control: this keeps the value that was found, and may have lost its cause");
    }
    fprintf(stream, "%-9sstep %u of the original\n", "start", shrunk->start);
    fprintf(stream, "%-9s%u%s\n", "tries", shrunk->tries, endings[shrunk->ending]);
    if (command) {
        print_line(stream, "see it", command);
    }
}

static void print_size(Json *json, const char *key, const SceneSize *size, bool soft) {
    json_object(json, key);
    for (ScenarioList list = 0; list < LIST_COUNT; list++) {
        if (soft || list != LIST_SOFT_BODIES) {
            json_integer(json, list_names[list], size->entries[list]);
        }
    }
    if (soft) {
        json_integer(json, "particles", size->particles);
    }
    json_integer(json, "steps", size->steps);
    json_end(json);
}

void shrunk_print_json(const Shrunk *shrunk, FILE *stream) {
    static const char *const endings[] = {[SHRINK_FINISHED] = "finished",
                                          [SHRINK_OUT_OF_TRIES] = "out_of_tries",
                                          [SHRINK_INTERRUPTED] = "interrupted"};
    const Expectation *expectation = shrunk->scenario->expectations.at;
    Json json = json_start(stream, 1);
    json_object(&json, NULL);
    json_integer(&json, "format", 1);
    json_string(&json, "scenario", shrunk->scenario->name);
    json_string(&json, "method", shrunk->method);
    json_string(&json, "control", *shrunk->control ? shrunk->control : NULL);
    json_string(&json, "figure",
                expectation->kind == EXPECT_METRIC ? metric_names[expectation->metric] : NULL);
    json_string(&json, "fault", shrunk->fault);
    print_size(&json, "before", &shrunk->before, has_soft_bodies(shrunk));
    print_size(&json, "after", &shrunk->after, has_soft_bodies(shrunk));
    json_integer(&json, "start", shrunk->start);
    json_integer(&json, "tries", shrunk->tries);
    json_string(&json, "ending", endings[shrunk->ending]);
    json_end(&json);
}
