/* Folding: finding a simpler form for one instruction, from what its operands are.
 *
 * The contract of a rule:
 *  - It returns zero if it does not apply, an existing value of the same type to use instead, or
 *    the instruction itself after rewriting it in place (fold_to).
 *  - It adds nothing but constants, so it never makes code longer whatever else uses the operands.
 *  - Its result is simpler: fewer steps from the leaves, or nearer a normal form. No rule undoes
 *    another.
 *  - If it does not give the same bits for all floats, it names what it gives up (fold_may).
 *    Even then it moves a result by rounding at most: it never cancels a term or absorbs one. */
#ifndef SPVKIT_EDIT_FOLD_FOLD_H
#define SPVKIT_EDIT_FOLD_FOLD_H

#include "analysis/constants.h"
#include "analysis/float_freedom.h"
#include "edit/values.h"

typedef struct InsertRuns InsertRuns;

typedef struct Folder {
    Module *m;
    FloatFreedoms floats;
    bool may_poison;     /* so a value that is not chosen must not reach a result */
    InsertRuns *inserts; /* made on first use */

    /* The instruction in hand. */
    Id id;
    Inst *inst;
    uint32_t traits;
} Folder;

Folder fold_prepare(Module *m);

/* Applies rules until none does. The operands must be resolved. */
Id fold_instruction(Folder *f, Id id);

/* The same for each instruction of a function, with uses brought up to date. */
void fold_function(Module *m, Id function);

/* The constant that the instruction gives for these values of its id operands, or zero. For an
 * extended instruction the set is not among them. */
Id fold_with_operands(Folder *f, Id id, const Id *operands, uint32_t count);

/* The same for any core opcode that computes on numbers. */
Id fold_evaluate(Module *m, uint32_t op, Id type, const Id *operands, uint32_t count,
                 uint32_t flags);

/* Where a conditional branch or switch goes for this selector; zero if that is no constant. */
Id fold_branch_target(const Module *m, const Inst *branch, Id selector);

/* For the rules */

Id fold_composite(Folder *f);
Id fold_vector(Folder *f);
Id fold_vector_extract(Folder *f, Id vector, uint32_t index);
Id fold_arithmetic(Folder *f);
Id fold_bits(Folder *f);
Id fold_logic(Folder *f);
Id fold_glsl(Folder *f);
Id fold_access(Folder *f);

/* The instruction behind a value, with its own operands resolved. */
static inline const Inst *fold_look(const Module *m, Id value)
{
    Inst *inst = ir_inst(m, value);
    if (!op_is_plain_constant(inst->op))
        ir_resolve_args(m, inst);
    return inst;
}

static inline Id fold_to(Folder *f, uint32_t op, const uint32_t *args, uint32_t count)
{
    ir_rewrite(f->m, f->id, op, args, count);
    return f->id;
}

/* `value` as the result. Integer operands may differ from the result in signedness. */
static inline Id fold_to_value(Folder *f, Id value)
{
    return ir_type_of(f->m, value) == f->inst->type ? value : fold_to(f, OpBitcast, WORDS(value));
}

/* Whether the instruction may give up all these guarantees. Integers have none to give up. */
bool fold_may(const Folder *f, uint32_t freedoms);

/* The instruction behind `value` if it has this opcode and may be merged with the one in hand. */
static inline const Inst *fold_operand(const Folder *f, Id value, uint32_t op)
{
    return ir_op(f->m, value) == op && value_traits(f->m, value) == f->traits
               ? fold_look(f->m, value)
               : NULL;
}

/* Whether `value` is a constant with this number in every component. */
bool fold_is_int(const Module *m, Id value, int64_t number);
bool fold_is_float(const Module *m, Id value, double number);

#endif
