// A flat scenario: plain definitions, checked, with every default resolved. Bodies, shapes and
// joints refer to each other by index. scenario/source.h makes one.
//
// A definition is the API's own: `def` in 2D and `def3` in 3D. All else has one form, in which a 2D
// world is the plane z = 0: its vectors have no z, and its spins and torques have nothing else.
#pragma once

#include "engine/common/memory.h"
#include "physim/3d/joint.h"
#include "physim/3d/shape.h"
#include "physim/3d/soft.h"
#include "tool/scenario/body_state.h"
#include "tool/scenario/method.h"
#include "tool/scenario/metric.h"
#include "tool/scenario/tolerances.h"

#define SCENARIO_NONE UINT32_MAX // in place of an index: the fixed world, or nothing

typedef ARRAY(const char *) TextList;

// What a file says of a thing that has no effect on the run. Each is NULL if it was left out.
typedef struct Annotation {
    const char *user;  // JSON
    const char *color; // a CSS colour, with no quote, `;`, `<` or `&` in it; a joint has none
} Annotation;

// Everywhere below, a name is NULL where the file gave none, and a line is 0 if it is not known.
typedef struct ScenarioBody {
    const char *name;
    union {                  // `awake` is true if it has a velocity; a static body has no velocity
        PhysimBodyDef def;   // its `type` may be read in either dimension
        Physim3BodyDef def3; // all rotations in a scenario are of unit length
    };
    uint32_t first_shape, shape_count;
    uint32_t line;
    Annotation annotation;
    bool is_particle; // then it has a mass and no shape, and is static if it is pinned
    uint32_t soft;    // of a particle: its soft body
} ScenarioBody;

// Its particles are bodies of the scenario, as the engine makes them from the definition. They
// follow all the others, in order of soft body, and are named NAME/0, NAME/1 and so on.
typedef struct ScenarioSoft {
    const char *name; // never NULL: one that the file does not name is called by its type and index
    union {
        PhysimSoftDef def; // its `type` may be read in either dimension
        Physim3SoftDef def3;
    };
    uint32_t first_particle, particle_count;
    const PhysimFacet *facets; // its surface; their corners count from `first_particle`
    uint32_t facet_count;
    uint32_t line;
    Annotation annotation;
} ScenarioSoft;

typedef struct ScenarioShape {
    const char *name;
    uint32_t body;
    union {
        PhysimShapeDef def;   // a loop or polygon never repeats its first vertex at its end
        Physim3ShapeDef def3; // a mesh may have equal vertices, and faces with no area
    };
    const char *file; // that a 3D mesh was read from, or NULL
    PhysimVec3 scale; // that its vertices have been given, if it was
    Annotation annotation;
} ScenarioShape;

static inline bool filters_agree(PhysimFilter a, PhysimFilter b) {
    return a.group != 0 && a.group == b.group ? a.group > 0
                                              : (a.category & b.mask) && (b.category & a.mask);
}

typedef struct ScenarioJoint {
    const char *name;
    uint32_t a, b;             // bodies; both SCENARIO_NONE for a gear
    uint32_t joint_a, joint_b; // a gear's joints, which may come after it in the list
    union {                    // its ids are zeroed; axes are as written, of any length
        PhysimJointDef def;    // its `type` may be read in either dimension
        Physim3JointDef def3;
    };
    uint32_t line;
    Annotation annotation;
} ScenarioJoint;

// A member that the definitions of both dimensions have, of a body, shape, joint or soft body.
// It may be set.
#define DEF_OF(scenario, entry, member)                                                            \
    (*((scenario)->dimensions == 3 ? &(entry)->def3.member : &(entry)->def.member))

// The body after its last particle.
static inline uint32_t soft_end(const ScenarioSoft *soft) {
    return soft->first_particle + soft->particle_count;
}

// One side of a touch: some bodies, or the shapes of a name that no body has.
typedef struct TouchSide {
    const char *written; // the name, index or pattern
    bool is_anything;    // "*", for which `members` is empty
    bool of_shapes;
    bool of_whole; // its one member is a soft body's first particle, and stands for them all
    const uint32_t *members; // ascending
    uint32_t count;
} TouchSide;

// Two bodies touch while any of their shapes are in contact, or overlap as sensor and visitor.
typedef struct ScenarioTouch {
    TouchSide sides[2];
} ScenarioTouch;

typedef enum EventTarget {
    EVENT_BODY,
    EVENT_JOINT,
    EVENT_WORLD,
    EVENT_ALL_BODIES, // "*": the dynamic bodies that are enabled by then, or that it enables
} EventTarget;

