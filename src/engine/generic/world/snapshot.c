// A snapshot is a header, the scene (snapshot_codec.c), and an XXH3-64 of both.
#include "collision/pairs.h"
#include "world/hull_store.h"
#include "world/snapshot_codec.h"
#include "world/state_arrays.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    RIGID_FORMAT = 2, // of a world that has never had a soft body, which earlier releases can read
    SNAPSHOT_FORMAT = 3,
};

typedef struct Header {
    char magic[8];
    uint32_t format, physics;
    uint64_t size; // of the whole snapshot
} Header;

// The letter before the end of the line tells the dimension.
#define MAGIC(dimensions) ((dimensions) == 2 ? "PHYSIMW\n" : "PHYSIM3\n")

PhysimStatus physim_world_save(PhysimWorld *world, void *buffer, size_t capacity, size_t *size) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    if (!scene_failed(scene)) { // the next step would begin with these, and they leave less to save
        purge_pairs(scene);
        refresh_surfaces(scene);
        restore_woken_pairs(scene);
    }
    if (scene_failed(scene)) {
        return refuse(world, scene->work.failure, "a world that has failed cannot be saved");
    }
    const uint32_t format = scene->soft_bodies.count > 0 ? SNAPSHOT_FORMAT : RIGID_FORMAT;
    Codec codec = {.at = sizeof(Header), .format = format};
    code_scene(&codec, world);
    *size = codec.at + sizeof(uint64_t);
    if (buffer && capacity < *size) {
        return refuse(world, PHYSIM_TOO_LARGE, "the buffer is too small for the snapshot");
    }
    if (buffer) {
        Header header = {{0}, format, physim_physics_revision(), *size};
        memcpy(header.magic, MAGIC(DIMENSIONS), sizeof header.magic);
        codec = (Codec){.out = buffer, .format = format};
        CODE(&codec, header);
        code_scene(&codec, world);
        uint64_t checksum = XXH3_64bits(buffer, codec.at);
        CODE(&codec, checksum);
    }
    return world_outcome(world);
}

static bool has_magic(const unsigned char *bytes, size_t size, int dimensions) {
    const size_t length = offsetof(Header, format);
    return bytes && size >= length && memcmp(bytes, MAGIC(dimensions), length) == 0;
}

static const char *envelope_problem(const unsigned char *bytes, size_t size) {
    Header header;
    uint64_t checksum = 0;
    if (!has_magic(bytes, size, DIMENSIONS)) {
        return has_magic(bytes, size, 2)   ? "the snapshot is of a 2D world, and this one is 3D"
               : has_magic(bytes, size, 3) ? "the snapshot is of a 3D world, and this one is 2D"
                                           : "this is not a physim snapshot";
    }
    if (size < sizeof header + sizeof checksum) {
        return "the snapshot is cut short";
    }
    memcpy(&header, bytes, sizeof header);
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    if (header.format > SNAPSHOT_FORMAT) {
        return "the snapshot is from a later release of physim";
    }
    if (header.size != size) {
        return header.size > size ? "the snapshot is cut short"
                                  : "the snapshot has bytes after its end";
    }
    return checksum == XXH3_64bits(bytes, size - sizeof checksum)
               ? NULL
               : "the snapshot is damaged: its checksum is wrong";
}

static void swap_state(Scene *a, Scene *b) {
    for (size_t i = 0; i < state_array_count; i++) {
        const RawArray array = *state_array(a, &state_arrays[i]);
        *state_array(a, &state_arrays[i]) = *state_array(b, &state_arrays[i]);
        *state_array(b, &state_arrays[i]) = array;
    }
    for (int kind = 0; kind < TREE_KINDS; kind++) {
        a->trees[kind].tally = b->trees[kind].tally;
    }
    a->settings = b->settings;
}

PhysimStatus physim_world_load(PhysimWorld *world, const void *buffer, size_t size) {
    STANDARD_FLOAT_MODE;
    const char *problem = envelope_problem(buffer, size);
    if (problem) {
        return refuse(world, PHYSIM_BAD_SNAPSHOT, problem);
    }
    PhysimWorldDef def = physim_world_def();
    def.allocator = world->scene.work.allocator;
    PhysimWorld *loaded = NULL;
    if (physim_world_create(&def, &loaded) != PHYSIM_OK) {
        return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    }
    Header header;
    Codec codec = {.in = buffer, .size = size - sizeof(uint64_t)};
    CODE(&codec, header);
    codec.format = header.format;
    code_scene(&codec, loaded);
    PhysimStatus status = PHYSIM_OK;
    if (scene_failed(&loaded->scene)) {
        status = refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    } else if (codec.broken || codec.at != codec.size) {
        status = refuse(world, PHYSIM_BAD_SNAPSHOT, "the snapshot's contents do not hang together");
    } else {
        swap_state(&world->scene, &loaded->scene);
        forget_step(world);
        forget_hulls(world);
        world->scene.work.failure = PHYSIM_OK;
        world->scene.graph_changed = world->scene.soft_changed = true;
        world->full_soft_slots = 0;
    }
    physim_world_destroy(loaded);
    return status;
}
