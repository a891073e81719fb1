/* An image atomic takes a pointer to its image, which keeps a local copy of the image from being
 * promoted. This finds the resource, or the choice of resources, that the copy came from. */
#include "edit/fold/fold.h"
#include "edit/pointers.h"
#include "edit/promote.h"
#include "passes/pass.h"

/* Makes each texel pointer into a copy take the image's value, so that the copy can be promoted. */
static IdVec load_images(Module *m, Id function, Arena *arena)
{
    IdVec pointers = {0};
    ir_foreach_in_function(m, function, id) {
        Inst *inst = ir_inst(m, id);
        if (inst->op != OpImageTexelPointer || !ir_pointee_of(m, as_texel(inst)->image) ||
            ir_storage_of(m, as_texel(inst)->image) != StorageClassFunction)
            continue;
        Builder b = builder_before(m, id);
        as_texel(inst)->image = build_load(&b, as_texel(inst)->image);
        vec_push(arena, &pointers, id);
    }
    return pointers;
}

static void point_at_resource(Module *m, Id id)
{
    Inst *inst = ir_inst(m, id);
    Builder b = builder_before(m, id);
    Id pointer = pointers_choose_source(m, as_texel(inst)->image, StorageClassUniformConstant);
    if (!pointer) /* a copy that is indexed at run time, which later steps may yet remove */
        pointer = pointers_find_source(&b, as_texel(inst)->image, StorageClassFunction);
    if (!pointer)
        ir_fail(m, SPK_INVALID_INPUT, id,
                "cannot be made legal for Vulkan: the image of this atomic cannot be traced to a "
                "resource");
    as_texel(inst)->image = pointer;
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
