// Checking a snapshot that has been read, so that no file can lead a step outside its arrays or
// round a loop, and making the rest of the scene from it.
#include "joints/frame.h"
#include "scene/place.h"
#include "world/joint.h"
#include "world/snapshot_codec.h"

static bool is_sleeper(const Body *body) {
    return body_is_dynamic(body) && body->enabled && !body->awake;
}

// Every body must be the next of exactly one, which makes rings.
static bool are_rings_sound(Scene *scene) {
    scene->scratch.keys.count = 0;
    for (uint32_t body = 0; body < scene->bodies.count; body++) {
        const BodyProfile *profile = &scene->profiles.at[body];
        const bool alone = profile->next_asleep == body && profile->first_dormant == NONE;
        if ((!alone && !is_sleeper(&scene->bodies.at[body])) ||
            !SCENE_PUSH(scene, scene->scratch.keys, profile->next_asleep)) {
            return false;
        }
    }
    return scene_sort(scene, &scene->scratch.keys) &&
           scene->scratch.keys.count == scene->bodies.count;
}

static bool complete_bodies(Scene *scene) {
    for (uint32_t index = 0; index < scene->bodies.count; index++) {
        Body *body = &scene->bodies.at[index];
        BodyProfile *profile = &scene->profiles.at[index];
        const bool fixed = body->type == PHYSIM_BODY_STATIC;
        const PackedTwist shift = scene->shifts.at[index];
        body->off_center = !dvec_is_zero(profile->mass.center);

        if (body_is_dynamic(body)) {
            profile->linear_damping = body->linear_damping;
            profile->angular_damping = body->angular_damping;
        }
        body->first_piece = profile->first_shape = profile->first_joint = NONE;
        if (!complete_attitude(body, profile) || (body->enabled && !profile->alive) ||
            (body->awake && (fixed || !body->enabled)) ||
            (index == GROUND && !(fixed && body->enabled)) ||
            (body_is_dynamic(body)
                 ? !(body->inverse_mass > 0)
                 : body->inverse_mass != 0 || !tensor_is_zero(body->inverse_inertia)) ||
            (body->awake && !SCENE_PUSH(scene, scene->awake, index)) ||
            ((!packed_is_zero(shift) || packed_swing(shift) != 0) &&
             !SCENE_PUSH(scene, scene->shifted, index))) {
            return false;
        }
    }
    return are_rings_sound(scene);
}

static bool complete_shapes(Scene *scene) {
    for (uint32_t index = 0; index < scene->shapes.count; index++) {
        Shape *shape = &scene->shapes.at[index];
        BodyProfile *profile = &scene->profiles.at[shape->body];
        if (shape->alive) {
            if (!profile->alive || shape->body == GROUND) {
                return false;
            }
            shape->first_piece = NONE;
            shape->next = profile->first_shape;
            profile->first_shape = index;
        }
    }
    return true;
}

static bool complete_piece(Scene *scene, uint32_t index, Box settled) {
    Piece *piece = &scene->pieces.at[index];
    piece->body = scene->shapes.at[piece->shape].body;
    Body *body = &scene->bodies.at[piece->body];
    piece->offset = dvec_sub(piece->centroid, scene->profiles.at[piece->body].mass.center);
    piece->next = body->first_piece;
    body->first_piece = index;
    enter_piece(scene, index);
    place_piece(scene, index, body);
    if (!scene->shapes.at[piece->shape].alive ||
        piece_has(scene, index, PIECE_STATIC) != (body->type == PHYSIM_BODY_STATIC) ||
        (piece_has(scene, index, PIECE_SENSOR) && !SCENE_PUSH(scene, scene->sensors, index))) {
        return false;
    }
    Tree *tree = piece_tree(scene, index);
    if (body->enabled && scene_allocated(scene, tree_insert(&scene->work.allocator, tree, index,
                                                            scene->placements.at[index].fat,
                                                            &scene->scratch.tree))) {
        tree_set_settled_box(tree, index, settled);
    }
    return !scene_failed(scene);
}

static bool is_joint_sound(const Scene *scene, const Joint *joint) {
    const JointKind kind = joint->kind;
    const bool rigid = kind == JOINT_ROD || kind == JOINT_WELD || kind == JOINT_GEAR;
    bool sound = !rigid || !(joint->has_limits || joint->has_spring || joint->has_motor);
    sound = sound && (!joint->slack || kind == JOINT_PULLEY) && !(joint->broken && joint->enabled);
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const Joint *geared = &scene->joints.at[joint->geared[side]];
        sound = sound && scene->profiles.at[joint->body[side]].alive;
        if (kind == JOINT_GEAR) {
            sound = sound && geared->alive &&
                    (geared->kind == JOINT_REVOLUTE || geared->kind == JOINT_PRISMATIC) &&
                    joint->body[side] == gear_body(scene, geared);
        }
    }
    return sound && (kind == JOINT_GEAR || joint->body[SIDE_A] != joint->body[SIDE_B]);
}

static bool complete_ends(const Scene *scene, const uint32_t piece[2], uint32_t body[2]) {
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        body[side] = scene->pieces.at[piece[side]].body;
        if (scene->pieces.at[piece[side]].shape == NONE || !scene->bodies.at[body[side]].enabled) {
            return false;
        }
    }
    return piece[SIDE_A] < piece[SIDE_B] && body[SIDE_A] != body[SIDE_B] &&
           (body_is_dynamic(&scene->bodies.at[body[SIDE_A]]) ||
            body_is_dynamic(&scene->bodies.at[body[SIDE_B]]));
}

