// Verifying one scenario file, under each of its methods.
#pragma once

#include "tool/run/golden_store.h"
#include "tool/verify/verify.h"

typedef struct Verification {
    const VerifyOptions *options;
    FoundFiles scenarios;
    GoldenStore store;
} Verification;

// False means no memory.
bool verify_scenario(const Verification *verification, const char *path, Findings *findings);
