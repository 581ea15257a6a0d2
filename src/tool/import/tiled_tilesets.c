// Tilesets and templates, in the map or in files beside it.
#include "tool/import/tiled.h"

#include "tool/scenario/words.h"
#include "tool/support/input.h"
#include "tool/support/number.h"
#include "tool/support/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_FILES = 2000,
    MOST_FILE_BYTES = 64 << 20,
};

static void read_external(Tiled *map, const char *path, const cJSON *name, External *external) {
    Conversion *c = map->c;
    struct stat status;
    Text text = {0};
    // A device or a pipe might never end.
    if (map->options->self_contained || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        convert_warn(c, name,
                     "there is no file %.300s, so the shapes and properties in it are left out",
                     path);
    } else if (!input_read_text(path, MOST_FILE_BYTES, &text, c->error) ||
               !convert_spend(c, name, 10 * text.length) ||
               !parse_json_or_xml(path, &text, &external->document, c->error)) {
        c->failed = true;
    }
    text_free(&text);
}

// The name is relative to the current document. NULL if the file is missing or bad.
static External *open_external(Tiled *map, const cJSON *name) {
    Conversion *c = map->c;
    if (!cJSON_IsString(name)) {
        convert_fail(c, name, "expected a file's name");
        return NULL;
    }
    const char *from = c->document->path;
    const int folder = *name->valuestring == '/' ? 0 : (int)(path_base(from) - from);
    char *path = arena_format(&map->arena, "%s%.*s%.4000s",
                              folder > 0 || *name->valuestring == '/' ? "" : "./", folder, from,
                              name->valuestring);
    if (!convert_allocated(c, path) || !convert_spend(c, name, 10 * strlen(path))) {
        return NULL;
    }
    for (char *at = strchr(path + folder, '\\'); at; at = strchr(at, '\\')) {
        *at = '/';
    }
    uint32_t index = names_find(&map->external_paths, path);
    if (index == SCENARIO_NONE) {
        index = map->external_count;
        if (index == MOST_FILES) {
            convert_fail(c, name, "past the limit of %d tileset and template files", MOST_FILES);
            return NULL;
        }
        map->externals[map->external_count++] = (External){0};
        if (convert_allocated(c, names_add(&map->external_paths, path, index))) {
            read_external(map, path, name, &map->externals[index]);
        }
    }
    return map->externals[index].document.root ? &map->externals[index] : NULL;
}

