// What the referee remembers, as little-endian words of 64 bits: a version, the step, the first
// energy, the totals, and then four words for each pair that is in the middle of something.
#include "tool/referee/state.h"

#include <stdlib.h>
#include <string.h>

enum {
    VERSION = 1,
    SAVED_METRICS = METRIC_ENERGY_GAIN + 1,
    WORD = 8,
    HEAD_SIZE = (3 + SAVED_METRICS) * WORD,
    RECORD_SIZE = 4 * WORD,
};

static uint8_t *put(uint8_t *at, uint64_t word) {
    for (int i = 0; i < WORD; i++) {
        at[i] = (uint8_t)(word >> 8 * i);
    }
    return at + WORD;
}

static uint8_t *put_number(uint8_t *at, double number) {
    uint64_t word = 0;
    memcpy(&word, &number, sizeof word);
    return put(at, word);
}

static uint64_t get(const uint8_t *at, size_t index) {
    uint64_t word = 0;
    for (size_t i = 0; i < WORD; i++) {
        word |= (uint64_t)at[index * WORD + i] << 8 * i;
    }
    return word;
}

static double get_number(const uint8_t *at, size_t index) {
    const uint64_t word = get(at, index);
    double number = 0;
    memcpy(&number, &word, sizeof number);
    return number;
}

static uint64_t key_of(const WatchedPair *pair) {
    return (uint64_t)pair->a << 32 | pair->b;
}

static int by_key(const void *left, const void *right) {
    return (get(left, 0) > get(right, 0)) - (get(left, 0) < get(right, 0));
}

static bool is_memorable(const WatchedPair *pair) {
    return pair->state == PAIR_DEEP || pair->state == PAIR_EXCUSED ||
           (pair->state == PAIR_SHALLOW && pair->one_sided);
}

bool referee_save(const Referee *referee, uint8_t **bytes, size_t *size, Error *error) {
    size_t count = 0;
    for (uint32_t i = 0; i < referee->pairs.count; i++) {
        count += is_memorable(&referee->pairs.at[i]);
    }
    *size = HEAD_SIZE + count * RECORD_SIZE;
    *bytes = malloc(*size);
    if (!*bytes) {
        return error_no_memory(error);
    }
    uint8_t *at = put_number(put(put(*bytes, VERSION), referee->step), referee->first_energy);
    for (int i = 0; i < SAVED_METRICS; i++) {
        at = put_number(at, referee->totals.values[i]);
    }
    for (uint32_t i = 0; i < referee->pairs.count; i++) {
        const WatchedPair *pair = &referee->pairs.at[i];
        if (is_memorable(pair)) {
            const DVec entry = pair->state == PAIR_DEEP ? pair->entry : (DVec){0, 0};
            at = put_number(put_number(put(put(at, key_of(pair)), pair->state), entry.x), entry.y);
        }
    }
    qsort(*bytes + HEAD_SIZE, count, RECORD_SIZE, by_key);
    return true;
}

bool referee_resume(Referee *referee, const Frame *frame, const uint8_t *bytes, size_t size,
                    Error *error) {
    if (size < HEAD_SIZE || (size - HEAD_SIZE) % RECORD_SIZE != 0 || get(bytes, 0) != VERSION ||
        get(bytes, 1) != frame->step) {
        return error_set(error, ERROR_INPUT,
                         "the referee's part of the snapshot is damaged, or from a later release");
    }
    if (!referee_begin(referee, frame, error)) {
        return false;
    }
    referee->first_energy = get_number(bytes, 2);
    for (size_t i = 0; i < SAVED_METRICS; i++) {
        referee->totals.values[i] = get_number(bytes, 3 + i);
    }
    for (uint32_t i = 0; i < referee->pairs.count; i++) {
        WatchedPair *pair = &referee->pairs.at[i];
        uint8_t key[WORD];
        put(key, key_of(pair));
        const uint8_t *record =
            bsearch(key, bytes + HEAD_SIZE, (size - HEAD_SIZE) / RECORD_SIZE, RECORD_SIZE, by_key);
        if (record && get(record, 1) <= PAIR_EXCUSED && pair->state != PAIR_OFF) {
            pair->state = (PairState)get(record, 1);
            pair->entry = (DVec){get_number(record, 2), get_number(record, 3)};
        }
    }
    return true;
}
