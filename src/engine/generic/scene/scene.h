// The state of a world: what lasts from one step to the next, and so what a snapshot holds.
//
// Invariants between steps:
// - `pairs` is sorted. It holds every two pieces that may collide, of which one is awake, and whose
//   boxes overlapped when the trees last settled.
// - A contact is either in one pair, or dormant with a sleeping body.
// - A dynamic body shares contacts and joints only with dynamic bodies as awake as itself.
// - No result depends on a contact's or a hull's index, or on the shape of a tree.
#pragma once

#include "engine/common/workspace.h"
#include "geometry/sweep.h"
#include "scene/attitude.h"
#include "scene/hulls.h"
#include "scene/scratch.h"

// The part of a scene that is neither an array nor scratch.
typedef struct Settings {
    PhysimMethod method;
    DVec gravity;
    float restitution_threshold;
    float hit_speed; // 0 if hits are not reported
    bool sleep, contact_events, destroy_events;
    bool stepped;
    // False only if nothing in the scene has that mechanic, so that a step can skip its stage.
    bool has_one_way, has_surfaces, has_breakable;
    bool just_broke;     // some broken joint may still have a reaction
    bool surfaces_stale; // a shape's friction or the like has changed, and its contacts' has not
    bool awake_stale;    // `awake` may be out of order, and `active_joints` out of date
    uint32_t contact_count;
    float least_deep; // half the least inner radius that any solid piece has had
} Settings;

typedef enum TreeKind {
    TREE_STATIC,
    TREE_MOVING,
    TREE_KINDS,
} TreeKind;

typedef struct Scene {
    Settings settings;

    ARRAY(Body) bodies;
    ARRAY(BodyProfile) profiles;
    ARRAY(PackedTwist)
    shifts; // by body: the change of pose that its pairs have not yet been charged
    ARRAY(Shape) shapes;
    ARRAY(Piece) pieces;
    ARRAY(Placement) placements;
    HullArray hulls;
    ARRAY(Joint) joints;
    ARRAY(Contact) contacts;
    ARRAY(AppliedForce) applied; // for the next step, in the order of the calls
    IndexArray free_bodies, free_shapes, free_pieces, free_hulls, free_joints, free_contacts;

    ARRAY(SoftBody) soft_bodies;
    IndexArray particles; // their bodies, or NONE once destroyed
    ARRAY(SoftLink) links;
    ARRAY(SoftCell) cells;
    ARRAY(Facet) facets;
    ARRAY(SoftTouch) soft_touches;
    SoftPairArray soft_contacts, soft_overlaps; // as `touches` and `overlaps`

    Tree trees[TREE_KINDS];
    PairArray pairs;
    PairArray woken_pairs; // dormant contacts on their way back into `pairs`
    IndexArray purged;     // bodies whose pairs must all be found anew
    IndexArray awake;      // dynamic bodies, and kinematic ones that move
    IndexArray active_joints;
    IndexArray shifted;               // the bodies whose `shifts` are not zero
    IndexArray sensors;               // pieces
    KeyArray overlaps;                // sensor shape and visiting shape
    KeyArray touches;                 // the shapes whose contact has been reported
    KeyArray landed, passing;         // pairs of pieces, of which one is one-way: see one_way.h
    ARRAY(PairImpulse) blow_impulses; // in order of pieces
    EventArray farewells; // the ends of destroyed shapes' contacts and overlaps, for the next step

    // The rest is not state, and is never saved.
    bool graph_changed;      // since the solver last made its plan
    bool soft_changed;       // a soft body has come or gone since the last step, or all state has
    struct Fabrics *fabrics; // NULL without soft bodies
    PhysimPairFilter *pair_filter;
    void *pair_filter_context;
    StepOutput step;
    Scratch scratch;
    Workspace work;
} Scene;

#define SCENE_RESERVE(scene, array, wanted) WORK_RESERVE(&(scene)->work, array, wanted)
#define SCENE_RESIZE(scene, array, wanted) WORK_RESIZE(&(scene)->work, array, wanted)
#define SCENE_PUSH(scene, array, ...) WORK_PUSH(&(scene)->work, array, __VA_ARGS__)

