#include "tool/report/still.h"

#include "tool/report/still_soft.h"
#include "tool/report/still_space.h"
#include "tool/support/escape.h"
#include "tool/support/number.h"

#include <inttypes.h>
#include <string.h>

enum {
    WIDTH = 960, // all in pixels
    GAP = 12,
    CAPTION = 46,
    FOOTER = 24,
    LETTER_WIDTH = 7,
    MOST_TRAILS = 60,
    TRAIL_POINTS = 400,
    GHOSTS = 12, // earlier poses of each body
    SOFT_GHOSTS = 4,
    MOST_GHOSTED = 24,
    MOST_MARKS = 40,
    MARK_SPACING = 16, // pixels
};

static const char incident_colour[] = "#dc2626";

static void write_point(const Panel *panel, const char *before, PhysimVec3 point) {
    panel_write(panel, before, panel_place(panel, point));
}

// With no colour it takes that of where it is used.
static void write_path(const Panel *panel, Patch patch) {
    static const struct {
        const char *attributes;
        double width;
    } styles[LAYER_COUNT] = {[LAYER_SOLID] = {"", 1.2},
                             [LAYER_LINE] = {" fill=\"none\"", 2},
                             [LAYER_SENSOR] = {" fill-opacity=\".08\" stroke-opacity=\".5\"", 1},
                             [LAYER_GUIDE] = {" fill=\"none\" stroke=\"#334155\"", 1}};
    if (!*patch.path) {
        return;
    }
    if (patch.colour) {
        fprintf(panel->stream, "<g fill=\"%s\" stroke=\"%s\">", patch.colour, patch.colour);
    }
    fprintf(panel->stream, "<path d=\"%s\" stroke-width=\"%s\"%s/>%s", patch.path,
            BRIEF(styles[patch.layer].width / panel->scale, 3), styles[patch.layer].attributes,
            patch.colour ? "</g>" : "");
}

// Each look is scaled to pixels.
static void write_looks(const Panel *panel) {
    const Artwork *artwork = &panel->replay->artwork;
    for (uint32_t i = 0; i < artwork->looks.count; i++) {
        const Look *look = &artwork->looks.at[i];
        fprintf(panel->stream, "<g id=\"k%u\" transform=\"scale(%s -%s)\">", i,
                NUMBER(panel->scale), NUMBER(panel->scale));
        Patch patch;
        for (size_t at = look->patches; artwork_next_patch(artwork, &at, &patch);) {
            write_path(panel, patch);
        }
        for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
            write_path(panel, (Patch){layer, NULL, artwork->paths.at + look->paths[layer]});
        }
        fputs("</g>\n", panel->stream);
    }
}

static void write_figure(const Panel *panel, uint32_t figure, Pose pose) {
    const Artwork *artwork = &panel->replay->artwork;
    const bool world = artwork->figures.at[figure].body == SCENARIO_NONE;
    if (artwork->dimensions == 3) {
        still_write_outline(panel, figure, pose);
    } else if (world ||
               panel_nears(panel, figure_extent(artwork, figure, pose, panel->turn), WIDTH)) {
        fprintf(panel->stream, "<use xlink:href=\"#k%u\"", artwork->figures.at[figure].look);
        write_point(panel, " transform=\"translate(", pose.position);
        const double degrees = fmod(-pose.angle * 180 / TRIG_PI, 360);
        fprintf(panel->stream, ") rotate(%s)\"/>\n", NUMBER(round(100 * degrees) / 100 + 0.0));
    }
}

static PhysimVec3 middle_of(const Artwork *artwork, uint32_t figure, Pose pose) {
    return pose_apply(pose, extent_middle(artwork_extent(artwork, figure)));
}

static void write_trail(const Panel *panel, uint32_t figure) {
    const Recording *run = panel->run;
    const uint32_t last = run->frames.count - 1, stride = last / TRAIL_POINTS + 1;
    uint32_t turn = 0;
    fputs("<path d=\"", panel->stream);
    for (uint32_t i = 0; i < last + stride; i += stride) {
        const uint32_t frame = i < last ? i : last;
        for (; turn < run->turns.count && run->turns.at[turn].step < run->frames.at[frame].step;
             turn++) {
            if (run->turns.at[turn].figure == figure) {
                write_point(panel, "L", middle_of(run->artwork, figure, run->turns.at[turn].pose));
            }
        }
        write_point(panel, i == 0 ? "M" : "L",
                    middle_of(run->artwork, figure, recording_pose(run, frame, figure)));
    }
    fputs("\"/>\n", panel->stream);
}

