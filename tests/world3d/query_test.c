// Casts and overlaps in 3D, against the distances to every sphere and box of a scene.
#include "engine/common/random.h"
#include "world3d/space.h"

enum {
    THINGS = 60,
};

// A box with no size is a sphere.
typedef struct Thing {
    Physim3BodyState state;
    PhysimVec3 half;
    double radius;
} Thing;

typedef struct Field {
    Physim3World *world;
    Random random;
    double scale;
    PhysimVec3 center;
    Thing things[THINGS];
} Field;

static double any_number(Field *field) {
    return random_below(&field->random, 1 << 20) * 0x1p-19 - 1;
}

static PhysimVec3 any_vector(Field *field, double most) {
    const double x = any_number(field);
    const double y = any_number(field);
    return vec3_scale(most * field->scale, (PhysimVec3){x, y, any_number(field)});
}

static PhysimVec3 any_place(Field *field) {
    return vec3_add(field->center, any_vector(field, 5));
}

static Field field_of(double scale) {
    Field field = {
        stage_world(PHYSIM_PRESET_GUARDED, 0), {7}, scale, .center = {500 * scale, 0, -scale}};
    for (int i = 0; i < THINGS; i++) {
        Thing *thing = &field.things[i];
        thing->state.position = any_place(&field);
        thing->state.rotation = physim3_rotation(any_vector(&field, 1), i);
        thing->half = vec3_scale(
            i % 3 > 0, vec3_add(any_vector(&field, 0.5), (PhysimVec3){scale, scale, scale}));
        thing->radius = i % 3 < 2 ? 0.5 * scale : 0;
        Physim3ShapeDef def =
            physim3_shape_def(i % 3 > 0 ? PHYSIM3_SHAPE_BOX : PHYSIM3_SHAPE_SPHERE);
        def.extent = vec3_scale(2, thing->half);
        def.radius = thing->radius;
        const PhysimBodyId body = stage_body(field.world, (PhysimBodyType)(i / 3 % 3), 0, 0, def);
        assert_ok(
            physim3_body_teleport(field.world, body, thing->state.position, thing->state.rotation));
    }
    return field;
}

// Zero or less inside.
static double distance_to(const Thing *thing, PhysimVec3 point) {
    const PhysimVec3 p = physim3_point_to_local(&thing->state, point);
    const PhysimVec3 out = {dmax(fabs(p.x) - thing->half.x, 0), dmax(fabs(p.y) - thing->half.y, 0),
                            dmax(fabs(p.z) - thing->half.z, 0)};
    return vec3_length(out) - thing->radius;
}

// Each stride is as long as the gap allows. Above 1 for a miss.
static double march(const Thing *thing, PhysimVec3 from, PhysimVec3 way, double radius) {
    const double length = vec3_length(way);
    double fraction = 0;
    for (double stride = 1; stride > 1e-12 && fraction <= 1;) {
        stride =
            dmax(distance_to(thing, vec3_add_scaled(from, fraction, way)) - radius, 0) / length;
        fraction += stride;
    }
    return fraction;
}

static size_t check_cast(Field *field, double radius) {
    const PhysimVec3 from = any_place(field);
    const PhysimVec3 way = any_vector(field, 9);
    const Physim3ShapeDef ball = stage_circle(radius);
    Physim3Hit hits[THINGS];
    Physim3Hit first;
    size_t count = 0;
    if (radius > 0) {
        assert_ok(physim3_world_cast_shape_all(field->world, &ball, from, QUAT_IDENTITY, way, NULL,
                                               hits, THINGS, &count));
        assert_ok(physim3_world_cast_shape(field->world, &ball, from, QUAT_IDENTITY, way, &first));
    } else {
        assert_ok(physim3_world_cast_ray_all(field->world, from, way, NULL, hits, THINGS, &count));
        assert_ok(physim3_world_cast_ray(field->world, from, way, UINT32_MAX, &first));
    }
    size_t expected = 0;
    for (int i = 0; i < THINGS; i++) {
        expected += march(&field->things[i], from, way, radius) <= 1;
    }
    assert_int_equal(count, expected);
    assert_int_equal(first.found, count > 0);
    for (size_t i = 0; i < count; i++) {
        const Thing *thing = &field->things[hits[i].shape.index];
        const double tolerance = 1e-6 * field->scale;
        assert_near(hits[i].fraction, march(thing, from, way, radius), 1e-6);
        assert_true(i > 0 ? hits[i].fraction >= hits[i - 1].fraction
                          : physim_same_shape(hits[0].shape, first.shape));
        if (hits[i].fraction > 0) {
            const PhysimVec3 above = vec3_add_scaled(hits[i].point, field->scale, hits[i].normal);
            assert_near(distance_to(thing, hits[i].point), 0, tolerance);
            assert_near(distance_to(thing, above), field->scale, tolerance);
        }
    }
    return count;
}

