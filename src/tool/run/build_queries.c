// What is asked of a built world, where the two APIs give it in types of their own.
#include "engine/2d/math/dvec.h"
#include "engine/common/vec3.h"
#include "tool/run/build.h"

PhysimStatus built_state(const ScenarioWorld *built, PhysimBodyId body, BodyState *state) {
    *state = (BodyState){{0}};
    return built->world3 ? physim3_body_state(built->world3, body, &state->space)
                         : physim_body_state(built->world, body, &state->plane);
}

ReactionSize built_reaction(const ScenarioWorld *built, PhysimJointId joint) {
    if (built->world3) {
        Physim3Reaction reaction = {0};
        physim3_joint_reaction(built->world3, joint, &reaction);
        return (ReactionSize){vec3_length(reaction.force), vec3_length(reaction.torque)};
    }
    PhysimReaction reaction = {0};
    physim_joint_reaction(built->world, joint, &reaction);
    return (ReactionSize){dvec_length(reaction.force), fabs(reaction.torque)};
}

WorldEvents built_events(const ScenarioWorld *built) {
    WorldEvents events = {0};
    if (built->world3) {
        events.space = physim3_world_events(built->world3, &events.count);
    } else {
        events.plane = physim_world_events(built->world, &events.count);
    }
    return events;
}

PhysimStatus built_checkpoint(const ScenarioWorld *built, WorldCheckpoint *checkpoint) {
    return built->world3 ? physim3_world_checkpoint(built->world3, &checkpoint->space)
                         : physim_world_checkpoint(built->world, &checkpoint->plane);
}

PhysimStatus built_rewind(const ScenarioWorld *built, const WorldCheckpoint *checkpoint) {
    return built->world3 ? physim3_world_rewind(built->world3, checkpoint->space)
                         : physim_world_rewind(built->world, checkpoint->plane);
}

void world_checkpoint_free(WorldCheckpoint *checkpoint) {
    if (checkpoint->plane) {
        physim_checkpoint_destroy(checkpoint->plane);
    }
    if (checkpoint->space) {
        physim3_checkpoint_destroy(checkpoint->space);
    }
    *checkpoint = (WorldCheckpoint){0};
}
