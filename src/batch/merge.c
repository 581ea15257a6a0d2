#include "batch/merge.h"

#include "batch/sweep_file.h"
#include "batch/sweep_writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

typedef struct Merge {
    SweepFile *shards;
    size_t count;
    size_t latest; // the shard that gave the last row
    uint64_t runs, sweep;
    const char *model; // the name of the shard that those two and the columns came from
    SweepWriter writer;
} Merge;

// Every shard is open at once, and a cluster may make more than the usual limit of 1024.
static void allow_many_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static bool adopt_model(Merge *merge, Error *error) {
    for (size_t i = 0; i < merge->count; i++) {
        const SweepFile *shard = &merge->shards[i];
        if (shard->run > 0) {
            merge->model = shard->name;
            merge->runs = shard->runs;
            merge->sweep = shard->sweep;
            merge->writer.leading = shard->leading;
            for (size_t column = 0; column < shard->table.columns.count; column++) {
                table_column(&merge->writer.table, table_column_name(&shard->table, column));
            }
            return table_check(&merge->writer.table, error);
        }
    }
    return error_set(error, ERROR_INPUT, "%s: no shard holds any rows", merge->shards[0].name);
}

static bool check_belongs(const Merge *merge, const SweepFile *shard, Error *error) {
    const bool same_row =
        shard->run == 0 || (shard->sweep == merge->sweep && shard->runs == merge->runs);
    if (same_row && (shard->table.columns.count == 0 ||
                     table_same_columns(&shard->table, &merge->writer.table))) {
        return true;
    }
    return error_set(error, ERROR_INPUT,
                     "%s:%" PRIu64 ": not of the same sweep as %s: the scenario, the options or "
                     "physim's release differ",
                     shard->name, shard->line, merge->model);
}

static bool report_missing(const Merge *merge, uint64_t run, Error *error) {
    for (size_t i = 0; i < merge->count; i++) {
        if (merge->shards[i].torn) {
            return error_set(error, ERROR_INPUT,
                             "run %" PRIu64 " of %" PRIu64 " is missing, and %s ends within a row: "
                             "run its sweep again to finish it",
                             run, merge->runs, merge->shards[i].name);
        }
    }
    return error_set(error, ERROR_INPUT,
                     "run %" PRIu64 " of %" PRIu64 " is missing: the shard that has it was left "
                     "out, or is unfinished and needs to be run again",
                     run, merge->runs);
}

// Shards take turns, so the search starts after the one that gave the last row.
static SweepFile *find_run(Merge *merge, uint64_t run) {
    for (size_t i = 0; i < merge->count; i++) {
        merge->latest = (merge->latest + 1) % merge->count;
        if (merge->shards[merge->latest].run == run) {
            return &merge->shards[merge->latest];
        }
    }
    return NULL;
}

// No shard may still stand at a run that has been written.
static bool check_not_doubled(const Merge *merge, uint64_t written, Error *error) {
    for (size_t i = 0; i < merge->count; i++) {
        const SweepFile *shard = &merge->shards[i];
        if (shard->run > 0 && shard->run <= written) {
            return error_set(error, ERROR_INPUT,
                             "%s:%" PRIu64 ": run %" PRIu64 " is doubled: a shard was given twice, "
                             "or two overlap",
                             shard->name, shard->line, shard->run);
        }
    }
    return true;
}

static bool copy_rows(Merge *merge, Error *error) {
    sweep_writer_begin(&merge->writer);
    for (uint64_t run = 1; run <= merge->runs; run++) {
        SweepFile *shard = find_run(merge, run);
        if (!shard) {
            return check_not_doubled(merge, run - 1, error) && report_missing(merge, run, error);
        }
        for (size_t column = 0; column < shard->table.columns.count; column++) {
            table_copy(&merge->writer.table, &shard->table, table_cell(&shard->table, 0, column));
        }
        if (!sweep_writer_row(&merge->writer, error) || !sweep_file_next(shard, error) ||
            !check_belongs(merge, shard, error)) {
            return false;
        }
    }
    return check_not_doubled(merge, merge->runs, error) && sweep_writer_end(&merge->writer, error);
}

bool merge_shards(const char *const *paths, size_t count, TableFormat format, FILE *stream,
                  Error *error) {
    Merge merge = {.shards = calloc(count, sizeof *merge.shards),
                   .count = count,
                   .writer = {.format = format, .stream = stream}};
    if (!merge.shards) {
        return error_no_memory(error);
    }
    allow_many_files();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = sweep_file_open(&merge.shards[i], paths[i], error);
    }
    ok = ok && adopt_model(&merge, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = check_belongs(&merge, &merge.shards[i], error);
    }
    ok = ok && copy_rows(&merge, error);
    for (size_t i = 0; i < count; i++) {
        sweep_file_close(&merge.shards[i]);
    }
    free(merge.shards);
    table_free(&merge.writer.table);
    return ok;
}
