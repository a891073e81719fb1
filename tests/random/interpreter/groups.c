/* The instructions whose results depend on which lanes run them together. */
#include "machine.h"

void require_whole_quads(Machine *m, const Instruction *inst, Lanes lanes)
{
    for_lanes(lane, lanes)
        if ((lanes >> (lane & ~3u) & 15) != 15)
            fault(m, "%s in a part of a quad", op_name(inst->op));
}

static Cell reduce(const Machine *m, const Instruction *inst, Lanes lanes, uint32_t component)
{
    Id value = inst->args[inst->count - 1];
    uint64_t all = low_bits(m->ids[value].type->width);
    bool starts_full = inst->op == OpGroupNonUniformAll || inst->op == OpGroupNonUniformUMin ||
                       inst->op == OpGroupNonUniformBitwiseAnd;
    Cell total = {.bits = starts_full ? all : 0};
    for_lanes(lane, lanes) {
        Cell cell = cells_of(m, value, lane)[component];
        total.is_undefined |= cell.is_undefined;
        switch (inst->op) {
        case OpGroupNonUniformIAdd: total.bits = (total.bits + cell.bits) & all; break;
        case OpGroupNonUniformUMin: total.bits = MIN(total.bits, cell.bits); break;
        case OpGroupNonUniformUMax: total.bits = MAX(total.bits, cell.bits); break;
        case OpGroupNonUniformBitwiseXor: total.bits ^= cell.bits; break;
        case OpGroupNonUniformBallot: total.bits |= cell.bits << lane; break;
        case OpGroupNonUniformAll:
        case OpGroupNonUniformBitwiseAnd: total.bits &= cell.bits; break;
        default: total.bits |= cell.bits; break;
        }
    }
    return total;
}

static Lanes lanes_reduced(uint32_t operation, Lanes lanes, uint32_t lane)
{
    if (operation == GroupOperationReduce)
        return lanes;
    return lanes & ((1u << (lane + (operation == GroupOperationInclusiveScan))) - 1);
}

static Cell derivative(Machine *m, const Instruction *inst, uint32_t lane, uint32_t component)
{
    uint32_t step = inst->op == OpDPdxFine ? 1 : 2, width = m->ids[inst->type].width;
    Cell low = cells_of(m, inst->args[0], lane & ~step)[component];
    Cell high = cells_of(m, inst->args[0], lane | step)[component];
    double slope = real_of(m, high.bits, width) - real_of(m, low.bits, width);
    return (Cell){real_bits(m, slope, width), low.is_undefined || high.is_undefined};
}

static bool run_component(Machine *m, const Instruction *inst, Lanes lanes, uint32_t lane,
                          uint32_t at)
{
    const uint32_t *args = inst->args;
    Cell *result = cells_of(m, inst->id, lane) + at;
    switch (inst->op) {
    case OpIsHelperInvocationEXT: *result = (Cell){.bits = m->helpers >> lane & 1}; break;
    case OpGroupNonUniformElect: *result = (Cell){.bits = lane == lowest_bit_index(lanes)}; break;
    case OpGroupNonUniformBroadcastFirst:
        *result = cells_of(m, args[1], lowest_bit_index(lanes))[at];
        break;
    case OpGroupNonUniformBallot: *result = at ? (Cell){0} : reduce(m, inst, lanes, 0); break;
    case OpGroupNonUniformAny:
    case OpGroupNonUniformAll: *result = reduce(m, inst, lanes, 0); break;
    case OpGroupNonUniformIAdd:
    case OpGroupNonUniformUMin:
    case OpGroupNonUniformUMax:
    case OpGroupNonUniformBitwiseAnd:
    case OpGroupNonUniformBitwiseOr:
    case OpGroupNonUniformBitwiseXor:
        *result = reduce(m, inst, lanes_reduced(args[1], lanes, lane), at);
        break;
    case OpGroupNonUniformQuadSwap:
    case OpGroupNonUniformQuadBroadcast: {
        uint32_t which = cells_of(m, args[2], lane)->bits & 3;
        bool swaps = inst->op == OpGroupNonUniformQuadSwap;
        require_whole_quads(m, inst, lanes);
        *result = cells_of(m, args[1], swaps ? lane ^ ((which + 1) & 3) : (lane & ~3u) | which)[at];
        break;
    }
    case OpDPdxFine:
    case OpDPdyFine:
        require_whole_quads(m, inst, lanes);
        *result = derivative(m, inst, lane, at);
        break;
    default: return false;
    }
    return true;
}

bool run_group(Machine *m, const Instruction *inst, Lanes lanes)
{
    switch (inst->op) {
    case OpMemoryBarrier: return true;
    case OpDemoteToHelperInvocation: m->helpers |= lanes; return true;
    case OpControlBarrier:
        if (lanes != ALL_LANES)
            fault(m, "a barrier that only some invocations reach");
        return true;
    default: break;
    }
    for_lanes(lane, lanes)
        for (uint32_t at = 0; at < m->ids[inst->type].cell_count; at++)
            if (!run_component(m, inst, lanes, lane, at))
                return false;
    return m->ids[inst->type].cell_count;
}
