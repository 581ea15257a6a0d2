// hashes SCENARIO STEPS [METHOD [KEY=VALUE]]: prints each step's hash, through the loader. It is as
// awkward a host as a game can be: it has a locale and a rounding mode, asks for every event, and
// keeps going back or moving to a new scenario.
#include <physim/loader.h>

#include <fenv.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static void check(PhysimStatus status) {
    if (status != PHYSIM_OK) {
        fprintf(stderr, "%s\n", physim_status_text(status));
        exit(1);
    }
}

static PhysimScenario *create(const PhysimScenarioDef *def) {
    PhysimScenario *scenario = NULL;
    char message[256];
    const PhysimStatus status = physim_scenario_create(def, &scenario, message, sizeof message);
    fputs(message, stderr);
    check(status);
    return scenario;
}

static PhysimScenario *move_to_new(const PhysimScenarioDef *def, PhysimScenario *scenario) {
    size_t size = 0;
    check(physim_scenario_save(scenario, NULL, 0, &size));
    void *bytes = malloc(size);
    check(physim_scenario_save(scenario, bytes, size, &size));
    physim_scenario_destroy(scenario);
    scenario = create(def);
    check(physim_scenario_load(scenario, bytes, size));
    free(bytes);
    return scenario;
}

int main(int count, char **arguments) {
    if (count < 3 || !setlocale(LC_ALL, "")) {
        return 2;
    }
    fesetround(FE_UPWARD);
    PhysimWorldDef world = physim_world_def();
    world.contact_events = world.destroy_events = true;
    world.hit_speed = 0.5;
    PhysimScenarioDef def = physim_scenario_def(arguments[1]);
    def.method = count > 3 ? arguments[3] : NULL;
    def.sets = (const char *const *)arguments + 4;
    def.set_count = count > 4;
    def.world = &world;
    PhysimScenario *scenario = create(&def);
    PhysimScenarioCheckpoint *checkpoint = NULL;
    for (long step = 0; step <= strtol(arguments[2], NULL, 10); step++) {
        uint64_t hash = 0;
        check(physim_scenario_hash(scenario, &hash));
        printf("%" PRIu32 " %016" PRIx64 "\n", physim_scenario_steps_taken(scenario), hash);
        scenario = step % 25 == 24 ? move_to_new(&def, scenario) : scenario;
        check(physim_scenario_checkpoint(scenario, &checkpoint));
        check(physim_scenario_step(scenario));
        check(physim_scenario_rewind(scenario, checkpoint));
        check(physim_scenario_step(scenario));
    }
    physim_scenario_checkpoint_destroy(checkpoint);
    physim_scenario_destroy(scenario);
    fprintf(stderr, "%.1f", 0.5);
    return 0;
}
