/* Group and subgroup operations. */
#include "validate/rules/rules.h"

enum {
    PLAIN_DATA = NUMBERS | BOOLS,
    BALLOT = UINT_VECTOR | WIDTH_32 | LANES_4
};

static void check_reduction(Validator *v, Pattern result)
{
    const Inst *inst = v->inst;
    uint32_t operation = inst->args[1];
    if (!expect_result(v, result) || !expect_arg(v, 2, SAME))
        return;
    if (operation < GroupOperationClusteredReduce ||
        !require(v, inst->count > 3, "this group operation needs a cluster size or a partition"))
        return;
    expect_arg(v, 3,
               operation == GroupOperationClusteredReduce ? UINT | CONSTANT : INT_VECTOR | LANES_4);
}

/* For the instructions whose first operand is a scope. */
static void check_scoped(Validator *v)
{
    Pattern constant_lane = is_at_least(v, 5) ? UINT : UINT | CONSTANT;
    check_execution_scope(v, 0);
    switch (v->inst->op) {
    case OpGroupNonUniformElect: expect_result(v, BOOL); break;
    case OpGroupAll:
    case OpGroupAny:
    case OpGroupNonUniformAll:
    case OpGroupNonUniformAny: expect_shape(v, BOOL, INT, BOOL); break;
    case OpGroupNonUniformAllEqual: expect_shape(v, BOOL, INT, PLAIN_DATA); break;
    case OpGroupBroadcast: expect_shape(v, PLAIN_DATA, INT, SAME, INTS); break;
    case OpGroupNonUniformBroadcastFirst: expect_shape(v, PLAIN_DATA, INT, SAME); break;
    case OpGroupNonUniformBroadcast:
    case OpGroupNonUniformQuadBroadcast:
        expect_shape(v, PLAIN_DATA, INT, SAME, constant_lane);
        break;
    case OpGroupNonUniformQuadSwap: expect_shape(v, PLAIN_DATA, INT, SAME, UINT | CONSTANT); break;
    case OpGroupNonUniformShuffle:
    case OpGroupNonUniformShuffleXor:
    case OpGroupNonUniformShuffleUp:
    case OpGroupNonUniformShuffleDown:
    case OpGroupNonUniformRotateKHR:
        expect_shape(v, PLAIN_DATA, INT, SAME, UINT, UINT | CONSTANT);
        break;
    case OpGroupNonUniformBallot: expect_shape(v, BALLOT, INT, BOOL); break;
    case OpGroupNonUniformInverseBallot: expect_shape(v, BOOL, INT, BALLOT); break;
    case OpGroupNonUniformBallotBitExtract: expect_shape(v, BOOL, INT, BALLOT, UINT); break;
    case OpGroupNonUniformBallotFindLSB:
    case OpGroupNonUniformBallotFindMSB: expect_shape(v, UINT, INT, BALLOT); break;
    case OpGroupNonUniformBallotBitCount:
        expect_result(v, UINT);
        expect_arg(v, 2, BALLOT);
        vulkan_require(
            v, v->inst->args[1] <= GroupOperationExclusiveScan,
            "the operation must be Reduce or a scan" VUID("OpGroupNonUniformBallotBitCount-04685"));
        break;
    case OpGroupNonUniformFAdd:
    case OpGroupNonUniformFMul:
    case OpGroupNonUniformFMin:
    case OpGroupNonUniformFMax:
    case OpGroupFAdd:
    case OpGroupFMin:
    case OpGroupFMax: check_reduction(v, FLOATS); break;
    case OpGroupNonUniformUMin:
    case OpGroupNonUniformUMax: check_reduction(v, UINTS); break;
    case OpGroupNonUniformLogicalAnd:
    case OpGroupNonUniformLogicalOr:
    case OpGroupNonUniformLogicalXor: check_reduction(v, BOOLS); break;
    default: check_reduction(v, INTS);
    }
}

void check_group_rules(Validator *v)
{
    uint32_t op = v->inst->op;
    if ((op >= OpGroupAll && op <= OpGroupSMax) || op == OpGroupNonUniformRotateKHR ||
        (op >= OpGroupNonUniformElect && op <= OpGroupNonUniformQuadSwap)) {
        check_scoped(v);
        return;
    }
    switch (op) {
    case OpGroupNonUniformQuadAllKHR:
    case OpGroupNonUniformQuadAnyKHR:
    case OpSubgroupAllKHR:
    case OpSubgroupAnyKHR: expect_shape(v, BOOL, BOOL); break;
    case OpSubgroupAllEqualKHR: expect_shape(v, BOOL, PLAIN_DATA); break;
    case OpSubgroupBallotKHR: expect_shape(v, INT_VECTOR | WIDTH_32 | LANES_4, BOOL); break;
    case OpSubgroupFirstInvocationKHR:
    case OpSubgroupReadInvocationKHR: expect_shape(v, PLAIN_DATA, SAME, INT); break;
    case OpGroupAsyncCopy:
    case OpGroupWaitEvents: check_kernel_rules(v); break;
    case OpGroupNonUniformPartitionEXT: expect_shape(v, BALLOT, PLAIN_DATA); break;
    default: break;
    }
}