static inline bool scene_allocated(Scene *scene, bool succeeded) {
    return work_allocated(&scene->work, succeeded);
}

static inline bool scene_failed(const Scene *scene) {
    return work_failed(&scene->work);
}

static inline bool scene_sort(Scene *scene, KeyArray *keys) {
    return scene_allocated(
        scene, sort_unique_keys(&scene->work.allocator, keys, &scene->scratch.spare_keys));
}

// Moves every worker's `found` into `keys`, sorted.
bool scene_collect_found(Scene *scene);

// Sorts indices and drops repeats. It uses `keys`.
bool scene_sort_indices(Scene *scene, IndexArray *indices);

// Calls `visit` for the pieces in both trees whose fat boxes overlap `box`.
void scene_query(const Scene *scene, Box box, TreeVisitor *visit, void *context);

static inline bool body_is_dynamic(const Body *body) {
    return body->type == PHYSIM_BODY_DYNAMIC;
}

// The gap between pieces within which they have a contact. Under `guarded` skins take up part of
// the method's margin, so that nothing is pushed from farther away than that.
static inline float contact_reach(const Scene *scene) {
    const PhysimMethod *method = &scene->settings.method;
    const double margin = method->contact_margin;
    return (float)(method->ccd == PHYSIM_CCD_GUARDED ? dmax(margin - 2 * method->skin, margin / 8)
                                                     : margin);
}

// Whether an impact at this closing speed is reported.
static inline bool is_hit(const Scene *scene, float speed) {
    return scene->settings.hit_speed > 0 && speed > scene->settings.hit_speed;
}

// From gravity and held forces.
static inline PackedTwist body_acceleration(const Scene *scene, const Body *body) {
    const Vec fall = vec_scale(body->gravity_scale, vec_from(scene->settings.gravity));
    const PackedTwist acceleration =
        packed_of(vec_add_scaled(fall, body->inverse_mass, body->force),
                  tensor_times(body->inverse_inertia, body->torque), 0);
    return body_is_dynamic(body) ? acceleration : PACKED_ZERO;
}

static inline PackedTwist body_shift(const Body *body, Vec linear, Spin angular) {
    return packed_of(linear, angular, spin_size(angular) * body->reach);
}

// The most that any core vertex of one body moves against the other body.
static inline float relative_motion(PackedTwist shift_a, PackedTwist shift_b) {
    return vec_length(packed_linear(packed_sub(shift_a, shift_b))) +
           (packed_swing(shift_a) + packed_swing(shift_b));
}

// What the step's shifts have added to it.
static inline float contact_parting(const Scene *scene, const Contact *contact, uint32_t point) {
    return contact_rate(contact, point, scene->shifts.at[contact->body[0]],
                        scene->shifts.at[contact->body[1]]);
}

static inline BodySweep body_sweep(const Body *body, PackedTwist shift) {
    return sweep_of(body_pose(body), 0, twist_from(shift));
}

// The shift of a body that ends the step on a sweep which the solver did not give it. Its swing is
// infinite, since the separations that the solver left in its contacts no longer hold.
static inline PackedTwist redirected_shift(const Body *body, const BodySweep *last) {
    const BodyPose pose = body_pose(body);
    return packed_of(vec_from(dvec_sub(sweep_center(last, 1), body->center)),
                     spin_from(turn_to_end(&pose, last)), INFINITY);
}

static inline const Hull *piece_hull(const Scene *scene, uint32_t piece) {
    return hull_at(&scene->hulls, scene->placements.at[piece].hull);
}

static inline PlacedHull piece_placed(const Scene *scene, uint32_t piece) {
    const Placement *placement = &scene->placements.at[piece];
    return (PlacedHull){piece_hull(scene, piece), placement->center, placement->rotation};
}

static inline Mover piece_mover(const Scene *scene, uint32_t piece, BodySweep sweep) {
    return (Mover){piece_hull(scene, piece), scene->pieces.at[piece].offset, sweep};
}

