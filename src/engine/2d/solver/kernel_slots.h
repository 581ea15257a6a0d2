// A body's slot, in lanes.
#pragma once

#include "solver/kernel_records.h"

typedef struct WideMass {
    Wide mass, moment; // both inverse
} WideMass;

KERNEL Motion load_motion(Records records) {
    const Wide4 row = load_record_row(&records, 0);
    return (Motion){row.at[0], row.at[1], row.at[2]};
}

KERNEL void store_motion(Records records, Motion motion) {
    store_record_row(&records, 0, (Wide4){{motion.x, motion.y, motion.angle, WIDE_ZERO}});
}

KERNEL WideMass load_mass(Records records) {
    const Wide4 row = load_record_row(&records, 0);
    return (WideMass){row.at[0], row.at[3]};
}