static bool complete_pairs(Scene *scene) {
    for (uint32_t i = 0; i < scene->contacts.count; i++) {
        if (!complete_ends(scene, scene->contacts.at[i].piece, scene->contacts.at[i].body)) {
            return false;
        }
    }
    uint64_t last = 0;
    for (uint32_t i = 0; i < scene->pairs.count; i++) {
        Pair *pair = &scene->pairs.at[i];
        const uint64_t key = key_of(pair->piece[SIDE_A], pair->piece[SIDE_B]);
        if (!complete_ends(scene, pair->piece, pair->body) || key <= last || pair->color > COLORS) {
            return false;
        }
        const Contact *contact =
            pair->contact < PAIR_ENDED ? &scene->contacts.at[pair->contact] : NULL;
        if (contact && (key != key_of(contact->piece[SIDE_A], contact->piece[SIDE_B]) ||
                        is_sleeper(&scene->bodies.at[pair->body[SIDE_A]]) ||
                        is_sleeper(&scene->bodies.at[pair->body[SIDE_B]]))) {
            return false;
        }
        last = key;
    }
    scene->settings.contact_count = scene->contacts.count;
    return true;
}

static uint32_t ring_label(const Scene *scene, uint32_t body) {
    return key_low(scene->scratch.keys.at[body]);
}

// A dormant contact's dynamic bodies must wake with its keeper.
static bool are_dormant_contacts_sound(Scene *scene) {
    for (uint32_t body = 0; body < scene->bodies.count; body++) { // `keys` holds each body's index
        for (uint32_t member = scene->profiles.at[body].next_asleep;
             ring_label(scene, member) > body; member = scene->profiles.at[member].next_asleep) {
            scene->scratch.keys.at[member] = ring_label(scene, body);
        }
    }
    for (uint32_t keeper = 0; keeper < scene->bodies.count; keeper++) {
        for (uint32_t i = scene->profiles.at[keeper].first_dormant; i != NONE;
             i = scene->contacts.at[i].next_dormant) {
            for (Side side = SIDE_A; side <= SIDE_B; side++) {
                const uint32_t body = scene->contacts.at[i].body[side];
                if (body_is_dynamic(&scene->bodies.at[body]) &&
                    ring_label(scene, body) != ring_label(scene, keeper)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool are_free_lists_sound(Scene *scene) {
    const IndexArray *lists[] = {&scene->free_bodies, &scene->free_shapes, &scene->free_pieces,
                                 &scene->free_joints};
    scene->scratch.keys.count = 0;
    for (uint32_t list = 0; list < COUNT_OF(lists); list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            const uint32_t slot = lists[list]->at[i];
            const bool in_use = list == 0   ? scene->profiles.at[slot].alive
                                : list == 1 ? scene->shapes.at[slot].alive
                                : list == 2 ? scene->pieces.at[slot].shape != NONE
                                            : scene->joints.at[slot].alive;
            if (in_use || !SCENE_PUSH(scene, scene->scratch.keys, key_of(list, slot))) {
                return false;
            }
        }
    }
    const uint32_t listed = scene->scratch.keys.count;
    return scene_sort(scene, &scene->scratch.keys) && scene->scratch.keys.count == listed;
}

static bool are_pieces_alive(const Scene *scene, const KeyArray *pairs) {
    for (uint32_t i = 0; i < pairs->count; i++) {
        if (key_has_shape(scene, pairs->at[i], NONE)) {
            return false;
        }
    }
    return true;
}

static bool complete_mechanics(Scene *scene) {
    for (uint32_t i = 0; i < scene->shapes.count; i++) {
        if (scene->shapes.at[i].alive) {
            mark_mechanics(scene, i);
        }
    }
    for (uint32_t i = 0; i < scene->joints.count; i++) {
        scene->settings.has_breakable |= joint_is_breakable(&scene->joints.at[i]);
        scene->settings.just_broke |= scene->joints.at[i].broken;
    }
    return are_pieces_alive(scene, &scene->landed) && are_pieces_alive(scene, &scene->passing);
}

bool complete_scene(Scene *scene, const Box *settled) {
    scene->settings.method.size = sizeof scene->settings.method;
    scene->settings.awake_stale = true;
    if (method_problem(&scene->settings.method) || scene->bodies.count == 0 ||
        scene->profiles.count != scene->bodies.count ||
        scene->shifts.count != scene->bodies.count ||
        scene->placements.count != scene->pieces.count || !complete_bodies(scene) ||
        !complete_shapes(scene)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->pieces.count; i++) {
        if (scene->pieces.at[i].shape != NONE && !complete_piece(scene, i, settled[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < scene->joints.count; i++) {
        if (scene->joints.at[i].alive) {
            if (!is_joint_sound(scene, &scene->joints.at[i])) {
                return false;
            }
            link_joint(scene, i);
        }
    }
    return complete_pairs(scene) && are_dormant_contacts_sound(scene) &&
           are_free_lists_sound(scene) && complete_mechanics(scene);
}
