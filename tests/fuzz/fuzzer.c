// libFuzzer's entry point. PHYSIM_FUZZ_TARGET names the target.
#include "fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = getenv("PHYSIM_FUZZ_TARGET");
    for (const FuzzTarget *target = fuzz_targets; name && target->name; target++) {
        if (strcmp(name, target->name) == 0) {
            target->run(bytes, size);
            return 0;
        }
    }
    fputs("PHYSIM_FUZZ_TARGET names no target\n", stderr);
    exit(2);
}
