// With no friction, what slides over a level floor keeps its velocity, however the floor is cut up.
#include "collision3d/stage.h"
#include "engine/common/random.h"

enum {
    MOST_TRIANGLES = 1024,
    VISITORS = 5,
};

typedef struct Soup {
    PhysimVec3 vertices[3 * MOST_TRIANGLES];
    uint32_t indices[3 * MOST_TRIANGLES];
    uint32_t count;
    double scale;
} Soup;

// Every third is flipped.
static void add_triangle(Soup *soup, PhysimVec3 a, PhysimVec3 b, PhysimVec3 c) {
    assert_true(soup->count < 3 * MOST_TRIANGLES);
    const bool flipped = soup->count % 9 == 0;
    const PhysimVec3 corners[] = {a, flipped ? c : b, flipped ? b : c};
    for (int i = 0; i < 3; i++, soup->count++) {
        soup->vertices[soup->count] = vec3_scale(soup->scale, corners[i]);
        soup->indices[soup->count] = soup->count;
    }
}

static void add_patch(Soup *soup, PhysimVec3 corner, PhysimVec3 u, PhysimVec3 v) {
    const PhysimVec3 opposite = vec3_add(corner, vec3_add(u, v));
    add_triangle(soup, corner, vec3_add(corner, u), opposite);
    add_triangle(soup, corner, opposite, vec3_add(corner, v));
}

static void add_level(Soup *soup, double x, double z, double length, double width) {
    add_patch(soup, (PhysimVec3){x, 0, z}, (PhysimVec3){length, 0, 0}, (PhysimVec3){0, 0, width});
}

// Floors cover x from -4 to 4 and z from -1 to 1.
static void grid(Soup *soup) {
    for (int i = 0; i < 32 * 8; i++) {
        add_level(soup, 0.25 * (i % 32) - 4, 0.25 * (i >> 5) - 1, 0.25, 0.25);
    }
}

static void fan(Soup *soup) {
    PhysimVec3 rim = {5, 0, 0};
    for (int i = 1; i <= 96; i++) {
        const CosSin turn = trig_cos_sin(6.283185307179586 * (i % 96) / 96);
        const PhysimVec3 next = {5 * turn.c, 0, 5 * turn.s};
        add_triangle(soup, (PhysimVec3){0}, rim, next);
        rim = next;
    }
}

static void t_junctions(Soup *soup) {
    for (int strip = 0; strip < 16; strip++) {
        const int parts = 1 + strip * 3 % 7;
        for (int i = 0; i < parts; i++) {
            add_level(soup, 0.5 * strip - 4, 2.0 * i / parts - 1, 0.5, 2.0 / parts);
        }
    }
}

static void slivers(Soup *soup) {
    for (int strip = 0; strip < 16; strip++) {
        const double width = 1e-4 * (1 << strip % 8);
        add_level(soup, 0.5 * strip - 4, -1, width, 2);
        add_level(soup, 0.5 * strip - 4 + width, -1, 0.5 - width, 2);
    }
}

// Walls hang under the floor's joins, as where closed boxes were merged into one mesh.
static void fins(Soup *soup) {
    for (int strip = 0; strip < 16; strip++) {
        add_level(soup, 0.5 * strip - 4, -1, 0.5, 2);
        add_patch(soup, (PhysimVec3){0.5 * strip - 4, 0, -1}, (PhysimVec3){0, -0.3, 0},
                  (PhysimVec3){0, 0, 2});
    }
}

static Physim3ShapeDef mesh_of(const Soup *soup) {
    Physim3ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_MESH);
    def.vertices = soup->vertices;
    def.vertex_count = soup->count;
    def.triangles = soup->indices;
    def.triangle_count = soup->count / 3;
    return def;
}

// Each reaches `height` below its centre.
static Physim3ShapeDef visitor_of(int kind, double height) {
    Physim3ShapeDef def = kind == 0 ? ball_of(height) : box_of(3 * height, 2 * height, 2 * height);
    if (kind == 2) {
        def.rotation = physim3_rotation((PhysimVec3){0, 1, 0}, 0.6);
    } else if (kind == 3) {
        def = physim3_shape_def(PHYSIM3_SHAPE_CAPSULE);
        def.b = (PhysimVec3){height, 0, 0.5 * height};
    } else if (kind == 4) {
        def = physim3_shape_def(PHYSIM3_SHAPE_CYLINDER);
        def.b = (PhysimVec3){0, height, 0};
    }
    def.a = vec3_neg(def.b);
    def.radius = kind >= 3 ? height : def.radius;
    def.friction = 0;
    return def;
}

