// The members of a cluster that tumble, over an interval.
//
// RATTLE's drift is the free motion of each body, which for a lopsided one is not at a steady spin.
// So its path differs from its velocity by TUMBLE, and its spin and its weight change on the way.
#pragma once

#include "guard/region.h"

// Sets TUMBLE anew for the velocities that `paths` stand for, and adds the change to both those and
// `free`. Returns the farthest that this moves any member.
double aim_tumbles(Cluster *cluster, Twist *paths, Twist *free, double time);

// Takes `paths` to the velocities with which members end PATH_PUSHED, and their weights likewise.
void finish_tumbles(Cluster *cluster, Twist *paths, double time);

// The rotation with which a member ends PATH_PUSHED. Only a lopsided one's is worked out.
DRot end_rotation(const Cluster *cluster, uint32_t member, double time);

// A tumbling body's spin at a share of an interval, where it has this rotation.
DSpin tumbling_spin(const Body *body, const Interval *interval, double share, DRot rotation,
                    double dt);

// The fastest that any member wobbles, in radians a second.
double cluster_wobble(const Cluster *cluster, const Twist *velocities);
