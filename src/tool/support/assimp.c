#include "tool/support/assimp.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    const struct aiScene *(*import_file)(const char *, unsigned);
    const struct aiScene *(*import_memory)(const char *, unsigned, unsigned, const char *);
    const char *(*last_error)(void);
    void (*attach_log)(const struct aiLogStream *);
    enum aiReturn (*detach_log)(const struct aiLogStream *);
    void (*release)(const struct aiScene *);
} assimp;

// Also guards Assimp's log and last error, which all threads share.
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
            find(library, "aiAttachLogStream", (void *)&assimp.attach_log) &&
            find(library, "aiDetachLogStream", (void *)&assimp.detach_log) &&
            find(library, "aiReleaseImport", (void *)&assimp.release)) ||
           error_set(error, ERROR_RUN, "%s: mesh files need the Assimp library: %s", path,
                     dlerror());
}

// It leaves out a damaged face of a glTF, and says so only in its log.
static void listen_for_drops(const char *message, char *dropped) {
    *(bool *)dropped |= strstr(message, "out-of-range indices") != NULL;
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

// Some damage to a glTF crashes it, so a child process reads the file first.
static bool survives(const char *path, const char *format, Error *error) {
    const pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        assimp.import_file(path, aiProcess_Triangulate);
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0 || error_set(error, ERROR_INPUT, "%s: not a valid .%s file", path, format);
}

const struct aiScene *assimp_import(const char *path, const Text *contents, const char *format,
                                    Error *error) {
    bool dropped = false;
    const struct aiLogStream listener = {listen_for_drops, (char *)&dropped};
    const struct aiScene *scene = NULL;
    pthread_mutex_lock(&lock);
    if (load(path, error) && (contents || survives(path, format, error))) {
        assimp.attach_log(&listener);
        scene = contents ? assimp.import_memory(contents->at, (unsigned)contents->length,
                                                aiProcess_Triangulate, format)
                         : assimp.import_file(path, aiProcess_Triangulate);
        assimp.detach_log(&listener);
        if (dropped) {
            assimp_release(scene);
            scene = NULL;
            error_set(error, ERROR_INPUT, "%s: a face uses a vertex that is not there", path);
        } else if (!scene) {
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
