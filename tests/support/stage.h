// Short ways to build and step a world in a test. Each fails the test if the engine refuses.
// In 3D a circle is a sphere, a box is as deep as it is wide, and z is 0.
#pragma once

#include "physim/physim.h"
#include "support/check.h"

#define assert_ok(call) assert_int_equal(call, PHYSIM_OK)

#define STAGE_DT (1.0 / 60)

// With contact events, and gravity straight down.
PhysimWorld *stage_world(PhysimPreset preset, double gravity);
PhysimWorld *stage_world_with(const PhysimMethod *method, double gravity);
// With every kind of event, and hits from 1 m/s. `method` may be NULL.
PhysimWorld *stage_game_world(const PhysimMethod *method, double gravity);

PhysimShapeDef stage_circle(double radius);
PhysimShapeDef stage_box(double width, double height);

// A body with one shape.
PhysimBodyId stage_body(PhysimWorld *world, PhysimBodyType type, double x, double y,
                        PhysimShapeDef shape);
// A wide static box whose top is at y = 0.
PhysimBodyId stage_floor(PhysimWorld *world);

void stage_throw(PhysimWorld *world, PhysimBodyId body, double vx, double vy);
void stage_steps(PhysimWorld *world, int count);
PhysimBodyState stage_state(const PhysimWorld *world, PhysimBodyId body);

// How many events of a type the last step had. `last` may be NULL.
int stage_events(const PhysimWorld *world, PhysimEventType type, PhysimEvent *last);
