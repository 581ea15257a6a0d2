// What an adapter supplies to run a scenario on another engine. peer.c has the rest: options,
// events, timing and the trace. docs/engines.md describes the protocol.
#pragma once

#include "tool/referee/cores.h"
#include "tool/referee/model.h"

typedef struct PeerSetup {
    const Scenario *scenario;
    const PhysimMass *masses; // of each body, so that every engine moves the same ones
    uint32_t threads;
    bool all_bullets, no_ccd;
} PeerSetup;

// The engine's name and version.
const char *peer_name(void);

// Each is false, with the reason in `error`, for what the engine cannot express.
bool peer_create_world(const PeerSetup *given, Error *error);
bool peer_create_body(uint32_t body, Error *error);
bool peer_create_core(const ScenarioShape *shape, const Core *core, Error *error);
// Sets the mass, and then the velocity, of a body that has all its shapes.
void peer_finish_body(uint32_t body);
// A joint is switched off by destroying it. A gear comes after its joints.
bool peer_create_joint(uint32_t joint, const PhysimJointDef *def, Error *error);
void peer_destroy_joint(uint32_t joint);
// Takes the limits and the motor speed from `def`.
bool peer_update_joint(uint32_t joint, const PhysimJointDef *def, Error *error);
void peer_destroy_world(void);

void peer_set_gravity(DVec gravity);
bool peer_explode(const Explosion *explosion, Error *error);
void peer_teleport(uint32_t body, DVec position, double angle);
void peer_set_velocity(uint32_t body, DVec velocity, double angular_velocity);
void peer_set_enabled(uint32_t body, bool enabled);
void peer_set_bullet(uint32_t body, bool bullet);
void peer_wake(uint32_t body);
// For the next step only.
void peer_push(uint32_t body, DVec force, double torque);

// Only this is timed.
void peer_step(double dt);

// Over the last step. Only the sizes count.
PhysimReaction peer_reaction(uint32_t joint, double dt);
// `state` holds the body's state before the step.
void peer_read(uint32_t body, double dt, PhysimBodyState *state);
