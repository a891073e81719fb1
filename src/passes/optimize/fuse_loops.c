/* Joins two straight loops that follow one another and count alike. An iteration of the second then
 * runs before the later ones of the first, so memory that one writes and the other touches must be
 * the counter's own element in both. */
#include "analysis/counted_loop.h"
#include "analysis/decorations.h"
#include "edit/prune.h"
#include "passes/applies.h"
#include "passes/rewrite/resources.h"

enum {
    MOST_ROUNDS = 16 /* in a function */
};

typedef struct Fuser {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    uint32_t most_registers;
    Cfg cfg;
    CountedLoop first, second;
    IdVec first_code, second_code;
} Fuser;

static bool only_leads_on(const Cfg *cfg, BlockIndex b)
{
    if (cfg->blocks[b].pred_count != 1 || cfg->blocks[b].continue_of)
        return false;
    ir_foreach(cfg->m, cfg->blocks[b].label, id)
        if (ir_op(cfg->m, id) != OpBranch && !ir_is_debug_info(cfg->m, ir_inst(cfg->m, id)))
            return false;
    return cfg->succs[cfg->blocks[b].first_succ] == b + 1;
}

static bool count_alike(const Module *m, const CountedLoop *a, const CountedLoop *b)
{
    return a->start == b->start && a->step == b->step && a->bound == b->bound &&
           ir_op(m, a->next) == ir_op(m, b->next) &&
           ir_op(m, a->comparison) == ir_op(m, b->comparison) &&
           value_traits(m, a->counter) == value_traits(m, b->counter);
}

static bool is_own_element(const Fuser *f, Id first_access, Id second_access)
{
    const Module *m = f->m;
    const Inst *a = ir_inst(m, ir_as_access(m, first_access)->pointer);
    const Inst *b = ir_inst(m, ir_as_access(m, second_access)->pointer);
    if (!op_is_access_chain(a->op) || !op_is_access_chain(b->op))
        return false;
    const ChainOperands *left = as_chain(a), *right = as_chain(b);
    if (left->base != right->base || ir_op(m, left->base) != OpVariable ||
        resources_are_several(m, left->base) || pointers_allow_arithmetic(m))
        return false;
    for (uint32_t i = 0; i < MIN(ir_index_count(a), ir_index_count(b)); i++)
        if (left->indices[i] == f->first.counter && right->indices[i] == f->second.counter)
            return true;
    return false;
}

static bool are_independent(const Fuser *f)
{
    const Module *m = f->m;
    vec_foreach(const Id, later, &f->second_code) {
        ir_foreach_id(ir_inst(m, *later), ref)
            if (cfg_construct_contains(&f->cfg, f->first.header, cfg_block_of(&f->cfg, *ref)))
                return false;
        vec_foreach(const Id, earlier, &f->first_code)
            if (loop_accesses_conflict(m, *earlier, *later) && !is_own_element(f, *earlier, *later))
                return false;
    }
    return true;
}

static uint32_t control_of(const Fuser *f, const CountedLoop *loop)
{
    return ir_as_loop_merge(f->m, ir_merge_inst(f->m, f->cfg.blocks[loop->header].label))->control;
}

static bool can_fuse(Fuser *f, BlockIndex header)
{
    const Cfg *cfg = &f->cfg;
    if (!counted_loop_find(cfg, header, &f->first))
        return false;
    BlockIndex next = f->first.merge;
    while (only_leads_on(cfg, next))
        next++;
    f->first_code.count = f->second_code.count = 0;
    return cfg->blocks[next].header == cfg->blocks[header].header &&
           !cfg->blocks[next].continue_of && counted_loop_find(cfg, next, &f->second) &&
           count_alike(f->m, &f->first, &f->second) &&
           control_of(f, &f->first) == control_of(f, &f->second) &&
           counted_loop_list(&f->memory, cfg, &f->first, f->scratch, &f->first_code) &&
           counted_loop_list(&f->memory, cfg, &f->second, f->scratch, &f->second_code) &&
           are_independent(f) &&
           loop_register_estimate(f->m, &f->first_code) +
                   loop_register_estimate(f->m, &f->second_code) <=
               f->most_registers;
}

static void move_phi(Fuser *f, Id phi)
{
    const Cfg *cfg = &f->cfg;
    const CfgBlock *header = &cfg->blocks[f->first.header];
    ir_foreach_entry(ir_inst(f->m, phi), entry) {
        bool comes_round = entry->from == cfg->blocks[f->second.latch].label;
        entry->from =
            cfg->blocks[comes_round ? f->first.latch : cfg->preds[header->first_pred]].label;
    }
    ir_insert_after(f->m, f->first.counter, phi);
}

static void fuse(Fuser *f)
{
    Module *m = f->m;
    const CfgBlock *blocks = f->cfg.blocks;
    Id end = ir_terminator(m, blocks[f->first.latch].label);
    Id header = blocks[f->second.header].label, merge = blocks[f->second.merge].label;
    ir_replace(m, f->second.counter, f->first.counter);
    ir_replace(m, f->second.comparison, f->first.comparison);
    for (BlockIndex b = f->second.header; b < f->second.merge; b++) {
        ir_foreach_safe(m, blocks[b].label, id) {
            if (ir_op(m, id) == OpPhi)
                move_phi(f, id);
            else if (ir_op(m, id) == OpLoopMerge)
                ir_erase(m, id);
            else if (!op_is_terminator(ir_op(m, id)))
                ir_insert_before(m, end, id);
        }
    }
    ir_set_branch(m, header, merge);
    ir_phis_rename_predecessor(m, merge, blocks[f->second.test].label, header);
    ir_resolve_function(m, f->cfg.function);
    prune_after_branch_changes(m, f->cfg.function);
}

static Changes fuse_in_function(void *state, Id function)
{
    Fuser *f = state;
    bool changed = false;
    f->first_code = f->second_code = (IdVec){0};
    for (uint32_t round = 0; round < MOST_ROUNDS && ir_has_loop(f->m, function); round++) {
        f->cfg = pruned_cfg(f->m, function, &changed);
        BlockIndex b = 1;
        while (b <= f->cfg.count && !can_fuse(f, b))
            b++;
        if (b > f->cfg.count)
            break;
        fuse(f);
        changed = true;
    }
    return changed ? CHANGED_ALL : 0;
}

const ValueType fusion_limit_value = {"REGISTERS",
                                      .fields = {{FIELD_INTEGER, .least = 1, .most = UINT32_MAX}}};

Changes pass_fuse_loops(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, ir_has_loop))
        return 0;
    Fuser f = {m, pass->scratch, memory_facts(m, pass->scratch),
               .most_registers = (uint32_t)pass->value->parts[0].number};
    return pass_each_function(pass, fuse_in_function, &f);
}
