// A cloth is a grid. Its links only pull: diagonals keep it from shearing, and leave it free to
// fold.
#include "engine/common/input.h"
#include "geometry/lattice_draft.h"

// Given in turn counter-clockwise, seen from above. The facets meet along the first's diagonal.
static bool weave_square(Draft *draft, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    Lattice *lattice = draft->lattice;
    return DRAFT_PUSH(draft, lattice->facets, (Facet){{a, b, c}}) &&
           DRAFT_PUSH(draft, lattice->facets, (Facet){{a, c, d}}) &&
           DRAFT_PUSH(draft, lattice->links, (LatticeLink){{a, c}, true}) &&
           DRAFT_PUSH(draft, lattice->links, (LatticeLink){{b, d}, true});
}

// Adds what lies between a point and those after it.
static bool weave_from(Draft *draft, uint32_t point, uint32_t columns, uint32_t rows) {
    Lattice *lattice = draft->lattice;
    const uint32_t column = point % columns;
    const uint32_t row = point / columns;
    const uint32_t right = point + 1;
    const uint32_t below = point + columns;
    if ((column + 1 < columns &&
         !DRAFT_PUSH(draft, lattice->links, (LatticeLink){{point, right}, true})) ||
        (row + 1 < rows &&
         !DRAFT_PUSH(draft, lattice->links, (LatticeLink){{point, below}, true}))) {
        return false;
    }
    if (column + 1 == columns || row + 1 == rows) {
        return true;
    }
    return (column + row) % 2 == 0 ? weave_square(draft, point, below, below + 1, right)
                                   : weave_square(draft, below, below + 1, right, point);
}

bool draft_cloth(Draft *draft, const PhysimSoftDef *def) {
    if (!(def->extent_x > 0 && is_usable(def->extent_x) && def->extent_z > 0 &&
          is_usable(def->extent_z))) {
        return draft_unless(draft, "a cloth's size must be finite and above zero");
    }
    const double parts_x = parts_within(def->extent_x, draft->spacing);
    const double parts_z = parts_within(def->extent_z, draft->spacing);
    if (!draft_admits(draft, (parts_x + 1) * (parts_z + 1))) {
        return false;
    }
    Lattice *lattice = draft->lattice;
    const uint32_t columns = (uint32_t)parts_x + 1;
    const uint32_t rows = (uint32_t)parts_z + 1;
    const uint32_t count = columns * rows;
    bool made =
        DRAFT_RESIZE(draft, lattice->points, count) && DRAFT_RESIZE(draft, lattice->shares, count);
    for (uint32_t i = 0; made && i < count; i++) {
        const uint32_t column = i % columns;
        const uint32_t row = i / columns;
        lattice->points.at[i] = (DVec){def->extent_x * (column - parts_x / 2) / parts_x, 0,
                                       def->extent_z * (row - parts_z / 2) / parts_z};
        lattice->shares.at[i] =
            (column % (columns - 1) == 0 ? 0.5 : 1) * (row % (rows - 1) == 0 ? 0.5 : 1);
        made = weave_from(draft, i, columns, rows);
    }
    return made && draft_order_facets(draft);
}
