// Soft bodies in a still. A facet that has lost a particle is left out.
#pragma once

#include "tool/report/panel.h"

// One that is made of edges, in the colours around it; the opacity of its fill is for a closed one.
void still_write_soft_line(const Panel *panel, uint32_t frame, const SoftFigure *soft, bool ghost);

// The corners of a facet along the picture's axes; an edge's second comes twice. False if it is
// missing, out of the picture or at the back of a closed surface.
bool still_facet_corners(const Panel *panel, uint32_t frame, const SoftFigure *soft, uint32_t facet,
                         PhysimVec3 corners[3]);
// `light` is from 0 to 1.
void still_write_facet(const Panel *panel, const SoftFigure *soft, const PhysimVec3 corners[3],
                       double light);

// A group in the soft body's own colour, or else its run's. The caller ends it.
void still_begin_soft(const Panel *panel, const SoftFigure *soft);

void still_write_pins(const Panel *panel, uint32_t frame);
