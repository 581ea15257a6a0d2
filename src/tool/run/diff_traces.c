#include "engine/2d/math/dvec.h"
#include "tool/run/difference.h"
#include "tool/run/fields.h"
#include "tool/scenario/arena.h"
#include "tool/scenario/names.h"
#include "tool/support/number.h"
#include "tool/trace/reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct Side {
    TraceReader *reader;
    Frame frame;
    bool ended;
    IndexArray pair_of;             // for each of its bodies, or SCENARIO_NONE before its first row
    ARRAY(FrameWaypoint) waypoints; // of the frame, by pair and then by time; `body` is the pair
} Side;

// One body, as each side numbers it. They may differ where traces give names.
typedef struct BodyMatch {
    uint32_t body[2]; // SCENARIO_NONE while that side has had no row for it
    uint32_t checked; // one more than the last step at which it was compared
} BodyMatch;

typedef struct TraceDiff {
    const Record *records;
    const DiffOptions *options;
    Difference *difference;
    Side sides[2];
    ARRAY(BodyMatch) pairs;
    NameTable keys; // from a name, or an index as text, to a pair
    Arena arena;
    uint32_t dimensions, step;
} TraceDiff;

static bool meet(TraceDiff *diff, int side, uint32_t body) {
    Side *own = &diff->sides[side];
    while (own->pair_of.count <= body) {
        if (!ARRAY_PUSH(&default_allocator, own->pair_of, SCENARIO_NONE)) {
            return false;
        }
    }
    if (own->pair_of.at[body] != SCENARIO_NONE ||
        !(diff->options->scenario || trace_has_body(own->reader, body))) {
        return true;
    }
    char index[NUMBER_SIZE];
    const char *name = diff->options->scenario ? NULL : trace_body_name(own->reader, body);
    const char *key = name ? name : number_format(body, index);
    uint32_t pair = names_find(&diff->keys, key);
    if (pair == SCENARIO_NONE) {
        pair = diff->pairs.count;
        key = arena_text(&diff->arena, key);
        if (!key || !names_add(&diff->keys, key, pair) ||
            !ARRAY_PUSH(&default_allocator, diff->pairs,
                        (BodyMatch){{SCENARIO_NONE, SCENARIO_NONE}, 0})) {
            return false;
        }
    }
    own->pair_of.at[body] = pair;
    diff->pairs.at[pair].body[side] = body;
    return true;
}

// After its end a trace's last frame stays, with nothing changed.
static bool advance(TraceDiff *diff, int side, Error *error) {
    Side *own = &diff->sides[side];
    const TraceStatus status = own->ended ? TRACE_END : trace_next(own->reader, &own->frame, error);
    if (status == TRACE_END) {
        own->ended = true;
        own->frame.changed_count = own->frame.waypoint_count = 0;
    }
    for (uint32_t i = 0; status == TRACE_FRAME && i < own->frame.changed_count; i++) {
        if (!meet(diff, side, own->frame.changed[i])) {
            return error_no_memory(error);
        }
    }
    return status != TRACE_FAILED;
}

// Of the bodies that differ in a step, the one with the lowest index is reported. Returns whether
// this is that one so far.
static bool blame(TraceDiff *diff, const BodyMatch *pair, DifferenceKind kind, double step) {
    Difference *difference = diff->difference;
    const int side = pair->body[0] == SCENARIO_NONE;
    if (difference->bodies++ > 0 && pair->body[side] >= difference->body) {
        return false;
    }
    const char *name = trace_body_name(diff->sides[side].reader, pair->body[side]);
    difference->kind = kind;
    difference->step = step;
    difference->side = side;
    difference->body = pair->body[side];
    *difference->field = '\0';
    text_cut(&difference->body_name, 0);
    text_add(&difference->body_name, name ? name : "");
    return true;
}

static void compare_states(TraceDiff *diff, const BodyMatch *pair, BodyState a, BodyState b,
                           double step) {
    Difference *difference = diff->difference;
    const StateDifference found = states_compare(diff->dimensions, a, b, diff->options->tolerance);
    if (diff->options->loose) {
        difference->largest = dmax(difference->largest, found.largest);
    }
    if (found.field && blame(diff, pair, DIFFERENCE_VALUE, step)) {
        snprintf(difference->field, sizeof difference->field, "%s", found.field);
        memcpy(difference->values, found.values, sizeof found.values);
    }
}

// A trace may leave out a body that is still.
static void compare_pair(TraceDiff *diff, BodyMatch *pair) {
    if (pair->checked == diff->step + 1) {
        return;
    }
    pair->checked = diff->step + 1;
    BodyState states[2] = {{{0}}, {{0}}};
    for (int side = 0; side < 2; side++) {
        if (pair->body[side] != SCENARIO_NONE) {
            states[side] = frame_state(&diff->sides[side].frame, pair->body[side]);
        }
    }
    if (pair->body[0] != SCENARIO_NONE && pair->body[1] != SCENARIO_NONE) {
        compare_states(diff, pair, states[0], states[1], diff->step);
    } else if (state_is_moving(diff->dimensions, &states[0]) ||
               state_is_moving(diff->dimensions, &states[1])) {
        blame(diff, pair, DIFFERENCE_BODY, diff->step);
    }
}

static int waypoint_order(const void *a, const void *b) {
    const FrameWaypoint *left = a;
    const FrameWaypoint *right = b;
    if (left->body != right->body) {
        return left->body < right->body ? -1 : 1;
    }
    return (left->fraction > right->fraction) - (left->fraction < right->fraction);
}

