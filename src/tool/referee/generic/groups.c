// Groups of bodies that touch or are jointed, found anew in each step. Two pieces touch if their
// tight boxes meet, which depends on this step alone: a resumed run finds the same groups.
#include "engine/common/sort.h"
#include "form.h"
#include "tool/referee/generic/state.h"

enum {
    BODIES_PER_BLOCK = 512,
};

// That of a particle lasts as long as `spare`.
static const ShapeDef *material_of(const Scenario *scenario, const ModelPiece *piece,
                                   ShapeDef *spare) {
    if (!piece->particle) {
        return &scenario->shapes.at[piece->shape].OWN(def);
    }
    const ScenarioSoft *soft = scenario_soft_of(scenario, piece->body);
    *spare =
        (ShapeDef){.friction = soft->OWN(def).friction, .restitution = soft->OWN(def).restitution};
    return spare;
}

Surface surface_between(const Referee *referee, const ModelPiece *a, const ModelPiece *b) {
    ShapeDef spares[2];
    const ShapeDef *first = material_of(referee->scenario, a, &spares[0]);
    const ShapeDef *second = material_of(referee->scenario, b, &spares[1]);
    const double restitution = dmax(first->restitution, second->restitution);
    const bool rough = first->friction > 0 && second->friction > 0;
    const bool resists = first->rolling_resistance > 0 || second->rolling_resistance > 0;
    const bool conveys = rough && (shape_conveys(first) || shape_conveys(second));
    return (Surface){(float)dmin(restitution, 1),
                     TRAIT_TOUCHING | (rough || resists ? TRAIT_LOSSY : 0) |
                         (restitution < 1 ? TRAIT_INELASTIC : 0) |
                         (conveys || restitution > 1 ? TRAIT_POWERED : 0)};
}

static inline bool is_mobile(const Referee *referee, uint32_t body) {
    return body != SCENARIO_NONE && referee->model.solids.at[body].mass.mass > 0;
}

static inline uint32_t root_of(uint32_t *roots, uint32_t body) {
    while (roots[body] != body) {
        body = roots[body] = roots[roots[body]];
    }
    return body;
}

static inline void unite(Referee *referee, uint32_t a, uint32_t b) {
    uint32_t *roots = referee->roots.at;
    if (roots[a] != roots[b]) {
        a = root_of(roots, a);
        b = root_of(roots, b);
        roots[a > b ? a : b] = a > b ? b : a;
    }
}

static uint32_t join_supports(uint32_t a, uint32_t b) {
    return a == SCENARIO_NONE || a == b ? b : b == SCENARIO_NONE ? a : SEVERAL;
}

// `support` is SCENARIO_NONE for the fixed world.
static void lean_on(Referee *referee, uint32_t body, uint32_t support) {
    Company *company = &referee->companies.at[body];
    company->traits |= TRAIT_ANCHORED;
    company->support =
        join_supports(company->support, support == SCENARIO_NONE ? SEVERAL : support);
    if (support != SCENARIO_NONE) {
        company->carried |= referee->motions.at[support].moved;
        company->traits |= referee->motions.at[support].unknown ? TRAIT_UNKNOWN : 0;
    }
}

// Either may be fixed.
static void connect(Referee *referee, uint32_t a, uint32_t b) {
    if (is_mobile(referee, a) && is_mobile(referee, b)) {
        unite(referee, a, b);
    } else if (is_mobile(referee, a)) {
        lean_on(referee, a, b);
    } else if (is_mobile(referee, b)) {
        lean_on(referee, b, a);
    }
}

static inline void add_contact(Company *company, uint32_t piece, uint32_t other, Surface surface) {
    company->contacts++;
    company->piece = piece;
    company->other = other;
    company->traits |= surface.traits;
    company->restitution = (float)dmax(company->restitution, surface.restitution);
}

// Whether a box may meet a piece that is not dynamic. A long slope's own box says little.
static bool box_meets_piece(const Referee *referee, const Box *box, const ModelPiece *piece) {
    const Pose *pose = &referee->bodies.at[piece->body].path.end;
    const BodyMotion *motion = &referee->motions.at[piece->body];
    const Bounds bounds = box_bounds(box);
    const DVec half = dvec_scale(0.5, dvec_sub(bounds.high, bounds.low));
    const DVec middle = dvec_sub(dvec_add(bounds.low, half), pose->center);
    const double margin =
        piece->radius + referee->scenario->tolerances.ghost_distance / 2 +
        (motion->moved ? dvec_length(motion->shift) + motion->turn * piece->arm : 0);
    return motion->has_waypoints || !core_clears_box(piece, pose->turn, middle, half, margin);
}

