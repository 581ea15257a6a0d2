#include "tool/batch/compare.h"

#include "engine/common/random.h"
#include "physim/physim.h"
#include "tool/batch/figures.h"
#include "tool/batch/jobs.h"
#include "tool/import/open.h"
#include "tool/support/escape.h"

#include <math.h>
#include <stdlib.h>

enum {
    COMPARISON_FORMAT = 1,
};

// One scenario's share of the work.
typedef struct Heat {
    Comparison *comparison;
    const FoundFile *file;
    ScenarioSource *source;
    Progress *progress;
    uint64_t runs_before;
} Heat;

static void put_run(TableRow row, const Comparison *comparison, const char *path,
                    const TrialResult *result) {
    if (comparison->name_scenarios) {
        put_text(row, "scenario", result->scenario);
    }
    put_text(row, "method", result->method);
    put_status(row, result->status);
    put_number(row, "hz", result->hz);
    put_number(row, "steps", result->steps);
    put_figures(row, result);
    put_text(row, "message", *result->message ? result->message : NULL);
    put_text(row, "file", path);
    put_later_figures(row, result);
    put_verdict(row, result);
}

// A figure that is known on one side only takes that side's value.
static double sum(double a, double b) {
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

static void add_to_total(MethodTotal *total, const TrialResult *result) {
    total->statuses[result->status]++;
    total->faulty += trial_is_faulty(result);
    if (!trial_finished(result)) {
        return;
    }
    TrialResult *all = &total->sum;
    all->status = TRIAL_PASSED;
    all->hz = 1; // so that `steps` can add up the seconds
    all->steps = sum(all->steps, result->steps / result->hz);
    all->failures = sum(all->failures, result->failures);
    metrics_accumulate(&all->metrics, &result->metrics);
    all->work = sum(all->work, result->work);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        all->counts[i] = sum(all->counts[i], result->counts[i]);
    }
    all->reference_rms = fmax(all->reference_rms, result->reference_rms);
    all->reference_max = fmax(all->reference_max, result->reference_max);
    all->step_ms = sum(all->step_ms, result->step_ms);
    all->step_ms_spread = sqrt(sum(all->step_ms_spread * all->step_ms_spread,
                                   result->step_ms_spread * result->step_ms_spread));
    all->hash = random_next(&(Random){all->hash}) ^ result->hash;
}

static void run_method(void *context, uint64_t index, void *result) {
    const Heat *heat = context;
    trial_run(&heat->comparison->trials[index], heat->source, NULL, result);
}

static bool take_result(void *context, uint64_t index, const void *outcome, Error *error) {
    Heat *heat = context;
    Comparison *comparison = heat->comparison;
    const TrialResult *result = outcome;
    put_run((TableRow){&comparison->rows, false}, comparison, heat->file->path, result);
    add_to_total(&comparison->totals[index], result);
    if (result->status == TRIAL_FAILED) {
        escape_add(&comparison->failures, ESCAPE_TERMINAL, result->method);
        text_add(&comparison->failures, ": ");
        escape_add(&comparison->failures, ESCAPE_TERMINAL, result->message);
        text_add_char(&comparison->failures, '\n');
    } else if (!trial_finished(result)) {
        progress_clear(heat->progress);
        terminal_note(COLOUR_YELLOW, "warning", "%s under %s: %s", heat->file->path, result->method,
                      result->message);
    }
    progress_update(heat->progress, heat->runs_before + index + 1);
    return table_check(&comparison->rows, error) && text_check(&comparison->failures, error);
}

// Also makes the first trial's scenario, to tell a mistake in the file once and not for each
// method.
static bool open_heat(Heat *heat, Error *error) {
    Scenario *scenario;
    if (!scenario_source_open(heat->file->path, &heat->source, error) ||
        !trial_scenario(heat->comparison->trials, heat->source, NULL, &scenario, error)) {
        return false;
    }
    for (uint32_t i = 0; i < scenario->warnings.count; i++) {
        progress_clear(heat->progress);
        terminal_note(COLOUR_YELLOW, "warning", "%s", scenario->warnings.at[i]);
    }
    scenario_destroy(scenario);
    return true;
}

