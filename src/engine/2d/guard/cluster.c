// A cluster's members and contacts.
#include "guard/cluster.h"

#include "guard/policy.h"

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
    cluster->thinnest = INFINITY;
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
        (Twist){record->inverse_mass, record->inverse_mass, record->inverse_inertia};
    cluster->problem.analyzed = false;
    if (body_is_dynamic(record)) {
        cluster->thinnest = minf(body_core_depth(scene, record), cluster->thinnest);
    }
    return member;
}

Twist member_accelerated(const Cluster *cluster, uint32_t member, Twist velocity, double time) {
    if (!cluster->members.at[member].live) {
        return velocity;
    }
    const Body *body = &cluster->scene->bodies.at[cluster->members.at[member].body];
    const double drag = 1 / (1 + time * body->linear_damping);
    return twist_product(
        twist_add_scaled(velocity, time, twist_from(body_acceleration(cluster->scene, body))),
        (Twist){drag, drag, 1 / (1 + time * body->angular_damping)});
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

static Constraint *add_point_row(Cluster *cluster, const RowMeaning *meaning,
                                 const uint32_t member[2]) {
    Constraint *row = SCENE_PUSH(cluster->scene, cluster->meanings, *meaning)
                          ? problem_add_row(&cluster->problem)
                          : NULL;
    for (Side side = SIDE_A; side <= SIDE_B && row; side++) {
        const DVec arm =
            dvec_sub(meaning->contact.point, cluster->members.at[member[side]].pose.center);
        const DVec direction = dvec_scale(side == SIDE_A ? -1 : 1, meaning->contact.direction);
        if (member[side] != FIXED_MEMBER) {
            constraint_add_end(row, member[side],
                               (Twist){direction.x, direction.y, dvec_cross(arm, direction)});
        }
    }
    return row;
}

// The solver's force for a point: that of the same two vertices, or else of the same rank.
static float *kept_force(Contact *contact, const Manifold *manifold, uint32_t point, bool flipped) {
    const uint8_t id = manifold->points[0].id;
    const uint8_t first = (uint8_t)(flipped ? id << 4 | id >> 4 : id);
    return &contact->normal_force[point ^ (first == contact->ids[1])];
}

// Rolling resistance is friction on the rate at which the ball's rim turns against the other body.
static void add_rolling_row(Cluster *cluster, RowMeaning meaning, const NearPair *pair,
                            Surface surface) {
    meaning.role = ROW_FRICTION;
    meaning.force = pair->contact == NONE
                        ? NULL
                        : &cluster->scene->contacts.at[pair->contact].surface.rolling_force;
    meaning.belt_rate = 0;
    meaning.contact.direction = (DVec){0, 0};
    Constraint *row = add_point_row(cluster, &meaning, pair->member);
    if (!row) {
        return;
    }
    // The solver's force turns the later piece forwards.
    const uint32_t later = pair->member[pair->piece[SIDE_A] < pair->piece[SIDE_B]];
    for (uint32_t end = 0; end < row->end_count; end++) {
        row->ends[end].jacobian.angle =
            row->ends[end].body == later ? surface.rolling_radius : -surface.rolling_radius;
    }
    row->friction = surface.rolling_resistance;
    row->normal_rows = (uint8_t)pair->manifold.count;
}

void cluster_add_contact(Cluster *cluster, const NearPair *pair) {
    const Scene *scene = cluster->scene;
    const Placement *a = &scene->placements.at[pair->piece[SIDE_A]];
    const Placement *b = &scene->placements.at[pair->piece[SIDE_B]];
    const Manifold *manifold = &pair->manifold;
    Contact *kept = pair->contact == NONE ? NULL : &scene->contacts.at[pair->contact];
    RowMeaning meaning = {.role = ROW_CONTACT,
                          .contact = {.restitution = mixed_restitution(a, b),
                                      .deep = pair->deep,
                                      .allowed = pair->allowed,
                                      .lasting = lasting_overlap(scene, pair->deep, pair->allowed),
                                      .piece = {pair->piece[SIDE_A], pair->piece[SIDE_B]},
                                      .index = pair->contact,
                                      .direction = dvec_from(manifold->normal)}};
    for (uint32_t i = manifold->count; i-- > 0;) { // the deeper last, for friction to share
        meaning.gap = manifold->points[i].separation;
        meaning.touching = meaning.gap <= touching_gap(scene, pair->deep);
        meaning.force =
            kept ? kept_force(kept, manifold, i, kept->piece[SIDE_A] != pair->piece[SIDE_A]) : NULL;
        meaning.contact.point = dvec_add_scaled(manifold_point(manifold, i), meaning.gap / 2,
                                                meaning.contact.direction);
        cluster->sinking |= is_sinking(&meaning);
        add_point_row(cluster, &meaning, pair->member);
    }
    const Surface surface = mixed_surface(scene, pair->piece);
    if (mixed_friction(a, b) > 0) {
        meaning.role = ROW_FRICTION;
        meaning.belt_rate = 0 - surface.speed;
        meaning.force = kept ? &kept->tangent_force : NULL;
        meaning.contact.direction = dvec_left(meaning.contact.direction);
        Constraint *row = add_point_row(cluster, &meaning, pair->member);
        if (row) {
            row->friction = mixed_friction(a, b);
            row->normal_rows = (uint8_t)manifold->count;
        }
    }
    if (surface.rolling_radius > 0) {
        add_rolling_row(cluster, meaning, pair, surface);
    }
    cluster->contacts++;
}

static double minmod(double a, double b) {
    return dmax(dmin(a, b), dmin(dmax(a, b), 0));
}

// Bodies that turn as one keep their arms, and their normal turns with them.
void cluster_turn_contacts(Cluster *cluster, const Twist *velocities, double time) {
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        Constraint *row = &cluster->problem.rows.at[i];
        if (cluster->meanings.at[i].role > ROW_FRICTION || row->end_count < 2) {
            continue;
        }
        const Twist a = velocities[row->ends[SIDE_A].body];
        const Twist b = velocities[row->ends[SIDE_B].body];
        const DVec between = dvec_sub(cluster->members.at[row->ends[SIDE_B].body].pose.center,
                                      cluster->members.at[row->ends[SIDE_A].body].pose.center);
        const double orbit = dvec_cross(between, (DVec){b.x - a.x, b.y - a.y}) /
                             (dvec_dot(between, between) + 1e-30);
        const double turn = dclamp(time * minmod(minmod(a.angle, b.angle), orbit), -most_joint_turn,
                                   most_joint_turn);
        if (fabs(turn) > 0x1p-20) {
            const DVec direction =
                dvec_rotate(trig_cos_sin(turn), cluster->meanings.at[i].contact.direction);
            row->ends[SIDE_A].jacobian.x = -(row->ends[SIDE_B].jacobian.x = direction.x);
            row->ends[SIDE_A].jacobian.y = -(row->ends[SIDE_B].jacobian.y = direction.y);
            problem_changed(&cluster->problem);
        }
    }
}
