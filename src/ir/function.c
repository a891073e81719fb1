#include "ir/function.h"

#include "ir/types.h"

Id ir_block_body(const Module *m, Id block)
{
    Id body = ir_first(m, block);
    ir_foreach(m, block, id) {
        const Inst *inst = ir_inst(m, id);
        if (inst->op == OpPhi || op_is_variable(inst->op))
            body = inst->next;
        else if (!ir_is_debug_info(m, inst))
            break;
    }
    return body;
}

Id ir_add_function(Module *m, Id function_type, uint32_t control)
{
    const Inst *type = ir_inst(m, function_type);
    const FunctionType *signature = as_function_type(type);
    Id function =
        ir_add(m, SECTION_FUNCTIONS, OpFunction, signature->result, WORDS(control, function_type));
    for (uint32_t i = 0; i < REST_COUNT(type, FunctionType); i++)
        ir_add(m, ir_params(m, function), OpFunctionParameter, signature->params[i], NULL, 0);
    return function;
}

void ir_update_signature(Module *m, Id function)
{
    IdVec types = {0};
    ir_foreach_param(m, function, param)
        vec_push(m->arena, &types, ir_type_of(m, param));
    ir_as_function(m, function)->signature =
        ir_type_function(m, ir_type_of(m, function), types.data, types.count);
}

Id ir_add_block(Module *m, Id function, Id after)
{
    Id block = ir_create(m, OpLabel, 0, NULL, 0);
    ir_insert(m, function, after ? ir_next(m, after) : 0, block);
    return block;
}

Id ir_add_local(Module *m, Id function, Id pointee_type)
{
    Id type = ir_type_pointer(m, StorageClassFunction, pointee_type);
    Id variable = ir_create(m, OpVariable, type, WORDS(StorageClassFunction));
    Id entry = ir_entry_block(m, function);
    ir_insert(m, entry, ir_first(m, entry), variable);
    return variable;
}

Id ir_add_global(Module *m, uint32_t storage, Id pointee_type, Id initializer)
{
    const uint32_t args[] = {storage, initializer};
    Id type = ir_type_pointer(m, storage, pointee_type);
    return ir_add(m, SECTION_GLOBALS, OpVariable, type, args, initializer ? 2 : 1);
}

Id ir_split_block(Module *m, Id first)
{
    Id head = ir_parent(m, first);
    Id tail = ir_add_block(m, ir_parent(m, head), head);
    for (Id id = first, next; id; id = next) {
        next = ir_next(m, id);
        ir_append(m, tail, id);
    }
    const Inst *terminator = ir_inst(m, ir_terminator(m, tail));
    ir_foreach_target(terminator, target)
        ir_phis_rename_predecessor(m, *target, head, tail);
    return tail;
}

Id ir_split_loop_header(Module *m, Id header)
{
    Id merge = ir_merge_inst(m, header);
    LoopMergeOperands *loop = ir_as_loop_merge(m, merge);
    ir_unlink(m, merge);
    Id body = ir_split_block(m, ir_block_body(m, header));
    ir_append(m, header, merge);
    ir_add(m, header, OpBranch, 0, WORDS(body));
    if (loop->continue_target == header) {
        Id latch = ir_split_block(m, ir_terminator(m, body));
        ir_add(m, body, OpBranch, 0, WORDS(latch));
        loop->continue_target = latch;
        return body;
    }

    /* The loop's merge instruction also served a two-way branch into the body. */
    Id terminator = ir_terminator(m, body);
    const Inst *branch = ir_inst(m, terminator);
    if (branch->op != OpBranchConditional ||
        as_conditional(branch)->if_true == as_conditional(branch)->if_false)
        return body;
    ir_foreach_target(branch, target)
        if (*target == loop->merge || *target == loop->continue_target)
            return body;
    Id join = ir_add_block(m, ir_parent(m, header), 0);
    ir_add(m, join, OpUnreachable, 0, NULL, 0);
    ir_insert_before(m, terminator, ir_create(m, OpSelectionMerge, 0, WORDS(join, 0)));
    return body;
}

void ir_set_branch(Module *m, Id block, Id target)
{
    ir_rewrite(m, ir_terminator(m, block), OpBranch, WORDS(target));
}

void ir_retarget(Module *m, Id block, Id from, Id to)
{
    const Inst *terminator = ir_inst(m, ir_terminator(m, block));
    ir_foreach_target(terminator, target)
        if (*target == from)
            *target = to;
    ir_flow_changed(m, ir_parent(m, block));
}

void ir_set_merge_block(Module *m, Id header, Id merge)
{
    ir_as_any_merge(m, ir_merge_inst(m, header))->merge = merge;
    ir_flow_changed(m, ir_parent(m, header));
}

Id ir_phi_value(const Inst *phi, Id predecessor)
{
    ir_foreach_entry(phi, entry)
        if (entry->from == predecessor)
            return entry->value;
    return 0;
}

void ir_phi_add(Module *m, Id phi, Id value, Id predecessor)
{
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Inst *inst = ir_inst(m, phi);
    uint32_t *args = arena_array(scratch, uint32_t, inst->count + 2u);
    memcpy(args, inst->args, inst->count * sizeof *args);
    args[inst->count] = value;
    args[inst->count + 1] = predecessor;
    ir_rewrite(m, phi, OpPhi, args, inst->count + 2u);
    arena_release(scratch, mark);
}

void ir_phis_rename_predecessor(Module *m, Id block, Id from, Id to)
{
    ir_foreach_phi(m, block, phi)
        ir_foreach_entry(ir_inst(m, phi), entry)
            if (entry->from == from)
                entry->from = to;
}

void ir_resolve_labels(Module *m, Id function)
{
    ir_skim_blocks(m, function, block) {
        ir_foreach_phi(m, block, phi)
            ir_resolve_args(m, ir_inst(m, phi));
        for (Id id = ir_block_exit(m, block); id; id = ir_next(m, id))
            ir_resolve_args(m, ir_inst(m, id));
    }
}

bool ir_has_loop(const Module *m, Id function)
{
    ir_skim_blocks(m, function, block)
        if (ir_heads_loop(m, block))
            return true;
    return false;
}

uint32_t ir_count_instructions(const Module *m, Id function)
{
    uint32_t count = 2; /* OpFunction and OpFunctionEnd */
    ir_foreach_param(m, function, param)
        count++;
    ir_foreach(m, function, block) {
        count++;
        ir_foreach(m, block, id)
            count += !ir_is_debug_info(m, ir_inst(m, id));
    }
    return count;
}
