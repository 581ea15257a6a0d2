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
    NODE("dimensions", "dimensions", "2 or 3"),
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
    KEY("type", CHOICE, wide.def.type, "how it moves", .choices = body_types),
    KEY("position", VECTOR, wide.def.state.position, "of its origin"),
    KEY("angle", NUMBER, wide.angle, "rad, counter-clockwise", .only = 2),
    KEY("rotation", ROTATION, wide.def.state.rotation, "about its origin", .only = 3),
    KEY("velocity", VECTOR, wide.def.state.velocity, "of its centre of mass"),
    KEY("angular_velocity", NUMBER, wide.def.state.angular_velocity.z, "rad/s", .only = 2),
    KEY("angular_velocity", VECTOR, wide.def.state.angular_velocity, "rad/s, in the world's frame",
        .only = 3),
    KEY("linear_damping", NUMBER, wide.def.linear_damping, "per second",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("angular_damping", NUMBER, wide.def.angular_damping, "per second",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("gravity_scale", NUMBER, wide.def.gravity_scale, "multiplies gravity"),
    KEY("fixed_rotation", AXES, wide.def.fixed_rotation, "nothing can turn it"),
    KEY("bullet", SWITCH, wide.def.bullet, "toi and clamp also sweep it against moving bodies"),
    KEY("welding", SWITCH, wide.def.welding, "its speculative contacts are welded"),
    KEY("awake", SWITCH, wide.def.awake, "one with a velocity starts awake in any case"),
    KEY("can_sleep", SWITCH, wide.def.can_sleep, "whether it may fall asleep"),
    KEY("enabled", SWITCH, wide.def.enabled, "a disabled body neither moves nor collides"),
    KEY("mass", NUMBER, wide.def.mass.mass, "kg, in place of the shapes'",
        .domain = DOMAIN_MAX_FORCE, .flag = AT(wide.def.has_mass)),
    KEY("inertia", NUMBER, wide.def.mass.inertia.z.z, "about the centre of mass",
        .domain = DOMAIN_MAX_FORCE, .flag = AT(wide.def.has_inertia), .only = 2),
    KEY("inertia", INERTIA, wide.def.mass.inertia, "about the centre of mass, along its own axes",
        .domain = DOMAIN_MAX_FORCE, .flag = AT(wide.def.has_inertia), .only = 3),
    KEY("center", VECTOR, wide.def.mass.center, "of mass, in the body's frame",
        .flag = AT(wide.def.has_center)),
    COLOR(body),
    USER(body),
    KEY("shapes", NODE, shapes, "a list of shapes", .schema = "shapes"),
};
#undef AT
const Form body_form = {FORM("body", body_fields), .is_entry = true};

static const char *const shape_types[] = {"circle", "box", "capsule", "polygon", "segment",
                                          "chain", "heightfield", "mesh", NULL};
static const char *const shape_types3[] = {"sphere", "box", "capsule", "cylinder", "hull", "mesh",
                                           "heightfield", NULL};
// A row that has no `only` may name just the types that have one number in both dimensions.
static_assert((int)PHYSIM3_SHAPE_SPHERE == PHYSIM_SHAPE_CIRCLE &&
              (int)PHYSIM3_SHAPE_BOX == PHYSIM_SHAPE_BOX &&
              (int)PHYSIM3_SHAPE_CAPSULE == PHYSIM_SHAPE_CAPSULE &&
              (int)PHYSIM3_SHAPE_HEIGHTFIELD == PHYSIM_SHAPE_HEIGHTFIELD, "the types are apart");
enum {
    CYLINDER = BIT(PHYSIM3_SHAPE_CYLINDER), HULL = BIT(PHYSIM3_SHAPE_HULL),
    MESH3 = BIT(PHYSIM3_SHAPE_MESH),
    CIRCLE = BIT(PHYSIM_SHAPE_CIRCLE), BOX = BIT(PHYSIM_SHAPE_BOX),
    CAPSULE = BIT(PHYSIM_SHAPE_CAPSULE), POLYGON = BIT(PHYSIM_SHAPE_POLYGON),
    SEGMENT = BIT(PHYSIM_SHAPE_SEGMENT), CHAIN = BIT(PHYSIM_SHAPE_CHAIN),
    HEIGHTFIELD = BIT(PHYSIM_SHAPE_HEIGHTFIELD), MESH = BIT(PHYSIM_SHAPE_MESH),
};

#define AT(member) offsetof(ShapeDraft, member)
static const FormField shape_fields[] = {
    KEY("type", CHOICE, wide.type, "the kind of shape", .choices = shape_types, .required = true,
        .only = 2),
    KEY("type", CHOICE, wide.type, "the kind of shape", .choices = shape_types3, .required = true,
        .only = 3),
    KEY("name", NAME, shape.name, "for --set, touches and sensor expectations; it may be shared"),
    KEY("size", VECTOR, wide.def.extent, "the full extent", .domain = DOMAIN_SIZE,
        .types = BOX, .required = true),
    EACH_DIMENSION(CAPSULE | SEGMENT, CAPSULE | CYLINDER, "a", VECTOR, wide.def.a, "one end",
                   .required = true),
    EACH_DIMENSION(CAPSULE | SEGMENT, CAPSULE | CYLINDER, "b", VECTOR, wide.def.b, "the other end",
                   .required = true),
    EACH_DIMENSION(CIRCLE | CAPSULE, CIRCLE | CAPSULE | CYLINDER, "radius", NUMBER, wide.def.radius,
                   "in metres", .domain = DOMAIN_SIZE, .required = true),
    EACH_DIMENSION(BOX | POLYGON, BOX | HULL, "radius", NUMBER, wide.def.radius,
                   "rounds it outward", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("sides", WHOLE, wide.def.sides, "of the prism", .domain = DOMAIN_SIDES, .types = CYLINDER,
        .only = 3),
    KEY("center", VECTOR, wide.def.center, "in the body's frame", .types = CIRCLE | BOX),
    KEY("angle", NUMBER, wide.angle, "rad, about its centre", .types = BOX, .only = 2),
    KEY("rotation", ROTATION, wide.def.rotation, "about its centre", .types = BOX, .only = 3),
    KEY("loop", SWITCH, wide.loop, "joins the last vertex to the first", .types = CHAIN, .only = 2),
    KEY("one_sided", SWITCH, wide.def.one_sided, "stops only what comes from its right",
        .types = CHAIN, .only = 2),
    KEY("one_sided", SWITCH, wide.def.one_sided,
        "stops only what comes from where its vertices run counter-clockwise", .types = MESH3,
        .only = 3),
    KEY("file", TEMPLATE, file, "an OBJ, STL or glTF file, from the scenario's folder",
        .types = MESH3, .only = 3),
    KEY("scale", FACTORS, scale, "multiplies the file's coordinates", .domain = DOMAIN_SIZE,
        .types = MESH3, .flag = AT(has_scale), .only = 3),
    KEY("spacing", NUMBER, wide.def.spacing_x, "the distance between heights",
        .domain = DOMAIN_SIZE, .types = HEIGHTFIELD, .required = true, .only = 2),
    KEY("spacing", SPACING, wide.def.spacing_x, "between the heights of a row, and between rows",
        .domain = DOMAIN_SIZE, .types = HEIGHTFIELD, .required = true, .only = 3),
    KEY("origin", VECTOR, wide.def.center, "the foot of the first height", .types = HEIGHTFIELD),
    KEY("density", NUMBER, wide.def.density, "kg/m^2, or in 3D kg/m^3", .domain = DOMAIN_NOT_NEGATIVE),
    KEY("friction", NUMBER, wide.def.friction, "a pair takes the geometric mean",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("restitution", NUMBER, wide.def.restitution, "a pair takes the larger",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("rolling_resistance", NUMBER, wide.def.rolling_resistance,
        "the torque against rolling, over radius times load; a pair takes the larger",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("surface_speed", NUMBER, wide.def.surface_speed.x,
        "m/s, clockwise round it, as a conveyor", .only = 2),
    KEY("surface_speed", VECTOR, wide.def.surface_speed, "m/s in the body's frame, as a conveyor",
        .only = 3),
    KEY("one_way", VECTOR, wide.def.one_way, "the only side that is solid, in the body's frame",
        .flag = AT(has_one_way)),
    KEY("sensor", SWITCH, wide.def.sensor, "reports overlaps and pushes nothing"),
    KEY("category", WHOLE, wide.def.filter.category, "the bits that it is",
        .domain = DOMAIN_UNSIGNED),
    KEY("mask", WHOLE, wide.def.filter.mask, "the bits that it collides with",
        .domain = DOMAIN_UNSIGNED),
    KEY("group", WHOLE, wide.def.filter.group,
        "a shared group always collides if positive, and never if negative",
        .domain = DOMAIN_SIGNED),
    COLOR(shape),
    USER(shape),
    EACH_DIMENSION(POLYGON | CHAIN | MESH, HULL, "vertices", NODE, vertices, "a list of points",
                   .required = true, .schema = "vertices"),
    KEY("vertices", NODE, vertices, "a list of points", .types = MESH3, .schema = "vertices",
        .only = 3),
    KEY("heights", NODE, heights, "a list of numbers", .types = HEIGHTFIELD, .required = true,
        .schema = "heights", .only = 2),
    KEY("heights", NODE, heights, "a list of rows of numbers", .types = HEIGHTFIELD,
        .required = true, .schema = "rows", .only = 3),
    KEY("triangles", NODE, triangles, "a list of three indices each", .types = MESH,
        .required = true, .schema = "triangles", .only = 2),
    KEY("triangles", NODE, triangles, "a list of three indices each", .types = MESH3,
        .schema = "triangles", .only = 3),
    KEY("quads", NODE, quads, "a list of four indices each", .types = MESH3, .schema = "quads",
        .only = 3),
};
#undef AT
const Form shape_form = {FORM("shape", shape_fields), .types = shape_types, .types3 = shape_types3,
                         .is_entry = true};

static const char *const joint_types[] = {"revolute", "prismatic", "wheel", "distance", "weld",
                                          "motor", "pulley", "gear", NULL};
static const char *const joint_types3[] = {"revolute", "prismatic", "wheel", "distance", "weld",
                                           "motor", "pulley", "gear", "spherical", NULL};
enum {
    REVOLUTE = BIT(PHYSIM_JOINT_REVOLUTE), PRISMATIC = BIT(PHYSIM_JOINT_PRISMATIC),
    WHEEL = BIT(PHYSIM_JOINT_WHEEL), DISTANCE = BIT(PHYSIM_JOINT_DISTANCE),
    WELD = BIT(PHYSIM_JOINT_WELD), MOTOR = BIT(PHYSIM_JOINT_MOTOR),
    PULLEY = BIT(PHYSIM_JOINT_PULLEY), GEAR = BIT(PHYSIM_JOINT_GEAR),
    SPHERICAL = BIT(PHYSIM_JOINT_SPHERICAL),
    DRIVEN = REVOLUTE | PRISMATIC | WHEEL,
    SPRUNG = DRIVEN | DISTANCE | WELD | SPHERICAL,
    ANCHORED = SPRUNG | MOTOR | PULLEY,
};

#define AT(member) offsetof(JointDraft, member)
static const FormField joint_fields[] = {
    KEY("type", CHOICE, links.wide.def.type, "the kind of joint", .choices = joint_types,
        .required = true, .only = 2),
    KEY("type", CHOICE, links.wide.def.type, "the kind of joint", .choices = joint_types3,
        .required = true, .only = 3),
    KEY("name", NAME, joint.name, "no two joints may share one"),
    KEY("a", REFERENCE, links.a, "a body; left out, the fixed world", .types = ANCHORED),
    KEY("b", REFERENCE, links.b, "the body that it holds", .types = ANCHORED, .required = true),
    KEY("joint_a", REFERENCE, links.joint_a, "a revolute or prismatic joint", .types = GEAR,
        .required = true),
    KEY("joint_b", REFERENCE, links.joint_b, "a revolute or prismatic joint", .types = GEAR,
        .required = true),
    KEY("anchor", VECTOR, links.anchor, "a world point, at step 0", .types = ANCHORED,
        .flag = AT(links.has_anchor)),
    KEY("anchor_a", VECTOR, links.wide.def.anchor_a, "in a's frame", .types = ANCHORED,
        .flag = AT(links.has_anchor_a)),
    KEY("anchor_b", VECTOR, links.wide.def.anchor_b, "in b's frame", .types = ANCHORED,
        .flag = AT(links.has_anchor_b)),
    EACH_DIMENSION(PRISMATIC | WHEEL, DRIVEN | SPHERICAL, "axis", VECTOR, links.wide.def.axis,
                   "in a's frame"),
    KEY("axle", VECTOR, links.wide.def.axle, "what the wheel turns about, in a's frame",
        .types = WHEEL, .only = 3),
    KEY("cone", NUMBER, links.wide.def.cone, "the most that b's axis may swing from a's",
        .domain = DOMAIN_CONE, .types = SPHERICAL, .flag = AT(links.wide.def.has_cone), .only = 3),
    KEY("reference_angle", NUMBER, links.wide.def.reference_angle,
        "by default, what makes the angle 0 at step 0", .types = ANCHORED,
        .flag = AT(links.has_reference_angle), .only = 2),
    KEY("reference_angle", NUMBER, links.wide.def.reference_angle, "is taken off its angle",
        .types = REVOLUTE, .flag = AT(links.has_reference_angle), .only = 3),
    KEY("length", NUMBER, links.wide.def.length, "by default, as at step 0",
        .domain = DOMAIN_NOT_NEGATIVE, .types = DISTANCE, .flag = AT(links.has_length)),
    KEY("limits", LIMITS, links.wide.def.lower, "[lower, upper]", .types = DRIVEN | SPHERICAL,
        .flag = AT(links.wide.def.has_limits)),
    KEY("limits", LIMITS, links.wide.def.lower, "[shortest, longest]", .domain = DOMAIN_NOT_NEGATIVE,
        .types = DISTANCE, .flag = AT(links.wide.def.has_limits)),
    OBJECT("spring", "pulls it toward a coordinate", .types = SPRUNG,
           .flag = AT(links.wide.def.has_spring)),
    KEY("spring.hz", NUMBER, links.wide.def.spring_hz, "the natural frequency",
        .domain = DOMAIN_NOT_NEGATIVE, .types = SPRUNG, .required = true),
    KEY("spring.damping", NUMBER, links.wide.def.spring_damping, "the damping ratio",
        .domain = DOMAIN_NOT_NEGATIVE, .types = SPRUNG),
    KEY("spring.target", NUMBER, links.wide.def.spring_target, "the rest coordinate", .types = SPRUNG,
        .flag = AT(links.has_spring_target)),
    OBJECT("motor", "drives it at a speed", .types = DRIVEN, .flag = AT(links.wide.def.has_motor)),
    KEY("motor.speed", NUMBER, links.wide.def.motor_speed, "rad/s or m/s", .types = DRIVEN),
    KEY("motor.max_torque", NUMBER, links.wide.def.motor_max, "the most that the motor gives, in N m",
        .domain = DOMAIN_MAX_FORCE, .types = REVOLUTE | WHEEL, .required = true),
    KEY("motor.max_force", NUMBER, links.wide.def.motor_max, "the most that the motor gives, in N",
        .domain = DOMAIN_MAX_FORCE, .types = PRISMATIC, .required = true),
    KEY("linear_offset", VECTOR, links.wide.def.linear_offset, "b's origin in a's frame",
        .types = MOTOR, .flag = AT(links.has_linear_offset)),
    KEY("angular_offset", NUMBER, links.wide.angular_offset, "b's angle less a's", .types = MOTOR,
        .flag = AT(links.has_angular_offset), .only = 2),
    KEY("angular_offset", ROTATION, links.wide.def.angular_offset, "b's rotation in a's frame",
        .types = MOTOR, .flag = AT(links.has_angular_offset), .only = 3),
    KEY("max_force", NUMBER, links.wide.def.max_force, "N", .domain = DOMAIN_MAX_FORCE, .types = MOTOR),
    KEY("max_torque", NUMBER, links.wide.def.max_torque, "N m", .domain = DOMAIN_MAX_FORCE,
        .types = MOTOR),
    KEY("correction", NUMBER, links.wide.def.correction, "0 makes it a friction joint",
        .domain = DOMAIN_SHARE, .types = MOTOR),
    KEY("ground_a", VECTOR, links.wide.def.ground_a, "the world point that a hangs from",
        .types = PULLEY, .required = true),
    KEY("ground_b", VECTOR, links.wide.def.ground_b, "the world point that b hangs from",
        .types = PULLEY, .required = true),
    KEY("ratio", NUMBER, links.wide.def.ratio, "length a + ratio * length b is constant",
        .domain = DOMAIN_SIZE, .types = PULLEY),
    KEY("ratio", NUMBER, links.wide.def.ratio, "coordinate a + ratio * coordinate b is constant",
        .types = GEAR),
    KEY("collide", SWITCH, links.wide.def.collide, "whether its bodies collide with each other"),
    KEY("slack", SWITCH, links.wide.def.slack, "the rope pulls and never pushes", .types = PULLEY),
    KEY("break_force", NUMBER, links.wide.def.break_force, "N of reaction above which it breaks",
        .domain = DOMAIN_STRENGTH),
    KEY("break_torque", NUMBER, links.wide.def.break_torque, "N m of reaction above which it breaks",
        .domain = DOMAIN_STRENGTH),
    USER(joint),
};
#undef AT
const Form joint_form = {FORM("joint", joint_fields), .types = joint_types, .types3 = joint_types3,
                         .is_entry = true};

static const char *const event_types[] = {"body", "joint", "world", NULL};

#define AT(member) offsetof(EventDraft, member)
#define ACTION(key, kind, target, ...)                                                             \
    KEY(#key, kind, event.key, __VA_ARGS__, .types = (target), .flag = AT(event.has_##key))
// A number in 2D, and in 3D of the given kind.
#define TURNING(key, kind, ...)                                                                    \
    KEY(#key, NUMBER, event.key.z, __VA_ARGS__, .types = BIT(EVENT_BODY),                          \
        .flag = AT(event.has_##key), .only = 2),                                                   \
    ACTION(key, kind, BIT(EVENT_BODY), __VA_ARGS__, .only = 3)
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
    ACTION(angle, NUMBER, BIT(EVENT_BODY), "teleports it", .only = 2),
    KEY("rotation", ROTATION, event.rotation, "teleports it", .types = BIT(EVENT_BODY),
        .flag = AT(event.has_angle), .only = 3),
    ACTION(velocity, PARTS, BIT(EVENT_BODY), "of its centre of mass; null keeps a part"),
    TURNING(angular_velocity, PARTS, "rad/s"),
    OBJECT("move_to", "steers a kinematic body, and stops it there", .types = BIT(EVENT_BODY),
           .flag = AT(event.has_move_to)),
    KEY("move_to.position", VECTOR, event.move_to.position, "of its origin",
        .types = BIT(EVENT_BODY), .flag = AT(event.move_to.has_position)),
    KEY("move_to.angle", NUMBER, event.move_to.angle, "rad, never wrapped",
        .types = BIT(EVENT_BODY), .flag = AT(event.move_to.has_angle), .only = 2),
    KEY("move_to.rotation", ROTATION, event.move_to.rotation, "it turns the short way",
        .types = BIT(EVENT_BODY), .flag = AT(event.move_to.has_angle), .only = 3),
    KEY("move_to.steps", WHOLE, event.move_to.steps, "the steps that it takes",
        .domain = DOMAIN_DURATION, .types = BIT(EVENT_BODY), .required = true),
    ACTION(impulse, VECTOR, BIT(EVENT_BODY), "N s", .domain = DOMAIN_FORCE),
    ACTION(point, VECTOR, BIT(EVENT_BODY), "the world point that the impulse acts at"),
    TURNING(angular_impulse, VECTOR, "N m s", .domain = DOMAIN_FORCE),
    ACTION(force, VECTOR, BIT(EVENT_BODY), "held until changed", .domain = DOMAIN_FORCE),
    TURNING(torque, VECTOR, "held until changed", .domain = DOMAIN_FORCE),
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
        "N s for each metre of outline, or m^2 of surface, that faces the centre",
        .types = BIT(EVENT_WORLD),
        .required = true),
};
#undef AT
const Form event_form = {FORM("event", event_fields), .types = event_types, .is_entry = true};

static const char *const expectation_types[] = {"metric", "body", "joint", "sensor", "touch", NULL};
enum {
    COUNTED = BIT(EXPECT_SENSOR) | BIT(EXPECT_TOUCH),
};

#define AT(member) offsetof(ExpectationDraft, member)
#define BOUND(key, quantity, kinds, ...)                                                           \
    KEY(key, RANGE, ranges[quantity], __VA_ARGS__, .domain = DOMAIN_FINITE, .types = (kinds),      \
        .flag = AT(bounded[quantity]))
#define STATE_BOUND(id, name, member, help)                                                        \
    BOUND(name, FIELD_##id, BIT(EXPECT_BODY), help,                                                \
          .only = FIELD_##id == FIELD_ANGLE || FIELD_##id == FIELD_OMEGA ? 2 : 0),
#define SPACE_BOUND(key, quantity, help) BOUND(key, quantity, BIT(EXPECT_BODY), help, .only = 3)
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
    SPACE_BOUND("z", QUANTITY_Z, "of its origin"),
    SPACE_BOUND("vz", QUANTITY_VZ, "of its centre of mass"),
    SPACE_BOUND("wx", QUANTITY_WX, "of its angular velocity"),
    SPACE_BOUND("wy", QUANTITY_WY, "of its angular velocity"),
    SPACE_BOUND("wz", QUANTITY_WZ, "of its angular velocity"),
    SPACE_BOUND("spin", QUANTITY_SPIN, "the size of its angular velocity"),
    SPACE_BOUND("tilt", QUANTITY_TILT, "the angle from the world's y axis to its own"),
    BOUND("speed", QUANTITY_SPEED, BIT(EXPECT_BODY), "the size of its velocity"),
    BOUND("distance", QUANTITY_DISTANCE, BIT(EXPECT_BODY), "of its origin from the world's"),
    KEY("awake", SWITCH, awake, "false if it must be asleep", .types = BIT(EXPECT_BODY),
        .flag = AT(bounded[QUANTITY_AWAKE])),
    BOUND("coordinate", QUANTITY_COORDINATE, BIT(EXPECT_JOINT), "its angle, translation or length"),
    BOUND("swing", QUANTITY_SWING, BIT(EXPECT_JOINT), "the angle between its bodies' axes",
          .only = 3),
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
