/* From a module's words to types, constants, variables and the order of blocks. */
#include "machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CHUNK_BYTES = 1 << 16,
    MOST_MEMBERS = 64
};

typedef struct Chunk {
    struct Chunk *older;
    size_t used, size;
    uint64_t data[];
} Chunk;

void fault(Machine *m, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(m->fault, sizeof m->fault, format, arguments);
    va_end(arguments);
    longjmp(m->on_fault, 1);
}

void *allocate(Machine *m, size_t count, size_t size)
{
    size_t bytes = (count * size + 7) / 8 * 8;
    Chunk *chunk = m->allocations;
    if (!chunk || chunk->size - chunk->used < bytes) {
        chunk = calloc(1, sizeof *chunk + MAX(bytes, CHUNK_BYTES));
        if (!chunk)
            fault(m, "unsupported: out of memory");
        chunk->older = m->allocations;
        chunk->size = MAX(bytes, CHUNK_BYTES);
        m->allocations = chunk;
    }
    chunk->used += bytes;
    return chunk->data + (chunk->used - bytes) / 8;
}

void release_all(Machine *m)
{
    while (m->allocations) {
        Chunk *chunk = m->allocations;
        m->allocations = chunk->older;
        free(chunk);
    }
}

static void decorate(Definition *target, const uint32_t *decoration)
{
    switch (decoration[0]) {
    case DecorationVolatile: target->qualifiers |= POINTER_QUALIFIERS; break;
    case DecorationCoherent: target->qualifiers |= POINTER_COHERENT; break;
    case DecorationBinding: target->binding = decoration[1]; break;
    case DecorationBuiltIn: target->built_in = decoration[1]; break;
    case DecorationArrayStride: target->array_stride = decoration[1]; break;
    case DecorationNonUniform: target->is_non_uniform = true; break;
    case DecorationBlock:
    case DecorationBufferBlock: target->is_block = true; break;
    case DecorationSpecId:
        target->has_spec_id = true;
        target->spec_id = decoration[1];
        break;
    case DecorationFuncParamAttr:
        target->is_by_value |= decoration[1] == FunctionParameterAttributeByVal;
        break;
    default: break;
    }
}

static void decorate_member(Machine *m, const uint32_t *args)
{
    Definition *type = &m->ids[args[0]];
    if (args[2] != DecorationOffset) {
        decorate(type, args + 2);
        return;
    }
    if (args[1] >= MOST_MEMBERS)
        fault(m, "unsupported: a block of over %d members", MOST_MEMBERS);
    if (!type->offsets)
        type->offsets = allocate(m, MOST_MEMBERS, sizeof *type->offsets);
    type->offsets[args[1]] = args[3];
}

static void lay_out_struct(Machine *m, Definition *type)
{
    bool is_packed = !type->offsets;
    type->length = type->instruction->count;
    if (is_packed)
        type->offsets = allocate(m, type->length, sizeof *type->offsets);
    for (uint32_t i = 0; i < type->length; i++) {
        const Definition *member = part_of(m, type, i);
        if (is_packed)
            type->offsets[i] = type->size;
        type->size = MAX(type->size, type->offsets[i] + member->size);
        type->cell_count += member->cell_count;
    }
}

static void set_scalar(Definition *type, uint32_t width)
{
    type->width = width;
    type->size = (width + 7) / 8;
    type->cell_count = 1;
}

static void lay_out_type(Machine *m, Definition *type)
{
    const Instruction *inst = type->instruction;
    switch (inst->op) {
    case OpTypeBool: set_scalar(type, 1); break;
    case OpTypeInt:
    case OpTypeFloat: set_scalar(type, inst->args[0]); break;
    case OpTypePointer:
    case OpTypeImage:
    case OpTypeSampler:
    case OpTypeSampledImage: set_scalar(type, 64); break;
    case OpTypeStruct: lay_out_struct(m, type); break;
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeArray: {
        const Definition *element = part_of(m, type, 0);
        type->length = inst->args[1];
        if (inst->op == OpTypeArray)
            type->length = (uint32_t)m->ids[inst->args[1]].cells->bits;
        if (!type->array_stride)
            type->array_stride = element->size;
        type->width = element->width;
        type->size = type->length * type->array_stride;
        type->cell_count = type->length * element->cell_count;
        break;
    }
    case OpTypeVoid:
    case OpTypeFunction: break;
    default: fault(m, "unsupported: %s", op_name(inst->op));
    }
}

static uint64_t vary(const Machine *m, const Definition *constant, uint64_t variant)
{
    uint64_t bits = scramble(variant, constant->spec_id);
    if (constant->type->instruction->op == OpTypeFloat)
        return real_bits(m, 1 + (double)(bits % 4096) / 4096, constant->type->width);
    return bits >> (bits % 3 * 30) & low_bits(constant->type->width);
}

static void define_constant(Machine *m, Definition *constant, uint64_t variant)
{
    Instruction inst = *constant->instruction;
    switch (inst.op) {
    case OpConstantTrue:
    case OpSpecConstantTrue: constant->cells->bits = 1; break;
    case OpConstant:
    case OpSpecConstant:
        memcpy(&constant->cells->bits, inst.args, sizeof(uint32_t) * MIN(inst.count, 2));
        constant->cells->bits &= low_bits(constant->type->width);
        break;
    case OpConstantComposite:
    case OpSpecConstantComposite:
        inst.op = OpCompositeConstruct;
        run_instruction(m, &inst, 1);
        break;
    case OpSpecConstantOp:
        inst.op = *inst.args++;
        inst.count--;
        run_instruction(m, &inst, 1);
        break;
    case OpUndef: run_instruction(m, &inst, 1); break;
    case OpVariable: constant->cells->bits = constant->storage; break;
    default: break; /* zero, or not semantic */
    }
    if (constant->has_spec_id && variant)
        constant->cells->bits = vary(m, constant, variant);
}

