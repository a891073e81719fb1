#include "edit/kills.h"

#include "analysis/calls.h"
#include "analysis/constructs.h"
#include "edit/builder.h"
#include "ir/ir.h"

typedef struct WrapKills {
    Module *m;
    Arena *scratch;
    IndexMap wrappers; /* by opcode, for the terminators that have no operands */
} WrapKills;

static bool ends_invocation(uint32_t terminator)
{
    return !op_is_branch(terminator) && !op_is_return(terminator);
}

static bool needs_parameter(const Module *m, Id operand)
{
    return ir_function_of(m, operand) != 0;
}

static Id add_wrapper(WrapKills *w, const Inst *terminator)
{
    Module *m = w->m;
    IdVec types = {0};
    ir_foreach_id(terminator, ref)
        if (needs_parameter(m, *ref))
            vec_push(w->scratch, &types, ir_type_of(m, *ref));
    Id type = ir_type_function(m, ir_type_void(m), types.data, types.count);
    Id function = ir_add_function(m, type, FunctionControlDontInlineMask);

    Id copy = ir_clone(m, terminator), param = ir_first(m, ir_params(m, function));
    Inst *inst = ir_inst(m, copy);
    inst->location = 0;
    ir_foreach_id(inst, ref) {
        if (needs_parameter(m, *ref)) {
            *ref = param;
            param = ir_next(m, param);
        }
    }
    ir_append(m, ir_add_block(m, function, 0), copy);
    return function;
}

static void call_wrapper(WrapKills *w, Id id)
{
    Module *m = w->m;
    const Inst *terminator = ir_inst(m, id);
    if (terminator->count || !map_get(&w->wrappers, terminator->op))
        map_set(&w->wrappers, terminator->op, add_wrapper(w, terminator));
    IdVec args = {0};
    vec_push(w->scratch, &args, map_get(&w->wrappers, terminator->op));
    ir_foreach_id(terminator, ref)
        if (needs_parameter(m, *ref))
            vec_push(w->scratch, &args, *ref);
    Builder at = builder_before(m, id);
    build(&at, OpFunctionCall, ir_type_void(m), args.data, args.count);
}

static bool wrap_in_function(WrapKills *w, Id function)
{
    Module *m = w->m;
    Cfg cfg = cfg_of(m, function);
    Id result = ir_type_of(m, function);
    bool changed = false;
    for (BlockIndex b = 1; b <= cfg.count; b++) {
        Id id = ir_terminator(m, cfg.blocks[b].label);
        const Inst *terminator = ir_inst(m, id);
        if (!ends_invocation(terminator->op) || !cfg_is_reachable(&cfg, b))
            continue;
        if (terminator->op != OpUnreachable)
            call_wrapper(w, id);
        if (ir_op(m, result) == OpTypeVoid)
            ir_rewrite(m, id, OpReturn, NULL, 0);
        else
            ir_rewrite(m, id, OpReturnValue, WORDS(ir_undef(m, result)));
        changed = true;
    }
    return changed;
}

static bool may_be_inlined(const Module *m, Id function)
{
    return ir_is_editable(m, function) &&
           !(ir_as_function(m, function)->control & FunctionControlDontInlineMask);
}

/* Whether any function but an entry point ends the invocation; in most modules none does. */
static bool has_work(const Module *m)
{
    Id first_entry = ir_first(m, SECTION_ENTRY_POINTS);
    Id entry = first_entry ? ir_view_entry_point(m, first_entry).function : 0;
    bool loops = false, kills = false;
    ir_foreach_function(m, function) {
        ir_foreach(m, function, block) {
            const Inst *terminator = ir_inst(m, ir_terminator(m, block));
            loops |= ir_op(m, terminator->prev) == OpLoopMerge;
            kills |= function != entry && ends_invocation(terminator->op);
        }
    }
    return loops && kills && ir_is_structured(m);
}

bool kills_wrap(Module *m, Arena *scratch)
{
    if (!has_work(m))
        return false;
    CallGraph graph = calls_build(m, scratch);
    BitSet seen = bitset_make(scratch, m->id_count);
    IdVec called = {0};
    for (const CallNode *node = graph.nodes; node != graph.nodes + graph.count; node++) {
        if (!node->call_count || !ir_is_editable(m, node->function))
            continue;
        Cfg cfg = cfg_of(m, node->function);
        calls_foreach(&graph, node, call)
            if (construct_in_continue(&cfg, cfg_block_of(&cfg, call)))
                calls_reach(m, &graph, ir_as_call(m, call)->callee, &seen, &called, scratch);
    }

    WrapKills w = {m, scratch, {.arena = scratch}};
    bool changed = false;
    vec_foreach(Id, function, &called)
        changed |= may_be_inlined(m, *function) && wrap_in_function(&w, *function);
    return changed;
}
