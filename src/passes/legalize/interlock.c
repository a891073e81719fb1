/* A fragment shader must begin and end its interlock exactly once, but DXC brackets each access to
 * a rasterizer-ordered view. This replaces the brackets by one pair around them
 * all, in the entry point and outside every construct. */
#include "analysis/calls.h"
#include "edit/prune.h"
#include "passes/pass.h"

static BlockIndex outermost_construct(const Cfg *cfg, BlockIndex b)
{
    BlockIndex outermost = cfg_is_loop_header(cfg, b) ? b : 0;
    for (; cfg->blocks[b].header; b = outermost)
        outermost = cfg->blocks[b].header;
    return outermost;
}

static bool is_mark(uint32_t op)
{
    return op == OpBeginInvocationInterlockEXT || op == OpEndInvocationInterlockEXT;
}

static void add_before(Module *m, Id anchor, uint32_t op)
{
    Builder b = builder_before(m, anchor);
    build(&b, op, 0, NULL, 0);
}

static void bracket(Module *m, const Cfg *cfg, Id first, Id last)
{
    BlockIndex from = cfg_block_of(cfg, first), to = cfg_block_of(cfg, last);
    while (outermost_construct(cfg, from)) {
        from = outermost_construct(cfg, from);
        if (cfg_is_loop_header(cfg, from))
            from = cfg->blocks[from].idom;
        first = ir_block_exit(m, cfg->blocks[from].label);
    }
    while (outermost_construct(cfg, to) && cfg->blocks[outermost_construct(cfg, to)].merge > to) {
        to = cfg->blocks[outermost_construct(cfg, to)].merge;
        last = ir_block_body(m, cfg->blocks[to].label);
    }
    add_before(m, first, OpBeginInvocationInterlockEXT);
    if (cfg_is_reachable(cfg, to))
        add_before(m, last, OpEndInvocationInterlockEXT);
    for (BlockIndex b = from; b < to; b++)
        if (op_is_return(cfg_terminator(cfg, b)->op))
            add_before(m, ir_terminator(m, cfg->blocks[b].label), OpEndInvocationInterlockEXT);
}

static Changes place_in_function(void *state, Id function)
{
    Pass *pass = state;
    Module *m = pass->m;
    bool pruned = false;
    Cfg cfg = pruned_cfg(m, function, &pruned);
    IdVec marks = {0};
    bool nested = false;
    for (BlockIndex b = 1; b <= cfg.count; b++) {
        ir_foreach(m, cfg.blocks[b].label, id) {
            if (is_mark(ir_op(m, id))) {
                vec_push(pass->scratch, &marks, id);
                nested |= outermost_construct(&cfg, b) != 0;
            }
        }
    }
    if (marks.count < 2 || (marks.count == 2 && !nested))
        return pruned ? CHANGED_ALL : 0;
    bracket(m, &cfg, marks.data[0], vec_last(&marks));
    vec_foreach(Id, mark, &marks)
        ir_erase(m, *mark);
    return CHANGED_ALL;
}

/* Moves the brackets out of each called function, to around its calls. */
static Changes lift_from_callees(Pass *pass)
{
    Module *m = pass->m;
    CallGraph graph = calls_build(m, pass->scratch);
    BitSet locking = bitset_make(pass->scratch, m->id_count);
    Changes changes = 0;
    for (uint32_t i = 0; i < graph.count; i++) {
        const CallNode *node = &graph.nodes[i];
        ir_foreach(m, node->function, block) {
            ir_foreach_safe(m, block, id) {
                bool calls = ir_op(m, id) == OpFunctionCall &&
                             bitset_has(&locking, ir_as_call(m, id)->callee);
                if (node->is_root && calls) {
                    add_before(m, id, OpBeginInvocationInterlockEXT);
                    add_before(m, ir_next(m, id), OpEndInvocationInterlockEXT);
                } else if (!node->is_root && (calls || is_mark(ir_op(m, id)))) {
                    bitset_add(&locking, node->function);
                    changes = CHANGED_OTHER;
                    if (!calls)
                        ir_erase(m, id);
                }
            }
        }
    }
    return changes;
}

Changes pass_place_interlock(Pass *pass)
{
    const Module *m = pass->m;
    bool locks = ir_has_capability(m, CapabilityFragmentShaderPixelInterlockEXT) ||
                 ir_has_capability(m, CapabilityFragmentShaderSampleInterlockEXT) ||
                 ir_has_capability(m, CapabilityFragmentShaderShadingRateInterlockEXT);
    if (!locks)
        return 0;
    Changes changes = m->first_unknown ? 0 : lift_from_callees(pass);
    return changes | pass_each_function(pass, place_in_function, pass);
}
