// Tunneling and overlap at a soft body's surface, which is taken as one whole. A visitor is a piece
// or, in 3D, a rope. It has gone through if its heart crossed the middle of the surface, and had
// last crossed the same way as at first by the time that it was clear of every facet. So nothing
// counts that goes round, that is carried along, or that dips in and comes back somewhere else.
#include "engine/common/sort.h"
#include "facet.h"
#include "tool/referee/generic/state.h"

#include <stdlib.h>

enum {
    VISITS_PER_BLOCK = 64,
};

static const double cosine_of_same_way = 0.5; // 60°
static const double instant = 1e-8;           // of a step
static const double sag_share = 0.25;         // of the clearance
static const double rounding = 1e-9;          // m
// Parts of one surface that start within this many radii of each other may always overlap.
static const double neighbourhood = 3;

// A piece or a facet, and the bodies that move it.
typedef struct Part {
    const ModelPiece *piece; // NULL for a facet
    double radius;           // of a facet
    uint32_t bodies[DIMENSIONS], count;
} Part;

// An encounter during one step.
typedef struct Meeting {
    const Referee *referee;
    RefereeWorker *worker;
    const TrackedSoft *host;
    const ModelPiece *piece; // the visitor is either this
    const TrackedSoft *rope; // or this
    double clearance;        // how far a heart must get from the middle of the surface
    double deep;             // the overlap that that leaves, which is negative for thin things
    Nearness nearness;
    uint32_t deepest; // the contact that last was
    Encounter encounter;
} Meeting;

static Part facet_part(const TrackedSoft *tracked, uint32_t facet) {
    Part part = {.radius = tracked->radius, .count = tracked->soft->facets[facet].corner_count};
    for (uint32_t i = 0; i < part.count; i++) {
        part.bodies[i] = soft_corner(tracked->soft, facet, i);
    }
    return part;
}

static Part piece_part(const ModelPiece *piece) {
    return (Part){.piece = piece, .bodies = {piece->body}, .count = 1};
}

static Part visitor_part(const Meeting *meeting, uint32_t own) {
    return meeting->piece ? piece_part(meeting->piece) : facet_part(meeting->rope, own);
}

static Pose pose_at(const Referee *referee, uint32_t body, double time) {
    const Path *path = &referee->bodies.at[body].path;
    if (time <= 0 || time >= 1) {
        return time <= 0 ? path->start : path->end;
    }
    uint32_t next = 1;
    while (path_knot(path, next).time < time) {
        next++;
    }
    return path_pose_at(path, &next, time);
}

// It lasts as long as the draft.
static const ModelPiece *part_at(const Referee *referee, const Part *part, double time,
                                 Draft *draft, Pose *pose) {
    *pose = pose_at(referee, part->bodies[0], time);
    if (part->piece) {
        return part->piece;
    }
    pose->turn = DROT_IDENTITY;
    draft->piece =
        (ModelPiece){.corners = draft->corners, .count = part->count, .radius = part->radius};
    for (uint32_t i = 0; i < part->count; i++) {
        draft->corners[i].point =
            dvec_sub(pose_at(referee, part->bodies[i], time).center, pose->center);
    }
    facet_finish(draft);
    return &draft->piece;
}

static uint32_t body_nearest(const Referee *referee, const Part *part, DVec place, double time) {
    uint32_t nearest = part->bodies[0];
    for (uint32_t i = 1; i < part->count; i++) {
        if (dvec_distance(pose_at(referee, part->bodies[i], time).center, place) <
            dvec_distance(pose_at(referee, nearest, time).center, place)) {
            nearest = part->bodies[i];
        }
    }
    return nearest;
}

static bool are_neighbours(const Meeting *meeting, const Part *a, const Part *b) {
    const Scenario *scenario = meeting->referee->scenario;
    if (scenario_soft_of(scenario, a->bodies[0]) != meeting->host->soft) {
        return false;
    }
    for (uint32_t i = 0; i < a->count * b->count; i++) {
        const DVec apart = dvec_sub(first_place(scenario, a->bodies[i / b->count]),
                                    first_place(scenario, b->bodies[i % b->count]));
        if (dvec_dot(apart, apart) <= neighbourhood * neighbourhood * b->radius * b->radius) {
            return true;
        }
    }
    return false;
}

