// The ball of main.c, from a scenario. This too is also C++.
#include <physim/loader.h>

#include <stdio.h>

// The loader has a function of this name too, which must stay its own.
int error_set(const char *message);
int error_set(const char *message) {
    return fputs(message, stderr) >= 0;
}

int main(void) {
    static const char text[] = "{\"bodies\": [{\"name\": \"ball\"}]}";
    PhysimScenarioDef def = physim_scenario_def("ball.json");
    def.bytes = text;
    def.byte_count = sizeof text - 1;
    PhysimScenario *scenario = NULL;
    char message[256];
    if (physim_scenario_create(&def, &scenario, message, sizeof message) != PHYSIM_OK) {
        return error_set(message);
    }
    for (int step = 0; step < 60; step++) {
        physim_scenario_step(scenario);
    }
    PhysimBodyState ball;
    physim_body_state(physim_scenario_world(scenario), physim_scenario_body(scenario, "ball"),
                      &ball);
    physim_scenario_destroy(scenario);
    printf("%.2f m/s\n", ball.velocity.y);
    return 0;
}
