#include "engine/common/sort.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/forms.h"

static bool has_action(EventDraft *draft) {
    for (size_t i = 0; i < event_form.count; i++) {
        const size_t flag = event_form.fields[i].flag;
        if (flag != 0 && *(bool *)field_in(draft, flag)) {
            return true;
        }
    }
    return false;
}

static void check_joint_event(Reader *reader, const cJSON *entry, const ScenarioEvent *event) {
    const PhysimJointDef *def = &reader->scenario->joints.at[event->index].def;
    const FormField *limits = form_find(&joint_form, (int)def->type, "limits");
    if (event->has_motor_speed && !def->has_motor) {
        mistake(reader, node_of(entry, "motor_speed"), "the joint has no motor");
    }
    if (event->has_limits && !limits) {
        mistake(reader, node_of(entry, "limits"), "a %s joint has no limits",
                joint_form.types[def->type]);
    } else if (event->has_limits && event->lower < domains[limits->domain].low) {
        mistake(reader, node_of(entry, "limits"), "a length cannot be negative");
    }
}

static void check_body_event(Reader *reader, const cJSON *entry, const ScenarioEvent *event) {
    const PhysimBodyType type = reader->scenario->bodies.at[event->index].def.type;
    if (event->has_point && !event->has_impulse) {
        mistake(reader, node_of(entry, "point"),
                "a point goes with an \"impulse\"; a force acts at the centre of mass");
    }
    if (type != PHYSIM_BODY_DYNAMIC && (event->has_impulse || event->has_angular_impulse ||
                                        event->has_force || event->has_torque)) {
        caution(reader, entry, "impulses and forces move only dynamic bodies");
    }
    if (type == PHYSIM_BODY_STATIC && (event->has_velocity || event->has_angular_velocity)) {
        caution(reader, entry, "a static body's velocity is ignored; a kinematic one would move");
    }
}

static void read_event(const Scope *scope, const cJSON *entry, void *context) {
    (void)context;
    Reader *reader = scope->reader;
    Scenario *scenario = reader->scenario;
    const int target = first_key(entry, event_form.types);
    EventDraft draft = {.event = {.target = target < 0 ? EVENT_WORLD : (EventTarget)target}};
    ScenarioEvent *event = &draft.event;
    if (form_read(scope, &event_form, (int)event->target, entry, &draft) && !has_action(&draft)) {
        mistake(reader, entry, "this event changes nothing");
    }
    event->index = event->target == EVENT_JOINT ? resolve_joint(reader, NULL, &draft.target)
                                                : resolve_body(reader, NULL, &draft.target);
    if (event->index != SCENARIO_NONE) {
        (event->target == EVENT_JOINT ? check_joint_event : check_body_event)(reader, entry, event);
    }
    if (event->step > scenario->steps) {
        caution(reader, node_of(entry, "step"), "the file's run ends before this, at step %u",
                scenario->steps);
    }
    if (within_limit(reader, entry, scenario->events.count + 1, SCENARIO_MAX_EVENTS, "events")) {
        READER_PUSH(reader, scenario->events, *event);
    }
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
    if (scope->reader->scenario->events.count > 1) {
        sort_events(scope->reader);
    }
}
