/* Translates a function's body block for block. Phis go through local variables, so that the
 * structurizer is free to move edges; they become phis again when the module is complete. */
#include "jobs/dxil/lower/hit_objects.h"
#include "jobs/dxil/lower/library.h"
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"
#include "jobs/dxil/lower/signature.h"
#include "jobs/dxil/structure/structurize.h"

typedef struct PhiCopy {
    const LlvmValue *phi, *value;
    struct PhiCopy *next;
} PhiCopy;

typedef struct Body {
    const LlvmFunction *source;
    Id *labels;       /* of the blocks found so far */
    WordVec queue;    /* those blocks; a search reaches each after its dominators */
    PhiCopy **copies; /* what each block hands to its successors' phis */
    FlowFacts facts;
    const LlvmValue *located; /* the instruction whose source line the builder has */
} Body;

static Id label_of(Translator *t, Body *body, uint64_t block)
{
    if (!body->labels[block]) {
        body->labels[block] = dx_new_block(t);
        vec_push(t->arena, &body->queue, (uint32_t)block);
    }
    return body->labels[block];
}

/* Also forgets an earlier translation: hull shaders may share a patch constant function. */
static void prepare(Translator *t, Body *body)
{
    for (uint32_t block = 0; block < body->source->block_count; block++) {
        for (const LlvmValue *value = body->source->blocks[block].first; value;
             value = value->next) {
            ValueInfo *info = dx_info(t, value);
            info->id = info->variable = 0;
            info->members = info->lanes = NULL;
            for (uint32_t i = 0; value->kind == LLVM_PHI && i < value->operand_count; i++) {
                PhiCopy copy = {value, value->operands[i], body->copies[value->literals[i]]};
                body->copies[value->literals[i]] = arena_copy(t->arena, &copy, sizeof copy);
            }
        }
    }
}

static Id phi_variable(Translator *t, const LlvmValue *phi)
{
    ValueInfo *info = dx_info(t, phi);
    if (!info->variable)
        info->variable = ir_add_local(
            t->m, t->function, phi->type->kind == LLVM_POINTER ? t->u32 : dx_type(t, phi->type));
    return info->variable;
}

static void set_location(Translator *t, Body *body, const LlvmValue *value)
{
    const LlvmValue *last = body->located;
    if (last && last->scope == value->scope && last->line == value->line &&
        last->column == value->column)
        return;
    body->located = value;
    t->b.location = 0;
    uint32_t name = llvm_metadata(t->module, llvm_metadata(t->module, value->scope)->file)->file;
    const char *file = llvm_metadata(t->module, name)->string;
    if (!file || !value->line)
        return;
    if (!map_get(&t->file_strings, name))
        map_set(&t->file_strings, name, ir_add_string(t->m, file));
    t->b.location =
        ir_add_line_location(t->m, map_get(&t->file_strings, name), value->line, value->column);
}

static Id translate_select(Translator *t, const LlvmValue *value)
{
    if (value->type->kind == LLVM_VECTOR)
        return dx_vector_instruction(t, value);
    Id condition = dx_value(t, value->operands[2]),
       if_true = dx_alternative(t, value, value->operands[0]);
    return dx_select(t, condition, if_true, dx_alternative(t, value, value->operands[1]));
}

static Id access_aggregate(Translator *t, const LlvmValue *value)
{
    const LlvmValue *aggregate = value->operands[0];
    bool is_insertion = value->kind == LLVM_INSERT_VALUE;
    const Id *members = dx_info(t, aggregate)->members;
    if (!is_insertion && members && value->literals[0] < aggregate->type->count)
        return members[value->literals[0]];
    Id *args = arena_array(t->arena, Id, 2 + value->literal_count);
    args[1] = dx_value(t, aggregate);
    Id whole = dx_type_of(t, args[1]), part = whole;
    for (uint32_t i = 0; i < value->literal_count; i++) {
        args[2 + i] = (uint32_t)value->literals[i];
        dx_check(t, args[2 + i] < ir_element_count(t->m, part), "an operand has the wrong type");
        part = ir_element_type(t->m, part, args[2 + i]);
    }
    if (!is_insertion)
        return build(&t->b, OpCompositeExtract, part, args + 1, 1 + value->literal_count);
    args[0] = dx_typed_value(t, value->operands[1], part);
    return build(&t->b, OpCompositeInsert, whole, args, 2 + value->literal_count);
}

