// What a joint's definition says of turning, which differs between a plane and space.
#pragma once

#include "world/world.h"

// NULL if there is none.
const char *joint_form_problem(const PhysimJointDef *def);

// For a joint whose bodies are found.
void orient_joint(const Scene *scene, const PhysimJointDef *def, Joint *joint);

// Sets a motor joint's angular offset.
void aim_joint(Joint *joint, Attitude offset);

void describe_joint_form(const Joint *joint, PhysimJointDef *def);
