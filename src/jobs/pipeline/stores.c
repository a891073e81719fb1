/* Questions about when a stage's code runs, and about the stores that a survey found. */
#include "jobs/pipeline/stage.h"

const Cfg *stage_cfg(Stage *stage)
{
    if (stage->cfg.m)
        return &stage->cfg;
    stage->cfg = cfg_of(stage->m, stage->function);
    const Cfg *cfg = &stage->cfg;
    BlockIndex common = 0;
    for (BlockIndex b = CFG_ENTRY; b <= cfg->count; b++) {
        if (!cfg_is_reachable(cfg, b) || cfg->blocks[b].succ_count ||
            cfg_terminator(cfg, b)->op == OpUnreachable)
            continue;
        common = common ? common : b;
        while (!cfg_dominates(cfg, common, b))
            common = cfg->blocks[common].idom;
    }
    stage->last_sure_block = common ? common : CFG_ENTRY;
    return cfg;
}

bool stage_always_runs(Stage *stage, Id id)
{
    if (ir_function_of(stage->m, id) != stage->function)
        return false;
    const Cfg *cfg = stage_cfg(stage);
    return cfg_dominates(cfg, cfg_block_of(cfg, id), stage->last_sure_block);
}

bool stage_has_invariant_output(const Stage *stage)
{
    vec_foreach(const Cell, cell, &stage->sides[OUTPUTS].cells)
        if (cell->flags & SLOT_INVARIANT)
            return true;
    return false;
}

bool origins_are_equal(const Module *m, Origin a, Origin b)
{
    uint64_t x, y;
    if (ir_const_bits(m, a.value, &x) && ir_const_bits(m, b.value, &y))
        return x == y;
    return a.value && a.value == b.value && a.scalar == b.scalar;
}

bool output_sole_origin(const Stage *stage, const Cell *output, Origin *sole)
{
    const Module *m = stage->m;
    *sole = (Origin){0};
    cell_foreach_store(&stage->sides[OUTPUTS], output, store)
    {
        if (ir_op(m, store->origin.value) == OpUndef)
            continue;
        if (!store->origin.value || (sole->value && !origins_are_equal(m, *sole, store->origin)))
            return false;
        *sole = store->origin;
    }
    return true;
}

bool output_is_traced(const PortSet *outputs, const Cell *output)
{
    cell_foreach_store(outputs, output, store) if (!store->origin.value) return false;
    return output->last_store != 0;
}

bool outputs_are_stored_together(const PortSet *outputs, const Cell *a, const Cell *b)
{
    const CellStore *other = store_at(outputs, b->last_store);
    cell_foreach_store(outputs, a, store)
    {
        if (!other || store->span != other->span || store->vertex != other->vertex)
            return false;
        other = store_at(outputs, other->previous);
    }
    return !other;
}
