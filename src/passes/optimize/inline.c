/* Inlines every call that may be inlined, and removes what is no longer called.
 *
 * A callee with several callers is finished before it is copied: its own calls are inlined, it has
 * one return, and if the recipe goes on to promote variables, its own are promoted now, once. The
 * last caller takes the original body instead of a copy. A callee with one caller keeps its calls
 * until it has arrived there, so that a long chain of them moves each instruction only once. */
#include "analysis/calls.h"
#include "base/bounds.h"
#include "edit/arguments.h"
#include "edit/clone.h"
#include "edit/debug_info.h"
#include "edit/handles.h"
#include "edit/kills.h"
#include "edit/pointers.h"
#include "edit/prune.h"
#include "edit/returns.h"
#include "edit/values.h"
#include "passes/pass.h"

enum {
    FUNCTION_OVERHEAD = 4, /* its start, end, type and name, in instructions */
    DEEPEST_CALLEE = LIMIT_CONTROL_FLOW_NESTING / 2, /* the rest is for the call's place */
    LEAST_LEVEL_SIZE = 4,                            /* instructions, for each level of nesting */
    MODEST_GROWTH = 1024 /* for one function, once inlining everything is out of the question */
};

typedef enum Policy {
    INLINE_ALL,
    INLINE_FOR_SIZE,    /* only where the module gets no larger */
    INLINE_FOR_LEGALITY /* all, and even DontInline functions that pass or share resources */
} Policy;

typedef struct Callee {
    bool inlined;
    bool shares_resource; /* through a static, itself or in what it calls; for legality only */
    bool keeps_calls;     /* until it is inlined itself */
    bool has_frozen_caller;
    bool has_fixed_call; /* one that its decorations keep */
    uint32_t calls_left; /* from live functions */
    uint32_t depth;      /* of its constructs, with those of its callees */
    uint64_t size;       /* once its own calls are inlined */
} Callee;

/* A call whose callee's code is on its way into the caller. */
typedef struct Frame {
    Id call, next; /* and what followed it */
    Id body, entry, exit, result;
    bool has_calls;
} Frame;

typedef struct Inliner {
    Module *m;
    Arena *scratch;
    Policy policy;
    bool has_debug_info, ssa_follows, may_nest_deeply;
    CallGraph graph;
    BitSet live;
    Callee *callees; /* beside the graph's nodes */
    Promoter promoter;
    Cloner cloner;
    InlineSite site;
    IndexMap last_pieces; /* from a block that was cut by calls to the one that now ends it */
    Changes changes;

    /* The function that is being inlined into. */
    Id caller;
    IdVec calls;         /* its own, and those that have come with callees */
    VEC(Id *) phi_edges; /* where phis name blocks that those calls may cut */
    VEC(Frame) frames;
    Id block;  /* the piece of the current block that is being filled */
    Id before; /* the call in that piece which code goes in front of, or zero for its end */
    bool branches_changed, pointers_changed;
} Inliner;

static Callee *callee_of(const Inliner *in, Id function)
{
    return &in->callees[calls_node(&in->graph, function) - in->graph.nodes];
}

static bool passes_only_data(const Module *m, Id function)
{
    const Inst *type = ir_inst(m, ir_as_function(m, function)->signature);
    ir_foreach_id(type, part) {
        Id value = ir_pointee_type(m, *part) ? ir_pointee_type(m, *part) : *part;
        if (ir_op(m, value) != OpTypeVoid && !type_allows_phi(m, value))
            return false;
        /* A buffer is passed as a pointer. */
        uint32_t storage = value != *part ? ir_as_pointer_type(m, *part)->storage : 0;
        if (storage == StorageClassUniform || storage == StorageClassStorageBuffer)
            return false;
    }
    return true;
}

static bool shares_resource(const Inliner *in, Id function)
{
    const Module *m = in->m;
    ir_foreach_in_function(m, function, id) {
        const Inst *inst = ir_inst(m, id);
        if (inst->op == OpFunctionCall && callee_of(in, as_call(inst)->callee)->shares_resource)
            return true;
        if (ir_is_debug_info(m, inst))
            continue;
        ir_foreach_id(inst, ref)
            if (ir_op(m, *ref) == OpVariable && ir_storage_of(m, *ref) == StorageClassPrivate &&
                !type_allows_phi(m, ir_pointee_of(m, *ref)))
                return true;
    }
    return false;
}

