#include "api/result.h"

typedef struct Result {
    spk_allocator allocator;
    Arena memory;
    size_t size;
    uint64_t root[];
} Result;

static Result *result_of(void *root)
{
    return (Result *)((char *)root - offsetof(Result, root));
}

void *result_create(Context *context, size_t size)
{
    Result *result = context_allocate(context, sizeof *result + size);
    *result = (Result){context->allocator, {.context = context}, sizeof *result + size};
    return memset(result->root, 0, size);
}

Arena *result_memory(void *root)
{
    return &result_of(root)->memory;
}

void result_destroy(void *root)
{
    if (!root)
        return;
    Result *result = result_of(root);
    Context owner = {.allocator = result->allocator};
    result->memory.context = &owner;
    arena_destroy(&result->memory);
    owner.allocator.release(owner.allocator.user, result, result->size);
}
