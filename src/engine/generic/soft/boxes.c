#include "soft/boxes.h"

enum {
    BRANCHES = 4,
};

// A box of one soft body's tree.
typedef struct Node {
    uint32_t level, index;
} Node;

static uint32_t level_size(const Fabric *fabric, uint32_t level) {
    return fabric->level_start[level + 1] - fabric->level_start[level];
}

static inline uint32_t facet_at(const Fabric *fabric, uint32_t leaf) {
    return leaf < fabric->facets.count ? fabric->facets.first + leaf
                                       : fabric->lone_facets.first + (leaf - fabric->facets.count);
}

static uint32_t box_index(const Fabric *fabric, Node node) {
    return fabric->level_start[node.level] + node.index;
}

static SoftRun children(const Fabric *fabric, Node node) {
    const uint32_t left = level_size(fabric, node.level - 1) - BRANCHES * node.index;
    return (SoftRun){BRANCHES * node.index, left < BRANCHES ? left : BRANCHES};
}

bool plant_boxes(Scene *scene) {
    Fabrics *fabrics = scene->fabrics;
    uint32_t total = 0;
    for (uint32_t soft = 0; soft < fabrics->of.count; soft++) {
        Fabric *fabric = &fabrics->of.at[soft];
        uint32_t size = fabric->facets.count + fabric->lone_facets.count;
        for (; size > 1; size = (size + BRANCHES - 1) / BRANCHES) {
            fabric->level_start[fabric->top_level++] = total;
            total += size;
        }
        fabric->level_start[fabric->top_level] = total;
        fabric->level_start[fabric->top_level + 1] = total += size;
    }
    if (!SCENE_RESIZE(scene, fabrics->boxes, total) ||
        !SCENE_RESIZE(scene, fabrics->stamps, total)) {
        return false;
    }
    for (uint32_t soft = 0; soft < fabrics->of.count; soft++) {
        if (scene->soft_bodies.at[soft].facets.count == 0) {
            continue;
        }
        if (!scene_allocated(scene, tree_insert(&scene->work.allocator, &fabrics->tree, soft,
                                                box_of_radius(0), &scene->scratch.tree))) {
            return false;
        }
        fit_to_paths(scene, soft, NULL);
    }
    return true;
}

// It allows for the rounding of rooms far from the origin.
static inline QuadBox box_of_facet(const Fabrics *fabrics, const LiveFacet *facet,
                                   float thickness) {
    QuadBox box = fabrics->rooms.at[facet->particle[0]];
    for (int corner = 1; corner < FACET_CORNERS; corner++) {
        box = quad_box_union(box, fabrics->rooms.at[facet->particle[corner]]);
    }
    const Quad margin = thickness + 0x1p-21F * quad_max(box.upper, -box.lower);
    return facet->count > 0 ? (QuadBox){box.lower - margin, box.upper + margin} : EMPTY_QUAD_BOX;
}

static inline QuadBox box_of_children(const Fabrics *fabrics, const Fabric *fabric, Node node) {
    const QuadBox *below = fabrics->boxes.at + fabric->level_start[node.level - 1];
    QuadBox box = EMPTY_QUAD_BOX;
    FOR_EACH_IN (children(fabric, node), child) {
        box = quad_box_union(box, below[child]);
    }
    return box;
}

void fit_boxes(Fabrics *fabrics, uint32_t soft) {
    Fabric *fabric = &fabrics->of.at[soft];
    QuadBox *leaves = fabrics->boxes.at + fabric->level_start[0];
    for (uint32_t i = 0; i < level_size(fabric, 0); i++) {
        leaves[i] =
            box_of_facet(fabrics, &fabrics->facets.at[facet_at(fabric, i)], fabric->thickness);
    }
    for (Node node = {1, 0}; node.level <= fabric->top_level; node.level++) {
        for (node.index = 0; node.index < level_size(fabric, node.level); node.index++) {
            fabrics->boxes.at[box_index(fabric, node)] = box_of_children(fabrics, fabric, node);
        }
    }
    fabric->stamp = 0;
    memset(fabrics->stamps.at + fabric->level_start[0], 0,
           (fabric->level_start[fabric->top_level + 1] - fabric->level_start[0]) *
               sizeof *fabrics->stamps.at);
}

