#include "jobs/verify/plan/edit.h"

#include "edit/builder.h"
#include "edit/entry_lists.h"
#include "ir/ir.h"

Module *module_reread(Context *context, Words words)
{
    return binary_read(context, binary_load(context, words.data, words.count * sizeof *words.data));
}

Id module_add_block(Module *m, uint32_t storage, Id member, uint32_t binding)
{
    Id block = ir_add(m, SECTION_GLOBALS, OpTypeStruct, 0, WORDS(member));
    ir_add_decoration(m, block, DecorationBlock);
    ir_decorate(m, block, 0, DecorationOffset, WORDS(0));
    Id variable = ir_add_global(m, storage, block, 0);
    ir_decorate_with(m, variable, DecorationDescriptorSet, 0);
    ir_decorate_with(m, variable, DecorationBinding, binding);
    return variable;
}

Id module_add_words(Module *m, uint32_t binding)
{
    if (m->version < VERSION(1, 3))
        ir_add_extension(m, "SPV_KHR_storage_buffer_storage_class");
    Id array = ir_add(m, SECTION_GLOBALS, OpTypeRuntimeArray, 0, WORDS(ir_type_int(m, 32, false)));
    ir_decorate_with(m, array, DecorationArrayStride, 4);
    return module_add_block(m, StorageClassStorageBuffer, array, binding);
}

Id module_find_compute(const Module *m, const char *name)
{
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        if (entry.model == ExecutionModelGLCompute && strcmp(entry.name, name) == 0)
            return id;
    }
    return 0;
}

void module_update_interfaces(Module *m)
{
    entry_lists_update(m, m->arena,
                       (PassSettings){.preserve_bindings = true, .preserve_interface = true});
}

void module_keep_loops(Module *m)
{
    const uint32_t counted = LoopControlPeelCountMask | LoopControlPartialCountMask;
    ir_foreach_function(m, function) {
        ir_foreach(m, function, block) {
            const Inst *merge = ir_inst(m, ir_merge_inst(m, block));
            uint32_t *control = merge->op == OpLoopMerge ? &as_loop_merge(merge)->control : NULL;
            if (control && !(*control & counted))
                *control =
                    (*control & ~(uint32_t)LoopControlUnrollMask) | LoopControlDontUnrollMask;
        }
    }
}