// The most by which its velocity changes, along the floor or away from it, as a share of its speed.
static double worst_jolt(const Stage *stage, const PhysimMethod *method, int kind, double scale,
                         double speed) {
    const double skins = (kind == 0 || kind == 3 ? 1 : 2) * method->skin;
    const PhysimVec3 velocity = {speed * scale, 0, kind % 2 * 0.05 * speed * scale};
    const PhysimBodyId body =
        stage_add(stage, moving_from((PhysimVec3){-3 * scale, 0.2 * scale + skins, 0}, velocity),
                  visitor_of(kind, 0.2 * scale));
    double worst = 0;
    for (int step = 0; step < 6 * 60 / speed; step++) {
        stage_run(stage, 1);
        const Physim3BodyState state = stage_state(stage, body);
        PhysimVec3 change = vec3_sub(state.velocity, velocity);
        change.y = dmax(change.y, 0);
        worst = dmax(worst, vec3_length(change) / (speed * scale));
        assert_between(state.position.y, 0.2 * scale - 0.012, 0.2 * scale + skins + 0.002 * scale);
    }
    physim3_world_destroy(stage->world);
    return worst;
}

static void check_mesh(void (*build)(Soup *), double scale, PhysimBodyType type) {
    static Soup soup;
    soup.count = 0;
    soup.scale = scale;
    build(&soup);
    Physim3BodyDef floor = fixed_at((PhysimVec3){0});
    floor.type = type;
    FOR_EACH_METHOD (method) {
        for (int kind = 0; kind < VISITORS; kind++) {
            const Stage stage = stage_of(&method, 10, (kind + (int)preset) % 2);
            stage_add(&stage, floor, mesh_of(&soup));
            const double jolt = worst_jolt(&stage, &method, kind, scale, 23);
            if (!(jolt < 0.004)) {
                fail_msg("method %zu, visitor %d, scale %g: a jolt of %g", preset, kind, scale,
                         jolt);
            }
        }
    }
}

TEST(a_grid_is_smooth) {
    check_mesh(grid, 1, PHYSIM_BODY_STATIC);
    check_mesh(grid, 100, PHYSIM_BODY_STATIC);
}

TEST(a_fan_is_smooth) {
    check_mesh(fan, 1, PHYSIM_BODY_STATIC);
    check_mesh(fan, 10, PHYSIM_BODY_KINEMATIC);
}

TEST(t_junctions_are_smooth) {
    check_mesh(t_junctions, 1, PHYSIM_BODY_STATIC);
}

TEST(slivers_are_smooth) {
    check_mesh(slivers, 1, PHYSIM_BODY_STATIC);
}

TEST(walls_under_a_floor_are_hidden) {
    check_mesh(fins, 1, PHYSIM_BODY_STATIC);
}

static PhysimVec3 random_vector(Random *random, double size) {
    PhysimVec3 vector;
    vector.x = random_between(random, -size, size);
    vector.y = random_between(random, -size, size);
    vector.z = random_between(random, -size, size);
    return vector;
}

// Bodies of every kind bounce on their corners and edges, and are pushed only upwards.
static void check_tumbling(const Stage *stage, Random *random) {
    PhysimBodyId bodies[2 * VISITORS];
    PhysimVec3 velocities[2 * VISITORS];
    for (int i = 0; i < 2 * VISITORS; i++) {
        Physim3ShapeDef shape = visitor_of(i % VISITORS, random_between(random, 0.1, 0.2));
        shape.filter.group = -1;
        shape.radius += i == VISITORS + 1 ? 0.03 : 0;
        shape.restitution = i % 2 * 0.5;
        velocities[i] = vec3_add(random_vector(random, 0.3), (PhysimVec3){6, -0.6 * i, 0});
        Physim3BodyDef def = moving_from((PhysimVec3){-2.5, 0.5, 0}, velocities[i]);
        def.state.rotation = quat_from_turn(random_vector(random, 2));
        def.state.angular_velocity = random_vector(random, 3);
        bodies[i] = stage_add(stage, def, shape);
    }
    stage_run(stage, 50);
    for (int i = 0; i < 2 * VISITORS; i++) {
        const Physim3BodyState state = stage_state(stage, bodies[i]);
        assert_near(state.velocity.x, velocities[i].x, 0.03);
        assert_near(state.velocity.z, velocities[i].z, 0.03);
        assert_between(state.position.y, 0.03, 2);
    }
    physim3_world_destroy(stage->world);
}

