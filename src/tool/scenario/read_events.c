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

static bool turns(const ScenarioEvent *event) {
    return event->has_angle || event->has_angular_velocity || event->has_angular_impulse ||
           event->has_torque;
}

// `alone` says that it is the only body that the event names.
static void check_body_event(Reader *reader, const cJSON *entry, const ScenarioEvent *event,
                             bool alone) {
    const ScenarioBody *body = &reader->scenario->bodies.at[event->index];
    const PhysimBodyType type = body->def.type;
    if (body->is_particle && event->has_move_to) {
        mistake(reader, node_of(entry, "move_to"),
                "this steers only a kinematic body; to drag a particle, join it to one");
        return;
    }
    if (body->is_particle && !alone) {
        return; // that the pinned ones stay is no surprise
    }
    if (body->is_particle && turns(event)) {
        caution(reader, entry, "a particle does not turn");
    }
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

static bool check_whole_event(Reader *reader, const cJSON *entry, const ScenarioEvent *event) {
    if (event->has_angular_velocity || event->has_angular_impulse || event->has_torque ||
        event->has_point) {
        return mistake(reader, entry,
                       "a soft body is pushed evenly, and has no spin of its own: to turn it, push "
                       "some of its particles");
    }
    return !event->has_angle || event->has_position ||
           mistake(reader, entry,
                   "a soft body is turned only by placing it afresh: give a \"position\" too");
}

// What an event for a whole soft body does to one of its particles. `mass` is of those that move.
static ScenarioEvent share_event(const Scenario *scenario, ScenarioEvent event, double mass) {
    const ScenarioBody *particle = &scenario->bodies.at[event.index];
    const double share = mass > 0 ? particle_mass(scenario, event.index) / mass : 0;
    event.impulse = vec3_plain(vec3_scale(share, event.impulse));
    event.force = vec3_plain(vec3_scale(share, event.force));
    if (event.has_position) {
        const WideSoft wide = soft_widen(scenario, &scenario->soft_bodies.at[particle->soft]);
        const Placement start = soft_placement(&wide);
        const Turn given = {event.angle,
                            scenario->dimensions == 3 ? event.rotation : QUAT_IDENTITY};
        const Placement now = {event.position, .turn = event.has_angle ? given : start.turn};
        const PhysimVec3 own =
            placement_to_local(&start, scenario_pose(scenario, event.index).position);
        event.position = vec3_plain(placement_to_world(&now, own));
        event.has_angle = false;
        event.angle = 0;
        event.rotation = (PhysimQuat){0};
    }
    return event;
}

static void add_body_events(Reader *reader, const cJSON *entry, const EventDraft *draft) {
    ScenarioEvent event = draft->event;
    event.kept_velocity = take_nulls(&event.velocity);
    event.kept_spin = take_nulls(&event.angular_velocity);
    const Selection bodies = select_bodies(reader, &draft->target, SCENARIO_NONE);
    const uint32_t mistakes = reader->mistake_count;
    const ScenarioSoft *each =
        bodies.whole ? NULL : find_soft_body(reader, NULL, &draft->target).soft;
    if (each && event.has_position) {
        caution(
            reader, node_of(entry, "position"),
            "this puts all of its particles at one point; to move it as a whole, write \"%.100s\"",
            each->name);
    }
    const bool shared = bodies.whole && check_whole_event(reader, entry, &event);
    const double mass = shared ? soft_moving_mass(reader->scenario, bodies.whole) : 0;
    for (uint32_t i = 0; i < bodies.count && reader->mistake_count == mistakes; i++) {
        event.index = bodies.at[i];
        check_body_event(reader, entry, &event, bodies.count == 1);
        if (shared) {
            const ScenarioEvent own = share_event(reader->scenario, event, mass);
            CHECK_MAGNITUDES(reader, entry, XYZ(own.position));
            add_event(reader, entry, &own);
        } else if (!bodies.is_all) {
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
    const uint32_t first = event->index = resolve_joint(reader, NULL, &draft.target);
    if (first != SCENARIO_NONE) {
        check_joint_event(reader, entry, event);
    }
    do {
        add_event(reader, entry, event);
    } while (first != SCENARIO_NONE && !reader->stopped &&
             (event->index = next_joint_meant(reader, &draft.target, first, event->index)) !=
                 SCENARIO_NONE);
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
