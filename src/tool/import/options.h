// The choices that a Tiled map or a mesh file leaves open. Zeroed, each is guessed.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ImportOptions {
    double pixels_per_metre;   // 0 makes a tile a metre wide
    const char *const *layers; // names or patterns: all that is in these is solid, and no more
    size_t layer_count;
    const char *const *classes; // names or patterns: what has one of these is solid
    size_t class_count;
    const char *property; // the one that marks what is solid, in place of the usual ones
    bool merge_tiles;     // into outlines
    bool self_contained;  // tilesets and templates in other files count as missing
    double mesh_scale;    // metres in a unit of a mesh file; 0 is 1
    bool z_up;            // in a mesh file
    uint32_t probes, seed;
    double probe_speed; // m/s
    double probe_size;  // m across; 0 suits the level
} ImportOptions;
