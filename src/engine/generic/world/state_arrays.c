#include "world/state_arrays.h"

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression)
#define STATE(field)                                                                               \
    { offsetof(Scene, field.raw), sizeof *((Scene *)0)->field.at }
#define TREE_STATE(tree)                                                                           \
    STATE(tree.nodes), STATE(tree.settled), STATE(tree.is_changed), STATE(tree.changed),           \
        STATE(tree.items), STATE(tree.leaves)

const StateArray state_arrays[] = {
    STATE(bodies),
    STATE(profiles),
    STATE(shifts),
    STATE(shapes),
    STATE(pieces),
    STATE(placements),
    STATE(hulls),
    STATE(joints),
    STATE(contacts),
    STATE(applied),
    STATE(soft_bodies),
    STATE(particles),
    STATE(links),
    STATE(cells),
    STATE(facets),
    STATE(soft_touches),
    STATE(soft_contacts),
    STATE(soft_overlaps),
    STATE(free_bodies),
    STATE(free_shapes),
    STATE(free_pieces),
    STATE(free_hulls),
    STATE(free_joints),
    STATE(free_contacts),
    TREE_STATE(trees[TREE_STATIC]),
    TREE_STATE(trees[TREE_MOVING]),
    STATE(pairs),
    STATE(woken_pairs),
    STATE(purged),
    STATE(awake),
    STATE(active_joints),
    STATE(shifted),
    STATE(sensors),
    STATE(overlaps),
    STATE(touches),
    STATE(landed),
    STATE(passing),
    STATE(blow_impulses),
    STATE(farewells),
};
// NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression)

const size_t state_array_count = COUNT_OF(state_arrays);

void free_state_arrays(Scene *scene) {
    for (size_t i = 0; i < state_array_count; i++) {
        raw_array_free(&scene->work.allocator, state_array(scene, &state_arrays[i]));
    }
}
