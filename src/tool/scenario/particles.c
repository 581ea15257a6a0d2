// Where a soft body's particles stand is the engine's to say. So each is made once in a world of
// its own, and its particles are read back into the scenario's bodies.
#include "physim/physim.h"
#include "physim/physim3d.h"
#include "tool/scenario/reader.h"

#include <string.h>

enum {
    WORLD_WORK = 2000,
    PARTICLE_WORK = 200,
    INDEX_BYTES = 8, // "/1048575"
};

// One soft body, alone in a world of either dimension.
typedef struct Specimen {
    PhysimWorld *world;
    Physim3World *world3;
    PhysimSoftId id;
} Specimen;

#define SPECIMEN_CALL(specimen, name, ...)                                                         \
    ((specimen)->world3 ? physim3_##name((specimen)->world3, __VA_ARGS__)                          \
                        : physim_##name((specimen)->world, __VA_ARGS__))

static PhysimStatus specimen_make(uint32_t dimensions, const ScenarioSoft *soft,
                                  Specimen *specimen) {
    if (dimensions == 3) {
        const Physim3WorldDef def = physim3_world_def();
        const PhysimStatus status = physim3_world_create(&def, &specimen->world3);
        return status != PHYSIM_OK
                   ? status
                   : physim3_soft_create(specimen->world3, &soft->def3, &specimen->id);
    }
    const PhysimWorldDef def = physim_world_def();
    const PhysimStatus status = physim_world_create(&def, &specimen->world);
    return status != PHYSIM_OK ? status
                               : physim_soft_create(specimen->world, &soft->def, &specimen->id);
}

static const char *specimen_error(const Specimen *specimen, PhysimStatus status) {
    return specimen->world3  ? physim3_world_error(specimen->world3)
           : specimen->world ? physim_world_error(specimen->world)
                             : physim_status_text(status);
}

static void specimen_free(const Specimen *specimen) {
    if (specimen->world3) {
        physim3_world_destroy(specimen->world3);
    } else if (specimen->world) {
        physim_world_destroy(specimen->world);
    }
}

static ScenarioBody describe_particle(const Specimen *specimen, PhysimBodyId id) {
    ScenarioBody body = {.is_particle = true};
    if (specimen->world3) {
        body.def3 = physim3_body_def();
        physim3_body_describe(specimen->world3, id, &body.def3);
    } else {
        body.def = physim_body_def();
        physim_body_describe(specimen->world, id, &body.def);
    }
    return body;
}

// What has a name already, for a message; NULL if it is free. A bare name stands for a soft body
// wherever it would for a body, so the two cannot share one.
static const char *name_holder(Reader *reader, const char *name) {
    const Scenario *scenario = reader->scenario;
    const uint32_t body = scenario_find_body(scenario, name);
    const uint32_t soft = scenario_find_soft(scenario, name);
    if (body == SCENARIO_NONE && soft == SCENARIO_NONE) {
        return NULL;
    }
    const char *text = body != SCENARIO_NONE
                           ? arena_format(&reader->scratch, "body %u, on line %u,", body,
                                          scenario->bodies.at[body].line)
                           : arena_format(&reader->scratch, "soft body %u, on line %u,", soft,
                                          scenario->soft_bodies.at[soft].line);
    return allocated(reader, text) ? text : "another";
}

static void name_soft_body(Reader *reader, uint32_t index) {
    Scenario *scenario = reader->scenario;
    ScenarioSoft *soft = &scenario->soft_bodies.at[index];
    SoftEntry *entry = &reader->soft_entries.at[index];
    // The file cannot be blamed for a name that it did not give.
    while (!entry->named && name_holder(reader, soft->name) &&
           spend(reader, entry->node, strlen(soft->name))) {
        const char *longer = arena_format(&scenario->storage->arena, "%s_", soft->name);
        soft->name = allocated(reader, longer) ? longer : soft->name;
    }
    const cJSON *node = node_of(entry->node, "name");
    const char *holder = name_holder(reader, soft->name);
    if (holder) {
        entry->sound =
            mistake(reader, node, "duplicate name \"%.100s\": %s has it too", soft->name, holder);
        reader->incomplete = true;
    } else if (within_limit(reader, node, (double)strlen(soft->name),
                            SCENARIO_MAX_NAME - INDEX_BYTES, "bytes of name")) {
        allocated(reader, names_add(&scenario->storage->soft_names, soft->name, index));
    }
}

static bool add_particle(Reader *reader, uint32_t index, ScenarioBody particle) {
    Scenario *scenario = reader->scenario;
    ScenarioSoft *soft = &scenario->soft_bodies.at[index];
    particle.name =
        arena_format(&scenario->storage->arena, "%s/%u", soft->name, soft->particle_count);
    particle.soft = index;
    particle.first_shape = scenario->shapes.count;
    particle.line = soft->line;
    particle.annotation = soft->annotation;
    if (!allocated(reader, particle.name)) {
        return false;
    }
    const char *holder = name_holder(reader, particle.name);
    if (holder) {
        return mistake(reader, node_of(reader->soft_entries.at[index].node, "name"),
                       "duplicate name \"%.100s\": it is a particle's, and %s has it too",
                       particle.name, holder);
    }
    const uint32_t body = scenario->bodies.count;
    const bool added =
        READER_PUSH(reader, scenario->bodies, particle) &&
        allocated(reader, names_add(&scenario->storage->body_names, particle.name, body));
    soft->particle_count += added;
    return added;
}

static bool take_particles(Reader *reader, uint32_t index, const Specimen *specimen, size_t count) {
    Scenario *scenario = reader->scenario;
    ScenarioSoft *soft = &scenario->soft_bodies.at[index];
    const size_t facet_count = SPECIMEN_CALL(specimen, soft_facets, specimen->id, NULL, 0);
    PhysimFacet *facets = arena_allocate(&scenario->storage->arena, facet_count * sizeof *facets);
    ARRAY(PhysimBodyId) ids = {0};
    bool ok = allocated(reader, facets && ARRAY_RESIZE(&default_allocator, ids, count));
    if (ok) {
        SPECIMEN_CALL(specimen, soft_particles, specimen->id, ids.at, count);
        SPECIMEN_CALL(specimen, soft_facets, specimen->id, facets, facet_count);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_particle(reader, index, describe_particle(specimen, ids.at[i]));
    }
    soft->facets = facets;
    soft->facet_count = ok ? (uint32_t)facet_count : 0;
    ARRAY_FREE(&default_allocator, ids);
    return ok;
}

static bool make_soft_body(Reader *reader, uint32_t index) {
    Scenario *scenario = reader->scenario;
    const ScenarioSoft *soft = &scenario->soft_bodies.at[index];
    const cJSON *node = reader->soft_entries.at[index].node;
    Specimen specimen = {0};
    const PhysimStatus status = specimen_make(scenario->dimensions, soft, &specimen);
    bool ok =
        allocated(reader, status != PHYSIM_NO_MEMORY) &&
        (status == PHYSIM_OK || mistake(reader, node, "%s", specimen_error(&specimen, status)));
    if (ok) {
        const size_t count = SPECIMEN_CALL(&specimen, soft_particles, specimen.id, NULL, 0);
        ok = within_limit(reader, node_of(node, "spacing"), scenario->bodies.count + (double)count,
                          SCENARIO_MAX_BODIES, "bodies and particles") &&
             spend(reader, node, WORLD_WORK + count * (PARTICLE_WORK + strlen(soft->name))) &&
             take_particles(reader, index, &specimen, count);
    }
    specimen_free(&specimen);
    return ok;
}

void make_particles(Reader *reader) {
    Scenario *scenario = reader->scenario;
    ScenarioSoft *softs = scenario->soft_bodies.at;
    const SoftEntry *entries = reader->soft_entries.at;
    const uint32_t count = scenario->soft_bodies.count;
    for (int named = 1; named >= 0; named--) {
        for (uint32_t i = 0; i < count && !reader->stopped; i++) {
            if (entries[i].named == named) {
                name_soft_body(reader, i);
            }
        }
    }
    refuse_excess_particles(reader);
    const cJSON *failed = NULL;
    for (uint32_t i = 0; i < count; i++) {
        softs[i].first_particle = scenario->bodies.count;
        if (reader->stopped || !entries[i].sound || entries[i].node == failed) {
            continue;
        }
        if (!make_soft_body(reader, i)) {
            failed = entries[i].node;
            reader->incomplete = true;
        }
    }
}
