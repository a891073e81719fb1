/* Turns local variables into values and phis. */
#include "edit/promote.h"
#include "passes/applies.h"
#include "passes/pass.h"

static Changes promote_function(void *state, Id function)
{
    Promoter *promoter = state;
    bool changed = promote_variables(promoter, function, &promoter->m->context->scratch);
    return changed ? CHANGED_VALUES | CHANGED_USES : 0;
}

const ValueType ssa_value = {"resources", CHOICE_FIELD({"resources", true}), .is_optional = true};

Changes pass_ssa(Pass *pass)
{
    if (!any_function(pass->m, has_locals))
        return 0;
    Promoter promoter = promoter_make(pass->m);
    promoter.any_type = pass->value->parts[0].number;
    return pass_each_function(pass, promote_function, &promoter);
}
