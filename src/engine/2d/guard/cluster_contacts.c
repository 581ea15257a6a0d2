// A contact's rows in a plane. Its points lie on one line, so they share one row of friction.
#include "guard/policy.h"
#include "guard/soft_couples.h"

// The solver's force for a point: that of the same two vertices, or else of the same rank.
static float *kept_force(Contact *contact, const Manifold *manifold, uint32_t point, bool flipped) {
    const uint8_t id = manifold->points[0].id;
    const uint8_t first = (uint8_t)(flipped ? id << 4 | id >> 4 : id);
    return &contact->normal_force[point ^ (first == contact->ids[1])];
}

static void add_friction_row(Cluster *cluster, const NearPair *pair, const RowMeaning *meaning,
                             double friction) {
    Constraint *row = cluster_add_point_row(cluster, meaning, pair->member);
    if (row) {
        row->friction = friction;
        row->normal_rows = (uint8_t)pair->manifold.count;
    }
}

void cluster_add_contact_rows(Cluster *cluster, const NearPair *pair, RowMeaning *meaning) {
    const Scene *scene = cluster->scene;
    Contact *kept = pair->contact == NONE ? NULL : &scene->contacts.at[pair->contact];
    for (uint32_t i = pair->manifold.count; i-- > 0;) { // the deeper last, for friction to share
        meaning->force =
            kept ? kept_force(kept, &pair->manifold, i, kept->piece[SIDE_A] != pair->piece[SIDE_A])
                 : NULL;
        cluster_add_point(cluster, pair, i, meaning);
    }
    const Surface surface = mixed_surface(scene, pair->piece);
    const float friction = mixed_friction(&scene->placements.at[pair->piece[SIDE_A]],
                                          &scene->placements.at[pair->piece[SIDE_B]]);
    meaning->role = ROW_FRICTION;
    if (friction > 0) {
        meaning->belt_rate = 0 - surface.speed;
        meaning->force = kept ? &kept->tangent_force : NULL;
        meaning->contact.direction = dvec_left(meaning->contact.direction);
        add_friction_row(cluster, pair, meaning, friction);
    }
    // Rolling resistance is friction on the rate at which the ball's rim turns against the other
    // body. The solver's force turns the later piece forwards.
    if (surface.rolling_radius > 0) {
        meaning->belt_rate = 0;
        meaning->force = kept ? &kept->surface.rolling_force : NULL;
        meaning->contact.direction = (DVec){0, 0};
        meaning->contact.roll = pair->piece[SIDE_A] < pair->piece[SIDE_B] ? surface.rolling_radius
                                                                          : -surface.rolling_radius;
        add_friction_row(cluster, pair, meaning, surface.rolling_resistance);
    }
}

double cluster_kept_force(const Cluster *cluster, uint32_t row) {
    const float *force = cluster->meanings.at[row].force;
    return force ? *force : 0;
}

void keep_cluster_forces(Region *region, double time) {
    for (uint32_t row = 0; row < region->cluster.meanings.count; row++) {
        keep_row_force(region, row, time);
    }
}

// Bodies that turn as one keep their arms, and their normal turns with them.
void cluster_turn_contacts(Cluster *cluster, const Twist *velocities, double time) {
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        Constraint *row = &cluster->problem.rows.at[i];
        if (cluster->meanings.at[i].role > ROW_FRICTION || row->end_count < 2 ||
            is_soft(cluster->meanings.at[i].contact.piece) || !may_turn(&cluster->meanings.at[i])) {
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