// A ghost is left each time a body has moved far enough from its last, so that they show its path
// however the time was spent.
static void write_ghosts(const Panel *panel, uint32_t figure) {
    const Recording *run = panel->run;
    const double size = extent_size(artwork_extent(run->artwork, figure)),
                 spacing = dmax(size, extent_size(panel->replay->view.box) / (2 * GHOSTS));
    Pose latest = recording_pose(run, 0, figure);
    write_figure(panel, figure, latest);
    for (uint32_t frame = 1, left = 2 * GHOSTS; frame + 1 < run->frames.count && left > 0;
         frame++) {
        const Pose pose = recording_pose(run, frame, figure);
        const double moved = vec3_distance(middle_of(run->artwork, figure, pose),
                                           middle_of(run->artwork, figure, latest));
        if (moved + 0.5 * size * dmin(pose_angle_between(pose, latest), 1) >= spacing) {
            write_figure(panel, figure, latest = pose);
            left--;
        }
    }
}

static void write_soft(const Panel *panel, uint32_t frame, const SoftFigure *soft, bool ghost) {
    still_begin_soft(panel, soft);
    if (soft->facet_size == 2) {
        still_write_soft_line(panel, frame, soft, ghost);
    } else {
        still_write_soft_outline(panel, frame, soft);
    }
    fputs("</g>\n", panel->stream);
}

// The farthest that any of its points is in one frame from where it is in another.
static double soft_travel(const Recording *run, const SoftFigure *soft, uint32_t from,
                          uint32_t to) {
    double travel = 0;
    for (uint32_t i = soft->first_point; i < soft->first_point + soft->point_count; i++) {
        travel =
            dmax(travel, vec3_distance(recording_point(run, from, i), recording_point(run, to, i)));
    }
    return travel;
}

// Its start, and then each shape that is far from that and the others: it may well stay in place.
static void write_soft_ghosts(const Panel *panel, const SoftFigure *soft) {
    const Recording *run = panel->run;
    const double spacing = extent_size(panel->replay->view.box) / GHOSTS;
    uint32_t shown[2 + SOFT_GHOSTS] = {0, run->frames.count - 1};
    write_soft(panel, 0, soft, true);
    for (uint32_t count = 2; count < COUNT_OF(shown); count++) {
        double farthest = spacing;
        for (uint32_t frame = 1; frame < shown[1]; frame++) {
            double least = INFINITY;
            for (uint32_t i = 0; i < count && least > farthest; i++) {
                least = dmin(least, soft_travel(run, soft, shown[i], frame));
            }
            shown[count] = least > farthest ? frame : shown[count];
            farthest = dmax(farthest, least);
        }
        if (shown[count] == 0) {
            return;
        }
        write_soft(panel, shown[count], soft, true);
    }
}

static void write_links(const Panel *panel, uint32_t frame) {
    const Recording *run = panel->run;
    for (uint32_t i = 0; i < run->artwork->links.count; i++) {
        const Link *link = &run->artwork->links.at[i];
        if (recording_is_broken(run, link->joint)) {
            continue;
        }
        for (int end = 0; end < 2; end++) {
            Pose pose = recording_pose(run, frame, link->figures[end]);
            if (link->soft_points[end] != SCENARIO_NONE) {
                pose.position = recording_point(run, frame, link->soft_points[end]);
            }
            write_point(panel, end == 0 ? "<path stroke=\"#334155\" d=\"M" : "L",
                        pose_apply(pose, link->points[end]));
        }
        fputs("\"/>\n", panel->stream);
    }
}

static void write_bodies(const Panel *panel, const char *colour) {
    const Recording *run = panel->run;
    const Artwork *artwork = run->artwork;
    FILE *stream = panel->stream;
    const uint32_t last = run->frames.count - 1;
    fputs("<g fill=\"#d5dbe4\" stroke=\"#64748b\">\n", stream);
    const bool flat = artwork->dimensions == 2;
    fputs(flat ? "" : "<use xlink:href=\"#scenery\"/>\n", stream);
    for (uint32_t i = artwork->moving; flat && i < artwork->figures.count; i++) {
        write_figure(panel, i, artwork->figures.at[i].start);
    }
    fprintf(
        stream,
        "</g>\n<g fill=\"%s\" stroke=\"%s\">\n<g fill-opacity=\".07\" stroke-opacity=\".35\">\n",
        colour, colour);
    for (uint32_t i = 0; i < artwork->moving && artwork->moving <= MOST_GHOSTED; i++) {
        const SoftFigure *soft = artwork_soft(artwork, i);
        if (soft) {
            write_soft_ghosts(panel, soft);
        } else {
            write_ghosts(panel, i);
        }
    }
    fprintf(stream, "</g>\n<g fill=\"none\" stroke-opacity=\"%s\">\n",
            artwork->moving <= MOST_GHOSTED ? ".6" : ".25");
    for (uint32_t i = 0; i < artwork->moving; i += (artwork->moving - 1) / MOST_TRAILS + 1) {
        const SoftFigure *soft = artwork_soft(artwork, i);
        if (!soft || !soft->pinned) {
            write_trail(panel, i);
        }
    }
    fputs("</g>\n<g fill-opacity=\".55\">\n", stream);
    for (uint32_t i = 0; flat && i < artwork->moving; i++) {
        const SoftFigure *soft = artwork_soft(artwork, i);
        if (soft) {
            write_soft(panel, last, soft, false);
        } else {
            write_figure(panel, i, recording_pose(run, last, i));
        }
    }
    if (!flat) {
        still_write_moving(panel, last);
    }
    fputs("</g>\n</g>\n", stream);
    write_links(panel, last);
    still_write_pins(panel, last);
}

