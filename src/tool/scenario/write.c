// Each thing is turned back into its draft, and its form prints the keys that are not defaults.
#include "tool/scenario/write.h"

#include "tool/scenario/forms.h"
#include "tool/support/output.h"
#include "tool/support/path.h"

#include <string.h>

static void write_pair(Json *json, const char *key, double first, double second) {
    json_array(json, key);
    const uint32_t open_depth = json->open_depth;
    json->open_depth = 0; // on one line, even at the top
    json_number(json, NULL, first);
    json_number(json, NULL, second);
    json_end(json);
    json->open_depth = open_depth;
}

static void write_reference(Json *json, const char *key, const Reference *reference) {
    if (reference->name) {
        json_string(json, key, reference->name);
    } else {
        json_integer(json, key, reference->index);
    }
}

void field_write(Json *json, const char *key, const FormField *field, const void *draft) {
    const void *value = (const char *)draft + field->offset;
    const double *numbers = value;
    switch (field->kind) {
    case FIELD_NUMBER:
        json_number(json, key, numbers[0]);
        break;
    case FIELD_WHOLE:
        json_integer(json, key,
                     domains[field->domain].low < 0 ? (int64_t) * (const int32_t *)value
                                                    : *(const uint32_t *)value);
        break;
    case FIELD_SWITCH:
        json_bool(json, key, *(const bool *)value);
        break;
    case FIELD_VECTOR:
    case FIELD_PARTS:
    case FIELD_LIMITS:
    case FIELD_RANGE:
        write_pair(json, key, numbers[0], numbers[1]);
        break;
    case FIELD_CHOICE:
        json_string(json, key, field->choices[*(const int *)value]);
        break;
    case FIELD_TEXT:
    case FIELD_TEMPLATE:
    case FIELD_NAME:
    case FIELD_COLOR:
        json_string(json, key, *(const char *const *)value);
        break;
    case FIELD_REFERENCE:
        write_reference(json, key, value);
        break;
    case FIELD_TOUCH:
        json_array(json, key);
        write_reference(json, NULL, value);
        write_reference(json, NULL, (const Reference *)value + 1);
        json_end(json);
        break;
    case FIELD_JSON:
        json_raw(json, key, *(const char *const *)value);
        break;
    case FIELD_OBJECT:
    case FIELD_NODE:
        break;
    }
}

static bool is_needed(const FormField *field, const void *draft, const void *defaults) {
    const char *value = (const char *)draft + field->offset;
    if (field->flag != 0) {
        return *((const char *)draft + field->flag);
    }
    if (field->kind == FIELD_REFERENCE) {
        return ((const Reference *)(const void *)value)->node;
    }
    const size_t size = field_sizes[field->kind];
    return size > 0 &&
           (field->required || memcmp(value, (const char *)defaults + field->offset, size) != 0);
}

// Leaves the lists, and closing the object, to the caller.
static void write_fields(Json *json, const Form *form, int type, const void *draft,
                         const void *defaults) {
    const FormField *open = NULL;
    for (const FormField *field = form->fields; field < form->fields + form->count; field++) {
        const FormField *parent = field_parent(field);
        const FormField *object = field->kind == FIELD_OBJECT ? field : parent;
        if (!field_applies(field, type) || !is_needed(field, draft, defaults) ||
            (parent && parent->flag != 0 && !is_needed(parent, draft, defaults))) {
            continue;
        }
        if (open && open != object) {
            json_end(json);
        }
        if (object && open != object) {
            json_object(json, object->name);
        }
        open = object;
        field_write(json, parent ? strchr(field->name, '.') + 1 : field->name, field, draft);
    }
    if (open) {
        json_end(json);
    }
}

static Reference reference_to(const char *name, uint32_t index) {
    static const cJSON given;
    return (Reference){&given, name, index};
}

static Reference body_reference(const Scenario *scenario, uint32_t body) {
    return body == SCENARIO_NONE ? (Reference){0}
                                 : reference_to(scenario->bodies.at[body].name, body);
}

static Reference joint_reference(const Scenario *scenario, uint32_t joint) {
    return joint == SCENARIO_NONE ? (Reference){0}
                                  : reference_to(scenario->joints.at[joint].name, joint);
}

