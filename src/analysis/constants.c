#include "analysis/constants.h"

#include "analysis/decorations.h"
#include "ir/ir.h"

enum {
    MOST_REBUILT_PARTS = 4096,
    USUAL_OPERATIONS = 8
};

#define UNKNOWN ((ConstantValue){0})

/* Looking into values */

static ConstantValue declared(const Module *m, Id id)
{
    bool is_known = ir_is_constant(m, id) || ir_op(m, id) == OpUndef;
    return is_known ? (ConstantValue){VALUE_DECLARED, ir_type_of(m, id), .id = id} : UNKNOWN;
}

ConstantValue constant_element(const Module *m, ConstantValue composite, uint32_t index)
{
    if (!composite.form || index >= ir_element_count(m, composite.type))
        return UNKNOWN;
    ConstantValue element = {composite.form, ir_element_type(m, composite.type, index), {0}};
    if (composite.form == VALUE_LISTED || composite.form == VALUE_REPEATED)
        return composite.parts[composite.form == VALUE_LISTED ? index : 0];
    if (composite.form != VALUE_DECLARED)
        return element;
    switch (ir_op(m, composite.id)) {
    case OpConstantComposite: return declared(m, ir_arg(m, composite.id, index));
    case OpConstantCompositeReplicateEXT: return declared(m, ir_as_unary(m, composite.id)->value);
    case OpConstantNull: element.form = VALUE_NULL; return element;
    case OpUndef: element.form = VALUE_UNDEFINED; return element;
    default: return UNKNOWN;
    }
}

static bool scalar_bits(const Module *m, ConstantValue value, uint64_t *bits)
{
    if (value.form == VALUE_DECLARED)
        return ir_const_bits(m, value.id, bits);
    *bits = value.form == VALUE_SCALAR ? value.bits : 0;
    return ir_is_scalar_type(m, value.type) &&
           (value.form == VALUE_SCALAR || value.form == VALUE_NULL);
}

bool constant_shape(const Module *m, Id type, Constant *shape)
{
    bool matrix = ir_op(m, type) == OpTypeMatrix;
    uint32_t scalar = ir_op(m, ir_scalar_type(m, type));
    shape->kind = scalar == OpTypeFloat ? NUMBER_FLOAT
                  : scalar == OpTypeInt ? NUMBER_INT
                                        : NUMBER_BOOL;
    shape->width = scalar == OpTypeBool ? 1 : ir_scalar_width(m, type);
    shape->columns = matrix ? ir_element_count(m, type) : 1;
    shape->rows = ir_lane_count(m, matrix ? ir_element_type(m, type, 0) : type);
    return shape->width && !ir_is_encoded_float(m, type) &&
           (uint64_t)shape->rows * shape->columns <= LIMIT_VECTOR_COMPONENTS;
}

/* Recurses from matrix to column to component. */
static bool read_bits(const Module *m, ConstantValue value, uint64_t **bits)
{
    uint32_t count = ir_element_count(m, value.type);
    if (!count)
        return scalar_bits(m, value, (*bits)++);
    for (uint32_t i = 0; i < count; i++) {
        ConstantValue element = constant_element(m, value, i);
        if (element.type != ir_element_type(m, value.type, i) || !read_bits(m, element, bits))
            return false;
    }
    return true;
}

static bool read_numbers(const Module *m, ConstantValue value, Constant *numbers)
{
    uint64_t *bits = numbers->bits;
    return value.form && constant_shape(m, value.type, numbers) && read_bits(m, value, &bits);
}

bool constant_numbers(const Module *m, Id constant, Constant *numbers)
{
    return read_numbers(m, declared(m, constant), numbers);
}

/* Evaluating instructions */

bool constant_result_shapes(const Module *m, Id type, Constant *results)
{
    results[1].rows = 0;
    if (ir_op(m, type) != OpTypeStruct)
        return constant_shape(m, type, results);
    return ir_element_count(m, type) == 2 &&
           constant_shape(m, ir_element_type(m, type, 0), results) &&
           constant_shape(m, ir_element_type(m, type, 1), results + 1);
}

