// The layers of a map, and the choice of what in them is solid.
#include "tool/import/tiled.h"

#include "tool/scenario/words.h"

enum {
    MOST_CELLS_ACROSS = 1 << 20
};

// What a layer takes over from the groups around it.
typedef struct Inherited {
    DVec offset;
    Mark mark;
    Surface surface;
    bool chosen;
    bool passable; // it looks like scenery, so no guess takes it
} Inherited;

// For the note that says what was guessed.
typedef struct Tally {
    Text used, unused;
} Tally;

bool tiled_recognise(const cJSON *root) {
    const char *type = cJSON_GetStringValue(json_member(root, "type"));
    return json_member(root, "layers") || json_member(root, "tilewidth") ||
           (type && (words_match(type, "map") || words_match(type, "template")));
}

static bool is_guessed(Tiled *map, const cJSON *layer) {
    const char *name = get_text(map->c, layer, "name");
    if (map->guess == GUESS_PLATFORMS) {
        return tiled_sounds_like_platforms(name) || tiled_sounds_like_ground(name);
    }
    return !get_member(map->c, layer, "layers") &&
           map->guess ==
               (get_member(map->c, layer, "objects") ? GUESS_ALL_OBJECTS : GUESS_ALL_TILES);
}

static Inherited inherit(Tiled *map, const cJSON *layer, Inherited outer) {
    Conversion *c = map->c;
    const ImportOptions *options = map->options;
    const char *name = get_text(c, layer, "name");
    Inherited own = outer;
    own.offset.x += get_number(c, layer, "offsetx", 0);
    own.offset.y += get_number(c, layer, "offsety", 0);
    for (size_t i = 0; i < options->layer_count; i++) {
        own.chosen |= tiled_name_matches(options->layers[i], name);
    }
    own.surface = surface_within(tiled_surface(map, layer),
                                 surface_within(tiled_name_surface(name), outer.surface));
    const char *class = get_text(c, layer, "class");
    const bool chosen_marks = tiled_marks_are_chosen(options);
    Mark mark = tiled_property_mark(map, get_member(c, layer, "properties"));
    mark = mark == MARK_NONE && chosen_marks ? tiled_class_mark(map, class) : mark;
    const bool by_name = !chosen_marks && (tiled_sounds_solid(name) || tiled_sounds_solid(class));
    own.passable |= tiled_sounds_passable(name) || tiled_sounds_passable(class) ||
                    get_number(c, layer, "parallaxx", 1) != 1 ||
                    get_number(c, layer, "parallaxy", 1) != 1;
    if (options->layer_count > 0) {
        own.mark = !own.chosen ? MARK_NOT_SOLID : chosen_marks ? mark : MARK_SOLID;
    } else if (mark != MARK_NONE) {
        own.mark = mark;
    } else if (by_name || (own.mark == MARK_NONE && !own.passable && is_guessed(map, layer))) {
        own.mark = MARK_SOLID;
    }
    return own;
}

// `holder` is the layer itself or one of its chunks.
static void convert_tiles(Tiled *map, const cJSON *layer, const cJSON *holder, Inherited from) {
    Conversion *c = map->c;
    const double most = MOST_CELLS_ACROSS;
    const uint32_t width = (uint32_t)get_whole(c, holder, "width", 0, most, 0);
    const uint32_t height = (uint32_t)get_whole(c, holder, "height", 0, most, 0);
    const int32_t left = (int32_t)get_whole(c, holder, "x", -most, most, 0);
    const int32_t top = (int32_t)get_whole(c, holder, "y", -most, most, 0);
    if (!tiled_read_gids(map, layer, holder, width, height)) {
        return;
    }
    for (uint32_t i = 0; i < map->gids.count && !c->failed; i++) {
        if ((map->gids.at[i] & GID_NUMBER) != 0) {
            const Block block = {from.offset, left + (int32_t)(i % width),
                                 top + (int32_t)(i / width), 0};
            tiled_add_tile(map, layer, map->gids.at[i], block, from.mark);
        }
    }
}

