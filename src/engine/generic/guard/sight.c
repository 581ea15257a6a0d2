#include "guard/sight.h"

#include "guard/policy.h"

static bool count_piece(void *context, uint32_t piece) {
    (void)piece;
    uint32_t *count = context;
    return ++*count <= MOST_IN_SIGHT;
}

static bool is_swarming(const Scene *scene, Box box) {
    uint32_t count = 0;
    tree_query(&scene->trees[TREE_MOVING], box, count_piece, &count);
    return count > MOST_IN_SIGHT;
}

double share_in_sight(const Scene *scene, const Body *body, DVec center, Vec shift) {
    const float length = vec_taxicab(shift);
    const Box start = box_at(center, box_of_radius(body->extent));
    float share = 1;
    while (!body->particle && share * length > least_sight * body->extent &&
           share > shortest_hurry &&
           is_swarming(scene, box_swept(start, vec_scale(share, shift)))) {
        share /= 2;
    }
    return share;
}
