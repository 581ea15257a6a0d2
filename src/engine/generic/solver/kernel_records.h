// Moving rows of four floats between records in memory and lanes.
#pragma once

#include "math/wide.h"

#include <stddef.h>

// The records of a batch's items, each taken as rows of four floats.
typedef struct Records {
    Quad *first_row[LANES];
} Records;

// Those of some slots, in an array whose records have this size. A slot is given as the offset that
// it has in an array of single rows.
KERNEL Records slot_records(const void *array, size_t size, const uint32_t slots[LANES]) {
    Records records;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        records.first_row[lane] = (Quad *)((char *)array + size / sizeof(Quad) * slots[lane]);
    }
    return records;
}

KERNEL Wide4 load_record_row(const Records *records, int row) {
    const Quad *rows[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = records->first_row[lane] + row;
    }
    return wide_load(rows);
}

KERNEL void store_record_row(const Records *records, int row, Wide4 fields) {
    Quad *rows[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = records->first_row[lane] + row;
    }
    wide_store(rows, fields);
}

// The first row of each slot's record.
#define gather_rows(array, slots) load_first_rows(slot_records(array, sizeof *(array), slots))

KERNEL Wide4 load_first_rows(Records records) {
    return load_record_row(&records, 0);
}
