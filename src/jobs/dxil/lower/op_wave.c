/* Wave and quad operations. */
#include "jobs/dxil/lower/operations.h"

typedef enum Reduction {
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR
} Reduction;

/* Code that helper lanes skip. */
typedef struct WithoutHelpers {
    Id result, end; /* zero if they do not */
} WithoutHelpers;

static Id group_op(Translator *t, Op op, Id type, const uint32_t *args, uint32_t count)
{
    uint32_t all[4] = {dx_uint(t, ScopeSubgroup)};
    for (uint32_t i = 0; i < count; i++)
        all[i + 1] = args[i];
    const Availability *needs = &grammar_instruction(op)->availability;
    ir_require(t->m, (Capability)availability_capability(needs, 0));
    return build(&t->b, op, type, all, count + 1);
}

static Id mask_type(Translator *t)
{
    return ir_type_vector(t->m, t->u32, 4);
}

/* In Direct3D helper lanes take no part in wave operations, and in Vulkan they may. They get their
 * own operand for a result, or else true or zero, so that loops over the lanes end for them too. */
static WithoutHelpers exclude_helpers(Translator *t, Id type, Id operand)
{
    if (t->stage != DXIL_PIXEL || t->source->attributes.waves_include_helpers || !dx_guards(t))
        return (WithoutHelpers){0};
    if (dx_type_of(t, operand) != type)
        operand = ir_const_splat(t->m, type, type == t->boolean);
    Id result = dx_local_holding(t, operand);
    Id is_real = build_unary(&t->b, OpLogicalNot, dx_op_is_helper(t, NULL));
    return (WithoutHelpers){result, dx_begin_if(t, is_real)};
}

static Id include_helpers(Translator *t, WithoutHelpers region, Id value)
{
    if (!region.result)
        return value;
    build_store(&t->b, region.result, value);
    dx_enter(t, region.end);
    return build_load(&t->b, region.result);
}

Id dx_op_wave(Translator *t, DxCall *call)
{
    WithoutHelpers region = exclude_helpers(t, call->type, call->args[0]);
    return include_helpers(t, region,
                           group_op(t, (Op)call->detail, call->type, call->args, call->count));
}

Id dx_op_wave_ballot(Translator *t, DxCall *call)
{
    WithoutHelpers region = exclude_helpers(t, mask_type(t), 0);
    Id mask = group_op(t, OpGroupNonUniformBallot, mask_type(t), call->args, 1);
    dx_set_members(t, call, include_helpers(t, region, mask), false);
    return 0;
}

Id dx_op_wave_count(Translator *t, DxCall *call)
{
    WithoutHelpers region = exclude_helpers(t, t->u32, 0);
    Id mask = group_op(t, OpGroupNonUniformBallot, mask_type(t), call->args, 1);
    if (call->opcode == DxWaveMultiPrefixBitCount)
        mask = build_binary(&t->b, OpBitwiseAnd, mask, build_vector(&t->b, call->args + 1, 4));
    return include_helpers(
        t, region, group_op(t, OpGroupNonUniformBallotBitCount, t->u32, WORDS(call->detail, mask)));
}

static Id reduce(Translator *t, Reduction reduction, GroupOperation operation, Id value,
                 bool is_signed)
{
    static const struct {
        uint16_t on_floats, on_signed, on_unsigned, on_bools;
    } ops[] = {
        {OpGroupNonUniformFAdd, OpGroupNonUniformIAdd, OpGroupNonUniformIAdd,
         OpGroupNonUniformLogicalXor},
        {OpGroupNonUniformFMul, OpGroupNonUniformIMul, OpGroupNonUniformIMul,
         OpGroupNonUniformLogicalAnd},
        {OpGroupNonUniformFMin, OpGroupNonUniformSMin, OpGroupNonUniformUMin,
         OpGroupNonUniformLogicalAnd},
        {OpGroupNonUniformFMax, OpGroupNonUniformSMax, OpGroupNonUniformUMax,
         OpGroupNonUniformLogicalOr},
        {0, OpGroupNonUniformBitwiseAnd, OpGroupNonUniformBitwiseAnd, OpGroupNonUniformLogicalAnd},
        {0, OpGroupNonUniformBitwiseOr, OpGroupNonUniformBitwiseOr, OpGroupNonUniformLogicalOr},
        {0, OpGroupNonUniformBitwiseXor, OpGroupNonUniformBitwiseXor, OpGroupNonUniformLogicalXor}};
    Id type = dx_type_of(t, value);
    uint32_t op = ir_op(t->m, type) == OpTypeFloat ? ops[reduction].on_floats
                  : type == t->boolean             ? ops[reduction].on_bools
                  : is_signed                      ? ops[reduction].on_signed
                                                   : ops[reduction].on_unsigned;
    dx_check(t, op, "a wave operation on bits has a float for an operand");
    return group_op(t, (Op)op, type, WORDS(operation, value));
}

Id dx_op_wave_arithmetic(Translator *t, DxCall *call)
{
    bool is_on_bits = call->opcode == DxWaveActiveBit, is_signed = !is_on_bits && !call->args[2];
    dx_check(t, call->args[1] < (is_on_bits ? 3 : 4), "a wave operation is unknown");
    Reduction reduction = (Reduction)(call->args[1] + (is_on_bits ? REDUCE_AND : 0));
    Id value = call->args[0];
    if (dx_type_of(t, value) != t->boolean)
        value = dx_extend(t, call->number, value, is_signed);
    WithoutHelpers region = exclude_helpers(t, call->type, value);
    return include_helpers(t, region,
                           reduce(t, reduction, (GroupOperation)call->detail, value, is_signed));
}

