#include "engine/common/sort.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/forms.h"
#include "tool/scenario/selection.h"

static bool has_action(EventDraft *draft) {
    for (size_t i = 0; i < event_form.count; i++) {
        const size_t flag = event_form.fields[i].flag;
        if (flag != 0 && flag != offsetof(EventDraft, has_when) && *(bool *)field_in(draft, flag)) {
            return true;
        }
    }
    return false;
}

static void check_joint_event(Reader *reader, const cJSON *entry, const ScenarioEvent *event) {
    const ScenarioJoint *joint = &reader->scenario->joints.at[event->index];
    const FormField *limits =
        form_find(&joint_form, reader_dimensions(reader), (int)joint->def.type, "limits");
    if (event->has_motor_speed && !DEF_OF(reader->scenario, joint, has_motor)) {
        mistake(reader, node_of(entry, "motor_speed"), "the joint has no motor");
    }
    if (event->has_limits && !limits) {
        mistake(reader, node_of(entry, "limits"), "a %s joint has no limits",
                joint_form.types3[joint->def.type]);
    } else if (event->has_limits && event->lower < domains[limits->domain].low) {
        mistake(reader, node_of(entry, "limits"), "a length cannot be negative");
    }
}

static void check_body_event(Reader *reader, const cJSON *entry, const ScenarioEvent *event) {
    const ScenarioBody *body = &reader->scenario->bodies.at[event->index];
    const PhysimBodyType type = body->def.type;
    if (type != PHYSIM_BODY_DYNAMIC && (event->has_impulse || event->has_angular_impulse ||
                                        event->has_force || event->has_torque)) {
        caution(reader, entry, "impulses and forces move only dynamic bodies");
    }
    if (type == PHYSIM_BODY_STATIC && (event->has_velocity || event->has_angular_velocity)) {
        caution(reader, entry, "a static body's velocity is ignored; a kinematic one would move");
    }
    if (type != PHYSIM_BODY_KINEMATIC && event->has_move_to) {
        mistake(reader, node_of(entry, "move_to"),
                "this steers only a kinematic body, and %.100s is %s",
                body->name ? body->name : "this one",
                type == PHYSIM_BODY_STATIC ? "static" : "dynamic");
    }
}

static void check_actions(Reader *reader, const cJSON *entry, EventDraft *draft) {
    const ScenarioEvent *event = &draft->event;
    const Move *move = &event->move_to;
    if (!has_action(draft)) {
        mistake(reader, entry, "this event changes nothing");
    }
    if (event->has_point && !event->has_impulse) {
        mistake(reader, node_of(entry, "point"),
                "a point goes with an \"impulse\"; a force acts at the centre of mass");
    }
    if (event->has_move_to && !move->has_position && !move->has_angle) {
        mistake(reader, node_of(entry, "move_to"), "give a \"position\", %s or both",
                reader_dimensions(reader) == 2 ? "an \"angle\"" : "a \"rotation\"");
    }
    if ((move->has_position && event->has_velocity) ||
        (move->has_angle && event->has_angular_velocity)) {
        mistake(reader, node_of(entry, "move_to"),
                "this sets a velocity that the event also gives");
    }
    if (event->every > 0 && move->steps > event->every) {
        caution(reader, node_of(entry, "move_to"),
                "it starts again after %u of its %u steps, and so never arrives", event->every,
                move->steps);
    }
}

static void read_timing(Reader *reader, const cJSON *entry, EventDraft *draft) {
    Scenario *scenario = reader->scenario;
    ScenarioEvent *event = &draft->event;
    if (event->step > scenario->steps) {
        caution(reader, node_of(entry, "step"), "the file's run ends before this, at step %u",
                scenario->steps);
    }
    if (!draft->has_when) {
        return;
    }
    if (json_member(entry, "step") || event->every > 0) {
        mistake(reader, node_of(entry, "when"),
                "give either \"when\", or \"step\" and \"every\", but not both");
    }
    const ScenarioTouch touch = select_touch(reader, draft->touch);
    event->when = arena_copy(&scenario->storage->arena, &touch, sizeof touch);
    allocated(reader, event->when);
}

