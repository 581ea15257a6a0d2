// The links between particles, as constraints on positions (Macklin and others, "Small steps").
//
// In a sub-step h, a link of angular frequency ω and damping ratio ζ that is stretched by C, and by
// ΔC more than the last sub-step left it, draws its ends together by
//     (a²·C + 2ζa·ΔC) / (1 + a² + 2ζa),   with a = h·ω,
// which is the implicit spring. A rigid one draws them by C.
#pragma once

#include "soft/pace.h"

// A batch is two lists of particles, as offsets in bytes, and then one list for each of these.
typedef enum LinkField {
    LINK_SPAN, // from end to end as the step began, a field for each axis
    LINK_SHORTEST = LINK_SPAN + DIMENSIONS, // it is slack between these two
    LINK_LONGEST,
    LINK_SHARE,    // of a correction, that the first end takes
    LINK_LAST,     // stretch
    LINK_RECOVERY, // how far a bound may come in, in a sub-step; positive for the longer
    LINK_FIELDS,
} LinkField;

typedef struct LinkPass {
    Quad *places;
    void *batches;
    uint32_t count;
    Response response;
    float most_give;
    bool healing; // some link has something forgiven
} LinkPass;

typedef void LinkKernel(const LinkPass *pass);

// Colours the links that can move something, and lays them out. False if memory runs out.
bool batch_links(Scene *scene);

// These take the particles from the fabric. Volumes are loaded first.
void load_links(Scene *scene, uint32_t soft, const Pace *pace);
LinkPass link_pass(const Scene *scene, uint32_t soft, const Pace *pace);

// Returns the most that one gave for want of sub-steps, as a share of a length.
float store_links(Scene *scene, uint32_t soft, const Pace *pace);
