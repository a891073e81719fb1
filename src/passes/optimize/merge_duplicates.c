/* Keeps one of each type, constant and OpUndef that is declared several times. */
#include "passes/pass.h"

Changes pass_merge_duplicates(Pass *pass)
{
    return ir_merge_duplicates(pass->m) ? CHANGED_VALUES : 0;
}
