// The 3D referee's hulls, depths and masses, against brute force and known answers.
#include "engine/common/random.h"
#include "support/check.h"
#include "tool/referee/generic/overlap.h"

enum {
    MOST_POINTS = 600,
};

// One body for each shape, with its centre of mass at its origin unless `centred` is false.
typedef struct Bench {
    Scenario scenario;
    ScenarioBody bodies[2];
    ScenarioShape shapes[2];
    DVec points[2][MOST_POINTS];
    Model model;
} Bench;

static Bench bench;
static Random dice;

static void build(const ShapeDef *defs, uint32_t count, bool centred) {
    model_free(&bench.model);
    bench.scenario = (Scenario){.dimensions = 3};
    bench.scenario.bodies.at = bench.bodies;
    bench.scenario.shapes.at = bench.shapes;
    bench.scenario.bodies.count = bench.scenario.shapes.count = count;
    for (uint32_t i = 0; i < count; i++) {
        bench.bodies[i] =
            (ScenarioBody){.def3 = physim3_body_def(), .first_shape = i, .shape_count = 1};
        bench.bodies[i].def3.has_center = centred;
        bench.shapes[i] = (ScenarioShape){.body = i, .def3 = defs[i]};
    }
    assert_true(model_build(&bench.model, &bench.scenario));
}

// On a grid, faces and edges are often parallel, flush or just touching.
static DVec pick_point(double size, bool on_grid) {
    double parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i] = on_grid ? random_below(&dice, 5) / 2.0 - 1 : random_between(&dice, -1, 1);
    }
    return dvec_scale(size, (DVec){parts[0], parts[1], parts[2]});
}

static ShapeDef pick_shape(DVec *points, double size, bool on_grid) {
    static const uint32_t triangle[] = {0, 1, 2};
    ShapeDef def = physim3_shape_def((Physim3ShapeType)random_below(&dice, 6));
    const DVec reach =
        dvec_add(vector_sizes(pick_point(size, on_grid)), vector_of_equals(size / 2));
    def.extent = vec3_product(reach, (DVec){1, random_below(&dice, 3) ? 1 : 0x1p-7, 1});
    def.a = (DVec){0, 0, -reach.z};
    def.b = (DVec){on_grid ? 0 : reach.x, 0, reach.z};
    def.sides = 3 + random_below(&dice, 3);
    def.radius = def.type == PHYSIM3_SHAPE_BOX || def.type == PHYSIM3_SHAPE_HULL
                     ? random_below(&dice, 2) * size / 4
                     : reach.y / 2;
    points[0] = (DVec){0, 0, 0};
    points[1] = (DVec){reach.x, 0, 0};
    points[2] = (DVec){0, 0, reach.z};
    points[3] = (DVec){0, reach.y, 0};
    for (int i = 4; i < 8; i++) {
        points[i] = pick_point(size, on_grid);
    }
    def.vertices = points;
    def.vertex_count = def.type == PHYSIM3_SHAPE_MESH ? 3 : 8;
    def.triangles = triangle;
    def.triangle_count = 1;
    return def;
}

// A shape's own points in the world, which owe nothing to the referee's hull.
typedef struct Placed {
    DVec points[10];
    uint32_t count;
    double radius;
} Placed;

static Placed placed(const ShapeDef *def, const Pose *pose) {
    Placed shape = {.count = shape_point_count(def), .radius = shape_rounding(def)};
    for (uint32_t i = 0; i < shape.count; i++) {
        shape.points[i] = pose_point(pose, shape_point(def, i));
    }
    return shape;
}

static Bounds span_along(const Placed *shape, DVec direction) {
    Bounds span = bounds_nowhere();
    for (uint32_t i = 0; i < shape->count; i++) {
        const double height = dvec_dot(direction, shape->points[i]);
        span.low.x = dmin(span.low.x, height - shape->radius);
        span.high.x = dmax(span.high.x, height + shape->radius);
    }
    return span;
}

static double least_both_ways(const Placed *a, const Placed *b, DVec direction) {
    const DVec n = dvec_unit(direction);
    const Bounds first = span_along(a, n), second = span_along(b, n);
    return dvec_is_zero(n) ? INFINITY
                           : dmin(first.high.x - second.low.x, second.high.x - first.low.x);
}

// Over the directions that any face, edge or corner of a makes with any of b.
static double least_overlap(const Placed *a, const Placed *b) {
    double least = least_both_ways(a, b, (DVec){1, 0, 0});
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t k = 0; k < b->count; k++) {
            least = dmin(least, least_both_ways(a, b, dvec_sub(b->points[k], a->points[i])));
        }
        for (uint32_t j = 0; j < i; j++) {
            const DVec edge = dvec_sub(a->points[j], a->points[i]);
            least = dmin(least, least_both_ways(a, b, vec3_across(edge)));
            for (uint32_t k = 0; k < j; k++) {
                const DVec side = dvec_sub(a->points[k], a->points[i]);
                least = dmin(least, least_both_ways(a, b, dvec_cross(edge, side)));
            }
            for (uint32_t k = 0; k < b->count; k++) {
                const DVec across = dvec_cross(edge, dvec_sub(b->points[k], a->points[i]));
                least = dmin(least, least_both_ways(a, b, dvec_cross(edge, across)));
                for (uint32_t m = 0; m < k; m++) {
                    const DVec other = dvec_sub(b->points[m], b->points[k]);
                    least = dmin(least, least_both_ways(a, b, dvec_cross(edge, other)));
                }
            }
        }
    }
    return least;
}

