/* Specialization constants: giving them values, making them ordinary constants, and folding the
 * declarations that are computed from them. Each changes in place, so names stay. */
#include "passes/rewrite/specialize.h"

#include "analysis/constants.h"
#include "analysis/spec_keys.h"
#include "analysis/types.h"
#include "ir/order.h"
#include "passes/pass.h"
#include "spirv/literals.h"
#include "validate/validate.h"

static bool is_scalar_spec_constant(const Module *m, Id id)
{
    uint32_t op = ir_op(m, id);
    return (op == OpSpecConstant || op == OpSpecConstantTrue || op == OpSpecConstantFalse) &&
           !ir_is_pinned(m, id);
}

void specialize_default(Module *m, Id constant, const char *key, const char *value)
{
    const Inst *type = ir_inst(m, ir_type_of(m, constant));
    const char *wanted = "true or false";
    if (type->op == OpTypeBool) {
        bool is_true = strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
        if (is_true || strcmp(value, "false") == 0 || strcmp(value, "0") == 0) {
            ir_rewrite(m, constant, is_true ? OpSpecConstantTrue : OpSpecConstantFalse, NULL, 0);
            return;
        }
    } else {
        LiteralType literal = literal_type(type->op, type->args, type->count);
        uint64_t bits;
        if (literal.kind != LITERAL_NONE &&
            literal_parse(value, strlen(value), literal, &bits) == NUMERAL_OK) {
            const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
            ir_rewrite(m, constant, OpSpecConstant, words, literal_words(literal));
            return;
        }
        wanted = literal_type_name(m->arena, literal);
    }
    ir_fail(m, SPK_INVALID_ARGUMENT, constant, "specialization constant %s takes %s, not '%s'", key,
            wanted, value);
}

/* Whether it could be the value of any constant. Only the module says which it must suit. */
static bool assigns_literal(const Value *given)
{
    const char *text = given->parts[1].text;
    size_t length = strlen(text);
    uint64_t bits;
    FloatParts parts;
    return strcmp(text, "true") == 0 || strcmp(text, "false") == 0 ||
           numeral_parse_integer(text, length, 64, *text == '-', &bits) == NUMERAL_OK ||
           numeral_parse_decimal(text, length, &parts) ||
           numeral_parse_hex_float(text, length, &parts);
}

const ValueType spec_value = {
    "ID=VALUE",
    "a specialization constant's id or name and value, as in 3=1.5 or SHADOWS=true",
    .fields = {{FIELD_KEY, .most = UINT32_MAX}, {FIELD_TEXT, .sign = '='}},
    .check = assigns_literal,
    .separators = " \t\r\n,",
    .empty_list = ""};

const ValueType spec_default_value = {
    "\"ID:VALUE ...\"",
    "a specialization constant's id and value, as in 3:1.5 or 4:true",
    .fields = {{FIELD_INTEGER, .most = UINT32_MAX}, {FIELD_TEXT, .sign = ':'}},
    .check = assigns_literal,
    .separators = " \t\r\n,",
    .empty_list = ""};

/* Returns the constants that got a value. */
static IdVec set_defaults(Pass *pass)
{
    Module *m = pass->m;
    IdVec constants = {0};
    vec_foreach(const Value, given, &pass->value->items) {
        const Part *name = &given->parts[0];
        SpecKey key = {name->is_name ? name->text : NULL, (uint32_t)name->number};
        ir_foreach(m, SECTION_GLOBALS, id) {
            if (is_scalar_spec_constant(m, id) && spec_key_picks(m, key, id)) {
                specialize_default(m, id, name->text, given->parts[1].text);
                vec_push(pass->scratch, &constants, id);
            }
        }
    }
    return constants;
}

static bool freeze(Module *m, Id id)
{
    if (!is_scalar_spec_constant(m, id))
        return false;
    const Inst *inst = ir_inst(m, id);
    uint32_t op = inst->op == OpSpecConstant       ? OpConstant
                  : inst->op == OpSpecConstantTrue ? OpConstantTrue
                                                   : OpConstantFalse;
    ir_rewrite(m, id, op, inst->args, inst->count);
    ir_remove_decoration(m, id, IR_NO_MEMBER, DecorationSpecId);
    return true;
}

/* An ordinary constant or OpUndef with this value, or zero. Recurses no deeper than types nest. */
static Id declare_value(Module *m, ConstantValue value)
{
    if (value.form == VALUE_DECLARED)
        return value.id;
    if (!value.form || !type_allows_phi(m, value.type))
        return 0;
    if (value.form == VALUE_SCALAR)
        return ir_const_scalar(m, value.type, value.bits);
    if (value.form == VALUE_NULL || value.form == VALUE_UNDEFINED)
        return (value.form == VALUE_NULL ? ir_const_null : ir_undef)(m, value.type);
    uint32_t count = ir_element_count(m, value.type);
    Id *parts = arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        if (!(parts[i] = declare_value(m, constant_element(m, value, i))))
            return 0;
    return ir_const_composite(m, value.type, parts, count);
}

