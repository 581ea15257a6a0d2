#include "tool/import/properties.h"
#include "tool/import/rube.h"
#include "tool/scenario/words.h"

typedef struct JointKind {
    const char *name;
    PhysimJointType type;
    void (*read)(Conversion *c, const cJSON *node, ScenarioJoint *joint);
} JointKind;

static void read_limits(Conversion *c, const cJSON *node, PhysimJointDef *def) {
    def->has_limits = get_switch(c, node, "enableLimit", false);
    if (!def->has_limits) {
        return;
    }
    // Box2D's users write the largest float for "no limit on this side".
    const double most = SCENARIO_MAX_MAGNITUDE;
    const double lower = number_within(c, get_value(c, node, "lowerLimit"), INFINITY, 0);
    const double upper = number_within(c, get_value(c, node, "upperLimit"), INFINITY, 0);
    if (lower > upper) {
        convert_warn(c, node, "the lower limit is above the upper, so they are swapped");
    }
    def->lower = dclamp(dmin(lower, upper), -most, most);
    def->upper = dclamp(dmax(lower, upper), -most, most);
}

static void read_motor(Conversion *c, const cJSON *node, const char *maximum, PhysimJointDef *def) {
    def->has_motor = get_switch(c, node, "enableMotor", false);
    if (def->has_motor) {
        def->motor_speed = get_number(c, node, "motorSpeed", 0);
        def->motor_max = rube_amount(c, node, maximum);
    }
}

static double inverse_mass(const Conversion *c, uint32_t body, bool angular) {
    const PhysimMass *mass = &c->scenario->bodies.at[body].def.mass;
    const double amount = angular ? mass->inertia : mass->mass;
    return amount > 0 ? 1 / amount : 0;
}

// Writers for Box2D 2.4 give a stiffness and a damping in place of a frequency and a ratio.
static void read_spring(Conversion *c, const cJSON *node, const char *frequency, const char *ratio,
                        ScenarioJoint *joint) {
    double hz = rube_amount(c, node, frequency);
    double damping = rube_amount(c, node, ratio);
    const double stiffness = rube_amount(c, node, "stiffness");
    const bool angular = joint->def.type == PHYSIM_JOINT_WELD;
    const double inverse = inverse_mass(c, joint->a, angular) + inverse_mass(c, joint->b, angular);
    if (hz == 0 && stiffness * inverse > 0) {
        const double omega = sqrt(stiffness * inverse);
        hz = omega / (2 * TRIG_PI);
        damping = rube_amount(c, node, "damping") * inverse / (2 * omega);
    } else if (hz == 0 && stiffness > 0) {
        convert_warn(c, node, "its stiffness is left out: its bodies have no massData");
    }
    if (hz > 0) {
        joint->def.has_spring = true;
        joint->def.spring_hz = hz;
        joint->def.spring_damping = damping;
    }
}

static void read_axis(Conversion *c, const cJSON *node, PhysimJointDef *def) {
    const DVec axis =
        rube_vector(c, node, get_member(c, node, "localAxisA") ? "localAxisA" : "localAxis1");
    if (dvec_length(axis) < SCENARIO_MIN_SIZE) {
        convert_warn(c, node, "it has no axis, so it is given [1, 0]");
    } else {
        def->axis = axis;
    }
}

static void read_revolute(Conversion *c, const cJSON *node, ScenarioJoint *joint) {
    read_limits(c, node, &joint->def);
    read_motor(c, node, "maxMotorTorque", &joint->def);
}

static void read_prismatic(Conversion *c, const cJSON *node, ScenarioJoint *joint) {
    read_axis(c, node, &joint->def);
    read_limits(c, node, &joint->def);
    read_motor(c, node, "maxMotorForce", &joint->def);
}

static void read_wheel(Conversion *c, const cJSON *node, ScenarioJoint *joint) {
    read_axis(c, node, &joint->def);
    read_revolute(c, node, joint);
    read_spring(c, node, "springFrequency", "springDampingRatio", joint);
}