void publish_box(Fabrics *fabrics, uint32_t soft) {
    const Box box = plain_box(fabrics->of.at[soft].published = fabric_box(fabrics, soft));
    tree_move(&fabrics->tree, soft, vec_at_most(box.lower, box.upper) ? box : box_of_radius(0));
}

void fit_to_paths(Scene *scene, uint32_t soft, const PackedTwist *shifts) {
    Fabrics *fabrics = scene->fabrics;
    FOR_EACH_IN (scene->soft_bodies.at[soft].particles, i) {
        const uint32_t body = scene->particles.at[i] == NONE ? GROUND : scene->particles.at[i];
        fabrics->origins.at[i] = scene->bodies.at[body].center;
        fabrics->places.at[i] = shifts ? quad_from(packed_linear(shifts[body])) : quad_of(0);
        const Quad from = quad_from(vec_from(fabrics->origins.at[i]));
        fabrics->rooms.at[i] = quad_box_between(from, from + fabrics->places.at[i]);
    }
    fit_boxes(fabrics, soft);
    publish_box(fabrics, soft);
}

void begin_refitting(Fabric *fabric) {
    fabric->stamp++;
}

void change_room(const Scene *scene, uint32_t particle, QuadBox room) {
    Fabrics *fabrics = scene->fabrics;
    fabrics->rooms.at[particle] = room;
    FOR_EACH_INCIDENT (&fabrics->facets_at, particle, facet) {
        const uint32_t soft = fabrics->facets.at[facet].soft;
        const Fabric *fabric = &fabrics->of.at[soft];
        for (Node node = {0, leaf_of(fabric, facet)};
             node.level <= fabric->top_level &&
             fabrics->stamps.at[box_index(fabric, node)] != fabric->stamp;
             node = (Node){node.level + 1, node.index / BRANCHES}) {
            fabrics->stamps.at[box_index(fabric, node)] = fabric->stamp;
        }
    }
}

static Node root_of(const Fabric *fabric) {
    return (Node){fabric->top_level, 0};
}

static bool has_changed(const Fabrics *fabrics, const Fabric *fabric, Node node) {
    return fabrics->stamps.at[box_index(fabric, node)] == fabric->stamp;
}

static QuadBox refit(Fabrics *fabrics, const Fabric *fabric, Node node) {
    QuadBox *box = &fabrics->boxes.at[box_index(fabric, node)];
    if (node.level == 0) {
        *box = box_of_facet(fabrics, &fabrics->facets.at[facet_at(fabric, node.index)],
                            fabric->thickness);
        return *box;
    }
    QuadBox changed = EMPTY_QUAD_BOX;
    FOR_EACH_IN (children(fabric, node), index) {
        const Node child = {node.level - 1, index};
        if (has_changed(fabrics, fabric, child)) {
            changed = quad_box_union(changed, refit(fabrics, fabric, child));
        }
    }
    *box = box_of_children(fabrics, fabric, node);
    return changed;
}

QuadBox refit_boxes(const Scene *scene, uint32_t soft) {
    const Fabric *fabric = &scene->fabrics->of.at[soft];
    return fabric_has_changed(scene->fabrics, soft) ? refit(scene->fabrics, fabric, root_of(fabric))
                                                    : EMPTY_QUAD_BOX;
}

typedef struct Search {
    const Scene *scene;
    const Fabric *fabric;
    QuadBox box;
    BoxSearch which;
    TreeVisitor *visit;
    void *context;
} Search;

