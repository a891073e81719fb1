/* The essential checks outside functions: types, constants, variables and what names them. */
#include "base/bounds.h"
#include "validate/plain.h"

static uint8_t saturate(uint32_t count)
{
    return (uint8_t)MIN(count, UINT8_MAX);
}

static bool check_member_type(Validator *v, Id member, Fact *fact)
{
    if (!check_type_operand(v, member))
        return false;
    fact->depth = MAX(fact->depth, v->facts[member].depth + 1);
    return require(v, ir_op(v->m, member) != OpTypeVoid && ir_op(v->m, member) != OpTypeFunction,
                   "%s cannot be part of another type", op_name(ir_op(v->m, member))) &&
           require(v, fact->depth <= LIMIT_TYPE_NESTING, "types nest deeper than the limit of %d",
                   LIMIT_TYPE_NESTING);
}

/* For vectors and matrices, whose first arg gives the component. */
static bool inherit_component(Validator *v, Pattern pattern, uint32_t form, Fact *fact)
{
    Id part = v->inst->args[0];
    if (!check_type_operand(v, part))
        return false;
    fact->traits = (uint16_t)((v->facts[part].traits & ANY_COMPONENT) | form);
    fact->width = v->facts[part].width;
    return require(v, fits(v, part, pattern), "this type cannot be made of %s",
                   describe_type(v, part));
}

static bool check_length(Validator *v, Id length)
{
    if (!has_trait(v, length, IS_VALUE) && !check_unusual_operand(v, &v->inst->args[1]))
        return false;
    if (!expect_arg(v, 1, INT | CONSTANT))
        return false;
    uint64_t bits;
    if (!ir_const_bits(v->m, length, &bits))
        return true;
    bool negative =
        has_trait(v, length, OF_SIGNED) && sign_extend(bits, v->facts[length].width) < 0;
    return require(v, bits && !negative, "the length must be at least 1");
}

static bool check_scalar_type(Validator *v, uint32_t component, Fact *fact)
{
    uint32_t width = v->inst->args[0];
    bool arbitrary = component != OF_FLOAT && width &&
                     ir_has_capability(v->m, CapabilityArbitraryPrecisionIntegersALTERA);
    bool usual = width == 4 || width == 8 || width == 16 || width == 32 || width == 64;
    if (component == OF_FLOAT) /* an encoding, known or not, may bring a width of its own */
        usual = v->inst->count > 1 ? width && width <= 64 : usual && width >= 16;
    fact->traits = (uint16_t)(component | FORM_SCALAR);
    fact->width = saturate(width);
    return require(v, usual || arbitrary, "%u is not a valid width for this type", width);
}

static bool check_vector_type(Validator *v, Fact *fact)
{
    uint32_t count = v->inst->args[1];
    if (!inherit_component(v, ANY_SCALAR | POINTER, FORM_VECTOR, fact))
        return false;
    if (v->inst->op == OpTypeVectorIdEXT) {
        fact->lanes = ir_const_index(v->m, v->inst->args[1], &count) ? saturate(count) : 0;
        return check_length(v, v->inst->args[1]);
    }
    fact->lanes = saturate(count);
    bool any_count = count && (ir_has_capability(v->m, CapabilityVectorAnyINTEL) ||
                               ir_has_capability(v->m, CapabilityLongVectorEXT));
    return require(v, (count >= 2 && count <= 4) || count == 8 || count == 16 || any_count,
                   "a vector cannot have %u components", count);
}

static bool check_pointer_type(Validator *v, Fact *fact)
{
    Id pointee = v->inst->args[1];
    fact->traits = FORM_POINTER;
    if (!check_type_operand(v, pointee))
        return false;
    fact->depth = v->facts[pointee].depth;
    return !has_trait(v, pointee, FORM_POINTER) || check_member_type(v, pointee, fact);
}

