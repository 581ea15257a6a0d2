// The plan for a few islands of another plan, so that they can be solved again.
#include "solver/plan.h"

static void copy_islands(Plan *part, const Plan *whole, Scene *scene, const IndexArray *islands) {
    part->islands.count = part->bodies.count = 0;
    for (uint32_t i = 0; i < islands->count; i++) {
        const Island *island = &whole->islands.at[islands->at[i]];
        SCENE_PUSH(scene, part->islands,
                   (Island){.body_count = island->body_count, .heat = island->heat});
        for (uint32_t slot = 0; slot < island->body_count; slot++) {
            const uint32_t body = whole->slots.at[island->first_slot + slot];
            part->nodes.at[body] = (PlanNode){.parent = body, .island = i, .slot = slot};
            SCENE_PUSH(scene, part->bodies, body);
        }
    }
}

static uint32_t color_of(ConstraintKind kind, uint32_t bucket) {
    if (kind == CONTACTS) {
        return bucket % COLORS;
    }
    return bucket % JOINT_BUCKETS == JOINT_BUCKETS - 1 ? OVERFLOW_COLOR
                                                       : bucket % JOINT_BUCKETS / JOINT_KINDS;
}

static void copy_links(Plan *part, const Plan *whole, Scene *scene, ConstraintKind kind) {
    part->links[kind].count = 0;
    for (uint32_t i = 0; i < whole->links[kind].count; i++) {
        Link link = whole->links[kind].at[i];
        if (plan_holds(part, link_bodies(scene, kind, &link))) {
            link.bucket = 1U << color_of(kind, link.bucket);
            SCENE_PUSH(scene, part->links[kind], link);
        }
    }
}

void plan_part(Plan *part, const Plan *whole, Scene *scene, const IndexArray *islands,
               uint32_t lanes) {
    if (plan_clear(part, scene)) {
        copy_islands(part, whole, scene, islands);
        copy_links(part, whole, scene, JOINTS);
        copy_links(part, whole, scene, CONTACTS);
    }
    plan_finish(part, scene, &part->bodies, lanes);
}
