#include "support/stage.h"

#include "support/forms.h"

static PhysimWorld *make_world(PhysimWorldDef def, const PhysimMethod *method, double gravity) {
    def.method = method;
    def.gravity.y = -gravity;
    def.contact_events = true;
    PhysimWorld *world = NULL;
    assert_ok(physim_world_create(&def, &world));
    return world;
}

PhysimWorld *stage_world_with(const PhysimMethod *method, double gravity) {
    return make_world(physim_world_def(), method, gravity);
}

PhysimWorld *stage_game_world(const PhysimMethod *method, double gravity) {
    PhysimWorldDef def = physim_world_def();
    def.destroy_events = true;
    def.hit_speed = 1;
    return make_world(def, method, gravity);
}

PhysimWorld *stage_world(PhysimPreset preset, double gravity) {
    const PhysimMethod method = physim_method(preset);
    return stage_world_with(&method, gravity);
}

PhysimShapeDef stage_circle(double radius) {
    PhysimShapeDef def = physim_shape_def(BALL);
    def.radius = radius;
    return def;
}

PhysimShapeDef stage_box(double width, double height) {
    PhysimShapeDef def = physim_shape_def(BOX);
    def.extent = with_depth(planar(width, height), width);
    return def;
}

PhysimBodyId stage_body(PhysimWorld *world, PhysimBodyType type, double x, double y,
                        PhysimShapeDef shape) {
    PhysimBodyDef def = physim_body_def();
    def.type = type;
    def.state.position = planar(x, y);
    PhysimBodyId body;
    assert_ok(physim_body_create(world, &def, &body));
    assert_ok(physim_shape_create(world, body, &shape, NULL));
    return body;
}

PhysimBodyId stage_floor(PhysimWorld *world) {
    return stage_body(world, PHYSIM_BODY_STATIC, 0, -0.5, stage_box(100, 1));
}

void stage_throw(PhysimWorld *world, PhysimBodyId body, double vx, double vy) {
    assert_ok(physim_body_set_velocity(world, body, planar(vx, vy), (DSpin){0}));
}

void stage_steps(PhysimWorld *world, int count) {
    for (int i = 0; i < count; i++) {
        assert_ok(physim_world_step(world, STAGE_DT));
    }
}

PhysimBodyState stage_state(const PhysimWorld *world, PhysimBodyId body) {
    PhysimBodyState state;
    assert_ok(physim_body_state(world, body, &state));
    return state;
}

int stage_events(const PhysimWorld *world, PhysimEventType type, PhysimEvent *last) {
    size_t count = 0;
    const PhysimEvent *events = physim_world_events(world, &count);
    int found = 0;
    for (size_t i = 0; i < count; i++) {
        found += events[i].type == type;
        if (last && events[i].type == type) {
            *last = events[i];
        }
    }
    return found;
}
