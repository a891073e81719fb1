/* The raw making of records, for the IR itself and for the binary reader. */
#ifndef SPVKIT_IR_STORAGE_H
#define SPVKIT_IR_STORAGE_H

#include "ir/operands.h"
#include "spirv/operands.h"

/* Reserves `count` consecutive records, which the caller must fill, and returns the first. */
Id ir_reserve(Module *m, uint32_t count);

enum {
    IR_MASK_BITS = 32 /* the args that a record's own mask covers */
};

/* Whether args can lie anywhere, or need the room that ir_allocate_args leaves around them. */
static inline bool ir_args_need_room(uint32_t op, uint32_t count)
{
    return count > IR_MASK_BITS || op == OpLabel || op == OpFunction || op == IR_LIST;
}

/* Copies `args` for the record `id`, whose op and count are set. A container starts empty. */
void ir_allocate_args(Module *m, Id id, const uint32_t *args);

/* Starts a walk over an instruction's operands. */
void ir_walk_operands(const Module *m, const Inst *inst, OperandWalker *walker);

/* Whether an OpName or OpMemberName ends with exactly one string. */
static inline bool ir_is_simple_name(const Inst *inst)
{
    for (uint32_t i = 1 + (inst->op == OpMemberName); i < inst->count; i++) {
        bool has_zero_byte = (inst->args[i] - 0x01010101) & ~inst->args[i] & 0x80808080;
        if (has_zero_byte)
            return i + 1 == inst->count;
    }
    return false;
}

/* Whether an OpDecorate or OpMemberDecorate has a known decoration with one plain value or none. */
static inline bool ir_is_simple_decoration(const Inst *inst)
{
    uint32_t first = 1 + (inst->op == OpMemberDecorate);
    const GrammarEnumerant *entry =
        inst->count > first ? grammar_enumerant(OPERAND_DECORATION, inst->args[first]) : NULL;
    if (!entry || entry->operand_count > 1 || inst->count != first + 1 + entry->operand_count)
        return false;
    uint32_t kind = grammar_operands[entry->first_operand].kind;
    return !entry->operand_count || kind == OPERAND_LITERAL_INTEGER || kind == OPERAND_BUILT_IN;
}

/* Whether an OpConstant has one word, and a type that asks for one. */
static inline bool ir_is_simple_constant(const Module *m, const Inst *inst)
{
    bool numeric = ir_op(m, inst->type) == OpTypeInt || ir_op(m, inst->type) == OpTypeFloat;
    return inst->count == 1 && numeric &&
           OPERAND_OR_ZERO(m, inst->type, NumberTypeOperands, width) - 1 < 32;
}

WalkResult ir_classify_slow(const Module *m, Inst *inst);

/* Works out which args are ids. For OpSwitch and OpExtInst the first arg must be an Id already,
 * and for constants the type. Args that the grammar cannot explain count as literals. */
static inline WalkResult ir_classify(const Module *m, Inst *inst)
{
    const GrammarInstruction *grammar = grammar_instruction(inst->op);
    if (inst->count < grammar->fewest_args || inst->count > grammar->fixed_args)
        return ir_classify_slow(m, inst);
    inst->id_mask = grammar->id_mask & (uint32_t)low_bits(inst->count);
    return WALK_END;
}

/* What is wrong, to follow an opcode's name. */
const char *ir_describe_walk_failure(WalkResult result);

/* Appends without the checks and bookkeeping of ir_insert. */
static inline void ir_link_last(Module *m, Id container, Children *children, Id id, Inst *inst)
{
    inst->parent = container;
    inst->prev = children->last;
    inst->next = 0;
    if (children->last)
        ir_inst(m, children->last)->next = id;
    else
        children->first = id;
    children->last = id;
}

#endif
