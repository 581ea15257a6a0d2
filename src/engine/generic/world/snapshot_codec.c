#include "world/snapshot_codec.h"

#include "world/hull_store.h"

static void code_settings(Codec *codec, Settings *settings) {
    PhysimMethod *method = &settings->method;
    CODE_CHOICE(codec, method->solver, PHYSIM_SOLVER_SOFT);
    CODE_CHOICE(codec, method->limits, PHYSIM_LIMITS_PREDICTIVE);
    CODE_CHOICE(codec, method->ccd, PHYSIM_CCD_GUARDED);
    CODE_CHOICE(codec, method->welding, PHYSIM_WELDING_ALL);
    uint32_t *counts[] = {&method->velocity_iterations, &method->position_iterations,
                          &method->substeps, &method->ccd_substeps};
    bool *flags[] = {&method->block_solver, &method->warm_start, &settings->sleep,
                     &settings->contact_events, &settings->stepped};
    double *numbers[] = {&method->skin,        &method->contact_margin, &method->ccd_threshold,
                         &method->max_speed,   &method->max_rotation,   &method->slop,
                         &method->correction,  &method->contact_hz,     &method->contact_damping,
                         &method->joint_hz,    &method->joint_damping,  &method->push_speed,
                         &method->sleep_speed, &method->sleep_time};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        CODE(codec, *counts[i]);
    }
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        code_flag(codec, flags[i]);
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        CODE(codec, *numbers[i]);
    }
    CODE(codec, settings->gravity);
    CODE(codec, settings->restitution_threshold);
    CODE(codec, settings->least_deep);
}

static void code_body(Codec *codec, Body *body) {
    CODE_CHOICE(codec, body->type, PHYSIM_BODY_DYNAMIC);
    CODE(codec, body->center);
    code_attitude(codec, body);
    CODE(codec, body->velocity);
    CODE(codec, body->force);
    CODE(codec, body->inverse_mass);
    CODE(codec, body->inverse_inertia);
    CODE(codec, body->torque);
    float *numbers[] = {&body->gravity_scale, &body->linear_damping, &body->angular_damping,
                        &body->reach,         &body->extent,         &body->inner_radius,
                        &body->rest_time};
    bool *flags[] = {&body->awake,   &body->enabled,    &body->can_sleep, &body->bullet,
                     &body->welding, &body->ccd_active, &body->displaced};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        CODE(codec, *numbers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        code_flag(codec, flags[i]);
    }
    // Physics revision 1 kept a number below 256 here, which is dropped.
    const uint32_t marks =
        code_index(codec, (uint32_t)(body->crowded << 16 | body->dearness << 8), 1U << 17);
    body->crowded = marks >> 16;
    body->dearness = (uint8_t)(marks >> 8);
}

static void code_profile(Codec *codec, const Scene *scene, BodyProfile *profile) {
    CODE(codec, profile->origin);
    CODE(codec, profile->mass);
    CODE(codec, profile->given);
    CODE(codec, profile->generation);
    CODE_INDEX(codec, profile->next_asleep, scene->bodies);
    code_flag(codec, &profile->has_mass);
    code_flag(codec, &profile->has_inertia);
    code_flag(codec, &profile->has_center);
    uint8_t locks = profile->fixed_rotation;
    CODE(codec, locks);
    profile->fixed_rotation = locks;
    code_flag(codec, &profile->alive);
}

static void code_piece(Codec *codec, PhysimWorld *world, uint32_t index, Box *settled) {
    Scene *scene = &world->scene;
    Piece *piece = &scene->pieces.at[index];
    Placement *placement = &scene->placements.at[index];
    piece->shape = code_index(codec, piece->shape + 1, (size_t)scene->shapes.count + 1) - 1;
    if (piece->shape == NONE) {
        return;
    }
    if (!codec->in) {
        *settled = scene->bodies.at[piece->body].enabled
                       ? tree_settled_box(piece_tree(scene, index), index)
                       : EMPTY_BOX;
    }
    CODE(codec, *settled);
    CODE(codec, piece->centroid);
    CODE(codec, piece->filter);
    CODE(codec, placement->fat);
    CODE(codec, placement->friction);
    CODE(codec, placement->restitution);
    CODE(codec, placement->traits);
    code_hull(codec, world, &placement->hull);
}

