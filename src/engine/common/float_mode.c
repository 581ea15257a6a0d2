#include "engine/common/float_mode.h"

#if defined(__x86_64__)
#include <xmmintrin.h>

static const FloatMode standard_mode = 0x1f80;

static FloatMode read_mode(void) {
    const unsigned raised_exceptions = 0x3f;
    return _mm_getcsr() & ~raised_exceptions;
}

static void write_mode(FloatMode mode) {
    _mm_setcsr((unsigned)mode);
}
#elif defined(__aarch64__)
static const FloatMode standard_mode = 0;

static FloatMode read_mode(void) {
    FloatMode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(FloatMode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#else
#error "physim supports x86-64 and AArch64"
#endif

FloatMode float_mode_enter(void) {
    const FloatMode saved = read_mode();
    if (saved != standard_mode) {
        write_mode(standard_mode);
    }
    return saved;
}

void float_mode_leave(const FloatMode *saved) {
    if (*saved != standard_mode) {
        write_mode(*saved);
    }
}
