// The records that a scene is made of. They are plain data, and refer to each other by index.
#pragma once

#include "geometry/hull.h"
#include "math/pose.h"
#include "physim/body.h"
#include "physim/joint.h"
#include "physim/shape.h"

// Body 0 is the fixed world, so a user's body has its id's index plus one.
enum {
    GROUND = 0,
};

// What a step reads of a body.
typedef struct Body {
    DVec center; // of mass
    double angle;
    CosSin rotation;
    float inverse_mass, inverse_inertia;
    Quad velocity;
    Vec force;
    float torque, gravity_scale;
    float linear_damping, angular_damping;
    float reach;        // from the centre to the farthest core vertex
    float extent;       // from the centre to the farthest point
    float inner_radius; // the least of its solid pieces'; 0 if it has none
    float rest_time;
    uint32_t first_piece;
    PhysimBodyType type;
    bool awake, enabled, can_sleep, bullet, welding, ccd_active;
    bool jointed;
    bool off_center;  // its centre of mass is not its origin
    bool crowded;     // guarded: its impacts are too dear to time, and get contacts ahead of them
    uint8_t dearness; // guarded: how much its last rigid solves cost, fading by one a step
    bool displaced;   // it has moved since its profile's origin was set
} Body;

// The rest of a body.
typedef struct BodyProfile {
    DVec origin;
    PhysimMass mass;
    PhysimMass given;                      // the overrides
    float linear_damping, angular_damping; // as given: a Body has them only while it is dynamic
    bool has_mass, has_inertia, has_center, fixed_rotation;
    bool alive;
    uint32_t generation;
    uint32_t first_shape; // shapes are listed by falling index
    uint32_t first_joint, joint_count;
    uint32_t next_asleep;   // a sleeping island is a ring
    uint32_t first_dormant; // the contacts that it keeps while it sleeps
    uint64_t user;
} BodyProfile;

// What a user adds to a body's held force and torque for one step.
typedef struct AppliedForce {
    PhysimBodyId body;
    Vec force;
    float torque;
} AppliedForce;

// A shape's geometry, filter and traits are in its pieces: see FOR_EACH_SHAPE_PIECE. A chain with
// no edges has none.
typedef struct Shape {
    bool alive;
    bool loop;
    PhysimShapeType type;
    uint32_t generation;
    uint32_t body, next;
    uint32_t first_piece, piece_count; // in its body's list, where others' may lie between them
    PhysimMass mass;
    // As they were given. A piece has some of them again, as a step reads them.
    double radius, density, friction, restitution;
    DVec one_way;
    double surface_speed, rolling_resistance;
    uint64_t user;
} Shape;

typedef enum PieceTrait {
    PIECE_SENSOR = 1,
    PIECE_ONE_SIDED = 2, // only face 0 is solid
    PIECE_SMOOTH = 4,    // its shape has other pieces, and no seams between them
    PIECE_TERRAIN = 8,   // part of a chain, a heightfield or a mesh
    PIECE_STATIC = 16,
    PIECE_ONE_WAY = 32,
    PIECE_SURFACE = 64, // its shape has a surface speed or a rolling resistance
} PieceTrait;

// One hull of a shape.
typedef struct Piece {
    DVec offset; // of its centroid from the centre of mass, in the body's frame
    uint32_t body;
    uint32_t next;  // of the same body
    uint32_t shape; // NONE in a free slot
    PhysimFilter filter;
    DVec centroid; // in the body's frame
} Piece;

// Where a piece is now, and all else that collision needs of it, in one cache line.
typedef struct Placement {
    DVec center;
    Rot rotation;
    Vec lever; // from the centre of mass to `center`
    Box fat;   // its box in the tree
    float friction, restitution;
    uint32_t hull;
    uint32_t traits;
} Placement;

