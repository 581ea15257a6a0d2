// Reading a trace from any engine, a step at a time, in memory that does not grow with its length.
#pragma once

#include "tool/scenario/scenario.h"
#include "tool/trace/frame.h"

#include <stdio.h>

typedef struct TraceReader TraceReader;

typedef enum TraceStatus {
    TRACE_FRAME,
    TRACE_END,
    TRACE_FAILED,
} TraceStatus;

// With a scenario, which must outlive the reader, there is one frame for each of its steps. Bodies
// start as it says, wrapped angles are unwrapped, quaternions are normalised, rows past its last
// step are not read, and a trace that ends early with a body still moving fails.
//
// With NULL, frames run to the last row and hold the numbers as written. A body that is given by
// its index has that index, and `body_count` grows as bodies appear. One that is given by name has
// the next free index. Until its first row a body's state is all zeros.
//
// The path "-" is standard input.
bool trace_open(const char *path, const Scenario *scenario, TraceReader **reader, Error *error);
// The same for a stream, which the caller closes afterwards. `name` stands in messages.
bool trace_open_stream(FILE *stream, const char *name, const Scenario *scenario,
                       TraceReader **reader, Error *error);
// Accepts NULL.
void trace_close(TraceReader *reader);

// The frame's arrays last until the next call.
TraceStatus trace_next(TraceReader *reader, Frame *frame, Error *error);

// The scenario's or, with none, what the header says.
uint32_t trace_dimensions(const TraceReader *reader);

// Whether any so far had a fractional step. If none has, the referee's counts are approximate.
bool trace_has_waypoints(const TraceReader *reader);

// Whether it has had a row so far.
bool trace_has_body(const TraceReader *reader, uint32_t body);

// The scenario's name for a body or, with no scenario, the trace's. NULL if it has none.
const char *trace_body_name(const TraceReader *reader, uint32_t body);
