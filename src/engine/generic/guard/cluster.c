// A cluster's members and contacts.
#include "guard/cluster.h"

#include "guard/policy.h"
#include "guard/sweeps.h"
#include "scene/turning.h"

uint32_t cluster_size(const Cluster *cluster) {
    return solve_size(cluster->contacts + cluster->joints.count, cluster->motors);
}

void cluster_free(Cluster *cluster, const PhysimAllocator *allocator) {
    ARRAY_FREE(allocator, cluster->members);
    ARRAY_FREE(allocator, cluster->joints);
    ARRAY_FREE(allocator, cluster->meanings);
    ARRAY_FREE(allocator, cluster->twists);
    ARRAY_FREE(allocator, cluster->totals);
    problem_free(&cluster->problem, allocator);
}

void cluster_clear(Cluster *cluster, Scene *scene) {
    cluster->scene = scene;
    cluster->problem.workspace = &scene->work;
    problem_clear(&cluster->problem);
    cluster->members.count = cluster->joints.count = cluster->meanings.count = 0;
    cluster->contacts = cluster->motors = 0;
    cluster->residual = 0;
    cluster->sinking = false;
    cluster->thinnest = cluster->finest = INFINITY;
    cluster_add_member(cluster, GROUND, (BodyPose){0});
}

uint32_t cluster_add_member(Cluster *cluster, uint32_t body, BodyPose pose) {
    Scene *scene = cluster->scene;
    const Body *record = &scene->bodies.at[body];
    const uint32_t member = cluster->members.count;
    if (!SCENE_RESERVE(scene, cluster->twists, (size_t)MEMBER_TWISTS * (member + 1)) ||
        !SCENE_RESERVE(scene, cluster->problem.weights, member + 1) ||
        !SCENE_PUSH(scene, cluster->members,
                    (Member){.body = body, .trajectory = NONE, .pose = pose, .mate = member})) {
        return FIXED_MEMBER;
    }
    cluster->problem.weights.at[cluster->problem.weights.count++] =
        body_weight(record, pose.rotation);
    cluster->problem.analyzed = false;
    if (body_is_dynamic(record)) {
        cluster->thinnest = minf(body_core_depth(scene, record), cluster->thinnest);
        cluster->finest = minf(cluster->thinnest, cluster->finest);
    }
    return member;
}

Twist member_accelerated(const Cluster *cluster, uint32_t member, Twist velocity, double time) {
    if (!cluster->members.at[member].live) {
        return velocity;
    }
    const Body *body = &cluster->scene->bodies.at[cluster->members.at[member].body];
    const Twist free =
        twist_add_scaled(velocity, time, twist_from(body_acceleration(cluster->scene, body)));
    return twist_of(dvec_scale(1 / (1 + time * body->linear_damping), twist_linear(free)),
                    dspin_scale(1 / (1 + time * body->angular_damping), twist_angular(free)));
}

uint32_t cohort_root(Cluster *cluster, uint32_t member) {
    Member *members = cluster->members.at;
    while (members[member].mate != member) {
        member = members[member].mate = members[members[member].mate].mate;
    }
    return member;
}

void cluster_find_cohorts(Cluster *cluster) {
    Member *members = cluster->members.at;
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const Constraint *row = &cluster->problem.rows.at[i];
        uint32_t root = NONE;
        for (uint32_t end = 0; end < row->end_count && cluster->meanings.at[i].impulse != 0;
             end++) {
            if (members[row->ends[end].body].trajectory != NONE) {
                const uint32_t other = cohort_root(cluster, row->ends[end].body);
                members[root > other && root != NONE ? root : other].mate =
                    root < other ? root : other;
                root = root < other ? root : other;
            }
        }
    }
}

Constraint *cluster_add_point_row(Cluster *cluster, const RowMeaning *meaning,
                                  const uint32_t member[2]) {
    Constraint *row = SCENE_PUSH(cluster->scene, cluster->meanings, *meaning)
                          ? problem_add_row(&cluster->problem)
                          : NULL;
    for (Side side = SIDE_A; side <= SIDE_B && row; side++) {
        if (member[side] != FIXED_MEMBER) {
            constraint_add_end(row, member[side],
                               contact_jacobian(meaning, &cluster->members.at[member[side]], side));
        }
    }
    return row;
}

void cluster_add_point(Cluster *cluster, const NearPair *pair, uint32_t point,
                       RowMeaning *meaning) {
    meaning->role = ROW_CONTACT;
    meaning->gap = pair->manifold.points[point].separation;
    meaning->touching = meaning->gap <= touching_gap(cluster->scene, pair->deep);
    meaning->contact.direction = dvec_from(pair->manifold.normal);
    meaning->contact.point = dvec_add_scaled(manifold_point(&pair->manifold, point),
                                             meaning->gap / 2, meaning->contact.direction);
    meaning->contact.last = point == 0;
    if (is_sinking(meaning)) {
        cluster->sinking = true;
        cluster->finest = minf(pair->deep, cluster->finest);
    }
    cluster_add_point_row(cluster, meaning, pair->member);
}

void cluster_add_contact(Cluster *cluster, const NearPair *pair) {
    const Scene *scene = cluster->scene;
    const Placement *a = &scene->placements.at[pair->piece[SIDE_A]];
    const Placement *b = &scene->placements.at[pair->piece[SIDE_B]];
    RowMeaning meaning = {.contact = {.restitution = mixed_restitution(a, b),
                                      .deep = pair->deep,
                                      .allowed = pair->allowed,
                                      .lasting = lasting_overlap(scene, pair->deep, pair->allowed),
                                      .piece = {pair->piece[SIDE_A], pair->piece[SIDE_B]},
                                      .body = {scene->pieces.at[pair->piece[SIDE_A]].body,
                                               scene->pieces.at[pair->piece[SIDE_B]].body},
                                      .index = pair->contact,
                                      .driven = can_crush(scene, pair->piece)}};
    cluster_add_contact_rows(cluster, pair, &meaning);
    cluster->contacts++;
}
