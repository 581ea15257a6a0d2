// Tiled maps, as static level geometry. Coordinates are in pixels with y down until a shape is
// made.
#pragma once

#include "tool/import/options.h"
#include "tool/import/properties.h"
#include "tool/support/text.h"

bool tiled_recognise(const cJSON *root);
void tiled_convert(Conversion *c, const ImportOptions *options);

// Frees `text`. Tiled's XML gives the tree that its JSON would have, with strings for numbers.
bool parse_json_or_xml(const char *path, Text *text, Document *document, Error *error);

// The rest is for the importer's own files.

#define GID_FLIP_X 0x80000000U
#define GID_FLIP_Y 0x40000000U
#define GID_FLIP_DIAGONAL 0x20000000U
#define GID_NUMBER 0x0fffffffU

// What the properties, class or name of a layer, object or tile say.
typedef enum Mark {
    MARK_NONE,
    MARK_SOLID,
    MARK_NOT_SOLID,
} Mark;

typedef struct Tile {
    uint32_t id;
    Mark mark;
    Surface surface;
    const cJSON *objects; // its own shapes, or NULL
    DVec size;
} Tile;

typedef struct Tileset {
    uint32_t first_gid;
    const Document *document;
    DVec tile_size, offset;
    DVec alignment; // of a tile object: the share of its width and height before its (x, y)
    bool fills_cell;
    bool keeps_aspect; // a tile shrinks to the middle of its box instead of stretching
    ARRAY(Tile) tiles; // those that are listed, by id
} Tileset;

// A tileset or template in a file of its own.
typedef struct External {
    Document document; // with no root if the file is missing
    const Tileset *tileset;
    bool has_tileset;
} External;

// A solid tile that fills its cell, and so can be merged with its neighbours.
typedef struct Block {
    DVec origin; // of its layer
    int32_t x, y;
    uint32_t shape;
} Block;

// With no marks anywhere, the importer tries again with a wider guess.
typedef enum Guess {
    GUESS_MARKED,
    GUESS_ALL_OBJECTS,
    GUESS_ALL_TILES,
    GUESS_PLATFORMS, // in place of the first, where no layer is marked but one holds platforms
} Guess;

typedef struct Tiled {
    Conversion *c;
    const ImportOptions *options;
    Arena arena;
    DVec cell;    // the size of one
    double scale; // pixels to a metre
    Guess guess;
    // Ledges are solid though nothing marks them so, but they are no sign that the rest is marked.
    // They are taken once the guess has been made.
    bool takes_ledges, passed_ledges;
    // These two are allocated once, at their limits, so that their items never move.
    Tileset *tilesets; // the map's own come first, then those of templates
    External *externals;
    uint32_t tileset_count, map_tileset_count, external_count;
    NameTable external_paths;
    ARRAY(Block) blocks;
    ARRAY(DVec) probes;
    IndexArray gids; // of the layer or chunk that is being read
    uint64_t cells_read;
    uint32_t passable;  // objects that are left out for their class
    uint32_t shapeless; // solid objects that are points or text
} Tiled;

// x' = origin + x.x·across + x.y·down
typedef struct Affine {
    DVec origin, across, down;
} Affine;

// Whether the user has said what marks a thing as solid.
bool tiled_marks_are_chosen(const ImportOptions *options);
bool tiled_name_matches(const char *pattern, const char *name);
Mark tiled_property_mark(Tiled *map, const cJSON *properties);
Mark tiled_class_mark(Tiled *map, const char *name);
// The class of an object or a tile, or "".
const char *tiled_class_of(const cJSON *node);
// Of one of those: by its properties, or else by its class.
Mark tiled_mark(Tiled *map, const cJSON *node, bool is_tile);
// Of a layer, object or tile, which may be NULL: by its properties, or else by its class.
Surface tiled_surface(Tiled *map, const cJSON *node);
// One-way if the name says so, and otherwise open.
Surface tiled_name_surface(const char *name);
bool tiled_sounds_solid(const char *name);
bool tiled_sounds_like_platforms(const char *name);
bool tiled_sounds_like_ground(const char *name);
// Scenery, and things that are only touched.
bool tiled_sounds_passable(const char *name);

void tiled_load_tilesets(Tiled *map);
void tiled_free_tilesets(Tiled *map);
// NULL, with a warning, if the file is missing. `name` is a string in the current document.
const External *tiled_template(Tiled *map, const cJSON *name);
// A gid that no tileset has is a plain tile. `own` is a template's tileset, or NULL.
Tile tiled_find_tile(const Tiled *map, const Tileset *own, uint32_t gid, const Tileset **tileset);

// Fills `map->gids` from a layer, or from a chunk of it.
bool tiled_read_gids(Tiled *map, const cJSON *layer, const cJSON *holder, uint32_t width,
                     uint32_t height);

void tiled_add_object(Tiled *map, const cJSON *node, DVec offset, Mark layer_mark);
void tiled_add_tile(Tiled *map, const cJSON *layer, uint32_t gid, Block block, Mark layer_mark);
DVec tiled_to_metres(const Tiled *map, DVec pixels);

void tiled_merge_blocks(Tiled *map);
// Finds their places among the shapes so far, which merging would hollow out.
void tiled_place_probes(Tiled *map);
void tiled_add_probes(Tiled *map);
