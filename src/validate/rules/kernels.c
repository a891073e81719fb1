/* What only kernels have: pipes, copies by a group, and generic pointers. */
#include "validate/rules/forms.h"

static void expect_pipe_access(Validator *v, uint32_t access)
{
    uint32_t index = ir_op(v->m, arg_type(v, 0)) == OpTypePipe ? 0 : 1;
    require(v, ir_arg(v->m, arg_type(v, index), 0) == access, "the pipe must be %s",
            grammar_enumerant_name(OPERAND_ACCESS_QUALIFIER, access));
    ir_foreach_id(v->inst, ref)
        if (has_trait(v, *ref, FORM_POINTER))
            require(v, ir_storage_of(v->m, *ref) == StorageClassGeneric,
                    "the packet must be in Generic");
}

static void check_reading(Validator *v)
{
    expect_pipe_access(v, AccessQualifierReadOnly);
}

static void check_writing(Validator *v)
{
    expect_pipe_access(v, AccessQualifierWriteOnly);
}

static void check_pipe_query(Validator *v)
{
    require(v, ir_arg(v->m, arg_type(v, 0), 0) != AccessQualifierReadWrite,
            "the pipe must be ReadOnly or WriteOnly");
}

static void check_group_copy(Validator *v)
{
    Id pointee = ir_pointee_type(v->m, arg_type(v, 1));
    uint32_t target = arg_storage(v, 1), source = arg_storage(v, 2);
    require(
        v, pointee && fits(v, pointee, NUMBERS) && pointee == ir_pointee_type(v->m, arg_type(v, 2)),
        "the pointers must point to the same numeric scalar or vector");
    require(v,
            (target == StorageClassWorkgroup && source == StorageClassCrossWorkgroup) ||
                (target == StorageClassCrossWorkgroup && source == StorageClassWorkgroup),
            "the copy must be between Workgroup and CrossWorkgroup");
}

static void check_generic_cast(Validator *v)
{
    const Inst *inst = v->inst;
    bool widens = inst->op == OpPtrCastToGeneric;
    uint32_t generic = ir_storage_of(v->m, widens ? v->id : inst->args[0]);
    uint32_t named = ir_storage_of(v->m, widens ? inst->args[0] : v->id);
    require(v, generic == StorageClassGeneric,
            "the cast must be to or from Generic, as its name says");
    require(v,
            named == StorageClassWorkgroup || named == StorageClassCrossWorkgroup ||
                named == StorageClassFunction || named == StorageClassCodeSectionINTEL,
            "a pointer into %s cannot be generic", storage_name(named));
    require(v, inst->count < 2 || inst->args[1] == named,
            "the result must be in the storage class that the cast names");
    require(v, ir_pointee_type(v->m, inst->type) == ir_pointee_type(v->m, arg_type(v, 0)),
            "the cast cannot change the type that is pointed to");
}

/* A packet's size and alignment. */
#define PACKET INT32, INT32

/* clang-format off */
static const Form forms[] = {
    {{OpReadPipe}, INT32, {PIPE, POINTER, PACKET}, check_reading},
    {{OpWritePipe}, INT32, {PIPE, POINTER, PACKET}, check_writing},
    {{OpReservedReadPipe}, INT32, {PIPE, RESERVATION, INT32, POINTER, PACKET}, check_reading},
    {{OpReservedWritePipe}, INT32, {PIPE, RESERVATION, INT32, POINTER, PACKET}, check_writing},
    {{OpReserveReadPipePackets}, RESERVATION, {PIPE, INT32, PACKET}, check_reading},
    {{OpReserveWritePipePackets}, RESERVATION, {PIPE, INT32, PACKET}, check_writing},
    {{OpCommitReadPipe}, 0, {PIPE, RESERVATION, PACKET}, check_reading},
    {{OpCommitWritePipe}, 0, {PIPE, RESERVATION, PACKET}, check_writing},
    {{OpGroupReserveReadPipePackets}, RESERVATION, {INT32, PIPE, INT32, PACKET}, check_reading},
    {{OpGroupReserveWritePipePackets}, RESERVATION, {INT32, PIPE, INT32, PACKET}, check_writing},
    {{OpGroupCommitReadPipe}, 0, {INT32, PIPE, RESERVATION, PACKET}, check_reading},
    {{OpGroupCommitWritePipe}, 0, {INT32, PIPE, RESERVATION, PACKET}, check_writing},
    {{OpGetNumPipePackets, OpGetMaxPipePackets}, INT32, {PIPE, PACKET}, check_pipe_query},
    {{OpIsValidReserveId}, BOOL, {RESERVATION}, NULL},
    {{OpConstantPipeStorage}, PIPE_STORAGE, {0}, NULL},
    {{OpCreatePipeFromPipeStorage}, PIPE, {0}, NULL},

    {{OpGroupAsyncCopy},
     EVENT, {EXECUTION_SCOPE, POINTER, POINTER, SIZE, SIZE, EVENT}, check_group_copy},
    {{OpGroupWaitEvents}, 0, {EXECUTION_SCOPE, INT32, EVENTS}, NULL},
    {{OpPtrCastToGeneric, OpGenericCastToPtr, OpGenericCastToPtrExplicit},
     POINTER, {POINTER}, check_generic_cast}};
/* clang-format on */

void check_kernel_rules(Validator *v)
{
    APPLY_FORM(v, forms);
}
