#include "soft/neighbors.h"

#include "scene/place.h"
#include "scene/sleep.h"
#include "soft/boxes.h"
#include "soft/couple.h"

typedef struct Lookout {
    Scene *scene;
    bool sweeps;
    uint32_t soft, piece;
    QuadBox box; // of the piece
} Lookout;

static PackedTwist heading_of(const Lookout *lookout, const Body *body) {
    const float dt = lookout->sweeps && body->awake ? lookout->scene->step.dt : 0;
    return packed_scale(
        dt, packed_add(body->velocity, packed_scale(dt, body_acceleration(lookout->scene, body))));
}

static Mover still_mover(const Scene *scene, uint32_t piece) {
    return piece_mover(scene, piece,
                       body_sweep(&scene->bodies.at[scene->pieces.at[piece].body], PACKED_ZERO));
}

static bool is_in_touch(const Scene *scene, uint32_t facet, uint32_t piece) {
    const CoupleName name = {facet, piece, 0};
    const Couple couple = couple_of(scene->fabrics, name);
    Encounter encounter = {.piece = still_mover(scene, piece)};
    shape_encounter(scene, name, &couple, &encounter);
    for (uint32_t i = 0; i < couple.count[SIDE_A]; i++) {
        encounter.side[SIDE_A].point[i] = live_particle(scene, couple.particle[i])->center;
    }
    const float margin = (float)scene->settings.method.contact_margin;
    Nearness nearness;
    encounter_at(&encounter, 0, margin, &nearness);
    return nearness.separation <= margin;
}

static bool is_clear_of_facet(void *context, uint32_t facet) {
    const Lookout *lookout = context;
    return !facet_may_meet_piece(lookout->scene, facet, lookout->piece) ||
           !(lookout->sweeps || is_in_touch(lookout->scene, facet, lookout->piece));
}

static bool try_soft_body(void *context, uint32_t soft) {
    Lookout *lookout = context;
    Scene *scene = lookout->scene;
    if (soft_may_meet_piece(scene, soft, lookout->piece) &&
        !search_boxes(scene, soft, lookout->box, ALL_BOXES, is_clear_of_facet, lookout)) {
        SCENE_PUSH(scene, scene->fabrics->neighbors, key_of(soft, lookout->piece));
    }
    return true;
}

static void look_from_body(Lookout *lookout, uint32_t index) {
    const Scene *scene = lookout->scene;
    const Body *body = &scene->bodies.at[index];
    const PackedTwist heading = heading_of(lookout, body);
    const float swing = minf(spin_size(packed_angular(heading)), 2) * body->reach;
    FOR_EACH_PIECE (scene, index, piece) {
        const Box box =
            box_swept(box_grown(piece_needed_box(scene, piece), swing), packed_linear(heading));
        lookout->piece = piece;
        lookout->box = quad_box_from(box);
        tree_query(&scene->fabrics->tree, box, try_soft_body, lookout);
    }
}

static bool try_still_piece(void *context, uint32_t piece) {
    Lookout *lookout = context;
    const Scene *scene = lookout->scene;
    if (!scene->bodies.at[scene->pieces.at[piece].body].awake) {
        lookout->piece = piece;
        lookout->box = quad_box_from(piece_needed_box(scene, piece));
        try_soft_body(lookout, lookout->soft);
    }
    return true;
}

static bool end_search(void *context, uint32_t facet, uint32_t other) {
    (void)context, (void)facet, (void)other;
    return false;
}

static bool try_other_soft_body(void *context, uint32_t other) {
    const Lookout *lookout = context;
    Scene *scene = lookout->scene;
    const uint32_t soft = lookout->soft;
    if ((other > soft || !scene->fabrics->of.at[other].awake) &&
        soft_may_meet_soft(scene, soft, other) &&
        !search_box_pairs(scene, soft, other, ALL_BOXES, end_search, NULL)) {
        SCENE_PUSH(scene, scene->fabrics->neighbors, unordered_key(soft, other) | OTHER_FACET);
    }
    return true;
}

static void look_from_soft_body(Lookout *lookout, uint32_t soft) {
    const Scene *scene = lookout->scene;
    const Box box = plain_box(fabric_box(scene->fabrics, soft));
    lookout->soft = soft;
    tree_query(&scene->fabrics->tree, box, try_other_soft_body, lookout);
    tree_query(&scene->trees[TREE_MOVING], box, try_still_piece, lookout);
    if (!lookout->sweeps) {
        tree_query(&scene->trees[TREE_STATIC], box, try_still_piece, lookout);
    }
}

static void rouse_soft_body(const Lookout *lookout, uint32_t soft) {
    Scene *scene = lookout->scene;
    Fabrics *fabrics = scene->fabrics;
    const SoftBody *record = &scene->soft_bodies.at[soft];
    if (fabrics->of.at[soft].awake || !SCENE_PUSH(scene, fabrics->awake, soft)) {
        return;
    }
    fabrics->of.at[soft].awake = true;
    const float margin = 0.5F * (float)scene->settings.method.contact_margin;
    FOR_EACH_IN (record->particles, particle) {
        const Body *body = live_particle(scene, particle);
        if (body) {
            if (!body->awake) {
                wake_body(scene, scene->particles.at[particle]);
            }
            const Quad from = quad_from(vec_from(body->center));
            const Quad to = from + quad_from(packed_linear(heading_of(lookout, body)));
            fabrics->rooms.at[particle] = quad_box_grown(quad_box_between(from, to), margin);
        }
    }
    fit_boxes(fabrics, soft);
    publish_box(fabrics, soft);
}

