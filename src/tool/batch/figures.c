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

static void put_named_status(TableRow row, const char *name, TrialStatus status) {
    static const Colour colours[] = {COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW, COLOUR_YELLOW};
    put_text(row, name, trial_status_names[status]);
    table_colour(row.table, colours[status]);
}

void put_status(TableRow row, TrialStatus status) {
    put_named_status(row, "status", status);
}

void put_verdict(TableRow row, const TrialResult *result) {
    if (!trial_is_faulty(result)) {
        put_named_status(row, "verdict", result->status);
        return;
    }
    put_text(row, "verdict", verdict_name(false, &result->metrics));
    table_colour(row.table, COLOUR_RED);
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

void put_later_figures(TableRow row, const TrialResult *result) {
    for (int i = FIRST_METRICS; i < METRIC_COUNT; i++) {
        put_number(row, metric_names[i], result->metrics.values[i]);
    }
    for (int i = FIRST_METRICS; i < METRIC_COUNT; i++) {
        put_compound(row, "", metric_names[i], "_per_s",
                     result->metrics.values[i] / (result->steps / result->hz));
    }
}

// The columns that people see, in their order and under shorter headings.
static const struct Shown {
    const char *name, *heading;
    double negligible; // it is left out if no value is above this
} shown[] = {
    {"verdict", "verdict", -1},
    {"status", "status", -1}, // only in a stored table that has no verdict
    {"tunneling", "tunneling", -1},
    {"ghosts", "ghosts", -1},
    {"limit_violations", "past limit", -1},
    {"max_limit_linear", "by m", 1e-6},
    {"max_limit_angular", "by rad", 1e-6},
    {"energy_spikes", "spikes", 0},
    {"energy_leaks", "leaks", 0},
    {"momentum_errors", "momentum", 0},
    {"bounce_errors", "bounces", 0},
    {"joint_gaps", "gaps", 0},
    {"deep_overlaps", "sunk", 0},
    {"jumps", "jumps", 0},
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

static void keep_column(Table *cut, IndexArray *kept, size_t column, const char *heading) {
    table_column(cut, heading);
    cut->failed |= !ARRAY_PUSH(&default_allocator, *kept, (uint32_t)column);
}

// SIZE_MAX if there is none. A varied key may have the same name.
static size_t find_figure(const Table *table, size_t leading, const char *name) {
    for (size_t column = leading; column < table->columns.count; column++) {
        if (strcmp(table_column_name(table, column), name) == 0) {
            return column;
        }
    }
    return SIZE_MAX;
}

static void choose_columns(const Table *table, size_t leading, Table *cut, IndexArray *kept) {
    const size_t faulty = find_figure(table, leading, "faulty");
    const bool has_verdict = find_figure(table, leading, "verdict") != SIZE_MAX;
    for (size_t column = 0; column < leading && column < table->columns.count; column++) {
        const char *name = table_column_name(table, column);
        keep_column(cut, kept, column, name);
        if (faulty != SIZE_MAX && strcmp(name, "passed") == 0) {
            keep_column(cut, kept, faulty, "of them faulty");
        }
    }
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const size_t column = find_figure(table, leading, shown[i].name);
        if (column != SIZE_MAX && is_telling(table, column, shown[i].negligible) &&
            !(has_verdict && strcmp(shown[i].name, "status") == 0)) {
            keep_column(cut, kept, column, shown[i].heading);
        }
    }
}

bool figures_print(const Table *table, size_t leading, TableFormat format, FILE *stream,
                   Error *error) {
    if (!table_is_for_people(format) || !table_check(table, error)) {
        return table_print(table, format, stream, error);
    }
    Table cut = {0};
    IndexArray kept = {0};
    choose_columns(table, leading, &cut, &kept);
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
