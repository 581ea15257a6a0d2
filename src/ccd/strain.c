#include "ccd/strain.h"

#include "solver/tuning.h"

#include <string.h>

// An island's entry in the timeline's `strain`: these flags, and above them a count of overloads.
enum {
    STRAIN_WARM = 1,    // it would sag or be overloaded with half its sub-steps
    STRAIN_SAGGING = 2, // a steady load squashes it, and would make a tall stack buckle
    STRAIN_VIOLENT = 4, // something in it was struck, or turned far, within the step
    STRAIN_OVERLOAD = 8,
};

// A jointed body that turns farther than this in a step leaves its chord far from its arc.
static const float most_turn = 0.25F;

static const float least_sinking = 0.01F; // in a step, as a share of `deep`

// A large island is heated once more than one constraint in this many is overloaded.
enum {
    CONSTRAINTS_PER_OVERLOAD = 256,
};

static void review_contact(Timeline *timeline, const Contact *contact) {
    const uint32_t island = constraint_island(timeline->plan, contact->body);
    const Scale scale = island_scale(&timeline->plan->islands.at[island]);
    const Alarms alarms = guard_alarms(timeline->scene, scale);
    const uint32_t point = contact->separation[1] < contact->separation[0];
    const float depth = -contact->separation[point];
    const float parting = contact_parting(timeline->scene, contact, point);
    const float deepest = minf(alarms.depth_share * contact->deep, alarms.depth);
    const float sag = minf(deepest, alarms.sag);
    const bool steady = fabsf(parting) < 0.05F * depth;
    // A medium island keeps overlaps from its impacts, which are no load while they mend.
    const bool mending = scale == SCALE_MEDIUM && parting > 0 && !steady;
    const float least_bounce = scale == SCALE_SMALL ? 0 : SLIGHT_RESTITUTION;
    uint32_t *strain = &timeline->strain.at[island];
    if (contact->closing_speed > alarms.closing_speed ||
        (contact->closing_speed > alarms.bounce_speed && contact->restitution > least_bounce)) {
        *strain |= STRAIN_VIOLENT;
    } else if (depth > deepest && !mending) {
        *strain += STRAIN_OVERLOAD;
    } else if (steady && depth > sag && parting <= 0) {
        *strain |= STRAIN_SAGGING;
    } else if (steady ? COOL_DEPTH_RATIO * depth > sag : 4 * depth > deepest && !mending) {
        *strain |= STRAIN_WARM;
    }
}

static void review_joint(Timeline *timeline, uint32_t noted) {
    const Joint *joint = &timeline->scene->joints.at[noted / JOINT_NOTES];
    uint32_t *strain = &timeline->strain.at[constraint_island(timeline->plan, joint->body)];
    if (noted % JOINT_NOTES == NOTE_STRUCK) {
        *strain |= STRAIN_VIOLENT;
    } else if (noted % JOINT_NOTES == NOTE_BROKEN) {
        *strain += STRAIN_OVERLOAD;
    } else {
        *strain |= STRAIN_WARM;
    }
}

static bool has_small_jointed_island(const Plan *plan) {
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        if (plan->groups.at[i].jointed && plan->groups.at[i].scale == SCALE_SMALL) {
            return true;
        }
    }
    return false;
}

static void review_turning(Timeline *timeline) {
    const Scene *scene = timeline->scene;
    for (uint32_t i = 0; i < scene->active_joints.count; i++) {
        const Joint *joint = &scene->joints.at[scene->active_joints.at[i]];
        const uint32_t island = constraint_island(timeline->plan, joint->body);
        for (Side side = SIDE_A; side <= SIDE_B; side++) {
            const bool swings =
                joint->arm[side].x != 0 || joint->arm[side].y != 0 ||
                (side == SIDE_A && (joint->kind == JOINT_PRISMATIC || joint->kind == JOINT_WHEEL));
            if (swings && fabsf(scene->shifts.at[joint->body[side]][ANGULAR]) > most_turn &&
                island_scale(&timeline->plan->islands.at[island]) == SCALE_SMALL) {
                timeline->strain.at[island] |= STRAIN_VIOLENT;
            }
        }
    }
}

static bool can_be_heated(const Island *island) {
    return island_affords(island, island->heat / HEAT_PER_LEVEL + 1U);
}

static uint32_t top_of_level(uint32_t level) {
    return level * HEAT_PER_LEVEL + HEAT_PER_LEVEL - 1;
}

