#include "engine/common/random.h"
#include "engine/common/trig.h"
#include "support/check.h"

#include <math.h>

TEST(cos_sin_agree_with_libm) {
    Random random = {1};
    for (int i = 0; i < 100000; i++) {
        const double range = i % 2 ? 7 : 1e6;
        const double angle = random_between(&random, -range, range);
        const CosSin q = trig_cos_sin(angle);
        assert_near(q.c, cos(angle), 1e-15);
        assert_near(q.s, sin(angle), 1e-15);
    }
}

TEST(atan2_agrees_with_libm) {
    Random random = {2};
    for (int i = 0; i < 100000; i++) {
        const double x = random_between(&random, -3, 3);
        const double y = random_between(&random, -3, 3);
        assert_near(trig_atan2(y, x), atan2(y, x), 2e-15);
    }
    assert_near(trig_atan2(0, 0), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cos_sin_agree_with_libm),
        cmocka_unit_test(atan2_agrees_with_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
