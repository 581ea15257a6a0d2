// What the referee remembers, as little-endian words of 64 bits. One description of the layout both
// writes and reads it:
//   the version, the step, the first energy, and the totals of the first figures;
//   from version 2, the later figures, and counted lists of the bodies, joints and bounces;
//   if there are soft bodies, their reserves and a counted list of their encounters;
//   to the end, a record for each pair that is in the middle of something, in order of its pieces.
#include "engine/common/sort.h"
#include "form.h"
#include "tool/referee/generic/state.h"

#include <stdlib.h>
#include <string.h>

enum {
    VERSION = 2,
    FIRST_SAVED_METRICS = METRIC_ENERGY_GAIN + 1,
    WORD = 8,
    RECORD_SIZE = (2 + DIMENSIONS) * WORD,
};

// With neither `from` nor `to` it only measures.
typedef struct Tape {
    const uint8_t *from;
    uint8_t *to;
    size_t at, size;
    bool damaged;
} Tape;

static uint64_t word_at(const uint8_t *bytes) {
    uint64_t word = 0;
    for (int i = 0; i < WORD; i++) {
        word |= (uint64_t)bytes[i] << 8 * i;
    }
    return word;
}

// Writes the word and returns it, or returns the one that it reads.
static uint64_t pass(Tape *tape, uint64_t word) {
    if (tape->from) {
        tape->damaged |= tape->size - tape->at < WORD;
        if (tape->damaged) {
            return 0;
        }
        word = word_at(tape->from + tape->at);
    }
    for (size_t i = 0; tape->to && i < WORD; i++) {
        tape->to[tape->at + i] = (uint8_t)(word >> 8 * i);
    }
    tape->at += WORD;
    return word;
}

static uint32_t pass_below(Tape *tape, uint32_t value, uint64_t limit) {
    const uint64_t word = pass(tape, value);
    tape->damaged |= word >= limit;
    return tape->damaged ? 0 : (uint32_t)word;
}

static void pass_number(Tape *tape, double *number) {
    uint64_t word = 0;
    memcpy(&word, number, sizeof word);
    word = pass(tape, word);
    memcpy(number, &word, sizeof word);
}

#define PASS_NUMBERS(tape, ...)                                                                    \
    do {                                                                                           \
        double *const numbers[] = {__VA_ARGS__};                                                   \
        for (size_t n = 0; n < COUNT_OF(numbers); n++) {                                           \
            pass_number(tape, numbers[n]);                                                         \
        }                                                                                          \
    } while (false)

static bool pass_flag(Tape *tape, bool flag) {
    return pass_below(tape, flag, 2);
}

// A flag says whether each part follows, since most are empty.
static void pass_ledger(Tape *tape, Ledger *ledger) {
    const uint32_t flags =
        pass_below(tape, ledger->kicked + 2U * ledger->owes_energy + 4U * ledger->owes_momentum, 8);
    ledger->kicked = flags & 1;
    ledger->owes_energy = flags & 2;
    ledger->owes_momentum = flags & 4;
    if (ledger->owes_energy) {
        PASS_NUMBERS(tape, &ledger->gained.excess, &ledger->gained.leeway, &ledger->lost.excess,
                     &ledger->lost.leeway);
    }
    if (ledger->owes_momentum) {
        PASS_NUMBERS(tape, PARTS_OF(ledger->momentum), &ledger->momentum_leeway,
                     PARTS_OF_SPIN(ledger->angular_momentum), &ledger->angular_leeway);
    }
}

static void pass_joint(Tape *tape, JointState *state) {
    state->broken = pass_flag(tape, state->broken);
    state->excused = pass_flag(tape, state->excused);
    state->stop = (Stop)pass_below(tape, state->stop, STOP_UPPER + 1);
    state->frames_at_stop = pass_below(tape, state->frames_at_stop, UINT32_MAX);
    state->jerked = pass_below(tape, state->jerked, UINT32_MAX);
    if (DIMENSIONS == 3) {
        pass_number(tape, &state->angle);
    }
}

