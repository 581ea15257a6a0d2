#include "world/hits.h"

#include "world/events.h"
#include "world/soft_events.h"

#include <stdlib.h>

// Blows between two shapes are one impact if they are this near in time, as a share of the step,
// and the cosine between their normals is above this.
static const double same_moment = 0x1p-10;
static const double same_direction = 0.9;

static int by_pieces_then_impulse(const void *first, const void *second) {
    const PairImpulse *a = first;
    const PairImpulse *b = second;
    ORDER_BY(a->pieces, b->pieces)
    ORDER_BY(a->impulse, b->impulse)
    return 0;
}

static void keep_impulses(Scene *scene) {
    scene->blow_impulses.count = 0;
    for (uint32_t i = 0; i < scene->step.blows.count; i++) {
        const Blow *blow = &scene->step.blows.at[i];
        if (blow->impulse > 0) {
            SCENE_PUSH(scene, scene->blow_impulses,
                       (PairImpulse){unordered_key(blow->piece[0], blow->piece[1]), blow->impulse});
        }
    }
    if (scene->blow_impulses.count > 1) {
        qsort(scene->blow_impulses.at, scene->blow_impulses.count, sizeof(PairImpulse),
              by_pieces_then_impulse);
    }
}

double blow_impulse(const Scene *scene, uint64_t pieces) {
    const PairImpulse *all = scene->blow_impulses.at;
    uint32_t at = 0;
    for (uint32_t high = scene->blow_impulses.count; at < high;) {
        const uint32_t middle = at + (high - at) / 2;
        if (all[middle].pieces < pieces) {
            at = middle + 1;
        } else {
            high = middle;
        }
    }
    double sum = 0;
    for (; at < scene->blow_impulses.count && all[at].pieces == pieces; at++) {
        sum += all[at].impulse;
    }
    return sum;
}

// A contact across a gap lets the gap close, and stops what is left of the speed in the next step.
static bool is_still_closing(const Scene *scene, const Contact *contact) {
    const PackedTwist a = scene->bodies.at[contact->body[SIDE_A]].velocity;
    const PackedTwist b = scene->bodies.at[contact->body[SIDE_B]].velocity;
    bool closing = false;
    for (uint32_t point = 0; point < COUNT_OF(contact->normal_force); point++) {
        closing |=
            contact->normal_force[point] > 0 && is_hit(scene, -contact_rate(contact, point, a, b));
    }
    return closing;
}

// The point is taken along with the body that has moved less.
static Blow solver_blow(const Scene *scene, const Contact *contact) {
    const Side side = relative_motion(scene->shifts.at[contact->body[SIDE_A]], PACKED_ZERO) <=
                              relative_motion(scene->shifts.at[contact->body[SIDE_B]], PACKED_ZERO)
                          ? SIDE_A
                          : SIDE_B;
    return (Blow){.piece = {contact->piece[SIDE_A], contact->piece[SIDE_B]},
                  .time = SOLVER_TIME,
                  .speed = contact->closing_speed,
                  .point = contact_point(scene, contact, side),
                  .normal = dvec_from(contact->normal)};
}

static void add_solver_blows(Scene *scene, const Plan *plan) {
    for (uint32_t i = 0; i < plan->links[CONTACTS].count; i++) {
        Contact *contact = &scene->contacts.at[plan->links[CONTACTS].at[i].item];
        const bool struck = is_hit(scene, contact->closing_speed);
        if (struck && !contact->still_closing) {
            SCENE_PUSH(scene, scene->step.blows, solver_blow(scene, contact));
        }
        contact->still_closing = struck && is_still_closing(scene, contact);
        contact->closing_speed = 0;
    }
}

// Keeps the blows that are fast enough, with shapes in place of pieces and the lower one first.
static void keep_hits(Scene *scene) {
    BlowArray *blows = &scene->step.blows;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < blows->count; i++) {
        Blow blow = blows->at[i];
        const uint32_t a = scene->pieces.at[blow.piece[SIDE_A]].shape;
        const uint32_t b = scene->pieces.at[blow.piece[SIDE_B]].shape;
        blow.piece[SIDE_A] = a < b ? a : b;
        blow.piece[SIDE_B] = a < b ? b : a;
        blow.normal = dvec_scale(a < b ? 1 : -1, blow.normal);
        if (is_hit(scene, blow.speed)) {
            blows->at[kept++] = blow;
        }
    }
    blows->count = kept;
}

static int by_shapes_then_time(const void *first, const void *second) {
    const Blow *a = first;
    const Blow *b = second;
    ORDER_BY(key_of(a->piece[0], a->piece[1]), key_of(b->piece[0], b->piece[1]))
    ORDER_BY(a->time, b->time)
    ORDER_BY(b->speed, a->speed)
    ORDER_BY(dvec_order(a->point, b->point), 0)
    ORDER_BY(dvec_order(a->normal, b->normal), 0)
    return 0;
}

// Makes a blow part of an earlier one of the first `count`, if they are the same impact: two points
// of a face, or an impact that the solver began and a sweep finished. False if there is none.
static bool absorb(Blow *hits, uint32_t count, const Blow *blow) {
    for (uint32_t i = count; i-- > 0 && hits[i].piece[SIDE_A] == blow->piece[SIDE_A] &&
                             hits[i].piece[SIDE_B] == blow->piece[SIDE_B];) {
        Blow *hit = &hits[i];
        if ((hit->time == SOLVER_TIME || blow->time - hit->time < same_moment) &&
            dvec_dot(hit->normal, blow->normal) > same_direction) {
            *hit = blow->speed > hit->speed ? *blow : *hit;
            hit->time = blow->time;
            return true;
        }
    }
    return false;
}

void publish_hits(PhysimWorld *world) {
    Scene *scene = &world->scene;
    keep_impulses(scene);
    if (!(scene->settings.hit_speed > 0)) {
        return;
    }
    add_solver_blows(scene, &world->solver.plan);
    keep_hits(scene);
    BlowArray *blows = &scene->step.blows;
    if (blows->count > 1) {
        qsort(blows->at, blows->count, sizeof *blows->at, by_shapes_then_time);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < blows->count; i++) {
        if (!absorb(blows->at, count, &blows->at[i])) {
            blows->at[count++] = blows->at[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const Blow *hit = &blows->at[i];
        PhysimEvent event =
            shape_event(scene, PHYSIM_EVENT_HIT, hit->piece[SIDE_A], hit->piece[SIDE_B]);
        event.point = hit->point;
        event.normal = hit->normal;
        event.size = hit->speed;
        SCENE_PUSH(scene, scene->step.events, event);
    }
    report_soft_hits(world);
}
