/* Finding the inputs that must be tame. A count of four billion in a uniform would never finish,
 * and an index out of bounds is undefined; any other integer is best tried at full width. */
#include "analysis/cfg.h"
#include "analysis/layout.h"
#include "ir/ir.h"
#include "jobs/verify/plan/stage.h"

/* Whether the result stays small whatever the other operand is. */
static bool is_bounded(const Module *m, const Inst *inst)
{
    enum {
        SMALL = 1 << 12
    };
    uint32_t glsl = ir_glsl_op(m, inst);
    uint32_t first = glsl ? 2 : inst->op == OpBitwiseAnd ? 0 : 1;
    if (inst->op != OpBitwiseAnd && inst->op != OpUMod && inst->op != OpSMod &&
        inst->op != OpBitFieldUExtract && glsl != GlslUMin && glsl != GlslUClamp &&
        glsl != GlslSClamp)
        return false;
    uint64_t bits;
    return (ir_const_splat_bits(m, inst->args[inst->count - 1], &bits) && bits < SMALL) ||
           (first + 2 == inst->count && ir_const_splat_bits(m, inst->args[first], &bits) &&
            bits < SMALL);
}

static bool changes_number_kind(const Module *m, Id id)
{
    return ir_op(m, id) == OpBitcast &&
           scalar_is_real(scalar_of_type(m, ir_type_of(m, id))) !=
               scalar_is_real(scalar_of_type(m, ir_type_of(m, ir_as_unary(m, id)->value)));
}

static bool only_moves_bits(const Module *m, Id id)
{
    uint32_t op = ir_op(m, id);
    return op == OpLoad || op == OpPhi || op == OpSelect || op == OpBitcast ||
           grammar_instruction(op)->instruction_class == CLASS_COMPOSITE;
}

static bool keeps_magnitude(const Module *m, const Inst *inst)
{
    uint32_t glsl = ir_glsl_op(m, inst);
    return (inst->op >= OpConvertFToU && inst->op <= OpFConvert) || glsl == GlslRound ||
           glsl == GlslRoundEven || glsl == GlslTrunc || glsl == GlslFloor || glsl == GlslCeil ||
           glsl == GlslFAbs || (glsl >= GlslFMin && glsl <= GlslSClamp);
}

static bool is_cast_float(const Module *m, Id value)
{
    enum {
        MOST_MOVES = 8
    };
    for (uint32_t moves = 0; moves < MOST_MOVES && ir_op(m, value) != OpLoad; moves++) {
        if (changes_number_kind(m, value))
            return true;
        if (!only_moves_bits(m, value) || !ir_arg_is_id(ir_inst(m, value), 0))
            break;
        value = ir_op(m, value) == OpSelect ? ir_as_select(m, value)->if_true
                                            : ir_as_unary(m, value)->value;
    }
    return false;
}

static void follow_store(Flow *flow, Id pointer, Id value)
{
    uint32_t storage = ir_storage_of(flow->m, pointer);
    if (storage != StorageClassUniform && storage != StorageClassStorageBuffer)
        flow_link_store(flow, pointer, value, FLOW_ALL);
    else if (is_cast_float(flow->m, value))
        flow_mark(flow, pointer, HINT_BITCAST);
}

static void mark_indices(Flow *flow, const Inst *chain)
{
    const Module *m = flow->m;
    Id type = op_is_access_chain(chain->op) ? ir_pointee_of(m, as_chain(chain)->base) : 0;
    for (uint32_t i = 1; i < chain->count; i++) {
        uint32_t length = type_default_length(m, type);
        if (ir_op(m, ir_type_of(m, chain->args[i])) == OpTypeInt)
            flow_mark(flow, chain->args[i],
                      HINT_STEERS | (length && length < STEERING_LIMIT ? HINT_PICKS : 0));
        type = ir_indexed_type(m, type, chain->args[i]);
    }
}

static bool is_pointer(const Module *m, Id value)
{
    return ir_is_pointer_type(m, ir_type_of(m, value));
}

