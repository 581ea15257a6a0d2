#include "engine/common/vec3.h"
#include "support/check.h"
#include "tool/support/mesh_file.h"
#include "tool/support/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Error error;
static MeshFile mesh;

static void put(const char *path, const void *bytes, size_t count) {
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, count, stream), count);
    assert_int_equal(fclose(stream), 0);
}

static bool read_bytes(const char *path, const void *bytes, size_t count) {
    put(path, bytes, count);
    mesh_file_free(&mesh);
    const bool ok = mesh_file_read(path, &mesh, &error);
    assert_int_equal(unlink(path), 0);
    return ok;
}

static bool read_text(const char *path, const char *text) {
    return read_bytes(path, text, strlen(text));
}

static void refuses(const char *path, const char *text, const char *message) {
    assert_false(read_text(path, text));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_string_equal(error.message, message);
}

static void check_triangle(size_t index, PhysimVec3 a, PhysimVec3 b, PhysimVec3 c) {
    const PhysimVec3 corners[] = {a, b, c};
    for (size_t k = 0; k < 3; k++) {
        const PhysimVec3 found = mesh.vertices[mesh.triangles[3 * index + k]];
        assert_near(vec3_distance(found, corners[k]), 0, 1e-6);
    }
}

static const PhysimVec3 origin = {0, 0, 0}, on_x = {2, 0, 0}, on_y = {0, 3, 0};

TEST(reads_an_obj_as_editors_write_it) {
    assert_true(read_text("a.OBJ",
                          "\xef\xbb\xbf# made by hand\r\nmtllib none.mtl\r\no floor\r\n"
                          "v 0 0 0 1 0.5 0.5\r\n  v\t2.0 0 0 # corner\r\nv 2 3e0 \\\r\n 0\r\n"
                          "v -0 +3 .0\r\nv 0 0 0\r\nvn 0 0 1\r\nusemtl stone\r\nl 1 2\r\n"
                          "f 1//1 2//1 3//1 4//1\r\nf 1 5 2\r\nf -1 -4 -2"));
    assert_int_equal(mesh.vertex_count, 4);
    assert_int_equal(mesh.triangle_count, 3);
    check_triangle(0, origin, on_x, (PhysimVec3){2, 3, 0});
    check_triangle(1, origin, (PhysimVec3){2, 3, 0}, on_y);
    check_triangle(2, origin, on_x, on_y);
}

TEST(cuts_a_concave_face_within_its_outline) {
    assert_true(read_text("a.obj", "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\n"
                                   "f 1 2 3 4 5 6\n"));
    double area = 0;
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        const uint32_t *at = &mesh.triangles[3 * i];
        const PhysimVec3 *v = mesh.vertices;
        area += vec3_length(vec3_cross(vec3_sub(v[at[1]], v[at[0]]), vec3_sub(v[at[2]], v[at[0]])));
    }
    assert_near(area / 2, 3, 1e-12);
}

TEST(names_the_damaged_line_of_an_obj) {
    refuses("a.obj", "v 0 0 0\r\n\r\nv 1 0\r\n", "a.obj:3: a vertex needs three numbers");
    refuses("a.obj", "v 0 nan 0\n", "a.obj:1: a vertex needs three numbers");
    refuses("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n",
            "a.obj:4: a face uses a vertex that the lines before it do not have");
    refuses("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2", "a.obj:3: a face needs three vertices");
    refuses("a.obj", "v 0 0 0\nv 1 0 0\nf 0 1 2\n",
            "a.obj:3: a face lists its vertices by number, from 1");
    refuses("a.obj", "v 0 0 0\nv 1e99 0 0\nv 0 1 0\nf 1 2 3\n",
            "a.obj: triangle 1 has a vertex that is not finite");
}

TEST(refuses_a_file_with_nothing_in_it) {
    refuses("a.stl", "", "a.stl: the file is empty");
    refuses("a.obj", "v 0 0 0\n", "a.obj: has no triangles");
    refuses("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 2\n", "a.obj: has no triangles");
    refuses("a.fbx", "x", "a.fbx: the name of a mesh file ends in .obj, .stl, .gltf or .glb");
    assert_false(mesh_file_read("none.glb", &mesh, &error));
    assert_string_equal(error.message, "cannot read none.glb: No such file or directory");
}

#define FACET                                                                                      \
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nVERTEX 0 3 0\nendloop\n"          \
    "endfacet\n"

