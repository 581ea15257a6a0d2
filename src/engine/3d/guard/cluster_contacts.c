// A contact's rows in space. Each point has its own disc of friction, as two rows after its normal,
// and together those resist twisting. Rolling resistance is another such disc.
#include "guard/policy.h"
#include "guard/soft_couples.h"

// The solver's force for the nearest of its points that is not `taken`, or NULL.
static float *kept_force(const Cluster *cluster, const NearPair *pair, uint32_t point,
                         uint32_t *taken) {
    if (pair->contact == NONE) {
        return NULL;
    }
    Contact *contact = &cluster->scene->contacts.at[pair->contact];
    const DVec center = cluster->members.at[pair->member[SIDE_A]].pose.center;
    const Vec arm = vec_from(dvec_sub(manifold_point(&pair->manifold, point), center));
    uint32_t nearest = NONE;
    float least = INFINITY;
    for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        const Vec off =
            vec_sub(contact_arm(contact, i, contact->piece[SIDE_A] != pair->piece[SIDE_A]), arm);
        if (contact->separation[i] < NO_POINT / 2 && !(*taken >> i & 1) &&
            vec_dot(off, off) < least) {
            least = vec_dot(off, off);
            nearest = i;
        }
    }
    if (nearest == NONE) {
        return NULL;
    }
    *taken |= 1U << nearest;
    return &contact->normal_force[nearest];
}

// With a radius it is against rolling, and otherwise against sliding at any rate but the belt's.
static void add_disc(Cluster *cluster, const NearPair *pair, RowMeaning meaning, double coefficient,
                     double radius, DVec belt) {
    const DVec normal = dvec_from(pair->manifold.normal);
    const DVec first = vec3_across(normal);
    meaning.role = ROW_FRICTION;
    meaning.force = NULL;
    for (int i = 0; i < 2; i++) {
        const DVec tangent = i == 0 ? first : dvec_cross(normal, first);
        meaning.contact.direction = radius > 0 ? (DVec){0} : tangent;
        meaning.contact.roll = dvec_scale(radius, tangent);
        meaning.belt_rate = 0 - dvec_dot(belt, tangent);
        Constraint *row = cluster_add_point_row(cluster, &meaning, pair->member);
        if (row) {
            row->friction = row->disc = coefficient;
            row->normal_rows = 1;
            row->partner = i == 0 ? 1 : -1;
        }
    }
}

void cluster_add_contact_rows(Cluster *cluster, const NearPair *pair, RowMeaning *meaning) {
    const Scene *scene = cluster->scene;
    const Surface surface = mixed_surface(scene, pair->piece);
    const float friction = mixed_friction(&scene->placements.at[pair->piece[SIDE_A]],
                                          &scene->placements.at[pair->piece[SIDE_B]]);
    float *forces[CONTACT_POINTS];
    uint32_t taken = 0;
    for (uint32_t i = 0; i < pair->manifold.count; i++) {
        forces[i] = kept_force(cluster, pair, i, &taken);
    }
    for (uint32_t i = pair->manifold.count; i-- > 0;) {
        meaning->force = forces[i];
        cluster_add_point(cluster, pair, i, meaning);
        if (friction > 0) {
            add_disc(cluster, pair, *meaning, friction, 0, dvec_from(surface.speed));
        }
        if (surface.rolling_radius > 0) {
            add_disc(cluster, pair, *meaning, surface.rolling_resistance, surface.rolling_radius,
                     (DVec){0});
        }
    }
}

static bool is_recorded(const RowMeaning *meaning) {
    return meaning->role <= ROW_FRICTION && meaning->contact.index != NONE;
}

// The solver's forces are those on its own B.
static double sign_of(const Contact *contact, const RowMeaning *meaning) {
    return contact->piece[SIDE_A] == meaning->contact.piece[SIDE_A] ? 1 : -1;
}

// A point bears its share of the solver's friction.
double cluster_kept_force(const Cluster *cluster, uint32_t row) {
    const RowMeaning *meaning = &cluster->meanings.at[row];
    const RowMeaning *point = meaning;
    while (point->role == ROW_FRICTION) {
        point--;
    }
    if (!point->force || point == meaning || *point->force == 0) {
        return point->force ? *point->force : 0;
    }
    const Contact *contact = &cluster->scene->contacts.at[meaning->contact.index];
    const float *loads = contact->normal_force;
    const double force =
        dvec_dot(dvec_from(contact->friction_force), meaning->contact.direction) +
        dvec_dot(dvec_from(contact->surface.rolling_force), dvec_unit(meaning->contact.roll));
    return sign_of(contact, meaning) * force * *point->force /
           ((loads[0] + loads[1]) + (loads[2] + loads[3]));
}

