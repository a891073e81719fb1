/* Mesh shading and the smaller extensions. */
#include "validate/rules/forms.h"

static void check_clock(Validator *v)
{
    uint32_t scope;
    require(v, is_64_bits(v, v->id),
            "the result must be 64 unsigned bits, as a scalar or two halves");
    if (!read_scope(v, 0, &scope))
        return;
    bool usual = scope == ScopeSubgroup || scope == ScopeDevice;
    vulkan_require(v, usual, "the scope must be Subgroup or Device" VUID("OpReadClockKHR-04652"));
    require(v, !v->rules->opencl || usual || scope == ScopeWorkgroup,
            "the scope must be Subgroup, Workgroup or Device");
}

static void check_mesh_tasks(Validator *v)
{
    restrict_stages(v, STAGE_TASK_EXT, "only task shaders emit mesh tasks");
}

static void check_mesh_outputs(Validator *v)
{
    FunctionNote *note = function_note(v, v->function);
    uint32_t count;
    restrict_stages(v, STAGE_MESH_EXT, "only mesh shaders set mesh outputs");
    if (ir_const_index(v->m, v->inst->args[0], &count))
        note->mesh_vertices = MAX(note->mesh_vertices, count);
    if (ir_const_index(v->m, v->inst->args[1], &count))
        note->mesh_primitives = MAX(note->mesh_primitives, count);
}

static void check_interlock(Validator *v)
{
    forbid_entries(v, LACKS_INTERLOCK, "this needs a fragment shader with an interlock mode");
}

static void check_fragment_only(Validator *v)
{
    restrict_stages(v, STAGE_FRAGMENT, "this is for fragment shaders");
}

static void check_color_attachment(Validator *v)
{
    const Inst *image = ir_inst(v->m, arg_type(v, 0));
    check_fragment_only(v);
    if (require(v, image->op == OpTypeImage && as_image_type(image)->dim == DimTileImageDataEXT,
                "the attachment must be an image of Dim TileImageDataEXT"))
        require(v, component_of(v, v->inst->type) == as_image_type(image)->texel,
                "the result's components must be of the attachment's sampled type");
}

static void check_mixed_dot(Validator *v)
{
    Id component = component_of(v, arg_type(v, 0));
    bool narrow = v->inst->op == OpFDot2MixAcc16VALVE;
    require(v, !narrow || v->inst->type == component,
            "the result must be of the vectors' component type");
    need_capability(v,
                    ir_is_encoded_float(v->m, component) ? CapabilityDotProductBFloat16AccVALVE
                    : narrow ? CapabilityDotProductFloat16AccFloat16VALVE
                             : CapabilityDotProductFloat16AccFloat32VALVE,
                    "a dot product of these vectors");
}

static void check_raw_chain(Validator *v)
{
    Id pointee = ir_pointee_type(v->m, v->inst->type);
    uint32_t storage_class = ir_storage_of(v->m, v->id), robustness = ir_arg(v->m, v->id, 4);
    require(v,
            storage_class == StorageClassStorageBuffer || storage_class == StorageClassUniform ||
                storage_class == StorageClassPhysicalStorageBuffer,
            "a raw access chain cannot point into %s", storage_name(storage_class));
    require(v,
            pointee && !ir_is_aggregate_type(v->m, pointee) && !has_trait(v, pointee, FORM_MATRIX),
            "a raw access chain cannot point to an array, a matrix or a struct");
    require(v, !has_several(robustness), "robustness is for each component or for each element");
    require(v, !robustness || storage_class != StorageClassPhysicalStorageBuffer,
            "a physical pointer has no robustness");
    if (robustness & RawAccessChainOperandsRobustnessPerElementNVMask)
        require(v, !is_zero(v, v->inst->args[1]), "robustness for each element needs a stride");
}

static void check_abort(Validator *v)
{
    if (check_type_operand(v, v->inst->args[0]))
        require(v, types_match_logically(v, v->inst->args[0], arg_type(v, 1)),
                "the message does not match its stated type logically");
}

enum {
    TWO_HALVES = FLOAT_VECTOR | WIDTH_16 | LANES_2,
    FOUR_BYTES = FLOAT_VECTOR | WIDTH_8 | LANES_4
};

/* clang-format off */
static const Form forms[] = {
    {{OpEmitMeshTasksEXT}, 0, {UINT32, UINT32, UINT32, TASK_PAYLOAD}, check_mesh_tasks},
    {{OpSetMeshOutputsEXT}, 0, {UINT32, UINT32}, check_mesh_outputs},
    {{OpBeginInvocationInterlockEXT, OpEndInvocationInterlockEXT}, 0, {0}, check_interlock},
    {{OpIsHelperInvocationEXT}, BOOL, {0}, check_fragment_only},
    {{OpColorAttachmentReadEXT}, NUMBERS, {ANYTHING, INT32}, check_color_attachment},
    {{OpDepthAttachmentReadEXT}, FLOAT32, {INT32}, check_fragment_only},
    {{OpStencilAttachmentReadEXT}, INT32, {INT32}, check_fragment_only},
    {{OpReadClockKHR}, UINTS, {INT32}, check_clock},
    {{OpFDot2MixAcc32VALVE}, FLOAT32, {TWO_HALVES, TWO_HALVES | FIRST_TYPE, SAME}, check_mixed_dot},
    {{OpFDot2MixAcc16VALVE}, FLOAT, {TWO_HALVES, TWO_HALVES | FIRST_TYPE, SAME}, check_mixed_dot},
    {{OpFDot4MixAcc32VALVE}, FLOAT32, {FOUR_BYTES, FOUR_BYTES, SAME}, NULL},
    {{OpRawAccessChainNV}, POINTER, {POINTER, INT | CONSTANT, INT32, INT32}, check_raw_chain},
    {{OpAbortKHR}, 0, {UNCHECKED, ANYTHING}, check_abort},
    {{OpAssumeTrueKHR}, 0, {BOOL}, NULL},
    {{OpExpectKHR}, INTS | BOOLS, {SAME, SAME}, NULL}};
/* clang-format on */

void check_extension_rules(Validator *v)
{
    if (!check_cooperative_rules(v) && !APPLY_FORM(v, forms))
        check_ray_rules(v);
}
