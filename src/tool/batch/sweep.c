#include "tool/batch/sweep.h"

#include "tool/batch/figures.h"
#include "tool/batch/jobs.h"
#include "tool/batch/sweep_file.h"
#include "tool/support/output.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const TrialResult no_result; // for naming the columns

uint64_t sweep_rows(const Sweep *sweep) {
    return (grid_size(sweep->grid) + sweep->shards - sweep->shard) / sweep->shards;
}

uint64_t sweep_run_of(const Sweep *sweep, uint64_t row) {
    return sweep->shard + row * sweep->shards;
}

const Trial *sweep_trial(const Sweep *sweep, uint64_t point, Text *settings) {
    const Axis *methods = grid_find(sweep->grid, "method");
    grid_add_settings(sweep->grid, point, methods, settings);
    return &sweep->trials[grid_place(sweep->grid, methods, point)];
}

// From `status` on.
static void put_result(TableRow row, const Sweep *sweep, const TrialResult *result) {
    char identity[HASH_TEXT_SIZE];
    put_status(row, result->status);
    put_text(row, "scenario", *result->scenario ? result->scenario : NULL);
    if (!grid_find(sweep->grid, "hz")) {
        put_number(row, "hz", result->hz);
    }
    if (!grid_find(sweep->grid, "steps")) {
        put_number(row, "steps", result->steps);
    }
    put_figures(row, result);
    put_text(row, "message", *result->message ? result->message : NULL);
    put_number(row, "runs", (double)grid_size(sweep->grid));
    put_text(row, "sweep", hash_text(sweep->identity, identity));
    put_number(row, "format", SWEEP_FORMAT);
    put_later_figures(row, result);
    put_verdict(row, result); // last, since a word that was cut short shows, and a number does not
}

void sweep_result_columns(Table *table) {
    static const Grid no_keys;
    put_result((TableRow){table, true}, &(Sweep){.grid = &no_keys}, &no_result);
}

SweepWriter sweep_writer(const Sweep *sweep, TableFormat format) {
    SweepWriter writer = {.format = format, .leading = 1 + sweep->grid->axes.count};
    Table others = {0};
    table_column(&others, "run");
    put_result((TableRow){&others, true}, sweep, &no_result);
    table_column(&writer.table, "run");
    for (uint32_t i = 0; i < sweep->grid->axes.count; i++) {
        // A scenario's parameter may have the name of a figure.
        const char *key = sweep->grid->axes.at[i].key;
        Text name = {0};
        text_printf(&name, "%s%s", table_find_column(&others, key) == SIZE_MAX ? "" : "vary.", key);
        table_column(&writer.table, text_string(&name));
        writer.table.failed |= name.failed || others.failed;
        text_free(&name);
    }
    put_result((TableRow){&writer.table, true}, sweep, &no_result);
    table_free(&others);
    return writer;
}

static void add_values(const Grid *grid, uint64_t point, Table *table) {
    for (uint32_t i = 0; i < grid->axes.count; i++) {
        const Axis *axis = &grid->axes.at[i];
        char digits[NUMBER_SIZE];
        table_value(table, axis_value(axis, grid_place(grid, axis, point), digits));
    }
}

typedef struct Sweeping {
    const Sweep *sweep;
    uint64_t first_row;
    SweepWriter *writer;
    const char *path;
    SweepTally *tally;
    Progress progress;
    bool on_terminal; // the rows share it with the progress bar
} Sweeping;

static void run_row(void *context, uint64_t index, void *result) {
    const Sweeping *sweeping = context;
    const Sweep *sweep = sweeping->sweep;
    Text settings = {0};
    const uint64_t point = sweep_run_of(sweep, sweeping->first_row + index) - 1;
    trial_run(sweep_trial(sweep, point, &settings), sweep->source, &settings, result);
    text_free(&settings);
}

static void count_row(SweepTally *tally, uint64_t run, const TrialResult *result) {
    tally->statuses[result->status]++;
    tally->faulty += trial_is_faulty(result);
    if (trial_finished(result)) {
        tally->step_ms += isnan(result->step_ms) ? 0 : result->step_ms;
        tally->referee_ms += result->referee_ms;
    } else if (tally->first_error.kind == ERROR_NONE) {
        error_set(&tally->first_error, ERROR_RUN, "run %" PRIu64 ": %s", run, result->message);
    }
}

static bool write_row(void *context, uint64_t index, const void *result, Error *error) {
    Sweeping *sweeping = context;
    SweepWriter *writer = sweeping->writer;
    const uint64_t row = sweeping->first_row + index, run = sweep_run_of(sweeping->sweep, row);
    count_row(sweeping->tally, run, result);
    table_number(&writer->table, (double)run);
    add_values(sweeping->sweep->grid, run - 1, &writer->table);
    put_result((TableRow){&writer->table, false}, sweeping->sweep, result);
    if (sweeping->on_terminal) {
        progress_clear(&sweeping->progress);
    }
    if (!sweep_writer_row(writer, error) || !output_flush(writer->stream, sweeping->path, error)) {
        return false;
    }
    progress_update(&sweeping->progress, row + 1);
    return true;
}

bool sweep_write(const Sweep *sweep, uint64_t first_row, SweepWriter *writer, const char *path,
                 SweepTally *tally, Error *error) {
    Sweeping sweeping = {.sweep = sweep,
                         .first_row = first_row,
                         .writer = writer,
                         .path = path,
                         .tally = tally,
                         .progress = progress_start("runs", first_row, sweep_rows(sweep)),
                         .on_terminal =
                             terminal_is(writer->stream) && !table_is_for_people(writer->format)};
    const Jobs jobs = {.count = sweep_rows(sweep) - first_row,
                       .threads = sweep->jobs,
                       .result_size = sizeof(TrialResult),
                       .work = run_row,
                       .deliver = write_row,
                       .context = &sweeping};
    if (first_row == 0) {
        sweep_writer_begin(writer);
    }
    const bool ok = table_check(&writer->table, error) && jobs_run(&jobs, error);
    progress_clear(&sweeping.progress);
    return ok && sweep_writer_end(writer, error) && output_flush(writer->stream, path, error);
}
