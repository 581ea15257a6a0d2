// The manifold between two pieces at given poses, with seams and one-sided and one-way pieces
// respected.
#pragma once

#include "collision/face_id.h"
#include "collision/surface.h"
#include "geometry/manifold.h"
#include "scene/scene.h"

typedef enum SeamPolicy {
    SEAMS_IGNORED,  // between shapes; within one shape they are always welded
    SEAMS_REPORTED, // kept, and flagged; those of a one-way piece are welded
    SEAMS_WELDED,
    SEAMS_KEPT,  // even within a shape
    SEAMS_BARED, // the same, and flagged
} SeamPolicy;

typedef struct Meeting {
    Manifold manifold;
    float separation; // a lower bound, also when the manifold is empty
    Vec axis;         // from A to B, along which that holds; or zero
    float seam_sign;  // as in Contact
    FaceId open_face;
} Meeting;

typedef struct MeetingQuery {
    uint32_t piece[2];
    PlacedHull placed[2];
    float margin;
    SeamPolicy seams;
    FaceId open_face; // from the pair's last meeting, which saves a search; or NO_FACE
    bool engaged;     // they have met a one-sided piece from the front, or landed on a one-way one
    float swing;      // how much farther than the margin a second point may be
} MeetingQuery;

// The overlap that the scene's method takes for deep.
static inline float method_deep(const Scene *scene, const Convex *a, const Convex *b) {
    return scene->settings.method.ccd == PHYSIM_CCD_GUARDED
               ? core_depth(a, b, (float)scene->settings.method.skin)
               : deep_overlap(a, b);
}

void meet(const Scene *scene, const MeetingQuery *query, Meeting *meeting);

// True if the second piece's centroid is behind the first, and that is one-sided; or the reverse.
bool is_behind_one_sided(const Scene *scene, const uint32_t piece[2], const PlacedHull placed[2]);

// Fills in a contact's normal, arms and separations. `to_origin` is from each centre of mass to
// the manifold's origin.
void contact_set_geometry(Contact *contact, const Manifold *manifold, const Vec to_origin[2],
                          const float radius[2]);

// As that, and carries the contact's forces over to the new points.
void contact_refresh(Contact *contact, const Manifold *manifold, const Vec to_origin[2],
                     const float radius[2]);
