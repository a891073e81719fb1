/* An image atomic takes a pointer to its image, which keeps a local copy of the image from being
 * promoted. This finds the resource that the copy came from. */
#include "edit/fold/fold.h"
#include "edit/pointers.h"
#include "edit/promote.h"
#include "passes/pass.h"

/* Makes each texel pointer into a copy take the image's value, so that the copy can be promoted. */
static IdVec load_images(Module *m, Id function, Arena *arena)
{
    IdVec pointers = {0};
    ir_foreach(m, function, block) {
        ir_foreach(m, block, id) {
            Inst *inst = ir_inst(m, id);
            if (inst->op != OpImageTexelPointer || !ir_pointee_of(m, inst->args[0]) ||
                ir_storage_of(m, inst->args[0]) != StorageClassFunction)
                continue;
            Builder b = builder_before(m, id);
            inst->args[0] = build_load(&b, inst->args[0]);
            vec_push(arena, &pointers, id);
        }
    }
    return pointers;
}

static void point_at_resource(Module *m, Id id)
{
    Inst *inst = ir_inst(m, id);
    Builder b = builder_before(m, id);
    Id pointer = pointers_find_source(&b, inst->args[0], StorageClassUniformConstant);
    if (!pointer) /* a copy that is indexed at run time, which later steps may yet remove */
        pointer = pointers_find_source(&b, inst->args[0], StorageClassFunction);
    if (!pointer)
        ir_fail(m, SPK_INVALID_INPUT, id,
                "cannot be made legal for Vulkan: the image of this atomic is chosen at run time");
    inst->args[0] = pointer;
}

Changes pass_fix_texel_pointers(Pass *pass)
{
    Module *m = pass->m;
    Changes changes = 0;
    Promoter promoter = {0};
    ir_foreach_function(m, function) {
        IdVec pointers =
            ir_is_editable(m, function) ? load_images(m, function, m->arena) : (IdVec){0};
        if (!pointers.count)
            continue;
        if (!promoter.m) {
            promoter = promoter_make(m);
            promoter.any_type = true;
        }
        promote_variables(&promoter, function, pass->scratch);
        fold_function(m, function);
        vec_foreach(Id, id, &pointers)
            if (ir_op(m, *id) == OpImageTexelPointer && ir_function_of(m, *id) == function)
                point_at_resource(m, *id);
        changes = CHANGED_ALL;
    }
    return changes;
}
