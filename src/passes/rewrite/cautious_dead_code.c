/* --eliminate-dead-code-aggressive. A host that was written against spirv-opt's output may bind or
 * set whatever that keeps, and --dead-code sees through more than spirv-opt does. So this also
 * keeps the dead instructions that spirv-opt would, and with them the inputs, bindings and
 * constants that they use. From a module that spirv-opt may leave alone, it removes none of those.
 */
#include "edit/debug_info.h"
#include "edit/prune.h"
#include "passes/optimize/dead_code.h"

/* spirv-opt is known to work on modules with these. */
static const char *const familiar_extensions[] = {
    "SPV_EXT_demote_to_helper_invocation",
    "SPV_EXT_descriptor_heap",
    "SPV_EXT_descriptor_indexing",
    "SPV_EXT_fragment_fully_covered",
    "SPV_EXT_fragment_invocation_density",
    "SPV_EXT_fragment_shader_interlock",
    "SPV_EXT_mesh_shader",
    "SPV_EXT_physical_storage_buffer",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_image_int64",
    "SPV_EXT_shader_stencil_export",
    "SPV_EXT_shader_viewport_index_layer",
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_KHR_16bit_storage",
    "SPV_KHR_8bit_storage",
    "SPV_KHR_compute_shader_derivatives",
    "SPV_KHR_cooperative_matrix",
    "SPV_KHR_device_group",
    "SPV_KHR_fragment_shader_barycentric",
    "SPV_KHR_fragment_shading_rate",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_maximal_reconvergence",
    "SPV_KHR_multiview",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_physical_storage_buffer",
    "SPV_KHR_post_depth_coverage",
    "SPV_KHR_quad_control",
    "SPV_KHR_ray_query",
    "SPV_KHR_ray_tracing",
    "SPV_KHR_ray_tracing_position_fetch",
    "SPV_KHR_shader_ballot",
    "SPV_KHR_shader_clock",
    "SPV_KHR_shader_draw_parameters",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_subgroup_vote",
    "SPV_KHR_terminate_invocation",
    "SPV_KHR_vulkan_memory_model",
};

static bool is_familiar_extension(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(familiar_extensions); i++)
        if (strcmp(familiar_extensions[i], name) == 0)
            return true;
    return false;
}

static bool is_familiar(const Module *m)
{
    ir_foreach(m, SECTION_EXTENSIONS, id)
        if (ir_op(m, id) != OpExtension || !is_familiar_extension(ir_string_arg(ir_inst(m, id), 0)))
            return false;
    ir_foreach(m, SECTION_IMPORTS, id) {
        const char *name = ir_string_arg(ir_inst(m, id), 0);
        if (starts_with(name, "NonSemantic.") && strcmp(name, "NonSemantic.DebugPrintf") != 0 &&
            strcmp(name, "NonSemantic.Shader.DebugInfo.100") != 0)
            return false;
    }
    return ir_has_capability(m, CapabilityShader) && !ir_has_capability(m, CapabilityAddresses) &&
           !ir_has_capability(m, CapabilityVariablePointersStorageBuffer);
}

/* Whether it is among the computations of SPIR-V 1.0's shaders. */
static bool is_basic(const Module *m, const Inst *inst)
{
    if (op_is_ext_inst(inst->op))
        return ir_ext_set(m, inst) == EXT_SET_GLSL || ir_is_debug_info(m, inst);
    if (inst->op == OpPtrAccessChain || (inst->op >= OpConvertPtrToU && inst->op < OpBitcast))
        return false;
    return inst->op <= OpFwidthCoarse || inst->op == OpPhi;
}

/* `is_whole_shader` says that it is an entry point that makes no calls. */
static bool must_stay(const Module *m, const Inst *inst, bool is_whole_shader)
{
    if (inst->op == OpStore || inst->op == OpCopyMemory)
        return inst->op == OpCopyMemory ||
               (!is_whole_shader &&
                ir_storage_of(m, as_store(inst)->pointer) != StorageClassFunction);
    return inst->type && !is_basic(m, inst);
}

static bool makes_calls(const Module *m, Id function)
{
    ir_foreach_in_function(m, function, id)
        if (ir_op(m, id) == OpFunctionCall)
            return true;
    return false;
}

Changes pass_cautious_dead_code(Pass *pass)
{
    Module *m = pass->m;
    BitSet entries = bitset_make(pass->scratch, m->id_count);
    IdVec kept = {0};
    bool pruned = false;
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        bitset_add(&entries, ir_view_entry_point(m, id).function);
    ir_foreach_editable(m, function) {
        pruned_cfg(m, function, &pruned);
        bool is_whole_shader = bitset_has(&entries, function) && !makes_calls(m, function);
        ir_foreach_in_function(m, function, id)
            if (must_stay(m, ir_inst(m, id), is_whole_shader))
                vec_push(pass->scratch, &kept, id);
    }
    bool familiar = is_familiar(m);
    ir_foreach(m, SECTION_GLOBALS, id) {
        Id described = debug_described_global(m, ir_inst(m, id));
        if (described || (!familiar && ir_storage_of(m, id) == StorageClassPushConstant))
            vec_push(pass->scratch, &kept, described ? described : id);
    }
    if (!familiar)
        pass->settings = (PassSettings){true, true, true};
    return dead_code_keeping(pass, &kept) | (pruned ? CHANGED_ALL : 0);
}
