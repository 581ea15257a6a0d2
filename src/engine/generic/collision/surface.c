#include "collision/surface.h"

#include "collision/conveyor.h"
#include "collision/pairs.h"

// The ball of a pair is a dynamic circle or sphere, or else a dynamic shape with a radius; of two,
// the smaller. 0 if there is none.
static double rolling_radius(const Scene *scene, const uint32_t piece[2]) {
    double least[2] = {INFINITY, INFINITY}; // of those, and of the rest
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const Shape *shape = piece_shape(scene, piece[side]);
        if (shape->radius > 0 && body_is_dynamic(&scene->bodies.at[shape->body])) {
            double *own = &least[!shape_is_ball(shape)];
            *own = dmin(*own, shape->radius);
        }
    }
    const double radius = least[least[0] == INFINITY];
    return radius < INFINITY ? radius : 0;
}

Surface mix_surfaces(const Scene *scene, const uint32_t piece[2]) {
    const Shape *a = piece_shape(scene, piece[SIDE_A]);
    const Shape *b = piece_shape(scene, piece[SIDE_B]);
    const float resistance = (float)dmax(a->rolling_resistance, b->rolling_resistance);
    return (Surface){.speed = mixed_surface_speed(scene, piece),
                     .rolling_resistance = resistance,
                     .rolling_radius = resistance > 0 ? (float)rolling_radius(scene, piece) : 0};
}

void refresh_surfaces(Scene *scene) {
    if (!scene->settings.surfaces_stale) {
        return;
    }
    restore_woken_pairs(scene);
    for (uint32_t i = 0; i < scene->pairs.count; i++) {
        const Pair *pair = &scene->pairs.at[i];
        if (pair->contact >= PAIR_ENDED) {
            continue;
        }
        Contact *contact = &scene->contacts.at[pair->contact];
        const Placement *a = &scene->placements.at[pair->piece[SIDE_A]];
        const Placement *b = &scene->placements.at[pair->piece[SIDE_B]];
        const Spin rolling_force = contact->surface.rolling_force;
        contact->friction = mixed_friction(a, b);
        contact->restitution = mixed_restitution(a, b);
        contact->surface = mixed_surface(scene, pair->piece);
        contact->surface.rolling_force =
            contact->surface.rolling_radius > 0 ? rolling_force : (Spin){0};
    }
    scene->settings.surfaces_stale = false;
}
