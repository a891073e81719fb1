#include "transform/demote.h"

#include "analysis/constructs.h"
#include "transform/values.h"

enum {
    LONGEST_RECOMPUTATION = 64
};

typedef struct Demotion {
    Module *m;
    const Cfg *cfg;
    BlockIndex *loops; /* for each block, the innermost flagged loop that it is part of */
    IndexMap variables;
    IdVec recomputed; /* whose operands are yet to be looked at */
    Arena *arena;
} Demotion;

static Id variable_for(Demotion *d, Id value)
{
    Module *m = d->m;
    Id variable = map_get(&d->variables, value);
    if (variable)
        return variable;
    variable = value_add_variable(m, d->cfg->function, ir_type_of(m, value));
    if (value_traits(m, value) & TRAIT_RELAXED)
        ir_add_decoration(m, variable, DecorationRelaxedPrecision);
    Id after = ir_op(m, value) == OpPhi ? ir_block_body(m, ir_parent(m, value)) : ir_next(m, value);
    Builder b = builder_before(m, after);
    build_store(&b, variable, value);
    map_set(&d->variables, value, variable);
    return variable;
}

static bool must_be_recomputed(const Module *m, const Inst *inst)
{
    bool loads_handle =
        inst->op == OpLoad && ir_storage_of(m, inst->args[0]) == StorageClassUniformConstant;
    return !type_allows_phi(m, inst->type) &&
           (loads_handle || ir_effect(m, inst) >= EFFECT_GUARDED);
}

static Id fetch(Demotion *d, Id value, Id before)
{
    Module *m = d->m;
    Builder b = builder_before(m, before);
    if (must_be_recomputed(m, ir_inst(m, value))) {
        Id copy = ir_clone(m, ir_inst(m, value));
        ir_insert_before(m, before, copy);
        ir_copy_annotations(m, value, copy);
        vec_push(d->arena, &d->recomputed, copy);
        return copy;
    }
    Id load = build_load(&b, variable_for(d, value));
    if (value_traits(m, value) & TRAIT_NON_UNIFORM)
        ir_add_decoration(m, load, DecorationNonUniform);
    return load;
}

static void demote_operands(Demotion *d, Id user)
{
    Module *m = d->m;
    const Inst *inst = ir_inst(m, user);
    ir_foreach_id(inst, ref) {
        BlockIndex loop = d->loops[cfg_block_of(d->cfg, *ref)];
        if (!loop)
            continue;
        Id block = inst->op == OpPhi ? ref[1] : inst->parent;
        if (cfg_construct_contains(d->cfg, loop, cfg_index(d->cfg, block)))
            continue;
        if (ir_is_debug_info(m, inst)) {
            *ref = ir_undef(m, ir_type_of(m, *ref));
            continue;
        }
        bool at_exit = inst->op == OpPhi || op_is_terminator(inst->op);
        *ref = fetch(d, *ref, at_exit ? ir_block_exit(m, block) : user);
    }
}

void demote_values_leaving_loops(Module *m, const Cfg *cfg, const bool *flagged, Arena *arena)
{
    Demotion d = {m,   cfg,  arena_zeroed(arena, BlockIndex, cfg->count + 1), {.arena = arena},
                  {0}, arena};
    for (BlockIndex b = 1; b <= cfg->count; b++)
        d.loops[b] = flagged[b] && cfg_is_loop_header(cfg, b) ? b : d.loops[cfg->blocks[b].loop];
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        ir_foreach(m, cfg->blocks[b].label, id) {
            demote_operands(&d, id);
            while (d.recomputed.count)
                demote_operands(&d, vec_pop(&d.recomputed));
        }
    }
}

bool demote_allows_type(const Module *m, Id type)
{
    return type_allows_phi(m, type) || type_is_variable_pointer(m, type);
}

static bool can_leave(const Cfg *cfg, BlockIndex loop, Id value, uint32_t *budget)
{
    const Module *m = cfg->m;
    const Inst *inst = ir_inst(m, value);
    if (!cfg_construct_contains(cfg, loop, cfg_block_of(cfg, value)))
        return true;
    if (!must_be_recomputed(m, inst))
        return demote_allows_type(m, inst->type);
    if (!*budget)
        return false;
    --*budget;
    ir_foreach_id(inst, ref)
        if (!can_leave(cfg, loop, *ref, budget))
            return false;
    return true;
}

static void note_stuck_operands(const Cfg *cfg, const Inst *inst, bool *stuck)
{
    ir_foreach_id(inst, ref) {
        BlockIndex loop = construct_loop_of(cfg, cfg_block_of(cfg, *ref));
        BlockIndex user = loop ? cfg_index(cfg, inst->op == OpPhi ? ref[1] : inst->parent) : 0;
        for (; loop && !cfg_construct_contains(cfg, loop, user); loop = cfg->blocks[loop].loop)
            stuck[loop] |= !can_leave(cfg, loop, *ref, &(uint32_t){LONGEST_RECOMPUTATION});
    }
}

bool *demote_find_stuck_loops(const Cfg *cfg, Arena *arena)
{
    bool *stuck = arena_zeroed(arena, bool, cfg->count + 1);
    for (BlockIndex b = 1; b <= cfg->count; b++)
        ir_foreach(cfg->m, cfg->blocks[b].label, id)
            if (!ir_is_debug_info(cfg->m, ir_inst(cfg->m, id)))
                note_stuck_operands(cfg, ir_inst(cfg->m, id), stuck);
    return stuck;
}
