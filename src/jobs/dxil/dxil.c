#include "jobs/dxil/dxil.h"

#include "base/bounds.h"
#include "edit/promote.h"
#include "jobs/dxil/in_place.h"
#include "jobs/dxil/lower/library.h"
#include "jobs/dxil/lower/templates.h"
#include "jobs/dxil/structure/top_tests.h"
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

/* Folding leaves behind operands that nothing uses. A walk backwards meets each value after all its
 * users but phis, whose operands must be marked already. */
static void erase_leftovers(Module *m, Id list, BitSet *used)
{
    ir_foreach_reverse(m, list, id) {
        const Inst *inst = ir_inst(m, id);
        bool may_go = op_is_plain_constant(inst->op) || op_is_type(inst->op) ||
                      (ir_op(m, list) == OpLabel && ir_effect(m, inst) >= EFFECT_GUARDED);
        if (may_go && !bitset_has(used, id)) {
            ir_erase(m, id);
            continue;
        }
        bitset_add(used, inst->type);
        ir_foreach_id(inst, operand)
            bitset_add(used, *operand);
        if (inst->op == OpFunction || inst->op == OpLabel)
            erase_leftovers(m, id, used);
    }
}

/* Operand types were taken on trust, so ill-typed input shows only now. */
static void finish(Module *m)
{
    if (!validate_module(m, VALIDATE_ESSENTIALS))
        dxil_malformed(m->context, "its code translates to an invalid module");
    Promoter promoter = promoter_make(m);
    BitSet used = bitset_make(m->arena, m->id_count);
    ir_foreach_function(m, function) {
        if (!ir_is_editable(m, function))
            continue;
        Arena *scratch = &m->context->scratch;
        ArenaMark mark = arena_mark(scratch);
        promote_variables(&promoter, function, scratch);
        read_lanes_in_place(m, function);
        move_tests_to_top(m, &promoter.memory, function, scratch);
        arena_release(scratch, mark);
        ir_resolve_function(m, function);
        ir_foreach(m, function, block)
            ir_foreach_phi(m, block, phi)
                ir_foreach_entry(ir_inst(m, phi), entry)
                    bitset_add(&used, entry->value);
    }
    erase_leftovers(m, SECTION_FUNCTIONS, &used);
    erase_leftovers(m, SECTION_GLOBALS, &used);
}

Module *dxil_translate(Context *context, const spk_dxil_options *options, const void *data,
                       size_t size)
{
    Arena *arena = &context->arena;
    if (size > LIMIT_INPUT_BYTES)
        fail(context, SPK_LIMIT_EXCEEDED, "the input is larger than %d bytes", LIMIT_INPUT_BYTES);
    uint32_t flags = options->flags;
    if (!(flags & SPK_DXIL_DXC_DEFAULTS))
        flags |= SPK_DXIL_POSITION_W | SPK_DXIL_BASE_VERTEX | SPK_DXIL_BASE_INSTANCE |
                 SPK_DXIL_UNKNOWN_IMAGE_FORMATS;
    const DxilProgram *program = dxil_read_program(context, arena, data, size);
    Translator t = {.context = context,
                    .arena = arena,
                    .options = options,
                    .flags = flags,
                    .program = program,
                    .module = program->module,
                    .m = create_module(context, size),
                    .values = arena_zeroed(arena, ValueInfo, program->module->value_count),
                    .types = arena_zeroed(arena, TypeInfo, program->module->type_count),
                    .file_strings = map_make(arena, 0),
                    .functions_with_quads = bitset_make(arena, 0)};
    t.folding = folding_create(t.m);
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
    dx_offer_resources(&t);
    dx_complete_entries(&t);
    dx_decorate_resources(&t);
    finish(t.m);
    return t.m;
}