static bool check_function_type(Validator *v, Fact *fact)
{
    const Inst *inst = v->inst;
    for (uint32_t i = 0; i < inst->count; i++) {
        Id type = inst->args[i];
        if (!check_type_operand(v, type) ||
            !require(v, !i || ir_op(v->m, type) != OpTypeVoid, "a parameter cannot be void") ||
            !require(v, ir_op(v->m, type) != OpTypeFunction,
                     "a function cannot take or return a function type"))
            return false;
        fact->depth = MAX(fact->depth, v->facts[type].depth);
    }
    /* Function pointers could nest without end. */
    return require(v, ++fact->depth <= 2 * LIMIT_TYPE_NESTING, "function types nest too deeply");
}

/* Any other type is built from earlier types and constants. */
static bool check_other_type(Validator *v, Fact *fact)
{
    const Inst *inst = v->inst;
    bool has_element = ir_element_type(v->m, v->id, 0) || inst->op == OpTypeSampledImage;
    if (has_element && !check_member_type(v, inst->args[0], fact))
        return false;
    ir_foreach_id(inst, ref)
        if (!has_trait(v, *ref, IS_CONSTANT) && !check_type_operand(v, *ref))
            return false;
    return true;
}

static bool check_type(Validator *v, Fact *fact)
{
    const Inst *inst = v->inst;
    switch (inst->op) {
    case OpTypeBool: fact->traits = BOOL; return true;
    case OpTypeInt:
        return require(v, inst->args[1] <= 1, "the signedness must be 0 or 1") &&
               check_scalar_type(v, inst->args[1] ? OF_SIGNED : OF_UNSIGNED, fact);
    case OpTypeFloat: return check_scalar_type(v, OF_FLOAT, fact);
    case OpTypeVector:
    case OpTypeVectorIdEXT: return check_vector_type(v, fact);
    case OpTypeMatrix:
        fact->lanes = saturate(inst->args[1]);
        return inherit_component(v, FLOAT_VECTOR, FORM_MATRIX, fact) &&
               require(v, ir_op(v->m, inst->args[0]) == OpTypeVector,
                       "a column must be an OpTypeVector") &&
               require(v, inst->args[1] >= 2 && inst->args[1] <= 4,
                       "a matrix must have 2, 3 or 4 columns");
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV:
        return inherit_component(v, INT | FLOAT, FORM_COOPERATIVE, fact) &&
               check_other_type(v, fact);
    case OpTypeImage:
        return check_type_operand(v, inst->args[0]) &&
               require(v,
                       fits(v, inst->args[0], INT | FLOAT) ||
                           ir_op(v->m, inst->args[0]) == OpTypeVoid,
                       "the sampled type must be void or a numeric scalar");
    case OpTypeSampledImage:
        return check_other_type(v, fact) && require(v, ir_op(v->m, inst->args[0]) == OpTypeImage,
                                                    "the operand must be an OpTypeImage");
    case OpTypeArray:
        return check_member_type(v, inst->args[0], fact) && check_length(v, inst->args[1]);
    case OpTypeStruct:
        for (uint32_t i = 0; i < inst->count; i++)
            if (!check_member_type(v, inst->args[i], fact))
                return false;
        return true;
    case OpTypePointer: return check_pointer_type(v, fact);
    case OpTypeUntypedPointerKHR: fact->traits = FORM_POINTER; return true;
    case OpTypeFunction: return check_function_type(v, fact);
    default: return check_other_type(v, fact);
    }
}

static void check_forward_pointer(Validator *v)
{
    Id id = v->inst->args[0];
    const Inst *pointer = ir_inst(v->m, id);
    if (!require(v, ir_is_pointer_type(v->m, id) && pointer->parent == SECTION_GLOBALS,
                 "%s is not a pointer type", ir_describe(v->m, id)) ||
        !require(v, pointer->args[0] == v->inst->args[1],
                 "the storage class differs from the pointer type's") ||
        !require(v, pointer->op != OpTypePointer || ir_op(v->m, pointer->args[1]) == OpTypeStruct,
                 "a forward pointer must point to a struct"))
        v->facts[id] = (Fact){.traits = IS_UNSOUND};
    else if (!v->facts[id].traits)
        v->facts[id] = (Fact){.traits = IS_TYPE | FORM_POINTER, .lanes = 1};
}

