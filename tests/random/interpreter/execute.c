/* Control flow. Each lane waits at a block, and those at the block of the highest rank go on. */
#include "machine.h"

enum {
    MOST_STEPS = 4000000,
    TILES_IN_A_ROW = 4 /* a workgroup of fragments is 4 by 2 pixels of a tile of 4 by 4 */
};

typedef struct Position {
    Id block, previous;
} Position;

static void run_function(Machine *m, Id function, const Instruction *call, Lanes lanes);

static void copy_value(const Machine *m, Cell *to, Id from, uint32_t lane)
{
    if (m->ids[from].type->cell_count)
        memcpy(to, cells_of(m, from, lane), m->ids[from].type->cell_count * sizeof *to);
}

static void initialize(Machine *m, const Instruction *variable, Lanes lanes)
{
    const Definition *definition = &m->ids[variable->id];
    for_lanes(lane, variable->count > 1 ? lanes : 0)
        memory_write(m, (Cell){.bits = definition->storage}, lane, pointee_of(m, definition->type),
                     cells_of(m, variable->args[1], lane));
}

void run_instruction(Machine *m, const Instruction *inst, Lanes lanes)
{
    switch (inst->op) {
    case OpNop:
    case OpSelectionMerge:
    case OpLoopMerge: return;
    case OpFunctionCall: run_function(m, inst->args[0], inst, lanes); return;
    case OpVariable:
        for_lanes(lane, lanes)
            *cells_of(m, inst->id, lane) = (Cell){.bits = m->ids[inst->id].storage};
        memory_undefine(m, m->ids[inst->id].storage);
        initialize(m, inst, lanes);
        return;
    default: break;
    }
    if (!run_access(m, inst, lanes) && !run_composite(m, inst, lanes) &&
        !run_group(m, inst, lanes) && !run_arithmetic(m, inst, lanes) &&
        !run_geometry(m, inst, lanes))
        fault(m, "unsupported: %s %u", op_name(inst->op),
              inst->op == OpExtInst ? inst->args[1] : 0);
}

/* The phis of a block act at once. */
static void run_phis(Machine *m, const Instruction *first, Id previous, uint32_t lane)
{
    Cell *next = m->phi_scratch;
    for (const Instruction *phi = first; phi->op == OpPhi; phi++) {
        uint32_t at = 0;
        while (at + 2 < phi->count && phi->args[at + 1] != previous)
            at += 2;
        copy_value(m, next, phi->args[at], lane);
        next += m->ids[phi->type].cell_count;
    }
    next = m->phi_scratch;
    for (const Instruction *phi = first; phi->op == OpPhi; phi++) {
        memcpy(cells_of(m, phi->id, lane), next, m->ids[phi->type].cell_count * sizeof *next);
        next += m->ids[phi->type].cell_count;
    }
}

static Id branch_target(Machine *m, const Instruction *branch, uint32_t lane)
{
    const uint32_t *args = branch->args;
    Cell selector = *cells_of(m, args[0], lane);
    if (selector.is_undefined)
        fault(m, "a branch on an undefined value");
    if (branch->op == OpBranchConditional)
        return args[selector.bits ? 1 : 2];
    uint32_t width = m->ids[args[0]].type->width, words = 1 + (width > 32);
    for (uint32_t at = 2; at < branch->count; at += words + 1) {
        uint64_t literal = args[at] | (words == 2 ? (uint64_t)args[at + 1] << 32 : 0);
        if ((literal & low_bits(width)) == selector.bits)
            return args[at + words];
    }
    return args[1];
}

/* The lane's next block, or zero if it leaves the function. */
static Id leave_block(Machine *m, const Instruction *last, const Instruction *call, uint32_t lane)
{
    switch (last->op) {
    case OpBranch: return last->args[0];
    case OpBranchConditional:
    case OpSwitch: return branch_target(m, last, lane);
    case OpReturnValue: copy_value(m, cells_of(m, call->id, lane), last->args[0], lane); return 0;
    case OpReturn: return 0;
    case OpKill:
    case OpTerminateInvocation: m->alive &= ~(1u << lane); return 0;
    default: fault(m, "%s is reached", op_name(last->op));
    }
}