static const float corners[] = {0, 0, 0, 2, 0, 0, 0, 3, 0};

TEST(reads_both_kinds_of_stl_unless_cut_short) {
    assert_true(read_text("a.stl", "solid a\n" FACET "endsolid a\n"));
    check_triangle(0, origin, on_x, on_y);
    refuses("a.stl", "solid a\n" FACET, "a.stl: cut short, or not a valid .stl file");
    char binary[134] = "solid, as some exporters begin a binary file";
    binary[80] = 1;
    memcpy(binary + 96, corners, sizeof corners);
    assert_true(read_bytes("a.stl", binary, sizeof binary));
    check_triangle(0, origin, on_x, on_y);
    assert_false(read_bytes("a.stl", binary, sizeof binary - 1));
    assert_string_equal(error.message, "a.stl: cut short, or not a valid .stl file");
}

// One triangle, used by a node that is turned and moved, and by its child, which mirrors it.
static Text gltf(const char *uri) {
    Text text = {0};
    text_printf(
        &text,
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],"
        "\"nodes\": [{\"mesh\": 0, \"translation\": [10, 0, 0], \"rotation\": [0, 0, 1, 0],"
        "\"children\": [1]}, {\"mesh\": 0, \"scale\": [-2, 1, 1]}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": "
        "\"VEC3\"}, {\"bufferView\": 1, \"componentType\": 5125, \"count\": 3, \"type\": "
        "\"SCALAR\"}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}, {\"buffer\": 0, "
        "\"byteOffset\": 36, \"byteLength\": 12}], \"buffers\": [{%s\"byteLength\": 48}]}",
        uri);
    return text;
}

static Text buffer(uint32_t last_index) {
    Text bytes = {0};
    text_add_bytes(&bytes, corners, sizeof corners);
    text_add_bytes(&bytes, (uint32_t[]){0, 1, last_index}, 12);
    return bytes;
}

static void check_nodes(void) {
    assert_int_equal(mesh.triangle_count, 2);
    assert_int_equal(mesh.vertex_count, 4);
    check_triangle(0, (PhysimVec3){10, 0, 0}, (PhysimVec3){8, 0, 0}, (PhysimVec3){10, -3, 0});
    check_triangle(1, (PhysimVec3){10, 0, 0}, (PhysimVec3){10, -3, 0}, (PhysimVec3){14, 0, 0});
}

TEST(places_the_nodes_of_a_gltf) {
    Text json = gltf("\"uri\": \"a.bin\", "), good = buffer(2), bad = buffer(3);
    assert_false(read_text("a.gltf", json.at));
    assert_non_null(strstr(error.message, "a.bin"));
    put("a.bin", good.at, good.length);
    assert_true(read_text("a.gltf", json.at));
    check_nodes();
    put("a.bin", bad.at, bad.length);
    refuses("a.gltf", json.at, "a.gltf: a face uses a vertex that is not there");
    assert_int_equal(unlink("a.bin"), 0);
    text_free(&json);
    text_free(&good);
    text_free(&bad);
}

TEST(reads_a_glb_unless_cut_short) {
    Text json = gltf(""), bytes = buffer(2), file = {0};
    text_add_bytes(&json, "   ", (4 - json.length % 4) % 4);
    const uint32_t length = (uint32_t)json.length;
    text_add(&file, "glTF");
    text_add_bytes(&file, (uint32_t[]){2, 28 + length + 48, length}, 12);
    text_printf(&file, "JSON%s", json.at);
    text_add_bytes(&file, "\x30\0\0\0BIN\0", 8);
    text_add_bytes(&file, bytes.at, bytes.length);
    assert_true(read_bytes("a.glb", file.at, file.length));
    check_nodes();
    assert_false(read_bytes("a.glb", file.at, file.length / 2));
    assert_non_null(strstr(error.message, "valid .glb file"));
    text_free(&json);
    text_free(&bytes);
    text_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_an_obj_as_editors_write_it),
        cmocka_unit_test(cuts_a_concave_face_within_its_outline),
        cmocka_unit_test(names_the_damaged_line_of_an_obj),
        cmocka_unit_test(refuses_a_file_with_nothing_in_it),
        cmocka_unit_test(reads_both_kinds_of_stl_unless_cut_short),
        cmocka_unit_test(places_the_nodes_of_a_gltf),
        cmocka_unit_test(reads_a_glb_unless_cut_short),
    };
    char folder[] = "/tmp/physim-meshes-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        return 1;
    }
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
