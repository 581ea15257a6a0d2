#include "run/engine.h"

#include "scenario/document.h"
#include "scenario/write.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
    EXIT_REFUSED = 2,
    EXIT_CANNOT_EXECUTE = 126,
    EXIT_NOT_FOUND = 127,
};

typedef enum ExchangeFile {
    EXCHANGE_SCENARIO,
    EXCHANGE_TRACE,
    EXCHANGE_OUTPUT,
    EXCHANGE_ERRORS,
    EXCHANGE_COUNT,
} ExchangeFile;

// A private folder, and the files that pass through it.
typedef struct Exchange {
    char folder[PATH_MAX];
    char paths[EXCHANGE_COUNT][PATH_MAX + 16];
} Exchange;

static bool exchange_create(Exchange *exchange, Error *error) {
    static const char *const names[] = {"scenario.json", "trace.csv", "output", "errors"};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/physim-XXXXXX", parent);
    if (!mkdtemp(folder)) {
        return error_set(error, ERROR_RUN, "cannot make a folder in %s: %s", parent,
                         strerror(errno));
    }
    for (int i = 0; i < EXCHANGE_COUNT; i++) {
        snprintf(exchange->paths[i], sizeof exchange->paths[i], "%s/%s", folder, names[i]);
    }
    memcpy(exchange->folder, folder, sizeof folder);
    return true;
}

static void exchange_remove(const Exchange *exchange) {
    for (int i = 0; i < EXCHANGE_COUNT; i++) {
        unlink(exchange->paths[i]);
    }
    rmdir(exchange->folder);
}

static bool write_scenario(const char *path, const Scenario *scenario, Error *error) {
    FILE *stream = fopen(path, "we");
    bool written = false;
    if (stream) {
        scenario_write(scenario, stream);
        written = !ferror(stream);
        written &= fclose(stream) == 0;
    }
    return written || error_set(error, ERROR_RUN, "cannot write %s: %s", path, strerror(errno));
}

// Returns an error number. The paths are arguments of the script, so the shell never reads them.
static int spawn(char *script, Exchange *exchange, pid_t *child) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    const char *streams[] = {"/dev/null", exchange->paths[EXCHANGE_OUTPUT],
                             exchange->paths[EXCHANGE_ERRORS]};
    int failure = 0;
    for (int i = 0; i < 3 && failure == 0; i++) {
        failure = posix_spawn_file_actions_addopen(&files, i, streams[i], O_RDWR | O_CREAT, 0600);
    }
    char *words[] = {"sh",
                     "-c",
                     script,
                     "sh",
                     exchange->paths[EXCHANGE_SCENARIO],
                     exchange->paths[EXCHANGE_TRACE],
                     NULL};
    if (failure == 0) {
        failure = posix_spawn(child, "/bin/sh", &files, &attributes, words, environ);
    }
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static bool call(const char *command, Exchange *exchange, int *status, Error *error) {
    const size_t size = strlen(command) + sizeof " \"$@\"";
    char *script = malloc(size);
    if (!script) {
        return error_no_memory(error);
    }
    snprintf(script, size, "%s \"$@\"", command);
    pid_t child = 0;
    int failure = spawn(script, exchange, &child);
    free(script);
    while (failure == 0 && waitpid(child, status, 0) < 0) {
        failure = errno == EINTR ? 0 : errno;
    }
    return failure == 0 ||
           error_set(error, ERROR_RUN, "cannot run `%s`: %s", command, strerror(failure));
}

// The last line that is not blank, or nothing.
static void read_last_line(const char *path, char *line, int size) {
    *line = '\0';
    FILE *stream = fopen(path, "re");
    if (!stream) {
        return;
    }
    char next[512];
    while (fgets(next, sizeof next, stream)) {
        next[strcspn(next, "\r\n")] = '\0';
        if (*next) {
            snprintf(line, (size_t)size, "%s", next);
        }
    }
    fclose(stream);
}

static bool check_status(const char *command, const Scenario *scenario, const Exchange *exchange,
                         int status, Error *error) {
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0) {
        return true;
    }
    char said[512];
    read_last_line(exchange->paths[EXCHANGE_ERRORS], said, sizeof said);
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    if (code == EXIT_REFUSED) {
        return error_set(error, ERROR_INPUT, "%s: the engine cannot run it: %s", scenario->name,
                         said);
    }
    const bool misnamed = code == EXIT_CANNOT_EXECUTE || code == EXIT_NOT_FOUND;
    return error_set(error, misnamed ? ERROR_INPUT : ERROR_RUN,
                     "%s: the engine `%s` ended with status %d%s%s", scenario->name, command, code,
                     *said ? ": " : "", said);
}

// The report is optional: an engine that prints anything else has no name and no time.
static void read_report(const char *path, RunResult *result) {
    Document report;
    Error ignored;
    if (!document_read(path, &report, &ignored)) {
        return;
    }
    const cJSON *name = json_member(report.root, "engine");
    if (cJSON_IsString(name)) {
        snprintf(result->engine, sizeof result->engine, "%s", name->valuestring);
    }
    const cJSON *time = json_member(report.root, "step_ms");
    if (cJSON_IsNumber(time) && isfinite(time->valuedouble) && time->valuedouble >= 0) {
        result->timing.step_ms = time->valuedouble;
    }
    document_free(&report);
}

bool engine_run(const char *command, const Scenario *scenario, FILE **trace, RunResult *result,
                Error *error) {
    Exchange exchange;
    if (!exchange_create(&exchange, error)) {
        return false;
    }
    int status = 0;
    bool ok = write_scenario(exchange.paths[EXCHANGE_SCENARIO], scenario, error) &&
              call(command, &exchange, &status, error) &&
              check_status(command, scenario, &exchange, status, error);
    result->refused = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_REFUSED;
    if (ok) {
        read_report(exchange.paths[EXCHANGE_OUTPUT], result);
        *trace = fopen(exchange.paths[EXCHANGE_TRACE], "re");
        ok = *trace || error_set(error, ERROR_RUN, "%s: the engine `%s` wrote no trace",
                                 scenario->name, command);
    }
    exchange_remove(&exchange);
    return ok;
}
