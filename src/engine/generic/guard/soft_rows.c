#include "guard/soft_rows.h"

#include "guard/members.h"
#include "guard/policy.h"
#include "guard/soft_links.h"

typedef struct CouplePoint {
    const SweptCouple *swept;
    uint32_t member[COUPLE_BODIES];
    float weight[COUPLE_PARTICLES];
    RowMeaning meaning;
} CouplePoint;

static Constraint *add_row(Cluster *cluster, const CouplePoint *point) {
    const RowMeaning *meaning = &point->meaning;
    Constraint *row = SCENE_PUSH(cluster->scene, cluster->meanings, *meaning)
                          ? problem_add_row(&cluster->problem)
                          : NULL;
    for (uint32_t i = 0; i < point->swept->body_count && row; i++) {
        const uint32_t member = point->member[i];
        if (member != FIXED_MEMBER && i == couple_size(&point->swept->couple)) {
            constraint_add_end(row, member,
                               contact_jacobian(meaning, &cluster->members.at[member], SIDE_B));
        } else if (member != FIXED_MEMBER && point->weight[i] != 0) {
            constraint_add_end(
                row, member, twist_along(dvec_scale(point->weight[i], meaning->contact.direction)));
        }
    }
    return row;
}

static void add_friction(Cluster *cluster, CouplePoint point, float friction) {
    DVec tangents[DIMENSIONS - 1];
    tangents_of(point.meaning.contact.direction, tangents);
    point.meaning.role = ROW_FRICTION;
    for (int i = 0; i < DIMENSIONS - 1; i++) {
        point.meaning.contact.direction = tangents[i];
        Constraint *row = add_row(cluster, &point);
        if (row) {
            row->friction = friction;
            row->normal_rows = 1;
            row->disc = DIMENSIONS > 2 ? friction : 0;
            row->partner = (int8_t)(DIMENSIONS > 2 ? 1 - 2 * i : 0);
        }
    }
}

static bool can_push(const Cluster *cluster, const CouplePoint *point) {
    bool can = false;
    for (uint32_t i = 0; i < point->swept->body_count; i++) {
        can |= cluster->members.at[point->member[i]].trajectory != NONE &&
               (i == couple_size(&point->swept->couple) ||
                fabsf(point->weight[i]) > least_leverage * least_leverage);
    }
    return can;
}

static void add_rows(Region *region, const SweptCouple *swept, const Nearness *nearness) {
    Cluster *cluster = &region->cluster;
    const Scene *scene = region->scene;
    const Materials materials = couple_materials(scene, swept->name);
    const float allowed = allowed_on_surface(scene, swept->deep);
    const float touching = touching_gap(scene, swept->deep);
    CouplePoint point = {swept, .meaning = {.contact = {.restitution = materials.restitution,
                                                        .deep = swept->deep,
                                                        .allowed = allowed,
                                                        .lasting = allowed,
                                                        .piece = {swept->name.facet | OTHER_FACET,
                                                                  swept->name.other},
                                                        .index = NONE,
                                                        .direction = dvec_from(nearness->normal),
                                                        .last = true,
                                                        .driven = swept->driven}}};
    for (uint32_t i = 0; i < swept->body_count; i++) {
        point.member[i] = enlist(region, swept->body[i]);
        cluster->members.at[point.member[i]].touched |= nearness->separation <= touching;
    }
    for (uint32_t i = 0; i < nearness->count; i++) {
        signed_weights(&swept->couple, &nearness->points[i], point.weight);
        if (!can_push(cluster, &point)) {
            continue;
        }
        nearest_bodies(scene, swept->name, &swept->couple, point.weight,
                       point.meaning.contact.body);
        point.meaning.gap = nearness->points[i].separation;
        point.meaning.touching = point.meaning.gap <= touching;
        point.meaning.contact.point = nearness->points[i].point;
        cluster->sinking |= is_sinking(&point.meaning);
        add_row(cluster, &point);
        if (materials.friction > 0) {
            add_friction(cluster, point, materials.friction);
        }
    }
    cluster->thinnest = minf(cluster->thinnest, swept->deep);
    cluster->contacts++;
}

// Whether a member that has been searched has added it, or one of its bodies goes with a zone.
static bool is_seen_to(const Region *region, const SweptCouple *swept) {
    bool seen = !swept->movable;
    for (uint32_t i = 0; i < swept->body_count; i++) {
        const Trajectory *trajectory = find_trajectory(region, swept->body[i]);
        const Member *member = find_member(region, swept->body[i]);
        seen |= (member && member->searched) ||
                (trajectory && trajectory->zone != NONE && !is_held(region, swept->body[i]));
    }
    return seen;
}

void search_surfaces(Region *region, uint32_t member, bool closing) {
    const Scene *scene = region->scene;
    const float reach = maxf(contact_reach(scene), 1e-4F);
    if (scene->bodies.at[region->cluster.members.at[member].body].particle) {
        search_tethers(region, member);
    }
    region->couples.count = 0;
    list_couples_of(region, region->cluster.members.at[member].body, reach);
    for (uint32_t i = sort_couples(region) ? 0 : NONE; i < region->couples.count; i++) {
        SweptCouple swept;
        load_couple(region, couple_name(region->couples.at[i]), &swept);
        if (is_seen_to(region, &swept)) {
            continue;
        }
        const float touching = touching_gap(scene, swept.deep);
        Nearness nearness;
        encounter_at(&swept.encounter, region->now,
                     closing ? touching : maxf(minf(reach, swept.deep), touching), &nearness);
        region->counts[PHYSIM_COUNT_MANIFOLDS]++;
        region->cluster.problem.work += MANIFOLD_WORK;
        if (nearness.count > 0 && !(swept.driven && nearness.separation < -swept.deep) &&
            !is_passing_piece(scene, swept.name, &swept.encounter, &nearness)) {
            add_rows(region, &swept, &nearness);
        }
    }
}

void record_soft_blow(const Region *region, uint32_t row) {
    Scene *scene = region->scene;
    const RowMeaning *meaning = &region->cluster.meanings.at[row];
    const float speed = meaning->contact.hit_speed;
    const uint32_t other = meaning->contact.piece[SIDE_B];
    if (!is_tether(meaning->contact.piece) &&
        (is_hit(scene, speed) || (scene->settings.contact_events && speed > 0))) {
        SCENE_PUSH(scene, scene->step.soft_blows,
                   (SoftBlow){{meaning->contact.body[SIDE_A], meaning->contact.body[SIDE_B]},
                              other & OTHER_FACET ? NONE : other,
                              region->now,
                              speed,
                              meaning->contact.point,
                              meaning->contact.direction});
    }
}
