#include "soft/couple.h"

#include "collision/one_way.h"

enum {
    FIRST_EDGES = 3, // the feature of the first two
};

static const LiveFacet *other_facet(const Fabrics *fabrics, CoupleName name) {
    return name.other & OTHER_FACET ? &fabrics->facets.at[name.other & ~OTHER_FACET] : NULL;
}

static void add_corners(Couple *couple, Side side, const LiveFacet *facet, uint32_t first,
                        uint32_t count) {
    for (uint32_t corner = first; count > 0; corner = next_index(corner, facet->count), count--) {
        couple->particle[couple_size(couple)] = facet->particle[corner];
        couple->count[side]++;
    }
}

Couple couple_of(const Fabrics *fabrics, CoupleName name) {
    const LiveFacet *facet = &fabrics->facets.at[name.facet];
    const LiveFacet *other = other_facet(fabrics, name);
    Couple couple = {0};
    for (int i = 0; i < COUPLE_PARTICLES; i++) {
        couple.particle[i] = facet->particle[0];
    }
    if (DIMENSIONS > 2 && other && name.feature >= FIRST_EDGES) {
        add_corners(&couple, SIDE_A, facet, (name.feature - FIRST_EDGES) / 3, 2);
        add_corners(&couple, SIDE_B, other, (name.feature - FIRST_EDGES) % 3, 2);
        return couple;
    }
    if (!other && name.feature > 0) {
        add_corners(&couple, SIDE_A, facet, name.feature - 1, 1);
        return couple;
    }
    add_corners(&couple, SIDE_A, facet, 0, facet->count);
    if (other) {
        add_corners(&couple, SIDE_B, other, name.feature, 1);
        couple.particle[COUPLE_PARTICLES - 1] = other->particle[name.feature];
    }
    return couple;
}

// Parts of one soft body that were made near each other are thinner to each other, or they would
// touch from the start.
static float own_thickness(const Scene *scene, const Couple *couple, float thickness) {
    Encounter made;
    const uint32_t *particle = couple->particle;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        made.side[side] = (Corners){.count = couple->count[side]};
        for (uint32_t i = 0; i < couple->count[side]; i++) {
            made.side[side].point[i] =
                dvec_from(scene->profiles.at[scene->particles.at[*particle++]].made_at);
        }
    }
    Nearness nearness;
    encounter_at(&made, 0, 0, &nearness);
    return clampf(0.4375F * nearness.separation, 0x1p-7F * thickness, thickness);
}

void shape_encounter(const Scene *scene, CoupleName name, const Couple *couple,
                     Encounter *encounter) {
    const Fabrics *fabrics = scene->fabrics;
    const uint32_t soft = fabrics->facets.at[name.facet].soft;
    const LiveFacet *other = other_facet(fabrics, name);
    Corners *side = encounter->side;
    side[SIDE_A].count = couple->count[SIDE_A];
    side[SIDE_B].count = couple->count[SIDE_B];
    side[SIDE_A].radius = fabrics->of.at[soft].thickness;
    side[SIDE_B].radius = other ? fabrics->of.at[other->soft].thickness
                                : piece_hull(scene, name.other)->convex.radius;
    if (other && other->soft == soft) {
        side[SIDE_A].radius = side[SIDE_B].radius =
            own_thickness(scene, couple, side[SIDE_A].radius);
    }
}

float couple_depth(const Scene *scene, CoupleName name, const Encounter *encounter) {
    if (name.other & OTHER_FACET) {
        return encounter_radius(encounter) / 2;
    }
    const bool passable = piece_has(scene, name.other, PIECE_ONE_SIDED | PIECE_ONE_WAY);
    return (encounter->side[SIDE_A].radius +
            (passable ? 0 : piece_hull(scene, name.other)->convex.inner_radius)) /
           2;
}

Materials couple_materials(const Scene *scene, CoupleName name) {
    const SoftBody *own = &scene->soft_bodies.at[scene->fabrics->facets.at[name.facet].soft];
    const LiveFacet *other = other_facet(scene->fabrics, name);
    const Placement a = {.friction = own->friction, .restitution = own->restitution};
    const Placement b =
        other ? (Placement){.friction = scene->soft_bodies.at[other->soft].friction,
                            .restitution = scene->soft_bodies.at[other->soft].restitution}
              : scene->placements.at[name.other];
    return (Materials){mixed_friction(&a, &b), mixed_restitution(&a, &b)};
}

