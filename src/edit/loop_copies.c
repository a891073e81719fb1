#include "edit/loop_copies.h"

#include "analysis/constructs.h"
#include "analysis/decorations.h"
#include "edit/handles.h"
#include "edit/loop_exits.h"
#include "edit/prune.h"

bool loop_can_be_copied(const Cfg *cfg, BlockIndex header, const bool *stuck)
{
    const CfgBlock *block = &cfg->blocks[header];
    return cfg_is_loop_header(cfg, header) && block->merge > header && !stuck[header] &&
           (!block->continue_of || block->continue_of == header) &&
           cfg_is_reachable(cfg, block->merge) && cfg_is_reachable(cfg, loop_latch(cfg, header));
}

uint64_t loop_instruction_count(const Cfg *cfg, BlockIndex header)
{
    uint64_t size = 0;
    for (BlockIndex b = header; b < cfg->blocks[header].merge; b++)
        ir_foreach(cfg->m, cfg->blocks[b].label, id)
            size += !ir_is_debug_info(cfg->m, ir_inst(cfg->m, id));
    return size;
}

static void funnel_phi(Builder *b, const Cfg *cfg, Id phi, BlockIndex first, BlockIndex end)
{
    Module *m = b->m;
    Arena *arena = &m->context->scratch;
    WordVec kept = {0}, taken = {0};
    ir_foreach_entry(ir_inst(m, phi), entry) {
        BlockIndex from = cfg_index(cfg, entry->from);
        words_append(arena, from >= first && from < end ? &taken : &kept,
                     WORDS(entry->value, entry->from));
    }
    b->traits = value_traits(m, phi) & (TRAIT_RELAXED | TRAIT_NON_UNIFORM);
    Id value = taken.count == 2 ? taken.data[0]
                                : build(b, OpPhi, ir_type_of(m, phi), taken.data, taken.count);
    words_append(arena, &kept, WORDS(value, b->block));
    ir_rewrite(m, phi, OpPhi, kept.data, kept.count);
}

Id loop_funnel(Module *m, const Cfg *cfg, BlockIndex target, BlockIndex first, BlockIndex end)
{
    const CfgBlock *block = &cfg->blocks[target];
    Id funnel = ir_add_block(m, cfg->function, ir_prev(m, block->label));
    Builder b = builder_at_end(m, funnel);
    ir_foreach_phi(m, block->label, phi)
        funnel_phi(&b, cfg, phi, first, end);
    ir_add(m, funnel, OpBranch, 0, WORDS(block->label));
    cfg_foreach_pred(cfg, target, pred)
        if (pred >= first && pred < end)
            ir_retarget(m, cfg->blocks[pred].label, block->label, funnel);
    if (block->merge_of >= first && block->merge_of < end)
        ir_set_merge_block(m, cfg->blocks[block->merge_of].label, funnel);
    return funnel;
}

/* Returns the new block that the edge out of `block` now goes through. */
static Id lengthen(Module *m, Id block)
{
    Id tail = ir_split_block(m, ir_terminator(m, block));
    ir_add(m, block, OpBranch, 0, WORDS(tail));
    return tail;
}

void loop_copies_begin(LoopCopies *copies, Cloner *cloner, const Cfg *cfg, BlockIndex header,
                       Arena *arena)
{
    Module *m = cloner->at.m;
    Id label = cfg->blocks[header].label;
    BlockIndex merge = cfg->blocks[header].merge;
    Id exit = loop_funnel(m, cfg, merge, header, merge);
    *copies = (LoopCopies){cloner, arena, .entry = loop_funnel(m, cfg, header, CFG_ENTRY, header)};
    lengthen(m, copies->entry);
    copies->after = lengthen(m, exit);
    copies->cfg = prune_after_branch_changes(m, cfg->function);
    copies->header = cfg_index(&copies->cfg, label);
    copies->merge = cfg_index(&copies->cfg, exit);

    bool *flagged = arena_zeroed(arena, bool, copies->cfg.count + 1);
    flagged[copies->header] = true;
    loops_close(m, &copies->cfg, flagged, arena);
    ir_foreach_phi(m, exit, phi)
        vec_push(arena, &copies->results, phi);
    copies->entries = arena_zeroed(arena, WordVec, copies->results.count);
    cloner_enter_function(cloner, &copies->cfg, arena);
}

Id loop_copies_add(LoopCopies *copies, Id start)
{
    cloner_reset(copies->cloner);
    clone_blocks(copies->cloner, copies->header - 1, copies->merge + 1, start);
    return cloner_edge(copies->cloner, copies->merge, cfg_index(&copies->cfg, copies->after));
}

void loop_copies_take_results(LoopCopies *copies, Id exit)
{
    for (uint32_t i = 0; exit && i < copies->results.count; i++)
        words_append(copies->arena, &copies->entries[i],
                     WORDS(cloner_lookup(copies->cloner, copies->results.data[i]), exit));
}

void loop_copies_end(LoopCopies *copies)
{
    Module *m = copies->cloner->at.m;
    for (uint32_t i = 0; i < copies->results.count; i++) {
        Id phi = copies->results.data[i];
        ir_insert_before(m, ir_terminator(m, copies->after), phi);
        ir_rewrite(m, phi, OpPhi, copies->entries[i].data, copies->entries[i].count);
    }
    for (BlockIndex b = copies->header - 1; b <= copies->merge; b++)
        ir_erase(m, copies->cfg.blocks[b].label);
    cloner_reset(copies->cloner);
    prune_after_branch_changes(m, copies->cfg.function);
    handles_localize(m, copies->cfg.function);
}
