#include "tool/scenario/forms.h"

#include "tool/scenario/form_rows.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `thing` is the name of a member.
#define USER(thing) KEY("user", JSON, thing.annotation.user, "any JSON; it has no effect")
#define COLOR(thing) KEY("color", COLOR, thing.annotation.color, "a CSS colour, for reports")
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
#define AT(member) offsetof(Scenario, member)
static const FormField scenario_fields[] = {
    NODE("$schema", "text", "for editors"),
    NODE("format", "format", "the version of the file format"),
    KEY("name", TEXT, name, "by default, the file's"),
    KEY("description", TEXT, description, "what it shows"),
    KEY("hz", NUMBER, hz, "steps per second", .domain = DOMAIN_HZ),
    KEY("steps", WHOLE, steps, "steps to run", .domain = DOMAIN_STEP),
    KEY("gravity", VECTOR, gravity, "m/s^2"),
    KEY("sleep", SWITCH, sleep, "whether resting islands may sleep"),
    KEY("restitution_threshold", NUMBER, restitution_threshold,
        "the closing speed below which nothing bounces", .domain = DOMAIN_NOT_NEGATIVE),
    OBJECT("tolerances", "the referee's"),
    KEY("tolerances.depth", NUMBER, tolerances.depth, "m of overlap that is deep",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.ghost_speed", NUMBER, tolerances.ghost_speed, "m/s from free flight",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.ghost_distance", NUMBER, tolerances.ghost_distance,
        "m from free flight, and from other shapes", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.limit_linear", NUMBER, tolerances.limit_linear, "m outside a limit",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.limit_angular", NUMBER, tolerances.limit_angular, "rad outside a limit",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.energy_spike", NUMBER, tolerances.energy_spike,
        "the share of its energy that a group may gain", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.energy_leak", NUMBER, tolerances.energy_leak,
        "the share of its energy that a group may lose", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.momentum", NUMBER, tolerances.momentum,
        "the share by which a free group's momentum may change", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.bounce", NUMBER, tolerances.bounce,
        "the share of the closing speed by which a bounce may be off",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.joint_gap", NUMBER, tolerances.joint_gap,
        "m that a joint may stand open", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.overlap", NUMBER, tolerances.overlap,
        "m that a pair may stay sunk", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.overlap_time", NUMBER, tolerances.overlap_time,
        "s for which it may be sunk deeper", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("tolerances.jump", NUMBER, tolerances.jump,
        "m that a body may move unexplained", .domain = DOMAIN_NOT_NEGATIVE),
    NODE("method", "method", "a preset, or an object of settings"),
    NODE("parameters", "variables", "named numbers, which --set can change"),
    NODE("seed", "whole", "for jitter and random()"),
    NODE("groups", "groups", "named sets of bodies and joints"),
    NODE("bodies", "bodies", "a list of bodies", .required = true),
    NODE("joints", "joints", "a list of joints"),
    NODE("events", "events", "changes at given steps"),
    NODE("expect", "expectations", "what must hold"),
};
#undef AT
const Form scenario_form = {FORM("scenario", scenario_fields)};

static const char *const body_types[] = {"static", "kinematic", "dynamic", NULL};

#define AT(member) offsetof(BodyDraft, member)
static const FormField body_fields[] = {
    KEY("name", NAME, body.name, "no two bodies may share one"),
    KEY("type", CHOICE, body.def.type, "how it moves", .choices = body_types),
    KEY("position", VECTOR, body.def.state.position, "of its origin"),
    KEY("angle", NUMBER, body.def.state.angle, "rad, counter-clockwise"),
    KEY("velocity", VECTOR, body.def.state.velocity, "of its centre of mass"),
    KEY("angular_velocity", NUMBER, body.def.state.angular_velocity, "rad/s"),
    KEY("linear_damping", NUMBER, body.def.linear_damping, "per second",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("angular_damping", NUMBER, body.def.angular_damping, "per second",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("gravity_scale", NUMBER, body.def.gravity_scale, "multiplies gravity"),
    KEY("fixed_rotation", SWITCH, body.def.fixed_rotation, "nothing can turn it"),
    KEY("bullet", SWITCH, body.def.bullet, "toi and clamp also sweep it against moving bodies"),
    KEY("welding", SWITCH, body.def.welding, "its speculative contacts are welded"),
    KEY("awake", SWITCH, body.def.awake, "one with a velocity starts awake in any case"),
    KEY("can_sleep", SWITCH, body.def.can_sleep, "whether it may fall asleep"),
    KEY("enabled", SWITCH, body.def.enabled, "a disabled body neither moves nor collides"),
    KEY("mass", NUMBER, body.def.mass.mass, "kg, in place of the shapes'",
        .domain = DOMAIN_MAX_FORCE, .flag = AT(body.def.has_mass)),
    KEY("inertia", NUMBER, body.def.mass.inertia, "about the centre of mass",
        .domain = DOMAIN_MAX_FORCE, .flag = AT(body.def.has_inertia)),
    KEY("center", VECTOR, body.def.mass.center, "of mass, in the body's frame",
        .flag = AT(body.def.has_center)),
    COLOR(body),
    USER(body),
    KEY("shapes", NODE, shapes, "a list of shapes", .schema = "shapes"),
};
#undef AT
const Form body_form = {FORM("body", body_fields), .is_entry = true};

static const char *const shape_types[] = {"circle", "box", "capsule", "polygon", "segment",
                                          "chain", "heightfield", "mesh", NULL};
enum {
    CIRCLE = BIT(PHYSIM_SHAPE_CIRCLE), BOX = BIT(PHYSIM_SHAPE_BOX),
    CAPSULE = BIT(PHYSIM_SHAPE_CAPSULE), POLYGON = BIT(PHYSIM_SHAPE_POLYGON),
    SEGMENT = BIT(PHYSIM_SHAPE_SEGMENT), CHAIN = BIT(PHYSIM_SHAPE_CHAIN),
    HEIGHTFIELD = BIT(PHYSIM_SHAPE_HEIGHTFIELD), MESH = BIT(PHYSIM_SHAPE_MESH),
};

#define AT(member) offsetof(ShapeDraft, member)
static const FormField shape_fields[] = {
    KEY("type", CHOICE, shape.def.type, "the kind of shape", .choices = shape_types,
        .required = true),
    KEY("name", NAME, shape.name, "for --set, touches and sensor expectations; it may be shared"),
    KEY("size", VECTOR, shape.def.extent, "the full width and height", .domain = DOMAIN_SIZE,
        .types = BOX, .required = true),
    KEY("a", VECTOR, shape.def.a, "one end", .types = CAPSULE | SEGMENT, .required = true),
    KEY("b", VECTOR, shape.def.b, "the other end", .types = CAPSULE | SEGMENT, .required = true),
    KEY("radius", NUMBER, shape.def.radius, "in metres", .domain = DOMAIN_SIZE,
        .types = CIRCLE | CAPSULE, .required = true),
    KEY("radius", NUMBER, shape.def.radius, "rounds it outward", .domain = DOMAIN_NOT_NEGATIVE,
        .types = BOX | POLYGON),
    KEY("center", VECTOR, shape.def.center, "in the body's frame", .types = CIRCLE | BOX),
    KEY("angle", NUMBER, shape.def.angle, "rad, about its centre", .types = BOX),
    KEY("loop", SWITCH, shape.def.loop, "joins the last vertex to the first", .types = CHAIN),
    KEY("one_sided", SWITCH, shape.def.one_sided, "stops only what comes from its right",
        .types = CHAIN),
    KEY("spacing", NUMBER, shape.def.spacing, "the distance between heights",
        .domain = DOMAIN_SIZE, .types = HEIGHTFIELD, .required = true),
    KEY("origin", VECTOR, shape.def.center, "the foot of the first height", .types = HEIGHTFIELD),
    KEY("density", NUMBER, shape.def.density, "kg/m^2", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("friction", NUMBER, shape.def.friction, "a pair takes the geometric mean",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("restitution", NUMBER, shape.def.restitution, "a pair takes the larger",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("rolling_resistance", NUMBER, shape.def.rolling_resistance,
        "the torque against rolling, over radius times load; a pair takes the larger",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("surface_speed", NUMBER, shape.def.surface_speed, "m/s, clockwise round it, as a conveyor"),
    KEY("one_way", VECTOR, shape.def.one_way, "the only side that is solid, in the body's frame",
        .flag = AT(has_one_way)),
    KEY("sensor", SWITCH, shape.def.sensor, "reports overlaps and pushes nothing"),
    KEY("category", WHOLE, shape.def.filter.category, "the bits that it is",
        .domain = DOMAIN_UNSIGNED),
    KEY("mask", WHOLE, shape.def.filter.mask, "the bits that it collides with",
        .domain = DOMAIN_UNSIGNED),
    KEY("group", WHOLE, shape.def.filter.group,
        "a shared group always collides if positive, and never if negative",
        .domain = DOMAIN_SIGNED),
    COLOR(shape),
    USER(shape),
    KEY("vertices", NODE, vertices, "a list of points", .types = POLYGON | CHAIN | MESH,
        .required = true, .schema = "vertices"),
    KEY("heights", NODE, heights, "a list of numbers", .types = HEIGHTFIELD, .required = true,
        .schema = "heights"),
    KEY("triangles", NODE, triangles, "a list of three indices each", .types = MESH,
        .required = true, .schema = "triangles"),
};
#undef AT
const Form shape_form = {FORM("shape", shape_fields), .types = shape_types, .is_entry = true};

static const char *const joint_types[] = {"revolute", "prismatic", "wheel", "distance", "weld",
                                          "motor", "pulley", "gear", NULL};
enum {
    REVOLUTE = BIT(PHYSIM_JOINT_REVOLUTE), PRISMATIC = BIT(PHYSIM_JOINT_PRISMATIC),
    WHEEL = BIT(PHYSIM_JOINT_WHEEL), DISTANCE = BIT(PHYSIM_JOINT_DISTANCE),
    WELD = BIT(PHYSIM_JOINT_WELD), MOTOR = BIT(PHYSIM_JOINT_MOTOR),
    PULLEY = BIT(PHYSIM_JOINT_PULLEY), GEAR = BIT(PHYSIM_JOINT_GEAR),
    DRIVEN = REVOLUTE | PRISMATIC | WHEEL,
    SPRUNG = DRIVEN | DISTANCE | WELD,
    ANCHORED = SPRUNG | MOTOR | PULLEY,
};

#define AT(member) offsetof(JointDraft, member)
static const FormField joint_fields[] = {
    KEY("type", CHOICE, joint.def.type, "the kind of joint", .choices = joint_types,
        .required = true),
    KEY("name", NAME, joint.name, "no two joints may share one"),
    KEY("a", REFERENCE, links.a, "a body; left out, the fixed world", .types = ANCHORED),
    KEY("b", REFERENCE, links.b, "the body that it holds", .types = ANCHORED, .required = true),
    KEY("joint_a", REFERENCE, links.joint_a, "a revolute or prismatic joint", .types = GEAR,
        .required = true),
    KEY("joint_b", REFERENCE, links.joint_b, "a revolute or prismatic joint", .types = GEAR,
        .required = true),
    KEY("anchor", VECTOR, links.anchor, "a world point, at step 0", .types = ANCHORED,
        .flag = AT(links.has_anchor)),
    KEY("anchor_a", VECTOR, joint.def.anchor_a, "in a's frame", .types = ANCHORED,
        .flag = AT(links.has_anchor_a)),
    KEY("anchor_b", VECTOR, joint.def.anchor_b, "in b's frame", .types = ANCHORED,
        .flag = AT(links.has_anchor_b)),
    KEY("axis", VECTOR, joint.def.axis, "in a's frame", .types = PRISMATIC | WHEEL),
    KEY("reference_angle", NUMBER, joint.def.reference_angle,
        "by default, what makes the angle 0 at step 0", .types = ANCHORED,
        .flag = AT(links.has_reference_angle)),
    KEY("length", NUMBER, joint.def.length, "by default, as at step 0",
        .domain = DOMAIN_NOT_NEGATIVE, .types = DISTANCE, .flag = AT(links.has_length)),
    KEY("limits", LIMITS, joint.def.lower, "[lower, upper]", .types = DRIVEN,
        .flag = AT(joint.def.has_limits)),
    KEY("limits", LIMITS, joint.def.lower, "[shortest, longest]", .domain = DOMAIN_NOT_NEGATIVE,
        .types = DISTANCE, .flag = AT(joint.def.has_limits)),
    OBJECT("spring", "pulls it toward a coordinate", .types = SPRUNG,
           .flag = AT(joint.def.has_spring)),
    KEY("spring.hz", NUMBER, joint.def.spring_hz, "the natural frequency",
        .domain = DOMAIN_NOT_NEGATIVE, .types = SPRUNG, .required = true),
    KEY("spring.damping", NUMBER, joint.def.spring_damping, "the damping ratio",
        .domain = DOMAIN_NOT_NEGATIVE, .types = SPRUNG),
    KEY("spring.target", NUMBER, joint.def.spring_target, "the rest coordinate", .types = SPRUNG,
        .flag = AT(links.has_spring_target)),
    OBJECT("motor", "drives it at a speed", .types = DRIVEN, .flag = AT(joint.def.has_motor)),
    KEY("motor.speed", NUMBER, joint.def.motor_speed, "rad/s or m/s", .types = DRIVEN),
    KEY("motor.max_torque", NUMBER, joint.def.motor_max, "the most that the motor gives, in N m",
        .domain = DOMAIN_MAX_FORCE, .types = REVOLUTE | WHEEL, .required = true),
    KEY("motor.max_force", NUMBER, joint.def.motor_max, "the most that the motor gives, in N",
        .domain = DOMAIN_MAX_FORCE, .types = PRISMATIC, .required = true),
    KEY("linear_offset", VECTOR, joint.def.linear_offset, "b's origin in a's frame",
        .types = MOTOR, .flag = AT(links.has_linear_offset)),
    KEY("angular_offset", NUMBER, joint.def.angular_offset, "b's angle less a's", .types = MOTOR,
        .flag = AT(links.has_angular_offset)),
    KEY("max_force", NUMBER, joint.def.max_force, "N", .domain = DOMAIN_MAX_FORCE, .types = MOTOR),
    KEY("max_torque", NUMBER, joint.def.max_torque, "N m", .domain = DOMAIN_MAX_FORCE,
        .types = MOTOR),
    KEY("correction", NUMBER, joint.def.correction, "0 makes it a friction joint",
        .domain = DOMAIN_SHARE, .types = MOTOR),
    KEY("ground_a", VECTOR, joint.def.ground_a, "the world point that a hangs from",
        .types = PULLEY, .required = true),
    KEY("ground_b", VECTOR, joint.def.ground_b, "the world point that b hangs from",
        .types = PULLEY, .required = true),
    KEY("ratio", NUMBER, joint.def.ratio, "length a + ratio * length b is constant",
        .domain = DOMAIN_SIZE, .types = PULLEY),
    KEY("ratio", NUMBER, joint.def.ratio, "coordinate a + ratio * coordinate b is constant",
        .types = GEAR),
    KEY("collide", SWITCH, joint.def.collide, "whether its bodies collide with each other"),
    KEY("slack", SWITCH, joint.def.slack, "the rope pulls and never pushes", .types = PULLEY),
    KEY("break_force", NUMBER, joint.def.break_force, "N of reaction above which it breaks",
        .domain = DOMAIN_STRENGTH),
    KEY("break_torque", NUMBER, joint.def.break_torque, "N m of reaction above which it breaks",
        .domain = DOMAIN_STRENGTH),
    USER(joint),
};
#undef AT
const Form joint_form = {FORM("joint", joint_fields), .types = joint_types, .is_entry = true};

static const char *const event_types[] = {"body", "joint", "world", NULL};

#define AT(member) offsetof(EventDraft, member)
#define ACTION(key, kind, target, ...)                                                             \
    KEY(#key, kind, event.key, __VA_ARGS__, .types = (target), .flag = AT(event.has_##key))
#define TURNING(key, ...) \
    KEY(#key, NUMBER, event.key.z, __VA_ARGS__, .types = BIT(EVENT_BODY), .flag = AT(event.has_##key))
static const FormField event_fields[] = {
    KEY("step", WHOLE, event.step, "it acts on this step's state", .domain = DOMAIN_STEP),
    KEY("every", WHOLE, event.every, "steps between repeats", .domain = DOMAIN_DURATION),
    OBJECT("when", "a trigger, in place of a step", .flag = AT(has_when)),
    KEY("when.touch", TOUCH, touch, "two bodies that begin to touch", .required = true),
    KEY("body", REFERENCE, target, "a name, an index or a pattern", .types = BIT(EVENT_BODY),
        .required = true),
    KEY("joint", REFERENCE, target, "a name or an index", .types = BIT(EVENT_JOINT),
        .required = true),
    ACTION(position, VECTOR, BIT(EVENT_BODY), "teleports it"),
    ACTION(angle, NUMBER, BIT(EVENT_BODY), "teleports it"),
    ACTION(velocity, PARTS, BIT(EVENT_BODY), "of its centre of mass; null keeps a part"),
    TURNING(angular_velocity, "rad/s"),
    OBJECT("move_to", "steers a kinematic body, and stops it there", .types = BIT(EVENT_BODY),
           .flag = AT(event.has_move_to)),
    KEY("move_to.position", VECTOR, event.move_to.position, "of its origin",
        .types = BIT(EVENT_BODY), .flag = AT(event.move_to.has_position)),
    KEY("move_to.angle", NUMBER, event.move_to.angle, "rad, never wrapped",
        .types = BIT(EVENT_BODY), .flag = AT(event.move_to.has_angle)),
    KEY("move_to.steps", WHOLE, event.move_to.steps, "the steps that it takes",
        .domain = DOMAIN_DURATION, .types = BIT(EVENT_BODY), .required = true),
    ACTION(impulse, VECTOR, BIT(EVENT_BODY), "N s", .domain = DOMAIN_FORCE),
    ACTION(point, VECTOR, BIT(EVENT_BODY), "the world point that the impulse acts at"),
    TURNING(angular_impulse, "N m s", .domain = DOMAIN_FORCE),
    ACTION(force, VECTOR, BIT(EVENT_BODY), "held until changed", .domain = DOMAIN_FORCE),
    TURNING(torque, "held until changed", .domain = DOMAIN_FORCE),
    ACTION(bullet, SWITCH, BIT(EVENT_BODY), "sets the flag"),
    ACTION(welding, SWITCH, BIT(EVENT_BODY), "sets the flag"),
    ACTION(enabled, SWITCH, BIT(EVENT_BODY) | BIT(EVENT_JOINT), "switches it on or off"),
    ACTION(motor_speed, NUMBER, BIT(EVENT_JOINT), "rad/s or m/s"),
    KEY("limits", LIMITS, event.lower, "[lower, upper]", .types = BIT(EVENT_JOINT),
        .flag = AT(event.has_limits)),
    ACTION(gravity, VECTOR, BIT(EVENT_WORLD), "m/s^2"),
    OBJECT("explosion", "pushes dynamic bodies away from a point", .types = BIT(EVENT_WORLD),
           .flag = AT(event.has_explosion)),
    KEY("explosion.center", VECTOR, event.explosion.center, "a world point",
        .types = BIT(EVENT_WORLD), .required = true),
    KEY("explosion.radius", NUMBER, event.explosion.radius, "where it has faded to nothing",
        .domain = DOMAIN_SIZE, .types = BIT(EVENT_WORLD), .required = true),
    KEY("explosion.impulse", NUMBER, event.explosion.impulse,
        "N s for each metre of outline that faces the centre", .types = BIT(EVENT_WORLD),
        .required = true),
};
#undef AT
const Form event_form = {FORM("event", event_fields), .types = event_types, .is_entry = true};

static const char *const expectation_types[] = {"metric", "body", "joint", "sensor", "touch", NULL};
enum {
    COUNTED = BIT(EXPECT_SENSOR) | BIT(EXPECT_TOUCH),
};

#define AT(member) offsetof(ExpectationDraft, member)
#define BOUND(key, quantity, kinds, help)                                                          \
    KEY(key, RANGE, ranges[quantity], help, .domain = DOMAIN_FINITE, .types = (kinds),             \
        .flag = AT(bounded[quantity]))
#define STATE_BOUND(id, name, member, help) BOUND(name, FIELD_##id, BIT(EXPECT_BODY), help),
static const FormField expectation_fields[] = {
    KEY("metric", CHOICE, metric, "a figure of the run", .choices = metric_names,
        .types = BIT(EXPECT_METRIC), .required = true),
    KEY("sensor", REFERENCE, subject, "a sensor shape's name, or a body that has sensors",
        .types = BIT(EXPECT_SENSOR), .required = true),
    KEY("touch", TOUCH, touch, "two bodies, by name, index or pattern", .types = BIT(EXPECT_TOUCH),
        .required = true),
    KEY("joint", REFERENCE, subject, "a name or an index", .types = BIT(EXPECT_JOINT),
        .required = true),
    KEY("body", REFERENCE, subject, "a name, an index or a pattern", .types = BIT(EXPECT_BODY),
        .required = true),
    KEY("body", REFERENCE, other, "counts only these bodies", .types = BIT(EXPECT_SENSOR)),
    KEY("relative_to", REFERENCE, other, "a body whose state is subtracted",
        .types = BIT(EXPECT_BODY)),
    KEY("step", NODE, step, "a step, a range of steps, all or any", .schema = "steps",
        .types = BIT(EXPECT_BODY) | BIT(EXPECT_JOINT) | COUNTED),
    KEY("min", NUMBER, ranges[QUANTITY_VALUE].low, "inclusive", .domain = DOMAIN_FINITE,
        .types = BIT(EXPECT_METRIC)),
    KEY("max", NUMBER, ranges[QUANTITY_VALUE].high, "inclusive", .domain = DOMAIN_FINITE,
        .types = BIT(EXPECT_METRIC)),
    STATE_FIELDS(STATE_BOUND)
    BOUND("speed", QUANTITY_SPEED, BIT(EXPECT_BODY), "the length of (vx, vy)"),
    BOUND("distance", QUANTITY_DISTANCE, BIT(EXPECT_BODY), "the length of (x, y)"),
    KEY("awake", SWITCH, awake, "false if it must be asleep", .types = BIT(EXPECT_BODY),
        .flag = AT(bounded[QUANTITY_AWAKE])),
    BOUND("coordinate", QUANTITY_COORDINATE, BIT(EXPECT_JOINT), "its angle, translation or length"),
    BOUND("force", QUANTITY_FORCE, BIT(EXPECT_JOINT), "the size of its reaction, in N"),
    BOUND("torque", QUANTITY_TORQUE, BIT(EXPECT_JOINT), "the size of its reaction, in N m"),
    KEY("broken", SWITCH, broken, "whether it has broken", .types = BIT(EXPECT_JOINT),
        .flag = AT(bounded[QUANTITY_BROKEN])),
    BOUND("begins", QUANTITY_BEGINS, COUNTED, "how many times it began"),
    BOUND("ends", QUANTITY_ENDS, COUNTED, "how many times it ended"),
    KEY("why", TEMPLATE, why, "shown when it fails"),
};
#undef AT
const Form expectation_form = {FORM("expectation", expectation_fields), .types = expectation_types,
                               .is_entry = true};
// clang-format on
