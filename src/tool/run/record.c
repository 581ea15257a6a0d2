#include "tool/run/record.h"

#include "tool/support/number.h"
#include "tool/support/path.h"
#include "tool/trace/rows.h"
#include "tool/trace/writer.h"

#include <math.h>

static void add_log_columns(Table *row) {
    table_column(row, "step");
    table_column(row, "hash");
    for (int i = 0; i < FIRST_METRICS; i++) {
        table_column(row, metric_names[i]);
    }
    table_column(row, "energy");
    for (int i = 0; i < COUNTER_COUNT; i++) {
        table_column(row, counter_names[i]);
    }
    table_column(row, "step_us");
    for (int i = FIRST_METRICS; i < METRIC_COUNT; i++) {
        table_column(row, metric_names[i]);
    }
}

static bool has_breakable_joints(const Scenario *scenario) {
    for (uint32_t i = 0; i < scenario->joints.count; i++) {
        if (joint_is_breakable(scenario, &scenario->joints.at[i])) {
            return true;
        }
    }
    return false;
}

static double breaks_in(const Frame *frame) {
    if (!frame->history) {
        return NAN;
    }
    uint32_t first = frame->history->breaks.count;
    while (first > 0 && frame->history->breaks.at[first - 1].step == frame->step) {
        first--;
    }
    return frame->history->breaks.count - first;
}

static bool write_log_row(Recorder *recorder, const RunStep *step, Error *error) {
    Table *row = &recorder->row;
    if (!recorder->started) {
        add_log_columns(row);
        recorder->logs_breaks = has_breakable_joints(step->scenario);
        if (recorder->logs_breaks) {
            table_column(row, "breaks");
        }
        table_print_header(row, recorder->log_format, recorder->log.stream);
    }
    table_number(row, step->frame.step);
    table_hash(row, step->hash);
    for (int i = 0; i < FIRST_METRICS; i++) {
        table_number(row, step->verdict.metrics.values[i]);
    }
    table_number(row, step->verdict.energy);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        table_number(row, step->simulation ? (double)step->counts[i] : NAN);
    }
    table_number(row, round(1e9 * step->step_seconds) / 1000);
    for (int i = FIRST_METRICS; i < METRIC_COUNT; i++) {
        table_number(row, step->verdict.metrics.values[i]);
    }
    if (recorder->logs_breaks) {
        table_number(row, breaks_in(&step->frame));
    }
    return table_drain(row, recorder->log_format, recorder->log.stream, error) &&
           output_check(&recorder->log, error);
}

static bool write_trace_rows(Recorder *recorder, const Frame *frame, Error *error) {
    if (!recorder->started && frame->step > 0) {
        fprintf(recorder->trace.stream, "%s\n",
                trace_header(frame->dimensions)); // the run was resumed
    }
    return trace_write(recorder->trace.stream, frame, error) &&
           output_check(&recorder->trace, error);
}

static bool record_step(void *context, const RunStep *step, Error *error) {
    Recorder *recorder = context;
    const bool ok = (!recorder->log.stream || write_log_row(recorder, step, error)) &&
                    (!recorder->trace.stream || write_trace_rows(recorder, &step->frame, error));
    recorder->started = true;
    return ok;
}

bool recorder_open(Recorder *recorder, const char *log, const char *trace, Error *error) {
    recorder->log_format = log && path_has_extension(log, ".csv") ? TABLE_CSV : TABLE_JSON_LINES;
    return (!log || output_open(&recorder->log, log, error)) &&
           (!trace || output_open(&recorder->trace, trace, error));
}

RunObserver recorder_observer(Recorder *recorder) {
    return (RunObserver){record_step, recorder};
}

bool recorder_commit(Recorder *recorder, Error *error) {
    return output_commit(&recorder->log, error) && output_commit(&recorder->trace, error);
}

void recorder_free(Recorder *recorder) {
    output_discard(&recorder->log);
    output_discard(&recorder->trace);
    table_free(&recorder->row);
}
