/* Friendly names for ids, the same as Khronos' disassembler gives: from OpName, built-ins, and what
 * a type or constant is. Each is a valid id in text, is unique, and is never a plain number. */
#ifndef SPVKIT_FORMAT_TEXT_NAMES_H
#define SPVKIT_FORMAT_TEXT_NAMES_H

#include "base/vec.h"
#include "format/text/facts.h"

typedef struct Name {
    uint32_t start, length; /* in the pool */
    uint32_t next_suffix;   /* to try when another id wants this name */
} Name;

/* Zeroed, it names nothing. */
typedef struct Names {
    Text pool;
    VEC(Name) all;
    IndexMap by_id; /* one more than an index into `all` */
    HashTable by_text;
} Names;

/* `words` is a whole module whose instructions' lengths add up. */
Names names_make(Arena *arena, const uint32_t *words, size_t count);

/* The name, or else the number, without a '%'. */
static inline void names_put(const Names *names, Text *text, uint32_t id)
{
    uint32_t index = map_get(&names->by_id, id);
    if (!index) {
        text_put_unsigned(text, id);
        return;
    }
    const Name *name = &names->all.data[index - 1];
    text_reserve(text, name->length); /* first, as `text` may be the pool */
    text_append(text, names->pool.data + name->start, name->length);
}

/* A size for tables indexed by id, which a false bound in the header cannot inflate. */
static inline uint32_t expected_id_bound(const uint32_t *words, size_t count)
{
    return (uint32_t)MIN(words[3], count);
}

#endif
