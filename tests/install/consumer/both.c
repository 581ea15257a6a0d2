// A body falls for a second in each dimension. This too is also C++.
#include <physim/physim.h>
#include <physim/physim3d.h>

#include <stdio.h>

int main(void) {
    const PhysimWorldDef plane_def = physim_world_def();
    const PhysimBodyDef disc_def = physim_body_def();
    const Physim3WorldDef space_def = physim3_world_def();
    const Physim3BodyDef ball_def = physim3_body_def();
    PhysimWorld *plane = NULL;
    Physim3World *space = NULL;
    PhysimBodyId disc;
    PhysimBodyId ball;
    if (physim_world_create(&plane_def, &plane) != PHYSIM_OK ||
        physim_body_create(plane, &disc_def, &disc) != PHYSIM_OK ||
        physim3_world_create(&space_def, &space) != PHYSIM_OK ||
        physim3_body_create(space, &ball_def, &ball) != PHYSIM_OK) {
        return 1;
    }
    for (int step = 0; step < 60; step++) {
        physim_world_step(plane, 1.0 / 60);
        physim3_world_step(space, 1.0 / 60);
    }
    PhysimBodyState flat;
    Physim3BodyState solid;
    physim_body_state(plane, disc, &flat);
    physim3_body_state(space, ball, &solid);
    physim_world_destroy(plane);
    physim3_world_destroy(space);
    printf("%.2f m/s in 2D, %.2f m/s in 3D\n", flat.velocity.y, solid.velocity.y);
    return 0;
}