uint32_t constant_operands(const Module *m, const Inst *inst, const Id **operands)
{
    uint32_t count = inst->count;
    *operands = inst->args;
    switch (grammar_instruction(inst->op)->instruction_class) {
    case CLASS_ARITHMETIC:
    case CLASS_RELATIONAL_AND_LOGICAL:
    case CLASS_BIT:
    case CLASS_CONVERSION:
        while (count && !ir_arg_is_id(inst, count - 1))
            count--;
        return count <= MOST_COMPUTED_OPERANDS && inst->id_mask == low_bits(count) ? count : 0;
    case CLASS_EXTENSION:
        if (!ir_glsl_op(m, inst))
            return 0;
        *operands = as_ext_inst(inst)->operands;
        return REST_COUNT(inst, ExtInstOperands);
    default: return inst->op == OpTranspose;
    }
}

bool constant_compute(const Module *m, const FloatFreedoms *floats, Id id, const Constant *operands,
                      uint32_t count, Constant *results)
{
    const Inst *inst = ir_inst(m, id);
    uint32_t traits = value_traits(m, id), glsl = ir_glsl_op(m, inst);
    if ((traits & TRAIT_OTHER && effects_on(m, id) & DECORATION_FORBIDS_EDITS) ||
        !constant_result_shapes(m, inst->type, results))
        return false;

    /* Devices round these three as we do. For the others, a result that must match the device's in
     * another shader is computed only if it is exact. */
    bool correctly_rounded = inst->op == OpFAdd || inst->op == OpFSub || inst->op == OpFMul;
    bool through_half = inst->op == OpQuantizeToF16 || glsl == GlslPackHalf2x16;
    uint32_t width = ir_scalar_width(m, inst->type);
    bool exact = !float_rounds_to_nearest(floats, width ? width : 32, through_half) ||
                 traits & TRAIT_OTHER || (traits & TRAIT_NO_CONTRACTION && !correctly_rounded);
    return (glsl ? evaluate_glsl : evaluate_core)(glsl ? glsl : inst->op, operands, count,
                                                  exact ? EVALUATE_EXACT_ONLY : 0, results);
}

/* Evaluating declarations */

typedef struct Result {
    Id id;
    ConstantValue value;
} Result;

typedef struct Evaluator {
    const Module *m;
    Arena *arena;
    VEC(Result) results;
    HashTable places; /* from an id to its result's index, plus one */
} Evaluator;

static HashSlot *find_result(const Evaluator *e, Id id)
{
    uint32_t hash = hash_mix(0, id);
    HashSlot *slot = hash_first(&e->places, hash);
    while (slot->value && e->results.data[slot->value - 1].id != id)
        slot = hash_next(&e->places, slot, hash);
    return slot;
}

static bool is_computed(uint32_t op)
{
    return op == OpSpecConstantOp || op == OpSpecConstantComposite ||
           op == OpSpecConstantCompositeReplicateEXT;
}

static ConstantValue leaf_value(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    uint32_t width = ir_scalar_width(m, inst->type);
    if (inst->op == OpSpecConstantTrue || inst->op == OpSpecConstantFalse)
        return (ConstantValue){VALUE_SCALAR, inst->type, .bits = inst->op == OpSpecConstantTrue};
    if (inst->op != OpSpecConstant || !ir_is_scalar_type(m, inst->type) || width > 64)
        return declared(m, id);
    uint64_t bits = ir_arg(m, id, 0) | (uint64_t)ir_arg(m, id, 1) << 32;
    return (ConstantValue){VALUE_SCALAR, inst->type, .bits = bits & low_bits(width)};
}

