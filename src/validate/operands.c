/* Operands that are something other than a value in scope: the exceptions, and the errors. */
#include "validate/validator.h"

static bool reject_undefined(Validator *v, Id id)
{
    if (ir_is_erased(v->m, id))
        return reject(v, "%s is used after it was erased", ir_describe(v->m, id));
    if (!ir_parent(v->m, id))
        return reject(v, "%s is not part of the module", ir_describe(v->m, id));
    return reject(v, "%s is used before its definition", ir_describe(v->m, id));
}

/* What is unsound was reported, or else its users are frozen. A frozen function's locals are the
 * exception: another function could name one, and must not go unchecked for that. */
static bool refuse_unsound(Validator *v, Id id)
{
    Id owner = ir_function_of(v->m, id);
    if (v->function && owner && owner != v->function)
        reject(v, "%s belongs to another function", ir_describe(v->m, id));
    return false;
}

bool reject_type_operand(Validator *v, Id type)
{
    if (has_trait(v, type, IS_UNSOUND))
        return refuse_unsound(v, type);
    if (op_is_type(ir_op(v->m, type)) || ir_is_erased(v->m, type))
        return reject_undefined(v, type);
    return reject(v, "%s is not a type", ir_describe(v->m, type));
}

static bool may_refer_forward(const Validator *v)
{
    ExtSet set = ir_ext_set(v->m, v->inst);
    return v->inst->op == OpExtInstWithForwardRefsKHR || set == EXT_SET_DEBUG_INFO ||
           set == EXT_SET_OPENCL_DEBUG_INFO;
}

/* Whether this operand may be a type, a string, a function or the like. For instructions whose
 * operands the passes never interpret, that is left to the rules. */
static bool may_be_no_value(const Validator *v, const Id *ref)
{
    const Inst *inst = v->inst;
    uint32_t target = ir_op(v->m, *ref);
    bool first = ref == inst->args;
    if (target == OpAliasScopeListDeclINTEL)
        return !first;
    switch (inst->op) {
    case OpFunctionCall: return first;
    case OpExtInst: return first || ir_ext_set(v->m, inst) != EXT_SET_GLSL;
    case OpSpecConstantOp: return inst->args[0] >= FIRST_EXTENSION_OPCODE;
    case OpSizeOf: return true;
    case OpConstantCompositeReplicateEXT:
    case OpSpecConstantCompositeReplicateEXT:
    case OpCompositeConstructReplicateEXT: return false;
    default: break;
    }
    switch (grammar_instruction(inst->op)->instruction_class) {
    case CLASS_DEVICE_SIDE_ENQUEUE: return target == OpFunction;
    case CLASS_ARITHMETIC:
    case CLASS_ATOMIC:
    case CLASS_BIT:
    case CLASS_CONVERSION:
    case CLASS_GROUP:
    case CLASS_IMAGE:
    case CLASS_NON_UNIFORM: return false;
    default: return inst->op >= FIRST_EXTENSION_OPCODE;
    }
}

static bool check_distant_value(Validator *v, Id id)
{
    /* Non-semantic instructions between functions may speak of what is inside them. */
    if (!v->function && op_is_ext_inst(v->inst->op))
        return true;
    if (!v->function || v->facts[id].first < v->function_position)
        return reject(v, "%s belongs to another function", ir_describe(v->m, id));
    return require(v, v->position == v->function_position,
                   "the definition of %s does not dominate this use", ir_describe(v->m, id));
}

bool check_unusual_operand(Validator *v, const Id *ref)
{
    Id id = *ref;
    if (has_trait(v, id, IS_UNSOUND))
        return refuse_unsound(v, id);
    if (has_trait(v, id, IS_VALUE))
        return check_distant_value(v, id);

    uint32_t op = ir_op(v->m, id);
    bool defined = has_trait(v, id, IS_TYPE | IS_DEFINED);
    bool ahead = ir_parent(v->m, id) && op != IR_ERASED &&
                 (op == OpFunction || op == OpGraphARM || may_refer_forward(v));
    if (op != OpLabel && !defined && !ahead)
        return reject_undefined(v, id);
    return require(v, op != OpLabel && may_be_no_value(v, ref), "%s is an %s, not a value",
                   ir_describe(v->m, id), op_name(op));
}

bool types_match_logically(Validator *v, Id a, Id b)
{
    if (!v->logical_types.arena)
        v->logical_types = (TypeMatcher){v->m, v->m, ALIKE_LOGICALLY, .arena = v->arena};
    return types_match(&v->logical_types, a, b);
}
