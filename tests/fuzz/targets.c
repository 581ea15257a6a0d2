#include "fuzz/targets.h"

#include "physim/snapshot.h"
#include "tool/import/open.h"
#include "tool/run/golden.h"
#include "tool/run/hash.h"
#include "tool/run/lint.h"
#include "tool/run/run.h"
#include "tool/run/snapshot_file.h"
#include "tool/scenario/wide.h"
#include "tool/scenario/write.h"
#include "tool/support/input.h"
#include "tool/trace/reader.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FEW_THINGS = 40, // so few that a scenario is also run
    MOST_SETS = 8,
};

static void require(bool holds, const char *promise, const char *detail) {
    if (!holds) {
        fprintf(stderr, "broken promise: %s: %s\n", promise, detail);
        abort();
    }
}

static void require_explained(bool succeeded, const Error *error) {
    require(succeeded || (error->kind != ERROR_NONE && error->message[0] != '\0'),
            "a failure has a message", "");
}

static Text text_of(const uint8_t *bytes, size_t size) {
    Text text = {0};
    text_add_bytes(&text, bytes, size);
    require(!text.failed && text.at, "there is memory", "");
    return text;
}

// The scenes that settings, traces and snapshots refer to.
static const ScenarioSource *fixed_source(uint32_t dimensions) {
    static const char *const paths[] = {"tests/scenario/everything.json",
                                        "tests/scenario/everything3.json"};
    static ScenarioSource *sources[2];
    ScenarioSource **source = &sources[dimensions - 2];
    Error error;
    require(*source || scenario_source_open(paths[dimensions - 2], source, &error),
            "the fixed scene opens", error.message);
    return *source;
}

static const Scenario *fixed_scenario(uint32_t dimensions) {
    static Scenario *scenarios[2];
    Scenario **scenario = &scenarios[dimensions - 2];
    Error error;
    require(*scenario || scenario_create(fixed_source(dimensions), NULL, scenario, &error),
            "the fixed scene loads", error.message);
    return *scenario;
}

static void check_flat_form(const Scenario *scenario) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    require(stream, "there is memory", "");
    scenario_write(scenario, stream);
    fclose(stream);
    Scenario *again;
    Error error;
    require(scenario_from_text("flat", text, NULL, &again, &error), "the flat form reads back",
            error.message);
    require(scenario_fingerprint(again) == scenario_fingerprint(scenario),
            "the flat form is the same scenario", text);
    scenario_destroy(again);
    free(text);
}

static void check_scenario(const ScenarioSource *source, ScenarioOverrides overrides) {
    Scenario *scenario;
    Error error = {0};
    overrides.method = "clamp";
    overrides.has_steps = true;
    overrides.steps = 2;
    const bool created = scenario_create(source, &overrides, &scenario, &error);
    require_explained(created, &error);
    size_t things = created ? scenario->bodies.count + scenario->joints.count +
                                  scenario->events.count + scenario->expectations.count
                            : 0;
    for (uint32_t i = 0; created && i < scenario->shapes.count; i++) {
        const Physim3ShapeDef def = shape_widen(scenario, &scenario->shapes.at[i]).def;
        things +=
            1 +
            (def.vertex_count + def.rows * def.columns + def.triangle_count + def.quad_count) / 8;
    }
    if (created && things <= FEW_THINGS) {
        check_flat_form(scenario);
        lint_scenario(scenario, "input", &error);
        RunResult result;
        require(run_scenario(scenario, &(RunOptions){0}, &result, &error) ||
                    error.kind == ERROR_RUN,
                "the engine takes a valid scenario", error.message);
        run_result_free(&result);
    }
    scenario_destroy(scenario);
}

static void read_file(const uint8_t *bytes, size_t size, ImportOptions options) {
    Text text = text_of(bytes, size);
    ScenarioSource *source = NULL;
    Error error = {0};
    options.self_contained = true; // an input must not lead to any file
    const bool opened = input_decode("input", &text, &error) &&
                        scenario_source_parse("input", &text, &options, &source, &error);
    require_explained(opened, &error);
    if (opened) {
        check_scenario(source, (ScenarioOverrides){0});
    }
    scenario_source_destroy(source);
    text_free(&text);
}

static void fuzz_file(const uint8_t *bytes, size_t size) {
    read_file(bytes, size, (ImportOptions){0});
}

static void fuzz_map(const uint8_t *bytes, size_t size) {
    read_file(
        bytes, size,
        (ImportOptions){.merge_tiles = size % 2, .probes = size % 4 / 2 * 2, .probe_speed = 9});
}