static inline bool piece_has(const Scene *scene, uint32_t piece, PieceTrait trait) {
    return (scene->placements.at[piece].traits & trait) != 0;
}

static inline bool either_has(const Scene *scene, const uint32_t piece[2], uint32_t traits) {
    return ((scene->placements.at[piece[0]].traits | scene->placements.at[piece[1]].traits) &
            traits) != 0;
}

static inline const Shape *piece_shape(const Scene *scene, uint32_t piece) {
    return &scene->shapes.at[scene->pieces.at[piece].shape];
}

// For a key of two pieces.
static inline bool key_has_shape(const Scene *scene, uint64_t pieces, uint32_t shape) {
    return scene->pieces.at[key_high(pieces)].shape == shape ||
           scene->pieces.at[key_low(pieces)].shape == shape;
}

static inline Tree *piece_tree(Scene *scene, uint32_t piece) {
    return &scene->trees[piece_has(scene, piece, PIECE_STATIC) ? TREE_STATIC : TREE_MOVING];
}

// NOLINTBEGIN(bugprone-macro-parentheses): they declare a variable.
#define FOR_EACH_PIECE(scene, body, piece)                                                         \
    for (uint32_t piece = (scene)->bodies.at[body].first_piece; piece != NONE;                     \
         piece = (scene)->pieces.at[piece].next)

#define FOR_EACH_SHAPE_PIECE(scene, shape, piece)                                                  \
    for (uint32_t piece = (scene)->shapes.at[shape].first_piece,                                   \
                  pieces_left = (scene)->shapes.at[shape].piece_count;                             \
         piece != NONE; piece = --pieces_left > 0 ? next_of_shape(scene, piece) : NONE)

#define FOR_EACH_JOINT(scene, body, joint)                                                         \
    for (uint32_t joint = (scene)->profiles.at[body].first_joint; joint != NONE;                   \
         joint = joint_next(&(scene)->joints.at[joint], body))
// NOLINTEND(bugprone-macro-parentheses)

// For any piece but its shape's last.
static inline uint32_t next_of_shape(const Scene *scene, uint32_t piece) {
    const uint32_t shape = scene->pieces.at[piece].shape;
    do {
        piece = scene->pieces.at[piece].next;
    } while (scene->pieces.at[piece].shape != shape);
    return piece;
}

static inline uint32_t joint_next(const Joint *joint, uint32_t body) {
    return joint->next[joint->body[0] != body];
}

static inline uint32_t joint_other(const Joint *joint, uint32_t body) {
    return joint->body[joint->body[0] == body];
}

// It is enabled, as are its bodies and a gear's joints.
bool joint_is_on(const Scene *scene, const Joint *joint);

// Of the joint's bodies, the one that answers for it; NONE if neither is dynamic.
uint32_t joint_owner(const Scene *scene, const Joint *joint);

// Whether a joint between two bodies says that they do not collide.
bool joint_keeps_apart(const Scene *scene, uint32_t a, uint32_t b);

static inline bool filters_agree(PhysimFilter a, PhysimFilter b) {
    if (a.group == b.group && a.group != 0) {
        return a.group > 0;
    }
    return (a.category & b.mask) != 0 && (b.category & a.mask) != 0;
}

// Whether their filters agree, and the user's callback does too.
bool pieces_pass_filters(const Scene *scene, uint32_t a, uint32_t b);

// For pieces of enabled bodies.
bool pieces_may_collide(const Scene *scene, uint32_t a, uint32_t b);

static inline PhysimBodyId body_id(const Scene *scene, uint32_t body) {
    return (PhysimBodyId){body - 1, scene->profiles.at[body].generation};
}

static inline PhysimShapeId shape_id(const Scene *scene, uint32_t shape) {
    return (PhysimShapeId){shape, scene->shapes.at[shape].generation};
}

static inline PhysimJointId joint_id(const Scene *scene, uint32_t joint) {
    return (PhysimJointId){joint, scene->joints.at[joint].generation};
}

// An event between two shapes, with its other fields zero.
PhysimEvent shape_event(const Scene *scene, PhysimEventType type, uint32_t a, uint32_t b);
