// A playback as little-endian 64-bit words: its counts, then the firings, the breaks and the pairs
// of shapes that touch.
#include "engine/common/sort.h"
#include "tool/run/playback.h"

#include <string.h>

typedef struct SavedCounts {
    uint64_t follows_touches, firings, breaks, touches;
} SavedCounts;

typedef struct SavedBreak {
    uint64_t step, joint;
    double x, y, force, torque;
    double z; // left out in 2D
} SavedBreak;

static size_t break_size(const Playback *playback) {
    return playback->agenda.scenario->dimensions == 3 ? sizeof(SavedBreak)
                                                      : offsetof(SavedBreak, z);
}

static uint64_t saved_size(const Playback *playback, const SavedCounts *counts) {
    return sizeof *counts + (counts->firings + counts->touches) * sizeof(uint64_t) +
           counts->breaks * break_size(playback);
}

static void put(uint8_t **at, const void *data, size_t size) {
    memcpy(*at, data, size);
    *at += size;
}

static void take(const uint8_t **at, void *data, size_t size) {
    memcpy(data, *at, size);
    *at += size;
}

bool playback_save(const Playback *playback, Bytes *bytes) {
    const History *history = &playback->history;
    const SavedCounts counts = {playback->follows_touches, history->firings.count,
                                history->breaks.count, playback->touches.now.count};
    if (!playback->follows_touches && counts.breaks == 0) {
        return true;
    }
    const size_t start = bytes->count;
    if (!ARRAY_RESIZE(&default_allocator, *bytes, start + saved_size(playback, &counts))) {
        return false;
    }
    uint8_t *at = bytes->at + start;
    put(&at, &counts, sizeof counts);
    for (uint32_t i = 0; i < counts.firings; i++) {
        const uint64_t key = key_of(history->firings.at[i].step, history->firings.at[i].event);
        put(&at, &key, sizeof key);
    }
    for (uint32_t i = 0; i < counts.breaks; i++) {
        const JointBreak *b = &history->breaks.at[i];
        const SavedBreak saved = {b->step,  b->joint,  b->place.x, b->place.y,
                                  b->force, b->torque, b->place.z};
        put(&at, &saved, break_size(playback));
    }
    for (uint32_t i = 0; i < counts.touches; i++) {
        put(&at, &playback->touches.now.at[i].shapes, sizeof(uint64_t));
    }
    return true;
}

// These three fill lists that have their lengths, and are false for what cannot have been saved.
static bool take_firings(const uint8_t **at, Playback *playback) {
    const Scenario *scenario = playback->agenda.scenario;
    uint64_t last = 0;
    for (uint32_t i = 0; i < playback->history.firings.count; i++) {
        uint64_t key;
        take(at, &key, sizeof key);
        const Firing firing = {key_high(key), key_low(key)};
        if (key <= last || firing.step > playback->step || firing.event >= scenario->events.count ||
            !scenario->events.at[firing.event].when) {
            return false;
        }
        playback->history.firings.at[i] = firing;
        last = key;
    }
    return true;
}

static bool take_breaks(const uint8_t **at, Playback *playback) {
    uint64_t last = 0;
    for (uint32_t i = 0; i < playback->history.breaks.count; i++) {
        SavedBreak s = {0};
        take(at, &s, break_size(playback));
        if (s.step < last || s.step > playback->step ||
            s.joint >= playback->agenda.scenario->joints.count) {
            return false;
        }
        playback->history.breaks.at[i] =
            (JointBreak){(uint32_t)s.step, (uint32_t)s.joint, {s.x, s.y, s.z}, s.force, s.torque};
        last = s.step;
    }
    return true;
}

static bool take_touches(const uint8_t **at, Playback *playback) {
    const Scenario *scenario = playback->agenda.scenario;
    ShapeTouches *now = &playback->touches.now;
    for (uint32_t i = 0; i < now->count; i++) {
        uint64_t key;
        take(at, &key, sizeof key);
        if (key_high(key) > key_low(key) || key_low(key) >= scenario_part_count(scenario)) {
            return false;
        }
        now->at[i] = shape_touch(scenario, key_high(key), key_low(key));
        if (i > 0 && compare_shape_touches(&now->at[i - 1], &now->at[i]) > 0) {
            return false;
        }
    }
    return true;
}

PhysimStatus playback_load(Playback *playback, uint32_t step, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    SavedCounts counts = {0};
    if (size >= sizeof counts) {
        take(&at, &counts, sizeof counts);
    }
    if (size > 0 && ((counts.firings | counts.breaks | counts.touches) > UINT32_MAX ||
                     saved_size(playback, &counts) != size)) {
        return PHYSIM_BAD_SNAPSHOT;
    }
    if (!ARRAY_RESIZE(&default_allocator, playback->history.firings, counts.firings) ||
        !ARRAY_RESIZE(&default_allocator, playback->history.breaks, counts.breaks) ||
        !ARRAY_RESIZE(&default_allocator, playback->touches.now, counts.touches)) {
        return PHYSIM_NO_MEMORY;
    }
    playback->step = step;
    playback->follows_touches = counts.follows_touches;
    playback->touches.began.count = playback->touches.ended.count = playback->targets.count = 0;
    if ((playback->triggers.count > 0 && !playback->follows_touches) ||
        !take_firings(&at, playback) || !take_breaks(&at, playback) ||
        !take_touches(&at, playback)) {
        return PHYSIM_BAD_SNAPSHOT;
    }
    agenda_seek(&playback->agenda, &playback->history, step);
    return PHYSIM_OK;
}
