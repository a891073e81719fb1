/* Simplifies the signatures of functions whose calls are all known:
 *
 *  - a pointer to a temporary, which is how compilers pass each `in` parameter, becomes the value;
 *  - a parameter goes if it is unused, or if every call gives it the same constant or global. */
#include "analysis/calls.h"
#include "analysis/uses.h"
#include "edit/values.h"
#include "passes/pass.h"

typedef struct Signatures {
    Module *m;
    Arena *scratch;
    Uses uses;
    PointerFlow flow; /* of the parameters of the function in hand */
    IdVec calls;      /* to the function in hand */
} Signatures;

static uint32_t real_use_count(const Signatures *s, Id id)
{
    uint32_t count = 0;
    uses_foreach(&s->uses, id, use)
        count += !ir_is_debug_info(s->m, ir_inst(s->m, use->user));
    return count;
}

/* Whether the variable is stored just before the call, and used nowhere else. */
static bool is_temporary(const Signatures *s, Id variable, Id call)
{
    const Module *m = s->m;
    if (ir_op(m, variable) != OpVariable || ir_storage_of(m, variable) != StorageClassFunction ||
        value_traits(m, variable) & ~(uint32_t)TRAIT_RELAXED || real_use_count(s, variable) != 2)
        return false;
    uses_foreach(&s->uses, variable, use) {
        const Inst *user = ir_inst(m, use->user);
        if (!ir_is_debug_info(m, user))
            return user->op == OpStore && !HAS_OPERAND(user, StoreOperands, access) &&
                   pointer_fate(m, use->user, use->index) == POINTER_WRITTEN &&
                   user->parent == ir_parent(m, call);
    }
    return false;
}

static bool can_pass_by_value(const Signatures *s, Id param, uint32_t position)
{
    const Module *m = s->m;
    if (!ir_pointee_of(m, param) || !type_allows_phi(m, ir_pointee_of(m, param)) ||
        value_traits(m, param) & ~(uint32_t)TRAIT_RELAXED)
        return false;
    /* The callee's own copy would not outlive it. */
    if (s->flow.roots.data[position - 1].fate & POINTER_STRAYS)
        return false;
    vec_foreach(const Id, call, &s->calls) {
        Id argument = ir_arg(m, *call, position);
        if (ir_type_of(m, argument) != ir_type_of(m, param) || !is_temporary(s, argument, *call))
            return false;
    }
    return true;
}

static void pass_by_value(Signatures *s, Id function, Id param, uint32_t position)
{
    Module *m = s->m;
    vec_foreach(Id, call, &s->calls) {
        Builder b = builder_before(m, *call);
        Id *argument = &ir_inst(m, *call)->args[position];
        *argument = build_load(&b, *argument);
    }
    /* The old parameter becomes the local copy, so that its uses stay as they are. */
    Id entry = ir_entry_block(m, function);
    Id value = ir_create(m, OpFunctionParameter, ir_pointee_of(m, param), NULL, 0);
    ir_insert_before(m, param, value);
    ir_copy_annotations(m, param, value);
    ir_rewrite(m, param, OpVariable, WORDS(StorageClassFunction));
    ir_insert(m, entry, ir_first(m, entry), param);
    Builder b = builder_before(m, ir_block_body(m, entry));
    build_store(&b, param, value);
}

/* What can stand for the parameter in the function's body, or zero. */
static Id substitute_for(const Signatures *s, Id param, uint32_t position)
{
    Module *m = s->m;
    if (effects_on(m, param) & DECORATION_FORBIDS_EDITS)
        return 0;
    if (!uses_count(&s->uses, param) && !type_allows_phi(m, ir_type_of(m, param)))
        return param;
    if (!real_use_count(s, param) && type_allows_phi(m, ir_type_of(m, param)))
        return ir_undef(m, ir_type_of(m, param));
    Id common = ir_resolve(m, ir_arg(m, s->calls.data[0], position));
    vec_foreach(const Id, call, &s->calls)
        if (ir_resolve(m, ir_arg(m, *call, position)) != common)
            return 0;
    bool fits =
        ir_parent(m, common) == SECTION_GLOBALS && ir_type_of(m, common) == ir_type_of(m, param);
    return fits && !ir_has_decorations(m, param) ? common : 0;
}

static void drop_arguments(Signatures *s, const bool *dropped)
{
    vec_foreach(Id, call, &s->calls) {
        Inst *inst = ir_inst(s->m, *call);
        uint32_t kept = 1;
        for (uint32_t i = 1; i < inst->count; i++)
            if (!dropped[i])
                inst->args[kept++] = inst->args[i];
        ir_truncate_args(inst, kept);
    }
}

static void trace_parameters(Signatures *s, Id function)
{
    pointer_flow_begin(&s->flow, s->scratch);
    ir_foreach_param(s->m, function, param)
        pointer_flow_add_root(&s->flow, param);
    if (pointers_allow_arithmetic(s->m)) /* or else none can stray */
        pointer_flow_trace(&s->flow, function, NULL);
    pointer_flow_end(&s->flow);
}

static bool simplify_signature(Signatures *s, Id function)
{
    Module *m = s->m;
    bool *dropped = arena_zeroed(s->scratch, bool, ir_inst(m, s->calls.data[0])->count);
    bool changed = false;
    uint32_t position = 0;
    trace_parameters(s, function);
    ir_foreach_safe(m, ir_params(m, function), param) {
        Id substitute = substitute_for(s, param, ++position);
        dropped[position] = substitute != 0;
        if (substitute == param)
            ir_erase(m, param);
        else if (substitute)
            ir_replace(m, param, substitute);
        else if (can_pass_by_value(s, param, position))
            pass_by_value(s, function, param, position);
        else
            continue;
        changed = true;
    }
    if (!changed)
        return false;
    drop_arguments(s, dropped);
    ir_update_signature(m, function);
    ir_resolve_function(m, function);
    return true;
}

static bool find_calls(Signatures *s, const CallNode *node)
{
    const Module *m = s->m;
    s->calls.count = 0;
    uses_foreach(&s->uses, node->function, use) {
        if (ir_op(m, use->user) != OpFunctionCall)
            continue;
        if (!ir_is_editable(m, ir_function_of(m, use->user)))
            return false;
        vec_push(s->scratch, &s->calls, use->user);
    }
    return s->calls.count && !node->is_root && !node->recursive &&
           ir_is_editable(m, node->function) &&
           !(effects_on(m, node->function) & DECORATION_FORBIDS_EDITS);
}

Changes pass_simplify_parameters(Pass *pass)
{
    Module *m = pass->m;
    if (ir_first(m, SECTION_FUNCTIONS) == ir_last(m, SECTION_FUNCTIONS))
        return 0;
    CallGraph graph = calls_build(m, pass->scratch);
    Signatures s = {m, pass->scratch, uses_build(m, pass->scratch), pointer_flow_make(m), {0}};
    Changes changes = 0;
    /* Callees first: a caller's parameter, once it is a variable, must not pass for a temporary. */
    for (uint32_t i = 0; i < graph.count; i++)
        if (find_calls(&s, &graph.nodes[i]) && simplify_signature(&s, graph.nodes[i].function))
            changes = CHANGED_ALL;
    return changes;
}
