/* The operands of NonSemantic.ClspvReflection. */
#include "validate/rules/rules.h"

enum {
    KERNEL = 1,
    ARGUMENT_INFO,
    KERNEL_DETAILS_VERSION = 5 /* from which a Kernel has more than a function and a name */
};

/* The instructions up to `last`, after those of the row before. Each operand has a letter:
 * a function, a string, an unsigned constant, a Kernel or an ArgumentInfo. The last repeats. */
static const struct {
    uint8_t last, version;
    const char *letters;
} rows[] = {{1, 1, "fsuus"},  {2, 1, "ssuuu"}, {4, 1, "KuuuA"},   {6, 1, "KuuuuuA"},
            {11, 1, "KuuuA"}, {20, 1, "uuu"},  {22, 1, "uus"},    {23, 1, "uuu"},
            {24, 1, "Kuuu"},  {25, 2, "u"},    {26, 3, "KuuuA"},  {27, 3, "KuuuuuA"},
            {28, 3, "uus"},   {29, 3, "uuu"},  {33, 3, "Kuuuuu"}, {35, 4, "KuuuA"},
            {37, 5, "uus"},   {38, 5, "usu"},  {40, 5, "uuu"},    {41, 5, "Kuuu"}};

static bool is_sibling(const Validator *v, const Inst *inst, uint32_t number)
{
    return op_is_ext_inst(inst->op) && as_ext_inst(inst)->set == as_ext_inst(v->inst)->set &&
           as_ext_inst(inst)->number == number;
}

/* NULL if the operand fits. */
static const char *wanted_instead(const Validator *v, Id id, char letter)
{
    const Inst *inst = ir_inst(v->m, id);
    switch (letter) {
    case 'f': return inst->op == OpFunction ? NULL : "a function";
    case 's': return inst->op == OpString ? NULL : "an OpString";
    case 'K': return is_sibling(v, inst, KERNEL) ? NULL : "a Kernel of the same import";
    case 'A':
        return is_sibling(v, inst, ARGUMENT_INFO) ? NULL : "an ArgumentInfo of the same import";
    default:
        return inst->op == OpConstant && fits(v, id, UINT32) ? NULL : "a 32-bit unsigned constant";
    }
}

/* Returns whether the pair is new. */
static bool add_kernel(Validator *v, Id function, const char *name)
{
    WordVec key = {0};
    vec_push(v->arena, &key, function);
    ir_push_string(v->arena, &key, name);
    return add_key(v, &v->rules->kernels, key.data, key.count);
}

static void check_kernel(Validator *v)
{
    const Id *operands = as_ext_inst(v->inst)->operands;
    if (!v->rules->kernels.slots) {
        v->rules->kernels = hash_make(v->arena, 8);
        ir_foreach(v->m, SECTION_ENTRY_POINTS, id) {
            EntryPointView entry = ir_view_entry_point(v->m, id);
            if (entry.model == ExecutionModelGLCompute)
                add_kernel(v, entry.function, entry.name);
        }
    }
    require(v, !add_kernel(v, operands[0], ir_string_arg(ir_inst(v->m, operands[1]), 0)),
            "a Kernel must give the function and the name of a compute entry point");
}

void check_clspv_reflection(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t number = as_ext_inst(inst)->number, version = set_version(v), row = 0;
    require(v, ir_op(v->m, inst->type) == OpTypeVoid, "the result must be void");
    while (row < COUNT_OF(rows) && rows[row].last < number)
        row++;
    if (!number || row == COUNT_OF(rows))
        return;
    uint32_t needed =
        number == KERNEL && inst->count > 4 ? KERNEL_DETAILS_VERSION : rows[row].version;
    require(v, version >= needed, "this needs version %u of its set", needed);
    const char *letter = rows[row].letters;
    for (uint32_t i = 2; i < inst->count; i++, letter += letter[1] != '\0') {
        const char *wanted = wanted_instead(v, inst->args[i], *letter);
        if (!require(v, !wanted, "operand %u must be %s", i - 1, wanted))
            return;
    }
    if (number == KERNEL && inst->count >= 4)
        check_kernel(v);
}
