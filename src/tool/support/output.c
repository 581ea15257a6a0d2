#include "tool/support/output.h"

#include "engine/common/memory.h"
#include "tool/support/path.h"
#include "tool/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,
    MOST_ATTEMPTS = 100,
};

// For the signal handler. A draft beyond these works, but a signal leaves it behind.
static _Atomic(const char *) drafts[64];

static void swap_draft(const char *old, const char *new) {
    for (size_t i = 0; i < COUNT_OF(drafts); i++) {
        const char *expected = old;
        if (atomic_compare_exchange_strong(&drafts[i], &expected, new)) {
            return;
        }
    }
}

static void remove_drafts_and_end(int number) {
    for (size_t i = 0; i < COUNT_OF(drafts); i++) {
        const char *draft = atomic_load(&drafts[i]);
        if (draft) {
            unlink(draft);
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

void output_handle_signals(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction action;
        // One that is ignored, as under nohup, stays so.
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = remove_drafts_and_end;
            sigaction(fatal[i], &action, NULL);
        }
    }
}

bool output_failed(const char *path, Error *error) {
    return error_set(error, ERROR_RUN, "cannot write %s: %s",
                     strcmp(path, "-") == 0 ? "standard output" : path,
                     errno != 0 ? strerror(errno) : "an earlier write failed");
}

// Unlike realpath(), this also follows a link to a file that does not exist yet.
static char *follow_links(const char *path) {
    Text target = {0};
    text_add(&target, path);
    for (int i = 0; i < MOST_LINKS && !target.failed; i++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(target.at, link, sizeof link);
        if (length <= 0) {
            return target.at;
        }
        text_cut(&target, link[0] == '/' ? 0 : (size_t)(path_base(target.at) - target.at));
        text_add_bytes(&target, link, (size_t)length);
    }
    errno = target.failed ? ENOMEM : ELOOP;
    text_free(&target);
    return NULL;
}

// Returns its descriptor, or -1 with errno set.
static int create_draft(Output *output) {
    static atomic_uint serial;
    Text name = {0};
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        text_cut(&name, 0);
        text_add_bytes(&name, output->target, (size_t)(path_base(output->target) - output->target));
        text_printf(&name, ".physim-%ld-%u.part", (long)getpid(), atomic_fetch_add(&serial, 1));
        const int file =
            name.failed ? -1 : open(name.at, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) {
            output->draft = name.at;
            swap_draft(NULL, output->draft);
            return file;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    text_free(&name);
    return -1;
}

// Whether the path is another name, such as /dev/stdout, for what the stream already writes.
static bool is_open_as(const struct stat *status, FILE *stream) {
    struct stat other;
    return fstat(fileno(stream), &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

static FILE *open_stream(Output *output) {
    struct stat status;
    const bool exists = stat(output->path, &status) == 0;
    if (exists && (is_open_as(&status, stdout) || is_open_as(&status, stderr))) {
        return is_open_as(&status, stdout) ? stdout : stderr;
    }
    int file = -1;
    if (exists && !S_ISREG(status.st_mode)) {
        file = open(output->path, O_WRONLY | O_CLOEXEC);
    } else if (exists ? access(output->path, W_OK) == 0 : errno == ENOENT && *output->path) {
        output->target = follow_links(output->path);
        file = output->target ? create_draft(output) : -1;
        if (file >= 0 && exists) {
            fchmod(file, status.st_mode & 0777); // not every file system has permissions
        }
    }
    FILE *stream = file >= 0 ? fdopen(file, "w") : NULL;
    if (!stream && file >= 0) {
        close(file);
    }
    return stream;
}

bool output_open(Output *output, const char *path, Error *error) {
    *output = (Output){.path = path};
    output->stream = strcmp(path, "-") == 0 ? stdout : open_stream(output);
    if (!output->stream) {
        output_failed(path, error);
        output_discard(output);
        return false;
    }
    return true;
}

bool output_flush(FILE *stream, const char *path, Error *error) {
    return (fflush(stream) == 0 && !ferror(stream)) || output_failed(path, error);
}

bool output_check(const Output *output, Error *error) {
    return !output->stream || !ferror(output->stream) ||
           output_flush(output->stream, output->path, error);
}

static bool close_stream(Output *output) {
    FILE *stream = output->stream;
    output->stream = NULL;
    return !stream || stream == stdout || stream == stderr || fclose(stream) == 0;
}

static void forget(Output *output) {
    if (output->draft) {
        swap_draft(output->draft, NULL);
    }
    free(output->draft);
    free(output->target);
    *output = (Output){0};
}

bool output_commit(Output *output, Error *error) {
    if (!output->stream) {
        return true;
    }
    if (fflush(output->stream) != 0 || ferror(output->stream) || !close_stream(output) ||
        (output->draft && rename(output->draft, output->target) != 0)) {
        output_failed(output->path, error);
        output_discard(output);
        return false;
    }
    forget(output);
    return true;
}

void output_discard(Output *output) {
    close_stream(output);
    if (output->draft) {
        unlink(output->draft);
    }
    forget(output);
}

bool output_make_folders(const char *path, Error *error) {
    char *folder = strdup(path);
    if (!folder) {
        return error_no_memory(error);
    }
    bool ok = true;
    for (char *slash = strchr(folder, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (*folder && mkdir(folder, 0777) != 0 && errno != EEXIST) {
            ok = error_set(error, ERROR_RUN, "cannot create the folder %s: %s", folder,
                           strerror(errno));
        }
        *slash = '/';
    }
    free(folder);
    return ok;
}
