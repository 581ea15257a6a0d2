#include "tool/support/mesh_file.h"

#include "engine/common/vec3.h"
#include "tool/support/assimp.h"
#include "tool/support/input.h"
#include "tool/support/obj_check.h"
#include "tool/support/path.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    MOST_BYTES = 1 << 30,
    MOST_TRIANGLES = 1 << 24,
    STL_HEADER = 84, // bytes
    STL_TRIANGLE = 50,
};

static const char *const extensions[] = {".obj", ".stl", ".gltf", ".glb"};

typedef struct Placement {
    PhysimMat3 linear;
    PhysimVec3 shift;
} Placement;

typedef struct Gatherer {
    const char *path;
    const struct aiScene *scene;
    MeshFile *mesh;
    uint32_t *slots; // a hash table of vertices: an index plus one, or zero
    size_t slot_count;
    Error *error;
} Gatherer;

static const char *format_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (path_has_extension(path, extensions[i])) {
            return extensions[i] + 1;
        }
    }
    return NULL;
}

bool mesh_file_is_named(const char *path) {
    return format_of(path) != NULL;
}

// Nodes may share a mesh.
static size_t count_faces(const struct aiScene *scene, const struct aiNode *node) {
    size_t count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        count += scene->mMeshes[node->mMeshes[i]]->mNumFaces;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        count += count_faces(scene, node->mChildren[i]);
    }
    return count;
}

static bool same_point(PhysimVec3 a, PhysimVec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static uint32_t index_of(Gatherer *gatherer, PhysimVec3 point) {
    MeshFile *mesh = gatherer->mesh;
    point = vec3_add(point, (PhysimVec3){0}); // −0 becomes 0
    size_t slot = XXH3_64bits(&point, sizeof point) % gatherer->slot_count;
    while (gatherer->slots[slot] && !same_point(mesh->vertices[gatherer->slots[slot] - 1], point)) {
        slot = (slot + 1) % gatherer->slot_count;
    }
    if (!gatherer->slots[slot]) {
        mesh->vertices[mesh->vertex_count++] = point;
        gatherer->slots[slot] = mesh->vertex_count;
    }
    return gatherer->slots[slot] - 1;
}

// Assimp has single precision, so a file's 0.1 would not be a scenario's. This gives back the
// number of up to seven digits that a value stands for, if there is one.
static double restore_decimal(double value) {
    double scale = 1;
    while (fabs(value) * scale < 1e5 && scale < 1e15) {
        scale *= 10;
    }
    const double six = round(value * scale) / scale,
                 seven = round(value * scale * 10) / (scale * 10);
    const double slack = FLT_EPSILON * fabs(value);
    return fabs(six - value) <= slack ? six : fabs(seven - value) <= slack ? seven : value;
}

static PhysimVec3 restore(double x, double y, double z) {
    return (PhysimVec3){restore_decimal(x), restore_decimal(y), restore_decimal(z)};
}

static PhysimVec3 place(const Placement *placement, double x, double y, double z) {
    return vec3_add(mat3_times(placement->linear, restore(x, y, z)), placement->shift);
}

static bool fault(const Gatherer *gatherer, const char *what) {
    return error_set(gatherer->error, ERROR_INPUT, "%s: triangle %u has a vertex that %s",
                     gatherer->path, gatherer->mesh->triangle_count + 1, what);
}

static bool gather_mesh(Gatherer *gatherer, const struct aiMesh *part, const Placement *placement) {
    const PhysimMat3 m = placement->linear;
    const bool mirrored = vec3_dot(m.x, vec3_cross(m.y, m.z)) < 0;
    MeshFile *mesh = gatherer->mesh;
    for (unsigned i = 0; i < part->mNumFaces; i++) {
        const struct aiFace *face = &part->mFaces[i];
        if (face->mNumIndices != 3) {
            continue;
        }
        PhysimVec3 corners[3];
        for (unsigned k = 0; k < 3; k++) {
            const unsigned index = face->mIndices[mirrored ? (3 - k) % 3 : k];
            if (!part->mVertices || index >= part->mNumVertices) {
                return fault(gatherer, "is not there");
            }
            const struct aiVector3D v = part->mVertices[index];
            corners[k] = place(placement, v.x, v.y, v.z);
            if (!vec3_is_finite(corners[k])) {
                return fault(gatherer, "is not finite");
            }
        }
        if (same_point(corners[0], corners[1]) || same_point(corners[1], corners[2]) ||
            same_point(corners[2], corners[0])) {
            continue;
        }
        for (size_t k = 0; k < 3; k++) {
            mesh->triangles[3 * (size_t)mesh->triangle_count + k] = index_of(gatherer, corners[k]);
        }
        mesh->triangle_count++;
    }
    return true;
}

static bool gather_node(Gatherer *gatherer, const struct aiNode *node, const Placement *parent) {
    const struct aiMatrix4x4 *t = &node->mTransformation;
    const PhysimMat3 own = {{t->a1, t->a2, t->a3}, {t->b1, t->b2, t->b3}, {t->c1, t->c2, t->c3}};
    const Placement placement = {mat3_mul(parent->linear, own), place(parent, t->a4, t->b4, t->c4)};
    bool ok = true;
    for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
        ok = gather_mesh(gatherer, gatherer->scene->mMeshes[node->mMeshes[i]], &placement);
    }
    for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
        ok = gather_node(gatherer, node->mChildren[i], &placement);
    }
    return ok;
}

