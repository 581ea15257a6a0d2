// A replay as JSON, which page/data.js reads.
#include "tool/report/page.h"

#include "engine/common/sort.h"
#include "tool/batch/figures.h"
#include "tool/report/packing.h"
#include "tool/support/number.h"

#include <string.h>

static void write_rounded(Json *json, const double *values, uint32_t count, double scale) {
    for (uint32_t i = 0; i < count; i++) {
        json_number(json, NULL, round(values[i] * scale) / scale + 0.0);
    }
}

// Below, "x, y" has a z too in 3D, and a quaternion stands for an angle.
static void write_point(Json *json, const Artwork *artwork, PhysimVec3 point) {
    write_rounded(json, (double[]){point.x, point.y, point.z}, artwork->dimensions == 3 ? 3 : 2,
                  artwork->scale);
}

static void write_rotation(Json *json, PhysimQuat q) {
    write_rounded(json, (double[]){q.x, q.y, q.z, q.w}, 4, 1e7);
}

static void write_pose(Json *json, const Artwork *artwork, Pose pose) {
    write_point(json, artwork, pose.position);
    if (artwork->dimensions == 3) {
        write_rotation(json, pose.rotation);
    } else {
        write_rounded(json, &pose.angle, 1, 1e6);
    }
}

// [low x, y, high x, y], and in 3D the frame, the azimuth and the elevation.
static void write_view(Json *json, const Artwork *artwork, const View *view) {
    json_array(json, "view");
    write_point(json, artwork, view->box.low);
    write_point(json, artwork, view->box.high);
    if (artwork->dimensions == 3) {
        write_rotation(json, view->frame);
        write_rounded(json, (double[]){view->azimuth, view->elevation}, 2, 1e6);
    }
    json_end(json);
}

// [solid, line, sensor, guide, middle x, middle y, half width, half height], and then
// [layer, colour, path] for each patch.
static void write_looks(Json *json, const Artwork *artwork) {
    json_array(json, "looks");
    for (uint32_t i = 0; i < artwork->looks.count; i++) {
        const Look *look = &artwork->looks.at[i];
        json_array(json, NULL);
        for (int layer = 0; layer < LAYER_COUNT; layer++) {
            json_string(json, NULL, artwork->paths.at + look->paths[layer]);
        }
        write_point(json, artwork, extent_middle(look->extent));
        write_point(json, artwork, vec3_scale(0.5, extent_sides(look->extent)));
        Patch patch;
        for (size_t at = look->patches; artwork_next_patch(artwork, &at, &patch);) {
            json_array(json, NULL);
            json_number(json, NULL, patch.layer);
            json_string(json, NULL, patch.colour);
            json_string(json, NULL, patch.path);
            json_end(json);
        }
        json_end(json);
    }
    json_end(json);
}

// [name or index, look, type], and then x, y and angle for one that cannot move.
static void write_figures(Json *json, const Scenario *scenario, const Artwork *artwork) {
    json_array(json, "figures");
    for (uint32_t i = 0; i < artwork->figures.count; i++) {
        const Figure *figure = &artwork->figures.at[i];
        const ScenarioSoft *soft = scenario_soft_of(scenario, figure->body);
        const char *name = soft                            ? soft->name
                           : figure->body == SCENARIO_NONE ? ""
                                                           : scenario->bodies.at[figure->body].name;
        json_array(json, NULL);
        if (name) {
            json_string(json, NULL, name);
        } else {
            json_number(json, NULL, figure->body);
        }
        json_number(json, NULL, figure->look);
        json_number(json, NULL, figure->type);
        if (i >= artwork->moving) {
            write_pose(json, artwork, figure->start);
        }
        json_end(json);
    }
    json_end(json);
}

// Points are numbered through all the soft bodies. `particles` has the number of each in its own.
static void write_soft(Json *json, const Scenario *scenario, const Artwork *artwork,
                       uint32_t figure) {
    const SoftFigure *soft = artwork_soft(artwork, figure);
    const ScenarioSoft *own = &scenario->soft_bodies.at[soft->soft];
    const SoftPoint *points = &artwork->soft.points.at[soft->first_point];
    json_object(json, NULL);
    json_number(json, "figure", figure);
    json_number(json, "type", own->def.type);
    json_number(json, "radius", DEF_OF(scenario, own, radius));
    json_string(json, "colour", own->annotation.color);
    json_number(json, "firstPoint", soft->first_point);
    json_array(json, "particles");
    for (uint32_t i = 0; i < soft->point_count; i++) {
        json_number(json, NULL, points[i].body - own->first_particle);
    }
    json_end(json);
    json_array(json, "pins");
    for (uint32_t i = 0; i < soft->point_count; i++) {
        if (points[i].pinned) {
            json_number(json, NULL, soft->first_point + i);
        }
    }
    json_end(json);
    json_number(json, "facetSize", soft->facet_size);
    json_array(json, "corners");
    for (uint32_t i = 0; i < soft->corner_count; i++) {
        json_number(json, NULL, artwork->soft.corners.at[soft->first_corner + i]);
    }
    json_end(json);
    json_end(json);
}