static void follow_instruction(Stage *stage, Id id)
{
    Flow *flow = &stage->hints;
    const Module *m = stage->m;
    const Inst *inst = ir_inst(m, id);
    stage->discards |= inst->op == OpKill || inst->op == OpTerminateInvocation ||
                       inst->op == OpDemoteToHelperInvocation;
    if (flow_link_call(flow, id, is_pointer))
        return;
    if (flow_link_chain(flow, id)) {
        mark_indices(flow, inst);
    } else if (inst->op == OpStore) {
        follow_store(flow, as_store(inst)->pointer, as_store(inst)->value);
    } else if (inst->op == OpCopyMemory) {
        follow_store(flow, as_copy(inst)->target, as_copy(inst)->source);
    } else if (inst->op == OpEmitMeshTasksEXT || inst->op == OpSetMeshOutputsEXT) {
        for (uint32_t i = 0; i < MIN(inst->count, 3); i++)
            flow_mark(flow, inst->args[i], HINT_STEERS);
    } else if (inst->type) {
        uint32_t passes =
            only_moves_bits(m, id) ? FLOW_ALL : HINT_STEERS | HINT_LOOPS | HINT_ADDRESS;
        if (is_bounded(m, inst))
            passes = 0;
        if (keeps_magnitude(m, inst))
            passes |= HINT_TESTED;
        ir_foreach_id(inst, operand)
            flow_link(flow, id, *operand, passes);
        if (changes_number_kind(m, id))
            flow_mark(flow, as_unary(inst)->value, HINT_BITCAST);
        if (inst->op == OpConvertUToPtr)
            flow_mark(flow, as_unary(inst)->value, HINT_ADDRESS);
        if (inst->op == OpVectorExtractDynamic || inst->op == OpVectorInsertDynamic)
            flow_mark(flow, inst->args[inst->count - 1], HINT_STEERS);
    }
}

/* One bounded exit is enough, and the one that counts iterations is at the top or the bottom. */
static void mark_loop_exits(Flow *flow, const Cfg *cfg, BlockIndex header)
{
    const CfgBlock *loop = &cfg->blocks[header];
    for (BlockIndex block = header; block < loop->merge; block++) {
        const Inst *branch = cfg_terminator(cfg, block);
        if (branch->op != OpBranchConditional && branch->op != OpSwitch)
            continue;
        cfg_foreach_succ(cfg, block, next) {
            if (next == loop->merge && (block <= header + 1 || block >= loop->continue_target)) {
                flow_mark(flow, as_choice(branch)->selector, HINT_STEERS | HINT_LOOPS);
                return;
            }
        }
    }
    for (BlockIndex block = header; block < loop->merge; block++)
        if (cfg_terminator(cfg, block)->op == OpBranchConditional)
            flow_mark(flow, as_choice(cfg_terminator(cfg, block))->selector,
                      HINT_STEERS | HINT_LOOPS);
}

static void follow_function(Stage *stage, Id function)
{
    const Module *m = stage->m;
    ir_foreach(m, function, block)
        ir_foreach(m, block, id)
            if (!ir_is_debug_info(m, ir_inst(m, id)))
                follow_instruction(stage, id);
    if (!ir_entry_block(m, function))
        return;
    Cfg cfg = cfg_of(m, function);
    for (BlockIndex block = CFG_ENTRY; block <= cfg.ordered_count; block++)
        if (cfg_is_loop_header(&cfg, block))
            mark_loop_exits(&stage->hints, &cfg, block);
}

static void follow_declarations(Stage *stage)
{
    const Module *m = stage->m;
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        ir_foreach_id(inst, operand) {
            if (op_is_type(inst->op) && op_is_spec_constant(ir_op(m, *operand)))
                flow_mark(&stage->hints, *operand, HINT_SIZES);
            else if (op_is_spec_constant(inst->op) || inst->op == OpVariable)
                flow_link(&stage->hints, id, *operand, FLOW_ALL);
        }
    }
    WorkgroupSize workgroup;
    if (workgroup_size(m, stage->entry_point, &workgroup))
        for (uint32_t i = 0; i < 3; i++)
            flow_mark(&stage->hints, workgroup.constants[i], HINT_SIZES);
}

static uint32_t output_hints(const InterfaceSlot *output, const Stage *next)
{
    if (output->built_in == BuiltInLayer || output->built_in == BuiltInViewportIndex)
        return HINT_STEERS;
    uint32_t hints = 0;
    if (next && output->built_in == INTERFACE_NONE)
        vec_foreach(const InterfaceSlot, input, &next->inputs)
            if (input->location == output->location)
                hints |= flow_marks(&next->hints, input->variable, input->member);
    return hints;
}

void stage_find_hints(Stage *stage, const Stage *next)
{
    const Module *m = stage->m;
    stage->hints = flow_make(m, m->arena);
    follow_declarations(stage);
    IdVec functions = functions_of_entry_point(m, stage->entry_point, m->arena);
    vec_foreach(const Id, function, &functions)
        follow_function(stage, *function);
    vec_foreach(const InterfaceSlot, slot, &stage->outputs)
        flow_mark(&stage->hints, slot->variable, output_hints(slot, next));
    flow_spread(&stage->hints);
    stage_find_landmarks(stage, &functions);
}