static void read_distance(Conversion *c, const cJSON *node, ScenarioJoint *joint) {
    PhysimJointDef *def = &joint->def;
    def->length = def->spring_target = rube_amount(c, node, "length");
    const double lower = rube_amount(c, node, "minLength");
    const double upper = dmin(rube_amount(c, node, "maxLength"), SCENARIO_MAX_MAGNITUDE);
    if (upper > 0 && lower >= upper) {
        return; // with no room to move it is a rod, whatever its stiffness
    }
    read_spring(c, node, "frequency", "dampingRatio", joint);
    if (lower < upper) {
        def->has_limits = true;
        def->lower = lower;
        def->upper = upper;
    }
}

static void read_rope(Conversion *c, const cJSON *node, ScenarioJoint *joint) {
    PhysimJointDef *def = &joint->def;
    def->has_limits = true;
    def->upper = def->length = def->spring_target = rube_amount(c, node, "maxLength");
}

static void read_weld(Conversion *c, const cJSON *node, ScenarioJoint *joint) {
    read_spring(c, node, "frequency", "dampingRatio", joint);
}

static void read_motor_joint(Conversion *c, const cJSON *node, ScenarioJoint *joint) {
    PhysimJointDef *def = &joint->def;
    def->linear_offset =
        get_member(c, node, "linearOffset") ? rube_vector(c, node, "linearOffset") : def->anchor_a;
    def->anchor_a = def->linear_offset;
    def->anchor_b = (DVec){0, 0};
    def->angular_offset = get_number(c, node, "angularOffset", def->reference_angle);
    def->max_force = rube_amount(c, node, "maxForce");
    def->max_torque = rube_amount(c, node, "maxTorque");
    def->correction = dmin(rube_amount(c, node, "correctionFactor"), 1);
}

static void read_friction(Conversion *c, const cJSON *node, ScenarioJoint *joint) {
    PhysimJointDef *def = &joint->def;
    def->linear_offset = def->anchor_a;
    def->max_force = rube_amount(c, node, "maxForce");
    def->max_torque = rube_amount(c, node, "maxTorque");
    def->correction = 0;
}

static void read_pulley(Conversion *c, const cJSON *node, ScenarioJoint *joint) {
    PhysimJointDef *def = &joint->def;
    def->ground_a = rube_vector(c, node, "groundAnchorA");
    def->ground_b = rube_vector(c, node, "groundAnchorB");
    def->ratio = get_number(c, node, "ratio", 1);
    const DVec a = state_to_world(scenario_start(c->scenario, joint->a), def->anchor_a);
    const DVec b = state_to_world(scenario_start(c->scenario, joint->b), def->anchor_b);
    const double spanned =
        dvec_distance(a, def->ground_a) + def->ratio * dvec_distance(b, def->ground_b);
    const double given =
        get_number(c, node, "lengthA", 0) + def->ratio * get_number(c, node, "lengthB", 0);
    if (fabs(given - spanned) > 0.01) {
        convert_warn(c, node, "its rope keeps the %.4g m that it spans, not the %.4g m given",
                     spanned, given);
    }
}

static const JointKind kinds[] = {
    {"revolute", PHYSIM_JOINT_REVOLUTE, read_revolute},
    {"prismatic", PHYSIM_JOINT_PRISMATIC, read_prismatic},
    {"wheel", PHYSIM_JOINT_WHEEL, read_wheel},
    {"distance", PHYSIM_JOINT_DISTANCE, read_distance},
    {"rope", PHYSIM_JOINT_DISTANCE, read_rope},
    {"weld", PHYSIM_JOINT_WELD, read_weld},
    {"motor", PHYSIM_JOINT_MOTOR, read_motor_joint},
    {"friction", PHYSIM_JOINT_MOTOR, read_friction},
    {"pulley", PHYSIM_JOINT_PULLEY, read_pulley},
};

static const char *const joint_keys[] = {
    "type",
    "bodyA",
    "bodyB",
    "anchorA",
    "anchorB",
    "collideConnected",
    "refAngle",
    "jointSpeed",
    "enableLimit",
    "lowerLimit",
    "upperLimit",
    "enableMotor",
    "motorSpeed",
    "maxMotorTorque",
    "maxMotorForce",
    "localAxisA",
    "localAxis1",
    "springFrequency",
    "springDampingRatio",
    "length",
    "frequency",
    "dampingRatio",
    "stiffness",
    "damping",
    "minLength",
    "maxLength",
    "linearOffset",
    "angularOffset",
    "maxForce",
    "maxTorque",
    "correctionFactor",
    "groundAnchorA",
    "groundAnchorB",
    "lengthA",
    "lengthB",
    "ratio",
    "joint1",
    "joint2",
    NULL,
};

