// Joints that name a whole soft body. NAME is the particle nearest the joint's anchor, and NAME/*
// makes a joint for each particle.
#include "tool/scenario/reader.h"

#include <string.h>

enum {
    NEAREST_WORK = 4,
    COPY_WORK = 200,
};

static void refer_to_particle(const JointLinks *links, uint32_t particle, Reference *reference) {
    reference->name = NULL;
    reference->index = particle - (links->use ? links->use->first_body : 0);
}

static void choose_nearest(Reader *reader, const JointLinks *links, Reference *reference) {
    const SoftReference named = find_soft_body(reader, links->use, reference);
    const ScenarioSoft *soft = named.soft;
    if (!soft || named.each) {
        return;
    }
    if (!links->has_anchor) {
        mistake(reader, reference->node,
                "\"%.100s\" is a soft body: give an \"anchor\" to join the particle nearest it, or "
                "name one, from \"%.100s/0\" to \"%.100s/%u\"",
                reference->name, reference->name, reference->name, soft->particle_count - 1);
    }
    uint32_t nearest = soft->first_particle;
    double least = INFINITY;
    const bool affordable =
        spend(reader, reference->node, (uint64_t)NEAREST_WORK * soft->particle_count);
    for (uint32_t i = soft->first_particle; affordable && i < soft_end(soft); i++) {
        const double distance =
            vec3_distance(scenario_pose(reader->scenario, i).position, links->anchor);
        nearest = distance < least ? i : nearest;
        least = dmin(distance, least);
    }
    refer_to_particle(links, nearest, reference);
}

static const ScenarioSoft *each_of(const Reader *reader, const JointLinks *links,
                                   const Reference *reference) {
    const SoftReference named = find_soft_body(reader, links->use, reference);
    return named.each ? named.soft : NULL;
}

// NAME/number, or for SCENARIO_NONE the pattern for them all.
static const char *name_copy(Reader *reader, const cJSON *entry, const char *name, uint32_t number,
                             uint32_t joint) {
    ScenarioStorage *storage = reader->scenario->storage;
    const char *own = number == SCENARIO_NONE
                          ? arena_format(&storage->arena, "%s/*", name)
                          : arena_format(&storage->arena, "%s/%u", name, number);
    if (allocated(reader, own) && own && spend(reader, entry, strlen(own)) &&
        within_limit(reader, entry, (double)strlen(own), SCENARIO_MAX_NAME, "bytes of name")) {
        register_name(reader, &storage->joint_names, entry, own, joint);
    }
    return own;
}

// The first copy takes the joint's place and the rest go last, so that no other joint's index
// moves.
static void spread_joint(Reader *reader, uint32_t index) {
    Scenario *scenario = reader->scenario;
    JointLinks links = reader->links.at[index];
    ScenarioJoint joint = scenario->joints.at[index];
    const ScenarioSoft *a = each_of(reader, &links, &links.a);
    const ScenarioSoft *b = each_of(reader, &links, &links.b);
    if (!a && !b) {
        return;
    }
    uint32_t count = (a ? a : b)->particle_count;
    if (a && b && b->particle_count != count) {
        mistake(reader, links.b.node,
                "particles are joined in pairs, but \"%.100s\" has %u and \"%.100s\" has %u",
                a->name, count, b->name, b->particle_count);
        count = 1;
    }
    const uint32_t first_copy = scenario->joints.count;
    const char *name = joint.name;
    within_limit(reader, links.node, (double)first_copy + count - 1, SCENARIO_MAX_JOINTS, "joints");
    for (uint32_t i = 0; i < count && spend(reader, links.node, COPY_WORK); i++) {
        if (a) {
            refer_to_particle(&links, a->first_particle + i, &links.a);
        }
        if (b) {
            refer_to_particle(&links, b->first_particle + i, &links.b);
        }
        joint.name =
            name ? name_copy(reader, links.node, name, i, i == 0 ? index : first_copy + i - 1)
                 : NULL;
        if (i == 0) {
            scenario->joints.at[index] = joint;
            reader->links.at[index] = links;
        } else if (READER_PUSH(reader, reader->links, links)) {
            READER_PUSH(reader, scenario->joints, joint);
        }
    }
    reader->links.at[index].first_copy = first_copy;
    reader->links.at[index].copy_count = scenario->joints.count - first_copy;
    if (name) {
        name_copy(reader, links.node, name, SCENARIO_NONE, index);
    }
}

void join_particles(Reader *reader) {
    const Scenario *scenario = reader->scenario;
    const uint32_t written = scenario->soft_bodies.count > 0 ? scenario->joints.count : 0;
    for (uint32_t i = 0; i < written && !reader->stopped; i++) {
        JointLinks *links = &reader->links.at[i];
        choose_nearest(reader, links, &links->a);
        choose_nearest(reader, links, &links->b);
        spread_joint(reader, i);
    }
}

uint32_t next_joint_meant(const Reader *reader, const Reference *reference, uint32_t first,
                          uint32_t last) {
    const char *own = reader->scenario->joints.at[first].name;
    if (own && reference->name && strcmp(own, reference->name) == 0) {
        return SCENARIO_NONE;
    }
    const JointLinks *links = &reader->links.at[first];
    const uint32_t next = last == first ? links->first_copy : last + 1;
    return next < links->first_copy + links->copy_count ? next : SCENARIO_NONE;
}
