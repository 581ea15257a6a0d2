// The first difference between two records of a run: traces, step logs or golden files. Traces and
// logs are read a step at a time, in memory that does not grow with their length.
#pragma once

#include "tool/run/golden.h"

typedef enum RecordKind {
    RECORD_TRACE,
    RECORD_CSV_LOG,
    RECORD_JSON_LOG,
    RECORD_GOLDEN,
} RecordKind;

typedef struct Record {
    const char *name; // for messages
    FILE *stream;     // it can be rewound
    RecordKind kind;
} Record;

// Tells the kind by the content. "-" is standard input. Close it whether or not this succeeds.
bool record_open(const char *path, Record *record, Error *error);
void record_close(Record *record);

typedef struct DiffOptions {
    bool loose;               // compare numbers within the tolerance, and not hashes or waypoints
    double tolerance;         // the greatest absolute difference that is none
    const Scenario *scenario; // for traces: names bodies, and fills in those left out; or NULL
} DiffOptions;

typedef enum DifferenceKind {
    DIFFERENCE_NONE,
    DIFFERENCE_VALUE,
    DIFFERENCE_HASH,
    DIFFERENCE_STEP,     // only `side` has this step
    DIFFERENCE_BODY,     // only `side` has this body, and it moves
    DIFFERENCE_WAYPOINT, // only `side` has this waypoint
} DifferenceKind;

// Start with a zeroed one. Pairs hold the first record's value and then the second's.
typedef struct Difference {
    DifferenceKind kind;
    double step; // fractional for a waypoint, and NaN for a figure of the whole run
    int side;
    uint32_t body;   // its index, or SCENARIO_NONE
    Text body_name;  // empty if it has none
    uint32_t bodies; // how many differ in that step
    char field[64];
    double values[2];
    uint64_t hashes[2];

    uint32_t first_step, last_step; // that were compared
    double largest;                 // of the differences between the numbers of those steps
    Text notes;                     // lines for the reader, with users' text unescaped
} Difference;

bool diff_records(const Record records[2], const DiffOptions *options, Difference *difference,
                  Error *error);
void difference_free(Difference *difference);

// The two halves of diff_records(): for two traces, and for any two of the other kinds.
bool diff_traces(const Record records[2], const DiffOptions *options, Difference *difference,
                 Error *error);
bool diff_logs(const Record records[2], const DiffOptions *options, Difference *difference,
               Error *error);
