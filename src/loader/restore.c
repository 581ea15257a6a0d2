// Checkpoints and snapshots of a loaded scenario: the world's own, and the progress of its events.
#include "loader/loaded.h"
#include "tool/run/hash.h"

#include <stdlib.h>
#include <string.h>

// Progress is this, and then what playback_save() writes. In a snapshot the world's own follows.
typedef struct ProgressHeader {
    uint64_t check; // of the rest of the progress, seeded with the scenario's fingerprint
    char magic[8];  // which also numbers the format
    uint32_t step;
    uint32_t size; // with this header
} ProgressHeader;

static const ProgressHeader blank = {.magic = {'P', 'H', 'Y', 'S', 'I', 'M', 'P', '1'}};

struct PhysimScenarioCheckpoint {
    WorldCheckpoint world;
    Bytes progress, spare;
};

static uint64_t check_of(const PhysimScenario *scenario, const uint8_t *progress, size_t size) {
    return hash_bytes(progress + sizeof blank.check, size - sizeof blank.check,
                      scenario->fingerprint);
}

static bool write_progress(const PhysimScenario *scenario, Bytes *bytes) {
    if (scenario->playback_failed || !ARRAY_RESIZE(&default_allocator, *bytes, sizeof blank) ||
        !playback_save(&scenario->playback, bytes)) {
        return false;
    }
    ProgressHeader header = blank;
    header.step = scenario->playback.step;
    header.size = bytes->count;
    memcpy(bytes->at, &header, sizeof header);
    header.check = check_of(scenario, bytes->at, bytes->count);
    memcpy(bytes->at, &header, sizeof header);
    return true;
}

// Fills a playback of its own, so that a failure leaves the scenario's as it was, and sets `*used`
// to the progress's size.
static PhysimStatus read_progress(const PhysimScenario *scenario, const uint8_t *bytes, size_t size,
                                  Playback *playback, size_t *used) {
    ProgressHeader header = {0};
    if (bytes && size >= sizeof header) {
        memcpy(&header, bytes, sizeof header);
    }
    if (header.size < sizeof header || header.size > size ||
        memcmp(header.magic, blank.magic, sizeof blank.magic) != 0 ||
        header.check != check_of(scenario, bytes, header.size)) {
        return PHYSIM_BAD_SNAPSHOT;
    }
    *used = header.size;
    return playback_create(scenario->scenario, playback)
               ? playback_load(playback, header.step, bytes + sizeof header, *used - sizeof header)
               : PHYSIM_NO_MEMORY;
}

// Takes the playback if all went well, and frees the one that is left over.
static PhysimStatus finish_restoring(PhysimScenario *scenario, Playback *playback,
                                     PhysimStatus status) {
    playback_free(status == PHYSIM_OK ? &scenario->playback : playback);
    if (status == PHYSIM_OK) {
        scenario->playback = *playback;
        scenario->playback_failed = false;
    }
    return status;
}

PhysimStatus physim_scenario_checkpoint(PhysimScenario *scenario,
                                        PhysimScenarioCheckpoint **checkpoint) {
    PhysimScenarioCheckpoint *target = *checkpoint ? *checkpoint : calloc(1, sizeof *target);
    const PhysimStatus status = target && write_progress(scenario, &target->spare)
                                    ? built_checkpoint(&scenario->built, &target->world)
                                    : PHYSIM_NO_MEMORY;
    if (status != PHYSIM_OK) {
        physim_scenario_checkpoint_destroy(*checkpoint ? NULL : target);
        return status;
    }
    const Bytes older = target->progress;
    target->progress = target->spare;
    target->spare = older;
    *checkpoint = target;
    return PHYSIM_OK;
}

PhysimStatus physim_scenario_rewind(PhysimScenario *scenario,
                                    const PhysimScenarioCheckpoint *checkpoint) {
    if (!checkpoint) {
        return PHYSIM_INVALID;
    }
    Playback playback = {0};
    size_t used = 0;
    PhysimStatus status = read_progress(scenario, checkpoint->progress.at,
                                        checkpoint->progress.count, &playback, &used);
    if (status == PHYSIM_OK) {
        status = built_rewind(&scenario->built, &checkpoint->world);
    }
    return finish_restoring(scenario, &playback, status);
}

void physim_scenario_checkpoint_destroy(PhysimScenarioCheckpoint *checkpoint) {
    if (checkpoint) {
        world_checkpoint_free(&checkpoint->world);
        ARRAY_FREE(&default_allocator, checkpoint->progress);
        ARRAY_FREE(&default_allocator, checkpoint->spare);
        free(checkpoint);
    }
}

PhysimStatus physim_scenario_save(PhysimScenario *scenario, void *buffer, size_t capacity,
                                  size_t *size) {
    Bytes progress = {0};
    PhysimStatus status = PHYSIM_NO_MEMORY;
    if (write_progress(scenario, &progress)) {
        const size_t start = capacity < progress.count ? capacity : progress.count;
        size_t world_size = 0;
        status = WORLD_CALL(&scenario->built, world_save, buffer ? (uint8_t *)buffer + start : NULL,
                            capacity - start, &world_size);
        *size = progress.count + world_size;
        if (buffer && status == PHYSIM_OK) {
            memcpy(buffer, progress.at, progress.count);
        }
    }
    ARRAY_FREE(&default_allocator, progress);
    return status;
}

PhysimStatus physim_scenario_load(PhysimScenario *scenario, const void *buffer, size_t size) {
    Playback playback = {0};
    size_t used = 0;
    PhysimStatus status = read_progress(scenario, buffer, size, &playback, &used);
    if (status == PHYSIM_OK) {
        status =
            WORLD_CALL(&scenario->built, world_load, (const uint8_t *)buffer + used, size - used);
    }
    return finish_restoring(scenario, &playback, status);
}
