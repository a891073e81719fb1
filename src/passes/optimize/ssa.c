/* Turns local variables into values and phis. */
#include "edit/promote.h"
#include "passes/applies.h"
#include "passes/pass.h"

typedef struct Ssa {
    Promoter promoter;
    Arena *scratch;
} Ssa;

static Changes promote_function(void *state, Id function)
{
    Ssa *ssa = state;
    return promote_variables(&ssa->promoter, function, ssa->scratch) ? CHANGED_VALUES | CHANGED_USES
                                                                     : 0;
}

const ValueType ssa_value = {"resources", CHOICE_FIELD({"resources", true}), .is_optional = true};

Changes pass_ssa(Pass *pass)
{
    if (!any_function(pass->m, has_locals))
        return 0;
    Ssa ssa = {promoter_make(pass->m), pass->scratch};
    ssa.promoter.any_type = pass->value.parts[0].number;
    return pass_each_function(pass, promote_function, &ssa);
}
