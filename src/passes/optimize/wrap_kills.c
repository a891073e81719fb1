/* The inliner does this for what it inlines by itself. */
#include "edit/kills.h"
#include "passes/pass.h"

Changes pass_wrap_kills(Pass *pass)
{
    return kills_wrap(pass->m, pass->scratch) ? CHANGED_BRANCHES : 0;
}