// Two pieces whose fat boxes overlap, or lately did, with `piece[0]` < `piece[1]`.
// pair_lanes.h loads its last four words as one row.
typedef struct Pair {
    uint32_t piece[2], body[2];
    uint32_t contact; // or NONE, or PAIR_ENDED
    // How much more the pieces may move against each other unexamined. For a contact that `guarded`
    // has made ahead of an impact, it is minus their gap.
    float slack;
    float deep;     // as in Contact, or 0 until the pair is first examined
    int8_t axis[2]; // along which they were last found apart, times AXIS_SCALE; or zero
    uint8_t color;  // one more than the colour that its contact was last solved in, or 0
    bool engaged;   // guarded: it met a one-sided piece from the front, and has not left it since
} Pair;

#define PAIR_ENDED (NONE - 1)
#define AXIS_SCALE 126.0F

// A manifold is kept until the pieces move by this share of their `deep`.
#define RECYCLED_SHARE 0.2F

// The separation of the second point of a contact that has only one.
#define NO_POINT 1e9F

// What a contact has beside friction and restitution. Most have none of it.
typedef struct Surface {
    _Alignas(16) float speed; // what the two surfaces' own motion adds to the rate of sliding
    float rolling_resistance, rolling_radius;
    float rolling_force; // the torque over that radius, kept to warm-start the next step
} Surface;

// A manifold, as the Jacobians that the solver uses. It loads the first five rows of four whole.
// With r from a centre of mass to a point, an arm is r × direction; the tangent is left of the
// normal, and serves the first point.
typedef struct Contact {
    _Alignas(64) Vec normal; // from A to B
    float friction, restitution;

    float normal_arm[2][2]; // by point, then by side

    float tangent_arm[2]; // by side
    float core_height[2]; // r·normal, of the core vertex or face under the first point

    float separation[2];
    float deep;      // the overlap at which the pieces may begin to pass through each other
    float seam_sign; // +1 if a seam of A pushes B, −1 if one of B pushes A, else 0

    float normal_force[2], tangent_force; // kept to warm-start the next step
    float impulse;                        // along the normal, over the last step

    uint32_t piece[2], body[2];
    uint32_t next_dormant;
    float closing_speed; // at the start of the last step in which the solver took note of it
    uint8_t ids[2];
    uint8_t open_face;  // a face that was found to be no seam, or NO_FACE
    bool still_closing; // its last hit was only slowed, so this step ends the same impact

    Surface surface;
} Contact;

enum {
    NO_FACE = UINT8_MAX,
};

// The forces that a joint keeps to warm-start the next step.
typedef enum JointForce {
    FORCE_RIGID, // three of them
    FORCE_SPRING = 3,
    FORCE_LOWER,
    FORCE_UPPER,
    FORCE_MOTOR,
    JOINT_FORCES = 8,
} JointForce;

// A joint's type, or a variant of it that holds other things rigid.
typedef enum JointKind {
    JOINT_REVOLUTE,
    JOINT_PRISMATIC,
    JOINT_WHEEL,
    JOINT_ROD,
    JOINT_ROPE, // a distance joint with limits or a spring
    JOINT_WELD,
    JOINT_SOFT_WELD,
    JOINT_MOTOR,
    JOINT_PULLEY,
    JOINT_GEAR,
    JOINT_SLACK_PULLEY, // only in the solver: see solved_kind()
    JOINT_KINDS,
} JointKind;

typedef struct Joint {
    _Alignas(64) float force[JOINT_FORCES];
    Quad reaction;    // the mean force on B over the last step, and the torque about its anchor
    DVec arm[2];      // the anchors from the centres of mass, in the bodies' frames
    uint32_t body[2]; // of a gear: one that moves from each of its joints
    JointKind kind;
    bool has_limits, has_spring, has_motor, enabled;
    double reference_angle;
    double lower, upper;
    float motor_speed, motor_max;
    Vec axis;
    float ratio, max_force;

    double target; // of the spring
    double length; // what a rod, pulley or gear keeps constant
    float spring_hz, spring_damping, correction;
    DVec anchor[2];
    DVec ground[2];
    uint32_t geared[2];
    uint32_t next[2]; // in each body's list
    uint32_t generation;
    bool alive, collide;
    bool slack, broken;
    double break_force, break_torque; // 0 is never
    uint64_t user;
} Joint;

// What impacts within the last step gave two pieces, beyond what their contact has on record.
typedef struct PairImpulse {
    uint64_t pieces;
    double impulse;
} PairImpulse;
