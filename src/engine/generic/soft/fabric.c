#include "soft/fabric.h"

#include "soft/boxes.h"
#include "soft/links.h"

// As a share of its mean link. A surface with no thickness has no side to be on.
static const float least_thickness = 0x1p-7F;

static void free_outputs(const Scene *scene, Fabrics *fabrics) {
    for (uint32_t i = 0; i < fabrics->of.count; i++) {
        ARRAY_FREE(&scene->work.allocator, fabrics->of.at[i].touches);
        ARRAY_FREE(&scene->work.allocator, fabrics->of.at[i].blows);
        ARRAY_FREE(&scene->work.allocator, fabrics->of.at[i].stopped);
    }
    fabrics->of.count = fabrics->awake.count = 0;
    tree_free(&scene->work.allocator, &fabrics->tree);
    fabrics->tree = (Tree){0};
}

void fabrics_free(Scene *scene) {
    Fabrics *f = scene->fabrics;
    if (!f) {
        return;
    }
    free_outputs(scene, f);
    RawArray *arrays[] = {&f->of.raw,
                          &f->facets.raw,
                          &f->facets_at.first.raw,
                          &f->links_at.first.raw,
                          &f->facets_at.items.raw,
                          &f->links_at.items.raw,
                          &f->rooms.raw,
                          &f->boxes.raw,
                          &f->stamps.raw,
                          &f->batched.raw,
                          &f->link_data.raw,
                          &f->origins.raw,
                          &f->starts.raw,
                          &f->befores.raw,
                          &f->moves.raw,
                          &f->places.raw,
                          &f->kicks.raw,
                          &f->slopes.raw,
                          &f->inverse_masses.raw,
                          &f->awake.raw,
                          &f->neighbors.raw,
                          &f->earlier.raw,
                          &f->members.raw,
                          &f->pressed.raw,
                          &f->masses.raw,
                          &f->floors.raw,
                          &f->crushed.raw,
                          &f->spare_touches.raw};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        raw_array_free(&scene->work.allocator, arrays[i]);
    }
    memory_release(&scene->work.allocator, f);
    scene->fabrics = NULL;
}

static bool make_room(Scene *scene, Fabrics *f) {
    const size_t count = scene->particles.count;
    return SCENE_RESERVE(scene, f->of, scene->soft_bodies.count) &&
           SCENE_RESIZE(scene, f->facets, scene->facets.count) &&
           SCENE_RESIZE(scene, f->rooms, count) && SCENE_RESIZE(scene, f->origins, count) &&
           SCENE_RESIZE(scene, f->starts, count) && SCENE_RESIZE(scene, f->befores, count) &&
           SCENE_RESIZE(scene, f->moves, count) && SCENE_RESIZE(scene, f->places, count) &&
           SCENE_RESIZE(scene, f->kicks, count) && SCENE_RESIZE(scene, f->slopes, count) &&
           SCENE_RESIZE(scene, f->inverse_masses, count) && SCENE_RESIZE(scene, f->masses, count) &&
           SCENE_RESIZE(scene, f->crushed, count) &&
           SCENE_RESIZE(scene, f->floors, scene->cells.count);
}

static Fabric measure_fabric(const Scene *scene, const SoftBody *soft) {
    double total = 0;
    FOR_EACH_IN (soft->links, link) {
        total += scene->links.at[link].length;
    }
    Fabric fabric = {.mean_link = (float)(total / dmax(soft->links.count, 1)), .whole = true};
    fabric.thickness = maxf(soft->radius, least_thickness * fabric.mean_link);
    fabric.facets = soft->facets;
    FOR_EACH_IN (soft->particles, particle) {
        fabric.whole &= live_particle(scene, particle) != NULL;
    }
    return fabric;
}

static LiveFacet live_facet(const Scene *scene, uint32_t soft, const Facet *facet) {
    LiveFacet live = {.soft = soft};
    bool whole = true;
    for (; live.count < FACET_CORNERS && facet->corner[live.count] != NONE; live.count++) {
        const uint32_t particle =
            scene->soft_bodies.at[soft].particles.first + facet->corner[live.count];
        live.particle[live.count] = particle;
        whole &= live_particle(scene, particle) != NULL;
    }
    for (uint32_t spare = live.count; spare < FACET_CORNERS; spare++) {
        live.particle[spare] = live.particle[0];
    }
    live.count = whole ? live.count : 0;
    return live;
}

bool link_is_working(const Scene *scene, uint32_t soft, uint32_t link) {
    const uint32_t first = scene->soft_bodies.at[soft].particles.first;
    const Body *a = live_particle(scene, first + scene->links.at[link].end[0]);
    const Body *b = live_particle(scene, first + scene->links.at[link].end[1]);
    return a && b && (body_is_dynamic(a) || body_is_dynamic(b));
}

// From keys of a particle and an item, by a counting sort that keeps the items' order.
static bool list_incident(Scene *scene, Incidence *incidence, const KeyArray *keys) {
    if (scene_failed(scene) ||
        !SCENE_RESIZE(scene, incidence->first, (size_t)scene->particles.count + 2) ||
        !SCENE_RESIZE(scene, incidence->items, keys->count)) {
        return false;
    }
    uint32_t *first = incidence->first.at;
    memset(first, 0, incidence->first.count * sizeof *first);
    for (uint32_t i = 0; i < keys->count; i++) {
        first[key_high(keys->at[i]) + 2]++;
    }
    for (uint32_t i = 1; i < incidence->first.count; i++) {
        first[i] += first[i - 1];
    }
    for (uint32_t i = 0; i < keys->count; i++) {
        incidence->items.at[first[key_high(keys->at[i]) + 1]++] = key_low(keys->at[i]);
    }
    return true;
}

