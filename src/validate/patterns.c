#include "validate/patterns.h"

static void put_alternatives(Text *text, uint32_t bits, const char *const *names)
{
    for (; bits; bits &= bits - 1) {
        text_put(text, names[lowest_bit_index(bits)]);
        text_put(text, bits & (bits - 1) ? " or " : " ");
    }
}

static const char *describe_pattern(const Validator *v, Pattern pattern)
{
    static const char *const widths[] = {"8-bit", "16-bit", "32-bit", "64-bit"};
    static const char *const components[] = {"boolean", "integer", "unsigned integer", "float"};
    static const char *const forms[] = {"scalar",  "vector",    "matrix", "cooperative matrix",
                                        "pointer", "other type"};
    static const char *const relations[] = {
        "of the result's type",        "with as many components as the result",
        "as wide as the result",       "of the result's component type",
        "of the first operand's type", "as wide as the first operand",
        "that is a constant"};
    Text text = {.arena = v->arena};
    put_alternatives(&text, (pattern & ANY_WIDTH) / WIDTH_8, widths);
    if ((pattern & ANY_COMPONENT) != ANY_COMPONENT)
        put_alternatives(&text, pattern & ANY_COMPONENT & ~(pattern & OF_SIGNED ? OF_UNSIGNED : 0),
                         components);
    if ((pattern & ANY_FORM) != ANY_FORM)
        put_alternatives(&text, (pattern & ANY_FORM) / FORM_SCALAR, forms);
    else
        text_put(&text, "value ");
    if (pattern & LANES_FIELD)
        text_printf(&text, "of %u components ", (pattern & LANES_FIELD) >> LANES_SHIFT);
    for (uint32_t bits = pattern / RESULT_TYPE; bits; bits &= bits - 1) {
        text_put(&text, relations[lowest_bit_index(bits)]);
        text_put(&text, bits & (bits - 1) ? " and " : " ");
    }
    text.size--;
    return arena_printf(v->arena, "%s %s", strchr("8iu", text.data[0]) ? "an" : "a",
                        text_string(&text));
}

NOINLINE bool reject_arg(Validator *v, uint32_t index, const char *wanted)
{
    Id arg = v->inst->args[index];
    uint32_t number = index - first_operand(v) + 1;
    if (!has_trait(v, arg, IS_VALUE))
        return reject(v, "operand %u, %s, is not a value", number, ir_describe(v->m, arg));
    return reject(v, "operand %u, %s, must be %s, but has type %s", number, ir_describe(v->m, arg),
                  wanted, describe_type(v, type_of(v, arg)));
}

static bool fits_relations(const Validator *v, Id arg, Pattern pattern)
{
    const Fact *fact = &v->facts[arg];
    Id result = v->inst->type;
    if (fact->type != result &&
        (pattern & RESULT_TYPE || (pattern & RESULT_LANES && !same_lanes(v, arg, result)) ||
         (pattern & RESULT_WIDTH && fact->width != v->facts[result].width) ||
         (pattern & RESULT_COMPONENT && component_of(v, fact->type) != component_of(v, result))))
        return false;
    if (pattern < FIRST_TYPE)
        return true;
    const Fact *first = &v->facts[v->inst->args[first_operand(v)]];
    return !(pattern & FIRST_TYPE && fact->type != first->type) &&
           !(pattern & FIRST_WIDTH && fact->width != first->width) &&
           !(pattern & CONSTANT && !(fact->traits & IS_CONSTANT));
}

static inline bool match_arg(Validator *v, uint32_t index, Pattern pattern)
{
    Id arg = v->inst->args[index];
    if (pattern == SAME && type_of(v, arg) == v->inst->type)
        return true;
    return (has_trait(v, arg, IS_VALUE) && fits(v, arg, pattern) &&
            fits_relations(v, arg, pattern)) ||
           reject_arg(v, index, describe_pattern(v, pattern));
}

bool expect_arg(Validator *v, uint32_t index, Pattern pattern)
{
    return match_arg(v, index, pattern);
}

bool expect_result(Validator *v, Pattern pattern)
{
    return require(v, fits(v, v->inst->type, pattern), "the result must be %s, but has type %s",
                   describe_pattern(v, pattern), describe_type(v, v->inst->type));
}

bool expect_arg_type(Validator *v, uint32_t index, Id type)
{
    return (type && arg_type(v, index) == type) ||
           reject_arg(v, index, arena_printf(v->arena, "of type %s", describe_type(v, type)));
}

bool expect_result_type(Validator *v, Id type)
{
    return require(v, v->inst->type == type, "the result must be of type %s, but has type %s",
                   describe_type(v, type), describe_type(v, v->inst->type));
}

bool expect_args(Validator *v, uint32_t first, const Pattern *patterns, uint32_t count)
{
    for (uint32_t i = 0; i < count && first + i < v->inst->count; i++)
        if (!expect_arg(v, first + i, patterns[i]))
            return false;
    return true;
}

void expect_signature(Validator *v, const Signature *signature, uint32_t first)
{
    if (signature->result && !expect_result(v, signature->result))
        return;
    for (const Pattern *pattern = signature->operands; *pattern; pattern++)
        if (!match_arg(v, first++, *pattern))
            return;
    if (signature->check)
        signature->check(v);
}