static void pass_bounce(Tape *tape, Model *model, Bounce *bounce) {
    bounce->a = pass_below(tape, bounce->a, model->pieces.count);
    bounce->b = pass_below(tape, bounce->b, model->pieces.count);
    if (!tape->damaged) {
        model_keep(model, bounce->a);
        model_keep(model, bounce->b);
    }
    bounce->age = pass_below(tape, bounce->age, UINT32_MAX);
    PASS_NUMBERS(tape, PARTS_OF(bounce->normals[0]), PARTS_OF(bounce->normals[1]),
                 &bounce->wanted[0], &bounce->wanted[1], &bounce->slack, &bounce->shortfall,
                 PARTS_OF(bounce->place));
}

static void pass_encounter(Tape *tape, Referee *referee, Encounter *encounter) {
    const uint32_t softs = referee->soft.tracked.count;
    const uint32_t host = pass_below(tape, key_high(encounter->key), softs);
    const bool is_rope = pass_flag(tape, encounter->key & VISITING_ROPE);
    const uint32_t visitor = pass_below(tape, key_low(encounter->key) & ~VISITING_ROPE,
                                        is_rope ? softs : referee->model.pieces.count);
    encounter->key = key_of(host, is_rope ? VISITING_ROPE | visitor : visitor);
    if (!tape->damaged && !is_rope) {
        model_keep(&referee->model, visitor);
    }
    encounter->sunk = pass_below(tape, encounter->sunk, UINT32_MAX);
    encounter->excused = pass_flag(tape, encounter->excused);
    for (Passage *passage = encounter->passages; passage < encounter->passages + PROBES;
         passage++) {
        passage->through = pass_flag(tape, passage->through);
        PASS_NUMBERS(tape, PARTS_OF(passage->way));
    }
    for (size_t i = 0; i < COUNT_OF(encounter->bodies); i++) {
        encounter->bodies[i] = pass_below(tape, encounter->bodies[i], referee->bodies.count);
    }
    PASS_NUMBERS(tape, PARTS_OF(encounter->place), &encounter->speed);
}