// Where a kinematic body is steered, and then stopped. A part that is left out goes on as it was.
typedef struct Move {
    bool has_position, has_angle; // in 3D the latter stands for `rotation`
    PhysimVec3 position;
    double angle;
    PhysimQuat rotation;
    uint32_t steps; // at least 1
} Move;

typedef struct Explosion {
    PhysimVec3 center;
    double radius, impulse;
} Explosion;

// Each `has_` says that the event gives the value of that name. A pattern of names has become an
// event for each body. agenda.h tells which events happen when.
typedef struct ScenarioEvent {
    uint32_t step;             // may lie past the end, and then never happens
    uint32_t every;            // steps between repeats, or 0
    const ScenarioTouch *when; // if not NULL it happens each time that this begins, and `step` is 0
    EventTarget target;
    uint32_t index;                                                   // of the body or joint
    bool has_position, has_angle, has_velocity, has_angular_velocity; // has_angle: as for a move
    bool has_impulse, has_point, has_angular_impulse, has_force, has_torque;
    bool has_enabled, has_bullet, has_welding;
    bool has_motor_speed, has_limits, has_gravity;
    bool has_move_to, has_explosion;
    uint32_t kept_velocity,
        kept_spin; // a PHYSIM_AXIS bit for each part that was null; it is 0 here
    bool enabled, bullet, welding;
    PhysimVec3 position, velocity, impulse, point, force, gravity;
    PhysimVec3 angular_velocity, angular_impulse, torque;
    double angle;
    PhysimQuat rotation;
    double motor_speed, lower, upper;
    Move move_to;
    Explosion explosion;
} ScenarioEvent;

// A body's state after an event's teleport, velocities and `move_to`, and before its impulses.
PhysimBodyState event_set_state(const ScenarioEvent *event, double hz, PhysimBodyState now);
Physim3BodyState event_set_state3(const ScenarioEvent *event, double hz, Physim3BodyState now);

typedef enum ExpectationKind {
    EXPECT_METRIC, // QUANTITY_VALUE of `metric`, over the whole run
    EXPECT_BODY,   // each of `bodies`, at each of the steps
    EXPECT_JOINT,  // `joint`, at each of the steps
    EXPECT_SENSOR, // the events of `shapes` with `bodies` (any, if none), summed over the steps
    EXPECT_TOUCH,  // how often `touch` began and ended, summed over the steps
} ExpectationKind;

// Snapshots know these and the kinds above by number, so new ones go last.
// The first are the fields of a state, each by its StateField. With `relative_to` they are this
// body's less the other's, along the world's axes, and speed is the length of that velocity.
typedef enum Quantity {
    QUANTITY_SPEED = FIELD_COUNT,
    QUANTITY_DISTANCE, // the length of the position
    QUANTITY_AWAKE,    // 1 or 0; a trace cannot tell
    QUANTITY_COORDINATE,
    QUANTITY_BEGINS, // overlaps that began; a trace cannot tell
    QUANTITY_ENDS,
    QUANTITY_VALUE,
    QUANTITY_FORCE, // of a joint's reaction; a trace cannot tell these three
    QUANTITY_TORQUE,
    QUANTITY_BROKEN, // 1 or 0
    QUANTITY_Z,      // the rest are only in 3D
    QUANTITY_VZ,
    QUANTITY_WX,
    QUANTITY_WY,
    QUANTITY_WZ,
    QUANTITY_SPIN,  // the size of the angular velocity
    QUANTITY_TILT,  // between its y axis and the world's, or the other body's
    QUANTITY_SWING, // of a joint
    QUANTITY_COUNT,
} Quantity;

extern const char *const quantity_names[QUANTITY_COUNT];

// Inclusive. An open end is an infinity.
typedef struct Bound {
    Quantity quantity;
    double low, high;
} Bound;

typedef struct Expectation {
    ExpectationKind kind;
    const char *subject; // the metric, body, pattern, joint or sensor, as it was written
    const char *other;   // the same for `relative_to`, or for a sensor's bodies; or NULL
    const char *why;
    Bound bounds[QUANTITY_COUNT]; // all must hold
    uint32_t bound_count;
    uint32_t first_step, last_step; // inclusive, and within the run unless `cut_off`
    bool cut_off;  // the run was shortened from outside to end before `first_step`: it is skipped
    bool any_step; // it need hold at only one of its steps, each taken by itself
    bool only_enabled; // "*": `bodies` are all the dynamic ones; pass over those that are disabled
    bool as_whole;     // `bodies` are a soft body's particles, and it is about their centre of mass
    Metric metric;
    uint32_t joint;
    uint32_t relative_to;            // a body or SCENARIO_NONE; one of `bodies` only `as_whole`
    const uint32_t *bodies, *shapes; // ascending
    uint32_t body_count, shape_count;
    ScenarioTouch touch;
} Expectation;

