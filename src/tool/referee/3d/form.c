#include "tool/referee/3d/form.h"

static const double whole_turn = 2 * TRIG_PI;
static const double least_turn = 1e-3; // rad; a smaller one has no axis to speak of

// A box along the world's axes, as a core sees it.
typedef struct SeenBox {
    PhysimMat3 turn; // of the core
    DVec middle, half;
} SeenBox;

static inline double gap_to_box(const SeenBox *box, DVec normal, double offset) {
    return dvec_dot(normal, box->middle) - offset -
           dvec_dot(vector_sizes(mat3_times(box->turn, normal)), box->half);
}

static double gap_to_triangle(const SeenBox *box, const Corner *corners) {
    const DVec normal = triangle_normal(corners);
    const double offset = dvec_dot(normal, corners[0].point);
    double gap = dmax(gap_to_box(box, normal, offset), gap_to_box(box, dvec_neg(normal), -offset));
    for (int i = 0; i < 3; i++) {
        const DVec edge = dvec_sub(corners[(i + 1) % 3].point, corners[i].point);
        const DVec outward = dvec_unit(dvec_cross(edge, normal));
        gap = dmax(gap, gap_to_box(box, outward, dvec_dot(outward, corners[i].point)));
    }
    return gap;
}

bool core_clears_box(const ModelPiece *piece, DRot turn, DVec middle, DVec half, double margin) {
    const SeenBox box = {mat3_from_quat(turn), dvec_unrotate(turn, middle), half};
    if (piece->hull) {
        for (uint32_t i = 0; i < piece->hull->face_count; i++) {
            const Plane *face = &piece->hull->faces[i];
            if (gap_to_box(&box, face->normal, face->offset) > margin) {
                return true;
            }
        }
        return false;
    }
    if (piece->surface) {
        return gap_to_triangle(&box, piece->corners) > margin;
    }
    const DVec from = piece->corners[0].point;
    const DVec offset =
        offset_from_segment(box.middle, from, piece->corners[piece->count - 1].point);
    const DVec normal = dvec_unit(offset);
    return piece->count <= 2 &&
           gap_to_box(&box, normal, dvec_dot(normal, dvec_sub(box.middle, offset))) > margin;
}

// Whole turns are added only where the short way is far from all that the two spins explain, and
// the long way is near it.
static DSpin with_whole_turns(DSpin turn, DSpin first, DSpin last) {
    const DSpin mean = dvec_lerp(first, last, 0.5);
    const double spread = dvec_distance(first, mean);
    if (dvec_distance(turn, mean) - spread <= TRIG_PI) {
        return turn;
    }
    const DVec axis = dvec_unit(dspin_size(turn) > least_turn ? turn : mean);
    const double turns = floor(dvec_dot(axis, dspin_sub(mean, turn)) / whole_turn + 0.5);
    const DSpin longer = dvec_add_scaled(turn, whole_turn * turns, axis);
    return dvec_distance(longer, mean) - spread <= TRIG_PI / 2 ? longer : turn;
}

void path_wind(Path *path, DSpin first_turn, DSpin last_turn) {
    path->start.angle = (DSpin){0};
    const Pose *last = &path->start;
    for (uint32_t i = 0; i <= path->waypoint_count; i++) {
        Pose *pose = i < path->waypoint_count ? &path->waypoints[i].pose : &path->end;
        pose->angle = dspin_add(last->angle, quat_turn_between(last->turn, pose->turn));
        last = pose;
    }
    if (path->waypoint_count == 0) {
        path->end.angle = with_whole_turns(path->end.angle, first_turn, last_turn);
    }
}