static void write_marks(const Panel *panel) {
    const Recording *run = panel->run;
    DVec marked[MOST_MARKS];
    for (uint32_t i = 0, count = 0; i < run->incidents.count && count < MOST_MARKS; i++) {
        const Incident *incident = &run->incidents.at[i];
        const DVec place = panel_place(panel, incident->place);
        uint32_t near = 0;
        while (near < count && dvec_distance(marked[near], place) > MARK_SPACING) {
            near++;
        }
        if (near < count) {
            continue;
        }
        marked[count++] = place;
        char words[DESCRIPTION_SIZE];
        fprintf(panel->stream,
                "<circle cx=\"%s\" cy=\"%s\" r=\"7\" fill=\"none\" stroke=\"%s\" "
                "stroke-width=\"1.8\"><title>step %u: ",
                NUMBER(place.x), NUMBER(place.y), incident_colour, incident->step);
        escape_print(panel->stream, ESCAPE_XML,
                     describe_incident(panel->replay->scenario, incident, words));
        fputs("</title></circle>\n", panel->stream);
    }
}

static void write_breaks(const Panel *panel) {
    for (uint32_t i = 0; i < panel->run->breaks.count && i < MOST_MARKS; i++) {
        const JointBreak *entry = &panel->run->breaks.at[i];
        char words[DESCRIPTION_SIZE];
        write_point(panel, "<path stroke=\"#334155\" stroke-width=\"1.6\" d=\"M", entry->place);
        fprintf(panel->stream, "m-4 -4l8 8m0 -8l-8 8\"><title>step %u: ", entry->step);
        escape_print(panel->stream, ESCAPE_XML,
                     describe_joint(panel->replay->scenario, entry->joint, words));
        fputs(" broke</title></path>\n", panel->stream);
    }
}

// As many kinds as fit across the panel, and then the number of the rest. False if there are none.
static bool write_counts(const Panel *panel) {
    static const char *const nouns[INCIDENT_KIND_COUNT] = {
        "tunneling",    "ghost",         "limit violation", "snag",        "missed sensor",
        "early stop",   "inexact solve", "energy spike",    "energy leak", "momentum error",
        "bounce error", "joint gap",     "deep overlap",    "jump"};
    const int room = (int)panel->size.x / LETTER_WIDTH - (int)sizeof ", 1000 more";
    int written = 0;
    uint64_t rest = 0;
    for (int kind = 0; kind < INCIDENT_KIND_COUNT; kind++) {
        const uint64_t count = panel->run->incident_counts[kind];
        char words[64];
        const int length =
            snprintf(words, sizeof words, "%s%" PRIu64 " %s%s", written ? ", " : "", count,
                     nouns[kind], count > 1 && kind != INCIDENT_TUNNELING ? "s" : "");
        if (count > 0 && (written == 0 || written + length <= room)) {
            fputs(words, panel->stream);
            written += length;
        } else {
            rest += count;
        }
    }
    if (rest > 0) {
        fprintf(panel->stream, ", %" PRIu64 " more", rest);
    }
    return written > 0;
}

static void write_caption(const Panel *panel, const char *colour) {
    const Recording *run = panel->run;
    FILE *stream = panel->stream;
    fprintf(stream, "<text x=\"12\" y=\"20\" font-size=\"15\" font-weight=\"600\" fill=\"%s\">",
            colour);
    escape_print(stream, ESCAPE_XML, run->result.method);
    const bool fault = run->incidents.count > 0 || run->result.status != TRIAL_PASSED;
    fprintf(stream, "</text>\n<text x=\"12\" y=\"37\" fill=\"%s\">",
            fault ? incident_colour : "#475569");
    const char *separator = write_counts(panel) ? ", " : "";
    if (!trial_finished(&run->result)) {
        fputs(separator, stream);
        escape_print(stream, ESCAPE_XML, run->result.message);
    } else if (!*separator) {
        fputs(fault                                  ? "an expectation failed"
              : isnan(run->result.metrics.values[0]) ? "not refereed"
                                                     : "no incidents",
              stream);
    }
    fputs("</text>\n", stream);
}

