/* A first walk over all code. It refuses what is not supported, and finds what declarations depend
 * on: which results are used, and how resources and memory are accessed. */
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"

enum {
    MAX_CONSTANT_ROWS = 4096
};

static bool is_zero(const LlvmValue *value)
{
    return value->kind == LLVM_NUMBER && !value->bits;
}

static bool is_test_for_zero(const LlvmValue *value)
{
    return value->kind == LLVM_COMPARE && (value->bits == LLVM_EQ || value->bits == LLVM_NE) &&
           (is_zero(value->operands[0]) || is_zero(value->operands[1]));
}

static void note_uses(Translator *t, const LlvmValue *value)
{
    bool is_operation = dx_opcode(value) != DX_NO_OPERATION;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const LlvmValue *operand = value->operands[i];
        if (!is_operation && (dx_is_handle(operand->type) ||
                              (value->kind == LLVM_CALL && operand->type->kind == LLVM_POINTER &&
                               dx_is_resource_variable(t, operand))))
            dx_note_handle_value(t, operand);
        if (operand->kind == LLVM_CALL)
            dx_info(t, operand)->has_bits_read |= !is_test_for_zero(value);
        if (operand->type->kind != LLVM_STRUCT)
            continue;
        bool is_one = value->kind == LLVM_EXTRACT_VALUE && value->literals[0] < DX_MAX_MEMBERS;
        dx_info(t, operand)->used_members |=
            (uint8_t)(is_one ? 1 << value->literals[0] : DX_ALL_MEMBERS);
    }
}

static uint32_t count_up_to_last(uint64_t mask)
{
    return mask & 8 ? 4 : mask & 4 ? 3 : mask & 2 ? 2 : mask & 1;
}

/* `type` is that of a vector, or of each number that the mask has. */
static void note_layout(Translator *t, Resource *resource, const LlvmValue *offset,
                        const LlvmType *type, uint64_t mask)
{
    if (resource->declared.shape == DXIL_STRUCTURED_BUFFER)
        layout_note(t, &resource->layout, resource->declared.size, offset, llvm_scalar(type),
                    type->kind == LLVM_VECTOR ? type->count : count_up_to_last(mask));
}

static void note_row_load(Resource *resource, const LlvmValue *call)
{
    const LlvmValue *row = call->operands[2];
    resource->has_float_reads |= call->type->members[0]->kind == LLVM_FLOAT;
    if (row->kind == LLVM_NUMBER && row->bits < MAX_CONSTANT_ROWS)
        resource->row_count = MAX(resource->row_count, (uint32_t)row->bits + 1);
}

static void note_atomic(Translator *t, Resource *resource, const LlvmValue *call,
                        uint32_t offset_at)
{
    resource->has_atomics = true;
    /* Vulkan compares and exchanges only integers. */
    if (dx_opcode(call) == DxAtomicCompareExchange)
        resource->declared.component.is_float = false;
    if (call->type->width == 64) {
        resource->has_64_bit_atomics = true;
        /* Such texels are recorded as unsigned words. Only the name of the class has their sign. */
        const LlvmType *type = resource->declared.type;
        resource->declared.component.is_signed |= type && strstr(type->name, "<long long");
    }
    note_layout(t, resource, call->operands[offset_at], call->type, 1);
}

static void note_resource_use(Translator *t, Resource *resource, const LlvmValue *call)
{
    LlvmValue *const *operands = call->operands;
    DxOpcode opcode = dx_opcode(call);
    switch (opcode) {
    case DxCBufferLoadLegacy: note_row_load(resource, call); break;
    case DxTextureLoad: resource->is_read = true; break;
    case DxTextureStore:
    case DxTextureStoreSample: resource->is_written = true; break;
    case DxBufferLoad:
    case DxRawBufferLoad:
    case DxRawBufferVectorLoad:
        resource->is_read = true;
        note_layout(t, resource, operands[3], call->type->members[0],
                    opcode == DxRawBufferVectorLoad ? 1 : dx_info(t, call)->used_members);
        break;
    case DxBufferStore:
    case DxRawBufferStore:
    case DxRawBufferVectorStore:
        resource->is_written = true;
        note_layout(t, resource, operands[3], operands[4]->type,
                    opcode == DxRawBufferVectorStore ? 1 : operands[8]->bits);
        break;
    case DxAtomicBinOp: note_atomic(t, resource, call, 4); break;
    case DxAtomicCompareExchange: note_atomic(t, resource, call, 3); break;
    case DxBufferUpdateCounter: resource->uses_counter = true; break;
    default: break;
    }
}