static void code_joint(Codec *codec, const Scene *scene, Joint *joint) {
    CODE(codec, joint->generation);
    code_flag(codec, &joint->alive);
    if (!joint->alive) {
        return;
    }
    CODE_CHOICE(codec, joint->kind, LAST_JOINT_KIND);
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        CODE_INDEX(codec, joint->body[side], scene->bodies);
        CODE_INDEX(codec, joint->geared[side], scene->joints);
    }
    bool *flags[] = {&joint->has_limits, &joint->has_spring, &joint->has_motor, &joint->enabled,
                     &joint->collide};
    double *doubles[] = {&joint->reference_angle, &joint->lower, &joint->upper, &joint->target,
                         &joint->length};
    float *floats[] = {&joint->motor_speed, &joint->motor_max, &joint->ratio,
                       &joint->max_force,   &joint->spring_hz, &joint->spring_damping,
                       &joint->correction};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        code_flag(codec, flags[i]);
    }
    for (size_t i = 0; i < COUNT_OF(doubles); i++) {
        CODE(codec, *doubles[i]);
    }
    for (size_t i = 0; i < COUNT_OF(floats); i++) {
        CODE(codec, *floats[i]);
    }
    CODE(codec, joint->force);
    CODE(codec, joint->axis);
    CODE(codec, joint->anchor);
    CODE(codec, joint->ground);
    code_joint_frames(codec, joint);
}

static void code_contact(Codec *codec, const Scene *scene, Contact *contact) {
    CODE_INDEX(codec, contact->piece[SIDE_A], scene->pieces);
    CODE_INDEX(codec, contact->piece[SIDE_B], scene->pieces);
    code_manifold(codec, contact);
    CODE(codec, contact->impulse);
    CODE(codec, contact->closing_speed);
    code_point_ids(codec, contact);
    CODE(codec, contact->open_face);
    if (codec->format >= 2) {
        code_flag(codec, &contact->still_closing);
        CODE(codec, contact->surface);
    }
}

// Codes whether `*index` is a contact, and then the contact. Reading numbers them as they come.
static bool code_held_contact(Codec *codec, Scene *scene, uint32_t *index) {
    bool held = !codec->in && *index < PAIR_ENDED;
    code_flag(codec, &held);
    if (codec->in) {
        codec->broken |=
            held && !SCENE_PUSH(scene, scene->contacts, (Contact){.next_dormant = NONE});
        held = held && !codec->broken;
        *index = held ? scene->contacts.count - 1 : NONE;
    }
    if (held) {
        code_contact(codec, scene, &scene->contacts.at[*index]);
    }
    return held;
}

static void code_pair(Codec *codec, Scene *scene, Pair *pair) {
    bool ended = pair->contact == PAIR_ENDED;
    code_flag(codec, &ended);
    CODE_INDEX(codec, pair->piece[SIDE_A], scene->pieces);
    CODE_INDEX(codec, pair->piece[SIDE_B], scene->pieces);
    CODE(codec, pair->slack);
    CODE(codec, pair->deep);
    CODE(codec, pair->axis);
    uint8_t marks = (uint8_t)(pair->color | pair->engaged << 7);
    CODE(codec, marks);
    pair->color = marks & 0x7f;
    pair->engaged = marks >> 7;
    if (ended) {
        pair->contact = PAIR_ENDED;
    } else {
        code_held_contact(codec, scene, &pair->contact);
    }
}

static void code_dormant_contacts(Codec *codec, Scene *scene, BodyProfile *keeper) {
    uint32_t index = keeper->first_dormant;
    bool more = code_held_contact(codec, scene, &index);
    keeper->first_dormant = index;
    while (more) {
        const uint32_t last = index;
        index = scene->contacts.at[last].next_dormant;
        more = code_held_contact(codec, scene, &index);
        scene->contacts.at[last].next_dormant = index;
    }
}

static void code_lists(Codec *codec, Scene *scene) {
    IndexArray *free_lists[] = {&scene->free_bodies, &scene->free_shapes, &scene->free_pieces,
                                &scene->free_joints};
    const uint32_t limits[] = {scene->bodies.count, scene->shapes.count, scene->pieces.count,
                               scene->joints.count};
    for (size_t list = 0; list < COUNT_OF(free_lists); list++) {
        CODE_EACH (codec, scene, *free_lists[list], i) {
            free_lists[list]->at[i] = code_index(codec, free_lists[list]->at[i], limits[list]);
        }
    }
    KeyArray *sets[] = {&scene->overlaps, &scene->touches};
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        CODE_EACH (codec, scene, *sets[set], i) {
            const uint32_t a = code_index(codec, key_high(sets[set]->at[i]), scene->shapes.count);
            sets[set]->at[i] =
                key_of(a, code_index(codec, key_low(sets[set]->at[i]), scene->shapes.count));
        }
    }
}

static void code_shape_settings(Codec *codec, Shape *shape) {
    code_geometry(codec, shape);
    double *numbers[] = {&shape->radius, &shape->density, &shape->friction, &shape->restitution};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        CODE(codec, *numbers[i]);
    }
    CODE(codec, shape->one_way);
    CODE(codec, shape->surface_speed);
    CODE(codec, shape->rolling_resistance);
    CODE(codec, shape->user);
}

static void code_joint_load(Codec *codec, Joint *joint) {
    code_flag(codec, &joint->slack);
    code_flag(codec, &joint->broken);
    CODE(codec, joint->break_force);
    CODE(codec, joint->break_torque);
    CODE(codec, joint->reaction);
    CODE(codec, joint->user);
}

