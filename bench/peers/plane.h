// What a 2D adapter supplies in place of much of peer.h. plane.c cuts shapes into convex pieces
// and works out masses for it.
#pragma once

#include "peer.h"
#include "tool/referee/2d/cores.h"
#include "tool/referee/generic/model.h"

bool peer_create_world(const PeerSetup *given, Error *error);
bool peer_create_body(uint32_t body, Error *error);
bool peer_create_core(const ScenarioShape *shape, const Core *core, Error *error);
// Sets the mass, and then the velocity, of a body that has all its shapes.
void peer_finish_body(uint32_t body);
bool peer_create_joint(uint32_t joint, const PhysimJointDef *def, Error *error);
bool peer_update_joint(uint32_t joint, const PhysimJointDef *def, Error *error);
void peer_destroy_world(void);

void peer_set_gravity(DVec gravity);
void peer_teleport(uint32_t body, DVec position, double angle);
void peer_set_velocity(uint32_t body, DVec velocity, double angular_velocity);
void peer_push(uint32_t body, DVec force, double torque);

PhysimReaction peer_reaction(uint32_t joint, double dt);
void peer_read(uint32_t body, double dt, PhysimBodyState *state);
