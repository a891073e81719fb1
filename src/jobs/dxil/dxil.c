#include "jobs/dxil/dxil.h"

#include "base/bounds.h"
#include "edit/promote.h"
#include "jobs/dxil/lower/library.h"
#include "jobs/dxil/lower/resources.h"
#include "validate/validate.h"

enum {
    BYTES_PER_INSTRUCTION = 16 /* of DXIL, for each that it roughly translates to */
};

static Module *create_module(Context *context, size_t input_size)
{
    uint32_t version = context->target->spirv_version;
    if (version < VERSION(1, 3))
        fail(context, SPK_UNSUPPORTED, "DXIL needs Vulkan 1.1 or SPIR-V 1.3, which %s lacks",
             context->target->name);
    Module *m = ir_module_create(context, version, (uint32_t)(input_size / BYTES_PER_INSTRUCTION));
    m->name = context->input_name;
    ir_add_capability(m, CapabilityShader);
    ir_add(m, SECTION_MEMORY_MODEL, OpMemoryModel, 0,
           WORDS(AddressingModelLogical, MemoryModelGLSL450));
    return m;
}

/* Operand types were taken on trust, so ill-typed input shows only now. */
static void restore_phis(Module *m)
{
    if (!validate_module(m, VALIDATE_ESSENTIALS))
        dxil_malformed(m->context, "its code translates to an invalid module");
    Promoter promoter = promoter_make(m);
    ir_foreach_function(m, function) {
        ArenaMark mark = arena_mark(&m->context->scratch);
        if (ir_is_editable(m, function))
            promote_variables(&promoter, function, &m->context->scratch);
        arena_release(&m->context->scratch, mark);
    }
}

Module *dxil_translate(Context *context, const spk_dxil_options *options, const void *data,
                       size_t size)
{
    Arena *arena = &context->arena;
    if (size > LIMIT_INPUT_BYTES)
        fail(context, SPK_LIMIT_EXCEEDED, "the input is larger than %d bytes", LIMIT_INPUT_BYTES);
    const DxilProgram *program = dxil_read_program(context, arena, data, size);
    Translator t = {.context = context,
                    .arena = arena,
                    .options = options,
                    .program = program,
                    .module = program->module,
                    .m = create_module(context, size),
                    .values = arena_zeroed(arena, ValueInfo, program->module->value_count),
                    .types = arena_zeroed(arena, TypeInfo, program->module->type_count),
                    .file_strings = map_make(arena, 0),
                    .functions_with_quads = bitset_make(arena, 0)};
    t.boolean = ir_type_bool(t.m);
    t.u32 = ir_type_int(t.m, 32, false);
    t.f32 = ir_type_float(t.m, 32);

    dx_collect_resources(&t);
    dx_survey(&t);
    dx_assign_bindings(&t);
    dx_declare_initializer(&t);
    vec_foreach(const DxilEntry, entry, &program->entries)
        dx_translate_entry(&t, entry);
    dx_translate_functions(&t);
    dx_complete_entries(&t);
    dx_mark_aliases(&t);
    restore_phis(t.m);
    return t.m;
}