static void convert_contents(Tiled *map, const cJSON *layer, Inherited from) {
    Conversion *c = map->c;
    const cJSON *objects = get_list(c, layer, "objects");
    const cJSON *chunks = get_list(c, layer, "chunks");
    JSON_EACH(object, objects) {
        tiled_add_object(map, object, from.offset, from.mark);
    }
    JSON_EACH(chunk, chunks) {
        convert_tiles(map, layer, chunk, from);
    }
    if (!chunks && get_member(c, layer, "data")) {
        convert_tiles(map, layer, layer, from);
    }
}

// Each layer that has anything solid becomes a static body.
static void convert_layers(Tiled *map, const cJSON *parent, Inherited outer, Tally *tally) {
    Conversion *c = map->c;
    Scenario *scenario = c->scenario;
    const cJSON *layers = get_list(c, parent, "layers");
    JSON_EACH(layer, layers) {
        const Inherited own = inherit(map, layer, outer);
        const char *name = get_text(c, layer, "name");
        if (get_member(c, layer, "layers")) {
            convert_layers(map, layer, own, tally);
            continue;
        }
        const uint32_t shapes = scenario->shapes.count;
        PhysimBodyDef def = physim_body_def();
        def.type = PHYSIM_BODY_STATIC;
        convert_add_body(c, "", &def);
        if (own.mark != MARK_NOT_SOLID) {
            c->surface = own.surface;
            convert_contents(map, layer, own);
            c->surface = (Surface){0};
        }
        if (c->failed) {
            return;
        }
        const uint32_t added = scenario->shapes.count - shapes;
        Text *list = added > 0 ? &tally->used : &tally->unused;
        text_printf(list, "%s\"%.60s\"", list->length > 0 ? ", " : "", name);
        if (added > 0) {
            text_printf(list, " (%u %s)", added,
                        own.mark == MARK_SOLID ? "shapes" : "marked shapes");
            convert_name_body(c, name);
        } else {
            scenario->bodies.count--;
        }
    }
}

static bool has_layer(const cJSON *parent, const char *pattern) {
    JSON_EACH(layer, json_member(parent, "layers")) {
        const char *name = cJSON_GetStringValue(json_member(layer, "name"));
        if ((name && tiled_name_matches(pattern, name)) || has_layer(layer, pattern)) {
            return true;
        }
    }
    return false;
}

static void report_choice(Tiled *map, const Tally *tally) {
    static const char *const reasons[] = {
        [GUESS_MARKED] = "going by names, properties and tile shapes",
        [GUESS_ALL_OBJECTS] = "nothing is marked, so every object is taken, scenery aside",
        [GUESS_ALL_TILES] = "nothing is marked, so every tile is taken, scenery aside",
        [GUESS_PLATFORMS] = "no layer is marked, so platforms and ground are taken",
    };
    Conversion *c = map->c;
    const ImportOptions *options = map->options;
    convert_allocated(c, !tally->used.failed && !tally->unused.failed);
    for (size_t i = 0; i < options->layer_count; i++) {
        if (!has_layer(c->document->root, options->layers[i])) {
            convert_fail(c, NULL, "no layer is named \"%.60s\"; it has %s%s%s", options->layers[i],
                         text_string(&tally->used),
                         tally->used.length > 0 && tally->unused.length > 0 ? ", " : "",
                         text_string(&tally->unused));
        }
    }
    if (tally->used.length == 0) {
        convert_warn(c, NULL, "nothing in it is solid");
    } else if (options->layer_count == 0 && options->class_count == 0) {
        convert_warn(c, NULL, "guessed what is solid (%s): %s", reasons[map->guess],
                     tally->used.at);
    }
    if (options->layer_count == 0 && tally->unused.length > 0) {
        convert_warn(c, NULL, "layers left out (physim import --layer chooses): %s",
                     tally->unused.at);
    }
    if (map->passable > 0) {
        convert_warn(c, NULL,
                     "objects whose class sounds like a trigger or scenery are left out (%u; "
                     "physim import --class chooses)",
                     map->passable);
    }
    if (map->shapeless > 0) {
        convert_warn(c, NULL, "points and text have no shape, and are left out (%u)",
                     map->shapeless);
    }
}

