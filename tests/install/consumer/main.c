// A user's program, which is also C++: it drops a ball for a second and prints its speed.
#include <physim/physim.h>

#include <stdio.h>

// The engine has a function of this name too, which must stay its own.
int pool_create(void);
int pool_create(void) {
    return 60;
}

int main(void) {
    const PhysimWorldDef world_def = physim_world_def();
    const PhysimBodyDef body_def = physim_body_def();
    PhysimShapeDef circle = physim_shape_def(PHYSIM_SHAPE_CIRCLE);
    circle.radius = 0.5;

    PhysimWorld *world = NULL;
    PhysimBodyId ball;
    if (physim_world_create(&world_def, &world) != PHYSIM_OK ||
        physim_body_create(world, &body_def, &ball) != PHYSIM_OK ||
        physim_shape_create(world, ball, &circle, NULL) != PHYSIM_OK) {
        return 1;
    }
    for (int step = 0; step < pool_create(); step++) {
        physim_world_step(world, 1.0 / 60);
    }
    PhysimBodyState state;
    physim_body_state(world, ball, &state);
    physim_world_destroy(world);
    printf("%.2f m/s\n", state.velocity.y);
    return 0;
}
