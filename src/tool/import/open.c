#include "tool/import/open.h"

#include "tool/import/level.h"
#include "tool/import/rube.h"
#include "tool/import/tiled.h"
#include "tool/scenario/write.h"
#include "tool/support/input.h"
#include "tool/support/mesh_file.h"

#include <string.h>

// An import is written out and read back, so that it is checked like any scenario, and so that a
// foreign file and what `physim import` makes of it cannot differ.
static bool read_back(const Scenario *scenario, const char *path, ScenarioSource **source,
                      Error *error) {
    Text text = {0};
    if (!scenario_write_text(scenario, &text, error)) {
        text_free(&text);
        return false;
    }
    Document document;
    if (!document_parse_text(path, &text, &document, error)) {
        return false;
    }
    document.lines.count = 0; // they are not the lines of the user's file
    return scenario_source_create(&document, scenario->warnings, source, error);
}

static bool import(const Document *document, bool is_map, const ImportOptions *options,
                   ScenarioSource **source, Error *error) {
    Conversion c = {.document = document, .scenario = scenario_new(), .error = error};
    if (!c.scenario) {
        return error_no_memory(error);
    }
    if (is_map) {
        tiled_convert(&c, options);
    } else {
        rube_convert(&c);
    }
    const bool imported = !c.failed && read_back(c.scenario, document->path, source, error);
    ARRAY_FREE(&default_allocator, c.points);
    scenario_destroy(c.scenario);
    return imported;
}

static bool asks_for_a_map(const ImportOptions *options) {
    return options->pixels_per_metre != 0 || options->layer_count > 0 || options->class_count > 0 ||
           options->property || options->merge_tiles;
}

static const ImportOptions guesses = {0};

static bool import_mesh(const char *path, const ImportOptions *options, ScenarioSource **source,
                        Error *error) {
    if (asks_for_a_map(options)) {
        return error_set(
            error, ERROR_INPUT,
            "%s: layers, classes, pixels and tiles are choices for a Tiled map, which this is not",
            path);
    }
    Text text = {0};
    Document document;
    if (!level_write(path, options, &text, error)) {
        text_free(&text);
        return false;
    }
    if (!document_parse_text(path, &text, &document, error)) {
        return false;
    }
    document.lines.count = 0;
    return scenario_source_create(&document, (TextList){0}, source, error);
}

bool scenario_source_parse(const char *path, Text *text, const ImportOptions *options,
                           ScenarioSource **source, Error *error) {
    options = options ? options : &guesses;
    *source = NULL;
    Document document;
    if (!parse_json_or_xml(path, text, &document, error)) {
        return false;
    }
    document.self_contained = options->self_contained;
    const bool foreign = !document_is_scenario(&document);
    const bool is_map = foreign && tiled_recognise(document.root);
    bool opened;
    if (options->mesh_scale != 0 || options->z_up) {
        opened =
            error_set(error, ERROR_INPUT,
                      "%s: --scale and --up are choices for a mesh file, which this is not", path);
    } else if (!is_map && (asks_for_a_map(options) || options->probes > 0)) {
        opened = error_set(error, ERROR_INPUT,
                           "%s: layers, classes, scale, tiles and probes are choices "
                           "for a Tiled map, which this is not",
                           path);
    } else if (is_map || (foreign && rube_recognise(document.root))) {
        opened = import(&document, is_map, options, source, error);
    } else {
        opened = scenario_source_create(&document, (TextList){0}, source, error);
    }
    document_free(&document);
    return opened;
}

bool scenario_source_import(const char *path, const ImportOptions *options, ScenarioSource **source,
                            Error *error) {
    Text text = {0};
    *source = NULL;
    if (mesh_file_is_named(path)) {
        return import_mesh(path, options ? options : &guesses, source, error);
    }
    return input_read_text(path, DOCUMENT_MAX_BYTES, &text, error) &&
           scenario_source_parse(input_name(path), &text, options, source, error);
}

bool scenario_source_open(const char *path, ScenarioSource **source, Error *error) {
    return scenario_source_import(path, NULL, source, error);
}

static bool create_once(ScenarioSource *source, const ScenarioOverrides *overrides,
                        Scenario **scenario, Error *error) {
    const bool created = scenario_create(source, overrides, scenario, error);
    scenario_source_destroy(source);
    return created;
}

bool scenario_open(const char *path, const ScenarioOverrides *overrides, Scenario **scenario,
                   Error *error) {
    ScenarioSource *source;
    *scenario = NULL;
    return scenario_source_open(path, &source, error) &&
           create_once(source, overrides, scenario, error);
}

bool scenario_from_text(const char *path, const char *text, const ScenarioOverrides *overrides,
                        Scenario **scenario, Error *error) {
    Text copy = {0};
    ScenarioSource *source;
    *scenario = NULL;
    text_add(&copy, text);
    if (!text_check(&copy, error) || !input_decode(path, &copy, error)) {
        text_free(&copy);
        return false;
    }
    return scenario_source_parse(path, &copy, NULL, &source, error) &&
           create_once(source, overrides, scenario, error);
}
