#include "support/path.h"

#include "support/input.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_base(path), '.');
    return dot ? dot : path + strlen(path);
}

bool path_has_extension(const char *path, const char *extension) {
    return strcasecmp(path_extension(path), extension) == 0;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool path_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           same_file(&first, &second);
}

static bool is_scenario_name(const char *name) {
    return path_has_extension(name, ".json") || path_has_extension(name, ".jsonc") ||
           path_has_extension(name, ".tmj") || path_has_extension(name, ".tmx");
}

static bool add_file(FoundFiles *found, const char *path, size_t relative, Error *error) {
    char *copy = strdup(path);
    if (!copy || !ARRAY_PUSH(&default_allocator, *found, (FoundFile){copy, copy + relative})) {
        free(copy);
        return error_no_memory(error);
    }
    return true;
}

// The folders being searched, innermost first, so that a link back to one is not followed.
typedef struct Ancestor {
    struct stat status;
    const struct Ancestor *parent;
} Ancestor;

static bool is_loop(const Ancestor *folder) {
    const Ancestor *above = folder->parent;
    while (above && !same_file(&above->status, &folder->status)) {
        above = above->parent;
    }
    return above != NULL;
}

// `path` ends with a slash, and is the work space for the paths below it.
static bool search(Text *path, size_t relative, const Ancestor *folder, FoundFiles *found,
                   Error *error) {
    DIR *listing = opendir(path->at);
    if (!listing) {
        return input_failed(path->at, error);
    }
    const size_t length = path->length;
    bool ok = true;
    for (const struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing)) {
        if (entry->d_name[0] == '.') {
            continue;
        }
        text_cut(path, length);
        text_add(path, entry->d_name);
        Ancestor child = {.parent = folder};
        if (stat(path->at, &child.status) == 0 && S_ISDIR(child.status.st_mode)) {
            text_add_char(path, '/');
            ok = text_check(path, error) &&
                 (is_loop(&child) || search(path, relative, &child, found, error));
        } else if (is_scenario_name(entry->d_name)) {
            ok = text_check(path, error) && add_file(found, path->at, relative, error);
        }
    }
    closedir(listing);
    return ok;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const FoundFile *)a)->path, ((const FoundFile *)b)->path);
}

static bool find_under(const char *root, FoundFiles *found, Error *error) {
    Ancestor top = {0};
    const bool standard_input = strcmp(root, "-") == 0;
    if (!standard_input && stat(root, &top.status) != 0) {
        return input_failed(root, error);
    }
    if (standard_input || !S_ISDIR(top.status.st_mode)) {
        return add_file(found, root, (size_t)(path_base(root) - root), error);
    }
    Text path = {0};
    text_printf(&path, "%s%s", root, *path_base(root) ? "/" : "");
    const uint32_t first = found->count;
    const bool ok = text_check(&path, error) && search(&path, path.length, &top, found, error);
    text_free(&path);
    if (!ok) {
        return false;
    }
    if (found->count == first) {
        return error_set(error, ERROR_INPUT, "%s: this folder holds no scenario files", root);
    }
    qsort(found->at + first, found->count - first, sizeof *found->at, compare_paths);
    return true;
}

bool path_find_scenarios(const char *const *paths, size_t count, FoundFiles *found, Error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!find_under(paths[i], found, error)) {
            found_files_free(found);
            return false;
        }
    }
    return true;
}

void found_files_free(FoundFiles *found) {
    for (uint32_t i = 0; i < found->count; i++) {
        free(found->at[i].path);
    }
    ARRAY_FREE(&default_allocator, *found);
}