/* A loop that takes one group of lanes with equal keys in each turn. */
typedef struct GroupLoop {
    Id header, is_in_turn;
} GroupLoop;

static GroupLoop begin_group_loop(Translator *t, Id key)
{
    GroupLoop loop = {.header = dx_new_block(t)};
    dx_enter(t, loop.header);
    Id type = dx_type_of(t, key);
    Id first = group_op(t, OpGroupNonUniformBroadcastFirst, type, &key, 1);
    loop.is_in_turn = build_compare(&t->b, OpIEqual, key, first);
    if (ir_lane_count(t->m, type) > 1)
        loop.is_in_turn = dx_emit(t, OpAll, t->boolean, loop.is_in_turn);
    return loop;
}

static void end_group_loop(Translator *t, GroupLoop loop)
{
    Id end = dx_new_block(t);
    dx_emit(t, OpBranchConditional, 0, loop.is_in_turn, end, loop.header);
    t->b.block = end;
}

static Id lanes_that_match(Translator *t, Id key)
{
    key = build_convert(&t->b,
                        dx_number_type(t, false, dx_width_of(t, key) ? dx_width_of(t, key) : 32),
                        key, false);
    GroupLoop loop = begin_group_loop(t, key);
    Id mask = group_op(t, OpGroupNonUniformBallot, mask_type(t), &loop.is_in_turn, 1);
    end_group_loop(t, loop);
    return mask;
}

Id dx_op_wave_match(Translator *t, DxCall *call)
{
    const LlvmValue *keys = call->operands[0];
    WithoutHelpers region = exclude_helpers(t, mask_type(t), 0);
    Id mask = 0;
    for (uint32_t i = 0; i < MAX(keys->type->count, 1); i++) {
        Id matches = lanes_that_match(t, dx_extend(t, call->number, dx_lane(t, keys, i), false));
        mask = mask ? build_binary(&t->b, OpBitwiseAnd, mask, matches) : matches;
    }
    dx_set_members(t, call, include_helpers(t, region, mask), false);
    return 0;
}

static Id identity(Translator *t, Reduction reduction, Id model)
{
    if (reduction == REDUCE_PRODUCT && ir_op(t->m, dx_type_of(t, model)) == OpTypeFloat)
        return dx_float_like(t, model, 1);
    return dx_bits_like(t, model,
                        reduction == REDUCE_AND ? UINT64_MAX : reduction == REDUCE_PRODUCT);
}

Id dx_op_wave_multi_prefix(Translator *t, DxCall *call)
{
    static const Reduction reductions[] = {REDUCE_SUM, REDUCE_AND, REDUCE_OR, REDUCE_XOR,
                                           REDUCE_PRODUCT};
    dx_check(t, call->args[5] < COUNT_OF(reductions), "a wave operation is unknown");
    Reduction reduction = reductions[call->args[5]];
    Id value = call->args[0];
    WithoutHelpers region = exclude_helpers(t, call->type, value);
    /* Masks that differ only in inactive lanes name the same group. */
    Id all = ir_const_bool(t->m, true);
    Id active = group_op(t, OpGroupNonUniformBallot, mask_type(t), &all, 1);
    GroupLoop loop = begin_group_loop(
        t, build_binary(&t->b, OpBitwiseAnd, active, build_vector(&t->b, call->args + 1, 4)));
    value = build_select(&t->b, loop.is_in_turn, value, identity(t, reduction, value));
    Id result = reduce(t, reduction, GroupOperationExclusiveScan, value, false);
    end_group_loop(t, loop);
    return include_helpers(t, region, result);
}

Id dx_op_quad_read(Translator *t, DxCall *call)
{
    dx_use_quads(t);
    if (ir_is_constant(t->m, call->args[1]))
        return group_op(t, OpGroupNonUniformQuadBroadcast, call->type, call->args, 2);
    Id own = build_load(&t->b, dx_built_in_variable(t, BuiltInSubgroupLocalInvocationId));
    Id lane = build_binary(&t->b, OpIAdd, build_binary_with(&t->b, OpBitwiseAnd, own, ~3u),
                           call->args[1]);
    return group_op(t, OpGroupNonUniformShuffle, call->type, WORDS(call->args[0], lane));
}

static Id swap_in_quad(Translator *t, Id value, uint32_t direction)
{
    dx_use_quads(t);
    return group_op(t, OpGroupNonUniformQuadSwap, dx_type_of(t, value),
                    WORDS(value, dx_uint(t, direction)));
}

Id dx_op_quad_swap(Translator *t, DxCall *call)
{
    return swap_in_quad(t, call->args[0], call->args[1]);
}

Id dx_op_quad_vote(Translator *t, DxCall *call)
{
    Id vote = call->args[0];
    for (uint32_t direction = 0; direction < 2; direction++)
        vote = build_binary(&t->b, call->args[1] ? OpLogicalAnd : OpLogicalOr, vote,
                            swap_in_quad(t, vote, direction));
    return vote;
}
