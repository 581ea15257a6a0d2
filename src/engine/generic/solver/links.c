#include "solver/links.h"

#include "joints/frame.h"
#include "soft/neighbors.h"

_Static_assert((int)JOINT_KINDS <= (int)JOINT_LINK_KINDS, "the planner must tell each kind apart");

static void link_joints(Plan *plan, Scene *scene) {
    for (uint32_t i = 0; i < scene->active_joints.count; i++) {
        const uint32_t index = scene->active_joints.at[i];
        const Joint *joint = &scene->joints.at[index];
        const bool first_is_dynamic = node_is_dynamic(&plan->nodes.at[joint->body[SIDE_A]]);
        const JointLink details = {joint->body[first_is_dynamic ? SIDE_A : SIDE_B],
                                   solved_kind(joint)};
        plan_join(plan, joint->body);
        for (uint32_t end = 0; end < joint_end_count(joint); end += 2) {
            const Link link = {
                .item = end == 0 ? index : index | GEAR_SECOND_HALF,
                .body = {joint_end(scene, joint, end), joint_end(scene, joint, end + 1)}};
            plan_add_joint(plan, &scene->work, link, details, joint->kind == JOINT_GEAR);
        }
    }
}

// A contact keeps its colour while it lasts, since a pile whose order of solving changes trembles.
static void link_contacts(Plan *plan, Scene *scene) {
    LinkArray *links = &plan->links[CONTACTS];
    if (!SCENE_RESERVE(scene, *links, (size_t)scene->pairs.count + 1)) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->pairs.count; i++) {
        const Pair *pair = &scene->pairs.at[i];
        links->at[count] = (Link){i,
                                  {pair->body[SIDE_A], pair->body[SIDE_B]},
                                  (uint32_t)(UINT64_C(1) << pair->color >> 1)};
        count += pair->contact < PAIR_ENDED;
    }
    links->count = count;
    plan_join_contacts(plan, &scene->awake);
    for (uint32_t i = 0; i < count; i++) {
        Link *link = &links->at[i];
        Pair *pair = &scene->pairs.at[link->item];
        link->item = pair->contact;
        if (link_needs_color(link)) {
            plan_color_contact(plan, link);
            pair->color = (uint8_t)(lowest_bit(link->bucket) + 1);
        }
    }
}

typedef void SoftJoiner(Scene *scene, Plan *plan);

static void make_plan(Plan *plan, Scene *scene, uint32_t lanes, SoftJoiner *join_soft) {
    if (plan_begin(plan, &scene->work, scene->bodies.count)) {
        for (uint32_t i = 0; i < scene->awake.count; i++) {
            const uint32_t body = scene->awake.at[i];
            plan_add_body(plan, body, body_is_dynamic(&scene->bodies.at[body]));
        }
        if (scene->fabrics) {
            join_soft(scene, plan);
        }
        link_joints(plan, scene);
        link_contacts(plan, scene);
    }
    plan_finish(plan, &scene->work, &scene->awake, lanes);
}

void plan_scene(Plan *plan, Scene *scene, uint32_t lanes) {
    make_plan(plan, scene, lanes, join_soft_bodies);
    if (scene->fabrics && !scene_failed(scene)) {
        list_soft_members(scene, plan);
    }
    scene->graph_changed = scene_failed(scene);
}

void plan_outcome(Plan *plan, Scene *scene) {
    make_plan(plan, scene, 1, join_pressed_bodies);
}
