#include "tool/cli/command.h"
#include "tool/cli/common.h"
#include "tool/import/open.h"
#include "tool/scenario/write.h"

static const Option option_scale = {
    "pixels-per-metre", .kind = OPTION_NUMBER,
    .value = "N",       .help = "a map's scale (default: a tile is a metre wide)",
    .low = 1e-3,        .high = 1e6};
static const Option option_layer = {
    "layer", .kind = OPTION_TEXT, .value = "NAME",
    .help = "a map's layer whose contents are all solid, and no others; * matches any text",
    .repeatable = true};
static const Option option_class = {
    "class", .kind = OPTION_TEXT, .value = "NAME",
    .help = "the class of a map's solid layers, objects and tiles; * matches any text",
    .repeatable = true};
static const Option option_property = {
    "property", .kind = OPTION_TEXT, .value = "NAME",
    .help = "the property that marks a map's solid layers, objects and tiles"};
static const Option option_tiles = {
    "tiles", .kind = OPTION_CHOICE, .value = "HOW",
    .help = "keep tiles apart, a box each (default), or have them merged into outlines",
    .choices = (const char *const[]){"apart", "merged", NULL}};
static const Option option_mesh_scale = {
    "scale",      .kind = OPTION_NUMBER,
    .value = "N", .help = "the metres in a unit of a mesh file (default 1)",
    .low = 1e-6,  .high = 1e6};
static const Option option_up = {"up", .kind = OPTION_CHOICE, .value = "AXIS",
                                 .help = "which axis of a mesh file points up (default y)",
                                 .choices = (const char *const[]){"y", "z", NULL}};
static const Option option_probes = {
    "probes", .kind = OPTION_COUNT, .value = "N",
    .help = "scatter this many moving bodies through a level's open space", .high = 100000};
static const Option option_speed = {"probe-speed", .kind = OPTION_NUMBER, .value = "M/S",
                                    .help = "how fast the probes start (default 50)", .high = 1e6};
static const Option option_size = {
    "probe-size", .kind = OPTION_NUMBER,
    .value = "M", .help = "how wide the probes are (default: half a tile, or to suit a mesh)",
    .low = 1e-4,  .high = 1e6};
static const Option option_seed = {"seed", .kind = OPTION_COUNT, .value = "N",
                                   .help = "picks the probes' places and headings (default 0)",
                                   .high = UINT32_MAX};

static bool read_options(const Arguments *arguments, ImportOptions *options, Error *error) {
    *options = (ImportOptions){
        .pixels_per_metre = argument_number(arguments, &option_scale, 0),
        .property = argument_text(arguments, &option_property, NULL),
        .merge_tiles = argument_count(arguments, &option_tiles, 0) == 1,
        .mesh_scale = argument_number(arguments, &option_mesh_scale, 0),
        .z_up = argument_count(arguments, &option_up, 0) == 1,
        .probes = argument_count(arguments, &option_probes, 0),
        .probe_speed = argument_number(arguments, &option_speed, 50),
        .probe_size = argument_number(arguments, &option_size, 0),
        .seed = argument_count(arguments, &option_seed, 0),
    };
    options->layers = argument_list(arguments, &option_layer, &options->layer_count);
    options->classes = argument_list(arguments, &option_class, &options->class_count);
    const Option *const of_probes[] = {&option_speed, &option_size, &option_seed, NULL};
    for (size_t i = 0; of_probes[i]; i++) {
        if (options->probes == 0 && argument_given(arguments, of_probes[i])) {
            return error_set(error, ERROR_INPUT, "--%s needs --probes", of_probes[i]->name);
        }
    }
    return true;
}

static bool import(const Arguments *arguments, bool *passed, Error *error) {
    *passed = true;
    const char *path = arguments->operands[0];
    const char *output = argument_text(arguments, &option_output, "-");
    const ScenarioOverrides overrides = cli_overrides(arguments);
    ImportOptions options;
    ScenarioSource *source = NULL;
    Scenario *scenario = NULL;
    bool done = scenario_may_save(path, output, error) &&
                read_options(arguments, &options, error) &&
                scenario_source_import(path, &options, &source, error) &&
                scenario_create(source, &overrides, &scenario, error);
    scenario_source_destroy(source);
    if (done) {
        cli_print_warnings(scenario);
        done = scenario_save(scenario, scenario_write, output, error);
    }
    scenario_destroy(scenario);
    return done;
}

const Command command_import = {
    .name = "import",
    .operands = "FILE",
    .fewest = 1,
    .most = 1,
    .summary = "convert a R.U.B.E. export, a Tiled map or a mesh file to a scenario",
    .about = "Reads a R.U.B.E. or b2dJson export, an orthogonal Tiled map in JSON or XML, or a 3D "
             "level in OBJ, STL or glTF, and "
             "prints a flat scenario. Whatever has no equivalent is named in a warning.\n"
             "Every other command takes such a file directly, with the default choices. A map has "
             "no scale and no standard mark for what is solid, so those are guessed unless you "
             "choose them here. With --probes the scenario expects no tunneling and no snags.",
    .examples =
        "physim import car.json -o car-scenario.json\n"
        "physim import level.tmj --layer walls --probes 200 --probe-speed 80 -o probed.json\n"
        "physim import castle.stl --scale 0.001 --up z --probes 200 -o probed.json",
    .options = (const Option *const[]){&option_output, &option_scale, &option_layer, &option_class,
                                       &option_property, &option_tiles, &option_mesh_scale,
                                       &option_up, &option_probes, &option_speed, &option_size,
                                       &option_seed, SCENARIO_OPTIONS, NULL},
    .run = import,
};
