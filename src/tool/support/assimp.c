#include "tool/support/assimp.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static struct {
    const struct aiScene *(*import_file)(const char *, unsigned);
    const struct aiScene *(*import_memory)(const char *, unsigned, unsigned, const char *);
    const char *(*last_error)(void);
    void (*release)(const struct aiScene *);
} assimp;

// Also guards Assimp's last error, of which it has one for all threads.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool find(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

static bool load(const char *path, Error *error) {
    if (assimp.release) {
        return true;
    }
    void *library = dlopen(ASSIMP_SONAME, RTLD_NOW | RTLD_LOCAL);
    return (library && find(library, "aiImportFile", (void *)&assimp.import_file) &&
            find(library, "aiImportFileFromMemory", (void *)&assimp.import_memory) &&
            find(library, "aiGetErrorString", (void *)&assimp.last_error) &&
            find(library, "aiReleaseImport", (void *)&assimp.release)) ||
           error_set(error, ERROR_RUN, "%s: mesh files need the Assimp library: %s", path,
                     dlerror());
}

static void explain(const char *path, const char *format, Error *error) {
    const char *reason = assimp.last_error();
    if (strstr(reason, "bad_alloc")) {
        error_set(error, ERROR_INPUT, "%s: damaged, or too large for the memory", path);
    } else if (strstr(reason, "$$$") || strstr(reason, "No suitable reader")) {
        // These say only that it failed, and of a made-up name.
        error_set(error, ERROR_INPUT, "%s: cut short, or not a valid .%s file", path, format);
    } else {
        error_set(error, ERROR_INPUT, "%s: not a valid .%s file: %.*s", path, format,
                  (int)strcspn(reason, "\n"), reason);
    }
}

const struct aiScene *assimp_import(const char *path, const Text *contents, const char *format,
                                    Error *error) {
    const unsigned steps = aiProcess_Triangulate | aiProcess_ValidateDataStructure;
    const struct aiScene *scene = NULL;
    pthread_mutex_lock(&lock);
    if (load(path, error)) {
        scene = contents
                    ? assimp.import_memory(contents->at, (unsigned)contents->length, steps, format)
                    : assimp.import_file(path, steps);
        if (!scene) {
            explain(path, format, error);
        }
    }
    pthread_mutex_unlock(&lock);
    return scene;
}

void assimp_release(const struct aiScene *scene) {
    if (scene) {
        assimp.release(scene);
    }
}