/* This also finds the resources in a heap, which need bindings. */
static void note_handle_operands(Translator *t, const LlvmValue *call)
{
    for (uint32_t i = 1; i < call->operand_count; i++) {
        if (!dx_is_handle(call->operands[i]->type))
            continue;
        ResourceVec resources = dx_resources_of(t, call->operands[i]);
        for (uint32_t j = 0; i == 1 && j < resources.count; j++)
            note_resource_use(t, resources.data[j], call);
    }
}

static void note_task_payload(Translator *t, const LlvmValue *pointer)
{
    const LlvmValue *root = dx_root_of(t, pointer);
    if (root->kind == LLVM_GLOBAL && root->type->address_space == LLVM_SPACE_GROUPSHARED &&
        root->type->element == pointer->type->element && !t->program->is_library &&
        !dx_info(t, root)->holds_integers)
        dx_info(t, root)->is_task_payload = true;
}

static void note_precision(Translator *t, const LlvmValue *value)
{
    if (llvm_scalar(value->type)->kind != LLVM_FLOAT)
        return;
    if (value->flags & LLVM_IS_PRECISE)
        t->precise_float_widths |= dx_held_width(t, llvm_scalar(value->type)->width);
    else
        t->has_fast_arithmetic = true;
}

static bool takes_query(DxOpcode opcode)
{
    return (opcode >= DxRayQuery_TraceRayInline && opcode != DxGeometryIndex &&
            opcode <= DxRayQuery_CommittedInstanceContributionToHitGroupIndex) ||
           opcode == DxHitObject_FromRayQuery || opcode == DxHitObject_FromRayQueryWithAttrs;
}

static bool allocates_query(DxOpcode opcode)
{
    return opcode == DxAllocateRayQuery || opcode == DxAllocateRayQuery2;
}

static void note_operation(Translator *t, const LlvmValue *call, DxOpcode opcode)
{
    dx_check_operation(t, call);
    note_precision(t, call);
    if (!dx_is_handle(call->type))
        note_handle_operands(t, call);
    if (opcode == DxIsNaN || opcode == DxIsInf || opcode == DxIsFinite || opcode == DxIsNormal)
        t->special_float_widths |= dx_held_width(t, llvm_scalar(call->operands[1]->type)->width);
    if (opcode == DxDispatchMesh)
        note_task_payload(t, call->operands[4]);
    if (allocates_query(opcode)) {
        dx_info(t, call)->query_index = t->query_flags.count;
        vec_push(t->arena, &t->query_flags, (uint32_t)call->operands[1]->bits);
    }
    t->has_dynamic_queries |= takes_query(opcode) && !allocates_query(dx_opcode(call->operands[1]));
    /* A template reaches no local variable. */
    t->has_dynamic_queries |= opcode == DxRayQuery_TraceRayInline && t->resources->crosses_modules;
    t->has_hit_objects |= opcode >= DxHitObject_TraceRay && opcode <= DxHitObject_Attributes;
    t->rebinds_hit_objects |= opcode == DxHitObject_SetShaderTableIndex ||
                              (takes_query(opcode) && dx_is_hit_object(call->type));
}

/* An atomic on a float is one on an integer, through a cast pointer. */
static void note_memory_atomic(Translator *t, const LlvmValue *pointer)
{
    const LlvmValue *root = dx_root_of(t, pointer);
    for (const LlvmValue *base = dx_base_of(t, pointer); pointer != base;
         pointer = pointer->operands[0])
        if (pointer->kind == LLVM_CAST && pointer->bits == LLVM_BITCAST &&
            root->kind == LLVM_GLOBAL)
            dx_info(t, root)->holds_integers = true;
}

static void survey_instruction(Translator *t, const LlvmValue *value)
{
    note_uses(t, value);
    if (value->kind == LLVM_BINARY)
        note_precision(t, value);
    if (value->kind == LLVM_ATOMIC || value->kind == LLVM_COMPARE_EXCHANGE)
        note_memory_atomic(t, value->operands[0]);
}

static void survey_call(Translator *t, const LlvmValue *value)
{
    DxOpcode opcode = dx_opcode(value);
    if (opcode != DX_NO_OPERATION)
        note_operation(t, value, opcode);
}

static void visit_all(Translator *t, void (*visit)(Translator *, const LlvmValue *))
{
    vec_foreach(LlvmFunction *const, function, &t->module->functions)
        for (uint32_t block = 0; block < (*function)->block_count; block++)
            for (const LlvmValue *value = (*function)->blocks[block].first; value;
                 value = value->next) {
                t->instruction = value;
                visit(t, value);
            }
    t->instruction = NULL;
}

void dx_survey(Translator *t)
{
    visit_all(t, survey_instruction);
    visit_all(t, survey_call);
}
