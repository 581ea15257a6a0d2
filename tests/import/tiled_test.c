#include "math/dvec.h"
#include "support/check.h"
#include "support/scenarios.h"

#define MAP(layers, tilesets)                                                                      \
    "{'tilewidth': 10, 'tileheight': 10, 'layers': [" layers "], 'tilesets': [" tilesets "]}"
#define OBJECTS(objects) MAP("{'name': 'Collision', 'objects': [" objects "]}", WEDGE)
#define PACKED(how, data)                                                                          \
    MAP("{'name': 'solid', 'width': 2, 'height': 2, 'compression': '" how "', 'data': '" data      \
        "'}",                                                                                      \
        "")
// Tile 2 has a triangle with its right angle at the top left; tile 3 is marked.
#define WEDGE                                                                                      \
    "{'firstgid': 1, 'tiles': [{'id': 2, 'properties': [{'name': 'Collides', 'value': true}]},"    \
    " {'id': 1, 'objectgroup': {'objects': [{'polygon': [{}, {'x': 10}, {'y': 4}]}]}}]}"

static const PhysimShapeDef *shape(const Scenario *s, uint32_t index) {
    assert_true(index < s->shapes.count);
    return &s->shapes.at[index].def;
}

TEST(objects) {
    Scenario *s = LOAD(
        OBJECTS("{'x': 10, 'y': 20, 'width': 40, 'height': 20, 'rotation': 90},"
                "{'width': 20, 'height': 20, 'rotation': 30},"
                "{'x': 10, 'width': 20, 'height': 20, 'ellipse': true},"
                "{'width': 40, 'height': 20, 'ellipse': true},"
                "{'width': 20, 'height': 60, 'capsule': true},"
                "{'x': 10, 'y': 10, 'polyline': [{}, {'x': 10, 'y': 20}]},"
                "{'polygon': [{}, {'x': 10, 'y': 10}, {'x': 10}, {'y': 5}]},"
                "{'width': 30}, {'point': true}, {'text': {}}, {},"
                "{'width': 9, 'height': 9, 'properties': [{'name': 'solid', 'value': false}]}"));
    assert_int_equal(s->shapes.count, 8);
    assert_vector(shape(s, 0)->center, 0, -4);
    assert_vector(shape(s, 0)->extent, 2, 4);
    assert_near(shape(s, 1)->angle, -TRIG_PI / 6, 1e-12);
    assert_true(shape(s, 2)->type == PHYSIM_SHAPE_CIRCLE && shape(s, 2)->radius == 1);
    assert_vector(shape(s, 2)->center, 2, -1);
    assert_vector(shape(s, 3)->vertices[6], 2, -2);
    assert_true(shape(s, 4)->radius == 1 && shape(s, 4)->a.y == -1 && shape(s, 4)->b.y == -5);
    assert_vector(shape(s, 5)->vertices[1], 2, -3);
    assert_true(shape(s, 6)->loop && has_warning(s, "touches itself"));
    assert_int_equal(shape(s, 7)->type, PHYSIM_SHAPE_SEGMENT);
    assert_true(has_warning(s, "points and text") &&
                has_warning(s, "objects[10]: this shape has no size"));
    scenario_destroy(s);
}

TEST(a_tile_object_stands_on_its_bottom_left_corner) {
    Scenario *s = LOAD(OBJECTS("{'gid': 1, 'x': 10, 'y': 50, 'width': 20, 'height': 40},"
                               "{'gid': 2147483650, 'width': 20, 'height': 20, 'rotation': 90}"));
    assert_vector(shape(s, 0)->center, 2, -3);
    assert_vector(shape(s, 1)->vertices[0], 2, -2);
    assert_vector(shape(s, 1)->vertices[2], 1.2, -2);
    scenario_destroy(s);
}

TEST(the_diagonal_flip_comes_first) {
    // Plain; flipped across; flipped down; and diagonal with across, which is a quarter turn.
    Scenario *s = LOAD(
        MAP("{'width': 1, 'height': 4, 'data': [2, 2147483650, 1073741826, 2684354562]}", WEDGE));
    assert_vector(shape(s, 0)->vertices[2], 0, -0.4);
    assert_vector(shape(s, 1)->vertices[2], 1, -1.4);
    assert_vector(shape(s, 2)->vertices[2], 0, -2.6);
    assert_vector(shape(s, 3)->vertices[1], 1, -4);
    assert_vector(shape(s, 3)->vertices[2], 0.6, -3);
    scenario_destroy(s);
}

