// The keys of events and expectations.
#include "tool/scenario/form_rows.h"
#include "tool/scenario/forms.h"

// clang-format off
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
