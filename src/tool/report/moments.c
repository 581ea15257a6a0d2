#include "tool/report/moments.h"

#include "engine/common/sort.h"

// Halves the gaps at each level: the first of eight, then the fifth, then the third and seventh.
static uint32_t level_of(uint32_t index, uint32_t count) {
    uint32_t level = 0;
    for (uint32_t gap = 1; index > 0 && gap < count; gap *= 2) {
        level += index % (2 * gap) != 0;
    }
    return level;
}

// Each key is an urgency and a step.
static bool rank_incidents(const Recording *run, KeyArray *ranked) {
    uint32_t counts[INCIDENT_KIND_COUNT] = {0}, seen[INCIDENT_KIND_COUNT] = {0};
    for (uint32_t i = 0; i < run->incidents.count; i++) {
        counts[run->incidents.at[i].kind]++;
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < run->incidents.count; i++) {
        const Incident *incident = &run->incidents.at[i];
        const uint32_t level = level_of(seen[incident->kind]++, counts[incident->kind]);
        ok = ARRAY_PUSH(&default_allocator, *ranked,
                        key_of(level * INCIDENT_KIND_COUNT + incident->kind, incident->step));
    }
    return ok;
}

bool moments_choose(const Replay *replay, uint32_t most, KeyArray *steps) {
    KeyArray ranked = {0}, spare = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < replay->run_count; i++) {
        ok = rank_incidents(&replay->runs[i], &ranked);
    }
    ok = ok && sort_unique_keys(&default_allocator, &ranked, &spare);
    for (uint32_t next = 0; ok && next < ranked.count && steps->count < most;) {
        while (ok && next < ranked.count && steps->count < most) {
            ok = ARRAY_PUSH(&default_allocator, *steps, key_low(ranked.at[next]));
            next++;
        }
        ok = ok && sort_unique_keys(&default_allocator, steps, &spare); // which may make room again
    }
    ARRAY_FREE(&default_allocator, ranked);
    ARRAY_FREE(&default_allocator, spare);
    return ok;
}

bool moments_pin(Recording *run, const KeyArray *steps) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < run->frames.count; i++) {
        const bool wanted = keys_contain(steps, run->frames.at[i].step);
        run->frames.at[i].pinned |= wanted;
        found += wanted;
    }
    return run->frames.count == 0 ||
           found == keys_lower_bound(steps, run->frames.at[run->frames.count - 1].step + 1ULL);
}