static void write_panel(const Panel *panel, DVec corner, const char *colour) {
    FILE *stream = panel->stream;
    const int width = (int)panel->size.x, height = (int)panel->size.y;
    fprintf(stream, "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\">\n", (int)corner.x,
            (int)corner.y, width, height + CAPTION);
    fprintf(stream, "<rect width=\"%d\" height=\"%d\" rx=\"8\" fill=\"#f6f8fb\"/>\n", width,
            height + CAPTION);
    write_caption(panel, colour);
    fprintf(stream, "<svg y=\"%d\" width=\"%d\" height=\"%d\">\n", CAPTION, width, height);
    if (panel->run->frames.count > 0) {
        write_bodies(panel, colour);
        write_breaks(panel);
        write_marks(panel);
    }
    fputs("</svg>\n</svg>\n", stream);
}

static void write_footer(const Panel *panel, int y) {
    const Scenario *scenario = panel->replay->scenario;
    const Artwork *artwork = &panel->replay->artwork;
    FILE *stream = panel->stream;
    fprintf(stream, "<text x=\"%d\" y=\"%d\" fill=\"#64748b\">", GAP, y);
    escape_print(stream, ESCAPE_XML, scenario->name);
    fprintf(stream, ": %u steps at %s Hz. Panels are %s m wide; red rings mark incidents.",
            scenario->steps, BRIEF(scenario->hz, 6), BRIEF(panel->size.x / panel->scale, 2));
    const uint32_t bodies = scenario_rigid_count(scenario) + scenario->soft_bodies.count;
    if (artwork->figures.count <= bodies) {
        fprintf(stream, " Thinned to %u of %u bodies.", artwork->figures.count - 1, bodies);
    }
    fputs(artwork->simplified || panel->easel->sketch.coarse ? " Large shapes are thinned." : "",
          stream);
    fputs(artwork->moving > MOST_TRAILS ? " Trails are thinned to a sample." : "", stream);
    fputs("</text>\n", stream);
}

// Aims at a full grid, about 440 pixels tall.
static uint32_t choose_columns(uint32_t panels, double aspect) {
    uint32_t best = 1;
    double best_miss = INFINITY;
    for (uint32_t columns = 1; columns <= panels && columns <= 4; columns++) {
        const uint32_t rows = (panels + columns - 1) / columns;
        const double height = rows * (aspect * WIDTH / columns + CAPTION);
        const double miss =
            dmax(height / 440, 440 / height) * (1 + 0.5 * (rows * columns - panels));
        if (miss < best_miss) {
            best = columns;
            best_miss = miss;
        }
    }
    return best;
}

bool still_write(const Replay *replay, FILE *stream, Error *error) {
    const Extent picture = view_picture(&replay->view);
    const PhysimVec3 sides = extent_sides(picture);
    const double aspect = dclamp(sides.y / sides.x, 0.2, 1.6);
    const uint32_t columns = choose_columns(replay->run_count, aspect);
    const uint32_t rows = (replay->run_count + columns - 1) / columns;
    Easel easel = {0};
    Panel panel = {.replay = replay,
                   .stream = stream,
                   .turn = view_turn(&replay->view),
                   .middle = extent_middle(picture),
                   .easel = &easel};
    panel.size.x = floor((double)(WIDTH - GAP) / columns) - GAP;
    panel.size.y = round(dmin(aspect * panel.size.x, 640));
    panel.scale = number_round(dmin(panel.size.x / sides.x, panel.size.y / sides.y), 4);
    const DVec pitch = dvec_add(panel.size, (DVec){GAP, GAP + CAPTION});
    const int height = (int)(rows * pitch.y) + GAP + FOOTER;
    fprintf(
        stream,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"system-ui, Helvetica, "
        "Arial, sans-serif\" font-size=\"12.5\" stroke-linejoin=\"round\">\n<title>",
        WIDTH, height, WIDTH, height);
    escape_print(stream, ESCAPE_XML, replay->scenario->name);
    fputs("</title>\n<defs>\n", stream);
    (replay->artwork.dimensions == 3 ? still_write_scenery : write_looks)(&panel);
    fprintf(stream, "</defs>\n<rect width=\"%d\" height=\"%d\" rx=\"10\" fill=\"#fff\"/>\n", WIDTH,
            height);
    for (uint32_t i = 0; i < replay->run_count; i++) {
        const uint32_t row = i / columns, column = i % columns;
        panel.run = &replay->runs[i];
        write_panel(&panel, (DVec){GAP + column * pitch.x, GAP + row * pitch.y}, replay_colour(i));
    }
    write_footer(&panel, height - GAP - 2);
    fputs("</svg>\n", stream);
    return easel_free(&easel) || error_no_memory(error);
}