bool box_touches(const Referee *referee, const Box *box, uint32_t other) {
    const ModelPiece *piece = &referee->model.pieces.at[other];
    return boxes_meet(box, &referee->tight_boxes.at[other]) &&
           (piece->dynamic || box_meets_piece(referee, box, piece));
}

static inline void add_pair(Referee *referee, const WatchedPair *pair) {
    const Box *boxes = referee->tight_boxes.at;
    if (pair->state == PAIR_OFF || !boxes_meet(&boxes[pair->a], &boxes[pair->b])) {
        return;
    }
    if (pair->fixed) {
        const uint32_t own = is_mobile(referee, pair->body_a) ? pair->a : pair->b;
        if (!box_touches(referee, &boxes[own], pair->a + pair->b - own)) {
            return;
        }
        connect(referee, pair->body_a, pair->body_b);
    } else {
        unite(referee, pair->body_a, pair->body_b);
    }
    Surface surface = pair->surface;
    surface.traits |= pair->excused ? TRAIT_UNKNOWN : 0;
    add_contact(&referee->companies.at[pair->body_a], pair->a, pair->b, surface);
    add_contact(&referee->companies.at[pair->body_b], pair->b, pair->a, surface);
}

// A surface may meet a piece in any number of places, so they are never a lone pair.
static void add_surface_contact(Referee *referee, uint32_t soft, uint32_t piece, bool excused) {
    const ModelPiece *pieces = referee->model.pieces.at;
    const uint32_t ends[] = {referee->soft.tracked.at[soft].piece, piece};
    Surface surface = surface_between(referee, &pieces[ends[0]], &pieces[piece]);
    surface.traits |= excused ? TRAIT_UNKNOWN : 0;
    connect(referee, pieces[ends[0]].body, pieces[piece].body);
    for (int i = 0; i < 2; i++) {
        Company *company = &referee->companies.at[pieces[ends[i]].body];
        add_contact(company, ends[i], ends[1 - i], surface);
        company->contacts++;
    }
}

// It touches each soft body whose box meets this one.
static void add_surfaces_near(Referee *referee, uint32_t piece, const Box *box) {
    RefereeWorker *worker = referee_worker(referee, 0);
    const uint32_t count = soft_search(referee, box, worker) ? worker->found.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (soft_may_meet(referee, worker->found.at[i], &referee->model.pieces.at[piece])) {
            add_surface_contact(referee, worker->found.at[i], piece, false);
        }
    }
}

// The first of its particles that moves, or SCENARIO_NONE.
static uint32_t member_of(const Referee *referee, const ScenarioSoft *soft) {
    for (uint32_t i = 0; i < soft->particle_count; i++) {
        const uint32_t body = soft->first_particle + i;
        if (is_mobile(referee, body) && referee->bodies.at[body].enabled) {
            return body;
        }
    }
    return SCENARIO_NONE;
}

// Two surfaces can meet edge to edge, far from any particle, so their whole boxes decide.
static void add_soft_body(Referee *referee, uint32_t index) {
    const TrackedSoft *tracked = &referee->soft.tracked.at[index];
    const ScenarioSoft *soft = tracked->soft;
    const uint32_t member = member_of(referee, soft);
    if (tracked->piece != NONE) {
        add_surfaces_near(referee, tracked->piece, &referee->soft.boxes.at[index]);
    }
    if (member == SCENARIO_NONE) {
        return;
    }
    for (uint32_t i = 0; i < soft->particle_count; i++) {
        if (referee->bodies.at[soft->first_particle + i].enabled) {
            connect(referee, member, soft->first_particle + i);
        }
    }
    referee->companies.at[member].traits |= TRAIT_LOSSY | (tracked->strained ? TRAIT_UNKNOWN : 0);
}

static void add_visits(Referee *referee) {
    const SoftBodies *all = &referee->soft;
    for (uint32_t i = 0; i < all->visits.count; i++) {
        const uint32_t visitor = key_low(all->visits.at[i]);
        if (all->nearness.at[i] != NEARNESS_APART) {
            add_surface_contact(
                referee, key_high(all->visits.at[i]),
                visitor & VISITING_ROPE ? all->tracked.at[visitor & ~VISITING_ROPE].piece : visitor,
                all->nearness.at[i] == NEARNESS_EXCUSED);
        }
    }
}

// The company of the first member of its group, or NULL if it is in none.
static Company *company_around(Referee *referee, uint32_t soft) {
    const uint32_t member = member_of(referee, referee->soft.tracked.at[soft].soft);
    return member == SCENARIO_NONE ? NULL
                                   : &referee->companies.at[root_of(referee->roots.at, member)];
}

