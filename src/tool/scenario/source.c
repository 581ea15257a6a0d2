#include "tool/scenario/changes.h"
#include "tool/scenario/expression.h"
#include "tool/scenario/forms.h"
#include "tool/scenario/words.h"
#include "tool/support/path.h"

#include <stdlib.h>
#include <string.h>

// The rate and length that the file gives, and those that are asked for from outside.
typedef struct Timing {
    double file_hz, hz;
    uint32_t file_steps, steps;
    bool has_steps;
} Timing;

static bool check_format(const Scope *scope, const cJSON *root) {
    if (!cJSON_IsObject(root)) {
        return unexpected(scope->reader, root, "an object with a list of \"bodies\"");
    }
    const cJSON *node = json_member(root, "format");
    uint32_t format = SCENARIO_FORMAT;
    if (node && !read_whole(scope, node, DOMAIN_UNSIGNED, &format)) {
        return false;
    }
    return format == SCENARIO_FORMAT ||
           mistake(scope->reader, node, "this physim reads format %d, not %u%s", SCENARIO_FORMAT,
                   format, format > SCENARIO_FORMAT ? ": the file needs a newer release" : "");
}

// It comes first, since it says what all else means.
static bool read_dimensions(const Scope *scope, const cJSON *root) {
    const cJSON *node = json_member(root, "dimensions");
    uint32_t dimensions = 2;
    if (node && !read_whole(scope, node, DOMAIN_UNSIGNED, &dimensions)) {
        return false;
    }
    if (dimensions != 2 && dimensions != 3) {
        return unexpected(scope->reader, node, "2 or 3");
    }
    scope->reader->scenario->dimensions = dimensions;
    return true;
}

// The seed may use parameters, and the rest of them may use random numbers.
static bool read_parameters(Scope *scope, const cJSON *root) {
    static const char *const reserved[] = {"hz", "steps", "method", NULL};
    Reader *reader = scope->reader;
    const cJSON *parameters = json_member(root, "parameters");
    if (!declare_variables(reader, parameters)) {
        return false;
    }
    JSON_EACH(parameter, parameters) {
        if (words_find(parameter->string, reserved) >= 0) {
            return mistake(reader, parameter,
                           "\"%s\" can be set from outside already: give the "
                           "parameter another name",
                           parameter->string);
        }
    }
    reader->parameter_count = scope->first_variable = reader->variables.count;
    scope->fills_names = parameters;
    changes_apply_parameters(reader);
    const cJSON *node = changes_take(reader, "seed");
    node = node ? node : json_member(root, "seed");
    uint32_t seed = 0;
    const bool seeded = !node || read_whole(scope, node, DOMAIN_UNSIGNED, &seed);
    scope->stream = seed;
    return settle_variables(scope, 0) && seeded;
}

bool document_is_scenario(const Document *document) {
    return json_member(document->root, "bodies") || json_member(document->root, "soft_bodies");
}

// Leaves the file's own rate and length in the scenario, since its steps are counted in those.
static Timing read_top(const Scope *scope, const cJSON *root, const ScenarioOverrides *overrides) {
    Reader *reader = scope->reader;
    Scenario *scenario = reader->scenario;
    form_read(scope, &scenario_form, 0, root, scenario);
    if (!document_is_scenario(reader->document)) {
        mistake(reader, root, "missing key \"bodies\" (a list of bodies)");
        reader->incomplete = true;
    }
    Timing timing = {.file_hz = scenario->hz, .file_steps = scenario->steps};
    const cJSON *steps = changes_take(reader, "steps");
    timing.has_steps = steps && read_whole(scope, steps, DOMAIN_STEP, &timing.steps);
    if (overrides->has_steps) {
        timing.has_steps = true;
        timing.steps = overrides->steps;
    }
    changes_apply_top(scope);
    timing.hz = overrides->hz != 0 ? overrides->hz : scenario->hz;
    scenario->hz = timing.file_hz;
    return timing;
}

// In the file's steps. A run that is made longer from outside can reach later ones.
static uint32_t last_reachable_step(const Timing *timing) {
    const double asked = timing->has_steps ? timing->steps * timing->file_hz / timing->hz : 0;
    return asked > timing->file_steps ? (uint32_t)dmin(asked, SCENARIO_MAX_STEPS)
                                      : timing->file_steps;
}

static void apply_timing(Reader *reader, const Timing *timing) {
    Scenario *scenario = reader->scenario;
    Error error;
    scenario->steps = timing->has_steps ? 0 : scenario->steps;
    if (timing->hz != scenario->hz && !scenario_set_hz(scenario, timing->hz, &error)) {
        mistake(reader, reader->document->root, "%s", error.message);
    }
    scenario->steps = timing->has_steps ? timing->steps : scenario->steps;
    within_limit(reader, reader->document->root, scenario->steps, SCENARIO_MAX_STEPS, "steps");
    uint32_t cut_off = 0;
    for (uint32_t i = 0; i < scenario->expectations.count; i++) {
        Expectation *e = &scenario->expectations.at[i];
        e->first_step = e->first_step == SCENARIO_NONE ? scenario->steps : e->first_step;
        e->cut_off = e->first_step > scenario->steps;
        e->last_step = e->cut_off                       ? e->first_step
                       : e->last_step < scenario->steps ? e->last_step
                                                        : scenario->steps;
        cut_off += e->cut_off;
    }
    if (cut_off > 0 && reader->mistake_count == 0) {
        allocated(reader,
                  scenario_warn(scenario, "%s: the run ends at step %u, so %u later %s skipped",
                                reader->document->path, scenario->steps, cut_off,
                                cut_off == 1 ? "expectation is" : "expectations are"));
    }
}