static uint64_t code_two_pieces(Codec *codec, const Scene *scene, uint64_t key) {
    const uint32_t a = code_index(codec, key_high(key), scene->pieces.count);
    return key_of(a, code_index(codec, key_low(key), scene->pieces.count));
}

static void code_farewell(Codec *codec, PhysimEvent *event) {
    CODE_CHOICE(codec, event->type, PHYSIM_EVENT_SENSOR_END);
    CODE(codec, event->body_a);
    CODE(codec, event->body_b);
    CODE(codec, event->shape_a);
    CODE(codec, event->shape_b);
}

static void code_mechanics(Codec *codec, Scene *scene) {
    KeyArray *sets[] = {&scene->landed, &scene->passing};
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        CODE_EACH (codec, scene, *sets[set], i) {
            sets[set]->at[i] = code_two_pieces(codec, scene, sets[set]->at[i]);
        }
    }
    CODE_EACH (codec, scene, scene->blow_impulses, i) {
        PairImpulse *blow = &scene->blow_impulses.at[i];
        blow->pieces = code_two_pieces(codec, scene, blow->pieces);
        CODE(codec, blow->impulse);
    }
    CODE_EACH (codec, scene, scene->farewells, i) {
        code_farewell(codec, &scene->farewells.at[i]);
    }
}

// Format 2 is format 1, with more of each contact, followed by this.
static void code_format_2(Codec *codec, Scene *scene) {
    CODE(codec, scene->settings.hit_speed);
    code_flag(codec, &scene->settings.destroy_events);
    code_mechanics(codec, scene);
    for (uint32_t i = 0; i < scene->profiles.count; i++) {
        CODE(codec, scene->profiles.at[i].user);
        CODE(codec, scene->profiles.at[i].linear_damping);
        CODE(codec, scene->profiles.at[i].angular_damping);
    }
    CODE_EACH (codec, scene, scene->applied, i) {
        CODE(codec, scene->applied.at[i]);
    }
    for (uint32_t i = 0; i < scene->shapes.count; i++) {
        if (scene->shapes.at[i].alive) {
            code_shape_settings(codec, &scene->shapes.at[i]);
        }
    }
    for (uint32_t i = 0; i < scene->joints.count; i++) {
        if (scene->joints.at[i].alive) {
            code_joint_load(codec, &scene->joints.at[i]);
        }
    }
}

void code_scene(Codec *codec, PhysimWorld *world) {
    Scene *scene = &world->scene;
    forget_hulls(world);
    code_settings(codec, &scene->settings);
    CODE_EACH (codec, scene, scene->bodies, i) {
        code_body(codec, &scene->bodies.at[i]);
    }
    CODE_EACH (codec, scene, scene->profiles, i) {
        code_profile(codec, scene, &scene->profiles.at[i]);
    }
    CODE_EACH (codec, scene, scene->shifts, i) {
        CODE(codec, scene->shifts.at[i]);
    }
    CODE_EACH (codec, scene, scene->shapes, i) {
        code_flag(codec, &scene->shapes.at[i].alive);
        CODE(codec, scene->shapes.at[i].generation);
        CODE_INDEX(codec, scene->shapes.at[i].body, scene->bodies);
        CODE(codec, scene->shapes.at[i].mass);
    }
    ARRAY(Box) settled = {0};
    const uint32_t pieces = code_length(codec, scene, &scene->placements.raw, sizeof(Placement));
    codec->broken |= !SCENE_RESERVE(scene, settled, codec->in ? pieces + 1 : 1);
    CODE_EACH (codec, scene, scene->pieces, i) {
        codec->broken |= length != pieces;
        if (!codec->broken) {
            code_piece(codec, world, i, &settled.at[codec->in ? i : 0]);
        }
    }
    CODE_EACH (codec, scene, scene->joints, i) {
        code_joint(codec, scene, &scene->joints.at[i]);
    }
    CODE_EACH (codec, scene, scene->pairs, i) {
        code_pair(codec, scene, &scene->pairs.at[i]);
    }
    for (uint32_t i = 0; i < scene->profiles.count && !codec->broken; i++) {
        code_dormant_contacts(codec, scene, &scene->profiles.at[i]);
    }
    code_lists(codec, scene);
    if (codec->format >= 2 && !codec->broken) {
        code_format_2(codec, scene);
    }
    if (codec->format >= 3 && !codec->broken) {
        code_soft(codec, scene);
    }
    if (codec->in && !codec->broken) {
        codec->broken = !complete_scene(scene, settled.at) || !complete_soft(scene);
    }
    if (codec->format < 2 && !codec->broken) {
        codec->broken = !infer_shapes(scene);
    }
    ARRAY_FREE(&scene->work.allocator, settled);
}