static uint32_t next_heat(const Island *island, uint32_t strain) {
    const uint32_t level = island->heat / HEAT_PER_LEVEL;
    const Scale scale = island_scale(island);
    const uint32_t tolerated =
        scale == SCALE_LARGE ? island->constraint_count / CONSTRAINTS_PER_OVERLOAD : 0;
    const bool loaded = strain / STRAIN_OVERLOAD > tolerated || (strain & STRAIN_SAGGING);
    if (loaded && (scale == SCALE_LARGE || !(strain & STRAIN_VIOLENT))) {
        return top_of_level(level + can_be_heated(island));
    }
    if (level > 0 && scale != SCALE_LARGE && (strain & STRAIN_WARM)) {
        return top_of_level(level);
    }
    return island->heat > 0 ? island->heat - 1U : 0;
}

static void set_heat(Timeline *timeline, Island *island, uint32_t heat) {
    const uint32_t level = island->heat / HEAT_PER_LEVEL;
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

static void tally_strain(Timeline *timeline) {
    const Scene *scene = timeline->scene;
    const Plan *plan = timeline->plan;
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
}

// Whether the solver's answer is thrown away, and the island is solved exactly instead.
static bool is_taken_back(const Island *island, uint32_t strain) {
    return island_scale(island) == SCALE_SMALL
               ? strain >= STRAIN_VIOLENT
               : island_scale(island) == SCALE_MEDIUM && (strain & STRAIN_VIOLENT);
}

// Returns true if it solved any again.
static bool redo_overloaded(Timeline *timeline, Solver *solver) {
    Scene *scene = timeline->scene;
    IndexArray *islands = &timeline->nearby;
    islands->count = 0;
    for (uint32_t i = 0; i < timeline->plan->islands.count; i++) {
        Island *island = &timeline->plan->islands.at[i];
        const uint32_t strain = timeline->strain.at[i];
        if (strain >= STRAIN_OVERLOAD && !is_taken_back(island, strain) &&
            island_scale(island) == SCALE_MEDIUM && can_be_heated(island)) {
            set_heat(timeline, island, top_of_level(island->heat / HEAT_PER_LEVEL + 1U));
            SCENE_PUSH(scene, *islands, i);
        }
    }
    if (islands->count > 0) {
        solve_again(solver, scene, islands);
    }
    return islands->count > 0 && !scene_failed(scene);
}

void review_islands(Timeline *timeline, Solver *solver) {
    Plan *plan = timeline->plan;
    if (plan->islands.count == 0 ||
        !SCENE_RESIZE(timeline->scene, timeline->strain, plan->islands.count)) {
        return;
    }
    do {
        tally_strain(timeline);
    } while (redo_overloaded(timeline, solver));
    if (has_small_jointed_island(plan)) {
        review_turning(timeline);
    }
    for (uint32_t i = 0; i < plan->islands.count; i++) {
        Island *island = &plan->islands.at[i];
        const uint32_t strain = timeline->strain.at[i];
        set_heat(timeline, island, next_heat(island, strain));
        const bool rewound = is_taken_back(island, strain);
        for (uint32_t k = 0; rewound && k < island->body_count; k++) {
            interrupt_leg(timeline, plan->slots.at[island->first_slot + k]);
        }
    }
    if (timeline->tracks.count > 0) {
        forget_forces(timeline);
    }
}

void list_sinking_bodies(const Timeline *timeline, IndexArray *bodies) {
    Scene *scene = timeline->scene;
    bodies->count = 0;
    for (uint32_t w = 0; w < scene->threads; w++) {
        const IndexArray *noted = &scene->workers[w].noted_contacts;
        for (uint32_t i = 0; i < noted->count; i++) {
            const Contact *contact = &scene->contacts.at[noted->at[i]];
            const uint32_t point = contact->separation[1] < contact->separation[0];
            if (contact->separation[point] > -contact->deep ||
                is_rewound(timeline, contact->body) ||
                contact_parting(scene, contact, point) > -least_sinking * contact->deep) {
                continue;
            }
            for (Side side = SIDE_A; side <= SIDE_B; side++) {
                if (piece_has(scene, contact->piece[side], PIECE_STATIC)) {
                    SCENE_PUSH(scene, *bodies, contact->body[side_opposite(side)]);
                }
            }
        }
    }
    scene_sort_indices(scene, bodies);
}