static bool search_level(const Search *search, uint32_t level, SoftRun nodes) {
    const Fabrics *fabrics = search->scene->fabrics;
    const Fabric *fabric = search->fabric;
    FOR_EACH_IN (nodes, index) {
        const Node node = {level, index};
        if (quad_boxes_overlap(fabrics->boxes.at[box_index(fabric, node)], search->box) &&
            (search->which == ALL_BOXES || has_changed(fabrics, fabric, node)) &&
            !(level > 0 ? search_level(search, level - 1, children(fabric, node))
                        : fabrics->facets.at[facet_at(fabric, index)].count == 0 ||
                              search->visit(search->context, facet_at(fabric, index)))) {
            return false;
        }
    }
    return true;
}

bool search_boxes(const Scene *scene, uint32_t soft, QuadBox box, BoxSearch which,
                  TreeVisitor *visit, void *context) {
    const Search search = {scene, &scene->fabrics->of.at[soft], box, which, visit, context};
    return search_level(&search, search.fabric->top_level, (SoftRun){0, 1});
}

static bool search_soft_body(void *context, uint32_t soft) {
    const Search *search = context;
    return search_boxes(search->scene, soft, search->box, ALL_BOXES, search->visit,
                        search->context);
}

void search_all_boxes(const Scene *scene, Box box, TreeVisitor *visit, void *context) {
    Search search = {.scene = scene, .box = quad_box_from(box), .visit = visit, .context = context};
    tree_query(&scene->fabrics->tree, box, search_soft_body, &search);
}

typedef struct PairSearch {
    const Fabrics *fabrics;
    const Fabric *fabric[2];
    BoxSearch which;
    FacetPairVisitor *visit;
    void *context;
} PairSearch;

static inline bool is_worth_opening(const PairSearch *search, const Node node[2]) {
    const Fabrics *fabrics = search->fabrics;
    const Fabric *const *fabric = search->fabric;
    return quad_boxes_overlap(fabrics->boxes.at[box_index(fabric[0], node[0])],
                              fabrics->boxes.at[box_index(fabric[1], node[1])]) &&
           (search->which == ALL_BOXES || has_changed(fabrics, fabric[0], node[0]) ||
            has_changed(fabrics, fabric[1], node[1]));
}

static bool search_between(const PairSearch *search, const Node node[2]) {
    if (node[0].level + node[1].level == 0) {
        return search->visit(search->context, facet_at(search->fabric[0], node[0].index),
                             facet_at(search->fabric[1], node[1].index));
    }
    const bool side = node[1].level > node[0].level;
    Node next[2] = {node[0], node[1]};
    FOR_EACH_IN (children(search->fabric[side], node[side]), index) {
        next[side] = (Node){node[side].level - 1, index};
        if (is_worth_opening(search, next) && !search_between(search, next)) {
            return false;
        }
    }
    return true;
}

static bool search_within(const PairSearch *search, Node node) {
    if (node.level == 0 || !is_worth_opening(search, (Node[]){node, node})) {
        return true;
    }
    const SoftRun below = children(search->fabric[0], node);
    FOR_EACH_IN (below, index) {
        Node pair[2] = {{node.level - 1, index}, {node.level - 1, index + 1}};
        for (; pair[1].index < below.first + below.count; pair[1].index++) {
            if (is_worth_opening(search, pair) && !search_between(search, pair)) {
                return false;
            }
        }
        if (!search_within(search, pair[0])) {
            return false;
        }
    }
    return true;
}

bool search_box_pairs(const Scene *scene, uint32_t soft, uint32_t other, BoxSearch which,
                      FacetPairVisitor *visit, void *context) {
    const PairSearch search = {scene->fabrics,
                               {&scene->fabrics->of.at[soft], &scene->fabrics->of.at[other]},
                               which,
                               visit,
                               context};
    const Node roots[2] = {root_of(search.fabric[0]), root_of(search.fabric[1])};
    return soft == other ? search_within(&search, roots[0])
                         : !is_worth_opening(&search, roots) || search_between(&search, roots);
}