static void check_pair(double size_a, double size_b, bool on_grid, double nudge) {
    const ShapeDef defs[] = {pick_shape(bench.points[0], size_a, on_grid),
                             pick_shape(bench.points[1], size_b, on_grid)};
    build(defs, 2, true);
    const DRot common = quat_from_turn(pick_point(3 * random_below(&dice, 2), false));
    const DRot own = quat_from_turn(pick_point(on_grid ? nudge : 3, false));
    const DVec off = pick_point(nudge * size_b, false);
    const Pose a = {.turn = common};
    const Pose b = {.center = dvec_rotate(common, dvec_add(pick_point(size_a, on_grid), off)),
                    .turn = quat_mul(common, own)};
    const Placed first = placed(&defs[0], &a), second = placed(&defs[1], &b);
    const double depth = dmin(least_overlap(&first, &second), least_overlap(&second, &first));
    const ModelPiece *pieces = bench.model.pieces.at;
    const Overlap found = overlap_measure(&pieces[0], &a, &pieces[1], &b, INFINITY);
    const double tolerance = 1e-7 * (size_a + size_b);
    assert_near(found.depth, depth, tolerance);
    assert_near(overlap_along(&pieces[0], &a, &pieces[1], &b, found.normal), depth, tolerance);
    const Overlap rough = overlap_measure(&pieces[0], &a, &pieces[1], &b, 0);
    assert_between(rough.depth, depth - tolerance, rough.exact ? depth + tolerance : 0);
}

TEST(the_depth_is_the_least_overlap_over_all_pairs_of_features) {
    static const double sizes[][2] = {{1, 1}, {0.01, 0.01}, {100, 100}, {100, 0.01}};
    static const double nudges[] = {0, 1e-13, 1e-10, 1e-7, 1e-4};
    for (uint32_t i = 0; i < 4000; i++) {
        check_pair(sizes[i % 4][0], sizes[i % 4][1], i % 3 > 0, nudges[i % 5]);
    }
}

TEST(a_hull_keeps_every_point_inside) {
    for (uint32_t round = 0; round < 12; round++) {
        ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_HULL);
        const DRot turn = quat_from_turn(pick_point(3, false));
        for (uint32_t i = 0; i < MOST_POINTS; i++) {
            const DVec point = pick_point(1, round % 2);
            const DVec rounded = round % 4 < 2 ? point : dvec_unit(point);
            const DVec noise = pick_point(round < 4 ? 0 : round < 8 ? 1e-11 : 1e-7, false);
            bench.points[0][i] = dvec_add(dvec_rotate(turn, rounded), noise);
        }
        def.vertices = bench.points[0];
        def.vertex_count = MOST_POINTS;
        build(&def, 1, true);
        const Hull *hull = bench.model.pieces.at[0].hull;
        for (uint32_t i = 0; i < hull->face_count; i++) {
            double highest = -INFINITY;
            for (uint32_t k = 0; k < MOST_POINTS; k++) {
                highest = dmax(highest, dvec_dot(hull->faces[i].normal, bench.points[0][k]));
            }
            assert_near(highest, hull->faces[i].offset, 1e-6);
        }
        if (round % 4 == 1) {
            assert_near(bench.model.solids.at[0].mass.mass, 8, 1e-5);
            assert_near(bench.model.pieces.at[0].inner_radius, 1, 1e-6);
        }
    }
}

static Mass mass_of(ShapeDef def) {
    build(&def, 1, false);
    return bench.model.solids.at[0].mass;
}

TEST(masses_are_those_of_the_textbook) {
    ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_SPHERE);
    def.radius = 2;
    def.extent = (DVec){1, 2, 3};
    def.b.y = 5;
    const double ball = 4 * TRIG_PI * 8 / 3, tube = TRIG_PI * 4 * 5;
    assert_near(mass_of(def).mass, ball, 1e-12);
    assert_near(mass_of(def).inertia.x.x, 0.4 * ball * 4, 1e-12);
    def.type = PHYSIM3_SHAPE_CAPSULE;
    assert_near(mass_of(def).center.y, 2.5, 1e-12);
    assert_near(mass_of(def).inertia.y.y, 0.4 * ball * 4 + tube * 2, 1e-10);
    assert_near(mass_of(def).inertia.z.z, ball * (1.6 + 6.25 + 3.75) + tube * (1 + 25.0 / 12),
                1e-10);
    def.type = PHYSIM3_SHAPE_CYLINDER;
    assert_near(mass_of(def).mass, 5 * 12 * 4 * sin(TRIG_PI / 12), 1e-10);
    def.type = PHYSIM3_SHAPE_BOX;
    assert_near(mass_of(def).mass, 6 + 2 * 22 + TRIG_PI * 4 * 6 + ball, 1e-10);
    def.radius = 0;
    assert_near(mass_of(def).inertia.x.x, 6 * 13.0 / 12, 1e-12);
    assert_near(bench.model.pieces.at[0].inner_radius, 0.5, 1e-12);
}

