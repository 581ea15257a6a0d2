#include "tool/batch/bench.h"

#include "physim/physim.h"
#include "tool/batch/figures.h"
#include "tool/support/number.h"

#include <math.h>
#include <sys/resource.h>

static const char *phase_name(int phase) {
    return phase < PHASE_COUNT ? phase_names[phase] : "remainder";
}

static double steps_a_second(const Bench *bench) {
    return 1000 * bench->steps / bench->step_ms.median;
}

static const char *verdict_of(const Bench *bench) {
    static const char *const names[] = {"same", "slower", "faster", "inconclusive"};
    return bench->has_baseline ? names[bench->verdict] : NULL;
}

static double against_baseline(const Bench *bench, double value) {
    return bench->has_baseline ? value : NAN;
}

// For programs.
static void put_record(TableRow row, const Bench *bench) {
    char hash[HASH_TEXT_SIZE];
    put_text(row, "scenario", bench->scenario);
    put_text(row, "method", bench->method);
    put_text(row, "file", bench->file);
    put_text(row, "fingerprint", hash_text(bench->fingerprint, hash));
    put_number(row, "bodies", bench->bodies);
    put_number(row, "hz", bench->hz);
    put_number(row, "steps", bench->steps);
    put_number(row, "threads", bench->threads);
    put_text(row, "simd", bench->simd);
    put_number(row, "repeats", (double)bench->step_ms.count);
    put_time(row, "step_ms", bench->step_ms.median);
    put_time(row, "step_ms_spread", bench->step_ms.deviation);
    put_time(row, "step_ms_min", bench->step_ms.least);
    put_time(row, "step_ms_max", bench->step_ms.most);
    put_time(row, "steps_per_s", steps_a_second(bench));
    put_time(row, "real_time_factor", steps_a_second(bench) / bench->hz);
    put_time(row, "p99_step_us", bench->p99_step_us);
    put_time(row, "worst_step_us", bench->worst_step_us);
    for (int i = 0; i <= PHASE_COUNT; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s_ms", phase_name(i));
        put_time(row, name, bench->phase_ms[i]);
    }
    put_number(row, "peak_memory_bytes", bench->peak_bytes);
    put_text(row, "hash", hash_text(bench->hash, hash));
    put_time(row, "baseline_step_ms", against_baseline(bench, bench->baseline_ms.median));
    put_time(row, "change", against_baseline(bench, bench->change));
    put_time(row, "noise", against_baseline(bench, bench->noise));
    put_text(row, "verdict", verdict_of(bench));
}

static double percent(double share) {
    return round(1000 * share) / 10;
}

// The three tables for people.
static void put_speed(TableRow row, const Bench *bench) {
    char hash[HASH_TEXT_SIZE];
    put_number(row, "runs", (double)bench->step_ms.count);
    put_number(row, "step ms", bench->step_ms.median);
    put_number(row, "± %", percent(bench->step_ms.deviation / bench->step_ms.median));
    put_time(row, "steps/s", steps_a_second(bench));
    put_time(row, "× real time", steps_a_second(bench) / bench->hz);
    put_number(row, "p99 µs", number_round(bench->p99_step_us, 3));
    put_number(row, "worst µs", number_round(bench->worst_step_us, 3));
    put_number(row, "peak MB", number_round(bench->peak_bytes / 1e6, 3));
    put_text(row, "hash", hash_text(bench->hash, hash));
}

static void put_phases(TableRow row, const Bench *bench) {
    for (int i = 0; i <= PHASE_COUNT; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s %%", phase_name(i));
        put_number(row, name, percent(bench->phase_ms[i] / bench->step_ms.median));
    }
}

static void put_change(TableRow row, const Bench *bench) {
    put_number(row, "baseline ms", against_baseline(bench, bench->baseline_ms.median));
    put_number(row, "now ms", bench->step_ms.median);
    put_number(row, "change %", against_baseline(bench, percent(bench->change)));
    put_number(row, "noise %", against_baseline(bench, percent(bench->noise)));
    put_text(row, "verdict", bench->has_baseline ? verdict_of(bench) : "new");
    static const Colour colours[] = {COLOUR_NONE, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW};
    table_colour(row.table, colours[bench->verdict]);
}

static Table tabulate(const Bench *benches, size_t count, void (*put)(TableRow, const Bench *)) {
    Table table = {0};
    for (size_t i = 0; i <= count; i++) {
        const TableRow row = {&table, i == 0};
        const Bench *bench = &benches[i > 0 ? i - 1 : 0];
        if (put != put_record) {
            put_text(row, "scenario", bench->scenario);
            put_text(row, "method", bench->method);
        }
        put(row, bench);
    }
    return table;
}

static bool print_for_people(const Bench *benches, size_t count, TableFormat format, FILE *stream,
                             Error *error) {
    void (*const parts[])(TableRow, const Bench *) = {put_speed, put_phases, put_change};
    bool any_baseline = false, ok = true;
    for (size_t i = 0; i < count; i++) {
        any_baseline |= benches[i].has_baseline;
    }
    for (size_t i = 0; ok && i < COUNT_OF(parts) - !any_baseline; i++) {
        Table table = tabulate(benches, count, parts[i]);
        fputs(i > 0 ? "\n" : "", stream);
        ok = table_print(&table, format, stream, error);
        table_free(&table);
    }
    return ok;
}

static bool print_file(const Table *records, FILE *stream, Error *error) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    Json json = json_start(stream, 3);
    json_object(&json, NULL);
    json_integer(&json, "format", BENCH_FORMAT);
    json_string(&json, "version", physim_version());
    json_integer(&json, "physics", physim_physics_revision());
    json_integer(&json, "process_peak_memory_bytes", 1024 * (int64_t)usage.ru_maxrss);
    if (!table_json(records, &json, "benchmarks", error)) {
        return false;
    }
    json_end(&json);
    return true;
}

bool bench_print(const Bench *benches, size_t count, TableFormat format, FILE *stream,
                 Error *error) {
    if (table_is_for_people(format)) {
        return print_for_people(benches, count, format, stream, error);
    }
    Table records = tabulate(benches, count, put_record);
    const bool ok = format == TABLE_JSON ? print_file(&records, stream, error)
                                         : table_print(&records, format, stream, error);
    table_free(&records);
    return ok;
}
