#include "format/text/symbols.h"

#include "base/numerals.h"
#include "base/spelling.h"

Symbols symbols_make(Arena *arena, uint32_t expected_count)
{
    Symbols symbols = {.table = hash_make(arena, expected_count)};
    vec_reserve(arena, &symbols.all, expected_count);
    return symbols;
}

static void check_name(const Lexer *lexer, const Token *token)
{
    size_t valid = 1;
    while (valid < token->length && is_name_character(token->start[valid]))
        valid++;
    if (valid == 1 || valid < token->length)
        lexer_fail(lexer, token->start + valid,
                   "an id is '%%' followed by letters, digits and underscores");
}

uint32_t symbols_id(Symbols *symbols, const Lexer *lexer, const Token *token)
{
    HashSlot *slot = hash_first(&symbols->table, token->hash);
    for (; slot->value; slot = hash_next(&symbols->table, slot, token->hash)) {
        const Symbol *symbol = symbols_at(symbols, slot->value);
        if (symbol->length == token->length &&
            memcmp(symbol->name, token->start, token->length) == 0)
            return slot->value;
    }
    check_name(lexer, token);
    vec_push(symbols->table.arena, &symbols->all,
             (Symbol){token->start, (uint32_t)token->length, false});
    hash_fill(&symbols->table, slot, token->hash, symbols->all.count);
    return symbols->all.count;
}

/* Leading zeros make a name, so that %01 and %1 stay apart. */
static bool is_number(const Symbol *symbol, uint64_t *value)
{
    const char *digits = symbol->name + 1;
    return (digits[0] != '0' || symbol->length == 2) &&
           numeral_parse_integer(digits, symbol->length - 1, 32, false, value) == NUMERAL_OK;
}

const char *symbols_nearest(const Symbols *symbols, uint32_t id)
{
    const Symbol *mistyped = symbols_at(symbols, id);
    uint64_t number;
    if (is_number(mistyped, &number))
        return NULL;
    Spelling spelling = spelling_start(mistyped->name + 1, mistyped->length - 1);
    vec_foreach(const Symbol, symbol, &symbols->all)
        if (symbol->defined && !is_number(symbol, &number))
            spelling_consider(&spelling,
                              arena_string(symbols->table.arena, symbol->name, symbol->length) + 1);
    return spelling.best ? spelling.best - 1 : NULL;
}

const uint32_t *symbols_preserve_numbers(const Symbols *symbols, uint32_t lowest, uint32_t highest,
                                         uint32_t first_free, uint32_t *bound)
{
    Arena *arena = symbols->table.arena;
    uint32_t count = symbols->all.count;
    uint32_t *numbers = arena_array(arena, uint32_t, count + 1);
    BitSet kept = bitset_make(arena, count + 1);
    BitSet taken = bitset_make(arena, count + 1); /* counted from first_free */
    for (uint32_t id = 1; id <= count; id++) {
        uint64_t number;
        if (!is_number(symbols_at(symbols, id), &number) || number < lowest || number > highest)
            continue;
        numbers[id] = (uint32_t)number;
        bitset_add(&kept, id);
        if (number - first_free < count)
            bitset_add(&taken, numbers[id] - first_free);
    }
    for (uint32_t id = 1, gap = 0; id <= count; id++) {
        if (!bitset_has(&kept, id)) {
            while (bitset_has(&taken, gap))
                gap++;
            numbers[id] = first_free + gap++;
        }
        *bound = MAX(*bound, MIN(numbers[id], UINT32_MAX - 1) + 1);
    }
    return numbers;
}
