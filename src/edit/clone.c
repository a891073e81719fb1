#include "edit/clone.h"

#include "analysis/constructs.h"
#include "edit/fold/fold.h"

struct BlockCopy {
    Id label;               /* made when something first names it */
    Id last;                /* the block that ends this one's copy; zero if it is not copied */
    BlockIndex only_target; /* zero if the copy branches as the original does */
    bool is_open;           /* `last` lacks its branch there, since the target may yet join it */
};

Cloner cloner_make(Module *m)
{
    return (Cloner){.at = {.m = m, .folding = folding_create_for_modes(m)},
                    .copies = ir_pass_map(m)};
}

void cloner_enter_function(Cloner *cloner, const Cfg *cfg, Arena *arena)
{
    cloner->cfg = cfg;
    cloner->blocks = arena_zeroed(arena, BlockCopy, cfg->count + 1);
    cloner->decided_a_branch = false;
}

void cloner_reset(Cloner *cloner)
{
    while (cloner->originals.count)
        map_set(&cloner->copies, vec_pop(&cloner->originals), 0);
}

void cloner_substitute(Cloner *cloner, Id original, Id value)
{
    if (!map_get(&cloner->copies, original))
        vec_push(cloner->at.m->arena, &cloner->originals, original);
    map_set(&cloner->copies, original, value);
}

Id cloner_edge(const Cloner *cloner, BlockIndex from, BlockIndex to)
{
    const BlockCopy *copy = &cloner->blocks[from];
    bool is_copied = from >= cloner->first && from < cloner->end;
    return is_copied && (!copy->only_target || copy->only_target == to) ? copy->last : 0;
}

/* Labels */

static Id label_for(Cloner *c, BlockIndex b)
{
    if (b < c->first || b >= c->end)
        return c->cfg->blocks[b].label;
    if (!c->blocks[b].label)
        c->blocks[b].label = ir_create(c->at.m, OpLabel, 0, NULL, 0);
    return c->blocks[b].label;
}

static Id lookup(Cloner *c, Id id)
{
    return ir_op(c->at.m, id) == OpLabel ? label_for(c, cfg_index(c->cfg, id))
                                         : cloner_lookup(c, id);
}

static void close_block(Cloner *c, BlockIndex b)
{
    BlockCopy *copy = &c->blocks[b];
    Builder at = builder_at_end(c->at.m, copy->last);
    at.location = cfg_terminator(c->cfg, b)->location;
    build(&at, OpBranch, 0, WORDS(label_for(c, copy->only_target)));
    copy->is_open = false;
}

static void start_block(Cloner *c, BlockIndex b)
{
    Module *m = c->at.m;
    Id label = label_for(c, b);
    ir_append(m, ir_parent(m, c->at.block), label);
    if (b != c->first)
        ir_copy_annotations(m, c->cfg->blocks[b].label, label);
    c->at.block = label;
}

/* Puts the cursor where the block's copy goes. Returns false if nothing leads there. */
static bool arrive_at(Cloner *c, BlockIndex b)
{
    const Cfg *cfg = c->cfg;
    /* Where flow is not structured, a block may be entered by a later edge alone. */
    bool is_entered_later = b != c->first && cfg_has_back_edge_to(cfg, b);
    uint32_t arrivals =
        is_entered_later && !ir_is_structured(cfg->m) && c->blocks[cfg->blocks[b].idom].last;
    BlockIndex from = 0;
    cfg_foreach_pred(cfg, b, pred) {
        if (cloner_edge(c, pred, b)) {
            arrivals++;
            from = pred;
        }
    }
    if (!arrivals)
        return false;
    if (arrivals == 1 && c->blocks[from].is_open && !c->blocks[b].label && !is_entered_later) {
        c->blocks[from].is_open = false;
        c->at.block = c->blocks[from].last;
        return true;
    }
    cfg_foreach_pred(cfg, b, pred)
        if (cloner_edge(c, pred, b) && c->blocks[pred].is_open)
            close_block(c, pred);
    start_block(c, b);
    return true;
}

/* Instructions */

static Id duplicate(Cloner *c, Id original)
{
    const Inst *inst = ir_inst(c->at.m, original);
    Id copy = ir_clone(c->at.m, inst);
    if (!inst->annotations)
        return copy;
    Id annotation = c->at.m->id_count;
    ir_copy_annotations(c->at.m, original, copy);
    for (; annotation < c->at.m->id_count; annotation++)
        ir_foreach_id(ir_inst(c->at.m, annotation), ref)
            *ref = cloner_lookup(c, *ref);
    return copy;
}

/* Drops the entries of edges that are gone. Returns the one value that is left, if it is one. */
static Id translate_phi(Cloner *c, Inst *phi, BlockIndex b)
{
    uint32_t kept = 0;
    PhiEntry *entries = as_phi_entries(phi);
    bool is_one_value = true;
    ir_foreach_entry(phi, entry) {
        Id from = cloner_edge(c, cfg_index(c->cfg, entry->from), b);
        if (!from)
            continue;
        entries[kept] = (PhiEntry){cloner_lookup(c, entry->value), from};
        is_one_value &= entries[kept++].value == entries->value;
    }
    ir_truncate_args(phi, 2 * kept);
    return kept && is_one_value ? entries->value : 0;
}

