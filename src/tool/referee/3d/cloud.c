#include "tool/referee/3d/cloud.h"

#include "tool/referee/generic/box_tree.h"

enum {
    BLOCK = 256,
};

// In the order of a tree's leaves, which keeps each block compact.
static bool arrange(const ShapeDef *def, Cloud *cloud) {
    const uint32_t count = cloud->points.count;
    ARRAY(Box) boxes = {0};
    BoxTree tree = {0};
    bool ok = ARRAY_RESIZE(&default_allocator, boxes, count) &&
              ARRAY_RESIZE(&default_allocator, cloud->blocks, (count + BLOCK - 1) / BLOCK);
    for (uint32_t i = 0; ok && i < count; i++) {
        boxes.at[i] = box_around((Bounds){cloud->points.at[i], cloud->points.at[i]});
        cloud->blocks.at[i / BLOCK] = bounds_nowhere();
    }
    ok = ok && box_tree_build(&tree, boxes.at, 0, count);
    for (uint32_t i = 0; ok && i < count; i++) {
        const DVec point = cloud->points.at[tree.places.at[i]] = shape_point(def, i);
        Bounds *block = &cloud->blocks.at[tree.places.at[i] / BLOCK];
        *block = bounds_join(*block, (Bounds){point, point});
    }
    ARRAY_FREE(&default_allocator, boxes);
    box_tree_free(&tree);
    return ok;
}

bool cloud_create(const ShapeDef *def, Cloud *cloud) {
    const bool ok = ARRAY_RESIZE(&default_allocator, cloud->points, shape_point_count(def));
    for (uint32_t i = 0; ok && i < cloud->points.count; i++) {
        cloud->points.at[i] = shape_point(def, i);
    }
    return ok && (cloud->points.count <= BLOCK || arrange(def, cloud));
}

void cloud_free(Cloud *cloud) {
    ARRAY_FREE(&default_allocator, cloud->points);
    ARRAY_FREE(&default_allocator, cloud->blocks);
}

static inline double height_of(const Bounds *block, DVec direction) {
    const DVec most =
        vector_greatest(vec3_product(direction, block->low), vec3_product(direction, block->high));
    return most.x + most.y + most.z;
}

static DVec farthest_in(const Cloud *cloud, uint32_t block, DVec direction, DVec best) {
    double most = dvec_dot(direction, best);
    for (uint32_t i = block * BLOCK; i < (block + 1) * BLOCK && i < cloud->points.count; i++) {
        const double height = dvec_dot(direction, cloud->points.at[i]);
        if (height > most) {
            most = height;
            best = cloud->points.at[i];
        }
    }
    return best;
}

DVec cloud_farthest(const void *set, DVec direction) {
    const Cloud *cloud = set;
    uint32_t likeliest = 0;
    double most = -INFINITY;
    for (uint32_t i = 0; i < cloud->blocks.count; i++) {
        const double height = height_of(&cloud->blocks.at[i], direction);
        likeliest = height > most ? i : likeliest;
        most = dmax(height, most);
    }
    DVec best = farthest_in(cloud, likeliest, direction, cloud->points.at[0]);
    for (uint32_t i = 0; i < cloud->blocks.count; i++) {
        if (i != likeliest &&
            height_of(&cloud->blocks.at[i], direction) > dvec_dot(direction, best)) {
            best = farthest_in(cloud, i, direction, best);
        }
    }
    return best;
}
