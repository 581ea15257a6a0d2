// replay SIMD THREADS [TAPE]: prints a step log for each run on a tape, or on standard input.
#include "tape.h"

#include <stdlib.h>
#include <string.h>

PhysimSimd replay_simd;
uint32_t replay_threads;

int main(int argc, char **argv) {
    static const char *const names[] = {"auto", "scalar", "sse2", "avx2", "neon", "wasm128"};
    while (argc > 2 && replay_simd <= PHYSIM_SIMD_WASM128 &&
           strcmp(argv[1], names[replay_simd]) != 0) {
        replay_simd++;
    }
    if (argc < 3 || replay_simd > PHYSIM_SIMD_WASM128) {
        tape_fail("usage: replay SIMD THREADS [TAPE]");
    }
    replay_threads = (uint32_t)strtoul(argv[2], NULL, 10);
    tape.file = argc > 3 ? fopen(argv[3], "rb") : stdin;
    if (!tape.file) {
        tape_fail("the tape cannot be opened");
    }
    for (char name[NAME_SIZE + 1] = {0}; fread(name, NAME_SIZE, 1, tape.file) == 1;) {
        if (!replay_2d(name) && !replay_3d(name)) {
            tape_fail("the tape has an unknown call");
        }
    }
    return 0;
}