static ConstantValue operand(const Evaluator *e, const Inst *inst, uint32_t index)
{
    if (!ir_arg_is_id(inst, index))
        return UNKNOWN;
    Id id = inst->args[index];
    if (!is_computed(ir_op(e->m, id)))
        return leaf_value(e->m, id);
    return e->results.data[find_result(e, id)->value - 1].value;
}

static ConstantValue *add_parts(Evaluator *e, Id type, uint32_t count, ConstantValue *whole)
{
    ConstantValue *parts = arena_array(e->arena, ConstantValue, count);
    *whole = (ConstantValue){VALUE_LISTED, type, .parts = parts};
    return parts;
}

static ConstantValue construct(Evaluator *e, const Inst *inst)
{
    bool repeats = inst->op == OpSpecConstantCompositeReplicateEXT;
    if (!repeats && inst->count != ir_element_count(e->m, inst->type))
        return UNKNOWN;
    ConstantValue whole, *parts = add_parts(e, inst->type, inst->count, &whole);
    for (uint32_t i = 0; i < inst->count; i++)
        parts[i] = operand(e, inst, i);
    whole.form = repeats ? VALUE_REPEATED : VALUE_LISTED;
    return whole;
}

/* Recurses once for each index, and so no deeper than LIMIT_TYPE_NESTING. */
static ConstantValue insert(Evaluator *e, ConstantValue part, ConstantValue into,
                            const uint32_t *indices, uint32_t depth)
{
    uint32_t count = ir_element_count(e->m, into.type);
    if (!depth)
        return part.type == into.type ? part : UNKNOWN;
    if (*indices >= count || count > MOST_REBUILT_PARTS)
        return UNKNOWN;
    ConstantValue whole, *parts = add_parts(e, into.type, count, &whole);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = constant_element(e->m, into, i);
    parts[*indices] = insert(e, part, parts[*indices], indices + 1, depth - 1);
    return whole;
}

static ConstantValue shuffle(Evaluator *e, const Inst *inst)
{
    const Module *m = e->m;
    ConstantValue first = operand(e, inst, 1), second = operand(e, inst, 2);
    const uint32_t *chosen = as_spec_op(inst)->operands + OPERAND_INDEX(ShuffleOperands, lanes);
    uint32_t lanes = inst->count - 3u, first_lanes = ir_element_count(m, first.type);
    if (ir_op(m, inst->type) != OpTypeVector || lanes != ir_lane_count(m, inst->type) ||
        !first.form)
        return UNKNOWN;
    ConstantValue whole, *parts = add_parts(e, inst->type, lanes, &whole);
    for (uint32_t i = 0; i < lanes; i++) {
        uint32_t lane = chosen[i] == UINT32_MAX ? 0 : chosen[i];
        parts[i] = lane < first_lanes ? constant_element(m, first, lane)
                                      : constant_element(m, second, lane - first_lanes);
        if (parts[i].type != ir_scalar_type(m, inst->type))
            return UNKNOWN;
    }
    return whole;
}

static ConstantValue from_bits(Evaluator *e, Id type, const uint64_t **bits)
{
    uint32_t count = ir_element_count(e->m, type);
    if (!count)
        return (ConstantValue){VALUE_SCALAR, type, .bits = *(*bits)++};
    ConstantValue whole, *parts = add_parts(e, type, count, &whole);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = from_bits(e, ir_element_type(e->m, type, i), bits);
    return whole;
}

static ConstantValue compute(Evaluator *e, Id id, const Inst *inst)
{
    const Module *m = e->m;
    Constant operands[MOST_COMPUTED_OPERANDS], results[2];
    uint32_t count = inst->count - 1u;
    if (count > MOST_COMPUTED_OPERANDS || !constant_result_shapes(m, inst->type, results) ||
        results[1].rows || effects_on(m, id) & DECORATION_FORBIDS_EDITS)
        return UNKNOWN;
    for (uint32_t i = 0; i < count; i++)
        if (!read_numbers(m, operand(e, inst, i + 1), &operands[i]))
            return UNKNOWN;
    uint32_t flags =
        results->kind == NUMBER_FLOAT ? float_rounding(m, id, as_spec_op(inst)->opcode) : 0;
    const uint64_t *bits = results->bits;
    return evaluate_core(as_spec_op(inst)->opcode, operands, count, flags, results)
               ? from_bits(e, inst->type, &bits)
               : UNKNOWN;
}