static bool is_smaller_inlined(const Module *m, const CallNode *node, const Callee *callee)
{
    uint64_t params =
        REST_COUNT(ir_inst(m, ir_as_function(m, node->function)->signature), FunctionType);
    uint64_t body = callee->size - 2; /* its label and return */
    uint64_t kept = node->is_root ? 0 : callee->size + FUNCTION_OVERHEAD + 2 * params;
    return body * callee->calls_left <= kept + callee->calls_left * (1 + params);
}

static bool may_be_inlined(const Inliner *in, Id function)
{
    const Module *m = in->m;
    if (calls_node(&in->graph, function)->recursive || !ir_is_editable(m, function))
        return false;
    return !(ir_as_function(m, function)->control & FunctionControlDontInlineMask) ||
           (in->policy == INLINE_FOR_LEGALITY &&
            (!passes_only_data(m, function) || callee_of(in, function)->shares_resource));
}

static bool should_inline(const Inliner *in, const CallNode *node, const Callee *callee)
{
    return callee->calls_left && !callee->has_fixed_call && may_be_inlined(in, node->function) &&
           (in->policy != INLINE_FOR_SIZE || is_smaller_inlined(in->m, node, callee));
}

static bool is_inlinable_call(const Inliner *in, const Inst *inst)
{
    return inst->op == OpFunctionCall && callee_of(in, as_call(inst)->callee)->inlined;
}

/* A function, in no list, whose blocks the call can take over. */
static Id take_body(Inliner *in, const Inst *call)
{
    Module *m = in->m;
    Id function = as_call(call)->callee;
    const Id *argument = as_call(call)->arguments;
    if (!--callee_of(in, function)->calls_left && !calls_node(&in->graph, function)->is_root) {
        ir_foreach_param(m, function, param)
            ir_replace(m, param, *argument++);
        return function;
    }

    ArenaMark mark = arena_mark(in->scratch);
    Cfg cfg = cfg_of(m, function);
    Id copy = ir_clone(m, ir_inst(m, function));
    cloner_reset(&in->cloner);
    cloner_enter_function(&in->cloner, &cfg, in->scratch);
    ir_foreach_param(m, function, param)
        cloner_substitute(&in->cloner, param, ir_resolve(m, *argument++));
    clone_blocks(&in->cloner, CFG_ENTRY, cfg.count + 1, ir_add_block(m, copy, 0));
    if (in->cloner.decided_a_branch)
        prune_after_branch_changes(m, copy);
    arena_release(in->scratch, mark);
    return copy;
}

/* Raw HLSL may pass a pointer of another type than the parameter's. */
static void adapt_arguments(Inliner *in, Inst *call)
{
    Module *m = in->m;
    Id *argument = as_call(call)->arguments;
    Builder at = {.m = m, .block = in->block, .before = in->before, .location = call->location};
    ir_foreach_param(m, as_call(call)->callee, param) {
        in->pointers_changed |= ir_type_of(m, ir_resolve(m, *argument)) != ir_type_of(m, param);
        *argument = arguments_adapt(&at, param, *argument);
        argument++;
    }
}

/* A parameter that turns out to be part of a variable cannot be declared; the whole already is. */
static bool declares_a_part(const Module *m, const Inst *inst)
{
    uint32_t op = debug_is_declare(m, inst) ? ir_op(m, ir_resolve(m, inst->args[DEBUG_ARG_VALUE]))
                                            : OpVariable;
    return !op_is_variable(op) && op != OpFunctionParameter;
}

static void adapt_debug_info(Inliner *in, Id call, Id body)
{
    Module *m = in->m;
    debug_enter_inline_site(&in->site, call);
    ir_foreach_in_function(m, body, id) {
        Inst *inst = ir_inst(m, id);
        inst->location = debug_inlined_location(&in->site, inst->location);
        if (declares_a_part(m, inst))
            ir_erase(m, id);
    }
}

/* An initializer has to run at each call. */
static void move_variable(Inliner *in, Id id, Inst *inst)
{
    Module *m = in->m;
    Id initializer = ir_initializer(m, id), entry = ir_entry_block(m, in->caller);
    if (initializer) {
        Builder at = {.m = m, .block = in->block, .before = in->before, .location = inst->location};
        build_store(&at, id, initializer);
        ir_truncate_args(inst, inst->count - 1u);
    }
    ir_insert(m, entry, ir_first(m, entry), id);
}

