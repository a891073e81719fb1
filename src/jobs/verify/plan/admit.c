/* Whether a module may be handed to the device at all. A driver need not notice that one is invalid
 * or asks for what it lacks, and whatever it then computes says nothing. */
#include "driver/recipe.h"
#include "ir/ir.h"
#include "jobs/verify/plan/edit.h"
#include "jobs/verify/plan/stage.h"
#include "validate/validate.h"

/* Extensions that were renamed, with no other change. Devices list the newer name. */
static const char *const successors[][2] = {
    {"SPV_EXT_physical_storage_buffer", "SPV_KHR_physical_storage_buffer"},
    {"SPV_NV_compute_shader_derivatives", "SPV_KHR_compute_shader_derivatives"},
    {"SPV_NV_fragment_shader_barycentric", "SPV_KHR_fragment_shader_barycentric"}};

static void rename_extensions(Module *m)
{
    for (size_t i = 0; i < COUNT_OF(successors); i++) {
        Id old = ir_find_extension(m, successors[i][0]);
        if (old) {
            ir_erase(m, old);
            ir_add_extension(m, successors[i][1]);
        }
    }
}

/* The OpCapability or OpExtension, or zero. */
static Id find_missing(const FeatureSet *offered, const Module *m)
{
    ir_foreach(m, SECTION_CAPABILITIES, id)
        if (!features_take_capability(offered,
                                      OPERAND_OR_ZERO(m, id, CapabilityOperands, capability), NULL))
            return id;
    ir_foreach(m, SECTION_EXTENSIONS, id)
        if (!features_take_extension(offered, ir_string_arg(ir_inst(m, id), 0), NULL))
            return id;
    return 0;
}

/* HLSL compilers declare capabilities in case they are needed, and leave notes for reflection. */
static void check_declarations(Module *m, const Physical *physical, const char *who)
{
    static const char *const remedies[] = {"--trim-capabilities", "--strip-nonsemantic"};
    for (size_t i = 0; i < COUNT_OF(remedies) && find_missing(&physical->offered, m); i++)
        recipe_run_flag(m, remedies[i], (PassSettings){0});
    const Inst *missing = ir_inst(m, find_missing(&physical->offered, m));
    if (missing->op == OpCapability && as_capability(missing)->capability == CapabilityLinkage)
        fail(m->context, SPK_UNSUPPORTED, "%s is a library: link it first", who);
    if (missing->op == OpCapability)
        physical_refuse(
            physical, who, "the capability %s",
            grammar_enumerant_name(OPERAND_CAPABILITY, as_capability(missing)->capability));
    if (missing->op == OpExtension)
        physical_refuse(physical, who, "the extension %s", ir_string_arg(missing, 0));
}

static void keep_first_error(void *user, const spk_diagnostic *diagnostic)
{
    Text *error = user;
    if (diagnostic->severity == SPK_ERROR && !error->size)
        text_put(error, diagnostic->message);
}

/* NULL if it is valid for Vulkan under these flags. */
static const char *find_error(const Module *m, uint32_t flags)
{
    Context *context = m->context, before = *context;
    Text error = {.arena = m->arena};
    context->target = target_find("vulkan1.3");
    context->flags = flags;
    context->on_diagnostic = keep_first_error;
    context->diagnostic_user = &error;
    bool is_valid = validate_module(m, VALIDATE_RULES);
    context->target = before.target;
    context->flags = before.flags;
    context->on_diagnostic = before.on_diagnostic;
    context->diagnostic_user = before.diagnostic_user;
    context->error_count = before.error_count;
    return is_valid ? NULL : text_string(&error);
}

/* The fewest of the features that loosen the rules of layout, under which the module is valid. */
static uint32_t find_layout_flags(const Module *m, const char *who)
{
    static const uint32_t loosening[] = {SPK_WORKGROUP_SCALAR_BLOCK_LAYOUT, SPK_SCALAR_BLOCK_LAYOUT,
                                         SPK_UNIFORM_BUFFER_STANDARD_LAYOUT};
    if (!find_error(m, 0))
        return 0;
    uint32_t flags = loosening[0] | loosening[1] | loosening[2];
    const char *error = find_error(m, flags);
    if (error)
        fail(m->context, SPK_UNSUPPORTED, "%s is not valid for Vulkan: %s", who, error);
    for (size_t i = 0; i < COUNT_OF(loosening); i++)
        if (!find_error(m, flags & ~loosening[i]))
            flags &= ~loosening[i];
    return flags;
}

void stage_admit(Stage *stage, const Physical *physical, const char *side_name)
{
    ir_flatten_decoration_groups(stage->m);
    rename_extensions(stage->m);
    check_declarations(stage->m, physical, side_name);
    stage->layout_flags = find_layout_flags(stage->m, side_name);
    /* For so few invocations, compiling the copies would cost a CPU far more than running them. */
    if (physical->is_software)
        module_keep_loops(stage->m);
}
