#include "edit/import.h"

#include "analysis/layout.h"
#include "ir/ir.h"

Id import_scalar(Module *to, const Module *from, Id type)
{
    const Inst *inst = ir_inst(from, type);
    return ir_is_encoded_float(from, type) ? ir_type_int(to, ir_scalar_width(from, type), false)
                                           : ir_intern(to, inst->op, 0, inst->args, inst->count);
}

void import_annotations(const Importer *importer, Id original, Id copy)
{
    const Module *from = importer->from;
    Module *to = importer->to;
    DecorationView view;
    ir_foreach_annotation(from, original, id)
        if (!ir_view_decoration(from, id, &view) || importer->keeps(view.kind))
            ir_inst(to, ir_copy_annotation(to, ir_inst(from, id), copy))->location = 0;
}

/* Recurses no deeper than LIMIT_TYPE_NESTING. */
Id import_type(Importer *importer, Id type)
{
    Module *to = importer->to;
    const Inst *inst = ir_inst(importer->from, type);
    if (ir_is_scalar_type(importer->from, type))
        return import_scalar(to, importer->from, type);
    uint32_t length = type_default_length(importer->from, type);
    if (map_get(&importer->copies, type) || (!length && inst->op != OpTypeStruct))
        return map_get(&importer->copies, type);

    uint32_t *args = arena_copy(to->arena, inst->args, inst->count * sizeof *args);
    for (uint32_t i = 0; i < (inst->op == OpTypeStruct ? inst->count : 1u); i++) {
        args[i] = import_type(importer, args[i]);
        if (!args[i])
            return 0;
    }
    if (inst->op == OpTypeArray)
        args[1] = ir_const_uint(to, length);
    if (!ir_is_aggregate_type(importer->from, type))
        return ir_intern(to, inst->op, 0, args, inst->count);
    Id copy = ir_add(to, SECTION_GLOBALS, inst->op, 0, args, inst->count);
    import_annotations(importer, type, copy);
    map_set(&importer->copies, type, copy);
    return copy;
}
