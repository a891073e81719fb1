/* Following an instruction's operands, whose kinds depend on the values before them. */
#ifndef SPVKIT_SPIRV_OPERANDS_H
#define SPVKIT_SPIRV_OPERANDS_H

#include "spirv/grammar.h"

/* The operands still expected after the result id. A reader of words and a parser of text both
 * alternate pattern_next and, once they have the operand's value, pattern_accept. */
typedef struct OperandPattern {
    GrammarOperand stack[64];
    uint32_t depth;
    ExtSet ext_set; /* of an OpExtInst: set it before accepting the instruction number */
} OperandPattern;

void pattern_start(OperandPattern *pattern, uint32_t opcode);

/* Whether the instruction may end here. */
static inline bool pattern_may_end(const OperandPattern *pattern)
{
    return !pattern->depth || pattern->stack[pattern->depth - 1].quantifier != QUANTIFIER_ONE;
}

/* Takes the next kind; `depth` must not be zero. A pair comes as its two halves, and the literal
 * of a switch case as OPERAND_LITERAL_CONTEXT_DEPENDENT_NUMBER. */
OperandKind pattern_next(OperandPattern *pattern);

/* Expects the operands that this value brings with it. False if the grammar lacks the value and
 * so cannot say what follows; the known bits of a mask count even then. */
bool pattern_accept(OperandPattern *pattern, OperandKind kind, uint32_t value);

typedef struct Operand {
    OperandKind kind;
    uint32_t offset, size; /* in words, within the args */
} Operand;

typedef enum WalkResult {
    WALK_OPERAND,
    WALK_END,
    WALK_UNKNOWN, /* the grammar cannot say what the words from `offset` on are */
    WALK_MISSING, /* the args end before a required operand */
    WALK_EXTRA,
    WALK_UNTERMINATED_STRING
} WalkResult;

/* Splits an instruction's args into operands. It gets past an enumerant that the grammar lacks if
 * that cannot have brought an id. */
typedef struct OperandWalker {
    OperandPattern pattern;
    const uint32_t *args;
    uint32_t opcode, count, offset;
    uint32_t number_words;
    bool lost;
} OperandWalker;

/* `number_words` is the size of a constant's value or a switch's literals, and `ext_set` the set
 * of an OpExtInst; other instructions ignore them. */
void walker_start(OperandWalker *walker, uint32_t opcode, const uint32_t *args, uint32_t count,
                  uint32_t number_words, ExtSet ext_set);
WalkResult walker_next(OperandWalker *walker, Operand *operand);

static inline bool operand_is_id(OperandKind kind)
{
    return grammar_kinds[kind].category == CATEGORY_ID;
}

/* The words that a string takes, with its terminator. */
static inline uint32_t string_words(const char *string)
{
    return (uint32_t)(strlen(string) / 4 + 1);
}

#endif
