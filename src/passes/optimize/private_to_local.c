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
        else if (debug_described_global(m, inst))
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

static void scan_list(Localizer *l, Id container, Id function)
{
    const Module *m = l->m;
    bool runs_once = bitset_has(&l->entry_functions, function);
    ir_foreach(m, container, id) {
        const Inst *inst = ir_inst(m, id);
        if (op_takes_no_pointer(inst->op) || ir_is_debug_info(m, inst))
            continue;
        ir_foreach_id(inst, ref) {
            if (ir_storage_of(m, *ref) != StorageClassPrivate)
                continue;
            if (!runs_once || !accepts_any_storage(m, id, inst, ref) || inst->op == OpFunctionCall)
                bitset_remove(&l->candidates, pointer_root(m, *ref));
            else if (bitset_has(&l->candidates, *ref))
                vec_push(l->scratch, &l->references, (Reference){ref, function});
        }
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
    Localizer l = {m, scratch, {{.arena = scratch}}, {{.arena = scratch}}, {.arena = scratch}, {0}};
    if (!find_candidates(&l))
        return 0;
    scan_list(&l, SECTION_GLOBALS, 0);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            scan_list(&l, block, function);

    IndexMap locals = {.arena = scratch};
    IdVec functions = {0};
    vec_foreach(Reference, reference, &l.references) {
        Id variable = *reference->operand;
        if (!bitset_has(&l.candidates, variable))
            continue;
        if (ir_function_of(m, map_get(&locals, variable)) != reference->function)
            map_set(&locals, variable, add_local(&l, variable, reference->function));
        *reference->operand = map_get(&locals, variable);
        if (!functions.count || vec_last(&functions) != reference->function)
            vec_push(scratch, &functions, reference->function);
    }
    if (!functions.count)
        return 0;
    vec_foreach(Id, function, &functions)
        pointers_retype(m, *function);
    ir_trim_interfaces(m);
    debug_forget_erased(m);
    return CHANGED_VARIABLES | CHANGED_USES;
}
