// Scenarios from text, for tests. Single quotes stand for double ones, to spare the backslashes.
#pragma once

#include "tool/import/open.h"

// Each takes KEY=VALUE settings after the text.
#define LOAD(...) load_scenario(NULL, (const char *const[]){__VA_ARGS__, NULL})
#define IMPORT(options, ...) load_scenario(options, (const char *const[]){__VA_ARGS__, NULL})
// Loading fails, with a message that holds `expected`.
#define assert_refused(expected, ...)                                                              \
    check_refused(expected, (const char *const[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)
// Frees both.
#define assert_same_scenario(a, b) check_same_scenario(a, b, __FILE__, __LINE__)
#define assert_vector(v, expected_x, expected_y)                                                   \
    (assert_near((v).x, expected_x, 1e-9), assert_near((v).y, expected_y, 1e-9))

Scenario *load_scenario(const ImportOptions *options, const char *const *text_and_sets);
void check_refused(const char *expected, const char *const *text_and_sets, const char *file,
                   int line);
void check_same_scenario(Scenario *a, Scenario *b, const char *file, int line);
bool has_warning(const Scenario *scenario, const char *text);
// The flat form, which the caller frees.
char *flat_text(const Scenario *scenario);
