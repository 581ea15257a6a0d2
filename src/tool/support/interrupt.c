#include "tool/support/interrupt.h"

#include "engine/common/memory.h"

#include <signal.h>
#include <stdatomic.h>

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier[COUNT_OF(signals)];
static atomic_int noted;

static void note(int number) {
    atomic_store(&noted, number);
}

void interrupt_defer(void) {
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = note;
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (sigaction(signals[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN) {
            sigaction(signals[i], &action, NULL);
        }
    }
}

bool interrupt_pending(void) {
    return atomic_load(&noted) != 0;
}

void interrupt_resume(void) {
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaction(signals[i], &earlier[i], NULL);
    }
    const int number = atomic_exchange(&noted, 0);
    if (number != 0) {
        raise(number);
    }
}