static bool check_constant_operands(Validator *v)
{
    ir_foreach_id(v->inst, ref) {
        uint32_t op = ir_op(v->m, *ref);
        bool address = op_is_variable(op) && !ir_is_structured(v->m);
        if (has_trait(v, *ref, IS_VALUE) && !has_trait(v, *ref, IS_CONSTANT) && op != OpUndef &&
            op != OpPoisonKHR && !address)
            return reject(v, "%s is not a constant", ir_describe(v->m, *ref));
    }
    return true;
}

static void check_spec_operation(Validator *v)
{
    const Inst *outer = v->inst;
    /* The opcode is a whole word here, and an unknown one's low half may be a known one. */
    if (!op_is_known(outer->args[0]))
        return;
    Inst inner = {.op = (uint16_t)outer->args[0],
                  .count = (uint16_t)(outer->count - 1),
                  .type = outer->type,
                  .args = outer->args + 1};
    const GrammarInstruction *grammar = grammar_instruction(inner.op);
    switch (grammar->instruction_class) {
    case CLASS_ARITHMETIC:
    case CLASS_BIT:
    case CLASS_COMPOSITE:
    case CLASS_CONVERSION:
    case CLASS_RELATIONAL_AND_LOGICAL:
        v->inst = &inner;
        if (require(v, inner.count >= grammar->fewest_args, "operands are missing"))
            check_operation(v);
        v->inst = outer;
        break;
    default: require(v, grammar->has_type, "%s cannot make a constant", op_name(inner.op));
    }
}

static void check_constant(Validator *v)
{
    const Inst *inst = v->inst;
    switch (inst->op) {
    case OpConstantTrue:
    case OpConstantFalse:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse: expect_result(v, BOOL); break;
    case OpConstant:
    case OpSpecConstant:
        if (expect_result(v, INT | FLOAT))
            require(v, inst->count == (ir_scalar_width(v->m, inst->type) + 31) / 32,
                    "the value has the wrong number of words for its type");
        break;
    case OpConstantNull:
        require(v,
                !ir_is_opaque_type(v->m, inst->type) || !ir_is_structured(v->m) ||
                    ir_has_capability(v->m, CapabilityKernel),
                "type %s has no null value", describe_type(v, inst->type));
        break;
    case OpConstantComposite:
    case OpSpecConstantComposite: check_parts(v); break;
    case OpConstantCompositeReplicateEXT:
    case OpSpecConstantCompositeReplicateEXT: check_replicated_part(v); break;
    case OpSpecConstantOp: check_spec_operation(v); break;
    default: break;
    }
}

static bool check_global_value(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t errors = v->error_count;
    if (!check_type_operand(v, inst->type) || !check_operands(v))
        return false;
    bool constant = op_is_constant(inst->op);
    if (constant && check_constant_operands(v))
        check_constant(v);
    else if (inst->op == OpExtInst)
        require(v,
                ir_ext_set(v->m, inst) != EXT_SET_GLSL && ir_ext_set(v->m, inst) != EXT_SET_OPENCL,
                "this extended instruction must be inside a function");
    else
        check_operation(v);
    define_value(v, 0, UINT32_MAX);
    v->facts[v->id].traits |= constant ? IS_CONSTANT : 0;
    return v->error_count == errors;
}

/* What is built on an unknown instruction's result cannot be checked in full. Walks over it must
 * still end, so it may name only what came before it, and nest within the limit. */
