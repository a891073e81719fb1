#include "jobs/dxil/lower/operations.h"

typedef struct Operation {
    const char *name;
    const char *signature; /* or the feature that is lacking */
    DxHandler *handler;
    uint32_t detail;
} Operation;

static const Operation operations[DX_UNKNOWN_OPERATION + 1] = {
#define DX_OP(number, name, signature, handler, detail)                                            \
    [number] = {#name, signature, dx_op_##handler, detail},
#define DX_LACKS(number, name, feature) [number] = {#name, feature, NULL, 0},
#include "jobs/dxil/lower/operations.def"
};

DxOpcode dx_opcode(const LlvmValue *value)
{
    if (value->kind != LLVM_CALL)
        return DX_NO_OPERATION;
    const char *name = value->function->value->name;
    if (!name || !starts_with(name, "dx.op."))
        return DX_NO_OPERATION;
    if (!value->operand_count || value->operands[0]->kind != LLVM_NUMBER ||
        value->operands[0]->bits >= DX_UNKNOWN_OPERATION)
        return DX_UNKNOWN_OPERATION;
    return (DxOpcode)value->operands[0]->bits;
}

static bool is_struct_of_numbers(const LlvmType *type)
{
    if (type->kind != LLVM_STRUCT || type->count < 2 || type->count > DX_MAX_MEMBERS)
        return false;
    for (uint32_t i = 0; i < type->count; i++)
        if (!llvm_is_number(type->members[i]))
            return false;
    return true;
}

static bool is_vector_and_status(const LlvmType *type)
{
    return type->kind == LLVM_STRUCT && type->count == 2 &&
           llvm_is_number(llvm_scalar(type->members[0])) && llvm_is_number(type->members[1]);
}

/* `lanes` is the length of the vectors that the call takes lane by lane, or zero. */
static bool fits(const LlvmValue *value, char letter, uint32_t lanes)
{
    const LlvmType *type = value->type;
    switch (letter) {
    case 'v': return type->kind == LLVM_VOID;
    case 'r': return is_struct_of_numbers(type);
    case 'R': return is_vector_and_status(type);
    case 'h': return type->kind == LLVM_POINTER || dx_is_handle(type);
    case 'o': return dx_is_hit_object(type);
    case 'i': return type->kind == LLVM_INTEGER && type->width == 32;
    case 'f': return type->kind == LLVM_FLOAT && type->width == 32;
    case 'b': return type->kind == LLVM_INTEGER && type->width == 1;
    case 'k': return value->kind == LLVM_NUMBER || value->kind == LLVM_UNDEF;
    case 'V': return llvm_is_number(llvm_scalar(type));
    case '-': return true;
    default: return llvm_is_number(llvm_scalar(type)) && type->count == lanes;
    }
}

static uint32_t lanes_of(const LlvmValue *call, const Operation *operation)
{
    return *operation->signature == 'e' ? call->type->count : 0;
}

void dx_check_operation(const Translator *t, const LlvmValue *call)
{
    const Operation *operation = &operations[dx_opcode(call)];
    if (!operation->name)
        dx_unsupported(t, "%s has the unknown opcode %u", call->function->value->name,
                       call->operand_count ? (uint32_t)call->operands[0]->bits : 0);
    if (!operation->handler)
        dx_unsupported(t, "the operation %s is not supported (%s)", operation->name,
                       operation->signature);
    bool is_well_formed = call->operand_count == strlen(operation->signature);
    for (uint32_t i = 0; is_well_formed && i < call->operand_count; i++)
        is_well_formed =
            fits(i ? call->operands[i] : call, operation->signature[i], lanes_of(call, operation));
    if (!is_well_formed)
        dxil_malformed(t->context, "a call to %s has the wrong operands or result",
                       operation->name);
}

static uint32_t argument(Translator *t, const LlvmValue *value, char letter, uint32_t lane)
{
    const LlvmType *number = llvm_scalar(value->type);
    switch (letter) {
    case '-': return 0;
    case 'k': return (uint32_t)value->bits;
    case 'V': return dx_value(t, value);
    case 's':
    case 'u': {
        Id id = dx_lane(t, value, lane);
        return number->width == 1 ? id : dx_extend(t, number, id, letter == 's');
    }
    default: return dx_lane(t, value, lane);
    }
}

static Id translate_lane(Translator *t, const LlvmValue *value, uint32_t lane)
{
    DxOpcode opcode = (DxOpcode)value->operands[0]->bits;
    const Operation *operation = &operations[opcode];
    ValueInfo *info = dx_info(t, value);
    DxCall call = {.value = value,
                   .opcode = opcode,
                   .detail = operation->detail,
                   .operands = value->operands + 1,
                   .count = value->operand_count - 1};
    call.number = call.count ? llvm_scalar(call.operands[0]->type) : NULL;
    for (uint32_t i = 0; i < call.count; i++) {
        call.args[i] = argument(t, call.operands[i], operation->signature[i + 1], lane);
        call.literals |= (uint32_t)(operation->signature[i + 1] == 'k') << i;
    }
    char form = *operation->signature;
    if (form == 'r' || form == 'R') {
        call.type = dx_type(t, llvm_scalar(value->type->members[0]));
        call.used = info->used_members & (uint32_t)low_bits(value->type->count);
        call.members = info->members = arena_zeroed(t->arena, Id, DX_MAX_MEMBERS);
    } else if (form != 'v' && form != 'h') {
        call.type = dx_type(t, llvm_scalar(value->type));
    }

    /* These use no resource, or else choose it themselves. */
    bool runs_once = form == 'h' || opcode == DxBarrierByMemoryHandle || opcode == DxTraceRay ||
                     opcode == DxHitObject_TraceRay;
    Id result = runs_once ? operation->handler(t, &call)
                          : dx_for_chosen_resources(t, &call, operation->handler);
    bool has_its_type = call.members || !call.type || dx_type_of(t, result) == call.type;
    for (uint32_t i = 0; call.members && i < DX_MAX_MEMBERS; i++) {
        if (!(call.used >> i & 1))
            continue;
        Id type = dx_type(t, value->type->members[i]);
        if (!call.members[i])
            call.members[i] = ir_const_null(t->m, type);
        has_its_type &= dx_type_of(t, call.members[i]) == type;
    }
    if (!has_its_type)
        dxil_malformed(t->context, "a call to %s has a result of the wrong type", operation->name);
    return call.members ? 0 : result;
}

Id dx_translate_operation(Translator *t, const LlvmValue *value)
{
    if (!lanes_of(value, &operations[dx_opcode(value)]))
        return translate_lane(t, value, 0);
    Id *lanes = dx_new_lanes(t, value->type);
    for (uint32_t i = 0; i < value->type->count; i++)
        lanes[i] = translate_lane(t, value, i);
    return dx_from_lanes(t, value, lanes);
}

void dx_set_members(Translator *t, DxCall *call, Id vector, bool is_signed)
{
    uint32_t count = ir_lane_count(t->m, dx_type_of(t, vector));
    uint32_t used = call->used & (uint32_t)low_bits(count);
    bool converts_once = used & (used - 1);
    if (converts_once)
        vector = build_convert(&t->b, ir_type_vector(t->m, call->type, count), vector, is_signed);
    for (; used; used &= used - 1) {
        uint32_t i = lowest_bit_index(used);
        call->members[i] =
            build_convert(&t->b, call->type, build_lane(&t->b, vector, i), is_signed);
    }
}

Id dx_op_defer(Translator *t, DxCall *call)
{
    return dx_info(t, call->value)->id;
}

Id dx_op_instruction(Translator *t, DxCall *call)
{
    return build(&t->b, call->detail, call->type, call->args, call->count);
}
