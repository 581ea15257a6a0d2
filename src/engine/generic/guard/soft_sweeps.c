#include "guard/soft_sweeps.h"

#include "guard/policy.h"
#include "guard/soft_links.h"
#include "soft/boxes.h"

// A load can press an overlap deeper by less than a sweep lets pass in each step. What was put
// inside something is left to the solver.
static bool is_lasting(const SweptCouple *swept, float allowed, Nearness *nearness) {
    encounter_at(&swept->encounter, 1, 0, nearness);
    const float last = nearness->separation;
    encounter_at(&swept->encounter, 0, 0, nearness);
    return maxf(nearness->separation, last) < -allowed && nearness->separation > -swept->deep;
}

// A couple that is in touch at either end of the solver's step went along curves, and only its
// chords sink in between. Pushing those out would stretch the links, and spoil a trampoline's
// bounce.
static bool only_strays(const Scene *scene, const SweptCouple *swept, SweepDepths depths) {
    Nearness nearness;
    encounter_at(&swept->encounter, 1, depths.allowed, &nearness);
    const float last = nearness.separation;
    encounter_at(&swept->encounter, 0, depths.allowed, &nearness);
    if (last < -depths.allowed || minf(nearness.separation, last) > depths.allowed) {
        return false;
    }
    depths.allowed = allowed_overlap(scene, swept->deep, INFINITY, 0);
    return sweep_encounter(&swept->encounter, 0, 1, depths, &nearness) == NO_IMPACT;
}

// The `first` sweep is of the solver's paths.
static void find_event(Region *region, CoupleName name, bool first) {
    Scene *scene = region->scene;
    SweptCouple swept;
    load_couple(region, name, &swept);
    region->counts[PHYSIM_COUNT_CASTS]++;
    region->cluster.problem.work += SWEEP_WORK;
    if (!swept.movable || swept.end <= region->now) {
        return;
    }
    const float allowed = allowed_on_surface(scene, swept.deep);
    const SweepDepths depths = {
        .give = sinking_share * allowed,
        .allowed = allowed,
        .barriers = {swept.deep, swept.driven ? swept.deep : 2 * swept.deep}};
    Nearness nearness;
    double time = sweep_encounter(&swept.encounter, region->now, swept.end, depths, &nearness);
    if (first && time == NO_IMPACT && nearness.separation < -allowed &&
        is_lasting(&swept, allowed, &nearness)) {
        time = 0;
    } else if (first && time != NO_IMPACT && only_strays(scene, &swept, depths)) {
        return;
    }
    if (time == NO_IMPACT || is_passing_piece(scene, name, &swept.encounter, &nearness)) {
        return;
    }
    uint32_t body = swept.body[0];
    for (uint32_t i = swept.body_count; i-- > 0;) {
        body = body_is_dynamic(&scene->bodies.at[swept.body[i]]) ? swept.body[i] : body;
    }
    queue_push(scene, &region->queue,
               (Event){.time = time,
                       .body = {body, body},
                       .version = {swept.version},
                       .piece = {name.facet | OTHER_FACET, name.other},
                       .feature = (uint8_t)name.feature});
}

void sweep_couple(Region *region, CoupleName name) {
    find_event(region, name, false);
}

static void sweep_listed(Region *region, bool first) {
    for (uint32_t i = 0; i < region->couples.count; i++) {
        find_event(region, couple_name(region->couples.at[i]), first);
    }
}

static void report_strain(Scene *scene, uint32_t soft) {
    const Fabric *fabric = &scene->fabrics->of.at[soft];
    const float strain = scene->soft_bodies.at[soft].strain;
    if (fabric->island != NONE && strain > reported_strain) {
        SCENE_PUSH(scene, scene->step.events,
                   inexact_event(scene, fabric->host, scene->bodies.at[fabric->host].center,
                                 strain * fabric->mean_link));
    }
}

void scan_surfaces(Region *region) {
    Scene *scene = region->scene;
    for (uint32_t i = 0; i < scene->fabrics->awake.count; i++) {
        fit_to_paths(scene, scene->fabrics->awake.at[i], scene->shifts.at);
        report_strain(scene, scene->fabrics->awake.at[i]);
    }
    region->couples.count = 0;
    list_solved_couples(region);
    sweep_listed(region, true);
    scene->step.counts[PHYSIM_COUNT_CASTS] += region->counts[PHYSIM_COUNT_CASTS];
    region->counts[PHYSIM_COUNT_CASTS] = 0;
}

static void cover_particle(const Region *region, uint32_t body) {
    Scene *scene = region->scene;
    Fabrics *fabrics = scene->fabrics;
    const uint32_t soft = scene->profiles.at[body].soft;
    const Interval *interval = &find_trajectory(region, body)->interval;
    if (!fabrics->of.at[soft].awake) {
        fabrics->of.at[soft].awake = SCENE_PUSH(scene, fabrics->awake, soft);
    }
    begin_refitting(&fabrics->of.at[soft]);
    change_room(
        scene, particle_of(scene, body),
        quad_box_between(quad_from(vec_from(sweep_center(&interval->sweep, region->now))),
                         quad_from(vec_from(sweep_center(&interval->sweep, interval->end)))));
    refit_boxes(scene, soft);
    publish_box(fabrics, soft);
}

void sweep_surfaces(Region *region) {
    const Cluster *cluster = &region->cluster;
    for (uint32_t i = 1; i < cluster->members.count; i++) {
        const Member *member = &cluster->members.at[i];
        if (member->redirected && region->scene->bodies.at[member->body].particle) {
            cover_particle(region, member->body);
            sweep_tethers(region, i);
        }
    }
    region->couples.count = 0;
    for (uint32_t i = 1; i < cluster->members.count; i++) {
        if (cluster->members.at[i].redirected) {
            list_couples_of(region, cluster->members.at[i].body, 0);
        }
    }
    if (sort_couples(region)) {
        sweep_listed(region, false);
    }
}

bool couple_is_current(const Region *region, const Event *event) {
    uint32_t bodies[COUPLE_BODIES];
    uint32_t version = 0;
    for (uint32_t i = event_bodies(region->scene, event, bodies); i-- > 0;) {
        const Trajectory *trajectory = find_trajectory(region, bodies[i]);
        version += trajectory ? trajectory->version : 0;
    }
    return version == event->version[0];
}

float couple_overlap(const Region *region, CoupleName name) {
    SweptCouple swept;
    load_couple(region, name, &swept);
    Nearness nearness;
    encounter_at(&swept.encounter, region->now, 0, &nearness);
    return -nearness.separation / swept.deep;
}