static void set_forces(Region *region, Vec *place, DVec value) {
    set_force(region, &place->x, value.x);
    set_force(region, &place->y, value.y);
    set_force(region, &place->z, value.z);
}

// For the contact whose rows begin at `first`. Returns where they end.
static uint32_t keep_contact_forces(Region *region, uint32_t first, double time) {
    const Cluster *cluster = &region->cluster;
    const RowMeaning *meanings = cluster->meanings.at;
    Contact *contact = &region->scene->contacts.at[meanings[first].contact.index];
    for (int i = 0; i < CONTACT_POINTS; i++) {
        set_force(region, &contact->normal_force[i], 0);
    }
    double load = 0;
    DVec pressure = {0};  // Σ force · place, from the first point
    Twist friction = {0}; // about that point
    DSpin rolling = {0};
    uint32_t row = first;
    for (; row < cluster->meanings.count && is_recorded(&meanings[row]) &&
           meanings[row].contact.index == meanings[first].contact.index;
         row++) {
        const double force = cluster->problem.rows.at[row].impulse / time;
        const DVec place = dvec_sub(meanings[row].contact.point, meanings[first].contact.point);
        const DVec direction = meanings[row].contact.direction;
        if (meanings[row].role == ROW_CONTACT) {
            keep_row_force(region, row, time);
            load += force;
            pressure = dvec_add_scaled(pressure, force, place);
        } else {
            friction =
                twist_add_scaled(friction, force, (Twist){direction, dvec_cross(place, direction)});
            rolling = dvec_add_scaled(rolling, force, dvec_unit(meanings[row].contact.roll));
        }
    }
    const DVec center = load > 0 ? dvec_divided(pressure, load) : (DVec){0};
    const DSpin torque = dvec_sub(friction.angular, dvec_cross(center, friction.linear));
    const double sign = sign_of(contact, &meanings[first]);
    set_forces(region, &contact->friction_force, dvec_scale(sign, friction.linear));
    set_forces(region, &contact->surface.rolling_force, dvec_scale(sign, rolling));
    set_force(region, &contact->twist_force, dvec_dot(torque, meanings[first].contact.direction));
    return row;
}

void keep_cluster_forces(Region *region, double time) {
    for (uint32_t row = 0; row < region->cluster.meanings.count;) {
        if (is_recorded(&region->cluster.meanings.at[row])) {
            row = keep_contact_forces(region, row, time);
        } else {
            keep_row_force(region, row++, time);
        }
    }
}

// The spin that two members share, with each other and with their orbit.
static DSpin common_spin(const Cluster *cluster, const Constraint *row, const Twist *velocities) {
    const Twist a = velocities[row->ends[SIDE_A].body];
    const Twist b = velocities[row->ends[SIDE_B].body];
    const DVec between = dvec_sub(cluster->members.at[row->ends[SIDE_B].body].pose.center,
                                  cluster->members.at[row->ends[SIDE_A].body].pose.center);
    const DSpin mean = dvec_lerp(a.angular, b.angular, 0.5);
    const DVec axis = dvec_unit(mean);
    // No orbit shows a turn about the line between them.
    const DSpin orbit =
        dvec_divided(dvec_add_scaled(dvec_cross(between, dvec_sub(b.linear, a.linear)),
                                     dvec_dot(mean, between), between),
                     dvec_dot(between, between) + 1e-30);
    return dvec_scale(
        minmod(minmod(dvec_dot(a.angular, axis), dvec_dot(b.angular, axis)), dvec_dot(orbit, axis)),
        axis);
}

// Bodies that turn as one take their arms and their normal round with them.
void cluster_turn_contacts(Cluster *cluster, const Twist *velocities, double time) {
    DSpin turn = {0};
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        if (meaning->role > ROW_FRICTION || row->end_count < 2 || is_soft(meaning->contact.piece)) {
            continue;
        }
        if (meaning->role == ROW_CONTACT) {
            turn = dspin_capped(
                dvec_scale(may_turn(meaning) ? time : 0, common_spin(cluster, row, velocities)),
                most_joint_turn);
        }
        if (dvec_taxicab(turn) > 0x1p-20) {
            const PhysimQuat rotation = quat_from_turn(turn);
            for (Side side = SIDE_A; side <= SIDE_B; side++) {
                const Twist part =
                    contact_jacobian(meaning, &cluster->members.at[row->ends[side].body], side);
                row->ends[side].jacobian = (Twist){quat_rotate(rotation, part.linear),
                                                   quat_rotate(rotation, part.angular)};
            }
            problem_changed(&cluster->problem);
        }
    }
}
