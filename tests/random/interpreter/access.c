/* The instructions that use pointers and images. Every image is 32 by 16 texels of one integer. */
#include "machine.h"

/* Lanes that use one array of descriptors together must agree on the element, or say that not. */
static void require_uniform_descriptor(Machine *m, const Instruction *inst, Id operand, Lanes lanes)
{
    const Definition *handle = &m->ids[operand];
    if (handle->is_non_uniform || !handle->lane_stride)
        return;
    const Region *first = NULL;
    for_lanes(lane, lanes) {
        const Region *region = region_of(m, cells_of(m, operand, lane)->bits);
        if (!region->is_in_array)
            return;
        if (first && first != region)
            fault(m, "%s uses several descriptors at once, without NonUniform", op_name(inst->op));
        first = region;
    }
}

static Cell advance(Cell pointer, int64_t bytes)
{
    uint32_t offset = (uint32_t)(pointer.bits + (uint64_t)bytes);
    pointer.bits = (pointer.bits & ~(uint64_t)UINT32_MAX) | offset;
    return pointer;
}

static int64_t index_of(const Machine *m, Id id, uint32_t lane, Cell *pointer)
{
    Cell index = *cells_of(m, id, lane);
    pointer->is_undefined |= index.is_undefined;
    return (int32_t)sign_extend(index.bits, m->ids[id].type->width);
}

static bool is_descriptor(const Definition *type)
{
    uint32_t op = type->instruction->op;
    return type->is_block || op == OpTypeImage || op == OpTypeSampler || op == OpTypeSampledImage;
}

static Cell follow_chain(Machine *m, const Instruction *inst, uint32_t lane)
{
    const Definition *pointer_type = m->ids[inst->args[0]].type;
    const Definition *type = pointee_of(m, pointer_type);
    Cell pointer = *cells_of(m, inst->args[0], lane);
    uint32_t next = 1;
    if (inst->op == OpPtrAccessChain || inst->op == OpInBoundsPtrAccessChain) {
        int64_t element = index_of(m, inst->args[next++], lane, &pointer);
        uint32_t stride = pointer_type->array_stride;
        pointer = advance(pointer, element * (stride ? stride : type->size));
    }
    for (; next < inst->count; next++) {
        int64_t index = index_of(m, inst->args[next], lane, &pointer);
        bool is_checked = m->model != ExecutionModelKernel &&
                          pointer_type->instruction->args[0] != StorageClassPhysicalStorageBuffer;
        pointer.is_undefined |= is_checked && (index < 0 || index >= type->length);
        pointer.bits |= type->qualifiers;
        const Definition *part = part_of(m, type, (uint64_t)index);
        if (is_descriptor(part))
            pointer.bits += (uint64_t)index * NEXT_REGION;
        else
            pointer =
                advance(pointer, type->offsets ? type->offsets[index] : index * type->array_stride);
        type = part;
    }
    pointer.bits |= m->ids[inst->id].qualifiers;
    return pointer;
}

/* The pointer in an instruction's `operand`, with the qualifiers of its memory operands. */
static Cell qualified(const Machine *m, const Instruction *inst, uint32_t operand, uint32_t mask_at,
                      uint32_t lane)
{
    Cell pointer = *cells_of(m, inst->args[operand], lane);
    if (mask_at < inst->count && inst->args[mask_at] & MemoryAccessVolatileMask)
        pointer.bits |= POINTER_QUALIFIERS;
    return pointer;
}

static void load(Machine *m, const Instruction *inst, uint32_t lane)
{
    const Definition *type = &m->ids[inst->type];
    Cell pointer = qualified(m, inst, 0, 1, lane), *result = cells_of(m, inst->id, lane);
    if (m->ids[inst->args[0]].type->instruction->args[0] != StorageClassUniformConstant) {
        memory_read(m, pointer, lane, type, result);
        return;
    }
    for (uint32_t i = 0; i < type->cell_count; i++)
        result[i] = (Cell){pointer.bits + i * NEXT_REGION, pointer.is_undefined};
}

static void copy_memory(Machine *m, const Instruction *inst, uint32_t lane)
{
    const Definition *type = pointee_of(m, m->ids[inst->args[0]].type);
    Cell cells[RESOURCE_BYTES / 4];
    if (type->cell_count > COUNT_OF(cells))
        fault(m, "unsupported: so large a copy");
    memory_read(m, qualified(m, inst, 1, 2, lane), lane, type, cells);
    memory_write(m, qualified(m, inst, 0, 2, lane), lane, type, cells);
}