static void write_soft_bodies(Json *json, const Scenario *scenario, const Artwork *artwork) {
    json_number(json, "softBodies", scenario->soft_bodies.count);
    json_number(json, "particles", scenario->bodies.count - scenario_rigid_count(scenario));
    json_number(json, "points", artwork->soft.points.count);
    json_bool(json, "perishable", artwork->soft.perishable);
    json_array(json, "softs");
    for (uint32_t i = artwork_rigid_moving(artwork); i < artwork->moving; i++) {
        write_soft(json, scenario, artwork, i);
    }
    json_end(json);
}

// [figure, x, y, figure, x, y, joint]. At a particle, -1 - its point stands for the figure.
static void write_links(Json *json, const Artwork *artwork) {
    json_array(json, "links");
    for (uint32_t i = 0; i < artwork->links.count; i++) {
        json_array(json, NULL);
        for (int end = 0; end < 2; end++) {
            const uint32_t point = artwork->links.at[i].soft_points[end];
            json_number(json, NULL,
                        point == SCENARIO_NONE ? artwork->links.at[i].figures[end] : -1.0 - point);
            write_point(json, artwork, artwork->links.at[i].points[end]);
        }
        json_number(json, NULL, artwork->links.at[i].joint);
        json_end(json);
    }
    json_end(json);
}

// [step, kind, words, x, y, figures...]
static void write_incident(Json *json, const Replay *replay, const Incident *incident) {
    const Scenario *scenario = replay->scenario;
    const ScenarioJoint *joint =
        incident->joint != SCENARIO_NONE ? &scenario->joints.at[incident->joint] : NULL;
    const uint32_t bodies[] = {joint ? joint->b : incident->body_a,
                               joint ? joint->a : incident->body_b};
    char words[DESCRIPTION_SIZE];
    json_array(json, NULL);
    json_number(json, NULL, incident->step);
    json_number(json, NULL, incident->kind);
    json_string(json, NULL, describe_incident(scenario, incident, words));
    write_point(json, &replay->artwork, incident->place);
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        if (bodies[i] != SCENARIO_NONE &&
            replay->artwork.figure_of.at[bodies[i]] != SCENARIO_NONE) {
            json_number(json, NULL, replay->artwork.figure_of.at[bodies[i]]);
        }
    }
    json_end(json);
}

// In its own run, and in each other that reached the step and could be made to keep it.
static bool has_frames(const Replay *replay, const Packed *packed, const Recording *own,
                       uint32_t step) {
    for (uint32_t i = 0; i < replay->run_count; i++) {
        const Recording *run = &replay->runs[i];
        const uint32_t frames = run->frames.count;
        const bool needed = run == own || (run->repeatable && frames > 0 &&
                                           run->frames.at[frames - 1].step >= step);
        if (needed && !keys_contain(&packed[i].steps, step)) {
            return false;
        }
    }
    return true;
}

static void write_expectations(Json *json, const Recording *run) {
    json_number(json, "skipped", run->skipped_expectations);
    json_array(json, "failures");
    for (size_t at = 0; at < run->failures.length; at += strlen(run->failures.at + at) + 1) {
        json_string(json, NULL, run->failures.at + at);
    }
    json_end(json);
}

static void write_incidents(Json *json, const Replay *replay, const Packed *packed,
                            const Recording *run) {
    json_array(json, "incidentCounts");
    for (int kind = 0; kind < INCIDENT_KIND_COUNT; kind++) {
        json_number(json, NULL, (double)run->incident_counts[kind]);
    }
    json_end(json);
    json_array(json, "incidents");
    for (uint32_t i = 0; i < run->incidents.count; i++) {
        if (has_frames(replay, packed, run, run->incidents.at[i].step)) {
            write_incident(json, replay, &run->incidents.at[i]);
        }
    }
    json_end(json);
}

