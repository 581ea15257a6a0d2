// What is behind PhysimWorld, and what the files of this layer share.
#pragma once

#include "ccd/timeline.h"
#include "engine/common/float_mode.h"
#include "engine/common/input.h"
#include "guard/guard.h"
#include "physim/physim.h"
#include "solver/solver.h"
#include "world/forms.h"

enum {
    PHASES = PHYSIM_PHASE_COMMIT + 1,
    RECENT_HULLS = 256,
};

struct PhysimWorld {
    Scene scene;
    Solver solver;
    Timeline timeline;
    Guard *guard; // NULL until it is needed

    PhysimSimd simd;
    bool profile;
    PhysimEventType last_event_type; // of those that the program's headers had
    double phase_seconds[PHASES];
    const char *error;
    uint32_t failed_body;

    uint32_t moved_count; // how many of the scene's `shifted` the last step moved
    ARRAY(PhysimWaypoint) waypoints;

    ShapePieces shape_pieces;
    ARRAY(struct Find) finds;            // of the cast that is under way
    ARRAY(struct Sighting) sightings;    // of the soft bodies' events that are being worked out
    uint32_t full_soft_slots;            // no slot for a soft body is free before this one
    uint32_t recent_hulls[RECENT_HULLS]; // by hash, so that equal pieces share one hull
};

static inline PhysimStatus refuse(PhysimWorld *world, PhysimStatus status, const char *why) {
    world->error = why;
    return status;
}

// What a change returns once it is made: whether memory held out.
PhysimStatus world_outcome(PhysimWorld *world);

#define read_sized(whole, whole_size, given) read_grown(whole, whole_size, FIRST_SIZE(whole), given)

// These give NONE for an id that names nothing.
uint32_t body_index(const Scene *scene, PhysimBodyId id);
uint32_t shape_index(const Scene *scene, PhysimShapeId id);
uint32_t joint_index(const Scene *scene, PhysimJointId id);

// A free slot, or the one past the end, for which it reserves room. NONE if memory runs out.
#define NEXT_SLOT(scene, array, free_list)                                                         \
    ((free_list).count > 0 ? (free_list).at[(free_list).count - 1]                                 \
     : SCENE_RESERVE(scene, array, (size_t)(array).count + 1) ? (array).count                      \
                                                              : NONE)

// Leaves room to spare when it grows, or the next small shape after a vast one would copy it all.
#define RESERVE_AMPLY(scene, array, wanted)                                                        \
    ((wanted) <= (array).capacity || SCENE_RESERVE(scene, array, (wanted) + (wanted) / 4))

// Takes the slot that NEXT_SLOT gave. True if it was never used before.
#define TAKE_SLOT(array, free_list)                                                                \
    ((free_list).count > 0 ? ((free_list).count--, false) : ((array).count++, true))

#define UNREADABLE_DEF "the definition is NULL, or its `size` is not one that this library knows"
#define UNKNOWN_BODY "no body has that id"
#define UNKNOWN_SHAPE "no shape has that id"
#define UNKNOWN_JOINT "no joint has that id"

static inline PhysimBodyState state_at(const Scene *scene, uint32_t body, BodyPose pose,
                                       PackedTwist velocity) {
    const DVec origin =
        scene->bodies.at[body].off_center
            ? dvec_sub(pose.center,
                       dvec_rotate(pose.rotation, scene->profiles.at[body].mass.center))
            : pose.center;
    return (PhysimBodyState){origin, pose_attitude(&pose), dvec_from(packed_linear(velocity)),
                             dspin_from(packed_angular(velocity))};
}

// Until a body moves, its origin is exactly the one that it was given.
static inline PhysimBodyState body_state(const Scene *scene, uint32_t body) {
    const Body *record = &scene->bodies.at[body];
    PhysimBodyState state = state_at(scene, body, body_pose(record), record->velocity);
    if (record->off_center && !record->displaced) {
        state.position = scene->profiles.at[body].origin;
    }
    return state;
}

void assign_velocity(Scene *scene, uint32_t body, DVec velocity, DSpin angular_velocity);
void set_enabled(Scene *scene, uint32_t body, bool enabled);

// Recomputes mass, and all that is measured from the centre of mass, from the body's shapes.
void update_mass(Scene *scene, uint32_t body);

// Has the body's pairs examined afresh, after it moved or changed between steps.
void note_disturbed(Scene *scene, uint32_t body);

// Tells the scene of a shape's mechanics, and returns them as traits.
uint32_t note_mechanics(Scene *scene, uint32_t shape);

// As that, and gives its pieces those traits.
void mark_mechanics(Scene *scene, uint32_t shape);

void destroy_shape(Scene *scene, uint32_t shape);
void destroy_joint(Scene *scene, uint32_t joint);

// Clears what the last step reported, and whatever a failed one left with the workers.
void forget_step(PhysimWorld *world);

// Counts a piece among its shape's.
static inline void enter_piece(Scene *scene, uint32_t piece) {
    Shape *shape = &scene->shapes.at[scene->pieces.at[piece].shape];
    if (shape->piece_count++ == 0 || piece > shape->first_piece) {
        shape->first_piece = piece;
    }
}

// Enters a joint in its bodies' lists, and measures its arms.
void link_joint(Scene *scene, uint32_t index);
void unlink_joint(Scene *scene, uint32_t index);
