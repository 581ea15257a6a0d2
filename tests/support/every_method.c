#include "support/every_method.h"

static int last_method = -1;
static int last_case; // counts the worlds made under it

PhysimMethod nth_method(int index) {
    if (index < PRESETS) {
        return physim_method((PhysimPreset)index);
    }
    const int choice = index - PRESETS;
    PhysimMethod method = physim_method(PHYSIM_PRESET_DISCRETE);
    method.solver = (PhysimSolver)(choice % 3);
    method.limits = (PhysimLimits)(choice / 3 % 2);
    method.ccd = (PhysimCcd)(choice / 6);
    method.ccd_substeps = method.ccd == PHYSIM_CCD_TOI ? 8 : 1 + 3 * (uint32_t)method.limits;
    return method;
}

PhysimWorld *method_world(int index, double gravity) {
    const PhysimMethod method = nth_method(index);
    PhysimWorldDef def = physim_world_def();
    def.method = &method;
    def.gravity.y = -gravity;
    def.contact_events = true;
    def.hit_speed = 1;
    PhysimWorld *world = NULL;
    last_case = index == last_method ? last_case + 1 : 0;
    last_method = index;
    assert_ok(physim_world_create(&def, &world));
    return world;
}

bool method_sweeps(int index) {
    return nth_method(index).ccd != PHYSIM_CCD_NONE;
}

void forget_method(void) {
    last_method = -1;
}

int name_failed_method(__attribute__((unused)) void **state) {
    if (last_method >= 0) {
        const PhysimMethod method = nth_method(last_method);
        print_error("in case %d under method %d: solver %d, limits %d, ccd %d\n", last_case,
                    last_method, method.solver, method.limits, method.ccd);
    }
    forget_method();
    return 0;
}
