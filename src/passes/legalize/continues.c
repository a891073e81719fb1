#include "passes/legalize/continues.h"

#include "analysis/constructs.h"
#include "edit/loop_exits.h"
#include "edit/nest.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/legalize/holders.h"

typedef VEC(Id *) Operands;

/* The innermost switch inside the loop that a block heads or lies in, or zero. */
static BlockIndex switch_around(const Cfg *cfg, BlockIndex b, BlockIndex loop)
{
    while (b > loop && cfg_terminator(cfg, b)->op != OpSwitch)
        b = cfg->blocks[b].header;
    return b > loop ? b : 0;
}

BlockIndex continues_find_switch(const Cfg *cfg, BlockIndex loop)
{
    BlockIndex last = 0;
    cfg_foreach_pred(cfg, cfg->blocks[loop].continue_target, pred)
        last = MAX(last, switch_around(cfg, pred, loop));
    return last;
}

static bool branches_to(const Cfg *cfg, BlockIndex from, BlockIndex to)
{
    cfg_foreach_succ(cfg, from, succ)
        if (succ == to)
            return true;
    return false;
}

/* The uses after the switch of what its cases compute. Those stop being dominated. */
static Operands find_later_uses(const Cfg *cfg, BlockIndex header, Arena *arena)
{
    Operands uses = {0};
    ir_foreach_in_function(cfg->m, cfg->function, id) {
        const Inst *inst = ir_inst(cfg->m, id);
        ir_foreach_id(inst, ref) {
            BlockIndex home = cfg_block_of(cfg, *ref);
            if (home != header && cfg_construct_contains(cfg, header, home) &&
                !cfg_construct_contains(cfg, header,
                                        cfg_index(cfg, inst->op == OpPhi ? ref[1] : inst->parent)))
                vec_push(arena, &uses, ref);
        }
    }
    return uses;
}

static Id add_phi(Module *m, Id block, Id type)
{
    return ir_add(m, block, OpPhi, type, NULL, 0);
}

static void pass_through_phis(Module *m, const Cfg *cfg, Operands uses, WordVec exits, Id landing,
                              Arena *arena)
{
    IndexMap phis = {.arena = arena};
    for (uint32_t i = 0; i < uses.count; i++) {
        Id value = *uses.data[i];
        if (!map_get(&phis, value)) {
            Id phi = add_phi(m, landing, ir_type_of(m, value));
            value_add_traits(m, phi, value_traits(m, value) & (TRAIT_RELAXED | TRAIT_NON_UNIFORM));
            vec_foreach(const BlockIndex, from, &exits)
                if (cfg_dominates(cfg, cfg_block_of(cfg, value), *from))
                    ir_phi_add(m, phi, value, cfg->blocks[*from].label);
            map_set(&phis, value, phi);
        }
        *uses.data[i] = map_get(&phis, value);
    }
}

bool continues_leave_switch(Module *m, const Cfg *cfg, BlockIndex header, Arena *arena)
{
    BlockIndex merge = cfg->blocks[header].merge;
    BlockIndex next = cfg->blocks[cfg->blocks[header].loop].continue_target;
    WordVec exits = {0};
    for (BlockIndex b = header; b < merge; b++) {
        bool breaks = branches_to(cfg, b, merge), continues = branches_to(cfg, b, next);
        if (breaks && continues)
            return false;
        if (breaks || continues)
            vec_push(arena, &exits, b);
    }
    Operands uses = find_later_uses(cfg, header, arena);
    for (uint32_t i = 0; i < uses.count; i++)
        if (!loops_can_pass_type(m, ir_type_of(m, *uses.data[i])) &&
            !type_is_resource(m, ir_type_of(m, *uses.data[i])))
            return false;

    Id after = cfg->blocks[merge].label, target = cfg->blocks[next].label;
    Id landing = ir_add_block(m, cfg->function, 0), skip = add_phi(m, landing, ir_type_bool(m));
    pass_through_phis(m, cfg, uses, exits, landing, arena);
    exits_copy_phis(m, after, landing);
    exits_copy_phis(m, target, landing);
    vec_foreach(const BlockIndex, b, &exits) {
        bool continues = branches_to(cfg, *b, next);
        ir_phi_add(m, skip, ir_const_bool(m, continues), cfg->blocks[*b].label);
        ir_retarget(m, cfg->blocks[*b].label, continues ? target : after, landing);
    }
    ir_set_merge_block(m, cfg->blocks[header].label, landing);
    Builder b = builder_at_end(m, landing);
    b.location = cfg_terminator(cfg, header)->location;
    build(&b, OpSelectionMerge, 0, WORDS(after, SelectionControlNoneMask));
    build(&b, OpBranchConditional, 0, WORDS(skip, target, after));
    prune_after_branch_changes(m, cfg->function);
    return true;
}