static void share_reserves(Referee *referee) {
    for (uint32_t i = 0; i < referee->soft.tracked.count; i++) {
        Company *company = company_around(referee, i);
        if (company && company->soft == NONE) {
            company->soft = i;
        } else if (company) {
            soft_share_reserve(referee, company->soft, i);
        }
    }
}

// A body that bounced more than once, in a trace with no waypoints, may have left its tight boxes.
// It touches all that it could have reached.
static void add_distant_contacts(Referee *referee, uint32_t own, double distance) {
    RefereeWorker *worker = referee_worker(referee, 0);
    const ModelPiece *pieces = referee->model.pieces.at;
    const Box *tight = &referee->tight_boxes.at[own];
    const float more = (float)dmin(distance, 1e30);
    Box wide = *tight;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        wide.low[axis] -= more;
        wide.high[axis] += more;
    }
    add_surfaces_near(referee, own, &wide);
    if (!pieces_search(referee, &wide, worker)) {
        return;
    }
    for (uint32_t i = 0; i < worker->found.count; i++) {
        const uint32_t other = worker->found.at[i];
        model_keep(&referee->model, other);
        const uint32_t a = pieces[own].body;
        const uint32_t b = pieces[other].body;
        if (pieces_may_collide(&pieces[own], &pieces[other]) &&
            !box_touches(referee, tight, other) && box_touches(referee, &wide, other) &&
            bodies_may_collide(referee, a, b)) {
            const Surface surface = surface_between(referee, &pieces[own], &pieces[other]);
            connect(referee, a, b);
            add_contact(&referee->companies.at[a], own, other, surface);
            add_contact(&referee->companies.at[b], other, own, surface);
        }
    }
}

// Their order changes nothing.
static void add_strays(Referee *referee, IndexArray *strays) {
    for (; strays->count > 0; strays->count--) {
        const uint32_t body = strays->at[strays->count - 1];
        const Solid *solid = &referee->model.solids.at[body];
        for (uint32_t i = 0; i < solid->piece_count; i++) {
            add_distant_contacts(referee, solid->first_piece + i,
                                 referee->dt * referee->changes.at[body].top_speed);
        }
    }
}

// A gear ties together the bodies of two other joints, and may lean on what carries them.
static void add_gear(Referee *referee, uint32_t index) {
    const ScenarioJoint *joints = referee->scenario->joints.at;
    const ScenarioJoint *first = &joints[joints[index].joint_a];
    const ScenarioJoint *second = &joints[joints[index].joint_b];
    const uint32_t ends[] = {first->a, first->b, second->a, second->b};
    const JointState *parts[] = {&referee->joints.at[index],
                                 &referee->joints.at[joints[index].joint_a],
                                 &referee->joints.at[joints[index].joint_b]};
    bool whole = true;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i]->broken && !parts[i]->enabled) {
            return;
        }
        whole &= !parts[i]->doubtful && !parts[i]->unknown && (i == 0 || parts[i]->live);
    }
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        for (size_t k = 0; k < i; k++) {
            connect(referee, ends[i], ends[k]);
        }
        if (is_mobile(referee, ends[i])) {
            referee->companies.at[ends[i]].traits |= whole ? TRAIT_ANCHORED : TRAIT_UNKNOWN;
        }
    }
}

static void add_joint(Referee *referee, uint32_t index) {
    const ScenarioJoint *joint = &referee->scenario->joints.at[index];
    const JointState *state = &referee->joints.at[index];
    if (joint->def.type == PHYSIM_JOINT_GEAR) {
        add_gear(referee, index);
    } else if (state->live) {
        const uint32_t body = is_mobile(referee, joint->b) ? joint->b : joint->a;
        connect(referee, joint->a, joint->b);
        if (is_mobile(referee, body)) {
            referee->companies.at[body].traits |= state->work.traits;
            referee->companies.at[body].sprung |= state->work.supply > 0;
            if (joint->def.type == PHYSIM_JOINT_PULLEY) {
                lean_on(referee, body, SCENARIO_NONE);
            }
        }
    }
}

void groups_form(Referee *referee) {
    Company *companies = referee->companies.at;
    uint32_t *roots = referee->roots.at;
    for (uint32_t body = 0; body < referee->bodies.count; body++) {
        roots[body] = body;
        companies[body] =
            (Company){.support = SCENARIO_NONE,
                      .next = SCENARIO_NONE,
                      .soft = NONE,
                      .traits = referee->motions.at[body].unknown ? TRAIT_UNKNOWN : 0};
    }
    for (uint32_t i = 0; i < referee->pairs.count; i++) {
        add_pair(referee, &referee->pairs.at[i]);
    }
    for (uint32_t i = 0; i < referee->joints.count; i++) {
        add_joint(referee, i);
    }
    for (uint32_t i = 0; i < referee->soft.tracked.count; i++) {
        add_soft_body(referee, i);
    }
    add_visits(referee);
    for (uint32_t i = 0; i < referee->worker_count; i++) {
        add_strays(referee, &referee->workers[i].strays);
    }
    share_reserves(referee);
    for (uint32_t body = referee->bodies.count; body-- > 0;) {
        const uint32_t root = root_of(roots, body);
        if (root != body) {
            companies[body].next = companies[root].next;
            companies[root].next = body;
        }
    }
}

