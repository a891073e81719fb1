/* Renumbering descriptor sets and bindings. */
#include <stdlib.h>

#include "analysis/globals.h"
#include "passes/rewrites/resources.h"

Changes pass_switch_descriptor_set(Pass *pass)
{
    Module *m = pass->m;
    const char *text = pass->options;
    Slot pair = resource_parse_pair(pass, &text, "FROM:TO");
    Changes changes = 0;
    ir_foreach(m, SECTION_DECORATIONS, id) {
        DecorationView view;
        if (ir_view_decoration(m, id, &view) && view.kind == DecorationDescriptorSet &&
            view.values[0] == pair.set) {
            view.values[0] = pair.binding;
            changes = CHANGED_OTHER;
        }
    }
    return changes;
}

typedef struct Binding {
    Slot slot;
    bool is_sampler;
    Id variable;
} Binding;

static int compare_bindings(const void *left, const void *right)
{
    const Binding *a = left, *b = right;
    if (a->slot.set != b->slot.set)
        return a->slot.set < b->slot.set ? -1 : 1;
    if (a->slot.binding != b->slot.binding)
        return a->slot.binding < b->slot.binding ? -1 : 1;
    return a->is_sampler - b->is_sampler;
}

/* Resources other than samplers that share a binding alias on purpose, and move together. */
static bool resolve_among(Pass *pass, const IdVec *variables)
{
    Module *m = pass->m;
    Binding *list = arena_array(pass->scratch, Binding, variables->count);
    uint32_t count = 0, assigned = 0;
    vec_foreach(const Id, variable, variables) {
        Slot slot;
        if (resource_slot(m, *variable, &slot)) {
            Id element = resource_element_type(m, ir_pointee_of(m, *variable));
            list[count++] = (Binding){slot, ir_op(m, element) == OpTypeSampler, *variable};
        }
    }
    qsort(list, count, sizeof *list, compare_bindings);

    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        if (!i || list[i].slot.set != list[i - 1].slot.set)
            assigned = list[i].slot.binding;
        else if (compare_bindings(&list[i], &list[i - 1]))
            assigned = MAX(assigned + 1, list[i].slot.binding);
        if (assigned != list[i].slot.binding) {
            ir_inst(m, ir_find_decoration(m, list[i].variable, IR_NO_MEMBER, DecorationBinding))
                ->args[2] = assigned;
            changed = true;
        }
    }
    return changed;
}

Changes pass_resolve_binding_conflicts(Pass *pass)
{
    Module *m = pass->m;
    GlobalUses uses = global_uses_build(m, pass->scratch);
    IdVec variables = {0};
    bool changed = false;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        variables.count = 0;
        global_uses_reach(&uses, WORDS(ir_view_entry_point(m, id).function), &variables);
        changed |= resolve_among(pass, &variables);
    }
    return changed ? CHANGED_OTHER : 0;
}