void signed_weights(const Couple *couple, const NearPoint *point, float weight[COUPLE_PARTICLES]) {
    for (uint32_t i = 0; i < COUPLE_PARTICLES; i++) {
        weight[i] = i < couple->count[SIDE_A] ? -point->weight[SIDE_A][i]
                    : i < couple_size(couple) ? point->weight[SIDE_B][i - couple->count[SIDE_A]]
                                              : 0;
    }
}

void nearest_bodies(const Scene *scene, CoupleName name, const Couple *couple,
                    const float weight[COUPLE_PARTICLES], uint32_t body[2]) {
    uint32_t best[2] = {0, couple->count[SIDE_A]};
    for (uint32_t i = 0; i < couple_size(couple); i++) {
        uint32_t *own = &best[i >= couple->count[SIDE_A]];
        *own = fabsf(weight[i]) > fabsf(weight[*own]) ? i : *own;
    }
    body[SIDE_A] = scene->particles.at[couple->particle[best[SIDE_A]]];
    body[SIDE_B] = couple->count[SIDE_B] > 0 ? scene->particles.at[couple->particle[best[SIDE_B]]]
                                             : scene->pieces.at[name.other].body;
}

bool soft_may_meet_piece(const Scene *scene, uint32_t soft, uint32_t piece) {
    return !piece_has(scene, piece, PIECE_SENSOR) &&
           filters_agree(scene->soft_bodies.at[soft].filter, scene->pieces.at[piece].filter);
}

bool soft_may_meet_soft(const Scene *scene, uint32_t soft, uint32_t other) {
    const SoftBody *own = &scene->soft_bodies.at[soft];
    return soft == other ? own->self_collide
                         : filters_agree(own->filter, scene->soft_bodies.at[other].filter);
}

static bool may_meet_bodies(const Scene *scene, const LiveFacet *facet, const uint32_t *bodies,
                            uint32_t count) {
    bool movable = false;
    for (uint32_t corner = 0; corner < facet->count; corner++) {
        const uint32_t own = scene->particles.at[facet->particle[corner]];
        movable |= body_is_dynamic(&scene->bodies.at[own]);
        for (uint32_t i = 0; i < count; i++) {
            movable |= body_is_dynamic(&scene->bodies.at[bodies[i]]);
            if (scene->bodies.at[own].jointed && joint_keeps_apart(scene, own, bodies[i])) {
                return false;
            }
        }
    }
    return movable;
}

bool facet_may_meet_piece(const Scene *scene, uint32_t facet, uint32_t piece) {
    return may_meet_bodies(scene, &scene->fabrics->facets.at[facet], &scene->pieces.at[piece].body,
                           1);
}

static uint32_t owned_corners(const LiveFacet *facet) {
    return facet->owned & ((1U << FIRST_EDGE_BIT) - 1);
}

void visit_piece_couples(const Scene *scene, uint32_t facet, uint32_t piece, CoupleVisitor *visit,
                         void *context) {
    const LiveFacet *own = &scene->fabrics->facets.at[facet];
    if (!facet_may_meet_piece(scene, facet, piece)) {
        return;
    }
    visit(context, (CoupleName){facet, piece, 0});
    if (own->count > 1 && piece_has(scene, piece, PIECE_ONE_SIDED | PIECE_ONE_WAY)) {
        for (uint32_t bits = owned_corners(own); bits; bits &= bits - 1) {
            visit(context, (CoupleName){facet, piece, 1 + lowest_bit(bits)});
        }
    }
}

static bool has_corner(const LiveFacet *facet, uint32_t particle) {
    bool has = false;
    for (int corner = 0; corner < FACET_CORNERS; corner++) {
        has |= facet->particle[corner] == particle;
    }
    return has;
}

static QuadBox facet_rooms(const Fabrics *fabrics, const LiveFacet *facet, float reach) {
    QuadBox box = fabrics->rooms.at[facet->particle[0]];
    for (int corner = 1; corner < FACET_CORNERS; corner++) {
        box = quad_box_union(box, fabrics->rooms.at[facet->particle[corner]]);
    }
    return quad_box_grown(box, reach);
}

typedef struct Pairing {
    const Fabrics *fabrics;
    uint32_t index[2];
    const LiveFacet *facet[2];
    float reach;
    CoupleVisitor *visit;
    void *context;
} Pairing;

