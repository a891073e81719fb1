/* Making one of several. Equal declarations are found by hashing: operands come before their users,
 * so one walk in order also finds those that are equal only through merged operands. */
#include "ir/order.h"
#include "jobs/link/linker.h"

static bool is_mergeable_debug_info(const Module *m, const Inst *inst)
{
    switch (as_ext_inst(inst)->number) {
    case ExtDebugFunction:
    case ExtDebugLexicalBlock:
    case ExtDebugLocalVariable:
    case ExtDebugInlinedAt:
    case ExtDebugSourceContinued: return false;
    default: return !ir_is_debug_op(m, ir_inst(m, inst->next), ExtDebugSourceContinued);
    }
}

static bool is_mergeable(const Module *m, const Inst *inst)
{
    if (op_is_continuation(inst->op) || op_is_continuation(ir_op(m, inst->next)))
        return false;
    if (inst->parent != SECTION_GLOBALS)
        return true;
    if (ir_is_debug_info(m, inst))
        return is_mergeable_debug_info(m, inst);
    return op_is_type(inst->op) || op_is_constant(inst->op) || inst->op == OpUndef;
}

/* The first instruction that equals this one. Interning knows the plain types and constants. */
static Id first_equal(Linker *l, KeyTable *seen, Id id)
{
    const Inst *inst = ir_inst(l->m, id);
    if (ir_is_internable(l->m, id))
        return ir_index_global(l->m, id);
    if (!is_mergeable(l->m, inst))
        return id;
    keys_put(seen, WORDS((uint32_t)inst->count << 16 | inst->op, inst->type));
    keys_put(seen, inst->args, inst->count);
    /* Reflection shows a struct's names, so they tell structs apart until a symbol or a resource
     * needs two to be one. */
    if (inst->annotations)
        link_put_annotations(
            l, seen, id, inst->op == OpTypeStruct ? KEY_DECORATIONS_AND_NAMES : KEY_DECORATIONS);
    return keys_first(seen, id);
}

static void merge_equals(Linker *l, KeyTable *seen, Section section)
{
    Module *m = l->m;
    ir_foreach(m, section, id) {
        Inst *inst = ir_inst(m, id);
        inst->type = ir_resolve(m, inst->type);
        ir_resolve_args(m, inst);
        Id first = first_equal(l, seen, id);
        if (first == id)
            continue;
        if (inst->annotations && inst->op != OpTypeStruct)
            link_merge_annotations(l, first, id);
        ir_replace(m, id, first);
    }
}

/* A pointer may now have been merged into one that is known already. */
static void remove_needless_forward_pointers(Linker *l)
{
    Module *m = l->m;
    BitSet known = bitset_make(l->arena, m->id_count);
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (ir_op(m, id) != OpTypeForwardPointer)
            bitset_add(&known, id);
        else if (!bitset_add(&known, ir_as_forward_pointer(m, id)->pointer_type))
            ir_erase(m, id);
    }
}

static bool has_merged_forward_pointer(const Module *m)
{
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpTypeForwardPointer &&
            ir_is_erased(m, ir_as_forward_pointer(m, id)->pointer_type))
            return true;
    return false;
}

static void merge_equal_globals(Linker *l)
{
    /* The types that name a pointer before it is defined may be equal only once it is merged. */
    for (bool again = true; again;) {
        KeyTable seen = keys_make(l->arena);
        ir_restart_interning(l->m);
        merge_equals(l, &seen, SECTION_GLOBALS);
        again = has_merged_forward_pointer(l->m);
        ir_resolve_module(l->m);
    }
    remove_needless_forward_pointers(l);
    if (l->m->version >= VERSION(1, 4))
        ir_weaken_logical_copies(l->m);
}

void link_remove_duplicates(Linker *l)
{
    static const Section sections[] = {SECTION_CAPABILITIES, SECTION_EXTENSIONS, SECTION_IMPORTS,
                                       SECTION_MEMORY_MODEL, SECTION_SOURCES,    SECTION_PROCESSES};
    KeyTable seen = keys_make(l->arena);
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        merge_equals(l, &seen, sections[i]);
    ir_refresh_capabilities(l->m);
    merge_equal_globals(l);
}

Id link_survivor(Linker *l, Id id)
{
    Id survivor = id;
    while (map_get(&l->merged_into, survivor))
        survivor = map_get(&l->merged_into, survivor);
    while (id != survivor) {
        Id next = map_get(&l->merged_into, id);
        map_set(&l->merged_into, id, survivor);
        id = next;
    }
    return survivor;
}

void link_plan_merge(Linker *l, Id kept, Id gone)
{
    kept = link_survivor(l, kept);
    gone = link_survivor(l, gone);
    if (kept == gone)
        return;
    map_set(&l->merged_into, gone, kept);
    vec_push(l->arena, &l->merged, gone);
}

void link_make_merges(Linker *l)
{
    Module *m = l->m;
    if (!l->merged.count)
        return;
    vec_foreach(const Id, gone, &l->merged) {
        Id kept = link_survivor(l, *gone);
        if (ir_op(m, kept) != OpFunction && ir_linkage(m, *gone, NULL) != LinkageTypeImport)
            link_merge_annotations(l, kept, *gone);
        ir_replace(m, *gone, kept);
    }
    l->merged.count = 0;
    merge_equal_globals(l);
    ir_order_globals(m);
}
