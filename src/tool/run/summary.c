#include "tool/run/summary.h"

#include "tool/run/describe.h"
#include "tool/support/escape.h"
#include "tool/support/number.h"
#include "tool/support/table.h"

#include <inttypes.h>
#include <math.h>

enum {
    FIRST_ROWS = 3,
    SPACED_ROWS = 5,
    INCIDENT_ROWS = 4,
    SHOWN_INCIDENTS = 6,
    SHOWN_OF_A_KIND = 3,
    SHOWN_EXPECTATIONS = 12, // with more, those that passed are only counted
};

static const char *const metric_units[METRIC_COUNT] = {
    [METRIC_MAX_LIMIT_LINEAR] = "m", [METRIC_MAX_LIMIT_ANGULAR] = "rad",
    [METRIC_MAX_PENETRATION] = "m",  [METRIC_MAX_JOINT_ERROR] = "m",
    [METRIC_ENERGY_GAIN] = "J",      [METRIC_LOST_TIME] = "s",
};

static bool pick_step(void *context, const RunStep *step, Error *error) {
    (void)error;
    Summary *summary = context;
    const uint32_t now = step->frame.step;
    const uint32_t last = summary->scenario->steps;
    const bool regular = summary->row_count < FIRST_ROWS || now == last ||
                         now % ((last + SPACED_ROWS - 1) / SPACED_ROWS) == 0;
    if (regular || (step->verdict.incident_count > 0 && summary->incident_rows < INCIDENT_ROWS)) {
        summary->incident_rows += step->verdict.incident_count > 0;
        summary->rows[summary->row_count++] =
            (SummaryRow){now, step->hash, step->verdict.metrics, step->step_seconds};
    }
    return true;
}

RunObserver summary_observer(Summary *summary) {
    _Static_assert(FIRST_ROWS + SPACED_ROWS + 1 + INCIDENT_ROWS <= SUMMARY_ROWS, "room for all");
    return (RunObserver){pick_step, summary};
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void print_coloured(FILE *stream, Colour colour, const char *text) {
    fputs(terminal_colour(stream, colour), stream);
    escape_print(stream, ESCAPE_TERMINAL, text);
    fputs(terminal_colour(stream, COLOUR_NONE), stream);
}

static void print_method(const Summary *summary, const RunResult *result, FILE *stream) {
    if (!result->built_in) {
        fputs(summary->engine ? "engine  " : "trace   ", stream);
        escape_print(stream, ESCAPE_TERMINAL, summary->engine ? summary->engine : summary->trace);
        if (*result->engine) {
            fputs(": ", stream);
            escape_print(stream, ESCAPE_TERMINAL, result->engine);
        }
        fputc('\n', stream);
        return;
    }
    const Method *method = &summary->scenario->method;
    char text[METHOD_TEXT_SIZE];
    fprintf(stream, "method  %s", method_name(method, text));
    const char *const shown[] = {"solver", "limits", "ccd"};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        fprintf(stream, "%s%s %s", i == 0 ? " (" : ", ", shown[i],
                method_value(method, method_find_setting(shown[i]), text));
    }
    fprintf(stream, "), on %u thread%s with %s\n", result->threads, plural(result->threads),
            simd_names[result->simd]);
}

static void print_heading(const Summary *summary, const RunResult *result, FILE *stream) {
    const Scenario *scenario = summary->scenario;
    print_coloured(stream, COLOUR_BOLD, scenario->name);
    fprintf(stream, ": %s, ", describe_contents(scenario, (char[DESCRIPTION_SIZE]){0}));
    if (scenario->joints.count > 0) {
        fprintf(stream, "%u joint%s, ", scenario->joints.count, plural(scenario->joints.count));
    }
    fprintf(stream, "%u step%s at %s Hz\n", result->steps, plural(result->steps),
            NUMBER(scenario->hz));
    print_method(summary, result, stream);
    char hash[HASH_TEXT_SIZE];
    fprintf(stream, "hash    %s\n", hash_text(result->hash, hash));
}

static void add_limit_excess(Table *table, const double *figures) {
    const double linear = figures[METRIC_MAX_LIMIT_LINEAR];
    const double angular = figures[METRIC_MAX_LIMIT_ANGULAR];
    if (linear > 0 && angular > 0) {
        table_printf(table, "%s m, %s rad", BRIEF(linear, 3), BRIEF(angular, 3));
    } else if (angular > 0) {
        table_printf(table, "%s rad", BRIEF(angular, 3));
    } else {
        table_printf(table, "%s%s", BRIEF(linear, 3), linear > 0 ? " m" : "");
    }
    table_colour(table, figures[METRIC_LIMIT_VIOLATIONS] > 0 ? COLOUR_RED : COLOUR_NONE);
}