static uint32_t read_index(Conversion *c, const cJSON *node, const char *key, uint32_t count) {
    const double index = get_whole(c, node, key, 0, UINT32_MAX, 0);
    if (index >= count) {
        const cJSON *member = json_member(node, key);
        convert_fail(c, member ? member : node, "%s is %.0f, but the list has only %u", key, index,
                     count);
    }
    return (uint32_t)index;
}

static void add_joint(Conversion *c, const cJSON *node, ScenarioJoint joint) {
    const cJSON *properties = json_member(node, "customProperties");
    properties_apply_to_joint(c, properties, &joint.def);
    joint.annotation.user = properties_as_json(c, properties);
    rube_warn_of_unknown_keys(c, node, joint_keys);
    convert_add_joint(c, get_text(c, node, "name"), joint);
}

static bool is_gear(Conversion *c, const cJSON *node) {
    return words_match(get_text(c, node, "type"), "gear");
}

static void convert_joint(Conversion *c, const cJSON *node) {
    const char *type = get_text(c, node, "type");
    const JointKind *kind = kinds;
    while (kind < kinds + COUNT_OF(kinds) && !words_match(type, kind->name)) {
        kind++;
    }
    if (kind == kinds + COUNT_OF(kinds)) {
        convert_warn(c, node, "a \"%.40s\" joint has no equivalent, and is left out", type);
        return;
    }
    ScenarioJoint joint = {
        .joint_a = SCENARIO_NONE, .joint_b = SCENARIO_NONE, .def = physim_joint_def(kind->type)};
    joint.a = read_index(c, node, "bodyA", c->scenario->bodies.count);
    joint.b = read_index(c, node, "bodyB", c->scenario->bodies.count);
    joint.def.anchor_a = rube_vector(c, node, "anchorA");
    joint.def.anchor_b = rube_vector(c, node, "anchorB");
    joint.def.reference_angle = get_number(c, node, "refAngle", 0);
    joint.def.collide = get_switch(c, node, "collideConnected", false);
    if (joint.a == joint.b) {
        convert_warn(c, node, "this joint links a body to itself, and is left out");
    } else if (!c->failed) {
        kind->read(c, node, &joint);
        add_joint(c, node, joint);
    }
}

static bool can_be_geared(const Conversion *c, uint32_t joint) {
    return joint != SCENARIO_NONE &&
           (c->scenario->joints.at[joint].def.type == PHYSIM_JOINT_REVOLUTE ||
            c->scenario->joints.at[joint].def.type == PHYSIM_JOINT_PRISMATIC);
}

static void convert_gear(Conversion *c, const cJSON *node, const IndexArray *new_indices) {
    const uint32_t first = read_index(c, node, "joint1", new_indices->count);
    const uint32_t second = read_index(c, node, "joint2", new_indices->count);
    ScenarioJoint gear = {
        .a = SCENARIO_NONE, .b = SCENARIO_NONE, .def = physim_joint_def(PHYSIM_JOINT_GEAR)};
    gear.def.ratio = get_number(c, node, "ratio", 0);
    gear.def.collide = get_switch(c, node, "collideConnected", false);
    if (c->failed) {
        return;
    }
    gear.joint_a = new_indices->at[first];
    gear.joint_b = new_indices->at[second];
    if (first == second || gear.def.ratio == 0 || !can_be_geared(c, gear.joint_a) ||
        !can_be_geared(c, gear.joint_b)) {
        convert_warn(
            c, node,
            "this gear is left out: it needs a ratio, and two revolute or prismatic joints");
        return;
    }
    add_joint(c, node, gear);
}

// Gears come last, since they may name joints that follow them.
void rube_convert_joints(Conversion *c, const cJSON *list) {
    IndexArray new_indices = {0};
    JSON_EACH(node, list) {
        const uint32_t index = c->scenario->joints.count;
        if (!is_gear(c, node)) {
            convert_joint(c, node);
        }
        CONVERT_PUSH(c, new_indices, c->scenario->joints.count > index ? index : SCENARIO_NONE);
    }
    JSON_EACH(node, list) {
        if (is_gear(c, node)) {
            convert_gear(c, node, &new_indices);
        }
    }
    ARRAY_FREE(&default_allocator, new_indices);
}
