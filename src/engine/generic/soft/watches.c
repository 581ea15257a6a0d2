#include "soft/watches.h"

#include "soft/boxes.h"
#include "soft/guests.h"

enum {
    LEAST_TABLE = 64,
};

// A room leads by at most this many sub-steps, and by no more than a link or a piece's size, since
// fast things that move together would otherwise all seem to meet.
static const float most_lead = 16;

// As a share of those lengths, on each side.
static const float room_margin = 0.1875F;

// In the table, a watch is its index twice over, plus its list.
static Watch *listed_watch(const SoftIsland *island, uint32_t entry) {
    return &island->watches[entry & 1].at[entry >> 1];
}

static uint32_t *table_entry(const SoftIsland *island, uint64_t key) {
    const uint32_t mask = island->table.count - 1;
    uint32_t at = (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32 ^ key >> 36) & mask;
    while (island->table.at[at] != NONE && listed_watch(island, island->table.at[at])->key != key) {
        at = (at + 1) & mask;
    }
    return &island->table.at[at];
}

Watch *find_watch(const SoftIsland *island, uint64_t key) {
    return listed_watch(island, *table_entry(island, key));
}

static bool fill_table(SoftIsland *island, size_t size) {
    if (!SCENE_RESIZE(island->scene, island->table, size)) {
        return false;
    }
    memset(island->table.at, 0xff, size * sizeof *island->table.at);
    for (uint32_t list = 0; list < 2; list++) {
        for (uint32_t i = 0; i < island->watches[list].count; i++) {
            *table_entry(island, island->watches[list].at[i].key) = 2 * i + list;
        }
    }
    return true;
}

void forget_watches(SoftIsland *island) {
    island->watches[0].count = island->watches[1].count = 0;
    fill_table(island, LEAST_TABLE);
}

typedef struct Scout {
    SoftIsland *island;
    uint32_t soft, piece, guest;
} Scout;

static void watch_couple(void *context, CoupleName name) {
    const Scout *scout = context;
    SoftIsland *island = scout->island;
    const uint32_t count = island->watches[0].count + island->watches[1].count;
    if (2 * count >= island->table.count && !fill_table(island, 4 * (size_t)island->table.count)) {
        return;
    }
    uint32_t *entry = table_entry(island, couple_key(name));
    if (*entry != NONE) {
        return;
    }
    const bool with_piece = !(name.other & OTHER_FACET);
    const Watch watch = {.couple = couple_of(island->fabrics, name),
                         .guest = with_piece ? scout->guest : STILL_GUEST,
                         .slack = -1,
                         .first_press = NONE,
                         .key = couple_key(name)};
    const uint32_t list = with_piece && island->guests.at[scout->guest].slot == NONE;
    if (SCENE_PUSH(island->scene, island->watches[list], watch)) {
        *entry = 2 * (island->watches[list].count - 1) + list;
    }
}

static bool watch_facet(void *context, uint32_t facet) {
    const Scout *scout = context;
    visit_piece_couples(scout->island->scene, facet, scout->piece, watch_couple, context);
    return true;
}

static bool watch_facets(void *context, uint32_t facet, uint32_t other) {
    const Scout *scout = context;
    visit_couples(scout->island->scene, facet, other, watch_couple, context);
    return true;
}

static float lead_of(const SoftIsland *island, Quad move, float size) {
    const float left = minf((float)(island->pace.substeps - island->substep), most_lead);
    return clampf(size / (vec_taxicab(quad_vec(move)) + 1e-20F), 1, left);
}

static QuadBox room_ahead(const SoftIsland *island, Quad from, Quad move, float size) {
    return quad_box_grown(quad_box_between(from, from + lead_of(island, move, size) * move),
                          room_margin * size);
}

// Returns what holds the facets that changed.
static QuadBox house_particles(const SoftIsland *island, uint32_t soft, bool afresh) {
    Fabrics *fabrics = island->fabrics;
    Fabric *fabric = &fabrics->of.at[soft];
    const SoftBody *record = &island->scene->soft_bodies.at[soft];
    const Quad anchor = quad_from(vec_from(fabric->anchor));
    const Quad *starts = fabrics->starts.at;
    const Quad *places = fabrics->places.at;
    QuadBox *rooms = fabrics->rooms.at;
    const Quad *befores = fabrics->befores.at;
    begin_refitting(fabric);
    FOR_EACH_IN (record->particles, i) {
        const Quad place = anchor + (starts[i] + places[i]);
        if (afresh || !quad_box_contains(rooms[i], (QuadBox){place, place})) {
            rooms[i] = room_ahead(island, anchor + (starts[i] + befores[i]), places[i] - befores[i],
                                  fabric->mean_link);
            if (!afresh) {
                change_room(island->scene, i, rooms[i]);
            }
        }
    }
    if (afresh) {
        fit_boxes(fabrics, soft);
        return fabric_box(fabrics, soft);
    }
    return refit_boxes(island->scene, soft);
}

