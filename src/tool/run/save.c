#include "tool/run/snapshot_file.h"

#include <stdlib.h>
#include <string.h>

uint64_t snapshot_scenario_key(const Scenario *scenario) {
    Scenario endless = *scenario;
    endless.steps = 0;
    return scenario_fingerprint(&endless);
}

uint64_t snapshot_expectation_key(const Expectation *expectation, uint32_t step) {
    const Expectation *e = expectation;
    const uint32_t head[] = {e->kind,   e->first_step,  e->last_step < step ? e->last_step : step,
                             e->joint,  e->relative_to, e->as_whole ? 2 : e->only_enabled,
                             e->cut_off};
    uint64_t key = hash_bytes(head, sizeof head, 0);
    for (uint32_t i = 0; i < e->bound_count; i++) {
        const double bound[] = {e->bounds[i].quantity, e->bounds[i].low, e->bounds[i].high};
        key = hash_bytes(bound, sizeof bound, key);
    }
    key = hash_bytes(e->bodies, e->body_count * sizeof *e->bodies, key);
    for (size_t i = 0; e->kind == EXPECT_TOUCH && i < COUNT_OF(e->touch.sides); i++) {
        const TouchSide *side = &e->touch.sides[i];
        const uint32_t sort[] = {side->is_anything, side->of_whole ? 2 : side->of_shapes};
        key = hash_bytes(side->members, side->count * sizeof *side->members,
                         hash_bytes(sort, sizeof sort, key));
    }
    key = e->any_step ? ~key : key;
    return hash_bytes(e->shapes, e->shape_count * sizeof *e->shapes, key);
}

// A failure to allocate is remembered, so that it is checked once.
typedef struct Writer {
    Bytes bytes;
    bool failed;
} Writer;

static void put(Writer *writer, const void *data, size_t size) {
    const size_t start = writer->bytes.count;
    writer->failed =
        writer->failed || !ARRAY_RESIZE(&default_allocator, writer->bytes, start + size);
    if (!writer->failed && size > 0) {
        memcpy(writer->bytes.at + start, data, size);
    }
}

static void put_word(Writer *writer, uint64_t word) {
    put(writer, &word, WORD);
}

static void put_block(Writer *writer, const void *data, size_t size) {
    put_word(writer, size);
    put(writer, data, size);
}

static void put_figures(Writer *writer, const Metrics *metrics, double energy,
                        const uint64_t *counts, uint64_t incidents) {
    SavedFigures figures = {.energy = energy, .incidents = incidents};
    memcpy(figures.metrics, metrics->values, sizeof figures.metrics);
    memcpy(figures.counts, counts, sizeof figures.counts);
    put_block(writer, &figures, sizeof figures);
}

static void put_incidents(Writer *writer, const Run *run) {
    const RunResult *result = &run->result;
    const size_t size = saved_incident_size(run->scenario);
    put_word(writer, result->incidents.count * size);
    for (uint32_t i = 0; i < result->incidents.count; i++) {
        const Incident *in = &result->incidents.at[i];
        SavedIncident saved = {in->step,    in->kind,    in->body_a, in->body_b, in->joint,
                               in->place.x, in->place.y, in->size,   "",         in->place.z};
        snprintf(saved.unit, sizeof saved.unit, "%s", in->unit);
        put(writer, &saved, size);
    }
}

static void put_tallies(Writer *writer, const Run *run) {
    put_word(writer, run->checker.tallies.count * sizeof(SavedTally));
    for (uint32_t i = 0; i < run->checker.tallies.count; i++) {
        const Tally *tally = &run->checker.tallies.at[i];
        const SavedTally saved = {.key = snapshot_expectation_key(
                                      &run->scenario->expectations.at[i], run->latest.frame.step),
                                  .failed = tally->outcome.grade == GRADE_FAILED,
                                  .bound = tally->outcome.bound,
                                  .step = tally->outcome.step,
                                  .body = tally->outcome.body,
                                  .value = tally->outcome.value,
                                  .begins = tally->begins,
                                  .ends = tally->ends,
                                  .incomplete = tally->incomplete};
        put(writer, &saved, sizeof saved);
    }
}

static bool put_run(Writer *writer, const Run *run, Error *error) {
    const RunStep *latest = &run->latest;
    const Header header = {SNAPSHOT_FORMAT, 0, physim_physics_revision(),
                           snapshot_scenario_key(run->scenario), latest->frame.step};
    put(writer, snapshot_mark, sizeof snapshot_mark);
    put(writer, &header, sizeof header);
    char name[METHOD_TEXT_SIZE];
    method_name(&run->scenario->method, name);
    put_block(writer, name, strlen(name));
    put_block(writer, run->result.hashes.at, run->result.hashes.count * WORD);
    put_figures(writer, &latest->verdict.metrics, latest->verdict.energy, latest->counts, 0);
    put_figures(writer, &run->result.metrics, 0, run->result.counts, run->result.incident_count);
    put_incidents(writer, run);
    put_tallies(writer, run);

    uint8_t *referee = NULL;
    size_t size = 0;
    Bytes engine = {0}, playback = {0};
    const bool ok = (!run->referee || referee_save(run->referee, &referee, &size, error)) &&
                    simulation_save(&run->simulation, &engine, &playback, error);
    if (ok) {
        put_block(writer, referee, size);
        put_block(writer, engine.at, engine.count);
    }
    if (ok && playback.count > 0) {
        put_block(writer, playback.at, playback.count);
    }
    free(referee);
    ARRAY_FREE(&default_allocator, playback);
    ARRAY_FREE(&default_allocator, engine);
    return ok && (!writer->failed || error_no_memory(error));
}

bool run_save(const Run *run, FILE *stream, Error *error) {
    Writer writer = {0};
    const bool ok = put_run(&writer, run, error);
    if (ok) {
        const uint64_t size = writer.bytes.count + WORD;
        memcpy(writer.bytes.at + sizeof snapshot_mark + offsetof(Header, size), &size, WORD);
        const uint64_t checksum = hash_bytes(writer.bytes.at, writer.bytes.count, 0);
        fwrite(writer.bytes.at, 1, writer.bytes.count, stream);
        fwrite(&checksum, WORD, 1, stream);
    }
    ARRAY_FREE(&default_allocator, writer.bytes);
    return ok;
}
