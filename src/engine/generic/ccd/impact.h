// An impact on a cluster: the jump in velocities that its touching contacts make.
//
// With J the rows, M the masses and e a contact's restitution, each round is two solves:
//     compression   v° = v⁻ + M⁻¹·Jᵀ·λ     such that J·v° ≥ 0 and λ ≥ 0
//     expansion     v⁺ = v° + M⁻¹·Jᵀ·λ′    such that J·v⁺ ≥ 0 and λ′ ≥ e·λ
// An impulse does the work λ·J·(v_before + v_after)/2. Expansion is scaled back to what was
// absorbed.
#pragma once

#include "ccd/cluster.h"

// Restitution is Poisson's, so it holds with friction, and it adds no energy.
// A blow passes along a row of bouncy bodies one contact at a time, as in Newton's cradle.
// `reporter` gets an event for each contact that pushed, when those are wanted. `time` is
// the share of the step that has passed. It writes to the scene, so impacts must take turns.
void resolve_impact(ContactCluster *cluster, Scene *scene, Twist *velocities, double time,
                    Worker *reporter);
