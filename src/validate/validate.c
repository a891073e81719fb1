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

typedef struct Question {
    const Module *m;
    const Target *target;
} Question;

static void ask(Context *context, void *argument)
{
    const Question *question = argument;
    context->target = question->target;
    context->flags &= ~(uint32_t)SPK_WARNINGS_AS_ERRORS;
    if (!validate_module(question->m, VALIDATE_RULES))
        fail_reported(context, SPK_INVALID_INPUT);
}

bool validate_suits(const Module *m, const Target *target)
{
    return context_try_quietly(m->context, ask, &(Question){m, target}) == SPK_OK;
}
