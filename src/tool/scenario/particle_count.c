// Laying particles out takes time, so a file that asks for far too many is refused by its measures.
#include "physim/physim3d.h"
#include "tool/scenario/reader.h"

enum {
    PARTICLE_WORK = 100,
};

// A lattice has about one particle for each step, square or cube of its spacing, and never this
// few.
static const double least_density = 0.5;

static PhysimVec3 vertex_of(const WideSoft *soft, uint32_t index) {
    return soft->points ? vec2_in_space(soft->points[index]) : soft->def.vertices[index];
}

static double line_length(const WideSoft *soft) {
    double length = 0;
    for (uint32_t i = 1; i < soft->def.vertex_count; i++) {
        length += vec3_distance(vertex_of(soft, i - 1), vertex_of(soft, i));
    }
    return length;
}

static PhysimVec3 triangle_area(const WideSoft *soft, uint32_t a, uint32_t b, uint32_t c) {
    const PhysimVec3 first = vertex_of(soft, a);
    return vec3_scale(
        0.5, vec3_cross(vec3_sub(vertex_of(soft, b), first), vec3_sub(vertex_of(soft, c), first)));
}

static double polygon_area(const WideSoft *soft) {
    double area = 0;
    for (uint32_t i = 2; i < soft->def.vertex_count; i++) {
        area += triangle_area(soft, 0, i - 1, i).z;
    }
    return fabs(area);
}

static double skin_area(const WideSoft *soft) {
    double area = 0;
    for (size_t i = 0; i < soft->def.triangle_count; i++) {
        const uint32_t *corner = soft->def.triangles + 3 * i;
        area += vec3_length(triangle_area(soft, corner[0], corner[1], corner[2]));
    }
    return area;
}

// As the mass of a rigid hull of unit density. 0 if there can be no such shape.
static double hull_volume(Reader *reader, const Physim3SoftDef *soft) {
    const Physim3WorldDef world_def = physim3_world_def();
    const Physim3BodyDef body_def = physim3_body_def();
    Physim3ShapeDef hull = physim3_shape_def(PHYSIM3_SHAPE_HULL);
    hull.vertices = soft->vertices;
    hull.vertex_count = soft->vertex_count;
    hull.density = 1;
    Physim3World *world = NULL;
    PhysimBodyId body = {0};
    Physim3Mass mass = {0};
    PhysimStatus status = physim3_world_create(&world_def, &world);
    status = status == PHYSIM_OK ? physim3_body_create(world, &body_def, &body) : status;
    status = status == PHYSIM_OK ? physim3_shape_create(world, body, &hull, NULL) : status;
    status = status == PHYSIM_OK ? physim3_body_mass(world, body, &mass) : status;
    allocated(reader, status != PHYSIM_NO_MEMORY);
    physim3_world_destroy(world);
    return mass.mass;
}

static double least_particles(Reader *reader, const WideSoft *soft) {
    const Physim3SoftDef *def = &soft->def;
    const double step = def->spacing, square = step * step;
    const bool flat = reader_dimensions(reader) == 2;
    double cells;
    if (def->type == PHYSIM_SOFT_CLOTH) {
        cells = (def->extent_x / step + 1) * (def->extent_z / step + 1);
    } else if (def->type == PHYSIM_SOFT_JELLY) {
        cells = flat ? polygon_area(soft) / square : hull_volume(reader, def) / (square * step);
    } else if (def->type == PHYSIM_SOFT_BALLOON && !flat) {
        cells = skin_area(soft) / square;
    } else {
        cells = line_length(soft) / step;
    }
    return floor(least_density * cells);
}

void refuse_excess_particles(Reader *reader) {
    const Scenario *scenario = reader->scenario;
    double total = scenario->bodies.count;
    for (uint32_t i = 0; i < scenario->soft_bodies.count && !reader->stopped; i++) {
        const SoftEntry *entry = &reader->soft_entries.at[i];
        const WideSoft soft = soft_widen(scenario, &scenario->soft_bodies.at[i]);
        const double least = entry->sound ? least_particles(reader, &soft) : 0;
        const cJSON *spacing = node_of(entry->node, "spacing");
        total += least;
        if (least > PHYSIM_MAX_PARTICLES) {
            mistake(
                reader, spacing,
                "a spacing of %g makes over %.3g particles, past the limit of %d in one soft body",
                soft.def.spacing, least, PHYSIM_MAX_PARTICLES);
            reader->stopped = true;
        } else if (total > SCENARIO_MAX_BODIES) {
            mistake(reader, spacing,
                    "at a spacing of %g, the first %u soft bodies are past the limit of %d bodies "
                    "and particles",
                    soft.def.spacing, i + 1, SCENARIO_MAX_BODIES);
            reader->stopped = true;
        } else {
            // Each pin is compared with each particle.
            spend(reader, entry->node, (uint64_t)least * (PARTICLE_WORK + soft.def.pinned_count));
        }
    }
}