static size_t check_overlap(Field *field, double radius) {
    const PhysimVec3 place = any_place(field);
    const Physim3ShapeDef ball = stage_circle(radius);
    PhysimShapeId shapes[THINGS];
    size_t count = 0;
    assert_ok(radius > 0
                  ? physim3_world_overlap_shape(field->world, &ball, place, QUAT_IDENTITY, NULL,
                                                shapes, THINGS, &count)
                  : physim3_world_overlap_point(field->world, place, NULL, shapes, THINGS, &count));
    size_t expected = 0;
    for (uint32_t i = 0; i < THINGS; i++) {
        if (distance_to(&field->things[i], place) <= radius) {
            assert_true(expected < count && shapes[expected++].index == i);
        }
    }
    assert_int_equal(count, expected);
    return count;
}

TEST(casts_and_overlaps_agree_with_brute_force_at_any_scale) {
    for (int scale = 1; scale <= 100; scale *= 10) {
        Field field = field_of(scale);
        size_t hits = 0;
        size_t overlaps = 0;
        for (int i = 0; i < 100; i++) {
            hits += check_cast(&field, i % 2 * 0.3 * scale);
            overlaps += check_overlap(&field, i % 2 * scale);
        }
        assert_true(hits > 100 && overlaps > 50);
        physim3_world_destroy(field.world);
    }
}

static size_t count_in_box(Physim3World *world, PhysimVec3 lower, PhysimVec3 upper) {
    size_t count = 0;
    assert_ok(physim3_world_overlap_box(world, lower, upper, NULL, NULL, 0, &count));
    return count;
}

TEST(a_box_may_be_vast_or_flat) {
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    stage_body(world, PHYSIM_BODY_STATIC, 0, 0, stage_circle(1));
    const PhysimVec3 far = {1e15, 1e15, 1e15};
    const double corner = 1 / sqrt(3);
    for (int side = -1; side <= 1; side += 2) {
        const double near = corner + side * 1e-6;
        const PhysimVec3 lower = {near, near, near};
        assert_int_equal(count_in_box(world, lower, far), side < 0);
        assert_int_equal(count_in_box(world, lower, (PhysimVec3){5, near, 5}), side < 0);
        assert_int_equal(count_in_box(world, lower, lower), side < 0);
    }
    assert_int_equal(count_in_box(world, (PhysimVec3){3, 3, 3}, far), 0);
    assert_refused(world,
                   physim3_world_overlap_box(world, (PhysimVec3){0, 0, 1}, (PhysimVec3){1, 1, 0},
                                             NULL, NULL, 0, &(size_t){0}),
                   "corner");
    physim3_world_destroy(world);
}

TEST(a_mesh_is_hollow_has_no_cracks_and_may_be_one_sided) {
    for (int one_sided = 0; one_sided < 2; one_sided++) {
        Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
        Physim3ShapeDef cube = space_mesh_cube();
        cube.one_sided = one_sided;
        stage_body(world, PHYSIM_BODY_STATIC, 0, 0, cube);
        assert_int_equal(
            count_in_box(world, (PhysimVec3){-0.4, -0.4, -0.4}, (PhysimVec3){0.4, 0.4, 0.4}), 0);
        for (int i = 0; i < 27; i++) { // through each corner, and the middle of each edge and face
            const int parts[] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
            const PhysimVec3 out = {parts[0], parts[1], parts[2]};
            Physim3Hit hit;
            assert_ok(physim3_world_cast_ray(world, (PhysimVec3){0}, out, UINT32_MAX, &hit));
            assert_int_equal(hit.found, !one_sided && !vec3_is_zero(out));
            assert_ok(physim3_world_cast_ray(world, out, vec3_neg(out), UINT32_MAX, &hit));
            assert_near(hit.fraction, vec3_is_zero(out) ? 0 : 0.5, 1e-8);
        }
        physim3_world_destroy(world);
    }
}

TEST(a_turned_shape_of_any_type_lands_on_its_lowest_point) {
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    stage_floor(world);
    Physim3ShapeDef shapes[] = {space_box(1, 1, 1), space_mesh_cube(),
                                physim3_shape_def(PHYSIM3_SHAPE_CAPSULE)};
    shapes[0].center.x = -1;
    shapes[2].b.x = -1;
    shapes[2].radius = 0.25;
    const double depths[] = {sqrt(2), sqrt(0.5), sqrt(0.5) + 0.25};
    for (int i = 0; i < 3; i++) {
        Physim3Hit hit;
        assert_ok(physim3_world_cast_shape(world, &shapes[i], (PhysimVec3){0, 5, 0},
                                           physim3_rotation((PhysimVec3){0, 0, 1}, TRIG_PI / 4),
                                           (PhysimVec3){0, -10, 0}, &hit));
        assert_near(hit.fraction, (5 - depths[i]) / 10, 1e-7);
        assert_vec(hit.normal, 0, 1, 0, 1e-6);
    }
    physim3_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(casts_and_overlaps_agree_with_brute_force_at_any_scale),
        cmocka_unit_test(a_box_may_be_vast_or_flat),
        cmocka_unit_test(a_mesh_is_hollow_has_no_cracks_and_may_be_one_sided),
        cmocka_unit_test(a_turned_shape_of_any_type_lands_on_its_lowest_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
