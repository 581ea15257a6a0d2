#include "tool/trace/reader.h"

#include "engine/common/vec3.h"
#include "tool/scenario/arena.h"
#include "tool/scenario/names.h"
#include "tool/support/input.h"
#include "tool/support/number.h"
#include "tool/trace/rows.h"
#include "tool/trace/unwrap.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_STEPS = 1000000000,
};

// What is known of a body from its rows and the scenario's events.
typedef struct Track {
    double step;        // of its last row, or −1
    double angle, spin; // in 2D, that its next turn starts from
    double whole_turns; // that its angles, as written, are short of
    const char *name;
    bool enabled;
    uint32_t listed_at; // the last step whose list of changed bodies has it
} Track;

struct TraceReader {
    const Scenario *scenario;
    TraceRows rows;
    FILE *own_stream;
    TraceRow row; // read ahead, for the next frame or a later one
    uint32_t next_step;
    Agenda agenda;
    bool at_rest, has_waypoints;
    Wrapping wrapping;
    ARRAY(double) states; // packed
    ARRAY(Track) tracks;
    IndexArray changed;
    ARRAY(FrameWaypoint) waypoints;
    Arena arena;
    NameTable names; // of the bodies, with no scenario
};

static bool list_body(TraceReader *reader, uint32_t body) {
    const bool listed = reader->tracks.at[body].listed_at == reader->next_step;
    reader->tracks.at[body].listed_at = reader->next_step;
    return listed || ARRAY_PUSH(&default_allocator, reader->changed, body);
}

static BodyState state_of(const TraceReader *reader, uint32_t body) {
    return packed_state(reader->rows.dimensions, reader->states.at, body);
}

static bool add_body(TraceReader *reader, BodyState state, bool enabled, const char *name) {
    const uint32_t body = reader->tracks.count, dimensions = reader->rows.dimensions;
    const Track track = {-1,      state.plane.angle, state.plane.angular_velocity, 0, name,
                         enabled, UINT32_MAX};
    const size_t size = ((size_t)body + 1) * state_length(dimensions);
    if (!ARRAY_RESIZE(&default_allocator, reader->states, size) ||
        !ARRAY_PUSH(&default_allocator, reader->tracks, track)) {
        return false;
    }
    pack_state(dimensions, reader->states.at, body, &state);
    return list_body(reader, body);
}

bool trace_open_stream(FILE *stream, const char *name, const Scenario *scenario,
                       TraceReader **reader, Error *error) {
    TraceReader *made = calloc(1, sizeof *made);
    *reader = NULL;
    if (!made) {
        error_no_memory(error);
        return false;
    }
    made->scenario = scenario;
    made->rows.dimensions = scenario ? scenario->dimensions : 0;
    made->rows.csv.lines = (Lines){.stream = stream, .name = arena_text(&made->arena, name)};
    bool ok = made->rows.csv.lines.name && (!scenario || agenda_create(scenario, &made->agenda));
    for (uint32_t i = 0; ok && scenario && i < scenario->bodies.count; i++) {
        const ScenarioBody *body = &scenario->bodies.at[i];
        ok = add_body(made, scenario_first_state(scenario, i), DEF_OF(scenario, body, enabled),
                      body->name);
    }
    if (!(ok || error_no_memory(error)) || !rows_read_header(&made->rows, error)) {
        trace_close(made);
        return false;
    }
    *reader = made;
    return true;
}

bool trace_open(const char *path, const Scenario *scenario, TraceReader **reader, Error *error) {
    FILE *own = strcmp(path, "-") == 0 ? NULL : fopen(path, "rb");
    *reader = NULL;
    if (!own && strcmp(path, "-") != 0) {
        return input_failed(path, error);
    }
    if (trace_open_stream(own ? own : stdin, input_name(path), scenario, reader, error)) {
        (*reader)->own_stream = own;
        return true;
    }
    if (own) {
        fclose(own);
    }
    return false;
}

void trace_close(TraceReader *reader) {
    if (!reader) {
        return;
    }
    if (reader->own_stream) {
        fclose(reader->own_stream);
    }
    csv_free(&reader->rows.csv);
    ARRAY_FREE(&default_allocator, reader->states);
    ARRAY_FREE(&default_allocator, reader->tracks);
    ARRAY_FREE(&default_allocator, reader->changed);
    ARRAY_FREE(&default_allocator, reader->waypoints);
    agenda_free(&reader->agenda);
    names_free(&reader->names);
    arena_free(&reader->arena);
    free(reader);
}

