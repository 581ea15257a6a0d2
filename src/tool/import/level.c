#include "tool/import/level.h"

#include "tool/import/open_space.h"
#include "tool/support/json.h"
#include "tool/support/number.h"
#include "tool/support/path.h"

static const double widest_probe = 0.5; // m, by default
enum {
    PROBES_ACROSS = 40, // a small level, by default
};

static void write_vector(Json *json, const char *key, PhysimVec3 vector) {
    json_array(json, key);
    json_number(json, NULL, vector.x);
    json_number(json, NULL, vector.y);
    json_number(json, NULL, vector.z);
    json_end(json);
}

static double scale_of(const ImportOptions *options) {
    return options->mesh_scale > 0 ? options->mesh_scale : 1;
}

static void write_mesh(Json *json, const char *file, const ImportOptions *options) {
    json_object(json, NULL);
    json_string(json, "name", "level");
    json_string(json, "type", "static");
    if (options->z_up) {
        json_object(json, "rotation");
        write_vector(json, "axis", (PhysimVec3){1, 0, 0});
        json_number(json, "angle", -TRIG_PI / 2);
        json_end(json);
    }
    json_array(json, "shapes");
    json_object(json, NULL);
    json_string(json, "type", "mesh");
    json_string(json, "file", file);
    json_number(json, "scale", scale_of(options));
    json_end(json);
    json_end(json);
    json_end(json);
}

// They are those of a Tiled map: see tiled_add_probes().
static void write_probe(Json *json, uint32_t index, PhysimVec3 place, PhysimVec3 velocity,
                        double size) {
    const bool ball = index % 2 == 0;
    char name[32];
    snprintf(name, sizeof name, "probe%u", index);
    json_object(json, NULL);
    json_string(json, "name", name);
    write_vector(json, "position", place);
    write_vector(json, "velocity", velocity);
    json_bool(json, "fixed_rotation", !ball);
    json_array(json, "shapes");
    json_object(json, NULL);
    json_string(json, "type", ball ? "sphere" : "box");
    if (ball) {
        json_number(json, "radius", size / 2);
        json_number(json, "restitution", 0.8);
    } else {
        write_vector(json, "size", (PhysimVec3){size, size, size});
    }
    json_number(json, "friction", 0);
    json_number(json, "group", -1);
    json_end(json);
    json_end(json);
    json_end(json);
}

// Evenly over the sphere.
static PhysimVec3 random_heading(Random *random) {
    const double rise = random_between(random, -1, 1), level = sqrt(1 - rise * rise);
    const CosSin round = trig_cos_sin(random_between(random, 0, 2 * TRIG_PI));
    return (PhysimVec3){level * round.c, rise, level * round.s};
}

static bool write_probes(Json *json, const char *path, MeshFile mesh, const ImportOptions *options,
                         Error *error) {
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const PhysimVec3 v = vec3_scale(scale_of(options), mesh.vertices[i]);
        mesh.vertices[i] = options->z_up ? (PhysimVec3){v.x, v.z, -v.y} : v;
    }
    OpenSpace space;
    bool ok = open_space_create(&mesh, &space) || error_no_memory(error);
    const double suited = number_round(dmin(widest_probe, space.width / PROBES_ACROSS), 1);
    const double size = options->probe_size > 0 ? options->probe_size : suited;
    Random places = {options->seed}, headings = {~(uint64_t)options->seed};
    if (ok) {
        open_space_survey(&space, 0.9 * size, &places); // clears a box's corners
    }
    for (uint32_t i = 0; ok && i < options->probes; i++) {
        PhysimVec3 place;
        ok = open_space_pick(&space, &places, &place) ||
             error_set(error, ERROR_INPUT,
                       "%s: found no open space for probes %g m across; try a smaller "
                       "--probe-size, or another --scale",
                       path, size);
        write_probe(json, i, place, vec3_scale(options->probe_speed, random_heading(&headings)),
                    size);
    }
    open_space_free(&space);
    return ok;
}

static void expect_none(Json *json, const char *metric, const char *why) {
    json_object(json, NULL);
    json_string(json, "metric", metric);
    json_number(json, "max", 0);
    json_string(json, "why", why);
    json_end(json);
}

bool level_write(const char *path, const ImportOptions *options, Text *text, Error *error) {
    MeshFile mesh; // read even with no probes, so that an error names the file alone
    if (!mesh_file_read(path, &mesh, error)) {
        return false;
    }
    Text file = {0};
    text_printf(&file, "./%s", path_base(path));
    FILE *stream = text_open_stream(text);
    bool ok = text_check(&file, error);
    if (stream) {
        Json json = json_start(stream, 0);
        json_object(&json, NULL);
        json_number(&json, "dimensions", 3);
        json_array(&json, "bodies");
        write_mesh(&json, text_string(&file), options);
        ok = ok && (options->probes == 0 || write_probes(&json, path, mesh, options, error));
        json_end(&json);
        json_array(&json, "expect");
        if (options->probes > 0) {
            expect_none(&json, "tunneling", "no probe goes through the level");
            expect_none(&json, "snags", "no probe catches on a seam");
        }
        json_end(&json);
        json_end(&json);
    }
    text_free(&file);
    mesh_file_free(&mesh);
    return text_close_stream(text, stream, ok ? error : &(Error){0}) && ok;
}
