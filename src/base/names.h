/* Numbers strings in the order that they are first seen. */
#ifndef SPVKIT_BASE_NAMES_H
#define SPVKIT_BASE_NAMES_H

#include "base/map.h"
#include "base/vec.h"

/* Starts as `(Names){.slots = hash_make(arena, expected_count)}`. */
typedef struct Names {
    StringVec all;
    HashTable slots;
} Names;

/* The string is not copied. */
uint32_t names_number(Arena *arena, Names *names, const char *name);

#endif
