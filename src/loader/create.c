// Reading a scenario and building its world, with the program's own reader and builder.
#include "loader/loaded.h"
#include "tool/scenario/source.h"
#include "tool/support/utf8.h"

#include <fenv.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

// A program that was built before the definition had `dimensions` knows only 2D worlds.
static const size_t first_def_size = offsetof(PhysimScenarioDef, dimensions);

static bool check_def(const PhysimScenarioDef *def, Error *error) {
    if (!def || (def->size != sizeof *def && def->size != first_def_size) ||
        (def->world && def->world->size != sizeof *def->world)) {
        return error_set(error, ERROR_INPUT,
                         "a definition is NULL, or its `size` is not one that this library knows");
    }
    for (size_t i = 0; i < def->set_count; i++) {
        if (!def->sets || !def->sets[i]) {
            return error_set(error, ERROR_INPUT, "sets[%zu] is NULL", i);
        }
    }
    return def->path || def->bytes ||
           error_set(error, ERROR_INPUT, "the definition has neither a path nor bytes");
}

// The importers would bring three more libraries into a game.
static bool check_native(Document *document, Error *error) {
    if (document_is_scenario(document)) {
        return true;
    }
    error_set(error, ERROR_INPUT,
              "%s: no \"bodies\"; convert a R.U.B.E. export or a Tiled map with `physim import`",
              document->path);
    document_free(document);
    return false;
}

static bool read_scenario(const PhysimScenarioDef *def, Scenario **scenario, Error *error) {
    const ScenarioOverrides overrides = {
        .method = def->method, .sets = def->sets, .set_count = def->set_count};
    Document document;
    ScenarioSource *source = NULL;
    const bool read = (def->bytes ? document_parse(def->path ? def->path : "scenario", def->bytes,
                                                   def->byte_count, &document, error)
                                  : document_read(def->path, &document, error)) &&
                      check_native(&document, error) &&
                      scenario_source_create(&document, (TextList){0}, &source, error) &&
                      scenario_create(source, &overrides, scenario, error);
    scenario_source_destroy(source);
    return read;
}

static bool check_dimensions(const PhysimScenarioDef *def, const Scenario *scenario, Error *error) {
    const uint32_t wanted = def->size == first_def_size ? 2 : def->dimensions;
    return wanted == 0 || wanted == scenario->dimensions ||
           error_set(error, ERROR_INPUT, "%s: it has \"dimensions\": %u, and this program takes %u",
                     def->path ? def->path : "scenario", scenario->dimensions, wanted);
}

static bool index_things(PhysimScenario *loaded) {
    const Scenario *scenario = loaded->scenario;
    bool ok = ARRAY_RESIZE(&default_allocator, loaded->joints, scenario->joints.count);
    for (uint32_t i = 0; ok && i < scenario->joints.count; i++) {
        loaded->joints.at[loaded->built.joints.at[i].index] = i;
    }
    for (uint32_t i = 0; ok && i < scenario->shapes.count; i++) {
        const char *name = scenario->shapes.at[i].name;
        ok = !name || names_find(&loaded->shape_names, name) != SCENARIO_NONE ||
             names_add(&loaded->shape_names, name, i);
    }
    return ok;
}

static bool load(const PhysimScenarioDef *def, PhysimScenario *loaded, Error *error) {
    const PhysimWorldDef world = def->world ? *def->world : physim_world_def();
    const Machine machine = {.threads = world.threads,
                             .simd = world.simd,
                             .profile = world.profile,
                             .allocator = world.allocator,
                             .base = &world};
    if (!read_scenario(def, &loaded->scenario, error) ||
        !check_dimensions(def, loaded->scenario, error) ||
        !build_world(loaded->scenario, machine, &loaded->built, error)) {
        return false;
    }
    loaded->fingerprint = scenario_fingerprint(loaded->scenario);
    return (playback_create(loaded->scenario, &loaded->playback) && index_things(loaded)) ||
           error_no_memory(error);
}

// The reader is written for a program that sets no locale and no rounding mode. A game may set
// both.
static bool load_as_the_program_does(const PhysimScenarioDef *def, PhysimScenario *loaded,
                                     Error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) {
        return error_no_memory(error);
    }
    locale_t callers_locale = uselocale(plain);
    fenv_t callers_arithmetic;
    fegetenv(&callers_arithmetic);
    fesetenv(FE_DFL_ENV);
    const bool ok = load(def, loaded, error);
    fesetenv(&callers_arithmetic);
    uselocale(callers_locale);
    freelocale(plain);
    return ok;
}

PhysimStatus physim_scenario_create(const PhysimScenarioDef *def, PhysimScenario **scenario,
                                    char *message, size_t capacity) {
    Error error = {0};
    *scenario = calloc(1, sizeof **scenario);
    const bool ok =
        check_def(def, &error) &&
        (*scenario ? load_as_the_program_does(def, *scenario, &error) : error_no_memory(&error));
    if (message && capacity > 0) {
        snprintf(message, capacity, "%s", ok ? "" : error.message);
        utf8_mend_cut(message);
    }
    if (ok) {
        return PHYSIM_OK;
    }
    physim_scenario_destroy(*scenario);
    *scenario = NULL;
    return error.kind == ERROR_RUN ? PHYSIM_NO_MEMORY : PHYSIM_INVALID;
}

void physim_scenario_destroy(PhysimScenario *scenario) {
    if (scenario) {
        ARRAY_FREE(&default_allocator, scenario->joints);
        names_free(&scenario->shape_names);
        playback_free(&scenario->playback);
        scenario_world_free(&scenario->built);
        scenario_destroy(scenario->scenario);
        free(scenario);
    }
}

PhysimWorld *physim_scenario_world(const PhysimScenario *scenario) {
    return scenario->built.world;
}

Physim3World *physim_scenario_world3(const PhysimScenario *scenario) {
    return scenario->built.world3;
}

uint32_t physim_scenario_dimensions(const PhysimScenario *scenario) {
    return scenario->scenario->dimensions;
}