static bool print_steps(const Summary *summary, const RunResult *result, FILE *stream,
                        Error *error) {
    const bool refereed = !isnan(result->metrics.values[METRIC_TUNNELING]);
    Table table = {0};
    table_column(&table, "step");
    table_column(&table, "hash");
    if (refereed) {
        table_column(&table, "tunneling");
        table_column(&table, "limit excess");
    }
    if (result->built_in) {
        table_column(&table, "time (µs)");
    }
    for (uint32_t i = 0; i < summary->row_count; i++) {
        const SummaryRow *row = &summary->rows[i];
        table_number(&table, row->step);
        table_hash(&table, row->hash);
        if (refereed) {
            const double tunneling = row->metrics.values[METRIC_TUNNELING];
            table_number(&table, tunneling);
            table_colour(&table, tunneling > 0 ? COLOUR_RED : COLOUR_NONE);
            add_limit_excess(&table, row->metrics.values);
        }
        if (result->built_in) {
            table_number(&table, i == 0 ? NAN : number_round(1e6 * row->seconds, 3));
        }
    }
    fputc('\n', stream);
    const bool ok = table_print(&table, TABLE_TEXT, stream, error);
    table_free(&table);
    return ok;
}

// Pads it to `width`, or with 0 ends the line.
static void print_figure(const RunResult *result, Metric metric, int width, FILE *stream) {
    const double value = result->metrics.values[metric];
    const char *unit = value > 0 ? metric_units[metric] : NULL;
    const bool fault = value > 0 && (metric_is_fault(metric) || metric_needs_engine(metric));
    char text[2 * NUMBER_SIZE];
    snprintf(text, sizeof text, "%s%s%s", isnan(value) ? "-" : BRIEF(value, 3), unit ? " " : "",
             unit ? unit : "");
    fprintf(stream, "%-18s %s%-*s%s%s", metric_names[metric],
            terminal_colour(stream, fault ? COLOUR_RED : COLOUR_NONE), width, text,
            terminal_colour(stream, COLOUR_NONE), width > 0 ? " " : "\n");
}

static void print_figures(const RunResult *result, FILE *stream) {
    static const Metric layout[][2] = {
        {METRIC_TUNNELING, METRIC_MAX_PENETRATION},
        {METRIC_GHOSTS, METRIC_MAX_JOINT_ERROR},
        {METRIC_LIMIT_VIOLATIONS, METRIC_MAX_LIMIT_LINEAR},
        {METRIC_SNAGS, METRIC_MAX_LIMIT_ANGULAR},
        {METRIC_MISSED_SENSORS, METRIC_ENERGY_GAIN},
        {METRIC_LOST_TIME, METRIC_JOINT_GAPS},
        {METRIC_ENERGY_SPIKES, METRIC_DEEP_OVERLAPS},
        {METRIC_ENERGY_LEAKS, METRIC_JUMPS},
        {METRIC_MOMENTUM_ERRORS, METRIC_BOUNCE_ERRORS},
    };
    _Static_assert(2 * COUNT_OF(layout) == METRIC_COUNT, "a place for each");
    for (size_t i = 0; i < COUNT_OF(layout); i++) {
        print_figure(result, layout[i][0], 12, stream);
        print_figure(result, layout[i][1], 0, stream);
    }
    if (result->approximate) {
        fputs("The counts are approximate: with no waypoints in the trace, several bounces in one "
              "step\ncan read as a fault.\n",
              stream);
    }
}

static void print_totals(const RunResult *result, FILE *stream) {
    const RunTiming *timing = &result->timing;
    const bool refereed = !isnan(result->metrics.values[METRIC_TUNNELING]);
    if (refereed) {
        fputc('\n', stream);
        print_figures(result, stream);
    }
    fputc('\n', stream);
    if (!isnan(result->reference_rms)) {
        fprintf(stream, "error   %s m RMS and %s m at most, from the reference\n",
                BRIEF(result->reference_rms, 3), BRIEF(result->reference_max, 3));
    }
    if (result->built_in) {
        fputs("work    ", stream);
        for (int i = FIRST_WORK_COUNTER; i < COUNTER_COUNT; i++) {
            fprintf(stream, "%s %" PRIu64 "%s", counter_names[i], result->counts[i],
                    i + 1 < COUNTER_COUNT ? ", " : "\n");
        }
    }
    fputs("time    ", stream);
    if (!isnan(timing->step_ms)) {
        fprintf(stream, "stepping %s ms, ", BRIEF(timing->step_ms, 3));
    }
    if (refereed) {
        fprintf(stream, "referee %s ms, ", BRIEF(timing->referee_ms, 2));
    }
    fprintf(stream, "hashing %s ms, loading %s ms\n", BRIEF(timing->hash_ms, 2),
            BRIEF(timing->load_ms, 2));
}