static Fact check_unsound_global(Validator *v)
{
    const Inst *inst = v->inst;
    Fact fact = {.traits = IS_UNSOUND};
    if (v->error_count || !(op_is_type(inst->op) || op_is_constant(inst->op)))
        return fact;
    ir_foreach_id(inst, ref) {
        if (*ref == v->id || (!v->facts[*ref].traits && ir_op(v->m, *ref) != OpFunction))
            reject(v, "%s is used before its definition", ir_describe(v->m, *ref));
        fact.depth = MAX(fact.depth, v->facts[*ref].depth + 1);
    }
    require(v, fact.depth <= LIMIT_TYPE_NESTING, "types nest deeper than the limit of %d",
            LIMIT_TYPE_NESTING);
    return fact;
}

void check_global(Validator *v, Id id)
{
    const Inst *inst = validator_enter(v, id);
    bool sound = true;
    if (v->facts[id].traits & IS_UNSOUND)
        return;
    if (grammar_instruction(inst->op)->has_type) {
        sound = check_global_value(v);
    } else if (op_is_type(inst->op)) {
        Fact fact = {.traits = FORM_OTHER, .lanes = 1};
        sound = check_type(v, &fact);
        fact.traits |= IS_TYPE;
        v->facts[id] = fact;
    } else if (inst->op == OpTypeForwardPointer) {
        check_forward_pointer(v);
    } else {
        sound = check_operands(v);
        v->facts[id].traits = IS_DEFINED;
    }
    if (!sound)
        v->facts[id] = check_unsound_global(v);
}

/* Zero traits mean that the global takes the full check. */
static ALWAYS_INLINE Fact plain_global_fact(const Site *s, const Inst *inst)
{
    if (inst->op == OpTypePointer) {
        const Fact *pointee = &s->facts[inst->args[1]];
        if ((pointee->traits & (IS_TYPE | FORM_POINTER)) == IS_TYPE)
            return (Fact){.depth = pointee->depth, .traits = IS_TYPE | FORM_POINTER, .lanes = 1};
    } else if (inst->op == OpConstant) {
        Fact fact = value_fact(s->facts, inst->type, 0, UINT32_MAX);
        fact.traits |= IS_CONSTANT;
        if (inst->count == 1 && is_type_within(s, inst->type, INT | FLOAT) && fact.width <= 32)
            return fact;
    } else if (is_plain_variable(s, inst, false)) {
        return value_fact(s->facts, inst->type, 0, UINT32_MAX);
    } else if (inst->op == OpTypeVector) {
        const VectorTypeOperands *vector = as_vector_type(inst);
        const Fact *element = &s->facts[vector->element];
        if (is_type_within(s, vector->element, ANY_SCALAR) && vector->count - 2 <= 2)
            return (Fact){.traits = element->traits ^ (FORM_SCALAR | FORM_VECTOR),
                          .width = element->width,
                          .lanes = (uint8_t)vector->count};
    } else if (inst->op == OpTypeFloat && inst->count == 1 && inst->args[0] == 32) {
        return (Fact){.traits = IS_TYPE | FORM_SCALAR | OF_FLOAT, .width = 32, .lanes = 1};
    } else if (inst->op == OpTypeInt && inst->args[0] == 32 && inst->args[1] <= 1) {
        uint16_t sign = inst->args[1] ? OF_SIGNED : OF_UNSIGNED;
        return (Fact){.traits = IS_TYPE | FORM_SCALAR | sign, .width = 32, .lanes = 1};
    } else if (inst->op == OpTypeVoid) {
        return (Fact){.traits = IS_TYPE | FORM_OTHER, .lanes = 1};
    }
    return (Fact){0};
}

#ifndef NDEBUG
static bool is_found_in_full(Validator *v, Id id, const Fact *fact)
{
    check_global(v, id);
    return memcmp(&v->facts[id], fact, sizeof *fact) == 0;
}
#endif

