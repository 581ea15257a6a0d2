#include "support/scenarios.h"

#include "support/check.h"
#include "tool/scenario/write.h"

#include <string.h>

static bool try_load(const ImportOptions *options, const char *const *words, Scenario **scenario,
                     Error *error) {
    Text text = {0};
    text_add(&text, words[0]);
    assert_false(text.failed);
    for (char *at = strchr(text.at, '\''); at; at = strchr(at, '\'')) {
        *at = '"';
    }
    ScenarioOverrides overrides = {.sets = words + 1};
    while (overrides.sets[overrides.set_count]) {
        overrides.set_count++;
    }
    ScenarioSource *source;
    const bool loaded = scenario_source_parse("test.json", &text, options, &source, error) &&
                        scenario_create(source, &overrides, scenario, error);
    scenario_source_destroy(source);
    return loaded;
}

Scenario *load_scenario(const ImportOptions *options, const char *const *text_and_sets) {
    Scenario *scenario = NULL;
    Error error;
    if (!try_load(options, text_and_sets, &scenario, &error)) {
        fail_msg("%s", error.message);
    }
    return scenario;
}

void check_refused(const char *expected, const char *const *text_and_sets, const char *file,
                   int line) {
    Scenario *scenario;
    Error error = {.message = "no failure"};
    if (try_load(NULL, text_and_sets, &scenario, &error) || error.kind != ERROR_INPUT ||
        !strstr(error.message, expected)) {
        print_error("wanted: %s\ngot: %s\n", expected, error.message);
        _fail(file, line);
    }
}

void check_same_scenario(Scenario *a, Scenario *b, const char *file, int line) {
    if (scenario_fingerprint(a) != scenario_fingerprint(b)) {
        scenario_write(a, stderr);
        scenario_write(b, stderr);
        _fail(file, line);
    }
    scenario_destroy(a);
    scenario_destroy(b);
}

bool has_warning(const Scenario *scenario, const char *text) {
    for (uint32_t i = 0; i < scenario->warnings.count; i++) {
        if (strstr(scenario->warnings.at[i], text)) {
            return true;
        }
    }
    return false;
}

char *flat_text(const Scenario *scenario) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    scenario_write(scenario, stream);
    assert_int_equal(fclose(stream), 0);
    return text;
}
