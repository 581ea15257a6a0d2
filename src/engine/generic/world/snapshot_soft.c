// The soft bodies of a snapshot, and the checks that they hang together.
#include "world/snapshot_codec.h"
#include "world/soft.h"

enum {
    TOUCH_FEATURES = 16,
};

// Its start follows from the runs before it.
static void code_run(Codec *codec, SoftRun *run, uint32_t *next, uint32_t total) {
    run->first = *next;
    run->count = code_index(codec, run->count, (size_t)(total - *next) + 1);
    *next += run->count;
}

static void code_properties(Codec *codec, SoftBody *soft) {
    CODE_CHOICE(codec, soft->type, DIMENSIONS == 2 ? PHYSIM_SOFT_JELLY : PHYSIM_SOFT_CLOTH);
    code_flag(codec, &soft->self_collide);
    CODE(codec, soft->filter);
    float *sizes[] = {&soft->radius, &soft->friction, &soft->restitution,
                      &soft->hz,     &soft->damping,  &soft->pressure_hz};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        CODE(codec, *sizes[i]);
        codec->broken |= !(*sizes[i] >= 0 && *sizes[i] <= 2 * LARGEST_INPUT);
    }
    CODE(codec, soft->volume);
    CODE(codec, soft->borne);
    CODE(codec, soft->substeps);
    CODE(codec, soft->strain);
    CODE(codec, soft->credit);
    codec->broken |= soft->type == PHYSIM_SOFT_BALLOON && !(soft->volume > 0);
}

// Places among a soft body's particles, no two the same.
static void code_places(Codec *codec, const SoftBody *soft, uint32_t *places, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        places[i] = code_index(codec, places[i], soft->particles.count);
        for (uint32_t k = 0; k < i; k++) {
            codec->broken |= places[k] == places[i];
        }
    }
}

static void code_parts(Codec *codec, Scene *scene, const SoftBody *soft) {
    for (uint32_t i = 0; i < soft->particles.count; i++) {
        uint32_t *body = &scene->particles.at[soft->particles.first + i];
        *body = code_index(codec, *body + 1, (size_t)scene->bodies.count + 1) - 1;
        if (*body != NONE) {
            CODE(codec, scene->profiles.at[*body].made_at);
        }
    }
    for (uint32_t i = 0; i < soft->links.count; i++) {
        SoftLink *link = &scene->links.at[soft->links.first + i];
        code_places(codec, soft, link->end, 2);
        CODE(codec, link->length);
        CODE(codec, link->borne);
        code_flag(codec, &link->tether);
        codec->broken |= !(link->length > 0);
    }
    for (uint32_t i = 0; i < soft->cells.count; i++) {
        SoftCell *cell = &scene->cells.at[soft->cells.first + i];
        code_places(codec, soft, cell->corner, CELL_CORNERS);
        CODE(codec, cell->volume);
        CODE(codec, cell->borne);
        code_flag(codec, &cell->crushed);
        codec->broken |= !(cell->volume > 0) || soft->type != PHYSIM_SOFT_JELLY;
    }
    const uint32_t corners = soft->type == PHYSIM_SOFT_ROPE ? 2 : FACET_CORNERS;
    for (uint32_t i = 0; i < soft->facets.count; i++) {
        uint32_t *corner = scene->facets.at[soft->facets.first + i].corner;
        code_places(codec, soft, corner, corners);
        if (corners < FACET_CORNERS) {
            corner[FACET_CORNERS - 1] = NONE;
        }
    }
}

static void code_soft_bodies(Codec *codec, Scene *scene) {
#define CODE_TOTAL(list) code_length(codec, scene, &scene->list.raw, sizeof *scene->list.at)
    CODE_TOTAL(particles);
    CODE_TOTAL(links);
    CODE_TOTAL(cells);
    CODE_TOTAL(facets);
    const uint32_t totals[] = {scene->particles.count, scene->links.count, scene->cells.count,
                               scene->facets.count};
    uint32_t next[COUNT_OF(totals)] = {0};
    CODE_EACH (codec, scene, scene->soft_bodies, i) {
        SoftBody *soft = &scene->soft_bodies.at[i];
        SoftRun *runs[] = {&soft->particles, &soft->links, &soft->cells, &soft->facets};
        code_flag(codec, &soft->alive);
        CODE(codec, soft->generation);
        for (size_t list = 0; list < COUNT_OF(runs); list++) {
            code_run(codec, runs[list], &next[list], totals[list]);
            const bool empty = runs[list]->count == 0;
            codec->broken |= soft->alive ? empty && runs[list] != &soft->cells : !empty;
        }
        if (soft->alive && !codec->broken) {
            code_properties(codec, soft);
            code_parts(codec, scene, soft);
        }
    }
    for (size_t list = 0; list < COUNT_OF(totals); list++) {
        codec->broken |= next[list] != totals[list];
    }
}

