/* The ids of a text. Each is numbered when first mentioned, and may be renumbered at the end. */
#ifndef SPVKIT_FORMAT_TEXT_SYMBOLS_H
#define SPVKIT_FORMAT_TEXT_SYMBOLS_H

#include "base/map.h"
#include "base/vec.h"
#include "format/text/lexer.h"

typedef struct Symbol {
    const char *name; /* its first mention, from the '%' on */
    uint32_t length;
    bool defined;
} Symbol;

typedef struct Symbols {
    VEC(Symbol) all; /* the first has id 1 */
    HashTable table;
} Symbols;

Symbols symbols_make(Arena *arena, uint32_t expected_count);

static inline Symbol *symbols_at(const Symbols *symbols, uint32_t id)
{
    return &symbols->all.data[id - 1];
}

/* Fails if the token is not a well-formed id. */
uint32_t symbols_id(Symbols *symbols, const Lexer *lexer, const Token *token);

/* The defined name, with its '%', that this one may be a mistyping of; or NULL. */
const char *symbols_nearest(const Symbols *symbols, uint32_t id);

/* New numbers, indexed by the old. A name that is a number from `lowest` to `highest` keeps it, and
 * the others fill the gaps from `first_free` up. Raises `bound` to cover them all. */
const uint32_t *symbols_preserve_numbers(const Symbols *symbols, uint32_t lowest, uint32_t highest,
                                         uint32_t first_free, uint32_t *bound);

#endif
