#include "edit/entry_lists.h"

#include "analysis/decorations.h"
#include "ir/ir.h"

typedef struct Lister {
    Module *m;
    Arena *scratch;
    PassSettings keep;
    GlobalUses *uses;
    BitSet active;               /* what does something without being used */
    IndexMap used_by, listed_by; /* from a variable to the newest such entry point */
    IdVec used, list;
} Lister;

static bool is_stage_variable(const Module *m, Id variable)
{
    uint32_t storage = ir_storage_of(m, variable);
    return storage == StorageClassInput || storage == StorageClassOutput;
}

static bool is_preserved(const Lister *l, Id variable)
{
    /* An unknown instruction may be a call, and then not every use is seen. */
    if (l->m->first_unknown)
        return true;
    if (bitset_has(&l->active, variable) && !ir_is_exported(l->m, variable))
        return true;
    if (ir_has_decoration(l->m, variable, DecorationBinding))
        return l->keep.preserve_bindings;
    return l->keep.preserve_interface;
}

static void list_once(Lister *l, Id entry_point, Id variable)
{
    if (map_get(&l->listed_by, variable) == entry_point ||
        (l->m->version < VERSION(1, 4) && !is_stage_variable(l->m, variable)))
        return;
    map_set(&l->listed_by, variable, entry_point);
    vec_push(l->scratch, &l->list, variable);
}

static bool update_entry_point(Lister *l, Id entry_point)
{
    EntryPointView view = ir_view_entry_point(l->m, entry_point);
    l->used.count = l->list.count = 0;
    global_uses_reach(l->uses, &view.function, 1, &l->used);
    vec_foreach(const Id, variable, &l->used)
        map_set(&l->used_by, *variable, entry_point);

    for (uint32_t i = 0; i < view.interface_count; i++) {
        Id variable = view.interface[i];
        if (map_get(&l->used_by, variable) == entry_point || is_preserved(l, variable))
            list_once(l, entry_point, variable);
    }
    uint32_t kept = l->list.count;
    vec_foreach(const Id, variable, &l->used)
        list_once(l, entry_point, *variable);
    if (kept == view.interface_count && kept == l->list.count)
        return false;
    ir_set_interface(l->m, entry_point, l->list.data, l->list.count);
    return true;
}

bool entry_lists_update_from(Module *m, GlobalUses *uses, PassSettings keep)
{
    Lister l = {.m = m,
                .scratch = uses->arena,
                .keep = keep,
                .uses = uses,
                .active = effects_without_use(m, uses->arena),
                .used_by = {.arena = uses->arena},
                .listed_by = {.arena = uses->arena}};
    bool changed = false;
    ir_foreach(m, SECTION_ENTRY_POINTS, entry_point)
        changed |= update_entry_point(&l, entry_point);
    return changed;
}

bool entry_lists_update(Module *m, Arena *scratch, PassSettings keep)
{
    if (!ir_first(m, SECTION_ENTRY_POINTS))
        return false;
    GlobalUses uses = global_uses_build(m, scratch);
    return entry_lists_update_from(m, &uses, keep);
}
