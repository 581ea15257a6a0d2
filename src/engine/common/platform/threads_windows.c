#include "engine/common/platform/platform.h"

#include <process.h>
#include <windows.h>

typedef struct Native {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
} Native;

static unsigned __stdcall thread_main(void *thread) {
    ((Thread *)thread)->run(((Thread *)thread)->argument);
    return 0;
}

bool thread_start(Thread *thread) {
    const uintptr_t handle = _beginthreadex(NULL, 0, thread_main, thread, 0, NULL);
    memcpy(thread->native, &handle, sizeof handle);
    return handle != 0;
}

void thread_join(Thread *thread) {
    HANDLE handle;
    memcpy(&handle, thread->native, sizeof handle);
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

void thread_yield(void) {
    SwitchToThread();
}

void monitor_init(Monitor *monitor) {
    InitializeSRWLock(&((Native *)monitor)->lock);
    InitializeConditionVariable(&((Native *)monitor)->condition);
}

void monitor_destroy(Monitor *monitor) {
    (void)monitor;
}

void monitor_enter(Monitor *monitor) {
    AcquireSRWLockExclusive(&((Native *)monitor)->lock);
}

void monitor_leave(Monitor *monitor) {
    ReleaseSRWLockExclusive(&((Native *)monitor)->lock);
}

void monitor_wait(Monitor *monitor) {
    Native *native = (Native *)monitor;
    SleepConditionVariableSRW(&native->condition, &native->lock, INFINITE, 0);
}

void monitor_wake_all(Monitor *monitor) {
    WakeAllConditionVariable(&((Native *)monitor)->condition);
}