void check_globals(Validator *v)
{
    const Module *m = v->m;
    for (Id id = 1; m->first_unknown && id < m->id_count; id++)
        if (ir_op(m, id) == IR_UNKNOWN_RESULT)
            v->facts[id].traits = IS_UNSOUND;
    ir_foreach(m, SECTION_IMPORTS, id)
        v->facts[id].traits = IS_DEFINED;
    ir_foreach(m, SECTION_SOURCES, id)
        v->facts[id].traits = IS_DEFINED;
    if (ir_has_capability(m, CapabilityMemoryAccessAliasingINTEL))
        ir_foreach(m, SECTION_DECORATIONS, id)
            v->facts[id].traits = IS_DEFINED;
    const Site site = {m, v->facts, 0};
    const Inst *inst;
    for (Id id = ir_first(m, SECTION_GLOBALS); id; id = inst->next) {
        inst = ir_inst(m, id);
        Fact fact = plain_global_fact(&site, inst);
        if (!fact.traits || site.facts[id].traits) {
            check_global(v, id);
            continue;
        }
        assert(is_found_in_full(v, id, &fact));
        site.facts[id] = fact;
    }
}

/* These sections come first in a file, and so may refer to anything that exists. */
static bool check_references(Validator *v)
{
    ir_foreach_id(v->inst, ref) {
        if (ir_is_erased(v->m, *ref))
            return reject(v, "%s is used after it was erased", ir_describe(v->m, *ref));
    }
    return true;
}

static void check_entry_point(Validator *v)
{
    const Module *m = v->m;
    EntryPointView entry = ir_view_entry_point(m, v->id);
    require(v, ir_op(m, entry.function) == OpFunction, "%s is not a function",
            ir_describe(m, entry.function));
    for (uint32_t i = 0; i < entry.interface_count; i++) {
        const Inst *variable = ir_inst(m, entry.interface[i]);
        require(v,
                (op_is_variable(variable->op) && variable->parent == SECTION_GLOBALS) ||
                    variable->op == IR_UNKNOWN_RESULT,
                "%s in the interface is not a global variable", ir_describe(m, entry.interface[i]));
    }
}

static void check_member_index(Validator *v, Id target, uint32_t member)
{
    const Inst *type = ir_inst(v->m, target);
    if (type->op != IR_UNKNOWN_RESULT &&
        require(v, type->op == OpTypeStruct, "%s is not a struct type", ir_describe(v->m, target)))
        require(v, member < type->count, "struct %s has no member %u", ir_describe(v->m, target),
                member);
}

NOINLINE static void check_annotation(Validator *v, Id id)
{
    const Inst *inst = validator_enter(v, id);
    if (!inst->count || ir_is_erased(v->m, inst->args[0]) ||
        (inst->id_mask != 1 && !check_references(v)))
        return;
    switch (inst->op) {
    case OpMemberName:
    case OpMemberDecorate:
    case OpMemberDecorateString:
    case OpMemberDecorateIdEXT: check_member_index(v, inst->args[0], inst->args[1]); break;
    case OpGroupMemberDecorate:
        for (uint32_t i = 1; i + 1 < inst->count; i += 2)
            check_member_index(v, inst->args[i], inst->args[i + 1]);
        break;
    default: break;
    }
}

static void check_annotations(Validator *v, Section section)
{
    const Module *m = v->m;
    const Inst *inst;
    for (Id id = ir_first(m, section); id; id = inst->next) {
        inst = ir_inst(m, id);
        if (inst->op == OpName || inst->op == OpDecorate)
            continue;
        if ((inst->op == OpMemberName || inst->op == OpMemberDecorate) && inst->id_mask == 1) {
            const Inst *type = ir_inst(m, as_annotation(inst)->target);
            if (type->op == OpTypeStruct && as_annotation(inst)->member < type->count)
                continue;
        }
        check_annotation(v, id);
    }
}

void check_preamble(Validator *v)
{
    const Module *m = v->m;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        validator_enter(v, id);
        if (check_references(v))
            check_entry_point(v);
    }
    ir_foreach(m, SECTION_EXECUTION_MODES, id) {
        Id function = validator_enter(v, id)->args[0];
        if (check_references(v))
            require(v, ir_op(m, function) == OpFunction, "%s is not a function",
                    ir_describe(m, function));
    }
    check_annotations(v, SECTION_NAMES);
    check_annotations(v, SECTION_DECORATIONS);
}