// An index that the mark of OTHER_FACET gives another limit.
static uint32_t code_party(Codec *codec, uint32_t party, uint32_t unmarked, uint32_t marked) {
    CODE(codec, party);
    codec->broken |= (party & ~OTHER_FACET) >= (party & OTHER_FACET ? marked : unmarked);
    return party;
}

static void code_touch(Codec *codec, const Scene *scene, SoftTouch *touch) {
    CODE_INDEX(codec, touch->facet, scene->facets);
    touch->other = code_party(codec, touch->other, scene->pieces.count, scene->facets.count);
    touch->feature = code_index(codec, touch->feature, TOUCH_FEATURES);
    CODE(codec, touch->borne);
    CODE_INDEX(codec, touch->body[0], scene->bodies);
    CODE_INDEX(codec, touch->body[1], scene->bodies);
    CODE(codec, touch->separation);
    CODE(codec, touch->impulse);
    CODE(codec, touch->normal);
    CODE(codec, touch->point);
}

static void code_soft_pair(Codec *codec, const Scene *scene, SoftPair *pair) {
    pair->other = code_party(codec, pair->other, scene->shapes.count, scene->soft_bodies.count);
    CODE_INDEX(codec, pair->soft, scene->soft_bodies);
    CODE(codec, pair->body);
}

void code_soft(Codec *codec, Scene *scene) {
    code_soft_bodies(codec, scene);
    CODE_EACH (codec, scene, scene->soft_touches, i) {
        code_touch(codec, scene, &scene->soft_touches.at[i]);
    }
    SoftPairArray *sets[] = {&scene->soft_contacts, &scene->soft_overlaps};
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        CODE_EACH (codec, scene, *sets[set], i) {
            code_soft_pair(codec, scene, &sets[set]->at[i]);
        }
    }
}

static bool claim_particle(Scene *scene, uint32_t body, uint32_t soft, uint32_t place) {
    Body *record = &scene->bodies.at[body];
    BodyProfile *profile = &scene->profiles.at[body];
    const bool sound = body != GROUND && !record->particle && profile->alive &&
                       profile->first_shape == NONE && profile->fixed_rotation == ALL_LOCKED &&
                       !record->off_center && tensor_is_zero(record->inverse_inertia);
    record->particle = true;
    profile->soft = soft;
    profile->place = place;
    return sound;
}

static bool is_present(const Scene *scene, uint32_t party) {
    if (party & OTHER_FACET) {
        uint32_t bodies[FACET_CORNERS];
        return corner_bodies(scene, party & ~OTHER_FACET, bodies) > 0;
    }
    const Piece *piece = &scene->pieces.at[party];
    return piece->shape != NONE && scene->bodies.at[piece->body].enabled;
}

static bool are_touches_sound(const Scene *scene) {
    for (uint32_t i = 0; i < scene->soft_touches.count; i++) {
        const SoftTouch *touch = &scene->soft_touches.at[i];
        const uint64_t key = key_of(touch->facet, touch->other);
        const uint64_t last = i > 0 ? key_of(touch[-1].facet, touch[-1].other) : 0;
        const bool ordered =
            i == 0 || key > last || (key == last && touch->feature > touch[-1].feature);
        if (!ordered || !is_present(scene, touch->facet | OTHER_FACET) ||
            !is_present(scene, touch->other)) {
            return false;
        }
    }
    return true;
}

bool complete_soft(Scene *scene) {
    for (uint32_t soft = 0; soft < scene->soft_bodies.count; soft++) {
        const SoftRun run = scene->soft_bodies.at[soft].particles;
        for (uint32_t place = 0; place < run.count; place++) {
            const uint32_t body = scene->particles.at[run.first + place];
            if (body != NONE && !claim_particle(scene, body, soft, place)) {
                return false;
            }
        }
    }
    return scene->facets.count <= MOST_FACETS && are_touches_sound(scene);
}