static bool gather(const char *path, const struct aiScene *scene, MeshFile *mesh, Error *error) {
    const size_t faces = scene->mRootNode ? count_faces(scene, scene->mRootNode) : 0;
    if (faces > MOST_TRIANGLES) {
        return error_set(error, ERROR_INPUT, "%s: has %zu triangles, and the limit is %d", path,
                         faces, MOST_TRIANGLES);
    }
    bool ok = true;
    if (faces > 0) {
        Gatherer gatherer = {path, scene, mesh, .slot_count = 4 * faces + 1, .error = error};
        gatherer.slots = calloc(gatherer.slot_count, sizeof *gatherer.slots);
        mesh->vertices = calloc(3 * faces, sizeof *mesh->vertices);
        mesh->triangles = calloc(3 * faces, sizeof *mesh->triangles);
        const Placement world = {.linear = mat3_diagonal((PhysimVec3){1, 1, 1})};
        ok = gatherer.slots && mesh->vertices && mesh->triangles
                 ? gather_node(&gatherer, scene->mRootNode, &world)
                 : error_no_memory(error);
        free(gatherer.slots);
    }
    return ok && (mesh->triangle_count > 0 ||
                  error_set(error, ERROR_INPUT, "%s: has no triangles", path));
}

// A binary STL's size follows from its count of triangles. Assimp takes a text one that was cut
// short for whole, and knows only lower case and no byte-order mark.
static bool prepare_stl(const char *path, Text *text, Error *error) {
    size_t count = 0;
    for (size_t i = STL_HEADER; text->length >= STL_HEADER && i > STL_HEADER - 4; i--) {
        count = count << 8 | (uint8_t)text->at[i - 1];
    }
    if (text->length == STL_HEADER + count * STL_TRIANGLE) {
        return count > 0 || error_set(error, ERROR_INPUT, "%s: has no triangles", path);
    }
    const bool is_text = input_decode(path, text, error);
    if (!is_text && error->kind == ERROR_RUN) {
        return false;
    }
    for (size_t i = 0; is_text && i < text->length; i++) {
        text->at[i] = (char)tolower((unsigned char)text->at[i]);
    }
    const char *end = NULL;
    for (const char *at = text_string(text); is_text && (at = strstr(at, "endsolid")); at++) {
        end = at;
    }
    return (end && !strstr(end, "endfacet") && !strstr(end, "vertex ")) ||
           error_set(error, ERROR_INPUT, "%s: cut short, or not a valid .stl file", path);
}

static const struct aiScene *import(const char *path, const char *format, Error *error) {
    Text text = {0};
    bool ok = input_read_bytes(path, MOST_BYTES, &text, error) &&
              (text.length > 0 || error_set(error, ERROR_INPUT, "%s: the file is empty", path));
    if (ok && strcmp(format, "obj") == 0) {
        ok = input_decode(path, &text, error) && obj_check(path, &text, error);
    } else if (ok && strcmp(format, "stl") == 0) {
        ok = prepare_stl(path, &text, error);
    }
    // A glTF may keep its buffers in files beside it.
    const bool alone = strncmp(format, "gl", 2) != 0;
    const struct aiScene *scene =
        ok ? assimp_import(path, alone ? &text : NULL, format, error) : NULL;
    text_free(&text);
    return scene;
}

bool mesh_file_read(const char *path, MeshFile *mesh, Error *error) {
    *mesh = (MeshFile){0};
    const char *format = format_of(path);
    if (!format) {
        return error_set(error, ERROR_INPUT,
                         "%s: the name of a mesh file ends in .obj, .stl, .gltf or .glb", path);
    }
    const struct aiScene *scene = import(path, format, error);
    const bool ok = scene && gather(path, scene, mesh, error);
    assimp_release(scene);
    if (!ok) {
        mesh_file_free(mesh);
    }
    return ok;
}

void mesh_file_free(MeshFile *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (MeshFile){0};
}