static bool has_one_contact(const Referee *referee, uint32_t body) {
    return referee->companies.at[body].contacts == 1 && referee->bodies.at[body].live_joints == 0;
}

bool is_in_lone_pair(const Referee *referee, uint32_t body) {
    if (!has_one_contact(referee, body)) {
        return false;
    }
    const ModelPiece *other = &referee->model.pieces.at[referee->companies.at[body].other];
    return !other->dynamic || has_one_contact(referee, other->body);
}

// It also brings the members' `kicked` up to date, while they are at hand.
static Group group_from(const Referee *referee, uint32_t first) {
    const ScenarioTolerances *tolerances = &referee->scenario->tolerances;
    Group group = {.first = first, .support = SCENARIO_NONE};
    for (uint32_t body = first; body != SCENARIO_NONE; body = next_member(referee, body)) {
        const Company *company = &referee->companies.at[body];
        const BodyChange *change = &referee->changes.at[body];
        const double reach = referee->model.solids.at[body].reach;
        const bool moved = referee->motions.at[body].moved;
        Ledger *ledger = &referee->ledgers.at[body];
        ledger->kicked = moved & (change->kick_size - change->leeway > tolerances->ghost_speed);
        group.size++;
        group.support = join_supports(group.support, company->support);
        group.restitution = dmax(group.restitution, company->restitution);
        group.pace = dmax(group.pace, change->top_speed + change->gain + change->top_spin * reach);
        group.traits |= company->traits | (change->asleep ? TRAIT_ANCHORED | TRAIT_LOSSY : 0);
        // Nothing can slow the spin of a body with no inertia, so it drives like a motor.
        if (change->top_spin > 0 &&
            spin_is_driven(&referee->model.solids.at[body].mass, change->first_spin)) {
            group.traits |= TRAIT_POWERED | TRAIT_LOSSY | TRAIT_TWISTING;
        }
        group.carried |= company->carried;
        group.moved |= moved;
        group.strayed |= dmax(change->stray, change->stray_turn * reach) > tolerances->jump;
        group.owes_energy |= ledger->owes_energy;
        group.owes_momentum |= ledger->owes_momentum;
    }
    return group;
}

static void judge_group(const Referee *referee, uint32_t first, RefereeWorker *worker) {
    Group group = group_from(referee, first);
    const uint32_t soft = referee->companies.at[first].soft;
    if (soft != NONE) {
        group.reserve = &soft_keeper(referee, soft)->reserve;
        *group.reserve = group.traits & TRAIT_UNKNOWN ? INFINITY : *group.reserve;
    }
    const bool known = group.moved && !(group.traits & TRAIT_UNKNOWN);
    if (known && group.strayed && jumps_judge(referee, &group, worker)) {
        group.traits |= TRAIT_LOSSY; // a change of height that is counted already
    }
    if (known && is_mobile(referee, first) && referee->bodies.at[first].enabled) {
        energy_judge(referee, &group, worker);
        momentum_judge(referee, &group, worker);
    } else if (group.owes_energy || group.owes_momentum) {
        for (uint32_t body = first; body != SCENARIO_NONE; body = next_member(referee, body)) {
            referee->ledgers.at[body] = (Ledger){.kicked = referee->ledgers.at[body].kicked};
        }
    }
}

static void judge_task(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    Referee *referee = context;
    RefereeWorker *worker = referee_worker(referee, worker_index);
    for (uint32_t body = begin; body < end; body++) {
        if (referee->roots.at[body] == body && referee->companies.at[body].soft == NONE) {
            judge_group(referee, body, worker);
        }
    }
}

void groups_judge(Referee *referee) {
    pool_run(referee->pool, judge_task, referee, referee->bodies.count, BODIES_PER_BLOCK);
    // Those with soft bodies may share a reserve, and so go in turn.
    for (uint32_t i = 0; i < referee->soft.tracked.count; i++) {
        const Company *company = company_around(referee, i);
        if (company && company->soft == i) {
            judge_group(referee, (uint32_t)(company - referee->companies.at),
                        referee_worker(referee, 0));
        }
    }
}
