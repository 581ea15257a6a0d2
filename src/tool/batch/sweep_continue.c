// A sweep's file is its own record of progress: whole rows are done, and a torn one is not.
#include "tool/batch/sweep.h"

#include "tool/batch/sweep_file.h"
#include "tool/support/input.h"
#include "tool/support/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct Tail {
    off_t filled; // the length without the zero bytes that a power cut can leave at the end
    off_t lines;  // and without a line that has no end
} Tail;

static bool measure_tail(const char *path, Tail *tail, Error *error) {
    FILE *stream = fopen(path, "re");
    if (!stream) {
        return input_failed(path, error);
    }
    *tail = (Tail){0};
    tail->lines = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : 0;
    for (; tail->lines > 0 && fseeko(stream, tail->lines - 1, SEEK_SET) == 0; tail->lines--) {
        const int byte = fgetc(stream);
        tail->filled = tail->filled == 0 && byte != 0 ? tail->lines : tail->filled;
        if (byte == '\n' || byte == '\r') {
            break;
        }
    }
    const bool ok = !ferror(stream) || input_failed(path, error);
    fclose(stream);
    return ok;
}

// Counts the rows that are done, and finds the length of the file without whatever follows them.
static bool count_done(const Sweep *sweep, const SweepWriter *writer, const char *path,
                       uint64_t *rows, off_t *length, Error *error) {
    SweepFile file = {0};
    Tail tail = {0};
    bool ok = measure_tail(path, &tail, error) &&
              (tail.filled == 0 || sweep_file_open_part(&file, path, (uint64_t)tail.filled, error));
    *rows = 0;
    *length = 0;
    while (ok && file.run > 0) {
        if (file.sweep != sweep->identity || file.format != writer->format ||
            !table_same_columns(&file.table, &writer->table)) {
            ok = error_set(error, ERROR_INPUT,
                           "%s: it holds another sweep, whose scenario, options or release differ",
                           path);
        } else if (!sweep_file_is_as_written(&file)) {
            ok = error_set(
                error, ERROR_INPUT,
                "%s: another program has saved it in a form that rows cannot be added to", path);
        } else if (*rows == sweep_rows(sweep) || file.run != sweep_run_of(sweep, *rows)) {
            ok =
                error_set(error, ERROR_INPUT,
                          "%s:%" PRIu64 ": run %" PRIu64 " is out of place: the file holds another "
                          "shard, or was edited",
                          path, file.csv.lines.number, file.run);
        } else if (file.torn) {
            break;
        } else {
            ++*rows;
            *length = tail.lines;
            ok = sweep_file_next(&file, error);
        }
    }
    sweep_file_close(&file);
    return ok;
}

// Returns its descriptor, or -1.
static int open_locked(const char *path, Error *error) {
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) {
        output_failed(path, error);
    } else if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        // Any other failure is a file system without locks, as on some clusters.
        error_set(error, ERROR_INPUT, "%s: another sweep is writing it", path);
        close(file);
        return -1;
    }
    return file;
}

// The stream has a descriptor of its own, so that the lock outlasts it.
static bool append_rows(const Sweep *sweep, uint64_t done, SweepWriter *writer, int file,
                        const char *path, SweepTally *tally, Error *error) {
    const int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    writer->stream = copy >= 0 ? fdopen(copy, "a") : NULL;
    if (!writer->stream) {
        output_failed(path, error);
        if (copy >= 0) {
            close(copy);
        }
        return false;
    }
    const bool ok = sweep_write(sweep, done, writer, path, tally, error);
    const bool closed = fclose(writer->stream) == 0;
    writer->stream = NULL;
    return ok && (closed || output_failed(path, error));
}

bool sweep_continue(const Sweep *sweep, SweepWriter *writer, const char *path, bool restart,
                    SweepTally *tally, Error *error) {
    const int file = table_check(&writer->table, error) ? open_locked(path, error) : -1;
    if (file < 0) {
        return false;
    }
    uint64_t done = 0;
    off_t length = 0;
    Error cause;
    bool ok = restart || count_done(sweep, writer, path, &done, &length, &cause) ||
              error_set(error, cause.kind, "%s; name another file, or replace it with --restart",
                        cause.message);
    ok = ok && (ftruncate(file, length) == 0 || output_failed(path, error));
    if (ok && done > 0) {
        terminal_note(COLOUR_BOLD, "note", "%s already has %" PRIu64 " of its %" PRIu64 " rows",
                      path, done, sweep_rows(sweep));
    }
    if (ok && !append_rows(sweep, done, writer, file, path, tally, error)) {
        ok = false;
        // A full disk may have torn the last row.
        if (count_done(sweep, writer, path, &done, &length, &cause) &&
            ftruncate(file, length) != 0) {
            output_failed(path, error);
        }
    }
    close(file);
    return ok;
}
