#include "support/check.h"
#include "tool/support/input.h"
#include "tool/support/output.h"
#include "tool/support/path.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static Error error;

static void write_file(const char *path, const char *content) {
    Output output;
    assert_true(output_make_folders(path, &error));
    assert_true(output_open(&output, path, &error));
    fputs(content, output.stream);
    assert_true(output_commit(&output, &error));
}

static void check_file(const char *path, const char *content) {
    Text text = {0};
    assert_true(input_read_text(path, 100, &text, &error));
    assert_string_equal(text.at, content);
    text_free(&text);
}

TEST(replaces_through_a_link_and_keeps_permissions) {
    assert_int_equal(symlink("real", "link"), 0);
    write_file("link", "old");
    assert_int_equal(chmod("real", 0600), 0);
    write_file("link", "new");
    check_file("real", "new");
    struct stat status;
    assert_int_equal(stat("real", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_true(path_same_file("link", "real"));
}

TEST(a_failed_write_leaves_the_old_file_alone) {
    write_file("full/file", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    Output output;
    assert_true(output_open(&output, "full/file", &error));
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    fprintf(output.stream, "%20000d", 1);
    const bool committed = output_commit(&output, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(committed);
    assert_string_equal(error.message, "cannot write full/file: File too large");
    check_file("full/file", "old");
    assert_int_equal(unlink("full/file"), 0);
    assert_int_equal(rmdir("full"), 0); // so no draft was left
}

TEST(refuses_what_is_too_large_or_missing) {
    write_file("six", "123456");
    Text text = {0};
    assert_false(input_read_bytes("six", 5, &text, &error));
    assert_false(input_read_bytes(".", 5, &text, &error));
    assert_false(input_read_bytes("none", 5, &text, &error));
    assert_string_equal(error.message, "cannot read none: No such file or directory");
}

static void check_decoded(const char *bytes, size_t count, const char *expected) {
    Text text = {0};
    text_add_bytes(&text, bytes, count);
    assert_int_equal(input_decode("file", &text, &error), expected != NULL);
    if (expected) {
        assert_string_equal(text.at, expected);
    }
    text_free(&text);
}

TEST(decodes_what_editors_save) {
    check_decoded("", 0, "");
    check_decoded("\xef\xbb\xbf{é", 6, "{é");
    check_decoded("\xff\xfe{\0\xe9\0\x3d\xd8\x00\xde", 10, "{é\U0001f600");
    check_decoded("\xfe\xff\0{\0\xe9", 6, "{é");
    check_decoded("{\0}\0", 4, "{}");
    check_decoded("{\xe9\x80", 3, "{é€");
    check_decoded("é\xe9\x81é", 6, "éé\xc2\x81é"); // edited in both, with a byte that is in neither
    check_decoded("\xff\xfe{\0\x3d\xd8}\0!", 9, "{\ufffd}\ufffd");
    check_decoded("PK\0\0", 4, NULL);
}

TEST(finds_scenarios_in_byte_order) {
    write_file("set/b.json", "");
    write_file("set/a/z.TMX", "");
    write_file("set/.hidden/c.json", "");
    write_file("set/README.md", "");
    assert_int_equal(symlink("..", "set/a/loop"), 0);
    FoundFiles found = {0};
    assert_true(path_find_scenarios((const char *[]){"set/README.md", "set/"}, 2, &found, &error));
    assert_int_equal(found.count, 3);
    assert_string_equal(found.at[0].relative, "README.md");
    assert_string_equal(found.at[1].relative, "a/z.TMX");
    assert_string_equal(found.at[2].path, "set/b.json");
    found_files_free(&found);
    assert_int_equal(mkdir("empty", 0777), 0);
    assert_false(path_find_scenarios((const char *[]){"empty"}, 1, &found, &error));
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind,
                        __attribute__((unused)) struct FTW *walk) {
    return remove(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replaces_through_a_link_and_keeps_permissions),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_alone),
        cmocka_unit_test(refuses_what_is_too_large_or_missing),
        cmocka_unit_test(decodes_what_editors_save),
        cmocka_unit_test(finds_scenarios_in_byte_order),
    };
    char folder[] = "/tmp/physim-files-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        return 1;
    }
    output_handle_signals();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failures;
}
