#include "world/events.h"

#include "world/soft_events.h"

#include <stdlib.h>

// A seam that changes a body's speed by less, in m/s, has not pushed it.
static const float least_snag = 1e-3F;

void report_missing(Scene *scene, const KeyArray *from, const KeyArray *other,
                    PhysimEventType type) {
    for (uint32_t i = 0; i < from->count; i++) {
        const uint64_t key = from->at[i];
        if (!keys_contain(other, key)) {
            SCENE_PUSH(scene, scene->step.events,
                       shape_event(scene, type, key_high(key), key_low(key)));
        }
    }
}

void replace_known(Scene *scene, KeyArray *known, PhysimEventType end) {
    report_missing(scene, known, &scene->scratch.keys, end);
    const KeyArray before = *known;
    *known = scene->scratch.keys;
    scene->scratch.keys = before;
}

DVec contact_point(const Scene *scene, const Contact *contact, Side side) {
    return dvec_add(scene->bodies.at[contact->body[side]].center,
                    dvec_from(first_arm(contact, side)));
}

// An event at a contact's first point, from the side of `from`. Bodies have since moved, and the
// point is taken along with a dynamic one.
static PhysimEvent contact_event(const Scene *scene, PhysimEventType type, const Contact *contact,
                                 Side from) {
    const Side to = side_opposite(from);
    PhysimEvent event = shape_event(scene, type, scene->pieces.at[contact->piece[from]].shape,
                                    scene->pieces.at[contact->piece[to]].shape);
    const Side side = body_is_dynamic(&scene->bodies.at[contact->body[to]]) ? to : from;
    event.point = contact_point(scene, contact, side);
    event.normal = dvec_from(from == SIDE_A ? contact->normal : vec_neg(contact->normal));
    return event;
}

static void report_snags(Scene *scene, const Worker *worker) {
    for (uint32_t i = 0; i < worker->noted_contacts.count; i++) {
        const Contact *contact = &scene->contacts.at[worker->noted_contacts.at[i]];
        const Side seam = contact->seam_sign > 0 ? SIDE_A : SIDE_B;
        const float change =
            contact->impulse * scene->bodies.at[contact->body[side_opposite(seam)]].inverse_mass;
        if (contact->seam_sign != 0 && change > least_snag) {
            PhysimEvent event = contact_event(scene, PHYSIM_EVENT_SNAG, contact, seam);
            event.size = change;
            SCENE_PUSH(scene, scene->step.events, event);
        }
    }
}

static bool is_dormant(const Scene *scene, uint64_t touch) {
    const Body *a = &scene->bodies.at[scene->shapes.at[key_high(touch)].body];
    const Body *b = &scene->bodies.at[scene->shapes.at[key_low(touch)].body];
    return a->enabled && b->enabled && !a->awake && !b->awake &&
           (body_is_dynamic(a) || body_is_dynamic(b));
}

// Shapes are in contact from when they first push each other until they are past the margin.
static void report_contacts(Scene *scene, const Plan *plan) {
    KeyArray *found = &scene->scratch.workers[0].found;
    for (uint32_t i = 0; i < plan->links[CONTACTS].count; i++) {
        const Contact *contact = &scene->contacts.at[plan->links[CONTACTS].at[i].item];
        const uint32_t a = scene->pieces.at[contact->piece[SIDE_A]].shape;
        const uint32_t b = scene->pieces.at[contact->piece[SIDE_B]].shape;
        const uint64_t key = unordered_key(a, b);
        if (keys_contain(&scene->touches, key)) {
            SCENE_PUSH(scene, *found, key);
        } else if (contact->impulse > 0) {
            PhysimEvent event =
                contact_event(scene, PHYSIM_EVENT_CONTACT_BEGIN, contact, a < b ? SIDE_A : SIDE_B);
            event.size = maxf(contact->closing_speed, 0);
            SCENE_PUSH(scene, scene->step.events, event);
        }
    }
    for (uint32_t i = 0; i < scene->touches.count; i++) {
        const uint64_t key = scene->touches.at[i];
        if (is_dormant(scene, key)) {
            SCENE_PUSH(scene, *found, key);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->step.events.count; i++) {
        const PhysimEvent event = scene->step.events.at[i];
        const uint64_t key = key_of(event.shape_a.index, event.shape_b.index);
        const bool begins = event.type == PHYSIM_EVENT_CONTACT_BEGIN;
        if (begins) {
            SCENE_PUSH(scene, *found, key);
        }
        if (!begins || !keys_contain(&scene->touches, key)) {
            scene->step.events.at[kept++] = event;
        }
    }
    scene->step.events.count = kept;
    if (scene_collect_found(scene)) {
        replace_known(scene, &scene->touches, PHYSIM_EVENT_CONTACT_END);
    }
}

static bool is_once_a_body(const PhysimEvent *event) {
    return event->type >= PHYSIM_EVENT_SNAG && event->type <= PHYSIM_EVENT_INEXACT;
}

// Soft bodies, which have no shapes, come after all that do.
static uint32_t party_order(PhysimShapeId shape, PhysimBodyId body) {
    return shape.generation == 0 ? OTHER_FACET | body.index : shape.index;
}

static int by_subject(const PhysimEvent *a, const PhysimEvent *b) {
    ORDER_BY(a->type, b->type)
    if (is_once_a_body(a)) {
        ORDER_BY(a->body_b.index, b->body_b.index)
        return 0;
    }
    ORDER_BY(party_order(a->shape_a, a->body_a), party_order(b->shape_a, b->body_a))
    ORDER_BY(party_order(a->shape_b, a->body_b), party_order(b->shape_b, b->body_b))
    return 0;
}

// The largest of a subject's events comes first. The rest only breaks ties.
static int by_subject_then_size(const void *first, const void *second) {
    const PhysimEvent *a = first;
    const PhysimEvent *b = second;
    ORDER_BY(by_subject(a, b), 0)
    ORDER_BY(b->size, a->size)
    ORDER_BY(dvec_order(a->point, b->point), 0)
    ORDER_BY(dvec_order(a->normal, b->normal), 0)
    ORDER_BY(a->shape_a.index, b->shape_a.index)
    ORDER_BY(a->shape_b.index, b->shape_b.index)
    return 0;
}

void publish_events(PhysimWorld *world) {
    Scene *scene = &world->scene;
    EventArray *events = &scene->step.events;
    for (uint32_t w = 0; w < scene->work.threads; w++) {
        report_snags(scene, &scene->scratch.workers[w]);
        for (uint32_t i = 0; i < scene->scratch.workers[w].events.count; i++) {
            SCENE_PUSH(scene, *events, scene->scratch.workers[w].events.at[i]);
        }
    }
    if (scene->settings.contact_events) {
        report_contacts(scene, &world->solver.plan);
        report_soft_contacts(world);
    }
    update_soft_sensors(world);
    for (uint32_t i = 0; i < scene->farewells.count; i++) {
        SCENE_PUSH(scene, *events, scene->farewells.at[i]);
    }
    scene->farewells.count = 0;
    if (events->count == 0) {
        return;
    }
    qsort(events->at, events->count, sizeof *events->at, by_subject_then_size);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < events->count; i++) {
        if (by_subject(&events->at[kept - 1], &events->at[i]) != 0) {
            events->at[kept++] = events->at[i];
        }
    }
    events->count = kept;
}
