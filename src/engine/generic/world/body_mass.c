// A body's mass, and all that is measured from its centre. Only a dynamic body has either: any
// other is centred on its origin.
#include "scene/place.h"
#include "world/body_change.h"

static PhysimMass total_mass(const Scene *scene, const BodyProfile *profile) {
    PhysimMass total = {0};
    for (uint32_t shape = profile->first_shape; shape != NONE;
         shape = scene->shapes.at[shape].next) {
        total = mass_sum(total, scene->shapes.at[shape].mass);
    }
    if (total.mass == 0) {
        total = (PhysimMass){.mass = 1};
    }
    if (profile->has_mass) {
        total.inertia = dtensor_scale(profile->given.mass / total.mass, total.inertia);
        total.mass = profile->given.mass;
    }
    total.inertia = profile->has_inertia ? profile->given.inertia : total.inertia;
    total.inertia = profile->fixed_rotation == ALL_LOCKED ? (DTensor){0} : total.inertia;
    total.center = profile->has_center ? profile->given.center : total.center;
    return total;
}

static void measure_pieces(Scene *scene, uint32_t body) {
    Body *record = &scene->bodies.at[body];
    record->reach = 0;
    // A body with no shapes still has a spin, which must keep it awake.
    record->extent = record->first_piece == NONE ? 1 : 0;
    float inner_radius = INFINITY;
    FOR_EACH_PIECE (scene, body, index) {
        Piece *piece = &scene->pieces.at[index];
        const Hull *hull = piece_hull(scene, index);
        piece->offset = dvec_sub(piece->centroid, scene->profiles.at[body].mass.center);
        for (uint32_t i = 0; i < hull->convex.count; i++) {
            const float reach = (float)dvec_length(dvec_add(piece->offset, hull_vertex(hull, i)));
            record->reach = maxf(record->reach, reach);
            record->extent = maxf(record->extent, reach + hull->convex.radius);
        }
        if (!piece_has(scene, index, PIECE_TERRAIN) && hull->convex.inner_radius > 0) {
            inner_radius = minf(inner_radius, hull->convex.inner_radius);
        }
    }
    record->inner_radius = inner_radius < INFINITY ? inner_radius : 0;
}

void assume_mass(Scene *scene, uint32_t body, PhysimMass mass) {
    Body *record = &scene->bodies.at[body];
    BodyProfile *profile = &scene->profiles.at[body];
    profile->origin = body_state(scene, body).position;
    record->displaced = false;
    const DVec moved = dvec_rotate(record->rotation, dvec_sub(mass.center, profile->mass.center));
    profile->mass = mass;
    record->off_center = !dvec_is_zero(mass.center);
    record->inverse_mass = inverse_of(mass.mass);
    set_inertia(record, mass.inertia, locks_in_force(scene, body));
    record->center = dvec_add(profile->origin, dvec_rotate(record->rotation, mass.center));
    const Spin spin = packed_angular(record->velocity);
    record->velocity = packed_of(
        vec_add(packed_linear(record->velocity), spin_cross(spin, vec_from(moved))), spin, 0);
}

void measure_body(Scene *scene, uint32_t body) {
    measure_pieces(scene, body);
    FOR_EACH_JOINT (scene, body, index) {
        Joint *joint = &scene->joints.at[index];
        const Side side = joint->body[SIDE_A] == body ? SIDE_A : SIDE_B;
        joint->arm[side] = dvec_sub(joint->anchor[side], scene->profiles.at[body].mass.center);
    }
}

void update_mass(Scene *scene, uint32_t body) {
    const Body *record = &scene->bodies.at[body];
    if (body_is_dynamic(record)) {
        assume_mass(scene, body, total_mass(scene, &scene->profiles.at[body]));
    }
    if (record->type != PHYSIM_BODY_STATIC) {
        measure_body(scene, body);
    }
}

static void ease_contacts(Scene *scene, const PairArray *pairs, uint32_t body, float share) {
    for (uint32_t i = 0; i < pairs->count; i++) {
        const Pair *pair = &pairs->at[i];
        if (pair->contact < PAIR_ENDED &&
            (pair->body[SIDE_A] == body || pair->body[SIDE_B] == body)) {
            contact_scale_forces(&scene->contacts.at[pair->contact], share);
        }
    }
}

// A step starts from the last one's forces, which would throw a body that has become lighter.
static void ease_forces(Scene *scene, uint32_t body, float share) {
    ease_contacts(scene, &scene->pairs, body, share);
    ease_contacts(scene, &scene->woken_pairs, body, share);
    FOR_EACH_JOINT (scene, body, joint) {
        for (int i = 0; i < JOINT_FORCES; i++) {
            scene->joints.at[joint].force[i] *= share;
        }
    }
}

void reweigh(Scene *scene, uint32_t body) {
    const Body *record = &scene->bodies.at[body];
    if (!body_is_dynamic(record)) {
        return;
    }
    const float inverse_before = record->inverse_mass;
    scene->soft_changed |= record->particle;
    update_mass(scene, body);
    replace_body(scene, body);
    note_disturbed(scene, body);
    stir_body(scene, body);
    if (record->inverse_mass > inverse_before) {
        ease_forces(scene, body, inverse_before / record->inverse_mass);
    }
}

const char *mass_problem(const double *mass, const DTensor *inertia, const DVec *center) {
    const bool sound = (!mass || (*mass > 0 && isfinite(*mass))) &&
                       (!inertia || inertia_is_sound(*inertia)) &&
                       (!center || dvec_is_usable(*center));
    return sound ? NULL : BAD_MASS;
}

PhysimStatus physim_body_set_mass(PhysimWorld *world, PhysimBodyId body, const double *mass,
                                  const DTensor *inertia, const DVec *center) {
    STANDARD_FLOAT_MODE;
    uint32_t index = NONE;
    const PhysimStatus status =
        admit_body_unless(world, body, mass_problem(mass, inertia, center), &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    BodyProfile *profile = &world->scene.profiles.at[index];
    if (world->scene.bodies.at[index].particle && (!mass || center)) {
        return refuse(world, PHYSIM_INVALID, "a particle must have a mass, and is its own centre");
    }
    profile->has_mass = mass != NULL;
    profile->has_inertia = inertia != NULL;
    profile->has_center = center != NULL;
    profile->given = (PhysimMass){mass ? *mass : 0, inertia ? *inertia : (DTensor){0},
                                  center ? *center : (DVec){0}};
    reweigh(&world->scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_mass(const PhysimWorld *world, PhysimBodyId body, PhysimMass *mass) {
    const uint32_t index = body_index(&world->scene, body);
    if (index == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    *mass = world->scene.profiles.at[index].mass;
    return PHYSIM_OK;
}