static bool list_facets(Scene *scene, Fabrics *fabrics) {
    KeyArray *keys = &scene->scratch.keys;
    keys->count = 0;
    for (uint32_t i = 0; i < fabrics->facets.count; i++) {
        for (uint32_t corner = 0; corner < fabrics->facets.at[i].count; corner++) {
            SCENE_PUSH(scene, *keys, key_of(fabrics->facets.at[i].particle[corner], i));
        }
    }
    return list_incident(scene, &fabrics->facets_at, keys);
}

static bool list_links(Scene *scene, Fabrics *fabrics) {
    KeyArray *keys = &scene->scratch.keys;
    keys->count = 0;
    for (uint32_t soft = 0; soft < scene->soft_bodies.count; soft++) {
        const uint32_t first = scene->soft_bodies.at[soft].particles.first;
        FOR_EACH_IN (scene->soft_bodies.at[soft].links, link) {
            for (int side = 0; side < 2 && link_is_working(scene, soft, link); side++) {
                SCENE_PUSH(scene, *keys, key_of(first + scene->links.at[link].end[side], link));
            }
        }
    }
    return list_incident(scene, &fabrics->links_at, keys);
}

static void add_lone_facets(Scene *scene, Fabrics *fabrics, uint32_t soft) {
    const uint32_t first = fabrics->facets.count;
    FOR_EACH_IN (scene->soft_bodies.at[soft].particles, i) {
        if (fabrics->facets_at.first.at[i] == fabrics->facets_at.first.at[i + 1] &&
            live_particle(scene, i)) {
            LiveFacet lone = {.soft = soft, .count = 1};
            for (int corner = 0; corner < FACET_CORNERS; corner++) {
                lone.particle[corner] = i;
            }
            SCENE_PUSH(scene, fabrics->facets, lone);
        }
    }
    fabrics->of.at[soft].lone_facets = (SoftRun){first, fabrics->facets.count - first};
}

static uint32_t first_facet_with(const Fabrics *fabrics, uint32_t particle, uint32_t fellow) {
    FOR_EACH_INCIDENT (&fabrics->facets_at, particle, index) {
        const LiveFacet *facet = &fabrics->facets.at[index];
        for (uint32_t corner = 0; corner < facet->count; corner++) {
            if (facet->particle[corner] == fellow) {
                return index;
            }
        }
    }
    return NONE;
}

static void share_out_features(Fabrics *fabrics) {
    for (uint32_t i = 0; i < fabrics->facets.count; i++) {
        LiveFacet *facet = &fabrics->facets.at[i];
        for (uint32_t corner = 0; corner < facet->count; corner++) {
            const uint32_t particle = facet->particle[corner];
            const uint32_t next = facet->particle[next_index(corner, facet->count)];
            const bool has_edge = facet->count > 2 || corner + 1 < facet->count;
            const uint32_t owns_corner = first_facet_with(fabrics, particle, particle) == i;
            const uint32_t owns_edge = has_edge && first_facet_with(fabrics, particle, next) == i;
            facet->owned |= (uint8_t)((owns_corner | owns_edge << FIRST_EDGE_BIT) << corner);
        }
    }
}

static bool weave(Scene *scene, Fabrics *fabrics) {
    free_outputs(scene, fabrics);
    if (!make_room(scene, fabrics)) {
        return false;
    }
    for (uint32_t index = 0; index < scene->soft_bodies.count; index++) {
        const SoftBody *soft = &scene->soft_bodies.at[index];
        fabrics->of.at[fabrics->of.count++] = measure_fabric(scene, soft);
        FOR_EACH_IN (soft->facets, facet) {
            fabrics->facets.at[facet] = live_facet(scene, index, &scene->facets.at[facet]);
        }
    }
    if (!list_facets(scene, fabrics)) {
        return false;
    }
    for (uint32_t soft = 0; soft < scene->soft_bodies.count; soft++) {
        add_lone_facets(scene, fabrics, soft);
    }
    if (!list_facets(scene, fabrics) || !list_links(scene, fabrics)) {
        return false;
    }
    share_out_features(fabrics);
    return batch_links(scene) && plant_boxes(scene);
}

bool weave_fabrics(Scene *scene, uint32_t lanes) {
    if (scene->particles.count == 0) {
        scene->graph_changed |= scene->fabrics != NULL;
        fabrics_free(scene);
        return false;
    }
    if (!scene->fabrics) {
        scene->fabrics = memory_allocate(&scene->work.allocator, sizeof *scene->fabrics);
        if (!scene_allocated(scene, scene->fabrics != NULL)) {
            return false;
        }
        *scene->fabrics = (Fabrics){.lanes = lanes};
        scene->soft_changed = true;
    }
    if (scene->soft_changed) {
        scene->graph_changed = true;
        scene->soft_changed = !weave(scene, scene->fabrics);
    }
    return !scene->soft_changed;
}