// With no scenario, a body exists once a row has named it.
static bool meet_body(TraceReader *reader, uint32_t *body, Error *error) {
    const TraceRow *row = &reader->row;
    const char *name = NULL;
    *body = row->index >= 0 ? (uint32_t)row->index : names_find(&reader->names, row->body);
    if (row->index < 0 && *body == SCENARIO_NONE) {
        *body = reader->tracks.count;
        name = arena_text(&reader->arena, row->body);
        if (!name || !names_add(&reader->names, name, *body)) {
            return error_no_memory(error);
        }
    }
    if (*body >= PHYSIM_MAX_BODIES) {
        return csv_fail(&reader->rows.csv, error, "body %.60s is past the limit of %d bodies",
                        row->body, PHYSIM_MAX_BODIES);
    }
    while (reader->tracks.count <= *body) {
        if (!add_body(reader, (BodyState){{0}}, false, name)) {
            return error_no_memory(error);
        }
    }
    return true;
}

// A whole number is an index before it is a name.
static bool find_body(TraceReader *reader, uint32_t *body, Error *error) {
    const TraceRow *row = &reader->row;
    if (!reader->scenario) {
        return meet_body(reader, body, error);
    }
    *body = row->index >= 0 && row->index < reader->tracks.count
                ? (uint32_t)row->index
                : scenario_find_body(reader->scenario, row->body);
    return *body != SCENARIO_NONE ||
           csv_fail(&reader->rows.csv, error,
                    "the scenario has no body \"%.60s\"; give a name, or an index below %u",
                    row->body, reader->tracks.count);
}

// Shows the angles still to come to `wrapping`. A mistake among them waits for its turn.
static bool preview_angles(TraceReader *reader, Error *error) {
    TraceRows ahead = reader->rows;
    off_t place = 0;
    bool ok = csv_fork(&reader->rows.csv, &ahead.csv, &place, error);
    TraceRow row;
    Error ignored;
    while (ok && rows_next(&ahead, &row, &ignored) && row.body &&
           wrapping_admits(&reader->wrapping, row.state.plane.angle)) {
    }
    csv_free(&ahead.csv);
    return ok && lines_return(&reader->rows.csv.lines, place, error);
}

// Angles should never be wrapped, so they are taken as written unless the whole trace could be.
static bool unwrap(TraceReader *reader, Track *track, Error *error) {
    TraceRow *row = &reader->row;
    Wrapping *wrapping = &reader->wrapping;
    if (!wrapping_admits(wrapping, row->state.plane.angle)) {
        return true;
    }
    const double since = track->step > row->step - 1 ? track->step : row->step - 1;
    const double time = row->step > 0 ? (row->step - since) / reader->scenario->hz : 0;
    const Turn turn = {row->state.plane.angle + 2 * TRIG_PI * track->whole_turns - track->angle,
                       time * track->spin, time * row->state.plane.angular_velocity};
    const double turns = missing_turns(wrapping, turn);
    if (turns != 0 && !wrapping->seen) {
        if (!preview_angles(reader, error)) {
            return false;
        }
        wrapping->seen = wrapping_admits(wrapping, row->state.plane.angle);
    }
    if (!wrapping->seen) {
        return true;
    }
    track->whole_turns += turns;
    row->state.plane.angle += 2 * TRIG_PI * track->whole_turns;
    return !isnan(turns) ||
           csv_fail(&reader->rows.csv, error,
                    "the angle of body %.60s looks wrapped, and its omega does not tell by how "
                    "many turns; write angles that are never wrapped",
                    row->body);
}

static bool take_rotation(TraceReader *reader, Error *error) {
    PhysimQuat *rotation = &reader->row.state.space.rotation;
    if (quat_dot(*rotation, *rotation) < DBL_MIN) {
        return csv_fail(&reader->rows.csv, error,
                        "the quaternion of body %.60s is zero; no turn is 0,0,0,1",
                        reader->row.body);
    }
    *rotation = reader->scenario ? quat_unit(*rotation) : *rotation;
    return true;
}

static bool take_row(TraceReader *reader, Error *error) {
    const TraceRow *row = &reader->row;
    const double step = reader->next_step;
    if (row->step <= step - 1 || row->step < 0) {
        return csv_fail(&reader->rows.csv, error, "step %s is out of order: steps ascend from 0",
                        NUMBER(row->step));
    }
    uint32_t body = 0;
    if (!find_body(reader, &body, error)) {
        return false;
    }
    Track *track = &reader->tracks.at[body];
    if (row->step <= track->step) {
        return csv_fail(&reader->rows.csv, error,
                        "body %.60s already has a row at step %s; each body's rows must ascend",
                        row->body, NUMBER(track->step));
    }
    if (reader->rows.dimensions == 3 ? !take_rotation(reader, error)
                                     : reader->scenario && !unwrap(reader, track, error)) {
        return false;
    }
    track->step = row->step;
    track->angle = row->state.plane.angle;
    track->spin = row->state.plane.angular_velocity;
    pack_state(reader->rows.dimensions, reader->states.at, body, &row->state);
    reader->has_waypoints |= row->step < step;
    const FrameWaypoint waypoint = {body, row->step - (step - 1), .either = row->state};
    return (list_body(reader, body) &&
            (row->step == step || ARRAY_PUSH(&default_allocator, reader->waypoints, waypoint))) ||
           error_no_memory(error);
}

