/* The instructions that move scalars around, and compute nothing. */
#include "machine.h"

static void copy(Cell *to, const Cell *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = from[i];
}

/* The first cell of the part of a composite that some literal indices name. */
static uint32_t first_cell(const Machine *m, const Definition *type, const uint32_t *indices,
                           uint32_t count)
{
    uint32_t cell = 0;
    for (uint32_t level = 0; level < count; level++) {
        for (uint32_t i = 0; i < indices[level]; i++)
            cell += part_of(m, type, i)->cell_count;
        type = part_of(m, type, indices[level]);
    }
    return cell;
}

static void construct(const Machine *m, const Instruction *inst, uint32_t lane, Cell *result)
{
    for (uint32_t i = 0; i < inst->count; i++) {
        uint32_t count = m->ids[inst->args[i]].type->cell_count;
        copy(result, cells_of(m, inst->args[i], lane), count);
        result += count;
    }
}

static void shuffle(const Machine *m, const Instruction *inst, uint32_t lane, Cell *result)
{
    uint32_t in_first = m->ids[inst->args[0]].type->length;
    for (uint32_t i = 2; i < inst->count; i++) {
        uint32_t at = inst->args[i], side = at >= in_first;
        result[i - 2] = at == UINT32_MAX
                            ? (Cell){.is_undefined = true}
                            : cells_of(m, inst->args[side], lane)[at - side * in_first];
    }
}

static void choose(const Machine *m, const Instruction *inst, uint32_t lane, Cell *result)
{
    bool is_by_component = m->ids[inst->args[0]].type->length;
    for (uint32_t i = 0; i < m->ids[inst->type].cell_count; i++) {
        Cell condition = cells_of(m, inst->args[0], lane)[is_by_component ? i : 0];
        result[i] = cells_of(m, inst->args[condition.bits ? 1 : 2], lane)[i];
        result[i].is_undefined |= condition.is_undefined;
    }
}

static void cast_bits(const Machine *m, const Instruction *inst, uint32_t lane, Cell *result)
{
    const Definition *type = &m->ids[inst->type];
    const Cell *source = cells_of(m, inst->args[0], lane);
    uint32_t from = m->ids[inst->args[0]].type->width, step = MIN(from, type->width);
    memset(result, 0, type->cell_count * sizeof *result);
    for (uint32_t bit = 0; bit < type->cell_count * type->width; bit += step) {
        Cell *target = &result[bit / type->width];
        target->bits |= (source[bit / from].bits >> bit % from & low_bits(step))
                        << bit % type->width;
        target->is_undefined |= source[bit / from].is_undefined;
    }
}

static uint64_t dynamic_index(Machine *m, const Instruction *inst, uint32_t lane)
{
    Cell index = *cells_of(m, inst->args[inst->count - 1], lane);
    return index.is_undefined ? UINT64_MAX : index.bits;
}

static bool run_lane(Machine *m, const Instruction *inst, uint32_t lane)
{
    const uint32_t *args = inst->args;
    const Definition *type = &m->ids[inst->type];
    Cell *result = cells_of(m, inst->id, lane);
    switch (inst->op) {
    case OpUndef:
        for (uint32_t i = 0; i < type->cell_count; i++)
            result[i] = (Cell){.is_undefined = true};
        return true;
    case OpCopyObject:
    case OpCopyLogical:
    case OpImage:
    case OpSampledImage:
    case OpConvertPtrToU:
    case OpConvertUToPtr:
        copy(result, cells_of(m, args[0], lane), type->cell_count);
        if (m->ids[inst->id].qualifiers)
            result->bits |= m->ids[inst->id].qualifiers;
        return true;
    case OpCompositeExtract:
        copy(result,
             cells_of(m, args[0], lane) +
                 first_cell(m, m->ids[args[0]].type, args + 1, inst->count - 1),
             type->cell_count);
        return true;
    case OpCompositeInsert:
        copy(result, cells_of(m, args[1], lane), type->cell_count);
        copy(result + first_cell(m, type, args + 2, inst->count - 2), cells_of(m, args[0], lane),
             m->ids[args[0]].type->cell_count);
        return true;
    case OpVectorExtractDynamic: {
        uint64_t index = dynamic_index(m, inst, lane);
        bool is_inside = index < m->ids[args[0]].type->length;
        *result = is_inside ? cells_of(m, args[0], lane)[index] : (Cell){.is_undefined = true};
        return true;
    }
    case OpVectorInsertDynamic: {
        uint64_t index = dynamic_index(m, inst, lane);
        for (uint32_t i = 0; i < type->length; i++) {
            result[i] = i == index ? *cells_of(m, args[1], lane) : cells_of(m, args[0], lane)[i];
            result[i].is_undefined |= index >= type->length;
        }
        return true;
    }
    case OpTranspose:
        for (uint32_t i = 0, rows = type->cell_count / type->length; i < type->cell_count; i++)
            result[i] = cells_of(m, args[0], lane)[i % rows * type->length + i / rows];
        return true;
    case OpCompositeConstruct: construct(m, inst, lane, result); return true;
    case OpVectorShuffle: shuffle(m, inst, lane, result); return true;
    case OpSelect: choose(m, inst, lane, result); return true;
    case OpBitcast: cast_bits(m, inst, lane, result); return true;
    default: return false;
    }
}

bool run_composite(Machine *m, const Instruction *inst, Lanes lanes)
{
    if (!inst->type)
        return false;
    for_lanes(lane, lanes)
        if (!run_lane(m, inst, lane))
            return false;
    return true;
}