static void pass_argument(Machine *m, const Definition *parameter, Id argument, uint32_t lane)
{
    Cell *cells = cells_of(m, parameter->instruction->id, lane);
    copy_value(m, cells, argument, lane);
    if (parameter->qualifiers)
        cells->bits |= parameter->qualifiers;
    if (!parameter->is_by_value)
        return;
    const Definition *type = pointee_of(m, parameter->type);
    Cell *copy = allocate(m, type->cell_count, sizeof *copy);
    memory_read(m, *cells, lane, type, copy);
    cells->bits = parameter->storage;
    memory_write(m, *cells, lane, type, copy);
}

static void run_blocks(Machine *m, Id entry, const Instruction *call, Lanes waiting)
{
    Position positions[LANES] = {{0}};
    for_lanes(lane, waiting)
        positions[lane].block = entry;
    while (waiting) {
        Id block = 0;
        Lanes lanes = 0;
        for_lanes(lane, waiting)
            if (m->ids[positions[lane].block].rank > m->ids[block].rank)
                block = positions[lane].block;
        const Instruction *inst = m->ids[block].instruction + 1;
        for_lanes(lane, waiting) {
            if (positions[lane].block != block)
                continue;
            lanes |= 1u << lane;
            run_phis(m, inst, positions[lane].previous, lane);
        }
        for (;; inst++) {
            if (!m->steps_left--)
                fault(m, "it does not end");
            if (inst[1].op == OpLabel || inst[1].op == OpFunctionEnd)
                break;
            if (inst->op != OpPhi && lanes & m->alive)
                run_instruction(m, inst, lanes & m->alive);
        }
        for_lanes(lane, lanes) {
            Id next = m->alive >> lane & 1 ? leave_block(m, inst, call, lane) : 0;
            positions[lane] = (Position){next, block};
            waiting &= ~((Lanes)!next << lane);
        }
    }
}

static void run_function(Machine *m, Id function, const Instruction *call, Lanes lanes)
{
    const Instruction *inst = m->ids[function].instruction + 1;
    for (uint32_t i = 1; inst->op == OpFunctionParameter; i++, inst++) {
        for_lanes(lane, lanes) {
            if (call->id)
                pass_argument(m, &m->ids[inst->id], call->args[i], lane);
            else
                *cells_of(m, inst->id, lane) = (Cell){.bits = memory_kernel_argument()};
        }
    }
    if (inst->op != OpLabel)
        fault(m, "a call of a function that has no body");
    run_blocks(m, inst->id, call, lanes);
}

static void supply_built_in(Machine *m, const Definition *variable, uint32_t group, uint32_t lane)
{
    Cell cells[4] = {{0}};
    uint32_t x = group % TILES_IN_A_ROW * 4 + lane % 2 + lane / 4 * 2;
    uint32_t y = group / TILES_IN_A_ROW * 4 + lane / 2 % 2;
    switch (variable->built_in) {
    case BuiltInWorkgroupId: cells[0].bits = group; break;
    case BuiltInGlobalInvocationId: cells[0].bits = group * LANES + lane; break;
    case BuiltInLocalInvocationIndex: cells[0].bits = lane; break;
    case BuiltInFragCoord:
        cells[0].bits = real_bits(m, x + 0.5, 32);
        cells[1].bits = real_bits(m, y + 0.5, 32);
        break;
    default: fault(m, "unsupported: an input, or built-in %u", variable->built_in);
    }
    memory_write(m, (Cell){.bits = variable->storage}, lane, pointee_of(m, variable->type), cells);
}

uint64_t run_workgroup(Machine *m, uint32_t workgroup, uint64_t seed)
{
    m->seed = scramble(seed, workgroup);
    m->steps_left = MOST_STEPS;
    m->alive = ALL_LANES;
    m->helpers = 0;
    memset(m->changing_reads, 0, sizeof m->changing_reads);
    memory_reset(m);
    for (const Instruction *inst = m->instructions; inst->op != OpFunction; inst++) {
        if (inst->op != OpVariable)
            continue;
        /* From SPIR-V 1.4 on, a variable that the entry point does not list is not there. */
        if (m->version < 4 || m->ids[inst->id].is_listed)
            initialize(m, inst, ALL_LANES);
        for_lanes(lane, inst->args[0] == StorageClassInput ? ALL_LANES : 0)
            supply_built_in(m, &m->ids[inst->id], workgroup, lane);
    }
    run_function(m, m->entry, &(Instruction){0}, ALL_LANES);
    uint64_t digest = memory_digest(m);
    for (uint32_t lane = 0; lane < LANES; lane++)
        digest += m->changing_reads[lane] ? scramble(m->changing_reads[lane], lane) : 0;
    return digest;
}
