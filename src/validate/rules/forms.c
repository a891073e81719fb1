#include "validate/rules/forms.h"

typedef enum Reach {
    OF_TYPE,     /* the type has one of the two opcodes */
    POINTS_TO,   /* the pointee has */
    VARIABLE_IN, /* one of the two storage classes */
    ARRAY_OF     /* that many elements, which fit that pattern */
} Reach;

typedef struct Kind {
    const char *words;
    Reach reach;
    uint32_t first, second;
} Kind;

#define KIND(name, ...) [(name)-FIRST_KIND] = {__VA_ARGS__}

static const Kind kinds[] = {
    KIND(NOTHING, "void", OF_TYPE, OpTypeVoid, OpTypeVoid),
    KIND(SCENE, "an acceleration structure", OF_TYPE, OpTypeAccelerationStructureKHR,
         OpTypeAccelerationStructureKHR),
    KIND(EVENT, "an event", OF_TYPE, OpTypeEvent, OpTypeEvent),
    KIND(PIPE, "a pipe", OF_TYPE, OpTypePipe, OpTypePipe),
    KIND(PIPE_STORAGE, "a pipe's storage", OF_TYPE, OpTypePipeStorage, OpTypePipeStorage),
    KIND(RESERVATION, "a reservation id", OF_TYPE, OpTypeReserveId, OpTypeReserveId),
    KIND(TENSOR, "a tensor", OF_TYPE, OpTypeTensorARM, OpTypeTensorARM),
    KIND(TENSOR_LAYOUT, "a tensor layout", OF_TYPE, OpTypeTensorLayoutNV, OpTypeTensorLayoutNV),
    KIND(TENSOR_VIEW, "a tensor view", OF_TYPE, OpTypeTensorViewNV, OpTypeTensorViewNV),
    KIND(MATRIX_KHR, "a cooperative matrix", OF_TYPE, OpTypeCooperativeMatrixKHR,
         OpTypeCooperativeMatrixKHR),
    KIND(MATRIX_NV, "an NV cooperative matrix", OF_TYPE, OpTypeCooperativeMatrixNV,
         OpTypeCooperativeMatrixNV),
    KIND(LONG_VECTOR, "a cooperative vector", OF_TYPE, OpTypeVectorIdEXT, OpTypeVectorIdEXT),
    KIND(ARRAY, "an array", OF_TYPE, OpTypeArray, OpTypeArray),
    KIND(EVENTS, "a pointer to events", POINTS_TO, OpTypeEvent, OpTypeEvent),
    KIND(RAY_QUERY, "a pointer to a ray query", POINTS_TO, OpTypeRayQueryKHR, OpTypeRayQueryKHR),
    KIND(HIT_OBJECT, "a pointer to a hit object", POINTS_TO, OpTypeHitObjectEXT, OpTypeHitObjectNV),
    KIND(PAYLOAD, "a variable in RayPayloadKHR or IncomingRayPayloadKHR", VARIABLE_IN,
         StorageClassRayPayloadKHR, StorageClassIncomingRayPayloadKHR),
    KIND(CALLABLE_DATA, "a variable in CallableDataKHR or IncomingCallableDataKHR", VARIABLE_IN,
         StorageClassCallableDataKHR, StorageClassIncomingCallableDataKHR),
    KIND(HIT_ATTRIBUTES, "a variable of hit object attributes", VARIABLE_IN,
         StorageClassHitObjectAttributeEXT, StorageClassHitObjectAttributeNV),
    KIND(TASK_PAYLOAD, "a variable in TaskPayloadWorkgroupEXT", VARIABLE_IN,
         StorageClassTaskPayloadWorkgroupEXT, StorageClassTaskPayloadWorkgroupEXT),
    KIND(THREE_POINTS, "an array of 3 vectors of 3 32-bit floats", ARRAY_OF, 3, VEC3),
    KIND(TWO_POINTS, "an array of 2 vectors of 3 32-bit floats", ARRAY_OF, 2, VEC3),
    KIND(TWO_FLOATS, "an array of 2 32-bit floats", ARRAY_OF, 2, FLOAT32)};

static bool is_of_kind(const Validator *v, Id value, const Kind *kind)
{
    Id type = type_of(v, value);
    uint32_t found;
    switch (kind->reach) {
    case OF_TYPE: found = ir_op(v->m, type); break;
    case POINTS_TO: found = ir_op(v->m, ir_pointee_type(v->m, type)); break;
    case ARRAY_OF: return is_array_of(v, type, kind->second, kind->first);
    default:
        if (v->rules->before_legalization)
            return true;
        found = op_is_variable(ir_op(v->m, value)) ? ir_storage_of(v->m, value) : IR_NOT_A_POINTER;
    }
    return found == kind->first || found == kind->second;
}

static bool expect_size(Validator *v, uint32_t index)
{
    uint32_t addressing = v->rules->addressing;
    return require(v, addressing != AddressingModelLogical, "this needs physical addressing") &&
           expect_arg(v, index,
                      INT | (addressing == AddressingModelPhysical32 ? WIDTH_32 : WIDTH_64));
}

bool expect_operand(Validator *v, uint32_t index, Pattern pattern)
{
    if (pattern < FIRST_KIND)
        return expect_arg(v, index, pattern);
    switch (pattern) {
    case UNCHECKED: return true;
    case SIZE: return expect_size(v, index);
    case EXECUTION_SCOPE: check_execution_scope(v, index); return true;
    case READ_ACCESS:
    case WRITE_ACCESS:
        check_memory_operands(v, index, arg_storage(v, 0), pattern == READ_ACCESS,
                              pattern == WRITE_ACCESS);
        return true;
    default: {
        const Kind *kind = &kinds[pattern - FIRST_KIND];
        return is_of_kind(v, v->inst->args[index], kind) || reject_arg(v, index, kind->words);
    }
    }
}

static bool expect_form_result(Validator *v, Pattern pattern)
{
    if (pattern < FIRST_KIND)
        return !pattern || expect_result(v, pattern);
    const Kind *kind = &kinds[pattern - FIRST_KIND];
    return require(v, is_of_kind(v, v->id, kind), "the result must be %s, but has type %s",
                   kind->words, describe_type(v, v->inst->type));
}

static void expect_form(Validator *v, const Form *form)
{
    const Pattern *pattern = form->operands, *end = pattern + COUNT_OF(form->operands);
    if (!expect_form_result(v, form->result))
        return;
    for (uint32_t i = first_operand(v); i < v->inst->count && pattern < end && *pattern; i++)
        if (!expect_operand(v, i, *pattern == LIKEWISE ? pattern[-1] : *pattern++))
            return;
    if (form->check)
        form->check(v);
}

bool apply_form(Validator *v, const Form *forms, size_t count)
{
    uint32_t op = op_is_ext_inst(v->inst->op) ? as_ext_inst(v->inst)->number : v->inst->op;
    for (const Form *form = forms; form != forms + count; form++) {
        for (size_t i = 0; i < COUNT_OF(form->ops) && form->ops[i]; i++) {
            if (form->ops[i] == op) {
                expect_form(v, form);
                return true;
            }
        }
    }
    return false;
}
