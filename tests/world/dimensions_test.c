// Both APIs in one program.
#include "physim/physim3d.h"
#include "support/stage.h"

#include <string.h>

TEST(each_dimension_refuses_the_others_snapshot) {
    static uint8_t bytes[2][1 << 12];
    size_t sizes[2];
    const Physim3WorldDef def = physim3_world_def();
    Physim3World *space = NULL;
    assert_ok(physim3_world_create(&def, &space));
    PhysimWorld *plane = stage_world(PHYSIM_PRESET_GUARDED, 10);
    assert_ok(physim_world_save(plane, bytes[0], sizeof bytes[0], &sizes[0]));
    assert_ok(physim3_world_save(space, bytes[1], sizeof bytes[1], &sizes[1]));
    assert_int_equal(physim3_world_load(space, bytes[0], sizes[0]), PHYSIM_BAD_SNAPSHOT);
    assert_non_null(strstr(physim3_world_error(space), "of a 2D world"));
    assert_int_equal(physim_world_load(plane, bytes[1], sizes[1]), PHYSIM_BAD_SNAPSHOT);
    assert_non_null(strstr(physim_world_error(plane), "of a 3D world"));
    assert_ok(physim_world_load(plane, bytes[0], sizes[0]));
    assert_ok(physim3_world_load(space, bytes[1], sizes[1]));
    physim3_world_destroy(space);
    physim_world_destroy(plane);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_dimension_refuses_the_others_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
