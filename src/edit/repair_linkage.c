#include "edit/repair_linkage.h"

#include "ir/ir.h"

static bool same_values(const DecorationView *a, const DecorationView *b)
{
    return strcmp((const char *)a->values, (const char *)b->values) == 0 &&
           a->values[a->value_count - 1] == b->values[b->value_count - 1];
}

static const char *describe(const Module *m, const DecorationView *view)
{
    return arena_printf(
        m->arena, "\"%s\" %s", (const char *)view->values,
        grammar_enumerant_name(OPERAND_LINKAGE_TYPE, view->values[view->value_count - 1]));
}

/* Returns false if the target's decorations disagree. */
static bool repair_target(Module *m, Id target)
{
    DecorationView kept = {0};
    bool repeated = false;
    ir_foreach_decoration_of(m, target, view) {
        if (view.kind != DecorationLinkageAttributes || view.member != IR_NO_MEMBER)
            continue;
        if (!kept.values) {
            kept = view;
        } else if (!same_values(&kept, &view)) {
            const char *first = describe(m, &view), *second = describe(m, &kept);
            ir_report(m, SPK_ERROR, 0, "%s has two LinkageAttributes that disagree: %s and %s",
                      ir_describe(m, target), first, second);
            return false;
        } else {
            if (!ir_parent(m, view.id)) /* it comes from a group */
                ir_flatten_decoration_groups(m);
            ir_erase(m, view.id);
            repeated = true;
        }
    }
    if (repeated)
        ir_report(m, SPK_WARNING, 0, "%s has the same LinkageAttributes twice; one is kept",
                  ir_describe(m, target));
    return true;
}

void repair_linkage(Module *m)
{
    if (!ir_has_capability(m, CapabilityLinkage))
        return;
    bool agree = true;
    ir_foreach(m, SECTION_GLOBALS, id)
        if (op_is_variable(ir_op(m, id)))
            agree &= repair_target(m, id);
    ir_foreach_function(m, function)
        agree &= repair_target(m, function);
    if (!agree)
        fail_reported(m->context, SPK_INVALID_INPUT);
}