// This and the next are false for want of memory, when reading.
static bool pass_soft_bodies(Tape *tape, Referee *referee) {
    SoftBodies *all = &referee->soft;
    for (uint32_t i = 0; i < all->tracked.count; i++) {
        all->tracked.at[i].keeper = pass_below(tape, all->tracked.at[i].keeper, i + 1);
        pass_number(tape, &all->tracked.at[i].reserve);
    }
    const uint32_t count =
        pass_below(tape, all->encounters.count, tape->from ? tape->size / WORD : UINT32_MAX);
    if (!ARRAY_RESIZE(&default_allocator, all->encounters, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (tape->from) {
            all->encounters.at[i] = (Encounter){0};
        }
        pass_encounter(tape, referee, &all->encounters.at[i]);
    }
    return true;
}

static bool pass_later_parts(Tape *tape, Referee *referee) {
    referee->joined_late = pass_flag(tape, referee->joined_late);
    for (int i = FIRST_METRICS; i < METRIC_COUNT; i++) {
        PASS_NUMBERS(tape, &referee->totals.values[i], &referee->latest.values[i]);
    }
    for (uint32_t i = 0; i < referee->ledgers.count; i++) {
        pass_ledger(tape, &referee->ledgers.at[i]);
    }
    for (uint32_t i = 0; i < referee->joints.count; i++) {
        pass_joint(tape, &referee->joints.at[i]);
    }
    const uint32_t bounces = pass_below(tape, referee->bounces.count, referee->bodies.count + 1);
    if (!ARRAY_RESIZE(&default_allocator, referee->bounces, bounces)) {
        return false;
    }
    for (uint32_t i = 0; i < bounces; i++) {
        if (tape->from) {
            referee->bounces.at[i] = (Bounce){0};
        }
        pass_bounce(tape, &referee->model, &referee->bounces.at[i]);
    }
    return referee->soft.tracked.count == 0 || pass_soft_bodies(tape, referee);
}

// All but the pairs. Writing, it changes nothing.
static bool pass_head(Tape *tape, Referee *referee) {
    const uint32_t version = pass_below(tape, VERSION, VERSION + 1);
    const uint64_t step = pass(tape, referee->step);
    tape->damaged |= version == 0 || step != referee->step;
    pass_number(tape, &referee->first_energy);
    for (int i = 0; i < FIRST_SAVED_METRICS; i++) {
        pass_number(tape, &referee->totals.values[i]);
    }
    if (version == 1) {
        referee->joined_late = true;
        return true;
    }
    return pass_later_parts(tape, referee);
}

static int by_key(const void *left, const void *right) {
    return (word_at(left) > word_at(right)) - (word_at(left) < word_at(right));
}

static bool is_memorable(const WatchedPair *pair) {
    return pair->state != PAIR_OFF &&
           (pair->sunk > 0 || pair->state != (pair->sided ? PAIR_APART : PAIR_SHALLOW));
}

static void write_pairs(Tape *tape, const Referee *referee) {
    for (uint32_t i = 0; i < referee->pairs.count; i++) {
        const WatchedPair *pair = &referee->pairs.at[i];
        if (is_memorable(pair)) {
            DVec entry = pair->state == PAIR_DEEP ? pair->entry : (DVec){0};
            pass(tape, key_of(pair->a, pair->b));
            pass(tape, (uint64_t)pair->sunk << 32 | pair->state);
            PASS_NUMBERS(tape, PARTS_OF(entry));
        }
    }
}

static void read_pair(WatchedPair *pair, const uint8_t *records, size_t count) {
    uint8_t key[WORD];
    pass(&(Tape){.to = key}, key_of(pair->a, pair->b));
    const uint8_t *record = bsearch(key, records, count, RECORD_SIZE, by_key);
    if (!record || pair->state == PAIR_OFF) {
        return;
    }
    Tape tape = {.from = record, .at = WORD, .size = RECORD_SIZE};
    const uint64_t word = pass(&tape, 0);
    const uint32_t state = (uint32_t)word;
    if (state <= PAIR_EXCUSED || (state == PAIR_NEAR && pair->one_way)) {
        pair->state = (PairState)state;
        pair->sunk = (uint32_t)(word >> 32);
        PASS_NUMBERS(&tape, PARTS_OF(pair->entry));
    }
}

bool tape_save(Referee *referee, uint8_t **bytes, size_t *size, Error *error) {
    Tape tape = {0};
    pass_head(&tape, referee);
    const size_t head = tape.at;
    write_pairs(&tape, referee);
    *size = tape.at;
    *bytes = malloc(*size);
    if (!*bytes) {
        return error_no_memory(error);
    }
    tape = (Tape){.to = *bytes};
    pass_head(&tape, referee);
    write_pairs(&tape, referee);
    qsort(*bytes + head, (*size - head) / RECORD_SIZE, RECORD_SIZE, by_key);
    return true;
}

bool tape_resume(Referee *referee, const Frame *frame, const uint8_t *bytes, size_t size,
                 Error *error) {
    if (!referee_begin(referee, frame, error)) {
        return false;
    }
    Tape tape = {.from = bytes, .size = size};
    if (!pass_head(&tape, referee)) {
        return error_no_memory(error);
    }
    if (tape.damaged || (size - tape.at) % RECORD_SIZE != 0) {
        return error_set(error, ERROR_INPUT,
                         "the referee's part of the snapshot is damaged, or from a later release");
    }
    joints_drop_broken(referee);
    for (uint32_t i = 0; i < referee->pairs.count; i++) {
        read_pair(&referee->pairs.at[i], bytes + tape.at, (size - tape.at) / RECORD_SIZE);
    }
    return true;
}
