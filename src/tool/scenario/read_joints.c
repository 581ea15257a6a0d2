// Joints are read where they stand, and linked to their bodies once all of those are known.
#include "tool/scenario/changes.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/forms.h"

static PhysimVec3 place_point(const Scope *scope, PhysimVec3 point) {
    const Placement own = copy_place(&scope->copy, (Placement){point, .turn = NO_TURN});
    return use_place(scope->use, own).position;
}

static void set_angular_offset(WideJoint *joint, Turn offset) {
    joint->angular_offset = offset.angle;
    joint->def.angular_offset = quat_plain(offset.rotation);
}

// Whatever is given in the world's frame moves with the joint's copy and group. Where `a` is the
// fixed world, so does whatever is given in a's frame.
static void place_joint(const Scope *scope, JointLinks *links) {
    Physim3JointDef *def = &links->wide.def;
    links->anchor = place_point(scope, links->anchor);
    if (def->type == PHYSIM_JOINT_PULLEY) {
        def->ground_a = place_point(scope, def->ground_a);
        def->ground_b = place_point(scope, def->ground_b);
    }
    if (links->a.node || def->type == PHYSIM_JOINT_GEAR) {
        return;
    }
    const Turn turn =
        use_place(scope->use, copy_place(&scope->copy, (Placement){.turn = NO_TURN})).turn;
    const uint32_t dimensions = reader_dimensions(scope->reader);
    def->anchor_a = place_point(scope, def->anchor_a);
    def->reference_angle += turn.angle;
    if (def->type == PHYSIM_JOINT_MOTOR) {
        def->linear_offset = place_point(scope, def->linear_offset);
        set_angular_offset(&links->wide, turn_combine(turn, (Turn){links->wide.angular_offset,
                                                                   def->angular_offset}));
    }
    if (form_find(&joint_form, dimensions, (int)def->type, "axis")) {
        def->axis = vec3_plain(turn_vector(turn, def->axis));
    }
    if (form_find(&joint_form, dimensions, (int)def->type, "axle")) {
        def->axle = vec3_plain(turn_vector(turn, def->axle));
    }
}

static void read_joint(const Scope *scope, const cJSON *entry, void *context) {
    (void)context;
    Reader *reader = scope->reader;
    Scenario *scenario = reader->scenario;
    int type;
    if (!form_read_type(reader, &joint_form, entry, &type)) {
        reader->incomplete_joints = true;
        return;
    }
    const JointDraft defaults = {
        .joint = {.def.type = (PhysimJointType)type,
                  .line = document_line(reader->document, entry)},
        .links = {.node = entry,
                  .use = scope->use,
                  .wide = wide_joint_default(scenario->dimensions, (PhysimJointType)type)}};
    JointDraft draft = defaults;
    form_read(scope, &joint_form, type, entry, &draft);
    place_joint(scope, &draft.links);
    changes_apply(scope, &joint_form, type, (Target){draft.joint.name, NULL, SCENARIO_NONE},
                  &defaults, &draft);
    const uint32_t index = scenario->joints.count;
    if (within_limit(reader, entry, index + 1, SCENARIO_MAX_JOINTS, "joints") &&
        READER_PUSH(reader, reader->links, draft.links) &&
        READER_PUSH(reader, scenario->joints, draft.joint)) {
        register_name(reader, &scenario->storage->joint_names, entry, draft.joint.name, index);
    }
}

void read_joints(const Scope *scope, const cJSON *list) {
    static const ListKind kind = {"joints", SCENARIO_MAX_JOINTS, .has_places = true,
                                  .visit = read_joint};
    each_entry(scope, list, &kind, NULL);
}

