/* HLSL front ends type a pointer before they know which variable it comes from. */
#include "edit/pointers.h"
#include "passes/pass.h"

Changes pass_fix_storage_classes(Pass *pass)
{
    Module *m = pass->m;
    bool changed = false;
    ir_foreach_function(m, function)
        changed |= pointers_retype(m, function);
    return changed ? CHANGED_ALL : 0;
}
