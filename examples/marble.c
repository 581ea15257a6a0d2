// In three dimensions: a marble rolls down a hillside and knocks over a tower of blocks.
//
//   cc marble.c $(pkg-config --cflags --libs physim) -o marble && ./marble
#include <physim/physim3d.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    BLOCKS = 3,
};

static void check(PhysimStatus status) {
    if (status != PHYSIM_OK) {
        fprintf(stderr, "physim: %s\n", physim_status_text(status));
        exit(1);
    }
}

static PhysimBodyId add(Physim3World *world, PhysimBodyType type, PhysimVec3 position,
                        const Physim3ShapeDef *shape) {
    Physim3BodyDef def = physim3_body_def();
    def.type = type;
    def.state.position = position;
    PhysimBodyId body;
    check(physim3_body_create(world, &def, &body));
    check(physim3_shape_create(world, body, shape, NULL));
    return body;
}

// It falls along x, and is level from x = 8.
static void add_hillside(Physim3World *world) {
    static const double heights[2][6] = {{4, 1, 0, 0, 0, 0}, {4, 1, 0, 0, 0, 0}};
    Physim3ShapeDef hill = physim3_shape_def(PHYSIM3_SHAPE_HEIGHTFIELD);
    hill.heights = &heights[0][0];
    hill.rows = 2;
    hill.columns = 6;
    hill.spacing_x = 4;
    hill.spacing_z = 10;
    add(world, PHYSIM_BODY_STATIC, (PhysimVec3){0, 0, -5}, &hill);
}

int main(void) {
    Physim3WorldDef def = physim3_world_def();
    def.hit_speed = 2;
    Physim3World *world;
    check(physim3_world_create(&def, &world));
    add_hillside(world);

    Physim3ShapeDef box = physim3_shape_def(PHYSIM3_SHAPE_BOX);
    box.extent = (PhysimVec3){0.4, 1, 0.4};
    PhysimBodyId tower[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        tower[i] = add(world, PHYSIM_BODY_DYNAMIC, (PhysimVec3){11, 0.5 + i, 0.1}, &box);
    }

    // A ray finds the ground to set the marble on.
    Physim3Hit ground;
    check(physim3_world_cast_ray(world, (PhysimVec3){1, 10, 0}, (PhysimVec3){0, -20, 0}, UINT32_MAX,
                                 &ground));
    printf("the hill is %.2f m high there\n", ground.point.y);
    Physim3ShapeDef sphere = physim3_shape_def(PHYSIM3_SHAPE_SPHERE);
    sphere.radius = 0.4;
    sphere.density = 5;
    const PhysimBodyId marble =
        add(world, PHYSIM_BODY_DYNAMIC, (PhysimVec3){1, ground.point.y + 0.5, 0}, &sphere);

    for (int step = 1; step <= 300; step++) {
        check(physim3_world_step(world, 1.0 / 60));
        size_t count;
        const Physim3Event *events = physim3_world_events(world, &count);
        for (size_t i = 0; i < count; i++) {
            if (events[i].type == PHYSIM_EVENT_HIT &&
                physim_same_body(events[i].body_a, tower[0]) &&
                physim_same_body(events[i].body_b, marble)) {
                printf("step %d: the marble hits the tower at %.1f m/s\n", step, events[i].size);
            }
        }
    }
    Physim3BodyState top;
    check(physim3_body_state(world, tower[BLOCKS - 1], &top));
    printf("the top block %s\n", top.position.y < 2 ? "has fallen" : "still stands");
    physim3_world_destroy(world);
    return 0;
}
