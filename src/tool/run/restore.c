#include "tool/run/snapshot_file.h"
#include "tool/support/input.h"

#include <stdlib.h>
#include <string.h>

static uint64_t word_at(const uint8_t *at) {
    uint64_t word = 0;
    memcpy(&word, at, WORD);
    return word;
}

static bool damaged(const char *path, Error *error) {
    return error_set(error, ERROR_INPUT, "%s: the snapshot is damaged", path);
}

static bool starts_as_snapshot(const char *bytes, size_t size) {
    return size > 0 && memcmp(bytes, snapshot_mark, size < 10 ? size : 10) == 0;
}

static bool take_apart(const char *path, ByteSpan file, Header *header,
                       ByteSpan blocks[BLOCK_COUNT], Error *error) {
    if (!starts_as_snapshot((const char *)file.at, file.size)) {
        return error_set(error, ERROR_INPUT, "%s: not a snapshot; `physim run --save` writes one",
                         path);
    }
    size_t offset = sizeof snapshot_mark + sizeof *header;
    if (file.size < offset + WORD) {
        return error_set(error, ERROR_INPUT, "%s: the snapshot is truncated", path);
    }
    memcpy(header, file.at + sizeof snapshot_mark, sizeof *header);
    if (memcmp(file.at, snapshot_mark, sizeof snapshot_mark) != 0) {
        return damaged(path, error);
    }
    if (header->format > SNAPSHOT_FORMAT) {
        return error_set(error, ERROR_INPUT, "%s: the snapshot's format is newer than this release",
                         path);
    }
    if (file.size < header->size) {
        return error_set(error, ERROR_INPUT, "%s: the snapshot is truncated: %zu bytes of %llu",
                         path, file.size, (unsigned long long)header->size);
    }
    const size_t end = file.size - WORD;
    if (hash_bytes(file.at, end, 0) != word_at(file.at + end)) {
        return error_set(error, ERROR_INPUT, "%s: the snapshot is damaged: its checksum is wrong",
                         path);
    }
    for (int i = 0; i < BLOCK_COUNT && !(i == BLOCK_PLAYBACK && offset == end); i++) {
        if (end - offset < WORD || word_at(file.at + offset) > end - offset - WORD) {
            return damaged(path, error);
        }
        blocks[i] = (ByteSpan){file.at + offset + WORD, word_at(file.at + offset)};
        offset += WORD + blocks[i].size;
    }
    return true;
}

static bool check_fit(const Run *run, const Header *header, const ByteSpan *blocks, Error *error) {
    const char *path = run->options.resume;
    const ByteSpan method = blocks[BLOCK_METHOD];
    char name[METHOD_TEXT_SIZE];
    method_name(&run->scenario->method, name);
    if (header->scenario != snapshot_scenario_key(run->scenario)) {
        return error_set(error, ERROR_INPUT,
                         "%s: the snapshot is of another scenario, or of this one with other "
                         "values or another rate",
                         path);
    }
    if (method.size != strlen(name) || memcmp(method.at, name, method.size) != 0) {
        return error_set(error, ERROR_INPUT, "%s: the snapshot is of the method %.*s, not %s", path,
                         (int)(method.size % METHOD_TEXT_SIZE), method.at, name);
    }
    if (header->step > run->scenario->steps) {
        return error_set(error, ERROR_INPUT,
                         "%s: the snapshot is of step %llu, and the run ends at %u; give --steps",
                         path, (unsigned long long)header->step, run->scenario->steps);
    }
    return (blocks[BLOCK_HASHES].size == (header->step + 1) * WORD &&
            blocks[BLOCK_LATEST].size == sizeof(SavedFigures) &&
            blocks[BLOCK_TOTALS].size == sizeof(SavedFigures)) ||
           damaged(path, error);
}

static bool restore_hashes(Run *run, ByteSpan block, Error *error) {
    uint64_t hash = 0;
    for (size_t offset = 0; offset < block.size; offset += WORD) {
        hash = word_at(block.at + offset);
        hasher_extend(run->hasher, hash);
        if (run->options.keep_hashes && !ARRAY_PUSH(&default_allocator, run->result.hashes, hash)) {
            return error_no_memory(error);
        }
    }
    run->latest.hash = hasher_step(run->hasher, &run->latest.frame);
    return run->latest.hash == hash ||
           error_set(error, ERROR_INPUT, "%s: the restored state does not have the saved hash",
                     run->options.resume);
}

static const char *static_unit(const char saved[WORD]) {
    static const char *const units[] = {"m", "rad", "m/s", "rad/s", "s", "J", "N s", "N m s"};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strncmp(saved, units[i], WORD) == 0) {
            return units[i];
        }
    }
    return "";
}

