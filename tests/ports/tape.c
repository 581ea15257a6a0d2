#include "tape.h"

#include <stdlib.h>

Tape tape;

_Noreturn void tape_fail(const char *problem) {
    fprintf(stderr, "%s\n", problem);
    exit(1);
}

void carry(void *data, size_t size) {
    if (size > 0 && (tape.recording ? fwrite(data, size, 1, tape.file)
                                    : fread(data, size, 1, tape.file)) != 1) {
        tape_fail("the tape is cut short");
    }
}

void *carry_array(const void *items, size_t size) {
    uint32_t length = items ? (uint32_t)size : 0;
    CARRY(length);
    void *memory = tape.recording ? (void *)items : length > 0 ? malloc(length) : NULL;
    if (length > 0 && !memory) {
        tape_fail("out of memory");
    }
    carry(memory, length);
    return memory;
}

void record_name(const char *name) {
    char padded[NAME_SIZE] = {0};
    snprintf(padded, sizeof padded, "%s", name);
    CARRY(padded);
}
