#include "tool/run/playback.h"

bool playback_create(const Scenario *scenario, Playback *playback) {
    *playback = (Playback){.follows_touches = scenario_needs_touches(scenario)};
    bool ok = agenda_create(scenario, &playback->agenda);
    for (uint32_t i = 0; ok && i < scenario->events.count; i++) {
        ok = !scenario->events.at[i].when || ARRAY_PUSH(&default_allocator, playback->triggers, i);
    }
    return ok;
}

void playback_free(Playback *playback) {
    agenda_free(&playback->agenda);
    touches_free(&playback->touches);
    ARRAY_FREE(&default_allocator, playback->history.firings);
    ARRAY_FREE(&default_allocator, playback->history.breaks);
    ARRAY_FREE(&default_allocator, playback->triggers);
    ARRAY_FREE(&default_allocator, playback->targets);
}

PhysimStatus playback_before_step(Playback *playback, const ScenarioWorld *built) {
    playback->targets.count = 0;
    ScenarioEvent event;
    while (agenda_next(&playback->agenda, &playback->history, playback->step + 1, &event)) {
        const PhysimStatus status = apply_event(built, &event);
        if (status != PHYSIM_OK && status != PHYSIM_UNKNOWN_ID) {
            return status;
        }
        if (event.target == EVENT_BODY &&
            !ARRAY_PUSH(&default_allocator, playback->targets, event.index)) {
            return PHYSIM_NO_MEMORY;
        }
    }
    return PHYSIM_OK;
}

// SCENARIO_NONE for what the scenario did not make.
static uint32_t own_part(const ScenarioWorld *built, PhysimBodyId body, PhysimShapeId shape) {
    const Scenario *scenario = built->scenario;
    if (body.index >= built->bodies.count ||
        built->bodies.at[body.index].generation != body.generation) {
        return SCENARIO_NONE;
    }
    if (scenario->bodies.at[body.index].is_particle) {
        return particle_part(scenario, body.index);
    }
    return shape.index < scenario->shapes.count &&
                   scenario->shapes.at[shape.index].body == body.index
               ? shape.index
               : SCENARIO_NONE;
}

static bool note_touches(Touches *touches, const ScenarioWorld *built) {
    const WorldEvents events = built_events(built);
    touches->began.count = touches->ended.count = 0;
    for (size_t i = 0; i < events.count; i++) {
        const Physim3Event event = world_event(&events, i);
        if (event.type > PHYSIM_EVENT_SENSOR_END) {
            break;
        }
        const bool begins =
            event.type == PHYSIM_EVENT_CONTACT_BEGIN || event.type == PHYSIM_EVENT_SENSOR_BEGIN;
        ShapeTouches *list = begins ? &touches->began : &touches->ended;
        const uint32_t a = own_part(built, event.body_a, event.shape_a);
        const uint32_t b = own_part(built, event.body_b, event.shape_b);
        if (a != SCENARIO_NONE && b != SCENARIO_NONE &&
            !ARRAY_PUSH(&default_allocator, *list, shape_touch(built->scenario, a, b))) {
            return false;
        }
    }
    return touches_update(touches);
}

static bool note_firings(Playback *playback, const Scenario *scenario) {
    // The events that one pattern has made share their touch.
    const ScenarioTouch *touch = NULL;
    bool begun = false;
    for (uint32_t i = 0; playback->touches.began.count > 0 && i < playback->triggers.count; i++) {
        const Firing firing = {playback->step, playback->triggers.at[i]};
        if (scenario->events.at[firing.event].when != touch) {
            touch = scenario->events.at[firing.event].when;
            begun = touches_begun(&playback->touches, scenario, touch) > 0;
        }
        if (begun && !ARRAY_PUSH(&default_allocator, playback->history.firings, firing)) {
            return false;
        }
    }
    return true;
}

static bool note_break(Playback *playback, const ScenarioWorld *built, uint32_t joint,
                       const Physim3Event *event) {
    const ReactionSize reaction = built_reaction(built, event->joint);
    const JointBreak entry = {playback->step, joint, event->point, reaction.force, reaction.torque};
    return ARRAY_PUSH(&default_allocator, playback->history.breaks, entry);
}

// Gears were made last, so a joint's id may have a lower index than the scenario gives it.
static uint32_t joint_of(const ScenarioWorld *built, PhysimJointId id) {
    for (uint32_t i = 0; i < built->joints.count; i++) {
        const uint32_t joint = (id.index + i) % built->joints.count;
        if (built->joints.at[joint].index == id.index) {
            return built->joints.at[joint].generation == id.generation ? joint : SCENARIO_NONE;
        }
    }
    return SCENARIO_NONE;
}

static bool note_breaks(Playback *playback, const ScenarioWorld *built) {
    const WorldEvents events = built_events(built);
    for (size_t i = 0; i < events.count; i++) {
        const Physim3Event event = world_event(&events, i);
        const uint32_t joint =
            event.type == PHYSIM_EVENT_JOINT_BREAK ? joint_of(built, event.joint) : SCENARIO_NONE;
        if (joint != SCENARIO_NONE && !note_break(playback, built, joint, &event)) {
            return false;
        }
    }
    return true;
}

bool playback_after_step(Playback *playback, const ScenarioWorld *built) {
    playback->step++;
    return note_breaks(playback, built) &&
           (!playback->follows_touches ||
            (note_touches(&playback->touches, built) && note_firings(playback, built->scenario)));
}
