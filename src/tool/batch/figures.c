#include "tool/batch/figures.h"

#include "tool/support/number.h"

#include <math.h>
#include <string.h>

void put_text(TableRow row, const char *name, const char *text) {
    if (row.naming) {
        table_column(row.table, name);
    } else {
        table_text(row.table, text);
    }
}

void put_number(TableRow row, const char *name, double value) {
    if (row.naming) {
        table_column(row.table, name);
    } else {
        table_number(row.table, value);
    }
}

void put_time(TableRow row, const char *name, double value) {
    put_number(row, name, number_round(value, 4));
}

void put_status(TableRow row, TrialStatus status) {
    static const Colour colours[] = {COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW, COLOUR_YELLOW};
    put_text(row, "status", trial_status_names[status]);
    table_colour(row.table, colours[status]);
}

// The name is joined only once, not for every row.
static void put_compound(TableRow row, const char *prefix, const char *stem, const char *suffix,
                         double value) {
    char name[64] = "";
    if (row.naming) {
        snprintf(name, sizeof name, "%s%s%s", prefix, stem, suffix);
    }
    put_number(row, name, value);
}

static void put_work(TableRow row, const TrialResult *result, const char *suffix, double seconds) {
    put_compound(row, "", "work", suffix, result->work / seconds);
    for (int i = FIRST_WORK_COUNTER; i < COUNTER_COUNT; i++) {
        put_compound(row, "work_", counter_names[i], suffix, result->counts[i] / seconds);
    }
}

void put_figures(TableRow row, const TrialResult *result) {
    static const Metric counted[] = {METRIC_TUNNELING, METRIC_GHOSTS, METRIC_LIMIT_VIOLATIONS,
                                     METRIC_SNAGS, METRIC_MISSED_SENSORS};
    const double seconds = result->steps / result->hz;
    put_number(row, "expectations_failed", result->failures);
    for (int i = 0; i < FIRST_METRICS; i++) {
        put_number(row, metric_names[i], result->metrics.values[i]);
    }
    put_number(row, "reference_rms", result->reference_rms);
    put_number(row, "reference_max", result->reference_max);
    put_work(row, result, "", 1);
    for (size_t i = 0; i < COUNT_OF(counted); i++) {
        put_compound(row, "", metric_names[counted[i]], "_per_s",
                     result->metrics.values[counted[i]] / seconds);
    }
    put_work(row, result, "_per_s", seconds);
    put_time(row, "step_ms", result->step_ms);
    put_time(row, "step_ms_spread", result->step_ms_spread);
    char hash[HASH_TEXT_SIZE];
    put_text(row, "hash", trial_finished(result) ? hash_text(result->hash, hash) : NULL);
}

// The columns that people see, under shorter headings.
static const struct Shown {
    const char *name, *heading;
    double negligible; // it is left out if no value is above this
} shown[] = {
    {"status", "status", -1},
    {"tunneling", "tunneling", -1},
    {"ghosts", "ghosts", -1},
    {"limit_violations", "past limit", -1},
    {"max_limit_linear", "by m", 1e-6},
    {"max_limit_angular", "by rad", 1e-6},
    {"max_penetration", "overlap m", 1e-6},
    {"max_joint_error", "drift m", 1e-6},
    {"energy_gain", "gain J", 1e-6},
    {"snags", "snags", 0},
    {"missed_sensors", "missed", 0},
    {"lost_time", "lost s", 0},
    {"reference_rms", "error m", -1},
    {"work", "work", -1},
    {"step_ms", "step ms", -1},
    {"step_ms_spread", "±", -1},
    {"hash", "hash", -1},
};

static bool is_telling(const Table *table, size_t column, double negligible) {
    for (size_t row = 0; row < table_rows(table); row++) {
        const Cell *cell = table_cell(table, row, column);
        if (cell->kind == CELL_TEXT || (cell->kind != CELL_NULL && cell->number > negligible)) {
            return true;
        }
    }
    return false;
}

// NULL for a column that is left out.
static const char *heading_of(const Table *table, size_t column, size_t leading) {
    const char *name = table_column_name(table, column);
    if (column < leading) {
        return name;
    }
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        if (strcmp(name, shown[i].name) == 0) {
            return is_telling(table, column, shown[i].negligible) ? shown[i].heading : NULL;
        }
    }
    return NULL;
}

bool figures_print(const Table *table, size_t leading, TableFormat format, FILE *stream,
                   Error *error) {
    if (!table_is_for_people(format) || !table_check(table, error)) {
        return table_print(table, format, stream, error);
    }
    Table cut = {0};
    IndexArray kept = {0};
    for (uint32_t column = 0; column < table->columns.count; column++) {
        const char *heading = heading_of(table, column, leading);
        if (heading) {
            table_column(&cut, heading);
            cut.failed |= !ARRAY_PUSH(&default_allocator, kept, column);
        }
    }
    for (size_t row = 0; row < table_rows(table); row++) {
        for (uint32_t i = 0; i < kept.count; i++) {
            const Cell *cell = table_cell(table, row, kept.at[i]);
            if (kept.at[i] >= leading && cell->kind == CELL_NUMBER) {
                table_number(&cut, round(cell->number * 1e6) / 1e6); // hides rounding noise
            } else {
                table_copy(&cut, table, cell);
            }
        }
    }
    const bool ok = table_print(&cut, format, stream, error);
    ARRAY_FREE(&default_allocator, kept);
    table_free(&cut);
    return ok;
}
