#include "analysis/speculation.h"

#include "analysis/decorations.h"
#include "analysis/types.h"
#include "ir/ir.h"

static bool is_safe_to_load(const MemoryFacts *memory, Id pointer)
{
    uint32_t storage = ir_storage_of(memory->m, pointer);
    bool always_there = ir_is_own_memory(memory->m, pointer) || storage == StorageClassInput ||
                        storage == StorageClassPushConstant;
    return always_there && pointer_is_in_bounds(memory->m, pointer) &&
           memory_kind(memory, pointer_root(memory->m, pointer)) >= MEMORY_PRIVATE;
}

static bool is_safe_divisor(const Module *m, Id divisor)
{
    uint64_t bits;
    return ir_const_splat_bits(m, divisor, &bits) && bits &&
           bits != low_bits(ir_scalar_width(m, ir_type_of(m, divisor)));
}

bool speculation_is_safe(const MemoryFacts *memory, Id id)
{
    const Module *m = memory->m;
    const Inst *inst = ir_inst(m, id);
    if (effects_on(m, id) & (DECORATION_PROMISES | DECORATION_FORBIDS_EDITS))
        return false;
    switch (inst->op) {
    case OpCompositeExtract:
    case OpCompositeInsert:
    case OpCompositeConstruct:
    case OpVectorShuffle:
    case OpBitcast: return type_allows_phi(m, inst->type);
    case OpAccessChain:
    case OpInBoundsAccessChain: return pointer_is_in_bounds(m, id);
    case OpLoad:
        return !HAS_OPERAND(inst, LoadOperands, access) &&
               is_safe_to_load(memory, as_load(inst)->pointer);
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return is_safe_divisor(m, ir_resolve(m, as_binary(inst)->right));
    default:
        /* A handle has to stay in the block that consumes it. */
        return ir_is_debug_info(m, inst) ||
               (ir_effect(m, inst) == EFFECT_PURE && !ir_is_opaque_type(m, inst->type));
    }
}

bool speculation_may_stop_at(const Module *m, const Inst *inst)
{
    return ir_effect(m, inst) == EFFECT_ANY && inst->op != OpStore && !op_is_merge(inst->op) &&
           !ir_is_debug_info(m, inst);
}

static bool block_may_stop(const Module *m, Id label)
{
    ir_foreach(m, label, id)
        if (speculation_may_stop_at(m, ir_inst(m, id)))
            return true;
    return false;
}

BlockIndex *speculation_find_sure_paths(const Cfg *cfg, Arena *arena)
{
    BlockIndex *first = arena_zeroed(arena, BlockIndex, cfg->count + 1);
    for (BlockIndex b = CFG_ENTRY + 1; b <= cfg->count; b++) {
        BlockIndex before = cfg->blocks[b].idom;
        if (!before || cfg->blocks[before].succ_count != 1)
            continue;
        bool goes_through = first[before] && !block_may_stop(cfg->m, cfg->blocks[before].label);
        first[b] = goes_through ? first[before] : before;
    }
    return first;
}