static Cell texel_pointer(const Machine *m, const Instruction *inst, uint32_t lane)
{
    static const uint32_t extent[] = {IMAGE_WIDTH, IMAGE_HEIGHT};
    const Definition *type = m->ids[inst->args[1]].type;
    const Cell *coordinate = cells_of(m, inst->args[1], lane);
    Cell pointer = *cells_of(m, inst->args[0], lane);
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint64_t at = coordinate[axis].bits;
        if (part_of(m, type, 0)->instruction->op == OpTypeFloat)
            at = (uint64_t)(int64_t)(real_of(m, at, type->width) * extent[axis]) % extent[axis];
        pointer.is_undefined |= coordinate[axis].is_undefined || at >= extent[axis];
        pointer = advance(pointer, (int64_t)at * 4 * (axis ? IMAGE_WIDTH : 1));
    }
    uint32_t mask_at = inst->op == OpImageWrite ? 3 : 2;
    if (inst->op != OpImageTexelPointer && mask_at < inst->count &&
        inst->args[mask_at] & ImageOperandsVolatileTexelMask)
        pointer.bits |= POINTER_QUALIFIERS;
    return pointer;
}

static void read_texel(Machine *m, const Instruction *inst, uint32_t lane)
{
    const Definition *type = &m->ids[inst->type];
    Cell *result = cells_of(m, inst->id, lane);
    memory_read(m, texel_pointer(m, inst, lane), lane, type->length ? part_of(m, type, 0) : type,
                result);
    for (uint32_t i = 1; i < type->cell_count; i++)
        result[i] = (Cell){.bits = i == 3};
}

static void write_texel(Machine *m, const Instruction *inst, uint32_t lane)
{
    const Definition *type = m->ids[inst->args[2]].type;
    memory_write(m, texel_pointer(m, inst, lane), lane, type->length ? part_of(m, type, 0) : type,
                 cells_of(m, inst->args[2], lane));
}

static void run_atomic(Machine *m, const Instruction *inst, uint32_t lane)
{
    const Definition *type = &m->ids[inst->type];
    Cell pointer = *cells_of(m, inst->args[0], lane), *old = cells_of(m, inst->id, lane);
    Cell value = *cells_of(m, inst->args[inst->op == OpAtomicCompareExchange ? 4 : 3], lane);
    memory_read(m, pointer, lane, type, old);
    switch (inst->op) {
    case OpAtomicIAdd: value.bits += old->bits; break;
    case OpAtomicUMin: value.bits = MIN(value.bits, old->bits); break;
    case OpAtomicUMax: value.bits = MAX(value.bits, old->bits); break;
    case OpAtomicAnd: value.bits &= old->bits; break;
    case OpAtomicOr: value.bits |= old->bits; break;
    case OpAtomicXor: value.bits ^= old->bits; break;
    case OpAtomicCompareExchange:
        if (old->bits != cells_of(m, inst->args[5], lane)->bits)
            value = *old;
        break;
    default: break;
    }
    value.is_undefined |= old->is_undefined && inst->op != OpAtomicExchange;
    memory_write(m, pointer, lane, type, &value);
    old->is_undefined |= m->helpers >> lane & 1;
}

static void store(Machine *m, const Instruction *inst, uint32_t lane)
{
    memory_write(m, qualified(m, inst, 0, 2, lane), lane, pointee_of(m, m->ids[inst->args[0]].type),
                 cells_of(m, inst->args[1], lane));
}

bool run_access(Machine *m, const Instruction *inst, Lanes lanes)
{
    void (*access)(Machine *, const Instruction *, uint32_t);
    switch (inst->op) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
        for_lanes(lane, lanes)
            *cells_of(m, inst->id, lane) = follow_chain(m, inst, lane);
        return true;
    case OpImageTexelPointer:
        for_lanes(lane, lanes)
            *cells_of(m, inst->id, lane) = texel_pointer(m, inst, lane);
        return true;
    case OpLoad: access = load; break;
    case OpStore: access = store; break;
    case OpCopyMemory: access = copy_memory; break;
    case OpImageWrite: access = write_texel; break;
    case OpImageSampleImplicitLod:
        require_whole_quads(m, inst, lanes);
        access = read_texel;
        break;
    case OpImageRead:
    case OpImageFetch:
    case OpImageSampleExplicitLod: access = read_texel; break;
    case OpAtomicIAdd:
    case OpAtomicUMin:
    case OpAtomicUMax:
    case OpAtomicAnd:
    case OpAtomicOr:
    case OpAtomicXor:
    case OpAtomicExchange:
    case OpAtomicCompareExchange: access = run_atomic; break;
    default: return false;
    }
    /* Loading an image is not yet an access to it. */
    if (inst->op != OpLoad || !is_descriptor(&m->ids[inst->type]))
        require_uniform_descriptor(m, inst, inst->args[0], lanes);
    for_lanes(lane, lanes)
        access(m, inst, lane);
    return true;
}
