// Runs each target on the inputs in tests/fuzz/inputs/TARGET: its starting examples, and whatever
// once broke it.
#include "fuzz/targets.h"
#include "support/check.h"
#include "tool/support/input.h"

#include <glob.h>
#include <stdio.h>

TEST(kept_inputs_break_no_promise) {
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        char pattern[64];
        snprintf(pattern, sizeof pattern, "tests/fuzz/inputs/%s/*", target->name);
        glob_t found = {0};
        assert_int_equal(glob(pattern, 0, NULL, &found), 0);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            Text text = {0};
            Error error;
            print_message("%s\n", found.gl_pathv[i]);
            assert_true(input_read_bytes(found.gl_pathv[i], 1 << 20, &text, &error));
            target->run((const uint8_t *)text.at, text.length);
            text_free(&text);
        }
        globfree(&found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kept_inputs_break_no_promise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
