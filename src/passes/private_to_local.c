/* Makes a Private variable local to the function that alone uses it, if that is an entry point and
 * so runs once for each invocation. */
#include "analysis/memory.h"
#include "passes/pass.h"
#include "transform/debug_info.h"

enum {
    OWNER_NOT_KNOWN = 1, /* no function has this id */
    OWNER_NONE = 2
};

typedef struct Localizer {
    Module *m;
    Arena *scratch;
    IndexMap owners; /* for each candidate, the function that uses it */
    BitSet entry_functions;
    IdVec variables, chains;
} Localizer;

static void claim(Localizer *l, Id pointer, Id function)
{
    Id variable = memory_root(l->m, pointer);
    Id owner = map_get(&l->owners, variable);
    if (owner && owner != function)
        map_set(&l->owners, variable, owner == OWNER_NOT_KNOWN ? function : OWNER_NONE);
}

/* Whether the operand's storage class can change without the instruction's meaning doing so. */
static bool accepts_any_storage(const Module *m, Id id, const Inst *inst, uint32_t index)
{
    if (op_is_access_chain(inst->op))
        return memory_root(m, id) == memory_root(m, inst->args[0]) && ir_pointee_of(m, id);
    if (inst->op == OpLoad || inst->op == OpStore)
        return index == 0;
    uint32_t glsl = ir_glsl_op(m, inst);
    return inst->op == OpCopyMemory || glsl == GlslModf || glsl == GlslFrexp;
}

static void scan_list(Localizer *l, Id container, Id function)
{
    const Module *m = l->m;
    ir_foreach(m, container, id) {
        const Inst *inst = ir_inst(m, id);
        if (grammar_instruction(inst->op)->instruction_class == CLASS_ARITHMETIC ||
            ir_is_debug_info(m, inst))
            continue;
        ir_foreach_id(inst, ref) {
            if (ir_storage_of(m, *ref) != StorageClassPrivate)
                continue;
            bool understood = accepts_any_storage(m, id, inst, (uint32_t)(ref - inst->args));
            claim(l, *ref, understood ? function : OWNER_NONE);
            if (op_is_access_chain(inst->op))
                vec_push(l->scratch, &l->chains, id);
        }
    }
}

static Id new_owner(const Localizer *l, Id variable)
{
    Id owner = map_get(&l->owners, variable);
    return bitset_has(&l->entry_functions, owner) ? owner : 0;
}

static void retype(Module *m, Id pointer)
{
    ir_inst(m, pointer)->type = ir_type_pointer(m, StorageClassFunction, ir_pointee_of(m, pointer));
}

static void find_entry_functions(Localizer *l)
{
    const Module *m = l->m;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        Id function = ir_view_entry_point(m, id).function;
        if (ir_is_editable(m, function) && !ir_is_exported(m, function))
            bitset_add(&l->entry_functions, function);
    }
}

Changes pass_private_to_local(Pass *pass)
{
    Module *m = pass->m;
    Localizer l = {m,  pass->scratch, {.arena = pass->scratch}, {{.arena = pass->scratch}}, {0},
                   {0}};
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (ir_op(m, id) == OpVariable && ir_storage_of(m, id) == StorageClassPrivate &&
            ir_pointee_of(m, id) && !ir_is_pinned(m, id) &&
            ir_linkage(m, id, NULL) == IR_NO_LINKAGE) {
            vec_push(pass->scratch, &l.variables, id);
            map_set(&l.owners, id, OWNER_NOT_KNOWN);
        }
    }
    if (!l.variables.count)
        return 0;
    find_entry_functions(&l);
    scan_list(&l, SECTION_GLOBALS, OWNER_NONE);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            scan_list(&l, block, function);

    Changes changes = 0;
    vec_foreach(Id, variable, &l.variables) {
        if (!new_owner(&l, *variable))
            continue;
        Id entry = ir_entry_block(m, new_owner(&l, *variable));
        retype(m, *variable);
        ir_inst(m, *variable)->args[0] = StorageClassFunction;
        ir_insert(m, entry, ir_first(m, entry), *variable);
        changes = CHANGED_VARIABLES | CHANGED_USES;
    }
    if (!changes)
        return 0;
    vec_foreach(Id, chain, &l.chains)
        if (new_owner(&l, memory_root(m, *chain)))
            retype(m, *chain);
    ir_trim_interfaces(m);
    debug_forget_erased(m);
    return changes;
}
