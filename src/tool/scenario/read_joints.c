// Joints are read where they stand, and linked to their bodies once all of those are known.
#include "tool/scenario/changes.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/forms.h"

static DVec place_point(const Scope *scope, DVec point) {
    const Placement own = copy_place(&scope->copy, (Placement){.position = point});
    return use_place(scope->use, own).position;
}

// Whatever is given in the world's frame moves with the joint's copy and group. Where `a` is the
// fixed world, so does whatever is given in a's frame.
static void place_joint(const Scope *scope, JointDraft *draft) {
    PhysimJointDef *def = &draft->joint.def;
    JointLinks *links = &draft->links;
    links->anchor = place_point(scope, links->anchor);
    if (def->type == PHYSIM_JOINT_PULLEY) {
        def->ground_a = place_point(scope, def->ground_a);
        def->ground_b = place_point(scope, def->ground_b);
    }
    if (links->a.node || def->type == PHYSIM_JOINT_GEAR) {
        return;
    }
    const Placement frame = use_place(scope->use, copy_place(&scope->copy, (Placement){0}));
    def->anchor_a = place_point(scope, def->anchor_a);
    def->reference_angle += frame.angle;
    if (def->type == PHYSIM_JOINT_MOTOR) {
        def->linear_offset = place_point(scope, def->linear_offset);
        def->angular_offset += frame.angle;
    } else if (def->type == PHYSIM_JOINT_PRISMATIC || def->type == PHYSIM_JOINT_WHEEL) {
        def->axis = copy_point(&(Copy){.turn = frame.angle}, def->axis);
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
    const JointDraft defaults = {.joint = {.def = physim_joint_def((PhysimJointType)type),
                                           .line = document_line(reader->document, entry)},
                                 .links = {.node = entry, .use = scope->use}};
    JointDraft draft = defaults;
    form_read(scope, &joint_form, type, entry, &draft);
    place_joint(scope, &draft);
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

static DVec local_point(PhysimBodyState body, DVec world) {
    return dvec_add(state_to_local(body, world), (DVec){0, 0}); // no −0
}

void joint_fill_defaults(const Scenario *scenario, const JointLinks *links, ScenarioJoint *joint) {
    PhysimJointDef *def = &joint->def;
    const PhysimBodyState a = scenario_start(scenario, joint->a);
    const PhysimBodyState b = scenario_start(scenario, joint->b);
    const bool spans = def->type == PHYSIM_JOINT_DISTANCE || def->type == PHYSIM_JOINT_PULLEY;
    if (links->has_anchor) {
        def->anchor_a = local_point(a, links->anchor);
        def->anchor_b = local_point(b, links->anchor);
    } else if (!links->has_anchor_a && !links->has_anchor_b && !spans) {
        def->anchor_a = local_point(a, b.position);
    }
    if (!links->has_reference_angle) {
        def->reference_angle = b.angle - a.angle;
    }
    if (def->type == PHYSIM_JOINT_DISTANCE && !links->has_length) {
        def->length = scenario_joint_start(scenario, joint);
    }
    if (def->type == PHYSIM_JOINT_DISTANCE && !links->has_spring_target) {
        def->spring_target = def->length;
    }
    if (def->type == PHYSIM_JOINT_MOTOR && !links->has_linear_offset) {
        def->linear_offset = local_point(a, b.position);
    }
    if (def->type == PHYSIM_JOINT_MOTOR && !links->has_angular_offset) {
        def->angular_offset = b.angle - a.angle;
    }
}

static void link_bodies(Reader *reader, const JointLinks *links, ScenarioJoint *joint) {
    const PhysimJointDef *def = &joint->def;
    if (joint->a == joint->b && joint->b != SCENARIO_NONE) {
        mistake(reader, links->b.node, "a joint cannot link a body to itself");
    }
    if (links->has_anchor && (links->has_anchor_a || links->has_anchor_b)) {
        mistake(reader, node_of(links->node, "anchor"),
                "give either \"anchor\", or \"anchor_a\" and \"anchor_b\", but not both");
    }
    if (dvec_length(def->axis) < SCENARIO_MIN_SIZE) {
        mistake(reader, node_of(links->node, "axis"), "the axis has no direction");
    }
    if (def->lower > def->upper) {
        mistake(reader, node_of(links->node, "limits"), "the lower end, %g, is above the upper, %g",
                def->lower, def->upper);
    }
    joint_fill_defaults(reader->scenario, links, joint);
    const double numbers[] = {def->anchor_a.x,      def->anchor_a.y,     def->anchor_b.x,
                              def->anchor_b.y,      def->ground_a.x,     def->ground_a.y,
                              def->ground_b.x,      def->ground_b.y,     def->linear_offset.x,
                              def->linear_offset.y, def->angular_offset, def->reference_angle,
                              def->axis.x,          def->axis.y,         def->length};
    check_magnitudes(reader, links->node, numbers, COUNT_OF(numbers));
}

static void check_geared(Reader *reader, const Reference *reference, uint32_t index) {
    if (index == SCENARIO_NONE) {
        return;
    }
    const PhysimJointType type = reader->scenario->joints.at[index].def.type;
    if (type != PHYSIM_JOINT_REVOLUTE && type != PHYSIM_JOINT_PRISMATIC) {
        mistake(reader, reference->node, "expected a revolute or prismatic joint, found a %s joint",
                joint_form.types[type]);
    }
}

static void link_gear(Reader *reader, const JointLinks *links, const ScenarioJoint *gear) {
    check_geared(reader, &links->joint_a, gear->joint_a);
    check_geared(reader, &links->joint_b, gear->joint_b);
    if (gear->joint_a == gear->joint_b && gear->joint_b != SCENARIO_NONE) {
        mistake(reader, links->joint_b.node, "a gear cannot link a joint to itself");
    }
    if (gear->def.ratio == 0) {
        mistake(reader, node_of(links->node, "ratio"), "a gear's ratio cannot be 0");
    }
}

void link_joints(Reader *reader) {
    for (uint32_t i = 0; i < reader->scenario->joints.count && !reader->stopped; i++) {
        const JointLinks *links = &reader->links.at[i];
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
    }
}
