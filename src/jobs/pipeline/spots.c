#include "jobs/pipeline/spots.h"

#include <stdlib.h>

#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/ir.h"

typedef struct Start {
    uint32_t offset, member;
} Start;

typedef struct StructSpots {
    const MemberLayout *members;
    bool *is_relaxed;
    Start *starts; /* ascending; of the members at one offset, the first */
    uint32_t start_count;
} StructSpots;

static int compare_starts(const void *left, const void *right)
{
    const Start *a = left, *b = right;
    return a->offset != b->offset ? compare_numbers(a->offset, b->offset)
                                  : compare_numbers(a->member, b->member);
}

static StructSpots survey_struct(const Module *m, Id type, Arena *arena)
{
    uint32_t count = ir_element_count(m, type);
    StructSpots spots = {layout_members(m, type, arena), arena_zeroed(arena, bool, count),
                         .starts = arena_array(arena, Start, count)};
    ir_foreach_decoration_of(m, type, view)
        if (view.kind == DecorationRelaxedPrecision && view.member < count)
            spots.is_relaxed[view.member] = true;
    for (uint32_t i = 0; i < count; i++)
        spots.starts[i] = (Start){spots.members[i].offset, i};
    qsort(spots.starts, count, sizeof *spots.starts, compare_starts);
    for (uint32_t i = 0; i < count; i++)
        if (!i || spots.starts[i].offset != spots.starts[i - 1].offset)
            spots.starts[spots.start_count++] = spots.starts[i];
    return spots;
}

static const StructSpots *struct_at(const Spot *spot)
{
    Atlas *atlas = spot->atlas;
    Arena *arena = atlas->ruler.arena;
    if (!map_get(&atlas->places, spot->type)) {
        StructSpots spots = survey_struct(spot->m, spot->type, arena);
        vec_push(arena, &atlas->structs, spots);
        map_set(&atlas->places, spot->type, atlas->structs.count);
    }
    return &atlas->structs.data[map_get(&atlas->places, spot->type) - 1];
}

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
        const StructSpots *spots = struct_at(spot);
        spot->member = spots->members[index];
        spot->offset += spot->member.offset;
        spot->is_relaxed |= spots->is_relaxed[index];
    } else {
        spot->offset += (uint64_t)index * stride_at(spot);
    }
    spot->type = ir_element_type(spot->m, spot->type, index);
}

/* pointer_is_in_bounds has bounded the recursion. */
Spot spot_of_pointer(Atlas *atlas, Id pointer)
{
    const Module *m = atlas->ruler.m;
    const Inst *chain = ir_inst(m, pointer);
    if (!op_is_access_chain(chain->op))
        return (Spot){.m = m,
                      .atlas = atlas,
                      .type = ir_pointee_of(m, pointer),
                      .is_relaxed = ir_has_decoration(m, pointer, DecorationRelaxedPrecision)};
    Spot spot = spot_of_pointer(atlas, as_chain(chain)->base);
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
    const StructSpots *spots = struct_at(spot);
    uint32_t low = 0, high = spots->start_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (spots->starts[middle].offset <= distance)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? spots->starts[low - 1].member : ir_element_count(m, spot->type);
}

ByteRange spot_bytes(Spot spot)
{
    const Module *m = spot.m;
    uint64_t end = spot.offset + ruler_size(&spot.atlas->ruler, spot.type, spot.member);
    if (ir_op(m, spot.type) == OpTypeVector)
        end = spot.offset + (ir_lane_count(m, spot.type) - 1) * (uint64_t)stride_at(&spot) +
              layout_scalar_size(m, spot.type);
    while (ir_is_aggregate_type(m, spot.type) && ir_element_count(m, spot.type))
        spot_step(&spot,
                  ir_op(m, spot.type) == OpTypeStruct ? struct_at(&spot)->starts[0].member : 0);
    return (ByteRange){spot.offset, end};
}

/* A load with a variable index adds nothing, since it may never reach all of its array. */
ByteRange pushed_bytes(Atlas *atlas, Id entry_point)
{
    const Module *m = atlas->ruler.m;
    ByteRange range = {UINT64_MAX, 0};
    IdVec functions = functions_of_entry_point(m, entry_point, atlas->ruler.arena);
    vec_foreach(const Id, function, &functions) {
        ir_foreach_in_function(m, *function, id) {
            Id pointer = ir_op(m, id) == OpLoad ? ir_as_load(m, id)->pointer : 0;
            if (!pointer || ir_storage_of(m, pointer) != StorageClassPushConstant ||
                !pointer_is_in_bounds(m, pointer))
                continue;
            ByteRange read = spot_bytes(spot_of_pointer(atlas, pointer));
            range = (ByteRange){MIN(range.begin, read.begin), MAX(range.end, read.end)};
        }
    }
    return range;
}
