/* A mutator that knows SPIR-V's grammar. Changing bytes at random almost always ends in the reader;
 * these changes mostly give a module that is well formed and slightly wrong, or still valid. */
#include <stdlib.h>

#include "fuzz.h"
#include "spirv/operands.h"

enum {
    GENERATOR_WORD = 2,
    BOUND_WORD = 3,
    MAX_NEW_WORDS = 64
};

typedef struct Mutator {
    uint64_t random;
    uint32_t *words, count, capacity;
    uint32_t *starts, instruction_count;
} Mutator;

static uint32_t below(Mutator *m, size_t bound)
{
    return fuzz_random(&m->random, bound);
}

static uint32_t length_at(const Mutator *m, uint32_t at)
{
    return m->words[at] >> 16;
}

static const GrammarInstruction *grammar_at(const Mutator *m, uint32_t at)
{
    return grammar_instruction(m->words[at] & 0xFFFF);
}

static uint32_t args_at(const Mutator *m, uint32_t at)
{
    return at + 1 + grammar_at(m, at)->has_type + grammar_at(m, at)->has_result;
}

static uint32_t result_at(const Mutator *m, uint32_t at)
{
    return grammar_at(m, at)->has_result ? m->words[args_at(m, at) - 1] : 0;
}

/* Finds the instructions, as far as they are whole. */
static bool split(Mutator *m)
{
    m->instruction_count = 0;
    for (uint32_t at = SPIRV_HEADER_WORDS; at < m->count; at += length_at(m, at)) {
        if (length_at(m, at) > m->count - at || args_at(m, at) > at + length_at(m, at))
            break;
        m->starts[m->instruction_count++] = at;
    }
    return m->instruction_count > 0;
}

static uint32_t any_instruction(Mutator *m)
{
    return m->starts[below(m, m->instruction_count)];
}

static uint32_t any_id(Mutator *m)
{
    uint32_t id = 0;
    for (int tries = 0; tries < 8 && !id; tries++)
        id = result_at(m, any_instruction(m));
    return id;
}

/* Another value of the same type, or for an id without a type, another of the same opcode. */
static uint32_t similar_id(Mutator *m, uint32_t id)
{
    uint32_t model = 0, chosen = id, seen = 0;
    for (uint32_t i = 0; i < m->instruction_count && !model; i++)
        if (result_at(m, m->starts[i]) == id)
            model = m->starts[i];
    if (!id || !model)
        return any_id(m);
    bool typed = grammar_at(m, model)->has_type;
    for (uint32_t i = 0; i < m->instruction_count; i++) {
        uint32_t at = m->starts[i];
        bool alike = typed ? grammar_at(m, at)->has_type && m->words[at + 1] == m->words[model + 1]
                           : grammar_at(m, at) == grammar_at(m, model);
        /* An earlier definition is likelier to dominate the use. */
        if (alike && at != model && (at < model || !typed || !seen) && below(m, ++seen) == 0)
            chosen = result_at(m, at);
    }
    return chosen;
}

static uint32_t new_value(Mutator *m, OperandKind kind, uint32_t old)
{
    static const uint32_t edges[] = {0,  1,   2,      3,          4,          8,          16,
                                     64, 255, 0xFFFF, 0x3F800000, 0x7FFFFFFF, 0x80000000, ~0U};
    const GrammarRange *range = &grammar_kinds[kind].enumerants;
    if (operand_is_id(kind))
        return below(m, 4) ? similar_id(m, old) : any_id(m);
    if (range->count)
        return grammar_enumerants[range->first + below(m, range->count)].value;
    if (below(m, 2))
        return old + below(m, 5) - 2;
    return edges[below(m, COUNT_OF(edges))];
}

/* Replaces `removed` words with `added` ones, which must not be among the module's. */
static void splice(Mutator *m, uint32_t at, uint32_t removed, const uint32_t *words, uint32_t added)
{
    if (m->count - removed + added > m->capacity)
        return;
    memmove(m->words + at + added, m->words + at + removed, (m->count - at - removed) * 4);
    if (added)
        memcpy(m->words + at, words, added * 4);
    m->count += added - removed;
}

static void start_walk(const Mutator *m, uint32_t at, OperandWalker *walker)
{
    uint32_t args = args_at(m, at);
    walker_start(walker, m->words[at] & 0xFFFF, m->words + args, at + length_at(m, at) - args, 1,
                 EXT_SET_SHADER_DEBUG_INFO); /* a set whose operands are all ids */
}

static void change_operand(Mutator *m, uint32_t at)
{
    uint32_t chosen = grammar_at(m, at)->has_type ? at + 1 : 0, seen = below(m, 3) == 0;
    OperandKind kind = OPERAND_ID_RESULT_TYPE;
    OperandWalker walker;
    start_walk(m, at, &walker);
    for (Operand operand; walker_next(&walker, &operand) == WALK_OPERAND;) {
        if (below(m, ++seen) == 0) {
            chosen = args_at(m, at) + operand.offset;
            kind = operand.kind;
        }
    }
    if (chosen)
        m->words[chosen] = new_value(m, kind, m->words[chosen]);
}

