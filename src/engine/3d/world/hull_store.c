// Hulls differ in size, so they lie one after another, each behind a block with its label. A hull's
// index is that of its own first block, and so never zero. Those that nothing uses stay until they
// fill so much that closing up the rest pays.
#include "world/hull_store.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Label {
    uint32_t users;
    uint32_t recent;   // its place among the world's `recent_hulls`
    uint32_t moved_to; // while closing up
    uint32_t unused;   // only the first label's: how many blocks of the whole store are
} Label;

_Static_assert(sizeof(Label) == sizeof(HullBlock), "a label is one block");

static Label *label_of(Scene *scene, uint32_t hull) {
    return (Label *)&scene->hulls.at[hull - 1];
}

// With the label.
static uint32_t blocks_for(uint32_t size) {
    return 1 + size / (uint32_t)sizeof(HullBlock);
}

static uint32_t blocks_of(const Scene *scene, uint32_t hull) {
    return blocks_for(hull_size(hull_at(&scene->hulls, hull)));
}

static void close_up(PhysimWorld *world) {
    Scene *scene = &world->scene;
    uint32_t kept = 0;
    for (uint32_t hull = 1; hull < scene->hulls.count; hull += blocks_of(scene, hull)) {
        label_of(scene, hull)->moved_to = kept + 1;
        kept += label_of(scene, hull)->users > 0 ? blocks_of(scene, hull) : 0;
    }
    for (uint32_t piece = 0; piece < scene->pieces.count; piece++) {
        uint32_t *hull = &scene->placements.at[piece].hull;
        *hull = scene->pieces.at[piece].shape != NONE ? label_of(scene, *hull)->moved_to : 0;
    }
    forget_hulls(world);
    for (uint32_t hull = 1; hull < scene->hulls.count;) {
        const Label label = *label_of(scene, hull);
        const uint32_t blocks = blocks_of(scene, hull);
        if (label.users > 0) {
            memmove(label_of(scene, label.moved_to), label_of(scene, hull),
                    blocks * sizeof(HullBlock));
            world->recent_hulls[label.recent] = label.moved_to;
        }
        hull += blocks;
    }
    scene->hulls.count = kept;
    label_of(scene, 1)->unused = 0;
}

bool reserve_hulls(PhysimWorld *world) {
    Scene *scene = &world->scene;
    if (scene->hulls.count > 0 &&
        label_of(scene, 1)->unused > scene->hulls.count / 2 + scene->pieces.count) {
        close_up(world);
    }
    size_t blocks = scene->hulls.count;
    for (uint32_t i = 0; i < world->shape_pieces.count; i++) {
        blocks += blocks_for(shape_piece_hull_size(&world->shape_pieces.at[i]));
    }
    return RESERVE_AMPLY(scene, scene->hulls, blocks);
}

// Room past the end, where a hull is written before it is known to be new. NULL if memory runs out.
static Hull *draft_hull(Scene *scene, uint32_t size) {
    return SCENE_RESERVE(scene, scene->hulls, (size_t)scene->hulls.count + blocks_for(size))
               ? (Hull *)&scene->hulls.at[scene->hulls.count + 1]
               : NULL;
}

static bool is_in_use_as(Scene *scene, uint32_t index, const Hull *hull) {
    return index > 0 && label_of(scene, index)->users > 0 &&
           hull_size(hull_at(&scene->hulls, index)) == hull_size(hull) &&
           memcmp((const void *)hull_at(&scene->hulls, index), (const void *)hull,
                  hull_size(hull)) == 0;
}

static uint32_t keep_draft(PhysimWorld *world, const Hull *draft) {
    Scene *scene = &world->scene;
    const uint32_t place = (uint32_t)(XXH3_64bits(draft, hull_size(draft)) % RECENT_HULLS);
    uint32_t *recent = &world->recent_hulls[place];
    if (!is_in_use_as(scene, *recent, draft)) {
        *recent = scene->hulls.count + 1;
        *label_of(scene, *recent) = (Label){.recent = place};
        scene->hulls.count += blocks_for(hull_size(draft));
    }
    label_of(scene, *recent)->users++;
    return *recent;
}

