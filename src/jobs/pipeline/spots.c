#include "jobs/pipeline/spots.h"

#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/ir.h"

/* The bytes from one element of an array, matrix or vector to the next. */
static uint32_t stride_at(const Spot *spot)
{
    uint32_t op = ir_op(spot->m, spot->type);
    if (type_is_array(spot->m, spot->type))
        return layout_array_stride(spot->m, spot->type);
    bool is_strided = op == OpTypeMatrix ? !spot->member.row_major
                                         : spot->member.row_major && spot->member.matrix_stride;
    return is_strided ? spot->member.matrix_stride : layout_scalar_size(spot->m, spot->type);
}

void spot_step(Spot *spot, uint32_t index)
{
    if (ir_op(spot->m, spot->type) == OpTypeStruct) {
        spot->member = layout_members(spot->m, spot->type, spot->arena)[index];
        spot->offset += spot->member.offset;
        spot->is_relaxed |=
            ir_find_decoration(spot->m, spot->type, index, DecorationRelaxedPrecision) != 0;
    } else {
        spot->offset += (uint64_t)index * stride_at(spot);
    }
    spot->type = ir_element_type(spot->m, spot->type, index);
}

/* pointer_is_in_bounds has bounded the recursion. */
Spot spot_of_pointer(const Module *m, Id pointer, Arena *arena)
{
    const Inst *chain = ir_inst(m, pointer);
    if (!op_is_access_chain(chain->op))
        return (Spot){.m = m,
                      .arena = arena,
                      .type = ir_pointee_of(m, pointer),
                      .is_relaxed = ir_has_decoration(m, pointer, DecorationRelaxedPrecision)};
    Spot spot = spot_of_pointer(m, as_chain(chain)->base, arena);
    for (uint32_t i = 1, index = 0; i < chain->count; i++) {
        ir_const_index(m, chain->args[i], &index);
        spot_step(&spot, index);
    }
    return spot;
}

uint64_t spot_index_toward(const Spot *spot, uint64_t offset)
{
    uint64_t distance = offset - spot->offset;
    const Module *m = spot->m;
    if (ir_op(m, spot->type) != OpTypeStruct) {
        if (ir_op(m, spot->type) == OpTypeMatrix && spot->member.row_major)
            distance %= MAX(spot->member.matrix_stride, 1);
        uint32_t stride = stride_at(spot);
        return stride ? distance / stride : 0;
    }
    const MemberLayout *members = layout_members(m, spot->type, spot->arena);
    uint32_t count = ir_element_count(m, spot->type), best = count;
    for (uint32_t i = 0; i < count; i++)
        if (members[i].offset <= distance &&
            (best == count || members[i].offset > members[best].offset))
            best = i;
    return best;
}

ByteRange spot_bytes(Spot spot)
{
    const Module *m = spot.m;
    uint64_t end = spot.offset + layout_size(m, spot.type, spot.member);
    if (ir_op(m, spot.type) == OpTypeVector)
        end = spot.offset + (ir_lane_count(m, spot.type) - 1) * (uint64_t)stride_at(&spot) +
              layout_scalar_size(m, spot.type);
    while (ir_is_aggregate_type(m, spot.type) && ir_element_count(m, spot.type)) {
        uint32_t first = 0;
        if (ir_op(m, spot.type) == OpTypeStruct) {
            const MemberLayout *members = layout_members(m, spot.type, spot.arena);
            for (uint32_t i = 0; i < ir_element_count(m, spot.type); i++)
                first = members[i].offset < members[first].offset ? i : first;
        }
        spot_step(&spot, first);
    }
    return (ByteRange){spot.offset, end};
}

/* A load with a variable index adds nothing, since it may never reach all of its array. */
ByteRange pushed_bytes(const Module *m, Id entry_point, Arena *arena)
{
    ByteRange range = {UINT64_MAX, 0};
    IdVec functions = functions_of_entry_point(m, entry_point, arena);
    vec_foreach(const Id, function, &functions) {
        ir_foreach_in_function(m, *function, id) {
            Id pointer = ir_op(m, id) == OpLoad ? ir_as_load(m, id)->pointer : 0;
            if (!pointer || ir_storage_of(m, pointer) != StorageClassPushConstant ||
                !pointer_is_in_bounds(m, pointer))
                continue;
            ByteRange read = spot_bytes(spot_of_pointer(m, pointer, arena));
            range = (ByteRange){MIN(range.begin, read.begin), MAX(range.end, read.end)};
        }
    }
    return range;
}
