/* Functions, blocks, terminators and phis. */
#ifndef SPVKIT_IR_FUNCTION_H
#define SPVKIT_IR_FUNCTION_H

#include "ir/operands.h"

/* The first OpFunction from `id` on. */
static inline Id ir_skip_to_function(const Module *m, Id id)
{
    while (id && ir_op(m, id) != OpFunction)
        id = ir_next(m, id);
    return id;
}

#define ir_foreach_function(m, function)                                                           \
    for (Id function = ir_skip_to_function(m, ir_first(m, SECTION_FUNCTIONS)); function;           \
         function = ir_skip_to_function(m, ir_next(m, function)))

/* The list of a function's parameters. */
static inline Id ir_params(const Module *m, Id function)
{
    return ir_children(m, function)->params;
}

#define ir_foreach_param(m, function, param) ir_foreach(m, ir_params(m, function), param)

/* Each instruction in a function's blocks. A `break` would leave only the block. */
#define ir_foreach_in_function(m, function, id)                                                    \
    ir_foreach(m, function, id##_block)                                                            \
        ir_foreach(m, id##_block, id)

/* Zero for a declaration. */
static inline Id ir_entry_block(const Module *m, Id function)
{
    return ir_first(m, function);
}

static inline bool ir_has_one_block(const Module *m, Id function)
{
    return ir_first(m, function) == ir_last(m, function);
}

/* The first OpVariable from `id` on, among the declarations that start a function. */
static inline Id ir_skip_to_local(const Module *m, Id id)
{
    while (ir_op(m, id) == OpUntypedVariableKHR || ir_is_debug_info(m, ir_inst(m, id)))
        id = ir_next(m, id);
    return ir_op(m, id) == OpVariable ? id : 0;
}

#define ir_foreach_local(m, function, id)                                                          \
    for (Id id = ir_skip_to_local(m, ir_first(m, ir_entry_block(m, function))); id;                \
         id = ir_skip_to_local(m, ir_next(m, id)))

/* Blocks mostly lie in order, so this fetches the records of one that is soon to come. Unless it
 * is inlined early, GCC takes it to have no effect. */
static ALWAYS_INLINE void ir_fetch_ahead(const Module *m, Id block)
{
    const uint32_t distance = 80, count = 8;
    if (block + distance + count < m->room)
        for (size_t offset = 0; offset < count * sizeof(Inst); offset += CACHE_LINE_SIZE)
            PREFETCH((const char *)&m->records[block + distance] + offset);
}

/* For a walk that looks at only the ends of each block. The processor cannot foresee its strides,
 * so in a large function it would wait for memory at each step. */
#define ir_skim_blocks(m, function, block)                                                         \
    for (Id block = ir_first(m, function); block;                                                  \
         ir_fetch_ahead(m, block), block = ir_next(m, block))

/* Whether passes may work on this function: it has a body and is not frozen. */
static inline bool ir_is_editable(const Module *m, Id function)
{
    return ir_entry_block(m, function) && !(m->first_unknown && bitset_has(&m->frozen, function));
}

static inline Id ir_skip_to_editable(const Module *m, Id id)
{
    while (id && (ir_op(m, id) != OpFunction || !ir_is_editable(m, id)))
        id = ir_next(m, id);
    return id;
}

#define ir_foreach_editable(m, function)                                                           \
    for (Id function = ir_skip_to_editable(m, ir_first(m, SECTION_FUNCTIONS)); function;           \
         function = ir_skip_to_editable(m, ir_next(m, function)))

/* The function that a block, parameter or instruction is in; zero for anything else. */
static inline Id ir_function_of(const Module *m, Id id)
{
    Id parent = ir_parent(m, id);
    return ir_op(m, parent) == OpFunction ? parent : ir_parent(m, parent);
}

static inline Id ir_terminator(const Module *m, Id block)
{
    return ir_last(m, block);
}

/* The block's OpSelectionMerge or OpLoopMerge, or zero. */
static inline Id ir_merge_inst(const Module *m, Id block)
{
    Id before = ir_prev(m, ir_terminator(m, block));
    return op_is_merge(ir_op(m, before)) ? before : 0;
}

static inline bool ir_heads_loop(const Module *m, Id block)
{
    return ir_op(m, ir_merge_inst(m, block)) == OpLoopMerge;
}

/* Where code goes that is to run last in a block: before its merge instruction or terminator. */
static inline Id ir_block_exit(const Module *m, Id block)
{
    Id merge = ir_merge_inst(m, block);
    return merge ? merge : ir_terminator(m, block);
}

/* Where code goes that is to run first in a block: after its phis or variables. */
Id ir_block_body(const Module *m, Id block);

/* The first OpPhi from `id` on. Only debug information may stand between phis. */
static inline Id ir_skip_to_phi(const Module *m, Id id)
{
    while (ir_is_debug_info(m, ir_inst(m, id)))
        id = ir_next(m, id);
    return ir_op(m, id) == OpPhi ? id : 0;
}

#define ir_foreach_phi(m, block, phi)                                                              \
    for (Id phi = ir_skip_to_phi(m, ir_first(m, block)); phi;                                      \
         phi = ir_skip_to_phi(m, ir_next(m, phi)))

/* `ref` points at each label that a terminator names, repeats included. */
#define ir_foreach_target(inst, ref)                                                               \
    for (uint32_t ref##_mask = (inst)->id_mask & ((inst)->op == OpBranch ? ~0u : ~1u),             \
                  ref##_base = 0, *ref;                                                            \
         op_is_branch((inst)->op) && (ref = ir_next_id(inst, &ref##_mask, &ref##_base)) != NULL;)

/* A function with no blocks at the end of the module, with a parameter for each of the type's. */
Id ir_add_function(Module *m, Id function_type, uint32_t control);

/* Gives a function the type that its parameters now make. */
void ir_update_signature(Module *m, Id function);

/* An empty block after `after`, or last in the function if that is zero. */
Id ir_add_block(Module *m, Id function, Id after);

/* A Function variable at the top of the entry block. */
Id ir_add_local(Module *m, Id function, Id pointee_type);

/* A variable of the module, which no entry point lists yet. `initializer` may be zero. */
Id ir_add_global(Module *m, uint32_t storage, Id pointee_type, Id initializer);

/* Moves `first` and all that follows it into a new block after its own, and returns that. The old
 * block is left with no terminator; phis downstream now name the new one. To split a loop header,
 * call ir_split_loop_header first. */
Id ir_split_block(Module *m, Id first);

/* Leaves a loop header with only its phis, its OpLoopMerge and a branch to a new block, which gets
 * the rest and is returned. A loop that was its own continue target gets a separate one. */
Id ir_split_loop_header(Module *m, Id header);

/* Makes a block end in OpBranch. Its merge instruction and the targets' phis are not touched. */
void ir_set_branch(Module *m, Id block, Id target);

/* Changes each edge from `block` to `from` into one to `to`. Phis are not touched. */
void ir_retarget(Module *m, Id block, Id from, Id to);

void ir_set_merge_block(Module *m, Id header, Id merge);

/* Zero if the phi has no entry for that predecessor. */
Id ir_phi_value(const Inst *phi, Id predecessor);
void ir_phi_add(Module *m, Id phi, Id value, Id predecessor);

/* This acts on all the phis of `block`. */
void ir_phis_rename_predecessor(Module *m, Id block, Id from, Id to);

/* A quicker ir_resolve_function for when only labels were replaced. */
void ir_resolve_labels(Module *m, Id function);

/* Whether there is an OpLoopMerge. */
bool ir_has_loop(const Module *m, Id function);

/* The instructions in a function, with its labels and parameters and without debug information. */
uint32_t ir_count_instructions(const Module *m, Id function);

#endif
