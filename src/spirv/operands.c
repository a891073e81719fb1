#include "spirv/operands.h"

static void expect(OperandPattern *pattern, uint32_t first, uint32_t count)
{
    /* The grammar's longest expansions fit; only OpSpecConstantOp could nest without end. */
    assert(pattern->depth + count + 2 <= COUNT_OF(pattern->stack));
    while (count--)
        pattern->stack[pattern->depth++] = grammar_operands[first + count];
}

static void expect_one(OperandPattern *pattern, OperandKind kind)
{
    pattern->stack[pattern->depth++] = (GrammarOperand){(uint8_t)kind, QUANTIFIER_ONE};
}

void pattern_start(OperandPattern *pattern, uint32_t opcode)
{
    const GrammarInstruction *instruction = grammar_instruction(opcode);
    pattern->depth = 0;
    pattern->ext_set = EXT_SET_UNKNOWN;
    expect(pattern, instruction->first_operand, instruction->operand_count);
}

OperandKind pattern_next(OperandPattern *pattern)
{
    GrammarOperand next = pattern->stack[pattern->depth - 1];
    if (next.quantifier != QUANTIFIER_REPEATED)
        pattern->depth--;
    switch (next.kind) {
    case OPERAND_PAIR_LITERAL_INTEGER_ID_REF:
        expect_one(pattern, OPERAND_ID_REF);
        return OPERAND_LITERAL_CONTEXT_DEPENDENT_NUMBER;
    case OPERAND_PAIR_ID_REF_LITERAL_INTEGER:
        expect_one(pattern, OPERAND_LITERAL_INTEGER);
        return OPERAND_ID_REF;
    case OPERAND_PAIR_ID_REF_ID_REF: expect_one(pattern, OPERAND_ID_REF); return OPERAND_ID_REF;
    default: return (OperandKind)next.kind;
    }
}

static bool accept_enumerant(OperandPattern *pattern, OperandKind kind, uint32_t value)
{
    const GrammarEnumerant *enumerant = grammar_enumerant(kind, value);
    if (enumerant)
        expect(pattern, enumerant->first_operand, enumerant->operand_count);
    return enumerant != NULL;
}

/* Parameters follow in the order of their bits, so the highest goes on the stack first. */
static bool accept_mask(OperandPattern *pattern, OperandKind kind, uint32_t mask)
{
    bool is_known = true;
    for (uint32_t bit = 1u << 31; mask; bit >>= 1) {
        if (mask & bit)
            is_known &= accept_enumerant(pattern, kind, bit);
        mask &= ~bit;
    }
    return is_known;
}

static bool accept_ext_instruction(OperandPattern *pattern, uint32_t number)
{
    /* Non-semantic instructions take only ids, and later revisions may add more of them. */
    if (ext_set_is_non_semantic(pattern->ext_set))
        return true;
    const GrammarInstruction *instruction = grammar_ext_instruction(pattern->ext_set, number);
    if (!instruction)
        return false;
    pattern->depth = 0;
    expect(pattern, instruction->first_operand, instruction->operand_count);
    return true;
}

bool pattern_accept(OperandPattern *pattern, OperandKind kind, uint32_t value)
{
    if (kind == OPERAND_LITERAL_EXT_INST_INTEGER)
        return accept_ext_instruction(pattern, value);
    if (kind == OPERAND_LITERAL_SPEC_CONSTANT_OP_INTEGER) {
        pattern_start(pattern, value);
        return op_is_known(value);
    }
    if (!grammar_kinds[kind].has_parameters)
        return true;
    return grammar_kinds[kind].category == CATEGORY_BIT_ENUM
               ? accept_mask(pattern, kind, value)
               : accept_enumerant(pattern, kind, value);
}

void walker_start(OperandWalker *walker, uint32_t opcode, const uint32_t *args, uint32_t count,
                  uint32_t number_words, ExtSet ext_set)
{
    pattern_start(&walker->pattern, opcode);
    walker->pattern.ext_set = ext_set;
    walker->args = args;
    walker->opcode = opcode;
    walker->count = count;
    walker->offset = 0;
    walker->number_words = MAX(number_words, 1);
    walker->lost = !op_is_known(opcode);
}

/* The specification gives these only literals after their enumerant. */
static bool ends_in_literals(uint32_t opcode)
{
    return opcode == OpDecorate || opcode == OpMemberDecorate || opcode == OpDecorateString ||
           opcode == OpMemberDecorateString || opcode == OpExecutionMode || opcode == OpLoopMerge;
}

/* Whether the `left` words after an unknown value can be told apart all the same: they are
 * literals, or each is required by something known, such as the other bits of a mask. */
static bool accept_unknown(OperandWalker *walker, OperandKind kind, uint32_t left)
{
    OperandPattern *pattern = &walker->pattern;
    if (!grammar_kinds[kind].has_parameters)
        return false;
    uint32_t required = 0;
    for (uint32_t i = 0; i < pattern->depth; i++)
        required += pattern->stack[i].quantifier == QUANTIFIER_ONE;
    if (required >= left || !ends_in_literals(walker->opcode))
        return required >= left;
    pattern->stack[0] = (GrammarOperand){OPERAND_LITERAL_INTEGER, QUANTIFIER_REPEATED};
    pattern->depth = 1;
    return true;
}

WalkResult walker_next(OperandWalker *walker, Operand *operand)
{
    uint32_t left = walker->count - walker->offset;
    if (walker->lost)
        return WALK_UNKNOWN;
    if (!left)
        return pattern_may_end(&walker->pattern) ? WALK_END : WALK_MISSING;
    if (!walker->pattern.depth)
        return WALK_EXTRA;

    const uint32_t *words = walker->args + walker->offset;
    *operand = (Operand){pattern_next(&walker->pattern), walker->offset, 1};
    if (operand->kind == OPERAND_LITERAL_STRING) {
        const char *end = memchr(words, 0, left * sizeof *words);
        if (!end)
            return WALK_UNTERMINATED_STRING;
        operand->size = (uint32_t)(end - (const char *)words) / 4 + 1;
    } else if (operand->kind == OPERAND_LITERAL_CONTEXT_DEPENDENT_NUMBER) {
        operand->size = walker->number_words;
        if (operand->size > left)
            return WALK_MISSING;
    } else if (!operand_is_id(operand->kind) &&
               !pattern_accept(&walker->pattern, operand->kind, words[0])) {
        walker->lost = !accept_unknown(walker, operand->kind, left - 1);
    }
    walker->offset += operand->size;
    return WALK_OPERAND;
}
