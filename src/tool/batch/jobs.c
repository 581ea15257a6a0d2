#include "tool/batch/jobs.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    SLOTS_PER_THREAD = 64, // how far the others may run ahead of one slow job
};

// Job i has slot i % slot_count. The lock guards everything but the results being worked on.
typedef struct Queue {
    const Jobs *jobs;
    pthread_mutex_t lock;
    pthread_cond_t slot_freed;
    uint64_t claimed, delivered;
    size_t slot_count;
    char *results;
    bool *ready;
    bool stopped;
    Error *error;
} Queue;

static void *result_of(const Queue *queue, uint64_t index) {
    return queue->results + index % queue->slot_count * queue->jobs->result_size;
}

static void deliver_ready(Queue *queue) {
    const Jobs *jobs = queue->jobs;
    while (!queue->stopped && queue->ready[queue->delivered % queue->slot_count]) {
        const uint64_t index = queue->delivered++;
        queue->ready[index % queue->slot_count] = false;
        queue->stopped =
            !jobs->deliver(jobs->context, index, result_of(queue, index), queue->error);
    }
    pthread_cond_broadcast(&queue->slot_freed);
}

static void *serve(void *context) {
    Queue *queue = context;
    const Jobs *jobs = queue->jobs;
    pthread_mutex_lock(&queue->lock);
    while (!queue->stopped && queue->claimed < jobs->count) {
        if (queue->claimed - queue->delivered == queue->slot_count) {
            pthread_cond_wait(&queue->slot_freed, &queue->lock);
            continue;
        }
        const uint64_t index = queue->claimed++;
        pthread_mutex_unlock(&queue->lock);
        jobs->work(jobs->context, index, result_of(queue, index));
        pthread_mutex_lock(&queue->lock);
        queue->ready[index % queue->slot_count] = true;
        deliver_ready(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool jobs_run(const Jobs *jobs, Error *error) {
    size_t threads = jobs->threads < jobs->count ? jobs->threads : (size_t)jobs->count;
    threads = threads > 0 ? threads : 1;
    Queue queue = {.jobs = jobs,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .slot_freed = PTHREAD_COND_INITIALIZER,
                   .slot_count = threads * SLOTS_PER_THREAD,
                   .error = error};
    queue.results = calloc(queue.slot_count, jobs->result_size);
    queue.ready = calloc(queue.slot_count, sizeof *queue.ready);
    pthread_t *helpers = calloc(threads, sizeof *helpers);
    if (queue.results && queue.ready && helpers) {
        // Fewer threads than were asked for only take longer.
        size_t started = 0;
        while (started + 1 < threads &&
               pthread_create(&helpers[started], NULL, serve, &queue) == 0) {
            started++;
        }
        serve(&queue);
        while (started > 0) {
            pthread_join(helpers[--started], NULL);
        }
    } else {
        queue.stopped = !error_no_memory(error);
    }
    free(helpers);
    free(queue.ready);
    free(queue.results);
    pthread_cond_destroy(&queue.slot_freed);
    pthread_mutex_destroy(&queue.lock);
    return !queue.stopped;
}