static void add_event(Reader *reader, const cJSON *entry, const ScenarioEvent *event) {
    Scenario *scenario = reader->scenario;
    if (within_limit(reader, entry, scenario->events.count + 1, SCENARIO_MAX_EVENTS, "events")) {
        READER_PUSH(reader, scenario->events, *event);
    }
}

// Turns the parts that were null to 0, and returns their axes.
static uint32_t take_nulls(PhysimVec3 *vector) {
    double *const parts[] = {&vector->x, &vector->y, &vector->z};
    uint32_t axes = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (isnan(*parts[axis])) {
            *parts[axis] = 0;
            axes |= 1U << axis;
        }
    }
    return axes;
}

static void add_body_events(Reader *reader, const cJSON *entry, const EventDraft *draft) {
    ScenarioEvent event = draft->event;
    event.kept_velocity = take_nulls(&event.velocity);
    event.kept_spin = take_nulls(&event.angular_velocity);
    const Selection bodies = select_bodies(reader, &draft->target, SCENARIO_NONE);
    const uint32_t mistakes = reader->mistake_count;
    for (uint32_t i = 0; i < bodies.count && reader->mistake_count == mistakes; i++) {
        event.index = bodies.at[i];
        check_body_event(reader, entry, &event);
        if (!bodies.is_all) {
            add_event(reader, entry, &event);
        }
    }
    if (bodies.is_all) {
        event.target = EVENT_ALL_BODIES;
        event.index = SCENARIO_NONE;
        add_event(reader, entry, &event);
    }
}

static void read_event(const Scope *scope, const cJSON *entry, void *context) {
    (void)context;
    Reader *reader = scope->reader;
    const int target = first_key(entry, event_form.types);
    EventDraft draft = {.event = {.target = target < 0 ? EVENT_WORLD : (EventTarget)target}};
    ScenarioEvent *event = &draft.event;
    if (form_read(scope, &event_form, (int)event->target, entry, &draft)) {
        check_actions(reader, entry, &draft);
    }
    read_timing(reader, entry, &draft);
    if (event->target == EVENT_BODY) {
        add_body_events(reader, entry, &draft);
        return;
    }
    event->index = resolve_joint(reader, NULL, &draft.target);
    if (event->index != SCENARIO_NONE) {
        check_joint_event(reader, entry, event);
    }
    add_event(reader, entry, event);
}

// By step, and within a step as in the file.
static void sort_events(Reader *reader) {
    ScenarioEvent *events = reader->scenario->events.at;
    const uint32_t count = reader->scenario->events.count;
    const ScenarioEvent *unsorted = arena_copy(&reader->scratch, events, count * sizeof *events);
    KeyArray keys = {0}, spare = {0};
    bool sorted = unsorted;
    for (uint32_t i = 0; sorted && i < count; i++) {
        sorted = ARRAY_PUSH(&default_allocator, keys, key_of(events[i].step, i));
    }
    sorted = sorted && sort_unique_keys(&default_allocator, &keys, &spare);
    for (uint32_t i = 0; sorted && i < keys.count; i++) {
        events[i] = unsorted[key_low(keys.at[i])];
    }
    allocated(reader, sorted);
    ARRAY_FREE(&default_allocator, keys);
    ARRAY_FREE(&default_allocator, spare);
}

void read_events(const Scope *scope, const cJSON *list) {
    static const ListKind kind = {"events", SCENARIO_MAX_EVENTS, .visit = read_event};
    each_entry(scope, list, &kind, NULL);
    const Scenario *scenario = scope->reader->scenario;
    bool each_has_one_step = true;
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        each_has_one_step &= scenario->events.at[i].every == 0 && !scenario->events.at[i].when;
    }
    if (each_has_one_step && scenario->events.count > 1) {
        sort_events(scope->reader);
    }
}
