#include "world/soft_events.h"

#include <stdlib.h>

// Blows on one pair are one impact if the cosine between their normals is above this. A surface
// gives, so that it meets one thing at many points and moments.
static const double same_direction = 0.5;

static uint64_t pair_key(SoftPair pair) {
    return key_of(pair.other, pair.soft);
}

static PhysimEvent soft_event(const Scene *scene, PhysimEventType type, SoftPair pair) {
    return (PhysimEvent){.type = type,
                         .body_a = pair.body[SIDE_A],
                         .body_b = pair.body[SIDE_B],
                         .shape_a = pair.other & OTHER_FACET ? (PhysimShapeId){0}
                                                             : shape_id(scene, pair.other)};
}

static void report(Scene *scene, PhysimEventType type, const Sighting *sighting) {
    PhysimEvent event = soft_event(scene, type, sighting->pair);
    event.point = sighting->point;
    event.normal = sighting->normal;
    event.size = sighting->speed;
    SCENE_PUSH(scene, scene->step.events, event);
}

static int by_pair(const void *a, const void *b) {
    ORDER_BY(pair_key(*(const SoftPair *)a), pair_key(*(const SoftPair *)b))
    return 0;
}

// The most telling of a pair's comes first.
static int by_pair_then_weight(const void *first, const void *second) {
    const Sighting *a = first;
    const Sighting *b = second;
    ORDER_BY(pair_key(a->pair), pair_key(b->pair))
    ORDER_BY(b->begins, a->begins)
    ORDER_BY(b->speed, a->speed)
    ORDER_BY(a->rank, b->rank)
    ORDER_BY(dvec_order(a->point, b->point), 0)
    ORDER_BY(dvec_order(a->normal, b->normal), 0)
    ORDER_BY(a->pair.body[SIDE_A].index, b->pair.body[SIDE_A].index)
    ORDER_BY(a->pair.body[SIDE_B].index, b->pair.body[SIDE_B].index)
    return 0;
}

static void order_sightings(PhysimWorld *world) {
    if (world->sightings.count > 1) {
        qsort(world->sightings.at, world->sightings.count, sizeof(Sighting), by_pair_then_weight);
    }
}

void replace_known_soft(PhysimWorld *world, SoftPairArray *known, PhysimEventType begin,
                        PhysimEventType end) {
    Scene *scene = &world->scene;
    Sighting *sightings = world->sightings.at;
    order_sightings(world);
    uint32_t kept = 0;
    for (uint32_t i = 0, old = 0; i < world->sightings.count || old < known->count;) {
        const uint64_t seen = i < world->sightings.count ? pair_key(sightings[i].pair) : UINT64_MAX;
        const uint64_t next = old < known->count ? pair_key(known->at[old]) : UINT64_MAX;
        if (next < seen) {
            SCENE_PUSH(scene, scene->step.events, soft_event(scene, end, known->at[old++]));
            continue;
        }
        const Sighting best = sightings[i];
        while (i < world->sightings.count && pair_key(sightings[i].pair) == seen) {
            i++;
        }
        if (next == seen) {
            sightings[kept++].pair = known->at[old++];
        } else if (best.begins) {
            report(scene, begin, &best);
            sightings[kept++].pair = best.pair;
        }
    }
    for (uint32_t i = 0, count = SCENE_RESIZE(scene, *known, kept) ? kept : 0; i < count; i++) {
        known->at[i] = sightings[i].pair;
    }
}

// Between a particle's surface and a piece or, if that is NONE, another particle's. The normal is
// from the first. False if that is one soft body meeting itself.
static bool sight(const Scene *scene, const uint32_t body[2], uint32_t piece, DVec normal,
                  Sighting *sighting) {
    const uint32_t soft = scene->profiles.at[body[0]].soft;
    const uint32_t second = piece == NONE ? scene->profiles.at[body[1]].soft : 0;
    const bool swapped = piece == NONE && second > soft;
    sighting->pair =
        (SoftPair){.other = piece != NONE ? scene->pieces.at[piece].shape
                                          : OTHER_FACET | (swapped ? soft : second),
                   .soft = swapped ? second : soft,
                   .body = {body_id(scene, body[!swapped]), body_id(scene, body[swapped])}};
    sighting->normal = swapped ? normal : dvec_neg(normal);
    return piece != NONE || second != soft;
}

static void sight_blows(PhysimWorld *world) {
    Scene *scene = &world->scene;
    world->sightings.count = 0;
    for (uint32_t i = 0; i < scene->step.soft_blows.count; i++) {
        const SoftBlow *blow = &scene->step.soft_blows.at[i];
        Sighting sighting = {.point = blow->point, .speed = maxf(blow->speed, 0), .begins = true};
        if (sight(scene, blow->body, blow->piece, blow->normal, &sighting)) {
            SCENE_PUSH(scene, world->sightings, sighting);
        }
    }
}

// As with shapes, a contact lasts from the first push until the two are past the margin.
void report_soft_contacts(PhysimWorld *world) {
    Scene *scene = &world->scene;
    sight_blows(world);
    uint64_t begun = UINT64_MAX;
    for (uint32_t i = 0; i < scene->soft_touches.count; i++) {
        const SoftTouch *touch = &scene->soft_touches.at[i];
        Sighting sighting = {.point = touch->point, .begins = touch->impulse > 0, .rank = i};
        const uint32_t piece = touch->other & OTHER_FACET ? NONE : touch->other;
        if (!sight(scene, touch->body, piece, dvec_from(touch->normal), &sighting)) {
            continue;
        }
        if (pair_key(sighting.pair) != begun) { // a soft body's touches come together
            begun = sighting.begins ? pair_key(sighting.pair) : begun;
            SCENE_PUSH(scene, world->sightings, sighting);
        }
    }
    replace_known_soft(world, &scene->soft_contacts, PHYSIM_EVENT_CONTACT_BEGIN,
                       PHYSIM_EVENT_CONTACT_END);
}

void report_soft_hits(PhysimWorld *world) {
    Scene *scene = &world->scene;
    sight_blows(world);
    order_sightings(world);
    Sighting *hits = world->sightings.at;
    for (uint32_t i = 0, count = 0; i < world->sightings.count; i++) {
        bool is_new = is_hit(scene, (float)hits[i].speed);
        for (uint32_t k = count;
             is_new && k-- > 0 && pair_key(hits[k].pair) == pair_key(hits[i].pair);) {
            is_new = dvec_dot(hits[k].normal, hits[i].normal) <= same_direction;
        }
        if (is_new) {
            report(scene, PHYSIM_EVENT_HIT, &hits[i]);
            hits[count++] = hits[i];
        }
    }
}

static void forget_among(Scene *scene, SoftPairArray *known, uint32_t party, PhysimEventType end) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        const SoftPair pair = known->at[i];
        if (pair.other != party && (OTHER_FACET | pair.soft) != party) {
            known->at[kept++] = pair;
        } else if (scene->settings.destroy_events) {
            SCENE_PUSH(scene, scene->farewells, soft_event(scene, end, pair));
        }
    }
    known->count = kept;
}

void forget_soft_pairs(Scene *scene, uint32_t party) {
    forget_among(scene, &scene->soft_contacts, party, PHYSIM_EVENT_CONTACT_END);
    forget_among(scene, &scene->soft_overlaps, party, PHYSIM_EVENT_SENSOR_END);
}

bool soft_pairs_contain(const SoftPairArray *known, SoftPair pair) {
    return known->count > 0 && bsearch(&pair, known->at, known->count, sizeof pair, by_pair);
}
