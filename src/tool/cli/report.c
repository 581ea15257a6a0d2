#include "tool/cli/command.h"
#include "tool/cli/many.h"
#include "tool/import/open.h"
#include "tool/report/page.h"
#include "tool/report/still.h"
#include "tool/support/path.h"

#include <string.h>

static const Option option_outside_trace = {
    .name = "trace",
    .kind = OPTION_FILE,
    .value = "TRACE",
    .repeatable = true,
    .help = "replay this trace of the scenario, from any engine",
};
static const Option option_sweep = {
    .name = "sweep",
    .kind = OPTION_FILE,
    .value = "TABLE",
    .help = "also draw this table of `physim sweep`",
};

static const Option option_view = {
    .name = "view",
    .kind = OPTION_TEXT,
    .value = "LEFT,BOTTOM,RIGHT,TOP",
    .help = "the part of the world to show; in 3D, two corners as X,Y,Z,X,Y,Z (default: where the "
            "action is)",
};
static const Option option_camera = {
    .name = "camera",
    .kind = OPTION_TEXT,
    .value = "AZIMUTH,ELEVATION",
    .help = "where a 3D scene is seen from, in degrees: round from its z axis, and up",
};

// Where the report's parts come from.
typedef struct Inputs {
    const char *scenario, *table; // either may be NULL
    ARRAY(const char *) traces;
} Inputs;

static bool is_table(const char *path) {
    TableFormat format;
    return table_format_of(path, &format, &(Error){0}) &&
           (format == TABLE_CSV || format == TABLE_JSON_LINES);
}

static bool find_inputs(const Arguments *arguments, const char *output, Inputs *inputs,
                        Error *error) {
    const bool only_table = is_table(arguments->operands[0]);
    inputs->scenario = only_table ? NULL : arguments->operands[0];
    inputs->table =
        only_table ? arguments->operands[0] : argument_text(arguments, &option_sweep, NULL);
    size_t count;
    const char *const *traces = argument_list(arguments, &option_outside_trace, &count);
    for (size_t i = 1; i < arguments->operand_count + count; i++) {
        const size_t operands = arguments->operand_count;
        if (!ARRAY_PUSH(&default_allocator, inputs->traces,
                        i < operands ? arguments->operands[i] : traces[i - operands])) {
            return error_no_memory(error);
        }
    }
    if (only_table && (inputs->traces.count > 0 || argument_given(arguments, &option_sweep))) {
        return error_set(error, ERROR_INPUT, "%s: the scenario comes first", inputs->table);
    }
    const bool svg = path_has_extension(output, ".svg");
    if (svg && inputs->table) {
        return error_set(error, ERROR_INPUT, "%s: a sweep's table is drawn only as .html", output);
    }
    return svg || !*path_extension(output) || path_has_extension(output, ".html") ||
           path_has_extension(output, ".htm") ||
           error_set(error, ERROR_INPUT,
                     "%s: the extension picks the format, and must be .html or .svg", output);
}

// Traces stand alone unless a method or an engine is named too.
static bool list_trials(const Arguments *arguments, const Inputs *inputs, Trials *trials,
                        Error *error) {
    const bool named = argument_given(arguments, &option_methods) ||
                       argument_given(arguments, &option_method) ||
                       argument_given(arguments, &option_engine);
    bool ok = (inputs->traces.count > 0 && !named) || cli_trials(arguments, NULL, trials, error);
    for (uint32_t i = 0; ok && i < inputs->traces.count; i++) {
        ok = cli_add_trial(arguments, NULL, trials, error);
        if (ok) {
            Trial *trial = &trials->list.at[trials->list.count - 1];
            trial->options.trace = inputs->traces.at[i];
            trial->name =
                strcmp(trial->options.trace, "-") == 0 ? "trace" : path_base(trial->options.trace);
        }
    }
    return ok;
}

// Returns how many numbers the option has, with commas between them; 0 for anything else.
static size_t read_numbers(const char *at, double *numbers, size_t most) {
    for (size_t count = 0; at && count < most; at++) {
        at = number_scan(at, at + strlen(at), &numbers[count++]);
        if (!at || *at != ',') {
            return at && !*at ? count : 0;
        }
    }
    return 0;
}

// What the options say of the view.
typedef struct Framing {
    uint32_t dimensions; // of the box, or 0 for none
    Extent box;
    bool has_camera;
    double camera[2];
} Framing;