TEST(every_encoding_gives_the_same_tiles) {
    static const char *const maps[] = {
        PACKED("", "AQAAAAAAAAAAAAAABwAAAA=="),
        PACKED("zlib", "eJxjZEAAdiAGAAA8AAk="),
        PACKED("gzip", "H4sIAAAAAAACA2NkQAB2IAYAfeIE3xAAAAA="),
        PACKED("zstd", "KLUv/QRYZQAAMAEABwAAAAEAG8AC2I38zw=="),
        MAP("{'name': 'solid', 'chunks': [{'x': -1, 'width': 2, 'height': 1, 'data': [0, 1]}, "
            "{'x': 1, 'y': 1, 'width': 1, 'height': 1, 'data': [7]}]}",
            ""),
        "<map tilewidth='10' tileheight='10'><layer name='solid' width='2' height='2'><data "
        "encoding='csv'>\n1,0,\n0,7</data></layer></map>",
        "<map tilewidth='10' tileheight='10'><layer name='solid' width='2' height='2'><data><tile "
        "gid='1'/><tile/><tile/><tile gid='7'/></data></layer></map>",
        "<map tilewidth='10' tileheight='10'><layer name='solid'><data encoding='base64' "
        "compression='zlib'><chunk width='2' height='2'> eJxjZEAAdiAGAAA8AAk= "
        "</chunk></data></layer></map>",
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        assert_same_scenario(LOAD(maps[i]),
                             LOAD("{'bodies': [{'type': 'static', 'shapes': ["
                                  "{'type': 'box', 'size': [1, 1], 'center': [0.5, -0.5]}, "
                                  "{'type': 'box', 'size': [1, 1], 'center': [1.5, -1.5]}]}]}"));
    }
}

TEST(what_is_solid_is_guessed_or_chosen) {
    const char *map =
        MAP("{'name': 'art', 'width': 3, 'height': 1, 'data': [1, 2, 3]},"
            "{'name': 'no collision', 'width': 1, 'height': 1, 'data': [1], 'properties': {'rock': "
            "true}},"
            "{'name': 'g', 'offsetx': 10, 'visible': false, 'properties': {'SOLID': 'true'}, "
            "'layers': ["
            "  {'name': 'inner', 'offsetx': 20, 'width': 1, 'height': 1, 'data': [1]}]}",
            WEDGE);
    Scenario *s = LOAD(map);
    assert_true(s->bodies.count == 2 && s->shapes.count == 3);
    assert_vector(shape(s, 2)->center, 3.5, -0.5);
    assert_true(has_warning(s, "\"art\" (2 marked shapes), \"inner\"") &&
                has_warning(s, "guessed the scale"));
    assert_true(has_warning(s, "left out (physim import --layer chooses): \"no collision\""));
    scenario_destroy(s);
    s = IMPORT((&(ImportOptions){
                   .layers = (const char *[]){"a*"}, .layer_count = 1, .pixels_per_metre = 5}),
               map);
    assert_true(s->shapes.count == 3 && shape(s, 0)->extent.x == 2 && s->warnings.count == 0);
    scenario_destroy(s);
    s = IMPORT(&(ImportOptions){.property = "rock"}, map);
    assert_true(s->shapes.count == 1 && scenario_find_body(s, "no collision") == 0);
    scenario_destroy(s);
    s = LOAD(MAP(
        "{'width': 1, 'height': 1, 'data': [1]}, {'objects': [{'width': 20, 'height': 20}]}", ""));
    assert_true(s->shapes.count == 1 && has_warning(s, "every object is taken"));
    scenario_destroy(s);
}

#define ONE_TILE(gid, tileset)                                                                     \
    MAP("{'name': 'walls', 'width': 1, 'height': 1, 'data': [" gid "]}", "{" tileset "}")

static void assert_box(const char *map, DVec center, DVec size) {
    Scenario *s = LOAD(map);
    assert_int_equal(s->shapes.count, 1);
    assert_vector(shape(s, 0)->center, center.x, center.y);
    assert_vector(shape(s, 0)->extent, size.x, size.y);
    scenario_destroy(s);
}

