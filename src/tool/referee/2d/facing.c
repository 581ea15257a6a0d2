// Which side of a piece something is on, in the plane.
#include "tool/referee/generic/state.h"

static const double rounding = 1e-7;

double piece_facing(const ModelPiece *piece, DVec direction) {
    double most = 0;
    for (uint32_t i = 0; i < piece->count; i++) {
        most = dmax(most, dvec_dot(piece->corners[i].normal, direction));
    }
    return most;
}

static bool lies_behind(const ModelPiece *segment, DVec point) {
    return dvec_dot(segment->corners[0].normal, dvec_sub(point, segment->corners[0].point)) < 0;
}

// A touch at a segment's end takes its neighbour too.
bool piece_has_behind(const Referee *referee, const ModelPiece *piece, DVec point, DVec normal,
                      RefereeWorker *worker) {
    (void)worker;
    const double lengthwise = dvec_cross(piece->corners[0].normal, normal);
    const uint32_t next = lengthwise < 0 ? piece->before : piece->after;
    if (fabs(lengthwise) < rounding || next == SCENARIO_NONE) {
        return lies_behind(piece, point);
    }
    const ModelPiece *neighbour = &referee->model.pieces.at[next];
    return lies_behind(piece, neighbour->centroid)
               ? lies_behind(piece, point) && lies_behind(neighbour, point)
               : lies_behind(piece, point) || lies_behind(neighbour, point);
}
