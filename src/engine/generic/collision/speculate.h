// Speculative contacts: made across the gap that a pair might close in the coming step.
//
// A body is predicted to move by  Δt·(v + Δt·a),  with a its acceleration from gravity and forces.
// The solver keeps  Ċ + C/Δt ≥ 0  for a gap C, which lets it close and no more.
#pragma once

#include "collision/meeting.h"

// Enlarges the boxes of the awake bodies to hold where they would go if nothing intervened.
void cover_predicted_motion(Scene *scene);

// The most that two bodies would move against each other in that case.
float predicted_motion(const Scene *scene, const uint32_t body[2]);

// As meet(), with the margin widened by the predicted motion, and welded if the method says so.
Meeting meet_ahead(const Scene *scene, const MeetingQuery *query, Worker *worker);

// For `guarded`: fills in the manifold of pieces that are apart, if their predicted paths take them
// deeper than `allowed` into each other. It is that of the moment when they meet.
void anticipate(const Scene *scene, const MeetingQuery *query, float allowed, Meeting *meeting,
                Worker *worker);