// Ground is solid in a view from the side, which platforms are the sign of, but not from above.
static void survey(Tiled *map, const cJSON *parent, Inherited outer, bool *marked,
                   bool *platforms) {
    const cJSON *layers = get_list(map->c, parent, "layers");
    JSON_EACH(layer, layers) {
        const Inherited own = inherit(map, layer, outer);
        *marked |= own.mark == MARK_SOLID;
        *platforms |= own.mark == MARK_NONE && !own.passable &&
                      tiled_sounds_like_platforms(get_text(map->c, layer, "name"));
        survey(map, layer, own, marked, platforms);
    }
}

static void convert_afresh(Tiled *map, Tally *tally) {
    Scenario *scenario = map->c->scenario;
    scenario->bodies.count = scenario->shapes.count = map->blocks.count = map->c->point_count = 0;
    names_free(&scenario->storage->body_names);
    text_cut(&tally->used, 0);
    text_cut(&tally->unused, 0);
    map->cells_read = map->shapeless = map->passable = 0;
    convert_layers(map, map->c->document->root, (Inherited){0}, tally);
}

static void convert_level(Tiled *map) {
    Conversion *c = map->c;
    const bool may_widen = map->options->layer_count == 0 && !tiled_marks_are_chosen(map->options);
    bool marked = false, platforms = false;
    survey(map, c->document->root, (Inherited){0}, &marked, &platforms);
    map->guess = may_widen && platforms && !marked ? GUESS_PLATFORMS : GUESS_MARKED;
    Tally tally = {0};
    for (;; map->guess = map->guess == GUESS_ALL_OBJECTS ? GUESS_ALL_TILES : GUESS_ALL_OBJECTS) {
        convert_afresh(map, &tally);
        if (!may_widen || map->guess == GUESS_ALL_TILES || c->scenario->shapes.count > 0) {
            break;
        }
    }
    if (may_widen && map->passed_ledges) {
        map->takes_ledges = true;
        convert_afresh(map, &tally);
    }
    report_choice(map, &tally);
    text_free(&tally.used);
    text_free(&tally.unused);
}

static bool read_grid(Tiled *map) {
    Conversion *c = map->c;
    const cJSON *root = c->document->root;
    const char *orientation = get_text(c, root, "orientation");
    const char *type = get_text(c, root, "type");
    if (*type != '\0' ? !words_match(type, "map") : !get_member(c, root, "layers")) {
        return convert_fail(c, NULL, "this is a Tiled %.20s, not a map", *type ? type : "tileset");
    }
    if (*orientation != '\0' && !words_match(orientation, "orthogonal")) {
        return convert_fail(c, get_member(c, root, "orientation"),
                            "only orthogonal maps can be imported, and this one is %.40s",
                            orientation);
    }
    map->cell.x = get_number(c, root, "tilewidth", 0);
    map->cell.y = get_number(c, root, "tileheight", 0);
    if (map->cell.x < 1 || map->cell.y < 1) {
        return convert_fail(c, root, "expected a \"tilewidth\" and a \"tileheight\" of 1 or more");
    }
    map->scale = map->options->pixels_per_metre;
    if (map->scale == 0) {
        map->scale = map->cell.x;
        convert_warn(c, NULL,
                     "guessed the scale: %g pixels, one tile, to a metre (physim import "
                     "--pixels-per-metre chooses)",
                     map->scale);
    }
    return !c->failed;
}

void tiled_convert(Conversion *c, const ImportOptions *options) {
    Tiled map = {.c = c, .options = options};
    if (read_grid(&map)) {
        tiled_load_tilesets(&map);
        convert_level(&map);
    }
    if (!c->failed && options->probes > 0) {
        tiled_place_probes(&map);
    }
    if (!c->failed && options->merge_tiles) {
        tiled_merge_blocks(&map);
    }
    if (!c->failed && options->probes > 0) {
        tiled_add_probes(&map);
    }
    tiled_free_tilesets(&map);
    ARRAY_FREE(&default_allocator, map.blocks);
    ARRAY_FREE(&default_allocator, map.probes);
    ARRAY_FREE(&default_allocator, map.gids);
    arena_free(&map.arena);
}
