#include "ccd/queue.h"

static bool comes_before(const Event *a, const Event *b) {
    if (a->time != b->time) {
        return a->time < b->time;
    }
    // The ends of intervals come first, so that no impact is solved against a body that has no
    // interval.
    const uint64_t first = key_of(a->piece[0] + 1, a->piece[0] == NONE ? a->body[0] : a->piece[1]);
    const uint64_t second = key_of(b->piece[0] + 1, b->piece[0] == NONE ? b->body[0] : b->piece[1]);
    return first != second            ? first < second
           : a->feature != b->feature ? a->feature < b->feature
                                      : a->engaging > b->engaging;
}

void queue_push(Scene *scene, EventQueue *queue, Event event) {
    if (!SCENE_PUSH(scene, *queue, event)) {
        return;
    }
    Event *heap = queue->at;
    uint32_t at = queue->count - 1;
    for (; at > 0 && comes_before(&event, &heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = event;
}

Event queue_pop(EventQueue *queue) {
    Event *heap = queue->at;
    const Event first = heap[0];
    const uint32_t count = --queue->count;
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &heap[count])) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}
