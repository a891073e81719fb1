/* Blocks come after those that dominate them, so one walk meets each pointer before its uses. */
#include "edit/pointers.h"
#include "ir/order.h"
#include "jobs/link/linker.h"

static void retype_use(Module *m, BitSet *pointers, Id id)
{
    Inst *inst = ir_inst(m, id);
    bool is_use = false;
    ir_foreach_id(inst, ref)
        is_use |= bitset_has(pointers, *ref);
    if (!is_use)
        return;
    if (inst->op == OpFunctionCall || inst->op == OpReturnValue ||
        (inst->op == OpStore && bitset_has(pointers, as_store(inst)->value)))
        ir_fail(m, SPK_UNSUPPORTED, id,
                "linking has to change this pointer's type, and cannot follow it here; run "
                "'spvkit opt --legalize-hlsl' on the module first");
    if (!op_is_access_chain(inst->op) && inst->op != OpCopyObject)
        pointers_convert_access(m, id);
    else if (pointers_retype_chain(m, inst))
        bitset_add(pointers, id);
}

void link_retype_uses(Module *m, BitSet *pointers)
{
    ir_foreach_function(m, function)
        ir_foreach_in_function(m, function, id)
            retype_use(m, pointers, id);
    ir_resolve_module(m);
    ir_order_globals(m);
}
