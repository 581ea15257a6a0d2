#include "engine/2d/math/dvec.h"
#include "tool/run/log_reader.h"

#include <string.h>

static bool is_timing(const char *name) {
    const char *unit = strrchr(name, '_');
    return unit && (strcmp(unit, "_us") == 0 || strcmp(unit, "_ms") == 0);
}

// A figure that either side lacks is not compared. Returns whether it was.
static bool compare_figure(const char *name, double a, double b, const DiffOptions *options,
                           Difference *difference) {
    if (isnan(a) || isnan(b)) {
        return false;
    }
    difference->largest = dmax(difference->largest, fabs(a - b));
    if (fabs(a - b) > options->tolerance && difference->kind == DIFFERENCE_NONE) {
        difference->kind = DIFFERENCE_VALUE;
        snprintf(difference->field, sizeof difference->field, "%s", name);
        difference->values[0] = a;
        difference->values[1] = b;
    }
    return true;
}

// Returns whether there was a figure to compare.
static bool compare_row(const LogReader *a, const LogReader *b, const DiffOptions *options,
                        Difference *difference) {
    if (!options->loose && a->hash != b->hash) {
        difference->kind = DIFFERENCE_HASH;
        snprintf(difference->field, sizeof difference->field, "hash");
        difference->hashes[0] = a->hash;
        difference->hashes[1] = b->hash;
    }
    bool compared = false;
    for (uint32_t i = 0; i < a->figure_count; i++) {
        const LogFigure *figure = &a->figures[i];
        if (!is_timing(figure->name) && strcmp(figure->name, "step") != 0) {
            compared |= compare_figure(figure->name, figure->value, log_figure(b, figure->name),
                                       options, difference);
        }
    }
    return compared;
}

static bool compare_rows(LogReader readers[2], const DiffOptions *options, Difference *difference,
                         bool *compared, Error *error) {
    LogReader *a = &readers[0];
    LogReader *b = &readers[1];
    // The log of a resumed run starts late.
    difference->first_step = a->step > b->step ? a->step : b->step;
    for (int side = 0; side < 2; side++) {
        while (readers[side].step < difference->first_step) {
            if (!log_reader_next(&readers[side], error)) {
                return false;
            }
            if (readers[side].ended) {
                return error_set(error, ERROR_INPUT, "the files have no step in common");
            }
        }
    }
    while (!a->ended || !b->ended) {
        if (a->ended || b->ended || a->step != b->step) {
            difference->kind = DIFFERENCE_STEP;
            difference->side = a->ended || (!b->ended && b->step < a->step);
            difference->step = readers[difference->side].step;
            return true;
        }
        difference->step = difference->last_step = a->step;
        *compared |= compare_row(a, b, options, difference);
        if (difference->kind != DIFFERENCE_NONE) {
            return true;
        }
        if (!log_reader_next(a, error) || !log_reader_next(b, error)) {
            return false;
        }
    }
    return true;
}

// What went into two golden files explains a difference, but is none itself.
static void note_inputs(const Golden *a, const Golden *b, Text *notes) {
    if (a->physics != b->physics) {
        text_printf(notes, "the physics revisions are %u and %u\n", a->physics, b->physics);
    }
    if (a->scenario != b->scenario) {
        text_add(notes, "they are of different scenarios\n");
    }
    Text changes = {0};
    if (!golden_same_method(a, b, &changes)) {
        text_printf(notes, "the method changed: %s\n", text_string(&changes));
    }
    text_free(&changes);
}

static bool compare_goldens(const Golden *a, const Golden *b, const DiffOptions *options,
                            Difference *difference) {
    note_inputs(a, b, &difference->notes);
    if (difference->kind == DIFFERENCE_NONE) {
        difference->step = NAN;
    }
    bool compared = false;
    for (int i = 0; i < METRIC_COUNT; i++) {
        compared |= compare_figure(metric_names[i], a->metrics.values[i], b->metrics.values[i],
                                   options, difference);
    }
    return compared;
}

bool diff_logs(const Record records[2], const DiffOptions *options, Difference *difference,
               Error *error) {
    LogReader readers[2] = {0};
    bool compared = false;
    bool ok = log_reader_open(&records[0], &readers[0], error) &&
              log_reader_open(&records[1], &readers[1], error) &&
              compare_rows(readers, options, difference, &compared, error);
    if (ok && records[0].kind == RECORD_GOLDEN && records[1].kind == RECORD_GOLDEN) {
        compared = compare_goldens(&readers[0].golden, &readers[1].golden, options, difference);
    }
    if (ok && options->loose && !compared) {
        ok = error_set(error, ERROR_INPUT,
                       "--tolerance compares figures, and these files have only hashes in common");
    }
    log_reader_free(&readers[0]);
    log_reader_free(&readers[1]);
    return ok;
}