static Id find_return(const Module *m, Id body)
{
    ir_foreach_reverse(m, body, block)
        if (op_is_return(ir_op(m, ir_terminator(m, block))))
            return ir_terminator(m, block);
    return 0;
}

/* The back edge has to find OpLoopMerge in its target, so calls move out of loop headers. */
static void clear_loop_headers(Inliner *in, const CallNode *node)
{
    calls_foreach(&in->graph, node, call)
        if (is_inlinable_call(in, ir_inst(in->m, call)) &&
            ir_heads_loop(in->m, ir_parent(in->m, call)))
            ir_split_loop_header(in->m, ir_parent(in->m, call));
}

static void adopt_calls(Inliner *in, const CallNode *node)
{
    Module *m = in->m;
    uint32_t count = in->calls.count;
    calls_foreach(&in->graph, node, call)
        if (is_inlinable_call(in, ir_inst(m, call)))
            vec_push(m->arena, &in->calls, call);
    if (in->calls.count == count)
        return;
    /* A callee's first block resolves to the piece that ends it, which is not cut again. */
    Id dissolved = node->function == in->caller ? 0 : ir_entry_block(m, node->function);
    ir_foreach(m, node->function, block)
        ir_foreach_phi(m, block, phi)
            ir_foreach_entry(ir_inst(m, phi), entry)
                if (entry->from != dissolved)
                    vec_push(m->arena, &in->phi_edges, &entry->from);
}

/* For a call that stands in, or is due at the end of, the current piece. Returns the first
 * instruction of the callee. */
static Id enter_call(Inliner *in, Id id, Id next)
{
    Module *m = in->m;
    Inst *call = ir_inst(m, id);
    Id function = as_call(call)->callee;
    if (call->parent == in->block)
        in->before = id;
    adapt_arguments(in, call);
    Frame frame = {id, next, take_body(in, call),
                   .has_calls = callee_of(in, function)->keeps_calls};
    if (frame.has_calls)
        adopt_calls(in, calls_node(&in->graph, function));
    if (in->has_debug_info)
        adapt_debug_info(in, id, frame.body);

    Id leave = find_return(m, frame.body);
    frame.entry = ir_entry_block(m, frame.body);
    frame.exit = leave ? ir_parent(m, leave) : ir_add_block(m, frame.body, 0);
    frame.result = OPERAND_OR_ZERO(m, leave, UnaryOperands, value);
    if (leave)
        ir_erase(m, leave);
    else if (ir_op(m, call->type) != OpTypeVoid)
        frame.result = ir_undef(m, call->type);
    vec_push(m->arena, &in->frames, frame);
    return ir_first(m, frame.entry);
}

/* Once its first block has gone into the current piece, a callee's other blocks follow as they are.
 * The one that it returned from is the next piece. Returns what is left to look at there. */
static Id leave_entry_block(Inliner *in, Frame *frame, Id next_block)
{
    Module *m = in->m;
    Id entry = frame->entry;
    frame->entry = 0;
    ir_replace(m, entry, in->block);
    ir_foreach_safe(m, frame->body, block)
        ir_insert(m, in->caller, next_block, block);
    if (frame->exit == entry)
        return 0;
    in->block = frame->exit;
    in->before = 0;
    in->branches_changed = true;
    return frame->has_calls ? ir_first(m, frame->exit) : 0;
}

static Id leave_call(Inliner *in, Frame frame)
{
    Module *m = in->m;
    if (in->before == frame.call)
        in->before = 0;
    if (!frame.result)
        ir_erase(m, frame.call);
    else if (!value_replace(m, frame.call, frame.result) && ir_parent(m, frame.call) != in->block)
        ir_insert(m, in->block, in->before, frame.call);
    ir_erase(m, frame.body);
    return frame.next;
}

