// The lattice of a jelly that fills a hull.
#include "geometry/lattice_draft.h"

bool draft_jelly(Draft *draft, const PhysimSoftDef *def) {
    DVec corner;
    DVec edges[DIMENSIONS];
    return draft_unless(draft, draft_vertices_problem(def, 4)) &&
           (points_form_block(def->vertices, def->vertex_count, &corner, edges)
                ? draft_block(draft, corner, edges)
                : draft_unless(draft, "only a box can be a jelly so far"));
}
