// With record.c, makes the program add each run's tape to the file that PHYSIM_TAPE names.
#include "tape.h"
#include "tool/run/hash.h"

#include <stdlib.h>

void (*record_frame)(uint32_t step);

__attribute__((constructor)) static void open_tape(void) {
    const char *path = getenv("PHYSIM_TAPE");
    tape = (Tape){path ? fopen(path, "ab") : NULL, true};
    if (!tape.file) {
        tape_fail("PHYSIM_TAPE must name a file that can be written");
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
__typeof__(hasher_step) __real_hasher_step, __wrap_hasher_step;

uint64_t __wrap_hasher_step(Hasher *hasher, const Frame *frame) {
    record_frame(frame->step);
    return __real_hasher_step(hasher, frame);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
