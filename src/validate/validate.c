#include "validate/validate.h"

bool validate_module(const Module *m, ValidationLevel level)
{
    (void)level;
    return m->context->error_count == 0;
}