static void look_around(Lookout *lookout) {
    Scene *scene = lookout->scene;
    Fabrics *fabrics = scene->fabrics;
    for (uint32_t i = 0; i < scene->awake.count; i++) {
        if (scene->bodies.at[scene->awake.at[i]].particle) {
            rouse_soft_body(lookout, scene->profiles.at[scene->awake.at[i]].soft);
        }
    }
    scene_allocated(scene, tree_tidy(&scene->work.allocator, &fabrics->tree, &scene->scratch.tree));
    fabrics->neighbors.count = 0;
    for (uint32_t i = 0; i < scene->awake.count; i++) {
        if (scene->bodies.at[scene->awake.at[i]].first_piece != NONE) {
            look_from_body(lookout, scene->awake.at[i]);
        }
    }
    for (uint32_t i = 0; i < fabrics->awake.count; i++) {
        look_from_soft_body(lookout, fabrics->awake.at[i]);
    }
    scene_sort(scene, &fabrics->neighbors);
}

// False if all were awake.
static bool wake_neighbors(const Lookout *lookout) {
    Scene *scene = lookout->scene;
    const Fabrics *fabrics = scene->fabrics;
    const uint32_t before = scene->awake.count + fabrics->awake.count;
    for (uint32_t i = 0; i < fabrics->neighbors.count; i++) {
        const uint32_t other = key_low(fabrics->neighbors.at[i]);
        rouse_soft_body(lookout, key_high(fabrics->neighbors.at[i]));
        if (other & OTHER_FACET) {
            rouse_soft_body(lookout, other & ~OTHER_FACET);
        } else if (!scene->bodies.at[scene->pieces.at[other].body].awake) {
            wake_body(scene, scene->pieces.at[other].body);
        }
    }
    return scene->awake.count + fabrics->awake.count > before;
}

void find_soft_neighbors(Scene *scene) {
    Fabrics *fabrics = scene->fabrics;
    for (uint32_t i = 0; i < fabrics->awake.count; i++) {
        fabrics->of.at[fabrics->awake.at[i]].awake = false;
    }
    fabrics->awake.count = 0;
    const KeyArray earlier = fabrics->neighbors;
    fabrics->neighbors = fabrics->earlier;
    fabrics->earlier = earlier;
    Lookout lookout = {.scene = scene, .sweeps = method_sweeps(&scene->settings.method)};
    do {
        look_around(&lookout);
    } while (!scene_failed(scene) && wake_neighbors(&lookout));
    scene_sort_indices(scene, &fabrics->awake);
    scene->graph_changed |= earlier.count != fabrics->neighbors.count ||
                            (earlier.count > 0 && memcmp(earlier.at, fabrics->neighbors.at,
                                                         earlier.count * sizeof *earlier.at) != 0);
}

// A soft body that is pinned throughout has the first that comes to it for a host.
static void join_host(Plan *plan, uint32_t *host, uint32_t body) {
    if (body != NONE && node_is_dynamic(&plan->nodes.at[body])) {
        *host = *host == NONE ? body : *host;
        plan_join(plan, (uint32_t[]){*host, body});
    }
}

static uint32_t join_particles(const Scene *scene, Plan *plan, uint32_t soft) {
    uint32_t host = NONE;
    FOR_EACH_IN (scene->soft_bodies.at[soft].particles, particle) {
        join_host(plan, &host, scene->particles.at[particle]);
    }
    return host;
}

void join_soft_bodies(Scene *scene, Plan *plan) {
    Fabrics *fabrics = scene->fabrics;
    for (uint32_t i = 0; i < fabrics->awake.count; i++) {
        fabrics->of.at[fabrics->awake.at[i]].host =
            join_particles(scene, plan, fabrics->awake.at[i]);
    }
    for (uint32_t i = 0; i < fabrics->neighbors.count; i++) {
        uint32_t *host = &fabrics->of.at[key_high(fabrics->neighbors.at[i])].host;
        const uint32_t other = key_low(fabrics->neighbors.at[i]);
        if (other & OTHER_FACET) {
            join_host(plan, host, fabrics->of.at[other & ~OTHER_FACET].host);
            join_host(plan, &fabrics->of.at[other & ~OTHER_FACET].host, *host);
        } else {
            join_host(plan, host, scene->pieces.at[other].body);
        }
    }
    for (uint32_t i = 0; i < fabrics->awake.count; i++) {
        const uint32_t host = fabrics->of.at[fabrics->awake.at[i]].host;
        if (host != NONE) {
            SCENE_PUSH(scene, plan->soft_hosts, host);
        }
    }
}

void join_pressed_bodies(Scene *scene, Plan *plan) {
    const Fabrics *fabrics = scene->fabrics;
    uint32_t next = 0;
    for (uint32_t i = 0; i < fabrics->awake.count; i++) {
        const uint32_t soft = fabrics->awake.at[i];
        uint32_t host = join_particles(scene, plan, soft);
        for (; next < fabrics->pressed.count && key_high(fabrics->pressed.at[next]) == soft;
             next++) {
            join_host(plan, &host, key_low(fabrics->pressed.at[next]));
        }
        if (host != NONE) {
            SCENE_PUSH(scene, plan->soft_hosts, host);
        }
    }
}

void list_soft_members(Scene *scene, const Plan *plan) {
    Fabrics *fabrics = scene->fabrics;
    fabrics->members.count = 0;
    for (uint32_t soft = 0; soft < fabrics->of.count; soft++) {
        Fabric *fabric = &fabrics->of.at[soft];
        fabric->island =
            fabric->awake && fabric->host != NONE ? plan->nodes.at[fabric->host].island : NONE;
        if (fabric->island != NONE) {
            SCENE_PUSH(scene, fabrics->members, key_of(fabric->island, soft));
        }
    }
    scene_sort(scene, &fabrics->members);
}
