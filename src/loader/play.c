// Stepping a loaded scenario, and hashing it, as `physim run` does.
#include "engine/common/float_mode.h"
#include "loader/loaded.h"
#include "tool/run/hash.h"

#include <stdlib.h>

double physim_scenario_dt(const PhysimScenario *scenario) {
    STANDARD_FLOAT_MODE;
    return 1 / scenario->scenario->hz;
}

uint32_t physim_scenario_steps_taken(const PhysimScenario *scenario) {
    return scenario->playback.step;
}

PhysimStatus physim_scenario_step(PhysimScenario *scenario) {
    STANDARD_FLOAT_MODE;
    PhysimStatus status = scenario->playback_failed
                              ? PHYSIM_NO_MEMORY
                              : playback_before_step(&scenario->playback, &scenario->built);
    if (status == PHYSIM_OK) {
        status = physim_world_step(scenario->built.world, physim_scenario_dt(scenario));
    }
    if (status == PHYSIM_OK && !playback_after_step(&scenario->playback, &scenario->built)) {
        status = PHYSIM_NO_MEMORY;
    }
    scenario->playback_failed = status == PHYSIM_NO_MEMORY;
    return status;
}

PhysimStatus physim_scenario_hash(const PhysimScenario *scenario, uint64_t *hash) {
    STANDARD_FLOAT_MODE;
    const PhysimWorld *world = scenario->built.world;
    const uint32_t count = (uint32_t)physim_world_bodies(world, NULL, 0);
    PhysimBodyId *ids = calloc(count + 1, sizeof *ids);
    PhysimBodyState *states = calloc(count + 1, sizeof *states);
    uint32_t *changed = calloc(count + 1, sizeof *changed);
    Hasher *hasher = hasher_create(count);
    const bool allocated = ids && states && changed && hasher;
    if (allocated) {
        physim_world_bodies(world, ids, count);
        for (uint32_t i = 0; i < count; i++) {
            physim_body_state(world, ids[i], &states[i]);
            changed[i] = i;
        }
        *hash = hasher_step(hasher, &(Frame){.body_count = count,
                                             .states = states,
                                             .changed = changed,
                                             .changed_count = count});
    }
    hasher_destroy(hasher);
    free(changed);
    free(states);
    free(ids);
    return allocated ? PHYSIM_OK : PHYSIM_NO_MEMORY;
}