// [step, joint, its name in words, x, y]
static void write_breaks(Json *json, const Replay *replay, const Recording *run) {
    json_array(json, "breaks");
    for (uint32_t i = 0; i < run->breaks.count; i++) {
        const JointBreak *entry = &run->breaks.at[i];
        char words[DESCRIPTION_SIZE];
        json_array(json, NULL);
        json_number(json, NULL, entry->step);
        json_number(json, NULL, entry->joint);
        json_string(json, NULL, describe_joint(replay->scenario, entry->joint, words));
        write_point(json, &replay->artwork, entry->place);
        json_end(json);
    }
    json_end(json);
}

static void write_plots(Json *json, const Recording *run) {
    static const char *const names[SERIES_COUNT] = {"limitLinear", "limitAngular", "penetration",
                                                    "jointError",  "energy",       "stepTime"};
    json_number(json, "bucket", run->bucket);
    json_object(json, "series");
    for (int series = 0; series < SERIES_COUNT; series++) {
        json_array(json, names[series]);
        for (uint32_t i = 0; i < run->plot.count; i++) {
            json_number(
                json, NULL,
                number_round(run->plot.at[i].values[series], series == SERIES_ENERGY ? 7 : 3));
        }
        json_end(json);
    }
    json_end(json);
}

static void write_motion(Json *json, const Recording *run, const Packed *packed) {
    json_number(json, "stride", packed->stride);
    json_array(json, "steps");
    for (uint32_t i = 0; i < packed->steps.count; i++) {
        json_number(json, NULL, (double)packed->steps.at[i]);
    }
    json_end(json);
    json_string(json, "poses", text_string(&packed->text));
    json_bool(json, "turnsDropped", run->turns_dropped);
    json_array(json, "turns"); // [figure, step, x, y, angle]
    for (uint32_t i = 0; i < run->turns.count; i++) {
        json_array(json, NULL);
        json_number(json, NULL, run->turns.at[i].figure);
        json_number(json, NULL, round(run->turns.at[i].step * 1e6) / 1e6);
        write_pose(json, run->artwork, run->turns.at[i].pose);
        json_end(json);
    }
    json_end(json);
}

static void put_result(TableRow row, const TrialResult *result) {
    put_text(row, "method", result->method);
    put_status(row, result->status);
    put_text(row, "message", result->message);
    put_figures(row, result);
    put_verdict(row, result);
    put_later_figures(row, result);
}

static bool write_results(Json *json, const Replay *replay, Error *error) {
    Table table = {0};
    put_result((TableRow){&table, true}, &replay->runs[0].result);
    for (uint32_t i = 0; i < replay->run_count; i++) {
        put_result((TableRow){&table, false}, &replay->runs[i].result);
    }
    const bool ok = table_json(&table, json, "results", error);
    table_free(&table);
    return ok;
}

bool page_write_replay(const Replay *replay, size_t budget, Json *json, Error *error) {
    const Scenario *scenario = replay->scenario;
    const Artwork *artwork = &replay->artwork;
    json_object(json, "replay");
    json_string(json, "description", scenario->description);
    json_number(json, "dimensions", scenario->dimensions);
    json_number(json, "hz", scenario->hz);
    json_number(json, "steps", scenario->steps);
    json_number(json, "bodies", scenario_rigid_count(scenario));
    json_number(json, "joints", scenario->joints.count);
    json_number(json, "expectations", scenario->expectations.count);
    json_number(json, "moving", artwork->moving);
    json_bool(json, "simplified", artwork->simplified);
    json_number(json, "lengthScale", artwork->scale);
    json_number(json, "angleScale", angle_scale(artwork->dimensions));
    write_view(json, artwork, &replay->view);
    write_looks(json, artwork);
    write_figures(json, scenario, artwork);
    write_soft_bodies(json, scenario, artwork);
    write_links(json, artwork);
    bool ok = write_results(json, replay, error);
    Packed packed[MOST_REPLAYED] = {0};
    for (uint32_t i = 0; ok && i < replay->run_count; i++) {
        ok = packed_create(&replay->runs[i], budget / replay->run_count, &packed[i], error);
    }
    json_array(json, "runs");
    for (uint32_t i = 0; ok && i < replay->run_count; i++) {
        const Recording *run = &replay->runs[i];
        json_object(json, NULL);
        json_bool(json, "approximate", run->approximate && run->frames.count > 0);
        write_expectations(json, run);
        write_incidents(json, replay, packed, run);
        write_breaks(json, replay, run);
        write_plots(json, run);
        write_motion(json, run, &packed[i]);
        json_end(json);
    }
    json_end(json);
    json_end(json);
    for (uint32_t i = 0; i < replay->run_count; i++) {
        packed_free(&packed[i]);
    }
    return ok;
}
