// The broad phase: keeps the sorted list of pairs of pieces that are near each other.
#pragma once

#include "scene/scene.h"

// Adds the pairs whose fat boxes have begun to overlap, and the contacts of bodies that woke.
void find_pairs(Scene *scene);

// Adds only the latter.
void restore_woken_pairs(Scene *scene);

// Drops every pair and contact of the bodies in `purged`. Those that still hold are found again.
void purge_pairs(Scene *scene);

void release_contact(Scene *scene, uint32_t contact);