static void change_opcode(Mutator *m, uint32_t at)
{
    const GrammarInstruction *old = grammar_at(m, at);
    uint32_t seen = 0;
    for (uint32_t i = 0; i < grammar_core.count; i++) {
        const GrammarInstruction *other = &grammar_instructions[grammar_core.first + i];
        if (other->has_type == old->has_type && other->has_result == old->has_result &&
            other->fewest_args == old->fewest_args &&
            other->instruction_class == old->instruction_class && below(m, ++seen) == 0)
            m->words[at] = length_at(m, at) << 16 | other->opcode;
    }
}

static void change_length(Mutator *m, uint32_t at)
{
    uint32_t end = at + length_at(m, at);
    if (below(m, 2) && end > args_at(m, at)) {
        m->words[at] -= 1 << 16;
        splice(m, end - 1, 1, NULL, 0);
    } else if (m->count < m->capacity) {
        uint32_t word = new_value(m, OPERAND_ID_REF, m->words[end - 1]);
        m->words[at] += 1 << 16;
        splice(m, end, 0, &word, 1);
    }
}

static void replace_uses(Mutator *m, uint32_t id, uint32_t replacement)
{
    for (uint32_t i = 0; i < m->instruction_count; i++) {
        uint32_t at = m->starts[i];
        if (grammar_at(m, at)->has_type && m->words[at + 1] == id)
            m->words[at + 1] = replacement;
        OperandWalker walker;
        start_walk(m, at, &walker);
        for (Operand operand; walker_next(&walker, &operand) == WALK_OPERAND;) {
            uint32_t *word = &m->words[args_at(m, at) + operand.offset];
            if (operand_is_id(operand.kind) && *word == id)
                *word = replacement;
        }
    }
}

static void remove_instruction(Mutator *m, uint32_t at)
{
    uint32_t id = result_at(m, at);
    if (id)
        replace_uses(m, id, similar_id(m, id));
    splice(m, at, length_at(m, at), NULL, 0);
}

static void move_or_copy(Mutator *m, uint32_t at)
{
    uint32_t copy[MAX_NEW_WORDS], length = length_at(m, at), to = any_instruction(m);
    if (length > MAX_NEW_WORDS)
        return;
    memcpy(copy, m->words + at, length * 4);
    if (below(m, 2)) {
        splice(m, at, length, NULL, 0);
        to -= to > at ? length : 0;
    } else if (result_at(m, at)) {
        copy[args_at(m, at) - 1 - at] = m->words[BOUND_WORD]++;
    }
    splice(m, to, 0, copy, length);
}

/* Puts any instruction of the grammar before one of its class. It may take over that one's uses. */
static void insert_instruction(Mutator *m, uint32_t at)
{
    const GrammarInstruction *old = grammar_at(m, at), *made = old;
    for (int tries = below(m, 2) ? 1 : 100; tries; tries--) {
        made = &grammar_instructions[grammar_core.first + below(m, grammar_core.count)];
        if (made->instruction_class == old->instruction_class)
            break;
    }
    uint32_t words[MAX_NEW_WORDS], length = 1, id = m->words[BOUND_WORD];
    if (made->has_type)
        words[length++] = old->has_type ? m->words[at + 1] : any_id(m);
    if (made->has_result)
        words[length++] = m->words[BOUND_WORD]++;
    OperandPattern pattern;
    pattern_start(&pattern, made->opcode);
    while (pattern.depth && length < MAX_NEW_WORDS && (!pattern_may_end(&pattern) || below(m, 2))) {
        OperandKind kind = pattern_next(&pattern);
        uint32_t model = m->words[at + below(m, length_at(m, at))];
        words[length] = kind == OPERAND_LITERAL_STRING ? 'x' : new_value(m, kind, model);
        if (!pattern_accept(&pattern, kind, words[length++]))
            break;
    }
    words[0] = length << 16 | made->opcode;
    if (made->has_result && old->has_result && below(m, 2))
        replace_uses(m, result_at(m, at), id);
    splice(m, at, 0, words, length);
}

static void change_header(Mutator *m, uint32_t at)
{
    (void)at;
    if (below(m, 4))
        m->words[GENERATOR_WORD] = below(m, 1 << 20);
    else
        m->words[1] = 0x10000 | below(m, 7) << 8;
}

size_t fuzz_mutate_module(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static void (*const changes[])(Mutator *, uint32_t) = {
        change_operand, change_operand,     change_operand,     change_operand,
        change_opcode,  change_opcode,      remove_instruction, move_or_copy,
        change_length,  insert_instruction, insert_instruction, change_header,
    };
    Mutator m = {seed, .count = (uint32_t)(size / 4), .capacity = (uint32_t)(max_size / 4)};
    if (m.count <= SPIRV_HEADER_WORDS || size > max_size || below(&m, 16) == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    m.words = malloc(max_size);
    m.starts = malloc(max_size);
    memcpy(m.words, data, size);
    for (uint32_t left = 1 + (below(&m, 4) == 0); left && split(&m); left--) {
        uint32_t at = any_instruction(&m);
        changes[below(&m, COUNT_OF(changes))](&m, at);
    }
    memcpy(data, m.words, m.count * 4);
    free(m.words);
    free(m.starts);
    return m.count * 4;
}
