#include "tool/support/path.h"

#include "tool/support/input.h"

#include <dirent.h>
#include <errno.h>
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

typedef struct Walk {
    const char *const *extensions; // ends with NULL
    Text path;                     // of the entry in hand
    size_t root_length;
    FoundFiles *found;
} Walk;

static bool is_wanted(const Walk *walk, const char *name) {
    const char *const *extension = walk->extensions;
    while (*extension && !path_has_extension(name, *extension)) {
        extension++;
    }
    return *extension != NULL;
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

// The walk's path is the folder's, with a slash at its end.
static bool search(Walk *walk, const Ancestor *folder, Error *error) {
    Text *path = &walk->path;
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
            ok = text_check(path, error) && (is_loop(&child) || search(walk, &child, error));
        } else if (is_wanted(walk, entry->d_name)) {
            ok = text_check(path, error) &&
                 add_file(walk->found, path->at, walk->root_length, error);
        }
    }
    closedir(listing);
    return ok;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const FoundFile *)a)->path, ((const FoundFile *)b)->path);
}

static bool find_files(const char *folder, const char *const *extensions, FoundFiles *found,
                       Error *error) {
    Ancestor top = {0};
    if (stat(folder, &top.status) != 0) {
        return errno == ENOENT || input_failed(folder, error);
    }
    Walk walk = {.extensions = extensions, .found = found};
    text_printf(&walk.path, "%s%s", folder, *path_base(folder) ? "/" : "");
    walk.root_length = walk.path.length;
    const uint32_t first = found->count;
    const bool ok = text_check(&walk.path, error) && search(&walk, &top, error);
    text_free(&walk.path);
    if (found->count > first) {
        qsort(found->at + first, found->count - first, sizeof *found->at, compare_paths);
    }
    return ok;
}

bool path_find_files(const char *folder, const char *extension, FoundFiles *found, Error *error) {
    return find_files(folder, (const char *const[]){extension, NULL}, found, error);
}

static bool find_under(const char *root, FoundFiles *found, Error *error) {
    static const char *const extensions[] = {".json", ".jsonc", ".tmj", ".tmx", NULL};
    struct stat status;
    const bool standard_input = strcmp(root, "-") == 0;
    if (!standard_input && stat(root, &status) != 0) {
        return input_failed(root, error);
    }
    if (standard_input || !S_ISDIR(status.st_mode)) {
        return add_file(found, root, (size_t)(path_base(root) - root), error);
    }
    const uint32_t before = found->count;
    return find_files(root, extensions, found, error) &&
           (found->count > before ||
            error_set(error, ERROR_INPUT, "%s: this folder holds no scenario files", root));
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
