// Checks a port of the library: goes on from a snapshot, and prints the hash of each step in a form
// that `physim diff` reads. It needs nothing but the library, and plays no scenario's events.
//
//     resume SNAPSHOT HZ STEPS > hashes.csv
#include <physim/physim.h>
#include <physim/physim3d.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Snapshot {
    const unsigned char *bytes;
    size_t size;
    unsigned long step;
} Snapshot;

static unsigned char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    const long end = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    unsigned char *bytes = end >= 0 ? malloc((size_t)end + 1) : NULL;
    *size = bytes && fseek(file, 0, SEEK_SET) == 0 ? fread(bytes, 1, (size_t)end, file) : 0;
    if (file) {
        fclose(file);
    }
    return bytes;
}

static uint64_t word_at(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// `physim run --save` writes a header and then blocks, of which one is the library's snapshot.
// Anything else is left as it is, for the library to judge.
static Snapshot unwrap(Snapshot file) {
    enum {
        STEP_PLACE = 48,
        FIRST_BLOCK = 56,
        ENGINE_BLOCK = 7,
        WORD = 8
    };
    if (file.size < FIRST_BLOCK || memcmp(file.bytes, "physim run", 10) != 0) {
        return file;
    }
    size_t place = FIRST_BLOCK;
    for (int block = 0; file.size - place >= WORD; block++) {
        const uint64_t size = word_at(file.bytes + place);
        place += WORD;
        if (size > file.size - place) {
            break;
        }
        if (block == ENGINE_BLOCK) {
            return (Snapshot){file.bytes + place, (size_t)size,
                              (unsigned long)word_at(file.bytes + STEP_PLACE)};
        }
        place += (size_t)size;
    }
    return file;
}

// A world takes only a snapshot of its own dimension.
static PhysimStatus resume(PhysimWorld *plane, Physim3World *space, Snapshot snapshot, double hz,
                           unsigned long last) {
    const bool flat = physim_world_load(plane, snapshot.bytes, snapshot.size) == PHYSIM_OK;
    PhysimStatus status =
        flat ? PHYSIM_OK : physim3_world_load(space, snapshot.bytes, snapshot.size);
    for (unsigned long step = snapshot.step; status == PHYSIM_OK && step <= last; step++) {
        const unsigned long long hash = flat ? physim_world_hash(plane) : physim3_world_hash(space);
        printf("%s%lu,%016llx\n", step == snapshot.step ? "step,hash\n" : "", step, hash);
        if (step < last) {
            status = flat ? physim_world_step(plane, 1 / hz) : physim3_world_step(space, 1 / hz);
        }
    }
    return status;
}

int main(int argc, char **argv) {
    char *rest[2] = {NULL, NULL};
    const double hz = argc == 4 ? strtod(argv[2], &rest[0]) : 0;
    const long last = argc == 4 ? strtol(argv[3], &rest[1], 10) : 0;
    if (!(hz > 0) || last <= 0 || *rest[0] || *rest[1]) {
        fputs("usage: resume SNAPSHOT HZ STEPS, with the scenario's own hz and steps\n", stderr);
        return 2;
    }
    size_t size = 0;
    unsigned char *bytes = read_file(argv[1], &size);
    if (!bytes) {
        perror(argv[1]);
        return 2;
    }
    const Snapshot snapshot = unwrap((Snapshot){bytes, size, 0});
    const PhysimWorldDef plane_def = physim_world_def();
    const Physim3WorldDef space_def = physim3_world_def();
    PhysimWorld *plane = NULL;
    Physim3World *space = NULL;
    PhysimStatus status = physim_world_create(&plane_def, &plane);
    status = status == PHYSIM_OK ? physim3_world_create(&space_def, &space) : status;
    status = status == PHYSIM_OK ? resume(plane, space, snapshot, hz, (unsigned long)last) : status;
    const bool late = snapshot.step >= (unsigned long)last;
    if (status != PHYSIM_OK || late) {
        fprintf(stderr, "%s: %s\n", argv[1],
                late ? "it was saved at or after that step" : physim_status_text(status));
    }
    physim3_world_destroy(space);
    physim_world_destroy(plane);
    free(bytes);
    return status == PHYSIM_OK && !late ? 0 : 2;
}