/* Streams the block's instructions, and those of its callees, into its pieces. */
static void inline_in_block(Inliner *in, Id block, Id first_call)
{
    Module *m = in->m;
    Id next_block = ir_next(m, block);
    in->block = block;
    in->before = 0;
    for (Id id = first_call, next; id || in->frames.count; id = next) {
        Inst *inst = ir_inst(m, id);
        next = inst->next;
        if (!id)
            next = vec_last(&in->frames).entry
                       ? leave_entry_block(in, &vec_last(&in->frames), next_block)
                       : leave_call(in, vec_pop(&in->frames));
        else if (is_inlinable_call(in, inst))
            next = enter_call(in, id, next);
        else if (inst->parent == in->block)
            continue;
        else if (op_is_variable(inst->op))
            move_variable(in, id, inst);
        else if (!ir_is_debug_op(m, inst, ExtDebugFunctionDefinition))
            ir_insert(m, in->block, in->before, id);
        else if (!in->frames.count)
            ir_insert_before(m, ir_block_body(m, block), id); /* it belongs in the entry block */
    }
    if (in->block != block)
        map_set(&in->last_pieces, block, in->block);
}

static void inline_in_function(Inliner *in, const CallNode *node)
{
    Module *m = in->m;
    in->caller = node->function;
    in->calls.count = in->phi_edges.count = 0;
    adopt_calls(in, node);
    if (!in->calls.count)
        return;
    for (uint32_t i = 0; i < in->calls.count; i++)
        if (ir_op(m, in->calls.data[i]) == OpFunctionCall)
            inline_in_block(in, ir_parent(m, in->calls.data[i]), in->calls.data[i]);

    vec_foreach(Id *, edge, &in->phi_edges)
        if (map_get(&in->last_pieces, **edge))
            **edge = map_get(&in->last_pieces, **edge);
    ir_resolve_function(m, node->function);
    in->changes = CHANGED_ALL;
}

static uint32_t deepest_nesting(const Cfg *cfg)
{
    uint32_t depth = 0;
    for (BlockIndex b = 1; b <= cfg->count; b++)
        depth = MAX(depth, cfg->blocks[b].depth);
    return depth;
}

static uint32_t depth_with_callees(const Inliner *in, const CallNode *node)
{
    const Module *m = in->m;
    Cfg cfg = cfg_of(m, node->function);
    uint32_t depth = deepest_nesting(&cfg);
    calls_foreach(&in->graph, node, call)
        if (is_inlinable_call(in, ir_inst(m, call)))
            depth = MAX(depth, cfg.blocks[cfg_block_of(&cfg, call)].depth +
                                   callee_of(in, ir_as_call(m, call)->callee)->depth);
    return depth;
}

static bool nests_too_deeply(Inliner *in, const CallNode *node)
{
    if (!in->may_nest_deeply || depth_with_callees(in, node) <= DEEPEST_CALLEE)
        return false;
    ir_report(in->m, SPK_WARNING, node->function,
              "%s is not inlined: its control flow nests more than %d deep",
              ir_describe(in->m, node->function), DEEPEST_CALLEE);
    return true;
}

static bool prepare_to_be_inlined(Inliner *in, const CallNode *node)
{
    /* Legalization goes on to remove the variables of resources that merging may need. */
    if (nests_too_deeply(in, node) ||
        merge_returns(&in->promoter, node->function, in->policy == INLINE_FOR_LEGALITY,
                      in->scratch) == RETURNS_STAY_APART)
        return false;
    if (in->may_nest_deeply)
        callee_of(in, node->function)->depth = depth_with_callees(in, node);
    return true;
}

static void finish_function(Inliner *in, const CallNode *node)
{
    Module *m = in->m;
    Id function = node->function;
    Callee *callee = callee_of(in, function);
    clear_loop_headers(in, node);
    if (callee->inlined && callee->calls_left == 1 && !node->is_root &&
        !callee->has_frozen_caller) {
        callee->keeps_calls = callee->inlined = prepare_to_be_inlined(in, node);
        if (callee->inlined)
            return;
    }
    in->branches_changed = in->pointers_changed = false;
    inline_in_function(in, node);
    if (in->pointers_changed)
        pointers_retype(m, function);

    callee->inlined = callee->inlined && prepare_to_be_inlined(in, node);
    if (in->branches_changed && (!callee->inlined || node->is_root))
        handles_localize(m, function);
    if (callee->inlined) {
        if (in->ssa_follows && callee->calls_left > 1)
            promote_variables(&in->promoter, function, in->scratch);
    } else if (in->branches_changed) {
        bool pruned;
        Cfg cfg = pruned_cfg(m, function, &pruned);
        if (deepest_nesting(&cfg) > LIMIT_CONTROL_FLOW_NESTING)
            ir_fail(m, SPK_LIMIT_EXCEEDED, function,
                    "inlining nests control flow more than %d deep", LIMIT_CONTROL_FLOW_NESTING);
    }
}