static bool restore_incidents(Run *run, ByteSpan block, Error *error) {
    const size_t size = saved_incident_size(run->scenario);
    for (size_t i = 0; i < block.size / size; i++) {
        SavedIncident s = {0};
        memcpy(&s, block.at + i * size, size);
        if (s.kind >= INCIDENT_KIND_COUNT ||
            (s.joint >= run->scenario->joints.count &&
             (s.joint != SCENARIO_NONE || s.kind == INCIDENT_LIMIT_VIOLATION ||
              s.kind == INCIDENT_JOINT_GAP))) {
            return damaged(run->options.resume, error);
        }
        const Incident incident = {(uint32_t)s.step,
                                   (IncidentKind)s.kind,
                                   (uint32_t)s.body_a,
                                   (uint32_t)s.body_b,
                                   (uint32_t)s.joint,
                                   {s.x, s.y, s.z},
                                   s.size,
                                   static_unit(s.unit)};
        if (!ARRAY_PUSH(&default_allocator, run->result.incidents, incident)) {
            return error_no_memory(error);
        }
        run->kept[incident.kind]++;
    }
    return true;
}

// An expectation that began earlier, and that the saved run did not have, cannot pass. The
// search starts at `*next`, after the last that was found, since their order seldom changes.
static Tally restored_tally(const Expectation *expectation, uint32_t step, ByteSpan block,
                            size_t *next) {
    Tally tally = tally_start(expectation);
    const uint64_t key = snapshot_expectation_key(expectation, step);
    const size_t count = block.size / sizeof(SavedTally);
    for (size_t tried = 0; tried < count; tried++) {
        const size_t i = (*next + tried) % count;
        SavedTally s;
        memcpy(&s, block.at + i * sizeof s, sizeof s);
        if (s.key == key && s.bound < expectation->bound_count) {
            *next = i + 1;
            return (Tally){{s.failed ? GRADE_FAILED : GRADE_PASSED, (uint32_t)s.bound,
                            (uint32_t)s.step, (uint32_t)s.body, s.value},
                           s.begins,
                           s.ends,
                           .incomplete = s.incomplete};
        }
    }
    const bool seen_now = expectation->first_step == step && expectation->kind != EXPECT_SENSOR &&
                          expectation->kind != EXPECT_TOUCH;
    tally.incomplete = expectation->kind != EXPECT_METRIC && step > 0 &&
                       expectation->first_step <= step && !seen_now;
    return tally;
}

// A run that was saved without the referee goes on without it.
static bool restore_verdicts(Run *run, const ByteSpan *blocks, Error *error) {
    SavedFigures totals;
    memcpy(&totals, blocks[BLOCK_TOTALS].at, sizeof totals);
    memcpy(run->result.counts, totals.counts, sizeof totals.counts);
    SavedFigures latest;
    memcpy(&latest, blocks[BLOCK_LATEST].at, sizeof latest);
    memcpy(run->latest.counts, latest.counts, sizeof latest.counts);
    const ByteSpan referee = blocks[BLOCK_REFEREE];
    if (!run->referee || referee.size == 0) {
        referee_destroy(run->referee);
        run->referee = NULL;
        run->result.metrics = metrics_unknown();
        return true;
    }
    if (!referee_resume(run->referee, &run->latest.frame, referee.at, referee.size, error)) {
        return false;
    }
    run->latest.verdict.metrics = referee_latest(run->referee);
    memcpy(run->result.metrics.values, totals.metrics, sizeof totals.metrics);
    memcpy(run->latest.verdict.metrics.values, latest.metrics, sizeof latest.metrics);
    run->latest.verdict.energy = latest.energy;
    run->result.incident_count = totals.incidents;
    return restore_incidents(run, blocks[BLOCK_INCIDENTS], error);
}

static bool restore(Run *run, ByteSpan file, Error *error) {
    Header header = {0};
    ByteSpan blocks[BLOCK_COUNT];
    for (int i = 0; i < BLOCK_COUNT; i++) {
        blocks[i] = (ByteSpan){file.at, 0};
    }
    if (!take_apart(run->options.resume, file, &header, blocks, error) ||
        !check_fit(run, &header, blocks, error)) {
        return false;
    }
    const uint32_t step = (uint32_t)header.step;
    if (!simulation_load(&run->simulation, blocks[BLOCK_ENGINE], blocks[BLOCK_PLAYBACK], step,
                         error)) {
        return false;
    }
    run->latest.frame = run->simulation.frame;
    run->result.resumed_physics = (uint32_t)header.physics;
    run->checker.first_step = step;
    size_t next = 0;
    for (uint32_t i = 0; i < run->checker.tallies.count; i++) {
        run->checker.tallies.at[i] =
            restored_tally(&run->scenario->expectations.at[i], step, blocks[BLOCK_TALLIES], &next);
    }
    return restore_hashes(run, blocks[BLOCK_HASHES], error) && restore_verdicts(run, blocks, error);
}

bool run_restore(Run *run, Error *error) {
    Text file = {0};
    const bool ok =
        input_read_likely(run->options.resume, UINT32_MAX, starts_as_snapshot, &file, error) &&
        restore(run, (ByteSpan){(const uint8_t *)file.at, file.length}, error);
    text_free(&file);
    return ok;
}
