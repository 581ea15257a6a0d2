// An impact on a cluster: the jump in velocities that its touching contacts, limits and joints
// make.
//
// Restitution is Poisson's: a bounce returns a share of the impulse that stopped it. So it holds
// with friction and through joints, and it never returns more energy than was absorbed. With e a
// contact's restitution, and v⁻, v° and v⁺ the velocities before, compressed and after:
//     v° = v⁻ + M⁻¹·Jᵀ·λ     such that J·v° ≥ 0, λ ≥ 0, and one of the two is tight
//     v⁺ = v° + M⁻¹·Jᵀ·μ     such that J·v⁺ ≥ 0, μ ≥ e·λ, likewise
#pragma once

#include "guard/cluster.h"

typedef enum Bouncing {
    BOUNCE_IN_TURN,  // a blow crosses touching bodies one contact at a time, as in Newton's cradle
    BOUNCE_TOGETHER, // all of them are compressed at once
    BOUNCE_NONE,
} Bouncing;

// Returns whether there was one. Contacts that are still to bounce are left `pending`.
bool resolve_cluster_impact(Cluster *cluster, Twist *velocities, Bouncing bouncing);

// Whether a contact that closes at this rate will bounce enough for its moment to matter.
bool will_rebound(const Scene *scene, const RowMeaning *meaning, double rate);