static bool parts_may_collide(const Meeting *meeting, const Part *a, const Part *b) {
    const Solid *solids = meeting->referee->model.solids.at;
    if (are_neighbours(meeting, a, b)) {
        return false;
    }
    bool moves = false;
    for (const uint32_t *one = a->bodies; one < a->bodies + a->count; one++) {
        for (const uint32_t *other = b->bodies; other < b->bodies + b->count; other++) {
            if (!bodies_may_collide(meeting->referee, *one, *other)) {
                return false;
            }
            moves |= solids[*one].mass.mass > 0 || solids[*other].mass.mass > 0;
        }
    }
    return moves;
}

// Whether a facet is pinned in a piece that cannot move, so that nothing could part them.
static bool is_pinned_in(const Referee *referee, const Part *facet, const ModelPiece *piece) {
    for (uint32_t i = 0; piece && !piece->dynamic && i < facet->count; i++) {
        const uint32_t body = facet->bodies[i];
        const Solid *solid = &referee->model.solids.at[body];
        if (solid->mass.mass == 0 &&
            overlap_measure(piece, &referee->bodies.at[piece->body].path.end,
                            &referee->model.pieces.at[solid->first_piece],
                            &referee->bodies.at[body].path.end, 0)
                    .depth > 0) {
            return true;
        }
    }
    return false;
}

static bool is_doubtful(const Referee *referee, const Part *part) {
    bool doubtful = false;
    for (uint32_t i = 0; referee->has_triggers && i < part->count; i++) {
        doubtful |= referee->bodies.at[part->bodies[i]].doubtful;
    }
    return doubtful;
}

static bool is_disturbed(const Referee *referee, const Part *part) {
    bool disturbed = referee->step == 0;
    for (uint32_t i = 0; i < part->count; i++) {
        disturbed |= referee->motions.at[part->bodies[i]].disturbed;
    }
    return disturbed;
}

// Of the piece, or of one of the rope's facets. A shape with sides is left to the particles, whose
// pairs know of those.
static bool find_contacts(Meeting *meeting, const Box *box, uint32_t own) {
    const Referee *referee = meeting->referee;
    const TrackedSoft *host = meeting->host;
    const ModelPiece *piece = meeting->piece;
    IndexArray *found = &meeting->worker->found;
    const Part visitor = visitor_part(meeting, own);
    found->count = 0;
    bool ok = box_tree_search(&host->tree, box, found, &(uint64_t){0});
    for (uint32_t i = 0; ok && i < found->count; i++) {
        const FacetContact contact = {found->at[i], own};
        const Part facet = facet_part(host, contact.facet);
        if ((meeting->rope == host && contact.facet <= own) ||
            !parts_may_collide(meeting, &visitor, &facet) ||
            (piece && !box_touches(referee, &host->boxes.at[contact.facet],
                                   (uint32_t)(piece - referee->model.pieces.at)))) {
            continue;
        }
        if (is_doubtful(referee, &visitor) || is_doubtful(referee, &facet)) {
            meeting->nearness = NEARNESS_EXCUSED;
            continue;
        }
        meeting->nearness = meeting->nearness ? meeting->nearness : NEARNESS_TOUCHING;
        if (!(piece && (piece->one_sided || piece->one_way)) &&
            !is_pinned_in(referee, &facet, piece)) {
            ok = ARRAY_PUSH(&default_allocator, meeting->worker->soft.contacts, contact);
        }
    }
    return ok;
}

// The greatest overlap of any contact, or of any that an event has disturbed, as far as it lies in
// the band. It notes which that is.
static double depth_at(Meeting *meeting, double time, Band band, bool only_disturbed) {
    const Referee *referee = meeting->referee;
    const SoftWorker *scratch = &meeting->worker->soft;
    const uint32_t count = scratch->contacts.count, first = meeting->deepest;
    double depth = band.low;
    DVec normal = {0};
    for (uint32_t i = 0; i < count && depth <= band.high; i++) {
        const uint32_t index = (first + i) % count;
        const Part facet = facet_part(meeting->host, scratch->contacts.at[index].facet);
        const Part visitor = visitor_part(meeting, scratch->contacts.at[index].own);
        if (only_disturbed && !is_disturbed(referee, &facet) && !is_disturbed(referee, &visitor)) {
            continue;
        }
        Draft drafts[2];
        Pose poses[2];
        const ModelPiece *a = part_at(referee, &facet, time, &drafts[0], &poses[0]);
        const ModelPiece *b = part_at(referee, &visitor, time, &drafts[1], &poses[1]);
        if (!dvec_is_zero(normal) &&
            overlap_along(a, &poses[0], b, &poses[1], normal) <= depth + rounding) {
            continue;
        }
        const Overlap overlap = overlap_measure(a, &poses[0], b, &poses[1], dmax(-depth, 0));
        normal = overlap.normal;
        if (overlap.depth > depth) {
            depth = overlap.depth;
            meeting->deepest = index;
        }
    }
    return depth;
}