static bool read_framing(const Arguments *arguments, Framing *framing, Error *error) {
    const char *text = argument_text(arguments, &option_view, NULL);
    const char *camera = argument_text(arguments, &option_camera, NULL);
    double n[6] = {0};
    const size_t count = read_numbers(text, n, COUNT_OF(n));
    *framing = (Framing){.dimensions = count == 4 || count == 6 ? (uint32_t)count / 2 : 0,
                         .box = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}},
                         .has_camera = camera != NULL};
    if (count == 4) {
        framing->box = (Extent){{n[0], n[1], 0}, {n[2], n[3], 1e-6}};
    }
    const PhysimVec3 sides = extent_sides(framing->box);
    if (text && !(framing->dimensions && dmin(dmin(sides.x, sides.y), sides.z) >= 1e-6 &&
                  extent_size(framing->box) <= 1e12)) {
        return error_set(error, ERROR_INPUT,
                         "--view takes LEFT,BOTTOM,RIGHT,TOP, as in -5,0,5,4, not \"%s\"; in 3D it "
                         "takes the least x, y and z, and then the greatest",
                         text);
    }
    return !camera ||
           (read_numbers(camera, framing->camera, 2) == 2 && fabs(framing->camera[0]) <= 360 &&
            fabs(framing->camera[1]) <= 90) ||
           error_set(error, ERROR_INPUT,
                     "--camera takes AZIMUTH,ELEVATION, up to 360 and 90 degrees either way, as in "
                     "-30,20, not \"%s\"",
                     camera);
}

static bool apply_framing(const Framing *framing, Replay *replay, Error *error) {
    const uint32_t dimensions = replay->scenario->dimensions;
    View *view = &replay->view;
    if (framing->dimensions && framing->dimensions != dimensions) {
        return error_set(error, ERROR_INPUT, "--view takes %u numbers where \"dimensions\" is %u",
                         2 * dimensions, dimensions);
    }
    if (framing->has_camera && dimensions != 3) {
        return error_set(error, ERROR_INPUT,
                         "--camera is for a scenario whose \"dimensions\" is 3");
    }
    if (framing->dimensions) {
        view->box =
            extent_placed(framing->box, mat3_from_quat(quat_inverse(view->frame)), (PhysimVec3){0});
    }
    if (framing->has_camera) {
        view->azimuth = framing->camera[0] * TRIG_PI / 180;
        view->elevation = framing->camera[1] * TRIG_PI / 180;
    }
    return true;
}

static bool record(const Arguments *arguments, const Inputs *inputs, ReplayUse use, Replay *replay,
                   Error *error) {
    Trials trials = {0};
    ScenarioSource *source = NULL;
    Framing framing;
    const bool ok = read_framing(arguments, &framing, error) &&
                    list_trials(arguments, inputs, &trials, error) &&
                    scenario_source_open(inputs->scenario, &source, error) &&
                    replay_record(source, trials.list.at, trials.list.count, use, replay, error) &&
                    apply_framing(&framing, replay, error);
    if (ok) {
        cli_print_warnings(replay->scenario);
    }
    for (uint32_t i = 0; ok && i < replay->run_count; i++) {
        const TrialResult *result = &replay->runs[i].result;
        if (!trial_finished(result)) {
            cli_warn("%s: %s", result->method, result->message);
        }
    }
    scenario_source_destroy(source);
    cli_trials_free(&trials);
    return ok;
}

static bool report(const Arguments *arguments, bool *passed, Error *error) {
    *passed = true; // an expectation's outcome is data here
    if (!argument_given(arguments, &option_output)) {
        return error_set(error, ERROR_INPUT, "report needs -o FILE.html or -o FILE.svg");
    }
    const char *path;
    Inputs inputs = {0};
    Output output = {0};
    Replay replay = {0};
    bool ok = cli_output_path(arguments, &path, error) &&
              find_inputs(arguments, path, &inputs, error) && output_open(&output, path, error);
    const ReplayUse use = path_has_extension(path, ".svg") ? REPLAY_STILL : REPLAY_PAGE;
    ok = ok && (!inputs.scenario || record(arguments, &inputs, use, &replay, error));
    if (ok && use == REPLAY_STILL) {
        ok = still_write(&replay, output.stream, error);
    } else if (ok) {
        ok = page_write(inputs.scenario ? &replay : NULL, inputs.table, output.stream, error);
    }
    replay_free(&replay);
    ARRAY_FREE(&default_allocator, inputs.traces);
    return cli_close_output(&output, ok, error);
}

const Command command_report = {
    .name = "report",
    .operands = "SCENARIO [TRACE...]",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "draw runs as a replay with plots, or as a picture",
    .about =
        "-o FILE.html is one page that works offline: the methods replay side by side, with "
        "their incidents on a timeline, and plots. -o FILE.svg is a still with motion trails. A "
        "large run is thinned to keep the file under 20 MB, and the report says how.\n"
        "In place of the scenario, a sweep's .csv or .jsonl gives a heat map and a plot of cost "
        "against error.",
    .examples =
        "physim report scenarios/drawer.json --methods discrete,predictive -o drawer.html\n"
        "physim report scenarios/drawer.json --trace other.csv --method guarded -o drawer.svg\n"
        "physim report speeds.csv -o speeds.html",
    .options = (const Option *const[]){&option_output, METHODS_OPTIONS, ENGINE_OPTIONS,
                                       &option_outside_trace, &option_sweep, &option_view,
                                       &option_camera, &option_reference, &option_no_referee,
                                       &option_no_expect_implied, MACHINE_OPTIONS, NULL},
    .run = report,
};
