// Replaces the tiles that fill their cells with loops around each connected mass and each hole.
#include "tool/import/tiled.h"

#include <stdlib.h>

// A block's sides in clockwise order on the screen. Side s starts at corners[s] and runs along
// steps[s], so the cell outside it lies along steps[s − 1].
static const int32_t corners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
static const int32_t steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// Layers that share an offset share a grid, and are merged with each other.
static int compare_blocks(const void *first, const void *second) {
    const Block *a = first, *b = second;
    const int orders[] = {COMPARE(a->origin.x, b->origin.x), COMPARE(a->origin.y, b->origin.y),
                          COMPARE(a->y, b->y), COMPARE(a->x, b->x)};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i] != 0) {
            return orders[i];
        }
    }
    return 0;
}

static const Block *neighbour(const Tiled *map, const Block *block, const int32_t step[2]) {
    const Block key = {block->origin, block->x + step[0], block->y + step[1], 0};
    return bsearch(&key, map->blocks.at, map->blocks.count, sizeof key, compare_blocks);
}

// Blocks are still in the order of their shapes.
static void remove_boxes(Tiled *map) {
    Scenario *scenario = map->c->scenario;
    uint32_t next_block = 0, shapes = 0, bodies = 0;
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        ScenarioBody body = scenario->bodies.at[i];
        const uint32_t first = shapes;
        for (uint32_t k = body.first_shape; k < body.first_shape + body.shape_count; k++) {
            if (next_block < map->blocks.count && map->blocks.at[next_block].shape == k) {
                next_block++;
            } else {
                scenario->shapes.at[shapes] = scenario->shapes.at[k];
                scenario->shapes.at[shapes++].body = bodies;
            }
        }
        body.first_shape = first;
        body.shape_count = shapes - first;
        if (body.shape_count > 0) {
            scenario->bodies.at[bodies++] = body;
        }
    }
    scenario->shapes.count = shapes;
    scenario->bodies.count = bodies;
}

static void sort_blocks(Tiled *map) {
    Block *blocks = map->blocks.at;
    qsort(blocks, map->blocks.count, sizeof *blocks, compare_blocks);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < map->blocks.count; i++) {
        if (kept == 0 || compare_blocks(&blocks[i], &blocks[kept - 1]) != 0) {
            blocks[kept++] = blocks[i];
        }
    }
    map->blocks.count = kept;
}

// Walks along open sides with the solid on its right. Where two blocks touch only at a corner it
// stays with its own. `walked` has a bit for each side of each block.
static void trace_loop(Tiled *map, const Block *block, uint32_t side, uint8_t *walked) {
    Conversion *c = map->c;
    c->points.count = 0;
    while (!(walked[block - map->blocks.at] >> side & 1)) {
        walked[block - map->blocks.at] |= (uint8_t)(1 << side);
        const uint32_t right = (side + 1) % 4, left = (side + 3) % 4;
        const Block *ahead = neighbour(map, block, steps[side]);
        const Block *diagonal = ahead ? neighbour(map, ahead, steps[left]) : NULL;
        if (!ahead || diagonal) {
            const DVec corner = {(block->x + corners[right][0]) * map->cell.x,
                                 (block->y + corners[right][1]) * map->cell.y};
            CONVERT_PUSH(c, c->points, tiled_to_metres(map, dvec_add(block->origin, corner)));
        }
        side = !ahead ? right : diagonal ? left : side;
        block = diagonal ? diagonal : ahead ? ahead : block;
    }
    // Reversed, the open side is on the right, which is what `one_sided` would want.
    for (uint32_t i = 0; i < c->points.count / 2; i++) {
        const DVec point = c->points.at[i];
        c->points.at[i] = c->points.at[c->points.count - 1 - i];
        c->points.at[c->points.count - 1 - i] = point;
    }
    PhysimShapeDef def = physim_shape_def(PHYSIM_SHAPE_CHAIN);
    def.loop = true;
    convert_add_shape(c, NULL, "", def);
}

void tiled_merge_blocks(Tiled *map) {
    Conversion *c = map->c;
    if (map->blocks.count == 0) {
        return;
    }
    remove_boxes(map);
    sort_blocks(map);
    PhysimBodyDef def = physim_body_def();
    def.type = PHYSIM_BODY_STATIC;
    convert_add_body(c, "outlines", &def);
    uint8_t *walked = calloc((size_t)map->blocks.count + 1, 1);
    for (uint32_t i = 0; convert_allocated(c, walked) && walked && i < map->blocks.count; i++) {
        for (uint32_t side = 0; side < 4; side++) {
            if (!(walked[i] >> side & 1) &&
                !neighbour(map, &map->blocks.at[i], steps[(side + 3) % 4])) {
                trace_loop(map, &map->blocks.at[i], side, walked);
            }
        }
    }
    free(walked);
}