// Adds a cube's 12 triangles, each with vertices of its own. `flipped` has a bit for each that
// faces in.
static void add_cube(ShapeDef *def, DVec corner, double side, uint32_t flipped) {
    static const uint32_t quads[6][4] = {{1, 3, 7, 5}, {2, 6, 7, 3}, {4, 5, 7, 6},
                                         {0, 4, 6, 2}, {0, 1, 5, 4}, {0, 2, 3, 1}};
    static uint32_t indices[MOST_POINTS];
    for (uint32_t i = 0; i < 36; i++) {
        const uint32_t place = flipped >> i / 3 & 1 ? 2 - i % 3 : i % 3;
        const uint32_t bits = quads[i / 6][place ? place + i / 3 % 2 : 0];
        bench.points[0][def->vertex_count] =
            dvec_add_scaled(corner, side, (DVec){bits & 1, bits >> 1 & 1, bits >> 2});
        indices[def->vertex_count] = def->vertex_count;
        def->vertex_count++;
    }
    def->vertices = bench.points[0];
    def->triangles = indices;
    def->triangle_count = def->vertex_count / 3;
}

static Mass mass_of_cubes(uint32_t flipped, DVec corner, double side, uint32_t second_flipped) {
    ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_MESH);
    add_cube(&def, (DVec){0}, 3, flipped);
    add_cube(&def, corner, side, second_flipped);
    return mass_of(def);
}

TEST(a_mesh_has_the_mass_of_its_closed_shells) {
    const DVec inside = {1, 1, 1}, outside = {5, 0, 0};
    assert_near(mass_of_cubes(0, outside, 0, 0).inertia.y.y, 27 * 1.5, 1e-10);
    assert_near(mass_of_cubes(0x123, outside, 1, 0xfff).center.x, (27 * 1.5 + 5.5) / 28, 1e-10);
    assert_near(mass_of_cubes(0x001, inside, 1, 0xffe).mass, 26, 1e-10);
    assert_near(mass_of_cubes(0xfff, inside, 1, 0).mass, 26, 1e-10);
    assert_near(mass_of_cubes(0, (DVec){0}, 3, 0).mass, 27, 1e-10);
    assert_near(mass_of_cubes(0, (DVec){3, 0, 0}, 3, 0).mass, 54, 1e-10);
    ShapeDef open = physim3_shape_def(PHYSIM3_SHAPE_MESH);
    add_cube(&open, inside, 3, 0);
    open.triangle_count--;
    assert_near(mass_of(open).mass, 1, 0);
    assert_near(mass_of(open).inertia.x.x, 0, 0);
}

TEST(a_rounded_hull_has_the_mass_of_the_points_within_it) {
    const int side = 40;
    const double cell = 2.2 / side;
    ShapeDef defs[] = {physim3_shape_def(PHYSIM3_SHAPE_HULL),
                       physim3_shape_def(PHYSIM3_SHAPE_SPHERE)};
    defs[0].vertices = (DVec[]){{0, 0, 0}, {1, 0.2, 0}, {0.1, 0.8, 0.3}, {0.6, 0.5, 1}};
    defs[0].vertex_count = 4;
    defs[0].radius = 0.5;
    const Mass found = mass_of(defs[0]);
    build(defs, 2, true);
    const ModelPiece *pieces = bench.model.pieces.at;
    Mass summed = {0};
    for (int i = 0; i < side * side * side; i++) {
        const int x = i % side, y = i / side % side, z = i / side / side;
        const Pose origin = {.turn = DROT_IDENTITY};
        const Pose at = {.center = dvec_add_scaled(vector_of_equals(-0.6), cell, (DVec){x, y, z}),
                         .turn = DROT_IDENTITY};
        const double depth = overlap_measure(&pieces[0], &origin, &pieces[1], &at, cell).depth;
        mass_add(&summed, (Mass){.mass = cell * cell * cell, .center = at.center},
                 dclamp(0.5 + depth / cell, 0, 1));
    }
    assert_near(found.mass / summed.mass, 1, 0.002);
    assert_near(dvec_distance(found.center, summed.center), 0, 0.001);
    assert_near(dvec_distance(found.inertia.x, summed.inertia.x), 0, 0.004 * found.inertia.x.x);
    assert_near(dvec_distance(found.inertia.y, summed.inertia.y), 0, 0.004 * found.inertia.y.y);
    assert_near(dvec_distance(found.inertia.z, summed.inertia.z), 0, 0.004 * found.inertia.z.z);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_depth_is_the_least_overlap_over_all_pairs_of_features),
        cmocka_unit_test(a_hull_keeps_every_point_inside),
        cmocka_unit_test(masses_are_those_of_the_textbook),
        cmocka_unit_test(a_mesh_has_the_mass_of_its_closed_shells),
        cmocka_unit_test(a_rounded_hull_has_the_mass_of_the_points_within_it),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    model_free(&bench.model);
    return failures;
}