static void read_scenario(Reader *reader, const ScenarioOverrides *overrides,
                          const Method *method) {
    const cJSON *root = reader->document->root;
    Scope scope = {.reader = reader, .copies = 1, .copy = NO_COPY};
    changes_parse(reader, overrides);
    if (reader->stopped || !check_format(&scope, root) || !read_dimensions(&scope, root) ||
        !read_parameters(&scope, root)) {
        return;
    }
    read_method(&scope, method);
    const Timing timing = read_top(&scope, root, overrides);
    read_groups(&scope, json_member(root, "groups"));
    read_bodies(&scope, json_member(root, "bodies"));
    read_soft_bodies(&scope, json_member(root, "soft_bodies"));
    make_particles(reader);
    read_joints(&scope, json_member(root, "joints"));
    join_particles(reader);
    link_joints(reader);
    if (reader->mistake_count == 0) {
        changes_report_unused(reader);
    }
    read_events(&scope, json_member(root, "events"));
    read_expectations(&scope, json_member(root, "expect"), last_reachable_step(&timing));
    apply_timing(reader, &timing);
}

static void reader_free(Reader *reader) {
    ARRAY_FREE(&default_allocator, reader->changes);
    ARRAY_FREE(&default_allocator, reader->variables);
    ARRAY_FREE(&default_allocator, reader->groups);
    ARRAY_FREE(&default_allocator, reader->links);
    ARRAY_FREE(&default_allocator, reader->soft_entries);
    ARRAY_FREE(&default_allocator, reader->vertices);
    ARRAY_FREE(&default_allocator, reader->heights);
    ARRAY_FREE(&default_allocator, reader->indices);
    ARRAY_FREE(&default_allocator, reader->meshes);
    names_free(&reader->mesh_names);
    names_free(&reader->group_names);
    name_search_free(&reader->body_search);
    name_search_free(&reader->shape_search);
    name_search_free(&reader->sensor_search);
    arena_free(&reader->scratch);
}

bool scenario_check(const ScenarioSource *source, const ScenarioOverrides *overrides,
                    Scenario **scenario, TextList *mistakes, Error *error) {
    static const ScenarioOverrides none = {0};
    overrides = overrides ? overrides : &none;
    *scenario = NULL;
    *mistakes = (TextList){0};
    Method method;
    if (overrides->method && !method_parse(overrides->method, &method, error)) {
        return false;
    }
    Reader reader = {.document = &source->document, .scenario = scenario_new(), .draw_key = ""};
    if (!reader.scenario) {
        return error_no_memory(error);
    }
    reader.scenario->name = arena_text(&reader.scenario->storage->arena, source->name);
    allocated(&reader, reader.scenario->name);
    for (uint32_t i = 0; i < source->warnings.count; i++) {
        allocated(&reader, scenario_warn(reader.scenario, "%s", source->warnings.at[i]));
    }
    read_scenario(&reader, overrides, overrides->method ? &method : NULL);
    reader_free(&reader);
    if (reader.out_of_memory) {
        ARRAY_FREE(&default_allocator, reader.mistakes);
        scenario_destroy(reader.scenario);
        return error_no_memory(error);
    }
    *scenario = reader.scenario;
    *mistakes = reader.mistakes;
    return true;
}

bool scenario_create(const ScenarioSource *source, const ScenarioOverrides *overrides,
                     Scenario **scenario, Error *error) {
    TextList mistakes;
    if (!scenario_check(source, overrides, scenario, &mistakes, error)) {
        return false;
    }
    if (mistakes.count == 0) {
        return true;
    }
    if (mistakes.count == 1) {
        error_set(error, ERROR_INPUT, "%s", mistakes.at[0]);
    } else {
        error_set(error, ERROR_INPUT, "%s (and %u more: physim validate lists them all)",
                  mistakes.at[0], mistakes.count - 1);
    }
    ARRAY_FREE(&default_allocator, mistakes);
    scenario_destroy(*scenario);
    *scenario = NULL;
    return false;
}

bool scenario_source_create(Document *document, TextList warnings, ScenarioSource **result,
                            Error *error) {
    ScenarioSource *source = calloc(1, sizeof *source);
    *result = NULL;
    if (!source) {
        document_free(document);
        return error_no_memory(error);
    }
    source->document = *document;
    *document = (Document){0};
    Arena *arena = &source->document.arena;
    const char *base = path_base(source->document.path);
    source->name =
        arena_format(arena, "%.*s", (int)(strlen(base) - strlen(path_extension(base))), base);
    bool complete = source->name;
    for (uint32_t i = 0; complete && i < warnings.count; i++) {
        const char *text = arena_text(arena, warnings.at[i]);
        complete = text && ARRAY_PUSH(&default_allocator, source->warnings, text);
    }
    if (!complete) {
        scenario_source_destroy(source);
        return error_no_memory(error);
    }
    *result = source;
    return true;
}

void scenario_source_destroy(ScenarioSource *source) {
    if (source) {
        ARRAY_FREE(&default_allocator, source->warnings);
        document_free(&source->document);
        free(source);
    }
}
