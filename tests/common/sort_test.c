#include "engine/common/random.h"
#include "engine/common/sort.h"
#include "support/check.h"

#include <stdlib.h>

enum {
    MOST_KEYS = 600,
};

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

TEST(sorting_agrees_with_qsort_and_drops_repeats) {
    static const uint64_t masks[] = {UINT64_MAX, 0x3f0000003f, 0xff00000000000000, 0x7, 0};
    Random random = {1};
    KeyArray keys = {0};
    KeyArray spare = {0};
    for (uint32_t count = 0; count < MOST_KEYS; count++) {
        uint64_t expected[MOST_KEYS];
        assert_true(ARRAY_RESIZE(&default_allocator, keys, count));
        for (uint32_t i = 0; i < count; i++) {
            keys.at[i] = expected[i] = random_next(&random) & masks[count % COUNT_OF(masks)];
        }
        qsort(expected, count, sizeof *expected, compare_keys);
        assert_true(sort_unique_keys(&default_allocator, &keys, &spare));
        uint32_t distinct = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (i == 0 || expected[i] != expected[i - 1]) {
                assert_int_equal(keys_lower_bound(&keys, expected[i]), distinct);
                assert_true(keys_contain(&keys, expected[i]));
                distinct++;
            }
        }
        assert_int_equal(keys.count, distinct);
        assert_false(keys_contain(&keys, 0x8000));
    }
    ARRAY_FREE(&default_allocator, keys);
    ARRAY_FREE(&default_allocator, spare);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_agrees_with_qsort_and_drops_repeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
