// What is known of a sweep before it runs: whether its values make sense, and its identity.
#include "tool/batch/sweep.h"

#include "physim/physim.h"
#include "tool/support/input.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Checking {
    const Sweep *sweep;
    XXH64_state_t identity;
    Text *warnings;
} Checking;

static void note_text(Checking *checking, const char *text) {
    XXH64_update(&checking->identity, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void note_number(Checking *checking, double number) {
    note_text(checking, NUMBER(number));
}

static void add_warning(Text *warnings, const char *warning) {
    for (size_t i = 0; i < warnings->length; i += strlen(warnings->at + i) + 1) {
        if (strcmp(warnings->at + i, warning) == 0) {
            return;
        }
    }
    text_add_bytes(warnings, warning, strlen(warning) + 1);
}

static bool try_point(Checking *checking, uint64_t point, Error *error) {
    Text settings = {0};
    Scenario *scenario;
    const Trial *trial = sweep_trial(checking->sweep, point, &settings);
    const bool ok = trial_scenario(trial, checking->sweep->source, &settings, &scenario, error);
    text_free(&settings);
    if (!ok) {
        return false;
    }
    char hash[HASH_TEXT_SIZE], method[METHOD_TEXT_SIZE], expected[DESCRIPTION_SIZE];
    note_text(checking, hash_text(scenario_fingerprint(scenario), hash));
    note_text(checking, method_name(&scenario->method, method));
    for (uint32_t i = 0; i < scenario->expectations.count; i++) {
        note_text(checking,
                  describe_expectation(scenario, &scenario->expectations.at[i], expected));
    }
    for (uint32_t i = 0; i < scenario->warnings.count; i++) {
        add_warning(checking->warnings, scenario->warnings.at[i]);
    }
    scenario_destroy(scenario);
    return true;
}

// A value may be wrong only beside some others, as a lower limit above an upper one is. So it has a
// second chance, with the other keys at their last values instead of their first.
static bool try_value(Checking *checking, const Axis *axis, uint64_t place, Error *error) {
    const Grid *grid = checking->sweep->grid;
    Error second;
    return try_point(checking, grid_move(grid, axis, 0, place), error) ||
           (error->kind == ERROR_INPUT &&
            try_point(checking, grid_move(grid, axis, grid_size(grid) - 1, place), &second));
}

static bool try_axis(Checking *checking, const Axis *axis, Error *error) {
    note_text(checking, axis->key);
    uint64_t first = 0;
    for (uint32_t i = 0; i < axis->spans.count; i++) {
        const Span *span = &axis->spans.at[i];
        note_number(checking, (double)span->count);
        note_number(checking, span->logarithmic + 2 * span->whole);
        // The second value shows whether a key that wants whole numbers is getting them.
        const uint64_t tried[] = {0, 1, span->count - 1};
        for (size_t j = 0; j < COUNT_OF(tried) && j < span->count; j++) {
            char number[NUMBER_SIZE];
            note_text(checking, axis_value(axis, first + tried[j], number));
            if (!try_value(checking, axis, first + tried[j], error)) {
                return false;
            }
        }
        first += span->count;
    }
    return true;
}

// A trace counts by its content, since each machine may keep it in another place.
static bool note_reference(Checking *checking, const char *reference, Error *error) {
    if (!reference || strcmp(reference, "auto") == 0) {
        note_text(checking, reference);
        return true;
    }
    struct stat status;
    if (stat(reference, &status) == 0 && !S_ISREG(status.st_mode)) {
        return error_set(error, ERROR_INPUT,
                         "%s: every run reads the reference, so it must be a plain file",
                         reference);
    }
    FILE *stream = fopen(reference, "rb");
    if (!stream) {
        return input_failed(reference, error);
    }
    char block[BUFSIZ];
    while (!feof(stream) && !ferror(stream)) {
        XXH64_update(&checking->identity, block, fread(block, 1, sizeof block, stream));
    }
    const bool ok = !ferror(stream) || input_failed(reference, error);
    fclose(stream);
    return ok;
}

bool sweep_check(Sweep *sweep, Text *warnings, Error *error) {
    Checking checking = {.sweep = sweep, .warnings = warnings};
    XXH64_reset(&checking.identity, 0);
    const Trial *first = &sweep->trials[0];
    note_number(&checking, physim_physics_revision());
    note_number(&checking, first->options.no_referee);
    note_number(&checking, first->repeat);
    for (size_t i = 0; i < first->overrides.set_count; i++) {
        note_text(&checking, first->overrides.sets[i]);
    }
    for (uint64_t i = 0; i < grid_find(sweep->grid, "method")->count; i++) {
        note_text(&checking, sweep->trials[i].options.engine);
    }
    for (uint32_t i = 0; i < sweep->grid->axes.count; i++) {
        if (!try_axis(&checking, &sweep->grid->axes.at[i], error)) {
            return false;
        }
    }
    if (!note_reference(&checking, first->options.reference, error)) {
        return false;
    }
    sweep->identity = XXH64_digest(&checking.identity);
    return text_check(warnings, error);
}
