// The records that a scene is made of. They are plain data, and refer to each other by index.
#pragma once

#include "geometry/hull.h"
#include "math/inertia.h"
#include "math/pose.h"
#include "physim/body.h"
#include "physim/joint.h"
#include "physim/shape.h"
#include "scene/contact.h"

#include "scene/joint.h"
#include "scene/soft_parts.h"

// Body 0 is the fixed world, so a user's body has its id's index plus one.
enum {
    GROUND = 0,
};

// What a step reads of a body.
typedef struct Body {
    DVec center; // of mass
#if DIMENSIONS == 2
    double angle;
#else
    Inertia inertia;
#endif
    DRot rotation;
    float inverse_mass;
    Tensor inverse_inertia; // in the world's frame
    PackedTwist velocity;
    Vec force;
    Spin torque;
    float gravity_scale;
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
    bool particle;    // of a soft body
} Body;

// The rest of a body.
typedef struct BodyProfile {
    DVec origin;
    PhysimMass mass;
    PhysimMass given;                      // the overrides
    float linear_damping, angular_damping; // as given: a Body has them only while it is dynamic
    bool has_mass, has_inertia, has_center;
    FixedRotation fixed_rotation;
    bool alive;
    uint32_t generation;
    uint32_t first_shape; // shapes are listed by falling index
    uint32_t first_joint, joint_count;
    uint32_t next_asleep;   // a sleeping island is a ring
    uint32_t first_dormant; // the contacts that it keeps while it sleeps
    uint32_t soft, place;   // of a particle: its soft body, and where it is in that one's run
    Vec made_at;            // and where it was made, in that one's frame
    uint64_t user;
} BodyProfile;

// What a user adds to a body's held force and torque for one step.
typedef struct AppliedForce {
    PhysimBodyId body;
    Vec force;
    Spin torque;
} AppliedForce;

// What a solid in space was defined by, which its hull does not tell.
typedef struct ShapeSizes {
    DVec center, extent, a, b;
    DRot rotation;
    double radius;
    uint64_t sides;
} ShapeSizes;

// A shape's geometry, filter and traits are in its pieces: see FOR_EACH_SHAPE_PIECE. A chain with
// no edges has none.
typedef struct Shape {
    bool alive;
    bool loop;
    PhysimShapeType type;
#if DIMENSIONS == 3
    ShapeSizes sizes;
#endif
    uint32_t generation;
    uint32_t body, next;
    uint32_t first_piece, piece_count; // in its body's list, where others' may lie between them
    PhysimMass mass;
    // As they were given. A piece has some of them again, as a step reads them.
    double radius, density, friction, restitution;
    DVec one_way;
    DSpin surface_speed; // round the outline in 2D, and a velocity in 3D
    double rolling_resistance;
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
    float deep;              // as in Contact, or 0 until the pair is first examined
    int8_t axis[DIMENSIONS]; // along which they were last found apart, times AXIS_SCALE; or zero
    uint8_t color;           // one more than the colour that its contact was last solved in, or 0
    bool engaged; // guarded: it met a one-sided piece from the front, and has not left it since
} Pair;

#define PAIR_ENDED (NONE - 1)
#define AXIS_SCALE 126.0F

// A manifold is kept until the pieces move by this share of their `deep`.
#define RECYCLED_SHARE 0.2F

// The separation of each point that a contact lacks.
#define NO_POINT 1e9F

enum {
    NO_FACE = UINT8_MAX,
};

// What impacts within the last step gave two pieces, beyond what their contact has on record.
typedef struct PairImpulse {
    uint64_t pieces;
    double impulse;
} PairImpulse;
