#include "jobs/dxil/in_place.h"

#include "edit/convert.h"
#include "edit/fold/fold.h"

/* The vector whose first lanes a construction lists in order, or zero. */
static Id copied_vector(const Module *m, const Inst *copy)
{
    Id source = 0;
    for (uint32_t i = 0; copy->op == OpCompositeConstruct && i < copy->count; i++) {
        const Inst *lane = ir_inst(m, copy->args[i]);
        if (lane->op != OpCompositeExtract || lane->count != 2 || lane->args[1] != i ||
            (source && lane->args[0] != source))
            return 0;
        source = lane->args[0];
    }
    return ir_op(m, ir_type_of(m, source)) == OpTypeVector ? source : 0;
}

static bool is_in_constant_buffer(const Module *m, Id pointer)
{
    return ir_op(m, pointer) == OpAccessChain && ir_storage_of(m, pointer) == StorageClassUniform &&
           !(value_traits(m, pointer) & TRAIT_NON_UNIFORM);
}

static void read_in_place(Module *m, Id extraction)
{
    Id vector = copied_vector(m, ir_inst(m, ir_arg(m, extraction, 0)));
    if (ir_op(m, vector) == OpBitcast &&
        ir_lanes_of(m, ir_arg(m, vector, 0)) == ir_lanes_of(m, vector))
        vector = ir_arg(m, vector, 0);
    if (ir_op(m, vector) != OpLoad || !is_in_constant_buffer(m, ir_as_load(m, vector)->pointer))
        return;
    const Inst *row = ir_inst(m, ir_as_load(m, vector)->pointer);
    IdVec indices = {0};
    words_append(m->arena, &indices, row->args + 1, ir_index_count(row));
    vec_push(m->arena, &indices, ir_arg(m, extraction, 1));
    Builder b = builder_before(m, extraction);
    Id lane = build_load(&b, build_access_chain(&b, row->args[0], indices.data, indices.count));
    ir_replace(m, extraction, build_reinterpret(&b, ir_type_of(m, extraction), lane));
}

void read_lanes_in_place(Module *m, Id function)
{
    Folder folder = {.m = m, .may_poison = true};
    ir_foreach(m, function, block) {
        ir_foreach_safe(m, block, id) {
            ir_resolve_args(m, ir_inst(m, id));
            if (ir_op(m, id) == OpVectorExtractDynamic)
                read_in_place(m, id);
            /* A promoted array is a chain of insertions, which hides where an element is from. */
            Id value = ir_op(m, id) == OpCompositeExtract ? fold_instruction(&folder, id) : 0;
            if (value && value != id)
                value_replace(m, id, value);
        }
    }
}