bool comparison_run(Comparison *comparison, const FoundFiles *files, Error *error) {
    const size_t count = comparison->trial_count;
    comparison->totals = calloc(count, sizeof *comparison->totals);
    if (!comparison->totals) {
        return error_no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        trial_give_up(&comparison->trials[i], &(Error){0}, &comparison->totals[i].sum);
    }
    put_run((TableRow){&comparison->rows, true}, comparison, NULL, &comparison->totals[0].sum);
    Progress progress = progress_start("runs", 0, files->count * count);
    bool ok = true;
    for (uint32_t i = 0; ok && i < files->count; i++) {
        Heat heat = {comparison, &files->at[i], NULL, &progress, i * count};
        const Jobs jobs = {count,      comparison->jobs, sizeof(TrialResult),
                           run_method, take_result,      &heat};
        if (open_heat(&heat, error)) {
            ok = jobs_run(&jobs, error);
        } else if (error->kind == ERROR_INPUT && files->count > 1) {
            progress_clear(&progress);
            terminal_note(COLOUR_RED, "error", "%s", error->message);
            comparison->unreadable++;
        } else {
            ok = false;
        }
        scenario_source_destroy(heat.source);
    }
    progress_clear(&progress);
    return ok;
}

static void put_total(TableRow row, const MethodTotal *total) {
    const uint32_t *statuses = total->statuses;
    put_text(row, "method", *total->sum.method ? total->sum.method : "(each scenario's own)");
    put_number(row, "passed", statuses[TRIAL_PASSED]);
    put_number(row, "failed", statuses[TRIAL_FAILED]);
    put_number(row, "unfinished", statuses[TRIAL_REFUSED] + statuses[TRIAL_ERROR]);
    put_figures(row, &total->sum);
    put_number(row, "faulty", total->faulty);
    put_later_figures(row, &total->sum);
}

static bool print_json(const Table *rows, const Table *totals, FILE *stream, Error *error) {
    Json json = json_start(stream, 2);
    json_object(&json, NULL);
    json_integer(&json, "format", COMPARISON_FORMAT);
    json_integer(&json, "physics", physim_physics_revision());
    if ((rows && !table_json(rows, &json, "rows", error)) ||
        !table_json(totals, &json, "totals", error)) {
        return false;
    }
    json_end(&json);
    return true;
}

bool comparison_print(const Comparison *comparison, bool rows, bool totals, TableFormat format,
                      FILE *stream, Error *error) {
    Table sums = {0};
    put_total((TableRow){&sums, true}, comparison->totals);
    const size_t before_figures = table_find_column(&sums, "expectations_failed");
    for (size_t i = 0; i < comparison->trial_count; i++) {
        put_total((TableRow){&sums, false}, &comparison->totals[i]);
    }
    bool ok = true;
    if (format == TABLE_JSON) {
        ok = print_json(rows ? &comparison->rows : NULL, &sums, stream, error);
    } else {
        const size_t leading = table_find_column(&comparison->rows, "status");
        ok = !rows || figures_print(&comparison->rows, leading, format, stream, error);
        if (ok && totals && (!rows || table_is_for_people(format))) {
            fputs(rows ? "\n" : "", stream);
            ok = figures_print(&sums, before_figures, format, stream, error);
        } else if (ok && format == TABLE_TEXT && comparison->failures.length > 0) {
            fprintf(stream, "\n%s", comparison->failures.at);
        }
    }
    table_free(&sums);
    return ok;
}

void comparison_free(Comparison *comparison) {
    table_free(&comparison->rows);
    text_free(&comparison->failures);
    free(comparison->totals);
    comparison->totals = NULL;
}
