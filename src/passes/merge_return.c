/* Leaves each function with one return. The inliner does this for what it inlines by itself. */
#include "passes/pass.h"
#include "transform/returns.h"

typedef struct MergeReturn {
    Promoter promoter;
    Arena *scratch;
} MergeReturn;

static Changes merge_in_function(void *state, Id function)
{
    MergeReturn *s = state;
    return merge_returns(&s->promoter, function, s->scratch) ? CHANGED_ALL : 0;
}

Changes pass_merge_return(Pass *pass)
{
    MergeReturn state = {promoter_make(pass->m), pass->scratch};
    return pass_each_function(pass, merge_in_function, &state);
}