static bool teleport(TraceReader *reader, const ScenarioEvent *event) {
    const ScenarioEvent jump = {.has_position = event->has_position,
                                .has_angle = event->has_angle,
                                .position = event->position,
                                .angle = event->angle,
                                .rotation = event->rotation};
    const double hz = reader->scenario->hz;
    BodyState state = state_of(reader, event->index);
    if (reader->rows.dimensions == 3) {
        state.space = event_set_state3(&jump, hz, state.space);
    } else {
        state.plane = event_set_state(&jump, hz, state.plane);
    }
    pack_state(reader->rows.dimensions, reader->states.at, event->index, &state);
    return list_body(reader, event->index);
}

// Events move the angle that a turn starts from, and static bodies, which a trace may leave out.
static bool follow_events(TraceReader *reader) {
    const Scenario *scenario = reader->scenario;
    ScenarioEvent next;
    while (agenda_next(&reader->agenda, NULL, reader->next_step, &next)) {
        const ScenarioEvent *event = &next;
        if (event->target != EVENT_BODY) {
            continue;
        }
        Track *track = &reader->tracks.at[event->index];
        track->enabled = event->has_enabled ? event->enabled : track->enabled;
        track->spin = event->has_angular_velocity ? event->angular_velocity.z : track->spin;
        if (event->has_angle) {
            track->angle = event->angle;
            track->whole_turns = 0;
        }
        if (scenario->bodies.at[event->index].def.type == PHYSIM_BODY_STATIC &&
            !teleport(reader, event)) {
            return false;
        }
    }
    return true;
}

// A trace may stop once all is at rest.
static bool check_rest(const TraceReader *reader, Error *error) {
    for (uint32_t body = 0; body < reader->tracks.count; body++) {
        const char *name = reader->tracks.at[body].name;
        const BodyState state = state_of(reader, body);
        if (reader->tracks.at[body].enabled && state_is_moving(reader->rows.dimensions, &state)) {
            return error_set(error, ERROR_INPUT,
                             "%s: the trace ends early, at step %u of %u, with body %.60s still "
                             "moving",
                             reader->rows.csv.lines.name, reader->next_step - 1,
                             reader->scenario->steps, name ? name : NUMBER(body));
        }
    }
    return true;
}

static bool read_ahead(TraceReader *reader, Error *error) {
    return rows_next(&reader->rows, &reader->row, error) &&
           (reader->row.step <= MOST_STEPS ||
            csv_fail(&reader->rows.csv, error, "step %s is past the limit of %d",
                     NUMBER(reader->row.step), MOST_STEPS));
}

static bool read_frame(TraceReader *reader, Error *error) {
    if (reader->next_step == 0) {
        if (!read_ahead(reader, error)) {
            return false;
        }
        if (!reader->row.body && (!reader->scenario || reader->tracks.count > 0)) {
            return error_set(error, ERROR_INPUT, "%s: the trace has no rows",
                             reader->rows.csv.lines.name);
        }
    } else {
        reader->changed.count = reader->waypoints.count = 0;
        if (!reader->row.body && !reader->at_rest && !check_rest(reader, error)) {
            return false;
        }
        reader->at_rest = !reader->row.body;
    }
    if (reader->scenario && !follow_events(reader)) {
        return error_no_memory(error);
    }
    while (reader->row.body && reader->row.step <= reader->next_step) {
        if (!take_row(reader, error) || !read_ahead(reader, error)) {
            return false;
        }
    }
    return true;
}

TraceStatus trace_next(TraceReader *reader, Frame *frame, Error *error) {
    if (reader->scenario ? reader->next_step > reader->scenario->steps
                         : reader->next_step > 0 && !reader->row.body) {
        return TRACE_END;
    }
    if (!read_frame(reader, error)) {
        return TRACE_FAILED;
    }
    *frame = (Frame){reader->next_step++,
                     reader->tracks.count,
                     {.numbers = reader->states.at},
                     reader->changed.at,
                     reader->changed.count,
                     reader->waypoints.at,
                     reader->waypoints.count,
                     NULL,
                     reader->rows.dimensions};
    return TRACE_FRAME;
}

uint32_t trace_dimensions(const TraceReader *reader) {
    return reader->rows.dimensions;
}

bool trace_has_waypoints(const TraceReader *reader) {
    return reader->has_waypoints;
}

const char *trace_body_name(const TraceReader *reader, uint32_t body) {
    return body < reader->tracks.count ? reader->tracks.at[body].name : NULL;
}

bool trace_has_body(const TraceReader *reader, uint32_t body) {
    return body < reader->tracks.count && reader->tracks.at[body].step >= 0;
}