TEST(a_tile_is_solid_where_it_is_drawn) {
#define WIDE "'tilewidth': 40, 'tileheight': 10, "
#define FITTED "'tilerendersize': 'grid', 'fillmode': 'preserve-aspect-fit'"
    assert_box(ONE_TILE("1", WIDE FITTED), (DVec){0.5, -0.5}, (DVec){1, 0.25});
    assert_box(ONE_TILE("536870913", WIDE FITTED), (DVec){0.5, -0.5}, (DVec){0.25, 1});
    assert_box(ONE_TILE("536870913", WIDE "'name': 'turned'"), (DVec){0.5, 1}, (DVec){1, 4});
    assert_box(MAP("{'name': 'walls', 'objects': [{'gid': 1, 'width': 20, 'height': 20}]}",
                   "{" WIDE FITTED "}"),
               (DVec){1, 1}, (DVec){2, 0.5});
    assert_box(
        ONE_TILE(
            "1",
            "'tilewidth': 40, 'tileheight': 40, 'tilerendersize': 'grid', 'tileoffset': {'y': 20},"
            " 'tiles': [{'objectgroup': {'objects': [{'width': 40, 'height': 40}]}}]"),
        (DVec){0.5, -1}, (DVec){1, 1});
    assert_box(ONE_TILE("1", "'tilewidth': 30, 'tileheight': 30, 'tileoffset': {'y': 5}"),
               (DVec){1.5, 0}, (DVec){3, 3});
}

