// A mesh that comes from a file. Each file is read once, however many shapes name it.
#include "tool/scenario/entries.h"
#include "tool/scenario/shape_lists.h"
#include "tool/support/mesh_file.h"
#include "tool/support/path.h"

enum {
    FILE_WORK = 100000, // of opening one
};

static LoadedMesh load(Reader *reader, const cJSON *node, const char *file) {
    const char *beside = reader->document->path;
    const int folder = *file == '/' ? 0 : (int)(path_base(beside) - beside);
    const char *path = arena_format(&reader->scratch, "%.*s%s", folder, beside, file);
    if (!allocated(reader, path) || !spend(reader, node, FILE_WORK)) {
        return (LoadedMesh){0};
    }
    if (!mesh_file_is_named(path)) {
        mistake(reader, node,
                "expected a name that ends in .obj, .stl, .gltf or .glb, found \"%.200s\"", file);
        return (LoadedMesh){0};
    }
    if (reader->document->self_contained) {
        mistake(reader, node, "this scenario may not name other files");
        return (LoadedMesh){0};
    }
    MeshFile mesh;
    Error error;
    if (!mesh_file_read(path, &mesh, &error)) {
        mistake(reader, node, "%s", error.message);
        allocated(reader, error.kind != ERROR_RUN);
        return (LoadedMesh){0};
    }
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        mesh.vertices[i] = vec3_plain(mesh.vertices[i]);
    }
    const LoadedMesh loaded = {
        keep_list(reader, mesh.vertices, mesh.vertex_count * sizeof *mesh.vertices),
        keep_list(reader, mesh.triangles, 3 * sizeof *mesh.triangles * mesh.triangle_count),
        mesh.vertex_count, mesh.triangle_count};
    mesh_file_free(&mesh);
    return reader->stopped ? (LoadedMesh){0} : loaded;
}

static LoadedMesh find_or_load(Reader *reader, const cJSON *node, const char *file) {
    const uint32_t index = names_find(&reader->mesh_names, file);
    if (index != SCENARIO_NONE) {
        return reader->meshes.at[index];
    }
    const LoadedMesh mesh = load(reader, node, file);
    if (READER_PUSH(reader, reader->meshes, mesh)) {
        allocated(reader, names_add(&reader->mesh_names, file, reader->meshes.count - 1));
    }
    return mesh;
}

void read_mesh_file(const Scope *scope, const cJSON *entry, ShapeDraft *draft) {
    Reader *reader = scope->reader;
    const cJSON *node = node_of(entry, "file");
    const LoadedMesh mesh = find_or_load(reader, node, draft->file);
    if (!mesh.vertices ||
        !add_points(reader, node, (uint64_t)mesh.vertex_count + mesh.triangle_count)) {
        return;
    }
    const bool as_it_is = !draft->has_scale && scope->copy.number == SCENARIO_NONE;
    PhysimVec3 *placed =
        as_it_is ? NULL : keep_list(reader, mesh.vertices, mesh.vertex_count * sizeof *placed);
    for (uint32_t i = 0; placed && i < mesh.vertex_count; i++) {
        placed[i] = copy_point(&scope->copy, vec3_product(draft->scale, placed[i]));
    }
    Physim3ShapeDef *def = &draft->wide.def;
    def->vertices = placed ? placed : mesh.vertices;
    def->vertex_count = mesh.vertex_count;
    def->triangles = mesh.triangles;
    def->triangle_count = mesh.triangle_count;
    draft->shape.file = draft->file;
    draft->shape.scale = draft->scale;
    for (uint32_t i = 0;
         i < def->vertex_count && CHECK_MAGNITUDES(reader, node, XYZ(def->vertices[i])); i++) {
    }
}
