#include "ccd/strain.h"

#include "solver/tuning.h"

#include <string.h>

// An island's entry in the timeline's `strain`: these flags, and above them a count of overloads.
enum {
    STRAIN_WARM = 1,    // it would be overloaded with half its sub-steps
    STRAIN_VIOLENT = 2, // something in it was struck, or turned far, within the step
    STRAIN_OVERLOAD = 4,
};

// A jointed body that turns farther than this in a step leaves its chord far from its arc.
static const float most_turn = 0.25F;

// A crowd is heated once more than one constraint in this many is overloaded.
enum {
    CONSTRAINTS_PER_OVERLOAD = 256,
};

static uint32_t island_of(const Plan *plan, const uint32_t body[2]) {
    const PlanNode *first = &plan->nodes.at[body[0]];
    return node_is_dynamic(first) ? first->island : plan->nodes.at[body[1]].island;
}

static void review_contact(Timeline *timeline, const Contact *contact) {
    const uint32_t island = island_of(timeline->plan, contact->body);
    const Alarms alarms =
        guard_alarms(timeline->scene, island_is_crowd(&timeline->plan->islands.at[island]));
    const float depth = -minf(contact->separation[0], contact->separation[1]);
    const float deepest = minf(alarms.depth_share * contact->deep, alarms.depth);
    uint32_t *strain = &timeline->strain.at[island];
    if (contact->closing_speed > alarms.closing_speed ||
        (contact->closing_speed > alarms.bounce_speed && contact->restitution > 0)) {
        *strain |= STRAIN_VIOLENT;
    } else if (depth > deepest) {
        *strain += STRAIN_OVERLOAD;
    } else if (4 * depth > deepest) {
        *strain |= STRAIN_WARM;
    }
}

static void review_joint(Timeline *timeline, uint32_t noted) {
    const Joint *joint = &timeline->scene->joints.at[noted / JOINT_NOTES];
    uint32_t *strain = &timeline->strain.at[island_of(timeline->plan, joint->body)];
    if (noted % JOINT_NOTES == NOTE_STRUCK) {
        *strain |= STRAIN_VIOLENT;
    } else if (noted % JOINT_NOTES == NOTE_BROKEN) {
        *strain += STRAIN_OVERLOAD;
    } else {
        *strain |= STRAIN_WARM;
    }
}

static void review_turning(Timeline *timeline) {
    const Scene *scene = timeline->scene;
    for (uint32_t i = 0; i < scene->active_joints.count; i++) {
        const Joint *joint = &scene->joints.at[scene->active_joints.at[i]];
        for (Side side = SIDE_A; side <= SIDE_B; side++) {
            const bool swings =
                joint->arm[side].x != 0 || joint->arm[side].y != 0 ||
                (side == SIDE_A && (joint->kind == JOINT_PRISMATIC || joint->kind == JOINT_WHEEL));
            if (fabsf(scene->shifts.at[joint->body[side]][ANGULAR]) > most_turn && swings) {
                timeline->strain.at[island_of(timeline->plan, joint->body)] |= STRAIN_VIOLENT;
            }
        }
    }
}

static void set_heat(Timeline *timeline, Island *island, uint32_t strain) {
    const uint32_t level = island->heat / HEAT_PER_LEVEL;
    const uint32_t top = level * HEAT_PER_LEVEL + HEAT_PER_LEVEL - 1;
    const bool crowd = island_is_crowd(island);
    const uint32_t overloads = strain / STRAIN_OVERLOAD;
    uint32_t heat = island->heat > 0 ? island->heat - 1U : 0;
    if (overloads > island->constraint_count / CONSTRAINTS_PER_OVERLOAD &&
        (crowd || !(strain & STRAIN_VIOLENT))) {
        heat = level + 1 < HEAT_LEVELS ? top + HEAT_PER_LEVEL : top;
    } else if (level > 0 && !crowd && (strain & STRAIN_WARM)) {
        heat = top;
    }
    if (heat == island->heat && heat == 0) {
        return;
    }
    timeline->scene->graph_changed |= heat / HEAT_PER_LEVEL != level;
    island->heat = (uint8_t)heat;
    for (uint32_t i = 0; i < island->body_count; i++) {
        timeline->scene->bodies.at[timeline->plan->slots.at[island->first_slot + i]].heat =
            island->heat;
    }
}

static bool is_rewound(const Timeline *timeline, const uint32_t body[2]) {
    return find_track(timeline, body[0]) || find_track(timeline, body[1]);
}

// The impulses of a solve that is thrown away are no guide to the next. Joints get new ones.
static void forget_forces(Timeline *timeline) {
    Scene *scene = timeline->scene;
    const LinkArray *contacts = &timeline->plan->links[CONTACTS];
    for (uint32_t i = 0; i < contacts->count; i++) {
        if (is_rewound(timeline, contacts->at[i].body)) {
            Contact *contact = &scene->contacts.at[contacts->at[i].item];
            contact->normal_force[0] = contact->normal_force[1] = contact->tangent_force = 0;
            contact->impulse = 0;
        }
    }
}

void review_islands(Timeline *timeline) {
    Scene *scene = timeline->scene;
    Plan *plan = timeline->plan;
    if (plan->islands.count == 0 || !SCENE_RESIZE(scene, timeline->strain, plan->islands.count)) {
        return;
    }
    memset(timeline->strain.at, 0, plan->islands.count * sizeof *timeline->strain.at);
    for (uint32_t w = 0; w < scene->threads; w++) {
        const Worker *worker = &scene->workers[w];
        for (uint32_t i = 0; i < worker->noted_contacts.count; i++) {
            review_contact(timeline, &scene->contacts.at[worker->noted_contacts.at[i]]);
        }
        for (uint32_t i = 0; i < worker->noted_joints.count; i++) {
            review_joint(timeline, worker->noted_joints.at[i]);
        }
    }
    review_turning(timeline);
    for (uint32_t i = 0; i < plan->islands.count; i++) {
        Island *island = &plan->islands.at[i];
        const uint32_t strain = timeline->strain.at[i];
        set_heat(timeline, island, strain);
        for (uint32_t k = 0;
             strain >= STRAIN_VIOLENT && !island_is_crowd(island) && k < island->body_count; k++) {
            interrupt_leg(timeline, plan->slots.at[island->first_slot + k]);
        }
    }
    if (timeline->tracks.count > 0) {
        forget_forces(timeline);
    }
}
