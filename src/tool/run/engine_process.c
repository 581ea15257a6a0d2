#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for pipe2
#include "tool/run/engine_process.h"

#include "engine/common/clock.h"
#include "tool/support/interrupt.h"
#include "tool/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// It is sent the engine's process group, and later an empty line if the engine ended by itself. Its
// input ends even when physim is killed outright, which no signal handler could cover. An engine
// has a second to pass SIGTERM on, as one in a container must.
static const char janitor_script[] = "trap '' INT TERM HUP\n"
                                     "while read -r line; do group=$line; done\n"
                                     "if [ -n \"$group\" ] && kill -s TERM -- \"-$group\"; then\n"
                                     "    for try in 1 2 3 4 5 6 7 8 9 10; do\n"
                                     "        kill -s 0 -- \"-$group\" && command -p sleep 0.1\n"
                                     "    done\n"
                                     "    kill -s KILL -- \"-$group\"\n"
                                     "fi\n"
                                     "command -p rm -rf -- \"$1\"\n";

// A shell, in a process group of its own. Its standard input is `input`, or nothing for −1.
typedef struct Shell {
    const char *script;
    const char *arguments[2]; // never read as part of the script; the second may be NULL
    int input;
    const char *output, *errors;
} Shell;

// Returns an error number.
static int spawn(const Shell *shell, pid_t *child) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

    const char *streams[] = {"/dev/null", shell->output, shell->errors};
    int failure = 0;
    for (int i = 0; i < 3 && failure == 0; i++) {
        failure =
            i == 0 && shell->input >= 0
                ? posix_spawn_file_actions_adddup2(&files, shell->input, i)
                : posix_spawn_file_actions_addopen(&files, i, streams[i], O_RDWR | O_CREAT, 0600);
    }
    const char *words[] = {
        "sh", "-c", shell->script, "sh", shell->arguments[0], shell->arguments[1], NULL};
    if (failure == 0) {
        failure = posix_spawn(child, "/bin/sh", &files, &attributes, (char *const *)words, environ);
    }
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

// Returns an error number.
static int start_janitor(Exchange *exchange) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    const Shell shell = {janitor_script, {exchange->folder}, ends[0], "/dev/null", "/dev/null"};
    const int failure = spawn(&shell, &exchange->janitor);
    close(ends[0]);
    exchange->lifeline = ends[1];
    if (failure != 0) {
        close(ends[1]);
    }
    return failure;
}

bool exchange_create(Exchange *exchange, Error *error) {
    static const char *const names[] = {"scenario.json", "trace.csv", "output", "errors"};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/physim-XXXXXX", parent);
    if (!mkdtemp(folder)) {
        return error_set(error, ERROR_RUN, "cannot make a folder in %s: %s", parent,
                         strerror(errno));
    }
    *exchange = (Exchange){0};
    for (int i = 0; i < EXCHANGE_COUNT; i++) {
        snprintf(exchange->paths[i], sizeof exchange->paths[i], "%s/%s", folder, names[i]);
    }
    memcpy(exchange->folder, folder, sizeof folder);
    const int failure = start_janitor(exchange);
    if (failure != 0) {
        rmdir(folder);
    }
    return failure == 0 || error_set(error, ERROR_RUN, "cannot run /bin/sh: %s", strerror(failure));
}

static _Thread_local double bytes_seen; // nftw() passes no context

static int add_size(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)path;
    (void)place;
    bytes_seen += kind == FTW_F ? (double)status->st_size : 0;
    return 0;
}

static double bytes_in(const char *folder) {
    bytes_seen = 0;
    nftw(folder, add_size, 8, FTW_PHYS);
    return bytes_seen;
}

// Returns an error number. Each pause is a small share of the time so far, so that a quick engine
// is not kept waiting and a slow one is seldom looked at.
static int watch(Exchange *exchange, double most_seconds, double most_bytes, EngineExit *exit) {
    const double start = clock_seconds();
    for (;;) {
        int status = 0;
        const pid_t ended = waitpid(exchange->running, &status, WNOHANG);
        if (ended < 0) {
            return errno;
        }
        if (ended > 0) {
            exchange->running = 0;
            dprintf(exchange->lifeline, "\n");
            exit->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
        const double elapsed = clock_seconds() - start;
        if (bytes_in(exchange->folder) > most_bytes) {
            exit->ending = ENDING_TOO_LARGE;
        } else if (ended == 0 && (elapsed > most_seconds || interrupt_pending())) {
            exit->ending = ENDING_TOO_LONG;
        }
        if (ended > 0 || exit->ending != ENDING_OWN) {
            return 0;
        }
        nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * fmin(0.0002 + elapsed / 50, 0.02))},
                  NULL);
    }
}

bool exchange_call(Exchange *exchange, const char *command, double most_seconds, double most_bytes,
                   EngineExit *exit, Error *error) {
    *exit = (EngineExit){ENDING_OWN, 0};
    Text script = {0};
    text_printf(&script, "%s \"$@\"", command);
    if (!text_check(&script, error)) {
        text_free(&script);
        return false;
    }
    const Shell shell = {script.at,
                         {exchange->paths[EXCHANGE_SCENARIO], exchange->paths[EXCHANGE_TRACE]},
                         -1,
                         exchange->paths[EXCHANGE_OUTPUT],
                         exchange->paths[EXCHANGE_ERRORS]};
    const double given = bytes_in(exchange->folder);
    pid_t child = 0;
    int failure = spawn(&shell, &child);
    text_free(&script);
    if (failure == 0) {
        exchange->running = child;
        dprintf(exchange->lifeline, "%ld\n", (long)child);
        failure = watch(exchange, most_seconds, given + most_bytes, exit);
    }
    return failure == 0 ||
           error_set(error, ERROR_RUN, "cannot run `%s`: %s", command, strerror(failure));
}

static void reap(pid_t child) {
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
}

void exchange_remove(Exchange *exchange) {
    close(exchange->lifeline);
    reap(exchange->running);
    reap(exchange->janitor);
}