/* SPIR-V passes only whole local variables by pointer. Anything else is copied in and out. */
static Id call_function(Translator *t, const LlvmValue *call)
{
    Id *args = arena_array(t->arena, Id, call->operand_count + 1);
    bool *is_copy = arena_zeroed(t->arena, bool, call->operand_count);
    args[0] = dx_callee(t, call->function);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const LlvmValue *argument = call->operands[i];
        Id *arg = &args[i + 1];
        if (argument->type->kind != LLVM_POINTER) {
            *arg = dx_value(t, argument);
            continue;
        }
        if (dx_is_resource_variable(t, argument)) {
            *arg = dx_local_holding(t, dx_handles_at(t, argument));
            continue;
        }
        *arg = dx_whole_variable(t, argument);
        is_copy[i] = !*arg || ir_storage_of(t->m, *arg) != StorageClassFunction;
        if (is_copy[i])
            *arg = dx_local_holding(t, dx_load_memory(t, argument));
    }
    Id result = build(&t->b, OpFunctionCall, dx_type_of(t, args[0]), args, call->operand_count + 1);
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (is_copy[i] && dx_is_writable(t, call->operands[i]))
            dx_store_memory(t, call->operands[i], build_load(&t->b, args[i + 1]));
    return result;
}

static Id translate_call(Translator *t, const LlvmValue *call)
{
    if (dx_opcode(call) != DX_NO_OPERATION)
        return dx_translate_operation(t, call);
    const char *name = call->function->value->name;
    if (call->function->is_defined || !name || !starts_with(name, "llvm."))
        return call_function(t, call);
    if (!starts_with(name, "llvm.dbg.") && !starts_with(name, "llvm.lifetime.") &&
        strcmp(name, "llvm.donothing") != 0)
        dx_unsupported(t, "the intrinsic '%s' is not part of DXIL", name);
    return 0;
}

static Id translate_instruction(Translator *t, const LlvmValue *value)
{
    if (value->kind == LLVM_GEP || value->kind == LLVM_ALLOCA ||
        (value->kind == LLVM_CAST && value->type->kind == LLVM_POINTER))
        return dx_info(t, value)->id; /* each use follows it back */
    switch (value->kind) {
    case LLVM_BINARY:
    case LLVM_COMPARE:
    case LLVM_CAST: return dx_arithmetic(t, value);
    case LLVM_SELECT: return translate_select(t, value);
    case LLVM_EXTRACT_ELEMENT:
    case LLVM_INSERT_ELEMENT:
    case LLVM_SHUFFLE: return dx_vector_instruction(t, value);
    case LLVM_EXTRACT_VALUE:
    case LLVM_INSERT_VALUE: return access_aggregate(t, value);
    case LLVM_PHI: return build_load(&t->b, phi_variable(t, value));
    case LLVM_LOAD:
        if (dx_is_resource_variable(t, value->operands[0]))
            return 0;
        return dx_load_memory(t, value->operands[0]);
    case LLVM_STORE:
        if (value->operands[1]->kind != LLVM_UNDEF)
            dx_store_memory(t, value->operands[0], dx_value(t, value->operands[1]));
        return 0;
    case LLVM_ATOMIC:
    case LLVM_COMPARE_EXCHANGE: return dx_atomic_on_memory(t, value);
    case LLVM_CALL: return translate_call(t, value);
    default: dxil_malformed(t->context, "an instruction is not one that DXIL has");
    }
}

static void translate_switch(Translator *t, Body *body, const LlvmValue *value)
{
    const LlvmType *type = value->operands[0]->type;
    dx_check(t, type->kind == LLVM_INTEGER, "a switch is not on an integer");
    Id selector = dx_extend(t, type, dx_value(t, value->operands[0]), false);
    WordVec args = {0};
    words_append(t->arena, &args, WORDS(selector, label_of(t, body, value->literals[0])));
    for (uint32_t i = 1; i < value->operand_count; i++) {
        uint64_t bits = value->operands[i]->bits;
        vec_push(t->arena, &args, (uint32_t)bits);
        if (type->width > 32)
            vec_push(t->arena, &args, (uint32_t)(bits >> 32));
        vec_push(t->arena, &args, label_of(t, body, value->literals[i]));
    }
    build(&t->b, OpSwitch, 0, args.data, args.count);
}