static void house_guest(const SoftIsland *island, Guest *guest, bool afresh) {
    const PackedTwist end = packed_add(guest->before, guest->move);
    const Quad place = quad_from(packed_linear(end));
    const float swing =
        spin_size(spin_sub(packed_angular(end), guest->fitted_turn)) * guest->body->reach;
    guest->changed = afresh || !quad_box_contains(guest->room, (QuadBox){place, place}) ||
                     swing > guest->swing_room;
    guest->swing = spin_size(packed_angular(guest->move)) * guest->body->reach;
    if (guest->changed) {
        const Quad move = quad_from(packed_linear(guest->move));
        const float size = guest->body->inner_radius;
        guest->room = room_ahead(island, quad_from(packed_linear(guest->before)), move, 2 * size);
        guest->fitted_turn = packed_angular(guest->before);
        guest->swing_room = maxf(minf(most_lead * guest->swing, size), guest->swing) +
                            minf(room_margin * size, guest->body->reach);
    }
}

static void search_visit(SoftIsland *island, Visit *visit) {
    const Guest *guest = &island->guests.at[visit->guest];
    if (guest->changed) {
        const Mover mover = guest_mover(island, visit->guest, visit->piece);
        const PlacedHull placed = mover_at(&mover, 0);
        const QuadBox box = quad_box_from(
            box_at(placed.center, box_grown(convex_box(&placed.hull->convex, placed.rotation),
                                            minf(guest->swing_room, 2 * guest->body->reach))));
        const Quad from = quad_from(packed_linear(guest->before));
        visit->box = (QuadBox){box.lower + (guest->room.lower - from),
                               box.upper + (guest->room.upper - from)};
    }
    if (guest->changed || fabric_has_changed(island->fabrics, visit->soft)) {
        search_boxes(island->scene, visit->soft, visit->box,
                     guest->changed ? ALL_BOXES : CHANGED_BOXES, watch_facet,
                     &(Scout){island, visit->soft, visit->piece, visit->guest});
    }
}

static bool list_piece(void *context, uint32_t piece) {
    const Scout *scout = context;
    return !soft_may_meet_piece(scout->island->scene, scout->soft, piece) ||
           SCENE_PUSH(scout->island->scene, scout->island->keys, piece);
}

static bool list_soft_body(void *context, uint32_t other) {
    const Scout *scout = context;
    SoftIsland *island = scout->island;
    return other == scout->soft || island->fabrics->of.at[other].island != island->index ||
           !soft_may_meet_soft(island->scene, scout->soft, other) ||
           SCENE_PUSH(island->scene, island->keys, other | OTHER_FACET);
}

// The tree of soft bodies has them where they were heading. Of two that have changed, the first
// does the search, unless the second has strayed from there.
static bool is_left_to(const SoftIsland *island, uint32_t soft, uint32_t other) {
    const Fabrics *fabrics = island->fabrics;
    return other < soft &&
           quad_boxes_overlap(fabrics->of.at[other].changed, fabrics->of.at[soft].published);
}

static void search_around(SoftIsland *island, uint32_t soft) {
    Scene *scene = island->scene;
    Scout scout = {island, soft, NONE, STILL_GUEST};
    const Box changed = plain_box(island->fabrics->of.at[soft].changed);
    island->keys.count = 0;
    if (island->sweeps) {
        tree_query(&scene->trees[TREE_STATIC], changed, list_piece, &scout);
    }
    if (island->member_count > 1) {
        tree_query(&island->fabrics->tree, changed, list_soft_body, &scout);
    }
    scene_allocated(scene,
                    sort_unique_keys(&scene->work.allocator, &island->keys, &island->spare_keys));
    for (uint32_t i = 0; i < island->keys.count; i++) {
        const uint32_t other = scout.piece = key_low(island->keys.at[i]);
        if (!(other & OTHER_FACET)) {
            search_boxes(scene, soft, quad_box_from(scene->placements.at[other].fat), CHANGED_BOXES,
                         watch_facet, &scout);
        } else if (!is_left_to(island, soft, other & ~OTHER_FACET)) {
            search_box_pairs(scene, soft, other & ~OTHER_FACET, CHANGED_BOXES, watch_facets,
                             &scout);
        }
    }
    if (scene->soft_bodies.at[soft].self_collide) {
        search_box_pairs(scene, soft, soft, CHANGED_BOXES, watch_facets, &scout);
    }
}

void update_watches(SoftIsland *island, bool afresh) {
    for (uint32_t i = 0; i < island->member_count; i++) {
        const uint32_t soft = member_at(island, i);
        island->fabrics->of.at[soft].changed = house_particles(island, soft, afresh);
    }
    for (uint32_t i = STILL_GUEST + 1; i < island->guests.count; i++) {
        house_guest(island, &island->guests.at[i], afresh);
    }
    for (uint32_t i = 0; i < island->visits.count; i++) {
        search_visit(island, &island->visits.at[i]);
    }
    for (uint32_t i = 0; i < island->member_count; i++) {
        if (fabric_has_changed(island->fabrics, member_at(island, i))) {
            search_around(island, member_at(island, i));
        }
    }
}