static void write_shape(Json *json, const ScenarioShape *shape) {
    const PhysimShapeDef *def = &shape->def;
    json_object(json, NULL);
    write_fields(
        json, &shape_form, (int)def->type,
        &(ShapeDraft){.shape = *shape, .has_one_way = def->one_way.x != 0 || def->one_way.y != 0},
        &(ShapeDraft){.shape.def = physim_shape_def(def->type)});
    if (def->vertex_count > 0) {
        json_array(json, "vertices");
        for (uint32_t i = 0; i < def->vertex_count; i++) {
            write_pair(json, NULL, def->vertices[i].x, def->vertices[i].y);
        }
        json_end(json);
    }
    if (def->height_count > 0) {
        json_array(json, "heights");
        for (uint32_t i = 0; i < def->height_count; i++) {
            json_number(json, NULL, def->heights[i]);
        }
        json_end(json);
    }
    if (def->triangle_count > 0) {
        json_array(json, "triangles");
        for (size_t i = 0; i < def->triangle_count; i++) {
            json_array(json, NULL);
            for (size_t k = 0; k < 3; k++) {
                json_integer(json, NULL, def->triangles[3 * i + k]);
            }
            json_end(json);
        }
        json_end(json);
    }
    json_end(json);
}

static void write_body(Json *json, const Scenario *scenario, uint32_t index) {
    const ScenarioBody *body = &scenario->bodies.at[index];
    const uint32_t open_depth = json->open_depth;
    json->open_depth += body->shape_count > 2 ? 2 : 0; // a line for each shape
    write_fields(json, &body_form, 0, &(BodyDraft){.body = *body},
                 &(BodyDraft){.body.def = physim_body_def()});
    if (body->shape_count > 0) {
        json_array(json, "shapes");
        for (uint32_t i = 0; i < body->shape_count; i++) {
            write_shape(json, &scenario->shapes.at[body->first_shape + i]);
        }
        json_end(json);
    }
    json->open_depth = open_depth;
}

static bool differ(DVec a, DVec b) {
    return a.x != b.x || a.y != b.y;
}

// Flags what reading the joint back would not work out by itself.
static void flag_given(const Scenario *scenario, const ScenarioJoint *joint, JointLinks *links) {
    const PhysimJointDef *def = &joint->def;
    ScenarioJoint plain = *joint;
    plain.def.anchor_a = plain.def.anchor_b = (DVec){0, 0};
    plain.def.spring_target = 0;
    joint_fill_defaults(scenario, links, &plain);
    links->has_anchor_a = links->has_anchor_b =
        differ(plain.def.anchor_a, def->anchor_a) || differ(plain.def.anchor_b, def->anchor_b);
    links->has_reference_angle = plain.def.reference_angle != def->reference_angle;
    links->has_length = true;
    links->has_spring_target =
        def->spring_target != (def->type == PHYSIM_JOINT_DISTANCE ? def->length : 0);
    links->has_linear_offset = differ(plain.def.linear_offset, def->linear_offset);
    links->has_angular_offset = plain.def.angular_offset != def->angular_offset;
}

static void write_joint(Json *json, const Scenario *scenario, uint32_t index) {
    const ScenarioJoint *joint = &scenario->joints.at[index];
    JointDraft draft = {*joint,
                        {.a = body_reference(scenario, joint->a),
                         .b = body_reference(scenario, joint->b),
                         .joint_a = joint_reference(scenario, joint->joint_a),
                         .joint_b = joint_reference(scenario, joint->joint_b)}};
    flag_given(scenario, joint, &draft.links);
    write_fields(json, &joint_form, (int)joint->def.type, &draft,
                 &(JointDraft){.joint.def = physim_joint_def(joint->def.type)});
}

static void refer_to_touch(const Scenario *scenario, const ScenarioTouch *touch,
                           Reference sides[2]) {
    for (size_t i = 0; i < 2; i++) {
        const TouchSide *side = &touch->sides[i];
        sides[i] = side->of_shapes || side->count != 1 ? reference_to(side->written, 0)
                                                       : body_reference(scenario, side->members[0]);
    }
}

static void write_event(Json *json, const Scenario *scenario, uint32_t index) {
    const ScenarioEvent *event = &scenario->events.at[index];
    const bool to_all = event->target == EVENT_ALL_BODIES;
    EventDraft draft = {.event = *event,
                        .target = to_all ? reference_to("*", 0)
                                  : event->target == EVENT_JOINT
                                      ? joint_reference(scenario, event->index)
                                      : body_reference(scenario, event->index),
                        .has_when = event->when};
    draft.event.velocity.x = event->kept_velocity & PHYSIM_AXIS_X ? NAN : event->velocity.x;
    draft.event.velocity.y = event->kept_velocity & PHYSIM_AXIS_Y ? NAN : event->velocity.y;
    if (event->when) {
        refer_to_touch(scenario, event->when, draft.touch);
    }
    write_fields(json, &event_form, (int)(to_all ? EVENT_BODY : event->target), &draft,
                 &(EventDraft){.event.step = event->when ? 0 : SCENARIO_NONE});
}

// One body is named exactly, since its index as text could be another's name.
static Reference selection(const Scenario *scenario, const Expectation *e, const char *written) {
    return strchr(written, '*') ? reference_to(written, 0) : body_reference(scenario, e->bodies[0]);
}

