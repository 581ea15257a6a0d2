// An impact on a cluster: the jump in velocities that its touching contacts, limits and joints
// make.
#pragma once

#include "ccd/cluster.h"

typedef enum JointRates {
    JOINT_RATES_ZEROED, // for velocities at the cluster's own moment
    JOINT_RATES_KEPT,   // for those of another, or of a chord, at which joints only seem to part
} JointRates;

// Restitution is Poisson's, so it holds with friction and through joints, and it adds no energy.
// A blow passes along a row of bouncy bodies one contact at a time, as in Newton's cradle.
// If `reporter` is not NULL it gets an event for each contact that pushed, when those are wanted.
// Returns false if a kinematic body leaves the others no room, and has sunk well into one.
bool resolve_impact(Cluster *cluster, Scene *scene, Twist *velocities, JointRates rates,
                    Worker *reporter);
