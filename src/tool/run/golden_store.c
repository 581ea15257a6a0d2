#include "tool/run/golden_store.h"

#include "tool/support/input.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCENARIO_EXTENSION ".json"

static void drop_last_name(Text *path) {
    size_t length = path->length;
    while (length > 1 && (length == path->length || path->at[length - 1] != '/')) {
        length--;
    }
    text_cut(path, length);
}

// Absolute, with no `.` or `..` and with a slash at the end. Links keep their own names, so that a
// key does not depend on where they lead.
static void make_absolute(const char *here, const char *path, Text *absolute) {
    text_add(absolute, *path == '/' ? "/" : here);
    while (*path) {
        const size_t length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            drop_last_name(absolute);
        } else if (length > 1 || (length == 1 && *path != '.')) {
            text_add_bytes(absolute, path, length);
            text_add_char(absolute, '/');
        }
        path += length + (path[length] == '/');
    }
}

bool golden_store_open(const char *folder, GoldenStore *store, Error *error) {
    *store = (GoldenStore){.folder = folder};
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here)) {
        return input_failed("the working directory", error);
    }
    make_absolute("/", here, &store->here);
    make_absolute(text_string(&store->here), folder, &store->home);
    drop_last_name(&store->home);
    return text_check(&store->here, error) && text_check(&store->home, error) &&
           path_find_files(folder, GOLDEN_EXTENSION, &store->files, error);
}

void golden_store_free(GoldenStore *store) {
    text_free(&store->home);
    text_free(&store->here);
    found_files_free(&store->files);
}

// The length of the folders that both start with.
static size_t shared_length(const char *a, const char *b) {
    size_t shared = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++) {
        shared = a[i] == '/' ? i + 1 : shared;
    }
    return shared;
}

// It ends with a slash, unless it is empty.
static void relative_path(const GoldenStore *store, const char *path, Text *relative) {
    Text absolute = {0};
    make_absolute(store->here.at, path, &absolute);
    const char *whole = text_string(&absolute);
    size_t base = shared_length(whole, store->home.at);
    if (base < store->home.length && shared_length(whole, store->here.at) == store->here.length) {
        base = store->here.length;
    }
    text_add(relative, whole + base);
    relative->failed |= absolute.failed;
    text_free(&absolute);
}

void golden_key(const GoldenStore *store, const char *scenario, Text *key) {
    relative_path(store, scenario, key);
    if (key->length > 0) {
        text_cut(key, key->length - 1);
    }
    if (strcmp(path_extension(text_string(key)), SCENARIO_EXTENSION) == 0) {
        text_cut(key, key->length - strlen(SCENARIO_EXTENSION));
    }
}

void golden_path(Text *path, const char *folder, const char *key, const char *method,
                 const char *extension) {
    text_printf(path, "%s%s%s@%s%s", folder, *path_base(folder) ? "/" : "", key, method, extension);
}

// A method's name holds no `@`, though a scenario's may.
static size_t key_length(const FoundFile *file) {
    const char *mark = strrchr(path_base(file->relative), '@');
    return mark ? (size_t)(mark - file->relative) : strlen(file->relative);
}

bool golden_is_of(const FoundFile *file, const char *key, Text *method) {
    const size_t length = strlen(key);
    if (strncmp(file->relative, key, length) != 0 || file->relative[length] != '@' ||
        key_length(file) != length) {
        return false;
    }
    const char *name = file->relative + length + 1;
    text_add_bytes(method, name, strlen(name) - strlen(GOLDEN_EXTENSION));
    return true;
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool golden_check_orphan(const GoldenStore *store, const FoundFile *file, const char *folder,
                         bool *orphan, Error *error) {
    Text prefix = {0};
    Text scenario = {0};
    relative_path(store, folder, &prefix);
    *orphan = strncmp(file->relative, text_string(&prefix), prefix.length) == 0;
    if (*orphan) {
        text_printf(&scenario, "%s/%.*s", folder, (int)(key_length(file) - prefix.length),
                    file->relative + prefix.length);
        *orphan = !is_file(text_string(&scenario));
        text_add(&scenario, SCENARIO_EXTENSION);
        *orphan &= !is_file(text_string(&scenario));
    }
    const bool ok = text_check(&prefix, error) && text_check(&scenario, error);
    text_free(&prefix);
    text_free(&scenario);
    return ok;
}
