// Listing bodies, shapes and joints.
#include "world/world.h"

#include <string.h>

// A user's array as it is filled. With no array, it only counts.
typedef struct List {
    void *items;
    size_t capacity, count;
} List;

static bool has_room(const List *list) {
    return !list->items || list->count < list->capacity;
}

static void append(List *list, const void *item, size_t size) {
    if (list->items) {
        memcpy((char *)list->items + list->count * size, item, size);
    }
    list->count++;
}

size_t physim_world_bodies(const PhysimWorld *world, PhysimBodyId *bodies, size_t capacity) {
    const Scene *scene = &world->scene;
    List list = {bodies, capacity, 0};
    for (uint32_t i = GROUND + 1; i < scene->profiles.count && has_room(&list); i++) {
        if (scene->profiles.at[i].alive) {
            const PhysimBodyId id = body_id(scene, i);
            append(&list, &id, sizeof id);
        }
    }
    return list.count;
}

size_t physim_world_shapes(const PhysimWorld *world, PhysimShapeId *shapes, size_t capacity) {
    const Scene *scene = &world->scene;
    List list = {shapes, capacity, 0};
    for (uint32_t i = 0; i < scene->shapes.count && has_room(&list); i++) {
        if (scene->shapes.at[i].alive) {
            const PhysimShapeId id = shape_id(scene, i);
            append(&list, &id, sizeof id);
        }
    }
    return list.count;
}

size_t physim_world_joints(const PhysimWorld *world, PhysimJointId *joints, size_t capacity) {
    const Scene *scene = &world->scene;
    List list = {joints, capacity, 0};
    for (uint32_t i = 0; i < scene->joints.count && has_room(&list); i++) {
        if (scene->joints.at[i].alive) {
            const PhysimJointId id = joint_id(scene, i);
            append(&list, &id, sizeof id);
        }
    }
    return list.count;
}

// A body keeps its joints and shapes by falling index, so they are written from the end.
size_t physim_body_joints(const PhysimWorld *world, PhysimBodyId body, PhysimJointId *joints,
                          size_t capacity) {
    const Scene *scene = &world->scene;
    const uint32_t index = body_index(scene, body);
    if (index == NONE) {
        return 0;
    }
    size_t total = 0;
    FOR_EACH_JOINT (scene, index, joint) {
        total += scene->joints.at[joint].kind != JOINT_GEAR;
    }
    size_t place = total;
    FOR_EACH_JOINT (scene, index, joint) {
        if (joints && scene->joints.at[joint].kind != JOINT_GEAR && --place < capacity) {
            joints[place] = joint_id(scene, joint);
        }
    }
    return count_written(joints, capacity, total);
}

size_t physim_body_shapes(const PhysimWorld *world, PhysimBodyId body, PhysimShapeId *shapes,
                          size_t capacity) {
    const Scene *scene = &world->scene;
    const uint32_t index = body_index(scene, body);
    const uint32_t first = index != NONE ? scene->profiles.at[index].first_shape : NONE;
    size_t total = 0;
    for (uint32_t shape = first; shape != NONE; shape = scene->shapes.at[shape].next) {
        total++;
    }
    size_t place = total;
    for (uint32_t shape = first; shapes && shape != NONE; shape = scene->shapes.at[shape].next) {
        if (--place < capacity) {
            shapes[place] = shape_id(scene, shape);
        }
    }
    return count_written(shapes, capacity, total);
}

PhysimBodyId physim_shape_body(const PhysimWorld *world, PhysimShapeId shape) {
    const Scene *scene = &world->scene;
    return shape_index(scene, shape) != NONE ? body_id(scene, scene->shapes.at[shape.index].body)
                                             : (PhysimBodyId){0};
}
