#include "tool/scenario/json_tree.h"

#include <pthread.h>
#include <stdlib.h>

// While a thread parses a document, cJSON allocates from that document's arena. That halves the
// time and the memory, and tells a failed allocation from bad syntax.
static _Thread_local Arena *parsing_arena;
static _Thread_local bool parsing_ran_out;

static void *json_allocate(size_t size) {
    void *memory = parsing_arena ? arena_allocate(parsing_arena, size) : malloc(size);
    parsing_ran_out |= !memory;
    return memory;
}

static void json_release(void *memory) {
    if (!parsing_arena) {
        free(memory);
    }
}

static void install_hooks(void) {
    cJSON_InitHooks(&(cJSON_Hooks){json_allocate, json_release});
}

cJSON *json_tree_parse(Arena *arena, const char *text, size_t size, const char **end,
                       bool *ran_out) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // cJSON writes to a global
    pthread_once(&once, install_hooks);
    parsing_arena = arena;
    parsing_ran_out = false;
    pthread_mutex_lock(&lock);
    cJSON *root = cJSON_ParseWithLengthOpts(text, size + 1, end, true);
    pthread_mutex_unlock(&lock);
    parsing_arena = NULL;
    *ran_out = parsing_ran_out;
    return root;
}