// Every other tile stands `rise` higher.
static void add_tiles(const Stage *stage, double rise) {
    for (int i = 0; i < 32; i++) {
        const double x = 0.5 * (i >> 1) - 3.75 + 0.2 * (i % 2);
        stage_add(stage, fixed_at((PhysimVec3){x, (i > 8 && i & 2 ? rise : 0) - 0.1, i % 2 - 0.5}),
                  box_of(0.5, 0.2, 1));
    }
}

TEST(tumbling_bodies_meet_no_seam) {
    void (*const floors[])(Soup *) = {grid, fan, t_junctions, slivers};
    static Soup soup = {.scale = 1};
    Random random = {1};
    FOR_EACH_METHOD (method) {
        for (size_t i = 0; i < sizeof floors / sizeof *floors; i++) {
            soup.count = 0;
            floors[i](&soup);
            const Stage stage = stage_of(&method, 10, 1);
            stage_add(&stage, fixed_at((PhysimVec3){0}), mesh_of(&soup));
            check_tumbling(&stage, &random);
        }
    }
    const Stage stage = stage_of(NULL, 10, 1);
    add_tiles(&stage, 0);
    check_tumbling(&stage, &random);
}

// Both pieces of each pair have seams.
TEST(a_mesh_slides_over_tiles) {
    static Soup soup = {.scale = 0.4};
    const PhysimVec3 sides[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 6; i++) {
        add_patch(&soup, vec3_scale(i < 3 ? 0 : 1, sides[i % 3]), sides[(i + 1) % 3],
                  sides[(i + 2) % 3]);
    }
    Physim3ShapeDef cube = mesh_of(&soup);
    cube.friction = 0;
    Physim3BodyDef def = moving_from((PhysimVec3){-3, 0, -0.1}, (PhysimVec3){5, 0, 0});
    def.has_mass = def.has_inertia = def.has_center = true;
    def.mass = (Physim3Mass){1, mat3_diagonal((PhysimVec3){0.03, 0.03, 0.03}), {0.2, 0.2, 0.2}};
    for (int turn = 0; turn < 2; turn++) {
        const Stage stage = stage_of(NULL, 10, turn);
        add_tiles(&stage, 0);
        const PhysimBodyId body = stage_add(&stage, def, cube);
        stage_run(&stage, 70);
        assert_near(vec3_distance(stage_state(&stage, body).velocity, def.state.velocity), 0, 0.02);
        physim3_world_destroy(stage.world);
    }
}

static double jolt_on_tiles(PhysimPreset preset, int kind, double rise) {
    const PhysimMethod method = physim_method(preset);
    const Stage stage = stage_of(&method, 10, kind % 2);
    add_tiles(&stage, rise);
    return worst_jolt(&stage, &method, kind, 1, 7);
}

TEST(separate_tiles_are_smooth_when_welded) {
    for (int kind = 0; kind < VISITORS; kind++) {
        assert_between(jolt_on_tiles(PHYSIM_PRESET_GUARDED, kind, 0), 0, 0.004);
        assert_between(jolt_on_tiles(PHYSIM_PRESET_PREDICTIVE, kind, 0), 0, 0.004);
    }
    assert_between(jolt_on_tiles(PHYSIM_PRESET_GUARDED, 1, 3e-4), 0, 0.01);
}

