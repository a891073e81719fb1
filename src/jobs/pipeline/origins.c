#include "jobs/pipeline/origins.h"

#include "analysis/constants.h"
#include "base/floats.h"
#include "edit/values.h"

void origin_map_set(OriginMap *map, Origin origin, uint32_t word)
{
    Arena *arena = map->stage->m->arena;
    if (!map_get(&map->firsts, origin.value)) {
        uint32_t count = origins_in(map->stage, origin.value);
        if (!count)
            return;
        if (!map->firsts.arena)
            map->firsts = ir_map(map->stage->m, arena);
        map_set(&map->firsts, origin.value, map->words.count + 1);
        vec_reserve(arena, &map->words, count);
        memset(map->words.data + map->words.count, 0, count * sizeof *map->words.data);
        map->words.count += count;
    }
    map->words.data[map_get(&map->firsts, origin.value) - 1 + origin.scalar] = word;
}

uint32_t origin_operands(Stage *stage, Origin origin, Origin operands[MOST_FOLLOWED])
{
    const Module *m = stage->m;
    const Inst *inst = ir_inst(m, origin.value);
    const Id *values;
    uint32_t value_count = constant_operands(m, inst, &values), count = 0;
    bool by_lane = value_count && value_works_by_lane(m, inst);
    for (uint32_t i = 0; i < value_count; i++) {
        uint32_t size = origins_in(stage, values[i]);
        if (!size || count + size > MOST_FOLLOWED ||
            (by_lane && size > 1 && size != origins_in(stage, origin.value)))
            return 0;
        if (by_lane)
            operands[count++] = (Origin){values[i], size > 1 ? origin.scalar : 0};
        for (uint32_t scalar = 0; !by_lane && scalar < size; scalar++)
            operands[count++] = (Origin){values[i], scalar};
    }
    return count;
}

bool origin_passes_through(const Inst *inst)
{
    switch (inst->op) {
    case OpCompositeExtract:
    case OpCompositeInsert:
    case OpCompositeConstruct:
    case OpVectorShuffle:
    case OpCopyObject:
    case OpCopyLogical: return true;
    default: return false;
    }
}

bool origin_float(Stage *stage, Origin origin, double *value)
{
    const Module *m = stage->m;
    Id constant = origin_trace(stage, origin).value, type = ir_type_of(m, constant);
    uint64_t bits;
    if (!ir_const_bits(m, constant, &bits) || !ir_is_ieee_float(m, type) ||
        ir_scalar_width(m, type) != 32)
        return false;
    *value = float_to_double(bits, 32);
    return true;
}

Id origin_extract(Stage *stage, Builder *b, Origin origin)
{
    Id value = origin.value, type = ir_type_of(stage->m, value);
    while (!ir_is_scalar_type(stage->m, type))
        value = build_extract(b, value, part_descend(stage, &type, &origin.scalar));
    return value;
}
