/* Makes a Private variable local to each function that uses it, if those are all entry points and
 * so run once for each invocation. */
#include "analysis/decorations.h"
#include "analysis/pointer_flow.h"
#include "edit/debug_info.h"
#include "edit/pointers.h"
#include "passes/pass.h"

typedef struct Reference {
    Id *operand;
    Id function;
} Reference;

typedef struct Localizer {
    Module *m;
    Arena *scratch;
    BitSet candidates, entry_functions;
    uint32_t *is_private; /* for the candidates, and the chains from them */
    IdVec chains;
    IndexMap descriptions;     /* from a variable to its DebugGlobalVariable */
    VEC(Reference) references; /* to the variables themselves, function by function */
} Localizer;

static bool find_candidates(Localizer *l)
{
    const Module *m = l->m;
    bool any = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        if (inst->op == OpVariable && as_variable(inst)->storage == StorageClassPrivate &&
            ir_pointee_of(m, id) && !ir_is_pinned(m, id) &&
            ir_linkage(m, id, NULL) == IR_NO_LINKAGE &&
            !(effects_on(m, id) & DECORATION_FORBIDS_EDITS))
            any |= bitset_add(&l->candidates, id);
        else if (op_is_ext_inst(inst->op) && debug_described_global(m, inst))
            map_set(&l->descriptions, debug_described_global(m, inst), id);
    }
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        Id function = ir_view_entry_point(m, id).function;
        if (any && ir_is_editable(m, function) && !ir_is_exported(m, function))
            bitset_add(&l->entry_functions, function);
    }
    return any;
}

/* Whether the operand's storage class can change without the instruction's meaning doing so. */
static bool accepts_any_storage(const Module *m, Id id, const Inst *inst, const Id *operand)
{
    if (op_is_access_chain(inst->op) || inst->op == OpCopyObject)
        return pointer_root(m, id) == pointer_root(m, *operand) && ir_pointee_of(m, id);
    if (inst->op == OpLoad || inst->op == OpStore)
        return operand == &as_access(inst)->pointer;
    uint32_t glsl = ir_glsl_op(m, inst);
    return inst->op == OpCopyMemory || glsl == GlslModf || glsl == GlslFrexp ||
           ir_is_opaque_type(m, ir_pointee_of(m, *operand));
}

static void note_operands(Localizer *l, Id id, Id function)
{
    const Module *m = l->m;
    const Inst *inst = ir_inst(m, id);
    if (ir_is_debug_info(m, inst))
        return;
    bool runs_once = bitset_has(&l->entry_functions, function);
    ir_foreach_id(inst, ref) {
        if (ir_storage_of(m, *ref) != StorageClassPrivate)
            continue;
        if (!runs_once || !accepts_any_storage(m, id, inst, ref) || inst->op == OpFunctionCall)
            bitset_remove(&l->candidates, pointer_root(m, *ref));
        else if (bitset_has(&l->candidates, *ref))
            vec_push(l->scratch, &l->references, (Reference){ref, function});
    }
    l->is_private[id] = ir_storage_of(m, id) == StorageClassPrivate;
    if (l->is_private[id] && (op_is_access_chain(inst->op) || inst->op == OpCopyObject))
        vec_push(l->scratch, &l->chains, id);
}

static void scan_module(Localizer *l)
{
    const Module *m = l->m;
    l->is_private = ir_map(m, l->scratch).values;
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (op_is_type(ir_op(m, id)) || ir_op(m, id) == OpConstant)
            continue;
        note_operands(l, id, 0);
    }
    /* The order of the CFG has each chain before its uses, but for phis. */
    ir_foreach_function(m, function) {
        bool is_in_order = ir_is_editable(m, function);
        Cfg cfg = is_in_order ? cfg_of(m, function) : (Cfg){0};
        for (BlockIndex b = CFG_ENTRY; b <= cfg.count; b++)
            ir_foreach(m, cfg.blocks[b].label, id)
                if (ir_may_name_any(ir_inst(m, id), l->is_private) || ir_op(m, id) == OpPhi ||
                    !cfg_is_reachable(&cfg, b))
                    note_operands(l, id, function);
        if (!is_in_order)
            ir_foreach_in_function(m, function, id)
                note_operands(l, id, function);
    }
}

/* The first function gets the variable itself, and each other one a copy. */
static Id add_local(Localizer *l, Id variable, Id function)
{
    Module *m = l->m;
    Id local = variable, entry = ir_entry_block(m, function);
    if (ir_function_of(m, variable)) {
        local = ir_clone(m, ir_inst(m, variable));
        ir_copy_annotations(m, variable, local);
    }
    Inst *inst = ir_inst(m, local);
    inst->type = ir_type_pointer(m, StorageClassFunction, ir_pointee_of(m, variable));
    as_variable(inst)->storage = StorageClassFunction;
    ir_insert(m, entry, ir_first(m, entry), local);
    if (map_get(&l->descriptions, variable))
        debug_declare_former_global(m, map_get(&l->descriptions, variable), local);
    return local;
}

Changes pass_private_to_local(Pass *pass)
{
    Module *m = pass->m;
    Arena *scratch = pass->scratch;
    Localizer l = {
        m, scratch, {{.arena = scratch}}, {{.arena = scratch}}, .descriptions = {.arena = scratch}};
    if (!find_candidates(&l))
        return 0;
    scan_module(&l);

    IndexMap locals = {.arena = scratch};
    vec_foreach(Reference, reference, &l.references) {
        Id variable = *reference->operand;
        if (!bitset_has(&l.candidates, variable))
            continue;
        if (ir_function_of(m, map_get(&locals, variable)) != reference->function)
            map_set(&locals, variable, add_local(&l, variable, reference->function));
        *reference->operand = map_get(&locals, variable);
    }
    if (!locals.size)
        return 0;
    vec_foreach(const Id, chain, &l.chains)
        pointers_retype_chain(m, ir_inst(m, *chain));
    ir_trim_interfaces(m);
    debug_forget_erased(m);
    return CHANGED_VARIABLES | CHANGED_USES;
}
