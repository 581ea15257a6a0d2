// A couple is a part of a surface and something that it may meet: a facet and a piece, a facet and
// a particle, or in space two edges. So two surfaces meet at no point twice.
#pragma once

#include "soft/encounter.h"
#include "soft/fabric.h"

enum {
    COUPLE_PARTICLES = DIMENSIONS + 1,
};

// Next to a pinned particle, what cannot yield would fling the facet's other corners. They move no
// farther than if the point had this weight on them.
static const float least_leverage = 0.125F;

// As in SoftTouch. Of two facets, a feature is the other's corner, or past those an edge of each.
// With a piece it is 0 for the whole facet, or one more than a corner.
typedef struct CoupleName {
    uint32_t facet, other, feature;
} CoupleName;

// They sort as names do.
static inline uint64_t couple_key(CoupleName name) {
    return (uint64_t)name.facet << 36 | (uint64_t)name.other << 4 | name.feature;
}

static inline CoupleName couple_name(uint64_t key) {
    return (CoupleName){(uint32_t)(key >> 36), (uint32_t)(key >> 4), (uint32_t)key & 15U};
}

typedef struct Couple {
    uint32_t particle[COUPLE_PARTICLES]; // the first side's, then the second's, and repeats of the
                                         // later side's
    uint8_t count[2];
} Couple;

static inline uint32_t couple_size(const Couple *couple) {
    return (uint32_t)couple->count[SIDE_A] + couple->count[SIDE_B];
}

Couple couple_of(const Fabrics *fabrics, CoupleName name);

// Sets the counts and the radii.
void shape_encounter(const Scene *scene, CoupleName name, const Couple *couple,
                     Encounter *encounter);

// As core_depth(): at twice this overlap the cores touch, or the piece's centre is reached.
float couple_depth(const Scene *scene, CoupleName name, const Encounter *encounter);

typedef struct Materials {
    float friction, restitution;
} Materials;

Materials couple_materials(const Scene *scene, CoupleName name);

// A point's weights by particle of the couple. Those of the first side are negative.
void signed_weights(const Couple *couple, const NearPoint *point, float weight[COUPLE_PARTICLES]);

// The particle that has the most weight on each side, as its body; or the piece's.
void nearest_bodies(const Scene *scene, CoupleName name, const Couple *couple,
                    const float weight[COUPLE_PARTICLES], uint32_t body[2]);

// By their filters alone. The two soft bodies may be one.
bool soft_may_meet_piece(const Scene *scene, uint32_t soft, uint32_t piece);
bool soft_may_meet_soft(const Scene *scene, uint32_t soft, uint32_t other);

// For those that pass that: whether something can be pushed, and no joint keeps them apart.
bool facet_may_meet_piece(const Scene *scene, uint32_t facet, uint32_t piece);

typedef void CoupleVisitor(void *context, CoupleName name);

// Visits those of a facet and a piece, if they may meet. A one-sided or one-way piece also meets
// each particle by itself, since a facet may be passing through while a corner of it comes from the
// front.
void visit_piece_couples(const Scene *scene, uint32_t facet, uint32_t piece, CoupleVisitor *visit,
                         void *context);

// Visits the couples that two facets look after, and whose particles' rooms are near.
void visit_couples(const Scene *scene, uint32_t facet, uint32_t other, CoupleVisitor *visit,
                   void *context);

// Whether a facet is coming to a one-sided or a one-way piece from where that is not solid.
bool is_passing_piece(const Scene *scene, CoupleName name, const Encounter *encounter,
                      const Nearness *nearness);