void joint_fill_defaults(const Scenario *scenario, const ScenarioJoint *joint, JointLinks *links) {
    Physim3JointDef *def = &links->wide.def;
    const Placement a = scenario_pose(scenario, joint->a);
    const Placement b = scenario_pose(scenario, joint->b);
    const bool spans = def->type == PHYSIM_JOINT_DISTANCE || def->type == PHYSIM_JOINT_PULLEY;
    if (links->has_anchor) {
        def->anchor_a = placement_to_local(&a, links->anchor);
        def->anchor_b = placement_to_local(&b, links->anchor);
    } else if (!links->has_anchor_a && !links->has_anchor_b && !spans) {
        def->anchor_a = placement_to_local(&a, b.position);
    }
    if (!links->has_reference_angle) {
        def->reference_angle = b.turn.angle - a.turn.angle;
    }
    if (def->type == PHYSIM_JOINT_DISTANCE && !links->has_length) {
        def->length = vec3_distance(placement_to_world(&a, def->anchor_a),
                                    placement_to_world(&b, def->anchor_b));
    }
    if (def->type == PHYSIM_JOINT_DISTANCE && !links->has_spring_target) {
        def->spring_target = def->length;
    }
    if (def->type == PHYSIM_JOINT_MOTOR && !links->has_linear_offset) {
        def->linear_offset = placement_to_local(&a, b.position);
    }
    if (def->type == PHYSIM_JOINT_MOTOR && !links->has_angular_offset) {
        set_angular_offset(&links->wide, turn_combine(turn_inverse(a.turn), b.turn));
    }
}

static void link_bodies(Reader *reader, JointLinks *links, const ScenarioJoint *joint) {
    const Physim3JointDef *def = &links->wide.def;
    if (joint->a == joint->b && joint->b != SCENARIO_NONE) {
        mistake(reader, links->b.node, "a joint cannot link a body to itself");
    }
    if (links->has_anchor && (links->has_anchor_a || links->has_anchor_b)) {
        mistake(reader, node_of(links->node, "anchor"),
                "give either \"anchor\", or \"anchor_a\" and \"anchor_b\", but not both");
    }
    if (vec3_length(def->axis) < SCENARIO_MIN_SIZE) {
        mistake(reader, node_of(links->node, "axis"), "the axis has no direction");
    }
    if (vec3_length(def->axle) < SCENARIO_MIN_SIZE) {
        mistake(reader, node_of(links->node, "axle"), "the axle has no direction");
    }
    if (def->lower > def->upper) {
        mistake(reader, node_of(links->node, "limits"), "the lower end, %g, is above the upper, %g",
                def->lower, def->upper);
    }
    if (def->cone >= TRIG_PI) {
        mistake(reader, node_of(links->node, "cone"),
                "a cone must be under pi; for none, leave it out");
    }
    joint_fill_defaults(reader->scenario, joint, links);
    CHECK_MAGNITUDES(reader, links->node, XYZ(def->anchor_a), XYZ(def->anchor_b),
                     XYZ(def->ground_a), XYZ(def->ground_b), XYZ(def->linear_offset),
                     links->wide.angular_offset, def->reference_angle, XYZ(def->axis),
                     XYZ(def->axle), def->length);
}

static void check_geared(Reader *reader, const Reference *reference, uint32_t index) {
    if (index == SCENARIO_NONE) {
        return;
    }
    const PhysimJointType type = reader->scenario->joints.at[index].def.type;
    if (type != PHYSIM_JOINT_REVOLUTE && type != PHYSIM_JOINT_PRISMATIC) {
        mistake(reader, reference->node, "expected a revolute or prismatic joint, found a %s joint",
                joint_form.types3[type]);
    }
}

static void link_gear(Reader *reader, const JointLinks *links, const ScenarioJoint *gear) {
    check_geared(reader, &links->joint_a, gear->joint_a);
    check_geared(reader, &links->joint_b, gear->joint_b);
    if (gear->joint_a == gear->joint_b && gear->joint_b != SCENARIO_NONE) {
        mistake(reader, links->joint_b.node, "a gear cannot link a joint to itself");
    }
    if (links->wide.def.ratio == 0) {
        mistake(reader, node_of(links->node, "ratio"), "a gear's ratio cannot be 0");
    }
}

void link_joints(Reader *reader) {
    for (uint32_t i = 0; i < reader->scenario->joints.count && !reader->stopped; i++) {
        JointLinks *links = &reader->links.at[i];
        ScenarioJoint *joint = &reader->scenario->joints.at[i];
        joint->a = resolve_body(reader, links->use, &links->a);
        joint->b = resolve_body(reader, links->use, &links->b);
        joint->joint_a = resolve_joint(reader, links->use, &links->joint_a);
        joint->joint_b = resolve_joint(reader, links->use, &links->joint_b);
        if (joint->def.type == PHYSIM_JOINT_GEAR) {
            link_gear(reader, links, joint);
        } else {
            link_bodies(reader, links, joint);
        }
        joint_define(reader->scenario, joint, links->wide);
    }
}
