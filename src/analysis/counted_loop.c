#include "analysis/counted_loop.h"

#include "analysis/constructs.h"
#include "analysis/cost.h"
#include "analysis/decorations.h"
#include "ir/ir.h"

enum {
    LONGEST_LIST = 256 /* its users compare each instruction with each other */
};

bool loop_promises_nothing(const Cfg *cfg, BlockIndex header)
{
    const uint32_t hints = LoopControlUnrollMask | LoopControlDontUnrollMask;
    Id merge = ir_merge_inst(cfg->m, cfg->blocks[header].label);
    return !(ir_as_loop_merge(cfg->m, merge)->control & ~hints);
}

static bool only_computes(const Cfg *cfg, BlockIndex b, bool may_have_phis)
{
    const Module *m = cfg->m;
    Id label = cfg->blocks[b].label, exit = ir_block_exit(m, label);
    for (Id id = ir_first(m, label); id != exit; id = ir_next(m, id)) {
        const Inst *inst = ir_inst(m, id);
        if (inst->op == OpPhi ? !may_have_phis
                              : !ir_is_debug_info(m, inst) && ir_effect(m, inst) < EFFECT_GUARDED)
            return false;
    }
    return true;
}

static bool has_one_exit_first(const Cfg *cfg, const CountedLoop *loop)
{
    const CfgBlock *header = &cfg->blocks[loop->header], *merge = &cfg->blocks[loop->merge];
    const Inst *branch = cfg_terminator(cfg, loop->test);
    if (header->pred_count != 2 || !cfg_is_reachable(cfg, loop->latch) ||
        loop->test >= header->continue_target || branch->op != OpBranchConditional ||
        as_conditional(branch)->if_false != merge->label ||
        (loop->test != loop->header && cfg->blocks[loop->test].merge))
        return false;
    cfg_foreach_pred(cfg, loop->merge, pred)
        if (pred != loop->test && pred < loop->merge)
            return false;
    for (BlockIndex b = loop->header; b < loop->merge; b++)
        if (!cfg->blocks[b].succ_count)
            return false;
    return only_computes(cfg, loop->header, true) &&
           only_computes(cfg, loop->test, loop->test == loop->header);
}

bool counted_loop_find(const Cfg *cfg, BlockIndex header, CountedLoop *loop)
{
    const Module *m = cfg->m;
    if (!cfg_is_loop_header(cfg, header) || cfg->blocks[header].merge <= header)
        return false;
    *loop = (CountedLoop){header, header + (cfg->blocks[header].succ_count == 1),
                          loop_latch(cfg, header), .merge = cfg->blocks[header].merge};
    if (!loop_promises_nothing(cfg, header) || !has_one_exit_first(cfg, loop))
        return false;

    loop->comparison = as_conditional(cfg_terminator(cfg, loop->test))->condition;
    const Inst *comparison = ir_inst(m, loop->comparison);
    if (comparison->op < OpIEqual || comparison->op > OpSLessThanEqual)
        return false;
    loop->counter = as_binary(comparison)->left;
    loop->bound = as_binary(comparison)->right;
    if (ir_op(m, loop->counter) != OpPhi || cfg_block_of(cfg, loop->counter) != header ||
        cfg_block_of(cfg, loop->bound) >= header)
        return false;
    ir_foreach_entry(ir_inst(m, loop->counter), entry)
        *(entry->from == cfg->blocks[loop->latch].label ? &loop->next : &loop->start) =
            entry->value;
    const Inst *next = ir_inst(m, loop->next);
    if ((next->op != OpIAdd && next->op != OpISub) || as_binary(next)->left != loop->counter)
        return false;
    loop->step = as_binary(next)->right;
    uint64_t step;
    return loop->start && ir_const_bits(m, loop->step, &step) && step;
}

static bool may_change_places(const MemoryFacts *memory, Id id)
{
    const Module *m = memory->m;
    const Inst *inst = ir_inst(m, id);
    if (effects_on(m, id) & (DECORATION_PROMISES | DECORATION_FORBIDS_EDITS))
        return false;
    if (inst->op != OpLoad && inst->op != OpStore)
        return ir_effect(m, inst) >= EFFECT_GUARDED;
    return access_is_plain(inst) &&
           memory_kind(memory, pointer_root(m, as_access(inst)->pointer)) != MEMORY_VOLATILE;
}

bool counted_loop_list(const MemoryFacts *memory, const Cfg *cfg, const CountedLoop *loop,
                       Arena *arena, IdVec *code)
{
    const Module *m = cfg->m;
    for (BlockIndex b = loop->header; b < loop->merge; b++) {
        if (b > loop->test && (cfg->blocks[b].succ_count != 1 || cfg->blocks[b].merge))
            return false;
        Id label = cfg->blocks[b].label, exit = ir_block_exit(m, label);
        for (Id id = ir_first(m, label); id != exit; id = ir_next(m, id)) {
            if (id == loop->comparison || ir_is_debug_info(m, ir_inst(m, id)))
                continue;
            if (code->count == LONGEST_LIST ||
                (b <= loop->test ? ir_op(m, id) != OpPhi : !may_change_places(memory, id)))
                return false;
            vec_push(arena, code, id);
        }
    }
    return true;
}

bool loop_accesses_conflict(const Module *m, Id a, Id b)
{
    uint32_t x = ir_op(m, a), y = ir_op(m, b);
    return ((x == OpStore && (y == OpLoad || y == OpStore)) || (x == OpLoad && y == OpStore)) &&
           memory_may_alias(m, ir_as_access(m, a)->pointer, ir_as_access(m, b)->pointer);
}

/* A phi takes its operand at the end of the iteration. */
static uint32_t last_use(const Module *m, const IdVec *code, uint32_t made)
{
    uint32_t last = made;
    for (uint32_t i = 0; i < code->count; i++) {
        const Inst *user = ir_inst(m, code->data[i]);
        ir_foreach_id(user, ref)
            if (*ref == code->data[made])
                last = MAX(last, user->op == OpPhi ? code->count : i);
    }
    return last;
}

uint32_t loop_register_estimate(const Module *m, const IdVec *code)
{
    LiveRange ranges[LONGEST_LIST];
    for (uint32_t i = 0; i < code->count; i++)
        ranges[i] = (LiveRange){i, last_use(m, code, i),
                                cost_of_components(m, ir_type_of(m, code->data[i]))};
    return cost_of_live_ranges(ranges, code->count, &m->context->scratch);
}