static bool has_crossed(const Encounter *encounter) {
    bool crossed = false;
    for (int i = 0; i < PROBES; i++) {
        crossed |= !dvec_is_zero(encounter->passages[i].way);
    }
    return crossed;
}

static void forget_crossings(Encounter *encounter) {
    *encounter =
        (Encounter){.key = encounter->key, .sunk = encounter->sunk, .excused = encounter->excused};
}

// What was put deep into a surface is excused until it has parted from it.
static void settle(Meeting *meeting) {
    const Referee *referee = meeting->referee;
    const SoftWorker *scratch = &meeting->worker->soft;
    Encounter *encounter = &meeting->encounter;
    bool disturbed = meeting->piece && referee->motions.at[meeting->piece->body].disturbed;
    for (uint32_t i = 0; !disturbed && i < scratch->contacts.count; i++) {
        const Part facet = facet_part(meeting->host, scratch->contacts.at[i].facet);
        const Part visitor = visitor_part(meeting, scratch->contacts.at[i].own);
        disturbed = is_disturbed(referee, &facet) || is_disturbed(referee, &visitor);
    }
    if (!disturbed) {
        return;
    }
    forget_crossings(encounter);
    const double depth = depth_at(meeting, 0, (Band){0, INFINITY}, true);
    encounter->excused |= depth > dmax(meeting->deep, rounding);
    if (depth > referee->scenario->tolerances.overlap) {
        encounter->sunk = SUNK_EXCUSED;
    }
}

// Ends an excuse or a passage, if the overlap at some moment allows.
static void take_depth(Meeting *meeting, double depth) {
    Encounter *encounter = &meeting->encounter;
    encounter->excused &= depth > 0;
    if (depth > meeting->deep) {
        return;
    }
    bool through = false;
    for (int i = 0; i < PROBES; i++) {
        through |= encounter->passages[i].through;
    }
    if (through) {
        worker_report(meeting->worker,
                      (Incident){meeting->referee->step, INCIDENT_TUNNELING, encounter->bodies[0],
                                 encounter->bodies[1], SCENARIO_NONE,
                                 vector_in_space(encounter->place), encounter->speed, "m/s"});
    }
    forget_crossings(encounter);
}

static bool lay_trail(const Meeting *meeting, const Part *part, Trail *trail) {
    const TrackedBody *bodies = meeting->referee->bodies.at;
    if (part->piece) {
        // A ball cannot get through a sheet unless its centre does, nor a rope through itself
        // unless its edges do.
        const ScenarioSoft *soft = meeting->host->soft;
        const bool is_rope =
            soft->def.type == PHYSIM_SOFT_ROPE &&
            scenario_soft_of(meeting->referee->scenario, part->piece->body) != soft;
        return trail_of_heart(trail, part->piece, &bodies[part->piece->body].path,
                              HEART_AXES > 0 && (is_rope || part->piece->count > 1),
                              is_rope ? meeting->host->radius : 0, sag_share * meeting->clearance);
    }
    const Path *paths[DIMENSIONS];
    for (uint32_t i = 0; i < part->count; i++) {
        paths[i] = &bodies[part->bodies[i]].path;
    }
    return trail_of_corners(trail, paths, part->count);
}

static int by_time(const void *left, const void *right) {
    const Crossing *a = left;
    const Crossing *b = right;
    ORDER_BY(a->time, b->time)
    ORDER_BY(a->contact, b->contact)
    ORDER_BY(a->probe, b->probe)
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        ORDER_BY(vector_part(a->way, axis), vector_part(b->way, axis))
    }
    return 0;
}