// A KEY=VALUE on each line.
static void fuzz_settings(const uint8_t *bytes, size_t size) {
    Text text = text_of(bytes, size);
    const char *sets[MOST_SETS];
    ScenarioOverrides overrides = {.sets = sets};
    char *rest;
    for (char *line = strtok_r(text.at, "\n", &rest); line && overrides.set_count < MOST_SETS;
         line = strtok_r(NULL, "\n", &rest)) {
        sets[overrides.set_count++] = line;
    }
    check_scenario(fixed_source(2), overrides);
    check_scenario(fixed_source(3), overrides);
    text_free(&text);
}

static void read_trace(Text *text, const Scenario *scenario) {
    FILE *stream = fmemopen(text->at, text->length, "r");
    TraceReader *reader = NULL;
    Referee *referee = NULL;
    Error error = {0};
    bool going = stream && trace_open_stream(stream, "input", scenario, &reader, &error) &&
                 (!scenario || referee_create(scenario, NULL, &referee, &error));
    // With no scenario there is a frame for every step that the rows pass over.
    for (int frames = 0; going && frames < 100; frames++) {
        Frame frame;
        Verdict verdict;
        const TraceStatus status = trace_next(reader, &frame, &error);
        require_explained(status != TRACE_FAILED, &error);
        going =
            status == TRACE_FRAME && (!referee || referee_step(referee, &frame, &verdict, &error));
    }
    referee_destroy(referee);
    trace_close(reader);
    if (stream) {
        fclose(stream);
    }
}

static void fuzz_trace(const uint8_t *bytes, size_t size) {
    Text text = text_of(bytes, size);
    read_trace(&text, fixed_scenario(2));
    read_trace(&text, fixed_scenario(3));
    read_trace(&text, NULL);
    text_free(&text);
}

static void fuzz_golden(const uint8_t *bytes, size_t size) {
    Text text = text_of(bytes, size);
    Golden golden = {0};
    Error error = {0};
    require_explained(golden_parse("input", text.at, &golden, &error), &error);
    golden_free(&golden);
    text_free(&text);
}

// Mends the checksum that ends a span, or no change would get past it.
static void seal(char *bytes, size_t size) {
    if (size >= WORD) {
        const uint64_t checksum = hash_bytes(bytes, size - WORD, 0);
        memcpy(bytes + size - WORD, &checksum, WORD);
    }
}

static void load_world(char *bytes, size_t size) {
    const PhysimWorldDef def = physim_world_def();
    PhysimWorld *world;
    require(physim_world_create(&def, &world) == PHYSIM_OK, "there is memory", "");
    seal(bytes, size);
    bool going = physim_world_load(world, bytes, size) == PHYSIM_OK;
    for (int step = 0; going && step < 2; step++) {
        going = physim_world_step(world, 1.0 / 120) == PHYSIM_OK;
    }
    physim_world_destroy(world);

    const Physim3WorldDef def3 = physim3_world_def();
    Physim3World *world3;
    require(physim3_world_create(&def3, &world3) == PHYSIM_OK, "there is memory", "");
    going = physim3_world_load(world3, bytes, size) == PHYSIM_OK;
    for (int step = 0; going && step < 2; step++) {
        going = physim3_world_step(world3, 1.0 / 120) == PHYSIM_OK;
    }
    physim3_world_destroy(world3);
}

static void resume_run(Text *file) {
    char path[] = "/tmp/physim-fuzz-XXXXXX";
    const int descriptor = mkstemp(path);
    seal(file->at, file->length);
    require(descriptor >= 0 && write(descriptor, file->at, file->length) == (ssize_t)file->length,
            "a scratch file can be written", path);
    close(descriptor);
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        RunResult result;
        Error error = {0};
        require_explained(run_scenario(fixed_scenario(dimensions), &(RunOptions){.resume = path},
                                       &result, &error),
                          &error);
        run_result_free(&result);
    }
    unlink(path);
}

// A run's snapshot file, whose last block is also given straight to the engine.
static void fuzz_snapshot(const uint8_t *bytes, size_t size) {
    Text file = text_of(bytes, size);
    size_t at = sizeof snapshot_mark + sizeof(Header);
    for (Block block = 0; block < BLOCK_COUNT && at + WORD <= size; block++) {
        uint64_t length;
        memcpy(&length, file.at + at, WORD);
        at += WORD;
        length = length < size - at ? length : size - at;
        if (block == BLOCK_ENGINE) {
            load_world(file.at + at, length);
        }
        at += length;
    }
    resume_run(&file);
    text_free(&file);
}

// The first three differ in the examples that they start from.
const FuzzTarget fuzz_targets[] = {
    {"scenario", fuzz_file}, {"shorthand", fuzz_file},    {"rube", fuzz_file},
    {"tiled", fuzz_map},     {"settings", fuzz_settings}, {"trace", fuzz_trace},
    {"golden", fuzz_golden}, {"snapshot", fuzz_snapshot}, {NULL, NULL},
};