uint32_t store_hull(PhysimWorld *world, const ShapePiece *piece, double skin, DVec *centroid) {
    Hull *draft = draft_hull(&world->scene, shape_piece_hull_size(piece));
    if (!draft) {
        return NONE;
    }
    shape_piece_hull(piece, skin, draft, centroid);
    return keep_draft(world, draft);
}

void release_hull(Scene *scene, uint32_t hull) {
    if (--label_of(scene, hull)->users == 0) {
        label_of(scene, 1)->unused += blocks_of(scene, hull);
    }
}

// How a snapshot has a hull. The lesser numbers are the counts of a flat one's vertices.
enum {
    AS_RECENT = 0,
    AS_BYTES = FLAT_MAX_VERTICES + 1,
};

// Whether hulls are alike depends on their bytes alone, so equal worlds give equal snapshots.
static void write_hull(Codec *codec, PhysimWorld *world, uint32_t index) {
    Scene *scene = &world->scene;
    Hull *hull = (Hull *)&scene->hulls.at[index];
    uint32_t place = label_of(scene, index)->recent;
    uint8_t form = is_in_use_as(scene, world->recent_hulls[place], hull) ? AS_RECENT
                   : hull->convex.kind <= CORE_FLAT ? (uint8_t)hull->convex.count
                                                    : AS_BYTES;
    world->recent_hulls[place] = index;
    CODE(codec, form);
    if (form == AS_RECENT) {
        CODE(codec, place);
    } else if (form == AS_BYTES) {
        CODE(codec, hull->convex.size);
        code_bytes(codec, hull, hull_size(hull));
    } else {
        CODE(codec, hull->convex.radius);
        code_bytes(codec, (void *)convex_exact(&hull->convex), form * sizeof(DVec));
    }
}

static const Hull *read_flat(Codec *codec, Scene *scene, uint32_t count) {
    float radius = 0;
    DVec vertices[FLAT_MAX_VERTICES];
    CODE(codec, radius);
    code_bytes(codec, vertices, count * sizeof *vertices);
    for (uint32_t i = 0; i < count; i++) {
        codec->broken |= !dvec_is_finite(vertices[i]);
    }
    Hull *draft = codec->broken || !(radius >= 0) ? NULL : draft_hull(scene, hull_flat_size(count));
    if (draft) {
        hull_write_flat(draft, vertices, count, radius);
    }
    return draft;
}

static const Hull *read_bytes(Codec *codec, Scene *scene) {
    const uint32_t size = code_index(codec, 0, codec->size - codec->at);
    Hull *draft =
        size >= sizeof(Hull) && size % sizeof(HullBlock) == 0 ? draft_hull(scene, size) : NULL;
    if (!draft) {
        return NULL;
    }
    code_bytes(codec, draft, size);
    return !codec->broken && hull_restore(draft, size) ? draft : NULL;
}

// NONE if there is none to read.
static uint32_t read_hull(Codec *codec, PhysimWorld *world) {
    uint8_t form = 0;
    CODE(codec, form);
    if (form == AS_RECENT) {
        const uint32_t hull = world->recent_hulls[code_index(codec, 0, RECENT_HULLS)];
        if (hull > 0) {
            label_of(&world->scene, hull)->users++;
        }
        return hull > 0 ? hull : NONE;
    }
    const Hull *draft = form < AS_BYTES    ? read_flat(codec, &world->scene, form)
                        : form == AS_BYTES ? read_bytes(codec, &world->scene)
                                           : NULL;
    return draft ? keep_draft(world, draft) : NONE;
}

void code_hull(Codec *codec, PhysimWorld *world, uint32_t *index) {
    if (codec->in) {
        *index = read_hull(codec, world);
        codec->broken |= *index == NONE;
    } else {
        write_hull(codec, world, *index);
    }
}