static void translate_terminator(Translator *t, Body *body, const LlvmValue *value)
{
    if (value->kind == LLVM_SWITCH) {
        translate_switch(t, body, value);
    } else if (value->kind == LLVM_UNREACHABLE) {
        build(&t->b, OpUnreachable, 0, NULL, 0);
    } else if (value->kind == LLVM_RETURN && value->operand_count) {
        dx_emit(t, OpReturnValue, 0, dx_value(t, value->operands[0]));
    } else if (value->kind == LLVM_RETURN) {
        dx_return(t);
    } else if (!value->operand_count) {
        dx_emit(t, OpBranch, 0, label_of(t, body, value->literals[0]));
    } else {
        Id condition = dx_typed_value(t, value->operands[0], t->boolean);
        Id if_true = label_of(t, body, value->literals[0]);
        dx_emit(t, OpBranchConditional, 0, condition, if_true,
                label_of(t, body, value->literals[1]));
    }
    uint32_t hints = value->flags & LLVM_HINT_BRANCH    ? BRANCH_DONT_FLATTEN
                     : value->flags & LLVM_HINT_FLATTEN ? BRANCH_FLATTEN
                                                        : 0;
    if (value->flags & LLVM_HINT_LOOP)
        hints |= BRANCH_DONT_UNROLL;
    if (hints)
        map_set(&body->facts.hints, t->b.block, hints);
}

static void translate_block(Translator *t, Body *body, uint32_t index)
{
    const LlvmBlock *block = &body->source->blocks[index];
    t->b.block = body->labels[index];
    for (const LlvmValue *value = block->first; value; value = value->next) {
        t->instruction = value;
        set_location(t, body, value);
        if (value == block->terminator)
            break;
        if (value->kind == LLVM_PHI)
            map_set(&body->facts.phi_homes, phi_variable(t, value), body->labels[index]);
        Id id = dx_info(t, value)->id = translate_instruction(t, value);
        bool is_data = id && value->type->kind != LLVM_VOID && value->type->kind != LLVM_POINTER;
        dx_check(t, !is_data || dx_type_of(t, id) == dx_type(t, value->type),
                 "an operand has the wrong type");
    }
    dx_flush_outputs(t);
    for (const PhiCopy *copy = body->copies[index]; copy; copy = copy->next) {
        Id variable = phi_variable(t, copy->phi);
        build_store(&t->b, variable,
                    copy->value->kind == LLVM_UNDEF ? ir_undef(t->m, ir_pointee_of(t->m, variable))
                                                    : dx_alternative(t, copy->phi, copy->value));
    }
    translate_terminator(t, body, block->terminator);
}

Id dx_add_procedure(Translator *t, const char *name)
{
    Id function = ir_add_function(t->m, ir_type_function(t->m, ir_type_void(t->m), NULL, 0), 0);
    dx_name(t, function, name);
    return function;
}

/* The first block is kept for variables, as the structurizer asks. */
void dx_begin_function(Translator *t, Id function)
{
    t->function = function;
    t->b = (Builder){.m = t->m, .block = dx_new_block(t), .folding = t->folding};
    dx_enter(t, dx_new_block(t));
}

static void end_function(Translator *t, const FlowFacts *facts)
{
    t->instruction = NULL;
    if (!structurize(t->m, t->function, facts))
        dx_unsupported(t, "a loop has more than one way in, which DXIL forbids");
    Id entry = ir_entry_block(t->m, t->function), second = ir_next(t->m, entry);
    if (ir_op(t->m, ir_merge_inst(t->m, second)) != OpLoopMerge) {
        ir_erase(t->m, ir_terminator(t->m, entry));
        ir_foreach_safe(t->m, second, id)
            ir_append(t->m, entry, id);
        ir_erase(t->m, second);
    }
    t->function = 0;
}

void dx_end_function(Translator *t)
{
    end_function(t, &(FlowFacts){0});
}

void dx_translate_body(Translator *t, const LlvmFunction *source, Id function)
{
    Body body = {.source = source,
                 .labels = arena_zeroed(t->arena, Id, source->block_count),
                 .copies = arena_zeroed(t->arena, PhiCopy *, source->block_count),
                 .facts = {map_make(t->arena, 0), map_make(t->arena, 0)}};
    t->source = source;
    prepare(t, &body);
    dx_begin_function(t, function);
    dx_plan_hit_objects(t);
    body.labels[0] = t->b.block;
    vec_push(t->arena, &body.queue, 0);
    for (uint32_t i = 0; i < body.queue.count; i++)
        translate_block(t, &body, body.queue.data[i]);
    end_function(t, &body.facts);
}