TEST(classes_are_guessed_at_or_chosen) {
    const char *map = MAP(
        "{'name': 'things', 'objects': [{'name': 'a', 'type': 'Solid', 'width': 9, 'height': 9},"
        " {'name': 'b', 'class': 'Ice', 'width': 9, 'height': 9}]},"
        "{'name': 'collision', 'objects': [{'name': 'c', 'width': 9, 'height': 9},"
        " {'name': 'd', 'type': 'ExitTrigger', 'width': 9, 'height': 9}]},"
        "{'name': 'art', 'width': 1, 'height': 1, 'data': [1]}",
        "{'tiles': [{'objectgroup': {'objects': [{'name': 'e', 'width': 9, 'height': 9},"
        " {'name': 'f', 'type': 'ice', 'width': 9, 'height': 9}]}}]}");
    static const char *const cases[][2] = {{NULL, "acef"}, {"ICE", "bf"}, {"*Trigger", "d"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario *s = IMPORT((&(ImportOptions){.classes = cases[i], .class_count = i > 0}), map);
        char taken[8] = "";
        for (uint32_t k = 0; k < s->shapes.count; k++) {
            taken[k] = *s->shapes.at[k].name;
        }
        assert_string_equal(taken, cases[i][1]);
        assert_true(has_warning(s, "sounds like a trigger") == (i == 0));
        scenario_destroy(s);
    }
}

#define TILES(name) "{'name': '" name "', 'width': 1, 'height': 1, 'data': [1]},"
#define SCENERY                                                                                    \
    TILES("Background")                                                                            \
    "{'name': 'FarClouds', 'objects': [{'width': 9, 'height': 9}]},"                               \
    "{'name': 'hills', 'parallaxx': 0.5, 'width': 1, 'height': 1, 'data': [1]}"

TEST(the_guess_takes_platforms_and_no_scenery) {
    static const char *const cases[][2] = {
        {MAP(TILES("platforms") TILES("plants") SCENERY, ""), ": \"platforms\" (1 shapes)"},
        {MAP(TILES("Ground") TILES("platforms") SCENERY, ""),
         ": \"Ground\" (1 shapes), \"platforms"},
        {MAP(TILES("platforms") TILES("walls") SCENERY, ""), ": \"walls\" (1 shapes)"},
        {MAP(TILES("level") SCENERY, ""), ": \"level\" (1 shapes)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario *s = LOAD(cases[i][0]);
        assert_true(has_warning(s, cases[i][1]));
        assert_int_equal(s->bodies.count, i == 1 ? 2 : 1);
        scenario_destroy(s);
    }
}

TEST(tilesets_from_before_tiled_1_2) {
    Scenario *s = LOAD(MAP(
        "{'width': 3, 'height': 1, 'data': [5, 6, 7]}",
        "{'firstgid': 5, 'tiles': {'2': {'objectgroup': {'objects': [{'width': 5, 'height': 5}]}}},"
        " 'tileproperties': {'0': {'solid': true}}}"));
    assert_int_equal(s->shapes.count, 2);
    assert_vector(shape(s, 1)->center, 2.25, -0.25);
    scenario_destroy(s);
}

static const char room[] =
    "{'tilewidth': 10, 'tileheight': 10, 'width': 5, 'height': 4, 'layers': [{'name': 'walls', "
    "'width': 5, 'height': 4,"
    " 'data': [1, 1, 1, 1, 0,  1, 0, 0, 1, 0,  1, 1, 1, 1, 0,  0, 0, 0, 0, 1]}]}";

TEST(merged_outlines_enclose_the_same_area) {
    Scenario *s = IMPORT(&(ImportOptions){.merge_tiles = true}, room);
    static const double areas[] = {12, -2,
                                   1}; // the wall, its hole, and a tile that touches at a corner
    assert_int_equal(s->shapes.count, COUNT_OF(areas));
    for (uint32_t i = 0; i < COUNT_OF(areas); i++) {
        const DVec *v = shape(s, i)->vertices;
        assert_true(shape(s, i)->loop && shape(s, i)->vertex_count == 4);
        assert_near(dvec_cross(dvec_sub(v[1], v[0]), dvec_sub(v[2], v[1])), areas[i], 0);
    }
    scenario_destroy(s);
}

TEST(probes_start_in_the_open_at_the_given_speed) {
    ImportOptions options = {.merge_tiles = true, .probes = 50, .probe_speed = 7};
    Scenario *s = IMPORT(&options, room);
    assert_true(s->bodies.count == 51 && s->expectations.count == 2);
    for (uint32_t i = 1; i < s->bodies.count; i++) {
        const PhysimBodyState state = s->bodies.at[i].def.state;
        const DVec p = state.position;
        assert_near(dvec_length(state.velocity), 7, 1e-12);
        assert_true(p.x > 4.25 || p.y < -3.25 || (fabs(p.x - 2) < 0.75 && fabs(p.y + 1.5) < 0.25) ||
                    (p.x > 4 && p.y < -3));
    }
    options.seed = 1;
    Scenario *other = IMPORT(&options, room);
    assert_true(scenario_fingerprint(s) != scenario_fingerprint(other));
    assert_same_scenario(other, IMPORT(&options, room));
    scenario_destroy(s);
}

TEST(bad_maps) {
    assert_refused("this one is isometric", "{'orientation': 'isometric', 'layers': []}");
    assert_refused("a Tiled tileset, not a map", "<tileset tilewidth='1'/>");
    assert_refused("layers[0].data: it holds more tiles than the 4",
                   PACKED("zlib", "eNrtwTEBAAAAwqD1T20MH6AAAACAtwEPoAAB"));
    assert_refused(
        "more tiles",
        PACKED("zstd", "KLUv/QRYVAAAEAAAAQD7/znAAgIAEAACABAAAgAQAAIAEAACABAAAgAQAAMSCgDMrso5"));
    assert_refused("fewer tiles", PACKED("", "AAAA"));
    assert_refused("damaged", PACKED("gzip", "AAAA"));
    assert_refused("expected base64", PACKED("", "A?"));
    assert_refused("expected zlib, gzip or zstd", PACKED("lzma", "AAAA"));
    assert_refused("tiles in a map", MAP("{'width': 1000000, 'height': 1000000, 'data': ''}", ""));
    assert_refused("test.json:2: not valid XML", "<map>\n<layer></map>");
    assert_refused("entity declarations", "<!DOCTYPE map [<!ENTITY a 'b'>]><map/>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects),
        cmocka_unit_test(a_tile_object_stands_on_its_bottom_left_corner),
        cmocka_unit_test(the_diagonal_flip_comes_first),
        cmocka_unit_test(every_encoding_gives_the_same_tiles),
        cmocka_unit_test(what_is_solid_is_guessed_or_chosen),
        cmocka_unit_test(a_tile_is_solid_where_it_is_drawn),
        cmocka_unit_test(classes_are_guessed_at_or_chosen),
        cmocka_unit_test(the_guess_takes_platforms_and_no_scenery),
        cmocka_unit_test(tilesets_from_before_tiled_1_2),
        cmocka_unit_test(merged_outlines_enclose_the_same_area),
        cmocka_unit_test(probes_start_in_the_open_at_the_given_speed),
        cmocka_unit_test(bad_maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
