#include "soft/volumes.h"

// Shares of its volume: what a cell keeps, and what one that was crushed below that gets back. With
// any less its links could hold it in a fold.
static const float least_volume = 0.25F;
static const float healed_volume = 0.875F;

static bool has_pressure(const Scene *scene, uint32_t soft) {
    return scene->soft_bodies.at[soft].type == PHYSIM_SOFT_BALLOON &&
           scene->fabrics->of.at[soft].whole;
}

static inline Quad spot_of(const Fabrics *fabrics, uint32_t particle) {
    return fabrics->starts.at[particle] + fabrics->places.at[particle];
}

// Each facet makes a cell with the first particle. It leaves the measure's slopes in the fabric.
static double balloon_measure(const Scene *scene, const SoftBody *soft) {
    const Fabrics *fabrics = scene->fabrics;
    const Quad apex = spot_of(fabrics, soft->particles.first);
    memset(fabrics->slopes.at + soft->particles.first, 0, soft->particles.count * sizeof(Quad));
    double measure = 0;
    FOR_EACH_IN (soft->facets, index) {
        const uint32_t *corners = fabrics->facets.at[index].particle;
        Vec edges[DIMENSIONS];
        Vec slopes[DIMENSIONS];
        FOR_EACH_AXIS (i) {
            edges[i] = quad_vec(spot_of(fabrics, corners[i]) - apex);
        }
        measure += cell_measure(edges);
        cell_slopes(edges, slopes);
        FOR_EACH_AXIS (i) {
            fabrics->slopes.at[corners[i]] += quad_from(slopes[i]);
        }
    }
    return measure;
}

static float balloon_error(const Scene *scene, const SoftBody *soft) {
    return (float)(balloon_measure(scene, soft) / measures_per_volume - soft->volume);
}

static float beyond_forgiven(float error, float forgiven) {
    return error - clampf(error, minf(forgiven, 0), maxf(forgiven, 0));
}

static void keep_pressure(const Scene *scene, uint32_t index, const Pace *pace) {
    const Fabrics *fabrics = scene->fabrics;
    const SoftBody *soft = &scene->soft_bodies.at[index];
    Pressure *pressure = &fabrics->of.at[index].pressure;
    const Response response = response_of(soft->pressure_hz, soft->damping, pace->h);
    const float error = beyond_forgiven(balloon_error(scene, soft), pressure->forgiven);
    const float change = response.stiffness * error + response.damping * (error - pressure->last);
    pressure->last = error - change;
    double yield = 0;
    double area = 0; // the square of how fast its measure grows as all particles move outwards
    FOR_EACH_IN (soft->particles, i) {
        const float square = quad_dot(fabrics->slopes.at[i], fabrics->slopes.at[i]);
        yield += fabrics->inverse_masses.at[i] * square;
        area += soft->particles.count * (double)square;
    }
    const float push = yield > 0 ? (float)(-change * measures_per_volume / yield) : 0;
    const double stiffest = most_give(pace, response) * response.stiffness / measures_per_volume;
    if ((double)change * change <= stiffest * stiffest * area) {
        pressure->forgiven -= pace->recovery * pressure->forgiven;
    }
    pressure->energy =
        yield > 0 ? -0.5 * push * error * measures_per_volume / pace->h / pace->h : 0;
    pressure->strain = response.stiffness * fabsf(change) / (float)soft->volume;
    FOR_EACH_IN (soft->particles, i) {
        fabrics->places.at[i] += push * fabrics->inverse_masses.at[i] * fabrics->slopes.at[i];
    }
}

static inline void cell_edges(const Fabrics *fabrics, uint32_t first, const SoftCell *cell,
                              Vec edges[DIMENSIONS]) {
    const Quad apex = spot_of(fabrics, first + cell->corner[0]);
    FOR_EACH_AXIS (i) {
        edges[i] = quad_vec(spot_of(fabrics, first + cell->corner[i + 1]) - apex);
    }
}

static float least_measure(const SoftCell *cell) {
    return (cell->crushed ? 1 : least_volume) * measures_per_volume * cell->volume;
}

static float cell_shortfall(const Fabrics *fabrics, uint32_t first, const SoftCell *cell,
                            float least) {
    Vec edges[DIMENSIONS];
    cell_edges(fabrics, first, cell, edges);
    return least - cell_measure(edges);
}