static bool find_crossings(const Meeting *meeting) {
    SoftWorker *scratch = &meeting->worker->soft;
    const FacetContact *contacts = scratch->contacts.at;
    bool ok = true;
    scratch->crossings.count = 0;
    for (uint32_t i = 0; ok && i < scratch->contacts.count; i++) {
        const Part facet = facet_part(meeting->host, contacts[i].facet);
        if (i == 0 || contacts[i].own != contacts[i - 1].own) {
            const Part visitor = visitor_part(meeting, contacts[i].own);
            ok = lay_trail(meeting, &visitor, &scratch->visitor);
        }
        ok = ok && lay_trail(meeting, &facet, &scratch->facet) &&
             trails_cross(&scratch->visitor, &scratch->facet, i, &scratch->crossings);
    }
    if (scratch->crossings.count > 1) {
        qsort(scratch->crossings.at, scratch->crossings.count, sizeof(Crossing), by_time);
    }
    return ok;
}

// The two bodies of a contact that are nearest a place.
static void name_bodies(const Meeting *meeting, uint32_t contact, DVec place, double time,
                        uint32_t *bodies) {
    const FacetContact *own = &meeting->worker->soft.contacts.at[contact];
    const Part parts[] = {visitor_part(meeting, own->own), facet_part(meeting->host, own->facet)};
    for (int i = 0; i < 2; i++) {
        bodies[i] = body_nearest(meeting->referee, &parts[i], place, time);
    }
}

// Crossings at one instant are one, of the edge or the corner that their facets share.
static void take_crossings(Meeting *meeting, const Crossing *first, const Crossing *end) {
    Encounter *encounter = &meeting->encounter;
    if (!has_crossed(encounter)) {
        name_bodies(meeting, first->contact, first->place, first->time, encounter->bodies);
        encounter->place = first->place;
        encounter->speed = first->speed * meeting->referee->scenario->hz;
    }
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        Passage *passage = &encounter->passages[probe];
        DVec way = {0};
        bool slices = false;
        for (const Crossing *crossing = first; crossing < end; crossing++) {
            if (crossing->probe == probe) {
                way = dvec_add(way, crossing->way);
                slices = crossing->slices;
            }
        }
        if (dvec_is_zero(way)) {
            continue;
        }
        if (dvec_is_zero(passage->way)) {
            *passage = (Passage){dvec_unit(way), !slices};
        } else {
            passage->through = dvec_dot(passage->way, dvec_unit(way)) > cosine_of_same_way;
        }
    }
}

// Whether it is clear is asked halfway between each two crossings.
static void follow(Meeting *meeting) {
    const CrossingArray *crossings = &meeting->worker->soft.crossings;
    Encounter *encounter = &meeting->encounter;
    double last = 0;
    for (uint32_t first = 0, end = 0; first < crossings->count; first = end) {
        const double time = crossings->at[first].time;
        while (end < crossings->count && crossings->at[end].time <= time + instant) {
            end++;
        }
        if (encounter->excused || has_crossed(encounter)) {
            const double limit = encounter->excused ? 0 : meeting->deep;
            meeting->deepest = crossings->at[first].contact;
            take_depth(meeting, depth_at(meeting, (last + time) / 2, (Band){limit, limit}, false));
        }
        if (!encounter->excused) {
            take_crossings(meeting, crossings->at + first, crossings->at + end);
        }
        last = time;
    }
}

static void report_stay(const Meeting *meeting, double depth) {
    const Referee *referee = meeting->referee;
    const Part visitor =
        visitor_part(meeting, meeting->worker->soft.contacts.at[meeting->deepest].own);
    Draft draft;
    Pose pose;
    const ModelPiece *piece = part_at(referee, &visitor, 1, &draft, &pose);
    uint32_t bodies[2];
    name_bodies(meeting, meeting->deepest, pose_point(&pose, piece->centroid), 1, bodies);
    const DVec place = referee->bodies.at[bodies[1]].path.end.center;
    worker_report(meeting->worker,
                  (Incident){referee->step, INCIDENT_DEEP_OVERLAP, bodies[0], bodies[1],
                             SCENARIO_NONE, vector_in_space(place), depth, "m"});
}

