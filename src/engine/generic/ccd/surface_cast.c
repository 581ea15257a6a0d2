#include "ccd/surface_cast.h"

#include "soft/boxes.h"
#include "soft/couple.h"

typedef struct SurfaceCast {
    const Scene *scene;
    Worker *worker;
    uint32_t body, piece;
    Encounter encounter;
    double time;
} SurfaceCast;

void await_surface_casts(Scene *scene) {
    for (uint32_t i = 0; scene->fabrics && i < scene->fabrics->awake.count; i++) {
        fit_to_paths(scene, scene->fabrics->awake.at[i], scene->shifts.at);
    }
}

static bool cast_at_facet(void *context, uint32_t facet) {
    SurfaceCast *cast = context;
    const Scene *scene = cast->scene;
    const Fabrics *fabrics = scene->fabrics;
    const uint32_t soft = fabrics->facets.at[facet].soft;
    Encounter *encounter = &cast->encounter;
    const double from = encounter->piece.sweep.start;
    if ((from == 0 && keys_contain(&fabrics->pressed, key_of(soft, cast->body))) ||
        !soft_may_meet_piece(scene, soft, cast->piece) ||
        !facet_may_meet_piece(scene, facet, cast->piece)) {
        return true;
    }
    const CoupleName name = {facet, cast->piece, 0};
    const Couple couple = couple_of(fabrics, name);
    shape_encounter(scene, name, &couple, encounter);
    for (uint32_t i = 0; i < couple.count[SIDE_A]; i++) {
        encounter->side[SIDE_A].point[i] = fabrics->origins.at[couple.particle[i]];
        encounter->side[SIDE_A].shift[i] =
            dvec_from(quad_vec(fabrics->places.at[couple.particle[i]]));
    }
    const float deep = couple_depth(scene, name, encounter);
    Nearness nearness;
    cast->worker->counts[PHYSIM_COUNT_CASTS]++;
    const double time = sweep_encounter(
        encounter, from, 1,
        (SweepDepths){.give = deep / 8, .allowed = deep, .barriers = {deep, 2 * deep}}, &nearness);
    if (time < cast->time && !is_passing_piece(scene, name, encounter, &nearness)) {
        cast->time = time;
    }
    return true;
}

double cast_at_surfaces(const Scene *scene, uint32_t body, const BodySweep *sweep, Worker *worker) {
    if (!scene->fabrics) {
        return NO_IMPACT;
    }
    SurfaceCast cast = {.scene = scene, .worker = worker, .body = body, .time = NO_IMPACT};
    FOR_EACH_PIECE (scene, body, piece) {
        cast.piece = piece;
        cast.encounter.piece = piece_mover(scene, piece, *sweep);
        search_all_boxes(scene, mover_box(&cast.encounter.piece, sweep->start, 1), cast_at_facet,
                         &cast);
    }
    return cast.time;
}