static void declare_entry_point(Machine *m, const Instruction *inst)
{
    m->model = inst->args[0];
    m->entry = inst->args[1];
    for (size_t i = 3 + strlen((const char *)(inst->args + 2)) / 4; i < inst->count; i++)
        m->ids[inst->args[i]].is_listed = true;
}

static void declare(Machine *m, const Instruction *inst)
{
    const uint32_t *args = inst->args;
    switch (inst->op) {
    case OpDecorate: decorate(&m->ids[args[0]], args + 1); break;
    case OpMemberDecorate: decorate_member(m, args); break;
    case OpEntryPoint: declare_entry_point(m, inst); break;
    case OpTypeForwardPointer: set_scalar(&m->ids[args[0]], 64); break;
    case OpExtInstImport:
        if (strcmp((const char *)args, "GLSL.std.450") == 0)
            m->glsl = inst->id;
        break;
    case OpExecutionMode:
        if (args[1] == ExecutionModeRoundingModeRTZ)
            m->modes[args[2] / 16].truncates = true;
        if (args[1] == ExecutionModeDenormFlushToZero)
            m->modes[args[2] / 16].flushes = true;
        break;
    default:
        if (starts_with(op_name(inst->op), "OpType"))
            lay_out_type(m, &m->ids[inst->id]);
    }
}

static bool ends_block(const Instruction *inst)
{
    return inst[1].op == OpLabel || inst[1].op == OpFunctionEnd;
}

/* Ranks in postorder, taking merge blocks and continue targets first. A construct then outranks
 * its merge block, so lanes that leave it wait there for the rest: maximal reconvergence. */
static void rank_blocks(Machine *m, Id label, uint32_t *next_rank)
{
    Definition *block = &m->ids[label];
    if (block->is_visited)
        return;
    block->is_visited = true;
    const Instruction *last = block->instruction + 1;
    while (!ends_block(last))
        last++;
    if (last[-1].op == OpSelectionMerge || last[-1].op == OpLoopMerge)
        rank_blocks(m, last[-1].args[0], next_rank);
    if (last[-1].op == OpLoopMerge)
        rank_blocks(m, last[-1].args[1], next_rank);
    if (last->op == OpBranch)
        rank_blocks(m, last->args[0], next_rank);
    for (uint32_t i = 1; last->op == OpBranchConditional && i <= 2; i++)
        rank_blocks(m, last->args[i], next_rank);
    if (last->op == OpSwitch) {
        uint32_t step = 2 + (m->ids[last->args[0]].type->width > 32);
        for (uint32_t i = 1; i < last->count; i += step)
            rank_blocks(m, last->args[i], next_rank);
    }
    block->rank = ++*next_rank;
}

static void decode(Machine *m, const uint32_t *words, size_t count)
{
    if (count < SPIRV_HEADER_WORDS || words[0] != SPIRV_MAGIC)
        fault(m, "unsupported: not SPIR-V");
    m->version = words[1] >> 8 & 0xFF;
    m->id_bound = words[3];
    m->ids = allocate(m, m->id_bound, sizeof *m->ids);
    size_t total = 0;
    for (size_t at = SPIRV_HEADER_WORDS; at < count; at += MAX(words[at] >> 16, 1))
        total++;
    m->instructions = allocate(m, total, sizeof *m->instructions);
    for (size_t at = SPIRV_HEADER_WORDS; at < count; at += MAX(words[at] >> 16, 1)) {
        Instruction inst = {.op = words[at] & 0xFFFF, .args = words + at + 1};
        const GrammarInstruction *form = grammar_instruction(inst.op);
        inst.type = form->has_type ? *inst.args++ : 0;
        inst.id = form->has_result ? *inst.args++ : 0;
        inst.count = (words[at] >> 16) - 1 - form->has_type - form->has_result;
        bool is_debug = inst.op == OpLine || inst.op == OpNoLine ||
                        (inst.op == OpExtInst && inst.args[0] != m->glsl);
        if (is_debug)
            continue;
        if (inst.op == OpExtInstImport)
            declare(m, &inst);
        if (inst.op == OpFunction && !m->global_count)
            m->global_count = m->instruction_count;
        m->instructions[m->instruction_count] = inst;
        m->ids[inst.id].instruction = &m->instructions[m->instruction_count++];
        m->ids[inst.id].type = &m->ids[inst.type];
    }
}

void load_module(Machine *m, const uint32_t *words, size_t count, uint64_t variant)
{
    decode(m, words, count);
    memory_create(m);
    size_t phi_cells = 0;
    for (uint32_t i = 0; i < m->instruction_count; i++) {
        const Instruction *inst = &m->instructions[i];
        Definition *result = &m->ids[inst->id];
        bool is_global = i < m->global_count;
        if (!inst->type) {
            if (is_global)
                declare(m, inst);
            continue;
        }
        uint32_t cell_count = result->type->cell_count;
        result->lane_stride = is_global ? 0 : cell_count;
        result->cells = allocate(m, (size_t)cell_count * (is_global ? 1 : LANES), sizeof(Cell));
        if (inst->op == OpVariable || result->is_by_value)
            result->storage = memory_add_variable(m, result, result->type->instruction->args[0]);
        if (inst->op == OpPhi)
            phi_cells += cell_count;
        if (is_global)
            define_constant(m, result, variant);
    }
    m->phi_scratch = allocate(m, phi_cells, sizeof(Cell));
    uint32_t next_rank = 0;
    for (uint32_t i = m->global_count; i < m->instruction_count; i++)
        if (m->instructions[i].op == OpLabel)
            rank_blocks(m, m->instructions[i].id, &next_rank);
}
