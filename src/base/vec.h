/* Growable arrays in an arena. A zeroed vector is empty. The macros evaluate `vec` repeatedly. */
#ifndef SPVKIT_BASE_VEC_H
#define SPVKIT_BASE_VEC_H

#include "base/arena.h"

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *data;                                                                                \
        uint32_t count, capacity;                                                                  \
    }

typedef VEC(uint32_t) WordVec;
typedef VEC(const char *) StringVec;

/* Returns storage for at least `needed` items that starts with the `count` items of `data`. */
void *vec_grow(Arena *arena, const void *data, uint32_t count, uint32_t *capacity, size_t needed,
               size_t item_size);

/* Makes room for `extra` more items. */
#define vec_reserve(arena, vec, extra)                                                             \
    ((size_t)(vec)->count + (extra) > (vec)->capacity                                              \
         ? (void)((vec)->data = vec_grow(arena, (vec)->data, (vec)->count, &(vec)->capacity,       \
                                         (size_t)(vec)->count + (extra), sizeof *(vec)->data))     \
         : (void)0)

/* The item must not be computed by something that changes this vector. */
#define vec_push(arena, vec, ...)                                                                  \
    (vec_reserve(arena, vec, 1), (vec)->data[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

#define vec_pop(vec) ((vec)->data[--(vec)->count])
#define vec_last(vec) ((vec)->data[(vec)->count - 1])

/* `item` points at each item in turn. The vector must not grow meanwhile. */
#define vec_foreach(Type, item, vec)                                                               \
    for (Type *item = (vec)->data; item && item != (vec)->data + (vec)->count; item++)

void words_append(Arena *arena, WordVec *vec, const uint32_t *words, uint32_t count);

#endif
