#include "collision/seam.h"

#include "collision/one_way.h"

// A one-way piece hides nothing from a visitor that it may let through.
static bool may_let_through(const Scene *scene, uint32_t piece, uint32_t visitor) {
    const Placement *own = &scene->placements.at[piece];
    const Vec offset = vec_from(dvec_sub(scene->placements.at[visitor].center, own->center));
    return (own->traits & PIECE_ONE_WAY) &&
           (is_passing(scene, (uint32_t[]){piece, visitor}) ||
            vec_dot(offset, solid_side(scene, piece, own->rotation)) < 0);
}

bool is_seam_neighbor(const SeamSite *site, uint32_t piece) {
    const Scene *scene = site->scene;
    if (piece == site->host) {
        return false;
    }
    if (scene->pieces.at[piece].shape == scene->pieces.at[site->host].shape) {
        return true;
    }
    return site->neighbors == NEIGHBORS_STATIC && pieces_may_collide(scene, piece, site->visitor) &&
           !may_let_through(scene, piece, site->visitor);
}