static void conclude(Meeting *meeting) {
    Encounter *encounter = &meeting->encounter;
    const double least = has_crossed(encounter) ? dmin(meeting->deep, 0) : 0;
    const double depth = depth_at(meeting, 1, (Band){least, INFINITY}, false);
    take_depth(meeting, depth);
    double *deepest = &meeting->worker->metrics.values[METRIC_MAX_PENETRATION];
    *deepest = encounter->excused ? *deepest : dmax(depth, *deepest);
    if (depth <= meeting->referee->scenario->tolerances.overlap) {
        encounter->sunk = 0;
    } else if (!encounter->excused && crossings_prolong(meeting->referee, &encounter->sunk)) {
        report_stay(meeting, depth);
    }
}

static int by_key(const void *left, const void *right) {
    ORDER_BY(((const Encounter *)left)->key, ((const Encounter *)right)->key)
    return 0;
}

static Meeting meeting_of(const Referee *referee, uint64_t key, RefereeWorker *worker) {
    const SoftBodies *all = &referee->soft;
    const uint32_t visitor = key_low(key);
    Meeting meeting = {.referee = referee,
                       .worker = worker,
                       .host = &all->tracked.at[key_high(key)],
                       .encounter = {.key = key}};
    double thickness = meeting.host->radius;
    if (visitor & VISITING_ROPE) {
        meeting.rope = &all->tracked.at[visitor & ~VISITING_ROPE];
        thickness += meeting.rope->radius;
    } else {
        meeting.piece = &referee->model.pieces.at[visitor];
        thickness += meeting.piece->inner_radius;
    }
    meeting.clearance = dmax(dmax(thickness, referee->scenario->tolerances.depth) / 2, rounding);
    meeting.deep = thickness - meeting.clearance;
    const Encounter *old = all->encounters.count == 0
                               ? NULL
                               : bsearch(&meeting.encounter, all->encounters.at,
                                         all->encounters.count, sizeof(Encounter), by_key);
    if (old) {
        meeting.encounter = *old;
    }
    return meeting;
}

static bool gather_contacts(Meeting *meeting) {
    const Referee *referee = meeting->referee;
    meeting->worker->soft.contacts.count = 0;
    if (meeting->piece) {
        return find_contacts(meeting, &referee->tight_boxes.at[key_low(meeting->encounter.key)], 0);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < meeting->rope->boxes.count; i++) {
        ok = find_contacts(meeting, &meeting->rope->boxes.at[i], i);
    }
    return ok;
}

// False for want of memory.
static bool judge_visit(Referee *referee, uint32_t visit, RefereeWorker *worker) {
    Meeting meeting = meeting_of(referee, referee->soft.visits.at[visit], worker);
    const Encounter *encounter = &meeting.encounter;
    if (!gather_contacts(&meeting)) {
        return false;
    }
    settle(&meeting);
    if (meeting.nearness && (encounter->excused || encounter->sunk == SUNK_EXCUSED)) {
        meeting.nearness = NEARNESS_EXCUSED;
    }
    referee->soft.nearness.at[visit] = meeting.nearness;
    if (meeting.nearness && meeting.piece) {
        atomic_store_explicit(&referee->motions.at[meeting.piece->body].unexplained, false,
                              memory_order_relaxed);
    }
    if (referee->step > 0) {
        if (!find_crossings(&meeting)) {
            return false;
        }
        follow(&meeting);
        conclude(&meeting);
    }
    return !(encounter->excused || encounter->sunk > 0 || has_crossed(encounter)) ||
           ARRAY_PUSH(&default_allocator, worker->soft.encounters, *encounter);
}

static void judge_task(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    Referee *referee = context;
    RefereeWorker *worker = referee_worker(referee, worker_index);
    for (uint32_t i = begin; i < end; i++) {
        worker->out_of_memory |= !judge_visit(referee, i, worker);
    }
}

bool encounters_judge(Referee *referee) {
    EncounterArray *encounters = &referee->soft.encounters;
    if (referee->soft.tracked.count == 0) {
        return true;
    }
    if (!soft_list_visits(referee)) {
        return false;
    }
    pool_run(referee->pool, judge_task, referee, referee->soft.visits.count, VISITS_PER_BLOCK);
    encounters->count = 0;
    for (uint32_t i = 0; i < referee->worker_count; i++) {
        RefereeWorker *worker = &referee->workers[i];
        if (worker->out_of_memory ||
            !array_take(&encounters->raw, &worker->soft.encounters.raw, sizeof(Encounter))) {
            return false;
        }
    }
    if (encounters->count > 1) {
        qsort(encounters->at, encounters->count, sizeof(Encounter), by_key);
    }
    return true;
}
