#include "scene/scene.h"

#include <string.h>

bool scene_collect_found(Scene *scene) {
    scene->scratch.keys.count = 0;
    for (uint32_t i = 0; i < scene->work.threads; i++) {
        KeyArray *found = &scene->scratch.workers[i].found;
        const uint32_t start = scene->scratch.keys.count;
        if (found->count > 0 &&
            SCENE_RESIZE(scene, scene->scratch.keys, (size_t)start + found->count)) {
            memcpy(scene->scratch.keys.at + start, found->at, found->count * sizeof *found->at);
        }
        found->count = 0;
    }
    return !scene_failed(scene) && scene_sort(scene, &scene->scratch.keys);
}

bool scene_sort_indices(Scene *scene, IndexArray *indices) {
    if (!SCENE_RESIZE(scene, scene->scratch.keys, indices->count)) {
        return false;
    }
    for (uint32_t i = 0; i < indices->count; i++) {
        scene->scratch.keys.at[i] = indices->at[i];
    }
    if (!scene_sort(scene, &scene->scratch.keys)) {
        return false;
    }
    indices->count = scene->scratch.keys.count;
    for (uint32_t i = 0; i < indices->count; i++) {
        indices->at[i] = key_low(scene->scratch.keys.at[i]);
    }
    return true;
}

void scene_query(const Scene *scene, Box box, TreeVisitor *visit, void *context) {
    for (int kind = 0; kind < TREE_KINDS; kind++) {
        tree_query(&scene->trees[kind], box, visit, context);
    }
}

static bool joint_and_bodies_enabled(const Scene *scene, const Joint *joint) {
    return joint->enabled && scene->bodies.at[joint->body[0]].enabled &&
           scene->bodies.at[joint->body[1]].enabled;
}

bool joint_is_on(const Scene *scene, const Joint *joint) {
    return joint_and_bodies_enabled(scene, joint) &&
           (joint->kind != JOINT_GEAR ||
            (joint_and_bodies_enabled(scene, &scene->joints.at[joint->geared[0]]) &&
             joint_and_bodies_enabled(scene, &scene->joints.at[joint->geared[1]])));
}

uint32_t joint_owner(const Scene *scene, const Joint *joint) {
    if (body_is_dynamic(&scene->bodies.at[joint->body[1]])) {
        return joint->body[1];
    }
    return body_is_dynamic(&scene->bodies.at[joint->body[0]]) ? joint->body[0] : NONE;
}

bool joint_keeps_apart(const Scene *scene, uint32_t a, uint32_t b) {
    if (!scene->bodies.at[a].jointed || !scene->bodies.at[b].jointed) {
        return false;
    }
    const bool a_has_fewer = scene->profiles.at[a].joint_count < scene->profiles.at[b].joint_count;
    const uint32_t body = a_has_fewer ? a : b;
    FOR_EACH_JOINT (scene, body, index) {
        const Joint *joint = &scene->joints.at[index];
        if (joint_other(joint, body) == (a_has_fewer ? b : a) && joint->enabled &&
            !joint->collide) {
            return true;
        }
    }
    return false;
}

static inline bool is_vetoed(const Scene *scene, const Piece *first, const Piece *second) {
    const uint64_t shapes = unordered_key(first->shape, second->shape);
    return scene->pair_filter &&
           !scene->pair_filter(scene->pair_filter_context, shape_id(scene, key_high(shapes)),
                               shape_id(scene, key_low(shapes)));
}

bool pieces_pass_filters(const Scene *scene, uint32_t a, uint32_t b) {
    const Piece *first = &scene->pieces.at[a];
    const Piece *second = &scene->pieces.at[b];
    return filters_agree(first->filter, second->filter) && !is_vetoed(scene, first, second);
}

// In space, meshes and heightfields pass through each other.
static inline bool are_both_surfaces(const Scene *scene, uint32_t a, uint32_t b) {
    return DIMENSIONS == 3 && piece_has(scene, a, PIECE_TERRAIN) &&
           piece_has(scene, b, PIECE_TERRAIN);
}

bool pieces_may_collide(const Scene *scene, uint32_t a, uint32_t b) {
    const Piece *first = &scene->pieces.at[a];
    const Piece *second = &scene->pieces.at[b];
    return first->body != second->body && filters_agree(first->filter, second->filter) &&
           !are_both_surfaces(scene, a, b) &&
           (scene->sensors.count == 0 ||
            !(piece_has(scene, a, PIECE_SENSOR) || piece_has(scene, b, PIECE_SENSOR))) &&
           (body_is_dynamic(&scene->bodies.at[first->body]) ||
            body_is_dynamic(&scene->bodies.at[second->body])) &&
           !joint_keeps_apart(scene, first->body, second->body) && !is_vetoed(scene, first, second);
}

PhysimEvent shape_event(const Scene *scene, PhysimEventType type, uint32_t a, uint32_t b) {
    return (PhysimEvent){.type = type,
                         .body_a = body_id(scene, scene->shapes.at[a].body),
                         .body_b = body_id(scene, scene->shapes.at[b].body),
                         .shape_a = shape_id(scene, a),
                         .shape_b = shape_id(scene, b)};
}
