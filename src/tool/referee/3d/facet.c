#include "tool/referee/3d/facet.h"

#include "tool/referee/3d/form.h"

// They are square to each other, and to no edge of a box.
static const DVec axes[] = {
    {2.0 / 7, 3.0 / 7, 6.0 / 7}, {3.0 / 7, -6.0 / 7, 2.0 / 7}, {6.0 / 7, 2.0 / 7, -3.0 / 7}};

static double height_over(const Plane *face, DVec point) {
    return dvec_dot(face->normal, point) - face->offset;
}

// Square to each face first, since a long box would lose half its length on the way to its
// centroid.
static DVec sunk_into(const ModelPiece *piece, DVec point, double depth) {
    const Plane *first = piece->hull->faces, *end = first + piece->hull->face_count;
    for (const Plane *face = first; face < end; face++) {
        point = dvec_add_scaled(point, -dmax(height_over(face, point) + depth, 0), face->normal);
    }
    for (const Plane *face = first; face < end; face++) {
        const double excess = height_over(face, point) + depth;
        const double room = -height_over(face, piece->centroid) - depth;
        if (excess > 0 && room > 0) {
            point = dvec_lerp(point, piece->centroid, excess / (excess + room));
        }
    }
    return point;
}

void piece_tips(const ModelPiece *piece, double depth, DVec *tips) {
    const double in_core = depth - piece->radius;
    for (size_t i = 0; i < 2 * COUNT_OF(axes); i++) {
        const DVec way = dvec_scale(i % 2 ? -1 : 1, axes[i / 2]);
        const DVec corner = farthest_corner(piece, way);
        tips[i] = piece->hull && in_core > 0 ? sunk_into(piece, corner, in_core)
                                             : dvec_add_scaled(corner, -in_core, way);
    }
}
