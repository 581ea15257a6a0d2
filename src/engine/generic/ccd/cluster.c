#include "ccd/cluster.h"

// The give of a contact with a kinematic body, as a share of its inverse mass. It is too little to
// notice, and far more than any other row has. So a crushed body stays out of static shapes.
static const double kinematic_give = 1e-5;

void contact_cluster_clear(ContactCluster *cluster) {
    cluster->member_count = 1;
    cluster->system.row_count = 0;
    cluster->members[FIXED_MEMBER] = (ContactMember){.body = GROUND};
    cluster->system.inverse_mass[FIXED_MEMBER] = 0;
    cluster->system.inverse_inertia[FIXED_MEMBER] = (Tensor){0};
}

uint32_t contact_cluster_find(const ContactCluster *cluster, uint32_t body) {
    for (uint32_t member = 0; member < cluster->member_count; member++) {
        if (cluster->members[member].body == body) {
            return member;
        }
    }
    return NONE;
}

uint32_t contact_cluster_add_member(ContactCluster *cluster, const Scene *scene, uint32_t body,
                                    BodyPose pose) {
    const uint32_t member = cluster->member_count++;
    cluster->members[member] = (ContactMember){body, pose, false};
    cluster->system.inverse_mass[member] = scene->bodies.at[body].inverse_mass;
    cluster->system.inverse_inertia[member] =
        inverse_inertia_at(&scene->bodies.at[body], pose.rotation);
    return member;
}

static SystemRow *add_row(ContactCluster *cluster, const ContactRow *meaning) {
    const uint32_t index = cluster->system.row_count++;
    SystemRow *row = &cluster->system.rows[index];
    cluster->meanings[index] = *meaning;
    row->end_count = row->normal_rows = 0;
    row->inverse_mass = row->impulse = row->least_give = 0;
    row->active = row->paired = false;
    return row;
}

static void add_end(ContactCluster *cluster, SystemRow *row, uint32_t member, Twist jacobian) {
    if (member != FIXED_MEMBER) {
        row_add_end(&cluster->system, row, member, jacobian);
    }
}

static SystemRow *add_point_row(ContactCluster *cluster, const ContactRow *meaning,
                                const uint32_t member[2], DVec direction) {
    SystemRow *row = add_row(cluster, meaning);
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const DVec arm = dvec_sub(meaning->point, cluster->members[member[side]].pose.center);
        const Twist jacobian = twist_of(direction, dvec_cross(arm, direction));
        add_end(cluster, row, member[side], twist_scale(side == SIDE_A ? -1 : 1, jacobian));
    }
    return row;
}

static bool is_kinematic(const Scene *scene, uint32_t piece) {
    return scene->bodies.at[scene->pieces.at[piece].body].type == PHYSIM_BODY_KINEMATIC;
}

// In a plane a manifold is a line, and friction at its deepest point serves for all of it. In space
// each point that touches has its own, so that together they resist a twist.
static void add_friction(ContactCluster *cluster, const uint32_t member[2], uint32_t first_normal,
                         uint32_t points, const FrictionBasis *basis, double friction) {
    const uint32_t shared = DIMENSIONS == 2 ? points : 1;
    for (uint32_t last = first_normal + shared - 1; last < first_normal + points; last++) {
        ContactRow meaning = cluster->meanings[last];
        meaning.role = ROLE_FRICTION;
        for (int i = 0; i < TANGENTS && (meaning.touching || shared == points); i++) {
            meaning.belt_rate = basis->belt_rate[i];
            const uint32_t back = cluster->system.row_count - last;
            SystemRow *row = add_point_row(cluster, &meaning, member, basis->tangent[i]);
            row->friction = friction;
            row->normal_rows = shared;
            row->normal_back = back;
            row->paired = i + 1 < TANGENTS;
        }
    }
}

static void add_rolling(ContactCluster *cluster, const uint32_t member[2], uint32_t first_normal,
                        uint32_t points, const FrictionBasis *basis, const Surface *surface) {
    const uint32_t last = first_normal + points - 1;
    ContactRow meaning = cluster->meanings[last];
    meaning.role = ROLE_FRICTION;
    for (int i = 0; i < TANGENTS; i++) {
        const uint32_t back = cluster->system.row_count - last;
        SystemRow *row = add_row(cluster, &meaning);
        for (Side side = SIDE_A; side <= SIDE_B; side++) {
            const float arm = side == SIDE_A ? -surface->rolling_radius : surface->rolling_radius;
            add_end(cluster, row, member[side],
                    twist_of((DVec){0}, dspin_scale(arm, basis->rolling[i])));
        }
        row->friction = surface->rolling_resistance;
        row->normal_rows = points;
        row->normal_back = back;
        row->paired = i + 1 < TANGENTS;
    }
}

void contact_cluster_add_contact(ContactCluster *cluster, const Scene *scene,
                                 const uint32_t piece[2], const uint32_t member[2],
                                 const Manifold *manifold, float touching_gap) {
    const Placement *a = &scene->placements.at[piece[SIDE_A]];
    const Placement *b = &scene->placements.at[piece[SIDE_B]];
    const DVec normal = dvec_from(manifold->normal);
    ContactRow meaning = {.role = ROLE_CONTACT,
                          .restitution = mixed_restitution(a, b),
                          .deep = deep_overlap(&piece_hull(scene, piece[SIDE_A])->convex,
                                               &piece_hull(scene, piece[SIDE_B])->convex),
                          .piece = {piece[SIDE_A], piece[SIDE_B]},
                          .normal = normal};
    const uint32_t first_normal = cluster->system.row_count;
    for (uint32_t i = manifold->count; i-- > 0;) { // the deeper last, for friction to share
        meaning.gap = manifold->points[i].separation;
        meaning.touching = meaning.gap <= touching_gap;
        meaning.point = dvec_add_scaled(manifold_point(manifold, i), meaning.gap / 2, normal);
        SystemRow *row = add_point_row(cluster, &meaning, member, normal);
        row->least_give = is_kinematic(scene, piece[SIDE_A]) || is_kinematic(scene, piece[SIDE_B])
                              ? kinematic_give * row->inverse_mass
                              : 0;
    }
    const Surface surface = mixed_surface(scene, piece);
    const FrictionBasis basis = friction_basis(normal, surface.speed);
    if (mixed_friction(a, b) > 0) {
        add_friction(cluster, member, first_normal, manifold->count, &basis, mixed_friction(a, b));
    }
    if (surface.rolling_radius > 0) {
        add_rolling(cluster, member, first_normal, manifold->count, &basis, &surface);
    }
}
