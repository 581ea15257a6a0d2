// What an adapter supplies to run a scenario on another engine. peer.c has the rest: options,
// events, timing and the trace. docs/engines.md describes the protocol.
#pragma once

#include "tool/scenario/scenario.h"

typedef struct PeerSetup {
    const Scenario *scenario;
    const PhysimMass *masses; // of each body, so that every 2D engine moves the same ones
    uint32_t threads;
    bool all_bullets, no_ccd;
} PeerSetup;

// The engine's name and version.
const char *peer_name(void);
uint32_t peer_dimensions(void);

// Each is false, with the reason in `error`, for what the engine cannot express.
bool peer_open(const PeerSetup *given, Error *error);
bool peer_add_body(uint32_t body, Error *error);
// A joint is switched off by destroying it. A gear comes after its joints.
bool peer_add_joint(uint32_t joint, Error *error);
void peer_destroy_joint(uint32_t joint);
// Takes the limits and the motor speed from the scenario again.
bool peer_change_joint(uint32_t joint, Error *error);
void peer_close(void);

void peer_change_gravity(PhysimVec3 gravity);
bool peer_explode(const Explosion *explosion, Error *error);
// Does an event's teleport, velocities and impulses to its body, and to that body's state.
void peer_move(const ScenarioEvent *event, BodyState *state);
void peer_set_enabled(uint32_t body, bool enabled);
void peer_set_bullet(uint32_t body, bool bullet);
void peer_wake(uint32_t body);
// For the next step only.
void peer_load(uint32_t body, PhysimVec3 force, PhysimVec3 torque);

// Only this is timed.
void peer_step(double dt);

// Over the last step. Only the sizes count.
Physim3Reaction peer_strain(uint32_t joint, double dt);
// `state` holds the body's state before the step.
void peer_state(uint32_t body, double dt, BodyState *state);
