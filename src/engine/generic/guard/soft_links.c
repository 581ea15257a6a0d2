#include "guard/soft_links.h"

#include "guard/members.h"
#include "guard/policy.h"

typedef struct Tether {
    uint32_t body[2];
    float give;
    double length;    // at which it is taut
    DVec span, drift; // now, and its change in a step
    double end;
    uint32_t version;
    bool affordable;
} Tether;

static Tether tether_of(const Region *region, uint32_t soft, uint32_t link) {
    const Scene *scene = region->scene;
    Tether tether = {
        .give = tether_give * scene->links.at[link].length, .end = 1, .affordable = true};
    link_bodies(scene, soft, link, tether.body);
    DVec first = {0};
    DVec last = {0};
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const uint32_t body = tether.body[side];
        const Trajectory *own = find_trajectory(region, body);
        const BodySweep sweep = present_sweep(region, body);
        const DVec center = scene->bodies.at[body].center;
        first = dvec_sub(center, first);
        last = dvec_sub(dvec_add(center, dvec_from(packed_linear(scene->shifts.at[body]))), last);
        tether.span = dvec_sub(sweep_center(&sweep, region->now), tether.span);
        tether.drift = dvec_sub(sweep.shift, tether.drift);
        tether.end = own ? dmin(tether.end, own->interval.end) : tether.end;
        tether.version += own ? own->version : 0;
        tether.affordable &= !own || (own->spent < tether_share && own->zone == NONE);
    }
    tether.length =
        dmax(dmax(dvec_length(first), dvec_length(last)), scene->links.at[link].length) +
        tether.give;
    return tether;
}

// When it is as long as that, which it is not yet.
static double time_of_length(const Region *region, const Tether *tether, double length) {
    const double along = dvec_dot(tether->span, tether->drift);
    const double speed = dvec_dot(tether->drift, tether->drift);
    const double room = length * length - dvec_dot(tether->span, tether->span);
    return speed > 0 ? region->now + (sqrt(along * along + speed * room) - along) / speed
                     : NO_IMPACT;
}

void sweep_tethers(Region *region, uint32_t member) {
    Scene *scene = region->scene;
    const uint32_t body = region->cluster.members.at[member].body;
    const uint32_t soft = scene->profiles.at[body].soft;
    FOR_EACH_INCIDENT (&scene->fabrics->links_at, particle_of(scene, body), link) {
        const Tether tether = tether_of(region, soft, link);
        const Member *fellow = find_member(region, tether.body[tether.body[SIDE_A] == body]);
        const double taut = dmax(tether.length, dvec_length(tether.span) + tether.give / 2);
        region->cluster.problem.work += SWEEP_WORK;
        if (tether.affordable && time_of_length(region, &tether, taut + tether.give) < tether.end &&
            !(fellow && fellow->redirected && fellow < &region->cluster.members.at[member])) {
            queue_push(scene, &region->queue,
                       (Event){.time = time_of_length(region, &tether, taut),
                               .body = {tether.body[SIDE_A], tether.body[SIDE_B]},
                               .version = {tether.version},
                               .piece = {link | OTHER_FACET, NONE}});
        }
    }
}

static void add_tether(Region *region, const Tether *tether, uint32_t link) {
    const double gap = dmax(tether->length - dvec_length(tether->span), 0);
    const uint32_t members[2] = {enlist(region, tether->body[SIDE_A]),
                                 enlist(region, tether->body[SIDE_B])};
    const RowMeaning meaning = {.touching = gap < tether->give / 16,
                                .gap = gap,
                                .contact = {.deep = tether->give,
                                            .allowed = tether->give,
                                            .piece = {link | OTHER_FACET, NONE},
                                            .body = {tether->body[SIDE_A], tether->body[SIDE_B]},
                                            .index = NONE,
                                            .direction = dvec_neg(dvec_unit(tether->span)),
                                            .last = true}};
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        region->cluster.members.at[members[side]].touched |= meaning.touching;
    }
    cluster_add_point_row(&region->cluster, &meaning, members);
    region->cluster.contacts++;
}

void search_tethers(Region *region, uint32_t member) {
    const Scene *scene = region->scene;
    const uint32_t body = region->cluster.members.at[member].body;
    FOR_EACH_INCIDENT (&scene->fabrics->links_at, particle_of(scene, body), link) {
        const Tether tether = tether_of(region, scene->profiles.at[body].soft, link);
        const Member *fellow = find_member(region, tether.body[tether.body[SIDE_A] == body]);
        if (tether.affordable && dvec_length(tether.span) > tether.length - tether.give / 2 &&
            !(fellow && fellow->searched)) {
            add_tether(region, &tether, link);
        }
    }
}

bool is_idle_tether(const Region *region, const Event *event) {
    return is_tether(event->piece) &&
           !tether_of(region, region->scene->profiles.at[event->body[0]].soft,
                      event->piece[0] & ~OTHER_FACET)
                .affordable;
}