/* Chooses the functions to inline. Returns the first that the limits keep out, or zero. */
static Id choose_callees(Inliner *in, uint64_t most_growth_each)
{
    const Module *m = in->m;
    uint64_t budget = LIMIT_INLINED_INSTRUCTIONS;
    Id left_out = 0;
    for (uint32_t i = 0; i < in->graph.count; i++) {
        const CallNode *node = &in->graph.nodes[i];
        Callee *callee = &in->callees[i];
        callee->size = node->size;
        calls_foreach(&in->graph, node, call) {
            const Callee *inner = callee_of(in, ir_as_call(m, call)->callee);
            callee->size += inner->inlined ? inner->size : 0;
        }
        callee->inlined = should_inline(in, node, callee);
        in->may_nest_deeply |= callee->inlined && callee->size / LEAST_LEVEL_SIZE >= DEEPEST_CALLEE;
        uint64_t growth =
            callee->inlined ? callee->size * (callee->calls_left - !node->is_root) : 0;
        if (growth <= MIN(budget, most_growth_each)) {
            budget -= growth;
        } else {
            callee->inlined = false;
            left_out = left_out ? left_out : node->function;
        }
    }
    return left_out;
}

static void plan(Inliner *in)
{
    Module *m = in->m;
    for (const CallNode *node = in->graph.nodes; node != in->graph.nodes + in->graph.count;
         node++) {
        if (!bitset_has(&in->live, node->function))
            continue;
        callee_of(in, node->function)->shares_resource =
            in->policy == INLINE_FOR_LEGALITY && shares_resource(in, node->function);
        calls_foreach(&in->graph, node, call) {
            Callee *callee = callee_of(in, ir_as_call(m, call)->callee);
            callee->calls_left++;
            callee->has_frozen_caller |= !ir_is_editable(m, node->function);
            if (may_be_inlined(in, ir_as_call(m, call)->callee) &&
                ir_is_editable(m, node->function))
                callee->has_fixed_call |= !arguments_prepare_call(m, call);
        }
    }
    if (!choose_callees(in, UINT64_MAX))
        return;
    Id left_out = choose_callees(in, MODEST_GROWTH);
    ir_report(m, SPK_WARNING, left_out,
              "inlining everything would add more than %d instructions, so %s and other large "
              "functions stay calls",
              LIMIT_INLINED_INSTRUCTIONS, ir_describe(m, left_out));
}

const ValueType inline_value = {
    "size|legal", CHOICE_FIELD({"size", INLINE_FOR_SIZE}, {"legal", INLINE_FOR_LEGALITY}),
    .is_optional = true};

Changes pass_inline(Pass *pass)
{
    Module *m = pass->m;
    if (ir_first(m, SECTION_FUNCTIONS) == ir_last(m, SECTION_FUNCTIONS))
        return 0;
    Changes changes = kills_wrap(m, pass->scratch) ? CHANGED_BRANCHES : 0;
    Inliner in = {.m = m,
                  .scratch = pass->scratch,
                  .graph = calls_build(m, pass->scratch),
                  .promoter = promoter_make(m),
                  .cloner = cloner_make(m),
                  .has_debug_info = debug_is_imported(m),
                  .ssa_follows = pass->ssa_follows,
                  .site = debug_inline_sites(m),
                  .last_pieces = {.arena = m->arena},
                  .changes = changes};
    in.live = calls_live_functions(m, &in.graph, pass->scratch);
    in.callees = arena_zeroed(pass->scratch, Callee, in.graph.count);
    in.promoter.spare_aggregates = true;
    in.policy = pass->value->text ? (Policy)pass->value->parts[0].number : INLINE_ALL;
    plan(&in);

    for (const CallNode *node = in.graph.nodes; node != in.graph.nodes + in.graph.count; node++) {
        ArenaMark mark = arena_mark(pass->scratch);
        if (!bitset_has(&in.live, node->function)) {
            ir_erase(m, node->function);
            in.changes |= CHANGED_USES;
        } else if (ir_is_editable(m, node->function)) {
            finish_function(&in, node);
        }
        arena_release(pass->scratch, mark);
    }
    if (in.changes)
        debug_forget_erased(m);
    return in.changes;
}