static void copy_phi(Cloner *c, BlockIndex b, Id original)
{
    Module *m = c->at.m;
    Id copy = duplicate(c, original), value = 0;
    ir_append(m, c->at.block, copy);
    if (cfg_has_back_edge_to(c->cfg, b))
        words_append(m->arena, &c->late, WORDS(copy, b));
    else
        value = translate_phi(c, ir_inst(m, copy), b);
    /* A NonUniform phi of one value becomes a copy, after those that stay phis. */
    if (value && value_traits(m, copy) & TRAIT_NON_UNIFORM && c->at.block == c->blocks[b].label)
        value = 0;
    if (value && value_traits(m, copy) & TRAIT_NON_UNIFORM)
        ir_rewrite(m, copy, OpCopyObject, WORDS(value));
    else if (value)
        ir_erase(m, copy);
    cloner_substitute(c, original, ir_is_erased(m, copy) ? value : copy);
}

static void copy_instruction(Cloner *c, Id original)
{
    Module *m = c->at.m;
    Id copy = duplicate(c, original);
    Inst *inst = ir_inst(m, copy);
    if (ir_is_debug_info(m, inst)) {
        ir_append(m, c->at.block, copy);
        words_append(m->arena, &c->late, WORDS(copy, 0));
        cloner_substitute(c, original, copy);
        return;
    }
    /* What has the same constants as the original would fold no further than that does. */
    bool may_fold = false;
    ir_foreach_id(inst, ref) {
        Id operand = map_get(&c->copies, *ref);
        may_fold |= operand && ir_op(m, operand) != ir_op(m, *ref);
        *ref = operand ? operand : *ref;
    }
    if (may_fold)
        copy = build_existing(&c->at, copy);
    else
        ir_append(m, c->at.block, copy);
    if (ir_has_result(ir_inst(m, original)))
        cloner_substitute(c, original, copy);
}

/* The one block that the copy of a branch has to go to, or zero. */
static BlockIndex decide(Cloner *c, BlockIndex b, const Inst *branch)
{
    const Cfg *cfg = c->cfg;
    bool heads_a_loop = cfg_is_loop_header(cfg, b) && b != c->first;
    if (branch->op == OpBranch)
        return heads_a_loop ? 0 : cfg_index(cfg, as_branch(branch)->target);
    if (!op_is_branch(branch->op) || heads_a_loop)
        return 0;
    Id label = fold_branch_target(cfg->m, branch, cloner_lookup(c, as_choice(branch)->selector));
    BlockIndex target = label ? cfg_index(cfg, label) : 0;
    cfg_foreach_succ(cfg, b, succ)
        if (succ <= b && succ != c->first && succ != target && cfg_is_loop_header(cfg, succ))
            return 0; /* a loop keeps its back edge */
    if (!target || construct_is_needed_for(cfg, b, target))
        return 0;
    c->decided_a_branch = true;
    return target;
}

static void copy_exit(Cloner *c, BlockIndex b, Id id)
{
    Module *m = c->at.m;
    BlockCopy *copy = &c->blocks[b];
    copy->last = c->at.block;
    copy->only_target = decide(c, b, cfg_terminator(c->cfg, b));
    copy->is_open = copy->only_target != 0;
    if (copy->is_open && copy->only_target != c->first &&
        (copy->only_target <= b || copy->only_target >= c->end))
        close_block(c, b);
    for (; id && !copy->only_target; id = ir_next(m, id)) {
        if (b == c->first && ir_op(m, id) == OpLoopMerge)
            continue;
        Id exit = ir_clone(m, ir_inst(m, id));
        ir_foreach_id(ir_inst(m, exit), ref)
            *ref = lookup(c, *ref);
        ir_append(m, c->at.block, exit);
    }
}

static void copy_block(Cloner *c, BlockIndex b)
{
    Module *m = c->at.m;
    Id label = c->cfg->blocks[b].label, exit = ir_block_exit(m, label);
    for (Id id = ir_first(m, label); id != exit; id = ir_next(m, id)) {
        if (ir_op(m, id) != OpPhi)
            copy_instruction(c, id);
        else if (b != c->first)
            copy_phi(c, b, id);
    }
    copy_exit(c, b, exit);
}

static void finish_late_copies(Cloner *c)
{
    while (c->late.count) {
        BlockIndex b = vec_pop(&c->late);
        Inst *inst = ir_inst(c->at.m, vec_pop(&c->late));
        if (b)
            translate_phi(c, inst, b);
        else
            ir_foreach_id(inst, ref)
                *ref = cloner_lookup(c, *ref);
    }
}

/* A `continue` becomes a break from a switch around its iteration. */
static void wrap_iteration(Cloner *c)
{
    Module *m = c->at.m;
    Builder at = builder_at_end(m, c->at.block);
    Id body = ir_add_block(m, ir_parent(m, at.block), 0);
    at.location = cfg_terminator(c->cfg, c->first)->location;
    build(&at, OpSelectionMerge, 0,
          WORDS(label_for(c, c->cfg->blocks[c->first].continue_target), SelectionControlNoneMask));
    build(&at, OpSwitch, 0, WORDS(ir_const_uint(m, 0), body));
    c->at.block = body;
}

Id clone_blocks(Cloner *c, BlockIndex first, BlockIndex end, Id start)
{
    const Cfg *cfg = c->cfg;
    BlockIndex continue_target = cfg->blocks[first].continue_target;
    memset(c->blocks + first, 0, (end - first) * sizeof *c->blocks);
    c->first = first;
    c->end = end;
    c->at.block = start;
    if (continue_target && construct_has_jump_to(cfg, first, continue_target))
        wrap_iteration(c);
    copy_block(c, first);
    for (BlockIndex b = first + 1; b < end; b++) {
        if (arrive_at(c, b)) {
            copy_block(c, b);
        } else if (c->blocks[b].label) {
            start_block(c, b); /* a header names it, and pruning gives it its proper form */
            ir_add(c->at.m, c->at.block, OpUnreachable, 0, NULL, 0);
            c->decided_a_branch = true;
        }
    }
    finish_late_copies(c);
    return continue_target && arrive_at(c, first) ? c->at.block : 0;
}
