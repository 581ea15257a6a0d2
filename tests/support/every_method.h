// The presets, and then every combination of solver, limits and continuous collision.
#pragma once

#include "support/stage.h"

enum {
    PRESETS = PHYSIM_PRESET_GUARDED + 1,
    METHODS = PRESETS + 3 * 2 * 5,
};

PhysimMethod nth_method(int index);

// A world under that method, with contact and hit events. A failed check then names the method.
PhysimWorld *method_world(int index, double gravity);

// Whether the method stops a fast body at a thin static wall.
bool method_sweeps(int index);

// A cmocka teardown that names the last method of a test that failed.
int name_failed_method(void **state);
void forget_method(void);

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable.
#define FOR_EACH_METHOD(index)                                                                     \
    for (int index = 0; index < METHODS || (forget_method(), false); index++)
// NOLINTEND(bugprone-macro-parentheses)

#define METHOD_TEST(name) cmocka_unit_test_teardown(name, name_failed_method)