// Returns about how far it has moved the corners.
static float inflate_cell(const Fabrics *fabrics, uint32_t first, const SoftCell *cell,
                          float shortfall) {
    Vec edges[DIMENSIONS];
    Vec slopes[CELL_CORNERS] = {0};
    cell_edges(fabrics, first, cell, edges);
    cell_slopes(edges, slopes + 1);
    FOR_EACH_AXIS (i) {
        slopes[0] = vec_sub(slopes[0], slopes[i + 1]);
    }
    float yield = 0;
    float steepness = 1e-30F;
    for (int i = 0; i < CELL_CORNERS; i++) {
        yield +=
            fabrics->inverse_masses.at[first + cell->corner[i]] * vec_dot(slopes[i], slopes[i]);
        steepness += vec_dot(slopes[i], slopes[i]);
    }
    for (int i = 0; i < CELL_CORNERS && yield > 0; i++) {
        const uint32_t particle = first + cell->corner[i];
        fabrics->places.at[particle] +=
            shortfall / yield * fabrics->inverse_masses.at[particle] * quad_from(slopes[i]);
    }
    return shortfall / sqrtf(steepness);
}

static bool is_whole(const Scene *scene, uint32_t first, const SoftCell *cell) {
    bool whole = true;
    for (int i = 0; i < CELL_CORNERS; i++) {
        whole &= live_particle(scene, first + cell->corner[i]) != NULL;
    }
    return whole;
}

void load_volumes(Scene *scene, uint32_t soft, const Pace *pace) {
    const Fabrics *fabrics = scene->fabrics;
    const SoftBody *record = &scene->soft_bodies.at[soft];
    const uint32_t first = record->particles.first;
    if (has_pressure(scene, soft)) {
        const float error = balloon_error(scene, record);
        const float kept = borne_share(record, pace, record->pressure_hz);
        const float forgiven = forgiven_error(error, kept * record->borne);
        fabrics->of.at[soft].pressure = (Pressure){forgiven, error - forgiven, 0, 0};
    }
    const float kept = borne_share(record, pace, 0);
    memset(fabrics->crushed.at + first, 0, record->particles.count * sizeof(bool));
    FOR_EACH_IN (record->cells, index) {
        SoftCell *cell = &scene->cells.at[index];
        const bool whole = fabrics->of.at[soft].whole || is_whole(scene, first, cell);
        const float full = measures_per_volume * cell->volume;
        const float unloaded = kept * cell->borne - cell_shortfall(fabrics, first, cell, 0);
        cell->crushed =
            whole && unloaded < healed_volume * (cell->crushed ? 1 : least_volume) * full;
        const float least = least_measure(cell);
        const float forgiven = maxf(least - unloaded, 0);
        fabrics->floors.at[index] =
            (Floor){whole ? least - forgiven : -INFINITY, pace->recovery * forgiven};
        for (int i = 0; i < CELL_CORNERS && cell->crushed; i++) {
            fabrics->crushed.at[first + cell->corner[i]] = true;
        }
    }
}

void keep_volumes(const Scene *scene, uint32_t soft, const Pace *pace) {
    const Fabrics *fabrics = scene->fabrics;
    const SoftBody *record = &scene->soft_bodies.at[soft];
    if (has_pressure(scene, soft)) {
        keep_pressure(scene, soft, pace);
    }
    FOR_EACH_IN (record->cells, index) {
        const SoftCell *cell = &scene->cells.at[index];
        Floor *floor = &fabrics->floors.at[index];
        const float shortfall =
            cell_shortfall(fabrics, record->particles.first, cell, floor->measure);
        if (!(shortfall > 0) ||
            inflate_cell(fabrics, record->particles.first, cell, shortfall) < pace->most_recovery) {
            floor->measure += floor->recovery;
        }
    }
}

float store_volumes(Scene *scene, uint32_t soft) {
    const Fabrics *fabrics = scene->fabrics;
    SoftBody *record = &scene->soft_bodies.at[soft];
    FOR_EACH_IN (record->cells, index) {
        SoftCell *cell = &scene->cells.at[index];
        cell->borne = cell->crushed ? 0
                                    : maxf(cell_shortfall(fabrics, record->particles.first, cell,
                                                          fabrics->floors.at[index].measure),
                                           0);
    }
    if (!has_pressure(scene, soft)) {
        return 0;
    }
    fabrics->of.at[soft].held_energy += dmax(fabrics->of.at[soft].pressure.energy, 0);
    record->borne =
        beyond_forgiven(balloon_error(scene, record), fabrics->of.at[soft].pressure.forgiven);
    return fabrics->of.at[soft].pressure.strain;
}
