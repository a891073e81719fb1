/* Leaves each function with one return. The inliner does this for what it inlines by itself. */
#include "edit/returns.h"
#include "passes/pass.h"

static Changes merge_in_function(void *state, Id function)
{
    Promoter *promoter = state;
    const Module *m = promoter->m;
    bool is_raw = m->context->flags & SPK_BEFORE_HLSL_LEGALIZATION;
    ReturnMerge merge = merge_returns(promoter, function, is_raw, &m->context->scratch);
    if (merge == RETURNS_STAY_APART)
        ir_report(m, SPK_WARNING, function,
                  "%s keeps its returns: merging them would put a resource or a pointer into a phi",
                  ir_describe(m, function));
    return merge == RETURNS_WERE_ONE ? 0 : CHANGED_ALL;
}

Changes pass_merge_return(Pass *pass)
{
    Promoter promoter = promoter_make(pass->m);
    return pass_each_function(pass, merge_in_function, &promoter);
}
