#include "engine/common/platform/platform.h"

#include <assert.h>
#include <pthread.h>
#include <sched.h>

typedef struct Native {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} Native;

static_assert(sizeof(Native) <= sizeof(Monitor) && sizeof(pthread_t) <= sizeof((Thread){0}.native),
              "no room");

static void *thread_main(void *argument) {
    const Thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool thread_start(Thread *thread) {
    return pthread_create((pthread_t *)thread->native, NULL, thread_main, thread) == 0;
}

void thread_join(Thread *thread) {
    const pthread_t *native = (const void *)thread->native;
    pthread_join(*native, NULL);
}

void thread_yield(void) {
    sched_yield();
}

void monitor_init(Monitor *monitor) {
    pthread_mutex_init(&((Native *)monitor)->mutex, NULL);
    pthread_cond_init(&((Native *)monitor)->condition, NULL);
}

void monitor_destroy(Monitor *monitor) {
    pthread_cond_destroy(&((Native *)monitor)->condition);
    pthread_mutex_destroy(&((Native *)monitor)->mutex);
}

void monitor_enter(Monitor *monitor) {
    pthread_mutex_lock(&((Native *)monitor)->mutex);
}

void monitor_leave(Monitor *monitor) {
    pthread_mutex_unlock(&((Native *)monitor)->mutex);
}

void monitor_wait(Monitor *monitor) {
    pthread_cond_wait(&((Native *)monitor)->condition, &((Native *)monitor)->mutex);
}

void monitor_wake_all(Monitor *monitor) {
    pthread_cond_broadcast(&((Native *)monitor)->condition);
}
