/* A bump allocator that keeps its memory for reuse.
 *
 * Allocation never returns NULL: running out of memory ends the job (see context.h). */
#ifndef SPVKIT_BASE_ARENA_H
#define SPVKIT_BASE_ARENA_H

#include "base/base.h"
#include "spvkit/core.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    char *next;
    size_t left;
    ArenaChunk *used, *spare;
    size_t held;          /* the size of all those */
    spk_context *context; /* supplies memory, and is told when there is none */
} Arena;

typedef struct ArenaMark {
    char *next;
    size_t left;
    ArenaChunk *used;
} ArenaMark;

enum {
    ARENA_ALIGNMENT = 8
};

/* Under AddressSanitizer each allocation is a heap block, so that overruns are caught. */
#if defined(__SANITIZE_ADDRESS__)
#define ARENA_CHECKED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_CHECKED 1
#endif
#endif

void *arena_alloc_slow(Arena *arena, size_t size);

/* The memory is not cleared. */
static inline void *arena_alloc(Arena *arena, size_t size)
{
    /* `left` is a multiple of the alignment, so rounding up cannot pass it. */
    if (size >= arena->left)
        return arena_alloc_slow(arena, size);
    size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

/* A product that overflows becomes a size that no allocator grants. */
static inline size_t arena_array_size(size_t count, size_t size)
{
    return count > SIZE_MAX / size ? SIZE_MAX : count * size;
}

static inline void *arena_alloc_zeroed(Arena *arena, size_t size)
{
    return memset(arena_alloc(arena, size), 0, size);
}

#define arena_array(arena, Type, count)                                                            \
    ((Type *)arena_alloc(arena, arena_array_size(count, sizeof(Type))))
#define arena_zeroed(arena, Type, count)                                                           \
    ((Type *)arena_alloc_zeroed(arena, arena_array_size(count, sizeof(Type))))

void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);

static inline ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->next, arena->left, arena->used};
}

/* Frees all that was allocated since `mark`. That includes the storage of any vector or map that
 * grew in this arena since, even one that was made earlier. */
void arena_release(Arena *arena, ArenaMark mark);

/* Frees everything, keeping a bounded amount of memory for the next job. */
void arena_reset(Arena *arena);

/* Gives all memory back to the allocator. */
void arena_destroy(Arena *arena);

#endif
