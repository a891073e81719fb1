#include "validate/validator.h"

static void run_checks(Context *context, void *argument)
{
    Validator *v = argument;
    v->facts = arena_zeroed(&context->scratch, Fact, v->m->id_count);
    check_globals(v);
    check_preamble(v);
    check_functions(v);
    if (v->level != VALIDATE_ESSENTIALS && !v->error_count)
        check_rules(v);
}

bool validate_module(const Module *m, ValidationLevel level)
{
    Context *context = m->context;
    ArenaMark mark = arena_mark(&context->scratch);
    Validator v = {.m = m, .arena = &context->scratch, .level = level};
    spk_status status = context_try(context, run_checks, &v);
    arena_release(&context->scratch, mark);
    if (status == SPK_OUT_OF_MEMORY)
        fail_reported(context, status);
    return !v.error_count;
}