// One kind that happens all the time must not hide the others.
static void print_incidents(const Scenario *scenario, const RunResult *result, FILE *stream) {
    if (result->incident_count == 0) {
        return;
    }
    fprintf(stream, "\n%" PRIu64 " incident%s\n", result->incident_count,
            plural(result->incident_count));
    uint32_t of_kind[INCIDENT_KIND_COUNT] = {0};
    uint32_t shown = 0;
    for (uint32_t i = 0; i < result->incidents.count; i++) {
        const Incident *incident = &result->incidents.at[i];
        const uint32_t before = of_kind[incident->kind]++;
        if (before == 0 || result->incident_count <= SHOWN_INCIDENTS ||
            (before < SHOWN_OF_A_KIND && shown < SHOWN_INCIDENTS)) {
            char text[DESCRIPTION_SIZE];
            fprintf(stream, "  step %u: ", incident->step);
            escape_print(stream, ESCAPE_TERMINAL, describe_incident(scenario, incident, text));
            fputc('\n', stream);
            shown++;
        }
    }
    if (shown < result->incident_count) {
        fprintf(stream, "  and %" PRIu64 " more\n", result->incident_count - shown);
    }
}

static void print_breaks(const Scenario *scenario, const RunResult *result, FILE *stream) {
    const uint32_t count = result->breaks.count;
    if (count > 0) {
        fprintf(stream, "\n%u joint%s broke\n", count, plural(count));
    }
    for (uint32_t i = 0; i < count && i < SHOWN_INCIDENTS; i++) {
        const JointBreak *entry = &result->breaks.at[i];
        char name[DESCRIPTION_SIZE];
        fprintf(stream, "  step %u: ", entry->step);
        escape_print(stream, ESCAPE_TERMINAL, describe_joint(scenario, entry->joint, name));
        fprintf(stream, ", under %s N and %s N m\n", BRIEF(entry->force, 3),
                BRIEF(entry->torque, 3));
    }
    if (count > SHOWN_INCIDENTS) {
        fprintf(stream, "  and %u more\n", count - SHOWN_INCIDENTS);
    }
}

static void print_outcome(const Scenario *scenario, const Expectation *expectation,
                          const Outcome *outcome, FILE *stream) {
    static const char *const labels[GRADE_COUNT] = {"ok     ", "FAILED ", "skipped"};
    static const Colour colours[GRADE_COUNT] = {COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW};
    char text[DESCRIPTION_SIZE];
    fputs("  ", stream);
    print_coloured(stream, colours[outcome->grade], labels[outcome->grade]);
    fputc(' ', stream);
    escape_print(stream, ESCAPE_TERMINAL, describe_expectation(scenario, expectation, text));
    if (outcome->grade != GRADE_PASSED) {
        fputs(outcome->grade == GRADE_FAILED ? ", but " : ": ", stream);
        escape_print(stream, ESCAPE_TERMINAL,
                     describe_outcome(scenario, expectation, outcome, text));
    }
    if (outcome->grade == GRADE_FAILED && expectation->why) {
        fputs("\n          ", stream);
        escape_print(stream, ESCAPE_TERMINAL, expectation->why);
    }
    fputc('\n', stream);
}

static void print_expectations(const Scenario *scenario, const RunResult *result, FILE *stream) {
    if (result->outcomes.count == 0) {
        return;
    }
    fprintf(stream, "\nexpectations: %u passed, %u failed", result->grades[GRADE_PASSED],
            result->grades[GRADE_FAILED]);
    if (result->grades[GRADE_SKIPPED] > 0) {
        fprintf(stream, ", %u skipped", result->grades[GRADE_SKIPPED]);
    }
    fputc('\n', stream);
    for (uint32_t i = 0; i < result->outcomes.count; i++) {
        const Outcome *outcome = &result->outcomes.at[i];
        if (outcome->grade != GRADE_PASSED || result->outcomes.count <= SHOWN_EXPECTATIONS) {
            print_outcome(scenario, &scenario->expectations.at[i], outcome, stream);
        }
    }
}

// Expectations that passed must not be the last word on a run with faults.
static void print_verdict(const RunResult *result, FILE *stream) {
    if (result->grades[GRADE_FAILED] > 0 || !metrics_show_fault(&result->metrics)) {
        return;
    }
    fputs("\nverdict: ", stream);
    print_coloured(stream, COLOUR_RED, verdict_name(false, &result->metrics));
    const char *separator = ", for its ";
    for (Metric i = 0; i < METRIC_COUNT; i++) {
        if ((metric_is_fault(i) || metric_needs_engine(i)) && result->metrics.values[i] > 0) {
            fprintf(stream, "%s%s", separator, metric_names[i]);
            separator = ", ";
        }
    }
    fputc('\n', stream);
}

bool summary_print(const Summary *summary, const RunResult *result, FILE *stream, Error *error) {
    print_heading(summary, result, stream);
    if (!print_steps(summary, result, stream, error)) {
        return false;
    }
    print_totals(result, stream);
    print_incidents(summary->scenario, result, stream);
    print_breaks(summary->scenario, result, stream);
    print_expectations(summary->scenario, result, stream);
    print_verdict(result, stream);
    return true;
}
