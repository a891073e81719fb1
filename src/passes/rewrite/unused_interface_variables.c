#include "passes/pass.h"

Changes pass_remove_unused_interface_variables(Pass *pass)
{
    return entry_lists_update(pass->m, pass->scratch, pass->settings) ? CHANGED_USES : 0;
}