TEST(a_step_is_no_seam) {
    static Soup soup = {.scale = 1};
    add_level(&soup, -4, -1, 4, 2);
    add_patch(&soup, (PhysimVec3){0, 0, -1}, (PhysimVec3){0, 0.03, 0}, (PhysimVec3){0, 0, 2});
    add_patch(&soup, (PhysimVec3){0, 0.03, -1}, (PhysimVec3){4, 0, 0}, (PhysimVec3){0, 0, 2});
    FOR_EACH_METHOD (method) {
        const Stage stage = stage_of(&method, 10, 1);
        stage_add(&stage, fixed_at((PhysimVec3){0}), mesh_of(&soup));
        const PhysimBodyId box = stage_add(
            &stage,
            moving_from((PhysimVec3){-0.6, 0.2 + 2 * method.skin, 0}, (PhysimVec3){0.5, 0, 0}),
            visitor_of(1, 0.2));
        stage_run(&stage, 90);
        assert_between(stage_state(&stage, box).position.x, -0.4, -0.29);
        physim3_world_destroy(stage.world);
    }
}

// A peak of 24 triangles bears a ball, and a ridge a plank, that are balanced on them.
TEST(peaks_and_ridges_hold) {
    static Soup soup = {.scale = 1};
    for (int i = 0; i < 24; i++) {
        const CosSin a = trig_cos_sin(0.2617993877991494 * i);
        const CosSin b = trig_cos_sin(0.2617993877991494 * ((i + 1) % 24));
        add_triangle(&soup, (PhysimVec3){0}, (PhysimVec3){a.c, -0.5, a.s},
                     (PhysimVec3){b.c, -0.5, b.s});
    }
    add_patch(&soup, (PhysimVec3){5, 0, -1}, (PhysimVec3){1, -0.5, 0}, (PhysimVec3){0, 0, 2});
    add_patch(&soup, (PhysimVec3){5, 0, -1}, (PhysimVec3){-1, -0.5, 0}, (PhysimVec3){0, 0, 1.1});
    add_patch(&soup, (PhysimVec3){5, 0, 0.1}, (PhysimVec3){-1, -0.5, 0}, (PhysimVec3){0, 0, 0.9});
    FOR_EACH_METHOD (method) {
        const Stage stage = stage_of(&method, 10, 1);
        stage_add(&stage, fixed_at((PhysimVec3){0}), mesh_of(&soup));
        const PhysimBodyId bodies[] = {
            stage_add(&stage, moving_from((PhysimVec3){0, 0.25, 0}, (PhysimVec3){0}), ball_of(0.2)),
            stage_add(&stage, moving_from((PhysimVec3){5, 0.25, 0}, (PhysimVec3){0}),
                      box_of(2, 0.4, 1))};
        stage_run(&stage, 30);
        for (int i = 0; i < 2; i++) {
            assert_between(stage_state(&stage, bodies[i]).position.y, 0.19, 0.221);
        }
        physim3_world_destroy(stage.world);
    }
}

// Its upper end overhangs the far slope, whose plane it lies under.
TEST(a_plank_slides_back_from_a_ridge) {
    static Soup soup = {.scale = 1};
    add_level(&soup, -6, -1, 6, 2);
    add_patch(&soup, (PhysimVec3){0, 0, -1}, (PhysimVec3){4, -0.4, 0}, (PhysimVec3){0, 0, 2});
    FOR_EACH_METHOD (method) {
        const Stage stage = stage_of(&method, 10, 1);
        stage_add(&stage, fixed_at((PhysimVec3){0}), mesh_of(&soup));
        const PhysimBodyId plank = stage_add(
            &stage,
            moving_from((PhysimVec3){-0.3, 0.5 + 2 * method.skin, 0}, (PhysimVec3){-3, 0, 0}),
            visitor_of(1, 0.5));
        stage_run(&stage, 30);
        assert_near(stage_state(&stage, plank).velocity.x, -3, 0.005);
        physim3_world_destroy(stage.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_is_smooth),
        cmocka_unit_test(a_fan_is_smooth),
        cmocka_unit_test(t_junctions_are_smooth),
        cmocka_unit_test(slivers_are_smooth),
        cmocka_unit_test(walls_under_a_floor_are_hidden),
        cmocka_unit_test(tumbling_bodies_meet_no_seam),
        cmocka_unit_test(a_mesh_slides_over_tiles),
        cmocka_unit_test(separate_tiles_are_smooth_when_welded),
        cmocka_unit_test(a_step_is_no_seam),
        cmocka_unit_test(peaks_and_ridges_hold),
        cmocka_unit_test(a_plank_slides_back_from_a_ridge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