static bool sort_waypoints(Side *side) {
    if (!ARRAY_RESIZE(&default_allocator, side->waypoints, side->frame.waypoint_count)) {
        return false;
    }
    for (uint32_t i = 0; i < side->waypoints.count; i++) {
        side->waypoints.at[i] = side->frame.waypoints[i];
        side->waypoints.at[i].body = side->pair_of.at[side->frame.waypoints[i].body];
    }
    if (side->waypoints.count > 1) {
        qsort(side->waypoints.at, side->waypoints.count, sizeof(FrameWaypoint), waypoint_order);
    }
    return true;
}

static void compare_waypoints(TraceDiff *diff) {
    const Side *a = &diff->sides[0];
    const Side *b = &diff->sides[1];
    for (uint32_t i = 0; diff->difference->kind == DIFFERENCE_NONE; i++) {
        const bool in_a = i < a->waypoints.count;
        const bool in_b = i < b->waypoints.count;
        if (!in_a && !in_b) {
            break;
        }
        const int order =
            in_a && in_b ? waypoint_order(&a->waypoints.at[i], &b->waypoints.at[i]) : in_b - in_a;
        const FrameWaypoint *first = order > 0 ? &b->waypoints.at[i] : &a->waypoints.at[i];
        const BodyMatch *pair = &diff->pairs.at[first->body];
        const double step = diff->step - 1.0 + first->fraction;
        if (order == 0) {
            compare_states(diff, pair, first->either, b->waypoints.at[i].either, step);
        } else {
            blame(diff, pair, DIFFERENCE_WAYPOINT, step);
            diff->difference->side = order > 0;
        }
    }
}

// States come before waypoints, since only they are hashed.
static bool compare_step(TraceDiff *diff, Error *error) {
    for (int side = 0; side < 2; side++) {
        const Side *own = &diff->sides[side];
        for (uint32_t i = 0; i < own->frame.changed_count; i++) {
            const uint32_t pair = own->pair_of.at[own->frame.changed[i]];
            if (pair != SCENARIO_NONE) {
                compare_pair(diff, &diff->pairs.at[pair]);
            }
        }
    }
    if (diff->options->loose || diff->step == diff->difference->first_step) {
        return true;
    }
    if (!sort_waypoints(&diff->sides[0]) || !sort_waypoints(&diff->sides[1])) {
        return error_no_memory(error);
    }
    compare_waypoints(diff);
    return true;
}

// A trace may stop once all is at rest, and then stands for that rest going on.
static void check_end(TraceDiff *diff, int side) {
    const Frame *frame = &diff->sides[side].frame;
    if (!diff->sides[side].ended || diff->step != frame->step + 1) {
        return;
    }
    for (uint32_t i = 0; i < frame->body_count; i++) {
        const BodyState state = frame_state(frame, i);
        if (state_is_moving(diff->dimensions, &state)) {
            diff->difference->kind = DIFFERENCE_STEP;
            diff->difference->step = diff->step;
            diff->difference->side = !side;
            return;
        }
    }
    text_printf(&diff->difference->notes, "%s ends at step %u, with everything at rest\n",
                diff->records[side].name, frame->step);
}

static void note_unpaired(const TraceDiff *diff) {
    uint32_t unpaired = 0;
    for (uint32_t i = 0; i < diff->pairs.count; i++) {
        const BodyMatch *pair = &diff->pairs.at[i];
        unpaired += pair->body[0] == SCENARIO_NONE || pair->body[1] == SCENARIO_NONE;
    }
    if (unpaired > 0) {
        text_printf(&diff->difference->notes,
                    "bodies in only one of the traces: %u; --scenario matches names with indices, "
                    "and fills in bodies that are left out\n",
                    unpaired);
    }
}

static bool compare_traces(TraceDiff *diff, Error *error) {
    Difference *difference = diff->difference;
    Side *sides = diff->sides;
    diff->dimensions = trace_dimensions(sides[0].reader);
    if (diff->dimensions != trace_dimensions(sides[1].reader)) {
        return error_set(error, ERROR_INPUT, "%s has %u dimensions, and %s has %u",
                         diff->records[0].name, diff->dimensions, diff->records[1].name,
                         trace_dimensions(sides[1].reader));
    }
    for (; difference->kind == DIFFERENCE_NONE; diff->step++) {
        if (!advance(diff, 0, error) || !advance(diff, 1, error)) {
            return false;
        }
        if (sides[0].ended && sides[1].ended) {
            break;
        }
        // The trace of a resumed run starts late.
        if (sides[0].frame.body_count == 0 || sides[1].frame.body_count == 0) {
            difference->first_step = diff->step + 1;
            if (sides[0].ended || sides[1].ended) {
                return error_set(error, ERROR_INPUT, "the traces have no step in common");
            }
            continue;
        }
        check_end(diff, 0);
        check_end(diff, 1);
        if (difference->kind == DIFFERENCE_NONE && !compare_step(diff, error)) {
            return false;
        }
        difference->last_step = diff->step;
    }
    note_unpaired(diff);
    return true;
}

bool diff_traces(const Record records[2], const DiffOptions *options, Difference *difference,
                 Error *error) {
    TraceDiff diff = {.records = records, .options = options, .difference = difference};
    bool ok = true;
    for (int side = 0; ok && side < 2; side++) {
        ok = trace_open_stream(records[side].stream, records[side].name, options->scenario,
                               &diff.sides[side].reader, error);
    }
    ok = ok && compare_traces(&diff, error);
    for (int side = 0; side < 2; side++) {
        trace_close(diff.sides[side].reader);
        ARRAY_FREE(&default_allocator, diff.sides[side].pair_of);
        ARRAY_FREE(&default_allocator, diff.sides[side].waypoints);
    }
    ARRAY_FREE(&default_allocator, diff.pairs);
    names_free(&diff.keys);
    arena_free(&diff.arena);
    return ok;
}
