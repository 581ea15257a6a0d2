// Stands in for the program's json_tree.c. cJSON's allocation hooks are global, and belong to the
// game, so the tree is made with whatever they are and then copied.
#include "tool/scenario/json_tree.h"

#include <errno.h>
#include <pthread.h>

// Copies a node with those after it. False when memory runs out.
static bool copy_nodes(Arena *arena, const cJSON *from, cJSON **first) {
    cJSON *last = NULL;
    for (*first = NULL; from; from = from->next) {
        cJSON *copy = arena_copy(arena, from, sizeof *from);
        if (!copy || (from->string && !(copy->string = arena_text(arena, from->string))) ||
            (from->valuestring && !(copy->valuestring = arena_text(arena, from->valuestring))) ||
            !copy_nodes(arena, from->child, &copy->child)) {
            return false;
        }
        *(last ? &last->next : first) = copy;
        copy->prev = last;
        (*first)->prev = last = copy;
    }
    return true;
}

cJSON *json_tree_parse(Arena *arena, const char *text, size_t size, const char **end,
                       bool *ran_out) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // cJSON writes to a global
    pthread_mutex_lock(&lock);
    errno = 0;
    cJSON *parsed = cJSON_ParseWithLengthOpts(text, size + 1, end, true);
    *ran_out = !parsed && errno == ENOMEM;
    pthread_mutex_unlock(&lock);
    cJSON *root = NULL;
    *ran_out |= !copy_nodes(arena, parsed, &root);
    cJSON_Delete(parsed);
    return *ran_out ? NULL : root;
}