static ConstantValue evaluate_declaration(Evaluator *e, Id id)
{
    const Inst *inst = ir_inst(e->m, id);
    if (inst->op != OpSpecConstantOp)
        return construct(e, inst);
    uint32_t op = as_spec_op(inst)->opcode;
    ConstantValue first = operand(e, inst, 1);
    uint64_t condition;
    if (op == OpCompositeExtract) {
        for (uint32_t i = 2; i < inst->count; i++)
            first = constant_element(e->m, first, inst->args[i]);
        return first;
    }
    if (op == OpCompositeInsert && inst->count >= 3)
        return insert(e, first, operand(e, inst, 2), inst->args + 3, inst->count - 3u);
    if (op == OpVectorShuffle && inst->count >= 3)
        return shuffle(e, inst);
    if (op == OpSelect && scalar_bits(e->m, first, &condition))
        return operand(e, inst, condition ? 2 : 3);
    return compute(e, id, inst);
}

static Evaluator make_evaluator(const Module *m, Arena *arena)
{
    Evaluator e = {.m = m, .arena = arena, .places = hash_make(arena, USUAL_OPERATIONS)};
    e.results.capacity = USUAL_OPERATIONS;
    e.results.data = arena_zeroed(arena, Result, USUAL_OPERATIONS);
    return e;
}

void constants_keep_values(const Module *m, bool keeps)
{
    Module *owner = (Module *)m; /* keeping an answer changes nothing that the module says */
    owner->evaluator = keeps ? arena_array(m->arena, Evaluator, 1) : NULL;
    if (keeps)
        *owner->evaluator = make_evaluator(m, m->arena);
}

/* A declaration stays on the stack while its operands are evaluated, since a chain of them may be
 * of any length. Until then its value is unknown, which also ends a cycle. */
static ConstantValue evaluate_chain(Evaluator *e, Id constant, Arena *arena)
{
    const uint32_t expanded = 1u << 31;
    const Module *m = e->m;
    IdVec stack = {0};
    vec_push(arena, &stack, constant);
    while (stack.count) {
        Id entry = vec_pop(&stack), id = entry & ~expanded;
        HashSlot *slot = find_result(e, id);
        if (entry & expanded) {
            ConstantValue value = evaluate_declaration(e, id);
            e->results.data[slot->value - 1].value =
                value.type == ir_type_of(m, id) ? value : UNKNOWN;
        } else if (!slot->value) {
            vec_push(e->arena, &e->results, (Result){.id = id});
            hash_fill(&e->places, slot, hash_mix(0, id), e->results.count);
            vec_push(arena, &stack, id | expanded);
            ir_foreach_id(ir_inst(m, id), ref)
                if (is_computed(ir_op(m, *ref)))
                    vec_push(arena, &stack, *ref);
        }
    }
    return e->results.data[find_result(e, constant)->value - 1].value;
}

ConstantValue constant_evaluate(const Module *m, Id constant, Arena *arena)
{
    if (!is_computed(ir_op(m, constant)))
        return leaf_value(m, constant);
    if (m->evaluator)
        return evaluate_chain(m->evaluator, constant, arena);
    Evaluator e = make_evaluator(m, arena);
    return evaluate_chain(&e, constant, arena);
}

bool constant_default_bits(const Module *m, Id constant, uint64_t *bits)
{
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    ConstantValue value = constant_evaluate(m, constant, scratch);
    arena_release(scratch, mark);
    return scalar_bits(m, value, bits);
}
