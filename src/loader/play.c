// Stepping a loaded scenario, and hashing it, as `physim run` does.
#include "engine/common/float_mode.h"
#include "loader/loaded.h"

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
        status = WORLD_CALL(&scenario->built, world_step, physim_scenario_dt(scenario));
    }
    if (status == PHYSIM_OK && !playback_after_step(&scenario->playback, &scenario->built)) {
        status = PHYSIM_NO_MEMORY;
    }
    scenario->playback_failed = status == PHYSIM_NO_MEMORY;
    return status;
}

PhysimStatus physim_scenario_hash(const PhysimScenario *scenario, uint64_t *hash) {
    *hash = WORLD_ASK(&scenario->built, world_hash);
    return PHYSIM_OK;
}
