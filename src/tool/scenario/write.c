// Each thing is turned back into its draft, and its form prints the keys that are not defaults.
#include "tool/scenario/write.h"

#include "tool/scenario/forms.h"
#include "tool/support/output.h"
#include "tool/support/path.h"

#include <string.h>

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
static void write_fields(Json *json, const Scenario *scenario, const Form *form, int type,
                         const void *draft, const void *defaults) {
    const FormField *open = NULL;
    for (const FormField *field = form->fields; field < form->fields + form->count; field++) {
        const FormField *parent = field_parent(field);
        const FormField *object = field->kind == FIELD_OBJECT ? field : parent;
        if (!field_applies(field, scenario->dimensions, type) ||
            !is_needed(field, draft, defaults) ||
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
        field_write(json, parent ? strchr(field->name, '.') + 1 : field->name, field,
                    scenario->dimensions, draft);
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

static void write_faces(Json *json, const char *key, const uint32_t *indices, size_t count,
                        size_t corners) {
    if (count == 0) {
        return;
    }
    json_array(json, key);
    for (size_t i = 0; i < count; i++) {
        json_array(json, NULL);
        for (size_t k = 0; k < corners; k++) {
            json_integer(json, NULL, indices[corners * i + k]);
        }
        json_end(json);
    }
    json_end(json);
}

// One of the lists is NULL.
static void write_points(Json *json, const char *key, const PhysimVec2 *plane,
                         const PhysimVec3 *space, uint32_t count) {
    if (count == 0) {
        return;
    }
    json_array(json, key);
    for (uint32_t i = 0; i < count; i++) {
        const PhysimVec3 point = plane ? vec2_in_space(plane[i]) : space[i];
        write_numbers(json, NULL, (const double[]){XYZ(point)}, plane ? 2 : 3);
    }
    json_end(json);
}

static void write_heights(Json *json, uint32_t dimensions, const Physim3ShapeDef *def) {
    json_array(json, "heights");
    for (size_t row = 0; dimensions == 3 && row < def->rows; row++) {
        write_numbers(json, NULL, def->heights + row * def->columns, def->columns);
    }
    for (size_t i = 0; dimensions == 2 && i < def->columns; i++) {
        json_number(json, NULL, def->heights[i]);
    }
    json_end(json);
}

// A mesh from a file is written out in full, so that the flat form stands alone.
static void write_shape(Json *json, const Scenario *scenario, const ScenarioShape *shape) {
    const WideShape wide = shape_widen(scenario, shape);
    const Physim3ShapeDef *def = &wide.def;
    json_object(json, NULL);
    write_fields(json, scenario, &shape_form, wide.type,
                 &(ShapeDraft){*shape, wide, .has_one_way = !vec3_is_zero(def->one_way)},
                 &(ShapeDraft){.wide = wide_shape_default(wide.type)});
    write_points(json, "vertices", wide.points, def->vertices, def->vertex_count);
    if (def->columns > 0) {
        write_heights(json, scenario->dimensions, def);
    }
    write_faces(json, "triangles", def->triangles, def->triangle_count, 3);
    write_faces(json, "quads", def->quads, def->quad_count, 4);
    json_end(json);
}

static void write_body(Json *json, const Scenario *scenario, uint32_t index) {
    const ScenarioBody *body = &scenario->bodies.at[index];
    const uint32_t open_depth = json->open_depth;
    json->open_depth += body->shape_count > 2 ? 2 : 0; // a line for each shape
    write_fields(json, scenario, &body_form, 0,
                 &(BodyDraft){.body = *body, .wide = body_widen(scenario, body)},
                 &(BodyDraft){.wide = wide_body_default()});
    if (body->shape_count > 0) {
        json_array(json, "shapes");
        for (uint32_t i = 0; i < body->shape_count; i++) {
            write_shape(json, scenario, &scenario->shapes.at[body->first_shape + i]);
        }
        json_end(json);
    }
    json->open_depth = open_depth;
}

static void write_soft_body(Json *json, const Scenario *scenario, uint32_t index) {
    const ScenarioSoft *soft = &scenario->soft_bodies.at[index];
    const WideSoft wide = soft_widen(scenario, soft);
    const Physim3SoftDef *def = &wide.def;
    write_fields(json, scenario, &soft_form, (int)def->type,
                 &(SoftDraft){.soft = *soft, .wide = wide},
                 &(SoftDraft){.wide = wide_soft_default(def->type)});
    write_points(json, "vertices", wide.points, def->vertices, def->vertex_count);
    write_faces(json, "triangles", def->triangles, def->triangle_count, 3);
    write_points(json, "pinned", wide.pins, def->pinned, def->pinned_count);
}

static void write_soft_body_and_lattice(Json *json, const Scenario *scenario, uint32_t index) {
    const ScenarioSoft *soft = &scenario->soft_bodies.at[index];
    write_soft_body(json, scenario, index);
    json_object(json, "lattice");
    json_array(json, "positions");
    for (uint32_t i = soft->first_particle; i < soft_end(soft); i++) {
        const PhysimVec3 position = scenario_pose(scenario, i).position;
        write_numbers(json, NULL, (const double[]){XYZ(position)}, scenario->dimensions);
    }
    json_end(json);
    json_array(json, "masses");
    for (uint32_t i = soft->first_particle; i < soft_end(soft); i++) {
        json_number(json, NULL, particle_mass(scenario, i));
    }
    json_end(json);
    json_array(json, "pinned");
    for (uint32_t i = 0; i < soft->particle_count; i++) {
        if (scenario->bodies.at[soft->first_particle + i].def.type == PHYSIM_BODY_STATIC) {
            json_integer(json, NULL, i);
        }
    }
    json_end(json);
    json_array(json, "facets");
    for (const PhysimFacet *facet = soft->facets; facet < soft->facets + soft->facet_count;
         facet++) {
        json_array(json, NULL);
        for (uint32_t k = 0; k < facet->corner_count; k++) {
            json_integer(json, NULL, facet->corners[k]);
        }
        json_end(json);
    }
    json_end(json);
    json_end(json);
}

// Flags what reading the joint back would not work out by itself.
static void flag_given(const Scenario *scenario, const ScenarioJoint *joint, JointLinks *links) {
    const Physim3JointDef *def = &links->wide.def;
    JointLinks plain = *links;
    const Physim3JointDef *implied = &plain.wide.def;
    plain.wide.def.anchor_a = plain.wide.def.anchor_b = (PhysimVec3){0};
    joint_fill_defaults(scenario, joint, &plain);
    links->has_anchor_a = links->has_anchor_b = !vec3_same(implied->anchor_a, def->anchor_a) ||
                                                !vec3_same(implied->anchor_b, def->anchor_b);
    links->has_reference_angle = implied->reference_angle != def->reference_angle;
    links->has_length = true;
    links->has_spring_target =
        def->spring_target != (def->type == PHYSIM_JOINT_DISTANCE ? def->length : 0);
    links->has_linear_offset = !vec3_same(implied->linear_offset, def->linear_offset);
    links->has_angular_offset = plain.wide.angular_offset != links->wide.angular_offset ||
                                !quat_same(implied->angular_offset, def->angular_offset);
}

static void write_joint(Json *json, const Scenario *scenario, uint32_t index) {
    const ScenarioJoint *joint = &scenario->joints.at[index];
    JointDraft draft = {*joint,
                        {.a = body_reference(scenario, joint->a),
                         .b = body_reference(scenario, joint->b),
                         .joint_a = joint_reference(scenario, joint->joint_a),
                         .joint_b = joint_reference(scenario, joint->joint_b),
                         .wide = joint_widen(scenario, joint)}};
    flag_given(scenario, joint, &draft.links);
    write_fields(
        json, scenario, &joint_form, (int)joint->def.type, &draft,
        &(JointDraft){.links.wide = wide_joint_default(scenario->dimensions, joint->def.type)});
}

static void refer_to_touch(const Scenario *scenario, const ScenarioTouch *touch,
                           Reference sides[2]) {
    for (size_t i = 0; i < 2; i++) {
        const TouchSide *side = &touch->sides[i];
        sides[i] = side->of_shapes || side->of_whole || side->count != 1
                       ? reference_to(side->written, 0)
                       : body_reference(scenario, side->members[0]);
    }
}

static PhysimVec3 with_nulls(PhysimVec3 vector, uint32_t axes) {
    return (PhysimVec3){axes & PHYSIM_AXIS_X ? NAN : vector.x,
                        axes & PHYSIM_AXIS_Y ? NAN : vector.y,
                        axes & PHYSIM_AXIS_Z ? NAN : vector.z};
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
    draft.event.velocity = with_nulls(event->velocity, event->kept_velocity);
    draft.event.angular_velocity = with_nulls(event->angular_velocity, event->kept_spin);
    if (event->when) {
        refer_to_touch(scenario, event->when, draft.touch);
    }
    write_fields(json, scenario, &event_form, (int)(to_all ? EVENT_BODY : event->target), &draft,
                 &(EventDraft){.event.step = event->when ? 0 : SCENARIO_NONE});
}

// One body is named exactly, since its index as text could be another's name.
static Reference selection(const Scenario *scenario, const Expectation *e, const char *written) {
    return strchr(written, '*') || e->body_count > 1 ? reference_to(written, 0)
                                                     : body_reference(scenario, e->bodies[0]);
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
    write_fields(json, scenario, &expectation_form, (int)e->kind, &draft,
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
        write_numbers(json, "step", (const double[]){e->first_step, e->last_step}, 2);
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

static void write_scenario(const Scenario *scenario, WriteItem *write_soft, FILE *stream) {
    Json json = json_start(stream, 2);
    json_object(&json, NULL);
    json_integer(&json, "format", SCENARIO_FORMAT);
    if (scenario->dimensions == 3) {
        json_integer(&json, "dimensions", 3);
    }
    // Other programs read this too, so the rate and length are always there.
    Scenario defaults = scenario_defaults;
    defaults.hz = 0;
    defaults.steps = SCENARIO_NONE;
    write_fields(&json, scenario, &scenario_form, 0, scenario, &defaults);
    write_method(&json, &scenario->method);
    write_list(&json, scenario, "bodies", scenario_rigid_count(scenario), write_body);
    write_list(&json, scenario, "soft_bodies", scenario->soft_bodies.count, write_soft);
    write_list(&json, scenario, "joints", scenario->joints.count, write_joint);
    write_list(&json, scenario, "events", scenario->events.count, write_event);
    write_list(&json, scenario, "expect", scenario->expectations.count, write_expectation);
    json_end(&json);
}

void scenario_write(const Scenario *scenario, FILE *stream) {
    write_scenario(scenario, write_soft_body, stream);
}

void scenario_write_with_lattices(const Scenario *scenario, FILE *stream) {
    write_scenario(scenario, write_soft_body_and_lattice, stream);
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

bool scenario_save(const Scenario *scenario, ScenarioWriter *write, const char *path,
                   Error *error) {
    Output output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    write(scenario, output.stream);
    return output_commit(&output, error);
}
