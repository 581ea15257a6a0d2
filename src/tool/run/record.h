// Observers that write a run's step log and its trace.
#pragma once

#include "tool/run/run.h"
#include "tool/support/output.h"
#include "tool/support/table.h"

// Zeroed, it writes nothing.
typedef struct Recorder {
    Output log, trace;
    TableFormat log_format;
    Table row;
    bool started, logs_breaks;
} Recorder;

// Either path may be NULL. The log is CSV for .csv, and otherwise JSON Lines.
bool recorder_open(Recorder *recorder, const char *log, const char *trace, Error *error);
RunObserver recorder_observer(Recorder *recorder);

// Puts the files in place.
bool recorder_commit(Recorder *recorder, Error *error);
// Removes those that were not committed.
void recorder_free(Recorder *recorder);