// Whether it is about a total over its steps, and not about each.
static inline bool expectation_sums(const Expectation *expectation) {
    return expectation->kind != EXPECT_BODY && expectation->kind != EXPECT_JOINT &&
           !expectation->any_step;
}

bool expectation_has_body(const Expectation *expectation, uint32_t body);

// It owns all that it points to, and its owner may change any value in place.
typedef struct Scenario {
    const char *name; // never NULL
    const char *description;
    uint32_t dimensions; // 2 or 3
    double hz;
    uint32_t steps;
    PhysimVec3 gravity;
    bool sleep;
    double restitution_threshold;
    Method method;
    ScenarioTolerances tolerances;
    ARRAY(ScenarioBody) bodies; // the particles come last
    ARRAY(ScenarioSoft) soft_bodies;
    ARRAY(ScenarioShape) shapes; // in order of body
    ARRAY(ScenarioJoint) joints;
    // Those of one step act in this order. If none repeats or is triggered, they are in order of
    // step, then as in the file; otherwise just as in the file.
    ARRAY(ScenarioEvent) events;
    ARRAY(Expectation) expectations;
    TextList warnings; // for the command to print; they may hold users' text unescaped
    struct ScenarioStorage *storage;
} Scenario;

// How many bodies there are before the particles.
static inline uint32_t scenario_rigid_count(const Scenario *scenario) {
    return scenario->soft_bodies.count > 0 ? scenario->soft_bodies.at[0].first_particle
                                           : scenario->bodies.count;
}

// NULL unless the body is a particle.
static inline const ScenarioSoft *scenario_soft_of(const Scenario *scenario, uint32_t body) {
    return body < scenario->bodies.count && scenario->bodies.at[body].is_particle
               ? &scenario->soft_bodies.at[scenario->bodies.at[body].soft]
               : NULL;
}

// 0 for one that is pinned.
static inline double particle_mass(const Scenario *scenario, uint32_t particle) {
    const ScenarioBody *body = &scenario->bodies.at[particle];
    return body->def.type == PHYSIM_BODY_DYNAMIC ? DEF_OF(scenario, body, mass.mass) : 0;
}

// Of the particles that are not pinned.
double soft_moving_mass(const Scenario *scenario, const ScenarioSoft *soft);

static inline bool joint_is_breakable(const Scenario *scenario, const ScenarioJoint *joint) {
    return DEF_OF(scenario, joint, break_force) > 0 || DEF_OF(scenario, joint, break_torque) > 0;
}

// The state of a body at step 0; for SCENARIO_NONE, that of the fixed world.
BodyState scenario_first_state(const Scenario *scenario, uint32_t body);

// Accepts NULL.
void scenario_destroy(Scenario *scenario);

// SCENARIO_NONE if no body has that name. Takes constant time.
uint32_t scenario_find_body(const Scenario *scenario, const char *name);
uint32_t scenario_find_soft(const Scenario *scenario, const char *name);

// What can touch is a part: a shape, by its index, or a particle. Those count on from the shapes.
static inline uint32_t scenario_part_count(const Scenario *scenario) {
    return scenario->shapes.count + scenario->bodies.count - scenario_rigid_count(scenario);
}

static inline uint32_t particle_part(const Scenario *scenario, uint32_t particle) {
    return scenario->shapes.count + particle - scenario_rigid_count(scenario);
}

// A shape's body, or the first particle of a particle's soft body.
uint32_t part_owner(const Scenario *scenario, uint32_t part);

// Whether a pair of parts, in either order, is of the two sides of a touch.
bool touch_matches(const Scenario *scenario, const ScenarioTouch *touch, uint32_t part_a,
                   uint32_t part_b);

// Keeps the duration and the times of events and expectations, to the nearest step.
bool scenario_set_hz(Scenario *scenario, double hz, Error *error);

// A hash of all that affects the states or the metrics, apart from the method. Names, descriptions,
// annotations and expectations are no part of it. It is the same on every machine.
uint64_t scenario_fingerprint(const Scenario *scenario);

typedef enum ScenarioList {
    LIST_BODIES, // less the particles
    LIST_SHAPES,
    LIST_JOINTS,
    LIST_EVENTS,
    LIST_SOFT_BODIES,
    LIST_COUNT,
} ScenarioList;

uint32_t scenario_list_length(const Scenario *scenario, ScenarioList list);
// The same kind of hash, of the entries of one list from `first` to before `end`.
uint64_t scenario_list_fingerprint(const Scenario *scenario, ScenarioList list, uint32_t first,
                                   uint32_t end);