static bool fold_declaration(Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    if ((inst->op != OpSpecConstantOp && inst->op != OpSpecConstantComposite &&
         inst->op != OpSpecConstantCompositeReplicateEXT) ||
        ir_is_pinned(m, id) || op_is_continuation(ir_op(m, inst->next)))
        return false;
    ir_foreach_id(inst, ref)
        if (!ir_is_constant(m, *ref) && ir_op(m, *ref) != OpUndef)
            return false;

    if (inst->op != OpSpecConstantOp) {
        bool lists_parts = inst->op == OpSpecConstantComposite;
        ir_rewrite(m, id, lists_parts ? OpConstantComposite : OpConstantCompositeReplicateEXT,
                   inst->args, inst->count);
        return true;
    }
    const Inst *result = ir_inst(m, declare_value(m, constant_evaluate(m, id, m->arena)));
    if (!op_is_plain_constant(result->op) || result->type != inst->type)
        return false;
    ir_rewrite(m, id, result->op, result->args, result->count);
    return true;
}

static bool change_each(Module *m, bool (*change)(Module *, Id))
{
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id)
        changed |= change(m, id);
    return changed;
}

static void check_lengths(const Module *m)
{
    ir_foreach(m, SECTION_GLOBALS, id) {
        uint64_t bits;
        Id length = ir_op(m, id) == OpTypeArray ? ir_as_array_type(m, id)->length : 0,
           type = ir_type_of(m, length);
        if (ir_const_bits(m, length, &bits) &&
            (!bits || (OPERAND_OR_ZERO(m, type, IntType, is_signed) &&
                       sign_extend(bits, ir_scalar_width(m, type)) < 0)))
            ir_fail(m, SPK_INVALID_INPUT, id,
                    "with these values, the array's length is less than 1");
    }
}

/* Rules that wait for a specialization constant's value apply now, and later passes rely on some.
 */
static Changes settle(Module *m, bool changed, ValidationLevel level)
{
    if (!changed)
        return 0;
    check_lengths(m);
    ir_order_globals(m);
    ir_merge_duplicates(m);
    if (!validate_module(m, m->context->flags & SPK_SKIP_VALIDATION ? VALIDATE_ESSENTIALS : level))
        fail(m->context, SPK_INVALID_INPUT,
             "with these values of its specialization constants, the module is not valid");
    return CHANGED_VALUES | CHANGED_VARIABLES | CHANGED_USES;
}

/* Where no target is named, values must not spoil a module for Vulkan. */
static bool must_stay_fit_for_vulkan(const Module *m)
{
    Id id = ir_first(m, SECTION_GLOBALS);
    while (id && !is_scalar_spec_constant(m, id))
        id = ir_next(m, id);
    return id && m->context->target == target_table && !(m->context->flags & SPK_SKIP_VALIDATION) &&
           validate_suits(m, target_newest_vulkan());
}

static Changes settle_frozen(Module *m, bool changed, bool was_fit)
{
    Changes changes = settle(m, changed, VALIDATE_RULES);
    if (changed && was_fit && !validate_suits(m, target_newest_vulkan())) {
        m->context->target = target_newest_vulkan(); /* so that the errors are told */
        settle(m, changed, VALIDATE_RULES);
    }
    return changes;
}

Changes pass_spec(Pass *pass)
{
    bool was_fit = must_stay_fit_for_vulkan(pass->m);
    IdVec constants = set_defaults(pass);
    vec_foreach(const Id, constant, &constants)
        freeze(pass->m, *constant);
    if (constants.count)
        change_each(pass->m, fold_declaration);
    return settle_frozen(pass->m, constants.count != 0, was_fit);
}

static void set_bits(Module *m, Id constant, uint64_t bits)
{
    Id type = ir_type_of(m, constant);
    if (ir_op(m, type) == OpTypeBool) {
        ir_rewrite(m, constant, bits ? OpSpecConstantTrue : OpSpecConstantFalse, NULL, 0);
    } else if (ir_scalar_width(m, type) <= 64) {
        const Inst *value = ir_inst(m, ir_const_scalar(m, type, bits));
        ir_rewrite(m, constant, OpSpecConstant, value->args, value->count);
    }
}

void specialize_by_bits(Module *m, const spk_spec_value *values, size_t count)
{
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        uint32_t spec_id;
        if (!is_scalar_spec_constant(m, id) ||
            !ir_decoration_value(m, id, IR_NO_MEMBER, DecorationSpecId, &spec_id))
            continue;
        size_t i = count;
        while (i && values[i - 1].id != spec_id)
            i--;
        if (i) {
            set_bits(m, id, values[i - 1].bits);
            changed |= freeze(m, id);
        }
    }
    if (changed)
        change_each(m, fold_declaration);
    settle(m, changed, VALIDATE_ESSENTIALS);
}

Changes pass_set_spec_const_default_value(Pass *pass)
{
    return set_defaults(pass).count ? CHANGED_OTHER : 0;
}

Changes pass_freeze_spec_const(Pass *pass)
{
    bool was_fit = must_stay_fit_for_vulkan(pass->m);
    return settle_frozen(pass->m, change_each(pass->m, freeze), was_fit);
}

Changes pass_fold_spec_const_op_composite(Pass *pass)
{
    return settle(pass->m, change_each(pass->m, fold_declaration), VALIDATE_RULES);
}
