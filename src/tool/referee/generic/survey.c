#include "engine/common/sort.h"
#include "form.h"
#include "tool/referee/generic/state.h"

enum {
    MOST_WORK = 50000000, // so that ten thousand bodies on one spot are no long wait
    MOST_OVERLAPS = 100000,
    WORK_PER_PAIR = DIMENSIONS == 2 ? 3 : 10,
};

typedef struct Search {
    const Scenario *scenario;
    Survey *survey;
    Model model;
    ARRAY(Pose) poses;
    ARRAY(Box) boxes;
    KeyArray linked, spare;     // pairs of bodies that a joint keeps from colliding, sorted
    IndexArray found, partners; // partners[b] is one more than the last body found to overlap b
    BoxTree tree;
    uint64_t work;
} Search;

static uint64_t pair_key(uint32_t a, uint32_t b) {
    return a < b ? key_of(a, b) : key_of(b, a);
}

static bool add_body(Search *search, uint32_t body) {
    const Solid *solid = &search->model.solids.at[body];
    const State *state = &search->scenario->bodies.at[body].OWN(def).state;
    const Pose pose = state_pose(state, solid->mass.center, state_turn(state));
    const Pose upright = {.turn = DROT_IDENTITY};
    const DVec gravity = own_vector(search->scenario->gravity);
    const DVec up = dvec_unrotate(pose.turn, dvec_neg(gravity));
    SurveyedBody own = {.mass = solid->mass.mass,
                        .arm = solid->arm,
                        .lowest = INFINITY,
                        .highest = -INFINITY,
                        .kinetic_energy =
                            kinetic(&solid->mass, &pose, state->velocity, state->angular_velocity),
                        .center = vector_in_space(solid->mass.center)};
    for (uint32_t i = 0; i < solid->piece_count + solid->scenery_count; i++) {
        Draft draft;
        const ModelPiece *piece =
            model_piece(&search->model, solid_piece(&search->model, solid, i), &draft);
        const Bounds bounds = core_bounds(piece, &upright);
        const double middle =
            dvec_dot(up, dvec_lerp(bounds.low, bounds.high, 0.5)) - dvec_dot(gravity, pose.center);
        const double half = dvec_dot(vector_sizes(up), dvec_sub(bounds.high, bounds.low)) / 2;
        own.size = dmax(own.size, 2 * (piece->arm + piece->radius));
        own.lowest = dmin(own.lowest, middle - half);
        own.highest = dmax(own.highest, middle + half);
    }
    return ARRAY_PUSH(&default_allocator, search->survey->bodies, own) &&
           ARRAY_PUSH(&default_allocator, search->poses, pose) &&
           ARRAY_PUSH(&default_allocator, search->partners, 0);
}

// Boxes are relative to the first body, which keeps single precision fine far from the origin.
static bool prepare(Search *search) {
    const Scenario *scenario = search->scenario;
    const PhysimAllocator *heap = &default_allocator;
    bool ready = model_build(&search->model, scenario);
    for (uint32_t i = 0; ready && i < scenario->bodies.count; i++) {
        ready = add_body(search, i);
    }
    for (uint32_t i = 0; ready && search->poses.at && i < search->model.pieces.count; i++) {
        Draft draft;
        const ModelPiece *piece = model_piece(&search->model, i, &draft);
        Pose pose = search->poses.at[piece->body];
        pose.center = dvec_sub(pose.center, search->poses.at[0].center);
        ready = ARRAY_PUSH(heap, search->boxes,
                           box_around(bounds_grow(core_bounds(piece, &pose), piece->radius)));
    }
    for (uint32_t i = 0; ready && i < scenario->joints.count; i++) {
        const ScenarioJoint *joint = &scenario->joints.at[i];
        ready = joint->OWN(def).collide ||
                ARRAY_PUSH(heap, search->linked, pair_key(joint->a, joint->b));
    }
    return ready && sort_unique_keys(heap, &search->linked, &search->spare) &&
           box_tree_build(&search->tree, search->boxes.at, 0, search->boxes.count);
}

static bool is_solid(const Search *search, const ModelPiece *piece) {
    return search->scenario->bodies.at[piece->body].OWN(def).enabled && !piece->one_sided &&
           !piece->one_way;
}

static bool check_pair(Search *search, const ModelPiece *a, const ModelPiece *b) {
    if ((b->dynamic && b->body < a->body) || search->partners.at[b->body] == a->body + 1 ||
        !pieces_may_collide(a, b) || !is_solid(search, a) || !is_solid(search, b) ||
        keys_contain(&search->linked, pair_key(a->body, b->body))) {
        return true;
    }
    const double depth =
        overlap_measure(a, &search->poses.at[a->body], b, &search->poses.at[b->body], 0).depth;
    const double thickness = dmax(a->inner_radius, b->inner_radius);
    if (depth <= dmin(search->scenario->tolerances.depth, thickness / 2) + 1e-9) {
        return true;
    }
    search->partners.at[b->body] = a->body + 1;
    search->work += MOST_WORK / MOST_OVERLAPS;
    return ARRAY_PUSH(&default_allocator, search->survey->overlaps,
                      (SurveyedOverlap){a->body, b->body, depth});
}

bool survey_start(const Scenario *scenario, Survey *survey) {
    Search search = {.scenario = scenario, .survey = survey};
    bool ok = prepare(&search);
    const ModelPiece *pieces = search.model.pieces.at;
    for (uint32_t i = 0; ok && i < search.model.first_scenery && search.work < MOST_WORK; i++) {
        search.found.count = 0;
        ok = !pieces[i].dynamic ||
             box_tree_search(&search.tree, &search.boxes.at[i], &search.found, &search.work);
        for (uint32_t k = 0; ok && k < search.found.count; k++, search.work += WORK_PER_PAIR) {
            Draft draft;
            ok = check_pair(&search, &pieces[i],
                            model_piece(&search.model, search.found.at[k], &draft));
        }
    }
    survey->cut_short = search.work >= MOST_WORK;
    ARRAY_FREE(&default_allocator, search.poses);
    ARRAY_FREE(&default_allocator, search.boxes);
    ARRAY_FREE(&default_allocator, search.linked);
    ARRAY_FREE(&default_allocator, search.spare);
    ARRAY_FREE(&default_allocator, search.found);
    ARRAY_FREE(&default_allocator, search.partners);
    box_tree_free(&search.tree);
    model_free(&search.model);
    return ok;
}
