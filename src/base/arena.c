#include "base/arena.h"

#include "base/context.h"

struct ArenaChunk {
    ArenaChunk *next;
    size_t size; /* of the memory after this header */
};

enum {
    CHUNK_SIZE = 64 << 10,
    LARGEST_USUAL_CHUNK = 16 << 20,
    RETAINED_SIZE = 32 << 20
};

static void free_chunk(Arena *arena, ArenaChunk *chunk)
{
    const spk_allocator *allocator = &arena->context->allocator;
    arena->held -= chunk->size;
    allocator->release(allocator->user, chunk, sizeof *chunk + chunk->size);
}

static ArenaChunk *new_chunk(Arena *arena, size_t size)
{
    ArenaChunk *chunk = context_allocate(arena->context, sizeof *chunk + size);
    chunk->size = size;
    arena->held += size;
    return chunk;
}

#ifndef ARENA_CHECKED
/* Takes a spare chunk that fits. Large spares that do not are freed on the way: requests tend to
 * grow, so keeping them would only raise the peak. */
static ArenaChunk *take_chunk(Arena *arena, size_t size)
{
    for (ArenaChunk **link = &arena->spare; *link;) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
        if (chunk->size > CHUNK_SIZE) {
            *link = chunk->next;
            free_chunk(arena, chunk);
        } else {
            link = &chunk->next;
        }
    }
    size_t usual = MAX(arena->held / 2 / CHUNK_SIZE, 1) * CHUNK_SIZE;
    return new_chunk(arena, MAX(size, MIN(usual, (size_t)LARGEST_USUAL_CHUNK)));
}
#endif

void *arena_alloc_slow(Arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        fail_out_of_memory(arena->context);
#ifdef ARENA_CHECKED
    ArenaChunk *chunk = new_chunk(arena, size);
#else
    size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    ArenaChunk *chunk = take_chunk(arena, size);
    if (chunk->size - size > arena->left) {
        arena->next = (char *)(chunk + 1) + size;
        arena->left = chunk->size - size;
    }
#endif
    chunk->next = arena->used;
    arena->used = chunk;
    return chunk + 1;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void arena_release(Arena *arena, ArenaMark mark)
{
    while (arena->used != mark.used) {
        ArenaChunk *chunk = arena->used;
        arena->used = chunk->next;
#ifdef ARENA_CHECKED
        free_chunk(arena, chunk);
#else
        chunk->next = arena->spare;
        arena->spare = chunk;
#endif
    }
    arena->next = mark.next;
    arena->left = mark.left;
}

static void release_all(Arena *arena, size_t retained)
{
    arena_release(arena, (ArenaMark){0});
    for (ArenaChunk **link = &arena->spare; *link;) {
        ArenaChunk *chunk = *link;
        if (chunk->size <= retained) {
            retained -= chunk->size;
            link = &chunk->next;
        } else {
            *link = chunk->next;
            free_chunk(arena, chunk);
        }
    }
}

void arena_reset(Arena *arena)
{
    release_all(arena, RETAINED_SIZE);
}

void arena_destroy(Arena *arena)
{
    release_all(arena, 0);
}
