// A body's slot, in lanes.
#pragma once

#include "solver/kernel_records.h"

typedef struct WideMass {
    Wide mass; // both inverse
    WideTensor moment;
} WideMass;

KERNEL Motion load_motion(Records records) {
    return (Motion){wvec_from_row(load_record_row(&records, 0)),
                    wvec_from_row(load_record_row(&records, 1))};
}

KERNEL void store_motion(Records records, Motion motion) {
    store_record_row(&records, 0, row_from_wvec(motion.linear, WIDE_ZERO));
    store_record_row(&records, 1, row_from_wvec(motion.angular, WIDE_ZERO));
}

KERNEL WideMass load_mass(Records records) {
    const Wide4 first = load_record_row(&records, 0);
    const Wide4 second = load_record_row(&records, 1);
    const Wide4 third = load_record_row(&records, 2);
    return (WideMass){
        first.at[0],
        {first.at[3], second.at[0], second.at[1], second.at[2], second.at[3], third.at[0]}};
}