static int compare_tiles(const void *a, const void *b) {
    const Tile *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

// Before Tiled 1.2, tiles and their properties were two objects with ids for keys.
static void read_tiles(Tiled *map, const cJSON *tiles, bool only_properties, Tileset *set) {
    Conversion *c = map->c;
    const uint32_t sorted = set->tiles.count;
    JSON_EACH(node, tiles) {
        uint64_t id = 0;
        if (!node->string) {
            id = (uint64_t)get_whole(c, node, "id", 0, GID_NUMBER, 0);
        } else if (!number_parse_count(node->string, GID_NUMBER, &id)) {
            convert_fail(c, node, "expected a tile's id as the key");
        }
        Tile tile = {.id = (uint32_t)id, .size = set->tile_size};
        tile.mark = only_properties ? tiled_property_mark(map, node) : tiled_mark(map, node, true);
        tile.surface = only_properties ? properties_surface(c, node) : tiled_surface(map, node);
        if (!only_properties) {
            const cJSON *objects = get_list(c, get_member(c, node, "objectgroup"), "objects");
            tile.objects = objects && objects->child ? objects : NULL;
            tile.size.x =
                get_number(c, node, "width", get_number(c, node, "imagewidth", tile.size.x));
            tile.size.y =
                get_number(c, node, "height", get_number(c, node, "imageheight", tile.size.y));
        }
        Tile *known =
            sorted > 0 ? bsearch(&tile, set->tiles.at, sorted, sizeof tile, compare_tiles) : NULL;
        if (known) {
            known->mark = tile.mark;
            known->surface = tile.surface;
        } else {
            CONVERT_PUSH(c, set->tiles, tile);
        }
    }
    if (set->tiles.count > 1) {
        qsort(set->tiles.at, set->tiles.count, sizeof(Tile), compare_tiles);
    }
    for (uint32_t i = 1; i < set->tiles.count; i++) {
        if (set->tiles.at[i].id == set->tiles.at[i - 1].id) {
            convert_fail(c, tiles, "tile %u is listed twice", set->tiles.at[i].id);
        }
    }
}

static DVec read_alignment(Conversion *c, const cJSON *node) {
    static const char *const names[] = {"topleft",     "top",   "topright",   "left",
                                        "center",      "right", "bottomleft", "bottom",
                                        "bottomright", NULL};
    const int found = words_find(get_text(c, node, "objectalignment"), names);
    const int row = found / 3;
    return found < 0 ? (DVec){0, 1} : (DVec){0.5 * (found % 3), 0.5 * row};
}

// `reference` has the firstgid, and either a source or the tileset itself.
static Tileset *load_tileset(Tiled *map, const cJSON *reference) {
    Conversion *c = map->c;
    const Document *outer = c->document;
    Tileset *set = &map->tilesets[map->tileset_count++];
    *set = (Tileset){0};
    set->first_gid = (uint32_t)get_whole(c, reference, "firstgid", 0, GID_NUMBER, 1);
    const cJSON *source = get_member(c, reference, "source");
    const External *external = source ? open_external(map, source) : NULL;
    const cJSON *node = external ? external->document.root : reference;
    set->document = c->document = external ? &external->document : outer;
    set->tile_size.x = get_number(c, node, "tilewidth", map->cell.x);
    set->tile_size.y = get_number(c, node, "tileheight", map->cell.y);
    set->offset.x = get_number(c, get_member(c, node, "tileoffset"), "x", 0);
    set->offset.y = get_number(c, get_member(c, node, "tileoffset"), "y", 0);
    set->alignment = read_alignment(c, node);
    set->fills_cell = words_match(get_text(c, node, "tilerendersize"), "grid");
    set->keeps_aspect = strcmp(get_text(c, node, "fillmode"), "preserve-aspect-fit") == 0;
    read_tiles(map, get_member(c, node, "tiles"), false, set);
    read_tiles(map, get_member(c, node, "tileproperties"), true, set);
    c->document = outer;
    return convert_spend(c, reference, 100 + 100 * (uint64_t)set->tiles.count) ? set : NULL;
}

void tiled_load_tilesets(Tiled *map) {
    const cJSON *list = get_list(map->c, map->c->document->root, "tilesets");
    const int count = cJSON_GetArraySize(list);
    if (count > MOST_FILES) {
        convert_fail(map->c, list, "past the limit of %d tilesets", MOST_FILES);
        return;
    }
    map->tilesets = arena_allocate(&map->arena, ((size_t)count + MOST_FILES) * sizeof(Tileset));
    map->externals = arena_allocate(&map->arena, MOST_FILES * sizeof(External));
    if (!map->tilesets || !map->externals) {
        convert_allocated(map->c, false);
        return;
    }
    JSON_EACH(reference, list) {
        load_tileset(map, reference);
    }
    map->map_tileset_count = map->tileset_count;
}

const External *tiled_template(Tiled *map, const cJSON *name) {
    Conversion *c = map->c;
    External *external = open_external(map, name);
    if (external && !external->has_tileset) {
        const Document *outer = c->document;
        c->document = &external->document;
        const cJSON *reference = get_member(c, external->document.root, "tileset");
        external->tileset = reference ? load_tileset(map, reference) : NULL;
        external->has_tileset = true;
        c->document = outer;
    }
    return external;
}

Tile tiled_find_tile(const Tiled *map, const Tileset *own, uint32_t gid, const Tileset **tileset) {
    gid &= GID_NUMBER;
    const Tileset *set = own;
    for (uint32_t i = 0; !own && i < map->map_tileset_count; i++) {
        const Tileset *other = &map->tilesets[i];
        set = other->first_gid <= gid && (!set || other->first_gid > set->first_gid) ? other : set;
    }
    map->c->work += map->map_tileset_count;
    static const Tileset plain = {.alignment = {0, 1}};
    *tileset = set ? set : &plain;
    const Tile key = {.id = gid - (*tileset)->first_gid, .size = set ? set->tile_size : map->cell};
    const Tile *found = set && set->tiles.count > 0 ? bsearch(&key, set->tiles.at, set->tiles.count,
                                                              sizeof key, compare_tiles)
                                                    : NULL;
    return found ? *found : key;
}

void tiled_free_tilesets(Tiled *map) {
    for (uint32_t i = 0; i < map->tileset_count; i++) {
        ARRAY_FREE(&default_allocator, map->tilesets[i].tiles);
    }
    for (uint32_t i = 0; i < map->external_count; i++) {
        document_free(&map->externals[i].document);
    }
    names_free(&map->external_paths);
}
