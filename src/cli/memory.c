/* The program's own memory. Jobs survive a lack of it; the frame around them has no need to. */
#include <stdlib.h>

#include "base/context.h"
#include "base/heap.h"
#include "cli/frame.h"

static void *allocate_or_exit(void *user, size_t size)
{
    static const char message[] = "spvkit: error: out of memory\n";
    void *memory = heap_allocate(user, size);
    if (!memory) {
        stream_write(STREAM_ERROR, message, sizeof message - 1);
        _Exit(STATUS_FAILED);
    }
    return memory;
}

Arena *memory_create(void)
{
    return &spk_context_create(&(spk_allocator){NULL, allocate_or_exit, heap_release})->arena;
}

void memory_destroy(Arena *arena)
{
    spk_context_destroy(arena->context);
}