static ExpectationDraft expectation_draft(const Scenario *scenario, const Expectation *e) {
    ExpectationDraft draft = {.metric = e->metric, .why = e->why};
    draft.ranges[QUANTITY_VALUE] = (Interval){-INFINITY, INFINITY};
    if (e->kind == EXPECT_BODY) {
        draft.subject = selection(scenario, e, e->subject);
        draft.other = body_reference(scenario, e->relative_to);
    } else if (e->kind == EXPECT_JOINT) {
        draft.subject = joint_reference(scenario, e->joint);
    } else if (e->kind == EXPECT_SENSOR) {
        draft.subject = reference_to(e->subject, 0);
        draft.other = e->other ? selection(scenario, e, e->other) : (Reference){0};
    } else if (e->kind == EXPECT_TOUCH) {
        refer_to_touch(scenario, &e->touch, draft.touch);
    }
    for (const Bound *bound = e->bounds; bound < e->bounds + e->bound_count; bound++) {
        draft.bounded[bound->quantity] = true;
        draft.ranges[bound->quantity] = (Interval){bound->low, bound->high};
    }
    draft.awake = draft.ranges[QUANTITY_AWAKE].low != 0;
    draft.broken = draft.ranges[QUANTITY_BROKEN].low != 0;
    return draft;
}

static void write_expectation(Json *json, const Scenario *scenario, uint32_t index) {
    const Expectation *e = &scenario->expectations.at[index];
    const ExpectationDraft draft = expectation_draft(scenario, e);
    write_fields(json, &expectation_form, (int)e->kind, &draft,
                 &(ExpectationDraft){.ranges[QUANTITY_VALUE] = {-INFINITY, INFINITY}});
    if (e->any_step) {
        json_string(json, "step", "any");
        return;
    }
    const bool to_the_end = e->last_step == scenario->steps;
    if (to_the_end && e->first_step == (expectation_sums(e) ? 0 : scenario->steps)) {
        return;
    }
    if (to_the_end && e->first_step == 0) {
        json_string(json, "step", "all");
    } else if (e->first_step == e->last_step) {
        json_integer(json, "step", e->first_step);
    } else {
        write_pair(json, "step", e->first_step, e->last_step);
    }
}

typedef void WriteItem(Json *json, const Scenario *scenario, uint32_t index);

static void write_list(Json *json, const Scenario *scenario, const char *key, uint32_t count,
                       WriteItem *write) {
    if (count == 0 && write != write_body) {
        return;
    }
    json_array(json, key);
    for (uint32_t i = 0; i < count && !ferror(json->stream); i++) {
        if (write != write_expectation || !scenario->expectations.at[i].cut_off) {
            json_object(json, NULL);
            write(json, scenario, i);
            json_end(json);
        }
    }
    json_end(json);
}

static void write_method(Json *json, const Method *method) {
    char name[METHOD_TEXT_SIZE];
    if (!strchr(method_name(method, name), '+')) {
        if (method->preset != method_default().preset) {
            json_string(json, "method", name);
        }
        return;
    }
    json_object(json, "method");
    json_string(json, "preset", preset_names[method->preset]);
    for (size_t i = 0; i < METHOD_SETTING_COUNT; i++) {
        const MethodSetting *setting = &method_settings[i];
        if (method_setting_applies(method, setting) && method_setting_changed(method, setting)) {
            (setting->kind == SETTING_CHOICE ? json_string : json_raw)(
                json, setting->name, method_value(method, setting, name));
        }
    }
    json_end(json);
}

void scenario_write(const Scenario *scenario, FILE *stream) {
    Json json = json_start(stream, 2);
    json_object(&json, NULL);
    json_integer(&json, "format", SCENARIO_FORMAT);
    // Other programs read this too, so the rate and length are always there.
    Scenario defaults = scenario_defaults;
    defaults.hz = 0;
    defaults.steps = SCENARIO_NONE;
    write_fields(&json, &scenario_form, 0, scenario, &defaults);
    write_method(&json, &scenario->method);
    write_list(&json, scenario, "bodies", scenario->bodies.count, write_body);
    write_list(&json, scenario, "joints", scenario->joints.count, write_joint);
    write_list(&json, scenario, "events", scenario->events.count, write_event);
    write_list(&json, scenario, "expect", scenario->expectations.count, write_expectation);
    json_end(&json);
}

bool scenario_write_text(const Scenario *scenario, Text *text, Error *error) {
    FILE *stream = text_open_stream(text);
    if (stream) {
        scenario_write(scenario, stream);
    }
    return text_close_stream(text, stream, error);
}

bool scenario_may_save(const char *source_path, const char *path, Error *error) {
    return !path_same_file(source_path, path) ||
           error_set(error, ERROR_INPUT, "%s: the output would replace the input", path);
}

bool scenario_save(const Scenario *scenario, const char *path, Error *error) {
    Output output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    scenario_write(scenario, output.stream);
    return output_commit(&output, error);
}