static void visit_corners(const Pairing *pairing, Side side) {
    const LiveFacet *facet = pairing->facet[side];
    const LiveFacet *other = pairing->facet[!side];
    if (facet->count == 1) {
        return;
    }
    const QuadBox box = facet_rooms(pairing->fabrics, facet, pairing->reach);
    for (uint32_t bits = owned_corners(other); bits; bits &= bits - 1) {
        const uint32_t particle = other->particle[lowest_bit(bits)];
        if (quad_boxes_overlap(box, pairing->fabrics->rooms.at[particle]) &&
            !has_corner(facet, particle)) {
            pairing->visit(pairing->context,
                           (CoupleName){pairing->index[side], pairing->index[!side] | OTHER_FACET,
                                        lowest_bit(bits)});
        }
    }
}

static LiveFacet edge_of(const LiveFacet *facet, uint32_t corner) {
    LiveFacet edge = *facet;
    for (int i = 0; i < FACET_CORNERS; i++) {
        edge.particle[i] = facet->particle[i == 1 ? next_index(corner, facet->count) : corner];
    }
    return edge;
}

static void visit_edges(const Pairing *pairing) {
    for (uint32_t own = pairing->facet[0]->owned >> FIRST_EDGE_BIT; own; own &= own - 1) {
        const LiveFacet first = edge_of(pairing->facet[0], lowest_bit(own));
        const QuadBox box = facet_rooms(pairing->fabrics, &first, pairing->reach);
        for (uint32_t far = pairing->facet[1]->owned >> FIRST_EDGE_BIT; far; far &= far - 1) {
            const LiveFacet second = edge_of(pairing->facet[1], lowest_bit(far));
            if (quad_boxes_overlap(box, facet_rooms(pairing->fabrics, &second, 0)) &&
                !has_corner(&first, second.particle[0]) &&
                !has_corner(&first, second.particle[1])) {
                pairing->visit(pairing->context,
                               (CoupleName){pairing->index[0], pairing->index[1] | OTHER_FACET,
                                            FIRST_EDGES + 3 * lowest_bit(own) + lowest_bit(far)});
            }
        }
    }
}

void visit_couples(const Scene *scene, uint32_t facet, uint32_t other, CoupleVisitor *visit,
                   void *context) {
    const Fabrics *fabrics = scene->fabrics;
    Pairing pairing = {fabrics,
                       {facet < other ? facet : other, facet < other ? other : facet},
                       .visit = visit,
                       .context = context};
    const LiveFacet *a = pairing.facet[0] = &fabrics->facets.at[pairing.index[0]];
    const LiveFacet *b = pairing.facet[1] = &fabrics->facets.at[pairing.index[1]];
    if (scene->joints.count > 0) {
        uint32_t bodies[FACET_CORNERS];
        for (uint32_t corner = 0; corner < b->count; corner++) {
            bodies[corner] = scene->particles.at[b->particle[corner]];
        }
        if (!may_meet_bodies(scene, a, bodies, b->count)) {
            return;
        }
    }
    const Quad far = fabrics->rooms.at[a->particle[0]].lower;
    pairing.reach = fabrics->of.at[a->soft].thickness + fabrics->of.at[b->soft].thickness +
                    0x1p-20F * vec_taxicab(quad_vec(far));
    visit_corners(&pairing, SIDE_A);
    visit_corners(&pairing, SIDE_B);
    if (DIMENSIONS > 2) {
        visit_edges(&pairing);
    }
}

bool is_passing_piece(const Scene *scene, CoupleName name, const Encounter *encounter,
                      const Nearness *nearness) {
    if (name.other & OTHER_FACET ||
        !piece_has(scene, name.other, PIECE_ONE_SIDED | PIECE_ONE_WAY)) {
        return false;
    }
    const PlacedHull piece = mover_at(&encounter->piece, nearness->time);
    const Vec out = vec_neg(nearness->normal);
    return nearness->separation < -encounter->side[SIDE_A].radius ||
           (piece_has(scene, name.other, PIECE_ONE_WAY) &&
            vec_dot(solid_side(scene, name.other, piece.rotation), out) < least_facing) ||
           (piece_has(scene, name.other, PIECE_ONE_SIDED) &&
            vec_dot(vec_rotate(piece.rotation, convex_normal(&piece.hull->convex, 0)), out) < 0);
}
